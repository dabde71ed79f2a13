"""A coverage floor that still stands, and that no run is held to."""

import re
from collections.abc import Iterator

from checks.ci.files.tree import Tree
from checks.ci.model import Loss, Meaning, Run
from checks.masking.ci.pairing import Pairing
from checks.masking.ci.switches.floors import FLOOR_HOMES, NUMBER, Floor, floors_in

_OVERRIDE = re.compile(rf"--cov-fail-under[= ]({NUMBER})|--no-cov(erage)?(?![\w-])")


def unmeasured(pairing: Pairing, head: Tree) -> Iterator[Loss]:
    """A floor in a settings file does nothing once no run measures coverage, or once a flag overrides it."""
    for pair in pairing.pairs():
        old, twin = pair.old, pair.twin
        flags = old.having(Meaning.MEASURE)
        if not flags or not twin or not (old.in_ci or old.lane.job == "test"):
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
        yield Loss(message, "Hold the run to the floor again.", place, cause, deleted=not override)


def _holds_to(run: Run, floor: Floor) -> bool:
    if override := _OVERRIDE.search(run.command):
        return float(override[1] or 0) >= floor.percent
    return bool(run.having(Meaning.MEASURE)) or "cov" in run.command
