"""Lowering Rust's items. Modules, types and impls are CLASSes, and attributes are decorators or IFs."""

from tree_sitter import Node as Syntax

from checks.languages.rust import macros
from checks.languages.shapes import import_of
from checks.syntax import lowering as to
from checks.syntax.lowering import Lowering, named
from checks.syntax.node import EMPTY, SCALARS, Kind, Node

MODULE = "mod"  # the text of a module's LIST of bases, which tells it from a type
INNER = "inner attribute"

_TAILS = (*SCALARS, Kind.NAME, Kind.ATTR, Kind.CALL, Kind.BINARY, Kind.UNARY, Kind.LIST, Kind.MAP, Kind.AWAIT)


def block(lower: Lowering, syntax: Syntax) -> Node:
    """An attribute stands before its item in the grammar. Here it belongs to it."""
    statements: list[Node] = []
    attributes: list[Node] = []
    for child in named(syntax):
        node = EMPTY if child.type in ("function_item", "impl_item") and lower.omits(child) else lower(child)
        if child.type == "attribute_item":
            attributes += [] if node is EMPTY else [node]
            continue
        for statement in node.statements:
            statements.append(_attributed(statement, attributes) if attributes else statement)
        attributes = []
    return lower.node(syntax, Kind.BLOCK, "", _merged(statements))


def _attributed(node: Node, attributes: list[Node]) -> Node:
    if node.kind in (Kind.FUNCTION, Kind.CLASS) and node.text:
        return node._replace(kids=(*node.kids, *attributes), line=min(node.line, attributes[0].line))
    for attribute in attributes:
        if attribute.dotted == "path" and attribute.arguments and node.kind == Kind.IMPORT:
            node = node._replace(text=attribute.arguments[0].text)
    for attribute in attributes:
        if attribute.dotted == "cfg" and attribute.arguments:
            test = attribute.arguments[0]._replace(line=attribute.line, end=attribute.end)
            node = Node(Kind.IF, "", (test, to.as_block(node), EMPTY), attribute.line, node.end)
    return node


def _merged(statements: list[Node]) -> list[Node]:
    """A type and its impls are one class, where their attributes allow it."""
    merged: list[Node] = []
    places: dict[str, int] = {}
    for node in statements:
        is_type = node.kind == Kind.CLASS and node.first.text != MODULE
        if is_type and node.text in places and not node.decorators:
            first = merged[places[node.text]]
            body = first.body._replace(kids=first.body.kids + node.body.kids, end=node.end)
            merged[places[node.text]] = first._replace(kids=(first.first, body, *first.decorators), end=node.end)
            continue
        if is_type:
            places.setdefault(node.text, len(merged))
        merged.append(node)
    return merged


def inner_attribute(lower: Lowering, syntax: Syntax) -> Node:
    attribute = macros.attribute(lower, syntax)
    return attribute if attribute is EMPTY else attribute.made(Kind.OTHER, INNER, attribute)


def function(lower: Lowering, syntax: Syntax) -> Node:
    """A parameter's attributes become the function's, as keywords of that parameter's name."""
    listed, extras, attributes = [], [], []
    for child in named(syntax.child_by_field_name("parameters")):
        node = lower(child)
        if child.type == "attribute_item":
            attributes.append(node)
        else:
            listed.append(node)
            extras += [attribute.made(Kind.KEYWORD, node.text, attribute) for attribute in attributes]
            attributes = []
    modifiers = (child for child in syntax.children[:3] if child.type == "function_modifiers")
    manner = "async" if any("async" in lower.text(child) for child in modifiers) else ""
    body = lower.block(syntax.child_by_field_name("body"))
    last = body.last
    gives = syntax.type == "closure_expression" or syntax.child_by_field_name("return_type") is not None
    if gives and last.kind in _TAILS and last.text != macros.MACRO:
        body = body._replace(kids=(*body.kids[:-1], last.made(Kind.RETURN, "", last)))
    kids = [lower.node(syntax, Kind.PARAMS, manner, listed), body, *extras]
    return lower.node(syntax, Kind.FUNCTION, lower.field_text(syntax, "name"), kids)


def async_block(lower: Lowering, syntax: Syntax) -> Node:
    return lower.node(syntax, Kind.FUNCTION, "", [Node(Kind.PARAMS), block(lower, syntax.children[-1])])


def parameter(lower: Lowering, syntax: Syntax) -> Node:
    name, kind = lower.field(syntax, "pattern"), lower.field(syntax, "type")
    name = lower.node(syntax, Kind.NAME, "_") if name is EMPTY else name
    return name._replace(kids=(kind,)) if name.kind == Kind.NAME and kind.dotted else name


def holder(lower: Lowering, syntax: Syntax) -> Node:
    name = lower.field_text(syntax, "name") or lower.field(syntax, "type").text
    body = syntax.child_by_field_name("body")
    if syntax.type == "mod_item" and body is None:
        return import_of(lower.node(syntax, Kind.IMPORT), f"self::{name}", name)
    bases = lower.node(syntax, Kind.LIST, MODULE if syntax.type == "mod_item" else "")
    return lower.node(syntax, Kind.CLASS, name, [bases, block(lower, body) if body else EMPTY])


def names_file(node: Node) -> bool:
    """Whether it is a `mod name;` line: an IMPORT of `self::name`, or of the file that its `#[path]` gives."""
    is_whole = node.kind == Kind.IMPORT and node.bound_name != "*" and not node.imported_name
    return is_whole and (node.text.startswith("self::") or node.text.endswith(".rs"))


def field(lower: Lowering, syntax: Syntax) -> Node:
    """A struct's field or an enum's variant."""
    held = lower(
        syntax.child_by_field_name("type") or syntax.child_by_field_name("value") or syntax.child_by_field_name("body")
    )
    return lower.node(syntax, Kind.ASSIGN, ":", [lower.node(syntax, Kind.NAME, lower.field_text(syntax, "name")), held])


def use(lower: Lowering, syntax: Syntax) -> Node:
    place, imports = lower.node(syntax, Kind.BLOCK), []
    pending: list[tuple[list[str], Syntax | None]] = [([], syntax.child_by_field_name("argument"))]
    for prefix, child in pending:
        if child is None:
            continue
        whole = child.type not in ("scoped_use_list", "use_as_clause", "use_list")
        written = lower.text(child) if whole else lower.field_text(child, "path")
        path = prefix + [part for part in "".join(written.split()).split("::") if part]
        if child.type in ("scoped_use_list", "use_list"):
            pending += [(path, item) for item in named(child.child_by_field_name("list") or child)]
        elif path:
            *module, last = path[:-1] if path[-1] == "self" and path[1:] else path
            local = lower.field_text(child, "alias") or last
            imports.append(import_of(place, "::".join(module or [last]), local, last if module and last != "*" else ""))
    return place._replace(kids=tuple(imports))
