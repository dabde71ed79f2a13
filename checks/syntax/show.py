"""A node as one line of neutral code. Two nodes mean the same when they show the same."""

import re
from collections.abc import Iterable
from functools import lru_cache

from checks.syntax.node import Kind, Node

_PLAIN = frozenset({Kind.NAME, Kind.NUMBER, Kind.CONSTANT})
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+|[^\W\d_A-Za-z]+")


def show(node: Node | None) -> str:
    if node is None:
        return ""
    kind, text, kids, _, _ = node
    if kind in _PLAIN:
        return text
    match kind:
        case Kind.ATTR:
            return f"{_operand(node.owner)}.{text}"
        case Kind.CALL:
            return f"{show(node.callee)}({_list(node.all_arguments)})"
        case Kind.STRING:
            return f'"{text}"'
        case Kind.KEYWORD:
            return f"{text}={show(node.value)}"
        case Kind.INDEX:
            return f"{_operand(node.owner)}[{_list(node.rest)}]"
        case Kind.LIST:
            return f"[{_list(kids)}]"
        case Kind.MAP:
            return f"{text}{{{', '.join(sorted(map(show, kids)))}}}"
        case Kind.PAIR:
            return f"{show(node.key)}: {show(node.value)}"
        case Kind.BINARY | Kind.ASSIGN:
            return f"{_operand(node.left)} {text} {_operand(node.right)}"
        case Kind.UNARY:
            return f"{text}{' ' if text.isalpha() else ''}{_operand(node.operand)}"
        case Kind.AWAIT:
            return show(node.value)
        case Kind.REGEX:
            return f"/{text}/"
        case Kind.TEMPLATE:
            return '"' + "".join(kid.text if kid.kind == Kind.STRING else f"{{{show(kid)}}}" for kid in kids) + '"'
        case Kind.BLOCK:
            return f"{{{'; '.join(map(show, kids))}}}"
        case Kind.PARAMS:
            return f"({_list(kids)})"
        case Kind.FUNCTION:
            decorators = "".join(f"@{show(decorator)} " for decorator in node.decorators)
            return f"{decorators}{text}{show(node.signature)} => {show(node.body)}"
        case Kind.OTHER:
            return f"{text}({_list(kids)})" if kids else text
    return f"{kind}{' ' if text else ''}{text}({_list(kids)})"


def _list(nodes: Iterable[Node]) -> str:
    return ", ".join(map(show, nodes))


def _operand(node: Node) -> str:
    return f"({show(node)})" if node.kind == Kind.BINARY else show(node)


@lru_cache(maxsize=1 << 14)
def words(text: str) -> tuple[str, ...]:
    """The lower-case words of a name in any style, or of a sentence."""
    return tuple(word.lower() for word in _WORD.findall(text))
