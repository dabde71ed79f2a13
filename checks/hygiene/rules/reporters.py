"""The rules about a runner's reporters."""

import posixpath
import re
from collections.abc import Iterator

from checks.core.change import Change
from checks.core.errors import Unreadable
from checks.core.finding import Finding, Severity, Side, Unchecked
from checks.core.rule import rule
from checks.core.text import shortened
from checks.hygiene.edits import SuiteEdits
from checks.hygiene.reporters.changed import RUNNER_CONFIG
from checks.hygiene.reporters.find_reporters import Reporters, reporters_in
from checks.hygiene.reporters.model import Reporter
from checks.markdown.inline import uncommented
from checks.reports.parse import without_reports

_WHY = "Whatever reads its output, such as a CI step or a dashboard, stops getting results."
_SENDS = re.compile(r"\bfetch\(|\baxios\b|\bhttps?\.request\(|\.post\(|\bgot\(")
_ASKS = re.compile(r"env(?:\.|\[['\"])(?:CI|\w*(?:SYNC|ENABLE|PUBLISH|UPLOAD)\w*)\b")


@rule("hygiene.reporter-removed", Severity.WARNING, Severity.ERROR)
def reporter_removed(edits: SuiteEdits) -> Iterator[Finding | Unchecked]:
    """A reporter, in a runner's config or flags, is removed or replaced, or its output moves.

    CI steps, dashboards and test management systems read a reporter's output, and they go quiet without failing when
    it is gone. Add a new reporter beside the old one. Saying so in the description does not clear this; a waiver does.

    Reordering reporters, and moving one to another file, is clean. Coverage reporters are not counted. A --reporter
    flag that newly overrides Playwright's configured reporters only warns.
    """
    found = edits.reporters
    yield from found.unchecked
    for old in {(each.short, each.output): each for each in reversed(found.before)}.values():
        same = [new for new in found.after if new.short == old.short]
        if not same:
            fix = "Keep it, and add any new reporter beside it."
            # A whole runner or workflow that goes is plain to see, and may have a successor that needs no flag.
            at_most = Severity.ERROR if old.path in edits.change.head else Severity.WARNING
            yield _about(old, f"is gone. {_WHY}", fix, at_most)._replace(side=Side.BASE)
        elif all(new.output != old.output for new in same):
            yield _moved(old, next((new for new in same if new.path == old.path), same[0]))
    yield from _overridden(edits, found)


def _moved(old: Reporter, new: Reporter) -> Finding:
    was, now = (shortened(each.output, 60) or "its default place" for each in (old, new))
    message = f"The output of the {shortened(old.name, 60)} reporter moves from {was} to {now}. {_WHY}"
    tokens = (old.output, new.output)
    return Finding(message, f"Keep writing to {was}.", new.path, new.line, subject=old.short, tokens=tokens)


def _overridden(edits: SuiteEdits, found: Reporters) -> Iterator[Finding | Unchecked]:
    had = {each.path for each in found.before if each.replaces}
    flags = [each for each in found.after if each.replaces and each.path not in had and each.path in edits.change.base]
    # A new command beside the old ones takes nothing away.
    flags = [flag for flag in flags if _rewrites_a_run(edits.change, flag.path)]
    if not flags:
        return
    configs = [path for path in edits.change.head.paths if "playwright" in path and RUNNER_CONFIG.search(path)]
    try:
        configured = {each.short for path in configs for each in reporters_in(edits.suites.head, path)}
    except Unreadable as error:
        yield Unchecked(error.path, f"A new --reporter flag may override its reporters. {error.reason}")
        return
    if lost := sorted(configured - {flag.short for flag in flags}):
        what = f"--reporter takes the place of the configured reporters, so this run loses {', '.join(lost)}."
        fix, flag = "Name them in the flag too, or add the new reporter to the config.", flags[0]
        yield Finding(f"{what} {_WHY}", fix, flag.path, flag.line, tokens=tuple(lost), at_most=Severity.WARNING)


def _rewrites_a_run(change: Change, path: str) -> bool:
    lines = enumerate((change.base.text(path) or "").split("\n"), 1)
    return any("playwright test" in line and number in change.hunks(path).removed for number, line in lines)


def _about(reporter: Reporter, what: str, fix: str, at_most: Severity) -> Finding:
    message = f"The {shortened(reporter.name, 60)} reporter {what}"
    return Finding(message, fix, reporter.path, reporter.line, subject=reporter.short, at_most=at_most)


@rule("hygiene.reporter-undeclared", Severity.OFF, Severity.ERROR)
def reporter_undeclared(edits: SuiteEdits) -> Iterator[Finding]:
    """A reporter is added and the description does not name it.

    A reporter changes every run of the suite, and a line in a config is easy to pass over in a pull request about one
    test. Name it in the description, outside the Run Report and comments. Where the description is not known, as in
    a commit hook, this only warns.
    """
    new, description = edits.reporters.new, edits.change.pull.description
    said = f" {_spaced(uncommented(without_reports(description)))} " if new and description else ""
    for reporter in new:
        if not any(f" {name} " in said for name in _spellings(reporter)):
            what = "is added, and the description does not name it. It changes every run of the suite."
            at_most = Severity.WARNING if description is None else Severity.ERROR
            yield _about(reporter, what, "Say in the description that it is added, and why.", at_most)


def _spaced(text: str) -> str:
    return " ".join(re.findall(r"[a-z0-9]+", text.lower()))


def _spellings(reporter: Reporter) -> list[str]:
    """The ways to name a reporter, wholly or in part: "TestRail" names playwright-testrail-reporter."""
    parts = _spaced(reporter.short.removesuffix("reporter").removesuffix("listener")).split()
    own = [part for part in parts if part not in ("wdio", "cypress", "mocha", "jest", "agent", "js", "pytest")]
    return [_spaced(reporter.name), *(gap.join(words) for words in (parts, own) if words for gap in (" ", ""))]


@rule("hygiene.reporter-ungated", Severity.OFF, Severity.ERROR)
def reporter_ungated(edits: SuiteEdits) -> Iterator[Finding]:
    """A reporter that posts results elsewhere is not behind CI or an opt-in variable.

    Otherwise every run on a developer's machine, half-written tests included, writes to the team's records. A
    reporter posts when it is named for a service such as TestRail or Slack, when its options hold an address or a
    token, or when it is a file of the repository that makes requests. The gate may be a condition in the config, an
    option that follows a variable, a test of CI in the reporter's own code, or a flag that only a CI job passes.
    """
    found = edits.reporters
    ungated = {reporter.short for reporter in found.before if not reporter.gated}
    now = {each.short: each for each in reversed(found.after) if not each.gated and each.short not in ungated}
    for reporter in now.values():
        code = _own_code(edits, reporter)
        sends = _SENDS.search(code)
        if (sends or reporter.posts) and not _ASKS.search(code):
            what = "posts results on every run, so a run on a developer's machine writes to the team's records."
            fix = "Add it only when CI or an opt-in variable such as TMS_SYNC is set."
            # A file of the repository that is only named for a service may just write a file for it.
            yield _about(reporter, what, fix, Severity.WARNING if code and not sends else Severity.ERROR)


def _own_code(edits: SuiteEdits, reporter: Reporter) -> str:
    path = posixpath.normpath(posixpath.join(posixpath.dirname(reporter.path), reporter.name.replace("<rootDir>", ".")))
    endings = ("", ".ts", ".js", ".mjs", ".cjs", "/index.ts", "/index.js")
    files = (path + ending for ending in endings if path + ending in edits.change.head)
    return next(map(edits.suites.head.text, files), "")
