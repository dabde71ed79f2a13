"""Judging a few edits of a small project, for tests that list many of them."""

from tests.repo import edited, found, gate


def changed(files, *edits):
    """The files after edits. Each is a path with its old and new text, or a mapping of whole files."""
    for edit in edits:
        files = {**files, **edit} if isinstance(edit, dict) else edited(files, *edit)
    return files


def judged(base, *edits, **options):
    """The masking findings on the edits, as "severity rule"."""
    return found(gate(base, changed(base, *edits), **options), "masking")


def masking(base, *edits, **options):
    """Like `judged`, with each rule once and by its short name."""
    return sorted({line.replace("masking.", "") for line in judged(base, *edits, **options)})


def blocks(files, path, edits):
    """The rules that block a row of a table: old and new text by turns, all in one file, and mappings as above."""
    texts = [edit for edit in edits if isinstance(edit, str)]
    in_file = [(path, old, new) for old, new in zip(texts[::2], texts[1::2], strict=True)]
    verdict = gate(files, changed(files, *in_file, *(edit for edit in edits if isinstance(edit, dict))))
    assert not verdict.unchecked
    return sorted({finding.rule.removeprefix("masking.") for finding in verdict.blocking})
