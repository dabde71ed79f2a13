"""A `CLARIFICATION` says that the written case is stale and the product is right, so the test follows the product."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from checks.change import Change
from checks.documents.blocks import Block, Document, Fence, Heading, Item, Paragraph, Table, numbered, under
from checks.documents.case.ids import id_key
from checks.documents.case.steps import WORD, named_steps, own_steps, share_of, words_of
from checks.documents.inline import plain
from checks.documents.spec.paths import may_be_spec
from checks.documents.tickets import tickets
from checks.errors import Unreadable

# In capitals anywhere, or in any case as a label.
_DECLARES = re.compile(r"\bCLARIFICATIONS?\b|^\W{0,6}(?i:clarifications?)\b")
_DENIED = re.compile(r"\b(?:no|not an?|without(?: an?)?|nor) \W{0,2}clarification|clarifications?\W{1,4}none\b", re.I)
_QUOTED_SHARE = 0.8  # of a step's words, which may be given in another order or form


class Clarification(NamedTuple):
    text: str  # plain, on one line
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
            return bare in _spaced(self.text)
        # One word may be there by chance, unless it is quoted or is the whole identifier.
        return bool(name) and re.search(_as_quoted(name), self.text) is not None

    def names_step(self, number: int | None, words: str = "") -> bool:
        """Whether it names a step by number or, where it gives no number, by the step's own words."""
        if number is not None and self.steps:
            return number in self.steps
        return len(words_of(words)) > 1 and _quotes(self.text, words)

    def names_marker(self, title: str) -> bool:
        """`names_step`, for a step marker's whole title: "Step 2: Click Save"."""
        numbers, words = own_steps(title)
        return any(self.names_step(number, words) for number in numbers or (None,))


def clarifications(change: Change) -> tuple[Clarification, ...]:
    """Those that name a ticket, from the description and the changed specs. Use it through `change.derive`."""
    found = list(change.derive(described))
    if any(map(may_be_spec, change.files)):
        from checks.documents.spec.files import changed_specs

        for spec in changed_specs(change):
            found += clarifications_in(spec.document, spec.path, spec.keys)
    return tuple(each for each in found if each.tickets)


def described(change: Change) -> tuple[Clarification, ...]:
    """All of the description's, with a ticket or without."""
    description = change.pull.description or ""
    if "clarification" not in description.lower():
        return ()

    from checks.documents import markdown

    try:
        return clarifications_in(markdown.read("the description", description), None)
    except Unreadable:
        return ()  # then nothing is excused


def clarifications_in(
    document: Document, path: str | None, cases: frozenset[str] = frozenset()
) -> tuple[Clarification, ...]:
    """One in a comment, a fence or a quotation is not there. A spec's own case is no ticket."""
    found = []
    for line, source, own in _passages(document):
        text = " ".join(plain(source).split())
        named = tuple(ticket for ticket in tickets(f"{text} {source}") if id_key(ticket) not in cases)
        found.append(Clarification(text, named, path, line, own or named_steps(text), cases))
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
        elif isinstance(block, Table):
            for row in block.rows:
                if heading or any(map(_declares, row.cells)):
                    yield row.line, " | ".join(row.cells), own_steps(plain(row.cells[0])).numbers
        elif isinstance(block, Item | Paragraph):
            below = " ".join(inner.text for inner in _belonging(blocks, at))
            if heading is not None and not block.depth:
                yield block.line, f"{heading.text} {block.text} {below}", ()
            elif heading is None and _declares(block.text):
                *others, (line, text) = _split(block)
                yield from ((number, other, ()) for number, other in others)
                yield line, f"{text} {below}", ()


def _is_quotation(block: Block) -> bool:
    """People set a note off with `>`, and then the word leads it. Anything else there is quoted from elsewhere."""
    return block.quoted and not re.match(r"\W{0,6}(?:\w+\W{1,6})?CLARIFICATION", block.text)


def _declares(source: str) -> bool:
    if "clarification" not in source.lower():
        return False
    text = _DENIED.sub("", plain(source))
    return any(_DECLARES.search(line) for line in text.split("\n"))


def _belonging(blocks: tuple[Block, ...], at: int) -> tuple[Block, ...]:
    """An item's nested blocks, or the list that a paragraph introduces."""
    block = blocks[at]
    if isinstance(block, Item):
        return under(blocks, at)
    end = at + 1
    if plain(block.text).rstrip().endswith((":", "CLARIFICATION")):
        while end < len(blocks) and isinstance(blocks[end], Item):
            end += 1
    return blocks[at + 1 : end]


def _split(block: Item | Paragraph) -> list[tuple[int, str]]:
    """Lines that each open with the word are each their own, so that one's ticket does not serve the next."""
    parts: list[tuple[int, list[str]]] = []
    for number, line in numbered(block):
        if not parts or re.match(r"\W{0,6}CLARIFICATION", line):
            parts.append((number, []))
        parts[-1][1].append(line)
    joined = [(number, "\n".join(lines)) for number, lines in parts]
    return [part for part in joined if _declares(part[1])] or joined


def _quotes(text: str, words: str) -> bool:
    return _spaced(words) in _spaced(text) or (len(words_of(words)) > 2 and share_of(words, text) >= _QUOTED_SHARE)


@lru_cache(maxsize=256)
def _spaced(text: str) -> str:
    return f" {' '.join(WORD.findall(text)).lower()} "


def _as_quoted(name: str) -> str:
    is_identifier = re.search(r"_|[a-z][A-Z]", name) is not None
    return rf"(?<!\w){re.escape(name)}(?!\w)" if is_identifier else rf"[\"'“‘]{re.escape(name)}[\"'”’]"
