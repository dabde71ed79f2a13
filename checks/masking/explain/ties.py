"""How closely an edit to the product bears on a loss.

Every sign here is a heuristic. One that is too generous turns an error into a warning, so measure a change on labelled
history, as docs/accuracy.md describes.
"""

from enum import IntEnum
from functools import cached_property

from checks.core.conventions import is_known
from checks.masking.explain.facts import Facts
from checks.masking.explain.product import Edit
from checks.masking.explain.reach import Link, is_test_of
from checks.masking.explain.reverts import Revert
from checks.masking.loss import Harm, Loss
from checks.masking.vocabulary import COMMON, check_terms, own_terms, used_terms, words_in
from checks.suite.model import Accepts
from checks.syntax.node import Kind
from checks.syntax.show import show

_MOST_EDITS = 300
_SHORT_NAME = 3  # a name of at most so many letters may be in a test and in the product by chance
_SHORT_PART = 5  # the same for one that is only a part of a longer name or text


class Tie(IntEnum):
    NONE = 0
    PLAUSIBLE = 1  # the finding only warns
    SURE = 2  # there is no finding


def closest_edit(facts: Facts, loss: Loss, lost: set[str], behaviour_moved: bool) -> tuple[Tie, Edit | None]:
    """The first edit with the strongest tie.

    `lost` are the names and values that went with the loss. `behaviour_moved` says that expected values changed too.
    """
    signs = _Signs(facts, loss, lost, behaviour_moved)
    best: tuple[Tie, Edit | None] = Tie.NONE, None
    for edit in facts.product().edits[:_MOST_EDITS]:
        tie = signs.tie(edit)
        if tie is Tie.SURE:
            return tie, edit
        if tie > best[0]:
            best = tie, edit
    return best


class _Signs:
    """One loss, held against each edit in turn."""

    def __init__(self, facts: Facts, loss: Loss, lost: set[str], behaviour_moved: bool) -> None:
        assert loss.before is not None
        self.facts = facts
        self.loss = loss
        self.test = loss.before
        self.behaviour_moved = behaviour_moved
        self.used = used_terms(self.test)
        self.telling = _uncommon(lost - own_terms(loss.after) if loss.after else lost)

    def tie(self, edit: Edit) -> Tie:
        named = self._named_in(edit)
        link = self._link(edit)
        near = link is Link.SEEN or self._is_beside(edit)
        vanished = named & self.facts.product().vanished
        if vanished and (near or any(len(term) > _SHORT_NAME for term in named)):
            return Tie.SURE
        if near:
            plausible = bool(named) or self._may_follow_output or self._fits(edit)
        else:  # a whole test often goes with a branch deep inside, which no search by name can tie to it
            plausible = link is Link.UNKNOWN and (self._may_follow_output or (edit.shrunk and self.loss.after is None))
        undone = not plausible and any(revert.is_whole for revert in self._reverts(edit))
        return Tie.PLAUSIBLE if plausible or undone else Tie.NONE

    def _named_in(self, edit: Edit) -> set[str]:
        """The names and values that both the edit and the loss take away."""
        removed = _uncommon(edit.removed)
        inside = (token for token in removed if len(token) > _SHORT_PART)
        return self.telling & removed or {token for token in inside if any(token in term for term in self.telling)}

    def _link(self, edit: Edit) -> Link:
        """An edit that only adds code cannot be why a check is simply dropped, so no way to it is sought."""
        may_matter = edit.removed or Kind.THROW in edit.added or self.loss.successor or self.behaviour_moved
        return self.facts.reach.between(self.used, edit) if may_matter else Link.NONE

    def _is_beside(self, edit: Edit) -> bool:
        """A test named after a file is taken to reach all of it, unless it is seen to call something else there."""
        path, owner = edit.unit.path, edit.unit.owner
        if not is_known(path):  # a page, a template or a table of data, which no test calls by name
            shared = words_in(self.used) & words_in(edit.removed | edit.added) - COMMON
            return bool(shared) or is_test_of(self.test.path, path)
        if not is_test_of(self.test.path, path):
            return False
        calls_there = (self.facts.reach.functions_of(path) - COMMON) & self.used
        return not calls_there or bool(owner and owner in self.used)

    @cached_property
    def _may_follow_output(self) -> bool:
        """Whether the loss is as much a change of expected value: a shorter text, the opposite answer, another row."""
        old, new = self.loss.check, self.loss.successor
        if old is None or new is None or old.accepts is not new.accepts:
            return False
        same_value = show(old.expected) == show(new.expected)
        text = old.accepts in (Accepts.SUBSET, Accepts.PATTERN) and old.how == new.how
        message = old.accepts is Accepts.RAISES and new.qualifier is not None and same_value
        flipped = old.negated != new.negated and same_value
        return text or message or flipped or self.loss.row is not None

    def _fits(self, edit: Edit) -> bool:
        """Whether an edit that the test reaches is of a kind to cause this loss."""
        if self._follows_added_words(edit) or self._loses_same_words(edit):
            return True
        if self.loss.harm is Harm.WEAKENED:  # a looser check is what hiding a fault looks like, so it needs more
            called = self.loss.check is not None and edit.unit.name in check_terms(self.loss.check)
            return called and bool(edit.removed) and self.behaviour_moved
        return edit.shrunk or self.behaviour_moved or self._now_refuses(edit) or bool(self._reverts(edit))

    def _follows_added_words(self, edit: Edit) -> bool:
        """The check in the lost one's place speaks of what the edit adds."""
        successor = self.loss.successor
        gained = check_terms(successor) - own_terms(self.test) if successor else set()
        return bool((words_in(gained) - COMMON) & words_in(edit.added))

    def _loses_same_words(self, edit: Edit) -> bool:
        said = words_in(self.telling if self.loss.after else [*self.telling, self.test.name]) - COMMON
        return bool(said & (words_in(_uncommon(edit.removed)) - words_in(edit.added)))

    def _now_refuses(self, edit: Edit) -> bool:
        """The product now throws over what the test did."""
        return Kind.THROW in edit.added and bool(words_in(edit.added) & words_in(self.telling) - COMMON)

    def _reverts(self, edit: Edit) -> list[Revert]:
        """The reverted commits that touched both the test and the edited code."""
        paths = {self.test.place.path, edit.unit.path}
        return [revert for revert in self.facts.reverts() if paths <= revert.paths]


def _uncommon(terms: set[str] | frozenset[str]) -> set[str]:
    return {term for term in terms if term.lower() not in COMMON}
