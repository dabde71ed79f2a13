"""Snapshots, and data files of cases or expected results, that change or go while their tests stay."""

import posixpath
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from checks.core.change import Change
from checks.core.finding import Finding, Side
from checks.core.roles import Role
from checks.masking.evidence.evidence import Evidence
from checks.suite.project import Project

_SNAPSHOT = r"\.(snap|golden|ambr)$|\.(approved|verified)\.\w+$|(^|/)(__snapshots__|[\w.-]+-snapshots)/"
_TABLE = r"(^|[/_.-])(expected|golden|want|(test_?)?cases)([/_.-]|$)"  # here a deleted line is a lost check
_BESIDE_ITS_TEST = r"(.*?)__snapshots__/([^/]+?)(?:\.snap|(\.ambr))|(.*)-snapshots/[^/]+"


class SnapshotChange(NamedTuple):
    path: str
    line: int
    is_deleted: bool
    blobs: tuple[str, ...]
    evidence: Evidence | None  # an edit to the product that its test may reach

    def finding(self, fix: str) -> Finding:
        if self.is_deleted:
            message = "The snapshot is deleted and its test stays, so the next run accepts whatever it sees."
            return Finding(message, fix, self.path, 1, Side.BASE, tokens=self.blobs)
        cause = "with the product." if self.evidence else "and no product code that its test reaches did."
        evidence = (self.evidence.text,) if self.evidence else ()
        return Finding(
            f"The snapshot changed, {cause}", fix, self.path, self.line, tokens=self.blobs, evidence=evidence
        )


def snapshot_changes(
    change: Change, head: Project, edit_in_reach: Callable[[str | None], Evidence | None]
) -> Iterator[SnapshotChange]:
    """`edit_in_reach` takes the file of a snapshot's test, or None where that is not known."""
    for path in (it for it in change.changed(Role.TEST_DATA) if re.search(_SNAPSHOT, it) or re.search(_TABLE, it)):
        _, old, new = change.files[path]
        test = _test_of(path, head)
        if old and new and (hunks := change.hunks(path)).removed and (hunks.added or not re.search(_SNAPSHOT, path)):
            yield SnapshotChange(path, min(hunks.added or [1]), False, (old.blob, new.blob), edit_in_reach(test))
        elif old and not new and test and test not in change.files and _is_wanted(head.text(test)):
            moved = any(file.head == old for file in change.files.values())
            yield from () if moved else [SnapshotChange(path, 1, True, (old.blob,), None)]


def _test_of(path: str, head: Project) -> str | None:
    """`a/__snapshots__/b.test.ts.snap` belongs to `a/b.test.ts`, and so does `a/b.test.ts-snapshots/c.png`."""
    found = re.fullmatch(_BESIDE_ITS_TEST, path)
    if found is None:
        return None
    folder, name, is_syrupy, whole = found.groups()
    test = whole or posixpath.join(folder, name + ".py" * bool(is_syrupy))
    return test if test in head.files else None


def _is_wanted(test_text: str) -> bool:
    return re.search(r"(?<!inline)snapshot|screenshot", test_text, re.IGNORECASE) is not None
