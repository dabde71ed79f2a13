"""Source cases, and the interface through which the engine is handed them."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple, Protocol

from checks.core.change import Change


class Step(NamedTuple):
    """One step of a written case."""

    action: str
    expected: str = ""


class Case(NamedTuple):
    """A written test case, as a test management system or a Markdown file holds it."""

    id: str
    name: str
    description: str = ""
    preconditions: tuple[str, ...] = ()
    steps: tuple[Step, ...] = ()
    cleanup: str = ""
    links: tuple[str, ...] = ()
    withheld: bool = False  # the case is private and the verdict is public

    def shown(self, text: str) -> str:
        """Some of this case's text, as a message or a table may give it."""
        return "(not shown in public)" if self.withheld else text


class Status(StrEnum):
    """How one execution of a case ended."""

    PASSED = "passed"
    FAILED = "failed"
    BLOCKED = "blocked"
    NOT_EXECUTED = "not-executed"
    SKIPPED = "skipped"


class ExecutionNote(NamedTuple):
    """What is recorded beside the result of one execution of a case."""

    comment: str = ""
    link: str = ""  # where the result came from; a case gets one execution for each link

    @property
    def text(self) -> str:
        return " ".join(part for part in self if part)


class CaseUnavailable(Exception):
    """A case could not be had. It is reported as unchecked, and never blocks. The message is whole sentences."""


class SourceUnavailable(CaseUnavailable):
    """No case can be had from this source, so there is no use in asking for another."""


class CaseSource(Protocol):
    def fetch_case(self, case_id: str) -> Case | None:
        """The whole case, or None where the source has no such id. Raises CaseUnavailable."""


# Opens the remote source that a change's base branch names. Raises SourceUnavailable.
OpenCases = Callable[[Change], CaseSource]


class CaseAdapter(CaseSource, Protocol):
    """A source that also takes results. The engine never writes, so it is handed only the reading half."""

    def update_execution(self, case_id: str, status: Status, note: ExecutionNote) -> bool:
        """Record a result; False where the note's link is recorded already. Raises CaseUnavailable."""
