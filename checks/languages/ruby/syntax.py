"""Lowering Ruby. A method call on an object is always a CALL; a bare name is one only where it is a statement."""

import re

from tree_sitter import Node as Syntax

from checks.languages.ruby import literals
from checks.languages.shapes import branching, children, import_of, joined
from checks.syntax import lowering as to
from checks.syntax.lowering import Handler, Lowering, named
from checks.syntax.node import EMPTY, NULL, TRUE, Kind, Node

_LOOPS = {"each", "each_pair", "each_with_index", "each_entry", "reverse_each", "times"}
_MIXES = ("include", "prepend", "extend")
_VALUES = (Kind.CALL, Kind.BINARY, Kind.UNARY, Kind.ATTR, Kind.INDEX, Kind.LIST, Kind.MAP, Kind.CONSTANT, Kind.NAME)
_STATING = ("test", "assert", "expect", "verify", "it_", "should")  # methods whose value nobody takes


def _body(lower: Lowering, syntax: Syntax) -> Node:
    """Statements, and the `rescue`, `else` and `ensure` that may follow them."""
    statements: list[Node] = []
    catches, always = [], []
    for child in named(syntax):
        node = EMPTY if child.type.endswith("method") and lower.omits(child) else lower(child)
        if child.type == "rescue":
            catches.append(node)
        elif child.type == "ensure":
            always.append(node)
        elif child.type == "identifier" and not _is_local(lower, child):
            statements.append(node.made(Kind.CALL, "", node))
        else:
            statements += node.statements
    block = lower.node(syntax, Kind.BLOCK, "", statements)
    if not catches and not always:
        return block
    attempt = block.made(Kind.TRY, "", block, *catches, *always)
    if any(node.is_a(Kind.JUMP, "retry") for catch in catches for node in catch.walk()):
        until_it_works = block._replace(kids=(*statements, block.made(Kind.JUMP, "break")))
        attempt = attempt._replace(kids=(until_it_works, *attempt.rest))
        attempt = block.made(Kind.WHILE, "", TRUE, block.made(Kind.BLOCK, "", attempt))
    return block.made(Kind.BLOCK, "", attempt)


def _is_local(lower: Lowering, name: Syntax) -> bool:
    """A name that ends a body may be the variable that it gives back."""
    if name.next_named_sibling is not None:
        return False
    earlier = lower.source[max(0, name.start_byte - 4000) : name.start_byte].rpartition(b"def ")[2]
    word = re.escape(lower.source[name.start_byte : name.end_byte])
    return re.search(rb"(?<![\w.@:])" + word + rb"( [|+]*= |[,|)])", earlier) is not None


def _rescue(lower: Lowering, syntax: Syntax) -> Node:
    types = lower.node(syntax, Kind.LIST, "", lower.kids(syntax.child_by_field_name("exceptions")))
    variable = lower.field_text(syntax, "variable").lstrip("=> ")
    return lower.node(syntax, Kind.CATCH, variable, [types, lower.block(syntax.child_by_field_name("body"))])


def _rescue_modifier(lower: Lowering, syntax: Syntax) -> Node:
    handler = lower.block(syntax.child_by_field_name("handler"))
    catch = handler.made(Kind.CATCH, "", handler.made(Kind.LIST), handler)
    return lower.node(syntax, Kind.TRY, "", [lower.block(syntax.child_by_field_name("body")), catch])


def _method(lower: Lowering, syntax: Syntax) -> Node:
    parameters = lower.node(syntax, Kind.PARAMS, "", lower.kids(syntax.child_by_field_name("parameters")))
    statements = list(lower.block(syntax.child_by_field_name("body")).kids)
    if statements and statements[-1].kind == Kind.RETURN:
        statements[-1:] = statements[-1].kids
    name = lower.field_text(syntax, "name")
    if len(statements) == 1 and statements[0].kind in _VALUES and not name.startswith(_STATING):
        statements = [statements[0].made(Kind.RETURN, "", statements[0])]
    return lower.node(syntax, Kind.FUNCTION, name, [parameters, lower.node(syntax, Kind.BLOCK, "", statements)])


