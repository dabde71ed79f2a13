"""A coverage floor that still stands, and that no run is held to."""

import re
from collections.abc import Iterator

from checks.ci.files.parsed import ParsedFiles
from checks.ci.model import CiRun, OptionEffect
from checks.masking.ci.loss import CiLoss
from checks.masking.ci.pairing import RunPairing
from checks.masking.ci.switches.floors import FLOOR_HOMES, NUMBER, Floor, floors_in

_OVERRIDE = re.compile(rf"--cov-fail-under[= ]({NUMBER})|--no-cov(erage)?(?![\w-])")


def unmeasured(pairing: RunPairing, head: ParsedFiles) -> Iterator[CiLoss]:
    """A floor in a settings file does nothing once no run measures coverage, or once a flag overrides it."""
    for pair in pairing.pairs():
        old, twin = pair.old, pair.twin
        flags = old.having(OptionEffect.MEASURE)
        if not flags or not twin or not (old.in_ci or old.variant.job == "test"):
            continue
        homes = filter(None, (head.first(twin.folder, name) for name in FLOOR_HOMES))
        floor = next((floor for path in homes for floor in floors_in(head, path)), None)
        peers = [twin, *(run for run in pairing.peers(old) if run.in_ci or pairing.is_fresh(run))]
        if floor is None or any(_holds_to(run, floor) for run in peers) or not _holds_to(old, floor):
            continue
        override = _OVERRIDE.search(twin.command)
        cause = override[0] if override else f"the loss of {flags[0].written}"
        message = f"The coverage floor in {floor.place.path} no longer applies, because of {cause}."
        place = twin.trail[-1] if override else flags[0].place
        yield CiLoss(message, "Hold the run to the floor again.", place, cause, deleted=not override)


def _holds_to(run: CiRun, floor: Floor) -> bool:
    if override := _OVERRIDE.search(run.command):
        return float(override[1] or 0) >= floor.percent
    return bool(run.having(OptionEffect.MEASURE)) or "cov" in run.command
