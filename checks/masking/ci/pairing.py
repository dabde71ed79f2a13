"""Finding each run of the base at the head, through renamed jobs, moved workflows and reshaped matrices."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from checks.ci.model import LINT, OTHER, UNKNOWN, BypassKind, CiRun, JobVariant, RunsByVariant, StartedBy


class RunPair(NamedTuple):
    old: CiRun
    twin: CiRun | None  # what the very run became
    heirs: list[CiRun]  # the runs of the job variants that its job variant became
    survives: bool  # its job variant is still there, on the same versions

    def is_near(self, run: CiRun) -> bool:
        """Whether a run is on a system where it can make up for the old one."""
        return self.old.variant.system in ("", run.variant.system) or not self.survives


class _Likeness(NamedTuple):
    """How much a run is like an old one. The earlier fields count first."""

    same_folder: bool
    same_words: bool
    shared_paths: int
    gates: bool
    shared_words: float


def _signature(run: CiRun) -> tuple[object, ...]:
    """The same for a run that has only moved within its job variant."""
    return run.tool, run.folder, run.words, run.gates, *(option.key for option in run.options)


class RunPairing:
    def __init__(self, base: RunsByVariant, head: RunsByVariant, asked: Iterable[JobVariant] | None = None) -> None:
        """`asked` are the job variants of the base to account for, if not all."""
        self._asked = list(base if asked is None else asked)
        self.base = base
        self.head = head
        self._known = {variant: set(map(_signature, runs)) for variant, runs in base.items()}
        self._jobs = {(variant.path, variant.job) for variant in base}
        self._born = [variant for variant in head if variant not in base]

    def pairs(self) -> Iterable[RunPair]:
        """Each run that could fail the base, and that the head does not have just as it was."""
        for variant in self._asked:
            kept = {(_signature(run), bool(run.bypasses)) for run in self.head.get(variant, [])}
            for old in self.base[variant]:
                if old.gates and old.tool != UNKNOWN and (_signature(old), bool(old.bypasses)) not in kept:
                    yield self._pair(old)

    def _pair(self, old: CiRun) -> RunPair:
        variants, survives = self._successors(old)

        def fitness(run: CiRun) -> tuple[bool, _Likeness]:
            """Of the legs that a job has grown, the one that is no more lenient carries the run on."""
            return survives and run.gates and run.attempts <= old.attempts, _likeness(old, run)

        heirs = [run for variant in variants for run in self.head[variant]]
        return RunPair(old, max(self.twins(old), key=fitness, default=None), heirs, survives)

    def twins(self, old: CiRun) -> list[CiRun]:
        """In each job variant that a run's job variant became, the runs that are most like it."""
        others = self._known[old.variant] - {_signature(old)}
        found = []
        variants, _ = self._successors(old)
        for variant in variants:
            alike = [run for run in self.head[variant] if _alike(old, run) and _signature(run) not in others]
            best = max((_likeness(old, run) for run in alike), default=None)
            found += [run for run in alike if _likeness(old, run) == best]
        return found

    def is_unaltered(self) -> bool:
        return not any(True for among in (self, self.after_merge()) for _ in among.pairs())

    def after_merge(self) -> "RunPairing":
        """The jobs that run only after a merge or on a schedule, as if they ran on every change."""

        late = [
            variant
            for variant, runs in self.base.items()
            if any(run.bypass and run.bypass.kind is BypassKind.LATE for run in runs)
        ]
        return RunPairing(_on_time(self.base), _on_time(self.head), late) if late else RunPairing({}, {})

    @cached_property
    def gating(self) -> list[CiRun]:
        return [run for runs in self.head.values() for run in runs if run.gates and run.tool != LINT]

    def peers(self, old: CiRun) -> list[CiRun]:
        """The head's runs that could stand in for one. What CI ran, only CI can take over."""
        local = not old.in_ci
        return [run for run in self.gating if local or run.in_ci]

    def is_fresh(self, run: CiRun) -> bool:
        """Whether the change adds or alters it."""
        return _signature(run) not in self._known.get(run.variant, ())

    def _successors(self, old: CiRun) -> tuple[list[JobVariant], bool]:
        """The job variants that a run's job variant became, and whether they are on its versions and its system."""
        variant = old.variant
        if variant in self.head:
            return [variant], True
        if variant.started_by is not StartedBy.SERVICE:
            return [], False
        same_job = [each for each in self._born if each.same_job(variant)]
        renamed = [
            each
            for each in self._born
            if each.started_by is StartedBy.SERVICE
            and (each.path, each.job) not in self._jobs
            and any(_alike(old, run) for run in self.head[each])
        ]
        for variants in (same_job, renamed):
            if agreeing := [each for each in variants if _agree(variant, each)]:
                return agreeing, True
        candidates = same_job or renamed
        nearest = max((len(each.leg & variant.leg) for each in candidates), default=0)
        return [each for each in candidates if len(each.leg & variant.leg) == nearest], False


def _on_time(variants: RunsByVariant) -> RunsByVariant:
    def on_time(run: CiRun) -> CiRun:
        return run._replace(bypasses=tuple(bypass for bypass in run.bypasses if bypass.kind is not BypassKind.LATE))

    return {variant: list(map(on_time, runs)) for variant, runs in variants.items()}


def _agree(old: JobVariant, new: JobVariant) -> bool:
    """Whether two legs differ only in keys that one of them lacks."""
    values = dict(old.leg)
    same = all(values.get(key, value) == value for key, value in new.leg)
    return same and old.system == new.system and bool(old.leg & new.leg or not old.leg or not new.leg)


def _alike(old: CiRun, new: CiRun) -> bool:
    return old.tool == new.tool and (old.tool not in (OTHER, LINT) or old.words[:2] == new.words[:2])


def _likeness(old: CiRun, new: CiRun) -> _Likeness:
    words, others = set(old.words), set(new.words)
    paths = {option.pattern for option in old.options} & {option.pattern for option in new.options} - {""}
    return _Likeness(
        old.folder == new.folder,
        old.words == new.words,
        len(paths),
        new.gates,
        len(words & others) / len(words | others),
    )
