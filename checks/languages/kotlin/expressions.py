"""Lowering the expressions of Kotlin."""

import re
import textwrap

from tree_sitter import Node as Syntax

from checks.languages._classes import syntax as common
from checks.languages._classes.syntax import TYPES
from checks.languages.java.syntax import built
from checks.languages.shapes import child, children, last, statements, stepped
from checks.syntax import lowering as to
from checks.syntax.lowering import Handler, Lowering, named
from checks.syntax.node import EMPTY, Kind, Node

_LISTS = re.compile(r"(list|set|array|sequence|\w+(List|Set|Array))Of|empty(List|Set|Array)|row|Pair|Triple")
_MAPS = re.compile(r"(map|\w+Map)Of|emptyMap")
_LOOPS = {"forEach", "onEach", "forAll", "forEachIndexed"}
_VARIABLE = re.compile(r"(?<!\\)\$([A-Za-z_]\w*)")
_WORDS = dict.fromkeys(("true", "false", "null"), Kind.CONSTANT) | dict.fromkeys(("break", "continue"), Kind.JUMP)


def _identifier(lower: Lowering, syntax: Syntax) -> Node:
    text = lower.text(syntax)
    return lower.node(syntax, _WORDS.get(text, Kind.NAME), text.strip("`"))


def _string(lower: Lowering, syntax: Syntax) -> Node:
    is_raw = syntax.type.startswith("multiline")
    place, quotes = lower.node(syntax, Kind.STRING), 3 if is_raw else 1
    parts: list[Node] = []
    position = syntax.start_byte + quotes
    for hole in (*children(syntax, "interpolation"), None):
        text = lower.source[position : hole.start_byte if hole else syntax.end_byte - quotes].decode(errors="replace")
        for index, piece in enumerate(_VARIABLE.split(text)):
            if piece:
                parts.append(
                    place.made(Kind.NAME if index % 2 else Kind.STRING, piece if is_raw else common.decoded(piece))
                )
        if hole:
            parts.append(to.inner(lower, hole))
            position = hole.end_byte
    if len(parts) > 1 or any(part.kind != Kind.STRING for part in parts):
        return place.made(Kind.TEMPLATE, "", *parts)
    return parts[0] if parts else place


def _type(lower: Lowering, syntax: Syntax) -> Node:
    names = children(syntax, "identifier")
    return lower(names[-1]) if names else EMPTY


def _navigation(lower: Lowering, syntax: Syntax) -> Node:
    holder, name = to.inner(lower, syntax), lower.text(syntax.children[-1]).strip("`")
    if name == "class" or (name in ("java", "javaObjectType") and holder.name[:1].isupper()):
        return holder
    return lower.node(syntax, Kind.ATTR, name, [holder])


def _argument(lower: Lowering, syntax: Syntax) -> Node:
    value = last(lower, syntax)
    return lower.node(syntax, Kind.KEYWORD, to.inner(lower, syntax).text, [value]) if child(syntax, "=") else value


def call(lower: Lowering, syntax: Syntax) -> Node:
    """A trailing lambda is the last argument."""
    callee = to.inner(lower, syntax)
    given = lower.kids(child(syntax, "value_arguments"))
    if kinds := child(syntax, "type_arguments"):
        given += common.keyword(TYPES, lower.node(kinds, Kind.LIST, "", lower.kids(kinds)))
    if trailing := child(child(syntax, "annotated_lambda"), "lambda_literal"):
        follows_call = named(syntax)[0].type == "call_expression" and callee.kind == Kind.CALL
        if follows_call and not child(syntax, "value_arguments"):
            callee, given = callee.callee, list(callee.all_arguments)
        given.append(lower(trailing))
    return _plainer(lower.node(syntax, Kind.CALL, "", [callee, *given]))


def _plainer(node: Node) -> Node:
    name, receiver, given = node.name, node.receiver, node.arguments
    if receiver is None and _LISTS.fullmatch(name):
        return node.made(Kind.LIST, "", *given)
    if receiver is None and _MAPS.fullmatch(name) and all(len(p.kids) == 2 and p.kind == Kind.LIST for p in given):
        return node.made(Kind.MAP, "", *(pair.made(Kind.PAIR, "", *pair.kids) for pair in given))
    if receiver is not None and receiver.kind == Kind.STRING and name == "trimIndent":
        return receiver._replace(text=textwrap.dedent(receiver.text).strip("\n"))
    if receiver is not None and name == "getOrThrow" and receiver.dotted == "runCatching":
        return node.made(Kind.CALL, "", node.made(Kind.NAME, "run"), *receiver.all_arguments)
    if not given or given[-1].kind != Kind.FUNCTION:
        return built(node)
    function = given[-1]
    parameters = function.parameters or (function.made(Kind.NAME, "it"),)
    if name in _LOOPS and (receiver is not None or (given[1:] and given[0].kind == Kind.LIST)):
        head = function.signature._replace(kids=parameters[-1:] if name == "forEachIndexed" else parameters)
        rows = receiver or node.made(Kind.LIST, "", *given[:-1])
        return common.loop_over(node, rows, function._replace(kids=(head, function.body)))
    if name in ("let", "also", "use") and receiver is not None and common.is_small(receiver):
        body = statements(function.body, [receiver.made(Kind.ASSIGN, "=", parameters[0], receiver), function.body])
        return node._replace(kids=(node.callee, function._replace(kids=(Node(Kind.PARAMS), body))))
    return built(node)