def _closure(lower: Lowering, syntax: Syntax) -> Node:
    parameters = lower.node(syntax, Kind.PARAMS, "", lower.kids(syntax.child_by_field_name("parameters")))
    body = lower.field(syntax, "body")
    body = body.body if syntax.type == "lambda" and body.kind == Kind.FUNCTION else to.as_block(body)
    return lower.node(syntax, Kind.FUNCTION, "", [parameters, body])


def _parameter(lower: Lowering, syntax: Syntax) -> Node:
    name, default = lower.field(syntax, "name"), lower.field(syntax, "value")
    return name if default is EMPTY else lower.node(syntax, Kind.ASSIGN, "=", [name, default])


def _class(lower: Lowering, syntax: Syntax) -> Node:
    """Constants are known by their last name, so a module that only holds classes is no more than they are."""
    body = lower.block(syntax.child_by_field_name("body"))
    if syntax.type == "module" and all(node.kind != Kind.FUNCTION and node.name != "included" for node in body.kids):
        opens = any(node.kind == Kind.CLASS or node.name == "describe" for node in body.kids)
        if opens:
            return body
    mixed = [given for node in body.kids if node.dotted in _MIXES for given in node.arguments]
    given = [*reversed(mixed), *lower.kids(syntax.child_by_field_name("superclass"))]
    bases = [base.made(Kind.NAME, base.text) if base.kind == Kind.ATTR else base for base in given]
    kids = [lower.node(syntax, Kind.LIST, "", bases), body]
    return lower.node(syntax, Kind.CLASS, lower.field(syntax, "name").text, kids)


def _arguments(lower: Lowering, syntax: Syntax | None) -> list[Node]:
    given = lower.kids(syntax)
    pairs = [node for node in given if node.kind == Kind.PAIR]
    if not pairs:
        return given
    rest = [node for node in given if node.kind != Kind.PAIR]
    if all(pair.key.kind == Kind.STRING and pair.key.text.isidentifier() for pair in pairs):
        return rest + [pair.made(Kind.KEYWORD, pair.key.text, pair.value) for pair in pairs]
    return [*rest, pairs[0].made(Kind.MAP, "", *pairs)]


def _call(lower: Lowering, syntax: Syntax) -> Node:
    receiver, name = lower.field(syntax, "receiver"), lower.field_text(syntax, "method") or "call"
    arguments = _arguments(lower, syntax.child_by_field_name("arguments"))
    block, place = lower.field(syntax, "block"), lower.node(syntax, Kind.CALL)
    if receiver is EMPTY:
        plain = _plain_call(place, name, arguments, block)
        callee = Node(Kind.NAME, name, (), place.line, place.line)
    else:
        plain = _object_call(place, receiver, name, arguments, block)
        callee = Node(Kind.ATTR, name, (receiver,), place.line, receiver.end)
    return plain or place.made(Kind.CALL, "", callee, *arguments, *(() if block is EMPTY else (block,)))


def _plain_call(place: Node, name: str, arguments: list[Node], block: Node) -> Node | None:
    if name in ("raise", "fail") and block is EMPTY:
        return place.made(Kind.THROW, "", *arguments)
    if name in ("require", "require_relative") and [argument.kind for argument in arguments] == [Kind.STRING]:
        module = ("./" if name == "require_relative" else "") + arguments[0].text
        return import_of(place, module, "*")
    if block is not EMPTY and name in ("lambda", "proc"):
        return block
    return place.made(Kind.WHILE, "", TRUE, block.body) if block is not EMPTY and name == "loop" else None


def _object_call(place: Node, receiver: Node, name: str, arguments: list[Node], block: Node) -> Node | None:
    if name in _LOOPS and block is not EMPTY and not arguments:
        names = block.parameters[: 1 if name == "each_with_index" else None]
        target = names[0] if len(names) == 1 else place.made(Kind.LIST, "", *names)
        over = place.made(Kind.CALL, "", place.made(Kind.NAME, "range"), receiver) if name == "times" else receiver
        return place.made(Kind.FOR, "", target, over, block.body)
    if name == "nil?" and not arguments:
        return place.made(Kind.BINARY, "==", receiver, NULL)
    if name in ("is_a?", "kind_of?", "instance_of?") and len(arguments) == 1:
        return place.made(Kind.BINARY, "instanceof", receiver, arguments[0])
    if name == "include?" and receiver.kind == Kind.LIST and len(arguments) == 1:
        return place.made(Kind.BINARY, "in", arguments[0], receiver)
    return receiver if name == "freeze" and not arguments else None


