"""One test as the audit rules see it, and the questions that several of them ask."""

import re
from collections.abc import Sequence
from functools import cached_property

from checks.audit.model import Category
from checks.suite.body import BodyReader
from checks.suite.language import language_in
from checks.suite.mocks import Mock, MockForm
from checks.suite.model import Check
from checks.suite.outline import DeclaredTest
from checks.suite.reading import read
from checks.suite.scope import Module
from checks.syntax.node import EMPTY, Kind, Node, links
from checks.syntax.show import words

# The first word of a call that belongs to a test framework or to the language, not to the product.
_FRAMEWORK = re.compile(
    r"expect|assert|refute|verify|should|must|mock|mocked|stub|spy|patch|setattr|allow|receive|described|when|every"
    r"|to|eq|eql|equal|be|is|any|fn|len|str|int|list|dict|new|print|log|unwrap|close|fake|use"
)
_ASSERTERS = ("assert", "Assert", "expect", "assertThat")
_NOT_A_SUBJECT = {"test", "tests", "spec", "unit", "integration"}


class AuditedTest:
    """A test with its category and its mocks. Its checks are slow to read, so they are read on first use."""

    def __init__(self, found: DeclaredTest, category: Category, mocks: Sequence[Mock], module: Module) -> None:
        self.found = found
        self.category = category  # its own, where a tag or a group states one; else its file's
        self.mocks = mocks  # those in force in it
        self.module = module
        self.name, self.title = found.declared.name, found.title

    @cached_property
    def checks(self) -> Sequence[Check]:
        """The test's checks without those of its hooks and fixtures, which take far longer to read."""
        code = self.found.declared.body
        if code is None or code.kind != Kind.FUNCTION:
            return read(self.found, abridged=True).checks
        scope = self.found.scope.inner()
        scope.bind(code.signature, None)
        body = BodyReader(language_in(self.module), abridged=True)
        body.read(self.found, code, scope, None)
        return body.record.checks

    @property
    def body(self) -> Node:
        code = self.found.declared.body
        return code.body if code and code.kind == Kind.FUNCTION else EMPTY

    @cached_property
    def lines(self) -> frozenset[int]:
        return frozenset(range(self.found.node.line, self.found.node.end + 1))

    def is_named_after(self, mock: Mock) -> bool:
        """Whether its file has the name of what is mocked, as `cart.test.js` has that of `./cart`."""
        name = self.module.path.rpartition("/")[2].rpartition(".")[0]
        module = re.sub(r"\.[cm]?[jt]sx?$", "", mock.target).rpartition("/")[2]
        mocked = module if mock.form is MockForm.MODULE else mock.target.rpartition(".")[2]
        own = set(words(mocked)) - {"i", "mock", "index", "object"}
        return bool(own) and own == set(words(name)) - _NOT_A_SUBJECT


def is_product(call: Node) -> bool:
    """Whether a call does the product's work, not the framework's, and is more than making a plain value."""
    takes_variable = any(argument.kind == Kind.NAME for argument in call.arguments)
    if call.receiver is None and call.name[:1].isupper() and not takes_variable:
        return False
    return links(call)[0].name not in _ASSERTERS and not _FRAMEWORK.fullmatch("".join(words(call.name)[:1]))


def is_about(check: Check, call: Node) -> bool:
    """Whether a check looks at what a call returned, or at a part of it."""
    is_length = check.subject.dotted == "len" and check.subject.arguments
    subject = check.subject.all_arguments[0] if is_length else check.subject
    return any(link.kind == Kind.CALL and (link.name, link.line) == (call.name, call.line) for link in links(subject))
