"""Whether the very code that a loss exercised no longer exists."""

import re

from checks.masking.explain.facts import Facts
from checks.masking.explain.reach import is_test_of
from checks.masking.explain.units import Unit
from checks.masking.loss import Harm, Loss
from checks.masking.vocabulary import COMMON, terms, used_terms
from checks.suite.model import Test
from checks.suite.project import Project
from checks.syntax.node import Kind

_PASSES_NAMES_ON = re.compile(r"import \*|export \*|__getattr__")


def subject_gone(facts: Facts, loss: Loss, lost: set[str]) -> str:
    """A sentence that names what is gone, or nothing. `lost` are the names and values that went with the loss."""
    test = loss.before
    assert test is not None
    base, head = facts.suites.both
    kept = terms(loss.after.node.body) if loss.after and loss.harm is not Harm.SKIPPED else set()
    dropped = lost - kept - COMMON
    edits = [edit for edit in facts.product().edits if edit.gone]
    used_files = (
        _files_used(test, base, lost) if any(edit.unit.path not in facts.change.head for edit in edits) else set()
    )
    for edit in edits:
        path = edit.unit.path
        if edit.unit.name in dropped and _may_mean(edit.unit, test, base, head):
            return f"This change removes {edit.label}."
        if path not in facts.change.head and (path in used_files or is_test_of(test.path, path)):
            return f"This change removes {path}."
    return _went_earlier(test, base, head, lost) if loss.after is None else ""


def _may_mean(unit: Unit, test: Test, base: Project, head: Project) -> bool:
    """A name that the test's own file defines, or takes from another module, is not the product's."""
    module = base.partial_module(test.path)
    found = module.scope.names.get(unit.name) if module else None
    if found is None:
        return True
    if found.node.kind != Kind.IMPORT:
        return test.path == unit.path
    source = base.imported(found.node.text, test.path)
    if source is None or source == unit.path:
        return True
    return not re.search(rf"\b(def|function|class|const|func|fn)\s+{re.escape(unit.name)}\b", head.text(source))


def _files_used(test: Test, base: Project, lost: set[str]) -> set[str | None]:
    module, used = base.partial_module(test.path), lost | used_terms(test)
    imports = [node for node in module.scope.imports if node.kids[0].text in used] if module else []
    return {base.imported(node.text, test.path) for node in imports}


def _went_earlier(test: Test, base: Project, head: Project, lost: set[str]) -> str:
    """The test imports a name that an earlier change took away."""
    module = base.partial_module(test.path)
    if module is None:
        return ""
    local = [node for node in test.node.walk() if node.kind == Kind.IMPORT]
    for node in (*module.scope.imports, *local):
        bound, taken = node.kids[0].text, node.kids[1].text
        source = head.imported(node.text, test.path) if taken and bound in lost else None
        if source is None or head.imported(f"{node.text}.{taken}", test.path):
            continue
        text = head.text(source)
        if text and taken not in text and not _PASSES_NAMES_ON.search(text):
            return f"{source} no longer has {taken}."
    return ""
