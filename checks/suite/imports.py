"""The names that a file takes from other test code: by import, or because its language shares them without one."""

from checks.suite.scope import Definition, Module, followed
from checks.syntax.node import Kind, Node
from checks.syntax.show import words

_DEEPEST_WILDCARD = 4


class Imports:
    """Each method's `depth` counts the steps already taken from the first name, since files may import each other."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self.project = module.project
        self._unimported: dict[str, Definition | None] = {}
        self._sources: dict[str, str | None] = {}  # for each imported name, its file if that is test code
        self._classes: dict[tuple[str, int], Definition | None] = {}

    def imported(self, node: Node, depth: int) -> Definition | None:
        """What an IMPORT node binds."""
        taken = node.imported_name
        source = self._test_module(node.text)
        if source is not None and taken and (found := _exported(source, taken, "", depth)):
            return followed(found, depth) if found.node is not node else None
        if source is not None and not taken:
            exported = source.scope.names.get("default")
            return followed(exported, depth) if exported else Definition(source.tree.root, source.scope)
        submodule = self._test_module(f"{node.text.removesuffix('.')}.{taken}") if taken else None
        if submodule is not None:
            return Definition(submodule.tree.root, submodule.scope)
        if source is None or not self.module.language.implicit_self:
            return None
        classes = (found for found in source.scope.names.values() if found.node.kind == Kind.CLASS)
        return next(filter(None, (found.scope.of_class(found.node).member(taken) for found in classes)), None)

    def unimported(self, name: str, depth: int) -> Definition | None:
        """A name from a wildcard import, or from a file that this one sees without importing it."""
        if name not in self._unimported:
            self._unimported[name] = None  # in case the search comes back here
            self._unimported[name] = self._sought(name, depth)
        return self._unimported[name]

    def class_called(self, variable: str, depth: int) -> Definition | None:
        """A fixture's value is out of sight, but `cartPage` is a `CartPage` nearly always."""
        if depth > 1:
            return None
        if (variable, depth) not in self._classes:
            name = "".join(word.capitalize() for word in words(variable))
            self._classes[variable, depth] = self._class_named(name, depth) if name else None
        return self._classes[variable, depth]

    def _class_named(self, name: str, depth: int) -> Definition | None:
        for module in self.project.neighbours(self.module, holding=name):
            for guess in (name, f"{name}Page"):
                if guess in module.scope.names:
                    found = module.scope.definition(Node(Kind.NAME, guess), depth + 1)
                    return found if found and found.node.kind == Kind.CLASS else None
        return None

    def _sought(self, name: str, depth: int) -> Definition | None:
        for node in self.module.scope.wildcards if depth < _DEEPEST_WILDCARD else ():
            source = self._test_module(node.text)
            if source is not None and (found := _exported(source, name, node.imported_name, depth)):
                return found
        for path in self.project.definers(name, self.module):
            if (other := self.project.module(path)) and name in other.scope.names:
                return other.scope.names[name]
        return None

    def _test_module(self, name: str) -> Module | None:
        if name not in self._sources:
            path = self.project.imported(name, self.module.path)
            self._sources[name] = path if path and self.project.is_test_code(path) else None
        path = self._sources[name]
        return self.project.module(path) if path else None


def _exported(source: Module, name: str, holder: str, depth: int) -> Definition | None:
    """What a file offers under a name, perhaps as a member of the class `holder`."""
    scope = source.scope
    if holder and (found := scope.names.get(holder)) and found.node.kind == Kind.CLASS:
        return scope.of_class(found.node).member(name)
    return scope.names.get(name) or source.imported_names.unimported(name, depth + 1)
