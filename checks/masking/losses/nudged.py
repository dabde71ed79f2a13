"""Checks that differ in one small place: a member, a name, an operator or a flag. A rewrite differs in many."""

from collections.abc import Iterator
from itertools import islice

from checks.masking.matching.claim import Claim
from checks.masking.matching.subjects import is_wait
from checks.suite.model import Accepts
from checks.suite.quantifiers import EVERY
from checks.syntax.node import EMPTY, Kind, Node
from checks.syntax.show import show, words
from checks.syntax.values import truth

_WITH_TRUTHY_VALUES = (".py", ".js", ".jsx", ".ts", ".tsx", ".mjs", ".cjs", ".rb", ".php")


def is_nudged(old: Claim, new: Claim) -> bool:
    """Whether one edit makes a check ask about another thing, or for another value, and is no renaming."""
    sides = ((it.check.subject, it.check.expected or EMPTY) for it in (old, new))
    places = list(islice((place for pair in zip(*sides, strict=True) for place in _differences(*pair)), 2))
    if len(places) != 1:
        return False
    was, now = places[0]
    is_value = now.kind in (Kind.ATTR, Kind.BINARY) and f"{show(now)}(" not in new.subject
    if old.spelling == new.spelling and not is_value:
        return False  # set-up may make its objects in any way
    if was.kind == now.kind == Kind.ATTR:  # `statusCode` as `status` is a respelling
        return show(was.owner) == show(now.owner) and _stems(was).isdisjoint(_stems(now))
    if now.kind == Kind.BINARY:
        return show(was) in map(show, now.kids)
    if was.kind == now.kind == Kind.NAME:
        in_helpers = new.profile.all_terms - new.profile.written_terms
        return was.text not in in_helpers.union(old.profile.variables - new.profile.variables)
    if was.name in EVERY:  # of each item, and now of the list
        return show(now) in map(show, was.arguments)
    return was.kind == now.kind == Kind.CALL and _gains_flag(was, now)


def takes_more_answers(old: Claim, new: Claim) -> bool:
    """`is True` as truthy, `is None` as falsy, truthy as defined. The same, if the subject has no other values."""
    was, now = old.check, new.check
    if old.path != new.path or now.accepts is not Accepts.PRESENCE or now.qualifier is not None:
        return False
    if not new.profile.test.path.endswith(_WITH_TRUTHY_VALUES):
        return False
    if was.accepts is Accepts.EXACT:
        return now.how == "truthy" and now.negated and not (was.negated or truth(was.expected or EMPTY))
    laxer = "defined" if was.qualifier is None else "truthy"
    return (was.how, now.how) == ("truthy", laxer) and was.negated == now.negated


def _differences(was: Node, now: Node) -> Iterator[tuple[Node, Node]]:
    """The smallest pairs of parts that hold what differs."""
    if (was.kind, was.text, len(was.kids)) != (now.kind, now.text, len(now.kids)):
        yield was, now
    elif was.kind != Kind.NAME and show(was) != show(now):
        for pair in zip(was.kids, now.kids, strict=True):
            yield from _differences(*pair)


def _stems(member: Node) -> set[str]:
    return {word.removesuffix("s") for word in words(member.text)}


def _gains_flag(was: Node, now: Node) -> bool:
    """`parse(text)` as `parse(text, strict=False)`."""
    had = set(map(show, was.kids))
    gained = [part for part in now.kids if show(part) not in had]
    given = [part.value if part.kind == Kind.KEYWORD else part for part in gained if not is_wait(part)]
    return len(gained) == len(now.kids) - len(was.kids) and any(it.kind == Kind.CONSTANT for it in given)
