"""A `CLARIFICATION` says that the written case is stale and the product is right, so the test follows the product."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from checks.core.errors import Unreadable
from checks.core.tickets import tickets
from checks.markdown import parse as markdown
from checks.markdown.blocks import Block, Document, Fence, Heading, ListItem, MarkdownTable, Paragraph, numbered, under
from checks.markdown.inline import plain
from checks.specs.cases.ids import id_key
from checks.specs.cases.steps import WORD, named_steps, own_steps, share_of, words_of

# In capitals anywhere, or in any case as a label.
_DECLARES = re.compile(r"\bCLARIFICATIONS?\b|^\W{0,6}(?i:clarifications?)\b")
_DENIED = re.compile(r"\b(?:no|not an?|without(?: an?)?|nor) \W{0,2}clarification|clarifications?\W{1,4}none\b", re.I)
_QUOTED_SHARE = 0.8  # of a step's words, which may be given in another order or form
# Each passage of a document is held against every finding and step. Those past these bounds excuse nothing.
_MOST_PASSAGES = 500
_MOST_CHARACTERS = 200_000


class Clarification(NamedTuple):
    text: str  # plain, on one line
    spaced: str  # its words in lower case, with a space around each
    tickets: tuple[str, ...]
    path: str | None  # the spec that holds it; None for the description
    line: int
    steps: tuple[int, ...]  # the steps that it names by number
    cases: frozenset[str] = frozenset()  # the keys of its spec's cases

    def names_test(self, name: str) -> bool:
        """Whether it holds a test's own title or function name, in any letter case or spelling of the gaps."""
        words = _spaced(re.sub(r"(?<!\S)@\S+", "", name))
        bare = words.removeprefix(" test")
        if bare.count(" ") > 2:
            return bare in self.spaced
        # One word may be there by chance, unless it is quoted or is the whole identifier.
        is_identifier = re.search(r"_|[a-z][A-Z]", name) is not None
        whole = rf"(?<!\w){re.escape(name)}(?!\w)" if is_identifier else rf"[\"'“‘]{re.escape(name)}[\"'”’]"
        return bool(name) and name in self.text and re.search(whole, self.text) is not None

    def names_step(self, number: int | None, words: str = "") -> bool:
        """Whether it names a step by number or, where it gives no number, by the step's own words."""
        if number is not None and self.steps:
            return number in self.steps
        count = len(words_of(words))
        is_quoted = count > 1 and _spaced(words) in self.spaced
        return is_quoted or (count > 2 and share_of(words, self.text) >= _QUOTED_SHARE)

    def names_marker(self, title: str) -> bool:
        """Whether it names the step of a step marker's whole title, such as "Step 2: Click Save"."""
        numbers, words = own_steps(title)
        return any(self.names_step(number, words) for number in numbers or (None,))


def described(description: str | None) -> tuple[Clarification, ...]:
    """The clarifications in a pull request's description, with a ticket or without."""
    if description is None or "clarification" not in description.lower():
        return ()
    try:
        return markdown.read_with(_in_description, "the description", description)
    except Unreadable:
        return ()  # then nothing is excused


def _in_description(name: str, text: str) -> tuple[Clarification, ...]:
    return clarifications_in(markdown.parse(text), None)


def clarifications_in(
    document: Document, path: str | None, cases: frozenset[str] = frozenset()
) -> tuple[Clarification, ...]:
    """A document's clarifications, outside comments, fences and quotations. A spec's own case is no ticket.

    Like `markdown.parse`, it is only for a job that is already isolated.
    """
    found = []
    room = _MOST_CHARACTERS
    for line, source, own in islice(_passages(document), _MOST_PASSAGES):
        room -= len(source)
        if room < 0:
            break
        text = " ".join(plain(source).split())
        named = tuple(ticket for ticket in tickets(f"{text} {source}") if id_key(ticket) not in cases)
        found.append(Clarification(text, _spaced(text), named, path, line, own or named_steps(text), cases))
    return tuple(found)


def _passages(document: Document) -> Iterator[tuple[int, str, tuple[int, ...]]]:
    blocks = tuple(block for block in document.blocks if not isinstance(block, Fence) and not _is_quotation(block))
    heading: Heading | None = None  # the one that makes all under it a clarification
    for at, block in enumerate(blocks):
        if isinstance(block, Heading):
            if heading is None or block.level <= heading.level:
                heading = block if _declares(block.text) else None
            if heading is not None:
                yield block.line, block.text, ()
        elif isinstance(block, MarkdownTable):
            for row in block.rows:
                if heading or any(map(_declares, row.cells)):
                    yield row.line, " | ".join(row.cells), own_steps(plain(row.cells[0])).numbers
        elif isinstance(block, ListItem | Paragraph):
            if heading is not None and not block.depth:
                yield block.line, f"{heading.text} {block.text} {_below(blocks, at)}", ()
            elif heading is None and _declares(block.text):
                *others, (line, text) = _split(block)
                yield from ((number, other, ()) for number, other in others)
                yield line, f"{text} {_below(blocks, at)}", ()


def _is_quotation(block: Block) -> bool:
    """Whether a block is quoted from elsewhere. A note set off with `>` that opens with CLARIFICATION is not."""
    return block.quoted and not re.match(r"\W{0,6}(?:\w+\W{1,6})?CLARIFICATION", block.text)


def _declares(source: str) -> bool:
    if "clarification" not in source.lower():
        return False
    text = _DENIED.sub("", plain(source))
    return any(_DECLARES.search(line) for line in text.split("\n"))


def _below(blocks: tuple[Block, ...], at: int) -> str:
    """The text of an item's nested blocks, or of the list that a paragraph introduces."""
    block = blocks[at]
    if isinstance(block, ListItem):
        return " ".join(inner.text for inner in under(blocks, at))
    end = at + 1
    if plain(block.text).rstrip().endswith((":", "CLARIFICATION")):
        while end < len(blocks) and isinstance(blocks[end], ListItem):
            end += 1
    return " ".join(item.text for item in blocks[at + 1 : end])


def _split(block: ListItem | Paragraph) -> list[tuple[int, str]]:
    """A block cut at each line that opens with CLARIFICATION, so that one's ticket does not serve the next."""
    parts: list[tuple[int, list[str]]] = []
    for number, line in numbered(block):
        if not parts or re.match(r"\W{0,6}CLARIFICATION", line):
            parts.append((number, []))
        parts[-1][1].append(line)
    joined = [(number, "\n".join(lines)) for number, lines in parts]
    return [part for part in joined if _declares(part[1])] or joined


@lru_cache(maxsize=256)
def _spaced(text: str) -> str:
    return f" {' '.join(WORD.findall(text)).lower()} "
