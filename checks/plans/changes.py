"""Which faults of a plan a change answers for. Ticks, markers, rewording and moves bring no old fault back."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from checks.core.change import Change
from checks.core.finding import Finding, Unchecked
from checks.core.new_faults import newly_unreadable, paired
from checks.core.rule import Faults, rules_about
from checks.markdown import parse as markdown
from checks.plans.paths import always_plan, may_be_plan
from checks.plans.phases import Phase, parse_plan

# Past this many comparisons of wording, only equal texts count as the same.
_MOST_COMPARISONS = 250_000
_KEPT_WORDS = 0.65  # about two in three of a line's words outlast a light rewording
_LINK = "It is a link, and links are not followed. Put the plan itself there."


class ChangedPlans(NamedTuple):
    change: Change
    phases: list[tuple[Phase, Phase | None]]  # each with the same phase at the base
    unchecked: list[Unchecked]
    unreadable: dict[str, str]  # the plans that this change makes or adds unreadable, with the reason


def _introduced(plans: ChangedPlans, faults: Faults[Phase]) -> Iterator[Finding]:
    """The faults of each changed phase that it did not have at the base."""
    for phase, before in plans.phases:
        now = list(faults(phase))
        # A phase that only now becomes a test phase answers for all that it holds.
        old = list(faults(before)) if before and (before.tests or not phase.tests) else []
        same_title = before is not None and (before.title, before.tests) == (phase.title, phase.tests)
        for at in unmatched([found.tokens for found in now], [found.tokens for found in old]):
            quotes_heading = now[at].line == phase.line and bool(now[at].tokens[-1])
            if not (same_title and quotes_heading):  # else the words are those of a new status marker
                yield now[at]


phase_rule = rules_about(Phase, _introduced)


def unmatched(now: list[tuple[str, ...]], old: list[tuple[str, ...]]) -> list[int]:
    """The indexes of the entries of `now` that `old` lacks. An entry's last part is text, and may be reworded."""
    spare = Counter(old)
    fresh = []
    for at, tokens in enumerate(now):
        spare[tokens] -= 1
        if spare[tokens] < 0:
            fresh.append(at)
    left = list(spare.elements())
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
    return len(before & after) >= _KEPT_WORDS * len(before)


def changed_plans(change: Change) -> ChangedPlans:
    paths = [path for path in change.files if may_be_plan(path, change.config)]
    head = markdown.read_files(parse_plan, change.head, paths)
    unchecked = [Unchecked(path, reason) for path, reason in head.unreadable.items()]
    now: list[Phase] = []
    for path, plan in head.read.items():
        if plan.has_fields or always_plan(path, change.config):
            unchecked += markdown.unclosed_fences(path, plan.unclosed)
            now += plan.phases
    links = (path for path in paths if (entry := change.files[path].head) and not entry.is_file)
    unchecked += [Unchecked(path, _LINK) for path in links if always_plan(path, change.config)]
    base = markdown.read_files(parse_plan, change.base, paths if now or head.unreadable else ())
    twins, _ = paired(now, [phase for plan in base.read.values() for phase in plan.phases], _IDENTITIES)
    unreadable = {
        path: reason
        for path, reason in newly_unreadable(change, head.unreadable, base.unreadable).items()
        if always_plan(path, change.config) or (path in base.read and base.read[path].has_fields)
    }
    return ChangedPlans(change, list(zip(now, twins, strict=True)), unchecked, unreadable)


# Those with no path find a phase in a plan that was moved.
_IDENTITIES: tuple[Callable[[Phase], Hashable], ...] = (
    lambda phase: (phase.path, phase.number, phase.title),
    lambda phase: (phase.path, phase.title),
    lambda phase: (phase.title, phase.wording, tuple(mention.text for mention in phase.mentions)),
    lambda phase: (phase.path, phase.wording or phase.number),
    lambda phase: (phase.path, phase.number),
    lambda phase: (tuple(phase.path.split("/")[-3:]), phase.number, phase.title),
    lambda phase: (phase.path.rpartition("/")[2], phase.number, phase.title),
    lambda phase: (phase.number, phase.title),
)
