"""Reading the commands in a comment. A command starts a line, in any letter case, outside quotes and code.

Pure: text in, values out. `commands_in` runs a Markdown parser, so callers run it in a child process.
"""

import re
from difflib import get_close_matches
from enum import StrEnum
from html.parser import HTMLParser
from typing import NamedTuple

from markdown_it import MarkdownIt

COMMENT_CHARACTERS = 65_536  # GitHub's limit
MOST_COMMANDS = 100


class Verb(StrEnum):
    RECHECK = "recheck"
    WAIVE = "waive"
    UNWAIVE = "unwaive"
    GATE = "gate"
    HELP = "truegreen"  # whatever follows it


class Command(NamedTuple):
    verb: Verb
    text: str = ""  # the rest of the line
    misspelt: str = ""  # the word as it was written, where that is only close to the verb

    @property
    def target(self) -> str:
        """The first word, as the id or rule that it may be."""
        return self.text.partition(" ")[0].strip("`:,").lower()

    @property
    def reason(self) -> str:
        """What follows the first word."""
        return self.text.partition(" ")[2].lstrip("-–—: ")


_COMMAND = re.compile(
    r"(?:\A\ufeff|^|(?<=\r)) {0,3}/([a-z-]{1,12})(?![^ \t\r\n])", re.IGNORECASE | re.ASCII | re.MULTILINE
)
_NEAR = 0.88  # /wave and /re-check are meant for us; /check and /retest are for another bot
_FLAG = "\ue000"  # a private-use letter
_FLAGGED = re.compile(f"{_FLAG}([0-9]+){_FLAG}")
_QUOTING = {"blockquote", "q", "pre", "code", "tt", "kbd", "samp", "script", "style", "textarea"}


def may_hold_command(body: str) -> bool:
    """Whether a comment is worth parsing. False means that it surely holds no command."""
    return any(map(_verb_like, set(_COMMAND.findall(body))))


def _verb_like(word: str) -> Verb | None:
    return next(map(Verb, get_close_matches(word.lower(), list(Verb), 1, _NEAR)), None)


def commands_in(body: str) -> list[Command]:
    """The commands that a comment gives.

    Each line that looks like one gets a flag, and the comment is rendered. The command counts if its flag is then
    among the writer's own words: `/recheck` counts, and `> /recheck` does not.
    """
    text = body[:COMMENT_CHARACTERS].removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    lines = text.replace(_FLAG, "\ufffd").replace("&#", "&amp;#").split("\n")  # so that nobody can spell a flag
    found = {}
    for number, line in enumerate(text.split("\n")):
        if (match := _COMMAND.match(line)) and (verb := _verb_like(match[1])):
            misspelt = "" if match[1].lower() == verb else match[1]
            found[number] = Command(verb, " ".join(line[match.end() :].split()), misspelt)
            lines[number] = lines[number].replace("/", f"/{_FLAG}{number}{_FLAG}", 1)
    if not found:
        return []
    # Unlike GitHub, markdown-it lets a link's definition end a quote. So it must show without definitions too.
    for without in ([], ["reference"]) if "]:" in text else ([],):
        shown = {int(number) for number in _FLAGGED.findall(_own_words("\n".join(lines), without))}
        found = {number: command for number, command in found.items() if number in shown}
    return list(found.values())[:MOST_COMMANDS]


def _own_words(markdown: str, without: list[str]) -> str:
    """What a reader sees outside quotes and code. A comment, a tag or a link's title can hide a whole line."""
    html = MarkdownIt("commonmark").disable(without).render(markdown)
    reader = _Reader()
    reader.feed(re.sub(r"<!\[|--\s+>", lambda odd: f"{odd[0][:2]}.{odd[0][2:]}", html))  # which HTMLParser misreads
    return "".join(reader.words)  # it is never closed, so what an unended comment or tag holds stays hidden


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.words: list[str] = []
        self._open: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in _QUOTING:
            self._open.append(tag)

    def handle_endtag(self, tag: str) -> None:
        if self._open[-1:] == [tag]:
            self._open.pop()

    def handle_data(self, data: str) -> None:
        if not self._open:
            self.words.append(data)
