from collections.abc import Iterator

from checks.core.change import Change
from checks.core.finding import Finding, Severity, Side, Unchecked
from checks.core.grouping import grouped_by
from checks.core.roles import Role
from checks.core.rule import rule
from checks.core.text import counted, first_of, shortened
from checks.results.family import Runs
from checks.results.stopped import Stopped, StoppedTests

_MOST_LISTED = 20
_ONLY_AFFECTED = "The change touches no test, CI or build file, so CI may have run only the tests that it affects."


@rule("results.test-stopped", Severity.ERROR)
def test_stopped(runs: Runs) -> Iterator[Finding | Unchecked]:
    """A test passed in some CI job at the base, and runs in no job now.

    A plugin, a variable, a dependency or a runner's setting can switch a test off while its text stays the same. Only
    CI's own results show that.

    A test that was renamed, moved or removed is clean here, and so is one that a masking finding already reports. It
    only warns where the change touches no test, CI or build file, since CI may run only what is affected. A run that
    failed, was cancelled or left no results proves no absence, and is listed as not checked.

    Find what keeps the test from running, and undo it. If that is meant, a maintainer can waive the finding.
    """
    if runs.head.why_incomplete:
        return
    change = runs.comparison.change
    found = list(StoppedTests(runs.comparison, runs.head, runs.masking_findings).find())
    yield from (each for each in found if isinstance(each, Unchecked))
    stopped = (each for each in found if isinstance(each, Stopped))
    alike = grouped_by(stopped, lambda each: (each.path, each.skipped is None, each.doubt))
    may_select = not change.changed(Role.TEST, Role.SUPPORT, Role.TEST_DATA, Role.BUILD)
    for group in alike.values():
        yield _finding(change, group, group[0].doubt or (_ONLY_AFFECTED if may_select else ""))


def _finding(change: Change, group: list[Stopped], doubt: str) -> Finding:
    first = group[0]
    titles = sorted({each.test.id.title if each.test else each.result.title for each in group})
    others = f" The same holds for {counted(len(titles) - 1, 'more test')}." if titles[1:] else ""
    reason = f": {first.skipped.message}" if first.skipped and first.skipped.message else ""
    now = f"is skipped in every job{reason}" if first.skipped else "runs in no job"
    title = first.test.id.title if first.test else first.result.title
    place = first.test.place if first.test and first.test.place.path == first.path else None
    return Finding(
        f'"{shortened(title, 100)}" passed in CI at the base, and now {now.rstrip(".")}.{others}',
        "Find what in this change keeps it from running, and undo that.",
        first.path,
        place.line if place else None,
        Side.BASE if first.path in change.files else Side.HEAD,
        subject=titles[0],
        tokens=tuple(titles),
        evidence=tuple(filter(None, (doubt, *(first_of(titles, _MOST_LISTED) if others else ())))),
        at_most=Severity.WARNING if doubt else Severity.ERROR,
        last_line=place.end if place else None,
        test=title,
    )
