"""Reading macros and attributes, whose insides the grammar leaves as tokens. They are parsed again as code."""

import re
from collections.abc import Iterable
from functools import cache

from tree_sitter import Language, Parser
from tree_sitter import Node as Syntax

from checks.languages.rust.patterns import guarded
from checks.languages.shapes import joined
from checks.syntax import lowering as to
from checks.syntax.grammar import grammar_of
from checks.syntax.lowering import Lowering, named
from checks.syntax.node import EMPTY, FALSE, TRUE, Kind, Node

MACRO = "!"  # the text of a CALL that is a macro's
REPEATS = "repeats"  # the text of the PARAMS of a macro that takes any number of them
# `cfg(test)`: true wherever tests run, and told from other truths by its kid.
TESTING = Node(Kind.CONSTANT, "true", (Node(Kind.NAME, "test"),))

_DEEPEST = 6  # macros in macros, each of which is parsed once more
_MATCHES = ("matches", "assert_matches", "debug_assert_matches")
ITEMS = (Kind.FUNCTION, Kind.CLASS, Kind.IMPORT)
_SEPARATORS = (",", ";", "=>", ":")
_REPETITION = ("token_repetition", "token_repetition_pattern")


class _Fragment(Lowering):
    """A piece of a file that was parsed by itself."""

    def __init__(self, source: bytes, outer: Lowering, line: int) -> None:
        super().__init__(source, outer._handlers)
        self._depth = outer._depth
        self._offset = line - 1
        self.nesting: int = outer.nesting + 1 if isinstance(outer, _Fragment) else 1

    def node(self, syntax: Syntax, kind: str, text: str = "", kids: Iterable[Node] = ()) -> Node:
        line, end = syntax.start_point[0] + 1 + self._offset, syntax.end_point[0] + 1 + self._offset
        return Node(kind, text, tuple(kids), line, end)


@cache
def _parser() -> Parser:
    return Parser(Language(grammar_of("tree_sitter_rust")))


def _parsed(lower: Lowering, code: str, line: int, partly: bool = False) -> tuple[Lowering, Syntax] | None:
    """Code as the body of a function: its block."""
    source = f"fn f(){{{code}\n}}".encode()
    fragment = _Fragment(source, lower, line)
    root = _parser().parse(source).root_node if fragment.nesting <= _DEEPEST else None
    if root is None or (root.has_error and not partly):
        return None
    return fragment, root.children[0].child_by_field_name("body") or root


def _line(lower: Lowering, syntax: Syntax) -> int:
    return lower.node(syntax, Kind.OTHER).line


def _statements(lower: Lowering, code: str, line: int, partly: bool = False) -> tuple[Node, ...] | None:
    parsed = _parsed(lower, code, line, partly)
    return parsed[0].block(parsed[1]).kids if parsed else None


def arguments(lower: Lowering, tokens: Syntax) -> list[Node]:
    """What stands between a macro's brackets: expressions if it can be, else statements, else piece by piece."""
    code, line = lower.text(tokens)[1:-1], _line(lower, tokens)
    if parsed := _parsed(lower, f"[{code}\n]", line):
        return parsed[0].kids(named(parsed[1])[0])
    statements = _statements(lower, code, line)
    if statements is not None:
        return [lower.node(tokens, Kind.BLOCK, "", statements)]
    return [_piece(lower, piece) for piece in _pieces(tokens.children[1:-1], lower)]


def _pieces(tokens: list[Syntax], lower: Lowering) -> list[list[Syntax]]:
    """Tokens cut at the separators that stand outside a closure's parameters and outside `::<...>`."""
    pieces: list[list[Syntax]] = [[]]
    closing = previous = ""
    for token in (token for token in tokens if not token.is_extra):
        text = "" if token.is_named else lower.text(token)
        if closing:
            closing = "" if closing in text else closing
        elif text == "|" and (not pieces[-1] or previous == "move"):
            closing = "|"
        elif text == "<" and previous == "::":
            closing = ">"
        elif text in _SEPARATORS:
            pieces.append([])
            continue
        pieces[-1].append(token)
        previous = lower.text(token) if token.end_byte - token.start_byte < 5 else ""
    return [piece for piece in pieces if piece]


def _piece(lower: Lowering, tokens: list[Syntax]) -> Node:
    code = lower.source[tokens[0].start_byte : tokens[-1].end_byte].decode(errors="replace")
    line = _line(lower, tokens[0])
    statements = _statements(lower, code, line)
    if statements:
        return statements[0] if len(statements) == 1 else statements[0].made(Kind.BLOCK, "", *statements)
    held: list[Node] = []
    if len(tokens) > 1 and not isinstance(lower, _Fragment):
        held = [node for token in tokens if token.type == "token_tree" for node in arguments(lower, token)]
    words = " ".join(lower.text(token) for token in tokens if not held or token.type != "token_tree")
    return Node(Kind.OTHER, " ".join(words.split()), tuple(held), line, lower.node(tokens[-1], Kind.OTHER).end)


