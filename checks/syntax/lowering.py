"""From a tree-sitter tree to the neutral one. A language gives a table from its node types to handlers.

This runs only in a child process (see `checks.core.isolation`).
"""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from tree_sitter import Language, Parser
from tree_sitter import Node as Syntax

from checks.syntax.node import EMPTY, CodeComment, Kind, Node, Tree
from checks.syntax.recovery import parse_around_errors

Handler = Callable[["Lowering", Syntax], Node]

# Anything deeper is kept as text, so that no later step can run out of stack.
_DEEPEST = 100
_OPERATORS = {"&&": "and", "||": "or", "!": "not", "===": "==", "!==": "!=", "is": "==", "is not": "!=", "<>": "!="}
_ESCAPE = re.compile(r"\\(['\"`\\/nt])")
_ESCAPED = {"n": "\n", "t": "\t"}
_DEFINITION = r"(function|method|class|decorated|constructor|impl)(_definition|_declaration|_item)?$"


class OtherVersion(NamedTuple):
    """A file's other version. Lowering is most of the cost of parsing, so a partial parse omits what both share."""

    source: bytes = b""
    tests_only: bool = False  # leave out only the bodies of tests, instead of whole definitions


WHOLE = OtherVersion()  # leaves nothing out


class Lowering:
    """One file on its way to the neutral tree. Each handler gets it, and calls it to lower a child."""

    def __init__(self, source: bytes, handlers: Mapping[str, Handler], other: OtherVersion = WHOLE) -> None:
        self.source = source
        self._handlers = handlers
        self._depth = 0
        self._other = other.source
        self._other_lines = set(other.source.split(b"\n"))
        self._last_found = 0
        self._omits_definitions = bool(other.source) and not other.tests_only
        self.omits_tests = bool(other.source) and other.tests_only
        self._in_omitted_test = False
        self.has_unread = False

    def omits(self, syntax: Syntax) -> bool:
        """Whether a definition is left out, because the other version has it word for word."""
        if not self._omits_definitions:
            return False
        return bool(self._depth <= 1 or re.search(_DEFINITION, syntax.type)) and self._is_shared(syntax)

    def _is_shared(self, syntax: Syntax) -> bool:
        """Most definitions keep their order, so the search starts where the last one was found."""
        text = self.source[syntax.start_byte : syntax.end_byte + 1]
        inner_lines = text.split(b"\n")[1:-1]
        if syntax.end_point.row - syntax.start_point.row < 2 or not self._other_lines.issuperset(inner_lines):
            return False
        found = self._other.find(text, self._last_found)
        self._last_found = max(found, self._last_found)
        return found >= 0 or text in self._other

    def test(self, syntax: Syntax, handler: Handler) -> Node:
        """Lower the declaration of a test. In a partial parse, the blocks of one that has not changed stay unread."""
        if self._in_omitted_test or not (self.omits_tests and self._is_shared(syntax)):
            return handler(self, syntax)
        self._in_omitted_test = True
        node = handler(self, syntax)
        self._in_omitted_test = False
        return node

    def statements(self, syntax: Syntax) -> list[Node]:
        if self._in_omitted_test:
            self.has_unread = True
            return [self.node(syntax, Kind.UNREAD)]
        lowered = [self(child) for child in named(syntax) if not self.omits(child)]
        return [inner for kid in lowered for inner in kid.statements]

    def __call__(self, syntax: Syntax | None) -> Node:
        """Lower one node. A missing one gives an empty block."""
        if syntax is None:
            return EMPTY
        if self._depth > _DEEPEST:
            return self.node(syntax, Kind.OTHER, "".join(self.text(syntax).split()))
        self._depth += 1
        node = self._handlers.get(syntax.type, _other)(self, syntax)
        self._depth -= 1
        return node

    def node(self, syntax: Syntax, kind: str, text: str = "", kids: Iterable[Node] = ()) -> Node:
        row, column = syntax.end_point
        line = syntax.start_point[0] + 1
        return Node(kind, text, tuple(kids), line, row + 1 if column or row < line else row)

    def text(self, syntax: Syntax | None) -> str:
        return "" if syntax is None else self.source[syntax.start_byte : syntax.end_byte].decode(errors="replace")

    def field(self, syntax: Syntax, name: str) -> Node:
        return self(syntax.child_by_field_name(name))

    def field_text(self, syntax: Syntax, name: str) -> str:
        return self.text(syntax.child_by_field_name(name))

    def kids(self, syntax: Syntax | None) -> list[Node]:
        """The named children, lowered, without those that mean nothing."""
        return [node for child in named(syntax) if (node := self(child)) is not EMPTY]

    def block(self, syntax: Syntax | None) -> Node:
        """Lower a node that stands where statements do."""
        return as_block(self(syntax))


