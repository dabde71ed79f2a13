"""Which test became which: by name, then by body, across the whole change."""

from collections import Counter
from collections.abc import Callable, Hashable
from typing import NamedTuple

from checks.masking.compare.claim import claims_of
from checks.masking.vocabulary import likeness, own_terms, terms
from checks.suite.model import Test
from checks.syntax.show import show, words

_LIKE_NAMESAKE = 0.35  # a test of the same name in another place
_LIKE_STRANGER = 0.62
_CANDIDATES = 25


class Pairing(NamedTuple):
    pairs: list[tuple[Test, Test]]
    gone: list[Test]
    born: list[Test]


def pair(before: list[Test], after: list[Test]) -> Pairing:
    return _Pairer(before, after).result()


def title_words(test: Test) -> tuple[str, ...]:
    return tuple(word for word in words(test.name) if word not in ("test", "should", "it"))


class _Pairer:
    def __init__(self, before: list[Test], after: list[Test]) -> None:
        self.old = {id(test): test for test in before}
        self.new = {id(test): test for test in after}
        self.pairs: list[tuple[Test, Test]] = []
        self._traits: dict[int, tuple[frozenset[str], ...]] = {}

    def result(self) -> Pairing:
        self._by(lambda test: (test.path, test.groups, test.name), 0)
        self._undo_swaps()
        self._by(lambda test: (test.groups, test.name, self._of(test)[0]), 0)
        self._by(lambda test: (frozenset(claim.key for claim in claims_of(test)), self._of(test)[0], test.counts), 0)
        self._by(lambda test: self._of(test)[0] or id(test), 0)
        self._by(title_words, _LIKE_NAMESAKE)
        self._by_likeness()
        return Pairing(self.pairs, list(self.old.values()), list(self.new.values()))

    def _undo_swaps(self) -> None:
        """Names may be exchanged or handed down. A body that lives on under another name is the better guide."""
        bodies = {(new.path, show(new.node.body)) for _, new in self.pairs} | {
            (new.path, show(new.node.body)) for new in self.new.values()
        }
        kept = []
        for old, new in self.pairs:
            if (old.path, body := show(old.node.body)) in bodies and body != show(new.node.body) and old.checks:
                self.old[id(old)], self.new[id(new)] = old, new
            else:
                kept.append((old, new))
        self.pairs = kept

    def _by(self, key: Callable[[Test], Hashable], least: float) -> None:
        if not (self.old and self.new):
            return
        groups: dict[Hashable, tuple[list[Test], list[Test]]] = {}
        for side, tests in enumerate((self.old, self.new)):
            for test in tests.values():
                groups.setdefault(key(test), ([], []))[side].append(test)
        for olds, news in groups.values():
            if least == 0 and len(olds) == len(news) == 1:
                self._join(olds[0], news[0])
            else:  # among very many namesakes, look only near the same position
                near = ((old, new) for at, old in enumerate(olds) for new in _around(news, at * len(news) // len(olds)))
                self._best([(self._score(old, new), old, new) for old, new in near], least)

    def _by_likeness(self) -> None:
        holders: dict[str, list[int]] = {}
        for key, test in self.new.items() if self.old else ():
            for term in frozenset.union(*self._of(test)):
                holders.setdefault(term, []).append(key)
        options = []
        for old in self.old.values() if holders else ():
            rarest = sorted(filter(None, map(holders.get, sorted(frozenset.union(*self._of(old))))), key=len)[:12]
            votes = Counter(key for keys in rarest for key in keys[: 20 * _CANDIDATES])
            options += [
                (self._score(old, self.new[key]), old, self.new[key]) for key, _ in votes.most_common(_CANDIDATES)
            ]
        self._best(options, _LIKE_STRANGER)

    def _best(self, options: list[tuple[float, Test, Test]], least: float) -> None:
        for score, old, new in sorted(options, key=lambda option: -option[0]):
            if score >= least and id(old) in self.old and id(new) in self.new:
                self._join(old, new)

    def _join(self, old: Test, new: Test) -> None:
        self.pairs.append((self.old.pop(id(old)), self.new.pop(id(new))))

    def _score(self, old: Test, new: Test) -> float:
        does, says, title = (likeness(one, other) for one, other in zip(self._of(old), self._of(new), strict=True))
        nearby = 0.02 * (old.path == new.path) + 0.02 * (old.groups == new.groups)
        return 0.75 * max(does, says) + 0.25 * max(title, min(does, says) * 0.8) + nearby

    def _of(self, test: Test) -> tuple[frozenset[str], ...]:
        """What it does, how that is written, and its title."""
        if id(test) not in self._traits:
            traits = own_terms(test), terms(test.node.body), title_words(test)
            self._traits[id(test)] = tuple(map(frozenset, traits))
        return self._traits[id(test)]


def _around(tests: list[Test], position: int) -> list[Test]:
    return tests[max(position - _CANDIDATES, 0) : position + _CANDIDATES]
