"""Lowering Python."""

import re
from functools import lru_cache

from tree_sitter import Node as Syntax

from checks.languages.shapes import import_of, string_of
from checks.syntax import lowering as to
from checks.syntax.lowering import Handler, Lowering, named
from checks.syntax.node import EMPTY, LOOP_RAN_OUT, Kind, Node


def _statement(lower: Lowering, syntax: Syntax) -> Node:
    node = to.inner(lower, syntax)
    return EMPTY if node.kind == Kind.STRING or node.text == "..." else node  # a docstring does nothing


def _string(lower: Lowering, syntax: Syntax) -> Node:
    children = syntax.children
    raw = "r" in lower.text(children[0]).lower()
    parts = []
    for child in children[1:]:
        if child.type == "interpolation":
            parts.append(lower.field(child, "expression"))
        elif child.type == "string_content":
            parts.append(lower.node(child, Kind.STRING, lower.text(child) if raw else to.unescaped(lower.text(child))))
    return string_of(lower.node(syntax, Kind.STRING), parts)


def _concatenation(lower: Lowering, syntax: Syntax) -> Node:
    parts = [part for s in lower.kids(syntax) for part in (s.kids if s.kind == Kind.TEMPLATE else (s,))]
    return string_of(lower.node(syntax, Kind.STRING), parts)


def _call(lower: Lowering, syntax: Syntax) -> Node:
    arguments = syntax.child_by_field_name("arguments")
    listed = lower.kids(arguments) if arguments is None or arguments.type == "argument_list" else [lower(arguments)]
    return lower.node(syntax, Kind.CALL, "", [lower.field(syntax, "function"), *listed])


def _comparison(lower: Lowering, syntax: Syntax) -> Node:
    operands = [lower(child) for child in named(syntax)]
    signs = [" ".join(lower.text(sign).split()) for sign in syntax.children_by_field_name("operators")]
    result = None
    for sign, left, right in zip(signs, operands, operands[1:], strict=False):
        step = lower.node(syntax, Kind.BINARY, to.operator(sign).removeprefix("not "), [left, right])
        if sign == "is not" and right.kind in (Kind.LIST, Kind.MAP) and right.kids:  # nothing is a new literal
            step = step.made(Kind.CONSTANT, "true")
        step = step.made(Kind.UNARY, "not", step) if sign == "not in" else step
        result = step if result is None else step.made(Kind.BINARY, "and", result, step)
    return result or EMPTY


def _function(lower: Lowering, syntax: Syntax) -> Node:
    manner = "async" if syntax.children[0].type == "async" else ""
    parameters = lower.node(syntax, Kind.PARAMS, manner, lower.kids(syntax.child_by_field_name("parameters")))
    body = lower.field(syntax, "body")
    if syntax.type == "lambda":
        body = body.made(Kind.BLOCK, "", body.made(Kind.RETURN, "", body))
    return lower.node(syntax, Kind.FUNCTION, lower.field_text(syntax, "name"), [parameters, to.as_block(body)])


def _definition(lower: Lowering, syntax: Syntax) -> Node:
    name = lower.field_text(syntax, "name")
    is_test = lower.omits_tests and name.startswith("test") and name not in _used_like_helpers(lower.source)
    return lower.test(syntax, _function) if is_test else _function(lower, syntax)


@lru_cache(maxsize=1)
def _used_like_helpers(source: bytes) -> set[str]:
    """The `test...` names that a file mentions outside a `def`. A guard or a table may depend on such a body."""
    return set(re.findall(r"test(?<!def test)(?<!\wtest)\w*", source.decode(errors="replace")))


def _class(lower: Lowering, syntax: Syntax) -> Node:
    bases = lower.node(syntax, Kind.LIST, "", lower.kids(syntax.child_by_field_name("superclasses")))
    body = lower.block(syntax.child_by_field_name("body"))
    return lower.node(syntax, Kind.CLASS, lower.field_text(syntax, "name"), [bases, body])


def _decorated(lower: Lowering, syntax: Syntax) -> Node:
    definition = lower.field(syntax, "definition")
    decorators = [to.inner(lower, child) for child in named(syntax) if child.type == "decorator"]
    return lower.node(syntax, definition.kind, definition.text, [*definition.kids, *decorators])


