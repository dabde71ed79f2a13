"""A job works through the inbox of one subject: the order of its events, their handlers, and what a failure means."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import Any
from weakref import WeakValueDictionary

import structlog

from bot.app import events
from bot.app.commands import buttons, comments, description
from bot.app.evaluate import merge_group, pull_request, waivers
from bot.app.events import Evaluate, Event, Review
from bot.app.job import Job, NotYet
from bot.app.logs import log
from bot.app.publish import answers, review
from bot.app.results import watch
from bot.app.service import Service
from bot.app.settings import DAY
from bot.app.store import inbox
from bot.app.store.database import DatabaseDown
from bot.app.store.inbox import InboxItem
from bot.app.upkeep import base_branch, catch_up, merged, uninstall
from bot.github.errors import GitHubError, NoAccess, RateLimited, Rejected
from bot.github.merge_queue import MergeGroup

# In the order in which they are dealt with: what people did goes on record before anything is judged.
_HANDLERS: dict[type, Callable[[Job, Any], Awaitable[None]]] = {
    events.Uninstalled: uninstall.uninstall,
    events.CommentEdited: comments.take_edit,
    events.ReadComments: catch_up.read_comments,
    events.Commented: comments.take_comment,
    events.Described: description.take_description,
    events.ButtonPressed: buttons.take_press,
    events.Reviewed: waivers.take_review,
    events.Answer: answers.answer,
    events.Evaluate: pull_request.evaluate,
    events.Merged: merged.take_merge,
    events.Review: review.review,
    events.RecordCases: merged.record_cases,
    MergeGroup: merge_group.judge_group,
    events.LookAtWorkflows: watch.look_at_workflows,
    events.WorkflowChanged: watch.take_workflow_change,
    events.Rerun: pull_request.rerun,
    events.Pushed: base_branch.take_push,
    events.SweepRepository: catch_up.sweep_repository,
    events.SweepInstallation: catch_up.sweep_installation,
    events.SweepApp: catch_up.sweep_app,
}
_ORDER = list(_HANDLERS)

# Jobs at once in this process. A slow repository leaves room in its installation, and that has no hold on the others.
_IN_REPOSITORY = 4
_IN_INSTALLATION = 8
_GIVE_UP_SECONDS = 7 * DAY
_OUTAGE_PAUSE = 60
_LONG_OUTAGE_FAILURES = 35  # about half an hour
_LONG_OUTAGE_PAUSE = 600
_REFUSAL_PAUSE = 3600
_FINAL = (404, 405, 421, 422, 501)  # a 401 or 403 ends when someone mends the key or grants the permission


class Jobs:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._slots: WeakValueDictionary[tuple[str, ...], asyncio.Semaphore] = WeakValueDictionary()

    async def work_through(self, subject: str) -> None:
        installation, repo, _ = subject.split("/")
        in_repository = self._slots.setdefault((installation, repo), asyncio.Semaphore(_IN_REPOSITORY))
        in_installation = self._slots.setdefault((installation,), asyncio.Semaphore(_IN_INSTALLATION))
        async with in_repository, in_installation:
            while batch := next_batch(await self._service.db.run(inbox.waiting, subject), time.time()):
                await self._attempt(batch)

    async def _attempt(self, batch: Sequence[InboxItem]) -> None:
        service, newest, event = self._service, batch[-1], merged_event([item.event for item in batch])
        failures, received = min(item.failures for item in batch), min(item.received for item in batch)
        job = Job(service, newest.subject, newest.delivery, received, failures, max(item.id for item in batch))
        about = {"repository": job.repo.full_name or None, "pull": job.number or None, "job": type(event).__name__}
        with structlog.contextvars.bound_contextvars(delivery=job.delivery, **about):
            try:
                await _HANDLERS[type(event)](job, event)
            except DatabaseDown:
                raise
            except NotYet as pending:
                await service.db.run(inbox.postpone, batch, time.time() + pending.seconds, failures)
                return
            except RateLimited as error:
                log.warning("rate limited", seconds=round(error.until - time.time()))
                await service.db.run(inbox.postpone, batch, error.until, failures)
                return
            except Exception as error:
                expected = isinstance(error, GitHubError)
                if not _should_give_up(job, error, newest):
                    log.warning("will retry", cause=str(error), failures=failures + 1, exc_info=not expected)
                    await service.db.run(inbox.postpone, batch, time.time() + pause(failures, error), failures + 1)
                    return
                log.error("gave up", cause=str(error), exc_info=not expected)
            await service.db.run(inbox.finish, batch)


def next_batch(items: Sequence[InboxItem], now: float) -> list[InboxItem]:
    """The next event that is due. Requests to bring something up to date go together, however many there are."""
    first = min((item for item in items if item.due <= now), key=_rank, default=None)
    if first is None:
        return []
    if isinstance(first.event, Evaluate | Review):
        return sorted((item for item in items if type(item.event) is type(first.event)), key=lambda item: item.id)
    return [item for item in items if type(item.event) is type(first.event) and item.event == first.event]


def _rank(item: InboxItem) -> tuple[int, int]:
    """Where an event stands in its subject's line. A run's comments go first, unless they have been failing."""
    prompt = isinstance(item.event, Review) and not item.failures
    return -1 if prompt else _ORDER.index(type(item.event)), item.id


def merged_event(batch: Sequence[Event]) -> Event:
    """The one event that does the work of a whole batch."""
    if requests := [event for event in batch if isinstance(event, Evaluate)]:
        return Evaluate(
            head=next((request.head for request in reversed(requests) if request.head), ""),
            force=any(request.force for request in requests),
            quiet=all(request.quiet for request in requests),
            config_mark=next((request.config_mark for request in reversed(requests) if request.config_mark), ""),
        )
    reviews = [event for event in batch if isinstance(event, Review)]
    return Review(all(event.quiet for event in reviews)) if reviews else batch[0]


def pause(failures: int, error: Exception) -> float:
    """The seconds until the next attempt. They double, and a refusal, which needs a person, is asked about least."""
    if isinstance(error, Rejected):
        return min(2.0**failures, _REFUSAL_PAUSE)
    return min(2.0**failures, _OUTAGE_PAUSE) if failures < _LONG_OUTAGE_FAILURES else _LONG_OUTAGE_PAUSE


def _should_give_up(job: Job, error: Exception, newest: InboxItem) -> bool:
    if time.time() > newest.received + _GIVE_UP_SECONDS:
        return True
    if not isinstance(error, Rejected):
        return False
    gone = isinstance(error, NoAccess) or error.status in _FINAL
    return error.is_lasting or (gone and job.keeps_failing)
