"""Why a check with nothing in its place may not be lost after all. Each reason lowers its finding to a warning."""

import re
from collections import Counter
from functools import cached_property

from checks.core.text import shortened
from checks.masking.likeness import MOST, are_related, is_mostly_in, is_short
from checks.masking.matching.claim import Claim
from checks.masking.matching.matcher import Match
from checks.masking.matching.ranks import PARTIAL, is_absence, is_spelled_out, rank
from checks.masking.matching.subjects import lost_through, stands_in
from checks.masking.terms import data, demanded, terms, words_in
from checks.masking.wording import phrase
from checks.suite.model import Accepts, Action, Readings
from checks.suite.quantifiers import asked_of_an_item
from checks.syntax.node import EMPTY, LOOP_RAN_OUT, Kind
from checks.syntax.show import show

MOST_HEIRS = 100  # new checks and statements of one test that each lost check is held against
PRECONDITION = "It only made sure of a value that a helper goes on to use."
_WHOLE_VALUES = (Kind.LIST, Kind.MAP, Kind.CALL)
_TEXTS = (Kind.STRING, Kind.REGEX, Kind.TEMPLATE)
_WAITS = re.compile(r"wait|until|poll|ensure|check|verif|validate|assert|expect|require|must|(find|get)(All)?By", re.I)


