"""Comparing checks of different kinds, such as an equality and the bound, pattern or type in its place."""

import operator
import re

from checks.masking.matching.alignment import aligned
from checks.masking.matching.margins import is_beyond_tolerance
from checks.masking.matching.ranks import (
    PARTIAL,
    Strictness,
    is_absence,
    is_empty,
    is_exact_boolean,
    names_a_part,
    options,
    rank,
    same,
)
from checks.masking.matching.subjects import lost_through, path_of
from checks.masking.matching.texts import WILDCARD, choices, sought_texts, spells_other_text, text_of
from checks.masking.terms import data, terms
from checks.suite.model import Accepts, Check
from checks.suite.quantifiers import SOME, asked_of_an_item
from checks.syntax.node import EMPTY, SCALARS, Kind, Node
from checks.syntax.show import show
from checks.syntax.values import number

_REPEAT_OR_CLASS = re.compile(r"(?<!\\)(?:[*+\[]|\{\d)")
_WITHIN = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def across_kinds(old: Check, new: Check) -> Strictness | None:
    """None where both ask for a part, so that their values decide."""
    if Accepts.RAISES in (old.accepts, new.accepts):
        return Strictness.LOOSER if new.accepts is Accepts.RAISES and new.negated else Strictness.CHANGED
    if Accepts.CUSTOM in (old.accepts, new.accepts):
        return Strictness.LOOSER if _loosens_unknown_matcher(old, new) else Strictness.KEPT
    if (old.how == "truthy" and _takes_both_answers(new)) or (old.how == "some" and new.accepts is Accepts.TYPE):
        return Strictness.LOOSER
    if (new.accepts is Accepts.SUBSET and _sought_that_item(old, new)) or _counted_any_call(old, new):
        return Strictness.KEPT
    if _rejects(old, new) or _is_wrapped(old, new) or _seeks_in_items(old, new):
        return Strictness.CHANGED
    if _rejects(new, old) or _fails_old_answer(old, new):
        return Strictness.OPPOSITE
    if is_absence(old) or is_absence(new):
        return _of_absence(old, new)
    if is_exact_boolean(new) and old.accepts is Accepts.EXACT:
        return Strictness.CHANGED
    if rank(new) == rank(old) == PARTIAL:
        return None
    is_as_strict = rank(new) >= rank(old) or _matches_one_value(old, new) or _compared_an_end(old, new)
    return Strictness.KEPT if is_as_strict else Strictness.LOOSER


def _loosens_unknown_matcher(old: Check, new: Check) -> bool:
    """Little is known of a matcher that is in no table, but for its name and whether it takes a value."""
    if new.accepts is Accepts.NEAR:
        return old.how == new.how  # a screenshot gains an allowance
    if old.accepts is Accepts.EXACT:
        return not (old.negated or is_absence(old)) if new.negated else names_a_part(new.how)
    return old.expected is not None and new.accepts is Accepts.PRESENCE and not new.negated


def _of_absence(old: Check, new: Check) -> Strictness:
    """One of the checks, or both, asks that nothing is there."""
    if is_absence(old) and is_absence(new):
        return Strictness.KEPT
    if _is_among(old, new) or (is_absence(old) and _also_takes_something(old, new)):
        return Strictness.LOOSER
    says_which = old.negated and not is_absence(new) and rank(new) >= PARTIAL
    return Strictness.KEPT if says_which else Strictness.CHANGED


def _also_takes_something(absence: Check, new: Check) -> bool:
    """`not errors` as `len(errors) < 5`, or `error is None` as `error is None or "timeout" in error`."""
    if new.accepts is Accepts.ONE_OF:
        return not new.negated and show(absence.expected or absence.subject) in options(new.expected)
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


def _is_wrapped(old: Check, new: Check) -> bool:
    """`"done"` as an object with `{status: "done"}`."""
    was, now = old.expected or old.qualifier or EMPTY, new.expected or EMPTY
    has_value = was.kind in SCALARS and now.kind == Kind.MAP and was.text in terms(now)
    return has_value and new.accepts is Accepts.SUBSET and not (old.negated or new.negated)


