"""Lowering PHP. Variables keep their `$`, `self::` and `static::` become `this`, and namespaces are dropped."""

import re
import textwrap

from tree_sitter import Node as Syntax

from checks.languages._classes import syntax as common
from checks.languages._classes.exceptions import expecting
from checks.languages.php.docblocks import annotations
from checks.languages.shapes import branching, child, children, import_of, last, statements, update
from checks.syntax import lowering as to
from checks.syntax.lowering import Handler, Lowering, named
from checks.syntax.node import EMPTY, Kind, Node

_SELF = {"$this": "this", "self": "this", "static": "this"}
_ANNOUNCEMENT = re.compile(r"expect(Exception|Error|Warning|Notice|Deprecation)\w*|setExpectedException\w*")
_TEXT = ("string_content", "escape_sequence", "nowdoc_string")


def announces(call: Node) -> bool:
    return _ANNOUNCEMENT.fullmatch(call.name) is not None


def _name(lower: Lowering, syntax: Syntax) -> Node:
    text = lower.text(syntax).rpartition("\\")[2]
    return lower.node(syntax, Kind.NAME, _SELF.get(text, text))


def _constant(lower: Lowering, syntax: Syntax) -> Node:
    return lower.node(syntax, Kind.CONSTANT, lower.text(syntax).lower())


def _plain_string(lower: Lowering, syntax: Syntax) -> Node:
    return lower.node(syntax, Kind.STRING, re.sub(r"\\(['\\])", r"\1", lower.text(syntax).lstrip("b")[1:-1]))


def _string(lower: Lowering, syntax: Syntax) -> Node:
    is_document = syntax.type != "encapsed_string"
    body = child(syntax, "heredoc_body", "nowdoc_body") if is_document else syntax
    if all(kid.type in _TEXT for kid in named(body)):
        text = lower.text(body)
        text = textwrap.dedent(text).strip("\n") if is_document else text[1:-1]
        return lower.node(syntax, Kind.STRING, text if syntax.type == "nowdoc" else to.unescaped(text))
    parts = [
        lower.node(k, Kind.STRING, to.unescaped(lower.text(k))) if k.type in _TEXT else lower(k) for k in named(body)
    ]
    return lower.node(syntax, Kind.TEMPLATE, "", parts)


def _use(lower: Lowering, syntax: Syntax) -> Node:
    place, prefix = lower.node(syntax, Kind.IMPORT), lower.text(child(syntax, "namespace_name"))
    imports = []
    for clause in children(child(syntax, "namespace_use_group") or syntax, "namespace_use_clause"):
        path = [part for part in f"{prefix}\\{lower.text(named(clause)[0])}".split("\\") if part] or [""]
        imports.append(import_of(place, ".".join(path), lower.field_text(clause, "alias") or path[-1], path[-1]))
    return statements(place, imports)


def _member(lower: Lowering, syntax: Syntax) -> Node:
    holder = lower(syntax.child_by_field_name("object") or syntax.child_by_field_name("scope"))
    return lower.node(syntax, Kind.ATTR, lower.field_text(syntax, "name").lstrip("$"), [holder])


def _class_constant(lower: Lowering, syntax: Syntax) -> Node:
    holder, name = to.inner(lower, syntax), lower.text(syntax.children[-1])
    return holder if name == "class" else common.member(lower.node(syntax, Kind.ATTR), holder, name)


def _call(lower: Lowering, syntax: Syntax) -> Node:
    function = syntax.child_by_field_name("function")
    callee = lower(function) if function else _member(lower, syntax)
    return lower.node(syntax, Kind.CALL, "", [callee, *lower.kids(syntax.child_by_field_name("arguments"))])


def _new(lower: Lowering, syntax: Syntax) -> Node:
    anonymous = child(syntax, "anonymous_class")
    given = lower.kids(child(anonymous or syntax, "arguments"))
    if anonymous:
        return lower.node(syntax, Kind.CALL, "", [lower.node(syntax, Kind.NAME, "class"), *given, lower(anonymous)])
    return lower.node(syntax, Kind.CALL, "", [to.inner(lower, syntax), *given])


def _element(lower: Lowering, syntax: Syntax) -> Node:
    parts = lower.kids(syntax)
    return lower.node(syntax, Kind.PAIR, "", parts) if len(parts) == 2 else next(iter(parts), EMPTY)


def _array(lower: Lowering, syntax: Syntax) -> Node:
    """Where only some items have keys, the others are numbered, as PHP does."""
    listed = lower.kids(syntax)
    if all(item.kind != Kind.PAIR for item in listed):
        return lower.node(syntax, Kind.LIST, "", listed)
    keyed = (Kind.PAIR, Kind.SPREAD)
    pairs = (
        n if n.kind in keyed else n.made(Kind.PAIR, "", n.made(Kind.NUMBER, str(at)), n) for at, n in enumerate(listed)
    )
    return lower.node(syntax, Kind.MAP, "", pairs)


