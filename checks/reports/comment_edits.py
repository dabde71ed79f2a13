"""Telling an edit of comments alone, which no test run could judge."""

from pygments.token import Comment, String

from checks.core import isolation
from checks.core.change import Change
from checks.core.errors import Unreadable
from checks.core.roles import is_code
from checks.masking.unaccounted.lexing import lexer_for


def edits_only_comments(change: Change, path: str) -> bool:
    """Whether a file of code differs in nothing but comments, docstrings and blank lines."""
    try:
        before, after = change.base.text(path), change.head.text(path)
    except Unreadable:
        return False
    if before is None or after is None or not is_code(path):
        return False
    old, new = isolation.run_each(_uncommented, [(path, before), (path, after)])  # a lexer can hang
    return not isinstance(old, isolation.Failed) and old == new


def _uncommented(source: tuple[str, str]) -> list[str]:
    path, text = source
    lexer = lexer_for(path)
    if lexer is None:
        return [text]
    pieces, opens_block = [], True
    for kind, value in lexer.get_tokens(text):
        # Pygments takes any long string that starts a line for a docstring, and Rust's attributes for comments.
        if (kind in Comment and kind not in Comment.Preproc) or (kind in String.Doc and opens_block):
            pieces.append("\n" * value.count("\n"))
        else:
            pieces.append(ascii(value) if kind in String else value)
            opens_block = value == ":" if value.strip() else opens_block
    return [line.rstrip() for line in "".join(pieces).split("\n") if line.strip()]
