"""Every loss that a matching shows."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from checks.core.finding import Side
from checks.masking.losses.bypassed import bypassed, ends_blindly
from checks.masking.losses.commented import ModuleAt, with_commented_out
from checks.masking.losses.deselected import Environments, deselected
from checks.masking.losses.inputs import changed_set_up, with_new_expectations
from checks.masking.losses.lenient import cut_tables, laxer_manner, lenient_helper, lenient_matcher, shortened_loops
from checks.masking.losses.loss import Loss, LossKind
from checks.masking.losses.marks import born_stopped, focused, retried, stopped
from checks.masking.losses.mocked import mocked, reimplemented
from checks.masking.losses.planted import planted, planted_in_set_up
from checks.masking.losses.redone import with_redone
from checks.masking.losses.removed_checks import Leftovers
from checks.masking.losses.removed_tests import removed_rows, removed_tests
from checks.masking.losses.replaced import Replacements
from checks.masking.losses.retry_loops import retry_loops
from checks.masking.losses.throwing_steps import removed_steps
from checks.masking.losses.toothless import ModuleOf, born_soft, checks_nothing, softened
from checks.masking.matching.claim import Profile
from checks.masking.matching.matcher import Match, Matching
from checks.masking.matching.ranks import rank
from checks.suite.condition import NEVER, Condition, either, possible

_MOST_BRANCHES = 50  # new tests beside a guarded one that are tried as its other branch


def find_losses(matching: Matching, module_at: ModuleAt, environments: Environments) -> list[Loss]:
    """`module_at` gives a parsed file, for its comments."""
    losses = list(_losses(matching, partial(module_at, Side.HEAD)))
    losses += (loss for match in matching.matches for loss in deselected(match, environments))
    return with_commented_out(with_new_expectations(with_redone(losses, matching), matching), module_at)


def _losses(matching: Matching, module_of: ModuleOf) -> Iterator[Loss]:
    by_place = defaultdict(list)
    for born in matching.born:
        by_place[_home(born)].append(born)
    for match in matching.matches:
        neighbours = by_place[_home(match.after)]
        marks = list(stopped(match.before, match.after))
        marks = marks and list(stopped(match.before, match.after, _where_branches_run(match.before, neighbours)))
        yield from marks
        if possible(match.after.counts) or not marks:
            yield from list(_of_checks(match, module_of)) or changed_set_up(match)
            yield from removed_steps(match)
        yield from focused(match.before, match.after)
        yield from retried(match.before, match.after)
        yield from retry_loops(match)
        yield from planted(match)
        yield from planted_in_set_up(match, module_of)
        yield from ends_blindly(match)
        yield from mocked(match, module_of)
        yield from softened(match, module_of)
    yield from removed_tests(matching)
    yield from born_stopped(matching.born)
    for born in matching.born:
        yield from focused(None, born)
        yield from checks_nothing(born)
        yield from born_soft(born, module_of)


def _home(profile: Profile) -> tuple[str, tuple[str, ...]]:
    """Its folder and groups. Go splits a test between two files with opposite build lines."""
    return posixpath.dirname(profile.test.path), profile.test.groups


def _of_checks(match: Match, module_of: ModuleOf) -> Iterator[Loss]:
    replacements = Replacements(match)
    for old, new in match.pairs:
        if old.where != NEVER:
            loss = bypassed(match, old, new) or reimplemented(match, old, new, module_of)
            loss = loss or replacements.loss(old, new) or lenient_helper(match, old, new)
            if loss is None or loss.kind is LossKind.CHANGED:
                loss = lenient_matcher(match, old, new) or laxer_manner(match, old, new) or loss
            yield from [loss] if loss else []
    if match.lost:
        yield from filter(None, map(Leftovers(match).loss, match.lost))
    yield from removed_rows(match)
    yield from cut_tables(match)
    yield from shortened_loops(match)


def _where_branches_run(old: Profile, born: list[Profile]) -> Condition:
    """Where new tests check each subject of an old one as strictly, as when it is split under `if` and `else`."""

    def is_branch(new: Profile) -> bool:
        ranks = {claim.path: rank(claim.check) for claim in new.own_claims}
        return all(ranks.get(claim.path, 0) >= rank(claim.check) for claim in old.own_claims)

    return either(*(new.counts for new in born[:_MOST_BRANCHES] if old.own_claims and is_branch(new)))
