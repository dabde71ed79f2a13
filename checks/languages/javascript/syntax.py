"""Lowering JavaScript and TypeScript. Every way to import and export becomes an IMPORT or a plain definition."""

from tree_sitter import Node as Syntax

from checks.languages.shapes import C_STATEMENTS, CHOICE, import_of, last, update
from checks.syntax import lowering as to
from checks.syntax.lowering import Handler, Lowering, named
from checks.syntax.node import EMPTY, Kind, Node

_TEST_OPENINGS = tuple(name + b"(" + quote for name in (b"it", b"test") for quote in (b"'", b'"', b"`"))
_EXPORT = Node(Kind.NAME, "export")


def _identifier(lower: Lowering, syntax: Syntax) -> Node:
    text = lower.text(syntax)
    return lower.node(syntax, Kind.CONSTANT if text == "undefined" else Kind.NAME, text)


def _string(lower: Lowering, syntax: Syntax) -> Node:
    return lower.node(syntax, Kind.STRING, to.unescaped(lower.text(syntax)[1:-1]))


def _template(lower: Lowering, syntax: Syntax) -> Node:
    if all(child.type != "template_substitution" for child in syntax.named_children):
        return _string(lower, syntax)
    parts = [
        to.inner(lower, child)
        if child.type == "template_substitution"
        else lower.node(child, Kind.STRING, to.unescaped(lower.text(child)))
        for child in syntax.named_children
    ]
    return lower.node(syntax, Kind.TEMPLATE, "", parts)


def _call(lower: Lowering, syntax: Syntax) -> Node:
    callee = lower(syntax.child_by_field_name("function") or syntax.child_by_field_name("constructor"))
    given = syntax.child_by_field_name("arguments")
    arguments = lower.kids(given) if given is None or given.type == "arguments" else [lower(given)]
    if callee.kind == Kind.AWAIT:  # the grammar reads `await f<T>()` as `(await f)<T>()`
        return callee.made(Kind.AWAIT, "", lower.node(syntax, Kind.CALL, "", [callee.value, *arguments]))
    if callee.is_a(Kind.ATTR, "forEach") and arguments and arguments[0].kind == Kind.FUNCTION:
        parameters, body = arguments[0].signature, arguments[0].body
        if parameters.text != "async":
            return lower.node(syntax, Kind.FOR, "", [parameters.first, callee.owner, body])
    return lower.node(syntax, Kind.CALL, "", [callee, *arguments])


def _statement(lower: Lowering, syntax: Syntax) -> Node:
    is_test = lower.source.startswith(_TEST_OPENINGS, syntax.start_byte)
    return lower.test(syntax, to.inner) if is_test else to.inner(lower, syntax)


def _function(lower: Lowering, syntax: Syntax) -> Node:
    single = syntax.child_by_field_name("parameter")
    listed = [lower(single)] if single else lower.kids(syntax.child_by_field_name("parameters"))
    manner = next((child.type for child in syntax.children[:3] if child.type in ("async", "*")), "")
    body = lower.field(syntax, "body")
    if body.kind != Kind.BLOCK:
        body = body.made(Kind.BLOCK, "", body.made(Kind.RETURN, "", body))
    declared = syntax.type.endswith(("declaration", "definition"))
    name = lower.field_text(syntax, "name") if declared else ""
    return lower.node(syntax, Kind.FUNCTION, name, [lower.node(syntax, Kind.PARAMS, manner, listed), body])


def _parameter(lower: Lowering, syntax: Syntax) -> Node:
    target, default = lower.field(syntax, "pattern"), lower.field(syntax, "value")
    kind = lower.field_text(syntax, "type").lstrip(": ")
    if target.kind == Kind.NAME and kind.isidentifier() and kind[0].isupper():
        target = target._replace(kids=(target.made(Kind.NAME, kind),))
    return target if default is EMPTY else lower.node(syntax, Kind.ASSIGN, "=", [target, default])


def _class(lower: Lowering, syntax: Syntax) -> Node:
    heritage = [to.inner(lower, child) for child in named(syntax) if child.type == "class_heritage"]
    kids = [lower.node(syntax, Kind.LIST, "", heritage), lower.block(syntax.child_by_field_name("body"))]
    return lower.node(syntax, Kind.CLASS, lower.field_text(syntax, "name"), kids)


