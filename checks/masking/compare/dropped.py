"""What became of the checks that have no successor."""

import re
from collections.abc import Iterator
from functools import cached_property

from checks.core.finding import Side
from checks.core.text import shortened
from checks.masking.compare.claim import Claim
from checks.masking.compare.matching import Matching
from checks.masking.compare.phrasing import phrase
from checks.masking.compare.subjects import blurs_both_sides, stands_in
from checks.masking.loss import Harm, Loss
from checks.masking.vocabulary import is_log_line, likeness, own_terms, share, terms, words_in
from checks.suite.model import Accepts, Action
from checks.syntax.node import SCALARS, Kind, Node
from checks.syntax.show import show

_WAITS = re.compile(r"wait|until|poll|ensure|check|verif|validate|assert|expect|require|must|(find|get)(All)?By", re.I)


def dropped(matching: Matching) -> Iterator[Loss]:
    if matching.lost:
        yield from filter(None, map(_Leftovers(matching).loss, matching.lost))
    if matching.before.abridged or not matching.before.checks:  # its rows have no checks of their own to lose
        had, has = ({show(row.values): row.values for row in test.rows} for test in (matching.before, matching.after))
        gone = [row for key, row in had.items() if row and key not in has]
        yield from (row_loss(matching, row) for row in gone[len(has.keys() - had.keys()) :])


def row_loss(matching: Matching, row: Node, claim: Claim | None = None) -> Loss:
    before, check = matching.before, claim.check if claim else None
    place = (check.place if check else before.place)._replace(line=row.line, end=row.end)
    what = f"no longer runs with the row {shortened(show(row))}."
    return Loss(Harm.TEST_REMOVED, what, place, Side.BASE, before, matching.after, (show(row),), check, row=row)


class _Leftovers:
    def __init__(self, matching: Matching) -> None:
        self.matching = matching
        self.before, self.after = matching.before, matching.after
        done = {show(action.node) for action in self.before.actions}
        self.new_actions = [action for action in self.after.actions if show(action.node) not in done]
        self.useless = [claim for claim in matching.fresh if claim.is_useless]
        self.fresh = [claim for claim in matching.fresh if not (claim.is_useless or claim.check.light)]
        self.rows = {claim.row for claim in matching.claims} | {show(row.values) for row in self.after.rows}
        self.looping = {claim.check.written for claim in matching.claims if claim.check.row is not None}

    def loss(self, old: Claim) -> Loss | None:
        check, matching = old.check, self.matching
        if not check.entry and (self.before.path, self.before.groups) != (self.after.path, self.after.groups):
            return None  # it belongs to a hook that the test has moved away from
        if check.light and not self._goes_unchecked(old):
            return None
        if check.row is not None and old.row not in self.rows and check.written in self.looping:
            return row_loss(matching, check.row, old)
        had = f"checked that {phrase(check)}"
        if blurred := next((new for new in self.fresh if blurs_both_sides(check, new.check)), None):
            return matching.loss(Harm.WEAKENED, f"{had}; now it cleans both sides first.", old, blurred)
        if self.useless:
            return matching.loss(Harm.WEAKENED, f"{had}; the check in its place cannot fail.", old, self.useless.pop(0))
        if logged := next((a for a in self.new_actions if is_log_line(a.node) and _repeats(a, old)), None):
            loss = matching.loss(Harm.BYPASSED, f"{had}; now it only writes a log line.", old, doubt=self._heir(old))
            return loss._replace(place=logged.place, side=Side.HEAD)
        doubt = self._heir(old) or self._wait(old) or self._rewritten(old)
        return matching.loss(Harm.CHECK_REMOVED, f"no longer checks that {phrase(check)}.", old, doubt=doubt)

    def _goes_unchecked(self, old: Claim) -> bool:
        """Whether the test still takes a step, but no longer sees whether it worked. One that throws is seen."""
        step = next((show(node) for node in old.check.subject.walk() if node.kind == Kind.CALL), None)
        if step is None or not old.check.entry or old.check.accepts is Accepts.RAISES:
            return False
        watched = any(step in claim.subject and not claim.check.guards for claim in self.matching.claims)
        return not watched and any(step in show(action.node) for action in self.after.actions)

    def _heir(self, old: Claim) -> str:
        """A new or changed check that may have taken this one in."""
        values = old.traits[2]
        telling = len("".join(values)) > 3 or (values and len(self.matching.lost) > 2)
        for was, new in [*((None, new) for new in self.fresh), *self.matching.kept]:
            expected = new.check.expected
            changed = was is None or was.demand != new.demand
            gathers = new.check.accepts is Accepts.EXACT and expected is not None and expected.kind not in SCALARS
            holds = values and terms(old.check.expected) <= terms(expected)
            whole = new.path[:1] == old.path[:1] or stands_in(new.check.written, old.check.written)
            takes_in = (gathers and (holds or whole)) or (telling and share(values, words_in(new.terms)) >= 0.8)
            casts = old.check.accepts is Accepts.TYPE and new.is_within(old)
            if (changed and (takes_in or casts)) or (casts and was and was.check.written != new.check.written):
                return f"It may live on in the new check that {phrase(new.check)}."
        return ""

    def _wait(self, old: Claim) -> str:
        """A call that is new to the test, and fails unless what was checked comes about."""
        for action in self.new_actions:
            calls = {part.name for part in action.node.walk() if part.kind == Kind.CALL} - self._old_calls
            if any(map(_WAITS.search, calls)) and _repeats(action, old):
                return f"It may live on in {shortened(show(action.node))}."
        return ""

    @cached_property
    def _old_calls(self) -> set[str]:
        return terms(self.before.node.body) | {"expect", "soft"}

    def _rewritten(self, old: Claim) -> str:
        if not old.check.entry and show(self.before.node.kids[0]) != show(self.after.node.kids[0]):
            return "It is a fixture's check, and the test now asks for other fixtures."
        alike = self.new_actions or any(likeness(old.terms, new.terms) > 0.3 for new in self.fresh)
        if len(self.fresh) >= len(self.matching.lost) and alike:
            return "The test was rewritten, and has as many checks as before."
        reworded = self.fresh or any(was.check.written != new.check.written for was, new in self.matching.kept)
        root = re.split(r"\W", old.check.written.removeprefix("len("))[0]
        if reworded and root not in terms(self.after.node.body):
            return "The test was rewritten, and no longer has the value that was checked."
        if self.fresh and likeness(own_terms(self.before), own_terms(self.after)) < 0.6:
            return "The test was rewritten, with other checks."
        return ""


def _repeats(action: Action, old: Claim) -> bool:
    said = terms(action.node)
    expected = old.check.expected
    if expected is not None and expected.kind in (Kind.STRING, Kind.REGEX) and expected.text in said:
        return True
    return share(terms(old.check.subject), said) >= 0.6
