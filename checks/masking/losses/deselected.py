"""Tests that gain a marker or a tag which every run of CI leaves out."""

from collections.abc import Callable, Collection, Iterator
from typing import TYPE_CHECKING

from checks.core.finding import Side
from checks.masking.losses.loss import Loss, LossKind, RuleId
from checks.masking.matching.matcher import Match
from checks.suite.model import Place

if TYPE_CHECKING:
    from checks.masking.ci.environments import Environment

# The runs that take a test with some tags in a file. None where no run is seen to take the file.
Environments = Callable[[Side, str, Collection[str]], "list[Environment] | None"]


def deselected(match: Match, environments: Environments) -> Iterator[Loss]:
    was, now = match.before.test, match.after.test
    changed = sorted(set(was.tags) ^ set(now.tags))
    if changed and environments(Side.HEAD, now.path, now.tags) == [] and environments(Side.HEAD, now.path, was.tags):
        what = f"ran before, and its tags now keep it out of every run of CI ({', '.join(changed)})."
        marker = next((node for node in now.node.decorators if node.name in changed), None)
        place = Place(now.place.path, marker.line, marker.end) if marker else now.place._replace(end=now.place.line)
        yield Loss(
            RuleId.SKIP_ADDED, LossKind.STOPPED, what, place, Side.HEAD, tuple(changed), match.before, match.after
        )
