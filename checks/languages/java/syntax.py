"""Lowering Java."""

import re
import textwrap

from tree_sitter import Node as Syntax

from checks.languages._classes import syntax as common
from checks.languages._classes.exceptions import expecting
from checks.languages.shapes import C_STATEMENTS, CHOICE, child, children, last, statements, update
from checks.syntax import lowering as to
from checks.syntax.lowering import Handler, Lowering, named
from checks.syntax.node import EMPTY, Kind, Node

_LISTS = re.compile(
    r"(\w+\.)*((Immutable)?(List|Set)|(Int|Long|Double)?Stream|EnumSet|Arguments)\.of"
    r"|((\w+\.)*(Arrays|Collections|Lists|Sets|Arguments)\.)?"
    r"(asList|singleton(List)?|empty(List|Set)|new(ArrayList|HashSet)|arguments)"
)
_MAPS = re.compile(r"(\w+\.)*(Immutable)?Map\.of|((\w+\.)*Collections\.)?(singletonMap|emptyMap)")
_ANNOUNCEMENTS = ("expect", "expectMessage", "expectCause")


def built(call: Node) -> Node:
    """What a call of the standard library or of JUnit amounts to, where that is plainer than the call."""
    name, arguments, receiver = call.dotted, call.arguments, call.receiver
    if _LISTS.fullmatch(name):
        is_array = call.name == "asList" and [argument.kind for argument in arguments] == [Kind.LIST]
        return arguments[0] if is_array else call.made(Kind.LIST, "", *arguments)
    if _MAPS.fullmatch(name):
        pairs = zip(arguments[::2], arguments[1::2], strict=False)
        return call.made(Kind.MAP, "", *(key.made(Kind.PAIR, "", key, value) for key, value in pairs))
    if arguments and arguments[-1].kind == Kind.FUNCTION:
        if call.name == "forEach" and receiver is not None:
            items = receiver.receiver if receiver.name == "stream" and not receiver.arguments else None
            return common.loop_over(call, items or receiver, arguments[-1])
        if call.name == "assumingThat" and len(arguments) == 2:
            return call.made(Kind.IF, "", arguments[0], call.made(Kind.CALL, "", arguments[1]), EMPTY)
    return call


def announces(call: Node) -> bool:
    """JUnit 4's ExpectedException rule."""
    is_rule = call.receiver is not None and call.receiver.kind == Kind.NAME and not call.receiver.text[:1].isupper()
    return call.name in _ANNOUNCEMENTS and is_rule and len(call.arguments) == 1


def _string(lower: Lowering, syntax: Syntax) -> Node:
    text = lower.text(syntax)
    if text.startswith('"""'):
        text = textwrap.dedent(text[3:-2].partition("\n")[2])[:-1]
        return lower.node(syntax, Kind.STRING, common.decoded(text))
    return lower.node(syntax, Kind.STRING, common.decoded(text[1:-1]))


def _qualified(lower: Lowering, syntax: Syntax) -> Node:
    """A type or an annotation, without its package."""
    holder, name = to.inner(lower, syntax), lower.text(named(syntax)[-1])
    is_nested = holder.name[:1].isupper()
    return lower.node(syntax, Kind.ATTR, name, [holder]) if is_nested else lower.node(syntax, Kind.NAME, name)


def _import(lower: Lowering, syntax: Syntax) -> Node:
    path = [part.strip() for kid in named(syntax) for part in lower.text(kid).split(".")]
    return common.imported(lower.node(syntax, Kind.IMPORT), path) if len(path) > 1 else EMPTY


def _field_access(lower: Lowering, syntax: Syntax) -> Node:
    node = common.member(
        lower.node(syntax, Kind.ATTR), lower.field(syntax, "object"), lower.field_text(syntax, "field")
    )
    return node.made(Kind.CONSTANT, node.text.lower()) if node.dotted in ("Boolean.TRUE", "Boolean.FALSE") else node


def _method_reference(lower: Lowering, syntax: Syntax) -> Node:
    return common.member(lower.node(syntax, Kind.ATTR), to.inner(lower, syntax), lower.text(syntax.children[-1]))


def _call(lower: Lowering, syntax: Syntax) -> Node:
    callee, holder = lower.field(syntax, "name"), syntax.child_by_field_name("object")
    if holder is not None:
        callee = common.member(lower.node(syntax, Kind.ATTR), lower(holder), callee.text)
    return built(lower.node(syntax, Kind.CALL, "", [callee, *lower.kids(syntax.child_by_field_name("arguments"))]))


def _statement(lower: Lowering, syntax: Syntax) -> Node:
    """`assertThat(value);` with nothing after it only works the value out."""
    node = to.inner(lower, syntax)
    return node.arguments[0] if node.name == "assertThat" and len(node.arguments) == 1 else node


