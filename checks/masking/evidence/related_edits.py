"""Evidence that an edit to the product reaches what was lost. A word that the two share is not enough."""

import posixpath
from collections.abc import Iterator
from functools import cached_property

from checks.masking.evidence.evidence import Evidence
from checks.masking.likeness import is_short
from checks.masking.losses.loss import Loss
from checks.masking.matching.subjects import stands_in
from checks.masking.product.callers import Callers, is_test_of, own_names
from checks.masking.product.definitions import CONTROL, ProductDefinition
from checks.masking.product.edits import Edit, ProductChange
from checks.masking.terms import COMMON, has_effect, names_a_value, terms, words_in
from checks.suite.model import Accepts, Check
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
        for edit in self._edits if lost else ():
            named = edit.removed & lost if edit.is_cut or not edit.added else set()
            longest = max(sorted(named), key=len, default="")
            if named and (self._reaches(edit) if is_short(longest) else self._may_reach(edit)):
                return Evidence(f"This change takes {longest!r} out of {edit.label}.", edit.location)
        return None

    def subject_cut(self, test_file: str) -> Evidence | None:
        """Code that is only rewritten explains no removal. `test_file` is the text of the test's file at the head."""
        cuts = [edit for edit in self._old_edits if edit.is_cut]
        raising = [edit for edit in self._old_edits if _RAISING & edit.added]
        branches = [edit for edit in cuts if CONTROL & edit.removed]
        said = words_in(lost_terms(self._loss))
        if self._only_loses_a_check:  # nothing in the test says why, so the edit has to be near
            raising, branches = [], []
        else:
            said.update(self._before.title_words)
        near = [edit for edit in self._old_edits if edit.is_cut or _RAISING & edit.added or self._may_relax(edit)]
        near = [edit for edit in near if self._is_near(edit.definition, test_file)]
        if edit := self._first_reached([*near, *branches, *raising]):
            return alters(edit, "which it exercises")
        # What goes may lie so deep inside that no search by name gets there. Then it has to be what the test spoke of.
        said -= COMMON
        deep = (edit for edit in cuts if said & (words_in(edit.removed) - words_in(edit.added)))
        return alters(next(filter(self._may_reach, deep), None), "which it may reach")

    def subject_edited(self) -> Evidence | None:
        return alters(self._first_reached(self._old_edits), "which it exercises")

    def product_edited(self) -> Evidence | None:
        return alters(next(self.within_reach(), None), "which it may reach")

    def within_reach(self) -> Iterator[Edit]:
        return filter(self._may_reach, self._edits)

    def _may_relax(self, edit: Edit) -> bool:
        """A whole test of a refusal goes when what it names accepts more, and that may take more code, not less."""
        claims = self._before.own_claims if self._loss.after is None else []
        refuses = (it.check.negated if it.check.how == "truthy" else _expects_error(it.check) for it in claims)
        return bool(claims) and all(refuses) and bool(own_names(edit.definition) & self._used)

    def _is_near(self, definition: ProductDefinition, test_file: str) -> bool:
        """Whether the test is named after a definition's file, or calls it by name and knows where it lives."""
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


def _expects_error(check: Check) -> bool:
    return check.accepts is Accepts.RAISES and not check.negated


def alters(edit: Edit | None, relation: str) -> Evidence | None:
    return None if edit is None else Evidence(f"This change also alters {edit.label}, {relation}.", edit.location)
