"""The `spec` family: a written case, its spec and its test say the same thing."""

from collections.abc import Iterable

from checks.core.change import Change
from checks.core.roles import Role
from checks.core.rule import Family, Report
from checks.specs.paths import may_be_spec


def _has_merged_green(change: Change) -> bool:
    """Whether every change to a spec, a case or a test came through a green pull request, as in a release."""
    if not change.pull.settled or change.in_progress:
        return False
    tests, repository = set(change.changed(Role.TEST, Role.SUPPORT)), change.repository
    for commit in (commit for commit in change.commits if commit.sha not in change.pull.settled):
        parents = commit.parents or (repository.empty_tree(),)
        # A merge answers for the files that it takes from none of its parents.
        own = set.intersection(*({file.path for file in repository.differences(p, commit.sha)} for p in parents))
        if any(path in tests or "test-specs/" in path or may_be_spec(path) for path in own):
            return False
    return True


def _idle(change: Change) -> str | None:
    if change.derive(_has_merged_green):
        return "Any change to a spec or a test has already merged through a green pull request."
    if any(map(may_be_spec, change.files)):
        return None
    tests = change.changed(Role.TEST, Role.SUPPORT)
    if any(map(change.config.is_pipeline, tests)):
        return None
    if tests and any(map(may_be_spec, change.head.paths)):
        return None
    return "No spec changed, and no test that could implement one. Specs live under test-specs/."


def _notes(change: Change) -> Iterable[Report]:
    if _idle(change) is not None:
        return ()

    from checks.specs.tracing.side_by_side import notes

    return notes(change)


FAMILY = Family("spec", "A written case, its spec and its test agree.", 50, _idle, _notes)
