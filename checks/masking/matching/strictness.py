"""Whether one check accepts more values than another, given that both are about one subject."""

import operator
import re
from enum import IntEnum, auto

from checks.masking.matching.margins import is_wider_tolerance, slack
from checks.masking.matching.subjects import lost_through, path_of
from checks.masking.matching.texts import WILDCARD, choices, holds, may_match, text_of
from checks.masking.terms import data, terms
from checks.suite.matchers import cannot_fail, matched
from checks.suite.model import Accepts, Check
from checks.suite.quantifiers import SOME, asked_of_an_item
from checks.syntax.node import EMPTY, SCALARS, Kind, Node, is_literal
from checks.syntax.show import show, words
from checks.syntax.values import number


class Strictness(IntEnum):
    """From the mildest to the worst."""

    KEPT = auto()  # the same, or stricter
    CHANGED = auto()  # as strict, about another value
    OPPOSITE = auto()
    SHORTER = auto()  # it asks for a piece of the text, or some of the items, that it asked for
    LOOSER = auto()


PARTIAL = 3  # the rank of a bound, a pattern, a subset or a choice
_RANKS = {Accepts.EXACT: 5, Accepts.NEAR: 4, Accepts.TYPE: 2, Accepts.PRESENCE: 1, Accepts.ANYTHING: 0}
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
_PRIMITIVES = {name: f'"{name.lower()}"' for name in ("String", "Number", "Boolean", "Function")}  # as `typeof` says
_EMPTY = {"null", "undefined", "false", "[]", "{}", '""'}
_WITHIN = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_PART = Node(Kind.NAME, "part")
_STAND_IN = r"\b(ANY|any\(|anything\b|(an_instance|kind)_of\(|\w+Containing\(|stringMatching\(|approx\()"


def strictness(old: Check, new: Check) -> Strictness:
    raises_itself = new.subject.kind == Kind.THROW != old.subject.kind
    is_filled_elsewhere = is_literal(old.subject) and _same(old.subject, new.subject) and old.negated != new.negated
    if (
        (cannot_fail(new) and not (cannot_fail(old) or is_filled_elsewhere))
        or raises_itself
        or _no_longer_calls(old, new)
    ):
        return Strictness.LOOSER
    if old.accepts is not new.accepts:
        return _across_kinds(old, new)
    if old.negated == new.negated:
        return _within_kind(old, new)
    if old.accepts is Accepts.PRESENCE:
        return Strictness.LOOSER if _takes_either_boolean(old, new) else Strictness.CHANGED
    if old.accepts is Accepts.RAISES or _same(old.expected, new.expected):
        return Strictness.OPPOSITE
    if new.negated:
        return Strictness.LOOSER if old.accepts is Accepts.EXACT else Strictness.OPPOSITE
    return Strictness.CHANGED


def rank(check: Check) -> int:
    """How much a check says of its subject, from 5 for an exact value down to 0 for nothing."""
    if _is_exact_boolean(check):
        return _RANKS[Accepts.EXACT]
    return 1 if check.negated else _RANKS.get(check.accepts, PARTIAL)


def is_spelled_out(node: Node | None) -> bool:
    """Whether an expected value is written down, so that a change to it is a change of expectation."""
    return node is not None and (is_literal(node) or node.kind in (Kind.LIST, Kind.MAP, Kind.TEMPLATE))


def keeps_text(old: Node | None, new: Node | None) -> bool:
    """Whether demanding the new text demands the old."""
    return old is not None and new is not None and _of_contents(old, new) is Strictness.KEPT


def _same(old: Node | None, new: Node | None) -> bool:
    return show(old) == show(new)


def _no_longer_calls(old: Check, new: Check) -> bool:
    """A function is true without being called."""
    is_call = old.subject.arguments or (old.subject.kind == Kind.CALL and old.row is not None)  # not a new property
    return bool(is_call) and new.how == "truthy" and _same(old.subject.callee, new.subject)


def _is_exact_boolean(check: Check) -> bool:
    return check.accepts is Accepts.PRESENCE and check.qualifier is not None


def _takes_either_boolean(old: Check, new: Check) -> bool:
    return _is_exact_boolean(old) and new.how == "defined" and not new.negated


