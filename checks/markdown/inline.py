"""The marks inside a line of Markdown. Each function takes time in step with its text, however that is crafted."""

import re
from collections.abc import Iterator
from html import unescape

_MARK = re.compile(r"\\.|`+|<!--")
_TICKS = re.compile(r"`+")
_LINK = re.compile(r"!?\[([^\[\]\n]*)\]\([^()\s]*\)")
_TAG = re.compile(r"</?(?:b|i|em|strong|code|kbd|br|p|div|span|details|summary|sub|sup)\b[^<>\n]{0,200}>", re.I)
_EMPHASIS = re.compile(r"\\([!-/:-@\[-`{-~])|(?<=\s)(\*)(?=\s)|\*+|(?<!\w)_++|(?<!_)_++(?!\w)")
_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")  # pasted from a terminal
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufe0f\ufeff")) | {0xA0: " "}


def pieces(text: str) -> Iterator[tuple[str, bool]]:
    """The text in order, as (piece, is it a code span). A span keeps its backticks; a comment only its line breaks."""
    runs: dict[int, list[int]] = {}
    for run in reversed(list(_TICKS.finditer(text))):
        runs.setdefault(len(run[0]), []).append(run.start())
    last_close = text.rfind("-->")
    start = at = 0
    while mark := _MARK.search(text, at):
        at = mark.end()
        if mark[0] == "<!--" and last_close >= at - 2:
            at = text.index("-->", at - 2) + 3
            yield text[start : mark.start()] + "\n" * text.count("\n", mark.start(), at), False
            start = at
        elif later := runs.get(len(mark[0]) if mark[0][0] == "`" else 0):
            while later and later[-1] < at:
                later.pop()
            if later:
                yield text[start : mark.start()], False
                start = at = later.pop() + len(mark[0])
                yield text[mark.start() : at], True
    yield text[start:], False


def uncommented(text: str) -> str:
    return "".join(piece for piece, _ in pieces(text)) if "<!--" in text else text


def code_spans(text: str) -> list[str]:
    return [piece.strip("`").strip() for piece, is_code in pieces(text) if is_code]


def plain(text: str) -> str:
    """What a reader sees: no emphasis, backticks or link targets. Line breaks stay."""
    return "".join(piece.strip("`") if is_code else unmarked(piece) for piece, is_code in pieces(text))


def unmarked(prose: str) -> str:
    """What a reader sees of text that holds no code span: no emphasis and no link targets."""
    prose = _COLOUR.sub("", prose)
    prose = _EMPHASIS.sub(lambda mark: mark[1] or mark[2] or "", _TAG.sub(" ", _LINK.sub(r"\1", prose)))
    prose = re.sub(r"&#?\w{1,32};", lambda entity: unescape(entity[0]).replace("\n", " "), prose)
    return prose.translate(_INVISIBLE)
