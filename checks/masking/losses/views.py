"""Comparisons that are still exact, and see less: some of the rows, a sum, a sorted copy, one field."""

from collections import Counter

from checks.masking.matching.claim import Claim
from checks.masking.matching.strictness import is_spelled_out
from checks.masking.matching.subjects import lost_through, stands_in, tables_of
from checks.masking.terms import data, terms
from checks.suite.model import Accepts, Check
from checks.syntax.node import SCALARS, Kind
from checks.syntax.show import show

_EVERY = ("all", "every", "all?", "All", "allMatch")
_SOME = ("any", "some", "any?", "Any", "anyMatch")


def narrower_view(old: Claim, new: Claim) -> str:
    """How the new check sees less than the old one, in words that follow "now". Nothing where it does not."""
    was, now = old.check, new.check
    if was.written == now.written and _takes_fewer_rows(was, now):
        return "it checks only some of the rows"
    if was.accepts not in (Accepts.EXACT, Accepts.NEAR) or was.negated:
        return ""
    if now.how == "truthy" and old.subject != new.subject and _is_wrapped(old, new):
        asks_for_value = old.demand.expected in new.subject.replace(old.subject, "")  # as `size.is(3)` does
        return "" if asks_for_value else "it only asks a question about it"
    if was.accepts is not now.accepts:
        return ""
    if _supplies_value(old, new):
        return "it supplies the expected value itself"
    had, has = lost_through(was.subject), lost_through(now.subject)
    is_emptiness = new.demand.expected == "0"  # which says all that there is to say of a collection
    if had < has and not is_emptiness and _is_wrapped(old, new) and (ignored := has - had - _lost_in_place(old)):
        return f"it ignores {next(iter(ignored))}"
    return "it checks only a part" if new.is_within(old) and _is_part(old, new) else ""


def fewer_items(old: Claim, new: Claim) -> str:
    """How a question about every item has become one about some: `all(...)` as `any(...)`, or with a new filter."""
    was, now = old.check.subject, new.check.subject
    asks_of_all = was.name in (_SOME if old.check.negated else _EVERY) and old.demand == new.demand
    if not asks_of_all or not terms(*was.all_arguments, was.receiver) <= terms(now):
        return ""
    if now.name in (_EVERY if old.check.negated else _SOME):
        return "one item is enough"
    return "it checks only some of the items" if lost_through(now)["items"] > lost_through(was)["items"] else ""


def _is_wrapped(old: Claim, new: Claim) -> bool:
    """Whether the old subject stands inside the new one, by its value, or as it is written and with the same input."""
    was, now = old.check, new.check
    if new.is_within(old) or stands_in(old.subject, new.subject):
        return True
    keeps_input = data(was.subject) <= new.profile.all_terms
    return was.written != now.written and stands_in(was.written, now.written) and keeps_input


def _supplies_value(old: Claim, new: Claim) -> bool:
    """`fare(5) or 0`, or `{**ticket, "gate": "B"}`: an expected value is put beside the subject."""
    now = new.check.subject
    if not (now.is_a(Kind.BINARY, "or", "??", "||") or now.kind == Kind.MAP) or old.subject not in new.subject:
        return False
    return bool(data(now) & data(new.check.expected) - data(old.check.subject))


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
    if whole is None or now in ("", was):
        return False
    return now in was if whole.kind not in SCALARS and is_spelled_out(whole) else was in now
