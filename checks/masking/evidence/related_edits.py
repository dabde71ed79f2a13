"""Evidence that an edit to the product reaches what was lost. A word that the two share is not enough."""

import posixpath
from collections.abc import Callable, Iterator, Set
from functools import cached_property

from checks.core.conventions import is_known
from checks.masking.evidence.evidence import Evidence
from checks.masking.likeness import is_short, is_telling
from checks.masking.losses.loss import Loss
from checks.masking.matching.claim import Claim
from checks.masking.matching.subjects import stands_in
from checks.masking.product.callers import Callers, is_test_of, own_names
from checks.masking.product.definitions import CONTROL
from checks.masking.product.edits import Edit, ProductChange
from checks.masking.terms import COMMON, has_effect, names_a_value, terms, words_in
from checks.suite.model import Accepts
from checks.syntax.node import Kind

_MOST_STEPS = 200  # before a check, that are taken to bear on it
_RAISING = {Kind.THROW, "panic", "panic!"}


def lost_terms(loss: Loss) -> set[str]:
    """The names and values that went with a loss, and that its test no longer has."""
    assert loss.before is not None
    if loss.row is not None:
        lost = terms(loss.row)
    elif loss.old is not None:
        lost = loss.old.terms | terms(*(it.node for it in loss.old.step if not names_a_value(it)))
    else:
        written = loss.before.written_terms - loss.before.variables
        lost = {term for term in loss.before.terms | written if not term.isdigit()}
    if loss.after and (loss.old or loss.row):
        lost = lost - loss.after.terms - loss.after.written_terms
    return {term for term in lost if term.lower() not in COMMON}


def lost_claims(loss: Loss) -> list[Claim]:
    return [loss.old] if loss.old else loss.before.own_claims if loss.before and loss.after is None else []


def members_of(claim: Claim) -> set[str]:
    """The fields, keys and mocked methods that a check looks at. Its inputs are none."""
    patched = (patch.name for patch in claim.profile.test.patches if patch.name in claim.terms)
    return {*filter(str.isidentifier, claim.path[1:]), *patched} - COMMON