def _new(lower: Lowering, syntax: Syntax) -> Node:
    kind = lower(syntax.child_by_field_name("type") or syntax.child_by_field_name("constructor"))
    kids = [kind, *lower.kids(syntax.child_by_field_name("arguments"))]
    if body := child(syntax, "class_body"):
        # `new TypeToken<List<Order>>() {}` is there for the sake of its type arguments.
        generic = lower.text(child(syntax.child_by_field_name("type"), "type_arguments"))
        kinds = [kind.made(Kind.NAME, name) for name in re.findall(r"\w+", generic)] if not named(body) else []
        kids += common.keyword(common.TYPES, kind.made(Kind.LIST, "", *kinds)) if kinds else []
        kids.append(lower.node(body, Kind.CLASS, "", [kind.made(Kind.LIST, "", kind), lower(body)]))
    return lower.node(syntax, Kind.CALL, "", kids)


def _new_array(lower: Lowering, syntax: Syntax) -> Node:
    if value := syntax.child_by_field_name("value"):
        return lower(value)
    sizes = [to.inner(lower, size) for size in children(syntax, "dimensions_expr")]
    kind = lower.node(syntax, Kind.NAME, f"{lower.field(syntax, 'type').name}[]")
    return lower.node(syntax, Kind.CALL, "", [kind, *sizes])


def _annotation(lower: Lowering, syntax: Syntax) -> Node:
    given = lower.kids(syntax.child_by_field_name("arguments"))
    given = [kid.value if kid.is_a(Kind.KEYWORD, "value") else kid for kid in given]
    return lower.node(syntax, Kind.CALL, "", [lower.field(syntax, "name"), *given])


def _decorators(lower: Lowering, syntax: Syntax) -> list[Node]:
    listed = child(syntax, "modifiers")
    said = [kid.type for kid in listed.children] if listed else []
    said += ["abstract"] * (syntax.type == "interface_declaration")
    annotations = [node for node in lower.kids(listed) if node.name not in ("Override", "SuppressWarnings")]
    return [*annotations, *common.modifiers(lower.node(syntax, Kind.OTHER), said)]


def _parameter(lower: Lowering, syntax: Syntax) -> Node:
    return common.typed(lower.field(syntax, "name"), lower.field(syntax, "type"))


def _spread_parameter(lower: Lowering, syntax: Syntax) -> Node:
    declarator = child(syntax, "variable_declarator")
    return lower.node(syntax, Kind.SPREAD, "", [lower.field(declarator, "name") if declarator else EMPTY])


def _method(lower: Lowering, syntax: Syntax) -> Node:
    """A constructor is named `constructor`, so that it does not hide its class."""
    parameters = lower.node(syntax, Kind.PARAMS, "", lower.kids(syntax.child_by_field_name("parameters")))
    body = expecting(lower.field(syntax, "body"), announces)
    name = "constructor" if "constructor" in syntax.type else lower.field_text(syntax, "name")
    extras = [*_decorators(lower, syntax), *common.result(lower.field(syntax, "type"))]
    return lower.node(syntax, Kind.FUNCTION, name, [parameters, body, *extras])


def _initializer(lower: Lowering, syntax: Syntax) -> Node:
    return lower.node(syntax, Kind.FUNCTION, "static", [Node(Kind.PARAMS), last(lower, syntax)])


def _lambda(lower: Lowering, syntax: Syntax) -> Node:
    given = syntax.child_by_field_name("parameters")
    listed = [lower(given)] if given and given.type == "identifier" else lower.kids(given)
    body = common.returning(lower.field(syntax, "body"))
    return lower.node(syntax, Kind.FUNCTION, "", [lower.node(syntax, Kind.PARAMS, "", listed), body])


def _class(lower: Lowering, syntax: Syntax) -> Node:
    lists = (child(kid, "type_list") for kid in children(syntax, "super_interfaces", "extends_interfaces"))
    bases = [*lower.kids(child(syntax, "superclass")), *(base for listed in lists for base in lower.kids(listed))]
    components = lower.kids(syntax.child_by_field_name("parameters"))
    fields = [common.variable(name, name, EMPTY, is_field=True) for name in components]
    body = lower.field(syntax, "body")
    body = common.members(statements(body, [*fields, body]))
    kids = [lower.node(syntax, Kind.LIST, "", bases), body, *_decorators(lower, syntax)]
    return lower.node(syntax, Kind.CLASS, lower.field_text(syntax, "name"), kids)


def _constant(lower: Lowering, syntax: Syntax) -> Node:
    given = [*lower.kids(syntax.child_by_field_name("arguments")), *lower.kids(syntax.child_by_field_name("body"))]
    kids = [lower.field(syntax, "name"), lower.node(syntax, Kind.LIST, "", given)]
    return lower.node(syntax, Kind.ASSIGN, common.DECLARED, kids)


def _variables(lower: Lowering, syntax: Syntax) -> Node:
    place, kind = lower.node(syntax, Kind.BLOCK), lower.field(syntax, "type")
    is_field = syntax.type != "local_variable_declaration"
    declared = (
        common.variable(place, common.typed(lower.field(kid, "name"), kind), lower.field(kid, "value"), is_field)
        for kid in syntax.children_by_field_name("declarator")
    )
    return statements(place, declared)


def _resource(lower: Lowering, syntax: Syntax) -> Node:
    value = lower.field(syntax, "value")
    if value is EMPTY:
        return to.inner(lower, syntax)
    return lower.node(syntax, Kind.ASSIGN, "=", [_parameter(lower, syntax), value])


