"""A runner's settings files, in each of their homes, as the options that they add to every run."""

import re
from collections.abc import Callable, Iterator, Mapping

from checks.ci.files.formats import read_ini
from checks.ci.files.gradle import GradleStatement, statements
from checks.ci.files.kinds import SETTINGS_FILES
from checks.ci.files.parsed import ParsedFiles
from checks.ci.files.setting import Setting
from checks.ci.model import (
    DECLARED_PROJECT,
    PICKED_PROJECT,
    FileLine,
    OptionEffect,
    RunOption,
    from_root,
    has_placeholder,
    placeholder,
)
from checks.ci.runs.runners import table
from checks.ci.runs.runners.flags import options_for_flag, options_of
from checks.ci.runs.runners.patterns import glob
from checks.ci.runs.runners.table import BY_TOOL, ignore, only
from checks.ci.runs.shell.words import split

KEYED = ("pytest", "jest", "vitest", "mocha", "playwright", "cypress")  # their settings are plain keys and values
_SECTIONS = {"pytest": ("pytest", "tool:pytest"), "jest": ("jest",), "mocha": ("mocha",)}
_TEST_PROPERTY = re.compile(r"(?i:test|surefire|failsafe|groups)|ITs")  # the other properties of a POM are the build's
_SHARED = ("pyproject.toml", "tox.ini", "setup.cfg", "package.json")


def settings_file_of(side: ParsedFiles, tool: str, folder: str) -> str | None:
    """The file whose settings a runner takes when it starts in a folder."""
    while True:
        for name in SETTINGS_FILES.get(tool, ()):
            path = from_root(folder, name)
            if path in side and (name not in _SHARED or section_of(side, tool, path)):
                return path
        if not folder or tool != "pytest":
            return None
        folder = folder.rpartition("/")[0]


def settings_of(side: ParsedFiles, tool: str, path: str | None, folder: str) -> Iterator[RunOption]:
    if path is None:
        return
    if path.endswith((".rspec", ".opts")):
        yield from _arguments(tool, Setting(side.text(path)), path, folder)
    elif tool in _READERS:
        yield from _READERS[tool](side, path, path.rpartition("/")[0])
    elif tool in KEYED:
        yield from _keyed(tool, section_of(side, tool, path), path, path.rpartition("/")[0])


def section_of(side: ParsedFiles, tool: str, path: str) -> Setting:
    """The part of a settings file that is a runner's, such as `[tool.pytest.ini_options]`."""
    root = side.values(path)
    if tool == "pytest" and not root:
        root = side.read(path, read_ini, root)
    if path.endswith("pyproject.toml"):
        return root["tool"][tool]["ini_options"] or root["tool"][tool]
    if tool == "pytest" or path.endswith(_SHARED):
        return next((root[name] for name in _SECTIONS.get(tool, ()) if root[name]), Setting())
    return root["test"] if tool == "vitest" and (root["test"] or "vitest" not in path) else root


def _keyed(tool: str, section: Setting, path: str, folder: str) -> Iterator[RunOption]:
    moved = (section["rootDir"] or section["root"]).text
    folder = from_root(folder, moved) if moved and not has_placeholder(moved) else folder
    keys = section.keyed | section["e2e"].keyed
    keys |= Setting(keys)["retries"].keyed
    for key, flag in BY_TOOL[tool].keys.items():
        if section["invert"].is_true and flag.effect is OptionEffect.KEEP:
            flag = table.DROP
        for item in keys.get(key, Setting()).items:
            for value in item.text.split() if tool == "pytest" else [item.text]:
                yield from options_for_flag(flag, value, f"{key}: {value}", FileLine(path, item.line), folder)
    yield from _arguments(tool, section["addopts"], path, folder)
    projects = (section["projects"] or section["workspace"]).items
    for at, project in enumerate(projects):
        own = project["test"] or project
        name = own["name"].text or own["displayName"].text
        place = FileLine(path, project.line)
        options = list(_keyed(tool, own if own.keyed else Setting({"...": own}), path, folder))
        everything = RunOption(OptionEffect.ONLY, ".", name, place, PICKED_PROJECT, "^/")
        for option in (everything, *options):
            if option.effect in (OptionEffect.ONLY, OptionEffect.IGNORE, OptionEffect.RETRIES):
                yield option._replace(project=name or str(at))
            elif len(projects) == 1:
                yield option
            elif option.effect in (OptionEffect.KEEP, OptionEffect.DROP):  # another project may take the rest
                unknown = RunOption(
                    OptionEffect.UNKNOWN, "filter", f"{option.written} in {name}", option.place, option.value
                )
                yield unknown._replace(project=name)
        if name:
            yield RunOption(OptionEffect.KEEP, name, f"project {name}", place, DECLARED_PROJECT)
    # Playwright's projects spread in their devices, which hold no choice of tests.
    if (section["..."] and tool != "playwright") or section["preset"] or section["extends"].text not in ("", "true"):
        unseen = "⟨settings from elsewhere⟩"
        if not any(flag.group == "names" and key in keys for key, flag in BY_TOOL[tool].keys.items()):
            yield RunOption(OptionEffect.ONLY, unseen, unseen, FileLine(path, section.line), "names")


def _arguments(tool: str, value: Setting, path: str, folder: str) -> Iterator[RunOption]:
    words = [
        (word, FileLine(path, item.line + row))
        for item in value.items
        for row, line in enumerate(item.text.split("\n"))
        for word in split(line.partition(" #")[0])
        if not line.startswith("#")
    ]
    yield from options_of(BY_TOOL[tool], words, folder)


