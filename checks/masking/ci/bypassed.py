"""A run that is still written down, and can no longer fail the pull request."""

from collections.abc import Iterator

from checks.ci.model import Bypass, BypassKind, CiRun
from checks.core.text import shortened
from checks.masking.ci.loss import CiLoss, Doubt
from checks.masking.ci.pairing import RunPair
from checks.masking.ci.selection import FileSelection

_WORDING = {
    BypassKind.NEVER: ("no longer runs", "Let it run again."),
    BypassKind.FORGIVEN: ("can no longer fail the run", "Let its failure fail the run, and fix what fails."),
    BypassKind.LATE: ("no longer runs before a merge", "Run it on pull requests again."),
    BypassKind.SWITCHED: (
        "now runs only under a condition that the code does not settle",
        "Make sure that it runs for pull requests.",
    ),
}


def bypassed(pair: RunPair, bypass: Bypass, selection: FileSelection) -> Iterator[CiLoss]:
    """Switching off a second run of the same tests is tidying. Ignoring their failure never is."""
    old = pair.old
    stopped = bypass.kind in (BypassKind.NEVER, BypassKind.LATE)
    own = [run for run in pair.job if run.gates]
    elsewhere = _covers(pair.others, old, selection)
    doubt = None
    if bypass.kind is BypassKind.SWITCHED:
        doubt = Doubt.NOT_KNOWN
    elif (
        _has_moved(pair, selection)
        or (elsewhere and not pair.job_survives)
        or (stopped and _covers(own, old, selection))
    ):
        return
    elif stopped and elsewhere and not _stops_whole_variant(pair, bypass):
        doubt = Doubt.OTHER_JOB
    what, fix = _WORDING[bypass.kind]
    yield CiLoss(f"{old.title} {what}, because of {shortened(bypass.cause)}.", fix, bypass.place, bypass.cause, doubt)


def _stops_whole_variant(pair: RunPair, bypass: Bypass) -> bool:
    """Whether a condition leaves the job variant green with no tests. A flag such as `-DskipTests` still builds."""
    by_flag = bypass.cause.startswith("-")
    return bypass.kind is BypassKind.NEVER and not by_flag and not any(run.gates and run.is_test for run in pair.job)


def _has_moved(pair: RunPair, selection: FileSelection) -> bool:
    """Whether its own job, or another on the same system and versions, newly runs its tests."""
    old = pair.old.variant
    same_ground = [
        each
        for each in pair.stand_ins
        if each.run in pair.job
        or (
            each.run.variant.job != old.job
            and each.run.variant.system == old.system
            and each.run.variant.leg >= old.leg
        )
    ]
    near = pair._replace(stand_ins=same_ground)
    if files := selection.files(pair.old):
        return files <= near.moved(selection.files_of)
    return bool(near.newly(lambda run: run.name == pair.old.name))


def _covers(runs: list[CiRun], old: CiRun, selection: FileSelection) -> bool:
    files = selection.files(old)
    return files <= selection.files_of(runs) if files else any(run.name == old.name for run in runs)
