"""Which lines of a file a diff touches."""

from typing import NamedTuple

from checks.core.git.objects import NoBlob
from checks.core.git.repository import FileChange, Repository

GITHUB_CONTEXT = 3


class Hunks(NamedTuple):
    removed: frozenset[int] = frozenset()  # numbered as at the base
    added: frozenset[int] = frozenset()  # numbered as at the head
    context: frozenset[int] = frozenset()  # unchanged lines that a review shows, numbered as at the head


def hunks(repository: Repository, file: FileChange) -> Hunks:
    base, head = (entry.blob if entry and entry.is_file else None for entry in (file.base, file.head))
    if base is None or head is None:
        return Hunks(removed=_every_line(repository, base), added=_every_line(repository, head))

    from unidiff.patch import PatchSet

    patch = PatchSet(repository.patch(base, head, GITHUB_CONTEXT))
    lines = [line for patched in patch for hunk in patched for line in hunk]
    return Hunks(
        frozenset(line.source_line_no for line in lines if line.is_removed and line.source_line_no),
        frozenset(line.target_line_no for line in lines if line.is_added and line.target_line_no),
        frozenset(line.target_line_no for line in lines if line.is_context and line.target_line_no),
    )


def _every_line(repository: Repository, blob: str | None) -> frozenset[int]:
    content = dict(repository.blobs([blob]))[blob] if blob else b""
    if isinstance(content, NoBlob) or not content:
        return frozenset()
    return frozenset(range(1, content.removesuffix(b"\n").count(b"\n") + 2))
