"""Reading downloaded artifacts into CI's results, and judging with them. The change's own code wrote every byte."""

import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

from bot.app.worker.verdict import JudgeRequest, JudgeResponse, judge_request
from bot.github.model import Artifact, WorkflowRun
from checks.core.errors import Unreadable
from checks.core.finding import Unchecked
from checks.core.grouping import grouped_by
from checks.core.limits import FILE_BYTES
from checks.core.results import CiResults, JobEnding, JobResults, MissingResults, ProofFindings, TestStatus
from checks.core.text import shortened
from checks.proof.artifact import ARTIFACT_NAME, FILE_NAME, ProofArtifact, read_artifact
from checks.results.junit import JUnitReader, NotJUnit

PROOF_NAMES = (ARTIFACT_NAME, FILE_NAME)  # a file that is uploaded unzipped gives the artifact its name

_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # Python unpacks the others all at once
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
_LONGEST_ERROR = 2_000
_WORD = re.compile(r"[^\W\d_]+|\d+(?:\.\d+)*")  # a version is one word
_SHARED_BRANCH = (
    "Another pull request has or had this branch and commit, and GitHub does not say which of CI's runs is whose. So "
    "this one answers for each. To be judged alone, close the other and push a commit."
)


class Download(NamedTuple):
    artifact: Artifact
    path: Path | None = None
    why_not: str = ""  # where there is no path: "has expired"


class RunDownloads(NamedTuple):
    run: WorkflowRun
    downloads: tuple[Download, ...]


class WorkflowFiles(NamedTuple):
    """The artifacts of one workflow, on both sides."""

    head: RunDownloads
    base: RunDownloads | None = None
    has_stand_in_base: bool = False  # the base's run is of another commit than the head's run was built on
    was_judged: bool = False  # the run is the pull request's own, which stands in for one in the merge queue


class Gathered(NamedTuple):
    workflows: tuple[WorkflowFiles, ...] = ()
    missing: tuple[MissingResults, ...] = ()
    left_out: tuple[str, ...] = ()  # the workflows that do not run for this change
    waiting: bool = False


def judge_with_artifacts(request: JudgeRequest, gathered: Gathered) -> JudgeResponse:
    """Where several runs of a workflow may be the pull request's, it gets the findings of each."""
    by_file = grouped_by(gathered.workflows, lambda workflow: workflow.head.run.file)
    turns = range(max(map(len, by_file.values()), default=1))
    choices = (tuple(runs[turn % len(runs)] for runs in by_file.values()) for turn in turns)
    judged = [_judge(request, gathered._replace(workflows=choice)) for choice in choices]
    if len(judged) == 1 or any(each.error for each in judged):
        return max(judged, key=lambda each: each.error)
    findings = sorted((found for each in judged for found in each.verdict.findings), key=lambda found: -found.severity)
    gravest = tuple(alike[0] for alike in grouped_by(findings, lambda found: found.fingerprint).values())
    unchecked = dict.fromkeys(item for each in judged for item in each.verdict.unchecked)
    verdict = judged[0].verdict._replace(findings=gravest, unchecked=(Unchecked(None, _SHARED_BRANCH), *unchecked))
    return judged[0]._replace(verdict=verdict, anchors=tuple({anchor for each in judged for anchor in each.anchors}))


def _judge(request: JudgeRequest, gathered: Gathered) -> JudgeResponse:
    reading = _Reading(gathered)
    judged = judge_request(request._replace(results=reading.results()))
    unchecked = (*judged.verdict.unchecked, *(Unchecked(None, note) for note in reading.notes))
    return judged if judged.error else judged._replace(verdict=judged.verdict._replace(unchecked=unchecked))


class _Reading:
    def __init__(self, gathered: Gathered) -> None:
        self.notes = [f"{file} does not run for this change, so it has no results." for file in gathered.left_out]
        self._waiting = gathered.waiting
        self._has_stand_in_base = any(workflow.has_stand_in_base for workflow in gathered.workflows)
        self._missing = list(gathered.missing)
        self._head = [JobResults(each.workflow, problem=each.cause) for each in gathered.missing]
        self._base: list[JobResults] = []
        self._proofs: list[ProofFindings] = []
        for workflow in gathered.workflows:
            self._add(workflow)

    def results(self) -> CiResults:
        findings = tuple(finding for proof in self._proofs for finding in proof.findings)
        unchecked = tuple(note for proof in self._proofs for note in proof.unchecked)
        proof = ProofFindings(findings, unchecked) if self._proofs else None
        return CiResults(
            tuple(self._head), tuple(self._base), self._waiting, proof, tuple(self._missing), self._has_stand_in_base
        )

    def _add(self, workflow: WorkflowFiles) -> None:
        run = workflow.head.run
        head, base = _jobs_of(workflow.head), _jobs_of(workflow.base) if workflow.base else []
        with_tests = {job.name for job in head + base if job.tests}
        proofs = [each for each in workflow.head.downloads if each.artifact.name in PROOF_NAMES]
        lacks_tests = not any(job.tests for job in head) and bool(with_tests or not proofs)
        # What an artifact that was not downloaded holds is known only from its namesake on the other side.
        for job in _not_downloaded(workflow.head):
            if lacks_tests or job.name in with_tests:
                head.append(job)
            else:
                self.notes.append(f"{job.problem} It is taken to hold no test results.")
        if workflow.base:
            base += [job for job in _not_downloaded(workflow.base) if job.name in with_tests]
        if with_tests and not (base or workflow.was_judged):  # or another workflow's would hide the lack
            cause = "It did not run there, or its artifacts are gone."
            base.append(JobResults(run.file, problem=f"There are no test results of the base for {run.file}. {cause}"))
        fix = "Re-run the workflow, with any fault that is named here put right."
        if lacks_tests and not head:
            fix = "Have it run the tests and upload its JUnit XML as an artifact, also when they fail. Then re-run it."
            head.append(JobResults(run.file, problem=f"{run.file} ended without test results."))
        missing = [MissingResults(run.file, job.problem, fix) for job in head if job.problem][:1]
        for download in proofs:
            proved = _proof_in(download, run)
            self._proofs.append(proved.proof)
            if proved.error:
                cause = f"{run.file} gave no verdict of `prove`. {shortened(proved.error, _LONGEST_ERROR)}"
                missing.append(MissingResults(run.file, cause, "Put that right, and re-run it."))
        self._head += head
        self._base += base
        self._missing += () if workflow.was_judged else missing


