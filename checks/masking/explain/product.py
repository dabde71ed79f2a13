"""What a change does to the product: the units that no longer mean the same."""

import re
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from checks.core import isolation
from checks.core.change import Change
from checks.core.conventions import is_known
from checks.core.errors import Unreadable
from checks.core.git.snapshot import Snapshot
from checks.core.roles import Role
from checks.core.text import decode
from checks.masking.explain.units import CONTROL, Unit, Versions, differing_units, words_of
from checks.suite.project import Project, batches
from checks.suite.readers import language_of
from checks.suite.suites import Suites

_TELLING_BYTES = 8000  # git too looks this far for a zero byte
_GENERATED = re.compile(r"(^|/)(dist|build|out|target|coverage|node_modules)/|\.(min\.js|map|log|pyc|class|o)$")


class Edit(NamedTuple):
    """A unit that existed, and no longer means the same."""

    unit: Unit
    removed: frozenset[str]
    added: frozenset[str]
    gone: bool  # deleted, not moved or renamed
    shrunk: bool  # it lost a branch, or more than it gained

    @property
    def label(self) -> str:
        return f"{self.unit.name} in {self.unit.path}" if self.unit.name else self.unit.path


class ProductChange(NamedTuple):
    edits: list[Edit]
    vanished: frozenset[str]  # names and values that the changed files no longer hold anywhere
    rearranged: bool  # some unit has the same parts in another order, which may or may not change its meaning


def product_change(change: Change, suites: Suites) -> ProductChange:
    base, head = suites.both
    paths = [path for path in change.changed(Role.PRODUCT) if not _GENERATED.search(path)]
    before: list[Unit] = []
    after: list[Unit] = []
    texts = []
    for batch in batches(paths if any(change.files[path].base for path in paths) else ()):
        base.files.load(batch)
        head.files.load(batch)
        files = [Versions(path, _text(base, change.base, path), _text(head, change.head, path)) for path in batch]
        files = [file for file in files if file.path not in base.unreadable and file.path not in head.unreadable]
        for path in batch:
            language_of(path)  # imported once, before the children fork
        for (path, _, now), (old, new) in zip(files, differing_units(files), strict=True):
            if isinstance(old, isolation.Failed) or isinstance(new, isolation.Failed):
                continue  # it then explains nothing
            before += old
            after += new
            texts.append(now if is_known(path) else "")
    return _compare(before, after, "\n".join(texts))


def _text(project: Project, snapshot: Snapshot, path: str) -> str:
    """A binary file goes by its id, since decoding an image takes seconds."""
    with suppress(Unreadable):  # `Project.text` notes it
        if not is_known(path) and "\0" in decode((snapshot.read(path) or b"")[:_TELLING_BYTES]):
            return f"\0{snapshot.entries[path].blob}"
    return project.text(path)


def _compare(before: list[Unit], after: list[Unit], head_text: str) -> ProductChange:
    now = {unit[:3]: unit for unit in after}
    known = {unit[:3] for unit in before}
    born = [unit for unit in after if unit[:3] not in known]
    names = {unit.name for unit in after}
    by_name = {unit.name: unit for unit in born}
    edits = []
    rearranged = False
    for unit in before:
        successor = now.get(unit[:3]) or by_name.get(unit.name or "\0") or _renamed(unit, born)
        tokens = successor.tokens if successor else Counter[str]()
        if tokens == unit.tokens and successor:
            rearranged |= unit.order != successor.order
            continue
        removed, added = unit.tokens - tokens, tokens - unit.tokens
        for name in added.keys() & by_name.keys():  # code that moved into a new function which this one calls
            removed -= by_name[name].tokens
        moved_out = sum(by_name[name].weight for name in added.keys() & by_name.keys())
        gone = successor is None and (unit.name not in names or not unit.name)
        shrunk = successor is None or not CONTROL.isdisjoint(removed) or unit.weight > successor.weight + moved_out + 1
        edits.append(Edit(unit, frozenset(removed), frozenset(added), gone, shrunk))
    remaining = set[str]().union(*(unit.tokens for unit in after), names, words_of(head_text))
    vanished = {token for edit in edits for token in (*edit.removed, edit.unit.name) if token not in remaining}
    return ProductChange(edits, frozenset(vanished), rearranged)


def _renamed(unit: Unit, born: list[Unit]) -> Unit | None:
    size = unit.tokens.total()
    alike = (new for new in born[:300] if size > 1 and (unit.tokens & new.tokens).total() >= 0.9 * size)
    return next((new for new in alike if new.tokens.total() <= 1.3 * size), None)
