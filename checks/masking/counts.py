"""How many tests a change adds, changes, moves, removes and skips."""

from collections import Counter
from collections.abc import Container

from checks.core.finding import TestCounts
from checks.masking.losses.loss import Loss, RuleId
from checks.masking.matching.matcher import Match, Matching


def count_tests(matching: Matching, losses: list[Loss], changed_files: Container[str]) -> TestCounts:
    """Each test counts once. One that only changes through a helper in another file does not count."""
    skipped = {
        loss.after for loss in losses if loss.rule in (RuleId.SKIP_ADDED, RuleId.EXPECTED_FAILURE) and loss.before
    }
    matches = [match for match in matching.matches if match.after not in skipped]
    moved = Counter(_has_moved(match) for match in matches if match.after.test.path in changed_files)
    return TestCounts(
        added=len(matching.born),
        changed=moved[False],
        moved=moved[True] + len(matching.merged),
        removed=len(matching.gone),
        skipped=len(skipped),
    )


def _has_moved(match: Match) -> bool:
    was, now = match.before.test, match.after.test
    return (was.path, was.title) != (now.path, now.title) and match.before.terms == match.after.terms
