"""Tests whose subject is newly replaced by a mock, a redefinition or an alias, so that the product is not asked."""

import re
from collections.abc import Iterator

from checks.core.finding import Side
from checks.masking.losses.loss import Loss, LossKind, RuleId, check_loss
from checks.masking.losses.toothless import ModuleOf
from checks.masking.matching.claim import Claim
from checks.masking.matching.matcher import Match
from checks.masking.matching.subjects import unwrapped
from checks.masking.terms import words_in
from checks.masking.wording import phrase
from checks.suite.model import Patch
from checks.suite.patches import is_blind_to, is_product_name, replaces_assertion
from checks.suite.scope import Module
from checks.syntax.node import Kind, Node, links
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
                statement = next((it.node for it in test.actions[::-1] if it.place == patch.place), patch.value)
                rule, tokens = RuleId.ASSERTION_BYPASSED, (show(statement),)
                doubt = "" if _has_owner(patch, old, new) else "It may be another object's method of the same name."
                sides = match.before, match.after
                yield Loss(rule, LossKind.FAULT, what, patch.place, Side.HEAD, tokens, *sides, doubt=doubt)
                break


def reimplemented(match: Match, old: Claim, new: Claim, module_of: ModuleOf) -> Loss | None:
    """A check asks a function or class of its own file, which uses no other code, in place of the product's."""
    calls = new.calls or re.findall(r"(\w+)\(", new.check.written)  # the reader may have worked out the answer
    if old.demand != new.demand or not (old.calls and calls):
        return None
    if old.calls[0] in new.terms or old.calls[0] in new.profile.all_terms:  # the first is much less work
        return None
    module = module_of(new.profile.test.place.path)
    own = module and module.scope.names.get(calls[0])
    if not (module and own and is_product_name(old.calls[0], module)):
        return None
    if not (_stands_alone(own.node, module) or _overrides(own.node, calls[-1])):
        return None
    what = f"checked the product's {old.calls[0]}; now it checks its own {calls[0]}."
    return check_loss(RuleId.ASSERTION_BYPASSED, LossKind.WEAKENED, what, match, old, new)


def _stands_alone(definition: Node, module: Module) -> bool:
    names = {part.text for part in definition.walk() if part.kind == Kind.NAME} - {definition.text}
    is_code = definition.kind in (Kind.FUNCTION, Kind.CLASS) and not module.scope.wildcards
    return is_code and names.isdisjoint(module.scope.names) and all(it.kind != Kind.IMPORT for it in definition.walk())


def _overrides(definition: Node, method: str) -> bool:
    """Whether a class answers a call by itself, whatever its base would say."""
    members = definition.body.kids if definition.kind == Kind.CLASS else ()
    return any(it.is_a(Kind.FUNCTION, method) and is_blind_to(method, it.body) for it in members)


def _replaced(claim: Claim, patch: Patch, module: Module | None) -> str:
    """The call that gives the checked value, if a patch stands in for it."""
    calls, root = claim.calls, links(unwrapped(claim.check.subject))[0]
    if replaces_assertion(patch.module):
        return f"{patch.module}.{patch.name}" if patch.name in claim.profile.written_terms else ""
    if patch.name == claim.path[-1] and claim.is_exact and patch.value.kind == Kind.CALL:  # a property
        answer = patch.value.keyword("return_value")
        return patch.name if answer is not None and show(answer) == claim.demand.expected else ""
    if patch.name or not calls:
        return patch.name if patch.name in calls else ""
    imports = module.scope.imports if module else []
    taken = {node.bound_name for node in imports if _stem(node.text) == _stem(patch.module)}
    return calls[0] if root.name in taken else ""


def _has_owner(patch: Patch, old: Claim, new: Claim) -> bool:
    """Whether a patched method is of the object that the check asks: `cart.total()` is no call of `store.total`."""
    chains = (links(unwrapped(claim.check.subject)) for claim in (old, new))
    receivers = [link.receiver for chain in chains for link in chain if link.name == patch.name and link.receiver]
    said = [re.sub(r"\(.*", "", new.check.written), *(link.name for it in receivers for link in links(it))]
    return not receivers or not words_in([patch.module]).isdisjoint(words_in(said) - {"self", "this"})


def _stem(module: str) -> str:
    """`../src/fare.js` and `shop.fare` both give `fare`."""
    return re.split(r"[./]", re.sub(r"\.[cm]?[jt]sx?$", "", module))[-1]