def _seeks_in_items(old: Check, new: Check) -> bool:
    """`"ann" in rows` as `any(row.name == "ann" for row in rows)`."""
    if old.accepts is not Accepts.SUBSET or old.negated or new.negated:
        return False
    asked = (it for it in asked_of_an_item(new.subject) if not (it.negated or lost_through(it.subject)))
    return any(it.accepts is Accepts.EXACT and same(it.expected, old.expected) for it in asked)


def _fails_old_answer(old: Check, new: Check) -> bool:
    """Whether the one value that passed would now fail. The new check then follows a new answer."""
    was, now = old.expected, new.expected
    if old.accepts is not Accepts.EXACT or old.negated or new.negated or was is None or now is None:
        return False
    if len(path_of(old.subject)) > len(path_of(new.subject)):
        return False  # the value of a field is no answer for the whole
    if new.accepts is Accepts.NEAR:
        return is_beyond_tolerance(was, new)
    if now.kind in (Kind.LIST, Kind.MAP):
        return new.accepts is Accepts.SUBSET and _outgrows(was, now)
    text, sought = text_of(was), sought_texts(new)
    is_known = was.kind == Kind.STRING or was.kind == now.kind
    return is_known and text is not None and len(sought) == 1 and spells_other_text(min(sought), text)


def _outgrows(old: Node, new: Node) -> bool:
    """Whether a new expected value has a place for each part of the old one, and another value or more parts."""
    if old.kind in SCALARS:
        return (new.kind in SCALARS or new.kind == Kind.MAP) and not same(old, new)
    if old.kind != new.kind or old.kind not in (Kind.LIST, Kind.MAP, Kind.PAIR):
        return False
    pairs, gone, added = aligned(old, new)
    return not gone and (added > 0 or any(_outgrows(was, now) for was, now in pairs))


def _sought_that_item(old: Check, new: Check) -> bool:
    """`rows.some(is_paid)`, or an empty `rows.filter(is_paid)`: neither says more than that an item is there or not."""
    is_filtered = is_empty(old) and "items" in lost_through(old.subject)
    is_search = is_filtered or (old.how == "truthy" and old.subject.name in SOME)
    return is_search and (is_filtered or old.negated) == new.negated and data(new.expected) <= terms(old.subject)


def _counted_any_call(old: Check, new: Check) -> bool:
    """`mock.call_count >= 1` asks no more than `mock.called`."""
    asks_for_one = old.accepts is Accepts.BOUND and (old.how, number(old.expected)) in ((">", 0), (">=", 1))
    return asks_for_one and (old.subject.name, new.subject.name, new.negated) == ("call_count", "called", False)


def _is_among(old: Check, new: Check) -> bool:
    """Whether an empty collection has become one of several empty things, as in `x in (None, {})`."""
    return is_empty(old) and new.accepts is Accepts.ONE_OF and is_absence(new) and len(options(new.expected)) > 1


def _takes_both_answers(check: Check) -> bool:
    answers = {option.strip('"').lower() for option in options(check.expected)}
    is_boolean = check.accepts is Accepts.TYPE and not answers.isdisjoint(("bool", "boolean"))
    return not check.negated and (is_boolean or answers >= {"true", "false"})


def _matches_one_value(old: Check, new: Check) -> bool:
    """A pattern that is anchored at both ends and has no wildcard is as good as equality. So is a choice of one."""
    if new.accepts is Accepts.ONE_OF and not new.negated:
        return show(new.expected) == f"[{show(old.expected)}]"
    pattern = text_of(new.expected) or ""
    anchored = new.how == "regex" and pattern.startswith(("^", "\\A")) and pattern.endswith(("$", "\\z", "\\Z"))
    is_open = WILDCARD.search(pattern) or _REPEAT_OR_CLASS.search(pattern) or choices(pattern) != {pattern}
    return old.accepts is Accepts.EXACT and anchored and not is_open


def _compared_an_end(old: Check, new: Check) -> bool:
    """`text[:3] == "abc"` asks no more than that the text starts with "abc"."""
    is_cut = not {"items", "text"}.isdisjoint(lost_through(old.subject) - lost_through(new.subject))
    return new.how in ("prefix", "suffix") and is_cut and same(old.expected, new.expected)
