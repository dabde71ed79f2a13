"""Lowering Go. A type and its methods become a CLASS, and a method's receiver is its last parameter."""

import re

from tree_sitter import Node as Syntax

from checks.languages.go import branches
from checks.languages.go.literals import NUMBERS, Literals, selected, type_of
from checks.languages.go.panics import with_panic_checks
from checks.languages.shapes import children, update
from checks.syntax import lowering as to
from checks.syntax.lowering import Handler, Lowering, named
from checks.syntax.node import EMPTY, SCALARS, TRUE, Kind, Node

_MAP_VARIABLE = re.compile(rb"\b(\w{1,80}) (?::?= )?(?:make\()?map\[")
_VERSION = re.compile(r"[/.]v\d+$")


def handlers() -> dict[str, Handler]:
    """For one file, since a literal's meaning depends on the types that the file declares."""
    file = _File()
    return _HANDLERS | {
        "source_file": file.source,
        "type_spec": file.type_spec,
        "composite_literal": file.literals.composite,
        "for_statement": file.loop,
    }


class _File:
    def __init__(self) -> None:
        self.literals = Literals()
        self.maps: set[str] = set()

    def source(self, lower: Lowering, syntax: Syntax) -> Node:
        self.maps = {name.decode() for name in _MAP_VARIABLE.findall(lower.source)}
        for spec in (spec for types in children(syntax, "type_declaration") for spec in named(types)):
            self.literals.declare(lower, spec)
        return _with_classes(to.block(lower, syntax))

    def type_spec(self, lower: Lowering, syntax: Syntax) -> Node:
        self.literals.declare(lower, syntax)
        kind = syntax.child_by_field_name("type")
        bases, members = [], []
        for field in named(named(kind)[0]) if kind and kind.type == "struct_type" and named(kind) else ():
            held = type_of(lower, field.child_by_field_name("type"))
            names = [lower.node(name, Kind.NAME, lower.text(name)) for name in field.children_by_field_name("name")]
            label = lower.field(field, "tag")
            made = held.made(Kind.CALL, "", held, *(() if label is EMPTY else (label,)))
            members += [lower.node(field, Kind.ASSIGN, "=", [name, made]) for name in names]
            bases += [] if names else [held]
        if kind and kind.type != "struct_type":
            members = lower.kids(kind) if kind.type == "interface_type" else [lower(kind)]
        kids = [lower.node(syntax, Kind.LIST, "", bases), lower.node(syntax, Kind.BLOCK, "", members)]
        return lower.node(syntax, Kind.CLASS, lower.field_text(syntax, "name"), kids)

    def loop(self, lower: Lowering, syntax: Syntax) -> Node:
        body = lower.block(syntax.child_by_field_name("body"))
        head = next((child for child in named(syntax) if child.type != "block"), None)
        if head is not None and head.type == "range_clause":
            return self._range(lower, syntax, head, body)
        if head is None or head.type != "for_clause":
            return lower.node(syntax, Kind.WHILE, "", [lower(head) if head else TRUE, body])
        start, test, step = (lower.field(head, name) for name in ("initializer", "condition", "update"))
        from_zero = start.kind == Kind.ASSIGN and start.value.is_a(Kind.NUMBER, "0")
        if from_zero and test.is_a(Kind.BINARY, "<") and step.text == "+=" and step.value.text == "1":
            index, limit = start.target, test.right
            counted = limit.arguments[0] if limit.dotted == "len" and limit.arguments else _counting(limit)
            return _indexed(lower.node(syntax, Kind.FOR), index, counted, body)
        body = body if step is EMPTY else body._replace(kids=(step, *body.kids))
        return branches.after(start, lower.node(syntax, Kind.WHILE, "", [TRUE if test is EMPTY else test, body]))

    def _range(self, lower: Lowering, syntax: Syntax, head: Syntax, body: Node) -> Node:
        loop = lower.node(syntax, Kind.FOR)
        names, over = lower.kids(head.child_by_field_name("left")), lower.field(head, "right")
        if over.kind == Kind.MAP or (over.kind == Kind.NAME and over.text in self.maps):
            return loop.made(Kind.FOR, "", loop.made(Kind.LIST, "", *names), over, body)
        if len(names) == 2:
            return loop.made(Kind.FOR, "", names[1], over, body)
        counted = over.arguments[0] if over.dotted == "len" and over.arguments else over
        return _indexed(loop, next(iter(names), EMPTY), _counting(over) if over.kind == Kind.NUMBER else counted, body)


def _counting(limit: Node) -> Node:
    return limit.made(Kind.CALL, "", limit.made(Kind.NAME, "range"), limit)


