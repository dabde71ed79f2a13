"""What a rule reports. All text here is plain: it may hold a pull request's own words, so renderers escape it."""

import json
from enum import IntEnum, StrEnum
from typing import NamedTuple

FINGERPRINT_VERSION = 1
ID_LENGTH = 8

_SIGNED_OFF = ("masking", "additive", "proof", "results")  # the families whose warnings may hide a weaker test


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


class DiffLine(NamedTuple):
    """A line of a file's diff, with its number on each side that has it."""

    text: str
    base: int | None = None
    head: int | None = None
    changed: bool = False

    @property
    def sign(self) -> str:
        return " " if not self.changed else "+" if self.head else "-"

    @property
    def number(self) -> int:
        return self.head or self.base or 0


class Excerpt(NamedTuple):
    """Lines that follow one another in a file's diff."""

    path: str
    lines: tuple[DiffLine, ...]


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
    evidence: tuple[str, ...] = ()  # a list to show: callers, the source change that may explain a loss
    template: str = ""  # text to copy and fill in
    suggestion: Suggestion | None = None
    at_most: Severity = Severity.ERROR  # lower where the evidence is only suggestive
    grave: bool = False  # an error in every preset, unless the configuration names the rule
    waiting: bool = False  # it waits for a person, not for a fix
    secret: bool = False  # its line holds a credential, so no finding quotes that file
    last_line: int | None = None  # where the code at fault has several lines
    related: tuple[Location, ...] = ()  # other code to show, such as where a moved check stood
    test: str = ""  # the title of the test concerned, as its file has it
    was: str = ""  # what the test expected before, in its own language: `total == 42`
    now: str = ""  # what it expects now; empty where it is gone

    # The engine fills in the rest.
    rule: str = ""
    severity: Severity = Severity.ERROR
    fingerprint: str = ""
    excerpts: tuple[Excerpt, ...] = ()
    waiver: Waiver | None = None
    accepted_by: str = ""  # the login of whoever signed it off

    @property
    def id(self) -> str:
        return self.fingerprint[:ID_LENGTH]

    @property
    def family(self) -> str:
        return self.rule.partition(".")[0]

    @property
    def blocks(self) -> bool:
        return self.severity is Severity.ERROR and self.waiver is None

    @property
    def is_behaviour_change(self) -> bool:
        return self.family == "behaviour"

    @property
    def needs_signoff(self) -> bool:
        """Whether it is one of those that wait for a person where sign-off is required."""
        if self.waiver or self.blocks:
            return False
        return self.is_behaviour_change or (self.severity is Severity.WARNING and self.family in _SIGNED_OFF)

    @property
    def deserves_comment(self) -> bool:
        """Errors do, and warnings that may hide a weaker test. Behaviour changes have their table."""
        return self.blocks or (self.needs_signoff and not self.is_behaviour_change)

    @property
    def locations(self) -> tuple[Location, ...]:
        """The lines at fault, then the related ones."""
        if not (self.path and self.line):
            return self.related
        return (Location(self.path, self.line, self.last_line or self.line, self.side), *self.related)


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
