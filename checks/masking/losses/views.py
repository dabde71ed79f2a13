"""Comparisons that are still exact, and see less: some of the rows, a sum, a sorted copy, one field."""

from collections import Counter

from checks.masking.matching.claim import Claim, Profile
from checks.masking.matching.ranks import is_spelled_out
from checks.masking.matching.subjects import (
    evens_out_systems,
    fallbacks,
    lost_through,
    path_of,
    stands_in,
    tables_of,
    unwrapped,
)
from checks.masking.terms import data, terms
from checks.suite.model import Accepts, Check
from checks.suite.quantifiers import EVERY, SOME
from checks.suite.rows import COMPREHENSIONS, deletes
from checks.syntax.node import EMPTY, SCALARS, Kind, Node, is_literal, links
from checks.syntax.show import show, words
from checks.syntax.values import number

_PRESENCE = {"exists", "present", "visible", "displayed", "defined", "has", "value", "data", "text", "content"}


def narrower_view(old: Claim, new: Claim) -> str:
    """How the new check sees less than the old one, in words that follow "now". Nothing where it does not."""
    was, now = old.check, new.check
    if was.written == now.written and _takes_fewer_rows(was, now):
        return "it checks only some of the rows"
    if was.accepts is Accepts.BOUND and old.demand == new.demand and _shifts(old, new):
        return "it moves the value towards its bound first"
    if was.accepts is Accepts.SUBSET and was.negated and old.demand == new.demand and _searches_less(old, new):
        return "it searches only a part"
    if _asks_only_for_owner(old, new):
        return f"it does not ask for {old.path[-1]}"
    if was.accepts not in (Accepts.EXACT, Accepts.NEAR) or was.negated:
        return "it ignores case" if _drops_case(old, new) else ""
    if now.how == "truthy" and old.subject != new.subject and _is_wrapped(old, new):
        asks_for_value = old.demand.expected in new.subject.replace(old.subject, "")  # as `size.is(3)` does
        return "" if asks_for_value else "it only asks a question about it"
    if was.accepts is not now.accepts and not (new.is_exact and old.demand.expected != new.demand.expected):
        return ""
    if old.parts and old.subject in new.demand.expected and old.subject not in old.demand.expected:
        return "it takes the expected value from the result" if data(was.expected) - data(now.expected) else ""
    if old.parts and old.demand == new.demand and old.demand.expected in new.subject.replace(old.subject, ""):
        return "it looks only at what it expects" if old.subject in new.subject else ""
    had, has = lost_through(was.subject), lost_through(now.subject)
    is_emptiness = new.demand.expected == "0"  # which says all that there is to say of a collection
    if had < has and not is_emptiness and _is_wrapped(old, new) and (ignored := has - had - _lost_in_place(old)):
        return f"it ignores {next(iter(ignored))}"
    return "it checks only a part" if new.is_within(old) and _is_part(old, new) else ""


def lesser_question(old: Claim, new: Claim) -> str:
    """How a check of another subject, by the look of it, asks less about the same one. It follows "now" too."""
    if old.demand == new.demand and _is_made_up(old, new):
        return f"it does not call {old.calls[-1]}"
    if _supplies_value(old, new):
        return "it supplies the expected value itself"
    if old.demand == new.demand and new.check.how == "visible" and not new.check.negated and _new_fallbacks(old, new):
        return "another element will do"
    if old.demand == new.demand and old.is_exact and old.demand.expected == "0" and _filters(old, new):
        return "it counts only some of the items"
    if _finds_by_a_piece(old, new):
        return "a piece of the text will do"
    if _drops_length(old, new) or _sees_one_of_many(old, new):
        return "it does not check how many items there are"
    if (field := _field_left_out(old, new)) is not None:
        return f"it leaves out {field}"
    return _fewer_items(old.check.stated or old.check, new.check.stated or new.check)


def _is_made_up(old: Claim, new: Claim) -> bool:
    """Whether the checked value now comes from a stand-in of the same name, or from built-ins alone: `sum([1, 2])`."""
    subject = unwrapped(new.check.subject)
    if not old.calls or new.cannot_fail or not is_spelled_out(new.check.expected):
        return False
    root = links(subject)[0]
    if root.kind == Kind.LIST and show(root) in map(show, old.check.subject.arguments) and lost_through(subject):
        return old.calls[-1] not in new.profile.all_terms  # `[1, 2].sum`
    if old.is_about(new):
        return satisfies(subject, new) or subject.first.kind == Kind.FUNCTION != unwrapped(old.check.subject).first.kind
    return (
        subject is not new.check.subject and is_literal(subject) and show(subject) in map(show, old.check.subject.kids)
    )


