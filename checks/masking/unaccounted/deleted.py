"""Checks that are simply deleted from code which no test was seen to reach: a `main`, a macro, a data provider."""

from collections.abc import Callable, Iterator
from itertools import groupby

from checks.core.conventions import is_known
from checks.core.text import lines_of
from checks.masking.likeness import are_alike
from checks.masking.unaccounted.signs import Sign
from checks.suite.language import language_in
from checks.suite.matchers import always_passes, truths
from checks.suite.scope import Module
from checks.suite.suites import Suites
from checks.syntax.node import Kind, Node

_MOST_SIGNS = 100  # a change that loses or gains more is a rewrite


def plainly_deleted(lost: list[Sign], gained: Callable[[], list[Sign]], suites: Suites) -> Iterator[Sign]:
    """Those that the language takes for checks, whose function is otherwise the same, and that have no new like."""
    if len(lost) > _MOST_SIGNS:
        return
    for path, group in groupby(lost, key=lambda sign: sign.path):
        module = suites.base.module(path) if is_known(path) and suites.base.role(path).is_test_code else None
        if module is None or path in suites.affected.broken:
            continue
        if language_in(module).is_shared_set_up(path):
            continue  # set-up that no test is seen to ask for checks its surroundings more often than the product
        signs = list(group)
        gone = {line for sign in signs for line in range(sign.line, sign.last_line + 1)}
        now = _without_layout(lines_of(suites.head.text(path)))
        functions = [node for node in module.tree.root.walk() if node.kind == Kind.FUNCTION]
        for sign in signs:
            function = next((it for it in functions if it.line < sign.line and sign.last_line <= it.end), None)
            if function is None or _is_redefined(function, module):
                continue
            rest = [module.lines[line - 1] for line in range(function.line, function.end + 1) if line not in gone]
            if _without_layout(rest) in now and _is_check(sign, function, module) and not _may_live_on(sign, gained()):
                yield sign


def _is_redefined(function: Node, module: Module) -> bool:
    """Whether a later function of the same name takes its place, so that it never ran."""
    blocks = (it for it in module.tree.root.walk() if it.kind == Kind.BLOCK and any(kid is function for kid in it.kids))
    later = (kid for block in blocks for kid in block.kids if kid.line > function.end)
    return function.text.startswith("test") and any(kid.is_a(Kind.FUNCTION, function.text) for kid in later)


def _may_live_on(sign: Sign, gained: list[Sign]) -> bool:
    return len(gained) > _MOST_SIGNS or any(are_alike(set(sign.words), set(new.words)) for new in gained)


def _without_layout(lines: list[str]) -> str:
    return "\n".join(line for line in map(str.strip, lines) if line not in ("", "pass"))


def _is_check(sign: Sign, function: Node, module: Module) -> bool:
    """Whether the statement can fail, and says more than that a step worked."""
    checks = []
    for node in (it for it in function.walk() if sign.line <= it.line <= sign.last_line):
        if node.kind == Kind.ASSERT:
            checks += truths(node.condition)
        elif node.kind == Kind.CALL:
            checks += language_in(module).checks(node, module.scope)
    if not checks:  # an assertion that the language does not know
        return sign.words[0].lower().startswith("assert")
    return any(not (check.light or always_passes(check)) for check in checks)
