"""The lines of scripts, settings and set-up code that have an effect on tests, whichever run they reach."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from checks.ci.files.parsed import ParsedFiles
from checks.ci.model import FileLine
from checks.core.roles import Role


class Switch(NamedTuple):
    written: str
    name: str  # the tests that it names, if it holds only for some
    path: str  # the same for files
    place: FileLine


class SwitchKind(NamedTuple):
    effect: str
    files: str  # a regular expression, searched for in a role's name and a path: `support test/helper.rb`
    pattern: str
    is_certain: bool = False  # the text proves the effect
    is_about_tests: bool = True

    def found(self, side: ParsedFiles, paths: Iterable[str], role: Callable[[str], Role]) -> Iterator[Switch]:
        for path in (path for path in paths if re.search(self.files, f"{role(path).name.lower()} {path}")):
            text, line, at = side.code(path), 1, 0
            for match in re.finditer(self.pattern, text, re.MULTILINE):
                line, at = line + text.count("\n", at, match.start()), match.start()
                named = match.groupdict("")
                written = " ".join(named.get("switch", match[0]).split())
                plain = written if self.is_about_tests else re.sub(r"""["'\[]""", "", written)
                yield Switch(plain, named.get("name", ""), named.get("path", ""), FileLine(path, line))


_SET_UP = "^support "
_SCRIPTS = r"\.(ya?ml|sh|json|toml|ini|cfg|mk|xml|dist)$|[Mm]akefile$|[Jj]ustfile$|\.config\.\w+$"
_LISTS = (
    r"(?i)((known|expected|allowed)[-_]?fail|xfail|flak(y|es)|quarantine|skip(ped)?[-_]?(list|tests)"
    r"|(failing|disabled|excluded)[-_]tests)([\w-]*+|[\w.-]{0,40}\.(txt|json|ya?ml|toml|csv|li?st|ini|cfg|conf))$"
)

RETRIES = SwitchKind(
    "Tests that fail are now tried again",
    _SET_UP,
    r"""^[^'"\n]{0,80}?(?P<switch>(Minitest::Retry\.use!|jest\.retryTimes\("""
    r"|\w++\.(default_retry_count\s*+=|run_with_retry\b|add_retry\b)).{0,200})",
)
HARMFUL = (
    SwitchKind("RSpec now leaves out examples", _SET_UP, r"\b\w++\.filter_run_excluding\W{1,3}+(?P<name>\w++).*", True),
    SwitchKind(
        "A failing test no longer fails the run",
        rf"{_SET_UP}|\.mvn/maven\.config$",
        r"^[ \t]*+(\w++\.(failure_exit_code\s*+=\s*+0|dry_run\s*+=\s*+true)"
        r"|(at_exit|Minitest\.after_run)\s*+(\{|do)\s*+exit!?\W{0,2}(0|true)"
        r"|process\.on\(.exit.,.{0,40}?process\.(exitCode\s*+=\s*+0|exit\(0\))"
        r"|-D(skipTests|maven\.test\.(skip|failure\.ignore))(=true)?$)",
        is_certain=True,
    ),
    SwitchKind(
        "A test is now listed among those that may fail or do not run",
        _LISTS,
        r"(?<![\w/.:-])(?=[\w/.:-]{0,200}?[tT]est)(?P<name>[\w/.-]{1,200}+(::\w++){0,3})",
        is_certain=True,
    ),
    SwitchKind(
        "A list of what may fail or does not run gains an entry",
        _LISTS,
        r"^[ \t]*+- (?![^\n]{0,200}?[tT]est)(?P<switch>[\w/.-]{1,200}+)[ \t]*+$",
    ),
    SwitchKind(
        "A script now deletes, replaces or edits tests",
        _SCRIPTS,
        r"(?<![\w-])(rm|mv|sed -i|git (checkout|restore)) [^&|;\n]{0,200}?"
        r"""(?<= )(?P<path>(?=[\w./*-]{0,200}?(test|spec|Test))[\w./*-]++)(?=["']?( *$| [&|;]| /))""",
    ),
    SwitchKind("Python's `assert` may now do nothing", _SCRIPTS, r"\bpython[\d.]* -OO? -m (unittest|pytest)"),
    SwitchKind("Later steps get more options", r"\.github/", r"(PYTEST_ADDOPTS|GOFLAGS)=.{0,200}GITHUB_ENV"),
    SwitchKind("A job may now end before its tests", r"\.circleci/", r"circleci(-agent)? (step|task) halt"),
    SwitchKind(
        "A type or lint check is switched off",
        r"^build (?!.*tox\.ini)",
        r"""(?i)\b(strict|strictNullChecks|noImplicitAny|checkJs|TreatWarningsAsErrors)\b["']?\s*+[:=>]\s*+false"""
        r"""|\b(noCheck|ignore_errors(?=\s*+=)|ignoreBuildErrors|ignoreDuringBuilds)\b["']?\s*+[:=]\s*+true"""
        r"""|\btypeCheckingMode\W{1,6}off|--exit-zero\b|--issues-exit-code[= ]0"""
        r"""|\b(jest|vitest|mocha|playwright)/[\w-]++["']?\s*+:\s*+\[?["']?(off|0)\b""",
        is_about_tests=False,
    ),
)
# Each of these makes a run take more tests, or fail on more.
_STRICT_OPTIONS = {
    "Tests are no longer checked for data races": r"(?<![\w-])-race\b",
    "Warnings no longer fail the tests": r"-W\s?error|filterwarnings\W{1,40}+error|failOnWarning=.true",
    "A test that passes unexpectedly no longer fails": r"(?i)(xfail_strict|strict_xfail)\W{1,4}true",
    "A focused test no longer fails the run": r"--forbid-only|forbid-?[oO]nly\b(?!\W{1,4}false)",
    "Doctests no longer run": r"--doctest-(modules|glob)",
    "Ignored tests no longer run": r"--(include-|run-)?ignored\b",
    "Fewer packages are tested": r"cargo .{0,20}test\b.{0,200}? (--(workspace|all|package)|-p)(?![\w-])",
    "Opt-in tests no longer run": r"\b(RUN|ENABLE|WITH)_\w{0,40}?(TEST|SLOW|INTEGRATION|E2E)\w*+\W{1,4}(1|true|yes)",
}
NEEDED = (
    *(SwitchKind(effect, _SCRIPTS, pattern) for effect, pattern in _STRICT_OPTIONS.items()),
    SwitchKind("The default task no longer runs tests", r"Rakefile$", r"^task\W{1,3}default\b.{0,200}?(test|spec)"),
    SwitchKind(
        "The script may no longer pass on its tests' failure",
        r"(run[-_]?tests?|(scripts?|tools|ci)/tests?)\.(py|[cm]?[jt]s|rb)$",
        r"[eE]xit(\(|Code = )(?!0|\))|check=True|check_call|execSync|\b(throw|raise|abort)\b",
    ),
)
