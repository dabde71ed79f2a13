"""How a piece of a test's code was reached, and what that means for its variables."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from checks.suite.condition import ALWAYS, NEVER, Condition, both
from checks.suite.model import Place
from checks.suite.scope import Scope, is_unknown
from checks.syntax.node import SCALARS, Kind, Node
from checks.syntax.values import number

IN_TEST = -1
IN_HOOK = 0


def assignments_in(code: Node) -> Counter[str]:
    """How often each variable is assigned in some code."""
    return Counter(
        node.target.text for node in code.parts() if node.kind == Kind.ASSIGN and node.target.kind == Kind.NAME
    )


class Flow(NamedTuple):
    scope: Scope
    when: Condition = ALWAYS
    guards: tuple[str, ...] = ()
    muted: str = ""
    row: Node | None = None
    step: str = ""
    entry: int = IN_TEST  # else IN_HOOK, or the test's line that led here
    calls: tuple[int, ...] = ()
    certain: bool = True  # whether an assignment here is sure to happen, once
    looping: bool = False
    checking: bool = True  # whether a throw here is a check; in a fake or an ordinary helper it is not

    def under(self, when: Condition, written: str) -> "Flow":
        return self if when == ALWAYS else self._replace(when=both(self.when, when), guards=(*self.guards, written))

    def place_of(self, node: Node) -> Place:
        return Place(self.scope.path, node.line, node.end)

    def entry_of(self, node: Node) -> int:
        return node.line if self.entry == IN_TEST else self.entry

    def assign(self, node: Node) -> None:
        """A variable keeps a known value only while every way through the test gives it that one."""
        target, value = node.kids
        names = [name.text for name in target.walk() if name.kind == Kind.NAME]
        if target.kind in (Kind.ATTR, Kind.INDEX):
            self.mutate(target.owner)
        elif self.when == NEVER and self.entry != IN_TEST:
            return
        elif node.text == "=" and (self.certain or not any(map(self._is_taken, names))):
            self.scope.bind(target, self.scope.value(value))
        elif self.certain and target.text in self.scope.names and number(result := self._result(node)) is not None:
            self.scope.bind(target, result)
        else:
            for name in names:
                self.scope.forget(name)

    def doubt(self, names: Iterable[str]) -> None:
        """Code that runs later, or again, cannot rely on the present value of a flag or counter that is set again."""
        for name in names:
            if (found := self.scope.lookup(name)) and found.node.kind in SCALARS:
                self.scope.bind(Node(Kind.NAME, name), None)

    def mutate(self, target: Node) -> None:
        if target.kind == Kind.NAME and self.scope.value(target).kind in (Kind.LIST, Kind.MAP):
            self.scope.forget(target.text)

    def _result(self, update: Node) -> Node:
        """What `limit *= 10` comes to."""
        return self.scope.value(update._replace(kind=Kind.BINARY, text=update.text[:-1]))

    def _is_taken(self, name: str) -> bool:
        """Whether a name is this block's already, or an outer flag or counter that a callback sets."""
        found = self.scope.lookup(name)
        return name in self.scope.names or (
            found is not None and (found.node.kind in SCALARS or is_unknown(found.node))
        )
