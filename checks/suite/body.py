"""Walking a test's body, and the helpers that it calls, for its checks, marks and actions."""

from checks.suite.bounded import bounded_value
from checks.suite.calling import (
    custom_check,
    entered,
    helper_called,
    is_checker,
    is_named_in_config,
    step_title,
    unknown_checks,
)
from checks.suite.condition import ALWAYS, NEVER, Condition, atom, both, either, negation
from checks.suite.failing import (
    CAUGHT,
    fails,
    fails_through_helper,
    merely_throws,
    reports_error,
    way_out,
    with_failures_inside,
)
from checks.suite.flow import IN_HOOK, IN_TEST, Flow, assignments_in
from checks.suite.guard import read_guard
from checks.suite.language import Language
from checks.suite.matchers import raises, truths
from checks.suite.model import Check, Effect, Mark
from checks.suite.named_values import with_settings
from checks.suite.outline import DeclaredTest
from checks.suite.record import Record
from checks.suite.rows import any_row, deletes, rows_of, stops_at_once
from checks.suite.scope import Definition, Scope
from checks.suite.try_blocks import read_try
from checks.suite.uncalled import fake_methods, is_idle, is_unheard, names_looked_at, needs_one_item
from checks.suite.wrappers import manager_methods, manager_swallows, wrapper_of
from checks.syntax.node import EMPTY, SCALARS, Kind, Node
from checks.syntax.show import show
from checks.syntax.values import items

UNAWAITED = "it is no longer awaited"
UNCALLED = "nothing runs it"

_DEEPEST_CALL = 18
_MOST_CALLS = 500  # helpers followed for one row; helpers that call each other many times grow without bound
_MOST_STATEMENTS = 4000  # over all rows and loop items
_MUTATORS = {"append", "push", "add", "extend", "update", "insert", "pop", "remove", "put", "unshift", "Add", "set"}
_AFTER_THE_ERROR = "the expected error comes first"
_EMPTY_LOOP = "an empty loop"
_HEARD = "a failure in the background gets to the test"
_STATEMENTS = frozenset({Kind.CALL, Kind.ASSIGN, Kind.AWAIT, Kind.RETURN, Kind.ATTR, Kind.UNARY, Kind.INDEX})


class TooMuch(Exception):
    """Reading a test row by row would take too long."""


class Unread(Exception):
    """The test, or one that it calls, was left unread by a partial parse."""


