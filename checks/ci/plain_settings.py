"""The settings of test runners whose meaning `checks.ci.runs` does not follow, as plain keys and values."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from checks.ci.files.kinds import EXTRA_SETTINGS, SETTINGS_FILES
from checks.ci.files.parsed import ParsedFiles
from checks.ci.files.setting import Setting
from checks.ci.model import FileLine
from checks.ci.runs.runners.settings import KEYED, gradle_test_statements, section_of
from checks.ci.runs.runners.table import BY_TOOL

# Runners with no reader of their own: the file's name, the runner, and the keys that lead to its section.
_SECTIONS = (
    (r"package\.json", "ava", ("ava",)),
    (r"package\.json", "tap", ("tap",)),
    (r"ava\.config\.[cm]?js", "ava", ()),
    (r"jasmine\.json", "jasmine", ()),
    (r"bunfig\.toml", "bun", ("test",)),
    (r"deno\.jsonc?", "deno", ("test",)),
    (r"nextest\.toml", "nextest", ("profile",)),
    (r"junit-platform\.properties", "JUnit", ("",)),
    (r"xunit\.runner\.json", "xUnit", ()),
    (r".*\.runsettings", "dotnet", ("RunSettings",)),
)
_GROUPING_KEYS = {"projects", "workspace", "test", "e2e", "...", "#"}  # they hold settings, and mean nothing themselves
_READ_ELSEWHERE = {"addopts", "invert", "includes", "excludes", "testsuites", "groups"}


class PlainSetting(NamedTuple):
    runner: str
    keys: tuple[str, ...]  # from the runner's section down: ("expect", "toHaveScreenshot", "maxDiffPixels")
    text: str
    place: FileLine


def plain_settings(side: ParsedFiles, path: str) -> Iterator[PlainSetting]:
    """Each scalar in a file's runner settings, but for those under a key that `checks.ci.runs` follows."""
    for runner, section in _sections(side, path):
        followed = {*BY_TOOL[runner].keys, *_READ_ELSEWHERE} if runner in BY_TOOL else set()
        for trail, value in section.walk():
            keys = tuple(key for key in trail if key not in _GROUPING_KEYS)
            if keys and not value.keyed and keys[0] not in followed and (runner != "nextest" or "retries" not in keys):
                lines = enumerate(value.text.split("\n"), value.line)  # a list, in an INI file
                yield from (PlainSetting(runner, keys, text, FileLine(path, at)) for at, text in lines if text)
    if path.endswith(SETTINGS_FILES["gradle"]):
        for name, rest, (line, blocks, _) in gradle_test_statements(side, path):
            if name and name not in (*BY_TOOL["gradle"].keys, "enabled", "isEnabled", "false"):
                yield PlainSetting("gradle", (*blocks[1:], name), rest.strip(" =()"), FileLine(path, line))


def _sections(side: ParsedFiles, path: str) -> Iterator[tuple[str, Setting]]:
    name = path.rpartition("/")[2]
    extra = EXTRA_SETTINGS.fullmatch(name)
    if name == "pom.xml":
        plugins = side.values(path).find("plugin")
        testing = (plugin for plugin in plugins if re.search("surefire-plugin|failsafe", plugin["artifactId"].text))
        yield from (("maven", each) for plugin in testing for each in plugin.find("configuration"))
    elif name in SETTINGS_FILES["phpunit"]:
        yield "phpunit", side.values(path)["phpunit"]
    else:
        for runner in KEYED:
            if name in SETTINGS_FILES[runner] or (extra and extra[1] == runner and ".conf" in name):
                yield runner, section_of(side, runner, path)
    for pattern, runner, keys in _SECTIONS:
        if re.fullmatch(pattern, name):
            section = side.values(path)
            for key in keys:
                section = section[key]
            yield runner, section
