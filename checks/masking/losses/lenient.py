"""Checks that read as before, while the code around them asks less: their matcher, clean-up step, table or loop."""

import re
from collections.abc import Iterator

from checks.core.finding import Side
from checks.core.text import shortened
from checks.masking.losses.loss import Loss, LossKind, RuleId, check_loss
from checks.masking.matching.claim import Claim
from checks.masking.matching.matcher import Match
from checks.masking.matching.ranks import Strictness
from checks.masking.matching.strictness import strictness
from checks.masking.matching.subjects import lost_through
from checks.masking.terms import terms
from checks.masking.wording import phrase
from checks.suite.manner import AWAITED, FIRM_MATCHERS, loses_fraction
from checks.suite.matchers import truths
from checks.suite.model import Accepts, Check
from checks.suite.rows import is_cut
from checks.syntax.node import EMPTY, SCALARS, Kind, Node, is_literal
from checks.syntax.show import show
from checks.syntax.values import number, range_size

_PARTIAL = (Accepts.SUBSET, Accepts.PATTERN, Accepts.NEAR)
_COMPARES = r"(?i)equal|__eq__|same|diff|compare|^is$"
_LIMITS = re.compile(r"m(in|ax)_|allow_|exclude_|filter$|just$|sampled_from$")
_BY_IDENTITY = ("toBe", "Same")
_SIZES = {"len", "length", "size", "Count", "Length", "count"}


def lenient_matcher(match: Match, old: Claim, new: Claim) -> Loss | None:
    """An exact check now goes through a matcher of the test code that asks for a piece of the value, or one near it."""
    was, now = old.check.helper, new.check.helper
    if now is None or new.check.subject.name == now.function.text != "" or not old.is_about(new):
        return None
    was_exact = _may_compare_whole(was.function) if was else old.is_exact
    is_vague = _asks_for_type(now.function)
    partial = [it for it in _questions(now.function) if is_vague or it.accepts in _PARTIAL] if was_exact else []
    if not partial or _may_compare_whole(now.function):
        return None
    what = f"checked that {phrase(old.check)}; now its matcher only asks that {phrase(partial[0])}."
    loss = check_loss(RuleId.ASSERTION_WEAKENED, LossKind.WEAKENED, what, match, old, new)
    return loss._replace(place=now.place) if was else loss


def _questions(function: Node) -> list[Check]:
    return [truths(part)[0] for part in function.walk() if part.kind in (Kind.BINARY, Kind.CALL)]


def _may_compare_whole(function: Node) -> bool:
    exact = (it for it in _questions(function) if it.accepts is Accepts.EXACT and not is_literal(it.expected or EMPTY))
    return any(exact) or any(re.search(_COMPARES, part.name) for part in function.body.walk() if part.kind == Kind.CALL)


def laxer_manner(match: Match, old: Claim, new: Claim) -> Loss | None:
    """The same check, but for a word: `toEqual` for `toStrictEqual`, a lost `await`, a new `ignoreCase`."""
    was, now = old.check, new.check
    if old.path != new.path or was.negated or was.manner == now.manner:
        return None
    lost, gained = was.manner - now.manner, now.manner - was.manner
    said, is_sure = " ".join((now.source, *gained)), True
    if option := min((it for it in gained if "=" in it and it.partition("=")[0] not in was.source), default=None):
        how = f"it is given {shortened(option)}"
    elif loses_fraction(was, now):
        how = "it is cut to a whole number first"
    elif AWAITED in lost and was.source.replace("await ", "") == now.source != "" and now.qualifier is None:
        how, is_sure = "it is not awaited, and a promise would pass", False
    elif firm := next((it for it in FIRM_MATCHERS if it in lost and re.search(FIRM_MATCHERS[it], said)), None):
        how, is_sure = f"a laxer matcher stands in place of {firm}", _shows_a_difference(firm, was)
        if firm in _BY_IDENTITY and old.demand != new.demand:
            return None  # another value is another object
    else:
        return None
    what, doubt = f"checked that {phrase(was)}; now {how}.", "" if is_sure else "That may make no difference here."
    return check_loss(RuleId.ASSERTION_WEAKENED, LossKind.REVISED, what, match, old, new)._replace(doubt=doubt)


def _shows_a_difference(firm: str, check: Check) -> bool:
    """Both siblings agree on a number, on Java's enums, and on a mock that is called once. Identity may not matter."""
    if firm == "toStrictEqual":
        return (check.expected or EMPTY).kind not in SCALARS
    if firm == "assertSame":
        return check.place.path.endswith(".php")
    return firm not in _BY_IDENTITY and "called" not in firm.lower()


