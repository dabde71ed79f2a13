"""The results of test runs as plain values, which a caller may hand to the engine beside a change."""

from enum import StrEnum
from typing import NamedTuple

from checks.core.finding import Finding, Unchecked


class TestStatus(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    FLAKY = "flaky"  # it failed, and passed when it was tried again
    SKIPPED = "skipped"  # an expected failure too, where the runner tells it from a pass


class TestResult(NamedTuple):
    """One test, or one row of its table, in the runner's own words."""

    group: str  # its class, module, package or `describe` titles
    name: str
    status: TestStatus
    file: str = ""  # few runners give it, and some as an absolute path
    message: str = ""  # why it failed or was skipped, on one line
    trace: str = ""  # the start of a failure's full text

    @property
    def title(self) -> str:
        return f"{self.group} > {self.name}" if self.group else self.name

    @property
    def key(self) -> tuple[str, str, str]:
        """What is the same for this test in every run, on any machine."""
        return self.file.replace("\\", "/").rpartition("/")[2], self.group, self.name

    @property
    def failed(self) -> bool:
        return self.status is TestStatus.FAILED

    @property
    def ran(self) -> bool:
        return self.status is not TestStatus.SKIPPED


class JobEnding(StrEnum):
    GREEN = "green"  # CI says that its workflow run succeeded
    RED = "red"  # CI says that it failed
    UNKNOWN = "unknown"  # the results came as files, with no word from CI


class JobResults(NamedTuple):
    """What one job wrote. Each cell of a matrix and each shard is a job."""

    name: str  # no other job's: "ci.yml: results-3.12-shard-2"
    tests: tuple[TestResult, ...] = ()
    ending: JobEnding = JobEnding.UNKNOWN
    problem: str = ""  # a sentence on why results are missing or partial: cancelled, expired, unreadable


class ProofFindings(NamedTuple):
    """What `truegreen prove` found. Each finding names its rule; the engine gives it a severity and an id."""

    findings: tuple[Finding, ...] = ()
    unchecked: tuple[Unchecked, ...] = ()


class MissingResults(NamedTuple):
    """Why a workflow that should have given results has not, and what to do."""

    workflow: str
    cause: str
    fix: str
    needs_person: bool = False  # nothing is wrong with the change: someone must approve or accept something


class CiResults(NamedTuple):
    head: tuple[JobResults, ...] = ()
    base: tuple[JobResults, ...] = ()  # of the merge base, or of a later commit of the base branch
    waiting: bool = False  # some job of the head has not ended, so nothing is concluded from an absence
    proof: ProofFindings | None = None
    missing: tuple[MissingResults, ...] = ()
    has_stand_in_base: bool = False  # the base's run is of another commit than the head's run was built on
