"""Whether code that a test does not call by itself runs: closures, generators, and the methods of fakes."""

import re
from collections import Counter
from collections.abc import Iterable

from checks.suite.flow import IN_TEST, Flow
from checks.suite.model import Accepts, Check
from checks.suite.scope import Definition, Module, Scope, once_per_module
from checks.syntax.node import EMPTY, Kind, Node, links
from checks.syntax.show import show

YIELDS = ("yield", "yield_expression", "yield_statement")
_LAZY_IN_PYTHON = ("map", "filter", "itertools.starmap")
# Methods that run their callback only when their result is iterated. In Java, that is so of a stream.
_LAZY_METHODS = {"Rust": ("map", "filter", "inspect"), "C#": ("Select", "Where"), "Java": ("map", "filter", "peek")}
_FOR_SOME = {"anySatisfy", "forAtLeastOne", "forAny", "forSome", "forOne"}
_LATER = ("setTimeout", "setImmediate", "nextTick", "then")
_TASKS = r"\b(create_task|ensure_future|runAsync|StartNew)$|\.spawn$|^Task\.Run$"
_WAITS_BY_ITSELF = r"\b(cy|browser|t)\.|\.plan\(|\bdone\b|[Cc]ypress"  # it queues, counts or is told
_FINISHES = r"(?i)^(cb|callback|next|end|resolve|finish\w*)$"
_LOOKS_ONLY = (Accepts.PRESENCE, Accepts.TYPE, Accepts.EXACT)
_CHECKS = r"(?i)\b(assert|expect|require\.)"
_PAGE_OBJECT = r"Page|Screen|Steps|Robot"


def names_looked_at(checks: Iterable[Check]) -> list[int]:
    """The ids of the bare names that checks are about. `assert confirm` does not call `confirm`."""
    names = (
        it
        for it in checks
        if it.subject.kind == Kind.NAME or (it.subject.kind == Kind.FUNCTION and it.how == "defined")
    )
    return [id(check.subject) for check in names if check.accepts in _LOOKS_ONLY]


def needs_one_item(call: Node, scope: Scope) -> bool:
    """Whether the checks inside a call have to hold for one item only: `anySatisfy`, or `next` of a generator."""
    name = call.name
    if name == "next":
        return call.receiver is None and call.last.kind == Kind.CALL and _is_lazy(call.last, scope)
    return name in _FOR_SOME or (name == "any" and call.dotted == "Promise.any")


def is_unheard(statement: Node, test_body: Node, scope: Scope) -> bool:
    """Whether a statement starts work whose failure may never get to the test: a thread, or a task that is let go."""
    call = statement.value if statement.kind in (Kind.ASSIGN, Kind.AWAIT) else statement
    call = call.first if call.is_a(Kind.OTHER, "list_comprehension") else call
    if call.kind not in (Kind.CALL, Kind.ATTR, Kind.UNARY):
        return False
    if call.kind == Kind.CALL and "Thread" in (call.name, call.receiver and call.receiver.name):
        may_hand_on = scope.path.endswith(".rb") or any(it.kind == Kind.TRY for it in test_body.walk())
        return not may_hand_on  # Ruby's `join` raises, and a handler may collect the failure
    if call.name == "gather" and statement.kind == Kind.AWAIT:
        return show(call.keyword("return_exceptions")) == "true"
    if call.dotted == "Promise" and call.last.kind == Kind.FUNCTION and call.last.parameters:
        return _resolves_anyway(call.last)
    if statement.name == "forEach" and statement.last.kind == Kind.FUNCTION:
        return statement.last.signature.text == "async"
    if statement is test_body.last and (statement.is_a(Kind.UNARY, "go") or re.search(_TASKS, statement.dotted)):
        return not any(it.text in ("<-", "Done", "close", "send") for it in statement.walk())
    polls = statement.dotted in ("waitFor", "vi.waitFor") or statement.name == "toPass"  # with no `await`
    return polls and scope.module.language.name == "JavaScript"


def _resolves_anyway(executor: Node) -> bool:
    """Whether a promise that listens for an event is also resolved by a timer."""
    timer, steps = f"setTimeout({executor.parameters[0].text},", executor.body.kids
    return any(show(it).startswith(timer) for it in steps) and any(it.name in ("on", "once") for it in steps)


