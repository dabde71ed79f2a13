"""A run that is still written down, and can no longer fail the pull request."""

from collections.abc import Iterator

from checks.ci.model import LINT, OTHER, UNKNOWN, Gap, Hole, Loss, Run
from checks.ci.selection import Selection
from checks.core.text import shortened
from checks.masking.ci.pairing import Pair, Pairing

_EFFECTS = {
    Gap.NEVER: ("no longer runs", "Let the tests run again."),
    Gap.FORGIVEN: ("can no longer fail the run", "Let its failure fail the run, and fix the tests that fail."),
    Gap.LATE: ("no longer runs before a merge", "Run the tests on pull requests again."),
    Gap.SWITCHED: ("now runs only if a setting outside the code says so", "Make sure that it is on for pull requests."),
}
_BUILD_ONLY = ("-dskip", "-dmaven", "-x", "--no-run")  # flags of Maven, Gradle and Cargo


def ungated(pair: Pair, hole: Hole, pairing: Pairing, selection: Selection) -> Iterator[Loss]:
    """`hole` is the worst one of the pair's twin."""
    old = pair.old
    heirs = [run for run in pair.heirs if run.gates and run.tool not in (LINT, UNKNOWN)]
    elsewhere = _covers(pairing.peers(old), old, selection)
    moved = _covers(_fresh_stand_ins(old, heirs, pairing), old, selection) or (elsewhere and not pair.survives)
    if moved and hole.gap is not Gap.SWITCHED:
        return
    if hole.gap in (Gap.NEVER, Gap.LATE) and _covers(heirs, old, selection):
        return
    certain = hole.gap is not Gap.SWITCHED and not (elsewhere and _may_be_tidying(hole, heirs))
    effect, fix = _EFFECTS[hole.gap]
    yield Loss(f"{old.title} {effect}, because of {shortened(hole.cause)}.", fix, hole.place, hole.cause, certain)


def _fresh_stand_ins(old: Run, heirs: list[Run], pairing: Pairing) -> list[Run]:
    """The fresh runs of its own lane, and those of other jobs on the same system and versions."""
    lane = old.lane
    others = (run for run in pairing.peers(old) if run.lane.job != lane.job)
    same_ground = [run for run in others if run.lane.system == lane.system and run.lane.leg >= lane.leg]
    return list(filter(pairing.is_fresh, heirs + same_ground))


def _may_be_tidying(hole: Hole, heirs: list[Run]) -> bool:
    """Whether a hole is a usual way to stop running the same tests twice. Ignoring their failure is none."""
    if hole.gap is Gap.NEVER:
        return bool(heirs) or hole.cause.lower().startswith(_BUILD_ONLY)
    return hole.gap is Gap.LATE


def _covers(runs: list[Run], old: Run, selection: Selection) -> bool:
    alike = [run for run in runs if run.tool == old.tool and (old.tool != OTHER or run.words[:2] == old.words[:2])]
    files = selection.files(old)
    return files <= selection.files_of(runs) if files else bool(alike)
