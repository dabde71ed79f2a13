"""Lowering Go's composite literals. A struct is a MAP by field name, however it was written."""

from http import HTTPStatus

from tree_sitter import Node as Syntax

from checks.syntax.lowering import Lowering, named
from checks.syntax.node import Kind, Node

_SEQUENCES = ("slice_type", "array_type", "implicit_length_array_type")
_WRAPPERS = {"pointer_type", "parenthesized_type", "generic_type"}
_DEEPEST = 30
NUMBERS = frozenset(
    {f"{sign}int{bits}" for sign in ("", "u") for bits in ("", 8, 16, 32, 64)} | {"float32", "float64", "byte", "rune"}
)
_STATUSES = {f"status{status.name.replace('_', '').lower()}": str(status.value) for status in HTTPStatus}


def selected(lower: Lowering, syntax: Syntax) -> Node:
    """A member. The constants of net/http are their values, since linters have people swap one for the other."""
    owner, name = lower.field(syntax, "operand"), lower.field_text(syntax, "field")
    if owner.text == "http" and name.lower() in _STATUSES:
        return lower.node(syntax, Kind.NUMBER, _STATUSES[name.lower()])
    if owner.text == "http" and name.startswith("Method"):
        return lower.node(syntax, Kind.STRING, name.removeprefix("Method").upper())
    return lower.node(syntax, Kind.ATTR, name, [owner])


def bare(kind: Syntax | None) -> Syntax | None:
    """A type without its pointer and its type arguments."""
    while kind is not None and kind.type in _WRAPPERS:
        kind = next(iter(named(kind)), None)
    return kind


def type_of(lower: Lowering, syntax: Syntax | None) -> Node:
    return lower(bare(syntax))


def fields_of(lower: Lowering, struct: Syntax) -> list[tuple[str, Syntax | None]]:
    """Names and types, in order. An embedded type's name is its own."""
    found = []
    for field in named(next(iter(named(struct)), None)):
        kind = field.child_by_field_name("type")
        names = [lower.text(name) for name in field.children_by_field_name("name")]
        found += [(name, kind) for name in names or [lower.text(bare(kind)).rpartition(".")[2]]]
    return found


class Literals:
    """Knows the types that one file declares."""

    def __init__(self) -> None:
        self.types: dict[str, Syntax | None] = {}

    def declare(self, lower: Lowering, spec: Syntax) -> None:
        self.types[lower.field_text(spec, "name")] = spec.child_by_field_name("type")

    def composite(self, lower: Lowering, syntax: Syntax) -> Node:
        return self._value(lower, syntax.child_by_field_name("body") or syntax, syntax.child_by_field_name("type"), 0)

    def _value(self, lower: Lowering, syntax: Syntax, kind: Syntax | None, depth: int) -> Node:
        kind = bare(kind)
        name = lower.text(kind) if kind and kind.type in ("type_identifier", "qualified_type") else ""
        kind = self.types.get(name) or kind
        shape = kind.type if kind else ""
        fields = fields_of(lower, kind) if kind and shape == "struct_type" else []
        types = dict(fields)
        held = kind and kind.child_by_field_name("value" if shape == "map_type" else "element")
        items = []
        for index, child in enumerate(named(syntax)):
            *keys, value = named(child) or [child]
            key = self._item(lower, keys[0], None, depth) if keys and child.type == "keyed_element" else None
            if key is not None and key.kind == Kind.NAME and shape != "map_type" and shape not in _SEQUENCES:
                key = key._replace(kind=Kind.STRING)
            elif key is None and index < len(fields):
                key = lower.node(child, Kind.STRING, fields[index][0])
            item = self._item(lower, value, types.get(key.text, held) if key else held, depth)
            items.append(lower.node(child, Kind.PAIR, "", [key, item]) if key else item)
        if depth and fields:  # a table's row: the fields that it leaves out are read too
            given = {item.key.text for item in items if item.kind == Kind.PAIR}
            place = lower.node(syntax, Kind.PAIR)
            items += [_zero(place, field, lower.text(of)) for field, of in fields if field not in given]
        if shape in _SEQUENCES or any(item.kind != Kind.PAIR for item in items):
            return lower.node(syntax, Kind.LIST, "", items)
        return lower.node(syntax, Kind.MAP, name, items)

    def _item(self, lower: Lowering, syntax: Syntax, kind: Syntax | None, depth: int) -> Node:
        if syntax.type == "literal_element":
            syntax = next(iter(named(syntax)), syntax)
        if syntax.type == "unary_expression" and lower.field_text(syntax, "operator") == "&":
            syntax = syntax.child_by_field_name("operand") or syntax
        if syntax.type == "composite_literal":
            kind, syntax = syntax.child_by_field_name("type"), syntax.child_by_field_name("body") or syntax
        if syntax.type != "literal_value":
            return lower(syntax)
        if depth > _DEEPEST:
            return lower.node(syntax, Kind.OTHER, "".join(lower.text(syntax).split()))
        return self._value(lower, syntax, kind, depth + 1)


def _zero(place: Node, field: str, kind: str) -> Node:
    if kind in NUMBERS or kind == "time.Duration":
        value = place.made(Kind.NUMBER, "0")
    elif kind == "string":
        value = place.made(Kind.STRING)
    else:
        value = place.made(Kind.CONSTANT, "false" if kind == "bool" else "null")
    return place.made(Kind.PAIR, "", place.made(Kind.STRING, field), value)
