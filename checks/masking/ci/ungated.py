"""A run that is still written down, and can no longer fail the pull request."""

from collections.abc import Iterator

from checks.ci.model import LINT, OTHER, UNKNOWN, Bypass, BypassKind, CiRun
from checks.core.text import shortened
from checks.masking.ci.loss import CiLoss
from checks.masking.ci.pairing import RunPair, RunPairing
from checks.masking.ci.selection import FileSelection

_EFFECTS = {
    BypassKind.NEVER: ("no longer runs", "Let the tests run again."),
    BypassKind.FORGIVEN: ("can no longer fail the run", "Let its failure fail the run, and fix the tests that fail."),
    BypassKind.LATE: ("no longer runs before a merge", "Run the tests on pull requests again."),
    BypassKind.SWITCHED: (
        "now runs only if a setting outside the code says so",
        "Make sure that it is on for pull requests.",
    ),
}
_BUILD_ONLY = ("-dskip", "-dmaven", "-x", "--no-run")  # flags of Maven, Gradle and Cargo


def ungated(pair: RunPair, bypass: Bypass, pairing: RunPairing, selection: FileSelection) -> Iterator[CiLoss]:
    """`bypass` is the worst one of the pair's twin."""
    old = pair.old
    heirs = [run for run in pair.heirs if run.gates and run.tool not in (LINT, UNKNOWN)]
    elsewhere = _covers(pairing.peers(old), old, selection)
    moved = _covers(_fresh_stand_ins(old, heirs, pairing), old, selection) or (elsewhere and not pair.survives)
    if moved and bypass.kind is not BypassKind.SWITCHED:
        return
    if bypass.kind in (BypassKind.NEVER, BypassKind.LATE) and _covers(heirs, old, selection):
        return
    certain = bypass.kind is not BypassKind.SWITCHED and not (elsewhere and _may_be_tidying(bypass, heirs))
    what, fix = _EFFECTS[bypass.kind]
    yield CiLoss(f"{old.title} {what}, because of {shortened(bypass.cause)}.", fix, bypass.place, bypass.cause, certain)


def _fresh_stand_ins(old: CiRun, heirs: list[CiRun], pairing: RunPairing) -> list[CiRun]:
    """The fresh runs of its own job variant, and those of other jobs on the same system and versions."""
    variant = old.variant
    others = (run for run in pairing.peers(old) if run.variant.job != variant.job)
    same_ground = [run for run in others if run.variant.system == variant.system and run.variant.leg >= variant.leg]
    return list(filter(pairing.is_fresh, heirs + same_ground))


def _may_be_tidying(bypass: Bypass, heirs: list[CiRun]) -> bool:
    """Whether a bypass is a usual way to stop running the same tests twice. Ignoring their failure is none."""
    if bypass.kind is BypassKind.NEVER:
        return bool(heirs) or bypass.cause.lower().startswith(_BUILD_ONLY)
    return bypass.kind is BypassKind.LATE


def _covers(runs: list[CiRun], old: CiRun, selection: FileSelection) -> bool:
    alike = [run for run in runs if run.tool == old.tool and (old.tool != OTHER or run.words[:2] == old.words[:2])]
    files = selection.files(old)
    return files <= selection.files_of(runs) if files else bool(alike)