def _binary(lower: Lowering, syntax: Syntax) -> Node:
    op, left, right = lower.field_text(syntax, "operator"), lower.field(syntax, "left"), lower.field(syntax, "right")
    if op in ("=~", "!~") or (op == "===" and left.kind == Kind.REGEX):
        match = lower.node(syntax, Kind.BINARY, "=~", [right, left] if left.kind == Kind.REGEX else [left, right])
        return _not(match) if op == "!~" else match
    return lower.node(syntax, Kind.BINARY, op if op == "===" else to.operator(op), [left, right])


def _not(node: Node) -> Node:
    return node.operand if node.is_a(Kind.UNARY, "not") else node.made(Kind.UNARY, "not", node)


def _branch(lower: Lowering, syntax: Syntax) -> Node:
    test = lower.field(syntax, "condition")
    then = lower(syntax.child_by_field_name("consequence") or syntax.child_by_field_name("body"))
    if syntax.type.endswith("modifier"):
        then = to.as_block(then.made(Kind.CALL, "", then) if then.kind == Kind.NAME else then)
    kids = [_not(test) if syntax.type.startswith("unless") else test, then, lower.field(syntax, "alternative")]
    return lower.node(syntax, Kind.IF, "", kids)


def _while(lower: Lowering, syntax: Syntax) -> Node:
    test, body = lower.field(syntax, "condition"), lower.block(syntax.child_by_field_name("body"))
    return lower.node(syntax, Kind.WHILE, "", [_not(test) if syntax.type.startswith("until") else test, body])


def _case(lower: Lowering, syntax: Syntax) -> Node:
    subject = lower.field(syntax, "value")
    if not any(node.kind == Kind.IF for node in subject.walk()):
        return _arms(lower, syntax, subject)
    name = subject.made(Kind.NAME, "the subject")  # each arm repeats it, so nested ones would double
    return lower.node(syntax, Kind.BLOCK, "", [name.made(Kind.ASSIGN, "=", name, subject), _arms(lower, syntax, name)])


def _arms(lower: Lowering, syntax: Syntax, subject: Node) -> Node:
    branches = []
    for arm in children(syntax, "when", "in_clause"):
        place = lower.node(arm, Kind.IF)
        options = [lower(pattern) for pattern in arm.children_by_field_name("pattern") if pattern.is_named]
        tests = [option if subject is EMPTY else _matches(subject, option) for option in options]
        test = joined(place, "or", tests) if tests else place.made(Kind.CONSTANT, "true")
        branches.append((test, lower.block(arm.child_by_field_name("body"))))
    return branching(branches, next(map(lower, children(syntax, "else")), EMPTY))


def _matches(subject: Node, option: Node) -> Node:
    is_class = option.name[:1].isupper() and not option.name.isupper()
    op = "=~" if option.kind == Kind.REGEX else "instanceof" if is_class else "=="
    return option.made(Kind.BINARY, op, subject, option)


def _pair(lower: Lowering, syntax: Syntax) -> Node:
    key, value = lower.field(syntax, "key"), lower.field(syntax, "value")
    return lower.node(syntax, Kind.PAIR, "", [key, key.made(Kind.NAME, key.text) if value is EMPTY else value])


def _scoped(lower: Lowering, syntax: Syntax) -> Node:
    outer, name = lower.field(syntax, "scope"), lower.field_text(syntax, "name")
    return lower.node(syntax, Kind.NAME, name) if outer is EMPTY else lower.node(syntax, Kind.ATTR, name, [outer])


def _assignment(lower: Lowering, syntax: Syntax) -> Node:
    target = lower.field(syntax, "left")
    kids = [target.callee if target.kind == Kind.CALL else target, lower.field(syntax, "right")]
    return lower.node(syntax, Kind.ASSIGN, lower.field_text(syntax, "operator") or "=", kids)