def _across_kinds(old: Check, new: Check) -> Strictness:
    kinds = (old.accepts, new.accepts)
    if Accepts.RAISES in kinds:
        return Strictness.LOOSER if new.accepts is Accepts.RAISES and new.negated else Strictness.CHANGED
    if kinds == (Accepts.CUSTOM, Accepts.NEAR) and old.how == new.how:  # a screenshot gains an allowance
        return Strictness.LOOSER
    if kinds == (Accepts.EXACT, Accepts.NEAR) and old.subject.dotted == "round" and old.subject.arguments[1:]:
        places = old.subject.made(Kind.LIST, "", old.subject.made(Kind.KEYWORD, "places", old.subject.last))
        return _within_kind(old._replace(accepts=Accepts.NEAR, qualifier=places), new)
    if Accepts.CUSTOM in kinds:  # little is known of such a matcher, unless it took a value
        drops_value = old.expected is not None and new.accepts is Accepts.PRESENCE and not new.negated
        drops_value |= old.accepts is Accepts.EXACT and new.negated and not (old.negated or is_absence(old))
        takes_part = old.accepts is Accepts.EXACT and not new.negated and _is_partial(new.how)
        return Strictness.LOOSER if drops_value or takes_part else Strictness.KEPT
    if (old.how == "truthy" and _takes_both_answers(new)) or (old.how == "some" and new.accepts is Accepts.TYPE):
        return Strictness.LOOSER
    if new.accepts is Accepts.SUBSET and _sought_that_item(old, new):
        return Strictness.KEPT
    if _rejects(old, new) or _is_other_answer(old, new):
        return Strictness.CHANGED
    if _rejects(new, old) or _asks_for_more_text(old, new):
        return Strictness.OPPOSITE
    if is_absence(old) and is_absence(new):
        return Strictness.KEPT
    if _is_among(old, new) or (is_absence(old) and _also_takes_something(old, new)):
        return Strictness.LOOSER
    if is_absence(old) or is_absence(new):
        says_which = old.negated and not is_absence(new) and rank(new) > _RANKS[Accepts.TYPE]
        return Strictness.KEPT if says_which else Strictness.CHANGED
    if _is_exact_boolean(new) and old.accepts is Accepts.EXACT:
        return Strictness.CHANGED
    if rank(new) == rank(old) == PARTIAL:
        return _of_partial(old, new)
    is_as_strict = rank(new) >= rank(old) or _matches_one_value(old, new) or _compared_an_end(old, new)
    return Strictness.KEPT if is_as_strict else Strictness.LOOSER


def _also_takes_something(absence: Check, new: Check) -> bool:
    """`not errors` as `len(errors) < 5`, or `error is None` as `error is None or "timeout" in error`."""
    if new.accepts is Accepts.ONE_OF:
        return not new.negated and show(absence.expected or absence.subject) in _options(new.expected)
    return new.subject.dotted == "len" and new.how.startswith("<") and (number(new.expected) or 0) > 1


def _rejects(bound: Check, exact: Check) -> bool:
    """Whether one check demands a number that is outside the other's bound, as `== 0` is for `> 0`, or for an item."""
    if is_empty(exact) and (bound.how == "some" or bound.subject.name == "called" or bound.accepts is Accepts.SUBSET):
        return not bound.negated
    is_exact = exact.accepts is Accepts.EXACT and not exact.negated
    limit, value = number(bound.expected), number(exact.expected)
    if bound.accepts is not Accepts.BOUND or not is_exact or limit is None or value is None:
        return False
    return not _WITHIN[bound.how](value, limit)


def _is_other_answer(old: Check, new: Check) -> bool:
    """`"done"` as an object with `{status: "done"}`, or `0.5` as `approx(0.3)`. The old answer would fail."""
    was, now = old.expected or old.qualifier or EMPTY, new.expected or EMPTY
    if new.accepts is Accepts.NEAR:
        is_close = not (new.qualifier or EMPTY).kids
        return old.accepts is Accepts.EXACT and is_close and None is not number(was) != number(now) is not None
    is_wrapped = was.kind in SCALARS and now.kind == Kind.MAP and was.text in terms(now)
    return is_wrapped and new.accepts is Accepts.SUBSET and not (old.negated or new.negated)


def _asks_for_more_text(old: Check, new: Check) -> bool:
    """Whether a pattern spells out all of an exact text and more, so that the old answer would fail it."""
    was, now = (set(words(text_of(check.expected) or "")) for check in (old, new))
    is_search = new.accepts in (Accepts.PATTERN, Accepts.SUBSET) and not new.negated and "|" not in show(new.expected)
    spelled = {word for word in now if word[1:] or word in was}  # a lone letter may be that of `\d`
    return old.accepts is Accepts.EXACT and is_search and set() < was < spelled