def _try(lower: Lowering, syntax: Syntax) -> Node:
    body = lower.field(syntax, "body")
    if resources := lower.kids(syntax.child_by_field_name("resources")):
        body = statements(body, [*resources, body])
    clauses = [lower(kid) for kid in children(syntax, "catch_clause", "finally_clause")]
    return lower.node(syntax, Kind.TRY, "", [body, *clauses]) if clauses else body


def _catch(lower: Lowering, syntax: Syntax) -> Node:
    parameter = child(syntax, "catch_formal_parameter")
    kinds = lower.node(syntax, Kind.LIST, "", lower.kids(child(parameter, "catch_type")))
    name = lower.field_text(parameter, "name") if parameter else ""
    return lower.node(syntax, Kind.CATCH, name, [kinds, lower.field(syntax, "body")])


def _switch(lower: Lowering, syntax: Syntax) -> Node:
    arms = []
    groups = named(syntax.child_by_field_name("body"))
    for group in groups:
        values = [value for label in children(group, "switch_label") for value in lower.kids(label)]
        body = [lower(kid) for kid in named(group) if kid.type != "switch_label"]
        arm = body[0] if group.type == "switch_rule" and body else statements(lower.node(group, ""), body)
        arms.append(([common.case(value) for value in values], arm))
    falls = any(group.type != "switch_rule" for group in groups)
    return common.switch(lower.field(syntax, "condition"), arms, falls)


def _each(lower: Lowering, syntax: Syntax) -> Node:
    kids = [_parameter(lower, syntax), lower.field(syntax, "value"), lower.block(syntax.child_by_field_name("body"))]
    return lower.node(syntax, Kind.FOR, "", kids)


def _instance_of(lower: Lowering, syntax: Syntax) -> Node:
    kind = lower(syntax.child_by_field_name("right") or syntax.child_by_field_name("pattern"))
    return lower.node(syntax, Kind.BINARY, "instanceof", [lower.field(syntax, "left"), kind])


_BLOCKS = "program block class_body interface_body enum_body enum_body_declarations constructor_body ERROR"
_NAMES = "identifier type_identifier this super integral_type floating_point_type boolean_type void_type"
_NUMBERS = ("decimal_integer", "hex_integer", "octal_integer", "binary_integer", "decimal_floating_point")
_CLASSES = ("class", "interface", "enum", "record", "annotation_type")
HANDLERS: dict[str, Handler] = {
    **C_STATEMENTS,
    **dict.fromkeys((*_BLOCKS.split(), "annotation_type_body"), to.block),
    **dict.fromkeys(_NAMES.split(), to.leaf(Kind.NAME)),
    **dict.fromkeys((f"{kind}_literal" for kind in _NUMBERS), common.number),
    **dict.fromkeys((f"{kind}_declaration" for kind in _CLASSES), _class),
    **dict.fromkeys(("true", "false", "null_literal"), to.leaf(Kind.CONSTANT)),
    **dict.fromkeys(("string_literal", "character_literal"), _string),
    **dict.fromkeys(("parenthesized_expression", "generic_type", "class_literal"), to.inner),
    **dict.fromkeys(("finally_clause", "labeled_statement", "synchronized_statement", "cast_expression"), last),
    **dict.fromkeys(("annotated_type", "yield_statement"), last),
    **dict.fromkeys(("package_declaration", "receiver_parameter"), to.nothing),
    **dict.fromkeys(("scoped_identifier", "scoped_type_identifier"), _qualified),
    **dict.fromkeys(("annotation", "marker_annotation"), _annotation),
    **dict.fromkeys(("array_initializer", "element_value_array_initializer"), to.holding(Kind.LIST)),
    **dict.fromkeys(("method_declaration", "constructor_declaration", "compact_constructor_declaration"), _method),
    **dict.fromkeys(("object_creation_expression", "explicit_constructor_invocation"), _new),
    **dict.fromkeys(("local_variable_declaration", "field_declaration", "constant_declaration"), _variables),
    **dict.fromkeys(("try_statement", "try_with_resources_statement"), _try),
    "expression_statement": _statement,
    "import_declaration": _import,
    "array_type": common.array_type,
    "element_value_pair": to.shaped(Kind.KEYWORD, "value", text="key"),
    "formal_parameter": _parameter,
    "spread_parameter": _spread_parameter,
    "static_initializer": _initializer,
    "enum_constant": _constant,
    "lambda_expression": _lambda,
    "method_invocation": _call,
    "method_reference": _method_reference,
    "field_access": _field_access,
    "array_access": to.shaped(Kind.INDEX, "array", "index"),
    "array_creation_expression": _new_array,
    "ternary_expression": CHOICE,
    "binary_expression": common.binary,
    "unary_expression": to.unary,
    "update_expression": update,
    "instanceof_expression": _instance_of,
    "assignment_expression": common.assignment,
    "resource": _resource,
    "catch_clause": _catch,
    "switch_expression": _switch,
    "for_statement": common.counting_loop("init"),
    "enhanced_for_statement": _each,
    "assert_statement": to.wrapping(Kind.ASSERT),
}