def _member(lower: Lowering, syntax: Syntax) -> Node:
    name = lower.field_text(syntax, "name") or lower.field_text(syntax, "property")
    value = lower.field(syntax, "value")
    return (
        value if value is EMPTY else lower.node(syntax, Kind.ASSIGN, "=", [lower.node(syntax, Kind.NAME, name), value])
    )


def _object(lower: Lowering, syntax: Syntax) -> Node:
    pairs = []
    for child in named(syntax):
        node = lower(child)
        if node.kind in (Kind.NAME, Kind.FUNCTION, Kind.ASSIGN):
            key = node.target.text if node.kind == Kind.ASSIGN else node.text
            node = node.made(Kind.PAIR, "", node.made(Kind.STRING, key), node)
        pairs.append(node)
    return lower.node(syntax, Kind.MAP, "", pairs)


def _declarator(lower: Lowering, syntax: Syntax) -> Node:
    target, value = lower.field(syntax, "name"), lower.field(syntax, "value")
    if value is EMPTY:
        return EMPTY
    source, taken = (value.owner, value.text) if value.kind == Kind.ATTR else (value, "")
    source = source.value if source.kind == Kind.AWAIT else source
    if source.dotted in ("require", "import") and [argument.kind for argument in source.arguments] == [Kind.STRING]:
        module = source.arguments[0].text
        if target.kind == Kind.NAME:
            return _imported(target, module, target.text, taken)
        pairs = [pair.kids for pair in target.kids if pair.kind == Kind.PAIR]
        return target.made(Kind.BLOCK, "", *(_imported(key, module, local.text, key.text) for key, local in pairs))
    return lower.node(syntax, Kind.ASSIGN, "=", [target, value])


def _imported(place: Node, module: str, local: str, taken: str) -> Node:
    return import_of(place, module, local, "" if taken == "default" else taken)


def _import(lower: Lowering, syntax: Syntax) -> Node:
    """Also `export ... from`, which makes the same names known."""
    place, module = lower.node(syntax, Kind.BLOCK), lower.field(syntax, "source").text
    imports, pending = [], [child for child in named(syntax) if child.type != "string"]
    for child in pending:
        if child.type in ("import_specifier", "export_specifier"):
            name = lower.field_text(child, "name")
            imports.append(_imported(place, module, lower.field_text(child, "alias") or name, name))
        elif child.type == "identifier":
            imports.append(_imported(place, module, lower.text(child), ""))
        else:
            pending += named(child)
    return place._replace(kids=tuple(imports or [_imported(place, module, "*", "")]))


def _export(lower: Lowering, syntax: Syntax) -> Node:
    if syntax.child_by_field_name("source"):
        return _import(lower, syntax)
    node = lower(syntax.child_by_field_name("declaration") or syntax.child_by_field_name("value"))
    statements = [_exported(statement) for statement in to.as_block(node).kids]
    if statements and any(child.type == "default" for child in syntax.children):
        declares = node.kind in (Kind.FUNCTION, Kind.CLASS) and node.text
        value = node.made(Kind.NAME, node.text) if declares else statements.pop()
        statements.append(lower.node(syntax, Kind.ASSIGN, "=", [node.made(Kind.NAME, "default"), value]))
    return lower.node(syntax, Kind.BLOCK, "", statements)


def _exported(node: Node) -> Node:
    if node.kind == Kind.ASSIGN:
        return node._replace(kids=(node.target, _exported(node.value)))
    return node._replace(kids=(*node.kids, _EXPORT)) if node.kind == Kind.FUNCTION else node


def _assignment(lower: Lowering, syntax: Syntax) -> Node:
    target, value = lower.field(syntax, "left"), lower.field(syntax, "right")
    if target.dotted == "module.exports":
        target, value = target.made(Kind.NAME, "default"), _exported(value)
    elif target.receiver and target.receiver.dotted in ("exports", "module.exports"):
        if value.is_a(Kind.NAME, target.text):
            return EMPTY
        target, value = target.made(Kind.NAME, target.text), _exported(value)
    return lower.node(syntax, Kind.ASSIGN, lower.field_text(syntax, "operator") or "=", [target, value])


def _counting_loop(lower: Lowering, syntax: Syntax) -> Node:
    body = lower.block(syntax.child_by_field_name("body"))
    step = lower.field(syntax, "increment")
    body = body if step is EMPTY else body._replace(kids=(step, *body.kids))  # first, so that its variable is unknown
    loop = lower.node(syntax, Kind.WHILE, "", [lower.field(syntax, "condition"), body])
    return loop.made(Kind.BLOCK, "", *lower.block(syntax.child_by_field_name("initializer")).kids, loop)


