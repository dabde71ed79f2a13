"""Publishing the `truegreen` check run, so that no lost answer doubles it and no kill leaves it unfinished."""

import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

from bot.app import metrics
from bot.app.job import Job, NotYet
from bot.app.logs import log
from bot.app.publish.output import ANNOTATIONS_A_REQUEST, CHECK_NAME, SUPERSEDED, Output, conclusion_only, output_of
from bot.app.run import Run
from bot.app.settings import EVALUATION_SECONDS
from bot.app.store import publish_locks, runs
from bot.github.errors import Rejected, Unavailable
from bot.github.git_remote import FETCH_SECONDS
from bot.github.model import Json
from bot.github.retry import attempts

_ANSWER_SECONDS = 0.25  # a run counts as shown from this long before GitHub's answer came


class _Listed(NamedTuple):
    id: int
    finished: bool
    annotations: int
    app: str

    @classmethod
    def of(cls, data: Json) -> "_Listed":
        count = (data.get("output") or {}).get("annotations_count") or 0
        app = str((data.get("app") or {}).get("id") or "")
        return cls(int(data["id"]), data.get("status") == "completed", int(count), app)

    def may_be_of(self, app_id: str) -> bool:
        """An App may also be known by its client id, which the listing does not give."""
        return self.app in ("", app_id) or not app_id.isdigit()


class CheckRun:
    """The check run of one commit, while the job holds that commit's publish lock."""

    def __init__(self, job: Job, head: str, lock: publish_locks.PublishLock) -> None:
        self.job = job
        self.head = head
        self.unfinished = lock.was_held  # GitHub may show a run of ours in progress
        self._left = lock.check_run
        self._id: int | None = None
        self._path = f"{job.repo.path}/check-runs"

    async def open(self) -> int:
        """Show a run in progress. A finished run cannot be reopened, so it is a new one or one left unfinished."""
        if self._id is None:
            check_run: int = await attempts()(self._adopt_or_create)
            self._id = check_run
            await self.job.db.run(publish_locks.note_run, self.job.subject, self.head, check_run)
        return self._id

    async def publish(self, own: Run, others: Sequence[Run] = ()) -> None:
        """Store a run and show it in the check. `others` are the runs of other pull requests on this commit."""
        job, output = self.job, output_of([own, *others])
        public = job.service.settings.public_url
        check_run = await self.open()
        await job.db.run(runs.add, own)
        if output.buttons:
            await job.db.run(runs.save_buttons, job.repo, check_run, output.buttons)
        sent = time.time()
        try:
            await self._finish(check_run, output, f"{public}/runs/{own.token}" if public else own.url)
        except Rejected:  # after any other failure it may have been shown, and only the answers lost
            await job.db.run(runs.withdraw, own)
            raise
        self.unfinished = not output.conclusion
        await job.db.run(runs.confirm, own, max(sent, time.time() - _ANSWER_SECONDS))
        if self.unfinished:
            log.info("waiting", head=self.head, title=output.title)
            return
        metrics.LATENCY.observe(max(time.time() - job.received, 0))
        metrics.CONCLUSIONS.labels("error" if own.error and not own.error_waiver else output.conclusion).inc()
        log.info("verdict", head=self.head, conclusion=output.conclusion, findings=len(own.verdict.findings))
        if own.error:
            log.warning("could not check", head=self.head, cause=own.error)

    async def abandon(self) -> None:
        """End whatever is unfinished, without a verdict."""
        if self.unfinished and (check_run := self._id or await self._adopt()):
            await self._finish(check_run, SUPERSEDED)
        self.unfinished = False

    async def _adopt_or_create(self) -> int:
        return (await self._adopt() if self.unfinished else None) or await self._create()

    async def _create(self) -> int:
        self.unfinished = True
        body = {
            "name": CHECK_NAME,
            "head_sha": self.head,
            "status": "in_progress",
            "external_id": str(self.job.number or "merge-group"),
        }
        answer = await self.job.api.send("POST", self._path, body)
        if not (isinstance(answer.data, dict) and isinstance(answer.data.get("id"), int)):
            raise Unavailable("GitHub's answer on the new check run cannot be read.")
        return int(answer.data["id"])

    async def _adopt(self) -> int | None:
        """The unfinished run that can be carried on, if there is one. Any other is ended first, so that it is older."""
        path, app = f"{self.job.repo.path}/commits/{self.head}/check-runs", self.job.service.github.app_id
        try:
            listing = self.job.api.pages(path, _Listed.of, "check_runs", check_name=CHECK_NAME, filter="all")
            ours = sorted([run async for run in listing if run.may_be_of(app)])
        except Rejected:
            return self._left
        usable = ours[-1] if ours and not ours[-1].finished and not ours[-1].annotations else None
        for run in ours:
            if not run.finished and run is not usable:
                await self._finish(run.id, SUPERSEDED)
        return usable.id if usable else None

    async def _finish(self, check_run: int, output: Output, link: str = "") -> None:
        """Complete a check run. If GitHub refuses an annotation or the text, the conclusion goes without them."""
        for plainer in (output._replace(annotations=()), conclusion_only(output), None):
            try:
                await self._write(check_run, output, link)
                return
            except Rejected as error:
                if plainer is None or error.status not in (400, 413, 422):
                    raise
                log.warning("check run refused", cause=str(error))
                output = plainer

    async def _write(self, check_run: int, output: Output, link: str) -> None:
        path = f"{self._path}/{check_run}"
        words = {"title": output.title, "summary": output.summary}
        *early, last = range(0, max(len(output.annotations), 1), ANNOTATIONS_A_REQUEST)
        for start in early:
            batch = output.annotations[start : start + ANNOTATIONS_A_REQUEST]
            await self._append(path, {}, words, batch, start)
        state: dict[str, object] = {"status": "completed", "conclusion": output.conclusion}
        if output.buttons:
            state["actions"] = output.actions
        if not output.conclusion:
            state = {"status": "in_progress"}
        elif link.startswith(("https://", "http://")):
            state["details_url"] = link
        words |= {"text": output.text} if output.text else {}
        await self._append(path, state, words, output.annotations[last:], last)

    async def _append(self, path: str, state: Json, words: Json, annotations: Sequence[Json], held: int) -> None:
        """Send one update. GitHub appends annotations, so they go again only if it has no more than the `held`."""
        api = self.job.api

        def may_lack_them(error: BaseException) -> bool:
            return isinstance(error, Unavailable) and bool(annotations)

        async for attempt in attempts(may_lack_them):
            with attempt:
                if attempt.retry_state.attempt_number > 1:
                    with suppress(Rejected):
                        annotations = () if (await api.get(path, _Listed.of)).annotations > held else annotations
                body = {**state, "output": {**words, **({"annotations": annotations} if annotations else {})}}
                await api.send("PATCH", path, body, repeatable=not annotations)


@asynccontextmanager
async def check_run_on(job: Job, head: str) -> AsyncIterator[CheckRun]:
    """Hold a commit's publish lock. Raises NotYet while another pull request has it."""
    lock = await job.db.run(publish_locks.acquire, job.subject, head, FETCH_SECONDS.value + EVALUATION_SECONDS.value)
    if lock is None:
        raise NotYet
    check = CheckRun(job, head, lock)
    try:
        yield check
    except Exception:  # not on cancellation: the job is then another process's to carry on, and so is its lock
        await job.db.run(publish_locks.release, job.subject, head, not check.unfinished)
        raise
    await job.db.run(publish_locks.release, job.subject, head, not check.unfinished)
