"""Finds each run of the base at the head, through renamed jobs, moved workflows and reshaped matrices."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from checks.ci.model import UNKNOWN, BypassKind, CiRun, JobVariant, RunsByVariant, StartedBy
from checks.masking.ci.selection import Files


class StandIn(NamedTuple):
    """A run at the head that can fail a pull request, and so could take over another's tests."""

    run: CiRun
    earlier: list[CiRun]  # what its job ran at the base


class RunPair(NamedTuple):
    old: CiRun
    new: CiRun | None  # what that very run became
    job: list[CiRun]  # every run of the job variants that its own became
    job_survives: bool  # they are on the same system and versions
    stand_ins: list[StandIn]

    @property
    def others(self) -> list[CiRun]:
        return [each.run for each in self.stand_ins]

    def on_its_system(self) -> "RunPair":
        """The pair with only those stand-ins that run on the old run's system, unless its job has left that."""
        system = self.old.variant.system
        near = (each for each in self.stand_ins if system in ("", each.run.variant.system) or not self.job_survives)
        return self._replace(stand_ins=list(near))

    def newly(self, does: Callable[[CiRun], bool]) -> list[CiRun]:
        """The stand-ins that do something which nothing else in their job did at the base."""
        return [run for run, earlier in self.stand_ins if does(run) and not any(map(does, self._beside_old(earlier)))]

    def moved(self, files_of: Callable[[Iterable[CiRun]], Files]) -> Files:
        """The files that some stand-in newly takes. A run that is only loosened or narrowed itself gains none."""
        gains = (files_of([run]) - files_of(self._beside_old(earlier)) for run, earlier in self.stand_ins)
        return frozenset().union(*gains)

    def in_other_jobs(self) -> list[CiRun]:
        return [run for run in self.others if run.in_ci and not run.variant.same_job(self.old.variant)]

    def _beside_old(self, earlier: list[CiRun]) -> list[CiRun]:
        return [run for run in earlier if run is not self.old]


class _Likeness(NamedTuple):
    """How much a run is like an old one. The earlier fields count first."""

    same_folder: bool
    same_words: bool
    shared_paths: int
    gates: bool
    shared_words: float


class RunPairing:
    def __init__(self, base: RunsByVariant, head: RunsByVariant, asked: Iterable[JobVariant] | None = None) -> None:
        """`asked` are the job variants of the base to account for, if not all."""
        self.base = base
        self.head = head
        self._asked = list(base if asked is None else asked)
        self._jobs = {(variant.path, variant.job) for variant in base}
        self._born = [variant for variant in head if variant not in base]

    def pairs(self) -> Iterator[RunPair]:
        """Each run that could fail the base, and that the head does not have just as it was."""
        for variant in self._asked:
            kept = {_whole(run) for run in self.head.get(variant, [])}
            for old in self.base[variant]:
                if old.gates and old.tool != UNKNOWN and _whole(old) not in kept:
                    yield self._pair(old)

    def after_merge(self) -> "RunPairing":
        """The jobs that run only after a merge or on a schedule, as if they ran on every change."""
        late = [variant for variant, runs in self.base.items() if any(map(_is_late, runs))]
        return RunPairing(_on_time(self.base), _on_time(self.head), late) if late else RunPairing({}, {})

    def _closest(self, old: CiRun) -> list[CiRun]:
        """In each job variant that a run's own became, the runs that are most like it."""
        siblings = set(map(_signature, self.base[old.variant])) - {_signature(old)}
        variants, _ = self._successors(old)
        found = []
        for variant in variants:
            alike = [run for run in self.head[variant] if run.name == old.name and _signature(run) not in siblings]
            best = max((_likeness(old, run) for run in alike), default=None)
            found += [run for run in alike if _likeness(old, run) == best]
        return found

    def _pair(self, old: CiRun) -> RunPair:
        variants, survives = self._successors(old)

        def fitness(run: CiRun) -> tuple[bool, _Likeness]:
            """Of the legs that a job has grown, the one that is no more lenient carries the run on."""
            return survives and run.gates and run.attempts <= old.attempts, _likeness(old, run)

        job = [run for variant in variants for run in self.head[variant]]
        stand_ins = [each for each in self._gating if _could_take_over(each.run, old)]
        return RunPair(old, max(self._closest(old), key=fitness, default=None), job, survives, stand_ins)

    @cached_property
    def _gating(self) -> list[StandIn]:
        earlier: RunsByVariant = {variant: [] for variant in self.head}
        for old in (run for runs in self.base.values() for run in runs if run.gates):
            for variant in self._successors(old)[0]:
                earlier[variant].append(old)
        return [StandIn(run, earlier[variant]) for variant, runs in self.head.items() for run in runs if run.gates]

    def _successors(self, old: CiRun) -> tuple[list[JobVariant], bool]:
        """The job variants that a run's own became, and whether they are on its system and versions."""
        variant = old.variant
        if variant in self.head:
            return [variant], True
        if not old.in_ci:
            return [], False
        same_job = [each for each in self._born if each.same_job(variant)]
        new_jobs = (each for each in self._born if each.in_ci and (each.path, each.job) not in self._jobs)
        renamed = [each for each in new_jobs if any(run.name == old.name for run in self.head[each])]
        for variants in (same_job, renamed):
            if agreeing := [each for each in variants if _agree(variant, each)]:
                return agreeing, True
        candidates = same_job or renamed
        nearest = max((len(each.leg & variant.leg) for each in candidates), default=0)
        return [each for each in candidates if len(each.leg & variant.leg) == nearest], False


def _could_take_over(run: CiRun, old: CiRun) -> bool:
    """Only CI takes over from CI. A runner's bare settings take over from nothing but other settings."""
    return run.in_ci or run.variant.started_by is old.variant.started_by or old.variant.started_by is StartedBy.SETTINGS


def _signature(run: CiRun) -> tuple[object, ...]:
    """The same for a run that has only moved within its job."""
    return run.tool, run.folder, run.words, run.gates, *(option.key for option in run.options)


def _whole(run: CiRun) -> tuple[object, ...]:
    return _signature(run), bool(run.bypasses), frozenset(run.variables)


def _is_late(run: CiRun) -> bool:
    return run.bypass is not None and run.bypass.kind is BypassKind.LATE


def _on_time(variants: RunsByVariant) -> RunsByVariant:
    def on_time(run: CiRun) -> CiRun:
        return run._replace(bypasses=tuple(each for each in run.bypasses if each.kind is not BypassKind.LATE))

    return {variant: list(map(on_time, runs)) for variant, runs in variants.items()}


def _agree(old: JobVariant, new: JobVariant) -> bool:
    """Whether two legs differ only in keys that one of them lacks."""
    values = dict(old.leg)
    same = all(values.get(key, value) == value for key, value in new.leg)
    related = bool(old.leg & new.leg) or not old.leg or not new.leg
    return same and related and old.system == new.system


def _likeness(old: CiRun, new: CiRun) -> _Likeness:
    words, others = set(old.words), set(new.words)
    paths = {option.pattern for option in old.options} & {option.pattern for option in new.options} - {""}
    shared_words = len(words & others) / len(words | others)
    return _Likeness(old.folder == new.folder, old.words == new.words, len(paths), new.gates, shared_words)
