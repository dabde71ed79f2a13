"""What became of the checks that have a successor: bypassed, weakened, or given another value."""

import re
from collections.abc import Iterator

from checks.core.text import shortened
from checks.masking.compare.claim import Claim
from checks.masking.compare.dropped import row_loss
from checks.masking.compare.marks import narrowing
from checks.masking.compare.matching import Matching
from checks.masking.compare.phrasing import phrase
from checks.masking.compare.strength import Shift, is_fixed, keeps_text, shift
from checks.masking.compare.subjects import blurring, stands_in
from checks.masking.loss import Harm, Loss
from checks.masking.vocabulary import likeness, share, terms, words_in
from checks.suite.condition import CI, SYSTEM, both, described, either, implies, negation, possible, variables
from checks.suite.model import Accepts, Check
from checks.syntax.node import SCALARS, Node, is_literal
from checks.syntax.show import show


def altered(matching: Matching) -> Iterator[Loss]:
    for old, new in matching.kept:
        if loss := _bypassed(matching, old, new) or _shifted(matching, old, new):
            yield loss


def _bypassed(matching: Matching, old: Claim, new: Claim) -> Loss | None:
    was, now = old.check, new.check
    if now.muted:
        return matching.loss(Harm.BYPASSED, f"can no longer fail on {phrase(was)}: {now.muted}.", old, new)
    if was.when == now.when or was.light or now.light:
        return None
    if was.guards == now.guards and possible(now.when) and not {SYSTEM, CI} & variables(now.when) - variables(was.when):
        return None  # the same guards, over other values
    rivals = (new, *(claim for claim in matching.fresh if claim.is_about(new) and claim.is_as_strict_as(old)))
    reached = either(*(claim.check.when for claim in rivals), negation(matching.after.runs))
    doubt = narrowing(both(matching.before.counts, was.when), reached)
    if doubt is None:
        return None
    if _only_leaves_on_success(old, new):
        doubt = "The way round it may be taken only when the check would pass."
    elif _has_other_branch(matching, old, new):
        doubt = "Where it is not made, the test now makes other exact checks."
    what = f"never reaches its check that {phrase(was)}."
    if possible(now.when):
        what = f"checks that {phrase(was)} only when {shortened(described(now.when), 120)}."
    loss = matching.loss(Harm.BYPASSED, what, old, new, doubt)
    return loss._replace(when=negation(now.when), tokens=(*loss.tokens, described(now.when)))


def _has_other_branch(matching: Matching, old: Claim, new: Claim) -> bool:
    firm = (Accepts.EXACT, Accepts.RAISES)
    others = [c for c in matching.fresh if c.check.accepts in firm and not (c.is_useless or c.check.negated)]
    branches = [c.check.when for c in others if c.is_live and c.row == new.row and c.check.guards != old.check.guards]
    return implies(old.check.when, either(new.check.when, *branches))


def _only_leaves_on_success(old: Claim, new: Claim) -> bool:
    """Whether the new guards are exits that ask what the check asks, as in a polling loop."""

    def asks_the_same(guard: str) -> bool:
        test = guard.removeprefix("not ")
        plain = test != guard and not re.search(r"not |!=|[<>]| or ", test)
        return plain and stands_in(new.check.written, test) and stands_in(new.demand[3], test)

    added = [guard for guard in new.check.guards if guard not in old.check.guards]
    return bool(added) and not new.check.negated and all(map(asks_the_same, added))