def _try(lower: Lowering, syntax: Syntax) -> Node:
    kids = [lower.field(syntax, "body")]
    if handler := syntax.child_by_field_name("handler"):
        parts = [Node(Kind.LIST), lower.field(handler, "body")]
        kids.append(lower.node(handler, Kind.CATCH, lower.field_text(handler, "parameter"), parts))
    if finalizer := syntax.child_by_field_name("finalizer"):
        kids.append(lower.field(finalizer, "body"))
    return lower.node(syntax, Kind.TRY, "", kids)


def _switch(lower: Lowering, syntax: Syntax) -> Node:
    subject, result = lower.field(syntax, "value"), EMPTY
    for case in reversed(named(syntax.child_by_field_name("body"))):
        statements = [lower(child) for child in case.children_by_field_name("body")]
        body = lower.node(case, Kind.BLOCK, "", [node for node in statements if not node.is_a(Kind.JUMP, "break")])
        test = lower.node(case, Kind.BINARY, "==", [subject, lower.field(case, "value")])
        result = body if case.type == "switch_default" else lower.node(case, Kind.IF, "", [test, body, result])
    return result


_FUNCTIONS = ("function_declaration", "function_expression", "function", "arrow_function", "method_definition")
HANDLERS: dict[str, Handler] = {
    **C_STATEMENTS,
    **dict.fromkeys(("program", "statement_block", "class_body", "ERROR"), to.block),
    **dict.fromkeys(("lexical_declaration", "variable_declaration", "using_declaration"), to.block),
    **dict.fromkeys(("parenthesized_expression", "else_clause", "extends_clause"), to.inner),
    **dict.fromkeys(("as_expression", "satisfies_expression", "non_null_expression"), to.inner),
    **dict.fromkeys(("computed_property_name", "instantiation_expression"), to.inner),
    **dict.fromkeys(("empty_statement", "hash_bang_line", "ambient_declaration", "function_signature"), to.nothing),
    **dict.fromkeys(("this", "super", "import", "type_identifier"), to.leaf(Kind.NAME)),
    **dict.fromkeys(("shorthand_property_identifier", "shorthand_property_identifier_pattern"), to.leaf(Kind.NAME)),
    **dict.fromkeys(("true", "false", "null", "undefined"), to.leaf(Kind.CONSTANT)),
    **dict.fromkeys(("array", "array_pattern"), to.holding(Kind.LIST)),
    **dict.fromkeys(("object", "object_pattern"), _object),
    **dict.fromkeys(("pair", "pair_pattern"), to.shaped(Kind.PAIR, "key", "value")),
    **dict.fromkeys(("spread_element", "rest_pattern"), to.wrapping(Kind.SPREAD)),
    **dict.fromkeys(("call_expression", "new_expression"), _call),
    **dict.fromkeys((*_FUNCTIONS, "generator_function", "generator_function_declaration"), _function),
    **dict.fromkeys(("required_parameter", "optional_parameter"), _parameter),
    **dict.fromkeys(("class", "class_declaration", "abstract_class_declaration"), _class),
    **dict.fromkeys(("field_definition", "public_field_definition"), _member),
    **dict.fromkeys(("assignment_expression", "augmented_assignment_expression"), _assignment),
    **dict.fromkeys(("assignment_pattern", "object_assignment_pattern"), _assignment),
    **dict.fromkeys(("type_assertion", "labeled_statement"), last),
    "expression_statement": _statement,
    "identifier": _identifier,
    "property_identifier": to.leaf(Kind.STRING),
    "number": to.leaf(Kind.NUMBER),
    "string": _string,
    "template_string": _template,
    "regex": to.shaped(Kind.REGEX, text="pattern"),
    "member_expression": to.shaped(Kind.ATTR, "object", text="property"),
    "subscript_expression": to.shaped(Kind.INDEX, "object", "index"),
    "ternary_expression": CHOICE,
    "binary_expression": to.binary,
    "unary_expression": to.unary,
    "update_expression": update,
    "await_expression": to.wrapping(Kind.AWAIT),
    "variable_declarator": _declarator,
    "import_statement": _import,
    "export_statement": _export,
    "for_in_statement": to.shaped(Kind.FOR, "left", "right", "body"),
    "for_statement": _counting_loop,
    "try_statement": _try,
    "switch_statement": _switch,
}
