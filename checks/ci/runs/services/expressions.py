"""GitHub's `${{ }}` expressions, evaluated as far as their context is known."""

import json
import re
from collections.abc import Mapping

from checks.ci.model import has_placeholder, placeholder

_TOKEN = re.compile(r"'(?:[^']|'')*+'|[\w.*-]++|&&|\|\||[=!<>]=|\S")
_EMBEDDED = re.compile(r"\$\{\{((?:[^}]|\}(?!\})){0,2000}+)\}\}")
_LEVELS = (("||",), ("&&",), ("==", "!="), ("<", "<=", ">", ">="))
_CONSTANTS: dict[str, object] = {"true": True, "false": False, "null": None}
_WHILE_GREEN = {"success": True, "always": True, "failure": False, "cancelled": False}


class _Unsure:
    """A value that only a run could know."""


UNSURE = _Unsure()

# Dotted names in lower case. Under a name that ends in a dot, whatever is not listed is null.
ExpressionContext = Mapping[str, object]


def evaluate(expression: str, context: ExpressionContext) -> object:
    tokens = _TOKEN.findall(expression)[::-1]
    try:
        value = _binary(tokens, context, 0)
    except (IndexError, RecursionError):
        return UNSURE
    return UNSURE if tokens else value


def truth(text: str, context: ExpressionContext) -> bool | None:
    """Whether a condition holds, with or without its braces."""
    whole = _EMBEDDED.fullmatch(text.strip())
    if not whole and "${{" in text:
        return None
    value = evaluate(whole[1] if whole else text, context)
    return None if value is UNSURE else bool(value)


def filled(text: str, context: ExpressionContext) -> str:
    def value(found: re.Match[str]) -> str:
        result = evaluate(found[1], context)
        return (placeholder(found[1]) if result is UNSURE else _text(result)) + "\\\n" * found[0].count("\n")

    return _EMBEDDED.sub(value, text)


def typed(text: str) -> object:
    """A YAML scalar as an expression sees it."""
    return UNSURE if has_placeholder(text) or "${{" in text else _CONSTANTS.get(text.lower(), text)


def _text(value: object) -> str:
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _binary(tokens: list[str], context: ExpressionContext, level: int) -> object:
    if level == len(_LEVELS):
        return _operand(tokens, context)
    left = _binary(tokens, context, level + 1)
    while tokens and tokens[-1] in _LEVELS[level]:
        left = _apply(tokens.pop(), left, _binary(tokens, context, level + 1))
    return left


def _apply(sign: str, left: object, right: object) -> object:
    if sign == "&&":
        return (UNSURE if right else False) if left is UNSURE else left and right
    if sign == "||":
        return (True if right is True else UNSURE) if left is UNSURE else left or right
    if left is UNSURE or right is UNSURE or sign not in ("==", "!="):
        return UNSURE
    return (_text(left).lower() == _text(right).lower() or (not left and not right)) == (sign == "==")


def _operand(tokens: list[str], context: ExpressionContext) -> object:
    token = tokens.pop()
    if token == "!":
        value = _operand(tokens, context)
        return UNSURE if value is UNSURE else not value
    if token == "(":
        value = _binary(tokens, context, 0)
        tokens.pop()
        return value
    if token[0] == "'":
        return token[1:-1].replace("''", "'")
    if tokens and tokens[-1] == "(":
        arguments = []
        while tokens.pop() != ")":
            if tokens[-1] != ")":
                arguments.append(_binary(tokens, context, 0))
        return _called(token.lower(), arguments)
    while tokens and tokens[-1] == "[":
        tokens.pop()
        token += "." + _text(_operand(tokens, context))
        tokens.pop()
    name = token.lower()
    if name in _CONSTANTS or re.fullmatch(r"-?[\d.]+", name):
        return _CONSTANTS.get(name, 0 if name == "0" else name)
    return context.get(name, None if name.partition(".")[0] + "." in context else UNSURE)


def _called(name: str, arguments: list[object]) -> object:
    if name in _WHILE_GREEN:
        return _WHILE_GREEN[name]
    if any(argument is UNSURE for argument in arguments):
        return UNSURE
    match name, [_text(argument).lower() for argument in arguments]:
        case "contains", [whole, part]:
            listed = arguments[0]
            return part in [_text(item).lower() for item in listed] if isinstance(listed, list) else part in whole
        case "startswith", [whole, part]:
            return whole.startswith(part)
        case "endswith", [whole, part]:
            return whole.endswith(part)
        case "fromjson", [text]:
            try:
                return json.loads(text)
            except ValueError:
                return UNSURE
    return UNSURE
