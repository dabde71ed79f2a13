"""The definitions of the product that no longer mean the same."""

from collections import Counter
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from checks.core.conventions import is_known
from checks.core.errors import Unreadable
from checks.core.finding import Location, Side
from checks.core.git.snapshot import Snapshot
from checks.core.text import decode
from checks.masking.likeness import MOST, NEARLY_ALL, is_mostly_in
from checks.masking.product.definitions import (
    CONTROL,
    Definitions,
    ProductDefinition,
    Versions,
    differing_definitions,
    words_of,
)
from checks.suite.project import batches
from checks.suite.readers import language_of

_MOST_RENAMES = 300
_TELLING_TOKENS = 5  # fewer may stand in two functions by chance
_TELLING_BYTES = 8000  # git too looks this far for a zero byte


class Edit(NamedTuple):
    definition: ProductDefinition  # as it was at the base, unless it is new
    removed: frozenset[str]  # tokens
    added: frozenset[str]
    is_gone: bool = False  # deleted, not moved or renamed
    is_cut: bool = False  # it lost a branch, or more than it gained
    is_new: bool = False

    @property
    def is_exchange(self) -> bool:
        """Whether as many tokens come as go, as when a limit or a message changes."""
        return len(self.removed) == len(self.added)

    @property
    def label(self) -> str:
        name, path = self.definition.name, self.definition.path
        return f"{name} in {path}" if name else path

    @property
    def location(self) -> Location:
        line = self.definition.line
        return Location(self.definition.path, line, line, Side.HEAD if self.is_new else Side.BASE)


class ProductChange(NamedTuple):
    edits: list[Edit]
    vanished: frozenset[str]  # names and values that the changed files no longer hold anywhere
    gone: dict[str, list[Edit]]  # the edits that delete a definition, by its name


def read_product_change(paths: list[str], base: Snapshot, head: Snapshot) -> ProductChange:
    """`paths` are the product's changed files."""
    before: Definitions = []
    after: Definitions = []
    remaining: set[str] = set()
    for batch in batches(paths):
        base.load(batch)
        head.load(batch)
        files = []
        for path in batch:
            language_of(path)  # imported once, before the children fork
            with suppress(Unreadable):  # it then explains nothing
                files.append(Versions(path, _text(base, path), _text(head, path)))
        for old, new in differing_definitions(files):
            before += old
            after += new
        remaining.update(word for file in files if is_known(file.path) for word in words_of(file.now))
    return compare_definitions(before, after, remaining)


def compare_definitions(before: Definitions, after: Definitions, remaining: set[str]) -> ProductChange:
    """`remaining` are the words of the changed files at the head, those of their unchanged definitions included."""
    now, known = {new.key: new for new in after}, {old.key for old in before}
    born = {new.name or new.path: new for new in after if new.key not in known}
    names = {new.name for new in after}
    edits = []
    for old in before:
        new = now.get(old.key) or born.get(old.name) or _renamed(old, born)
        if new is None:
            is_gone = not old.name or old.name not in names
            edits.append(Edit(old, frozenset(old.tokens), frozenset(), is_gone=is_gone, is_cut=True))
        elif (new.tokens, new.order, new.name) != (old.tokens, old.order, old.name):
            edits.append(_edit(old, new, born))
    gained = set[str]().union(*(edit.added for edit in edits), *(new.tokens for new in born.values()))
    edits = [edit._replace(is_gone=False) if _lives_on(edit, gained) else edit for edit in edits]
    had = {old.name for old in before}
    edits += [
        Edit(new, frozenset(), frozenset(new.tokens), is_new=True) for new in born.values() if new.name not in had
    ]
    remaining = remaining.union(names, *(new.tokens for new in after))
    vanished = {token for edit in edits for token in (*edit.removed, edit.definition.name)} - remaining
    gone: dict[str, list[Edit]] = {}
    for edit in (edit for edit in edits if edit.is_gone):
        gone.setdefault(edit.definition.name, []).append(edit)
    return ProductChange(edits, frozenset(vanished), gone)


def _lives_on(edit: Edit, gained: set[str]) -> bool:
    """Whether a deleted function's code turns up among what others gain, as when it is inlined or reworked."""
    return edit.is_gone and len(edit.removed) >= _TELLING_TOKENS and is_mostly_in(edit.removed, gained)


def _edit(old: ProductDefinition, new: ProductDefinition, born: dict[str, ProductDefinition]) -> Edit:
    removed, added = old.tokens - new.tokens, new.tokens - old.tokens
    extracted = [born[name] for name in added.keys() & born.keys()]  # new functions that it calls
    removed -= sum((function.tokens for function in extracted), Counter[str]())
    is_lighter = old.weight > new.weight + sum(function.weight for function in extracted) + 1
    return Edit(old, frozenset(removed), frozenset(added), is_cut=is_lighter or not CONTROL.isdisjoint(removed))


def _renamed(old: ProductDefinition, born: dict[str, ProductDefinition]) -> ProductDefinition | None:
    size = old.tokens.total()
    for new in islice(born.values(), _MOST_RENAMES if size > 1 else 0):
        if (old.tokens & new.tokens).total() >= max(NEARLY_ALL * size, MOST * new.tokens.total()):
            return new
    return None


def _text(snapshot: Snapshot, path: str) -> str:
    """A binary file goes by its id, since decoding an image takes seconds."""
    content = snapshot.read(path) or b""
    is_binary = not is_known(path) and "\0" in decode(content[:_TELLING_BYTES])
    return snapshot.entries[path].blob if is_binary else decode(content)
