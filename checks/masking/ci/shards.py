"""A suite that is cut into more shards than CI runs, as with `--shard=${{ matrix.part }}/6` on three parts."""

import re
from collections.abc import Iterable, Iterator

from checks.ci.model import CiRun, OptionEffect, RunsByVariant, has_placeholder
from checks.masking.ci.loss import CiLoss, Doubt
from checks.masking.ci.pairing import RunPair, RunPairing

_FRACTION = re.compile(r"(?:\w++:)?([^/]*+)/?(\d{0,6})")  # `2/4`, nextest's `hash:2/4`, or only the index


def lost_shards(pair: RunPair, pairing: RunPairing) -> Iterator[CiLoss]:
    old = pair.old
    blamed = pair.new or old
    options = blamed.having(OptionEffect.SHARD_COUNT) or blamed.having(OptionEffect.SHARD)
    if not options:
        return
    total = _shard(blamed)[1]
    ran, runs = (_indices(_same_suite(old, variants), total) for variants in (pairing.base, pairing.head))
    had_every_shard = len(ran) >= total or _shard(old)[1] != total
    unknown = any(map(has_placeholder, runs))
    if unknown or not 0 < len(runs) < total or not (had_every_shard or len(runs) < len(ran)):
        return
    unsharded = (run for run in pair.in_other_jobs() if not run.having(OptionEffect.SHARD))
    doubt = Doubt.OTHER_JOB if any((run.name, run.folder) == (old.name, old.folder) for run in unsharded) else None
    message = f"{old.words[0]} now runs only {len(runs)} of its {total} shards, so the tests in the rest run nowhere."
    fix = "Run one job for each shard."
    yield CiLoss(message, fix, options[0].place, f"{len(runs)} of {total} shards", doubt, deleted=not pair.new)


def _same_suite(old: CiRun, variants: RunsByVariant) -> Iterator[CiRun]:
    """One side's runs of the same runner in the same folder, on the old run's system."""
    return (
        run
        for variant, runs in variants.items()
        for run in runs
        if (run.name, run.folder, variant.system) == (old.name, old.folder, old.variant.system)
    )


def _indices(runs: Iterable[CiRun], total: int) -> set[str]:
    return {index for index, count in map(_shard, runs) if count == total}


def _shard(run: CiRun) -> tuple[str, int]:
    """Which shard a run takes, and of how many. A count that is absent or not known is 0."""
    shard = next(filter(None, map(_FRACTION.fullmatch, run.values(OptionEffect.SHARD))), None)
    if shard is None:
        return "", 0
    counts = [option.number for option in run.having(OptionEffect.SHARD_COUNT)]
    return shard[1], int(shard[2]) if shard[2] else max(counts, default=0)
