"""The reports of Gradle's test tasks, in Groovy or Kotlin. Both are on until a script turns them off."""

import re
from collections.abc import Iterator

from checks.ci.files.gradle import statements
from checks.hygiene.reporters.model import Reporter

_SETTING = re.compile(
    r"\breports\.(junitXml|html)\.(?:(required|enabled|isEnabled)|outputLocation|destination)\b(?:\.set)?[ =]*(.*)"
)
_TEST_TASK = re.compile(r"(?:\b|[a-z])Test\b|\btest\b")
_MOST_CHARACTERS = 300
_NAMES = {"junitXml": "junit", "html": "html"}


def in_gradle(path: str, text: str) -> Iterator[Reporter]:
    reports = {name: Reporter(name, path, 1, implied=True) for name in _NAMES.values()}
    off = set()
    for line, blocks, code in statements(text):
        statement = ".".join(part[:_MOST_CHARACTERS] for part in (*blocks, code))  # test.reports.html.required = false
        setting = _SETTING.search(statement)
        # Coverage and lint tasks have reports of the same names.
        if not setting or not _TEST_TASK.search(task := statement[: setting.start()]) or "jacoco" in task.lower():
            continue
        name, value = _NAMES[setting[1]], setting[3]
        if not setting[2]:
            place = "/".join(re.findall(r"[\"']([^\"']*)[\"']", value)) or value.strip("() ")
            output = re.sub(r"^(?:\$\{?buildDir\}?|build)/", "", place)
            reports[name] = reports[name]._replace(line=line, output=output)
        elif value.strip("() ") == "false":
            off.add(name)
    yield from (report for name, report in reports.items() if name not in off)
