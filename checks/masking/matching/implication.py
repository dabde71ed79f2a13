"""Whether checks of the head make a check of the base needless: the same subject, and no more values accepted."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from itertools import islice

from checks.masking.matching.claim import Claim
from checks.masking.matching.ranks import Strictness, is_absence, is_empty, is_spelled_out, is_stand_in
from checks.masking.matching.strictness import keeps_text, strictness
from checks.masking.matching.subjects import path_of
from checks.masking.matching.where import Extent, extent, leaves_collection
from checks.suite.condition import ALWAYS, either, possible
from checks.suite.manner import loses_fraction
from checks.suite.model import Accepts
from checks.syntax.node import EMPTY, Kind

_MESSAGE = re.compile(r"str\(\w+(\.value|\.exception)?\)|\w+(\.\w+)?\.([mM]essage|getMessage\(\)|args\[0\])")
_MOST_ALIKE = 50  # of the checks under one key, only so many are tried


def implies(new: Claim, old: Claim) -> bool:
    """Whether the old check passes whenever the new one does."""
    if new.key == old.key:
        return True
    if new.cannot_fail:
        return False
    if new.is_exact and (new.subject, new.demand.expected) == (old.demand.expected, old.subject):
        return old.is_exact
    if new.is_exact and old.is_exact and old.unwrapped == (new.subject, new.demand.expected):
        return True  # `a == b` implies `set(a) == set(b)`
    if new.check.accepts is Accepts.RAISES and not new.check.negated and is_about_message(old):
        return not old.is_exact and keeps_text(old.check.expected, new.check.qualifier)
    if new.path == old.path:
        return _accepts_no_more(new, old)
    if old.is_within(new):
        return _whole_implies(new, old)
    if new.path == (*old.path, "#") and new.is_exact and old.is_exact:
        return (new.demand.expected, old.demand.expected) == ("0", '""')
    # Looking inside a value shows that it is there. A loop over its items passes when there are none.
    looks_inside = new.is_within(old) and new.path[len(old.path)] != "_"
    looks_inside &= old.check.how == "defined" or new.path[:-1] != old.path or not is_empty(new.check)
    return looks_inside and old.check.accepts is Accepts.PRESENCE and not (old.check.negated or new.check.negated)


def _whole_implies(new: Claim, old: Claim) -> bool:
    """Whether a check of a whole value implies one of a part."""
    steps, whole = old.path[len(new.path) :], new.check.expected or EMPTY
    step = steps[0]
    if is_spelled_out(whole) and path_of(old.check.expected or EMPTY) == (*path_of(whole), *steps):
        return new.is_exact and old.is_exact  # `found[i] == [1, 2][i]`
    if step == "#" and old.is_exact and whole.kind == Kind.LIST:
        return new.is_exact and old.demand.expected == str(len(whole.kids))
    if new.check.accepts is Accepts.SUBSET and new.check.negated:  # a key that is not there has no value
        return new.demand.expected == f'"{step}"' and (is_absence(old.check) or is_empty(old.check))
    if (part := new.parts.get(step)) is not None:
        return implies(part, old)
    is_field = step != "#" and not step.endswith(")")
    if is_field and whole.kind in (Kind.LIST, Kind.MAP) and not is_absence(old.check):
        return False  # the whole no longer has it
    # Equality fixes the fields that the whole does not name, but not what the methods of an object answer.
    return new.is_exact and not is_stand_in(whole) and (not step.endswith(")") or is_spelled_out(whole))


def is_about_message(claim: Claim) -> bool:
    """Whether it checks the text of an error that another check has caught."""
    return not claim.check.negated and _MESSAGE.fullmatch(claim.check.written) is not None


def _accepts_no_more(new: Claim, old: Claim) -> bool:
    if new.is_exact and old.check.accepts is Accepts.EXACT and old.check.negated:
        return new.demand.expected != old.demand.expected and old.check.how != "with"  # a mock has many calls
    if Accepts.CUSTOM in (new.check.accepts, old.check.accepts):
        return False
    is_comparable = new.is_exact or new.check.negated == old.check.negated
    return is_comparable and strictness(old.check, new.check) is Strictness.KEPT


class Pool:
    """Checks of the head, filed by their subjects, so that those which may imply a given one are found at once."""

    def __init__(self, claims: Iterable[Claim], most_related: int = _MOST_ALIKE) -> None:
        """Of the checks that are filed under one subject, and are not the very same, `most_related` are tried."""
        self._most_related = most_related
        self._filed: dict[Hashable, list[Claim]] = defaultdict(list)
        for claim in claims:
            owners = (("inside", claim.path[:depth]) for depth in range(1, len(claim.path)))
            sides = (claim.subject, claim.demand.expected)
            for key in (claim.key, claim.path, claim.demand.expected, sides, claim.check.accepts, *owners):
                self._filed[key].append(claim)

    def keeps(self, old: Claim, is_usable: Callable[[Claim], bool]) -> bool:
        """Whether there is a `cover`. The very same check, made everywhere, settles that at once."""
        same = (new for new in islice(self._filed.get(old.key, ()), _MOST_ALIKE) if new.where == ALWAYS)
        return any(is_usable(new) and _may_stand_for(new, old) for new in same) or bool(self.cover(old, is_usable))

    def cover(self, old: Claim, is_usable: Callable[[Claim], bool]) -> list[Claim]:
        """The checks that imply an old one, alone or field by field, and together count wherever it did."""
        near = [new for new in self._near(old) if is_usable(new) and _may_stand_for(new, old)]
        found = [new for new in near if implies(new, old)] or _both_bounds(near, old)
        if found:
            same_guards = any(new.profile.counts == old.profile.counts and _has_guards_of(new, old) for new in found)
            where = either(*(new.where for new in found))
            return found if same_guards or extent(old.where, where) is not Extent.NARROWER else []
        if old.is_exact and any(new.path == old.path and _replaces_whole(new) for new in near):
            return []
        for part in old.parts.values():
            if not (of_part := self.cover(part, is_usable)):
                return []
            found += of_part
        return found

    def _near(self, old: Claim) -> Iterable[Claim]:
        keys: list[Hashable] = [old.path[:depth] for depth in range(len(old.path), 0, -1)]
        keys += [old.subject, old.unwrapped, (*old.path, "#")] if old.is_exact else []
        keys += [("inside", old.path)] if old.check.accepts is Accepts.PRESENCE else []
        keys += [Accepts.RAISES] if is_about_message(old) else []
        related = (new for key in keys for new in islice(self._filed.get(key, ()), self._most_related))
        return dict.fromkeys((*islice(self._filed.get(old.key, ()), _MOST_ALIKE), *related))


def _both_bounds(near: list[Claim], old: Claim) -> list[Claim]:
    """`2 <= x <= 2` says that `x == 2`."""
    bounds = {new.check.how: new for new in near if (new.path, new.demand.expected) == (old.path, old.demand.expected)}
    low, high = bounds.get(">="), bounds.get("<=")
    return [low, high] if old.is_exact and low and high and low.where == high.where else []


def _replaces_whole(new: Claim) -> bool:
    """A partial match lets other fields through, and another whole is another expectation, whatever they share."""
    return new.check.accepts is Accepts.SUBSET or new.is_exact


def _may_stand_for(new: Claim, old: Claim) -> bool:
    is_collected = not leaves_collection(old.profile.test.path, new.profile.test.path)
    return possible(new.where) and is_collected and not loses_fraction(old.check, new.check)


def _has_guards_of(new: Claim, old: Claim) -> bool:
    """The same guards, over other values."""
    return bool(old.check.guards) and new.check.guards == old.check.guards
