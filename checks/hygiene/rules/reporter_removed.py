from collections.abc import Iterator

from checks.core.errors import Unreadable
from checks.core.finding import Finding, Severity, Side, Unchecked
from checks.core.rule import rule
from checks.core.text import shortened
from checks.hygiene.edits import SuiteEdits
from checks.hygiene.reporters.changed import RUNNER_CONFIG
from checks.hygiene.reporters.find_reporters import Reporters, reporters_in
from checks.hygiene.reporters.model import Reporter

_WHY = "Whatever reads its output, such as a CI step or a dashboard, stops getting results."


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
            what = f"The {shortened(old.name, 60)} reporter is gone."
            fix = "Keep it, and add any new reporter beside it."
            # A whole runner or workflow that goes is plain to see, and may have a successor that needs no flag.
            at_most = Severity.ERROR if old.path in edits.change.head else Severity.WARNING
            yield Finding(f"{what} {_WHY}", fix, old.path, old.line, Side.BASE, old.short, at_most=at_most)
        elif all(new.output != old.output for new in same):
            yield _moved(old, next((new for new in same if new.path == old.path), same[0]))
    yield from _overridden(edits, found)


def _moved(old: Reporter, new: Reporter) -> Finding:
    was, now = (shortened(each.output, 60) or "its default place" for each in (old, new))
    return Finding(
        f"The output of the {shortened(old.name, 60)} reporter moves from {was} to {now}. {_WHY}",
        f"Keep writing to {was}.",
        new.path,
        new.line,
        subject=old.short,
        tokens=(old.output, new.output),
    )


def _overridden(edits: SuiteEdits, found: Reporters) -> Iterator[Finding | Unchecked]:
    had = {each.path for each in found.before if each.replaces}
    flags = [each for each in found.after if each.replaces and each.path not in had and each.path in edits.change.base]
    # A new command beside the old ones takes nothing away.
    flags = [flag for flag in flags if _rewrites_a_run(edits, flag.path)]
    if not flags:
        return
    configs = [path for path in edits.change.head.paths if "playwright" in path and RUNNER_CONFIG.search(path)]
    try:
        configured = {each.short for path in configs for each in reporters_in(edits.suites.head, path)}
    except Unreadable as error:
        yield Unchecked(error.path, f"A new --reporter flag may override its reporters. {error.reason}")
        return
    if lost := sorted(configured - {flag.short for flag in flags}):
        yield Finding(
            f"--reporter takes the place of the configured reporters, so this run loses {', '.join(lost)}. {_WHY}",
            "Name them in the flag too, or add the new reporter to the config.",
            flags[0].path,
            flags[0].line,
            tokens=tuple(lost),
            at_most=Severity.WARNING,
        )


def _rewrites_a_run(edits: SuiteEdits, path: str) -> bool:
    lines = (edits.change.base.text(path) or "").split("\n")
    return any(
        "playwright test" in lines[number - 1] for number in edits.change.hunks(path).removed if number <= len(lines)
    )
