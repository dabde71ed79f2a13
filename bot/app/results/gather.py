"""Finding the runs of a change's workflows and of its base's, and downloading their artifacts."""

import asyncio
import shutil
import time
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.app.job import Job
from bot.app.results.artifacts import PROOF_NAMES, Download, Gathered, RunDownloads, WorkflowFiles, judge_with_artifacts
from bot.app.results.expected import ExpectedWorkflow, expected_workflows
from bot.app.results.progress import base_runs, due_of, holds, progress_of, runs_of_pull
from bot.app.results.watch import is_permitted, look_again, watched_run, workflow_runs_of
from bot.app.run import Watch
from bot.app.settings import ARTIFACT_BYTES, DAY
from bot.app.worker.verdict import JudgeRequest, JudgeResponse
from bot.github.errors import Unavailable
from bot.github.git_remote import FETCH_SECONDS
from bot.github.model import Artifact, PullRequest, WorkflowRun
from checks.core.results import MissingResults

_MOST_ARTIFACTS = 500  # of one run; a matrix has 256 jobs at most
_BASE_RUNS_TRIED = 3  # of each listing, for one whose artifacts are still there; then its newest
_NOT_PERMITTED = MissingResults(
    "actions: read",
    "CI's results cannot be read, since this installation of the App has not accepted the permission `actions: read`.",
    "An owner must accept it in the installation's settings, and this check then follows. If GitHub does not ask for "
    "it there, whoever runs truegreen must first add it to the App: `truegreen doctor` says how.",
    needs_person=True,
)


async def judge_with_results(job: Job, request: JudgeRequest, names: tuple[str, ...]) -> tuple[JudgeResponse, Watch]:
    """Judge with whatever CI has to give by now, and say what to watch for."""
    expected = await job.in_worker(expected_workflows, request, names)
    previous = await job.db.run(watched_run, job)
    is_same_commit = previous and previous.head == (job.subject.commit or request.pull.head)
    since = previous.watch.since if previous and previous.watch and is_same_commit else time.time()
    others = await job.others_at(request.pull, open_only=False)  # a closed one has left its runs there too
    with _download_folder(job) as folder:
        gatherer = _Gatherer(job, request, others, Path(folder), since)
        try:
            async with asyncio.timeout(FETCH_SECONDS.value):
                gathered = await gatherer.gather(expected)
        except TimeoutError:
            raise Unavailable(f"CI's artifacts took more than {FETCH_SECONDS.variable} to download.") from None
        judged = await job.in_worker(judge_with_artifacts, request, gathered)
    await look_again(job, gatherer.watch)
    return judged, gatherer.watch


