"""Ruby as one language to the reader."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from checks.languages.ruby import settings, specs
from checks.languages.ruby.assertions import checks_of
from checks.languages.ruby.declarations import declared, statement_marks
from checks.languages.ruby.syntax import HANDLERS
from checks.suite.language import Language
from checks.suite.model import Mark
from checks.suite.scope import Codebase, Definition, Scope
from checks.syntax.lowering import WHOLE, OtherVersion
from checks.syntax.node import Kind, Node, Tree

_COLLECTED = re.compile(r"(^|/)(test|spec|tc)_[^/]*$|_(test|spec)\.rb$")
_EVERYWHERE = {"new", "call", "initialize", "to_s", "inspect", "super", "yield"}


class Ruby(Language):
    name = "Ruby"
    grammar_source = ("tree_sitter_ruby",)
    handlers = HANDLERS
    comment_opens = rb"#|=begin"
    defined_names = re.compile(
        r"""^[ \t]*(?:def (?:self\.)?(\w+[?!]?)|(?:class|module) (?:\w+::)*(\w+)|([A-Z]\w*) +=(?!=)"""
        r"""|(?:(?:RSpec\.)?shared_\w+|RSpec::Matchers\.define)[ (]+(?:"([^"\n]*)"|'([^'\n]*)'|:(\w+)))""",
        re.MULTILINE,
    )
    self_names = frozenset({"self"})
    implicit_self = True
    redefines = True
    # A handler of StandardError lets a failed assertion through, but it hides the errors that keep one from running.
    failure_types = frozenset(
        {"Exception", "StandardError", "Assertion", "ExpectationNotMetError", "AssertionFailedError"}
    )

    declares = staticmethod(declared)
    marks = staticmethod(statement_marks)
    checks = staticmethod(checks_of)

    def parse(self, path: str, text: str, other: OtherVersion = WHOLE) -> Tree:
        tree = super().parse(path, text, other)
        return tree._replace(root=specs.plain(tree.root, {}))

    def collects(self, path: str) -> bool:
        return _COLLECTED.search(path) is not None

    def file_marks(self, scope: Scope) -> Iterable[Mark]:
        return settings.retries(scope.module)

    def called(self, call: Node, scope: Scope) -> Definition | None:
        """Helpers are mixed in from afar, so one that is not in sight is sought by its name in the helper files."""
        found, receiver = scope.definition(call.callee), call.receiver
        if found is not None or call.name in _EVERYWHERE:
            return found
        owner = receiver.name if receiver is not None and receiver.text != "self" else ""
        if receiver is not None and receiver.text != "self" and not owner[:1].isupper():
            return None
        project = scope.module.project
        if not owner and (helper := next(_in_groups(scope.module.scope, call.name), None)):
            return helper  # shared examples use the helpers of the groups that include them
        for path in project.definers(call.name, scope.module):
            for holder in _classes(module.scope) if (module := project.module(path)) else ():
                if call.name in holder.names and holder.owner is not None and _may_hold(holder.owner, owner):
                    return holder.names[call.name]
        return None

    def swallows(self, node: Node, scope: Scope) -> bool:
        catching = node.name in ("suppress", "assert_raises", "assert_raise")
        return catching and any(kind.name in self.failure_types - {"StandardError"} for kind in node.arguments)

    def fixtures(self, function: Node, scope: Scope, is_test: bool) -> Iterable[Definition]:
        return settings.shared_hooks(scope.module) if is_test and scope.path.endswith("_spec.rb") else ()

    def locate(self, module: str, path: str, project: Codebase) -> Iterable[str]:
        file = f"{module.removesuffix('.rb')}.rb"
        if module.startswith("./"):
            return [posixpath.normpath(posixpath.join(posixpath.dirname(path), file))]
        return [option for option in project.ending(file, path) if project.role(option).is_test_code]

    def shared_files(self, path: str, project: Codebase) -> Iterable[str]:
        helpers = [other for other in project.test_code if other.endswith(".rb") and self._helps(other)]
        return sorted(helpers, key=lambda other: -len(posixpath.commonprefix([other, path])))

    def is_shared_set_up(self, path: str) -> bool:
        return posixpath.basename(path) in settings.HELPERS

    def _helps(self, path: str) -> bool:
        """An application that is only there to be tested is no helper."""
        if re.search(r"/(dummy|fixtures|apps?|rackup|config)/", path):
            return False
        return not self.collects(path) or re.search(r"helper|/support/|shared", path) is not None


def _classes(scope: Scope) -> Iterator[Scope]:
    for node in scope.block.kids if scope.block else ():
        if node.kind == Kind.CLASS:
            yield scope.of_class(node)
            yield from _classes(scope.of_class(node))


def _in_groups(scope: Scope, name: str) -> Iterator[Definition]:
    """The methods of that name in a file's outermost groups."""
    for node in scope.block.kids if scope.block and f"def {name}" in scope.module.text else ():
        if node.name in specs.GROUPS and node.last.kind == Kind.FUNCTION:
            names = scope.inner(node.last.body).names
            yield from (found for found in names.values() if found.node.is_a(Kind.FUNCTION, name))


def _may_hold(holder: Node, owner: str) -> bool:
    """A call on a constant means that class. A bare one means a mixin or a base of tests, not some stand-in."""
    if owner:
        return holder.text == owner
    builds = any(node.text == "initialize" for node in holder.body.kids)
    return not builds or re.search("Test|Spec|Case", holder.text) is not None