def _shifted(matching: Matching, old: Claim, new: Claim) -> Loss | None:
    if old.key == new.key or old.check.light:
        return None
    was, now = old.check, _with_message(matching, old, new)
    if now.how == "truthy" and new.is_within(old) and old.demand[3] in map(show, now.subject.arguments):
        return None  # the same question, asked through another method
    if _is_other_row(matching, old, new):
        return row_loss(matching, old.check.row or was.subject, old)._replace(successor=now)
    related = old.is_about(new) or old.overlaps(new)
    if related and (view := _narrower_view(matching, old, new)):
        return matching.loss(Harm.WEAKENED, f"checked that {phrase(was)}; now {view}: {phrase(now)}.", old, new)
    moved = shift(was, now)
    if moved in (Shift.LOOSER, Shift.FLIPPED):
        what = f"it {'only ' * (moved is Shift.LOOSER)}checks that {phrase(now)}"
        what = "that check can no longer fail" if new.is_useless else what
        doubt = "" if related or new.is_useless or _shares_value(old, new) else "The check was rewritten."
        if was.accepts is Accepts.RAISES and any(c.demand[3] == old.demand[3] != "" for c in matching.fresh):
            doubt = "Its type may have a check of its own now."
        doubt = "The bounds are computed, and may be tight." if _is_bracketed(matching, old, new) else doubt
        return matching.loss(Harm.WEAKENED, f"checked that {phrase(was)}; now {what}.", old, new, doubt)
    if moved is Shift.CHANGED and old.is_about(new):
        what = f"expected that {phrase(was)}; now it expects that {phrase(now)}."
        if old.path == new.path and (was.expected is None or is_fixed(was.expected) or was.qualifier is not None):
            return matching.loss(Harm.BENT, what, old, new)
        if is_fixed(was.expected) and is_fixed(now.expected):
            return matching.loss(Harm.BENT, what, old, new, "Its input changed too.")
    return None


def _is_other_row(matching: Matching, old: Claim, new: Claim) -> bool:
    """Whether a row has made way for one that has nothing in common with it, so that the count stays the same."""
    was, now = old.check.row, new.check.row
    if was is None or now is None or not (was.kids and is_literal(was) and is_literal(now)):
        return False
    stays = any(claim.row == old.row or claim.path == old.path for claim in matching.claims)
    unlike = likeness(words_in(terms(was)), words_in(terms(now))) < 0.3 and old.demand != new.demand
    return unlike and not stays and old.check.written == new.check.written


def _with_message(matching: Matching, old: Claim, new: Claim) -> Check:
    """An error's message may have a check of its own now."""
    if new.check.accepts is not Accepts.RAISES or new.check.qualifier is not None:
        return new.check
    texts = (claim.check.expected for claim in matching.fresh if claim.is_about_message)
    return new.check._replace(qualifier=next((text for text in texts if keeps_text(old.check.qualifier, text)), None))


def _narrower_view(matching: Matching, old: Claim, new: Claim) -> str:
    """How a comparison that is still exact has come to see less."""
    was, now = old.check, new.check
    if was.accepts not in (Accepts.EXACT, Accepts.NEAR) or was.negated or was.accepts is not now.accepts:
        return ""
    blur = blurring(was, now, (action.node for action in matching.before.actions))
    if blur and new.demand[3] != "0" and not blurring(now, was):
        return f"it sees the value only through {blur}"
    return "it checks only a part" if new.is_within(old) and _is_part(was.expected, now.expected) else ""


def _is_part(whole: Node | None, part: Node | None) -> bool:
    """Whether a new expected value is a piece of the old one, or the same piece of the same value."""
    if whole is None or part is None or show(whole) == show(part):
        return False
    return show(part) in show(whole) if whole.kind not in SCALARS and is_fixed(whole) else show(whole) in show(part)


def _shares_value(old: Claim, new: Claim) -> bool:
    was, now = old.traits[2], new.traits[2]
    return old.check.accepts is new.check.accepts is Accepts.RAISES or bool(now and share(now, was) >= 0.8)


def _is_bracketed(matching: Matching, old: Claim, new: Claim) -> bool:
    """Whether a value now lies between two others that the test works out, such as two readings of a clock."""
    bounds = [c for c in matching.claims if c.check.accepts is Accepts.BOUND and not is_fixed(c.check.expected)]
    if old.check.accepts is Accepts.BOUND or new not in bounds:
        return False
    sides = {new.subject, new.demand[3]}
    return any(other is not new and sides & {other.subject, other.demand[3]} for other in bounds)