def _subscript(lower: Lowering, syntax: Syntax) -> Node:
    return lower.node(syntax, Kind.INDEX, "", [*lower.kids(syntax), EMPTY, EMPTY][:2])


def _attribute(lower: Lowering, syntax: Syntax) -> Node:
    return lower.node(syntax, Kind.CALL, "", [to.inner(lower, syntax), *lower.kids(child(syntax, "arguments"))])


def _declaration(lower: Lowering, syntax: Syntax, kind: str, kids: list[Node]) -> Node:
    """It starts at its docblock, if that holds annotations."""
    groups = named(syntax.child_by_field_name("attributes"))
    applied = [node for group in groups for node in lower.kids(group)]
    before = syntax.prev_sibling
    for comment in (before, *children(syntax, "comment")):
        if comment is not None and comment.type == "comment":
            applied += annotations(lower.text(comment), comment.start_point[0] + 1)
    said = [lower.text(kid) for kid in syntax.children if kid.type.endswith("_modifier")]
    said += ["abstract"] * (syntax.type in ("trait_declaration", "interface_declaration"))
    node = lower.node(syntax, kind, lower.field_text(syntax, "name"))
    line = min((mark.line for mark in applied), default=node.line)
    return node._replace(kids=(*kids, *applied, *common.modifiers(node, said)), line=min(line, node.line))


def _function(lower: Lowering, syntax: Syntax) -> Node:
    parameters = lower.node(syntax, Kind.PARAMS, "", lower.kids(syntax.child_by_field_name("parameters")))
    kids = [parameters, expecting(common.returning(lower.field(syntax, "body")), announces)]
    if not syntax.child_by_field_name("name"):
        return lower.node(syntax, Kind.FUNCTION, "", kids)
    return _declaration(lower, syntax, Kind.FUNCTION, kids + common.result(lower.field(syntax, "return_type")))


def _parameter(lower: Lowering, syntax: Syntax) -> Node:
    name = common.typed(lower.field(syntax, "name"), lower.field(syntax, "type"))
    if syntax.type == "variadic_parameter":
        return name.made(Kind.SPREAD, "", name)
    default = lower.field(syntax, "default_value")
    return name if default is EMPTY else name.made(Kind.ASSIGN, "=", name, default)


def _class(lower: Lowering, syntax: Syntax) -> Node:
    """A trait counts as a base, and its methods come before the parent's."""
    traits = children(syntax.child_by_field_name("body"), "use_declaration")
    clauses = (*traits, *children(syntax, "base_clause", "class_interface_clause"))
    bases = [base for clause in clauses for base in lower.kids(clause) if base.kind == Kind.NAME]
    body = common.members(lower.block(syntax.child_by_field_name("body")))
    return _declaration(lower, syntax, Kind.CLASS, [lower.node(syntax, Kind.LIST, "", bases), body])


def _properties(lower: Lowering, syntax: Syntax) -> Node:
    place, kind = lower.node(syntax, Kind.BLOCK), lower.field(syntax, "type")
    fields = []
    for element in children(syntax, "property_element", "const_element") or [syntax]:
        name = lower.text(element.child_by_field_name("name") or child(element, "name")).lstrip("$")
        value = last(lower, element) if child(element, "=") else EMPTY
        fields.append(common.variable(place, common.typed(place.made(Kind.NAME, name), kind), value, is_field=True))
    return statements(place, fields)


def _if(lower: Lowering, syntax: Syntax) -> Node:
    clauses = [syntax, *children(syntax, "else_if_clause")]
    branches = [(lower.field(clause, "condition"), lower.field(clause, "body")) for clause in clauses]
    otherwise = child(syntax, "else_clause")
    return branching(branches, lower.field(otherwise, "body") if otherwise else EMPTY)


def _conditional(lower: Lowering, syntax: Syntax) -> Node:
    kids = [lower.field(syntax, name) for name in ("condition", "body", "alternative")]
    return (
        lower.node(syntax, Kind.BINARY, "?:", kids[::2]) if kids[1] is EMPTY else lower.node(syntax, Kind.IF, "", kids)
    )


def _each(lower: Lowering, syntax: Syntax) -> Node:
    """`$key => $value` is a pair, which fits a map's entries. Over a plain list, only the value is bound."""
    items, target = [*map(lower, named(syntax)[:2]), EMPTY, EMPTY][:2]
    body = lower.block(syntax.child_by_field_name("body"))
    if target.kind == Kind.PAIR:
        is_map = items.kind == Kind.MAP
        target = target._replace(kind=Kind.LIST) if is_map else target.last
    return lower.node(syntax, Kind.FOR, "", [target, items, body])


