"""Checks with nothing in their place: removed, or rewritten so that truegreen cannot tell."""

import re
from functools import cached_property

from checks.core.finding import Side
from checks.core.text import shortened
from checks.masking.likeness import MOST, are_related, is_mostly_in, is_short
from checks.masking.losses.loss import Loss, LossKind, RuleId, check_loss, row_loss
from checks.masking.matching.claim import Claim, Demand
from checks.masking.matching.matcher import Match
from checks.masking.matching.strictness import PARTIAL, is_absence, is_spelled_out, rank
from checks.masking.matching.subjects import lost_through, stands_in
from checks.masking.terms import demanded, is_log_line, terms, words_in
from checks.masking.wording import phrase
from checks.suite.condition import ALWAYS, implies
from checks.suite.model import Accepts, Action
from checks.syntax.node import TRUE, Kind
from checks.syntax.show import show

_MOST_HEIRS = 100  # new checks and statements of one test that each lost check is held against
_WHOLE_VALUES = (Kind.LIST, Kind.MAP, Kind.CALL)
_WAITS = re.compile(r"wait|until|poll|ensure|check|verif|validate|assert|expect|require|must|(find|get)(All)?By", re.I)


class Leftovers:
    """Says what became of each check of one test that has nothing in its place."""

    def __init__(self, match: Match) -> None:
        self.match = match
        self.before, self.after = match.before, match.after
        self.trivial = [claim for claim in match.fresh if claim.cannot_fail]
        self.fresh = [claim for claim in match.fresh if not (claim.cannot_fail or claim.check.light)]

    @cached_property
    def new_actions(self) -> list[Action]:
        done = {show(action.node) for action in self.before.test.actions}
        return [action for action in self.after.test.actions if show(action.node) not in done][:_MOST_HEIRS]

    def loss(self, old: Claim) -> Loss | None:
        check, match = old.check, self.match
        if self._stays_with_its_hook(old) or (check.light and not self._goes_unchecked(old)):
            return None
        if check.row is not None and self._went_with_its_row(old):
            return row_loss(match, check.row, old)
        had = f"checked that {phrase(check)}"
        if check.when != ALWAYS and (merged := self._merged_branch(old)):
            what = f"{had} in one branch; now it expects there too that {phrase(merged.check)}."
            return check_loss(RuleId.EXPECTATION_CHANGED, LossKind.CHANGED, what, match, old, merged)
        if blurred := next((new for new in self.fresh[:_MOST_HEIRS] if _cleans_both_sides(old, new)), None):
            what = f"{had}; now it cleans both sides first."
            return check_loss(RuleId.ASSERTION_WEAKENED, LossKind.WEAKENED, what, match, old, blurred)
        if self.trivial and not old.cannot_fail:
            what = f"{had}; the check in its place cannot fail."
            return check_loss(RuleId.ASSERTION_WEAKENED, LossKind.WEAKENED, what, match, old, self.trivial.pop(0))
        if logged := next((it for it in self.new_actions if is_log_line(it.node) and _is_about(it, old)), None):
            what = f"{had}; now it only writes a log line."
            loss = check_loss(RuleId.ASSERTION_BYPASSED, LossKind.STOPPED, what, match, old)
            return loss._replace(place=logged.place, side=Side.HEAD, doubt=self._heir(old))
        doubt = self._heir(old) or self._moot(old) or self._wait(old) or self._rewritten(old) or self._misread(old)
        kind = LossKind.UNKNOWN if doubt else LossKind.REVISED if self._is_revised(old) else LossKind.REMOVED
        what = f"no longer checks that {phrase(check)}."
        return check_loss(RuleId.ASSERTION_REMOVED, kind, what, match, old)._replace(doubt=doubt)

    def _is_revised(self, old: Claim) -> bool:
        """Whether the test now says something else: it has a new title and new checks, or expects a call to work."""
        is_retitled = self.before.title_words != self.after.title_words and bool(self._new_checks)
        now_works = old.check.accepts is Accepts.RAISES and old.check.written in self._statements
        return old.check.light or is_retitled or now_works

    @cached_property
    def _statements(self) -> set[str]:
        """Those of the test's top level, where nothing catches an error."""
        return {show(node.value if node.kind == Kind.AWAIT else node) for node in self.after.test.node.body.kids}

    def _stays_with_its_hook(self, old: Claim) -> bool:
        was, now = self.before.test, self.after.test
        return not old.check.entry and (was.path, was.groups) != (now.path, now.groups)

    def _goes_unchecked(self, old: Claim) -> bool:
        """Whether the test still takes a step, but no longer sees whether it worked. One that throws is seen."""
        if old.check.entry and not self.after.own_claims and not any(it.entry for it in self.after.test.actions):
            return True  # it was all that the test did
        step = next((show(node) for node in old.check.subject.walk() if node.kind == Kind.CALL), None)
        if step is None or not old.check.entry or old.check.accepts is Accepts.RAISES:
            return False
        return step in self._steps and step not in self._watched

    @cached_property
    def _steps(self) -> str:
        return "\n".join(show(action.node) for action in self.after.test.actions)

    @cached_property
    def _watched(self) -> str:
        return "\n".join(claim.subject for claim in self.after.claims if not claim.check.guards)

    def _went_with_its_row(self, old: Claim) -> bool:
        return old.row not in self._rows and old.check.written in self._looping

    @cached_property
    def _rows(self) -> set[str]:
        return {claim.row for claim in self.after.claims}.union(self.after.row_counts)

    @cached_property
    def _looping(self) -> set[str]:
        """The subjects that are still checked for each row of a table, be it a filtered one."""
        is_filtered = lost_through(self.after.test.node)["items"] > lost_through(self.before.test.node)["items"]
        return {claim.check.written for claim in self.after.claims if claim.check.row is not None or is_filtered}

    def _misread(self, old: Claim) -> str:
        was, now = self.before.test.misread, self.after.test.misread
        may_hold_it = now != was and any(
            part.text in now for part in old.check.subject.walk() if part.kind == Kind.NAME
        )
        return "It may stand in a line that truegreen could not read." if may_hold_it else ""

    def _heir(self, old: Claim) -> str:
        """A new check, or one that has grown, that may have taken this one in."""
        values = words_in(terms(*demanded(old.check)))
        for new in self._new_checks:
            expected = new.check.expected
            is_empty = (new.path[-1], new.demand.expected) == ("#", "0")
            gathers = new.is_exact and expected is not None and (is_empty or expected.kind in _WHOLE_VALUES)
            holds_value = bool(values) and terms(old.check.expected) <= terms(expected)
            holds_subject = new.path[:1] == old.path[:1] or stands_in(new.check.written, old.check.written)
            casts = old.check.accepts is Accepts.TYPE and new.is_within(old)
            gained = self._new_checks[new]
            if new.is_exact and new.is_about(old) and old.check.accepts is Accepts.SUBSET:
                gained = words_in(new.terms)  # the whole text has taken the place of its pieces
            says_value = not is_short("".join(values)) and is_mostly_in(values, gained) and _is_as_firm(new, old)
            if (
                casts
                or says_value
                or _may_be_row_of(new, old)
                or (gathers and gained and (holds_value or holds_subject))
            ):
                return f"It may live on in the new check that {phrase(new.check)}."
        return ""

    @cached_property
    def _new_checks(self) -> dict[Claim, set[str]]:
        """Each new or changed check, with the words that it gained."""
        changed = [(old, new) for old, new in self.match.pairs if _spelling(old) != _spelling(new)][:_MOST_HEIRS]
        grown = {new: words_in(new.terms) - words_in(old.terms) for old, new in changed}
        return {new: words_in(new.terms) for new in self.fresh[:_MOST_HEIRS]} | grown

    def _moot(self, old: Claim) -> str:
        """A check of an item or a field, where the test now expects a shorter list, or nothing at all."""
        for was, new in self.match.pairs[:_MOST_HEIRS]:
            if was.path == new.path and was.demand != new.demand and _rules_out(new, old):
                return f"The test now expects that {phrase(new.check)}."
        return ""

    def _wait(self, old: Claim) -> str:
        """A call that is new to the test, and fails unless what was checked comes about."""
        around = terms(*(it.node for it in self.before.test.actions if _has_closure_with(it, old)))
        for action in self.new_actions:
            if terms(action.node) <= around:
                continue  # it is what is left of the closure that held the check
            calls = {part.name for part in action.node.walk() if part.kind == Kind.CALL} - {"expect", "soft"}
            if any(map(_WAITS.search, calls - self.before.written_terms)) and _is_about(action, old):
                return f"It may live on in {shortened(show(action.node))}."
        return ""

    def _rewritten(self, old: Claim) -> str:
        if not old.check.entry and show(self.before.test.node.signature) != show(self.after.test.node.signature):
            return "It is a fixture's check, and the test now asks for other fixtures."
        fresh = self.fresh[:_MOST_HEIRS]
        as_firm = sum(_is_as_firm(new, old) for new in fresh)
        is_alike = self.new_actions or any(are_related(old.terms, new.terms) for new in fresh)
        if as_firm >= MOST * min(len(self.match.lost), _MOST_HEIRS) and is_alike:
            return "The test was rewritten, and has about as many checks as before."
        root = re.split(r"[.\[)]", re.sub(r"^(len|str)\(", "", old.check.written))[0]  # a variable, and no call
        has_lost_value = root not in self.after.written_terms and root in self.before.written_terms
        is_callback_error = is_absence(old.check) and old.check.subject.kind == Kind.NAME and bool(self.new_actions)
        if has_lost_value and (is_callback_error or any(_is_as_firm(new, old) for new in self._new_checks)):
            return "The test was rewritten, and no longer has the value that was checked."
        return ""

    def _merged_branch(self, old: Claim) -> Claim | None:
        """Branches that each expected their own value may become one check that is made in all of them."""
        widened = (new for was, new in self.match.pairs[:_MOST_HEIRS] if was.check.when != new.check.when)
        as_strict = (new for new in widened if new.is_about(old) and rank(new.check) >= rank(old.check))
        return next((new for new in as_strict if implies(old.check.when, new.check.when)), None)


