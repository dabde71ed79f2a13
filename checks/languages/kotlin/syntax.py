"""Lowering the declarations and statements of Kotlin."""

from tree_sitter import Node as Syntax

from checks.languages._classes import syntax as common
from checks.languages._classes.exceptions import expecting
from checks.languages._classes.syntax import EXTENDS, TYPES
from checks.languages.java.syntax import announces
from checks.languages.kotlin.expressions import EXPRESSIONS
from checks.languages.shapes import child, children, last, statements
from checks.syntax import lowering as to
from checks.syntax.lowering import Handler, Lowering, named
from checks.syntax.node import EMPTY, Kind, Node

SPECS = ("Spec", "Spek")  # how the names of the base classes end whose constructors declare tests

_TYPE_NAMES = ("user_type", "nullable_type")


def _import(lower: Lowering, syntax: Syntax) -> Node:
    path = [name.text for name in lower.kids(child(syntax, "qualified_identifier"))] + ["*"] * bool(child(syntax, "*"))
    alias = lower.text(child(syntax, "identifier"))
    return common.imported(lower.node(syntax, Kind.IMPORT), path, alias) if len(path) > 1 else EMPTY


def _annotation(lower: Lowering, syntax: Syntax) -> Node:
    node = last(lower, syntax)
    return lower.node(syntax, Kind.CALL, "", node.kids if node.kind == Kind.CALL else [node])


def _decorators(lower: Lowering, syntax: Syntax) -> list[Node]:
    listed = named(child(syntax, "modifiers"))
    said = [lower.text(kid) for kid in listed if kid.type != "annotation"]
    said += ["abstract"] if child(syntax, "interface") else []
    annotations = [node for kid in listed if kid.type == "annotation" and (node := lower(kid)).name != "Suppress"]
    return [*annotations, *common.modifiers(lower.node(syntax, Kind.OTHER), said)]


def _variable(lower: Lowering, syntax: Syntax) -> Node:
    return common.typed(lower(child(syntax, "identifier")), lower(child(syntax, *_TYPE_NAMES)))


def _parameters(lower: Lowering, syntax: Syntax | None) -> list[Node]:
    parameters: list[Node] = []
    is_many = False
    for kid in named(syntax):
        if kid.type == "parameter_modifiers":
            is_many = "vararg" in lower.text(kid)
        elif kid.type == "parameter":
            parameters.append(lower.node(kid, Kind.SPREAD, "", [lower(kid)]) if is_many else lower(kid))
            is_many = False
        elif parameters:
            parameters.append(lower.node(kid, Kind.ASSIGN, "=", [parameters.pop(), lower(kid)]))
    return parameters


def _function(lower: Lowering, syntax: Syntax) -> Node:
    listed = child(syntax, "function_value_parameters")
    body = expecting(common.returning(lower(child(syntax, "function_body", "block"))), announces)
    name = "constructor" if syntax.type == "secondary_constructor" else lower.field(syntax, "name").text
    extras = _decorators(lower, syntax)
    for kind in children(syntax, *_TYPE_NAMES):
        if listed is not None and kind.start_byte < listed.start_byte:
            extras += common.keyword(EXTENDS, lower.node(kind, Kind.NAME, "this"))
        else:
            extras += common.result(lower(kind))
    if generic := child(syntax, "type_parameters"):
        names = [lower(child(kid, "identifier")) for kid in named(generic)]
        extras += common.keyword(TYPES, lower.node(generic, Kind.LIST, "", names))
    parameters = lower.node(syntax, Kind.PARAMS, "", _parameters(lower, listed))
    return lower.node(syntax, Kind.FUNCTION, name, [parameters, body, *extras])


def _initializer(lower: Lowering, syntax: Syntax) -> Node:
    return lower.node(syntax, Kind.FUNCTION, "init", [Node(Kind.PARAMS), lower.block(child(syntax, "block"))])


def _class(lower: Lowering, syntax: Syntax) -> Node:
    """A spec's constructor and `init` blocks declare its tests, so their statements join its members."""
    place = lower.node(syntax, Kind.BLOCK)
    bases = lower.kids(child(syntax, "delegation_specifiers"))
    body = [*_constructor(lower, syntax), *lower(child(syntax, "class_body", "enum_class_body")).kids]
    if any(base.name.endswith(SPECS) for base in bases):
        functions = [given for base in bases for given in base.arguments if given.kind == Kind.FUNCTION]
        body = [node.body if node.is_a(Kind.FUNCTION, "", "init") else node for node in functions + body]
    else:
        body += [
            base.made(Kind.CALL, "", base.made(Kind.NAME, "super"), *base.all_arguments) for base in bases if base.rest
        ]
    names = place.made(Kind.LIST, "", *(base.callee if base.kind == Kind.CALL else base for base in bases))
    kids = [names, common.members(statements(place, body)), *_decorators(lower, syntax)]
    return lower.node(syntax, Kind.CLASS, lower(child(syntax, "identifier")).text, kids)


