"""Proposing which new check of a test stands in place of which old one. It only decides what they are compared with."""

import re
from functools import cache

from checks.masking.likeness import is_telling, likeness
from checks.masking.matching.claim import Claim
from checks.masking.matching.pairs import Option, best_pairs, neighbours
from checks.masking.matching.ranks import PARTIAL, is_empty, rank
from checks.masking.matching.subjects import stands_in
from checks.masking.terms import demanded, terms, words_in
from checks.suite.model import Accepts
from checks.syntax.node import EMPTY, Kind

CLOSE = 0.5  # checks of different subjects that are less close than this have nothing to do with each other
_CALLS = re.compile(r"\.(mock\.calls|calls|called|call_args_list|call_args|call_count)\b")


def propose_replacements(lost: list[Claim], fresh: list[Claim]) -> list[tuple[Claim, Claim]]:
    """Checks of one subject pair first, then those whose subjects overlap, then those that are merely alike."""
    spelling = cache(lambda claim: words_in([claim.check.written]))
    subject = cache(lambda claim: terms(claim.check.subject))
    values = cache(lambda claim: words_in(terms(*demanded(claim.check))))

    def closeness(old: Claim, new: Claim) -> float:
        subjects = max(likeness(spelling(old), spelling(new)), 0.9 * likeness(subject(old), subject(new)))
        if old.demand == new.demand and old.check.expected is not None:
            is_linked = subjects or is_telling(old.demand.expected)
            return CLOSE + 0.7 * subjects + 0.05 * likeness(subject(old), subject(new)) if is_linked else 0
        if old.demand == new.demand and old.calls and old.calls == new.calls and old.path[1:] == new.path[1:]:
            return CLOSE + 0.5 * subjects
        same_row = old.check.row is not None and old.row == new.row
        same_kind = (old.check.accepts, old.check.negated) == (new.check.accepts, new.check.negated)
        return 0.6 * subjects + 0.4 * likeness(values(old), values(new)) + 0.1 * same_row + 0.1 * same_kind

    def score(old: Claim, new: Claim) -> float:
        if new.check.light and new.check.muted and new.check.negated != old.check.negated:
            return 0  # an empty handler is no new form of a check that something throws
        if _only_counts_calls(old, new):
            return 0
        if old.is_about(new):  # a slight check may only prepare for the real one, as `is not None` does
            return closeness(old, new) + (4 if rank(new.check) >= min(rank(old.check), PARTIAL) else 2)
        return closeness(old, new) + (2 if old.overlaps(new) or names_answer(old, new) else 0)

    return best_pairs((Option(score(*pair), *pair) for pair in neighbours(lost, fresh)), CLOSE)


def names_answer(old: Claim, new: Claim) -> bool:
    """Whether a question is named after the text that was expected: `job.state == "failed"` as `is_failed(job)`."""
    if not old.is_exact or new.check.how != "truthy" or new.check.negated or old.is_about(new) or not old.path[1:]:
        return False
    answer, question = old.check.expected or EMPTY, new.check.subject
    is_named = answer.kind == Kind.STRING and set() < words_in([answer.text]) <= words_in([question.name])
    return is_named and stands_in(old.path[0], new.subject)


def _only_counts_calls(old: Claim, new: Claim) -> bool:
    """A mock's arguments give way to a count, or a count to `called`. Stored waivers know that as a removal."""
    was, now = (_CALLS.search(claim.subject) for claim in (old, new))
    if was is None or now is None or was[0] == now[0] or is_empty(old.check) or is_empty(new.check):
        return False
    if old.check.stated and old.check.stated.how == "nthcalledwith":
        return False
    asks_for_any = new.path[-1] == "calls" and new.check.accepts is Accepts.PRESENCE
    if old.path[-1] == "#":
        return old.is_exact and asks_for_any and now[0] != ".calls"
    return old.is_exact and (asks_for_any or new.path[-1] == "#")