class Doubts:
    """What is new in one test, held against each check that it lost."""

    def __init__(self, match: Match) -> None:
        self.match = match
        self.before, self.after = match.before, match.after
        firm = [claim for claim in match.fresh if not (claim.cannot_fail or claim.check.light)][:MOST_HEIRS]
        self.fresh = [] if _only_if_it_throws(match) else firm

    def about(self, old: Claim) -> str:
        """The first reason, as a sentence, or nothing."""
        if old.check.readings is Readings.ITSELF:
            return "It compared a value with itself."
        if is_precondition(old):
            return PRECONDITION
        reasons = (self._twin, self.heir, self._sized, self._moot, self._wait, self._rewritten, self._misread)
        return next(filter(None, (reason(old) for reason in reasons)), "")

    @cached_property
    def new_actions(self) -> list[Action]:
        done = {show(action.node) for action in self.before.test.actions}
        return [action for action in self.after.test.actions if show(action.node) not in done][:MOST_HEIRS]

    @cached_property
    def new_checks(self) -> dict[Claim, set[str]]:
        """Each new or changed check, with the words that it gained."""
        changed = [(old, new) for old, new in self.match.pairs if old.spelling != new.spelling][:MOST_HEIRS]
        grown = {new: words_in(new.terms) - words_in(old.terms) for old, new in changed}
        return {new: words_in(new.terms) for new in self.fresh} | grown

    def heir(self, old: Claim) -> str:
        """A new check, or one that has grown, that may have taken this one in."""
        heirs = (new for new, gained in self.new_checks.items() if _may_take_in(new, gained, old))
        return next((f"It may live on in the new check that {phrase(new.check)}." for new in heirs), "")

    def _twin(self, old: Claim) -> str:
        """Two lines may differ only in what is not read, such as the `b` of a byte string, or a cast."""
        twin = self._kept.get((old.key, old.check.written, old.moment))
        is_respelled = twin is not None and twin.check.source != old.check.source
        return "A check that stays reads the same, but is written otherwise." if is_respelled else ""

    @cached_property
    def _kept(self) -> dict[object, Claim]:
        return {(old.key, old.check.written, old.moment): old for old, _ in self.match.pairs}

    def _sized(self, old: Claim) -> str:
        """A length that a comparison with so many items fixes too, as does Python's `[row] = rows`."""
        size, whole = old.demand.expected, show(old.check.subject.last)
        pairs = [(new.check.expected, new.subject) for new in self.new_checks if new.is_exact]
        if old.check.place.path.endswith(".py"):
            pairs += [(it.node.target, show(it.node.value)) for it in self.new_actions if it.node.kind == Kind.ASSIGN]
        sized = (of for items, of in pairs if items and items.kind == Kind.LIST and str(len(items.kids)) == size)
        is_fixed = old.path[-1] == "#" and any(stands_in(whole, it) and "filter" not in it for it in sized)
        return "The test now takes that many items from it." if is_fixed else ""

    def _moot(self, old: Claim) -> str:
        """A check of an item or a field, where the test now expects a shorter list, or nothing at all."""
        for was, new in self.match.pairs[:MOST_HEIRS]:
            if was.path == new.path and was.demand != new.demand and _rules_out(new, old):
                return f"The test now expects that {phrase(new.check)}."
        return ""

    def _wait(self, old: Claim) -> str:
        """A call that is new to the test, and fails unless what was checked comes about."""
        if any(new.subject == LOOP_RAN_OUT for new in self.fresh) and old.terms <= self.after.all_terms:
            return "It may live on in a loop that fails when it runs out."
        around = terms(*(it.node for it in self.before.test.actions if _has_closure_with(it, old)))
        for action in self.new_actions:
            if terms(action.node) <= around:
                continue  # it is what is left of the closure that held the check
            named = (part for part in action.node.walk() if part.kind in (Kind.CALL, Kind.PAIR, Kind.KEYWORD))
            used = (it for it in named if it.kind == Kind.CALL or not it.value.is_a(Kind.CONSTANT, "false"))
            calls = {it.name or (it.key if it.kind == Kind.PAIR else it).text for it in used} - {"expect", "soft"}
            is_awaited = is_about(action, old) or _finds_element(action, old)
            if is_awaited and any(map(_WAITS.search, calls - self.before.written_terms)):
                return f"It may live on in {shortened(show(action.node))}."
        return ""

    def _rewritten(self, old: Claim) -> str:
        if not old.check.entry and show(self.before.test.node.signature) != show(self.after.test.node.signature):
            return "It is a fixture's check, and the test now asks for other fixtures."
        if old.check.row and terms(old.check.row) <= terms(*(table.node for table in self.after.test.unread_tables)):
            return "Its row may live on in a table that is not read row by row."
        as_firm = sum(_is_as_firm(new, old) for new in self.fresh)
        is_alike = self.new_actions or any(are_related(old.terms, new.terms) for new in self.fresh)
        if as_firm >= MOST * min(len(self.match.lost), MOST_HEIRS) and is_alike:
            return "The test was rewritten, and has about as many checks as before."
        root = re.split(r"[.\[)]", re.sub(r"^(len|str)\(", "", old.check.written))[0]  # a variable, and no call
        has_lost_value = root not in self.after.written_terms and root in self.before.written_terms
        if has_lost_value and any(_is_as_firm(new, old) for new in self.new_checks):
            return "The test was rewritten, and no longer has the value that was checked."
        is_callback_gone = self._parameters[0][root] > self._parameters[1][root]
        if is_callback_gone and (self.fresh or (is_absence(old.check) and self.new_actions)):
            return "The test was rewritten, and no longer has the callback that was given the value."
        return ""

    @cached_property
    def _parameters(self) -> list[Counter[str]]:
        """How many callbacks take each name, before and after."""
        sides = (
            (it for it in side.test.node.body.walk() if it.kind == Kind.FUNCTION) for side in (self.before, self.after)
        )
        return [Counter(name.text for callback in side for name in callback.parameters) for side in sides]

    def _misread(self, old: Claim) -> str:
        was, now = self.before.test.misread, self.after.test.misread
        may_hold_it = now != was and any(
            part.text in now for part in old.check.subject.walk() if part.kind == Kind.NAME
        )
        return "It may stand in a line that truegreen could not read." if may_hold_it else ""


def is_precondition(claim: Claim) -> bool:
    """A helper or a fake that asks whether a value is there before it uses it. The test itself asks nothing by that."""
    check, test = claim.check, claim.profile.test
    is_slight = check.accepts is Accepts.TYPE or (check.how == "defined" and not check.negated)
    return is_slight and not test.holds(check.place) and not check.is_purpose


def _only_if_it_throws(match: Match) -> bool:
    """Whether a test that demanded an error now makes all its checks in a handler, which need not run."""
    demanded_error = any(old.check.accepts is Accepts.RAISES and not old.check.negated for old in match.lost)
    return demanded_error and all("caught" in new.check.guards for new in match.fresh)


