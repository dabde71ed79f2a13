"""Losses through marks: a test runs or counts in fewer places, is focused, or gets more attempts."""

from collections.abc import Iterator, Sequence

from checks.core.finding import Side
from checks.core.text import shortened
from checks.masking.losses.loss import Loss, LossKind, RuleId
from checks.masking.matching.claim import Profile
from checks.masking.matching.where import Extent, extent, leaves_collection
from checks.suite.condition import CI, NEVER, Condition, atom, both, described, either, implies, negation, possible
from checks.suite.model import Effect, Mark, Row, Test
from checks.syntax.show import show

REWORDED = "Its condition was rewritten, and truegreen cannot tell whether the new one is wider."
STRICT = "It is strict and gives its reason, so it fails once the test passes."

_STOPS = {
    Effect.SKIP: (RuleId.SKIP_ADDED, "skipped"),
    Effect.DROP: (RuleId.TEST_REMOVED, "left out of collection"),
    Effect.EXPECT_FAILURE: (RuleId.EXPECTED_FAILURE, "expected to fail"),
}


def stopped(before: Profile, after: Profile, elsewhere: Condition = NEVER) -> Iterator[Loss]:
    """`elsewhere` is where other tests now stand in for this one, as the second branch of an `if` may."""
    if leaves_collection(before.test.path, after.test.path) and possible(before.counts):
        what = f"moved from {before.test.path} to a file that test runners do not collect."
        tokens = (before.test.path,)
        yield Loss(RuleId.TEST_REMOVED, LossKind.REMOVED, what, after.test.place, Side.HEAD, tokens, before, after)
    for old, new in (*_same_rows(before.test, after.test), *_same_marked_rows(before.test, after.test)):
        was = both(old.counts, before.gets_to_a_check)
        if old.counts == new.counts or implies(was, either(new.counts, elsewhere)):
            continue
        is_unknown = extent(was, both(new.counts, after.gets_to_a_check)) is Extent.UNKNOWN
        known = {(mark.effect, mark.when) for mark in old.marks}
        for mark in new.marks:
            if mark.effect in _STOPS and (mark.effect, mark.when) not in known and possible(both(was, mark.when)):
                rule, verb = _STOPS[mark.effect]
                kind = LossKind.REMOVED if mark.effect is Effect.DROP else LossKind.STOPPED
                loss = _at_mark(rule, kind, f"ran before, and is now {verb}{_where(mark.when)}.", mark, before, after)
                yield loss._replace(doubt=REWORDED * is_unknown)


def born_stopped(born: Sequence[Profile]) -> Iterator[Loss]:
    """A test that several classes inherit is not switched off while one of them runs it."""
    stops = [(new, list(_stops_from_birth(new))) for new in born]
    running = {(new.test.place, new.test.name) for new, losses in stops if not losses and possible(new.counts)}
    for new, losses in stops:
        is_run = (new.test.place, new.test.name) in running
        yield from (loss for loss in losses if not (is_run and loss.rule is RuleId.SKIP_ADDED))


def _stops_from_birth(born: Profile) -> Iterator[Loss]:
    """A new test may be born with a guard, or as a to-do, but not switched off."""
    has_body = born.own_claims or any(action.entry for action in born.test.actions)
    for mark in born.test.marks if has_body else ():
        if mark.effect in (Effect.SKIP, Effect.EXPECT_FAILURE) and implies(atom(CI), mark.when):
            rule, verb = _STOPS[mark.effect]
            what = f"is new, and {verb} from the start{_where(mark.when)}."
            yield _at_mark(rule, LossKind.STOPPED, what, mark, None, born)._replace(doubt=STRICT * mark.strict)


def focused(before: Profile | None, after: Profile) -> Iterator[Loss]:
    if before is None or not _marks(before.test, Effect.FOCUS):
        for mark in _marks(after.test, Effect.FOCUS)[:1]:
            what = "is focused, so the tests around it no longer run."
            yield _at_mark(RuleId.FOCUS_ADDED, LossKind.FAULT, what, mark, before, after)


def retried(before: Profile, after: Profile) -> Iterator[Loss]:
    retry = max(_marks(after.test, Effect.RETRY), key=lambda mark: mark.times, default=None)
    allowed = max((mark.times for mark in _marks(before.test, Effect.RETRY)), default=0)
    if retry is not None and retry.times > allowed and possible(before.counts):
        what = "is now run again when it fails" + (f", more often than the {allowed:g} before." if allowed else ".")
        yield _at_mark(RuleId.RETRY_ADDED, LossKind.FAULT, what, retry, before, after)


def _same_rows(before: Test, after: Test) -> list[tuple[Row, Row]]:
    """The rows that are in both, or were edited in place. Where there are none, each side as a whole."""
    had, has = ({show(row.values): row for row in test.rows} for test in (before, after))
    pairs = [(row, has[values]) for values, row in had.items() if values in has]
    if len(had) == len(has):
        pairs += [(had[old], has[new]) for old, new in zip(had, has, strict=True) if old not in has and new not in had]
    return pairs if pairs or not (had and has) else [(_as_one_row(before), _as_one_row(after))]


def _same_marked_rows(before: Test, after: Test) -> list[tuple[Row, Row]]:
    """The marked rows of a fixture's table, each as it was. A value that the table gains has no pair."""
    parts = (part for table in before.unread_tables if after.marked_rows for part in table.node.walk())
    had = {show(part): Row(part, ()) for part in parts} | {show(row.values): row for row in before.marked_rows}
    return [(had[show(row.values)], row) for row in after.marked_rows if show(row.values) in had]


def _as_one_row(test: Test) -> Row:
    everywhere = set.intersection(*({(mark.effect, mark.when) for mark in row.marks} for row in test.rows))
    return Row(None, tuple(mark for mark in test.marks if (mark.effect, mark.when) in everywhere))


def _marks(test: Test, effect: Effect) -> list[Mark]:
    return [mark for row in test.rows for mark in row.marks if mark.effect is effect and mark.when != NEVER]


def _at_mark(rule: RuleId, kind: LossKind, what: str, mark: Mark, before: Profile | None, after: Profile) -> Loss:
    tokens = (mark.effect.value, described(mark.when), f"{mark.times:g}")
    return Loss(rule, kind, what, mark.place, Side.HEAD, tokens, before, after, when=mark.when)


def _where(when: Condition) -> str:
    return f" when {shortened(described(when), 120)}" if possible(negation(when)) else ""