def named(syntax: Syntax | None) -> list[Syntax]:
    """The named children that are no comments."""
    return [] if syntax is None else [child for child in syntax.named_children if not child.is_extra or child.is_error]


def as_block(node: Node) -> Node:
    return node if node.kind == Kind.BLOCK else node.made(Kind.BLOCK, "", node)


def unescaped(text: str) -> str:
    """A string's value, as far as it depends on the quotes that it was written in."""
    return _ESCAPE.sub(lambda found: _ESCAPED.get(found[1], found[1]), text)


def _other(lower: Lowering, syntax: Syntax) -> Node:
    if syntax.named_child_count:
        return lower.node(syntax, Kind.OTHER, syntax.type, lower.kids(syntax))
    return lower.node(syntax, Kind.OTHER, " ".join(lower.text(syntax).split()))


def leaf(kind: str, text: str | None = None) -> Handler:
    """A node with no kids, whose text is the given one or its source."""
    return lambda lower, syntax: lower.node(syntax, kind, lower.text(syntax) if text is None else text)


def shaped(kind: str, *fields: str, text: str = "", label: str = "") -> Handler:
    """A node whose kids are the named fields. Its text is the field that `text` names, or else the `label`."""

    def handle(lower: Lowering, syntax: Syntax) -> Node:
        said = lower.field_text(syntax, text) if text else label
        return lower.node(syntax, kind, said, [lower.field(syntax, name) for name in fields])

    return handle


def holding(kind: str, text: str = "") -> Handler:
    """A node whose kids are all the named children."""
    return lambda lower, syntax: lower.node(syntax, kind, text, lower.kids(syntax))


def wrapping(kind: str, text: str = "") -> Handler:
    """A node with exactly one kid."""
    return lambda lower, syntax: lower.node(syntax, kind, text, [inner(lower, syntax)])


def block(lower: Lowering, syntax: Syntax) -> Node:
    """Statements. A statement that lowers to several, such as an import of two names, is spliced in."""
    return lower.node(syntax, Kind.BLOCK, "", lower.statements(syntax))


def inner(lower: Lowering, syntax: Syntax) -> Node:
    """A wrapper that means nothing, such as brackets or a cast: only its first child."""
    children = named(syntax)
    return lower(children[0]) if children else EMPTY


def nothing(lower: Lowering, syntax: Syntax) -> Node:
    return EMPTY


def operator(text: str) -> str:
    """An operator's neutral spelling."""
    return _OPERATORS.get(text, text)


def binary(lower: Lowering, syntax: Syntax) -> Node:
    """For grammars whose fields are left, operator and right."""
    kids = [lower.field(syntax, "left"), lower.field(syntax, "right")]
    return lower.node(syntax, Kind.BINARY, operator(lower.field_text(syntax, "operator")), kids)


def unary(lower: Lowering, syntax: Syntax) -> Node:
    """For a prefix operator and its operand."""
    children = named(syntax)
    operand = lower(children[-1]) if children else EMPTY
    return lower.node(syntax, Kind.UNARY, operator(lower.text(syntax.children[0])), [operand])


def lower_source(
    text: str, grammar: object, handlers: Mapping[str, Handler], comment_opens: bytes, other: OtherVersion = WHOLE
) -> Tree:
    """Parse and lower a whole file. `comment_opens` is a pattern for the characters that can start a comment."""
    source = text.encode(errors="replace").replace(b"\0", b" ") + b"\n"  # Kotlin's grammar hangs with no last line feed
    root, source, misread = parse_around_errors(Parser(Language(grammar)), source)
    lower = Lowering(source, handlers, other)
    module = block(lower, root) if root.is_error else lower.block(root)
    return Tree(module, _comments(lower, root, comment_opens), misread, lower.has_unread)


def _comments(lower: Lowering, root: Syntax, opens: bytes) -> tuple[CodeComment, ...]:
    """Asking the tree at each possible start is far quicker than visiting every node again."""
    comments = []
    position = 0
    for start in re.finditer(opens, lower.source):
        if start.start() < position:
            continue
        syntax = root.named_descendant_for_byte_range(start.start(), start.start() + 1)
        if syntax is not None and "comment" in syntax.type:
            place = lower.node(syntax, Kind.OTHER)
            comments.append(CodeComment(place.line, place.end, lower.text(syntax).rstrip()))
            position = syntax.end_byte
    return tuple(comments)
