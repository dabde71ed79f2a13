"""Looking for what a test lost among all the tests that survive."""

import posixpath
import re
from functools import cached_property

from checks.core.change import Change
from checks.masking.compare.claim import Claim, claims_of, is_covered, real_claims
from checks.masking.compare.marks import is_collected
from checks.masking.pairing import title_words
from checks.masking.vocabulary import own_terms, share, terms, words_in
from checks.suite.condition import implies
from checks.suite.model import Check, Test
from checks.suite.outline import DeclaredTest, outline
from checks.suite.project import Project
from checks.suite.reading import read
from checks.syntax.node import Kind

_SAME_WORK = 0.9  # the share of a test's names and values that its twin must have
_SAME_WORDS = 0.75  # the share of their words that a namesake must have
_LIKELY_FILE = 0.85  # the share of its longest terms that a file must hold, to be parsed
_LIKELY_TEST = 0.5  # the share of its terms that a test must hold, to be read
_MOST_FILES = 6
_MOST_TESTS = 12


def _stands_for(twin: Test, test: Test) -> bool:
    return implies(test.counts, twin.counts) and (is_collected(twin.path) or not is_collected(test.path))


class _Candidate:
    """A test at the head. Many losses look at the same ones, so what they ask of it is worked out once."""

    def __init__(self, found: DeclaredTest) -> None:
        self.found = found
        self.source = found.source

    @cached_property
    def test(self) -> Test:
        return read(self.found)

    @cached_property
    def claims(self) -> list[Claim]:
        return [claim for claim in claims_of(self.test) if claim.is_live]

    @cached_property
    def terms(self) -> set[str]:
        return own_terms(self.test)


class _Sought:
    """What a twin has to do: all that a deleted test did, or what led to one lost check."""

    def __init__(self, test: Test, check: Check | None) -> None:
        self.test = test
        self.is_one_check = check is not None
        self.claims = [Claim(check, test)] if check else real_claims(test)
        self.work = _leading_to(self.claims[0]) if check else own_terms(test)
        self.is_whole = len(self.claims) > 1 or self.work == own_terms(test)
        in_source = terms(test.node.body, *(row.values for row in test.rows))
        self.written = [term for term in self.work & in_source if _is_plain(term)]

    def is_met_by(self, candidate: _Candidate) -> bool:
        test, twin, made = self.test, candidate.test, candidate.claims
        if (self.is_one_check and twin.title == test.title) or not _stands_for(twin, test):
            return False
        same_place = twin.path == test.path and twin.groups != test.groups  # as contexts that differ only in set-up are
        if title_words(twin) == title_words(test) and len(made) >= len(self.claims) and not same_place:
            return share(words_in(self.work), words_in(candidate.terms)) >= _SAME_WORDS
        if share(self.work, candidate.terms) < _SAME_WORK:
            return False
        if not self.is_whole:
            return any(new.key == self.claims[0].key for new in made)
        return all(_is_made(old, made) for old in self.claims) and _data(test) <= candidate.terms | _data(twin)


class Twins:
    """The suite at the head, searched by text first so that few files are parsed."""

    def __init__(self, change: Change, head: Project) -> None:
        self.change = change
        self.head = head
        self._candidates: dict[str, list[_Candidate]] = {}

    def exist_for(self, test: Test, check: Check | None) -> bool:
        """Whether a surviving test does what this one did, and makes this check of it, or all."""
        sought = _Sought(test, check)
        for path in self._files(test, sought.written):
            scored = [(_mentions(sought.written, candidate.source), candidate) for candidate in self._in(path)]
            likeliest = sorted(scored, key=lambda item: -item[0])[:_MOST_TESTS]
            if any(score >= _LIKELY_TEST and sought.is_met_by(candidate) for score, candidate in likeliest):
                return True
        return False

    def _in(self, path: str) -> list[_Candidate]:
        if path not in self._candidates:
            module = self.head.partial_module(path)
            self._candidates[path] = [_Candidate(found) for found in outline(module)] if module else []
        return self._candidates[path]

    @cached_property
    def _texts(self) -> dict[str, str]:
        paths = [path for path in self.head.test_code if not self.change.config.ignore.match(path)]
        self.head.files.load(paths)
        return {path: self.head.text(path) for path in paths}

    def _files(self, test: Test, written: list[str]) -> list[str]:
        extension = posixpath.splitext(test.path)[1][-2:]
        telling = sorted(written, key=lambda term: (-len(term), term))[:8] or [test.name]
        others = [path for path in self._texts if path.endswith(extension) and path != test.path]
        scored = sorted((-_mentions(telling, self._texts[path]), path) for path in others) if telling else []
        return [test.path, *(path for score, path in scored[:_MOST_FILES] if -score >= _LIKELY_FILE)]


def _is_made(old: Claim, made: list[Claim]) -> bool:
    return is_covered(old, made) or any(old.is_about(new) and old.demand == new.demand for new in made)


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
