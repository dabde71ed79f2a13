"""Whether a comment gives the reason for a line of code."""

import re
from bisect import bisect_left

from checks.suite.scope import Module
from checks.syntax.node import Node

_NO_REASON = re.compile(
    r"eslint-|@ts-|noqa|type: ?ignore|pylint:|prettier-ignore|biome-ignore|nosonar|istanbul |fmt: |noinspection"
    r"|step ?\d|(?:await |const |let |cy\.|self\.|page\.|driver\.)[^\n]*[;)]\s*$",
    re.IGNORECASE,
)
# A comment of only these words says again what the code does.
_EMPTY = re.compile(
    r"a|an|the|for|to|it|of|here|just|some|bit|little|while|more|few|short|small|hard|fixed|add(?:ed)?|needed|please"
    r"|wait(?:s|ing)?|sleep|pause|delay|timeout|time|ms|s|secs?|(?:milli)?seconds?|minutes?|one|two|three|five"
    r"|extra|additional|longer|brief|moment|buffer|padding|margin|safe(?:ty)?|be|in|case|make|sure|stability|flak\w+"
    r"|todo|fixme|hack|xxx|temp|remove|fix|this|later|css|xpath|selector|locator|arrange|act|assert|given|when|then"
)


def has_reason(module: Module, node: Node) -> bool:
    """On the node's own lines, or in the run of comments that ends on the line above."""
    comments = module.tree.comments
    at = bisect_left(comments, node.end + 1, key=lambda comment: comment.line)
    reach = node.line - 1
    while at and (comment := comments[at - 1]).end >= reach:
        opens_line = module.lines[comment.line - 1].lstrip().startswith(comment.text.split("\n")[0].strip())
        if comment.line < node.line and not opens_line:
            return False  # it trails another statement, and is about that one
        if _explains(comment.text):
            return True
        at, reach = at - 1, min(reach, comment.line - 1)
    return False


def _explains(comment: str) -> bool:
    text = comment.strip("/#*- \t\n")[:1000]
    if _NO_REASON.match(text):
        # A linter's directive may carry a reason after two dashes.
        text = text.partition(" -- ")[2]
    return any(not _EMPTY.fullmatch(word) for word in re.findall(r"[^\W\d_]+", text.lower()))
