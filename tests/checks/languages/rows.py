"""Running a row of the tables in which each language lists its frameworks' spellings."""

from tests.repo import edited, gate


def blocks(files, path, row):
    """The rules that block a row: old and new text by turns, all in the file at `path`, and mappings of whole files."""
    texts = [cell for cell in row if isinstance(cell, str)]
    in_file = [(path, old, new) for old, new in zip(texts[::2], texts[1::2], strict=True)]
    verdict = gate(files, edited(files, *in_file, *(cell for cell in row if isinstance(cell, dict))))
    assert not verdict.unchecked
    return sorted({finding.rule.removeprefix("masking.") for finding in verdict.blocking})
