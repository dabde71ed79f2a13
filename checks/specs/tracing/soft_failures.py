"""Soft assertions made by hand: steps add their failures to a list, and the test fails on that list at its end."""

import re
from collections.abc import Iterator, Sequence

from checks.suite.model import Accepts, Check, Place
from checks.suite.outline import DeclaredTest
from checks.syntax.node import Kind

_ADDS = frozenset({"append", "push", "add"})


def collected(found: DeclaredTest, checks: Sequence[Check]) -> Iterator[Check]:
    """The test's closing check, repeated at each line that adds a failure to its list under some condition."""
    closing = {name: check for check in checks for name in re.findall(r"\w+", " ".join((check.written, *check.guards)))}
    pending = [(found.node, False)]
    while pending:
        node, conditional = pending.pop()
        if conditional and node.kind == Kind.CALL and node.name in _ADDS and node.receiver:
            check = closing.get(node.receiver.name)
            if check and check.entry > node.line:
                yield check._replace(
                    accepts=Accepts.CUSTOM, place=Place(found.path, node.line, node.end), entry=node.line
                )
        pending += ((kid, conditional or node.kind in (Kind.IF, Kind.CATCH)) for kid in node.kids)
