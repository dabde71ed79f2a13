from collections.abc import Iterator

from checks.audit.added import audit_rule
from checks.audit.audited_test import AuditedTest, is_about, is_product
from checks.audit.model import Category, Fault
from checks.core.finding import Severity
from checks.syntax.node import Kind, Node, is_literal
from checks.syntax.show import show, words

_MADE_UP = {"mock", "mocked", "fake", "dummy", "stub", "stubbed", "handmade"}


@audit_rule("audit.broken-chain", Severity.NOTICE)
def broken_chain(test: AuditedTest) -> Iterator[Fault]:
    """An integration test feeds a step literal data in place of the previous step's output.

    Each step may pass alone while the two no longer fit. Literal input to the first step is clean, and so are
    options given beside the earlier result.

    Pass the earlier step's result on.
    """
    # One step's result is only looked at, and the next step gets a look-alike that the test wrote itself.
    if test.category is Category.UNIT:
        return
    nodes = list(test.body.walk())
    assignments = (node for node in nodes if node.kind == Kind.ASSIGN and node.target.kind == Kind.NAME)
    assigned = [(node.target.text, _awaited(node.value)) for node in assignments]
    literals = {name: value for name, value in assigned if _is_data(value)}
    steps = [node for node in nodes if node.kind == Kind.CALL and is_product(node)]
    if not any(_is_data(literals.get(each.text, each)) for step in steps[1:] for each in step.arguments):
        return
    checking = {at for check in test.checks for at in range(check.place.line, check.place.end + 1) if check.entry}
    for name, step in assigned:
        uses = (node for node in nodes if node.is_a(Kind.NAME, name) and node.line > step.end)
        if step not in steps or any(use.line not in checking for use in uses):
            continue
        for later in (each for each in steps if each.line > step.end and each.name != step.name):
            if any(node.is_a(Kind.NAME, name) for node in later.walk()):
                break
            for argument in later.arguments:
                data = literals.get(argument.text) if argument.kind == Kind.NAME else argument
                fed_before = any(show(argument) == show(each) for each in step.arguments)
                if data and _is_data(data) and not fed_before and _imitates(argument, data, name, step, test):
                    message = f"{later.name} gets data that the test wrote, in place of what {step.name} returned."
                    fix = f"Pass {name} on, so that the test shows that the two steps fit."
                    affected = frozenset(range(min(data.line, later.line), test.found.node.end))
                    yield Fault(later.line, message, fix, show(later), (test.title,), affected)
                    return


def _awaited(node: Node) -> Node:
    return node.value if node.kind == Kind.AWAIT else node


def _is_data(node: Node) -> bool:
    made = node.kind == Kind.CALL and (node.name[:1].isupper() or node.name in ("new", "of", "listOf", "mapOf"))
    parts = node.all_arguments if made else node.kids if node.kind in (Kind.LIST, Kind.MAP) else ()
    return bool(parts) and all(is_literal(part) or _is_data(part) for part in parts)


def _imitates(argument: Node, data: Node, result: str, step: Node, test: AuditedTest) -> bool:
    said = set(words(argument.text)) if argument.kind == Kind.NAME else set()
    about = [check for check in test.checks if is_about(check, step)]
    same = any(show(check.expected) == show(data) for check in about)
    keys = {pair.key.text for pair in data.walk() if pair.kind == Kind.PAIR}
    looked_at = {
        check.subject.text or show(check.subject.last).strip('"')
        for check in about
        if check.subject.kind in (Kind.ATTR, Kind.INDEX)
    }
    is_named_so = bool(said & _MADE_UP) or set(words(result)) < said
    return same or is_named_so or (bool(looked_at) and keys >= looked_at)
