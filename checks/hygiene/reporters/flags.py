"""The reporters that a script, a workflow or pytest's addopts asks for by a flag, and those of Java's build files."""

import re
from collections.abc import Iterator

from checks.ci.files.gradle import statements
from checks.core.text import lines_of
from checks.hygiene.reporters.model import Reporter

_VALUE = r"(?:=|\\?[\"']?,? +\\?[\"']?|)(?:\\?[\"'])?((?:\$\{\{[^}\n]{0,80}\}\}|[^\s\"'\\;&|])*)"
_NAMED = re.compile(rf"(?<![\w-])--(?:test-)?reporters?(?![\w-]){_VALUE}")
_PYTEST = re.compile(
    rf"(?<![\w-])--(junit-?xml|html|alluredir|json-report-file|report-log|cucumber-?json|junitfile)(?![\w-]){_VALUE}"
    r"|(?<![\w-])--(json-report|testrail|reportportal|jira-xray|qase-mode|zephyr)(?![\w-])"
)
_NAMES = {"junitxml": "junit", "junitfile": "junit", "alluredir": "allure", "jsonreportfile": "json-report"}
_COVERAGE = re.compile(r"\b(?:nyc|c8|istanbul|eslint|stylelint|jshint|biome|pnpm (?:i|install)|merge-reports)\b")
_RUNNER = re.compile(r"\b(?:mocha|jest|vitest|playwright test|cypress|wdio|karma|node --test|ava|tap)\b")
_CI_FILE = re.compile(r"(?i)\.github/|\.circleci/|-ci\.yml$|pipelines[\w-]*\.ya?ml$|Jenkinsfile|(?:^|[/_.-])ci[/_.-]")
_ASKED = re.compile(r"\$\{?\(?CI\b|\$\{\w+:\+|^\s*\"[\w:-]*\b(?:ci|sync|tms|testrail|zephyr|xray|publish)\b[\w:-]*\":")
_LISTENER = re.compile(r"<listener\s+class-name=\"([\w.$]+)\"|<(reportsDirectory)>([^<]*)<")
_GRADLE_SETTING = re.compile(
    r"\breports\.(junitXml|html)\.(?:(required|enabled|isEnabled)|outputLocation|destination)\b(?:\.set)?[ =]*(.*)"
)
_TEST_TASK = re.compile(r"(?:\b|[a-z])Test\b|\btest\b")
_MOST_CHARACTERS = 300
_GRADLE_NAMES = {"junitXml": "junit", "html": "html"}


def in_commands(path: str, text: str) -> Iterator[Reporter]:
    if path.endswith(".xml"):
        yield from _in_xml(path, text)
        return
    in_ci = _CI_FILE.search(path) is not None
    guards: list[bool] = []  # for each open shell `if`, whether it tests a variable
    command = ""
    for number, line in enumerate(lines_of(text), 1):
        line = re.split(r"(?:^|\s)#|^\s*(?:;|//)", line[:4000])[0]
        if re.match(r"\s*(?:if\b|ifdef\b|ifeq\b)", line) and not re.search(r"\bfi\b|^\s*if:", line):
            guards.append(re.search(r"\$|ifdef", line) is not None and " -z " not in line)
        elif re.match(r"\s*(?:fi|endif|else)\b", line) and guards:
            guards[-1:] = [False] if line.strip() == "else" else []
        command = (command[-400:] if command.endswith("\\") else "") + line.rstrip()
        gated = in_ci or any(guards) or _ASKED.search(line) is not None
        for flag in _NAMED.finditer(line):
            before = re.split(r"&&|\|\||;", command[: len(command) - len(line.rstrip()) + flag.start()])[-1]
            tools = list(_COVERAGE.finditer(before))
            if not tools or _RUNNER.search(before, tools[-1].end()):
                names = (name for name in flag[1].split(",") if name and name[0] not in "$-")
                replaces = "playwright test" in before
                yield from (Reporter(name, path, number, gated=gated, replaces=replaces) for name in names)
        for flag in _PYTEST.finditer(line):
            name = flag[1] or flag[3]
            if name != "html" or flag[2].endswith(".html"):  # coverage tools have an --html too
                output = (flag[2] or "").removeprefix("./").rstrip(",]")
                yield Reporter(_NAMES.get(name.replace("-", ""), name), path, number, output, gated)


def _in_xml(path: str, text: str) -> Iterator[Reporter]:
    hidden = False
    for number, line in enumerate(lines_of(text), 1):
        for part in re.split(r"(<!--|-->)", line):
            hidden = part == "<!--" or (hidden and part != "-->")
            for found in () if hidden else _LISTENER.finditer(part):
                if found[2]:
                    yield Reporter("surefire", path, number, found[3].strip())
                elif re.search(r"(?i)report|allure|extent|testrail|xray|zephyr|qase", found[1]):
                    # A listener is code, and may well look at the environment itself.
                    yield Reporter(found[1].rpartition(".")[2], path, number, gated=True)


def in_gradle(path: str, text: str) -> Iterator[Reporter]:
    """The reports of Gradle's test tasks, in Groovy or Kotlin. Both are on until a script turns them off."""
    reports = {name: Reporter(name, path, 1, implied=True) for name in _GRADLE_NAMES.values()}
    off = set()
    for line, blocks, code in statements(text):
        statement = ".".join(part[:_MOST_CHARACTERS] for part in (*blocks, code))  # test.reports.html.required = false
        setting = _GRADLE_SETTING.search(statement)
        # Coverage and lint tasks have reports of the same names.
        if not setting or not _TEST_TASK.search(task := statement[: setting.start()]) or "jacoco" in task.lower():
            continue
        name, value = _GRADLE_NAMES[setting[1]], setting[3]
        if not setting[2]:
            place = "/".join(re.findall(r"[\"']([^\"']*)[\"']", value)) or value.strip("() ")
            output = re.sub(r"^(?:\$\{?buildDir\}?|build)/", "", place)
            reports[name] = reports[name]._replace(line=line, output=output)
        elif value.strip("() ") == "false":
            off.add(name)
    yield from (report for name, report in reports.items() if name not in off)