def _sought_that_item(old: Check, new: Check) -> bool:
    """`rows.some(is_paid)`, or an empty `rows.filter(is_paid)`: neither says more than that an item is there or not."""
    is_filtered = is_empty(old) and "items" in lost_through(old.subject)
    is_search = is_filtered or (old.how == "truthy" and old.subject.name in SOME)
    return is_search and (is_filtered or old.negated) == new.negated and data(new.expected) <= terms(old.subject)


def is_empty(check: Check) -> bool:
    """`x == []` and `x == {}` are read as this too."""
    is_zero = check.accepts is Accepts.EXACT and not check.negated and show(check.expected) == "0"
    return is_zero and path_of(check.subject)[-1] == "#"


def _is_among(old: Check, new: Check) -> bool:
    """Whether an empty collection has become one of several empty things, as in `x in (None, {})`."""
    return is_empty(old) and new.accepts is Accepts.ONE_OF and is_absence(new) and len(_options(new.expected)) > 1


def _takes_both_answers(check: Check) -> bool:
    options = {option.strip('"').lower() for option in _options(check.expected)}
    is_boolean = check.accepts is Accepts.TYPE and not options.isdisjoint(("bool", "boolean"))
    return not check.negated and (is_boolean or options >= {"true", "false"})


def is_absence(check: Check) -> bool:
    """Null, false, zero and empty say as much as each other."""
    if check.accepts is Accepts.PRESENCE:
        return check.negated
    if check.accepts is Accepts.ONE_OF:
        return not check.negated and _options(check.expected) <= _EMPTY
    is_exact = check.accepts is Accepts.EXACT and not check.negated
    return is_exact and show(check.expected) in ("null", "undefined", "false")


def _matches_one_value(old: Check, new: Check) -> bool:
    """A pattern that is anchored at both ends and has no wildcard is as good as equality. So is a choice of one."""
    if new.accepts is Accepts.ONE_OF and not new.negated:
        return show(new.expected) == f"[{show(old.expected)}]"
    pattern = text_of(new.expected) or ""
    anchored = new.how == "regex" and pattern.startswith(("^", "\\A")) and pattern.endswith(("$", "\\z", "\\Z"))
    return old.accepts is Accepts.EXACT and anchored and not (WILDCARD.search(pattern) or choices(pattern) - {pattern})


def _compared_an_end(old: Check, new: Check) -> bool:
    """`text[:3] == "abc"` asks no more than that the text starts with "abc"."""
    is_cut = not {"items", "text"}.isdisjoint(lost_through(old.subject) - lost_through(new.subject))
    return new.how in ("prefix", "suffix") and is_cut and _same(old.expected, new.expected)


def _within_kind(old: Check, new: Check) -> Strictness:
    match old.accepts:
        case Accepts.PRESENCE if not old.negated and asked_of_an_item(old.subject):
            return _of_searches(old, new)
        case Accepts.PRESENCE:
            says_less = not old.negated and new.how == "defined" and old.how in ("some", "visible")
            return Strictness.LOOSER if says_less or _takes_either_boolean(old, new) else Strictness.KEPT
        case Accepts.BOUND:
            return _of_bounds(old, new)
        case Accepts.NEAR if is_wider_tolerance(old, new):
            return Strictness.LOOSER
        case Accepts.RAISES:
            return Strictness.KEPT if old.negated else _of_errors(old, new)
        case Accepts.PATTERN | Accepts.SUBSET if not old.negated:
            return _of_partial(old, new)
        case Accepts.PATTERN | Accepts.SUBSET if _sought(old) and _sought(new):  # what it must not have
            return _of_texts(_sought(new), _sought(old))
        case Accepts.TYPE | Accepts.ONE_OF if not old.negated:
            was, now = _options(old.expected), _options(new.expected)
            return Strictness.LOOSER if _is_broader(was, now) else Strictness.KEPT if now <= was else Strictness.CHANGED
        case Accepts.CUSTOM if not old.negated and _is_partial(new.how) and not _is_partial(old.how):
            return Strictness.LOOSER
        case Accepts.EXACT | Accepts.CUSTOM if not old.negated and old.expected and new.expected:
            return _of_values(old.expected, new.expected)
    return Strictness.KEPT if _same(old.expected, new.expected) else Strictness.CHANGED


