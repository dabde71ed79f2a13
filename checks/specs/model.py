"""A spec as typed values."""

import re
from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from checks.core.finding import Finding, Severity
from checks.markdown.blocks import Document
from checks.specs.cases.ids import id_key
from checks.specs.clarifications import Clarification
from checks.specs.coverage_map import Disposition, MapRow
from checks.specs.fields import LabelledValue


class SpecStatus(StrEnum):
    READY = "ready-for-automation"
    EXTEND = "extend-existing"
    DEFECT = "defect-found"
    COVERED = "already-covered"
    BLOCKED = "blocked"
    OUT_OF_SCOPE = "out-of-scope-by-author"
    UN_AUTOMATABLE = "un-automatable"


class SpecPart(StrEnum):
    USER_SET = "user set"
    TEST_DATA = "test data"
    MAP = "Coverage Map"
    HANDLES = "handles"
    DEFECTS = "known defects"
    CLEANUP = "cleanup"
    TARGET = "extension target"
    GAPS = "gap assertions"


# How each kind of test data is spelled, in the present reference and in the older one.
BUCKETS = {
    "reuse-existing": r"reuse[-_ ]existing|existing \(re-?use\)",
    "generate-per-test": r"generate[-_ ]per[-_ ]test|must generate",
    "generate-shared-with-cleanup": r"generate[-_ ]shared(?:[-_ ]with[-_ ]clean-?up)?|must clean[- ]?up",
}


class Passage(NamedTuple):
    """Where a spec gives one of its parts."""

    line: int
    text: str  # plain, with its headings
    loose: bool = False  # only a remark, where a section or a labelled value belongs


class Spec(NamedTuple):
    path: str
    ids: tuple[str, ...]  # several for a family of cases; none for an ad-hoc spec
    status: SpecStatus | None
    stated: LabelledValue | None  # the status as written
    parts: Mapping[SpecPart, Passage]
    rows: tuple[MapRow, ...]
    has_axis_2: bool
    steps: Mapping[int, str]  # the spec's own steps, which the code's markers follow
    document: Document
    text: str  # all of it, as written
    clarifications: tuple[Clarification, ...] = ()

    @property
    def keys(self) -> frozenset[str]:
        return frozenset(map(id_key, self.ids))

    @property
    def links(self) -> frozenset[str]:
        """The keys by which a test may name it: those of its cases, and of its file."""
        return self.keys | {id_key(self.file_name)}

    @property
    def file_name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def label(self) -> str:
        return ", ".join(self.ids) or self.file_name

    @property
    def status_line(self) -> int:
        return self.stated.line if self.stated else 1

    @property
    def is_implementable(self) -> bool:
        return self.status in (SpecStatus.READY, SpecStatus.EXTEND, SpecStatus.DEFECT)

    @property
    def is_compared(self) -> bool:
        """Whether its Coverage Map is held against its case."""
        return bool(self.rows) and (self.is_implementable or self.status in (None, SpecStatus.COVERED))

    def is_due(self, row: MapRow) -> bool:
        """Whether its own test must check a row. An extension leaves some to the test that it builds on."""
        if row.disposition is not Disposition.ASSERTED or not row.is_step:
            return False
        told = f"{row.covered_by} {row.where or ''} {row.said}".lower()
        inherited = re.search(r"existing|covering", told) and not re.search(r"\b(?:new|gap)\b", told)
        return not (self.status is SpecStatus.EXTEND and inherited)

    def finding(
        self, message: str, fix: str, line: int, subject: str, *tokens: str, at_most: Severity = Severity.ERROR
    ) -> Finding:
        return Finding(message, fix, self.path, line, subject=subject, tokens=tokens, at_most=at_most)

    def finding_in_code(self, message: str, fix: str, row: MapRow, path: str, line: int, *tokens: str) -> Finding:
        """A finding in the test code, about one row of the Coverage Map."""
        subject, evidence = f"{self.label} {row.words}", (f"{self.path}:{row.line}",)
        return Finding(message, fix, path, line, subject=subject, tokens=tokens, evidence=evidence)

    def passage(self, part: SpecPart) -> str:
        return self.parts[part].text if part in self.parts else ""
