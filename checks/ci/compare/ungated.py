"""A run that is still written down, and can no longer fail the pull request."""

from collections.abc import Iterator

from checks.ci.compare.pairing import Pair, Pairing
from checks.ci.model import LINT, OTHER, UNKNOWN, Gap, Hole, Loss, Run
from checks.ci.selection import Selection
from checks.text import shortened

_EFFECTS = {
    Gap.NEVER: ("no longer runs", "Let the tests run again."),
    Gap.FORGIVEN: ("can no longer fail the run", "Let its failure fail the run, and fix the tests that fail."),
    Gap.LATE: ("no longer runs before a merge", "Run the tests on pull requests again."),
    Gap.SWITCHED: ("now runs only if a setting outside the code says so", "Make sure that it is on for pull requests."),
}
_BUILD_ONLY = ("-dskip", "-dmaven", "-x", "--no-run")  # flags of Maven, Gradle and Cargo


def ungated(pair: Pair, hole: Hole, pairing: Pairing, selection: Selection) -> Iterator[Loss]:
    old = pair.old
    peers = pairing.peers(old)
    heirs = [run for run in pair.heirs if run.gates and run.tool not in (LINT, UNKNOWN)]
    same_ground = [run for run in peers if run.lane.system == old.lane.system and run.lane.leg >= old.lane.leg]
    moved = [
        run for run in heirs + same_ground if pairing.is_fresh(run) and (run in heirs or run.lane.job != old.lane.job)
    ]
    elsewhere = _covers(peers, old, selection)
    certain = hole.gap is not Gap.SWITCHED
    if certain and (_covers(moved, old, selection) or (not pair.survives and elsewhere)):
        return
    if hole.gap in (Gap.NEVER, Gap.LATE):
        if _covers(heirs, old, selection):
            return
        if elsewhere and hole.gap is Gap.NEVER and hole.cause.lower().startswith(_BUILD_ONLY):
            certain = False
        certain = certain and not (elsewhere and (heirs or hole.gap is Gap.LATE))
    effect, fix = _EFFECTS[hole.gap]
    yield Loss(f"{old.title} {effect}, because of {shortened(hole.cause)}.", fix, hole.place, hole.cause, certain)


def _covers(runs: list[Run], old: Run, selection: Selection) -> bool:
    alike = [run for run in runs if run.tool == old.tool and (old.tool != OTHER or run.words[:2] == old.words[:2])]
    files = selection.files(old)
    return files <= selection.files_of(runs) if files else bool(alike)
