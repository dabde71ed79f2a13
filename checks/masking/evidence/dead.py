"""Evidence that what was lost never counted at the base, or only on old versions."""

import re
from collections.abc import Callable

from checks.core.git.hunks import Hunks
from checks.core.text import shortened
from checks.masking.evidence.evidence import Evidence
from checks.masking.losses.loss import Loss
from checks.masking.losses.toothless import ModuleOf
from checks.masking.matching.claim import Claim, Profile
from checks.masking.matching.ranks import is_spelled_out
from checks.suite.condition import ALWAYS, Condition, described, only_in_old_versions, possible
from checks.suite.matchers import always_passes
from checks.suite.model import Accepts
from checks.syntax.node import SCALARS, Kind
from checks.syntax.show import show


def never_counted(loss: Loss, base_module: ModuleOf, hunks: Callable[[str], Hunks]) -> Evidence | None:
    if loss.before is None:
        is_old_mark = loss.place.path == loss.test.path and loss.place.line not in hunks(loss.place.path).added
        if is_old_mark and loss.place.end < loss.test.place.line:
            return Evidence("Its group was switched off before.")
        return Evidence("It was commented out before.") if _was_commented_out(loss, base_module) else None
    if not possible(_where(loss)):
        return Evidence("It never ran.")
    if loss.old is None:
        return Evidence("It could only pass, or only fail.") if loss.after is None and _is_idle(loss.before) else None
    if always_passes(loss.old.check):
        return Evidence("It could not fail.")
    return Evidence("It could not pass.") if _cannot_pass(loss.old) else None


def old_versions_only(loss: Loss) -> Evidence | None:
    """What only ran on old versions of something usually goes when support for them does."""
    where = _where(loss)
    return Evidence(f"It only ran when {shortened(described(where))}.") if only_in_old_versions(where) else None


def _where(loss: Loss) -> Condition:
    if loss.old is not None or loss.before is None:
        return loss.old.where if loss.old else ALWAYS
    return loss.before.row_counts.get(show(loss.row), loss.before.counts) if loss.row else loss.before.counts


def _is_idle(profile: Profile) -> bool:
    """Whether a test does nothing, or is a placeholder that fails before it does anything."""
    checks = [claim.check for claim in profile.own_claims if possible(claim.check.when)]
    if checks:
        return all(check.accepts is Accepts.NOTHING and check.when == ALWAYS for check in checks)
    parts = (part for action in profile.test.actions if action.entry for part in action.node.walk())
    return all(part.kind in (*SCALARS, Kind.LIST) for part in parts)  # at most it gives rows, as a provider does


def _cannot_pass(claim: Claim) -> bool:
    """Two different constants, compared: a way to write a failure that is never meant to be reached."""
    check, sides = claim.check, {claim.subject, claim.demand.expected}
    are_constants = check.subject.kind in SCALARS and is_spelled_out(check.expected) and check.written in sides
    if check.accepts is Accepts.NOTHING:
        return True
    return claim.is_exact and ((are_constants and len(sides) > 1) or _is_contradicted(claim))


def _is_contradicted(claim: Claim) -> bool:
    """Whether the check on the next or the last line demands another value of the same unchanging thing."""
    if claim.check.deferred or not _is_scalar(claim) or not _only_reads(claim.check.written):
        return False
    beside = (claim.profile.by_line.get(claim.check.entry + step) for step in (-1, 1))
    return any(
        other.check.written == claim.check.written and other.where == claim.where and other.demand != claim.demand
        for other in beside
        if other is not None and _is_scalar(other) and other.row == claim.row
    )


def _is_scalar(claim: Claim) -> bool:
    return claim.is_exact and claim.check.expected is not None and claim.check.expected.kind in SCALARS


def _only_reads(written: str) -> bool:
    """`next(items)` may be 1 and then 2. A name, a field or a value's printed form may not."""
    return "(" not in re.sub(r"\b(len|str|repr|inspect|to_s|toString)\(", "", written)


def _was_commented_out(loss: Loss, base_module: ModuleOf) -> bool:
    module = base_module(loss.test.path)
    declared = re.compile(rf"(def |fn |func |fun |void |['\"]){re.escape(loss.test.name)}[('\"]")
    return module is not None and any(declared.search(comment.text) for comment in module.tree.comments)