class RelatedEdits:
    """One loss, held against the edits to the product."""

    def __init__(self, loss: Loss, product: ProductChange, callers: Callers) -> None:
        assert loss.before is not None
        self._loss = loss
        self._before = loss.before
        self._product = product
        self._edits = product.edits
        self._callers = callers

    def value_gone(self) -> Evidence | None:
        """A value that merely makes way for another is not gone: that is how a defect looks."""
        lost = lost_terms(self._loss) & self._product.vanished
        return self._taken_out(lambda it: it.removed & lost if it.is_cut or not it.added else set())

    def subject_cut(self, test_file: str) -> Evidence | None:
        """Code that is only rewritten explains no removal. `test_file` is the text of the test's file at the head."""
        is_reworked = not self._only_loses_a_check  # otherwise nothing in the test says why, so the edit has to be near
        telling = [
            edit
            for edit in self._old_edits
            if (is_reworked and _changes_course(edit))
            or ((edit.is_cut or _changes_course(edit) or self._may_relax(edit)) and self._is_near(edit, test_file))
        ]
        if edit := self._first_reached(telling):
            return alters(edit, "which it exercises")
        # What goes may lie so deep inside that no search by name gets there. Then it has to be what the test spoke of.
        said = words_in(lost_terms(self._loss)).union(self._before.title_words if is_reworked else ()) - COMMON
        deep = (it for it in self._old_edits if it.is_cut and said & (words_in(it.removed) - words_in(it.added)))
        return alters(next(filter(self._may_reach, deep), None), "which it may reach")

    def replaced(self) -> Evidence | None:
        """What it used leaves code that is rewritten. Where only values are exchanged, it has to be a member."""
        old, after = self._loss.old, self._loss.after
        members = members_of(old) if old and not self._denies else set()
        if old and after:
            members |= {it.name for it in self._before.test.patches} - {it.name for it in after.test.patches}
        lost = {term for term in lost_terms(self._loss) if not is_short(term)} | members
        return self._taken_out(lambda it: it.removed & self._product.vanished & (members if it.is_exchange else lost))

    def subject_edited(self) -> Evidence | None:
        return alters(self._first_reached(self._old_edits), "which it exercises")

    def product_edited(self) -> Evidence | None:
        return alters(next(self.within_reach(), None), "which it may reach")

    def within_reach(self) -> Iterator[Edit]:
        return filter(self._may_reach, self._edits)

    def _taken_out(self, terms_in: Callable[[Edit], Set[str]]) -> Evidence | None:
        """The first edit within reach that takes out some of the terms.

        A short one may be anywhere by chance. So may a plain word in a script or a page, whose callers are not known.
        """
        for edit in self._edits:
            longest = max(sorted(terms_in(edit)), key=len, default="")
            is_chance = is_short(longest) or not (is_telling(longest) or is_known(edit.definition.path))
            if longest and (self._reaches(edit) if is_chance else self._may_reach(edit)):
                return Evidence(f"This change takes {longest!r} out of {edit.label}.", edit.location)
        return None

    def _may_relax(self, edit: Edit) -> bool:
        """A whole test of a refusal goes when what it names accepts more, and that may take more code, not less."""
        return self._loss.after is None and self._denies and bool(own_names(edit.definition) & self._used)

    @cached_property
    def _denies(self) -> bool:
        """Whether all that was lost asked for an error, or for something not to be so."""
        claims = lost_claims(self._loss)
        return bool(claims) and all(it.check.negated != (it.check.accepts is Accepts.RAISES) for it in claims)

    def _is_near(self, edit: Edit, test_file: str) -> bool:
        """Whether the test is named after the edited file, or calls the definition and knows where it lives."""
        definition = edit.definition
        test_path, folder = self._before.test.path, posixpath.dirname(definition.path)
        homes = (definition.owner, posixpath.basename(folder), posixpath.basename(definition.path).partition(".")[0])
        knows_home = posixpath.dirname(test_path) == folder or any(stands_in(home, test_file) for home in homes)
        return is_test_of(test_path, definition.path) or (knows_home and bool(own_names(definition) & self._used))

    @property
    def _only_loses_a_check(self) -> bool:
        after = self._loss.after
        if after is None or self._loss.old is None or self._loss.row is not None:
            return False
        had, has = (sum(it.test.holds(step.place) for step in it.test.actions) for it in (self._before, after))
        return after.terms <= self._before.terms and has >= had

    @property
    def _old_edits(self) -> list[Edit]:
        return [edit for edit in self._edits if not edit.is_new]

    def _first_reached(self, edits: list[Edit]) -> Edit | None:
        """Those that the test names come first, since they need no search."""
        named = (edit for edit in edits if own_names(edit.definition) & self._used)
        return next(named, None) or next(filter(self._reaches, edits), None)

    def _reaches(self, edit: Edit) -> bool:
        return self._callers.reaches(self._before.test.path, self._used, edit.definition)

    def _may_reach(self, edit: Edit) -> bool:
        return self._callers.may_reach(self._before.test.path, self._used, edit.definition)

    @cached_property
    def _used(self) -> set[str]:
        """The names that lead to the checked value: its own, and those of the steps that may have acted on it."""
        old = self._loss.old
        if old is None:
            return self._before.all_terms
        earlier = self._before.test.actions[max(old.check.after - _MOST_STEPS, 0) : old.check.after]
        steps = (action.node for action in earlier if has_effect(action))
        return old.terms | terms(*steps)


def _changes_course(edit: Edit) -> bool:
    """Whether it takes out a branch, or starts to raise."""
    return bool(CONTROL & edit.removed or _RAISING & edit.added)


def alters(edit: Edit | None, relation: str) -> Evidence | None:
    return None if edit is None else Evidence(f"This change also alters {edit.label}, {relation}.", edit.location)
