"""Lowering the declarations and statements of C#."""

import re

from tree_sitter import Node as Syntax

from checks.languages._classes import syntax as common
from checks.languages._classes.exceptions import demanding
from checks.languages._classes.syntax import EXTENDS, TYPES
from checks.languages.csharp.expressions import EXPRESSIONS, NEW, switch
from checks.languages.shapes import C_STATEMENTS, child, children, import_of, last, statements
from checks.syntax import lowering as to
from checks.syntax.lowering import Handler, Lowering, named
from checks.syntax.node import EMPTY, Kind, Node

_TEST_ATTRIBUTE = re.compile(r"Fact|Theory|Test|Ignore|NUnit")


def _using(lower: Lowering, syntax: Syntax) -> Node:
    """Only an alias or `using static` brings in a name that could not be found without it."""
    alias, place = lower.field_text(syntax, "name"), lower.node(syntax, Kind.IMPORT)
    name = last(lower, syntax).text
    return import_of(place, name, alias or "*", name) if alias or child(syntax, "static") else EMPTY


def _attribute(lower: Lowering, syntax: Syntax) -> Node:
    name = lower.field(syntax, "name")
    given = lower.kids(child(syntax, "attribute_argument_list"))
    return lower.node(syntax, Kind.CALL, "", [name._replace(text=name.text.removesuffix("Attribute")), *given])


def _attributes(lower: Lowering, syntax: Syntax) -> list[Node]:
    return [lower(kid) for listed in children(syntax, "attribute_list") for kid in children(listed, "attribute")]


def _decorators(lower: Lowering, syntax: Syntax) -> list[Node]:
    place = lower.node(syntax.child_by_field_name("name") or syntax, Kind.OTHER)
    return [*_attributes(lower, syntax), *common.modifiers(place, map(lower.text, children(syntax, "modifier")))]


def _parameters(lower: Lowering, syntax: Syntax | None) -> list[Node]:
    if syntax is None or syntax.type == "implicit_parameter":
        return [lower(syntax)] if syntax else []
    rest = syntax.child_by_field_name("name")  # the grammar leaves `params T[] rest` loose in the list
    spread = [lower.node(rest, Kind.SPREAD, "", [lower(rest)])] if rest else []
    return [*map(lower, children(syntax, "parameter")), *spread]


def _parameter(lower: Lowering, syntax: Syntax) -> Node:
    name = common.typed(lower.field(syntax, "name"), lower.field(syntax, "type"))
    return lower.node(syntax, Kind.ASSIGN, "=", [name, last(lower, syntax)]) if child(syntax, "=") else name


def _function(lower: Lowering, syntax: Syntax) -> Node:
    listed = syntax.child_by_field_name("parameters")
    parameters = _parameters(lower, listed)
    manner = "async" if any(lower.text(kid) == "async" for kid in children(syntax, "modifier")) else ""
    body = lower(syntax.child_by_field_name("body") or child(syntax, "block"))
    kind = syntax.child_by_field_name("returns") or syntax.child_by_field_name("type")
    body = to.as_block(body) if lower.text(kind) == "void" else common.returning(body)
    body = demanding(body)
    if base := child(child(syntax, "constructor_initializer"), "argument_list"):
        call = lower.node(base, Kind.CALL, "", [lower.node(base, Kind.NAME, "base"), *lower.kids(base)])
        body = statements(body, [call, body])
    name = "constructor" if syntax.type == "constructor_declaration" else lower.field_text(syntax, "name")
    if syntax.type.endswith("operator_declaration"):
        name = f"operator {lower.field_text(syntax, 'operator') or lower.text(kind)}"
    extras = [*_decorators(lower, syntax), *common.result(_awaited(lower, kind))] if name else []
    declared = children(listed, "parameter")
    if declared and lower.text(child(declared[0], "modifier")) == "this":
        extras += common.keyword(EXTENDS, parameters.pop(0))
    if generic := child(syntax, "type_parameter_list"):
        extras += common.keyword(TYPES, lower.node(generic, Kind.LIST, "", lower.kids(generic)))
    if attributes := [(parameter, applied) for parameter in declared if (applied := _attributes(lower, parameter))]:
        extras += [
            node.made(Kind.KEYWORD, lower.field_text(p, "name"), node) for p, nodes in attributes for node in nodes
        ]
    head = lower.node(listed or syntax, Kind.PARAMS, manner, parameters)
    return lower.node(syntax, Kind.FUNCTION, name, [head, body, *extras])


def _awaited(lower: Lowering, kind: Syntax | None) -> Node:
    """The `Page` of `Task<Page>`."""
    result = lower(kind)
    if result.text not in ("Task", "ValueTask"):
        return result
    return next(iter(lower.kids(child(kind, "type_argument_list"))), EMPTY)


def _class(lower: Lowering, syntax: Syntax) -> Node:
    name = syntax.child_by_field_name("name") or syntax
    listed = (kid for kid in named(child(syntax, "base_list")) if kid.type != "argument_list")
    fields = [common.variable(field, field, EMPTY, True) for field in _fields(lower, syntax)]
    body = lower.field(syntax, "body")
    body = common.members(statements(body, [*fields, body]))
    kids = [lower.node(name, Kind.LIST, "", map(lower, listed)), body, *_decorators(lower, syntax)]
    node = lower.node(syntax, Kind.CLASS, lower.field_text(syntax, "name"), kids)
    if node.text.endswith("Attribute") and any(_TEST_ATTRIBUTE.search(base.name) for base in kids[0].kids):
        # Tests name it without its ending, and a change to it must lead to them.
        short = node.made(Kind.NAME, node.text.removesuffix("Attribute"))
        return node.made(Kind.BLOCK, "", node, node.made(Kind.ASSIGN, "=", short, node.made(Kind.NAME, node.text)))
    return node


