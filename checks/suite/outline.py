"""Finding the tests of a file, with the groups, marks, hooks and tables around them. Bodies are read later."""

from collections import Counter
from typing import NamedTuple

from checks.suite.condition import ALWAYS, NEVER, Condition, both, either, negation
from checks.suite.guard import read_guard
from checks.suite.language import DataTable, Declaration, Declares, language_in
from checks.suite.model import Effect, Mark, Patch
from checks.suite.rows import is_cut
from checks.suite.scope import Definition, Module, Scope, once_per_module
from checks.syntax.node import Kind, Node, links
from checks.syntax.values import items

_DEEPEST_CALL = 40
_MOST_TESTS = 50_000
_MOST_IN_VAIN = 2  # functions that call each other would otherwise be entered once for every path between them
_SIMPLE = (Kind.CALL, Kind.ASSIGN, Kind.IMPORT, Kind.FUNCTION, Kind.CLASS)


class Group:
    """A file, class or suite. Its marks and hooks hold for all its tests, wherever in it they stand."""

    def __init__(self, name: str, node: Node, parent: "Group | None" = None, tags: tuple[str, ...] = ()) -> None:
        self.name = name
        self.node = node
        self.parent = parent
        self._outer = parent.lineage() if parent else []
        self.tags = tags
        self.marks: list[Mark] = []
        self.hooks: list[Definition] = []
        self.statements: list[tuple[Node, Scope]] = []  # those that declare nothing, and a class's decorators
        self.cuts: list[tuple[str, Node, Scope]] = []  # the statements that shorten a table, with its name
        self.patches: list[Patch] | None = None  # what they put in the product's place, once that has been asked

    def lineage(self) -> list["Group"]:
        return [*self._outer, self]


class Guard(NamedTuple):
    """A condition on the way to a declaration."""

    when: Condition
    node: Node


class DeclaredTest(NamedTuple):
    """A test before its body is read: its declaration, with the groups, conditions and tables around it."""

    path: str
    declared: Declaration
    node: Node  # the whole declaration
    scope: Scope
    group: Group
    guards: tuple[Guard, ...]
    tables: tuple[tuple[DataTable, Scope], ...]
    position: int  # among the tests of its file

    @property
    def groups(self) -> tuple[str, ...]:
        return tuple(group.name for group in self.group.lineage() if group.name)

    @property
    def title(self) -> str:
        return " > ".join((*self.groups, self.declared.name))

    @property
    def marks(self) -> list[Mark]:
        """The marks that can be seen without reading the body."""
        name = self.declared.name
        inherited = [mark for group in self.group.lineage() for mark in group.marks if mark.target in ("", name)]
        guarded = [Mark(Effect.SKIP, guard.node, negation(guard.when), path=self.path) for guard in self.guards]
        return inherited + guarded + [_placed(mark, self.scope) for mark in self.declared.marks]

    @property
    def tags(self) -> tuple[str, ...]:
        return (*(tag for group in self.group.lineage() for tag in group.tags), *self.declared.tags)

    @property
    def hooks(self) -> list[Definition]:
        return [hook for group in self.group.lineage() for hook in group.hooks]

    @property
    def cuts(self) -> list[tuple[Node, Scope]]:
        """The statements around it that take rows out of a literal table that it names."""
        return [
            (node, scope) for group in self.group.lineage() for name, node, scope in group.cuts if name in self.source
        ]

    @property
    def source(self) -> str:
        return self.scope.module.text_of(self.node)


class _Site(NamedTuple):
    scope: Scope
    group: Group
    guards: tuple[Guard, ...] = ()
    tables: tuple[tuple[DataTable, Scope], ...] = ()
    calls: tuple[int, ...] = ()

    def under(self, when: Condition, node: Node) -> "_Site":
        return self if when == ALWAYS else self._replace(guards=(*self.guards, Guard(when, node)))


