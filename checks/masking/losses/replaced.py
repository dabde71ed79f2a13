"""Checks with another in their place: it is weaker, expects another value, or cannot be compared."""

import re
from functools import cached_property

from checks.core.text import shortened
from checks.masking.likeness import are_related, is_mostly_in
from checks.masking.losses.doubts import Doubts
from checks.masking.losses.loss import Loss, LossKind, RuleId, check_loss, row_loss
from checks.masking.losses.nudged import is_nudged, takes_more_answers
from checks.masking.losses.views import lesser_question, narrower_view
from checks.masking.matching.claim import Claim
from checks.masking.matching.implication import is_about_message
from checks.masking.matching.matcher import Match
from checks.masking.matching.ranks import Strictness, is_spelled_out
from checks.masking.matching.replacements import names_answer
from checks.masking.matching.strictness import keeps_text, strictness
from checks.masking.matching.subjects import COPIES, inputs, lost_through, shape
from checks.masking.terms import COMMON, data, demanded, terms, words_in
from checks.masking.wording import phrase
from checks.suite.model import Accepts, Check
from checks.suite.quantifiers import asked_of_an_item
from checks.syntax.node import SCALARS, Kind, is_literal
from checks.syntax.show import show
from checks.syntax.values import without_class

_MOST_PARTS = 100
_CAUGHT = re.compile(r"\w+\.(value|exception)\.")


