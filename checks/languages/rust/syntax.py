"""Lowering Rust. Borrows and clones mean nothing here, and `?` is `unwrap`."""

import re

from tree_sitter import Node as Syntax

from checks.languages.rust import items, macros, patterns
from checks.languages.shapes import joined, last
from checks.syntax import lowering as to
from checks.syntax.lowering import Handler, Lowering, named
from checks.syntax.node import EMPTY, NULL, TRUE, Kind, Node

_CONVERSIONS = {"to_string", "to_owned", "into", "to_vec", "as_bytes", "as_slice", "as_ref", "iter", "into_iter"}
_INFERRED = {"collect", "sum", "Ok", "Err", "new", "into", "channel"}  # whose types may as well stand on a `let`
_CONTINUED = re.compile(r"\\\r?\n\s*")


def _let(lower: Lowering, syntax: Syntax) -> Node:
    place, target, value = lower.node(syntax, Kind.ASSIGN), lower.field(syntax, "pattern"), lower.field(syntax, "value")
    otherwise = lower.field(syntax, "alternative")
    if otherwise is not EMPTY:
        test = patterns.branch(place, patterns.fits(value, target), EMPTY, otherwise)
        return place.made(Kind.BLOCK, "", test, *patterns.bindings(value, target))
    if target is EMPTY or target.text == "_":
        return value
    if value.name == "unwrap_err":
        value = value._replace(text=patterns.KEPT)
    changes = any(child.type == "mutable_specifier" for child in syntax.children[:2])
    if value is EMPTY or (changes and value.kind in (Kind.MAP, Kind.NUMBER, Kind.CONSTANT)):
        return place.made(Kind.ASSIGN, ":", target, value)  # its first value says little of it
    return place.made(Kind.ASSIGN, "=", target, value)


def _assignment(lower: Lowering, syntax: Syntax) -> Node:
    target, value = lower.field(syntax, "left"), lower.field(syntax, "right")
    if target.text == "_":
        return value
    return lower.node(syntax, Kind.ASSIGN, lower.field_text(syntax, "operator") or "=", [target, value])


def _call(lower: Lowering, syntax: Syntax) -> Node:
    callee, given = lower.field(syntax, "function"), lower.kids(syntax.child_by_field_name("arguments"))
    place, name, receiver = lower.node(syntax, Kind.CALL), callee.name, callee.receiver
    if callee.dotted == "String.from" and [argument.kind for argument in given] == [Kind.STRING]:
        return given[0]
    if receiver is not None and name in ("expect", "expect_err") and len(given) == 1:
        callee, given = callee._replace(text=name.replace("expect", "unwrap")), []
    elif receiver is not None and not given:
        if name in ("clone", "as_str") or (name in _CONVERSIONS and receiver.kind in (Kind.STRING, Kind.LIST)):
            return receiver
        if name == "abs":
            return place.made(Kind.CALL, "", callee.made(Kind.NAME, name), receiver)
        if name in ("is_some", "is_ok", "is_none", "is_err"):
            asked = patterns.failed(receiver) if name == "is_err" else patterns.there(receiver)
            return place.made(Kind.BINARY, "==" if name == "is_none" else asked.text, *asked.kids)
    elif name == "for_each" and receiver is not None and given[0].kind == Kind.FUNCTION and given[0].parameters:
        return place.made(Kind.FOR, "", given[0].parameters[0], receiver, given[0].body)
    function = syntax.child_by_field_name("function")
    types = function.child_by_field_name("type_arguments") if function and name not in _INFERRED else None
    if types is not None:
        given.append(place.made(Kind.KEYWORD, "of", place.made(Kind.OTHER, "".join(lower.text(types).split()))))
    return place.made(Kind.CALL, "", callee, *given)


def _name(lower: Lowering, syntax: Syntax) -> Node:
    text = lower.text(syntax)
    return lower.node(syntax, Kind.CONSTANT, "null") if text == "None" else lower.node(syntax, Kind.NAME, text)


def _path(lower: Lowering, syntax: Syntax) -> Node:
    outer, name = lower.field(syntax, "path"), lower.field_text(syntax, "name")
    if outer is EMPTY or outer.text in ("super", "self"):
        return lower.node(syntax, Kind.NAME, name)
    return lower.node(syntax, Kind.ATTR, name, [outer])