@once_per_module
def outline(module: Module) -> list[DeclaredTest]:
    """A file's tests in source order, inherited ones included."""
    return _Outline(module).tests


class _Outline:
    def __init__(self, module: Module) -> None:
        self.module = module
        self.language = language_in(module)
        self.tests: list[DeclaredTest] = []
        self._entered: set[int] = set()
        self._marks_of_classes: dict[tuple[Group, str], list[Mark]] = {}
        self._found = 0  # declarations and marks
        self._in_vain = Counter[int]()  # for each function, how often it was entered and held none of those
        file = Group("", module.tree.root)
        file.marks += (_placed(mark, module.scope) for mark in self.language.file_marks(module.scope))
        site = _Site(module.scope, file)
        self._block(module.tree.root, site)
        for definition in module.scope.names.values():  # a shared suite, which other files call
            node = definition.node
            if id(node) not in self._entered and any(decorator.text == "export" for decorator in node.decorators):
                self._enter(definition, (), site)
        if self.language.redefines:
            self._drop_redefined()

    def _block(self, block: Node, site: _Site) -> Condition:
        """Returns the condition under which the code after the block is reached."""
        goes_on = ALWAYS
        for statement in block.statements:
            reached = self._statement(statement, site)
            site, goes_on = site.under(reached, statement), both(goes_on, reached)
        return goes_on

    def _statement(self, node: Node, site: _Site) -> Condition:
        if node.kind != Kind.IMPORT and (declared := self.language.declares(node, site.scope)):
            self._found += 1
            self._declare(declared, node, site)
            return ALWAYS
        is_member = site.scope.owner is not None and node.kind in (Kind.FUNCTION, Kind.ASSIGN, Kind.CLASS)
        if node.kind in _SIMPLE and not is_member and not site.guards:
            site.group.statements.append((node, site.scope))
        if is_cut(node) and items(site.scope.value(rows := links(node.first)[0])):
            site.group.cuts.append((rows.text, node, site.scope))
        if node.kind == Kind.IMPORT:
            return ALWAYS
        for mark in self.language.marks(node, site.scope):
            self._found += 1
            site.group.marks.append(_placed(mark, site.scope, both(*(guard.when for guard in site.guards))))
        match node.kind:
            case Kind.IF:
                when = read_guard(node.condition, site.scope)
                then = self._block(node.then, site.under(when, node.condition))
                otherwise = self._block(node.otherwise, site.under(negation(when), node.condition))
                return then if then == otherwise else either(both(when, then), both(negation(when), otherwise))
            case Kind.RETURN | Kind.JUMP:
                for value in node.kids:
                    self._statement(value, site)
                return NEVER
            case Kind.FOR:
                scope = site.scope.inner(node.body)
                scope.bind(node.target, None)
                table = (DataTable(node.target, node.iterable), site.scope)
                self._block(node.body, site._replace(scope=scope, tables=(*site.tables, table)))
            case Kind.BINARY if node.text in ("and", "or"):
                when = read_guard(node.left, site.scope)
                self._statement(node.right, site.under(when if node.text == "and" else negation(when), node))
            case Kind.BLOCK | Kind.TRY | Kind.WITH | Kind.WHILE | Kind.AWAIT | Kind.OTHER:
                for kid in node.kids:
                    if kid.kind == Kind.CATCH:
                        self._block(kid.body, site.under(read_guard(kid.made(Kind.NAME, "error"), site.scope), kid))
                    else:
                        self._block(kid, site)
            case Kind.CALL:
                self._call(node, site)
        return ALWAYS

    def _call(self, node: Node, site: _Site) -> None:
        """Tests may be declared by a function that is called here, or by a callback."""
        for argument in node.kids:
            if argument.kind == Kind.FUNCTION:
                self._enter(Definition(argument, site.scope), (), site)
        called = site.scope.definition(node.callee) if node.callee.kind != Kind.FUNCTION else None
        if called is not None and called.node.kind == Kind.FUNCTION:
            self._enter(called, tuple(map(site.scope.value, node.arguments)), site)

    def _enter(self, function: Definition, arguments: tuple[Node, ...], site: _Site) -> None:
        node = function.node
        if node.kind != Kind.FUNCTION or id(node) in site.calls or len(site.calls) > _DEEPEST_CALL:
            return
        if self._in_vain[id(node)] >= _MOST_IN_VAIN:
            return
        self._entered.add(id(node))
        found = self._found
        scope = function.scope.inner(node.body)
        scope.bind(node.signature, None)
        for parameter, argument in zip(node.parameters, arguments, strict=False):
            scope.bind(parameter, argument, site.scope)
        if len(self.tests) < _MOST_TESTS:
            self._block(node.body, site._replace(scope=scope, calls=(*site.calls, id(node))))
        self._in_vain[id(node)] += self._found == found

    def _declare(self, declared: Declaration, node: Node, site: _Site) -> None:
        tables = site.tables + tuple((table, site.scope) for table in declared.tables)
        if declared.part is Declares.TEST:
            around = site.scope, site.group, site.guards, tables
            self.tests.append(DeclaredTest(self.module.path, declared, node, *around, position=len(self.tests)))
            return
        body = site.scope.definition(declared.body) if declared.body else None
        if body is None:
            return
        if declared.part is Declares.HOOK:
            site.group.hooks.append(body)
            return
        group = Group(declared.name, node, site.group, tuple(declared.tags))
        if body.node.kind == Kind.CLASS and self.language.name == "Ruby":  # a second body adds to the first
            group.marks = self._marks_of_classes.setdefault((site.group, declared.name), [])
        group.marks += (_placed(mark, site.scope) for mark in declared.marks)
        site = site._replace(group=group, tables=tables)
        if body.node.kind == Kind.CLASS:
            group.statements += ((decorator, site.scope) for decorator in body.node.decorators)
            self._class(body.scope.of_class(body.node), site)
        else:
            self._enter(body, (), site)

    def _class(self, scope: Scope, site: _Site) -> None:
        """A class runs its own tests, and those of its bases that it does not override."""
        if id(scope.owner) in site.calls:
            return
        taken: set[str] = set()
        for ancestor in scope.lineage():
            assert ancestor.owner is not None
            inherited = ancestor.inner(ancestor.block) if ancestor is not scope else scope
            inherited.instance = scope
            kept = [node for node in ancestor.owner.body.kids if node.kind != Kind.FUNCTION or node.text not in taken]
            if ancestor is not scope:
                kept = [node for node in kept if node.kind != Kind.CLASS]
            block = ancestor.owner.body._replace(kids=tuple(kept))
            self._block(block, site._replace(scope=inherited, calls=(*site.calls, id(scope.owner))))
            taken |= ancestor.names.keys()

    def _drop_redefined(self) -> None:
        """A test that a later function, class or assignment of its name replaces is never collected."""
        latest: dict[tuple[int, str], DeclaredTest] = {}
        for test in self.tests:
            if test.node.kind == Kind.FUNCTION and not test.guards:
                latest[id(test.group), test.declared.name] = test
        self.tests = [test for test in self.tests if self._stands(test, latest)]

    def _stands(self, test: DeclaredTest, latest: dict[tuple[int, str], DeclaredTest]) -> bool:
        if test.node.kind != Kind.FUNCTION or test.guards:
            return True
        top = test.group.lineage()[1:2]
        rival = self.module.scope.names.get(top[0].name) if top and top[0].node.kind == Kind.CLASS else None
        shadowed = rival is not None and rival.node.kind == Kind.CLASS and rival.node is not top[0].node
        return latest[id(test.group), test.declared.name] is test and not (shadowed and self.language.replaces_classes)


def _placed(mark: Mark, scope: Scope, when: Condition = ALWAYS) -> Mark:
    return mark._replace(path=mark.path or scope.path, when=both(when, mark.when))
