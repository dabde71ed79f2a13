from collections.abc import Iterator
from functools import partial

from checks.core.change import Change
from checks.core.excerpts import diff_in, with_excerpts
from checks.core.finding import Finding, Severity, Side, Unchecked
from checks.core.roles import Role
from checks.core.rule import rule
from checks.fixtures.files import changed_fixtures
from checks.fixtures.paths import SUFFIX
from checks.fixtures.weakening import weakenings
from checks.masking.comparison import Comparison
from checks.masking.findings import every_finding
from checks.masking.losses.loss import LossKind
from checks.masking.policy import Treatment
from checks.suite.suites import Suites
from checks.tdd.steps import Branch, TddPhase, TddStep

_REMOVALS = ("masking.test-removed", "masking.assertion-removed")
_EXCUSABLE = (*_REMOVALS, "masking.assertion-weakened")
_OF_NEW_TESTS = ("masking.no-assertion", "masking.soft-without-defect")


@rule("tdd.test-bent", Severity.ERROR)
def test_bent(branch: Branch) -> Iterator[Finding | Unchecked]:
    """A GREEN or REFACTOR commit weakens a test or changes its expected values, even one that this branch added.

    The test is the demand, and GREEN meets it with code. A test that is edited to fit proves nothing, and the pull
    request's whole diff never shows the edit. A new expectation belongs in a RED commit.

    It only warns where a check goes with the code that it covered, or where a snapshot or other test data changes.
    """
    for step in branch.own_steps:
        if step.phase in (TddPhase.GREEN, TddPhase.REFACTOR):
            commit = branch.change.history.change_of(step.commit)
            comparison = Comparison(commit, Suites(commit))
            bends = with_excerpts(list(_bends(commit, comparison)), partial(diff_in, commit))
            yield from (_blamed(step, found) for found in bends)
            for path, reason in comparison.suites.head.unreadable.items():
                yield Unchecked(path, f"As it was in commit {step.commit.sha[:7]}: {reason}")


def _bends(commit: Change, comparison: Comparison) -> Iterator[Finding]:
    for (loss, treatment, _), found in every_finding(comparison):
        if loss.rule in _OF_NEW_TESTS and loss.before is None:
            continue
        if loss.rule in _REMOVALS and treatment is Treatment.LISTED:
            yield found._replace(at_most=Severity.WARNING)
        elif treatment is Treatment.LISTED or (loss.rule in _EXCUSABLE and comparison.sources.product.edits):
            # Masking is lenient where the code changed too. In these phases it always does.
            is_doubtful = loss.kind is LossKind.CHANGED and loss.doubt
            yield found._replace(at_most=Severity.WARNING if is_doubtful else Severity.ERROR)
        else:
            yield found
    yield from (found for _, found in weakenings(changed_fixtures(commit), follow_source=False))
    for path in commit.changed(Role.TEST_DATA):
        _, base, head = commit.files[path]
        if base and head and not path.endswith(SUFFIX) and commit.hunks(path).removed:
            message = "Data that tests read or compare with was changed."
            yield Finding(message, "", path, tokens=(base.blob, head.blob), at_most=Severity.WARNING)


def _blamed(step: TddStep, found: Finding) -> Finding:
    """A masking finding restated as one about a commit. It loses its place, whose lines are not the head's."""
    place = f"{found.path}:{found.line}" if found.line else found.path
    return found._replace(
        message=f"{step.name} is {step.phase}, and changes what a test asks for at {place}. {found.message}",
        fix="Keep the test as it was, and change the code. If the test was wrong, correct it in a RED commit.",
        path=None,
        line=None,
        related=(),
        side=Side.HEAD,
        tokens=(found.path or "", *found.tokens),
        suggestion=None,
    )
