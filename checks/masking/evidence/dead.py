"""Evidence that what was lost never counted at the base, or only on old versions."""

import re

from checks.core.text import shortened
from checks.masking.evidence.evidence import Evidence
from checks.masking.losses.loss import Loss
from checks.masking.losses.toothless import ModuleOf
from checks.masking.matching.claim import Claim, Profile
from checks.masking.matching.strictness import is_spelled_out
from checks.suite.condition import ALWAYS, Condition, described, only_in_old_versions, possible
from checks.suite.matchers import always_passes
from checks.syntax.node import SCALARS
from checks.syntax.show import show


def never_counted(loss: Loss, base_module: ModuleOf) -> Evidence | None:
    if loss.before is None:
        return Evidence("It was commented out before.") if _was_commented_out(loss, base_module) else None
    if not possible(_where(loss)):
        return Evidence("It never ran.")
    if loss.old is None:
        return Evidence("It did nothing.") if loss.after is None and _does_nothing(loss.before) else None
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


def _does_nothing(profile: Profile) -> bool:
    return not profile.own_claims and not any(action.entry for action in profile.test.actions)


def _cannot_pass(claim: Claim) -> bool:
    """Two different constants, compared: a way to write a failure that is never meant to be reached."""
    check, sides = claim.check, {claim.subject, claim.demand.expected}
    are_constants = check.subject.kind in SCALARS and is_spelled_out(check.expected) and check.written in sides
    return claim.is_exact and are_constants and len(sides) > 1


def _was_commented_out(loss: Loss, base_module: ModuleOf) -> bool:
    module = base_module(loss.test.path)
    declared = re.compile(rf"(def |fn |func |fun |void |['\"]){re.escape(loss.test.name)}[('\"]")
    return module is not None and any(declared.search(comment.text) for comment in module.tree.comments)