def _fields(lower: Lowering, syntax: Syntax) -> list[Node]:
    """A primary constructor's parameters."""
    given = _parameters(lower, child(syntax, "parameter_list"))
    return [node if node.kind == Kind.NAME else node.target for node in given]


def _valued(value: Node, kind: Node) -> Node:
    """`Cart cart = new()` is `new Cart()`."""
    is_untyped = value.kind == Kind.CALL and value.callee.is_a(Kind.NAME, NEW) and kind.kind == Kind.NAME
    return value._replace(kids=(kind, *value.all_arguments)) if is_untyped else value


def _variables(lower: Lowering, syntax: Syntax) -> Node:
    place, kind = lower.node(syntax, Kind.BLOCK), lower.field(syntax, "type")
    is_field = syntax.parent is not None and syntax.parent.type.endswith("field_declaration")
    declared = []
    for kid in children(syntax, "variable_declarator"):
        value = _valued(last(lower, kid), kind) if child(kid, "=") else EMPTY
        declared.append(common.variable(place, common.typed(to.inner(lower, kid), kind), value, is_field))
    return statements(place, declared)


def _declaration(lower: Lowering, syntax: Syntax) -> Node:
    return lower(child(syntax, "variable_declaration"))


def _property(lower: Lowering, syntax: Syntax) -> Node:
    """A field, or where its accessors have bodies a function."""
    place, kind = lower.node(syntax, Kind.ASSIGN), lower.field(syntax, "type")
    name = place.made(Kind.NAME, lower.field_text(syntax, "name") or "this[]")
    accessors = named(syntax.child_by_field_name("accessors"))
    bodies = [common.returning(body) for kid in accessors if (body := lower.field(kid, "body")) is not EMPTY]
    if not bodies:
        return common.variable(place, common.typed(name, kind), _valued(lower.field(syntax, "value"), kind), True)
    kids = [place.made(Kind.PARAMS), statements(place, bodies), *common.result(kind)]
    return place.made(Kind.FUNCTION, name.text, *kids)


def _catch(lower: Lowering, syntax: Syntax) -> Node:
    caught = child(syntax, "catch_declaration")
    kinds = lower.node(syntax, Kind.LIST, "", [lower.field(caught, "type")] if caught else [])
    name = lower.field_text(caught, "name") if caught else ""
    body = lower.field(syntax, "body")
    body = statements(body, [*lower.kids(child(syntax, "catch_filter_clause")), body])
    return lower.node(syntax, Kind.CATCH, name, [kinds, body])


def _each(lower: Lowering, syntax: Syntax) -> Node:
    target = common.typed(lower.field(syntax, "left"), lower.field(syntax, "type"))
    body = lower.block(syntax.child_by_field_name("body"))
    return lower.node(syntax, Kind.FOR, "", [target, lower.field(syntax, "right"), body])


def _yield(lower: Lowering, syntax: Syntax) -> Node:
    if child(syntax, "break"):
        return lower.node(syntax, Kind.RETURN)
    return lower.node(syntax, Kind.CALL, "", [lower.node(syntax, Kind.NAME, "yield"), *lower.kids(syntax)])


def _namespace(lower: Lowering, syntax: Syntax) -> Node:
    name = syntax.child_by_field_name("name")
    return statements(lower.node(syntax, Kind.BLOCK), (lower(kid) for kid in named(syntax) if kid != name))


_BLOCKS = "compilation_unit block declaration_list enum_member_declaration_list using_statement ERROR"
_FUNCTIONS = ("method", "constructor", "destructor", "operator", "conversion_operator")
_CLASSES = ("class", "interface", "struct", "record", "enum")
HANDLERS: dict[str, Handler] = {
    **C_STATEMENTS,
    **EXPRESSIONS,
    **dict.fromkeys(_BLOCKS.split(), to.block),
    **dict.fromkeys((f"{kind}_declaration" for kind in _FUNCTIONS), _function),
    **dict.fromkeys(("local_function_statement", "lambda_expression", "anonymous_method_expression"), _function),
    **dict.fromkeys((f"{kind}_declaration" for kind in _CLASSES), _class),
    **dict.fromkeys(("expression_statement", "global_statement", "primary_constructor_base_type"), to.inner),
    **dict.fromkeys(("finally_clause", "lock_statement", "labeled_statement", "type_parameter"), last),
    **dict.fromkeys(("checked_statement", "unsafe_statement"), last),
    **dict.fromkeys(("empty_statement", "preproc_pragma", "preproc_nullable", "preproc_line"), to.nothing),
    **dict.fromkeys(("namespace_declaration", "file_scoped_namespace_declaration"), _namespace),
    **dict.fromkeys(("field_declaration", "event_field_declaration", "local_declaration_statement"), _declaration),
    **dict.fromkeys(("property_declaration", "indexer_declaration", "event_declaration"), _property),
    "using_directive": _using,
    "attribute": _attribute,
    "parameter": _parameter,
    "variable_declaration": _variables,
    "enum_member_declaration": to.shaped(Kind.ASSIGN, "name", "value", label=common.DECLARED),
    "switch_statement": switch,
    "for_statement": common.counting_loop("initializer"),
    "foreach_statement": _each,
    "try_statement": to.holding(Kind.TRY),
    "catch_clause": _catch,
    "yield_statement": _yield,
}
