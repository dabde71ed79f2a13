"""What a language must tell the reader. Everything else about a suite is worked out once, for all languages."""

import re
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto
from typing import ClassVar, NamedTuple

from checks.suite.condition import NEVER, Condition
from checks.suite.model import Check, Mark
from checks.suite.scope import Codebase, Definition, Module, NamingRules, Scope
from checks.syntax.grammar import grammar_of
from checks.syntax.lowering import WHOLE, Handler, OtherVersion, lower_source
from checks.syntax.node import CodeComment, Node, Tree, renumbered


class Declares(Enum):
    """What a statement declares."""

    TEST = auto()
    GROUP = auto()
    HOOK = auto()  # set-up or tear-down, which runs with every test of its group


class DataTable(NamedTuple):
    """Rows that a test runs with."""

    target: Node  # a name, or a LIST or MAP of them, that each row is bound to
    rows: Node  # an expression; each item of a literal is a row


class Declaration(NamedTuple):
    """A test, group or hook, as its own statement gives it."""

    part: Declares
    name: str
    body: Node | None  # a FUNCTION, a CLASS, or an expression that names a function; None for a to-do
    marks: Sequence[Mark] = ()
    tables: Sequence[DataTable] = ()
    tags: Sequence[str] = ()
    checks: Sequence[Check] = ()  # made by the declaration itself, as in `@Test(expected = ...)`


class Language(NamingRules):
    """One instance serves every file. Its methods see neutral nodes, and the scope that they stand in."""

    grammar_source: ClassVar[tuple[str, ...]]  # the tree-sitter package, and its function unless that is `language`
    handlers: ClassVar[Mapping[str, Handler]]
    comment_opens: ClassVar[bytes] = rb"//|/\*"
    # Text that shows a file outside the test folders to hold test code: a page object, or inline tests.
    test_code: ClassVar[re.Pattern[str] | None] = None
    # Words of which any such text holds one. Looking for them first is many times quicker than the pattern.
    test_code_words: ClassVar[tuple[str, ...]] = ("",)
    # Its groups give the names that a file defines. Only the `shared_files` that define a wanted name are parsed.
    defined_names: ClassVar[re.Pattern[str] | None] = None
    # Text that shows a definition to run with tests that do not name it, such as pytest's `autouse`.
    automatic_set_up: ClassVar[re.Pattern[str] | None] = None
    parses_partly: ClassVar[bool] = False  # whether its handlers pass tests through `Lowering.test`
    redefines: ClassVar[bool] = False  # whether a second test function of one name replaces the first
    replaces_classes: ClassVar[bool] = False  # whether a second class of one name does, instead of adding to it
    has_decorators: ClassVar[bool] = False  # whether a decorator is a function that may wrap a test
    carriage_return_ends_line: ClassVar[bool] = False  # a lone one, where the grammar and git see no line's end

    def grammar(self, path: str) -> object:
        return grammar_of(*self.grammar_source)

    def parse(self, path: str, text: str, other: OtherVersion = WHOLE) -> Tree:
        """A file's neutral tree. Given its `other` version, the parse is partial: it leaves out what both share."""
        if not (self.carriage_return_ends_line and "\r" in text):
            return self.parse_lines(path, text, other)
        return _with_gits_line_numbers(self.parse_lines(path, text.replace("\r", "\n"), WHOLE), text)

    def parse_lines(self, path: str, text: str, other: OtherVersion) -> Tree:
        """Parse text whose lines all end in a line feed."""
        return lower_source(text, self.grammar(path), self.handlers, self.comment_opens, other)

    def collects(self, path: str) -> bool:
        """Whether the usual runners take tests from a file of this name. Moving a test out of such a file loses it."""
        return True

    def declares(self, statement: Node, scope: Scope) -> Declaration | None:
        """The test, group or hook that a statement of a file, class or group declares."""
        raise NotImplementedError

    def marks(self, node: Node, scope: Scope) -> Iterable[Mark]:
        """What a statement or call does to the tests around it: inside a test to that test, else to its group."""
        return ()

    def file_marks(self, scope: Scope) -> Iterable[Mark]:
        """Marks on a whole file that are no statements, such as build tags."""
        return ()

    def checks(self, node: Node, scope: Scope) -> Sequence[Check]:
        """The checks that a call, or a member access that stands as a statement, makes by itself.

        The reader goes on into the callee and the arguments, so each link of a chain answers only for itself.
        A call that is unknown here is followed into its definition; do not guess at the project's own helpers.
        """
        raise NotImplementedError

    def is_light(self, check: Check) -> bool:
        """Whether a check, with names replaced by their values, only says that a step worked. See `Check.light`."""
        return False

    def called(self, call: Node, scope: Scope) -> Definition | None:
        """The definition that a call runs."""
        return scope.definition(call.callee)

    def swallows(self, node: Node, scope: Scope) -> bool:
        """Whether a call or a `with` resource keeps the failures inside it from failing the test."""
        return False

    def skips_part(self, call: Node, scope: Scope) -> Condition:
        """Where a call skips a part of a test: the subtest that it is given, or else the rest of its own block."""
        return NEVER

    def row(self, item: Node, table: DataTable, scope: Scope) -> tuple[Node, Sequence[Mark]]:
        """A row's values and its own marks, where a framework wraps them together."""
        return item, ()

    def fixtures(self, function: Node, scope: Scope, is_test: bool) -> Iterable[Definition]:
        """The functions that run before a test or a fixture because it asks for them, or without being asked."""
        return ()

    def locate(self, module: str, path: str, project: Codebase) -> Iterable[str]:
        """The files that an import in `path` may mean, likeliest first. They need not exist."""
        return ()

    def shared_files(self, path: str, project: Codebase) -> Iterable[str]:
        """The files whose definitions `path` sees without importing them, nearest first."""
        return ()

    def is_shared_set_up(self, path: str) -> bool:
        """Whether a file affects the tests in and below its folder although none of them names it, as conftest.py."""
        return False

    def switched_off(self, path: str, base: Codebase, head: Codebase) -> Iterable[str]:
        """The other files whose tests a change to this one may switch off. `file_marks` then says whether it does."""
        return ()

    def is_test_only(self, statement: Node) -> bool:
        """Whether a statement of a product file is there for tests alone."""
        return False


def language_in(module: Module) -> Language:
    assert isinstance(module.language, Language)
    return module.language


def _with_gits_line_numbers(tree: Tree, text: str) -> Tree:
    """A tree whose lines ended at each lone carriage return too, numbered by the text's line feeds alone."""
    numbers = [0, *(at for at, line in enumerate(text.split("\n"), 1) for _ in line.split("\r"))]

    def counted(line: int) -> int:
        return numbers[min(line, len(numbers) - 1)]

    comments = tuple(CodeComment(counted(line), counted(end), said) for line, end, said in tree.comments)
    misread = tuple(range(counted(at.start), counted(at[-1]) + 1) for at in tree.misread)
    return Tree(renumbered(tree.root, counted), comments, misread)