class Replacements:
    """Compares each check of one test with the check in its place."""

    def __init__(self, match: Match) -> None:
        self.match = match

    def loss(self, old: Claim, new: Claim) -> Loss | None:
        if not old.check.light and takes_more_answers(old, new):
            loss = self._weakened(LossKind.UNKNOWN, f"it checks that {phrase(new.check)}", old, new)
            return loss._replace(doubt="That is the same only if the subject has no other values.")
        if old.key == new.key or old.check.light:
            return None
        if old.check.row is not None and self._is_other_row(old, new):
            return row_loss(self.match, old.check.row, old)._replace(kind=LossKind.REVISED, new=new)
        is_related = old.is_about(new) or old.overlaps(new) or _is_same_call(old, new)
        if names_answer(old, new) or (is_related and _asks_for_the_same(old, new)):
            loss = self._weakened(LossKind.REVISED, f"it checks that {phrase(new.check)}", old, new)
            return loss._replace(doubt="truegreen cannot tell whether that question accepts more.")
        if new.is_within(old) and self._is_split(old):
            loss = self._weakened(LossKind.UNKNOWN, "it checks the parts one by one", old, new)
            return loss._replace(doubt="Each of its values is still expected.")
        if view := lesser_question(old, new) or (is_related and narrower_view(old, new)):
            return self._weakened(LossKind.WEAKENED, f"{view}: {phrase(new.check)}", old, new)
        found = strictness(old.check, self._with_message(old, _part_about(old, new)))
        if found in (Strictness.KEPT, Strictness.CHANGED):
            return self._as_strict(found, old, new)
        if new.cannot_fail:
            return self._weakened(LossKind.WEAKENED, "that check can no longer fail", old, new)
        is_denied = new.check.negated and not (old.check.negated or old.is_about(new))  # as "has no map" after a map
        kind = LossKind.WEAKENED if found is Strictness.LOOSER and not is_denied else LossKind.REVISED
        doubt = "" if is_related or _shares_value(old, new) else "The check was rewritten."
        if found is Strictness.LOOSER:
            doubt = doubt or self._other_heir(old, new)
        now = f"it {'' if found is Strictness.OPPOSITE else 'only '}checks that {phrase(new.check)}"
        return self._weakened(LossKind.REVISED if doubt else kind, now, old, new)._replace(doubt=doubt)

    @cached_property
    def _doubts(self) -> Doubts:
        return Doubts(self.match)

    def _other_heir(self, old: Claim, new: Claim) -> str:
        """A looser check may only be the first of several new ones, as in a helper, or before a look at an error."""
        if old.check.accepts is Accepts.RAISES and old.demand.expected == new.demand.expected:
            told = (it for it in self._doubts.fresh if it.is_exact and _CAUGHT.match(it.check.written))
            return next((f"It also checks that {phrase(it.check)}." for it in told), "")
        is_slight = new.check.how == "defined" or new.check.accepts is Accepts.TYPE
        if not is_slight or old.is_about(new):
            return ""
        keeps_values = set() < data(old.check.expected) <= self.match.after.written_terms
        unread = (it for it in self._doubts.new_checks if it.is_exact and not is_spelled_out(it.check.expected))
        inside = (it for it in unread if keeps_values and it.is_within(new) and it.path[-1] != "#")
        return self._doubts.heir(old) or next((f"It also checks that {phrase(it.check)}." for it in inside), "")

    def _weakened(self, kind: LossKind, now: str, old: Claim, new: Claim) -> Loss:
        what = f"checked that {phrase(old.check)}; now {now}."
        return check_loss(RuleId.ASSERTION_WEAKENED, kind, what, self.match, old, new)

    def _as_strict(self, found: Strictness, old: Claim, new: Claim) -> Loss | None:
        was, now = old.check, new.check
        what = f"expected that {phrase(was)}; now it expects that {phrase(now)}."
        loss = check_loss(RuleId.EXPECTATION_CHANGED, LossKind.CHANGED, what, self.match, old, new)
        has_other_input = shape(was.subject) == shape(now.subject) and inputs(was.subject) != inputs(now.subject)
        is_other_subject = old.subject != new.subject and is_nudged(old, new)
        has_other_input = has_other_input or (was.written == now.written and is_other_subject)
        if found is Strictness.KEPT and has_other_input:
            if was.written == now.written:
                loss = loss._replace(what=f"checked {shortened(old.subject)}; now it checks {shortened(new.subject)}.")
            return loss._replace(tokens=(*loss.tokens, old.subject, new.subject), doubt="Only its input changed.")
        if found is Strictness.KEPT and _hides_value(old, new):
            return loss._replace(doubt="truegreen does not know which values the new matcher accepts.")
        if found is Strictness.KEPT:
            is_same = self._keeps_subject(old, new) and not is_other_subject
            return None if is_same else loss._replace(doubt="It now checks something else.")
        if self._follows_input(old, new):
            return None
        is_plain = was.expected is None or is_spelled_out(was.expected) or was.qualifier is not None
        is_same = new.path in (old.path, (*old.path, "#"))
        if is_same and (is_plain or (was.accepts is Accepts.RAISES) != (now.accepts is Accepts.RAISES)):
            return loss
        is_respelled = not is_spelled_out(was.expected) or not is_spelled_out(now.expected)
        if is_respelled and self._keeps_subject(old, new) and data(*demanded(was)) <= new.profile.all_terms:
            doubt = "The new value may be the old one in other words."
            return loss._replace(doubt=doubt) if is_nudged(old, new) else None
        return loss._replace(doubt="Its input changed too." if old.is_about(new) else "The check was rewritten.")

    def _is_split(self, old: Claim) -> bool:
        """Whether each of several values of a whole now has an exact check of its own, as a mock's arguments may."""
        values = data(old.check.expected)
        parts = (
            new
            for new in self.match.after.claims[:_MOST_PARTS]
            if new.is_exact and new.is_within(old) and not new.check.how
        )
        pieces = (data(new.check.expected) for new in parts)
        return len(values) > 1 and values <= set[str]().union(*(piece for piece in pieces if piece < values))

    def _keeps_subject(self, old: Claim, new: Claim) -> bool:
        """Whether the test still makes the call that gave the checked value, with the same data."""
        known = new.profile.all_terms
        if not (old.is_about(new) or known.issuperset(inputs(old.check.subject))):
            return False
        if old.subject in new.subject and new.check.subject.kind == Kind.CALL and _is_seen_through(old, new):
            return False
        if not old.calls or old.calls[0] in known or old.calls[0] in COMMON:
            return True
        # Another way to ask the same object, as `page.locator("h1").text` is after `page.textContent("h1")`.
        spelled = words_in(terms(old.check.subject) - data(old.check.subject) - {old.path[0]})
        return old.path[0] == new.path[0] and not spelled.isdisjoint(words_in(new.path[1:]))

    def _follows_input(self, old: Claim, new: Claim) -> bool:
        """Whether the test expects back what it feeds in, and both changed alike, as when a host name is replaced."""
        was, now = (words_in(data(*demanded(claim.check))) for claim in (old, new))
        if not (was - now and now - was):
            return False
        fed, feeds = self._fed
        return was - now <= fed - feeds and now - was <= feeds - fed

    @cached_property
    def _fed(self) -> tuple[set[str], set[str]]:
        before, after = (
            words_in(data(*(it.node for it in test.actions), *(it.subject for it in test.checks)))
            for test in (self.match.before.test, self.match.after.test)
        )
        return before, after

    def _is_other_row(self, old: Claim, new: Claim) -> bool:
        """Whether a row has made way for one that has nothing in common with it, so that the count stays the same."""
        was, now = old.check.row, new.check.row
        if was is None or now is None or not (was.kids and is_literal(was) and is_literal(now)):
            return False
        stays = old.row in self._still_checked or old.path in self._still_checked
        is_unlike = not are_related(words_in(terms(was)), words_in(terms(now))) and old.demand != new.demand
        return is_unlike and not stays and old.check.written == new.check.written

    @cached_property
    def _still_checked(self) -> set[object]:
        return {key for claim in self.match.after.claims for key in (claim.row, claim.path)}

    def _with_message(self, old: Claim, new: Claim) -> Check:
        """An error's message may have a check of its own now."""
        if new.check.accepts is not Accepts.RAISES or new.check.qualifier is not None:
            return new.check
        texts = [claim.check.expected for claim in self.match.fresh if is_about_message(claim)]
        best = max(texts, key=lambda text: keeps_text(old.check.qualifier, text), default=None)
        return new.check._replace(qualifier=best)


