"""Tests whose subject is newly replaced by a mock, a redefinition or an alias, so that the product is not asked."""

import re
from collections.abc import Iterator
from functools import lru_cache

from checks.core.finding import Side
from checks.masking.losses.loss import Loss, LossKind, RuleId, check_loss
from checks.masking.losses.toothless import ModuleOf
from checks.masking.matching.claim import Claim
from checks.masking.matching.matcher import Match
from checks.masking.matching.subjects import unwrapped
from checks.masking.wording import phrase
from checks.suite.model import Patch
from checks.suite.patches import is_blind_to, is_product_name, replaces_assertion
from checks.suite.scope import Module
from checks.syntax.node import Kind, Node, links
from checks.syntax.show import show, words

_OWN_FILE = r"|self|this|global\w*|window|builtins|.*(__name__|request\.module|test_\w+).*"  # what holds a bare name
_MEMBERS_OF = ("prototype", "__class__", "Object", "any_instance", "return_value")
_PACKAGE = r"\b(index|__init__)\.\w+$"


def mocked(match: Match, module_of: ModuleOf) -> Iterator[Loss]:
    """A mock of something that the subject merely uses, or is given, replaces nothing, though it has the same name."""
    known = {patch.name or _stem(patch.module) for patch in match.before.test.patches}
    test = match.after.test
    fresh = (it for it in test.patches if not it.is_route and known.isdisjoint((it.name, _stem(it.module))))
    kept = [(old, new) for old, new in match.pairs if old.is_about(new)] if test.patches else []
    for patch in fresh:
        for old, new in kept:
            name = _same_name(old, patch)
            is_subject = _is_subject(patch, old, new, module_of) if name else False
            if is_subject is not False and _is_in_force(patch, new):
                what = f"now replaces {name} itself before it checks that {phrase(new.check)}."
                statement = next((it.node for it in test.actions[::-1] if it.place == patch.place), patch.value)
                rule, tokens = RuleId.ASSERTION_BYPASSED, (show(statement),)
                doubt = "" if is_subject else "It may be something else of the same name."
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


def _same_name(old: Claim, patch: Patch) -> str:
    """The call that gives the checked value, if a patch may stand in for it."""
    if replaces_assertion(patch.module):
        return f"{patch.module}.{patch.name}" if patch.name in old.profile.written_terms else ""
    if not patch.name:
        return old.calls[0] if old.calls else ""
    answer = patch.value.keyword("return_value") if old.is_exact else None  # a property's
    is_property = patch.name == old.path[-1] and answer is not None and show(answer) == old.demand.expected
    return patch.name if is_property or patch.name in old.calls else ""


def _is_in_force(patch: Patch, claim: Claim) -> bool:
    """A patch in the test's own lines holds until its `with` ends or it is undone. `vi.mock` is hoisted."""
    test = claim.profile.test
    if not test.holds(patch.place) or patch.value.name == "mock":
        return True
    lines = [link.line for link in _chain(claim) if link.name == patch.name]
    own = [line for line in lines if test.place.line <= line <= test.place.end]
    undone = (it.entry for it in test.actions if it.entry > patch.place.line and _undoes(it.node, patch))
    last = patch.last or next(undone, test.place.end)
    return not own or any(patch.place.line <= line <= last for line in own)


def _undoes(statement: Node, patch: Patch) -> bool:
    is_its_own = statement.name in ("mockRestore", "restore") and patch.name in show(statement)
    return is_its_own or statement.name in ("restoreAllMocks", "undo", "stopall")


def _is_subject(patch: Patch, old: Claim, new: Claim, module_of: ModuleOf) -> bool | None:
    """Whether a patch is of the subject's own module, object or class. None where the text does not tell."""
    module, patcher = module_of(new.profile.test.place.path), module_of(patch.place.path)
    if replaces_assertion(patch.module) or module is None or patcher is None:
        return replaces_assertion(patch.module)
    root = _chain(old)[0]
    origins = [it.text for it in (*new.profile.imports, *module.scope.imports) if it.bound_name in (root.name, "*")]
    is_export = patch.name in ("", root.name) or root.kind == Kind.NAME  # and no method of an object that is made
    if is_export and any(_is_home(origin, module, patch, patcher) for origin in origins):
        return True
    if not patch.name:
        return False
    receivers = [it.receiver for it in (*_chain(old), *_chain(new)) if it.name == patch.name and it.receiver]
    if receivers:
        written = _written_receivers(patch.name, old.profile.body)
        return _has_owner(patch, [*written, *(link.name for it in receivers for link in links(it))], patcher)
    if re.fullmatch(_OWN_FILE, patch.module):
        return True
    has_home = any(module.project.imported(origin, module.path) for origin in origins)
    return not has_home and patcher.project.imported(patch.module, patcher.path) is not None


def _chain(claim: Claim) -> list[Node]:
    return links(unwrapped(claim.check.subject))


@lru_cache(maxsize=16)
def _written_receivers(method: str, code: str) -> set[str]:
    return set(re.findall(rf"\b(\w+)\.{re.escape(method)}\(", code))


def _has_owner(patch: Patch, names: list[str], patcher: Module) -> bool | None:
    """Whether a patched member is of the object with one of these names: `cart.total()` is no `store.total`."""
    path = patch.module.removeprefix("type(").partition("(")[0].rstrip(")").split(".")
    *home, owner = [part for part in path if part not in _MEMBERS_OF] or [""]
    if not owner[:1].isupper() or any(name[:1].isupper() for name in names):
        return words(owner) in map(words, names)
    # A class is patched, and the object's is not written. `service` is a `UserService`; `client` is no `httpx.Client`.
    is_installed = home and not patcher.project.imported(".".join(home), patcher.path)
    is_named_so = any(words(name)[-1:] == words(owner)[-1:] for name in names)
    return True if is_named_so and not is_installed else None


def _is_home(origin: str, module: Module, patch: Patch, patcher: Module) -> bool:
    """Whether an import is of the module that is patched or, for a patched name, of a package around it."""
    target = next((it.text for it in patcher.scope.imports if it.bound_name == patch.module), patch.module)
    patched, home = module.project.imported(target, patcher.path), module.project.imported(origin, module.path)
    if patched is None or home is None:
        return _stem(origin) == _stem(target)
    return patched.startswith(re.sub(_PACKAGE, "", home) if patch.name else home)


def _stem(module: str) -> str:
    """`../src/fare.js`, `./fare/index` and `shop.fare` all give `fare`."""
    return re.split(r"[./]", re.sub(r"(/index)?(\.[cm]?[jt]sx?)?$", "", module))[-1]