def _maven(side: ParsedFiles, path: str, folder: str) -> Iterator[RunOption]:
    project = side.values(path)["project"]
    properties = project["properties"]
    always = [each for each in project["profiles"]["profile"].items if each["activation"]["activeByDefault"].is_true]
    for part in [project, *always]:
        flags = [
            (f"-D{name}={value.text}", FileLine(path, value.line))
            for name, value in part["properties"].keyed.items()
            if _TEST_PROPERTY.search(name)
        ]
        yield from options_of(BY_TOOL["maven"], flags, folder)
        for plugin in part["build"].find("plugin"):
            name = plugin["artifactId"].text
            # Where a plugin has executions, one of them may well run what another leaves out.
            if name in ("maven-surefire-plugin", "maven-failsafe-plugin") and len(plugin.find("configuration")) == 1:
                for trail, value in plugin.find("configuration")[0].walk():
                    flag = BY_TOOL["maven"].keys.get(trail[-1]) if trail else None
                    text = properties[value.text[2:-1]].text if value.text.startswith("${") else value.text
                    if flag and text and (name == "maven-surefire-plugin" or flag in (table.FORGIVE, table.RETRIES)):
                        written = f"<{trail[-1]}>{text}</{trail[-1]}>"
                        yield from options_for_flag(flag, text, written, FileLine(path, value.line), folder)


def _phpunit(side: ParsedFiles, path: str, folder: str) -> Iterator[RunOption]:
    root = side.values(path)["phpunit"]
    suites = root.find("testsuite")
    rows = [(only(glob, "roots"), item) for suite in suites for item in suite["directory"].items + suite["file"].items]
    listed = {(item["#"] or item).text.strip("./") for _, item in rows}
    rows += [(ignore(glob), i) for suite in suites for i in suite["exclude"].items if i.text.strip("./") not in listed]
    rows += [(table.UNTAGGED, item) for item in root["groups"]["exclude"]["group"].items]
    rows += [(table.TAGGED, item) for item in root["groups"]["include"]["group"].items]
    for flag, item in rows:
        text = (item["#"] or item).text
        yield from options_for_flag(flag, text, text, FileLine(path, item.line), folder)


def _nextest(side: ParsedFiles, path: str, folder: str) -> Iterator[RunOption]:
    for value in side.values(path)["profile"].find("retries"):
        count = (value["count"] or value).text
        yield from options_for_flag(table.RETRIES, count, f"retries = {count}", FileLine(path, value.line), folder)


_TEST_TASK = re.compile(
    r"""(?<![\w.])(tasks\.)?test\s*+[{.]|withType\W{1,3}Test\b|(named|getByName)(<Test>)?\(["']test["']"""
)


def gradle_test_statements(side: ParsedFiles, path: str) -> Iterator[tuple[str, str, GradleStatement]]:
    """The statements that configure the `test` task outside any condition, each after its first name and the rest."""
    for statement in statements(side.text(path)):
        side.keep_time()
        conditional = any(re.match(r"if\b|else\b", block) for block in statement.blocks)
        if _TEST_TASK.search(" { ".join((*statement.blocks, statement.code))) and not conditional:
            name, rest = (re.findall(r"^(?:[\w.]*\.(?!set))?(\w++)(.*)", statement.code) or [("", "")])[0]
            yield name, rest, statement


def _gradle(side: ParsedFiles, path: str, folder: str) -> Iterator[RunOption]:
    for name, rest, (line, blocks, code) in gradle_test_statements(side, path):
        place = FileLine(path, line)
        never = name == "false" and bool(blocks) and "onlyIf" in blocks[-1]
        if never or (name in ("enabled", "isEnabled") and "false" in rest):
            yield RunOption(OptionEffect.NOTHING, "", code, place)
        for value in re.findall(r"""["']([^"']*+)["']""", rest) or re.findall(r"\btrue\b|\d++", rest):
            yield from options_for_flag(BY_TOOL["gradle"].keys.get(name, table.VALUED), value, code, place, folder)


def _rakefile(side: ParsedFiles, path: str, folder: str) -> Iterator[RunOption]:
    for number, line in enumerate(side.text(path).split("\n"), 1):
        code, place = line.partition(" #")[0].strip(), FileLine(path, number)
        if re.match(r"\w+\.fail_on_error\s*=\s*false", code) and "RSpec::Core::RakeTask" in side.text(path):
            yield RunOption(OptionEffect.FORGIVE, "", code, place)
        if found := re.match(r"\w+\.(pattern|test_files|exclude_pattern)\b(.*)", code):
            taken, *left_out = re.split(r"\.exclude| - ", found[2])
            flags = [ignore(glob) if "exclude" in found[1] else only(glob, "names"), *[ignore(glob)] * len(left_out)]
            for flag, text in zip(flags, [taken, *left_out], strict=True):
                is_whole = re.search("(?i)test|spec", text) and not text.endswith((",", "[", "(", "+", "\\"))
                for value in (is_whole and re.findall(r"""["']([^"'#]++)["']""", text)) or [placeholder(text)]:
                    yield from options_for_flag(flag, value, code, place, folder)


_READERS: Mapping[str, Callable[[ParsedFiles, str, str], Iterator[RunOption]]] = {
    "maven": _maven,
    "gradle": _gradle,
    "phpunit": _phpunit,
    "cargo": _nextest,
    "rake": _rakefile,
}
