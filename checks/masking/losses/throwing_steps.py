"""Steps that check by throwing, with no assertion around them: `await screen.findByText("Paid")`."""

import re
from collections.abc import Iterator

from checks.core.finding import Side
from checks.core.text import shortened
from checks.masking.losses.loss import Loss, LossKind, RuleId
from checks.masking.matching.matcher import Match
from checks.masking.terms import data
from checks.syntax.node import Kind
from checks.syntax.show import show

_THROWS = re.compile(r"(find|get)(All)?By[A-Z]\w*|raise_for_\w+|check_returncode|EnsureSuccess\w*|error_for_status")


def removed_steps(match: Match) -> Iterator[Loss]:
    """Only where the test gains no check, and names neither that call nor its text any more."""
    before, after = match.before, match.after
    for action in before.test.actions if not match.fresh else ():
        call = action.node.value if action.node.kind == Kind.AWAIT else action.node
        if call.kind == Kind.CALL and _THROWS.fullmatch(call.name) and before.test.holds(action.place):
            sought = data(*call.arguments) or {call.name}
            if sought.isdisjoint(after.all_terms) and after.written_terms <= before.written_terms:
                what = f"no longer runs {shortened(show(call))}, which throws if all is not well."
                rule, tokens = RuleId.ASSERTION_REMOVED, (show(call),)
                loss = Loss(rule, LossKind.REMOVED, what, action.place, Side.BASE, tokens, before, after)
                yield loss._replace(doubt="It may only have been there to wait.")
