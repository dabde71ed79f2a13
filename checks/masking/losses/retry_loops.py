"""Loops, written by hand, that repeat a test's step until its result is good enough for the check that follows."""

import re
from collections.abc import Iterator

from checks.core.finding import Side
from checks.masking.losses.loss import Loss, LossKind, RuleId
from checks.masking.matching.matcher import Match
from checks.masking.terms import is_log_line, terms
from checks.suite.model import Effect, Place
from checks.syntax.node import Kind, Node
from checks.syntax.show import show

_COUNTS_ATTEMPTS = re.compile(r"attempt|retr(y|ies)|tries|^trial", re.IGNORECASE)
_PAUSES = re.compile(r"sleep|delay|wait|timeout|pause", re.IGNORECASE)


def retry_loops(match: Match) -> Iterator[Loss]:
    was, now = match.before.test, match.after.test
    gained = match.after.written_terms - match.before.written_terms
    if "range" not in gained and not any(map(_COUNTS_ATTEMPTS.search, gained)):
        return
    if _attempt_loops(was.node) or any(mark.effect is Effect.RETRY for mark in now.marks):
        return
    for loop in _attempt_loops(now.node):
        calls = {part.name for part in loop.body.walk() if part.kind == Kind.CALL and not is_log_line(part)}
        repeated = {name for name in calls & match.before.written_terms if not _PAUSES.search(name)}
        if repeated and any(new.check.entry > loop.end for _, new in match.pairs):
            what = f"now repeats {min(repeated)} in a loop before it checks the result."
            place, sides = Place(now.place.path, loop.line, loop.line), (match.before, match.after)
            doubt = "The loop pauses, so it may only wait for a result." if any(map(_PAUSES.search, calls)) else ""
            yield Loss(RuleId.RETRY_ADDED, LossKind.FAULT, what, place, Side.HEAD, (show(loop),), *sides, doubt=doubt)


def _attempt_loops(function: Node) -> list[Node]:
    loops = (node for node in function.walk() if node.kind in (Kind.FOR, Kind.WHILE))
    return [loop for loop in loops if any(map(_COUNTS_ATTEMPTS.search, terms(*loop.kids[:-1]))) or _tries(loop)]


def _tries(loop: Node) -> bool:
    """`for _ in range(5)` that ends in `if good: break`, with no pause."""
    ends_when_good = loop.body.last.kind == Kind.IF and loop.body.last.then.last.is_a(Kind.JUMP, "break")
    counts = loop.kind == Kind.FOR and loop.target.text == "_" and loop.iterable.name == "range"
    return counts and ends_when_good and not any(map(_PAUSES.search, terms(loop.body)))