def _part_about(old: Claim, new: Claim) -> Claim:
    """What a check of a whole value asks of the field that the old check was about, if it names that."""
    part = new
    while old.is_within(part) and (inner := part.parts.get(old.path[len(part.path)])):
        part = inner
    return part if part.path == old.path else new


def _is_same_call(old: Claim, new: Claim) -> bool:
    """Whether two subjects differ only in their input, or are searches that ask about one field."""
    was, now = ({show(it.subject) for it in asked_of_an_item(side.check.subject)} for side in (old, new))
    return bool(was & now) or (bool(old.calls) and shape(old.check.subject) == shape(new.check.subject))


def _hides_value(old: Claim, new: Claim) -> bool:
    """Whether an exact value has made way for an unknown matcher that is not given it, as `toBeNumber()` is."""
    is_unknown = old.is_exact and old.path == new.path and new.check.accepts is Accepts.CUSTOM
    has_value = data(old.check.expected) <= {"", "0", *data(new.check.expected)}
    return is_unknown and (not has_value or "any" in new.check.how)


def _is_seen_through(old: Claim, new: Claim) -> bool:
    """Whether an exact check's subject now goes through a call that may clean it up, as `.strip()` does."""
    call = new.check.subject
    is_known = call.name in (old.check.subject.name, *COPIES) or lost_through(call) != lost_through(old.check.subject)
    return old.is_exact and bool(old.calls) and not is_known


def _asks_for_the_same(old: Claim, new: Claim) -> bool:
    """Whether a comparison has become a question that names what was expected: `mode == FAST` as `mode.is_fast()`."""
    expected, subject = old.check.expected, new.check.subject
    if expected is None or expected.kind in (*SCALARS, Kind.LIST, Kind.MAP) or old.check.negated or new.check.negated:
        return False
    expected = without_class(expected)
    named = words_in([expected.name] if expected.kind == Kind.ATTR else terms(expected))
    is_question = new.check.how == "truthy" and subject.kind == Kind.CALL and not new.cannot_fail
    return is_question and set() < named <= words_in([new.subject.replace(old.subject, "")])


def _shares_value(old: Claim, new: Claim) -> bool:
    """Whether a check of another subject asks for some of what the old one did, and so is about the same thing."""
    was, now = (words_in(terms(*demanded(claim.check))) for claim in (old, new))
    return old.check.accepts is new.check.accepts is Accepts.RAISES or bool(now and is_mostly_in(now, was))
