"""Java as one language to the reader."""

import re
from collections.abc import Iterable, Sequence

from checks.languages._classes.language import SHARED, ClassLanguage
from checks.languages.java.assertions import OPENERS, checks_of
from checks.languages.java.declarations import declared, statement_marks
from checks.languages.java.syntax import HANDLERS
from checks.suite.condition import NEVER, Condition, either, negation
from checks.suite.guard import read_guard
from checks.suite.language import Declaration
from checks.suite.matchers import facet
from checks.suite.model import Check, Mark
from checks.suite.scope import Scope
from checks.syntax.node import Kind, Node

_FRAMEWORKS = (
    r"org\.(?:junit|testng|assertj|openqa\.selenium)|junit|io\.qameta|com\.(?:codeborne|microsoft\.playwright)"
)
_COLLECTED = re.compile(r"(^|/)(Test|IT)\w*\.java$|(Tests?|IT|Case|Spec|Should)\.java$")
_GROUPS = ("assertAll", "assertTimeout", "assertTimeoutPreemptively")
_CATCHERS = re.compile(r"catchThrowable|runCatching|assertFails|shouldThrowAny|shouldFail")


class Java(ClassLanguage):
    name = "Java"
    grammar_source = ("tree_sitter_java",)
    handlers = HANDLERS
    extensions = (".java", ".kt")
    openers = OPENERS
    test_code = re.compile(rf"^import (?:static )?(?:{_FRAMEWORKS})\.", re.MULTILINE)
    defined_names = re.compile(
        r"^(?:\w+ ){0,4}(?:class|@?interface|enum|record|object) (\w+)"
        r"|^(?:\w+ ){0,4}(?:fun|val) (?:<[^\n(]{1,80}> )?(?:[\w<>?*, ]{1,80}\.)?(\w+)",
        re.MULTILINE,
    )
    failure_types = frozenset({"AssertionError", "AssertionFailedError", "ComparisonFailure", "Error", "Throwable"})

    def collects(self, path: str) -> bool:
        """The names that Maven's Surefire and Failsafe take by default, and those of base classes."""
        is_named = _COLLECTED.search(path) or SHARED.search(path)
        return is_named is not None and "src/main/" not in path

    def declares(self, statement: Node, scope: Scope) -> Declaration | None:
        return declared(statement, scope)

    def marks(self, node: Node, scope: Scope) -> Iterable[Mark]:
        return statement_marks(node, scope)

    def checks(self, node: Node, scope: Scope) -> Sequence[Check]:
        return checks_of(node, scope)

    def opens(self, call: Node) -> bool:
        """`assertAll` only groups what it is given; with nothing, it is what makes soft assertions count."""
        given = call.arguments
        if call.name == "verify":  # Mockito's takes a mock. Others, such as WireMock's, take the whole check.
            return 0 < len(given) < 3 and given[0].kind != Kind.NUMBER and not given[0].arguments
        return (call.name in _GROUPS and bool(given)) or super().opens(call)

    def skips_part(self, call: Node, scope: Scope) -> Condition:
        """The checks in `found.ifPresent(...)` are made only if there is something."""
        if call.name != "ifPresent" or call.receiver is None or call.last.kind != Kind.FUNCTION:
            return NEVER
        asked = call.made(Kind.CALL, "", facet(call.receiver, "isPresent"))
        return negation(either(read_guard(asked, scope), read_guard(call.receiver, scope)))

    def swallows(self, node: Node, scope: Scope) -> bool:
        if _CATCHERS.fullmatch(node.name):
            return True
        kinds = (
            kind for given in node.all_arguments for kind in (given.walk() if given.kind == Kind.KEYWORD else [given])
        )
        expects = node.name in ("assertThrows", "assertFailsWith", "shouldThrow")
        return expects and any(kind.name in self.failure_types for kind in kinds)