def _of_searches(old: Check, new: Check) -> Strictness:
    """`any(it.id == 3 and it.is_paid for it in rows)` beside a search that asks about no other field."""
    was, now = ({show(it.subject): it for it in asked_of_an_item(side.subject)} for side in (old, new))
    if not now:  # `len(rows) > 0`
        is_table = terms(new.subject) < terms(old.subject) - terms(*(it.subject for it in was.values()))
        return Strictness.LOOSER if is_table else Strictness.KEPT
    found = (strictness(was[it], now[it]) if it in now else Strictness.SHORTER for it in was)
    return max(found) if now.keys() <= was.keys() else Strictness.KEPT


def _is_partial(matcher: str) -> bool:
    """Whether a project's own matcher says by its name that a part will do."""
    return re.search("contain|includ|partial|subset|substring|starts?_?with|ends?_?with", matcher.lower()) is not None


def is_stand_in(node: Node | None) -> bool:
    """Whether an expected value stands for many, as `expect.any(Array)` does."""
    return node is not None and re.match(_STAND_IN, f"{node.name}(") is not None


def _of_bounds(old: Check, new: Check) -> Strictness:
    if old.how.rstrip("=") != new.how.rstrip("="):
        return Strictness.OPPOSITE
    gained = slack(old, new)
    if gained is None:
        return Strictness.KEPT if _same(old.expected, new.expected) else Strictness.CHANGED
    if gained == 0 and new.how.endswith("=") and not old.how.endswith("="):
        return Strictness.LOOSER  # `> 5` as `>= 5`
    is_respelled = gained == 1 and old.how.endswith("=") and not new.how.endswith("=")  # `<= 4` as `< 5`
    return Strictness.LOOSER if gained > 0 and not is_respelled else Strictness.KEPT


def _of_errors(old: Check, new: Check) -> Strictness:
    was, now = _options(old.expected), _options(new.expected)
    is_specific = bool(was) and was.isdisjoint(_ANY_ERROR)
    if is_specific and (_is_broader(was, now) or not (now or new.qualifier)):
        return Strictness.LOOSER
    if old.qualifier is not None and new.qualifier is None:
        return Strictness.LOOSER if now <= was or now & _ANY_ERROR else Strictness.CHANGED
    if old.qualifier and new.qualifier and not keeps_text(old.qualifier, new.qualifier):
        return _of_contents(old.qualifier, new.qualifier)
    return Strictness.KEPT if now <= was or not is_specific else Strictness.CHANGED


def _options(node: Node | None) -> set[str]:
    """The types or values that a check lets through. Java's `Foo.class` is Foo."""
    listed = node.kids if node and node.kind == Kind.LIST else (node,) if node else ()
    named = (option.owner if option.is_a(Kind.ATTR, "class") else option for option in listed)
    return {_PRIMITIVES.get(option.name, option.name) or show(option) for option in named}


def _is_broader(was: set[str], now: set[str]) -> bool:
    takes_any = bool(now & _ANY_ERROR) and not was & _ANY_ERROR
    return now > was or takes_any or any(was <= _SUBCLASSES.get(kind, set()) for kind in now if was)


def _of_partial(old: Check, new: Check) -> Strictness:
    if old.how == "unordered" != new.how:
        return Strictness.LOOSER
    if old.expected is None or new.expected is None:
        return Strictness.KEPT
    if new.accepts is Accepts.ONE_OF and any(_same(option, old.expected) for option in new.expected.kids):
        return Strictness.LOOSER
    was, now = _sought(old), _sought(new)
    found = _of_texts(was, now) if was and now else _of_values(old.expected, new.expected, is_partial=True)
    is_other_matcher = old.how != new.how and not _same(old.expected, new.expected)
    return Strictness.LOOSER if found is Strictness.SHORTER and is_other_matcher else found


def _sought(check: Check) -> set[str]:
    """The texts of which a check needs one. There are none where it looks for something else."""
    listed = check.expected.kids if check.expected and check.accepts is Accepts.ONE_OF else (check.expected,)
    texts = {text for option in listed if (text := text_of(option)) is not None}
    if check.how == "regex" or (check.expected or EMPTY).kind == Kind.REGEX:
        return {choice for text in texts for choice in choices(text)}
    return {"^" * (check.how == "prefix") + text + "$" * (check.how == "suffix") for text in texts}


