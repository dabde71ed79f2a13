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


class _Likeness(NamedTuple):
    """How much a run is like an old one. The earlier fields count first."""

    same_folder: bool
    same_words: bool
    shared_paths: int
    gates: bool
    shared_words: float


def _signature(run: Run) -> tuple[object, ...]:
    """The same for a run that has only moved within its lane."""
    return run.tool, run.folder, run.words, run.gates, *(option.key for option in run.options)


class Pairing:
    def __init__(self, base: Lanes, head: Lanes, asked: Iterable[Lane] | None = None) -> None:
        """`asked` are the lanes of the base to account for, if not all."""
        self._asked = list(base if asked is None else asked)
        self.base = base
        self.head = head
        self._known = {lane: set(map(_signature, runs)) for lane, runs in base.items()}
        self._jobs = {(lane.path, lane.job) for lane in base}
        self._born = [lane for lane in head if lane not in base]

    def pairs(self) -> Iterable[Pair]:
        """Each run that could fail the base, and that the head does not have just as it was."""
        for lane in self._asked:
            kept = {(_signature(run), bool(run.holes)) for run in self.head.get(lane, [])}
            for old in self.base[lane]:
                if old.gates and old.tool != UNKNOWN and (_signature(old), bool(old.holes)) not in kept:
                    yield self._pair(old)

    def _pair(self, old: Run) -> Pair:
        lanes, survives = self._successors(old)

        def fitness(run: Run) -> tuple[bool, _Likeness]:
            """Of the legs that a job has grown, the one that is no more lenient carries the run on."""
            return survives and run.gates and run.attempts <= old.attempts, _likeness(old, run)

        heirs = [run for lane in lanes for run in self.head[lane]]
        return Pair(old, max(self.twins(old), key=fitness, default=None), heirs, survives)

    def twins(self, old: Run) -> list[Run]:
        """In each lane that a run's lane became, the runs that are most like it."""
        others = self._known[old.lane] - {_signature(old)}
        found = []
        lanes, _ = self._successors(old)
        for lane in lanes:
            alike = [run for run in self.head[lane] if _alike(old, run) and _signature(run) not in others]
            best = max((_likeness(old, run) for run in alike), default=None)
            found += [run for run in alike if _likeness(old, run) == best]
        return found

    def is_unaltered(self) -> bool:
        return not any(True for among in (self, self.after_merge()) for _ in among.pairs())

    def after_merge(self) -> "Pairing":
        """The jobs that run only after a merge or on a schedule, as if they ran on every change."""

        late = [lane for lane, runs in self.base.items() if any(run.hole and run.hole.gap is Gap.LATE for run in runs)]
        return Pairing(_on_time(self.base), _on_time(self.head), late) if late else Pairing({}, {})

    @cached_property
    def gating(self) -> list[Run]:
        return [run for runs in self.head.values() for run in runs if run.gates and run.tool != LINT]

    def peers(self, old: Run) -> list[Run]:
        """The head's runs that could stand in for one. What CI ran, only CI can take over."""
        local = not old.in_ci
        return [run for run in self.gating if local or run.in_ci]

    def is_fresh(self, run: Run) -> bool:
        """Whether the change adds or alters it."""
        return _signature(run) not in self._known.get(run.lane, ())

    def _successors(self, old: Run) -> tuple[list[Lane], bool]:
        """The lanes that a run's lane became, and whether they are on its versions and its system."""
        lane = old.lane
        if lane in self.head:
            return [lane], True
        if lane.origin is not Origin.SERVICE:
            return [], False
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
        candidates = same_job or renamed
        nearest = max((len(each.leg & lane.leg) for each in candidates), default=0)
        return [each for each in candidates if len(each.leg & lane.leg) == nearest], False


def _on_time(lanes: Lanes) -> Lanes:
    def on_time(run: Run) -> Run:
        return run._replace(holes=tuple(hole for hole in run.holes if hole.gap is not Gap.LATE))

    return {lane: list(map(on_time, runs)) for lane, runs in lanes.items()}


def _agree(old: Lane, new: Lane) -> bool:
    """Whether two legs differ only in keys that one of them lacks."""
    values = dict(old.leg)
    same = all(values.get(key, value) == value for key, value in new.leg)
    return same and old.system == new.system and bool(old.leg & new.leg or not old.leg or not new.leg)


def _alike(old: Run, new: Run) -> bool:
    return old.tool == new.tool and (old.tool not in (OTHER, LINT) or old.words[:2] == new.words[:2])


def _likeness(old: Run, new: Run) -> _Likeness:
    words, others = set(old.words), set(new.words)
    paths = {option.pattern for option in old.options} & {option.pattern for option in new.options} - {""}
    return _Likeness(
        old.folder == new.folder,
        old.words == new.words,
        len(paths),
        new.gates,
        len(words & others) / len(words | others),
    )
