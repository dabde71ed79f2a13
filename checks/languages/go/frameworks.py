"""Go as one language to the reader."""

import posixpath
import re
from collections.abc import Iterable

from checks.languages.go.assertions import checks_of, is_handle, only_guards
from checks.languages.go.constraints import build_marks
from checks.languages.go.declarations import declared, row_of, statement_marks
from checks.languages.go.syntax import handlers
from checks.languages.go.testmain import main_marks
from checks.suite.language import Language
from checks.suite.model import Mark
from checks.suite.scope import Codebase, Definition, Scope
from checks.syntax.lowering import WHOLE, OtherVersion, lower_source
from checks.syntax.node import Kind, Node, Tree

_MODULE = re.compile(r'^module\s+"?([^\s"]+)', re.MULTILINE)


class Go(Language):
    name = "Go"
    grammar_source = ("tree_sitter_go",)
    test_code = re.compile(r"\*testing\.T\b|\btesting\.TB\b")
    test_code_words = ("testing.T",)
    defined_names = re.compile(r"^(?:func (?:\([^()\n]*\) )?|type |var |const )(\w+)", re.MULTILINE)
    self_names = frozenset()
    automatic_set_up = re.compile(r"\bfunc TestMain\(")

    declares = staticmethod(declared)
    marks = staticmethod(statement_marks)
    row = staticmethod(row_of)
    checks = staticmethod(checks_of)
    is_light = staticmethod(only_guards)

    def parse(self, path: str, text: str, other: OtherVersion = WHOLE) -> Tree:
        return lower_source(text, self.grammar(path), handlers(), self.comment_opens, other)

    def collects(self, path: str) -> bool:
        return path.endswith("_test.go") and not re.search(r"(^|/)([._]|testdata/|vendor/)", path)

    def file_marks(self, scope: Scope) -> Iterable[Mark]:
        return [*build_marks(scope.module), *main_marks(scope)]

    def called(self, call: Node, scope: Scope) -> Definition | None:
        """A method may stand in any file of its package, and its receiver's type is seldom written out."""
        found, receiver = scope.definition(call.callee), call.receiver
        if found is not None or receiver is None or is_handle(receiver, scope):
            return found
        value = bound.node if receiver.kind == Kind.NAME and (bound := scope.lookup(receiver.text)) else receiver
        value = value.owner if value.kind in (Kind.UNARY, Kind.INDEX) else value
        maker = scope.definition(value.callee) if value.kind == Kind.CALL else None
        if value.kind == Kind.IMPORT:
            return None
        module = (maker.scope if maker else scope).module
        modules = [module, *filter(None, map(module.project.module, module.project.definers(call.name, module)))]
        methods = {
            owner.text: members[call.name]
            for home in modules
            for owner in home.tree.root.kids
            if owner.kind == Kind.CLASS and call.name in (members := home.scope.of_class(owner).names)
        }
        if typed := methods.get(value.text if value.kind == Kind.MAP else value.name):
            return typed
        ours = maker or call.name[:1].islower() or any(is_handle(given, scope) for given in call.arguments[:1])
        return next(iter(methods.values())) if ours and len(methods) == 1 else None

    def locate(self, module: str, path: str, project: Codebase) -> Iterable[str]:
        """A package is a folder. Any of its files will do, since each sees the others."""
        for manifest in project.named("go.mod"):
            prefix = _MODULE.search(project.text(manifest))
            if prefix and f"{module}/".startswith(f"{prefix[1]}/"):
                folder = posixpath.join(posixpath.dirname(manifest), module[len(prefix[1]) + 1 :])
                files = self.shared_files(posixpath.join(folder, "any.go"), project)
                yield from (file for file in files if not file.endswith("_test.go"))

    def shared_files(self, path: str, project: Codebase) -> Iterable[str]:
        files = project.beside(path)
        project.files.load(files)
        return [file for file in files if project.is_test_code(file)]

    def is_shared_set_up(self, path: str) -> bool:
        return posixpath.basename(path) in ("main_test.go", "setup_test.go", "testmain_test.go")