def _constructor(lower: Lowering, syntax: Syntax) -> list[Node]:
    """A primary constructor, and its parameters as fields."""
    given = named(child(child(syntax, "primary_constructor"), "class_parameters"))
    names = [_variable(lower, kid) for kid in given]
    defaults = [last(lower, kid) if child(kid, "=") else EMPTY for kid in given]
    fields = [name.made(Kind.ASSIGN, common.DECLARED, name, value) for name, value in zip(names, defaults, strict=True)]
    head = lower.node(syntax, Kind.PARAMS, "", names)
    return [*fields, names[0].made(Kind.FUNCTION, "constructor", head, EMPTY)] if names else []


def _companion(lower: Lowering, syntax: Syntax) -> Node:
    return lower(child(syntax, "class_body"))


def _property(lower: Lowering, syntax: Syntax) -> Node:
    place = lower.node(syntax, Kind.ASSIGN)
    target = lower(child(syntax, "variable_declaration", "multi_variable_declaration"))
    sign = child(syntax, "=")
    value = lower(next((kid for kid in named(syntax) if sign and kid.start_byte > sign.start_byte), None))
    if delegate := child(syntax, "property_delegate"):
        value = to.inner(lower, delegate)
        if value.name == "lazy" and value.arguments[-1:] and len(value.arguments[-1].kids) == 2:
            steps = value.arguments[-1].body.kids
            value = steps[0] if len(steps) == 1 else value
    bodies = [lower(child(kid, "function_body")) for kid in children(syntax, "getter", "setter")]
    if any(body.kind == Kind.BLOCK and body.kids for body in bodies):
        return place.made(Kind.FUNCTION, target.text, Node(Kind.PARAMS), statements(place, [value, *bodies]))
    is_field = syntax.parent is not None and syntax.parent.type != "block"
    return common.variable(place, target, bodies[0] if bodies and value is EMPTY else value, is_field)


def _alias(lower: Lowering, syntax: Syntax) -> Node:
    return lower.node(syntax, Kind.ASSIGN, "=", [lower(child(syntax, "identifier")), last(lower, syntax)])


def _for(lower: Lowering, syntax: Syntax) -> Node:
    parts = [lower(kid) for kid in named(syntax) if kid.type not in ("label", "annotation")]
    target, items, body = [*parts, EMPTY, EMPTY, EMPTY][:3]
    return lower.node(syntax, Kind.FOR, "", [target, items, to.as_block(body)])


def _while(lower: Lowering, syntax: Syntax) -> Node:
    test = syntax.child_by_field_name("condition")
    body = next((kid for kid in named(syntax) if kid != test and kid.type != "label"), None)
    return lower.node(syntax, Kind.WHILE, "", [lower(test), lower.block(body)])


def _catch(lower: Lowering, syntax: Syntax) -> Node:
    kinds = lower.node(syntax, Kind.LIST, "", map(lower, children(syntax, *_TYPE_NAMES)))
    name = lower.text(child(syntax, "identifier"))
    return lower.node(syntax, Kind.CATCH, name, [kinds, lower.block(child(syntax, "block"))])


HANDLERS: dict[str, Handler] = {
    **EXPRESSIONS,
    **dict.fromkeys(("source_file", "block", "class_body", "enum_class_body", "ERROR"), to.block),
    **dict.fromkeys(("function_body", "delegation_specifier", "explicit_delegation", "finally_block"), to.inner),
    **dict.fromkeys(("package_header", "shebang"), to.nothing),
    **dict.fromkeys(("function_declaration", "anonymous_function", "secondary_constructor"), _function),
    **dict.fromkeys(("class_declaration", "object_declaration", "object_literal"), _class),
    **dict.fromkeys(("variable_declaration", "parameter"), _variable),
    **dict.fromkeys(("while_statement", "do_while_statement"), _while),
    **dict.fromkeys(("annotation", "file_annotation"), _annotation),
    "import": _import,
    "anonymous_initializer": _initializer,
    "companion_object": _companion,
    "property_declaration": _property,
    "multi_variable_declaration": to.holding(Kind.LIST),
    "type_alias": _alias,
    "assignment": common.assignment,
    "for_statement": _for,
    "try_expression": to.holding(Kind.TRY),
    "catch_block": _catch,
}
