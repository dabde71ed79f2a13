"""Finding each run of the base at the head, through renamed jobs, moved workflows and reshaped matrices."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from checks.ci.model import LINT, OTHER, UNKNOWN, Gap, Lane, Lanes, Origin, Run


class Pair(NamedTuple):
    old: Run
    twin: Run | None  # what the very run became
    heirs: list[Run]  # the runs of the lanes that its lane became
    survives: bool  # its lane is still there, on the same versions

    def is_near(self, run: Run) -> bool:
        """Whether a run is on a system where it can make up for the old one."""
        return self.old.lane.system in ("", run.lane.system) or not self.survives


def signature(run: Run) -> tuple[object, ...]:
    return run.tool, run.folder, run.words, run.gates, *(option.key for option in run.options)


class Pairing:
    def __init__(self, base: Lanes, head: Lanes, asked: Iterable[Lane] | None = None) -> None:
        """`asked` are the lanes of the base to account for, if not all."""
        self._asked = list(base if asked is None else asked)
        self.base = base
        self.head = head
        self._known = {lane: set(map(signature, runs)) for lane, runs in base.items()}
        self._jobs = {(lane.path, lane.job) for lane in base}
        self._born = [lane for lane in head if lane not in base]

    def pairs(self) -> Iterable[Pair]:
        """Each run that could fail the base, and that the head does not have just as it was."""
        for lane in self._asked:
            runs = self.base[lane]
            kept = {(signature(run), run.holes == ()) for run in self.head.get(lane, [])}
            altered = [
                run
                for run in runs
                if run.gates and run.tool != UNKNOWN and (signature(run), run.holes == ()) not in kept
            ]
            for old in altered:
                lanes, survives = self._successors(old)
                heirs = [run for each in lanes for run in self.head[each]]
                # Of the legs that a job has grown, the one that is no more lenient carries the run on.
                twin = max(
                    self.twins(old),
                    key=lambda run: (survives and run.gates and run.attempts <= old.attempts, _likeness(old, run)),
                    default=None,
                )
                yield Pair(old, twin, heirs, survives)

    def twins(self, old: Run) -> list[Run]:
        """In each lane that a run's lane became, the runs that are most like it."""
        others = self._known[old.lane] - {signature(old)}
        found = []
        for lane in self._successors(old)[0]:
            alike = [run for run in self.head[lane] if _alike(old, run) and signature(run) not in others]
            best = max((_likeness(old, run) for run in alike), default=None)
            found += [run for run in alike if _likeness(old, run) == best]
        return found

    def is_unaltered(self) -> bool:
        return not any(True for among in (self, self.after_merge()) for _ in among.pairs())

    def after_merge(self) -> "Pairing":
        """The jobs that run only after a merge or on a schedule, as if they ran on every change."""

        def early(lanes: Lanes) -> Lanes:
            return {
                lane: [
                    run._replace(holes=tuple(hole for hole in run.holes if hole.gap is not Gap.LATE)) for run in runs
                ]
                for lane, runs in lanes.items()
            }

        late = [lane for lane, runs in self.base.items() if any(run.hole and run.hole.gap is Gap.LATE for run in runs)]
        return Pairing(early(self.base), early(self.head), late) if late else Pairing({}, {})

    @cached_property
    def gating(self) -> list[Run]:
        return [run for runs in self.head.values() for run in runs if run.gates and run.tool != LINT]

    def peers(self, old: Run) -> list[Run]:
        """The head's runs that could stand in for one. What CI ran, only CI can take over."""
        local = not old.in_ci
        return [run for run in self.gating if local or run.in_ci]

    def is_fresh(self, run: Run) -> bool:
        return signature(run) not in self._known.get(run.lane, ())

    def _successors(self, old: Run) -> tuple[list[Lane], bool]:
        lane = old.lane
        if lane in self.head or lane.origin is not Origin.SERVICE:
            return [lane] * (lane in self.head), lane in self.head
        same_job = [each for each in self._born if each.same_job(lane)]
        renamed = [
            each
            for each in self._born
            if each.origin is Origin.SERVICE
            and (each.path, each.job) not in self._jobs
            and any(_alike(old, run) for run in self.head[each])
        ]
        for lanes in (same_job, renamed):
            if agreeing := [each for each in lanes if _agree(lane, each)]:
                return agreeing, True
        nearest = max((len(each.leg & lane.leg) for each in same_job or renamed), default=0)
        return [each for each in same_job or renamed if len(each.leg & lane.leg) == nearest], False


def _agree(old: Lane, new: Lane) -> bool:
    """Whether two legs differ only in keys that one of them lacks."""
    values = dict(old.leg)
    same = all(values.get(key, value) == value for key, value in new.leg)
    return same and old.system == new.system and bool(old.leg & new.leg or not old.leg or not new.leg)


def _alike(old: Run, new: Run) -> bool:
    return old.tool == new.tool and (old.tool not in (OTHER, LINT) or old.words[:2] == new.words[:2])


def _likeness(old: Run, new: Run) -> tuple[float, ...]:
    words, others = set(old.words), set(new.words)
    paths = {option.pattern for option in old.options} & {option.pattern for option in new.options} - {""}
    return (
        old.folder == new.folder,
        old.words == new.words,
        len(paths),
        new.gates,
        len(words & others) / len(words | others),
    )
