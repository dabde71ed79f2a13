"""Splits a file of any language into lines of tokens, with no grammar. So a syntax error hides nothing."""

from functools import cache

from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class, get_all_lexers
from pygments.token import Comment, String

from checks.masking.unaccounted.signs import LONGEST_LINE, WORD, CodeLine

# Endings that Pygments lacks or gives to another language, and one that it reads in the same way.
_READ_AS = {"bats": "sh", "t": "pm", "pl": "pm", "cts": "ts", "mts": "ts", "tsx": "ts", "jsx": "js", "m": "mm"}


def lexer_for(path: str) -> Lexer | None:
    ending = path.rpartition(".")[2]
    pattern = f"*.{_READ_AS.get(ending, ending)}"
    names = (name for name, _, patterns, _ in get_all_lexers(plugins=False) if pattern in patterns)
    found = max(filter(None, map(find_lexer_class, names)), key=lambda it: (it.priority, it.__name__), default=None)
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
        is_comment, is_text = _is_comment(kind), _is_text(kind)
        for at, piece in enumerate(value.split("\n")):
            if at:
                lines.append(CodeLine(code.strip()[:LONGEST_LINE], tuple(words), tuple(literals)))
                code, words, literals = "", [], []
            if is_comment:
                continue
            words += WORD.findall(piece)
            literals += WORD.findall(piece) if is_text else ()
            code += piece if not is_text else '""' * (not code.endswith('""'))
    return lines


@cache
def _is_comment(kind: tuple[str, ...]) -> bool:
    """Docstrings count. Rust's attributes, which Pygments takes for preprocessing, do not."""
    return kind in String.Doc or (kind in Comment and kind not in Comment.Preproc)


@cache
def _is_text(kind: tuple[str, ...]) -> bool:
    return kind in String and kind not in String.Symbol
