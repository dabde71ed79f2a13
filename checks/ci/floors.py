"""Reads coverage floors, wherever they stand: settings, flags, variables and test helpers."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from checks.ci.files.kinds import SETTINGS_FILES
from checks.ci.files.parsed import ParsedFiles
from checks.ci.files.setting import Setting
from checks.ci.model import FileLine

_MOST_FLOORS = 200  # of one file
_METRIC = re.compile(r"(?i)line|branch|function|statement|method|region|file")
_NAMES = (
    r"(?:cov[-_]?)?fail[-_]?under[\w-]*+|cover-min-percentage|coverage\.thresholds?\.\w++|minBound|p:Threshold"
    r"|(?:min(?:imum)?|required|expected|target)[-_]?(?:[a-z]++[-_])?(?:line|branch)?cov(?:erage)?[\w-]*+"
    r"|cov(?:erage)?[-_.]?(?:[a-z]++[-_])?(?:min(?:imum)?|threshold|floor|target|limit|required)[\w-]*+"
)
NUMBER = r"-?\d{1,6}+(?:\.\d{1,6}+)?"
_NAMED = re.compile(rf"""(?i)(?<![a-z0-9])({_NAMES})(?![\w-])""")
_PLAIN = re.compile(rf"""["'\s:=?(>{{]{{1,20}}+(?:([a-z]++): *+)?({NUMBER})(?:,\s*+([a-z]++): *+({NUMBER}))?""")
_VARIABLE = re.compile(r"""["' :=($%{]{1,12}+(?:env\.)?([A-Z][A-Z_]++)\b""")
_COMPUTED = re.compile(r"(?<=[ (:,-])\d{1,3}+(?:\.\d{1,6}+)?(?=[ ),}]|$)")
# These words mean a floor only beside a coverage tool.
_BESIDE = (
    (r"\b(nyc|c8|istanbul|tap|borp)\b", rf"--(?P<name>lines|branches|functions|statements)[= ](?P<number>{NUMBER})"),
    (r"\b(nyc|c8|tap|vitest)\b", r"(?P<name>--|--coverage\.thresholds\.)(?P<number>100)\b"),
    (r"--test\b", rf"--test-coverage-(?P<name>[a-z]++)[= ](?P<number>{NUMBER})"),
    (r"--coverage|coverlet", rf"--(?P<name>min|threshold)[= ](?P<number>{NUMBER})"),
    (
        r"(?i)jacoco|kover",
        rf"""\b(?P<name>minimum|minValue)(?:\s*+=\s*+(?:BigDecimal\()?"?|>|\.set\()(?P<number>{NUMBER})""",
    ),
    (r"(?i)coverlet|CollectCoverage", rf"<(?P<name>Threshold)>(?P<number>{NUMBER})"),
)
_SETTINGS = re.compile(
    r"(^|/)(package\.json|\.(nyc|c8)rc(\.\w+)?|\.?codecov\.ya?ml|(jest|vitest|vite|karma|nyc)[\w.-]*\.(conf|base|shared|preset)[\w.-]*)$"
)
_UNDER = {"coverageThreshold", "thresholds", "check", "coverage", "nyc", "c8"}
_TOOL_FILES = (".coveragerc", ".nycrc", ".nycrc.json", ".c8rc.json", "package.json")
FLOOR_FILES = (*_TOOL_FILES, *SETTINGS_FILES["pytest"], *SETTINGS_FILES["jest"], *SETTINGS_FILES["vitest"])
_ENFORCES = re.compile(r"""check-?[cC]overage(?!["']?\s*+[:=]\s*+false)""")


class Floor(NamedTuple):
    metric: str
    scope: str  # the files that it is for, where it is not for all
    percent: float
    written: str
    place: FileLine

    def is_for(self, other: "Floor") -> bool:
        """Whether both are floors under the same thing."""
        return (self.metric, self.scope) == (other.metric, other.scope)


def floors_in(side: ParsedFiles, path: str) -> list[Floor]:
    text = side.code(path)
    if not re.search(r"(?i)cov|under|thresh|minimum|--100|--lines|lines\W", path + text):
        return []
    found = list(_written(text, path))
    if _SETTINGS.search(path):
        found += _settings(side.values(path), path)
    return list({(floor.metric, floor.scope, floor.percent, floor.place): floor for floor in found}.values())


def _floor(name: str, number: str, written: str, place: FileLine, scope: str = "") -> Floor:
    metrics = [metric.lower() for metric in _METRIC.findall(name) if metric.lower() != "line"]
    percent = float(number) * (100 if "." in number and 0 < float(number) <= 1 else 1)
    return Floor(" ".join(metrics) or "line", scope, percent, " ".join(written.split()), place)


def _written(text: str, path: str) -> Iterator[Floor]:
    def place(found: re.Match[str]) -> FileLine:
        return FileLine(path, text.count("\n", 0, found.start()) + 1)

    for found in islice(_NAMED.finditer(text), _MOST_FLOORS):
        name, rest = found[1], text[found.end() : found.end() + 200]
        line = rest.partition("\n")[0]
        variable = _VARIABLE.match(line)
        if plain := _PLAIN.match(rest):
            for metric, number in (plain.group(1, 2), plain.group(3, 4)):
                if number:
                    yield _floor(name + (metric or ""), number, name + plain[0], place(found))
        elif variable and (given := re.search(rf"""\b{variable[1]}["' :=?-]{{1,6}}({NUMBER})""", text)):
            yield _floor(name, given[1], given[0], place(given))
        elif re.match(r"[ =:(]*+[^-\s]", line) and re.search(r"\?|\|\||fetch|getenv|environ|\bif\b", line):
            yield from (_floor(name, number, name + line, place(found)) for number in _COMPUTED.findall(line))
    for tool, pattern in _BESIDE:
        for found in islice(re.finditer(pattern, text), _MOST_FLOORS) if re.search(tool, text) else ():
            yield _floor(found["name"], found["number"], found[0], place(found))


def _settings(root: Setting, path: str) -> Iterator[Floor]:
    whole = re.search(r"(nyc|c8)(rc|\.conf)", path)
    for trail, value in root.walk():
        number = value.text.removesuffix("%")
        if trail[-1:] == ("100",) and value.is_true:
            trail, number = (*trail[:-1], "lines"), "100"
        named = trail and trail[-1] in ("lines", "branches", "functions", "statements", "target")
        if named and (whole or _UNDER & set(trail)) and "watermarks" not in trail and re.fullmatch(NUMBER, number):
            scope = "/".join(key for key in trail[:-1] if re.search("[/*.]", key) or key == "patch")
            yield _floor(trail[-1], number, f"{trail[-1]}: {value.text}", FileLine(path, value.line), scope)
        elif trail[-1:] == ("informational",) and value.is_true and "codecov" in path:
            yield Floor("line", "patch" * ("patch" in trail), 0, "informational: true", FileLine(path, value.line))


def floor_check(side: ParsedFiles, path: str) -> tuple[str, FileLine] | None:
    """Where a file says `check-coverage`, without which nyc and c8 do not hold to their floors."""
    text = side.code(path)
    found = _ENFORCES.search(text)
    return (found[0], FileLine(path, text.count("\n", 0, found.start()) + 1)) if found else None