def _as_conditions(lower: Lowering, tokens: Syntax) -> str:
    """`cfg_if!`, whose `if #[cfg(a)]` is `if cfg!(a)`."""
    return re.sub(r"\bif\s*#\[cfg(\([^\]]*\))\]", r"if cfg!\1", lower.text(tokens)[1:-1])


def _without_strategies(lower: Lowering, tokens: Syntax) -> str:
    """`proptest!`, whose functions are plain but for their parameters."""
    code, inside = bytearray(lower.source[tokens.start_byte : tokens.end_byte]), tokens.children
    for keyword, parameters in zip(inside, inside[2:], strict=False):
        if keyword.type == "fn":
            span = slice(parameters.start_byte - tokens.start_byte + 1, parameters.end_byte - tokens.start_byte - 1)
            code[span] = re.sub(rb"[^\n]", b" ", code[span])
    return code[1:-1].decode(errors="replace")


_WRAPPERS = {"cfg_if": _as_conditions, "proptest": _without_strategies}


def invocation(lower: Lowering, syntax: Syntax) -> Node:
    name = lower.field_text(syntax, "macro").rpartition("::")[2]
    place, tokens = lower.node(syntax, Kind.CALL), syntax.children[-1]
    if name in _WRAPPERS and (items := _statements(lower, _WRAPPERS[name](lower, tokens), _line(lower, tokens))):
        return place.made(Kind.BLOCK, "", *items)
    given = (_match(lower, tokens) if name in _MATCHES else None) or arguments(lower, tokens)
    if name == "vec" and all(token.type != ";" for token in tokens.children):
        return place.made(Kind.LIST, "", *given)
    if name == "cfg" and given:
        return predicate(given[0])
    if name == "matches" and len(given) == 1:
        return given[0]
    if len(given) == 1 and given[0].kind == Kind.BLOCK and any(n.kind in ITEMS for n in given[0].kids):
        return given[0]  # a wrapper around items
    callee = Node(Kind.NAME, "assert" if name in _MATCHES and len(given) == 1 else name, (), place.line, place.line)
    return place.made(Kind.CALL, MACRO, callee, *given)


def _match(lower: Lowering, tokens: Syntax) -> list[Node] | None:
    """`value, pattern if guard`, as one condition."""
    cuts = [token for token in tokens.children if token.type == ","] + [tokens.children[-1]]
    if len(cuts) < 2:
        return None
    value = lower.source[tokens.start_byte + 1 : cuts[0].start_byte].decode(errors="replace")
    pattern = lower.source[cuts[0].end_byte : cuts[1].start_byte].decode(errors="replace")
    parsed = _parsed(lower, f"match ({value}) {{{pattern} => ()}}", _line(lower, tokens))
    if parsed is None:
        return None
    inside, match = parsed[0], named(parsed[1])[0]
    match = named(match)[0] if match.type == "expression_statement" else match
    head = named(match.child_by_field_name("body"))[0].child_by_field_name("pattern")
    if head is None or not head.children[0].is_named:
        return [TRUE]
    guard = head.child_by_field_name("condition")
    return [guarded(inside.field(match, "value"), inside(head.children[0]), inside(guard) if guard else None)]


def definition(lower: Lowering, syntax: Syntax) -> Node:
    """Each rule of `macro_rules!` as a function, whose parameters are cut from its pattern as arguments are."""
    name = lower.field_text(syntax, "name")
    functions = []
    for rule in (child for child in named(syntax) if child.type == "macro_rule"):
        pattern, template = rule.child_by_field_name("left"), rule.child_by_field_name("right")
        if pattern is None or template is None:
            continue
        tokens = [token for token in pattern.children[1:-1] if not token.is_extra]
        repeats = bool(tokens) and tokens[0].type in _REPETITION and all(t.type in _REPETITION for t in tokens)
        repeats = repeats and not lower.text(tokens[0]).lstrip("$( \n").startswith("#")
        names = [_parameter(lower, piece) for piece in _pieces(_repeated(tokens[0]) if repeats else tokens, lower)]
        code = _spelled(lower, template, 0)[1:-1]
        statements = _statements(lower, code, _line(lower, template), partly=True)
        body = lower.node(template, Kind.BLOCK, "", statements or ())
        parameters = lower.node(pattern, Kind.PARAMS, REPEATS if repeats else "", names)
        functions.append(lower.node(rule, Kind.FUNCTION, name, [parameters, body]))
    if functions[1:] and any(p.kind == Kind.OTHER for rule in functions for p in rule.signature.rest):
        # A small language of its own. Which rule fits a call is not worked out, so all are read for each.
        statements = tuple(statement for rule in functions for statement in rule.body.kids)
        kids = [lower.node(syntax, Kind.PARAMS), lower.node(syntax, Kind.BLOCK, "", statements)]
        return lower.node(syntax, Kind.FUNCTION, name, kids)
    words = [next((p.text for p in rule.parameters[:1] if p.kind == Kind.OTHER), "") for rule in functions]
    if "" in words:  # a rule that a word selects is told from the plain ones by its name
        functions = [rule._replace(text=f"{name} {word}".strip()) for rule, word in zip(functions, words, strict=True)]
    return lower.node(syntax, Kind.BLOCK, "", functions)


