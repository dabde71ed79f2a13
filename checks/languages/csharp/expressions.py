"""Lowering the expressions of C#."""

import re
import textwrap

from tree_sitter import Node as Syntax

from checks.languages._classes import syntax as common
from checks.languages._classes.syntax import TYPES
from checks.languages.shapes import CHOICE, child, children, last, statements, update
from checks.syntax import lowering as to
from checks.syntax.lowering import Handler, Lowering, named
from checks.syntax.node import EMPTY, NULL, Kind, Node

NEW = "new"  # the callee of `new(...)`, whose type is given elsewhere

_COLLECTION = re.compile(r"\w*(List|Set|Collection|Array|TheoryData|Enumerable)|new")
_ROWS = {"TestCaseData", "TheoryDataRow"}
_RECEIVER = Node(Kind.NAME, "?")  # what stands before `?.`


def _string(lower: Lowering, syntax: Syntax) -> Node:
    text = lower.text(syntax).removesuffix("u8")
    if syntax.type == "raw_string_literal":
        text = text.strip('"')
        text = textwrap.dedent(text.partition("\n")[2] + '"')[:-2] if "\n" in text else text
    else:
        text = text[2:-1].replace('""', '"') if text[0] == "@" else common.decoded(text[1:-1])
    return lower.node(syntax, Kind.STRING, text)


def _template(lower: Lowering, syntax: Syntax) -> Node:
    parts: list[Node] = []
    for kid in named(syntax):
        if kid.type == "interpolation":
            parts += [lower(inner) for inner in named(kid) if inner.type != "interpolation_brace"]
        elif kid.type in ("string_content", "escape_sequence"):
            earlier = parts.pop().text if parts and parts[-1].kind == Kind.STRING else ""
            parts.append(lower.node(kid, Kind.STRING, earlier + common.decoded(lower.text(kid))))
    return lower.node(syntax, Kind.TEMPLATE, "", parts)


def _name(lower: Lowering, syntax: Syntax) -> str:
    name = syntax.child_by_field_name("name")
    return lower.text(named(name)[0] if name and name.type == "generic_name" else name)


def _access(lower: Lowering, syntax: Syntax) -> Node:
    place, holder, name = lower.node(syntax, Kind.ATTR), lower.field(syntax, "expression"), _name(lower, syntax)
    if name == "Empty" and holder.text.lower() == "string":
        return place.made(Kind.STRING)
    if name == "Result" and holder.kind == Kind.CALL and holder.name.endswith("Async"):
        return place.made(Kind.AWAIT, "", holder)
    return common.member(place, holder, name)


def _binding(lower: Lowering, syntax: Syntax) -> Node:
    return lower.node(syntax, Kind.ATTR, _name(lower, syntax), [_RECEIVER])


def _element(lower: Lowering, syntax: Syntax) -> Node:
    holder = syntax.child_by_field_name("expression")
    given = lower.kids(syntax.child_by_field_name("subscript") or syntax)
    return lower.node(syntax, Kind.INDEX, "", [lower(holder) if holder else _RECEIVER, *given])


def _conditional_access(lower: Lowering, syntax: Syntax) -> Node:
    holder = lower.field(syntax, "condition")

    def attached(node: Node) -> Node:
        if node is _RECEIVER:
            return holder
        return node._replace(kids=(attached(node.first), *node.rest), line=holder.line) if node.kids else node

    return attached(last(lower, syntax))


def _call(lower: Lowering, syntax: Syntax) -> Node:
    function = syntax.child_by_field_name("function")
    generic = function and (function.child_by_field_name("name") or function)
    kinds = child(generic, "type_argument_list")
    given = lower.kids(syntax.child_by_field_name("arguments"))
    given += common.keyword(TYPES, lower.node(kinds, Kind.LIST, "", lower.kids(kinds))) if kinds else []
    call = lower.node(syntax, Kind.CALL, "", [lower(function), *given])
    name, receiver = call.name, call.receiver
    if receiver is None:
        return call.made(Kind.STRING, given[0].name) if name == "nameof" and given else call
    if name in ("ConfigureAwait", "GetAwaiter"):
        return receiver
    if name in ("Wait", "GetResult") and not given and receiver.kind == Kind.CALL:
        return call.made(Kind.AWAIT, "", receiver)
    if name == "ForEach" and [node.kind for node in given] == [Kind.FUNCTION]:
        return common.loop_over(call, receiver, given[0])
    if name == "Empty" and receiver.text in ("Array", "Enumerable"):
        return call.made(Kind.LIST)
    return call.made(Kind.RETURN) if call.dotted == "Assert.Pass" else call


