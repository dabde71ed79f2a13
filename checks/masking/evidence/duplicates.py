"""Evidence that a test which still runs makes the lost check. The head is searched by text, to parse little."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import chain

from checks.core.finding import Location
from checks.core.roles import Role
from checks.core.text import lines_of
from checks.masking.evidence.evidence import Evidence
from checks.masking.evidence.gone import imports_of
from checks.masking.losses.loss import Loss
from checks.masking.matching.claim import Claim, Profile
from checks.masking.matching.implication import Pool
from checks.masking.matching.where import leaves_collection
from checks.masking.terms import has_effect, names_a_value, terms, work_of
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


class _TextSearch:
    """Many losses search the same texts for mostly the same terms, so each term is sought once."""

    def __init__(self, texts: list[str]) -> None:
        self._holders = cache(lambda term: [at for at, text in enumerate(texts) if term in text])

    def holding(self, terms: list[str], share: float) -> list[int]:
        """The positions of the texts that hold such a share of the terms, those with the most first."""
        terms = terms or [""]
        held = Counter(chain.from_iterable(map(self._holders, terms)))
        likely = sorted(at for at, count in held.items() if count / len(terms) >= share)
        return sorted(likely, key=held.__getitem__, reverse=True)


class Duplicates:
    def __init__(self, base: Project, head: Project, paths: list[str]) -> None:
        """`paths` are the head's files of test code to search."""
        self._base, self._head = base, head
        self._paths = sorted(paths)
        self._searches = 0
        self._outlines: dict[str, tuple[list[DeclaredTest], _TextSearch]] = {}
        self._read: dict[tuple[str, int], tuple[Profile, Pool]] = {}

    def evidence(self, loss: Loss) -> Evidence | None:
        self._searches += 1
        before, after, old = loss.before, loss.after, loss.old
        if before is None or self._searches > _MOST_SEARCHES:
            return None
        found: Iterator[Profile] = iter(())
        if after is None:
            found = (it for it, pool in self._candidates(before, before.terms) if self._repeats_test(it, pool, before))
        elif old is not None and (after.own_claims or not old.check.entry):  # an emptied test is no tidier
            others = (it for it, _ in self._candidates(before, _leading_to(old), is_near=True))
            found = (it for it in others if it.test.title != after.test.title and self._repeats_check(it, old))
        other = next(found, None)
        return Evidence(f"{other.test.title} checks the same.", Location(*other.test.place)) if other else None

    def _repeats_test(self, other: Profile, pool: Pool, before: Profile) -> bool:
        """It has the same set-up, takes the same steps and makes every check. It may go on from there."""
        if not _may_stand_for(other, before) or not before.all_terms - before.variables <= other.all_terms:
            return False
        was, now = _origins(before, self._base), _origins(other, self._head)
        if any(now.get(name, origin) != origin for name, origin in was.items()):
            return False  # it tests a namesake from another module
        had, has = _work(before), _work(other)
        does_all = had in has if other.test.rows[1:] else has.startswith(had)  # each row starts anew
        makes_all = all(pool.cover(old, lambda _: True) for old in before.own_claims)
        return does_all and makes_all and _definitions(before) <= _definitions(other)

    def _repeats_check(self, other: Profile, old: Claim) -> bool:
        """Letter for letter: two checks that only the model takes for one, as with `:key` and `"key"`, are not."""
        same = (new for new in other.claims if new.key == old.key and implies(old.where, new.where))
        return _may_stand_for(other, old.profile) and any(
            (_leading_to(new), _steps(new)) == (_leading_to(old), _steps(old))
            and _text(new, self._head) == _text(old, self._base)
            for new in same
        )

    def _candidates(self, before: Profile, work: set[str], is_near: bool = False) -> Iterator[tuple[Profile, Pool]]:
        """With `is_near`, only the tests of its own file: those of another have their own set-up."""
        in_rows = terms(*(row.values for row in before.test.rows[:_MOST_SEARCHES]))
        written = [
            term for term in (work & before.written_terms) | (work & in_rows) if _STANDS_AS_IT_IS.fullmatch(term)
        ]
        for path in [before.test.path] if is_near else self._files(before, written):
            if path not in self._outlines:
                module = self._head.partial_module(path)
                tests = outline(module) if module else []
                self._outlines[path] = tests, _TextSearch([found.source for found in tests])
            tests, sources = self._outlines[path]
            yield from (self._profile(tests[at]) for at in sources.holding(written, _LIKELY_TEST)[:_MOST_TESTS])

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
        likely = (self._paths[at] for at in self._texts.holding(telling, _LIKELY_FILE))
        yield from [path for path in likely if path.endswith(ending) and path != own][:_MOST_FILES]

    @cached_property
    def _texts(self) -> _TextSearch:
        self._head.files.load(self._paths)
        return _TextSearch([self._head.text(path) for path in self._paths])


def _may_stand_for(other: Profile, before: Profile) -> bool:
    """Groups of one file that hold tests of one name differ in their set-up."""
    was, now = before.test, other.test
    is_sibling = (was.path, was.name) == (now.path, now.name) and was.groups != now.groups
    return implies(before.counts, other.counts) and not leaves_collection(was.path, now.path) and not is_sibling


def _origins(profile: Profile, project: Project) -> dict[str, str]:
    """The product's file, or the package, that each of the names which a test works with comes from."""
    origins = {}
    for node in imports_of(profile, project):
        path = project.imported(node.text, profile.test.path)
        if path and project.role(path) is Role.PRODUCT:
            origins[node.bound_name] = path
        elif not path and node.bound_name in profile.terms and not node.text.startswith("."):
            origins[node.bound_name] = node.text
    return origins


def _text(claim: Claim, project: Project) -> list[str]:
    path, first, last = claim.check.place
    return " ".join(lines_of(project.text(path))[first - 1 : last]).split()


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


def _work(profile: Profile) -> str:
    """What its hooks and its own lines do, but for giving a name to what a check then looks at."""
    subjects = "\n".join(claim.subject for claim in profile.own_claims)
    steps = ((show(work_of(it)), names_a_value(it)) for it in profile.test.actions if has_effect(it))
    return "".join(f"{step}\n" for step, is_named in steps if not (is_named and step in subjects))


def _definitions(profile: Profile) -> set[str]:
    """The functions and classes that it defines, and the types that it declares."""
    body = profile.test.node.body
    types = {node.declared_type.text for node in body.walk() if node.kind == Kind.NAME and node.kids}
    return types | {show(node) for node in body.kids if node.kind in (Kind.FUNCTION, Kind.CLASS)}
