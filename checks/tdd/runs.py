"""What `truegreen tdd` sees when it runs the tests."""

from collections.abc import Sequence
from typing import NamedTuple

from checks.core.rule import rules_about
from checks.tdd.steps import TddStep


class Share(NamedTuple):
    covered: int
    total: int

    def __str__(self) -> str:
        """Rounded down, so that a share under its floor never shows as the floor."""
        return f"{1000 * self.covered // self.total / 10:g}%" if self.total else "none counted"


class Coverage(NamedTuple):
    lines: Share
    branches: Share


class CommitResult(NamedTuple):
    """The tests at one commit."""

    step: TddStep
    passed: bool
    output: tuple[str, ...]  # its last lines
    coverage: Coverage | None = None
    no_coverage: str = ""  # why there is none, where it was asked for


class Proved(NamedTuple):
    """All the commits whose tests were run, oldest first."""

    steps: Sequence[TddStep]


run_rule = rules_about(CommitResult, lambda branch, faults: ())  # `check` runs no test, so it has no result to judge
