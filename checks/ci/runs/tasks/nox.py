"""nox's sessions."""

import shlex
from collections.abc import Iterator, Mapping, Sequence

from checks.ci.files.parsed import ParsedFiles
from checks.ci.model import Bypass, BypassKind, CiStep, FileLine, NamedTask, placeholder
from checks.suite.scope import Module
from checks.syntax.node import Kind, Node
from checks.syntax.show import show
from checks.syntax.values import items, truth

_MOST_CALLERS = 3


def sessions(
    side: ParsedFiles, path: str, variables: Mapping[str, str], arguments: Sequence[str]
) -> dict[str, NamedTask]:
    module = side.module(path)
    if module is None:
        return {}
    tasks = {}
    default = []
    for node in module.tree.root.kids:
        if marks := [each for each in node.decorators if each.name == "session"]:
            name = (marks[0].keyword("name") or node).text
            tasks[name] = NamedTask(tuple(_steps(side, node.body, module, (), (node.text,))))
            default += [] if show(marks[0].keyword("default")) == "false" else [name]
    for node in module.tree.root.kids:
        if node.kind == Kind.ASSIGN and node.target.dotted == "nox.options.sessions":
            default = [item.text for item in items(module.scope.value(node.value)) or ()] or default
    return tasks | {"": NamedTask(needs=tuple(default))}


def _steps(
    side: ParsedFiles, node: Node, module: Module, bypasses: tuple[Bypass, ...], callers: tuple[str, ...]
) -> Iterator[CiStep]:
    side.keep_time()
    place = FileLine(module.path, node.line)
    is_own_call = node.kind == Kind.CALL and node.dotted in module.scope.overloads
    if node.kind == Kind.CALL and node.name == "run" and node.receiver:
        if any(code.text == "1" for code in (node.keyword("success_codes") or node.made(Kind.LIST)).kids):
            bypasses += (Bypass(BypassKind.FORGIVEN, f"success_codes={show(node.keyword('success_codes'))}", place),)
        words = [
            shlex.quote(word.text) if word.kind == Kind.STRING else _unknown(word)
            for word in module.scope.value(node).arguments
        ]
        yield CiStep(" ".join(words), place, bypasses=bypasses)
    elif is_own_call and node.dotted not in callers and len(callers) < _MOST_CALLERS:
        yield from _steps(side, module.scope.overloads[node.dotted][-1].body, module, bypasses, (*callers, node.dotted))
    for at, kid in enumerate(node.kids):
        yield from _steps(side, kid, module, bypasses + _around(node, at, module.path), callers)
        if node.kind == Kind.BLOCK and (kid.kind == Kind.RETURN or (kid.kind == Kind.CALL and kid.name == "skip")):
            bypasses += (
                Bypass(BypassKind.NEVER, module.source(kid.line, kid.line).strip(), FileLine(module.path, kid.line)),
            )


def _around(node: Node, at: int, path: str) -> tuple[Bypass, ...]:
    """What a statement does to the commands in one of its parts."""
    if node.kind == Kind.TRY and at == 0:
        quiet = (each for each in node.kids if each.kind == Kind.CATCH and not _gives_up(each))
        return tuple(Bypass(BypassKind.FORGIVEN, "except", FileLine(path, each.line)) for each in quiet)
    if node.kind == Kind.IF and at == 1 and truth(node.condition) is False:
        return (Bypass(BypassKind.NEVER, f"if {show(node.condition)}", FileLine(path, node.line)),)
    return ()


def _gives_up(catch: Node) -> bool:
    return any(node.kind == Kind.THROW or node.name in ("error", "exit") for node in catch.walk())


def _unknown(word: Node) -> str:
    return '"$@"' if show(word).endswith("session.posargs)") else placeholder(show(word))