def _member(lower: Lowering, syntax: Syntax) -> Node:
    value, name = lower.field(syntax, "value"), lower.field_text(syntax, "field")
    if name.isdecimal():
        return lower.node(syntax, Kind.INDEX, "", [value, lower.node(syntax, Kind.NUMBER, name)])
    return lower.node(syntax, Kind.ATTR, name, [value])


def _struct(lower: Lowering, syntax: Syntax) -> Node:
    """A struct's value or its pattern."""
    kind = syntax.child_by_field_name("name") or syntax.child_by_field_name("type")
    pairs = []
    for child in named(syntax.child_by_field_name("body")) if syntax.type == "struct_expression" else named(syntax)[1:]:
        parts = [part for part in named(child) if part.type not in ("mutable_specifier", "attribute_item")]
        if child.type == "base_field_initializer":
            pairs.append(lower.node(child, Kind.SPREAD, "", [to.inner(lower, child)]))
        elif parts:
            key = lower.node(child, Kind.STRING, lower.text(parts[0]))
            pairs.append(lower.node(child, Kind.PAIR, "", [key, lower(parts[-1])]))
    return lower.node(syntax, Kind.MAP, lower(kind).text, pairs)


def _sequence(kind: str) -> Handler:
    """`_` is no named node, but it keeps its place in a pattern."""

    def handle(lower: Lowering, syntax: Syntax) -> Node:
        children = [child for child in syntax.children if (child.is_named or child.type == "_") and not child.is_extra]
        kids = [lower(child) for child in children if child.type != "attribute_item"]
        if syntax.child_by_field_name("length") is not None:
            return lower.node(syntax, Kind.OTHER, "repeat", kids)
        return lower.node(syntax, kind, "", kids)

    return handle


def _string(lower: Lowering, syntax: Syntax) -> Node:
    text = lower.text(syntax).replace("\r\n", "\n")
    if text[:1] in "rb" and "r" in text[:2]:
        return lower.node(syntax, Kind.STRING, text.lstrip("br").strip("#")[1:-1])
    return lower.node(syntax, Kind.STRING, to.unescaped(_CONTINUED.sub("", text.lstrip("bc")[1:-1])))


def _binary(lower: Lowering, syntax: Syntax) -> Node:
    node = to.binary(lower, syntax)
    return patterns.compared(node, node.text, *node.kids) if node.text in ("==", "!=") else node


def _unary(lower: Lowering, syntax: Syntax) -> Node:
    return last(lower, syntax) if syntax.children[0].type == "*" else to.unary(lower, syntax)


def _if(lower: Lowering, syntax: Syntax) -> Node:
    test, variables = patterns.given(lower.field(syntax, "condition"))
    then = patterns.starting(variables, lower.field(syntax, "consequence"))
    return patterns.branch(lower.node(syntax, Kind.IF), test, then, lower.field(syntax, "alternative"))


def _while(lower: Lowering, syntax: Syntax) -> Node:
    test, variables = patterns.given(lower.field(syntax, "condition"))
    body = patterns.starting(variables, lower.field(syntax, "body"))
    return lower.node(syntax, Kind.WHILE, "", [TRUE if test is EMPTY else test, body])


def _for(lower: Lowering, syntax: Syntax) -> Node:
    target, over = lower.field(syntax, "pattern"), lower.field(syntax, "value")
    if over.name == "enumerate" and over.receiver is not None and target.kind == Kind.LIST and len(target.kids) == 2:
        target, over = target.rest[0], over.receiver
    return lower.node(syntax, Kind.FOR, "", [target, over, lower.field(syntax, "body")])


def _return(lower: Lowering, syntax: Syntax) -> Node:
    values = lower.kids(syntax)
    fails = any(value.kind == Kind.CALL and value.name == "Err" for value in values)
    return lower.node(syntax, Kind.THROW if fails else Kind.RETURN, "", values)


def _joining(op: str) -> Handler:
    return lambda lower, syntax: joined(lower.node(syntax, Kind.BINARY), op, lower.kids(syntax) or [NULL])


