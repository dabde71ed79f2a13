"""Checks that are soft with no defect named, and new tests that check nothing."""

import re
from collections.abc import Callable, Iterator

from checks.core.finding import Side
from checks.core.tickets import tickets
from checks.masking.losses.loss import Loss, LossKind, RuleId
from checks.masking.matching.claim import Claim, Profile
from checks.masking.matching.matcher import Match
from checks.masking.wording import phrase, token
from checks.suite.condition import possible
from checks.suite.scope import Module

ModuleOf = Callable[[str], Module | None]

_DEFECT = re.compile(r"known[ -]defects?\W(.*)", re.IGNORECASE)


def softened(match: Match, module_of: ModuleOf) -> Iterator[Loss]:
    for old, new in match.pairs:
        if not old.check.soft:
            yield from _soft(match.before, old, new, module_of)
    had, has = (sum(check.soft for check in it.test.checks) for it in (match.before, match.after))
    for new in match.fresh if has > had else ():
        yield from _soft(match.before, None, new, module_of)


def born_soft(born: Profile, module_of: ModuleOf) -> Iterator[Loss]:
    for new in born.claims if any(check.soft for check in born.test.checks) else ():
        yield from _soft(None, None, new, module_of)


def checks_nothing(born: Profile) -> Iterator[Loss]:
    test = born.test
    can_fail = any(not (it.cannot_fail or it.check.muted) and possible(it.check.when) for it in born.claims)
    is_to_do = not (test.checks or test.actions or test.node.line)
    if not can_fail and not is_to_do and possible(test.runs):
        what = "is new, and " + ("none of its checks can fail." if test.checks else "checks nothing.")
        yield Loss(RuleId.NO_ASSERTION, LossKind.FAULT, what, test.place, Side.HEAD, (born.body,), None, born)


def _soft(before: Profile | None, old: Claim | None, new: Claim, module_of: ModuleOf) -> Iterator[Loss]:
    check = new.check
    if check.soft and not _names_defect(new, module_of(check.place.path)):
        what = f"{'now checks' if old else 'checks'} softly that {phrase(check)}, and names no known defect."
        rule, tokens = RuleId.SOFT_WITHOUT_DEFECT, (token(check),)
        yield Loss(rule, LossKind.FAULT, what, check.place, Side.HEAD, tokens, before, new.profile, old, new)


def _names_defect(claim: Claim, module: Module | None) -> bool:
    """The comment may stand on the check, above it and its soft neighbours, or above the whole test."""
    if module is None:
        return False
    place, test_place = claim.check.place, claim.profile.test.place
    lines = {place.line, place.end}
    for start in (place.line, *([test_place.line] if test_place.path == place.path else [])):
        for comment in reversed(module.tree.comments):
            if comment.end < start:
                between = module.lines[comment.end : start - 1]
                if not all("soft" in line or "check." in line for line in between if line):
                    break
                start = comment.line
                lines.add(start)
    said = (comment.text for comment in module.tree.comments if comment.line in lines)
    return any(tickets(found) for text in said for found in _DEFECT.findall(text))