def _spelling(claim: Claim) -> tuple[str, Demand]:
    return claim.check.written, claim.demand


def _is_as_firm(new: Claim, old: Claim) -> bool:
    """Any two checks of a value's content count as equally firm, unless the new one only counts or sums it."""
    is_blurred = bool(lost_through(new.check.subject) - lost_through(old.check.subject)) and old.is_exact
    return rank(new.check) >= min(rank(old.check), PARTIAL) and not is_blurred


def _may_be_row_of(new: Claim, old: Claim) -> bool:
    """Whether a check with its values written out may have become one row of a table that was not worked out."""
    if (is_absence(new.check) or new.demand.expected == "0") and lost_through(new.check.subject)["items"]:
        return bool(old.calls) and old.terms <= new.terms  # `not [row for row in rows if is_wrong(row)]`
    if old.check.row is not None or "[_]" in old.subject or not old.calls:
        return False
    is_open = "[_]" in new.subject or not is_spelled_out(new.check.expected or TRUE)
    return _is_as_firm(new, old) and ("[_]" in new.demand.expected or (is_open and old.calls == new.calls))


def _rules_out(new: Claim, old: Claim) -> bool:
    """`len(rows) == 1` leaves no `rows[1]`, and `error is None` no `error.code`."""
    *owner, last = new.path
    if is_absence(new.check):
        return old.is_within(new)
    index = "".join(old.path[len(owner) :][:1]) if old.path[: len(owner)] == tuple(owner) else ""
    size = new.demand.expected if last == "#" and new.is_exact else ""
    return index.isdecimal() and size.isdecimal() and float(index) >= float(size)


def _cleans_both_sides(old: Claim, new: Claim) -> bool:
    """Whether the old expected value is still compared, but both sides now go through the same lossy call."""
    shared = lost_through(new.check.subject) & lost_through(new.check.expected)
    is_compared = "" != old.demand.expected in f"{new.subject}\n{new.demand.expected}"
    return old.is_exact and is_compared and bool(shared - lost_through(old.check.subject))


def _has_closure_with(action: Action, old: Claim) -> bool:
    place = old.check.place
    closures = (part for part in action.node.walk() if part.kind == Kind.FUNCTION)
    return action.place.path == place.path and any(it.line <= place.line <= it.end for it in closures)


def _is_about(action: Action, old: Claim) -> bool:
    said, expected = terms(action.node), old.check.expected
    names_text = expected is not None and expected.kind in (Kind.STRING, Kind.REGEX) and expected.text in said
    return names_text or is_mostly_in(terms(old.check.subject), said)