def _typed(lower: Lowering, syntax: Syntax) -> Node:
    name, kind = to.inner(lower, syntax), lower.field_text(syntax, "type")
    return name._replace(kids=(name.made(Kind.NAME, kind),)) if name.kind == Kind.NAME and kind.isidentifier() else name


def _assignment(left: str, right: str) -> Handler:
    def handle(lower: Lowering, syntax: Syntax) -> Node:
        value = lower.field(syntax, right)
        sign = lower.field_text(syntax, "operator") or "="
        return value if value is EMPTY else lower.node(syntax, Kind.ASSIGN, sign, [lower.field(syntax, left), value])

    return handle


def _if(lower: Lowering, syntax: Syntax) -> Node:
    result = EMPTY
    for clause in reversed([syntax, *syntax.children_by_field_name("alternative")]):
        if clause.type == "else_clause":
            result = lower.field(clause, "body")
        else:
            kids = [lower.field(clause, "condition"), lower.field(clause, "consequence"), result]
            result = lower.node(clause, Kind.IF, "", kids)
    return result


def _ternary(lower: Lowering, syntax: Syntax) -> Node:
    then, condition, otherwise, *_ = *lower.kids(syntax), EMPTY, EMPTY, EMPTY
    return lower.node(syntax, Kind.IF, "", [condition, then, otherwise])


def _loop(kind: str, *fields: str) -> Handler:
    def handle(lower: Lowering, syntax: Syntax) -> Node:
        loop = to.shaped(kind, *fields, "body")(lower, syntax)
        after = syntax.child_by_field_name("alternative")
        if after is None:
            return loop
        ended = lower.node(after, Kind.NAME, LOOP_RAN_OUT)
        return loop.made(
            Kind.BLOCK, "", loop, lower.node(after, Kind.IF, "", [ended, lower.field(after, "body"), EMPTY])
        )

    return handle


def _try(lower: Lowering, syntax: Syntax) -> Node:
    body, rest = lower.block(syntax.child_by_field_name("body")), []
    for clause in named(syntax)[1:]:
        *heads, block = lower.kids(clause) or [EMPTY]
        if clause.type == "else_clause":
            body = body._replace(kids=body.kids + block.kids)
        elif clause.type == "finally_clause":
            rest.append(to.as_block(block))
        else:
            name, types = "", heads[0] if heads else Node(Kind.LIST)
            if types.kind == Kind.ASSIGN:
                name, types = types.target.text, types.value
            types = types if types.kind == Kind.LIST else types.made(Kind.LIST, "", types)
            rest.append(lower.node(clause, Kind.CATCH, name, [types, to.as_block(block)]))
    return lower.node(syntax, Kind.TRY, "", [body, *rest])


def _with(lower: Lowering, syntax: Syntax) -> Node:
    resources = [lower.field(item, "value") for clause in named(syntax)[:1] for item in named(clause)]
    flat = [inner for item in resources for inner in (item.kids if item.kind == Kind.LIST else (item,))]
    return lower.node(syntax, Kind.WITH, "", [lower.block(syntax.child_by_field_name("body")), *flat])


def _alias(lower: Lowering, syntax: Syntax) -> Node:
    return lower.node(syntax, Kind.ASSIGN, "=", [lower.field(syntax, "alias"), to.inner(lower, syntax)])


def _match(lower: Lowering, syntax: Syntax) -> Node:
    subject, result = lower.field(syntax, "subject"), EMPTY
    for case in reversed(named(syntax.child_by_field_name("body"))):
        pattern = lower.node(case, Kind.OTHER, lower.text(next(iter(named(case)), None)))
        test = pattern.made(Kind.BINARY, "==", subject, pattern)
        body = lower.field(case, "consequence")
        takes_all = pattern.text.isidentifier() and not (pattern.text[0].isupper() or case.child_by_field_name("guard"))
        result = body if takes_all else lower.node(case, Kind.IF, "", [test, body, result])
    return result