def _download_folder(job: Job) -> TemporaryDirectory[str]:
    parent = job.service.settings.data_dir / "artifacts"
    parent.mkdir(exist_ok=True)
    today = int(time.time() // DAY)
    for folder in parent.iterdir():
        if not folder.name.startswith((f"{today}-", f"{today - 1}-")):  # a killed server left it
            shutil.rmtree(folder, ignore_errors=True)
    return TemporaryDirectory(prefix=f"{today}-", dir=parent)


class _Gatherer:
    def __init__(self, job: Job, request: JudgeRequest, others: list[PullRequest], folder: Path, since: float) -> None:
        self._request = request
        self._others = others
        self._runs = workflow_runs_of(job)
        self._folder = folder
        self._span = request.queued or request.own
        self._commit = self._span.head
        self._is_ahead_in_queue = bool(request.queued) and self._commit != job.subject.commit
        self.watch = Watch(since, (self._commit,))

    async def gather(self, expected: list[ExpectedWorkflow]) -> Gathered:
        files = tuple(workflow.file for workflow in expected)
        if not await is_permitted(self._runs, self._commit):
            self.watch = self.watch._replace(files=files, is_refused=True)
            is_needed = any(workflow.starts or workflow.is_silenced for workflow in expected)
            return Gathered(missing=(_NOT_PERMITTED,)) if is_needed else Gathered(left_out=files)
        on_commit = await self._runs.at(self._commit)
        self.watch = self.watch._replace(files=files, seen=tuple(run for run in on_commit if run.file in files))
        ended, stand_ins, missing, left_out = [], [], [], []
        for workflow in expected:
            if self._is_ahead_in_queue:  # a queue need not build each entry by itself
                workflow = workflow._replace(starts=False)
            found = await self._runs_at(self._commit, workflow)
            for run in found or (None,):
                progress = progress_of(workflow, run, self.watch.since, time.time())
                if progress.run:
                    ended.append((workflow, progress.run))
                elif progress.missing:
                    missing.append(progress.missing)
                elif progress.due:
                    self._wait_for(workflow.file, progress.due)
                elif own := await self._own_runs(workflow):
                    stand_ins += own
                else:
                    left_out.append(workflow.file)
        bases = [] if self.watch.awaited else [await self._base_of(workflow, run) for workflow, run in ended]
        if self.watch.awaited:
            return Gathered((), tuple(missing), tuple(left_out), waiting=True)
        workflows = []
        for (workflow, run), base in zip(ended, bases, strict=True):
            stands_in = base is not None and await self._is_stand_in(base[0], workflow, run)
            workflows.append(WorkflowFiles(await self._download(run), base and await self._download(*base), stands_in))
        workflows += [WorkflowFiles(await self._download(run), was_judged=True) for run in stand_ins]
        return Gathered(tuple(workflows), tuple(missing), tuple(left_out))

    def _wait_for(self, name: str, due: float) -> None:
        self.watch = self.watch.joined(Watch(self.watch.since, awaited=(name,), due=due))

    async def _runs_at(self, commit: str, workflow: ExpectedWorkflow) -> list[WorkflowRun]:
        runs = [run for run in await self._runs.at(commit) if run.file == workflow.file]
        return runs_of_pull(self._request.pull, self._others, runs)

    async def _own_runs(self, workflow: ExpectedWorkflow) -> list[WorkflowRun]:
        """For an entry of the merge queue with no run, those of its pull request."""
        runs = await self._runs_at(self._request.pull.head, workflow) if self._request.queued else []
        return [run for run in runs if run.ran_to_its_end]

    async def _is_stand_in(self, base: WorkflowRun, workflow: ExpectedWorkflow, head: WorkflowRun) -> bool:
        """Whether the base's run is of a later commit than the head's run held, or an earlier one than its last."""
        if not holds(head, base):
            return base.head in takewhile(lambda commit: commit != self._span.base, workflow.base_commits)
        on_branch = await self._runs.recent(branch=self._request.pull.base_ref) if head.is_of_pull_request else []
        return base_runs(workflow, head, [base, *on_branch])[0].head != base.head

    async def _base_of(
        self, workflow: ExpectedWorkflow, head: WorkflowRun
    ) -> tuple[WorkflowRun, list[Artifact]] | None:
        """The best run of the base whose artifacts are all there, or else the best that has or had some.

        If a better one has not ended, that is waited for.
        """
        on_merge_base = {"head_sha": self._span.base}
        on_branch = [{"branch": self._request.pull.base_ref}, {"event": "merge_group"}]
        partly_expired = expired = None
        for query in [*on_branch, on_merge_base] if head.is_of_pull_request else [on_merge_base, *on_branch]:
            candidates = base_runs(workflow, head, await self._runs.recent(**query))
            usable = [run for run in candidates if run.ran_to_its_end or (not run.conclusion and _is_in_time(run))]
            newest = sorted(usable[_BASE_RUNS_TRIED:], key=lambda run: run.started)[-1:]
            for run in usable[:_BASE_RUNS_TRIED] + newest:
                if not run.conclusion:
                    self.watch = self.watch.joined(Watch(self.watch.since, (run.head,), seen=(run,)))
                    self._wait_for(f"{workflow.file} on the base", due_of(run))
                    return None
                artifacts = [each for each in await self._runs.artifacts(run) if each.name not in PROOF_NAMES]
                kept = sum(not artifact.expired for artifact in artifacts)
                if 0 < kept == len(artifacts):
                    return run, artifacts
                if kept:
                    partly_expired = partly_expired or (run, artifacts)
                elif artifacts:
                    expired = expired or (run, artifacts)
        return partly_expired or expired

    async def _download(self, run: WorkflowRun, artifacts: list[Artifact] | None = None) -> RunDownloads:
        """Nothing tells test results from a build's output, so the smallest come first, until the room is used up."""
        room, downloads = ARTIFACT_BYTES.value, []
        too_large = f"is past the {ARTIFACT_BYTES.size} that are downloaded of a run ({ARTIFACT_BYTES.variable})"
        smallest_first = sorted(artifacts or await self._runs.artifacts(run), key=lambda artifact: artifact.size)
        for index, artifact in enumerate(smallest_first):
            path = self._folder / str(artifact.id)
            size = None if artifact.expired else artifact.size
            if index >= _MOST_ARTIFACTS:
                downloads.append(Download(artifact, why_not=f"is past the {_MOST_ARTIFACTS} that are read of a run"))
                continue
            if size is not None and size <= room:
                size = await self._runs.download(artifact, path, room)
            if size is None:
                downloads.append(Download(artifact, why_not="has expired or been deleted"))
            else:
                downloads.append(Download(artifact, path) if size <= room else Download(artifact, why_not=too_large))
                room -= size
        return RunDownloads(run, tuple(downloads))


def _is_in_time(run: WorkflowRun) -> bool:
    return time.time() < due_of(run)