def _fewer_items(old: Check, new: Check) -> str:
    """How a question about every item has become one about some: `all(...)` as `any(...)`, or with a new filter."""
    was, now = old.subject, new.subject
    asks_of_all = old.negated == new.negated and was.name in (SOME if old.negated else EVERY)
    asked = terms(*was.all_arguments, was.receiver) if asks_of_all else terms(*tables_of(was)) - {"_"}
    if not asked or not asked <= terms(now) or new.accepts is not Accepts.PRESENCE:
        return ""
    is_filtered = lost_through(now)["items"] > lost_through(was)["items"]
    asks_of_one = now.name in (EVERY if new.negated else SOME) and now.name != was.name
    if asks_of_one or (is_filtered and new.how == "some" and not new.negated):
        return "one item is enough"
    return "it checks only some of the items" if is_filtered and asks_of_all and was.name == now.name else ""


def _finds_by_a_piece(old: Claim, new: Claim) -> bool:
    """`getByText("Total: 3")` has become `getByText(/Total/)`."""
    was, now = old.check.subject, new.check.subject
    if old.demand != new.demand or old.check.negated or was.name != now.name or not was.name.endswith("ByText"):
        return False
    whole, piece = was.arguments[0] if was.arguments else EMPTY, now.arguments[0] if now.arguments else EMPTY
    is_pattern = whole.kind == Kind.STRING and piece.kind == Kind.REGEX
    return is_pattern and piece.text in whole.text and bool(set(words(whole.text)) - set(words(piece.text)))


def _sees_one_of_many(old: Claim, new: Claim) -> bool:
    """`expect(rows).toHaveCount(3)` has become `expect(rows.first()).toBeVisible()`."""
    is_count = old.path == (*new.path[:-1], "#") and (number(old.check.expected) or 0) > 1
    return is_count and new.check.how == "visible" and not new.check.negated


def _drops_length(old: Claim, new: Claim) -> bool:
    """A loop over a result, alone or in a `zip`, passes when the result is too short."""
    is_list = old.is_exact and (old.check.expected or EMPTY).kind in (Kind.LIST, Kind.MAP)
    tables = [show(table) for table in tables_of(new.check.subject)] if is_list else []
    loops = any(stands_in(old.subject, table) and "strict=true" not in table for table in tables)
    return loops and not old.subject.endswith("[_]") and all(it.path != (*old.path, "#") for it in new.profile.claims)


def _field_left_out(old: Claim, new: Claim) -> str | None:
    """A field that is no longer expected, because the test now takes it out of the comparison."""
    if not (old.is_exact and new.is_exact) or (old.check.expected or EMPTY).kind != Kind.MAP:
        return None
    gone = old.parts.keys() - new.parts.keys()
    gone = gone and gone & _taken_out(new.profile) - _taken_out(old.profile)
    checked = (step for claim in new.profile.claims if gone for step in (*terms(claim.check.subject), *claim.parts))
    return min(gone.difference(checked), default=None)


def _taken_out(profile: Profile) -> set[str]:
    """The fields that a test deletes, overwrites, or splits off as in `const { total, ...rest } = order`."""
    nodes = [action.node for action in profile.test.actions if action.entry]
    removals = (it for it in nodes if it.name in ("pop", "delete", "remove") or deletes(it))
    targets = (it.target for it in nodes if it.kind == Kind.ASSIGN)
    places = (it for it in targets if it.kind == Kind.INDEX or (it.kind, it.last.kind) == (Kind.MAP, Kind.SPREAD))
    copied = {it.value.text for it in nodes if it.kind == Kind.ASSIGN and it.target.is_a(Kind.ATTR, it.value.name)}
    removed = {it.last.text if it.kind == Kind.CALL else path_of(it.operand)[-1] for it in removals}
    return removed | copied | data(*places)


def _is_wrapped(old: Claim, new: Claim) -> bool:
    """Whether the old subject stands inside the new one, by its value, or as it is written and with the same input."""
    was, now = old.check, new.check
    if new.is_within(old) or stands_in(old.subject, new.subject):
        return True
    keeps_input = data(was.subject) <= new.profile.all_terms
    return was.written != now.written and stands_in(was.written, now.written) and keeps_input


def _supplies_value(old: Claim, new: Claim) -> bool:
    """`fare(5) or 0`, `ticket.get("gate", "B")` or `{**ticket, "gate": "B"}`: what is expected is put beside it."""
    now = new.check.subject
    if now.kind == Kind.MAP and old.subject in new.subject:
        return bool(data(now) & data(new.check.expected) - data(old.check.subject))
    return old.demand == new.demand and any(satisfies(value, new) for value in _new_fallbacks(old, new))


