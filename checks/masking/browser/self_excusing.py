"""New tests that cannot fail on a missing element: they skip themselves, or check it only where it is there."""

import re
from collections.abc import Iterator

from checks.core.finding import Side
from checks.core.text import shortened
from checks.masking.losses.loss import Loss, LossKind, RuleId
from checks.masking.matching.claim import Profile
from checks.suite.condition import Condition, described, either, negation, possible, variables
from checks.suite.model import Effect

# A question to an element or a page object, or the error of waiting for one. `browser_name` and the like ask about
# the platform, which a new test may.
_ASKS_THE_PAGE = (
    r"\.is_?(?:[Vv]isible|[Hh]idden|[Ee]nabled|[Dd]isabled|[Dd]isplayed|[Cc]hecked|[Ee]xisting)\("
    r"|\.(?:locator|get_?[bB]y_?\w+|find_?[eE]lements?|query_?[sS]elector\w*|\$\$?)\(|\$\w*\.find\(|\.count\(\)"
    r"|\w_?[pP]age(?:\([^()]*\))?\.\w|(?:Timeout|NoSuchElement|Assertion)\w*\W* is raised"
)


def self_excusing(born: Profile) -> Iterator[Loss]:
    test = born.test
    checks = [claim for claim in born.own_claims if not (claim.check.muted or claim.check.light)]
    subjects = {claim.subject for claim in checks if claim.check.subject.kids and test.holds(claim.check.place)}
    skips = [mark for mark in test.marks if mark.effect in (Effect.SKIP, Effect.EXPECT_FAILURE)]
    skips = [mark for mark in skips if _depends_on_product(mark.when, subjects)]
    for mark in skips:
        rule = RuleId.SKIP_ADDED if mark.effect is Effect.SKIP else RuleId.EXPECTED_FAILURE
        when = described(mark.when)
        what = f"is new, and excuses itself on what the product shows: when {shortened(when, 120)}."
        yield Loss(rule, LossKind.FAULT, what, mark.place, Side.HEAD, (mark.effect.value, when), None, born)
    reached = either(*(claim.check.when for claim in checks))
    if (
        checks
        and not skips
        and possible(negation(reached))
        and all(_depends_on_product(it.check.when, set()) for it in checks)
    ):
        what = f"is new, and checks nothing unless {shortened(described(reached), 120)}."
        yield Loss(RuleId.NO_ASSERTION, LossKind.FAULT, what, test.place, Side.HEAD, (born.body,), None, born)


def _depends_on_product(condition: Condition, subjects: set[str]) -> bool:
    """Whether a condition asks the page, or asks about something that the test is there to check."""
    return any(name in subjects or re.search(_ASKS_THE_PAGE, name) for name in variables(condition))