class BodyReader:
    """Gathers what one test does, over all its rows."""

    def __init__(self, language: Language, abridged: bool) -> None:
        self.language = language
        self.abridged = abridged
        self.record = Record()
        self._hook_marks: tuple[Mark, ...] = ()
        self._statements = 0
        self._calls = 0
        self._followed: set[object] = set()  # the functions that were passed on by name, and have been read
        self.entered: dict[int, Definition] = {}  # the functions that have been entered, by the id of their node
        self._only_looked_at: set[int] = set()  # names that a check is about; if one is a function, it is not called
        self._top = EMPTY  # the test's own block
        self._set_again: list[str] = []  # the test's variables that are assigned more than once
        self._own_scopes: dict[int, Scope] = {}  # the test's, and those of the callbacks written in it

    def read_hook(self, hook: Definition, instance: Scope | None) -> None:
        """Read a hook or fixture by itself, for tests of the class `instance`."""
        self._follow(hook, None, Flow(hook.scope, entry=IN_HOOK), instance)

    def add_hook(self, hook: "BodyReader") -> None:
        """Take over what another reader has found in a hook, ahead of the test's rows."""
        self.record.extend(hook.record)
        self._hook_marks += (*hook._hook_marks, *hook.record.marks)
        self.entered |= hook.entered
        self._followed |= hook._followed

    def read(self, found: DeclaredTest, function: Node, scope: Scope, row: Node | None) -> list[Mark]:
        """Read one row, and give the marks met on the way, its hooks' included."""
        self.record.marks = list(self._hook_marks)
        self._own_scopes = {id(scope): scope}
        flow = Flow(scope, row=row, calls=(id(function),))
        if id(function) not in self.entered:
            self.entered[id(function)] = Definition(function, scope)
            self._set_again = [name for name, count in assignments_in(function).items() if count > 1]
        start, self._top = len(self.record.checks), function.body
        self._visit(function.body, flow)
        for decorator in reversed(function.decorators) if self.language.has_decorators else ():
            self._decorator(decorator, function, flow, start)
        for check in found.declared.checks:
            subject = raises(function).subject if check.subject is EMPTY else check.subject
            self.record.add_check(check._replace(subject=subject), found.node, flow)
        self._calls = 0
        return self.record.marks

    def _decorator(self, decorator: Node, test: Node, flow: Flow, first_check: int) -> None:
        wrapper = wrapper_of(decorator, test, flow.scope)
        if wrapper is None:
            return
        if wrapper.retries or not wrapper.runs_test:
            effect = Effect.RETRY if wrapper.retries else Effect.SKIP
            self.record.marks.append(Mark(effect, decorator, path=flow.scope.path))
        if wrapper.catches:
            self.record.mute(first_check, len(self.record.checks), CAUGHT)
        self._follow(wrapper.function, None, flow._replace(entry=decorator.line))

    def _visit(self, node: Node, flow: Flow, awaited: bool = True) -> Condition:
        """Returns the condition under which the code after the node is reached."""
        kind = node.kind
        if kind in SCALARS:
            return ALWAYS
        match kind:
            case Kind.NAME:
                self._reference(node, flow)
            case Kind.CALL if node.last.kind == Kind.FUNCTION and node.dotted == "Assert.All" and node.kids[2:]:
                self._loop(node.made(Kind.FOR, "", node.last.signature.first, node.arguments[0], node.last.body), flow)
            case Kind.CALL:
                return self._call(node, flow, awaited)
            case Kind.BLOCK:
                return self._block(node, flow)
            case Kind.ASSIGN:
                self._assign(node, flow)
            case Kind.ASSERT:
                self._only_looked_at.update(names_looked_at(truths(node.condition)))
                self._visit(node.condition, flow)
                self.record.add_assertion(node.condition, True, node, flow)
            case Kind.IF:
                return self._branch(node, flow)
            case Kind.FUNCTION:
                is_run = id(node) not in self._only_looked_at
                self._follow(Definition(node, flow.scope), None, flow if is_run else flow._replace(muted=UNCALLED))
            case Kind.AWAIT if not awaited and node.value.kind == Kind.CALL:
                return self._call(node.value, flow, awaited=True, is_statement=True)
            case Kind.FOR | Kind.WHILE:
                self._loop(node, flow)
            case Kind.TRY:
                return read_try(node, flow, self.record, self._visit, self._top)
            case Kind.WITH:
                return self._with(node, flow)
            case Kind.RETURN | Kind.THROW | Kind.JUMP:
                if kind == Kind.THROW:
                    self.record.add_marks(node, flow)
                for value in node.kids:
                    self._statement(value, flow, awaited=True)
                return NEVER
            case Kind.BINARY if node.text in ("and", "or") and not awaited:
                when = read_guard(node.left, flow.scope)
                self._visit(node.left, flow)
                self._statement(node.right, flow.under(when if node.text == "and" else negation(when), show(node.left)))
            case Kind.UNARY | Kind.OTHER if deletes(node):
                flow.mutate(node.operand.owner)
            case Kind.CLASS:
                for member in node.body.kids:
                    self._visit(member, flow._replace(scope=flow.scope.inner()))
            case Kind.UNREAD:
                raise Unread
            case Kind.IMPORT:
                flow.scope.names[node.bound_name] = Definition(node, flow.scope)
            case _:
                for kid in node.kids:
                    self._visit(kid, flow, awaited or kind == Kind.AWAIT)
        return ALWAYS

    def _block(self, block: Node, flow: Flow) -> Condition:
        for node in block.kids:
            if node.kind in (Kind.FUNCTION, Kind.CLASS) and node.text:
                flow.scope.names[node.text] = Definition(node, flow.scope)
        goes_on, previous, earlier = ALWAYS, EMPTY, flow
        for node in with_failures_inside(block.kids, flow.scope):
            if node.kind == Kind.FUNCTION and node.text and not node.decorators:
                continue  # it counts where it is used
            self._statements += flow.row is not None
            if self._statements > _MOST_STATEMENTS and not self.abridged:
                raise TooMuch
            if (branch := way_out(previous)) and fails(node, flow.scope):
                self.record.add_assertion(branch.condition, True, branch, earlier)
            previous, earlier = node, flow
            before, failures = len(self.record.checks), self.record.failures
            acts = (node.kind in _STATEMENTS and node.kids) or deletes(node)
            action = bounded_value(node.value if node.kind == Kind.RETURN else node, flow.scope) if acts else None
            here = flow.under(atom(_HEARD), _HEARD) if is_unheard(node, self._top, flow.scope) else flow
            reached = self._statement(node, flow._replace(muted=UNCALLED) if is_idle(node, block, flow) else here)
            if action is not None and (len(self.record.checks) == before or node.kind == Kind.ASSIGN):
                self.record.add_action(action, node, flow)
            if self.record.failures > failures and node.kind in (Kind.CALL, Kind.ASSERT) and fails(node, flow.scope):
                if block is self._top and flow.when == ALWAYS and all(it.kind != Kind.RETURN for it in block.walk()):
                    self.record.add_failure(node, flow)
                flow = flow.under(NEVER, "a failure")
            if reached != ALWAYS:
                written = f"not {show(node.condition)}" if node.kind == Kind.IF else node.kind
                flow, goes_on = flow.under(reached, written), both(goes_on, reached)
        return goes_on

    def _statement(self, node: Node, flow: Flow, awaited: bool = False) -> Condition:
        if node.kind in (Kind.ATTR, Kind.NAME, Kind.BINARY):
            self.record.add_marks(node, flow)
            for check in self.language.checks(node, flow.scope):
                self.record.add_check(check, node, flow)
        return self._visit(node, flow, awaited)

    def _assign(self, node: Node, flow: Flow) -> None:
        target, value = node.kids
        if value.kind == Kind.FUNCTION and target.kind == Kind.NAME:
            flow.scope.names[target.text] = Definition(value, flow.scope)
            return
        self._visit(value, flow)
        flow.assign(node)

    def _reference(self, name: Node, flow: Flow) -> None:
        """A function that is passed on by name is taken to be called."""
        found = flow.scope.lookup(name.text) if id(name) not in self._only_looked_at else None
        if found and found.node.kind == Kind.FUNCTION:
            self._handed_on(found, name, flow)

    def _handed_on(self, function: Definition, place: Node, flow: Flow) -> None:
        if (key := (id(function.node), id(flow.row))) not in self._followed:
            self._followed.add(key)
            self._follow(function, None, flow._replace(entry=flow.entry_of(place)))

    def _call(self, node: Node, flow: Flow, awaited: bool, is_statement: bool = False) -> Condition:
        scope, language = flow.scope, self.language
        marked = self.record.add_marks(node, flow)
        checks = language.checks(node, scope)
        inside = flow._replace(muted=CAUGHT) if language.swallows(node, scope) else flow
        self._only_looked_at.update(names_looked_at(checks))
        goes_on = negation(language.skips_part(node, scope))
        if any(argument.kind == Kind.FUNCTION for argument in node.all_arguments):
            inside, goes_on = inside.under(goes_on, "its step is not skipped"), ALWAYS
        if needs_one_item(node, scope):
            inside = inside.under(atom("no other item passes"), "one item is enough")
        if title := step_title(node, scope):
            inside = inside._replace(step=title)
        if node.callee.kind != Kind.NAME:
            self._visit(node.callee, inside, awaited)
            if node.name == "catch":  # a handler does not catch the failures of its own checks
                inside = inside._replace(muted=flow.muted)
        called = None if checks or marked else helper_called(node, scope)
        for argument in node.all_arguments:
            if called is None or argument.kind != Kind.FUNCTION:
                self._visit(argument, inside)
            for method in fake_methods(argument, scope) if not (called or checks) else ():
                self._handed_on(method, argument, inside)
        if node.name in _MUTATORS and node.receiver:
            flow.mutate(node.receiver)
        before = len(self.record.checks)
        if called is not None:
            self._helper(called, node, inside, awaited, flow)
        elif not (checks or marked) and (is_statement or not awaited):
            checks = unknown_checks(node)
        if not checks and len(self.record.checks) == before and is_named_in_config(node, scope):
            checks = [custom_check(node)] if called is None or called.node.body.kids else []
        for check in checks:
            self.record.add_check(
                check._replace(muted=UNAWAITED) if check.deferred and not awaited else check, node, flow
            )
        return goes_on

    def _helper(self, called: Definition, call: Node, inside: Flow, awaited: bool, flow: Flow) -> None:
        floats = not awaited and called.node.signature.text == "async"
        inside = inside._replace(entry=flow.entry_of(call), muted=UNAWAITED if floats else inside.muted)
        own = call.receiver is None or call.receiver.dotted in (*self.language.self_names, "super")
        callbacks = [argument for argument in call.all_arguments if argument.kind == Kind.FUNCTION]
        for callback in callbacks:
            self.entered.pop(id(callback), None)
        self._follow(called, call, inside, flow.scope.instance if own and called.scope.instance else None)
        for callback in callbacks:  # one that the helper was not seen to call is taken to run all the same
            if id(callback) not in self.entered:
                self._visit(callback, flow._replace(step=inside.step))

    def _follow(self, function: Definition, call: Node | None, flow: Flow, instance: Scope | None = None) -> None:
        node = function.node
        self._calls += 1
        if id(node) in flow.calls or len(flow.calls) > _DEEPEST_CALL or self._calls > _MOST_CALLS:
            return
        self.entered[id(node)] = function
        if flow.entry > IN_HOOK and not node.text and call is not None and id(function.scope) in self._own_scopes:
            flow = flow._replace(entry=IN_TEST)  # a helper has called back into the test
        scope = entered(function, call, flow.scope)
        scope.instance = instance or scope.instance
        if flow.entry == IN_TEST:
            self._own_scopes[id(scope)] = scope
        titles = (step_title(decorator, function.scope) for decorator in node.decorators)
        step = flow.step or next(filter(None, titles), "")
        flow = flow._replace(scope=scope, calls=(*flow.calls, id(node)), step=step)
        if call is None:
            flow.doubt(name for name in self._set_again if name not in scope.names)
        checking = is_checker(node, call) or (call is not None and is_named_in_config(call, scope))
        self._visit(node.body, flow._replace(certain=call is not None, checking=checking))

    def _branch(self, node: Node, flow: Flow) -> Condition:
        test, then, otherwise = node.kids
        self._visit(test, flow)
        for failing, other, holds in ((then, otherwise, False), (otherwise, then, True)):
            if fails(failing, flow.scope) or fails_through_helper(failing, flow.scope):
                place = node._replace(end=max(test.end, failing.end))
                light = not flow.checking and (flow.entry == IN_HOOK or merely_throws(failing))
                self.record.add_assertion(test, holds, place, flow, light)
                return self._statement(other, flow)
        switch = with_settings(test, flow.scope) if test.kind == Kind.ATTR else test  # as set-up leaves `self.strict`
        when = read_guard(switch if switch.is_a(Kind.CONSTANT, "true", "false") else test, flow.scope)
        is_decided = when in (ALWAYS, NEVER) and (then.kind != Kind.BLOCK or flow.entry > IN_HOOK)
        inside = flow._replace(certain=flow.certain and is_decided)
        first = self._statement(then, inside.under(when, show(test)), awaited=True)
        second = self._statement(otherwise, inside.under(negation(when), f"not {show(test)}"), awaited=True)
        if reports_error(test, then, flow.scope):
            return second  # that way out fails the test, so it passes no check by
        return first if first == second else either(both(when, first), both(negation(when), second))

    def _loop(self, node: Node, flow: Flow) -> None:
        inside = flow._replace(certain=False, looping=True)
        self._visit(node.iterable if node.kind == Kind.FOR else node.condition, flow)
        if node.kind == Kind.WHILE:
            flow.doubt(assignments_in(node.body))
            self._statement(node.body, inside.under(NEVER if node.condition.text == "false" else ALWAYS, _EMPTY_LOOP))
            return
        table = flow.scope.value(node.iterable)
        rows = rows_of(table, flow.scope)
        if rows and not self.abridged:
            for item, when in rows[:1] if stops_at_once(node.body) else rows:
                scope = flow.scope.inner()
                scope.bind(node.target, item, flow.scope)
                row = item.made(Kind.LIST, "", flow.row, item) if flow.row else item
                self._statement(
                    node.body, inside._replace(scope=scope, row=row).under(when, "its row is not filtered out")
                )
            return
        flow.doubt(assignments_in(node.body))
        flow.scope.bind(node.target, any_row(table))
        is_emptied = rows == [] and (items(node.iterable) == () or items(table) is None)  # an empty variable may fill
        inside = inside.under(atom("its row comes first"), "break") if stops_at_once(node.body) else inside
        self._statement(node.body, inside.under(NEVER if is_emptied else ALWAYS, _EMPTY_LOOP))

    def _with(self, node: Node, flow: Flow) -> Condition:
        body, *resources = node.kids
        inside = flow
        made: list[Check] = []
        for resource in resources:
            value = resource.value if resource.kind == Kind.ASSIGN else resource
            value = flow.scope.value(value) if value.kind == Kind.NAME else value  # a row may hold `raises(...)`
            checks = self.language.checks(value, flow.scope) if value.kind == Kind.CALL else ()
            made += checks
            if resource.kind == Kind.ASSIGN and checks:
                flow.scope.bind(resource.target, None)
            elif not checks:
                self._block(resource.made(Kind.BLOCK, "", resource), flow)
            inside = inside._replace(step=step_title(value, flow.scope) or inside.step)
            if self.language.swallows(value, flow.scope) or (not checks and manager_swallows(value, flow.scope)):
                inside = inside._replace(muted=CAUGHT)
            for method in manager_methods(value, flow.scope):
                self._follow(method, None, flow._replace(entry=flow.entry_of(node)))
        last = body.last
        for check in made:
            subject = last.value if last.kind == Kind.ASSIGN else last
            self.record.add_check(check._replace(subject=subject) if check.subject is EMPTY else check, node, flow)
        start = len(self.record.checks)
        goes_on = self._visit(body, inside)
        if made and last.kind == Kind.ASSERT and body.rest and "aises" in show(resources[0]):
            own = (at for at, it in enumerate(self.record.checks[start:], start) if it.place == flow.place_of(last))
            self.record.mute(next(own, len(self.record.checks)), len(self.record.checks), _AFTER_THE_ERROR)
        return ALWAYS if made else goes_on
