"""A change made of two dicts, for testing logic without git."""

import difflib
import hashlib
from contextlib import nullcontext
from types import SimpleNamespace

from checks.core.change import Change
from checks.core.config.model import Config
from checks.core.git.hunks import Hunks
from checks.core.git.repository import Entry, FileChange
from checks.core.git.snapshot import Snapshot
from checks.core.pull import Pull
from tests.repo import content


class MemoryStore:
    """An `ObjectStore` over {tree: {path: text}}, where None is no file. Blob ids are those that git would give."""

    def __init__(self, **trees):
        self._blobs = {}
        self._trees = {
            name: {path: self._entry(content(text)) for path, text in sorted(files.items()) if text is not None}
            for name, files in trees.items()
        }

    def _entry(self, data):
        blob = hashlib.sha1(b"blob %d\0%s" % (len(data), data)).hexdigest()
        self._blobs[blob] = data
        return Entry("100644", blob)

    def entries(self, tree):
        return self._trees[tree]

    def blobs(self, ids):
        return ((blob, self._blobs[blob]) for blob in dict.fromkeys(ids))

    def supply(self, blobs):
        """Every blob is here already."""

    def kept_open(self):
        return nullcontext()


def change_of(base, head, body="", config=None):
    """The change from one set of files to another. `head` is laid over `base`, and None deletes. It has no commits."""
    store = MemoryStore(base=base, head=base | head)
    old, new = Snapshot(store, "base"), Snapshot(store, "head")
    every = (FileChange(path, old.entries.get(path), new.entries.get(path)) for path in sorted(head))
    files = {file.path: file for file in every if file.base != file.head}

    def hunks(path):
        matcher = difflib.SequenceMatcher(None, *((side.read(path) or b"").splitlines() for side in (old, new)), False)
        edits = [spans for kind, *spans in matcher.get_opcodes() if kind != "equal"]
        removed = frozenset(line + 1 for start, end, _, _ in edits for line in range(start, end))
        return Hunks(removed, frozenset(line + 1 for _, _, start, end in edits for line in range(start, end)))

    return Change(
        old, new, old, files, hunks, config or Config(), Pull(body), history=SimpleNamespace(up_to_base=lambda _: None)
    )