def _bracketed(lower: Lowering, syntax: Syntax) -> Node:
    kids = lower.kids(syntax)
    return kids[0] if len(kids) == 1 else lower.node(syntax, Kind.BLOCK, "", kids)


def _leaving(kind: str, text: str = "") -> Handler:
    def handle(lower: Lowering, syntax: Syntax) -> Node:
        values = _arguments(lower, next(iter(named(syntax)), None))
        return lower.node(syntax, kind, text, [lower.node(syntax, Kind.LIST, "", values)] if values[1:] else values)

    return handle


def _keyword_call(name: str) -> Handler:
    def handle(lower: Lowering, syntax: Syntax) -> Node:
        given = lower.kids(named(syntax)[0] if name == "yield" and named(syntax) else syntax)
        return lower.node(syntax, Kind.CALL, "", [lower.node(syntax, Kind.NAME, name), *given])

    return handle


_VARIABLES = ("identifier", "constant", "self", "super", "instance_variable", "class_variable", "global_variable")
_LISTS = ("array", "string_array", "symbol_array", "left_assignment_list", "right_assignment_list")
_SPREADS = ("splat_argument", "hash_splat_argument", "splat_parameter", "hash_splat_parameter", "rest_assignment")
HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(("program", "body_statement", "block_body", "begin", "then", "else", "do", "ensure"), _body),
    **dict.fromkeys(("empty_statement", "uninterpreted", "heredoc_body"), to.nothing),
    **dict.fromkeys(("pattern", "in", "interpolation", "block_argument", "block_parameter"), to.inner),
    **dict.fromkeys(_VARIABLES, to.leaf(Kind.NAME)),
    **dict.fromkeys(("integer", "float", "rational", "complex"), to.leaf(Kind.NUMBER)),
    **dict.fromkeys(("true", "false"), to.leaf(Kind.CONSTANT)),
    **dict.fromkeys(("string", "bare_string", "bare_symbol", "delimited_symbol", "chained_string"), literals.string),
    **dict.fromkeys(("simple_symbol", "hash_key_symbol"), literals.symbol),
    **dict.fromkeys((*_LISTS, "destructured_parameter", "destructured_left_assignment"), to.holding(Kind.LIST)),
    **dict.fromkeys(_SPREADS, to.wrapping(Kind.SPREAD)),
    **dict.fromkeys(("method", "singleton_method"), _method),
    **dict.fromkeys(("block", "do_block", "lambda"), _closure),
    **dict.fromkeys(("optional_parameter", "keyword_parameter"), _parameter),
    **dict.fromkeys(("class", "module"), _class),
    **dict.fromkeys(("assignment", "operator_assignment"), _assignment),
    **dict.fromkeys(("if", "elsif", "unless", "conditional", "if_modifier", "unless_modifier"), _branch),
    **dict.fromkeys(("while", "until", "while_modifier", "until_modifier"), _while),
    **dict.fromkeys(("case", "case_match"), _case),
    **{name: _leaving(Kind.JUMP, name) for name in ("break", "next", "retry", "redo")},
    **{name: _keyword_call(name) for name in ("yield", "undef", "alias")},
    "ERROR": to.block,
    "nil": to.leaf(Kind.CONSTANT, "null"),
    "singleton_class": lambda lower, syntax: lower.field(syntax, "body"),
    "parenthesized_statements": _bracketed,
    "heredoc_beginning": literals.heredoc,
    "regex": literals.regex,
    "hash": to.holding(Kind.MAP),
    "pair": _pair,
    "range": to.shaped(Kind.BINARY, "begin", "end", text="operator"),
    "scope_resolution": _scoped,
    "element_reference": to.holding(Kind.INDEX),
    "call": _call,
    "binary": _binary,
    "unary": to.unary,
    "for": to.shaped(Kind.FOR, "pattern", "value", "body"),
    "rescue": _rescue,
    "rescue_modifier": _rescue_modifier,
    "return": _leaving(Kind.RETURN),
}
