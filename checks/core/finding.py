"""What a rule reports. All text here is plain: it may hold a pull request's own words, so renderers escape it."""

import json
from enum import IntEnum, StrEnum
from typing import NamedTuple

FINGERPRINT_VERSION = 1
ID_LENGTH = 8


class Severity(IntEnum):
    OFF = 0
    NOTICE = 1
    WARNING = 2
    ERROR = 3

    @property
    def label(self) -> str:
        return self.name.lower()


class Side(StrEnum):
    BASE = "base"
    HEAD = "head"


class Location(NamedTuple):
    """Lines of a file on one side of a change."""

    path: str
    line: int
    last_line: int
    side: Side = Side.HEAD


class Excerpt(NamedTuple):
    """Some lines of a file, to show."""

    path: str
    line: int
    text: str


class Suggestion(NamedTuple):
    """A certain fix: put `text` in place of the head's lines `first` to `last` of the finding's file."""

    first: int
    last: int
    text: str


class Waiver(NamedTuple):
    by: str
    reason: str
    own: bool = False  # given by the pull request's author
    source: str = ""  # where it was given, if not in this pull request's comments: "commit 1a2b3c4", "#12"


class Finding(NamedTuple):
    message: str  # what happened, and why it counts
    fix: str  # what to do now
    path: str | None = None  # None for the description or a commit
    line: int | None = None
    side: Side = Side.HEAD
    subject: str = ""  # the qualified test name, or a document's row
    tokens: tuple[str, ...] = ()  # the offending code before and after, free of line numbers and layout
    before: Excerpt | None = None
    after: Excerpt | None = None
    evidence: tuple[str, ...] = ()  # a list to show: callers, the source change that may explain a loss
    template: str = ""  # text to copy and fill in
    suggestion: Suggestion | None = None
    at_most: Severity = Severity.ERROR  # lower where the evidence is only suggestive
    grave: bool = False  # an error in every preset, unless the configuration names the rule
    waiting: bool = False  # it waits for a person, not for a fix
    last_line: int | None = None  # where the code at fault has several lines
    related: tuple[Location, ...] = ()  # other code to show, such as where a moved check stood
    test: str = ""  # the title of the test concerned, as its file has it
    was: str = ""  # what the test expected before, in its own language: `total == 42`
    now: str = ""  # what it expects now; empty where it is gone

    # The engine fills in the rest.
    rule: str = ""
    severity: Severity = Severity.ERROR
    fingerprint: str = ""
    waiver: Waiver | None = None

    @property
    def id(self) -> str:
        return self.fingerprint[:ID_LENGTH]

    @property
    def family(self) -> str:
        return self.rule.partition(".")[0]

    @property
    def blocks(self) -> bool:
        return self.severity is Severity.ERROR and self.waiver is None


class Unchecked(NamedTuple):
    """Something that could not be checked. It never blocks, and is never left unsaid."""

    path: str | None
    reason: str


class TestCounts(NamedTuple):
    """What a change does to the tests. Each test counts once, however many rows its table has."""

    added: int = 0
    changed: int = 0
    moved: int = 0  # renamed too
    removed: int = 0
    skipped: int = 0


class Table(NamedTuple):
    """Facts to show beside the findings."""

    title: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


def fingerprint(rule: str, finding: Finding, occurrence: int) -> str:
    """What a waiver binds to. It holds no line number, so it survives a rebase."""
    import hashlib  # it loads OpenSSL, and most changes have no finding

    parts = [FINGERPRINT_VERSION, rule, finding.path, finding.subject, finding.tokens, occurrence]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