def _new(lower: Lowering, syntax: Syntax) -> Node:
    kind = lower.field(syntax, "type")
    kind = lower.node(syntax, Kind.NAME, NEW) if kind is EMPTY else kind
    given, filled = lower.kids(child(syntax, "argument_list")), lower(child(syntax, "initializer_expression"))
    if kind.text in _ROWS:
        return lower.node(syntax, Kind.LIST, "", given)
    if filled.kids and all(item.kind == Kind.ASSIGN for item in filled.kids):
        if all(item.target.kind == Kind.NAME for item in filled.kids):
            given += [item.made(Kind.KEYWORD, item.target.text, item.value) for item in filled.kids]
            return lower.node(syntax, Kind.CALL, "", [kind, *given])
        filled = filled.made(Kind.MAP, "", *(_entry(item) for item in filled.kids))
    elif kind.text.endswith("Dictionary") and filled.kids and all(len(item.kids) == 2 for item in filled.kids):
        filled = filled.made(Kind.MAP, "", *(item.made(Kind.PAIR, "", *item.kids) for item in filled.kids))
    if filled.kids and not given and (filled.kind == Kind.MAP or _COLLECTION.fullmatch(kind.text)):
        return filled
    return lower.node(syntax, Kind.CALL, "", [kind, *given, *[filled] * bool(filled.kids)])


def _entry(item: Node) -> Node:
    target, value = item.kids
    return item.made(Kind.PAIR, "", target.last if target.kids else target, value)


def _new_array(lower: Lowering, syntax: Syntax) -> Node:
    if filled := child(syntax, "initializer_expression"):
        return lower(filled)
    kind = syntax.child_by_field_name("type")
    sizes = lower.kids(kind.child_by_field_name("rank")) if kind else []
    if [size.text for size in sizes] == ["0"]:
        return lower.node(syntax, Kind.LIST)
    return lower.node(syntax, Kind.CALL, "", [lower(kind), *sizes])


def _anonymous_object(lower: Lowering, syntax: Syntax) -> Node:
    pairs: list[Node] = []
    key = ""
    for kid in named(syntax):
        if kid.next_sibling is not None and kid.next_sibling.type == "=":
            key = lower.text(kid)
        else:
            value = lower(kid)
            pairs.append(value.made(Kind.PAIR, "", value.made(Kind.STRING, key or value.name), value))
            key = ""
    return lower.node(syntax, Kind.MAP, "", pairs)


def _affixed(lower: Lowering, syntax: Syntax) -> Node:
    if child(syntax, "++", "--"):
        return update(lower, syntax)
    return to.unary(lower, syntax) if syntax.type.startswith("prefix") else to.inner(lower, syntax)


def _constant_pattern(lower: Lowering, syntax: Syntax) -> Node:
    value = to.inner(lower, syntax)
    return common.case(value, "instanceof" if value.kind == Kind.NAME else "==")


def _type_pattern(lower: Lowering, syntax: Syntax) -> Node:
    return common.case(to.inner(lower, syntax), "instanceof")


def _relational_pattern(lower: Lowering, syntax: Syntax) -> Node:
    return common.case(to.inner(lower, syntax), syntax.children[0].type)


def _recursive_pattern(lower: Lowering, syntax: Syntax) -> Node:
    text = " ".join(lower.text(syntax).split())
    return common.case(NULL, "!=") if text == "{ }" else common.case(lower.node(syntax, Kind.OTHER, text), "matches")


def _is(lower: Lowering, syntax: Syntax) -> Node:
    if syntax.type == "is_expression":
        return to.binary(lower, syntax)._replace(text="instanceof")
    test = common.matching(lower.field(syntax, "expression"), lower.field(syntax, "pattern"))
    return test._replace(line=syntax.start_point[0] + 1)


