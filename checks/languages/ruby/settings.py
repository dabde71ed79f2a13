"""What a suite's own helper files set for every test: excluded tags, retries and shared hooks."""

import posixpath
import re
from collections.abc import Iterator

from checks.languages.ruby.specs import CONFIGURATION
from checks.suite.condition import ALWAYS, Condition, both, either, negation
from checks.suite.guard import read_guard
from checks.suite.model import Effect, Mark
from checks.suite.scope import Definition, Module, Scope
from checks.syntax.node import Kind, Node
from checks.syntax.values import number

HELPERS = ("spec_helper.rb", "rails_helper.rb", "test_helper.rb", "helper.rb", "minitest_helper.rb")
_EXCLUDED_TAG = re.compile(r"(?:--tag|-t)[ =]['\"]?~(\w+)")
_NESTING = (Kind.BLOCK, Kind.TRY, Kind.CLASS)


def exclusions(module: Module) -> dict[str, Condition]:
    """The tags that keep an example from running, and when they do."""
    found: dict[str, Condition] = {}
    for node, when, _ in _settings(module):
        if node.name == "filter_run_excluding":
            for tag in (given.text for given in node.all_arguments if given.kind in (Kind.STRING, Kind.KEYWORD)):
                found[tag] = either(found.get(tag, when), when)
    for path in _above(module, (".rspec",)):
        found |= dict.fromkeys(_EXCLUDED_TAG.findall(module.project.text(path)), ALWAYS)
    return found


def retries(module: Module) -> Iterator[Mark]:
    for node, when, scope in _settings(module):
        times = None
        if node.dotted == "Minitest.Retry.use!":
            times = number(node.keyword("retry_count")) or 3  # the plugin's default
        elif node.kind == Kind.ASSIGN and node.target.name == "default_retry_count":
            times = max((value for part in node.value.walk() if (value := number(part))), default=2) - 1
        if times:
            yield Mark(Effect.RETRY, node, when, times=times, path=scope.path)


def shared_hooks(module: Module) -> Iterator[Definition]:
    """`config.before { ... }`, where no metadata limits it."""
    for node, when, scope in _settings(module):
        hook = node.kind == Kind.CALL and node.name in ("before", "after", "around") and node.receiver is not None
        if hook and when == ALWAYS and node.last.kind == Kind.FUNCTION:
            limits = [given.text for given in node.all_arguments[:-1]]
            if limits in ([], ["each"], ["example"], ["all"], ["context"]):
                yield Definition(node.last, scope)


def _above(module: Module, names: tuple[str, ...]) -> list[str]:
    paths = (path for name in names for path in module.project.named(name))
    return [path for path in paths if module.path.startswith(posixpath.join(posixpath.dirname(path), ""))]


def _settings(module: Module) -> Iterator[tuple[Node, Condition, Scope]]:
    for path in _above(module, HELPERS):
        if module.project.is_test_code(path) and (helper := module.project.module(path)):
            yield from _statements(helper.tree.root, ALWAYS, helper.scope)


def _statements(node: Node, when: Condition, scope: Scope) -> Iterator[tuple[Node, Condition, Scope]]:
    if node.kind == Kind.IF:
        test = read_guard(node.condition, scope)
        yield from _statements(node.then, both(when, test), scope)
        yield from _statements(node.otherwise, both(when, negation(test)), scope)
    elif node.kind in _NESTING:
        for kid in node.kids:
            yield from _statements(kid, when, scope)
    elif node.is_a(Kind.FUNCTION, CONFIGURATION):
        yield from _statements(node.body, when, scope)
    elif node.kind in (Kind.CALL, Kind.ASSIGN):
        yield node, when, scope
