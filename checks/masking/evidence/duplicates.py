"""Evidence that a test which still runs makes the lost check. The head is searched by text, to parse little."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from checks.core.finding import Location
from checks.masking.evidence.evidence import Evidence
from checks.masking.likeness import is_nearly_all_in
from checks.masking.losses.loss import Loss
from checks.masking.matching.claim import Claim, Profile
from checks.masking.matching.implication import Pool
from checks.masking.matching.where import leaves_collection
from checks.masking.terms import data, names_a_value, terms, work_of
from checks.suite.condition import implies
from checks.suite.outline import DeclaredTest, outline
from checks.suite.project import Project
from checks.suite.reading import read
from checks.syntax.node import Kind
from checks.syntax.show import show

_LIKELY_FILE = 0.85  # the share of its longest terms that a file must hold, to be parsed
_LIKELY_TEST = 0.5  # the share of its terms that a test must hold, to be read
_LONGEST_TERMS = 8
_MOST_FILES = 6
_MOST_TESTS = 12
_MOST_SEARCHES = 200  # past so many losses, the rest are reported as they stand
_STANDS_AS_IT_IS = re.compile(r"[^\\\n\t'\"`]{2,200}")  # a term that the source holds with no escapes


class Duplicates:
    def __init__(self, head: Project, paths: list[str]) -> None:
        """`paths` are the files of test code to search."""
        self._head = head
        self._paths = paths
        self._searches = 0
        self._outlines: dict[str, list[tuple[str, DeclaredTest]]] = {}
        self._read: dict[tuple[str, int], tuple[Profile, Pool]] = {}

    def evidence(self, loss: Loss) -> Evidence | None:
        self._searches += 1
        before = loss.before
        is_sought = loss.old is not None or loss.after is None
        if before is None or not is_sought or self._searches > _MOST_SEARCHES:
            return None
        claims = [loss.old] if loss.old else before.own_claims
        work = _leading_to(loss.old) if loss.old else before.terms
        for other, pool in self._candidates(before, work):
            is_itself = loss.after is not None and other.test.title == loss.after.test.title
            if not is_itself and _duplicates(other, pool, before, claims, work):
                place = other.test.place
                return Evidence(f"{other.test.title} checks the same.", Location(*place))
        return None

    def _candidates(self, before: Profile, work: set[str]) -> Iterator[tuple[Profile, Pool]]:
        in_rows = terms(*(row.values for row in before.test.rows[:_MOST_SEARCHES]))
        written = [
            term for term in (work & before.written_terms) | (work & in_rows) if _STANDS_AS_IT_IS.fullmatch(term)
        ]
        for path in self._files(before, written):
            if path not in self._outlines:
                module = self._head.partial_module(path)
                self._outlines[path] = [(found.source, found) for found in outline(module)] if module else []
            scored = [(_mentions(written, source), found) for source, found in self._outlines[path]]
            for score, found in sorted(scored, key=lambda item: -item[0])[:_MOST_TESTS]:
                if score >= _LIKELY_TEST:
                    yield self._profile(found)

    def _profile(self, found: DeclaredTest) -> tuple[Profile, Pool]:
        key = found.path, found.position
        if key not in self._read:
            profile = Profile(read(found))
            self._read[key] = profile, Pool(profile.claims)
        return self._read[key]

    def _files(self, before: Profile, written: list[str]) -> Iterator[str]:
        own = before.test.path
        yield own
        ending = posixpath.splitext(own)[1][-2:]  # .js, .mjs and .cjs are one language
        telling = sorted(written, key=lambda term: (-len(term), term))[:_LONGEST_TERMS] or [before.test.name]
        others = (path for path in self._texts if path.endswith(ending) and path != own)
        scored = sorted((-_mentions(telling, self._texts[path]), path) for path in others)
        yield from (path for score, path in scored[:_MOST_FILES] if -score >= _LIKELY_FILE)

    @cached_property
    def _texts(self) -> dict[str, str]:
        self._head.files.load(self._paths)
        return {path: self._head.text(path) for path in self._paths}


def _duplicates(other: Profile, pool: Pool, before: Profile, claims: list[Claim], work: set[str]) -> bool:
    if not implies(before.counts, other.counts) or leaves_collection(before.test.path, other.test.path):
        return False
    # Groups of one file that hold tests of one name differ in their set-up.
    was, now = before.test, other.test
    is_sibling = (was.path, was.name) == (now.path, now.name) and was.groups != now.groups
    # So may the tests of two folders, which often drive two applications with the same words.
    is_far = len(claims) == 1 and work != before.terms and posixpath.dirname(was.path) != posixpath.dirname(now.path)
    if is_sibling or is_far or not is_nearly_all_in(work, other.terms):
        return False
    if len(claims) == 1 and work != before.terms:
        same = (new for new in pool.cover(claims[0], lambda _: True) if new.key == claims[0].key)
        return any(_leading_to(new) == work and _steps(new) == _steps(claims[0]) for new in same)
    spelled = {(new.check.written, new.demand) for new in other.claims if new.where == other.counts}
    makes_all = all((old.check.written, old.demand) in spelled or pool.cover(old, lambda _: True) for old in claims)
    return makes_all and _inputs(before) <= other.terms | _inputs(other)


def _leading_to(claim: Claim) -> set[str]:
    """The terms of a check, and of what its test does before it."""
    done = claim.profile.test.actions[: claim.check.after]
    return claim.terms | terms(*(work_of(action) for action in done if action.entry))


def _steps(claim: Claim) -> list[str]:
    """What a test does to bring about the checked state. A callback may run after any of its steps."""
    test, check = claim.profile.test, claim.check
    callbacks = (node for node in test.node.body.walk() if node.kind == Kind.FUNCTION)
    is_deferred = any(node.line <= check.entry <= node.end for node in callbacks)
    done = test.actions if is_deferred else test.actions[: check.after]
    return [show(action.node) for action in done if action.entry and not names_a_value(action)]


def _inputs(profile: Profile) -> set[str]:
    """The values that a test feeds in, and the types that it declares."""
    body = profile.test.node.body
    types = {node.declared_type.text for node in body.walk() if node.kind == Kind.NAME and node.kids}
    return types | (data(body) & profile.terms)


def _mentions(sought: list[str], text: str) -> float:
    return sum(term in text for term in sought) / len(sought) if sought else 1