def lenient_helper(match: Match, old: Claim, new: Claim) -> Loss | None:
    """The matcher of the test code that a check uses, or the function that prepares its result, sees less."""
    was, now = old.check.helper, new.check.helper
    if was is None or now is None or was.function.text != now.function.text:
        return None
    had, has = _comparisons(was.function), _comparisons(now.function)
    ignored = lost_through(now.function).keys() - lost_through(was.function).keys()
    is_cleaner = new.check.subject.name == now.function.text != ""
    dropped = [check for sides, check in had.items() if sides not in has and not is_cleaner]
    only_drops = (len(has) < len(had) and terms(now.function) <= terms(was.function)) or _asks_for_type(now.function)
    if looser := [check for check in dropped if only_drops or any(_is_looser(it, check) for it in has.values())]:
        how, doubt = f"no longer asks that {phrase(looser[0])}", ""
    elif ignored and (dropped or is_cleaner):
        is_sure = dropped or (new.check.expected or EMPTY).name == now.function.text
        how, doubt = f"now ignores {min(ignored)}", "" if is_sure else "That may not touch what is compared."
    else:
        return None
    what = f"checks that {phrase(new.check)}, and {now.function.text or 'its matcher'} {how}."
    loss = check_loss(RuleId.ASSERTION_WEAKENED, LossKind.WEAKENED, what, match, old, new)
    return loss._replace(place=now.place, tokens=(show(now.function.body),), doubt=doubt)


def _comparisons(function: Node) -> dict[frozenset[str], Check]:
    """By their two sides, in either order."""
    compared = (part for part in function.walk() if part.is_a(Kind.BINARY, "==", "!=", "<", "<=", ">", ">=", "in"))
    return {frozenset(map(show, part.kids)): truths(part)[0] for part in compared}


def _asks_for_type(function: Node) -> bool:
    """Whether all that a matcher asks is of what type a value is, or that there is one."""
    answers = [part.value for part in function.body.kids if part.kind == Kind.RETURN and len(function.body.kids) == 1]
    asked = [check for answer in answers for check in truths(answer.keyword("pass") or answer)]
    of_type = [it.accepts is Accepts.TYPE or it.subject.text == "typeof" or show(it.expected) == "null" for it in asked]
    return bool(asked) and all(of_type)


def _is_looser(new: Check, old: Check) -> bool:
    return show(old.subject) == show(new.subject) and strictness(old, new) is Strictness.LOOSER


def cut_tables(match: Match) -> Iterator[Loss]:
    """A table whose rows are loaded, or are a fixture's, is sliced or filtered. So is one that is cut in place."""
    had, has = ({show(table.node): table for table in side.test.unread_tables} for side in (match.before, match.after))
    for text, now in has.items():
        gone = (table.node for other, table in had.items() if other not in has)
        if text not in had and (is_cut(now.node) or any(_has_fewer_rows(now.node, was) for was in gone)):
            is_chosen = any(it.kind == Kind.FUNCTION or it.text == "if_clause" for it in now.node.walk())
            is_rewritten = (now.node.kind == Kind.LIST and now.node.kids) or now.node.name in ("range", "given")
            doubt = "The other rows may be new, or no longer apply." if is_chosen or is_rewritten else ""
            what, sides = f"now runs with only some of its rows: {shortened(text)}.", (match.before, match.after)
            yield Loss(RuleId.TEST_REMOVED, LossKind.WEAKENED, what, now.place, Side.HEAD, (text,), *sides, doubt=doubt)


def _has_fewer_rows(now: Node, was: Node) -> bool:
    if now.kind == was.kind == Kind.LIST:
        return set(map(show, now.kids)) < set(map(show, was.kids))
    if now.name == was.name == "given":  # Hypothesis draws its rows
        return any(map(_LIMITS.match, terms(now) - terms(was)))
    if (had := range_size(was)) and (has := range_size(now)):
        return has < had
    return show(was) in show(now) and lost_through(now)["items"] > lost_through(was)["items"]


def shortened_loops(match: Match) -> Iterator[Loss]:
    """`i < rows.length` becomes `i < rows.length - 1`, or `i < 1`, around a check."""
    before, after = (
        [it for it in side.test.node.walk() if it.kind == Kind.WHILE] for side in (match.before, match.after)
    )
    for was, now in zip(before, after, strict=True) if len(before) == len(after) else ():
        if _stops_sooner(was.condition, now.condition) and any(now.line <= at <= now.end for at in match.after.by_line):
            what = f"looped while {show(was.condition)}; now it checks only some of the rows."
            place, sides = match.after.test.place._replace(line=now.line, end=now.line), (match.before, match.after)
            yield Loss(
                RuleId.ASSERTION_WEAKENED, LossKind.WEAKENED, what, place, Side.HEAD, (show(now.condition),), *sides
            )


def _stops_sooner(was: Node, now: Node) -> bool:
    if not (was.is_a(Kind.BINARY, "<") and now.is_a(Kind.BINARY, "<")):
        return False
    if was.right.name not in _SIZES:
        return number(now.right) == 0 != number(was.right)
    is_cut = now.right.is_a(Kind.BINARY, "-", "/") and show(now.right.left) == show(was.right)
    return is_cut or number(now.right) is not None
