"""Lowering Go's `if`, `switch` and `select`, all into IFs."""

import re

from tree_sitter import Node as Syntax

from checks.languages.go.literals import type_of
from checks.languages.shapes import branching, children, joined
from checks.syntax.lowering import Lowering, named
from checks.syntax.node import EMPTY, Kind, Node

_TIMEOUT = re.compile(r"time\.After\(|(?i:ctx|context)(\(\))?\.Done\(\)|\.C$|(?i:timeout|deadline)$")


def after(start: Node, node: Node) -> Node:
    return node if start is EMPTY else node.made(Kind.BLOCK, "", start, node)


def lower_if(lower: Lowering, syntax: Syntax) -> Node:
    start, test = lower.field(syntax, "initializer"), lower.field(syntax, "condition")
    compared = start.value if start.kind == Kind.ASSIGN else EMPTY
    if compared.dotted == "cmp.Diff" and len(compared.kids) == 3 and test.is_a(Kind.BINARY, "!="):
        want, got = compared.arguments
        start, test = EMPTY, test.made(Kind.BINARY, "!=", got, want)
    branches = [lower.block(syntax.child_by_field_name("consequence")), lower.field(syntax, "alternative")]
    denied = test.is_a(Kind.UNARY, "not")
    asserted = test.operand if denied else test
    if asserted.dotted.startswith("assert.") and asserted.kind == Kind.CALL:  # where it is false, the test has failed
        return after(start, lower.node(syntax, Kind.BLOCK, "", [asserted, branches[denied]]))
    return after(start, lower.node(syntax, Kind.IF, "", [test, *branches]))


def _arm(lower: Lowering, case: Syntax, *first: Node) -> Node:
    lists = [lower(listed) for listed in children(case, "statement_list")]
    statements = [node for listed in lists for node in listed.kids if not node.is_a(Kind.JUMP, "break")]
    return lower.node(case, Kind.BLOCK, "", [*first, *statements])


def _chain(arms: list[tuple[Node | None, Node]]) -> Node:
    """Arms as IFs. The one with no test is taken last, wherever it stands."""
    default = next((body for test, body in arms if test is None), EMPTY)
    return branching([(test, body) for test, body in arms if test is not None], default)


def lower_switch(lower: Lowering, syntax: Syntax) -> Node:
    subject, alias = lower.field(syntax, "value"), lower.field(syntax, "alias")
    start = [lower.field(syntax, "initializer")]
    if alias is EMPTY and any(node.kind == Kind.FUNCTION for node in subject.walk()):
        alias = subject.made(Kind.NAME, "the subject")  # each arm repeats it, so nested ones would double
    if alias is not EMPTY:
        start.append(alias.made(Kind.ASSIGN, "=", alias, subject))
        subject = alias
    arms: list[tuple[Node | None, Node]] = []
    for case in (child for child in named(syntax) if child.type.endswith("_case")):
        types = [type_of(lower, kind) for kind in case.children_by_field_name("type") if kind.is_named]
        options = types or lower.kids(case.child_by_field_name("value"))
        op = "instanceof" if types else "=="
        tests = [o if subject is EMPTY else o.made(Kind.BINARY, op, subject, o) for o in options]
        if len(tests) > 1 and subject is not EMPTY:
            tests = [tests[0].made(Kind.BINARY, "in", subject, tests[0].made(Kind.LIST, "", *options))]
        arms.append((joined(tests[0], "or", tests) if tests else None, _arm(lower, case)))
    return lower.node(syntax, Kind.BLOCK, "", [node for node in (*start, _chain(arms)) if node is not EMPTY])


def lower_select(lower: Lowering, syntax: Syntax) -> Node:
    """A timeout is what happens when nothing else does, so its length is no part of a check."""
    arms: list[tuple[Node | None, Node]] = []
    waits = all(case.type != "default_case" for case in named(syntax))
    for case in named(syntax):
        event = lower.field(case, "communication")
        if event is EMPTY or (waits and _TIMEOUT.search(lower.field_text(case, "communication")[-200:])):
            waits = False
            arms.append((None, _arm(lower, case, *(() if event is EMPTY else (event,)))))
        elif event.kind == Kind.ASSIGN:
            arms.append((event.value, _arm(lower, case, event)))
        else:
            arms.append((event, _arm(lower, case)))
    return _chain(arms)