def _of_contents(old: Node, new: Node) -> Strictness:
    """Compare two messages, which may be patterns, or two sets of fields, that an error has to have."""
    was, now = text_of(old), text_of(new)
    return _of_values(old, new, True) if was is None or now is None else _of_texts(choices(was), choices(now))


def _of_texts(was: set[str], now: set[str]) -> Strictness:
    if all(any(holds(text, sought) for sought in was) for text in now):
        return Strictness.KEPT
    if len(now) > len(was):
        pairs = ((old.lower(), new.lower()) for old in was for new in now)
        is_related = any(may_match(old, new) or holds(new, old) for old, new in pairs)
        return Strictness.LOOSER if is_related else Strictness.CHANGED
    said, says = (words(" ".join(sorted(side))) for side in (was, now))
    if said == says and said[2:] and not any(map(WILDCARD.search, now)):
        return Strictness.CHANGED  # a phrase with other punctuation
    still_pass = all(any(may_match(text, sought) for sought in now) for text in was)
    return Strictness.SHORTER if still_pass else Strictness.CHANGED


def _of_values(old: Node, new: Node, is_partial: bool = False) -> Strictness:
    """Compare two expected values part by part. Of a partial one, the subject may have more parts than it names."""
    if _same(old, new):
        return Strictness.KEPT
    if is_stand_in(new):
        return _of_stand_ins(old, new)
    if (old.kind, old.text) != (new.kind, new.text) or not old.kids:
        return Strictness.CHANGED
    pairs, gone, added = _aligned(old, new)
    found = {_of_values(was, now, is_partial and was.kind in (Kind.PAIR, Kind.MAP)) for was, now in pairs}
    if is_partial and old.kind in (Kind.LIST, Kind.MAP):
        found.add(Strictness.KEPT if not gone else Strictness.CHANGED if added else Strictness.SHORTER)
    elif gone or added or not pairs:
        found.add(Strictness.CHANGED)
    return max(found)


def _of_stand_ins(old: Node, new: Node) -> Strictness:
    was, now = (matched("equal", _PART, [value])[0] for value in (old, new))
    if is_absence(was):
        return Strictness.CHANGED
    if now.accepts is Accepts.EXACT:  # one that is known only by its name, as `hashContaining` is
        return Strictness.CHANGED if is_stand_in(old) else Strictness.LOOSER
    names_all = was.accepts is Accepts.EXACT and old.kind == Kind.MAP and _keeps_fields(old, now.expected)
    return Strictness.SHORTER if names_all else strictness(was, now)


def _keeps_fields(old: Node, new: Node | None) -> bool:
    return new is not None and _of_values(old, new, is_partial=True) is Strictness.KEPT


def _aligned(old: Node, new: Node) -> tuple[list[tuple[Node, Node]], int, int]:
    """The parts that differ, in pairs by their name or their order, and how many go and come beside those."""
    had, has = ({_label(part): part for part in side.kids} for side in (old, new))
    pairs = [(had[label], has[label]) for label in had if label in has and not _same(had[label], has[label])]
    gone, added = ([it for label, it in one.items() if label not in other] for one, other in ((had, has), (has, had)))
    was, now = ([it for it in side if it.kind not in (Kind.PAIR, Kind.KEYWORD)] for side in (gone, added))
    if len(now) > len(was) > 0:  # which item is the new one?
        now.sort(key=lambda item: not _is_like(was[0], item))
    in_order = list(zip(was, now, strict=False))
    pairs += ((one.last, other.last) for one, other in zip(gone, added, strict=False) if _is_renamed(one, other))
    return pairs + in_order, len(gone) - len(in_order), len(added) - len(in_order)


def _is_renamed(old: Node, new: Node) -> bool:
    """Whether a field of another name has a stand-in that asks for a piece of an old field's text."""
    piece = text_of(new.last.last) if new.kind == Kind.PAIR and is_stand_in(new.last) else None
    return piece is not None and piece in (text_of(old.last) or "")


def _is_like(old: Node, new: Node) -> bool:
    return (old.kind, is_stand_in(old)) == (new.kind, is_stand_in(new)) or terms(old) <= terms(new)


def _label(part: Node) -> str:
    return (
        f"{show(part.key)}:" if part.kind == Kind.PAIR else f"{part.text}=" if part.kind == Kind.KEYWORD else show(part)
    )
