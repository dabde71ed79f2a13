"""Tests that a change takes away by removing the submodule that holds them."""

from collections.abc import Iterator

from checks.core.change import Change
from checks.core.finding import Finding, Severity, Side


def removed_submodules(change: Change) -> Iterator[Finding]:
    """Each submodule in a test folder, such as `tests/conformance`, that is gone and has not merely moved."""
    submodules = [(path, file.head) for path, file in change.files.items() if file.head and file.head.is_submodule]
    still_there = {entry.blob for path, entry in submodules if _is_test_folder(change, path)}
    for path, old, new in change.files.values():
        if old is None or not old.is_submodule or not _is_test_folder(change, path):
            continue
        if old.blob in still_there or (new and new.is_submodule):
            continue
        replaced = any(other.startswith(f"{path}/") for other in change.head.paths)
        what = "is replaced by files, which may hold fewer tests" if replaced else "is removed, with the tests in it"
        yield Finding(
            f"The submodule {path} {what}.",
            "Restore it, or ask a maintainer to waive this.",
            path,
            side=Side.BASE,
            subject=path,
            tokens=(old.blob,),
            at_most=Severity.WARNING if replaced else Severity.ERROR,
        )


def _is_test_folder(change: Change, path: str) -> bool:
    return change.role(f"{path}/x.py").is_test_code
