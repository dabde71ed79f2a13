"""Tests whose subject is newly replaced by a mock, a redefinition or an alias, so that the product is not asked."""

import re
from collections.abc import Iterator

from checks.core.finding import Side
from checks.masking.losses.loss import Loss, LossKind, RuleId
from checks.masking.losses.toothless import ModuleOf
from checks.masking.matching.claim import Claim
from checks.masking.matching.matcher import Match
from checks.masking.matching.subjects import unwrapped
from checks.masking.wording import phrase
from checks.suite.model import Patch
from checks.suite.scope import Module
from checks.syntax.node import links
from checks.syntax.show import show


def mocked(match: Match, module_of: ModuleOf) -> Iterator[Loss]:
    """A mock of something that the subject merely uses, or is given, replaces nothing."""
    known = {patch.name or _stem(patch.module) for patch in match.before.test.patches}
    test = match.after.test
    fresh = (it for it in test.patches if not it.is_route and known.isdisjoint((it.name, _stem(it.module))))
    for patch in fresh:
        for old, new in match.pairs:
            if old.is_about(new) and (name := _replaced(old, patch, module_of(test.place.path))):
                what = f"now replaces {name} itself before it checks that {phrase(new.check)}."
                statement = next((it.node for it in test.actions if it.place == patch.place), patch.value)
                rule, tokens = RuleId.ASSERTION_BYPASSED, (show(statement),)
                yield Loss(rule, LossKind.FAULT, what, patch.place, Side.HEAD, tokens, match.before, match.after)
                break


def _replaced(claim: Claim, patch: Patch, module: Module | None) -> str:
    """The call that gives the checked value, if a patch stands in for it."""
    calls, root = claim.calls, links(unwrapped(claim.check.subject))[0]
    if patch.name or not calls:
        return patch.name if patch.name in calls else ""
    imports = module.scope.imports if module else []
    taken = {node.bound_name for node in imports if _stem(node.text) == _stem(patch.module)}
    return calls[0] if root.name in taken else ""


def _stem(module: str) -> str:
    """`../src/fare.js` and `shop.fare` both give `fare`."""
    return re.split(r"[./]", re.sub(r"\.[cm]?[jt]sx?$", "", module))[-1]
