"""Splits a file of any language into lines of tokens, with no grammar. So a syntax error hides nothing."""

import re

from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class_for_filename
from pygments.token import Comment, String

from checks.masking.unaccounted.signs import LONGEST_LINE, CodeLine

# Endings that Pygments lacks or gives to another language, and one that it reads in the same way.
_READ_AS = {"bats": "sh", "t": "pm", "pl": "pm", "cts": "ts", "mts": "ts", "tsx": "ts", "jsx": "js", "m": "mm"}
_WORD = re.compile(r"\w++|[=!<>]=++|[<>!]")


def lexer_for(path: str) -> Lexer | None:
    ending = path.rpartition(".")[2]
    found = find_lexer_class_for_filename(f"file.{_READ_AS.get(ending, ending)}")
    return found(stripnl=False) if found else None


def code_lines(source: tuple[str, str]) -> list[CodeLine]:
    """One for each line of a path's text. Call it through `checks.core.isolation`, since a lexer can hang."""
    path, text = source
    lexer = lexer_for(path)
    if lexer is None:
        return []
    lines = []
    code, words, literals = "", list[str](), list[str]()
    for kind, value in lexer.get_tokens(text):
        is_comment = kind in Comment and kind not in Comment.Preproc  # Rust's attributes count as preprocessing
        is_text = kind in String and kind not in String.Symbol
        for at, piece in enumerate(value.split("\n")):
            if at:
                lines.append(CodeLine(code.strip()[:LONGEST_LINE], tuple(words), tuple(literals)))
                code, words, literals = "", [], []
            if is_comment or kind in String.Doc:
                continue
            words += _WORD.findall(piece)
            literals += _WORD.findall(piece) if is_text else ()
            code += piece if not is_text else '""' * (not code.endswith('""'))
    return lines