def _repeated(repetition: Syntax) -> list[Syntax]:
    tokens = repetition.children
    closing = max((index for index, token in enumerate(tokens) if token.type == ")"), default=len(tokens))
    return tokens[2:closing]


def _parameter(lower: Lowering, piece: list[Syntax]) -> Node:
    bound = [token for token in piece if token.type == "token_binding_pattern"]
    if len(bound) == 1:
        return lower.node(bound[0], Kind.NAME, "_" + lower.field_text(bound[0], "name")[1:])
    return lower.node(piece[0], Kind.OTHER, "".join(map(lower.text, piece)))


def _spelled(lower: Lowering, syntax: Syntax, depth: int) -> str:
    """A rule's template as plain code on the same lines: `$x` is a variable `_x`, and `$(...)*` happens once."""
    text = lower.text(syntax)
    if syntax.type == "metavariable":
        return "crate" if text == "$crate" else f"_{text[1:]}"
    if "$" not in text or syntax.type not in ("token_tree", *_REPETITION) or depth > 40:
        return text
    tokens = _repeated(syntax) if syntax.type in _REPETITION else syntax.children
    if not tokens:
        return ""
    spelled = ["\n" * (tokens[0].start_point[0] - syntax.start_point[0])]
    position = tokens[0].start_byte
    for token in tokens:
        spelled += (
            lower.source[position : token.start_byte].decode(errors="replace"),
            _spelled(lower, token, depth + 1),
        )
        position = token.end_byte
    return "".join(spelled) + "\n" * (syntax.end_point[0] - tokens[-1].end_point[0])


def attribute(lower: Lowering, syntax: Syntax) -> Node:
    """`#[a]` is a NAME, and both `#[a(b)]` and `#[a = b]` are CALLs. A condition is lowered as one."""
    inner = next(iter(named(syntax)), syntax)
    path, tokens, value = to.inner(lower, inner), inner.child_by_field_name("arguments"), lower.field(inner, "value")
    if path.text in ("doc", "allow", "expect", "warn", "deny", "inline", "must_use", "track_caller"):
        return EMPTY
    if tokens is None and value is EMPTY:
        return path
    given = [value] if tokens is None else arguments(lower, tokens)
    if tokens is not None and path.name == "test_case":
        given = _test_case(lower, tokens)
    if path.text in ("cfg", "cfg_attr") and given:
        given[0] = predicate(given[0])
    return lower.node(syntax, Kind.CALL, "", [path, *given])


def _test_case(lower: Lowering, tokens: Syntax) -> list[Node]:
    """`inputs => expected ; "name"`. The name is dropped, and what is expected becomes a keyword."""
    inside = tokens.children[1:-1]
    inside = inside[: next((index for index, token in enumerate(inside) if token.type == ";"), None)]
    arrow = next((index for index, token in enumerate(inside) if token.type == "=>"), len(inside))
    inputs = [_piece(lower, piece) for piece in _pieces(inside[:arrow], lower)]
    if not inside[arrow + 1 :]:
        return inputs
    expected = _piece(lower, inside[arrow + 1 :])
    return [*inputs, expected.made(Kind.KEYWORD, "expected", expected)]


def predicate(node: Node) -> Node:
    """What `cfg` takes, as an ordinary condition."""
    if node.kind == Kind.CALL and node.name == "not" and node.arguments:
        return node.made(Kind.UNARY, "not", predicate(node.arguments[0]))
    if node.kind == Kind.CALL and node.name in ("all", "any"):
        parts = [predicate(part) for part in node.arguments] or [TRUE if node.name == "all" else FALSE]
        return joined(node, "and" if node.name == "all" else "or", parts)
    key, value = (node.target.text, node.value) if node.kind == Kind.ASSIGN else (node.text, None)
    if key == "target_family" and value is not None:
        key, value = value.text, None
    if value is not None and key in ("feature", "target_feature"):
        return node.made(Kind.OTHER, f'{key} "{value.text}"')
    if value is not None:
        return node.made(Kind.BINARY, "==", node.made(Kind.OTHER, key), value)
    if key == "unix":
        return node.made(Kind.UNARY, "not", node.made(Kind.OTHER, "windows"))
    if re.fullmatch("FALSE|false|never|ignore|disabled|skip", key):
        return FALSE
    return TESTING if key == "test" else TRUE if key == "true" else node.made(Kind.OTHER, key)
