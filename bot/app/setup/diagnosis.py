"""What one check of the set-up found."""

from enum import StrEnum
from typing import NamedTuple

from checks.core.errors import CannotRun


class State(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILED = "failed"
    SKIPPED = "skipped"


class Diagnosis(NamedTuple):
    check: str
    state: State
    message: str
    fix: str = ""


def ok(check: str, message: str) -> Diagnosis:
    return Diagnosis(check, State.OK, message)


def warning(check: str, message: str, fix: str) -> Diagnosis:
    return Diagnosis(check, State.WARNING, message, fix)


def failed(check: str, message: str, fix: str) -> Diagnosis:
    return Diagnosis(check, State.FAILED, message, fix)


def refused(check: str, error: CannotRun) -> Diagnosis:
    """A failed check, from an error that would stop the server. Its first sentence is the cause, the rest the fix."""
    cause, stop, fix = str(error).partition(". ")
    return failed(check, cause + stop.strip(), fix)


def skipped(check: str, message: str) -> Diagnosis:
    return Diagnosis(check, State.SKIPPED, message)
