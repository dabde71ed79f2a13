"""Changes written out as whole files in Markdown: the examples of the manual, and the cases of the rules.

A fence's info string is `<language> <path>`, and the fence holds the whole file. A `diff` fence gives both sides: a
line starts with `-`, `+` or a space. Any other fence is a file that does not change. The path `description` is the
pull request's description, and a `text commit` fence holds a message and starts a commit. The path `results` is the
JUnit XML of CI's runs.

A page of cases is a Markdown file under `tests/` named `test_*.md`. Each `##` heading opens a case. Fences above the
first belong to every case, unless the case gives the same path. A case ends with what is found:

    Finds:
    - error masking.skip-added tests/test_cart.py:4 "words from the message"

or with `Finds nothing.` The place, its line and the words, which may also be the finding's id, are optional. The list
must be complete for the families that the page's title names before its colon, as in `# masking, behaviour: tables`.
"""

import io
import re
from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt

from bot.cases import open_cases
from checks.core.pull import Pull
from checks.core.results import CiResults
from checks.engine import judge
from checks.results.junit import read_job
from tests.repo import committing

_EXPECTED = re.compile(r'^- (error|warning|notice) (\S+)(?: ([^\s:"]+)(?::(\d+))?)?(?: "(.*)")?$', re.MULTILINE)


class Block(NamedTuple):
    language: str
    path: str
    text: str

    def side(self, sign):
        """The file at the base (-) or the head (+), or None where it is absent there."""
        if self.language != "diff":
            return self.text.encode()
        lines = self.text.split("\n")[:-1]
        assert all(line[:1] in "-+ " for line in lines), f"{self.path}: a line starts with none of -, + and a space"
        kept = [line[1:] + "\n" for line in lines if line[:1] in (sign, " ", "")]
        return "".join(kept).encode() if kept else None


class Expected(NamedTuple):
    severity: str
    rule: str
    path: str
    line: str
    words: str

    def fits(self, finding):
        return (
            (self.severity, self.rule) == (finding.severity.label, finding.rule)
            and self.path in ("", finding.path)
            and self.line in ("", str(finding.line))
            and self.words in " ".join((finding.id, finding.message, finding.fix, *finding.evidence))
        )


class Case(NamedTuple):
    name: str
    line: int
    families: set
    blocks: list
    expected: list


def cases_of(text):
    """The cases of one page."""
    lines, tokens = text.split("\n"), MarkdownIt().parse(text)
    headings = [(token, title.content) for token, title in pairwise(tokens) if token.type == "heading_open"]
    families = {name.partition(".")[0] for name in headings[0][1].partition(":")[0].split(", ")}
    starts = [(token.map[0], title) for token, title in headings if token.tag == "h2"]

    def blocks(first, last):
        fences = (token for token in tokens if token.type == "fence" and first <= token.map[0] < last)
        return [Block(*fence.info.split(" ", 1), fence.content) for fence in fences]

    for (first, name), (last, _) in pairwise([*starts, (len(lines), "")]):
        _, said, rest = "\n".join(lines[first:last]).rpartition("\nFinds")
        expected = [Expected(*groups) for groups in _EXPECTED.findall(rest)]
        is_whole = rest.startswith(" nothing") or len(expected) == rest.count("\n- ") > 0
        assert said and is_whole, f"{name}: end it with `Finds nothing.`, or with `Finds:` and a list"
        yield Case(name, first + 1, families, with_set_up(blocks(0, starts[0][0]), blocks(first, last)), expected)


def with_set_up(set_up, own):
    paths = {block.path for block in own}
    return [*(block for block in set_up if block.path not in paths), *own]


def change_of(blocks):
    """A context manager that gives the change which the blocks describe."""
    base, commits, description = {}, [], ""
    results = None
    for block in blocks:
        if block.path == "description":
            description = (block.side("+") or b"").decode()
        elif block.path == "results":
            jobs = (read_job("CI", [("results.xml", io.BytesIO(block.side(sign)))]) for sign in "+-")
            results = CiResults(*((job,) for job in jobs))
        elif (block.language, block.path) == ("text", "commit"):
            commits.append((block.text, {}))
        else:
            base.setdefault(block.path, block.side("-"))
            if block.language == "diff":
                commits = commits or [("Change", {})]
                commits[-1][1][block.path] = block.side("+")
    return committing(base, commits or [("Change", {})], Pull(description, results=results))


def verdict_on(blocks):
    with change_of(blocks) as change:
        return judge(change, open_cases)


def fault_of(case):
    """How the engine's answer differs from what a case says, or None."""
    found = [finding for finding in verdict_on(case.blocks).findings if finding.family in case.families]
    left, missing = list(found), []
    for expected in case.expected:
        if fitting := next(filter(expected.fits, left), None):
            left.remove(fitting)
        else:
            missing.append(" ".join(filter(None, expected)))
    seen = "".join(f'\n- {f.severity.label} {f.rule} {f.path}:{f.line} "{f.message}"' for f in found)
    return f"Missing: {missing}\nFound:{seen or ' nothing'}" if missing or left else None
