"""The re-runs that a description lists outside its Run Report, such as "tests/test_cart.py: GREEN 3/3"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from checks.core.change import Change
from checks.core.errors import Unreadable
from checks.markdown import parse as markdown
from checks.markdown.blocks import ListItem, MarkdownTable, Paragraph
from checks.reports.parse import without_reports

_NAME = re.compile(r"`([^`\n]{1,300}+)`|(?<![\w./@\\-])([\w@.-]*+[/\\][\w./@\\*\[\]-]*+|[\w@-]++(?:\.[\w-]++)++)")
_EVERYTHING = re.compile(r"(?i)\b(full|whole|entire|complete)( test| e2e| regression)? suite\b")
_GREEN = re.compile(r"(?i)\b(green|pass(ed|es|ing)?|ok|success(ful)?)\b|[✅✔✓🟢]|:white_check_mark:|:heavy_check_mark:")
_NOT_GREEN = re.compile(
    r"(?i)\b(red|fail\w*+|errors?|blocked|flaky|pending|todo|tbd|not|never|will|should|must|needs?|if)\b|n't\b|[❌✗✘🔴?]|:x:"
)
_NONE_FAILED = re.compile(r"(?i)\b(0|no|zero|without) (fail\w*+|errors?|flaky)|\b(fail\w*+|errors?)\W{1,3}(0|none)\b")
_RUNS = re.compile(r"(?<![\d/])(\d{1,9}+)\s?/\s?(\d{1,9}+)(?![\d/])")


class ListedRerun(NamedTuple):
    name: str  # a file or a folder; "" for the full suite
    green: bool


def listed_reruns(change: Change) -> list[ListedRerun]:
    if not change.pull.description:
        return []
    try:
        blocks = markdown.read("description", without_reports(change.pull.description)).blocks
    except Unreadable:
        return []  # the finding stands, and the report rules say why the description cannot be read
    folders = {path.partition("/")[0] for path in change.head.paths if "/" in path}
    claims: list[ListedRerun] = []
    above: dict[int, bool | None] = {}  # the verdict of the list item at each depth
    for block in (block for block in blocks if not block.quoted):
        if isinstance(block, ListItem):
            said = False if block.ticked is False else _said(block.text)
            above[block.depth] = above.get(block.depth - 1) if said is None and block.depth else said
            lines = [(block.text, above[block.depth])]
        elif isinstance(block, MarkdownTable):
            lines = [
                (" | ".join(f"`{c}`" if c in folders else c for c in row.cells), _said(" | ".join(row.cells)))
                for row in block.rows
            ]
        else:
            lines = [(line, _said(line)) for line in block.text.split("\n")] if isinstance(block, Paragraph) else []
        for text, green in lines:
            claims += (ListedRerun(name, green) for name in _names(text, folders) if green is not None)
    return claims


def _names(text: str, folders: set[str]) -> Iterator[str]:
    text = re.sub(r"\[([^\[\]]*+)\]\([^()]*+\)", r"\1", text.replace("\\_", "_"))
    first = re.match(r"[\s*]*+([\w-]++)\**+\s*+[:—–]", text)
    folder = [first[1]] if first and first[1] in folders else []
    for name in [quoted or bare for quoted, bare in _NAME.findall(text)] + folder:
        cleaned = re.sub(r"^\./|/\*\*(/\*)?$|/\*$|\*\*$|::.*|:\d+$", "", name.replace("\\", "/")).strip("/.")
        if cleaned:
            yield cleaned
    if _EVERYTHING.search(text):
        yield ""


def _said(text: str) -> bool | None:
    """Whether some words give a passing verdict, a failing one, or none. File names give none."""
    words = _NAME.sub(lambda name: name[0] if _is_verdict(name[0]) else " ", text)
    words = _NONE_FAILED.sub(" ", re.sub(r"\]\([^()]*+\)", "]", words))
    runs = [(int(passed), int(total)) for passed, total in _RUNS.findall(words)]
    has_failed_run = any(passed != total or not total for passed, total in runs)
    if _NOT_GREEN.search(words) or has_failed_run or re.search(r"\b0 pass", words):
        return False
    return True if _GREEN.search(words) else None


def _is_verdict(text: str) -> bool:
    """Code or a fraction, which looks like a name but is not one."""
    return re.fullmatch(r"(?i)`?(green|red|pass(ed)?|fail(ed)?)?[ /]?(\d++/\d++|fail(ed)?)?\.?`?", text) is not None
