"""Reading Markdown as GitHub does: CommonMark with tables. `blocks.py` describes the result."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from markdown_it import MarkdownIt
from markdown_it.token import Token

from checks.core import isolation
from checks.core.errors import Unreadable
from checks.core.finding import Unchecked
from checks.core.git.snapshot import Files
from checks.markdown.blocks import Block, Document, Fence, Heading, ListItem, MarkdownTable, Paragraph, TableRow
from checks.markdown.inline import uncommented

T = TypeVar("T")
Parser = Callable[[str, str], T]  # a module's function, from a path and a text

_MOST_NESTING = 100
# Inline parsing is the slow half, and it keeps no line numbers.
_COMMONMARK = MarkdownIt("commonmark", {"maxNesting": _MOST_NESTING}).enable("table").disable(["inline", "text_join"])
_FRONT_MATTER = re.compile(r"---[ \t]*\n(?=[\w\"'#-])(.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_YAML_KEY = re.compile(r"(?:#[^\n]*\n)*+[\w\"'-][\w\"' -]*:")
_CHECKBOX = re.compile(r"\[([ xX~✓✔-])\](?:[ \t]+|$)")
_SECTION = re.compile(r"#{2,6} \S|# Phase \d")
# Text that was pasted from a page has these in place of a space and of a list's dash.
_NO_BREAK_SPACE = re.compile(r"(?<=[\w#*+.:)•-])\xa0")
_BULLET = re.compile(r"^( *)•[ \t]", re.MULTILINE)


class FilesRead(NamedTuple, Generic[T]):
    """What became of some files, by path."""

    read: dict[str, T]
    unreadable: dict[str, str]  # with the reason


def read(path: str, text: str) -> Document:
    """Parse one document in a child process. Raises Unreadable."""
    return read_with(_as_document, path, text)


def read_with(parser: Parser[T], path: str, text: str) -> T:
    """Parse one document with `parser` in a child process, under its time limit. Raises Unreadable."""
    (result,) = isolation.run_each(partial(_apply, parser), [(path, text)])
    if isinstance(result, isolation.Failed):
        raise Unreadable(path, result.reason)
    return result


def read_files(parser: Parser[T], files: Files, paths: Sequence[str]) -> FilesRead[T]:
    """Parse those of the paths that are there, on all cores."""
    found: FilesRead[T] = FilesRead({}, {})
    texts = {}
    files.load(paths)
    for path in paths:
        try:
            if (text := files.text(path)) is not None:
                texts[path] = text
        except Unreadable as error:
            found.unreadable[path] = error.reason
    for path, result in zip(texts, isolation.run_each(partial(_apply, parser), texts.items()), strict=True):
        if isinstance(result, isolation.Failed):
            found.unreadable[path] = result.reason
        else:
            found.read[path] = result
    return found


def _apply(parser: Parser[T], file: tuple[str, str]) -> T:
    return parser(*file)


def _as_document(path: str, text: str) -> Document:
    return parse(text)


def parse(text: str) -> Document:
    """Parse in this process. Crafted text can take minutes, so only a job that is already isolated calls this."""
    text = with_line_feeds(text.removeprefix("\ufeff"))
    text = _BULLET.sub(r"\1- ", _NO_BREAK_SPACE.sub(" ", text))
    front = _FRONT_MATTER.match(text)
    front = front if front and _YAML_KEY.match(front[1]) else None
    first, body = (front[0].count("\n") + 1, text[front.end() :]) if front else (1, text)
    # Markdown ends a line at a lone carriage return, and git does not.
    lines = [(number, part) for number, line in enumerate(body.split("\n"), first) for part in line.split("\r")]
    blocks: list[Block] = []
    unclosed = []
    while lines:
        reader = _Reader(lines)
        blocks += reader.blocks()
        if reader.unclosed is not None:
            unclosed.append(reader.unclosed)
        lines = reader.rest
    return Document(tuple(blocks), front[1] if front else None, tuple(unclosed))


def unclosed_fences(path: str, lines: Sequence[int]) -> list[Unchecked]:
    """A note for each code fence that never closes, since it hides the text after it."""
    reason = "The code fence on line {} never closes. It was taken to end at the next heading; close it to be sure."
    return [Unchecked(path, reason.format(line)) for line in lines]


def with_line_feeds(text: str) -> str:
    """The text with line feeds, if its lines all end in a lone carriage return. Git would see one line."""
    text = text.replace("\r\n", "\n")
    return text if "\n" in text else text.replace("\r", "\n")


class _Reader:
    """One pass over numbered lines. It leaves in `rest` the sections behind a fence that never closes."""

    def __init__(self, lines: list[tuple[int, str]]) -> None:
        self.lines = lines
        self.rest: list[tuple[int, str]] = []
        self.unclosed: int | None = None
        self.depth = self.quotes = 0
        self.hidden = False

    @property
    def _place(self) -> tuple[int, bool]:
        """The `depth` and `quoted` of the block being read."""
        return self.depth, self.quotes > 0

    def blocks(self) -> Iterator[Block]:
        tokens = _COMMONMARK.parse("".join(f"{text}\n" for _, text in self.lines))
        if any(token.level >= _MOST_NESTING - 1 for token in tokens):
            raise RecursionError  # past its limit the parser drops the rest of the document without a word
        for at, token in enumerate(tokens):
            if block := self._block(tokens, at):
                yield block
            if token.type.startswith("list_item"):
                self.depth += token.nesting
            elif token.type.startswith("blockquote"):
                self.quotes += token.nesting

    def _block(self, tokens: Sequence[Token], at: int) -> Block | None:
        token, place = tokens[at], self._place
        if token.type == "html_block":
            text = self._visible(token.content)
            return Paragraph(*self._span(token, text.rstrip()), *place) if text.strip() else None
        if self.hidden:
            return None
        match token.type:
            case "heading_open":
                text = uncommented(tokens[at + 1].content).strip()
                return Heading(*self._span(token, text), int(token.tag[1]), *place)
            case "list_item_open":
                return self._item(token, tokens[at + 2] if tokens[at + 1].type == "paragraph_open" else None)
            case "paragraph_open" if at == 0 or tokens[at - 1].type != "list_item_open":
                return Paragraph(*self._span(token, uncommented(tokens[at + 1].content)), *place)
            case "code_block":
                return Fence(*self._span(token, token.content.removesuffix("\n")), "", *place)
            case "fence":
                return self._fence(token)
            case "table_open":
                return self._table(tokens, at)
        return None

    def _visible(self, html: str) -> str:
        """Raw HTML less its comments. One that is left open hides all blocks up to raw HTML that closes it."""
        shown = []
        while html:
            part, mark, html = html.partition("-->" if self.hidden else "<!--")
            shown.append("\n" * part.count("\n") if self.hidden else part)
            if mark:
                self.hidden = not self.hidden
                html = f"--{html}" if self.hidden else html  # `<!-->` is a whole comment
        return "".join(shown)

    def _item(self, token: Token, own: "Token | None") -> ListItem:
        text = uncommented(own.content) if own else ""
        box = _CHECKBOX.match(text)
        line, end, text = self._span(own or token, text[box.end() :] if box else text)
        number = int(token.info) if token.info else None
        return ListItem(line, end if own else line, text, box[1] != " " if box else None, number, *self._place)

    def _fence(self, token: Token) -> Fence:
        first, end = token.map or (0, 0)
        code = token.content.split("\n")[:-1]
        if token.level == 0 and first + 1 + len(code) == end:
            self.unclosed = self.lines[first][0]
            kept = next((at for at, line in enumerate(code) if _SECTION.match(line)), len(code))
            code, end = code[:kept], first + 1 + kept
            self.rest = self.lines[end:]
        language = (token.info.split() or [""])[0].lower()
        return Fence(*self._placed(min(first + 1, end - 1), end, "\n".join(code)), language, *self._place)

    def _table(self, tokens: Sequence[Token], at: int) -> MarkdownTable:
        line, end, _ = self._span(tokens[at], "")
        rows: list[tuple[int, list[str]]] = []
        while (token := tokens[at]).type != "table_close":
            if token.type == "tr_open":
                rows.append((self._span(token, "")[0], []))
            elif token.type == "inline":
                rows[-1][1].append(uncommented(token.content).strip())
            at += 1
        body = tuple(TableRow(number, tuple(cells)) for number, cells in rows[1:])
        return MarkdownTable(line, end, tuple(rows[0][1]), body, *self._place)

    def _span(self, token: Token, text: str) -> tuple[int, int, str]:
        first, end = token.map or (0, 0)  # every block token has one
        return self._placed(first, end, text)

    def _placed(self, first: int, end: int, text: str) -> tuple[int, int, str]:
        """A block's first and last lines as git numbers them, and its text broken where git breaks it."""
        numbers = [number for number, _ in self.lines[first : max(end, first + 1)]]
        if numbers[-1] - numbers[0] + 1 != len(numbers):
            joined: dict[int, list[str]] = {}
            for number, part in zip(numbers, text.split("\n"), strict=False):
                joined.setdefault(number, []).append(part)
            text = "\n".join(" ".join(parts) for parts in joined.values())
        return numbers[0], numbers[-1], text
