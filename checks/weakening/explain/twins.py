"""Looking for what a test lost in other tests: those of this change, and those that it left alone."""

import posixpath
import re
from collections.abc import Iterable

from checks.change import Change
from checks.suite.condition import NEVER, both, implies
from checks.suite.matchers import cannot_fail
from checks.suite.model import Accepts, Test
from checks.suite.outline import outline
from checks.suite.project import projects
from checks.suite.reading import read
from checks.syntax.node import Kind
from checks.weakening.compare.claim import Claim, claims_of, is_covered
from checks.weakening.compare.marks import is_collected, narrowing
from checks.weakening.pairing import title_words
from checks.weakening.vocabulary import own_terms, share, terms, words_in

_SAME_WORK = 0.9  # the share of a test's names and values that its twin must have
_FIRM = set(Accepts) - {Accepts.PRESENCE, Accepts.TYPE}
_MOST_FILES = 6
_MOST_TESTS = 12


class Arrivals:
    """The checks that this change adds anywhere. A check that left one test may have come to another."""

    def __init__(self, claims: Iterable[Claim]) -> None:
        self._by_root: dict[object, list[Claim]] = {}
        for claim in claims:
            if claim.is_live:
                for key in {claim.path[:2], claim.path[:1], (claim.check.written, claim.demand)}:
                    self._by_root.setdefault(key, []).append(claim)

    def takers(self, old: Claim) -> list[Test]:
        """The other tests that now make a check, and run wherever it ran."""
        related = self._by_root.get(old.path[:2], []) + self._by_root.get(old.path[:1], [])[:200]
        alike = self._by_root.get((old.check.written, old.demand), [])
        found = [new for new in related[:600] if new.implies(old)] + alike[:50]
        found = found or (related[:600] if is_covered(old, related[:600]) else [])
        made = both(old.test.counts, old.check.when)
        runs = (new for new in found if is_collected(new.test.path) or not is_collected(old.test.path))
        return [new.test for new in runs if narrowing(made, both(new.test.counts, new.check.when)) != ""]

    def has(self, old: Claim, successor: Test) -> bool:
        """Whether a check left the test that became `successor` for another."""
        others = [test for test in self.takers(old) if test is not successor]
        return any(share(old.terms, own_terms(test)) >= _SAME_WORK for test in others[:20])

    def absorbed(self, test: Test) -> bool:
        """Whether a deleted test was folded into others."""
        takers = [self.takers(claim)[:20] for claim in _real(test)]
        done = set[str]().union(*map(own_terms, {id(t): t for found in takers for t in found}.values()))
        return bool(takers) and all(takers) and share(own_terms(test), done) >= 0.75


def rewritten(gone: list[Test], born: list[Test]) -> set[int]:
    """The ids of the deleted tests that the new ones seem to do over again, with no fewer checks."""
    running = [test for test in born if test.counts != NEVER and is_collected(test.path)] if gone else []
    said = words_in(term for test in running for term in (test.name, *own_terms(test)))
    alike = [test for test in gone if said and share(words_in(own_terms(test)), said) >= 0.8]
    had, has = (
        sum(claim.check.accepts in _FIRM for test in tests for claim in _real(test)) for tests in (alike, running)
    )
    return {id(test) for test in alike} if has >= max(had, 1) else set()


def stands_for(twin: Test, test: Test) -> bool:
    return implies(test.counts, twin.counts) and (is_collected(twin.path) or not is_collected(test.path))


def _real(test: Test) -> list[Claim]:
    return [claim for claim in claims_of(test) if claim.check.entry and not cannot_fail(claim.check)]


class Twins:
    """The suite at the head, searched by text first so that few files are parsed."""

    def __init__(self, change: Change) -> None:
        self.change = change
        self.head = change.derive(projects)[1]
        self._texts: dict[str, str] | None = None

    def of(self, test: Test, claims: list[Claim] | None = None) -> Test | None:
        """A surviving test that does what this one did, and makes these checks of it, or all."""
        wanted = _real(test) if claims is None else claims
        work = own_terms(test) if claims is None else _leading_to(claims[0])
        written = [term for term in work & terms(test.node.body, *(r.values for r in test.rows)) if _is_plain(term)]
        for path in self._files(test, written):
            module = self.head.sketch(path)
            scored = [(_mentions(written, found.source), found) for found in (outline(module) if module else ())]
            for score, found in sorted(scored, key=lambda item: -item[0])[:_MOST_TESTS]:
                if score < 0.5:
                    break
                twin = read(found)
                if (claims is None or twin.title != test.title) and _is_twin(twin, test, wanted, work):
                    return twin
        return None

    def _files(self, test: Test, written: list[str]) -> list[str]:
        if self._texts is None:
            paths = [path for path in self.head.test_code if not self.change.config.ignore.match(path)]
            self.head.files.load(paths)
            self._texts = {path: self.head.text(path) for path in paths}
        extension = posixpath.splitext(test.path)[1][-2:]
        telling = sorted(written, key=lambda term: (-len(term), term))[:8] or [test.name]
        others = [path for path in self._texts if path.endswith(extension) and path != test.path]
        scored = sorted((-_mentions(telling, self._texts[path]), path) for path in others) if telling else []
        return [test.path, *(path for score, path in scored[:_MOST_FILES] if -score >= 0.85)]


def _is_twin(twin: Test, test: Test, wanted: list[Claim], work: set[str]) -> bool:
    if not stands_for(twin, test):
        return False
    made = [claim for claim in claims_of(twin) if claim.is_live]
    same_place = twin.path == test.path and twin.groups != test.groups  # as contexts that differ only in set-up are
    if title_words(twin) == title_words(test) and len(made) >= len(wanted) and not same_place:
        return share(words_in(work), words_in(own_terms(twin))) >= 0.75
    covered = all(
        is_covered(old, made) or any(old.is_about(n) and old.demand == n.demand for n in made) for old in wanted
    )
    whole = len(wanted) > 1 or work == own_terms(test)
    covered = covered if whole else any(new.key == wanted[0].key for new in made)
    same_data = not whole or (_data(test) <= own_terms(twin) | _data(twin))
    return covered and same_data and share(work, own_terms(twin)) >= _SAME_WORK


def _leading_to(claim: Claim) -> set[str]:
    """The terms of a check, and of what its test does before it."""
    done = (action.node for action in claim.test.actions[: claim.check.after] if action.entry)
    return claim.terms | terms(*(node.kids[1] if node.kind == Kind.ASSIGN else node for node in done))


def _data(test: Test) -> set[str]:
    """The values that a test feeds in, and the types that it declares. A twin has them all."""
    types = {node.kids[0].text for node in test.node.body.walk() if node.kind == Kind.NAME and node.kids}
    values = {node.text for node in test.node.body.walk() if node.kind in (Kind.STRING, Kind.NUMBER)}
    return types | (values & own_terms(test))


def _is_plain(term: str) -> bool:
    """Whether a name or value is sure to stand in the source as it is."""
    return re.fullmatch(r"[^\\\n\t'\"`]{2,200}", term) is not None


def _mentions(terms: list[str], text: str) -> float:
    return sum(term in text for term in terms) / len(terms) if terms else 1