def _not_downloaded(side: RunDownloads) -> list[JobResults]:
    return [
        JobResults(_job_name(side, each), problem=f"{_about(side, each)} {each.why_not}.")
        for each in side.downloads
        if not each.path and each.artifact.name not in PROOF_NAMES
    ]


def _jobs_of(side: RunDownloads) -> list[JobResults]:
    """A job for each artifact that holds JUnit XML. They share one reader, and so one budget."""
    reader, ending = JUnitReader(), JobEnding.GREEN if side.run.conclusion == "success" else JobEnding.RED
    earlier: list[JobResults] = []
    latest: list[JobResults] = []
    for each in side.downloads:
        first, problem = len(reader.results), ""
        try:
            for name, stream in _files_in(each, ".xml"):
                with suppress(NotJUnit):
                    reader.read(name, stream)
        except Unreadable as error:
            problem = f"{_about(side, each)} cannot be read, at {shortened(error.path, 200)}. {error.reason}"
        except _BAD_ZIP:
            problem = f"{_about(side, each)} is no whole zip file."
        if problem or len(reader.results) > first:
            job = JobResults(_job_name(side, each), tuple(reader.results[first:]), ending, problem=problem)
            (earlier if each.artifact.created < side.run.started else latest).append(job)
    return _without_fixed_failures(earlier, latest, side.run.attempt) + latest


def _without_fixed_failures(
    earlier: Sequence[JobResults], latest: Sequence[JobResults], attempt: int
) -> list[JobResults]:
    """Earlier attempts' jobs, less the failures that the same job has since passed.

    An artifact named for its attempt is never replaced. So `linux-2` mends `linux-1`, and `windows-2` does not.
    """
    of_attempts = {"attempt", *map(str, range(1, attempt + 1))}

    def stem(job: JobResults) -> tuple[str, ...]:
        return tuple(word for word in _WORD.findall(job.name.lower()) if word not in of_attempts)

    passed: dict[tuple[str, ...], set[object]] = defaultdict(set)
    for job in latest:
        passed[stem(job)].update(result.key for result in job.tests if result.status is TestStatus.PASSED)

    def mended(job: JobResults) -> JobResults:
        keys = passed[stem(job)]
        return job._replace(tests=tuple(result for result in job.tests if not (result.failed and result.key in keys)))

    return list(map(mended, earlier))


def _proof_in(download: Download, run: WorkflowRun) -> ProofArtifact:
    error = f"Its artifact {download.why_not or f'holds no {FILE_NAME}'}."
    try:
        for _, stream in _files_in(download, FILE_NAME):
            proved = read_artifact(stream.read(FILE_BYTES.value + 1))
            if proved.head == run.head or proved.error:
                return proved
            error = f"Its findings are of another commit. Give `prove` --head {run.head}, and not the trial merge."
            break
    except Unreadable as unreadable:
        error = f"{FILE_NAME} cannot be read. {unreadable.reason}"
    except _BAD_ZIP:
        error = "Its artifact is no whole zip file."
    return ProofArtifact(run.head, error=error)


def _files_in(download: Download, ending: str) -> Iterator[tuple[str, IO[bytes]]]:
    """The files whose names end so, as streams: nothing is unpacked to disk. An artifact is a zip or one bare file."""
    if download.path is None:
        return
    with download.path.open("rb") as file:
        if not file.peek(2).startswith(b"PK"):
            if download.artifact.name.lower().endswith(ending):
                yield download.artifact.name, file
            return
        with zipfile.ZipFile(file) as archive:
            for member in archive.infolist():
                if member.filename.lower().endswith(ending):
                    if member.compress_type not in _BOUNDED_METHODS:
                        raise Unreadable(member.filename, "It is packed by a method other than deflate.")
                    with archive.open(member) as stream:
                        yield member.filename, stream


def _job_name(side: RunDownloads, download: Download) -> str:
    return f"{side.run.file}: {download.artifact.name}"


def _about(side: RunDownloads, download: Download) -> str:
    return f'The artifact "{shortened(download.artifact.name, 100)}" of {side.run.file}'