def _infix(lower: Lowering, syntax: Syntax) -> Node:
    kids = [lower(kid) for kid in named(syntax)]
    if len(kids) != 3:
        return lower.node(syntax, Kind.OTHER, syntax.type, kids)
    left, name, right = kids
    if name.text == "to":
        return lower.node(syntax, Kind.LIST, "", [left, right])
    return lower.node(syntax, Kind.CALL, "", [lower.node(syntax, Kind.ATTR, name.text, [left]), right])


def _tested(lower: Lowering, syntax: Syntax) -> Node:
    """`is` and `in`, in an expression or, with no left side, in a `when`."""
    operator = "instanceof" if child(syntax, "is", "!is") else "in"
    test = lower.node(syntax, Kind.BINARY, operator, [lower.field(syntax, "left"), last(lower, syntax)])
    return test.made(Kind.UNARY, "not", test) if child(syntax, "!is", "!in") else test


def _unary(lower: Lowering, syntax: Syntax) -> Node:
    operator, operand = lower.field_text(syntax, "operator"), lower.field(syntax, "argument")
    if operator in ("++", "--"):
        return stepped(lower.node(syntax, Kind.ASSIGN), operand, operator)
    if operator == "!!":
        return operand
    return lower.node(syntax, Kind.UNARY, to.operator(operator), [operand])


def _lambda(lower: Lowering, syntax: Syntax) -> Node:
    parameters = lower.node(syntax, Kind.PARAMS, "", lower.kids(child(syntax, "lambda_parameters")))
    body = (lower(kid) for kid in named(syntax) if kid.type != "lambda_parameters")
    return lower.node(syntax, Kind.FUNCTION, "", [parameters, statements(parameters, body)])


def _if(lower: Lowering, syntax: Syntax) -> Node:
    otherwise = child(syntax, "else")
    branches = named(syntax)[1:]
    first = next((kid for kid in branches if otherwise is None or kid.start_byte < otherwise.start_byte), None)
    second = next((kid for kid in branches if otherwise is not None and kid.start_byte > otherwise.start_byte), None)
    return lower.node(syntax, Kind.IF, "", [lower.field(syntax, "condition"), lower(first), lower(second)])


def _when(lower: Lowering, syntax: Syntax) -> Node:
    subject = child(syntax, "when_subject")
    arms = []
    for entry in children(syntax, "when_entry"):
        tests = [
            lower(test) if subject is None or test.type.endswith("_test") else common.case(lower(test))
            for test in entry.children_by_field_name("condition")
        ]
        arms.append((tests, last(lower, entry)))
    return common.switch(last(lower, subject) if subject else EMPTY, arms)


def _return(lower: Lowering, syntax: Syntax) -> Node:
    label = syntax.child_by_field_name("label")
    return lower.node(syntax, Kind.RETURN, "", [lower(kid) for kid in named(syntax) if kid != label])


def _character(lower: Lowering, syntax: Syntax) -> Node:
    return lower.node(syntax, Kind.STRING, common.decoded(lower.text(syntax)[1:-1]))


EXPRESSIONS: dict[str, Handler] = {
    **dict.fromkeys(("number_literal", "float_literal"), common.number),
    **dict.fromkeys(("string_literal", "multiline_string_literal"), _string),
    **dict.fromkeys(("parenthesized_expression", "as_expression", "nullable_type", "parenthesized_type"), to.inner),
    **dict.fromkeys(("type_projection", "annotated_expression", "labeled_expression"), last),
    **dict.fromkeys(("is_expression", "in_expression", "type_test", "range_test"), _tested),
    **dict.fromkeys(("call_expression", "constructor_invocation"), call),
    "identifier": _identifier,
    "character_literal": _character,
    "user_type": _type,
    "this_expression": to.leaf(Kind.NAME, "this"),
    "super_expression": to.leaf(Kind.NAME, "super"),
    "callable_reference": last,
    "collection_literal": to.holding(Kind.LIST),
    "index_expression": to.holding(Kind.INDEX),
    "spread_expression": to.wrapping(Kind.SPREAD),
    "navigation_expression": _navigation,
    "value_argument": _argument,
    "infix_expression": _infix,
    "binary_expression": common.binary,
    "unary_expression": _unary,
    "lambda_literal": _lambda,
    "if_expression": _if,
    "when_expression": _when,
    "return_expression": _return,
    "throw_expression": to.holding(Kind.THROW),
}