def _range(lower: Lowering, syntax: Syntax) -> Node:
    op = next((child for child in syntax.children if not child.is_named), syntax)
    sides = [[child for child in named(syntax) if (child.start_byte < op.start_byte) == left] for left in (True, False)]
    start, stop = (lower(side[0]) if side else EMPTY for side in sides)
    if start.text == "0" and lower.text(op) == ".." and stop is not EMPTY:
        return lower.node(syntax, Kind.CALL, "", [lower.node(syntax, Kind.NAME, "range"), stop])
    return lower.node(syntax, Kind.BINARY, lower.text(op), [start, stop])


def _index(lower: Lowering, syntax: Syntax) -> Node:
    kids = lower.kids(syntax)
    whole = kids[-1].kind == Kind.BINARY and kids[-1].kids == (EMPTY, EMPTY)
    return kids[0] if whole else lower.node(syntax, Kind.INDEX, "", kids)


_NAMES = ("identifier", "type_identifier", "primitive_type", "self", "super", "crate", "shorthand_field_identifier")
_WRAPPERS = ("expression_statement", "parenthesized_expression", "else_clause", "type_cast_expression", "generic_type")
_BORROWS = ("reference_expression", "reference_pattern", "ref_pattern", "mut_pattern", "reference_type", "unsafe_block")
_LISTS = ("tuple_expression", "array_expression", "tuple_pattern", "slice_pattern")
HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(("source_file", "block", "declaration_list", "ERROR"), items.block),
    **dict.fromkeys((*_WRAPPERS, "generic_function", "generic_type_with_turbofish", "bracketed_type"), to.inner),
    **dict.fromkeys((*_BORROWS, "const_block", "captured_pattern"), last),
    **dict.fromkeys(("empty_statement", "label", "visibility_modifier", "extern_crate_declaration"), to.nothing),
    **dict.fromkeys(_NAMES, _name),
    **dict.fromkeys(("_", "remaining_field_pattern"), to.leaf(Kind.NAME, "_")),
    **dict.fromkeys(("integer_literal", "float_literal"), to.leaf(Kind.NUMBER)),
    **dict.fromkeys(("string_literal", "raw_string_literal", "char_literal"), _string),
    **dict.fromkeys(("scoped_identifier", "scoped_type_identifier"), _path),
    **dict.fromkeys(("function_item", "function_signature_item", "closure_expression"), items.function),
    **dict.fromkeys(("mod_item", "impl_item", "trait_item", "struct_item", "enum_item", "union_item"), items.holder),
    **dict.fromkeys(("field_declaration", "enum_variant"), items.field),
    **dict.fromkeys(("const_item", "static_item"), to.shaped(Kind.ASSIGN, "name", "value", label="=")),
    **dict.fromkeys(("assignment_expression", "compound_assignment_expr"), _assignment),
    **dict.fromkeys(("struct_expression", "struct_pattern"), _struct),
    **dict.fromkeys(_LISTS, _sequence(Kind.LIST)),
    **dict.fromkeys(("while_expression", "loop_expression"), _while),
    **dict.fromkeys(("range_expression", "range_pattern"), _range),
    **dict.fromkeys(("unary_expression", "negative_literal"), _unary),
    "unit_expression": to.leaf(Kind.LIST, "()"),
    "boolean_literal": to.leaf(Kind.CONSTANT),
    "self_parameter": to.leaf(Kind.NAME, "self"),
    "parameter": items.parameter,
    "attribute_item": macros.attribute,
    "inner_attribute_item": items.inner_attribute,
    "macro_invocation": macros.invocation,
    "macro_definition": macros.definition,
    "use_declaration": items.use,
    "let_declaration": _let,
    "let_condition": to.shaped(Kind.OTHER, "pattern", "value", label="let"),
    "let_chain": _joining("and"),
    "or_pattern": _joining("|"),
    "tuple_struct_pattern": _sequence(Kind.CALL),
    "call_expression": _call,
    "field_expression": _member,
    "index_expression": _index,
    "binary_expression": _binary,
    "try_expression": lambda lower, syntax: patterns.opened(to.inner(lower, syntax)),
    "await_expression": to.wrapping(Kind.AWAIT),
    "async_block": items.async_block,
    "if_expression": _if,
    "match_expression": patterns.lower_match,
    "for_expression": _for,
    "return_expression": _return,
    "break_expression": to.holding(Kind.JUMP, "break"),
    "continue_expression": to.leaf(Kind.JUMP, "continue"),
}
