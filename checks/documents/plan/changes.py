"""Which faults of a plan a change answers for. Ticks, markers, rewording and moves bring no old fault back."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from checks.change import Change
from checks.documents.plan.paths import always_plan, may_be_plan
from checks.documents.plan.phases import Phase, Plan, read_plans
from checks.errors import Unreadable
from checks.finding import Finding, Unchecked
from checks.git.snapshot import Snapshot

Faults = Callable[[Phase], Iterable[Finding]]

# Past this many comparisons of wording, only equal texts count as the same.
_MOST_COMPARISONS = 250_000


class Edited(NamedTuple):
    path: str
    phase: Phase
    before: Phase | None  # the same phase at the base


class ChangedPlans(NamedTuple):
    phases: tuple[Edited, ...]
    unchecked: tuple[Unchecked, ...]


def introduced(change: Change, faults: Faults) -> Iterator[Finding]:
    """The faults of each changed phase that it did not have at the base."""
    for path, phase, before in change.derive(changed_plans).phases:
        now = list(faults(phase))
        old = [found for found in faults(before) if before.tests or not phase.tests] if before else []
        for at in unmatched([found.tokens for found in now], [found.tokens for found in old]):
            found = now[at]
            only_marker = (
                before and found.line == phase.line and (before.title, before.tests) == (phase.title, phase.tests)
            )
            if not (only_marker and found.after):
                yield found._replace(path=path, after=found.after and found.after._replace(path=path))


def unmatched(now: list[tuple[str, ...]], old: list[tuple[str, ...]]) -> list[int]:
    """Where `now` holds something that `old` did not. The last part of each is text that may have been reworded."""
    left = list(old)
    fresh = []
    for at, tokens in enumerate(now):
        if tokens in left:
            left.remove(tokens)
        else:
            fresh.append(at)
    if len(fresh) * len(left) > _MOST_COMPARISONS:
        return fresh
    for at in list(fresh):
        *kind, text = now[at]
        if twin := next((one for one in left if list(one[:-1]) == kind and _alike(one[-1], text)), None):
            left.remove(twin)
            fresh.remove(at)
    return fresh


def _alike(old: str, new: str) -> bool:
    """Whether a line is an old one, reworded a little or with a note of its progress added."""
    before, after = (set(re.findall(r"\w+", text.lower())) for text in (old, new))
    return len(before & after) >= 0.65 * len(before)


def changed_plans(change: Change) -> ChangedPlans:
    paths = [path for path in change.files if may_be_plan(path, change.config)]
    unchecked = []
    now: list[tuple[str, Phase]] = []
    for path, plan in _plans(change.head, paths).items():
        if isinstance(plan, Unreadable):
            unchecked.append(Unchecked(path, plan.reason))
        elif plan.has_fields or always_plan(path, change.config):
            unchecked += unclosed_fences(path, plan)
            now += [(path, phase) for phase in plan.phases]
    links = (path for path in paths if (entry := change.files[path].head) and not entry.is_file)
    unchecked += [Unchecked(path, _LINK) for path in links if always_plan(path, change.config)]
    plans = _plans(change.base, paths) if now else {}
    old = [(path, phase) for path, plan in plans.items() if isinstance(plan, Plan) for phase in plan.phases]
    return ChangedPlans(tuple(_paired(now, old)), tuple(unchecked))


_LINK = "It is a link, and links are not followed. Put the plan itself there."


def unclosed_fences(path: str, plan: Plan) -> list[Unchecked]:
    reason = "The code fence on line {} never closes. It was taken to end at the next heading; close it to be sure."
    return [Unchecked(path, reason.format(line)) for line in plan.unclosed]


def _plans(snapshot: Snapshot, paths: list[str]) -> dict[str, Plan | Unreadable]:
    snapshot.load(paths)
    texts, failed = {}, {}
    for path in paths:
        try:
            if (text := snapshot.text(path)) is not None:
                texts[path] = text
        except Unreadable as error:
            failed[path] = error
    return {**read_plans(texts), **failed}


def _name(path: str) -> str:
    return path.rpartition("/")[2]


# Ways to know a phase again, surest first. Those with no path find it in a plan that was moved.
_IDENTITIES: tuple[Callable[[str, Phase], object], ...] = (
    lambda path, phase: (path, phase.number, phase.title),
    lambda path, phase: (path, phase.title),
    lambda path, phase: (phase.title, phase.wording, tuple(mention.text for mention in phase.mentions)),
    lambda path, phase: (path, phase.wording or phase.number),
    lambda path, phase: (path, phase.number),
    lambda path, phase: (tuple(path.split("/")[-3:]), phase.number, phase.title),
    lambda path, phase: (_name(path), phase.number, phase.title),
    lambda path, phase: (phase.number, phase.title),
)


def _paired(now: list[tuple[str, Phase]], old: list[tuple[str, Phase]]) -> Iterator[Edited]:
    twins: dict[int, Phase] = {}
    for identity in _IDENTITIES:
        waiting: dict[object, list[tuple[str, Phase]]] = {}
        for place in reversed(old):
            waiting.setdefault(identity(*place), []).append(place)
        for at, place in enumerate(now):
            if at not in twins and (candidates := waiting.get(identity(*place))):
                twins[at] = candidates.pop()[1]
        old = [place for places in waiting.values() for place in reversed(places)]
    for at, (path, phase) in enumerate(now):
        yield Edited(path, phase, twins.get(at))
