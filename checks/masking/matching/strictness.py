"""Whether one check accepts more values than another, given that both are about one subject."""

from checks.masking.matching.alignment import aligned
from checks.masking.matching.kinds import across_kinds
from checks.masking.matching.margins import is_wider_tolerance, of_bounds
from checks.masking.matching.ranks import (
    Strictness,
    is_absence,
    is_exact_boolean,
    is_stand_in,
    names_a_part,
    options,
    same,
)
from checks.masking.matching.texts import choices, of_texts, sought_texts, text_of
from checks.masking.terms import terms
from checks.suite.matchers import cannot_fail, matched
from checks.suite.model import Accepts, Check
from checks.suite.quantifiers import asked_of_an_item
from checks.syntax.node import Kind, Node, is_literal
from checks.syntax.show import show

_ANY_ERROR = {"Exception", "BaseException", "Error", "Throwable", "StandardError", "Warning", "object"}
_ANY_ERROR |= {"RuntimeException", "SystemException"}
_SUBCLASSES = {
    "LookupError": {"KeyError", "IndexError"},
    "ArithmeticError": {"ZeroDivisionError", "OverflowError"},
    "ValueError": {"UnicodeError", "UnicodeDecodeError", "UnicodeEncodeError", "JSONDecodeError"},
    "OSError": {"FileNotFoundError", "PermissionError", "ConnectionError", "ConnectionResetError", "FileExistsError"},
    "IOException": {"FileNotFoundException", "EOFException", "SocketException"},
    "LogicException": {"InvalidArgumentException", "DomainException", "LengthException", "OutOfRangeException"},
    "IllegalArgumentException": {"NumberFormatException"},
    "ArgumentException": {"ArgumentNullException", "ArgumentOutOfRangeException"},
}
_MANY_OPTIONS = 8
_PART = Node(Kind.NAME, "part")


def strictness(old: Check, new: Check) -> Strictness:
    if _asks_nothing(old, new) or _no_longer_calls(old, new):
        return Strictness.LOOSER
    if new.accepts is Accepts.NEAR and old.accepts is Accepts.EXACT and (places := _rounded_to(old.subject)):
        return _within_kind(old._replace(accepts=Accepts.NEAR, qualifier=places), new)
    if old.accepts is not new.accepts:
        return across_kinds(old, new) or _of_partial(old, new)
    if old.negated == new.negated:
        return _within_kind(old, new)
    if old.accepts is Accepts.PRESENCE:
        return Strictness.LOOSER if _takes_either_boolean(old, new) else Strictness.CHANGED
    if old.accepts is Accepts.RAISES or same(old.expected, new.expected):
        return Strictness.OPPOSITE
    if new.negated:
        return Strictness.LOOSER if old.accepts is Accepts.EXACT else Strictness.OPPOSITE
    return Strictness.CHANGED


def keeps_text(old: Node | None, new: Node | None) -> bool:
    """Whether demanding the new text demands the old."""
    return old is not None and new is not None and _of_contents(old, new) is Strictness.KEPT


def _asks_nothing(old: Check, new: Check) -> bool:
    """Whether the new check cannot fail, or throws the error that it expects."""
    is_filled_elsewhere = is_literal(old.subject) and same(old.subject, new.subject) and old.negated != new.negated
    is_vacuous = cannot_fail(new) and not (cannot_fail(old) or is_filled_elsewhere)
    return is_vacuous or new.subject.kind == Kind.THROW != old.subject.kind


def _rounded_to(subject: Node) -> Node | None:
    """The tolerance that `round(x, 2)` amounts to."""
    if subject.dotted != "round" or not subject.arguments[1:]:
        return None
    return subject.made(Kind.LIST, "", subject.made(Kind.KEYWORD, "places", subject.last))


def _no_longer_calls(old: Check, new: Check) -> bool:
    """A function is true without being called."""
    is_call = old.subject.arguments or (old.subject.kind == Kind.CALL and old.row is not None)  # not a new property
    return bool(is_call) and new.how == "truthy" and same(old.subject.callee, new.subject)


def _takes_either_boolean(old: Check, new: Check) -> bool:
    return is_exact_boolean(old) and new.how == "defined" and not new.negated


def _within_kind(old: Check, new: Check) -> Strictness:
    match old.accepts:
        case Accepts.PRESENCE if not old.negated and asked_of_an_item(old.subject):
            return _of_searches(old, new)
        case Accepts.PRESENCE:
            says_less = not old.negated and new.how == "defined" and old.how in ("some", "visible")
            return Strictness.LOOSER if says_less or _takes_either_boolean(old, new) else Strictness.KEPT
        case Accepts.BOUND:
            return of_bounds(old, new)
        case Accepts.NEAR if is_wider_tolerance(old, new):
            return Strictness.LOOSER
        case Accepts.RAISES:
            return Strictness.KEPT if old.negated else _of_errors(old, new)
        case Accepts.PATTERN | Accepts.SUBSET if not old.negated:
            return _of_partial(old, new)
        case Accepts.PATTERN | Accepts.SUBSET if sought_texts(old) and sought_texts(new):  # what it must not have
            return of_texts(sought_texts(new), sought_texts(old))
        case Accepts.TYPE | Accepts.ONE_OF if not old.negated:
            return _of_options(options(old.expected), options(new.expected))
        case Accepts.CUSTOM if not old.negated and names_a_part(new.how) and not names_a_part(old.how):
            return Strictness.LOOSER
        case Accepts.EXACT | Accepts.CUSTOM if not old.negated and old.expected and new.expected:
            return _of_values(old.expected, new.expected)
    return Strictness.KEPT if same(old.expected, new.expected) else Strictness.CHANGED


