"""Finds each run of the base at the head, through renamed jobs, moved workflows and reshaped matrices."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from checks.ci.model import OTHER, UNKNOWN, CiRun, JobVariant, RunsByVariant, StartedBy
from checks.masking.ci.selection import Files, FileSelection

# The runs of one job variant at the head that can fail a pull request, and what else that job ran before.
StandIns = tuple[list[CiRun], list[CiRun]]


class RunPair(NamedTuple):
    old: CiRun
    new: CiRun | None  # what that very run became
    job: list[CiRun]  # every run of the job variants that its own became
    job_survives: bool  # they are on the same system and versions
    stand_ins: list[StandIns]

    @property
    def others(self) -> list[CiRun]:
        return [run for runs, _ in self.stand_ins for run in runs]

    def among(self, wanted: Callable[[CiRun], bool]) -> "RunPair":
        jobs = ((list(filter(wanted, runs)), earlier) for runs, earlier in self.stand_ins)
        return self._replace(stand_ins=[(runs, earlier) for runs, earlier in jobs if runs])

    def on_its_system(self) -> "RunPair":
        """The pair with only those stand-ins that run on the old run's system, unless its job has left that."""
        return self.among(lambda run: self.old.variant.system in ("", run.variant.system) or not self.job_survives)

    def on_same_ground(self) -> "RunPair":
        """The pair with only the stand-ins of its own job, and of other jobs on its system and versions."""
        own = self.old.variant

        def is_beside(run: CiRun) -> bool:
            other = run.variant
            return not other.same_job(own) and own.system in ("", other.system) and other.leg >= own.leg

        return self.among(lambda run: run in self.job or is_beside(run))

    def newly(self, does: Callable[[CiRun], bool]) -> bool:
        """Whether a stand-in does something which nothing else in its job did at the base."""
        return any(any(map(does, runs)) and not any(map(does, earlier)) for runs, earlier in self.stand_ins)

    def moved(self, selection: FileSelection) -> Files:
        """The files that some stand-in newly takes."""
        gains = (selection.files(*runs) - selection.files(*earlier) for runs, earlier in self.stand_ins)
        return frozenset().union(*gains)

    def in_other_jobs(self) -> list[CiRun]:
        return [run for run in self.others if run.in_ci and not run.variant.same_job(self.old.variant)]


class RunPairing:
    def __init__(self, base: RunsByVariant, head: RunsByVariant) -> None:
        self.base = base
        self.head = head
        self._jobs = {(variant.path, variant.job) for variant in base}
        self._born = [variant for variant in head if variant not in base and variant.in_ci]

    def pairs(self, variant: JobVariant) -> Iterator[RunPair]:
        """Each run of a job variant that could fail the base, and that the head does not have just as it was."""
        kept = [(_signature(run), run.terms, run.variables) for run in self.head.get(variant, [])]
        for old in self.base[variant]:
            if old.gates and old.tool != UNKNOWN and (_signature(old), old.terms, old.variables) not in kept:
                yield self._pair(old)

    def _pair(self, old: CiRun) -> RunPair:
        """Of the legs that a job has grown, the one that is no more lenient carries the run on."""
        variants, survives = self._successors(old)
        closest = [run for variant in variants for run in self._closest(old, variant)]
        as_strict = [run for run in closest if survives and run.gates and run.attempts <= old.attempts]
        new = max(as_strict or closest, key=lambda run: _likeness(old, run), default=None)
        jobs = [(runs, [run for run in self._earlier[each] if run is not old]) for each, runs in self.head.items()]
        pair = RunPair(old, new, [run for variant in variants for run in self.head[variant]], survives, jobs)
        return pair.among(lambda run: run.gates and _could_take_over(run, old))

    def _closest(self, old: CiRun, variant: JobVariant) -> list[CiRun]:
        """The runs of a job variant that are most like an old one. An unknown runner may have changed its command."""
        siblings = set(map(_signature, self.base[old.variant])) - {_signature(old)}
        free = [run for run in self.head[variant] if _signature(run) not in siblings]
        unknown = (run for run in free if run.tool == old.tool == OTHER and not run.presumed and run.words[0] != "uses")
        alike = [run for run in free if run.name == old.name] or [it for it in unknown if it.words[0] == old.words[0]]
        best = max((_likeness(old, run) for run in alike), default=None)
        return [run for run in alike if _likeness(old, run) == best]

    @cached_property
    def _earlier(self) -> RunsByVariant:
        """What each job variant of the head ran at the base."""
        earlier: RunsByVariant = {variant: [] for variant in self.head}
        for old in (run for runs in self.base.values() for run in runs if run.gates):
            for variant in self._successors(old)[0]:
                earlier[variant].append(old)
        return earlier

    def _successors(self, old: CiRun) -> tuple[list[JobVariant], bool]:
        """The job variants that a run's own became, and whether they are on its system and versions."""
        variant = old.variant
        if variant in self.head or not old.in_ci:
            return ([variant], True) if variant in self.head else ([], False)
        same_job = [each for each in self._born if each.same_job(variant)]
        new_jobs = (each for each in self._born if (each.path, each.job) not in self._jobs)
        renamed = [each for each in new_jobs if any(run.name == old.name for run in self.head[each])]
        if agreeing := list(filter(variant.agrees_with, same_job)) or list(filter(variant.agrees_with, renamed)):
            return agreeing, True
        nearest = max((len(each.leg & variant.leg) for each in same_job or renamed), default=0)
        return [each for each in same_job or renamed if len(each.leg & variant.leg) == nearest], False


def _could_take_over(run: CiRun, old: CiRun) -> bool:
    """Only CI takes over from CI. A runner's bare settings take over from nothing but other settings."""
    return run.in_ci or old.variant.started_by in (run.variant.started_by, StartedBy.SETTINGS)


def _signature(run: CiRun) -> tuple[object, ...]:
    """The same for a run that has only moved within its job."""
    return run.tool, run.folder, run.words, run.gates, *(option.key for option in run.options)


def _likeness(old: CiRun, new: CiRun) -> tuple[float, ...]:
    """How much a run is like an old one. The earlier signs count first."""
    words, others = set(old.words), set(new.words)
    paths = {option.pattern for option in old.options} & {option.pattern for option in new.options} - {""}
    shared_words = len(words & others) / len(words | others)
    return old.folder == new.folder, old.words == new.words, len(paths), new.gates, shared_words
