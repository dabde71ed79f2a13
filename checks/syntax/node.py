"""The neutral syntax tree. It keeps meaning and line numbers, and drops layout, quoting, comments and most types."""

import copyreg
from collections.abc import Callable, Iterator
from typing import Final, NamedTuple


class Kind:
    """What a node is. Each comment says what its `text` holds, then names its parts in the order of its `kids`.

    Kinds are plain strings, which pickle quickly.
    """

    NAME: Final = "name"  # the identifier; perhaps a `declared_type`
    STRING: Final = "string"  # the value, unquoted; symbols and a map's bare keys are strings too
    NUMBER: Final = "number"  # the digits
    CONSTANT: Final = "constant"  # true, false, null or undefined
    REGEX: Final = "regex"  # the pattern
    TEMPLATE: Final = "template"  # -; strings and expressions
    ATTR: Final = "attr"  # the member's name; `owner`. Also `a::b`
    INDEX: Final = "index"  # -; `owner`, `subscript`
    CALL: Final = "call"  # -; `callee`, `all_arguments`. Also `new`, macros, and a trailing block as the last argument
    KEYWORD: Final = "keyword"  # a named argument's name; `value`
    LIST: Final = "list"  # -; items. Also tuples, arrays and sets
    MAP: Final = "map"  # a record's type, if any; pairs
    PAIR: Final = "pair"  # -; `key`, `value`
    SPREAD: Final = "spread"  # -; `value`
    BINARY: Final = "binary"  # and, or, ==, !=, <, <=, >, >=, in, instanceof, or any other operator; `left`, `right`
    UNARY: Final = "unary"  # not, -, or any other operator; `operand`
    AWAIT: Final = "await"  # -; `value`
    FUNCTION: Final = "function"  # its name, if any; `signature`, `body`, `decorators`. Also lambdas
    PARAMS: Final = "params"  # "async", a generator's "*", or ""; names, patterns, or an ASSIGN for a default
    CLASS: Final = "class"  # its name; a LIST of `bases`, `body`, `decorators`. Also modules
    BLOCK: Final = "block"  # -; statements
    ASSIGN: Final = "assign"  # =, += ...; `target`, `value`
    IF: Final = "if"  # -; `condition`, `then`, `otherwise`. Also ternaries, and the arms of a switch
    FOR: Final = "for"  # -; `target`, `iterable`, `body`. Also `each` with a block
    WHILE: Final = "while"  # -; `condition`, `body`
    TRY: Final = "try"  # -; `body`, `catches`, perhaps a `finalizer`
    CATCH: Final = "catch"  # the error's variable; a LIST of `caught_types`, `body`
    WITH: Final = "with"  # -; `body`, `resources`
    RETURN: Final = "return"  # -; perhaps a `value`
    JUMP: Final = "jump"  # break or continue
    THROW: Final = "throw"  # -; perhaps a `value`
    ASSERT: Final = "assert"  # -; `condition`
    IMPORT: Final = "import"  # the module; NAMEs for its `bound_name` and its `imported_name`
    UNREAD: Final = "unread"  # the body of a test that a partial parse leaves out
    OTHER: Final = "other"  # the grammar's own name for it, or a leaf's text; whatever it holds


LOOP_RAN_OUT = "loop_ran_out"  # the condition of a loop's `else`
_NAMED = (Kind.NAME, Kind.ATTR)
_BODY_POSITION = {Kind.TRY: 0, Kind.WITH: 0, Kind.FOR: 2}