def satisfies(value: Node, claim: Claim) -> bool:
    """Whether a value is plainly the one that a check asks for."""
    if claim.check.how == "truthy":
        return show(value) == "true" and not claim.check.negated
    return claim.is_exact and show(value) == claim.demand.expected


def _new_fallbacks(old: Claim, new: Claim) -> list[Node]:
    """What a subject now comes to where the product gives nothing, or something else."""
    had = [show(value) for value in fallbacks(old.check.subject)]
    is_same_call = old.path[0] in new.subject and (new.check.subject.kind != Kind.IF or new.is_exact)
    return [value for value in fallbacks(new.check.subject) if is_same_call and show(value) not in had]


def _shifts(old: Claim, new: Claim) -> bool:
    """`elapsed < 2` as `elapsed / 10 < 2`, `elapsed - 5 < 2` or `min(elapsed, 1) < 2`."""
    now, is_upper = new.check.subject, old.check.how.startswith("<")
    *_, value, amount = EMPTY, EMPTY, *now.kids
    helps = ("-", "min") if is_upper else ("+", "max")
    if now.name in helps and now.last.is_a(Kind.OTHER, *COMPREHENSIONS):
        return show(now.last.first) == old.subject  # the best of several runs
    scales = now.is_a(Kind.BINARY, "/" if is_upper else "*") and (number(amount) or 0) > 1
    return show(value) == old.subject and number(amount) is not None and ((now.name or now.text) in helps or scales)


def _filters(old: Claim, new: Claim) -> bool:
    """`errors == []` as `[it for it in errors if it.is_fatal] == []`. A filter of a browser's errors only warns."""
    was, now = old.check.subject, new.check.subject
    is_cut = old.path[-1] == new.path[-1] == "#" and lost_through(now)["items"] > lost_through(was)["items"]
    return is_cut and stands_in(show(was.last), new.subject) and "page" not in new.profile.all_terms


def _searches_less(old: Claim, new: Claim) -> bool:
    """`secret not in text` as `secret not in text[:10]`."""
    ignored = lost_through(new.check.subject) - lost_through(old.check.subject)
    return new.is_within(old) and not ignored.keys().isdisjoint(("items", "text"))


def _asks_only_for_owner(old: Claim, new: Claim) -> bool:
    """`assert reply.ok` as `assert reply`, or an element that was enabled and is now only visible."""
    is_state = old.check.how == "truthy" and old.path[:-1] == new.path and old.path[-1].isidentifier()
    is_there = new.check.accepts is Accepts.PRESENCE and not (old.check.negated or new.check.negated)
    return is_state and is_there and _PRESENCE.isdisjoint(words(old.path[-1]))


def _drops_case(old: Claim, new: Claim) -> bool:
    """`"Total" in text` as `"total" in text.lower()`."""
    is_folded = "case" in lost_through(new.check.subject) and "case" not in lost_through(old.check.subject)
    are_searches = all(it.check.accepts is Accepts.SUBSET and not it.check.negated for it in (old, new))
    return is_folded and are_searches and old.demand.expected.lower() == new.demand.expected.lower()


def _lost_in_place(old: Claim) -> Counter[str]:
    """What the old test threw away by statements such as `items.sort()`."""
    calls = (action.node for action in old.profile.test.actions if action.node.kind == Kind.CALL)
    return lost_through(*(call.made(Kind.CALL, "", call.made(Kind.NAME, call.name)) for call in calls))


def _takes_fewer_rows(old: Check, new: Check) -> bool:
    had, has = (list(tables_of(check.subject)) for check in (old, new))
    is_cut = lost_through(*has)["items"] > lost_through(*had)["items"]
    return is_cut and any(show(table) in show(new.subject) for table in had)


def _is_part(old: Claim, new: Claim) -> bool:
    """Whether a new expected value is a piece of the old one, or the same piece of the same value."""
    whole, was, now = old.check.expected, old.demand.expected, new.demand.expected
    if whole is None or now in ("", was) or (new.path[-1], now) == ("#", "0") or evens_out_systems(new.check.subject):
        return False
    item = old.parts.get(new.path[len(old.path)])
    if item and item.demand == new.demand and new.is_within(item) and new.path[-1].isidentifier():
        return False  # the item has become an object that holds its value
    if whole.kind == Kind.STRING and new.check.subject.kind == Kind.INDEX:
        return now.strip('"') in whole.text
    return now in was if whole.kind not in SCALARS and is_spelled_out(whole) else was in now
