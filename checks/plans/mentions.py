"""The lines of a phase whose words may call for a person."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from checks.markdown.blocks import Block, Fence, ListItem, MarkdownTable, numbered
from checks.markdown.inline import code_spans, pieces, plain, unmarked
from checks.plans.commands import looks_like_command
from checks.plans.wording import CODE, LineContext, uses


class Mention(NamedTuple):
    line: int
    words: str  # those that matched
    text: str  # the whole line
    directive: bool  # False where that is not clear


_COMMENT = re.compile(r"\s*(?:#+|//|--)\s(.*)")
_TRAILING_COMMENT = re.compile(r"\s#\s([^\"']*)$")
_ECHOED_HEADING = re.compile(r"\s*echo \"([^\"]*:)\"\s*$")
_BULLET = re.compile(r"^\s*(?:[-*]|\d+[.)])\s(?:\[.\]\s)?")
_MOST_WRAPS = 3
_SAMPLES = ("md", "markdown", "json", "diff")
_PROSE = ("", "text", "txt", "plain", "plaintext")


def mentions_in(blocks: Sequence[Block]) -> Iterator[Mention]:
    """The keywords that may call for a person: at most one for each line, and a directive if the line has one."""
    for block in blocks:
        written = dict(numbered(block))
        for number, found in _in_code(block) if isinstance(block, Fence) else _in_prose(block):
            if found:
                words, directive = max(found, key=lambda use: use[1])
                text = written[number] if isinstance(block, Fence) else plain(written[number])
                yield Mention(number, words, text.strip(), directive)


_Uses = Iterator[tuple[int, list[tuple[str, bool]]]]


def _in_prose(block: Block) -> _Uses:
    if isinstance(block, MarkdownTable):
        for number, cells in block.rows:
            yield number, [use for cell in cells for use in uses(_masked(cell).strip(), LineContext())]
        return
    task = isinstance(block, ListItem) and block.ticked is not None
    place = LineContext(task, block.depth > 0, any(map(looks_like_command, code_spans(block.text))))
    lead_in = ""
    lines = [" ".join(line.split()) for line in _masked(block.text).split("\n")]
    for at, ((number, written), line) in enumerate(zip(numbered(block), lines, strict=False)):
        if written.lstrip().startswith("**") or lead_in.endswith((". ", ": ")):
            lead_in = ""
        yield number, list(uses(line, place, lead_in, _run_on(lines, at)))
        lead_in = f"{lead_in}{line} "[-500:]


def _run_on(lines: Sequence[str], at: int) -> str:
    """The rest of a sentence that wraps: the lines after `at` that start in lower case, up to a full stop or colon."""
    rest = ""
    for line, following in pairwise(lines[at : at + _MOST_WRAPS + 1]):
        if line.endswith((".", ":")) or not following[:1].islower():
            break
        rest += f" {following}"
    return rest


def _masked(text: str) -> str:
    return "".join(CODE + "\n" * piece.count("\n") if code else unmarked(piece) for piece, code in pieces(text))


def _in_code(fence: Fence) -> _Uses:
    """The keywords in a fence. Only a comment there can be a directive, since other text is mostly a sample."""
    if fence.language in _SAMPLES:
        return
    lines = list(numbered(fence))
    comments = [match[1].strip() if (match := _COMMENT.match(line)) else "" for _, line in lines]
    for at, ((number, line), (_, following)) in enumerate(pairwise([*lines, (0, "")])):
        if comment := _COMMENT.match(line) or _ECHOED_HEADING.match(line):
            automated = bool(following.strip()) and not _COMMENT.match(following)
            place = LineContext(nested=True, automated=automated)
            yield number, list(uses(_BULLET.sub("", comment[1]).strip(), place, run_on=_run_on(comments, at)))
        elif comment := _TRAILING_COMMENT.search(line):
            found = uses(comment[1].strip(), LineContext(nested=True, automated=True))
            yield number, [(words, sure and words.lower().startswith("manual")) for words, sure in found]
        elif fence.language in _PROSE or _BULLET.match(line):
            yield number, [(words, False) for words, sure in uses(_BULLET.sub("", line).strip(), LineContext()) if sure]