class Node(NamedTuple):
    """A piece of code. Test its `kind`, then read its parts by the names that `Kind` gives: `assign.value`."""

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

    def parts(self) -> list["Node"]:
        """What `walk` gives, in half the time, for where the order does not matter."""
        found = [self]
        for node in found:
            if node.kids and node.kind != Kind.NAME:
                found += node.kids
        return found

    def made(self, kind: str, text: str = "", *kids: "Node") -> "Node":
        """A new node at this one's place."""
        return Node(kind, text, kids, self.line, self.end)

    def is_a(self, kind: str, *texts: str) -> bool:
        """Whether it has this kind and one of these texts: `node.is_a(Kind.BINARY, "and", "or")`."""
        return self.kind == kind and self.text in texts

    @property
    def first(self) -> "Node":
        """The first item of a list or block, or EMPTY."""
        return self.kids[0] if self.kids else EMPTY

    @property
    def last(self) -> "Node":
        """The last item of a list or block, or EMPTY."""
        return self.kids[-1] if self.kids else EMPTY

    @property
    def rest(self) -> tuple["Node", ...]:
        """The items after the first."""
        return self.kids[1:]

    @property
    def statements(self) -> tuple["Node", ...]:
        """Those of a block. Any other node is a statement by itself."""
        return self.kids if self.kind == Kind.BLOCK else (self,)

    @property
    def owner(self) -> "Node":
        """The `a` of `a.b` or `a[b]`."""
        return self.kids[0]

    @property
    def subscript(self) -> "Node":
        """The `b` of `a[b]`."""
        return self.kids[1]

    @property
    def key(self) -> "Node":
        return self.kids[0]

    @property
    def value(self) -> "Node":
        """What is assigned, paired, spread, awaited, returned or thrown. A bare `return` gives EMPTY."""
        return self.kids[1] if self.kind in (Kind.ASSIGN, Kind.PAIR) else self.first

    @property
    def target(self) -> "Node":
        """What an assignment or a loop binds: a name, a member or a pattern."""
        return self.kids[0]

    @property
    def iterable(self) -> "Node":
        return self.kids[1]

    @property
    def left(self) -> "Node":
        return self.kids[0]

    @property
    def right(self) -> "Node":
        return self.kids[1]

    @property
    def operand(self) -> "Node":
        return self.kids[0]

    @property
    def condition(self) -> "Node":
        return self.kids[0]

    @property
    def then(self) -> "Node":
        return self.kids[1]

    @property
    def otherwise(self) -> "Node":
        return self.kids[2]

    @property
    def body(self) -> "Node":
        """The block of a function, class, loop, `try`, `catch` or `with`."""
        return self.kids[_BODY_POSITION.get(self.kind, 1)]

    @property
    def signature(self) -> "Node":
        """A function's PARAMS node, which can be bound as one pattern."""
        return self.kids[0]

    @property
    def parameters(self) -> tuple["Node", ...]:
        return self.signature.kids

    @property
    def decorators(self) -> tuple["Node", ...]:
        """The decorators, annotations or attributes of a function or class."""
        return self.kids[2:] if self.kind in (Kind.FUNCTION, Kind.CLASS) else ()

    @property
    def bases(self) -> tuple["Node", ...]:
        return self.kids[0].kids

    @property
    def catches(self) -> tuple["Node", ...]:
        return tuple(kid for kid in self.kids if kid.kind == Kind.CATCH)

    @property
    def finalizer(self) -> "Node":
        """The block of a `try` that always runs, or EMPTY."""
        return self.last if self.rest and self.last.kind != Kind.CATCH else EMPTY

    @property
    def caught_types(self) -> tuple["Node", ...]:
        """The error types that a `catch` names. With none, it catches everything."""
        return self.kids[0].kids

    @property
    def resources(self) -> tuple["Node", ...]:
        """What a `with` opens. Each is an expression, or an ASSIGN of one."""
        return self.kids[1:]

    @property
    def bound_name(self) -> str:
        """The name that an import binds in its file, or "*" for all."""
        return self.kids[0].text

    @property
    def imported_name(self) -> str:
        """The name that an import takes from its module, or "" for the module itself."""
        return self.kids[1].text

    @property
    def declared_type(self) -> "Node":
        """The type of a parameter or variable, or EMPTY."""
        return self.first

    @property
    def callee(self) -> "Node":
        return self.kids[0]

    @property
    def all_arguments(self) -> tuple["Node", ...]:
        """A call's positional and named arguments."""
        return self.kids[1:]

    @property
    def arguments(self) -> tuple["Node", ...]:
        """A call's positional arguments."""
        return tuple([kid for kid in self.kids[1:] if kid.kind != Kind.KEYWORD]) if self.kind == Kind.CALL else ()

    @property
    def keywords(self) -> tuple["Node", ...]:
        """A call's named arguments."""
        return tuple(kid for kid in self.kids if kid.kind == Kind.KEYWORD)

    def keyword(self, *names: str) -> "Node | None":
        """A call's named argument, or a map's value."""
        for kid in self.kids:
            if kid.kind == Kind.KEYWORD and kid.text in names:
                return kid.value
            if kid.kind == Kind.PAIR and kid.key.is_a(Kind.STRING, *names):
                return kid.value
        return None

    @property
    def name(self) -> str:
        """The last name of `a.b.c` or `a.b.c()`."""
        node = self.kids[0] if self.kind == Kind.CALL else self
        return node.text if node.kind in _NAMED else ""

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


# Every tree is pickled on its way from a parser. The default, which looks for more state, takes twice as long.
copyreg.pickle(Node, lambda node: (Node, node[:]))


class CodeComment(NamedTuple):
    line: int
    end: int
    text: str


class Tree(NamedTuple):
    root: Node
    comments: tuple[CodeComment, ...]
    misread: tuple[range, ...]  # the lines that the grammar could not read, in order
    is_partial: bool = False  # whether it holds an UNREAD node

    @property
    def broken(self) -> int | None:
        """The line of the first syntax error."""
        return self.misread[0].start if self.misread else None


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


def renumbered(node: Node, new_line: Callable[[int], int]) -> Node:
    """The same code on other lines. A node that stands on no line has the number 0."""
    kids = tuple([renumbered(kid, new_line) for kid in node.kids])
    return node if node == EMPTY else Node(node.kind, node.text, kids, new_line(node.line), new_line(node.end))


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
        return node.receiver or node.first
    return None