def _may_take_in(new: Claim, gained: set[str], old: Claim) -> bool:
    """`gained` are the words that the new check did not have before."""
    if new.is_exact and new.is_about(old) and old.check.accepts is Accepts.SUBSET:
        gained = words_in(new.terms)  # a whole text has taken the place of its pieces
    values = words_in(terms(*demanded(old.check)))
    is_text = (old.check.expected or EMPTY).kind == Kind.STRING
    is_same_question = new.demand == old.demand or (bool(values) and new.is_about(old))
    is_telling = not is_short("".join(values)) or (is_text and is_same_question)
    says_value = is_telling and is_mostly_in(values, gained) and _is_as_firm(new, old)
    casts = old.check.accepts is Accepts.TYPE and new.is_within(old)
    return casts or says_value or _may_be_row_of(new, old) or (bool(gained) and _gathers(new, old))


def _gathers(new: Claim, old: Claim) -> bool:
    """Whether a new check compares a whole list or object that has the old check's value, or its subject."""
    expected, is_empty = new.check.expected, (new.path[-1], new.demand.expected) == ("#", "0")
    if not new.is_exact or expected is None or not (is_empty or expected.kind in _WHOLE_VALUES):
        return False
    holds_value = bool(words_in(terms(*demanded(old.check)))) and terms(old.check.expected) <= terms(expected)
    fields = {step for claim in (old, new) for step in claim.path[1:2] if step.isidentifier()}
    has_owner = new.path[:1] == old.path[:1] and len(fields) < 2  # `result.lines` has nothing of `result.error`
    return holds_value or has_owner or stands_in(new.check.written, old.check.written)


def _is_as_firm(new: Claim, old: Claim) -> bool:
    """Any two checks of a value's content count as equally firm, unless the new one only counts or sums it."""
    is_blurred = bool(lost_through(new.check.subject) - lost_through(old.check.subject, old.check.expected))
    is_search = old.check.accepts is Accepts.SUBSET and bool(asked_of_an_item(new.check.subject))
    return is_search or (rank(new.check) >= min(rank(old.check), PARTIAL) and not (is_blurred and old.is_exact))


def _may_be_row_of(new: Claim, old: Claim) -> bool:
    """Whether a check with its values written out may have become one row of a table that was not worked out."""
    if (is_absence(new.check) or new.demand.expected == "0") and lost_through(new.check.subject)["items"]:
        return bool(old.calls) and old.terms <= new.terms  # `not [row for row in rows if is_wrong(row)]`
    if old.check.row is not None or "[_]" in old.subject or not old.calls:
        return False
    is_open = "[_]" in new.subject or (new.is_exact and not is_spelled_out(new.check.expected))
    return _is_as_firm(new, old) and ("[_]" in new.demand.expected or (is_open and old.calls == new.calls))


def _rules_out(new: Claim, old: Claim) -> bool:
    """`len(rows) == 1` leaves no `rows[1]`, `error is None` no `error.code`, and no call no arguments."""
    *owner, last = new.path
    if is_absence(new.check):
        return old.is_within(new)
    index = "".join(old.path[len(owner) :][:1]) if old.path[: len(owner)] == tuple(owner) else ""
    size = new.demand.expected if last == "#" and new.is_exact else ""
    return index.isdecimal() and size.isdecimal() and float(index) >= float(size)


def _has_closure_with(action: Action, old: Claim) -> bool:
    place = old.check.place
    closures = (part for part in action.node.walk() if part.kind == Kind.FUNCTION)
    return action.place.path == place.path and any(it.line <= place.line <= it.end for it in closures)


def _finds_element(action: Action, old: Claim) -> bool:
    """`findByText("Paid")` asks for the element that `getByText("Paid")` was seen to give."""
    is_shown = old.check.how in ("visible", "defined") or old.check.subject.name in ("is_displayed", "isDisplayed")
    return is_shown and not old.check.negated and set() < data(old.check.subject) <= data(action.node)


def is_about(action: Action, old: Claim) -> bool:
    said, expected = terms(action.node), old.check.expected
    names_text = expected is not None and expected.kind in _TEXTS and terms(expected) <= said
    return names_text or is_mostly_in(terms(old.check.subject), said)
