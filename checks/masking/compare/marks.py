"""Comparing where a test runs, and whether its failure still counts."""

import re
from collections.abc import Iterator
from functools import lru_cache

from checks.core.finding import Side
from checks.core.text import shortened
from checks.masking.loss import Harm, Loss
from checks.suite.condition import (
    ALWAYS,
    CI,
    NEVER,
    SYSTEM,
    Condition,
    atom,
    both,
    described,
    either,
    implies,
    negation,
    possible,
    tests_in,
    variables,
)
from checks.suite.matchers import cannot_fail
from checks.suite.model import Effect, Mark, Row, Test
from checks.suite.readers import language_of
from checks.syntax.show import show

_HIDDEN = re.compile(r"(^|/)(\.[^/]+|node_modules|build|dist|venv)/")
_STOPS = {Effect.SKIP: Harm.SKIPPED, Effect.DROP: Harm.TEST_REMOVED, Effect.EXPECT_FAILURE: Harm.EXCUSED}
_VERBS = {Effect.SKIP: "skipped", Effect.DROP: "left out of collection", Effect.EXPECT_FAILURE: "expected to fail"}
REWORDED = "Its condition was rewritten, and truegreen cannot tell whether the new one is wider."


@lru_cache(maxsize=4096)
def is_collected(path: str) -> bool:
    language = language_of(path)
    return language is not None and language.collects(path) and not _HIDDEN.search(path)


def narrowing(was: Condition, now: Condition) -> str | None:
    """None where `now` holds wherever `was` did. Otherwise the doubt, which is empty where there is none."""
    if implies(was, now):
        return None
    lost, gained = variables(was) - variables(now), variables(now) - variables(was)
    swapped = lost and gained and len(set(tests_in(now))) <= len(set(tests_in(was))) and CI not in gained
    return REWORDED if swapped and not (SYSTEM in gained and len(lost) > 1) else ""


def reach(test: Test) -> Condition:
    """Where the test gets as far as a check of its own. An early return is a skip in all but name."""
    conditions = [
        check.when for check in test.checks if check.entry and not (check.muted or check.light or cannot_fail(check))
    ]
    return either(*conditions) if conditions else ALWAYS


def changed_marks(before: Test, after: Test) -> Iterator[Loss]:
    if is_collected(before.path) and not is_collected(after.path) and possible(before.counts):
        what = f"moved from {before.path} to a file that test runners do not collect."
        yield Loss(Harm.TEST_REMOVED, what, after.place, Side.HEAD, before, after, (before.path,))
    for old, new in _rows(before, after):
        was = both(old.counts, reach(before))
        narrower = old.counts != new.counts and not implies(was, new.counts)
        doubt = narrowing(was, both(new.counts, reach(after))) if narrower else None
        known = {(mark.effect, mark.when) for mark in old.marks}
        for mark in new.marks if doubt is not None else ():
            if mark.effect in _STOPS and (mark.effect, mark.when) not in known and possible(both(was, mark.when)):
                what = f"ran before, and is now {_VERBS[mark.effect]}{_where(mark.when)}."
                yield _marked(_STOPS[mark.effect], what, mark, before, after)._replace(doubt=doubt or "")
    if not _with(before, Effect.FOCUS):
        yield from _focused(before, after)
    retries = max(_with(after, Effect.RETRY), key=lambda mark: mark.times, default=None)
    allowed = max((mark.times for mark in _with(before, Effect.RETRY)), default=0)
    if retries is not None and retries.times > allowed and possible(before.counts):
        what = "is now run again when it fails" + (f", more often than the {allowed:g} before." if allowed else ".")
        yield _marked(Harm.RETRIED, what, retries, before, after)


def born_marks(test: Test) -> Iterator[Loss]:
    """A new test may be born with a guard, but not switched off."""
    yield from _focused(None, test)
    if not (test.checks or test.actions):
        return  # a to-do
    for row in test.rows:
        for mark in row.marks:
            stops = mark.effect in (Effect.SKIP, Effect.EXPECT_FAILURE)
            if stops and implies(atom(CI), mark.when):
                what = f"is new, and {_VERBS[mark.effect]} from the start{_where(mark.when)}."
                doubt = "It is strict and gives its reason, so it fails once the test passes." if mark.strict else ""
                yield _marked(_STOPS[mark.effect], what, mark, None, test)._replace(doubt=doubt)


def _rows(before: Test, after: Test) -> list[tuple[Row, Row]]:
    """The rows that are in both. Where there are none, each side as a whole."""
    rows = {show(row.values): row for row in after.rows}
    common = [(row, rows[key]) for row in before.rows if (key := show(row.values)) in rows]
    if len(before.rows) == len(after.rows):  # rows that were edited in place
        had = {show(row.values) for row in before.rows}
        pairs = zip(before.rows, after.rows, strict=True)
        common += [(old, new) for old, new in pairs if show(old.values) not in rows and show(new.values) not in had]
    if common or not (before.rows and after.rows):
        return common
    return [(_as_one(before), _as_one(after))]


def _as_one(test: Test) -> Row:
    everywhere = set.intersection(*({(mark.effect, mark.when) for mark in row.marks} for row in test.rows))
    return Row(None, tuple(mark for mark in test.rows[0].marks if (mark.effect, mark.when) in everywhere))


def _with(test: Test, effect: Effect) -> list[Mark]:
    return [mark for row in test.rows for mark in row.marks if mark.effect is effect and mark.when != NEVER]


def _focused(before: Test | None, after: Test) -> Iterator[Loss]:
    for mark in _with(after, Effect.FOCUS)[:1]:
        yield _marked(Harm.FOCUSED, "is focused, so the tests around it no longer run.", mark, before, after)


def _marked(harm: Harm, what: str, mark: Mark, before: Test | None, after: Test) -> Loss:
    tokens = (mark.effect.value, described(mark.when), f"{mark.times:g}")
    return Loss(harm, what, mark.place, Side.HEAD, before, after, tokens, when=mark.when)


def _where(when: Condition) -> str:
    return f" when {shortened(described(when), 120)}" if possible(negation(when)) else ""
