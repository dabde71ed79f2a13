"""The neutral syntax tree. It keeps meaning and line numbers, and drops layout, quoting, comments and most types."""

import copyreg
from collections.abc import Iterator
from typing import Final, NamedTuple


class Kind:
    """What a node is. Each remark gives its `text`, then its `kids`. They are plain strings, which pickle quickly."""

    NAME: Final = "name"  # the identifier; a parameter or variable may have its declared type as one kid
    STRING: Final = "string"  # the value, unquoted; symbols and a map's bare keys are strings too
    NUMBER: Final = "number"  # the digits
    CONSTANT: Final = "constant"  # true, false, null or undefined
    REGEX: Final = "regex"  # the pattern
    TEMPLATE: Final = "template"  # -; strings and expressions
    ATTR: Final = "attr"  # the member's name; its object. Also `a::b`
    INDEX: Final = "index"  # -; object, index
    CALL: Final = "call"  # -; callee, arguments. Also `new`, macros, and a trailing block as the last argument
    KEYWORD: Final = "keyword"  # a named argument's name; its value
    LIST: Final = "list"  # -; items. Also tuples, arrays and sets
    MAP: Final = "map"  # a record's type, if any; pairs
    PAIR: Final = "pair"  # -; key, value
    SPREAD: Final = "spread"  # -; value
    BINARY: Final = "binary"  # and, or, ==, !=, <, <=, >, >=, in, instanceof, or any other operator; left, right
    UNARY: Final = "unary"  # not, -, or any other operator; operand
    AWAIT: Final = "await"  # -; value
    FUNCTION: Final = "function"  # its name, if any; PARAMS, BLOCK, decorators or annotations. Also lambdas
    PARAMS: Final = "params"  # "async" or ""; names, patterns, or an ASSIGN for a default
    CLASS: Final = "class"  # its name; LIST of bases, BLOCK, decorators or annotations. Also modules
    BLOCK: Final = "block"  # -; statements
    ASSIGN: Final = "assign"  # =, += ...; target, value
    IF: Final = "if"  # -; condition, then, else. Also ternaries, and the arms of a switch
    FOR: Final = "for"  # -; target, iterable, body. Also `each` with a block
    WHILE: Final = "while"  # -; condition, body
    TRY: Final = "try"  # -; body, CATCHes, and perhaps a BLOCK that always runs
    CATCH: Final = "catch"  # the error's variable; LIST of types, BLOCK
    WITH: Final = "with"  # -; body, then each resource or an ASSIGN of one
    RETURN: Final = "return"  # -; perhaps a value
    JUMP: Final = "jump"  # break or continue
    THROW: Final = "throw"  # -; perhaps a value
    ASSERT: Final = "assert"  # -; condition
    IMPORT: Final = "import"  # the module; NAME it binds ("*" for all), NAME it takes ("" for the module itself)
    UNREAD: Final = "unread"  # the body of a test that a sketch leaves out (see `Project.sketch`)
    OTHER: Final = "other"  # the grammar's own name for it, or a leaf's text; whatever it holds


class Node(NamedTuple):
    kind: str
    text: str = ""
    kids: tuple["Node", ...] = ()
    line: int = 0  # from 1; a definition starts at its first decorator
    end: int = 0  # its last line

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, in source order, without the types of names."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            if node.kids and node.kind != Kind.NAME:
                pending += node.kids[::-1]

    def made(self, kind: str, text: str = "", *kids: "Node") -> "Node":
        """A new node at this one's place."""
        return Node(kind, text, kids, self.line, self.end)

    @property
    def callee(self) -> "Node":
        return self.kids[0]

    @property
    def arguments(self) -> tuple["Node", ...]:
        """A call's positional arguments."""
        return tuple(kid for kid in self.kids[1:] if kid.kind != Kind.KEYWORD) if self.kind == Kind.CALL else ()

    def keyword(self, *names: str) -> "Node | None":
        """A call's named argument, or a map's value."""
        for kid in self.kids:
            if kid.kind == Kind.KEYWORD and kid.text in names:
                return kid.kids[0]
            if kid.kind == Kind.PAIR and kid.kids[0].kind == Kind.STRING and kid.kids[0].text in names:
                return kid.kids[1]
        return None

    @property
    def name(self) -> str:
        """The last name of `a.b.c` or `a.b.c()`."""
        node = self.kids[0] if self.kind == Kind.CALL else self
        return node.text if node.kind in (Kind.NAME, Kind.ATTR) else ""

    @property
    def receiver(self) -> "Node | None":
        """The `a.b` of `a.b.c` or `a.b.c()`."""
        node = self.kids[0] if self.kind == Kind.CALL else self
        return node.kids[0] if node.kind == Kind.ATTR else None

    @property
    def dotted(self) -> str:
        """`a.b.c` for a plain chain of names or a call of one, else nothing."""
        node = self.kids[0] if self.kind == Kind.CALL else self
        if node.kind == Kind.ATTR and node.kids[0].kind != Kind.CALL and (start := node.kids[0].dotted):
            return f"{start}.{node.text}"
        return node.text if node.kind == Kind.NAME else ""

    @property
    def body(self) -> "Node":
        """A function's or a class's block."""
        return self.kids[1]

    @property
    def decorators(self) -> tuple["Node", ...]:
        return self.kids[2:] if self.kind in (Kind.FUNCTION, Kind.CLASS) else ()


# A tree crosses from the parser's process by pickle. This way no Python code runs to rebuild each node.
copyreg.pickle(Node, lambda node: (tuple.__new__, (Node, node[:])))


class Comment(NamedTuple):
    line: int
    end: int
    text: str


class Tree(NamedTuple):
    root: Node
    comments: tuple[Comment, ...]
    broken: int | None  # the line of the first syntax error
    sketched: bool = False  # whether it holds an UNREAD node


EMPTY: Final = Node(Kind.BLOCK)
TRUE: Final = Node(Kind.CONSTANT, "true")
FALSE: Final = Node(Kind.CONSTANT, "false")
NULL: Final = Node(Kind.CONSTANT, "null")

SCALARS: Final = frozenset({Kind.STRING, Kind.NUMBER, Kind.CONSTANT, Kind.REGEX})
_CONTAINERS: Final = frozenset({Kind.LIST, Kind.MAP, Kind.PAIR, Kind.UNARY, Kind.TEMPLATE})


def is_literal(node: Node) -> bool:
    return node.kind in SCALARS or (node.kind in _CONTAINERS and all(map(is_literal, node.kids)))


def is_null(node: Node) -> bool:
    return node.kind == Kind.CONSTANT and node.text in ("null", "undefined")


def links(node: Node) -> list[Node]:
    """The steps of a chain, root first: `a.b(1).c` gives `a`, `a.b(1)` and `a.b(1).c`."""
    found = [node]
    while (inner := _previous(found[-1])) is not None:
        found.append(inner)
    return found[::-1]


def _previous(node: Node) -> Node | None:
    if node.kind == Kind.CALL and node.callee.kind == Kind.NAME:
        return None
    if node.kind in (Kind.CALL, Kind.ATTR, Kind.INDEX):
        return node.receiver or node.kids[0]
    return None
