"""Finds the statements of test code that end the runner's process, such as `process.exit(0)` in an `after` hook."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from checks.ci.files.parsed import ParsedFiles
from checks.suite.scope import Scope
from checks.syntax.node import Kind, Node
from checks.syntax.show import show, words

_ENDS_PROCESS = re.compile(
    r"((sys|os|pytest|process|Deno|Bun|System|(System\.)?Environment|Kernel|Process|std\.process)\.)?(_?[eE]xit!?|reallyExit)"
    r"|quit|die|exitProcess|SystemExit|Runtime\.getRuntime\(\)\.(exit|halt)"
)
_SUCCESS = re.compile(r"0|true|null|.*\b(OK|EX_OK|SUCCESS)")
# A function runs with the suite if its name, a decorator, or the call that it is passed to has one of these words.
_RUNS_WITH_SUITE = frozenset(
    {"test", "it", "describe", "context", "specify", "fact", "theory", "pytest", "fixture", "configure"}
    | {"before", "after", "setup", "teardown", "tear", "up", "cleanup", "dispose", "exit", "atexit", "shutdown"}
    | {"init", "constructor"}
)
_OTHER_PROCESS = re.compile(
    r"(?i)fork|__main__|require\.main|import\.meta\.main|\$0|PROGRAM_NAME|child|worker|SIG[A-Z]{3}"
)


class ProcessExit(NamedTuple):
    node: Node
    succeeds: bool  # its status is zero, whatever the tests found
    conditional: bool  # it stands under a condition inside a function


def process_exits(side: ParsedFiles, path: str) -> list[ProcessExit]:
    """The exits at the top level of a file and in its tests and hooks. Those of a child process are left out."""
    module = side.module(path)
    return list(_within(module.tree.root, module.scope, in_function=False, conditional=False)) if module else []


def _within(node: Node, scope: Scope, in_function: bool, conditional: bool) -> Iterator[ProcessExit]:
    status = _status(node, scope)
    if status is not None:
        yield ProcessExit(node, _SUCCESS.fullmatch(show(scope.value(status))) is not None, conditional)
        return
    if node.kind == Kind.IF and _OTHER_PROCESS.search(show(node.condition)):
        return
    conditional = conditional or (in_function and node.kind in (Kind.IF, Kind.CATCH))
    for kid in node.kids:
        if node.kind == Kind.BLOCK and kid.is_a(Kind.NAME, "exit"):  # Ruby and PHP need no brackets
            yield ProcessExit(kid, True, conditional)
        elif kid.kind != Kind.FUNCTION:
            yield from _within(kid, scope, in_function, conditional)
        elif _runs_with_suite(kid, node, scope.path):
            yield from _within(kid.body, scope.inner(kid.body), True, conditional)


def _status(node: Node, scope: Scope) -> Node | None:
    """The status that a statement ends the process with, or None for any other statement."""
    if node.kind == Kind.ASSIGN and node.target.dotted == "process.exitCode":
        return node.value
    zero = node.made(Kind.NUMBER, "0")
    if node.kind == Kind.RETURN and scope.path.endswith(".php"):  # its `exit` is lowered to a return
        is_exit = re.search(r"\bexit\b", scope.module.source(node.line, node.line))
        return (node.value if node.kids else zero) if is_exit else None
    if node.dotted == "atexit.register" and node.arguments and _ENDS_PROCESS.fullmatch(show(node.arguments[0])):
        return next(iter(node.arguments[1:]), zero)
    if node.kind != Kind.CALL or not _ENDS_PROCESS.fullmatch(show(node.callee)):
        return None
    if node.dotted == "pytest.exit":
        return node.keyword("returncode") or next(iter(node.arguments[1:]), node.made(Kind.NUMBER, "2"))
    if node.dotted == "die":  # PHP prints a message, and exits with zero
        return next((each for each in node.arguments if each.kind != Kind.STRING), zero)
    return next(iter(node.arguments), zero)


def _runs_with_suite(function: Node, parent: Node, path: str) -> bool:
    names = [function.text, *(decorator.name for decorator in function.decorators)]
    if parent.kind == Kind.ASSIGN and parent.target.text == "default":  # as in `global-teardown.js`
        names += re.findall("(?i)teardown|setup", path)
    if parent.kind == Kind.CALL:
        names.append(show(parent.callee))
        names += [each.text for each in parent.arguments if parent.name in ("on", "once") and each.kind == Kind.STRING]
    is_hook = not _RUNS_WITH_SUITE.isdisjoint(word for name in names for word in words(name))
    return is_hook and not any(_OTHER_PROCESS.fullmatch(each.text) for each in function.body.walk())