def _indexed(loop: Node, index: Node, over: Node, body: Node) -> Node:
    """A loop over positions is read as one over the items that it looks up."""
    item = loop.made(Kind.NAME, f"{over.text}[{index.text}]")

    def replaced(node: Node) -> Node:
        if node.kind == Kind.INDEX and node.owner.is_a(over.kind, over.text) and node.last.is_a(index.kind, index.text):
            return item
        return node._replace(kids=tuple(map(replaced, node.kids))) if node.kids else node

    read = replaced(body) if over.kind == Kind.NAME else body
    return loop.made(Kind.FOR, "", index if read == body else item, over, read)


def _with_classes(root: Node) -> Node:
    """Gather the methods of each type, which stand apart in the source."""
    statements: list[Node] = []
    places: dict[str, int] = {}
    members: dict[int, list[Node]] = {}
    for node in root.kids:
        if node.kind == Kind.CLASS and node.text in places:
            index = places[node.text]
            first = statements[index]
            bases = first.first if first.bases else node.first
            statements[index] = first._replace(kids=(bases, first.body), end=node.end)
            members[index] += node.body.kids
            continue
        if node.kind == Kind.CLASS:
            places[node.text], members[len(statements)] = len(statements), list(node.body.kids)
        statements.append(node)
    for index, kids in members.items():
        node = statements[index]
        statements[index] = node._replace(kids=(node.first, node.made(Kind.BLOCK, "", *kids)))
    return root._replace(kids=tuple(statements))


def _parameters(lower: Lowering, syntax: Syntax | None) -> list[Node]:
    found = []
    for child in named(syntax):
        kind = type_of(lower, child.child_by_field_name("type"))
        for name in [lower.text(name) for name in child.children_by_field_name("name")] or ["_"]:
            parameter = lower.node(child, Kind.NAME, name, [kind] if kind.dotted else [])
            is_variadic = child.type == "variadic_parameter_declaration"
            found.append(parameter.made(Kind.SPREAD, "", parameter) if is_variadic else parameter)
    return found


def _function(lower: Lowering, syntax: Syntax) -> Node:
    receiver = _parameters(lower, syntax.child_by_field_name("receiver"))
    listed = _parameters(lower, syntax.child_by_field_name("parameters")) + receiver
    kids = [lower.node(syntax, Kind.PARAMS, "", listed), lower.block(syntax.child_by_field_name("body"))]
    function = lower.node(syntax, Kind.FUNCTION, lower.field_text(syntax, "name"), kids)
    if not receiver or not receiver[0].kids:
        return function
    owner = receiver[0].declared_type.text
    return function.made(Kind.CLASS, owner, function.made(Kind.LIST), function.made(Kind.BLOCK, "", function))


def _import(lower: Lowering, syntax: Syntax) -> Node:
    module, alias = lower.field(syntax, "path").text, lower.field_text(syntax, "name")
    local = "*" if alias == "." else alias or _VERSION.sub("", module).rpartition("/")[2].removeprefix("go-")
    return lower.node(syntax, Kind.IMPORT, module, [lower.node(syntax, Kind.NAME, local), Node(Kind.NAME)])


def _several(lower: Lowering, syntax: Syntax) -> Node:
    kids = lower.kids(syntax)
    return kids[0] if len(kids) == 1 else lower.node(syntax, Kind.LIST, "", kids)


def _assigned(place: Node, op: str, target: Node, value: Node) -> Node:
    if target.kind == Kind.NAME and value.is_a(Kind.NAME, target.text):
        return EMPTY  # `tt := tt`
    if target is EMPTY or all(name.text == "_" for name in (target.kids if target.kind == Kind.LIST else (target,))):
        return value
    return place.made(Kind.ASSIGN, op, target, value)


def _assignment(lower: Lowering, syntax: Syntax) -> Node:
    op = lower.field_text(syntax, "operator") or "="
    return _assigned(lower.node(syntax, Kind.ASSIGN), op, lower.field(syntax, "left"), lower.field(syntax, "right"))


def _variable(lower: Lowering, syntax: Syntax) -> Node:
    place, value = lower.node(syntax, Kind.ASSIGN), lower.field(syntax, "value")
    names = [lower(name) for name in syntax.children_by_field_name("name") if name.is_named]
    target = names[0] if len(names) == 1 else place.made(Kind.LIST, "", *names)
    if value is EMPTY:  # it is there to be filled, so its zero value says nothing of it
        return place.made(Kind.ASSIGN, ":", target, type_of(lower, syntax.child_by_field_name("type")))
    return _assigned(place, "=", target, value)