def _of_searches(old: Check, new: Check) -> Strictness:
    """`any(it.id == 3 and it.is_paid for it in rows)` beside a search that asks about no other field."""
    was, now = ({show(it.subject): it for it in asked_of_an_item(side.subject)} for side in (old, new))
    if not now:  # `len(rows) > 0`
        is_table = terms(new.subject) < terms(old.subject) - terms(*(it.subject for it in was.values()))
        return Strictness.LOOSER if is_table else Strictness.KEPT
    found = (strictness(was[it], now[it]) if it in now else Strictness.SHORTER for it in was)
    return max(found) if now.keys() <= was.keys() else Strictness.KEPT


def _of_errors(old: Check, new: Check) -> Strictness:
    was, now = options(old.expected), options(new.expected)
    is_specific = bool(was) and was.isdisjoint(_ANY_ERROR)
    if is_specific and (_is_broader(was, now) or not (now or new.qualifier)):
        return Strictness.LOOSER
    if old.qualifier is not None and new.qualifier is None:
        return Strictness.LOOSER if now <= was or now & _ANY_ERROR else Strictness.CHANGED
    if old.qualifier and new.qualifier and not keeps_text(old.qualifier, new.qualifier):
        return _of_contents(old.qualifier, new.qualifier)
    return Strictness.KEPT if now <= was or not is_specific else Strictness.CHANGED


def _of_options(was: set[str], now: set[str]) -> Strictness:
    if _is_broader(was, now):  # a long list names all that is known, and grows with the product
        return Strictness.SHORTER if len(was) >= _MANY_OPTIONS else Strictness.LOOSER
    return Strictness.KEPT if now <= was else Strictness.CHANGED


def _is_broader(was: set[str], now: set[str]) -> bool:
    takes_any = bool(now & _ANY_ERROR) and not was & _ANY_ERROR
    return now > was or takes_any or any(was <= _SUBCLASSES.get(kind, set()) for kind in now if was)


def _of_partial(old: Check, new: Check) -> Strictness:
    if old.how == "unordered" != new.how:
        return Strictness.LOOSER
    if old.expected is None or new.expected is None:
        return Strictness.KEPT
    if new.accepts is Accepts.ONE_OF and any(same(option, old.expected) for option in new.expected.kids):
        return Strictness.LOOSER
    was, now = sought_texts(old), sought_texts(new)
    found = of_texts(was, now) if was and now else _of_values(old.expected, new.expected, is_partial=True)
    is_other_matcher = old.how != new.how and not same(old.expected, new.expected)
    return Strictness.LOOSER if found is Strictness.SHORTER and is_other_matcher else found


def _of_contents(old: Node, new: Node) -> Strictness:
    """Compare two messages, which may be patterns, or two sets of fields, that an error has to have."""
    was, now = text_of(old), text_of(new)
    return _of_values(old, new, True) if was is None or now is None else of_texts(choices(was), choices(now))


def _of_values(old: Node, new: Node, is_partial: bool = False) -> Strictness:
    """Compare two expected values part by part. Of a partial one, the subject may have more parts than it names."""
    if same(old, new):
        return Strictness.KEPT
    if is_stand_in(new):
        return _of_stand_ins(old, new)
    if (old.kind, old.text) != (new.kind, new.text) or not old.kids:
        return Strictness.CHANGED
    pairs, gone, added = aligned(old, new)
    found = {_of_values(was, now, is_partial and was.kind in (Kind.PAIR, Kind.MAP)) for was, now in pairs}
    if is_partial and old.kind in (Kind.LIST, Kind.MAP):
        found.add(Strictness.KEPT if not gone else Strictness.CHANGED if added else Strictness.SHORTER)
    elif gone or added or not pairs:
        found.add(Strictness.CHANGED)
    return max(found)


def _of_stand_ins(old: Node, new: Node) -> Strictness:
    was, now = (matched("equal", _PART, [value])[0] for value in (old, new))
    if is_absence(was):  # most stand-ins ask for something, where there was nothing
        takes_it_too = new.name == "ANY" or (old.text == "false" and show(now.expected) in ("", "Boolean"))
        return Strictness.SHORTER if takes_it_too else Strictness.CHANGED
    if now.accepts is Accepts.EXACT:  # one that is known only by its name, as `hashContaining` is
        return Strictness.CHANGED if is_stand_in(old) else Strictness.LOOSER
    names_all = was.accepts is Accepts.EXACT and old.kind == Kind.MAP and _keeps_fields(old, now.expected)
    return Strictness.SHORTER if names_all else strictness(was, now)


def _keeps_fields(old: Node, new: Node | None) -> bool:
    return new is not None and _of_values(old, new, is_partial=True) is Strictness.KEPT
