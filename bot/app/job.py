"""What the handler of an event is given."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar, TypeVarTuple

from sqlalchemy import Connection

from bot.app.events import Event, Subject
from bot.app.service import Service
from bot.app.settings import RETRIES
from bot.app.store import inbox, ledger, pulls
from bot.app.store.database import Database
from bot.app.store.ledger import LedgerEntry
from bot.github.client import Api
from bot.github.model import PullRequest, Repo

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class NotYet(Exception):
    """The job must wait, although nothing has failed. It gives up its place, and is tried again."""

    def __init__(self, seconds: float = 0.5) -> None:
        self.seconds = seconds


@dataclass(frozen=True)
class Job:
    """One attempt at dealing with an event."""

    service: Service
    subject: Subject
    delivery: str
    received: float
    failures: int  # of earlier attempts
    last_row: int  # of the inbox, among those that this attempt deals with

    @property
    def repo(self) -> Repo:
        return self.subject.repo

    @property
    def number(self) -> int:
        return self.subject.number

    @property
    def db(self) -> Database:
        return self.service.db

    @property
    def api(self) -> Api:
        return self.service.github.in_repo(self.repo)

    @property
    def keeps_failing(self) -> bool:
        """Whether a fault has lasted so long that people should be told. Attempts go on all the same."""
        return self.failures >= RETRIES.value

    async def enqueue(self, event: Event, delay: float = 0) -> None:
        """Add an event to this job's own subject, which this same job then deals with."""
        await self.db.run(inbox.add, [(self.subject, event)], self.delivery, delay)

    async def enqueue_for(self, numbers: Iterable[int], event: Event, spacing: float = 0) -> None:
        """Add an event for each of these pull requests of the repository, due `spacing` seconds apart."""
        await self.service.enqueue(
            [(Subject(self.repo, number), event) for number in numbers], self.delivery, spacing=spacing
        )

    async def record(self, source: str, entry: LedgerEntry, *then: Event) -> None:
        """Append to the ledger, and add the events that follow from that, in one transaction: neither comes alone."""

        def append(db: Connection) -> None:
            if ledger.append(db, self.repo, self.number, source, entry):
                inbox.add(db, [(self.subject, event) for event in then], self.delivery)

        await self.db.run(append)

    async def others_at(self, pull: PullRequest, open_only: bool) -> list[PullRequest]:
        """The other pull requests whose head is the same commit, as they are now."""
        numbers = await self.db.run(pulls.open_at if open_only else pulls.all_at, self.repo, pull.head)
        paths = [f"{self.repo.path}/pulls/{number}" for number in numbers if number != pull.number]
        found = [await self.api.find(path, PullRequest.of) for path in paths]
        return [other for other in found if other and other.head == pull.head and (other.open or not open_only)]

    async def read_pull(self, number: int) -> PullRequest:
        return await self.api.get(f"{self.repo.path}/pulls/{number}", PullRequest.of)

    async def open_pulls(self) -> list[PullRequest]:
        listing = self.api.pages(f"{self.repo.path}/pulls", PullRequest.of, remember=True, state="open")
        return [pull async for pull in listing if pull.open]

    async def in_worker(self, function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        return await self.service.workers.call(self.repo.installation, function, *arguments)