def is_idle(statement: Node, block: Node, flow: Flow) -> bool:
    """Whether a statement makes a closure or a generator that nothing then runs."""
    may_be_returned = statement is block.last and len(flow.calls) > 1  # as in Ruby, Kotlin and Rust
    if statement.kind == Kind.FUNCTION:
        return not statement.text and flow.entry == IN_TEST and not may_be_returned
    if statement is block.last and len(flow.calls) == 1 and statement.name in _LATER and statement.kind == Kind.CALL:
        return flow.entry == IN_TEST and _is_waited_for_only_by_await(flow.scope.module) and _ends_alone(statement)
    if statement.kind != Kind.ASSIGN:
        return _is_lazy(statement, flow.scope) and not (may_be_returned and statement.receiver)
    if statement.target.kind != Kind.NAME or len(flow.calls) > 1 or not _is_lazy(statement.value, flow.scope):
        return False
    names = (part.text for part in block.walk() if part.kind == Kind.NAME)
    return flow.scope.module.once(is_idle, lambda: Counter(names), block)[statement.target.text] == 1


@once_per_module
def _is_waited_for_only_by_await(module: Module) -> bool:
    return module.language.name == "JavaScript" and not re.search(_WAITS_BY_ITSELF, module.text)


def _ends_alone(call: Node) -> bool:
    """Whether a timer or a promise at a test's end has a callback, and no way to make the runner wait for it."""
    parts = list(call.walk())
    return any(part.kind == Kind.FUNCTION for part in parts) and not any(re.search(_FINISHES, it.name) for it in parts)


def _is_lazy(value: Node, scope: Scope) -> bool:
    """Whether an expression runs none of its code until something iterates it."""
    if value.is_a(Kind.OTHER, "generator_expression"):
        return True
    if value.kind == Kind.CALL and value.name in _LAZY_METHODS.get(scope.module.language.name, ()):
        return value.name[0].isupper() or any(link.name in ("iter", "into_iter", "stream") for link in links(value))
    if value.kind != Kind.CALL or value.callee.kind != Kind.NAME:
        return False
    found = scope.lookup(value.name)
    if found is None or found.node.kind != Kind.FUNCTION:
        return scope.module.language.name == "Python" and scope.qualified(value) in _LAZY_IN_PYTHON
    is_plain = all(decorator.text == "export" for decorator in found.node.decorators)
    return is_plain and (yields(found.node.body) or _only_makes_closure(found.node.body))


def _only_makes_closure(body: Node) -> bool:
    returned = body.last.value if body.last.kind == Kind.RETURN else EMPTY
    if len(body.kids) == 2:
        return returned.kind == Kind.NAME and body.first.is_a(Kind.FUNCTION, returned.text)
    return len(body.kids) == 1 and returned.kind == Kind.FUNCTION


def yields(code: Node) -> bool:
    if code.is_a(Kind.OTHER, *YIELDS):
        return True
    return any(yields(kid) for kid in code.kids if kid.kind not in (Kind.FUNCTION, Kind.CLASS))


def fake_methods(argument: Node, scope: Scope) -> list[Definition]:
    """The checking methods of a class of the test's file that is handed to other code, which is taken to call them."""
    fakes = _fakes(scope.module)
    if not fakes or argument.kind not in (Kind.NAME, Kind.CALL, Kind.KEYWORD, Kind.UNARY, Kind.MAP):
        return []
    made = scope.lookup(argument.text) if argument.kind == Kind.NAME else None
    value = made.node if made else argument
    value = value.first if value.kind in (Kind.KEYWORD, Kind.UNARY) else value
    return fakes.get(value.name or value.text, [])


@once_per_module
def _fakes(module: Module) -> dict[str, list[Definition]]:
    """By class, the methods that seem to check something. A class that holds tests or is a page object is no fake."""
    found: dict[str, list[Definition]] = {}
    classes = (node for node in module.tree.root.kids if node.kind == Kind.CLASS)
    for node in classes:
        if not re.search(_PAGE_OBJECT, node.text) and "test" not in node.text.lower():
            methods = (it for it in module.scope.of_class(node).names.values() if it.node.kind == Kind.FUNCTION)
            own = (method for method in methods if not re.match(_CHECKS, method.node.text))
            found[node.text] = [method for method in own if re.search(_CHECKS, module.text_of(method.node))]
    return {name: methods for name, methods in found.items() if methods}
