"""New statements that put the expected value where a check will find it, so that the product is no longer asked."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from checks.core.finding import Side
from checks.masking.losses.loss import Loss, LossKind, RuleId
from checks.masking.losses.toothless import ModuleOf
from checks.masking.losses.views import satisfies
from checks.masking.matching.claim import Claim
from checks.masking.matching.matcher import Match
from checks.masking.matching.subjects import lost_through, path_of, stands_in
from checks.masking.terms import data, names_a_value, terms, work_of
from checks.masking.wording import phrase
from checks.suite.model import Action
from checks.syntax.node import Kind, Node, is_literal, links
from checks.syntax.show import show, words

_IN_PAGE = {"evaluate", "$eval", "$$eval", "evaluateHandle", "execute_script", "executeScript", "execute"}
_WHOLE_PAGE = {"setContent", "set_content"}
_WRITES = r"setAttribute|\.(textContent|innerText|innerHTML|value|hidden|disabled|checked|display) = "
_IN_PLACE = {"sort", "sort!", "uniq!", "update", "merge!", "setdefault", "Sort"}
_SETS_BY_NAME = {"setattr", "setField", "put", "setdefault", "instance_variable_set"}
_SETS_MANY = {"update", "update!", "merge!", "assign"}
_FILLS = {"append", "push", "add", "Add", "extend", "insert", "write_text", "write_bytes", "write"}
_EMPTIES = {"clear", "Clear", "mockClear", "mockReset", "reset_mock", "resetHistory", "clearAllMocks", "resetAllMocks"}
_SAVES = {"write", "write_text", "write_bytes", "dump", "writeFile", "writeFileSync", "WriteFile", "WriteAllText"}
_ACTS_ON_RESULT = _SAVES | _IN_PAGE | _WHOLE_PAGE | _IN_PLACE | _FILLS | _EMPTIES
_MOST_SUSPECTS = 100


class _Write(NamedTuple):
    owner: Node
    field: tuple[str, ...]  # in words, so that `setGate`, `getGate()` and `["gate"]` are one
    value: Node


def planted(match: Match) -> Iterator[Loss]:
    kept = [new for old, new in match.pairs if old.key == new.key]
    forgotten = [new for old, new in match.pairs if old.calls and old.demand == new.demand and not new.calls]
    suspects = [it for it in match.after.test.actions if _is_suspect(it) or (forgotten and names_a_value(it))]
    known = {_identity(action) for action in match.before.test.actions} if suspects else set()
    for action in [it for it in suspects if _identity(it) not in known][:_MOST_SUSPECTS]:
        for claim in forgotten if names_a_value(action) else kept:
            if how := _how_it_satisfies(action, claim):
                what = f"now {how} before it checks that {phrase(claim.check)}."
                rule, tokens = RuleId.ASSERTION_BYPASSED, (show(action.node),)
                is_fresh_start = action.node.name in _EMPTIES and _acts_in_a_check(action, claim)
                doubt = "A check in between makes a call, which may be the step under test." * is_fresh_start
                sides = match.before, match.after
                yield Loss(rule, LossKind.FAULT, what, action.place, Side.HEAD, tokens, *sides, doubt=doubt)
                break


def planted_in_set_up(match: Match, module_of: ModuleOf) -> Iterator[Loss]:
    """A hook or a fixture gave the test the product's answer. Now it gives a literal, or less of that answer."""
    kept = [(old, new) for old, new in match.pairs if old.key == new.key and len(_from_self(new.path)) == 1]
    if not kept:
        return
    had, has = ({show(it.node): it for it in side.test.actions if not it.entry} for side in (match.before, match.after))
    gone, fresh = ([it for text, it in one.items() if text not in other] for one, other in ((had, has), (has, had)))
    for was, now in zip(gone, fresh, strict=True) if len(gone) == len(fresh) <= _MOST_SUSPECTS else ():
        before, after = work_of(was), work_of(now)
        ignored = stands_in(show(before), show(after)) and lost_through(after) - lost_through(before)
        was_asked = any(link.kind == Kind.CALL for link in links(before))
        name = _name_filled(now, module_of) if was_asked and (ignored or is_literal(after)) else ""
        for old, new in kept if name else ():
            if _from_self(new.path) == (name,) and (new.is_exact if ignored else satisfies(after, new)):
                how = f"ignores {min(ignored)}" if ignored else "writes the result itself"
                what, sides = f"checks that {phrase(new.check)}, and its set-up now {how}.", (match.before, match.after)
                rule = RuleId.ASSERTION_WEAKENED if ignored else RuleId.ASSERTION_BYPASSED
                yield Loss(rule, LossKind.WEAKENED, what, now.place, Side.HEAD, (show(now.node),), *sides, old)


def _from_self(path: tuple[str, ...]) -> tuple[str, ...]:
    return path[1:] if path[0] in ("self", "this") else path


def _name_filled(action: Action, module_of: ModuleOf) -> str:
    """The variable that a statement assigns, or the fixture whose result it is."""
    if action.node.kind == Kind.ASSIGN:
        return action.node.target.name
    module = module_of(action.place.path)
    functions = (node for node in module.tree.root.walk() if node.kind == Kind.FUNCTION) if module else ()
    return next((it.text for it in functions if it.body.last.line == action.place.line), "")


def _is_suspect(action: Action) -> bool:
    node = action.node
    if node.name in ("on", "once"):
        return True
    calls_mock = node.kind == Kind.CALL and node.callee.kind == Kind.CALL  # with `spy` replaced by `jest.fn()`
    return bool(action.entry and (node.name in _ACTS_ON_RESULT or calls_mock or _writes(action)))


