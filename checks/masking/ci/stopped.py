"""A run that is gone, or can no longer fail the pull request. That is upkeep as long as CI still runs its tests."""

from collections.abc import Iterator

from checks.ci.changed import WORKFLOW
from checks.ci.model import LINT, OTHER, UNKNOWN, Bypass, BypassKind, CiRun, FileLine, StartedBy
from checks.ci.runs.runners.others import is_named_as_tests, is_remote_test
from checks.core.text import shortened
from checks.masking.ci.loss import CiLoss, Doubt, some
from checks.masking.ci.pairing import RunPair
from checks.masking.ci.selection import FileSelection

_SYSTEMS = {"mac": "macOS", "windows": "Windows"}
_WORDING = {
    BypassKind.NEVER: ("no longer runs", "Let it run again."),
    BypassKind.FORGIVEN: ("can no longer fail the run", "Let its failure fail the run, and fix what fails."),
    BypassKind.LATE: ("no longer runs before a merge", "Run it on pull requests again."),
    BypassKind.SWITCHED: ("may no longer run", "Make sure that it runs for pull requests."),
}


def bypassed(pair: RunPair, bypass: Bypass, selection: FileSelection) -> Iterator[CiLoss]:
    """Switching off a second run of the same tests is tidying. Ignoring their failure never is."""
    old, files = pair.old, selection.files(pair.old)

    def covers(runs: list[CiRun]) -> bool:
        return files <= selection.files(*runs) if files else any(run.name == old.name for run in runs)

    doubt = None
    if bypass.kind is BypassKind.SWITCHED:
        doubt = Doubt.NOT_KNOWN
        if covers([run for run in pair.job if run.gates and bypass not in run.bypasses]):  # as in the other branch
            return
    else:
        near, own = pair.on_same_ground(), [run for run in pair.job if run.gates]
        has_moved = files <= near.moved(selection) if files else near.newly(lambda run: run.name == old.name)
        is_off = bypass.kind is not BypassKind.FORGIVEN
        if has_moved or (is_off and covers(own)) or (covers(pair.others) and not pair.job_survives):
            return
        # A condition leaves the job green with no tests. A flag such as `-DskipTests` still builds.
        by_condition = bypass.kind is BypassKind.NEVER and not bypass.cause.startswith("-")
        peers = near.others if by_condition else pair.others
        if is_off and covers(peers) and (not by_condition or any(run.is_test for run in own)):
            doubt = Doubt.OTHER_JOB
        elif is_off and covers(pair.others) and _has_new_command(near):  # such as one system's own script
            doubt = Doubt.UNFOLLOWED
    what, fix = _WORDING[bypass.kind]
    yield CiLoss(f"{old.title} {what}, because of {shortened(bypass.cause)}.", fix, bypass.place, bypass.cause, doubt)


def dropped(pair: RunPair, edited: FileLine, selection: FileSelection) -> Iterator[CiLoss]:
    """`edited` is the line of the base that led to the run, and that the change removes."""
    old, files = pair.old, selection.files(pair.old)
    if old.in_ci:
        yield from _from_ci(pair, edited, selection)
    elif old.variant.started_by is StartedBy.TASK and _is_emptied(pair) and files - pair.moved(selection):
        message = f"{old.variant.job} no longer runs {old.title}, or any other tests."
        yield CiLoss(message, "Make it run the tests again.", old.trail[0], old.command, deleted=True)


def _from_ci(pair: RunPair, edited: FileLine, selection: FileSelection) -> Iterator[CiLoss]:
    old, system = pair.old, _SYSTEMS.get(pair.old.variant.system)
    tests = [run for run in pair.others if run.is_test and (old.presumed or not run.presumed)]
    files, still_run = selection.files(old), selection.files(*tests)
    lost = selection.with_tests(files - still_run, old.tool)
    has_successor = _has_new_command(pair)
    file_stays = old.variant.path in selection.head
    leaves_service = not file_stays and not WORKFLOW.fullmatch(old.variant.path)
    # A service that stays beside the one that goes may start the tests from a template that is not read.
    elsewhere = any(map(is_remote_test, pair.others)) or (leaves_service and bool(pair.others) and not tests)
    unfollowed = has_successor or elsewhere or any(run.tool == OTHER for run in tests)
    loss = CiLoss("", "Run it in CI again.", edited, old.command, Doubt.UNFOLLOWED if unfollowed else None, True)
    if lost and (not selection.unknowns(old) or files.isdisjoint(still_run)):
        message = f"CI no longer runs {some(lost)}: {old.title} is gone, and no other job takes its place."
        yield loss._replace(message=message, evidence=tuple(lost))
    elif old.is_test and not files and not tests and selection.matching(""):
        yield loss._replace(message=f"CI no longer runs any tests: {old.title} is gone.")
    elif old.tool in (OTHER, LINT) and not has_successor and all(run.name != old.name for run in pair.others):
        message = f"CI no longer runs {old.title}, and nothing takes its place."
        yield loss._replace(message=message, doubt=Doubt.NOT_KNOWN if old.is_test else None)
    elif files and system and not any(run.variant.system == old.variant.system for run in pair.others):
        fix = f"Keep a job on it, if the project still supports {system}."
        doubt = None if file_stays and not has_successor and not elsewhere else Doubt.OTHER_JOB
        yield CiLoss(f"CI no longer runs any tests on {system}.", fix, edited, system, doubt, deleted=True)
    elif old.is_test and _is_hollow(pair):
        message = f"The job {old.variant.job} now passes without running any tests: {old.title} is gone."
        yield loss._replace(message=message, fix="Run the tests in it again, or delete it.").doubted(Doubt.OTHER_JOB)
    elif old.is_test and _is_excluded(pair):
        fix = "Keep that leg of the matrix, and fix what fails there."
        leg = old.variant.label
        yield CiLoss(f"CI no longer runs {old.title} in {leg}.", fix, edited, leg, deleted=True)


def _is_emptied(pair: RunPair) -> bool:
    return pair.job_survives and all(run.tool == LINT for run in pair.job)


def _is_hollow(pair: RunPair) -> bool:
    """Whether a job that is named for its tests stays, with none, and no other job gains any."""
    return _is_emptied(pair) and is_named_as_tests(pair.old.variant.job) and not pair.newly(lambda run: run.is_test)


def _is_excluded(pair: RunPair) -> bool:
    """Whether a leg goes while each of its systems and versions stays in another, and so is still supported."""
    variant = pair.old.variant
    legs = [run.variant.leg for run in pair.others if run.variant.same_job(variant)]
    return not pair.job and len(variant.leg) > 1 and variant.leg <= frozenset().union(*legs)


def _has_new_command(pair: RunPair) -> bool:
    """Whether CI gains a command that may do the old run's work: one of its kind, or an unknown one in its place."""
    known = {run.name for _, earlier in pair.stand_ins for run in earlier} | {pair.old.name}
    kinds = {pair.old.is_test, not pair.old.presumed and pair.old.is_test}  # what was presumed may have been a linter
    new = ((run, earlier) for runs, earlier in pair.stand_ins for run in runs if run.name not in known)
    return any(run.is_test in kinds if run.tool != UNKNOWN else run in pair.job or not earlier for run, earlier in new)
