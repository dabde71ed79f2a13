"""Running jobs on DBOS, which gives each subject to one process at a time and carries on after a kill.

A job holds only its subject's key. The events stay in the inbox, so a job that is repeated, or ends early, loses none.
For the same reason a single process keeps its jobs in memory, where no damaged file or full disk can stop them.
"""

import asyncio
import contextvars
import time
import uuid
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import UTC, datetime

import sqlalchemy
from dbos import DBOS, DBOSConfig, DBOSPortableJSONSerializer, SetEnqueueOptions, SetWorkflowID

from bot.app.dispatch.handlers import Jobs
from bot.app.dispatch.replicas import Membership
from bot.app.logs import log
from bot.app.service import Service
from bot.app.settings import RETENTION_SECONDS
from bot.app.store import inbox
from bot.app.store.database import DatabaseDown
from bot.app.upkeep.clock import every

# Stored jobs are found again by these names, so they never change, whatever the release.
_VERSION = "v1"
_QUEUE = "subjects"
_ALONE = "only"

_POLL_SECONDS = 0.25
_RECORDING_SECONDS = 0.03  # for DBOS to record a job's end, after which the subject's next job may start
_STRANDED_SECONDS = 3
_FINISHED_JOB_SECONDS = 600
_ACTIVE = ["ENQUEUED", "PENDING"]
_ENDED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]

_run: Callable[[str], Awaitable[None]]  # set by `Queue.start`: DBOS can resume only a function of the module's


@DBOS.step(name="work")
async def _work(subject: str) -> None:
    await _run(subject)


@DBOS.workflow(name="job", max_recovery_attempts=10)
async def _job(subject: str) -> None:
    await _work(subject)


class Queue:
    def __init__(self, service: Service) -> None:
        url = service.settings.database_url
        self._service = service
        self._jobs = Jobs(service)
        self._name = uuid.uuid4().hex if url else _ALONE
        self._membership = Membership(url, self._name, self._cancel_jobs) if url else None
        self._running: dict[asyncio.Task[None], str] = {}  # each with its subject
        self._unattended: set[str] = set()  # the jobs that DBOS took for running at the last look, and that were not
        self._chores: list[asyncio.Task[None]] = []
        self._closed = False

    async def start(self) -> None:
        """Start running jobs. The App must have its credentials by now."""
        global _run
        _run = self._run
        if self._membership:
            await self._membership.join()
        DBOS(config=self._config())
        DBOS.launch()  # inside the running loop, so that jobs run on it
        await DBOS.register_queue_async(_QUEUE, partition_concurrency=1, polling_interval_sec=_POLL_SECONDS)
        chores = [
            self._dispatch_forever(),
            every(_STRANDED_SECONDS, self._rescue),
            every(min(60, RETENTION_SECONDS.value), self._expire),
        ]
        if self._membership:
            chores += [self._membership.keep(), every(1, self._take_over)]
        self._chores = [asyncio.create_task(chore) for chore in chores]

    async def drain(self, seconds: float) -> None:
        """Finish what has been accepted, for so long at most. The rest waits for the next process."""
        if not self._chores:
            return
        since = time.time()
        with suppress(TimeoutError, DatabaseDown):
            async with asyncio.timeout(seconds):
                while await self._service.db.run(inbox.any_due, since):
                    await asyncio.sleep(0.1)
                self._closed = True
                if self._running:
                    await asyncio.wait(list(self._running))
        self._closed = True
        self._cancel_jobs()
        for chore in self._chores:
            chore.cancel()
        await asyncio.sleep(0.1)  # for DBOS to record how they ended

    def _config(self) -> DBOSConfig:
        settings = self._service.settings
        config = DBOSConfig(
            name="truegreen",
            application_version=_VERSION,
            executor_id=self._name,
            serializer=DBOSPortableJSONSerializer(),
            enable_otlp=False,
            log_level="WARNING",
        )
        if settings.database_url:
            return config | DBOSConfig(system_database_url=settings.database_url, sys_db_pool_size=8)
        one_connection = {"poolclass": sqlalchemy.QueuePool, "pool_size": 1, "max_overflow": 0}
        memory = sqlalchemy.create_engine("sqlite://", connect_args={"check_same_thread": False}, **one_connection)
        return config | DBOSConfig(system_database_engine=memory)

    async def _run(self, subject: str) -> None:
        if self._closed or (self._membership and not self._membership.held):
            return
        # A context of its own, or DBOS would take all that the job does for part of its step.
        task = asyncio.create_task(self._jobs.work_through(subject), context=contextvars.Context())
        self._running[task] = subject
        task.add_done_callback(self._running.pop)
        await asyncio.wait([task])
        if not task.cancelled() and (error := task.exception()):
            log.error("job stopped", cause=str(error), exc_info=not isinstance(error, DatabaseDown) and error)
        self._service.has_work.set()
        asyncio.get_running_loop().call_later(_RECORDING_SECONDS, DBOS.wake_queue, _QUEUE)

    def _cancel_jobs(self) -> None:
        for task in self._running:
            task.cancel()

    async def _dispatch_forever(self) -> None:
        waits = self._service.has_work

        async def dispatch() -> None:
            with suppress(TimeoutError):
                async with asyncio.timeout(_POLL_SECONDS):
                    await waits.wait()
            waits.clear()
            rows = await self._service.db.run(inbox.undispatched)
            for row in {row.subject: row for row in rows}.values():
                with (
                    SetWorkflowID(f"{row.subject}/{row.id}/{row.round}"),
                    SetEnqueueOptions(queue_partition_key=row.subject),
                ):
                    await DBOS.enqueue_workflow_async(_QUEUE, _job, row.subject)
                DBOS.wake_queue(_QUEUE)
            if rows:
                await self._service.db.run(inbox.mark_dispatched, rows)

        await every(0, dispatch)

    async def _rescue(self) -> None:
        """Dispatch again the events whose job ended without them, as when the database was down.

        A job whose end could not be recorded stays pending, and would block its subject for good. It is cancelled.
        """
        subjects = await self._service.db.run(inbox.dispatched_subjects)
        active = await DBOS.list_workflows_async(status=_ACTIVE, load_input=False, load_output=False)
        ours = [job for job in active if job.status == "PENDING" and job.executor_id == self._name]
        unattended = {job.workflow_id for job in ours if job.queue_partition_key not in self._running.values()}
        stuck, self._unattended = unattended & self._unattended, unattended
        if stuck:
            await DBOS.cancel_workflows_async(list(stuck))
            log.warning("freed stuck jobs", jobs=len(stuck))
        attended = {job.queue_partition_key for job in active if job.workflow_id not in stuck}
        if stranded := subjects - attended:
            await self._service.db.run(inbox.dispatch_again, stranded)

    async def _take_over(self) -> None:
        assert self._membership
        pending = await DBOS.list_workflows_async(status="PENDING", load_input=False, load_output=False)
        for replica in {job.executor_id for job in pending if job.executor_id} - {self._name}:
            async with self._membership.if_dead(replica) as dead:
                if dead:
                    jobs = await DBOS.recover_workflows_async([replica])
                    log.warning("took over", replica=replica, jobs=len(jobs))

    async def _expire(self) -> None:
        before = datetime.fromtimestamp(time.time() - min(_FINISHED_JOB_SECONDS, RETENTION_SECONDS.value), UTC)
        query = {"status": _ENDED, "end_time": before.isoformat(), "load_input": False, "load_output": False}
        while old := await DBOS.list_workflows_async(limit=200, **query):  # type: ignore[arg-type]
            await DBOS.delete_workflows_async([job.workflow_id for job in old])