def _import(lower: Lowering, syntax: Syntax) -> Node:
    place, source = lower.node(syntax, Kind.BLOCK), lower.field_text(syntax, "module_name")
    taken = [(lower.field_text(n, "name") or lower.text(n), lower.field_text(n, "alias")) for n in _imported(syntax)]
    imports = []
    for name, alias in taken:
        if source:
            imports.append(import_of(place, source, alias or name, "" if name == "*" else name))
        else:
            module = name if alias else name.partition(".")[0]
            imports.append(import_of(place, module, alias or module))
    return place._replace(kids=tuple(imports))


def _imported(syntax: Syntax) -> list[Syntax]:
    return syntax.children_by_field_name("name") or [c for c in named(syntax) if c.type == "wildcard_import"]


def _subscript(lower: Lowering, syntax: Syntax) -> Node:
    indexes = [lower(index) for index in syntax.children_by_field_name("subscript")]
    return lower.node(syntax, Kind.INDEX, "", [lower.field(syntax, "value"), *indexes])


def _slice(lower: Lowering, syntax: Syntax) -> Node:
    parts = [lower(child) for child in syntax.children if not child.is_extra]
    return lower.node(syntax, Kind.OTHER, "slice", parts)


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(("module", "block", "ERROR"), to.block),
    **dict.fromkeys(("parenthesized_expression", "as_pattern_target", "type"), to.inner),
    **dict.fromkeys(("pass_statement", "global_statement", "nonlocal_statement"), to.nothing),
    **dict.fromkeys(("keyword_separator", "positional_separator", "future_import_statement"), to.nothing),
    **dict.fromkeys(("list", "tuple", "set", "expression_list"), to.holding(Kind.LIST)),
    **dict.fromkeys(("pattern_list", "tuple_pattern", "list_pattern"), to.holding(Kind.LIST)),
    **dict.fromkeys(("list_splat", "dictionary_splat"), to.wrapping(Kind.SPREAD)),
    **dict.fromkeys(("list_splat_pattern", "dictionary_splat_pattern"), to.wrapping(Kind.SPREAD)),
    **dict.fromkeys(("integer", "float"), to.leaf(Kind.NUMBER)),
    **dict.fromkeys(("binary_operator", "boolean_operator"), to.binary),
    **dict.fromkeys(("not_operator", "unary_operator"), to.unary),
    **dict.fromkeys(("assignment", "augmented_assignment"), _assignment("left", "right")),
    **dict.fromkeys(("default_parameter", "typed_default_parameter", "named_expression"), _assignment("name", "value")),
    **dict.fromkeys(("import_statement", "import_from_statement"), _import),
    "expression_statement": _statement,
    "function_definition": _definition,
    "lambda": _function,
    "identifier": to.leaf(Kind.NAME),
    "true": to.leaf(Kind.CONSTANT, "true"),
    "false": to.leaf(Kind.CONSTANT, "false"),
    "none": to.leaf(Kind.CONSTANT, "null"),
    "string": _string,
    "concatenated_string": _concatenation,
    "attribute": to.shaped(Kind.ATTR, "object", text="attribute"),
    "subscript": _subscript,
    "slice": _slice,
    "call": _call,
    "keyword_argument": to.shaped(Kind.KEYWORD, "value", text="name"),
    "dictionary": to.holding(Kind.MAP),
    "pair": to.shaped(Kind.PAIR, "key", "value"),
    "comparison_operator": _comparison,
    "conditional_expression": _ternary,
    "await": to.wrapping(Kind.AWAIT),
    "class_definition": _class,
    "decorated_definition": _decorated,
    "typed_parameter": _typed,
    "as_pattern": _alias,
    "if_statement": _if,
    "match_statement": _match,
    "for_statement": _loop(Kind.FOR, "left", "right"),
    "while_statement": _loop(Kind.WHILE, "condition"),
    "try_statement": _try,
    "with_statement": _with,
    "return_statement": to.holding(Kind.RETURN),
    "raise_statement": to.holding(Kind.THROW),
    "break_statement": to.leaf(Kind.JUMP),
    "continue_statement": to.leaf(Kind.JUMP),
    "assert_statement": to.wrapping(Kind.ASSERT),
}
