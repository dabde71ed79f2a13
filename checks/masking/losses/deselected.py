"""Tests that gain a marker, a title or a folder which every run of CI leaves out."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterator
from typing import TYPE_CHECKING

from checks.core.finding import Side
from checks.masking.losses.loss import Loss, LossKind, RuleId
from checks.masking.matching.matcher import Match
from checks.suite.condition import possible
from checks.suite.model import Place
from checks.syntax.show import words

if TYPE_CHECKING:
    from checks.masking.ci.environments import Environment

# The runs that take a test with some tags in a file. None where no run is seen to take the file.
Environments = Callable[[Side, str, Collection[str]], "list[Environment] | None"]
# Reading CI is slow, so a new title is looked up only if it gains or loses a word of the kind that filters name.
_LABELS = frozenset(words("slow flaky skip skipped wip manual integration e2e quarantine broken nightly smoke live"))


def deselected(match: Match, environments: Environments) -> Iterator[Loss]:
    was, now = match.before.test, match.after.test
    changed = sorted(set(was.tags) ^ set(now.tags)) or sorted(_labels_in(was.title) ^ _labels_in(now.title))
    has_moved = posixpath.dirname(was.path) != posixpath.dirname(now.path)
    if not possible(match.after.counts):
        return  # a mark stops it already
    if not (changed or has_moved) or environments(Side.HEAD, now.path, (*now.tags, now.title)) != []:
        return
    if changed and environments(Side.HEAD, now.path, (*was.tags, was.title)):
        what = f"ran before, and its tags now keep it out of every run of CI ({', '.join(changed)})."
        marker = next((node for node in now.node.decorators if node.name in changed), None)
        place = Place(now.place.path, marker.line, marker.end) if marker else now.place._replace(end=now.place.line)
        yield Loss(
            RuleId.SKIP_ADDED, LossKind.STOPPED, what, place, Side.HEAD, tuple(changed), match.before, match.after
        )
    elif has_moved and environments(Side.BASE, was.path, (*was.tags, was.title)):
        what, place = (
            "ran before, and has moved to a file that no run of CI takes.",
            now.place._replace(end=now.place.line),
        )
        yield Loss(RuleId.SKIP_ADDED, LossKind.STOPPED, what, place, Side.HEAD, ("moved",), match.before, match.after)


def _labels_in(title: str) -> set[str]:
    return {*re.findall(r"(?<!\w)[@#][a-zA-Z][\w-]*", title), *_LABELS.intersection(words(title))}