def _catch(lower: Lowering, syntax: Syntax) -> Node:
    kinds = lower.node(syntax, Kind.LIST, "", lower.kids(syntax.child_by_field_name("type")))
    return lower.node(syntax, Kind.CATCH, lower.field_text(syntax, "name"), [kinds, lower.field(syntax, "body")])


def _switch(lower: Lowering, syntax: Syntax) -> Node:
    arms = []
    for arm in named(syntax.child_by_field_name("body")):
        value = arm.child_by_field_name("value")
        body = statements(lower.node(arm, Kind.BLOCK), (lower(kid) for kid in named(arm) if kid != value))
        arms.append(([common.case(lower(value))] if value else [], body))
    return common.switch(lower.field(syntax, "condition"), arms, falls=True)


def _match(lower: Lowering, syntax: Syntax) -> Node:
    arms = []
    for arm in named(syntax.child_by_field_name("body")):
        values = lower.kids(arm.child_by_field_name("conditional_expressions"))
        arms.append(([common.case(value) for value in values], lower.field(arm, "return_expression")))
    return common.switch(lower.field(syntax, "condition"), arms)


def _yield(lower: Lowering, syntax: Syntax) -> Node:
    value = to.inner(lower, syntax)
    is_one = child(syntax, "array_element_initializer") is not None
    value = value.made(Kind.SPREAD, "", value) if not is_one else value.value if value.kind == Kind.PAIR else value
    return lower.node(syntax, Kind.CALL, "", [lower.node(syntax, Kind.NAME, "yield"), value])


def _namespace(lower: Lowering, syntax: Syntax) -> Node:
    return lower.field(syntax, "body")


_BLOCKS = "program compound_statement colon_block declaration_list enum_declaration_list ERROR"
_WRAPPERS = "expression_statement parenthesized_expression error_suppression_expression named_type optional_type by_ref"
_CALLS = ("function_call", "member_call", "nullsafe_member_call", "scoped_call")
_MEMBERS = ("member_access", "nullsafe_member_access", "scoped_property_access")
_CLASSES = ("class_declaration", "trait_declaration", "interface_declaration", "enum_declaration", "anonymous_class")
HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(_BLOCKS.split(), to.block),
    **dict.fromkeys(_WRAPPERS.split(), to.inner),
    **dict.fromkeys(("php_tag", "declare_statement", "use_declaration", "empty_statement"), to.nothing),
    **dict.fromkeys(("name", "qualified_name", "relative_name", "variable_name", "relative_scope"), _name),
    **dict.fromkeys(("integer", "float"), common.number),
    **dict.fromkeys(("boolean", "null"), _constant),
    **dict.fromkeys(("encapsed_string", "heredoc", "nowdoc"), _string),
    **dict.fromkeys((f"{kind}_expression" for kind in _CALLS), _call),
    **dict.fromkeys((f"{kind}_expression" for kind in _MEMBERS), _member),
    **dict.fromkeys((f"{kind}assignment_expression" for kind in ("", "augmented_", "reference_")), common.assignment),
    **dict.fromkeys(_CLASSES, _class),
    **dict.fromkeys(("method_declaration", "function_definition", "anonymous_function", "arrow_function"), _function),
    **dict.fromkeys(("simple_parameter", "variadic_parameter", "property_promotion_parameter"), _parameter),
    **dict.fromkeys(("property_declaration", "const_declaration", "enum_case"), _properties),
    **dict.fromkeys(("array_element_initializer", "pair"), _element),
    **dict.fromkeys(("cast_expression", "finally_clause"), last),
    **dict.fromkeys(("while_statement", "do_statement"), to.shaped(Kind.WHILE, "condition", "body")),
    **dict.fromkeys(("return_statement", "exit_statement"), to.holding(Kind.RETURN)),
    "string": _plain_string,
    "namespace_definition": _namespace,
    "namespace_use_declaration": _use,
    "attribute": _attribute,
    "argument": common.argument,
    "class_constant_access_expression": _class_constant,
    "object_creation_expression": _new,
    "array_creation_expression": _array,
    "list_literal": to.holding(Kind.LIST),
    "variadic_unpacking": to.wrapping(Kind.SPREAD),
    "subscript_expression": _subscript,
    "binary_expression": common.binary,
    "unary_op_expression": to.unary,
    "update_expression": update,
    "conditional_expression": _conditional,
    "match_expression": _match,
    "yield_expression": _yield,
    "throw_expression": to.holding(Kind.THROW),
    "if_statement": _if,
    "switch_statement": _switch,
    "for_statement": common.counting_loop("initialize"),
    "foreach_statement": _each,
    "try_statement": to.holding(Kind.TRY),
    "catch_clause": _catch,
    "break_statement": to.leaf(Kind.JUMP, "break"),
    "continue_statement": to.leaf(Kind.JUMP, "continue"),
}