def _call(lower: Lowering, syntax: Syntax) -> Node:
    callee, arguments = lower.field(syntax, "function"), lower.kids(syntax.child_by_field_name("arguments"))
    name = callee.dotted
    if name in NUMBERS and len(arguments) == 1 and arguments[0].kind in (*SCALARS, Kind.NAME, Kind.ATTR):
        return arguments[0]
    if name == "panic":
        return lower.node(syntax, Kind.THROW, "", arguments)
    if callee.text in ("Expect", "ExpectWithOffset", "Ω") and arguments:
        # Under this name, the reader knows that it checks nothing yet.
        callee, arguments = callee._replace(text="expect"), arguments[callee.text.endswith("Offset") :]
    if name == "append" and len(arguments) > 1:
        return lower.node(syntax, Kind.BINARY, "+", [arguments[0], lower.node(syntax, Kind.LIST, "", arguments[1:])])
    if name == "errors.Is" and len(arguments) == 2:
        return lower.node(syntax, Kind.BINARY, "==", arguments)
    return lower.node(syntax, Kind.CALL, "", [callee, *arguments])


def _conversion(lower: Lowering, syntax: Syntax) -> Node:
    kind, operand = type_of(lower, syntax.child_by_field_name("type")), lower.field(syntax, "operand")
    return operand if kind.text == "[]byte" else lower.node(syntax, Kind.CALL, "", [kind, operand])


def _string(lower: Lowering, syntax: Syntax) -> Node:
    text = lower.text(syntax)
    return lower.node(
        syntax, Kind.STRING, text[1:-1].replace("\r", "") if text[:1] == "`" else to.unescaped(text[1:-1])
    )


def _spelling(lower: Lowering, syntax: Syntax) -> Node:
    return lower.node(syntax, Kind.OTHER, "".join(lower.text(syntax).split()).replace("interface{}", "any"))


def _slice(lower: Lowering, syntax: Syntax) -> Node:
    limits = lower.node(syntax, Kind.BINARY, ":", [lower.field(syntax, "start"), lower.field(syntax, "end")])
    return lower.node(syntax, Kind.INDEX, "", [lower.field(syntax, "operand"), limits])


_HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(("block", "ERROR", "import_declaration", "import_spec_list"), to.block),
    **dict.fromkeys(("var_declaration", "var_spec_list", "const_declaration", "type_declaration"), to.block),
    **dict.fromkeys(("expression_statement", "parenthesized_expression", "type_assertion_expression"), to.inner),
    **dict.fromkeys(("pointer_type", "generic_type", "parenthesized_type", "type_instantiation_expression"), to.inner),
    **dict.fromkeys(("package_clause", "empty_statement", "label_name"), to.nothing),
    **dict.fromkeys(("identifier", "type_identifier", "package_identifier", "iota"), to.leaf(Kind.NAME)),
    **dict.fromkeys(("int_literal", "float_literal", "imaginary_literal"), to.leaf(Kind.NUMBER)),
    **dict.fromkeys(("interpreted_string_literal", "raw_string_literal", "rune_literal"), _string),
    **dict.fromkeys(("slice_type", "array_type", "map_type", "channel_type", "function_type"), _spelling),
    **dict.fromkeys(("function_declaration", "method_declaration", "func_literal"), _function),
    **dict.fromkeys(("short_var_declaration", "assignment_statement", "receive_statement"), _assignment),
    **dict.fromkeys(("expression_switch_statement", "type_switch_statement"), branches.lower_switch),
    **dict.fromkeys(("var_spec", "const_spec"), _variable),
    **dict.fromkeys(("inc_statement", "dec_statement"), update),
    **dict.fromkeys(("true", "false"), to.leaf(Kind.CONSTANT)),
    "nil": to.leaf(Kind.CONSTANT, "null"),
    "statement_list": lambda lower, syntax: with_panic_checks(to.block(lower, syntax)),
    "labeled_statement": to.block,
    "import_spec": _import,
    "expression_list": _several,
    "selector_expression": selected,
    "qualified_type": to.shaped(Kind.ATTR, "package", text="name"),
    "index_expression": to.shaped(Kind.INDEX, "operand", "index"),
    "slice_expression": _slice,
    "call_expression": _call,
    "type_conversion_expression": _conversion,
    "variadic_argument": to.wrapping(Kind.SPREAD),
    "binary_expression": to.binary,
    "unary_expression": to.unary,
    "if_statement": branches.lower_if,
    "select_statement": branches.lower_select,
    "defer_statement": to.wrapping(Kind.UNARY, "defer"),
    "go_statement": to.wrapping(Kind.UNARY, "go"),
    "return_statement": to.holding(Kind.RETURN),
    "break_statement": to.leaf(Kind.JUMP, "break"),
    "continue_statement": to.leaf(Kind.JUMP, "continue"),
}
