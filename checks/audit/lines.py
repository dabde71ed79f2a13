"""Verification lines: all but comments, imports, blank lines and the opening lines of groups, tests and hooks."""

import re

from checks.suite.outline import DeclaredTest
from checks.suite.scope import Module
from checks.syntax.node import Kind, Node

_PREAMBLE = re.compile(
    r"(package|namespace|import|using|use|require|require_relative) [^{=(]*+$|<\?php|declare\(|import \($"
)
_DOCSTRING = re.compile(r'(?:\A(?:#.*+\n)*+|:\n)\s*+(r?"""(?:[^"]|"(?!""))*+""")')


def verification_lines(module: Module, tests: list[DeclaredTest], inline: bool) -> frozenset[int]:
    """The numbers of a file's verification lines. With `inline`, only its tests count: the rest is product code."""
    own = [test for test in tests if test.scope.module is module]
    groups = {id(group): group.node for test in own for group in test.group.lineage()[1:]}
    lines = {at for at, line in enumerate(module.lines, 1) if line.strip() and not _PREAMBLE.match(line)}
    if inline:
        nodes = (*groups.values(), *(test.node for test in own))
        lines &= {at for node in nodes for at in range(node.line, node.end + 1)}
    for comment in module.tree.comments:
        first, last = (module.source(at, at).strip() for at in (comment.line, comment.end))
        text = comment.text.strip().split("\n")
        # A comment may share its first or its last line with code.
        start = comment.line + (len(first.lstrip("/*#! ")) > len(text[0].strip().lstrip("/*#! ")) + 3)
        stop = comment.end - (len(text) > 1 and len(last) > len(text[-1].strip()) + 3)
        lines.difference_update(range(start, stop + 1))
    for node in module.tree.root.walk():
        if node.kind == Kind.IMPORT:
            lines.difference_update(range(node.line, node.end + 1))
    for found in _DOCSTRING.finditer(module.text) if module.path.endswith(".py") else ():
        row = module.text.count("\n", 0, found.start(1)) + 1
        lines.difference_update(range(row, row + found[1].count("\n") + 1))
    hooks = {id(hook.node): hook.node for test in own for hook in test.hooks if hook.scope.module is module}
    fixtures = [n for n in module.tree.root.kids if any(each.name == "fixture" for each in n.decorators)]
    for node in (*groups.values(), *hooks.values(), *fixtures, *(test.node for test in own)):
        lines.difference_update(_opening(node))
    return frozenset(lines)


def _opening(node: Node) -> range:
    """The lines that only open a test or a group, up to its first statement. A test on one line has none."""
    holder = node if node.kind in (Kind.FUNCTION, Kind.CLASS) else None
    holder = holder or next((kid for kid in reversed(node.kids) if kid.kind == Kind.FUNCTION), None)
    statements = holder.body.kids if holder else ()
    return range(node.line, statements[0].line if statements else node.line + 1)
