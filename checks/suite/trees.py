"""Parsed files, kept by their text, so that the base and the head share those that did not change."""

from collections.abc import Sequence
from typing import NamedTuple

from checks.core import isolation
from checks.suite.readers import language_of
from checks.syntax.lowering import OtherVersion
from checks.syntax.node import Tree

# A tree takes about fifty times the room of its source, so only so much source stays parsed.
KEPT_SOURCE = 1 << 19


class SourceText(NamedTuple):
    path: str
    text: str
    other: str = ""  # for a partial parse: the bodies of the tests that this text holds too are left unread


class Trees:
    def __init__(self) -> None:
        self._trees: dict[SourceText, Tree | isolation.Failed] = {}  # the longest unused first
        self._size = 0

    def parse(self, files: Sequence[SourceText]) -> list[Tree | isolation.Failed]:
        """On all cores."""
        keys = [file._replace(path=file.path.rpartition(".")[2]) for file in files]
        found = {key: self._trees.pop(key) for key in keys if key in self._trees}
        wanted = {key: file for key, file in zip(keys, files, strict=True) if key not in found}
        self._size += sum(len(key.text) for key in wanted)
        while self._trees and self._size > KEPT_SOURCE:
            oldest = next(iter(self._trees))
            self._size -= len(oldest.text)
            del self._trees[oldest]
        for file in wanted.values():
            if language := language_of(file.path):
                language.grammar(file.path)  # imported before the children fork, so that they need not
        longest_first = sorted(wanted, key=lambda key: -len(key.text))  # so that the cores finish together
        parsed = isolation.run_each(_parse, map(wanted.__getitem__, longest_first))
        self._trees |= found | dict(zip(longest_first, parsed, strict=True))
        return [self._trees[key] for key in keys]


def _parse(file: SourceText) -> Tree:
    language = language_of(file.path)
    assert language is not None
    return language.parse(file.path, file.text, OtherVersion(file.other.encode(errors="replace"), tests_only=True))