def switch(lower: Lowering, syntax: Syntax) -> Node:
    """Both the statement and the expression."""
    arms = []
    is_statement = syntax.type == "switch_statement"
    for arm in named(child(syntax, "switch_body")) if is_statement else children(syntax, "switch_expression_arm"):
        tests: list[Node] = []
        body = []
        for kid in named(arm):
            if kid.type == "when_clause":
                guard = to.inner(lower, kid)
                tests.append(guard.made(Kind.BINARY, "and", tests.pop(), guard) if tests else guard)
            elif kid.type.endswith("_pattern"):
                tests.append(lower(kid))
            elif kid.type != "discard":
                body.append(lower(kid))
        arms.append((tests, statements(lower.node(arm, ""), body) if is_statement or not body else body[-1]))
    return common.switch(to.inner(lower, syntax), arms, falls=is_statement)


def _type_of(lower: Lowering, syntax: Syntax) -> Node:
    kind, given = to.inner(lower, syntax), lower.kids(child(child(syntax, "generic_name"), "type_argument_list"))
    return lower.node(syntax, Kind.INDEX, "", [kind, *given]) if given else kind


_STRINGS = ("string_literal", "verbatim_string_literal", "raw_string_literal", "character_literal")
_WRAPPERS = "parenthesized_expression as_expression checked_expression ref_expression generic_name"
_WRAPPERS += " nullable_type collection_element expression_element parenthesized_pattern arrow_expression_clause"
EXPRESSIONS: dict[str, Handler] = {
    **dict.fromkeys(("identifier", "predefined_type", "implicit_parameter", "this", "base"), to.leaf(Kind.NAME)),
    **dict.fromkeys(("integer_literal", "real_literal"), common.number),
    **dict.fromkeys(("boolean_literal", "null_literal"), to.leaf(Kind.CONSTANT)),
    **dict.fromkeys(_STRINGS, _string),
    **dict.fromkeys(_WRAPPERS.split(), to.inner),
    **dict.fromkeys(("qualified_name", "alias_qualified_name", "cast_expression"), last),
    **dict.fromkeys(("initializer_expression", "collection_expression", "tuple_expression"), to.holding(Kind.LIST)),
    **dict.fromkeys(("tuple_pattern", "parenthesized_variable_designation"), to.holding(Kind.LIST)),
    **dict.fromkeys(("argument", "attribute_argument"), common.argument),
    **dict.fromkeys(("object_creation_expression", "implicit_object_creation_expression"), _new),
    **dict.fromkeys(("array_creation_expression", "implicit_array_creation_expression"), _new_array),
    **dict.fromkeys(("element_access_expression", "element_binding_expression"), _element),
    **dict.fromkeys(("prefix_unary_expression", "postfix_unary_expression"), _affixed),
    **dict.fromkeys(("is_expression", "is_pattern_expression"), _is),
    **dict.fromkeys(("declaration_pattern", "type_pattern"), _type_pattern),
    **dict.fromkeys(("recursive_pattern", "list_pattern", "var_pattern"), _recursive_pattern),
    **dict.fromkeys(("and_pattern", "or_pattern"), to.binary),
    "binary_expression": common.binary,
    "assignment_expression": common.assignment,
    "declaration_expression": last,
    "conditional_expression": CHOICE,
    "interpolated_string_expression": _template,
    "member_access_expression": _access,
    "member_binding_expression": _binding,
    "conditional_access_expression": _conditional_access,
    "invocation_expression": _call,
    "anonymous_object_creation_expression": _anonymous_object,
    "await_expression": to.wrapping(Kind.AWAIT),
    "throw_expression": to.holding(Kind.THROW),
    "spread_element": to.wrapping(Kind.SPREAD),
    "default_expression": to.leaf(Kind.NAME, "default"),
    "switch_expression": switch,
    "constant_pattern": _constant_pattern,
    "negated_pattern": to.wrapping(Kind.UNARY, "not"),
    "relational_pattern": _relational_pattern,
    "typeof_expression": _type_of,
    "array_type": common.array_type,
}