def _writes(action: Action) -> list[_Write]:
    """The fields that a statement sets: by assignment, by a setter, by their name, or from a map."""
    node = action.node
    if node.kind == Kind.ASSIGN and node.target.kind in (Kind.ATTR, Kind.INDEX):
        return [_Write(node.target.owner, _field(path_of(node.target)[-1]), node.value)]
    given = [*filter(None, [node.receiver]), *node.arguments] if node.kind == Kind.CALL else []
    if node.name == "defineProperty" and len(given) == 4 and (value := node.last.keyword("value")):
        return [_Write(given[1], _field(given[2].text), value)]
    if node.name in _SETS_BY_NAME and len(given) >= 3:
        return [_Write(given[-3], _field(given[-2].text), given[-1])]
    if node.name in _SETS_MANY and given:
        owner = given[1] if given[0].text == "Object" and given[1:] else given[0]
        pairs = [(pair.key.text, pair.value) for pair in node.last.kids if pair.kind == Kind.PAIR]
        pairs += [(keyword.text, keyword.value) for keyword in node.keywords]
        return [_Write(owner, _field(key), value) for key, value in pairs]
    is_setter = len(given) == 2 and words(node.name)[:1] == ("set",) and node.name not in _WHOLE_PAGE
    return [_Write(given[0], _field(node.name), given[1])] if is_setter else []


def _field(name: str) -> tuple[str, ...]:
    return tuple(word for word in words(name) if word not in ("get", "set", "is"))


def _identity(action: Action) -> object:
    """A field that the test wrote before may be given another value, or be written in another way."""
    return tuple(write.field for write in _writes(action)) or show(action.node)


def _how_it_satisfies(action: Action, claim: Claim) -> str:
    node = action.node
    if node.kind == Kind.CALL and node.name in _IN_PLACE and show(node.receiver) == claim.subject:
        return f"calls {node.name} on the result itself" if action in claim.step[-1:] and claim.is_exact else ""
    if names_a_value(action):  # `if total != 3: total = 3`
        is_result = node.target.text == claim.subject and action.entry <= claim.check.entry
        return "writes the result itself" if is_result and satisfies(node.value, claim) else ""
    if writes := _writes(action):
        is_last = action in takewhile(_writes, reversed(claim.step))
        return "writes the result itself" if is_last and any(_is_checked(it, claim) for it in writes) else ""
    if node.name in _SAVES and _is_read_back(action, claim):
        return "saves the result as what it expects"
    is_after_the_act = action in claim.step[1:][-1:] or (action in claim.step[-1:] and not node.name)
    if is_after_the_act and (how := _fills_or_empties(node, claim)):
        return how
    text, expected = show(node), claim.check.expected
    if re.match(r'(cy|Cypress)\.on(ce)?\("fail"', text):
        return "" if "throw(" in text or "expect(" in text else "swallows every failure"
    values = terms(expected) if expected and is_literal(expected) else set()
    has_value = not values or any(value and value in text for value in values)
    follows_visit = node.name in _WHOLE_PAGE and any(it.node.name == "goto" for it in claim.step)
    writes_first = (
        follows_visit or (node.name in _IN_PAGE and re.search(_WRITES, text))
    ) and action.entry < claim.check.entry
    return "writes to the page itself" if writes_first and has_value else ""


def _acts_in_a_check(action: Action, claim: Claim) -> bool:
    """Whether a check between the two calls something, as `expect(cart.get(1)).toBe(2)` does. That is a step too."""
    between = (it for it in claim.profile.claims if action.entry < it.check.entry < claim.check.entry)
    return any(it.calls and "(" in it.check.written for it in between)


def _is_read_back(save: Action, claim: Claim) -> bool:
    """Whether the checked value is written to the file that it is compared with, and not only under an update flag."""
    test, expected = claim.profile.test, claim.check.expected
    is_result = bool(claim.calls) and any(stands_in(claim.subject, show(given)) for given in save.node.arguments)
    files = (data(save.node) & data(expected)) - data(claim.check.subject)
    is_guarded = any(it.kind == Kind.IF and it.line <= save.entry <= it.end for it in test.node.walk())
    is_first = test.holds(save.place) and save.entry < claim.check.entry
    return is_result and is_first and not is_guarded and any("." in file for file in files)


def _fills_or_empties(call: Node, claim: Claim) -> str:
    """`sent.append(3)` before `assert 3 in sent`, `spy(3)` before a check of its calls, `errors.clear()`."""
    path = claim.path[:-1] if claim.path[-1] == "#" or claim.path[-2:-1] == ("calls",) else claim.path
    is_record = path[-1].startswith(("call", "read"))  # a mock's or a file's
    target = call.receiver if call.name in _FILLS | _EMPTIES else call.first if is_record else None
    clears_all = is_record and call.name.endswith("AllMocks")
    if not clears_all and (target is None or path_of(target) != (path[:-1] if is_record else path)):
        return ""
    if call.name in _EMPTIES:
        return "empties the result itself" if claim.demand.expected == "0" or claim.check.negated else ""
    wanted = data(claim.check.expected)
    is_given = wanted <= data(*call.all_arguments) if wanted and claim.path[-1] != "#" else not call.name
    return "writes the result itself" if is_given and not claim.check.negated else ""


def _is_checked(write: _Write, claim: Claim) -> bool:
    """Whether a check, or its part about one field, asks for just what is written."""
    owner = path_of(write.owner)
    is_named = re.match(rf"{re.escape(owner[0])}\b", claim.check.written) is not None
    for part in (claim, *claim.parts.values()):
        *start, field = part.path
        has_owner = tuple(start) == owner or (is_named and tuple(start[len(start) - len(owner) + 1 :]) == owner[1:])
        if start and has_owner and _field(field) == write.field and satisfies(write.value, part):
            return True
    return False
