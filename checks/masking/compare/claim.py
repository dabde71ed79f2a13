"""A check made ready for comparing, and whether one check makes another needless."""

import re
from functools import cached_property
from itertools import accumulate

from checks.masking.compare.strength import Shift, is_fixed, keeps_text, shift
from checks.masking.compare.subjects import parts, path_of, stands_in
from checks.masking.vocabulary import check_terms, demanded, terms, words_in
from checks.suite.condition import NEVER
from checks.suite.matchers import cannot_fail
from checks.suite.model import Accepts, Check, Test
from checks.syntax.node import SCALARS, Kind
from checks.syntax.show import show

_MESSAGE = re.compile(r"str\(\w+(\.value|\.exception)?\)|\w+(\.\w+)?\.([mM]essage|getMessage\(\)|args\[0\])")


class Claim:
    def __init__(self, check: Check, test: Test) -> None:
        self.check = check
        self.test = test
        self.path = path_of(check.subject)
        margin = "" if check.accepts is Accepts.PRESENCE else show(check.qualifier)
        self.demand = (check.accepts, check.negated, check.how, show(check.expected), margin)
        self.key = (self.path, self.demand)
        self.row = show(check.row)

    @cached_property
    def subject(self) -> str:
        return show(self.check.subject)

    @cached_property
    def is_useless(self) -> bool:
        return cannot_fail(self.check)

    @cached_property
    def traits(self) -> tuple[set[str], set[str], set[str]]:
        """The words of its subject as written, the terms of its subject's value, and the words that it expects."""
        check = self.check
        return words_in([check.written]), terms(check.subject), words_in(terms(*demanded(check)))

    @cached_property
    def terms(self) -> set[str]:
        return check_terms(self.check)

    @cached_property
    def parts(self) -> list["Claim"]:
        return [Claim(part, self.test) for part in parts(self.check)]

    @property
    def is_live(self) -> bool:
        return not self.check.muted and self.check.when != NEVER

    @property
    def never_passes(self) -> bool:
        """Two different constants, compared: a way to write a failure that is never meant to be reached."""
        check = self.check
        constant = (
            self.subject != self.demand[3]
            and check.subject.kind in SCALARS
            and check.written in (self.subject, self.demand[3])
            and is_fixed(check.expected)
        )
        return constant and check.accepts is Accepts.EXACT and not check.negated

    @property
    def is_about_message(self) -> bool:
        """Whether it checks the text of an error that another check has caught."""
        return not self.check.negated and _MESSAGE.fullmatch(self.check.written) is not None

    def is_about(self, other: "Claim") -> bool:
        """Whether both have one subject, by its value or as it is written."""
        return self.path == other.path or "" != self.check.written == other.check.written

    def is_within(self, other: "Claim") -> bool:
        """Whether this one's subject is a part of the other's."""
        return len(self.path) > len(other.path) and self.path[: len(other.path)] == other.path

    def overlaps(self, other: "Claim") -> bool:
        """Whether one subject is a part of the other, or the other seen through a call."""
        mine, theirs = self.check.written, other.check.written
        nested = len(mine) > 1 and len(theirs) > 1 and (stands_in(mine, theirs) or stands_in(theirs, mine))
        return nested or self.is_within(other) or other.is_within(self)

    def is_as_strict_as(self, other: "Claim") -> bool:
        return not self.check.muted and shift(other.check, self.check) is not Shift.LOOSER

    def implies(self, other: "Claim") -> bool:
        """Whether the other check could be dropped beside this one."""
        mine, theirs = self.check, other.check
        if self.key == other.key:
            return True
        if self.is_useless:
            return False
        exact = mine.accepts is Accepts.EXACT and not mine.negated
        mirrored = (self.subject, self.demand[3]) == (other.demand[3], other.subject)
        if exact and mirrored and theirs.accepts is Accepts.EXACT:
            return not theirs.negated
        if mine.accepts is Accepts.RAISES and not mine.negated and other.is_about_message:
            return theirs.accepts is not Accepts.EXACT and keeps_text(theirs.expected, mine.qualifier)
        if self.path == other.path:
            if exact and theirs.negated and theirs.accepts is Accepts.EXACT:
                return self.demand[3] != other.demand[3]
            unknown = Accepts.CUSTOM in (mine.accepts, theirs.accepts)
            return not unknown and shift(theirs, mine) is Shift.KEPT and (exact or mine.negated == theirs.negated)
        if other.is_within(self):
            step = other.path[len(self.path)]
            if inner := [part for part in self.parts if part.path[-1] == step]:
                return inner[0].implies(other)
            return exact  # a part that the whole does not name is pinned down all the same
        if self.is_within(other):  # looking inside a value shows that it is there
            return theirs.accepts is Accepts.PRESENCE and not theirs.negated and not mine.negated
        return False


def claims_of(test: Test) -> list[Claim]:
    """A test's checks, without those that only repeat the one before."""
    seen: dict[object, Claim] = {}
    # Giving a name to a plain value changes nothing that a check could see.
    acts = (
        a.node.kind != Kind.ASSIGN or a.node.kids[1].kind == Kind.CALL or a.node.kids[0].kids != ()
        for a in test.actions
    )
    effects = list(accumulate(acts, initial=0))
    for check in test.checks:
        claim = Claim(check, test)
        seen.setdefault((claim.key, effects[check.after], check.when, check.muted), claim)
    return list(seen.values())


def real_claims(test: Test) -> list[Claim]:
    """Those that the test makes itself, not its hooks, and that can fail."""
    return [claim for claim in claims_of(test) if claim.check.entry and not claim.is_useless]


def is_covered(claim: Claim, others: list[Claim]) -> bool:
    """Whether the others, alone or field by field, demand as much."""
    if any(other.implies(claim) for other in others):
        return True
    partial = any(other.path == claim.path and other.check.accepts is Accepts.SUBSET for other in others)
    if partial and claim.check.accepts is Accepts.EXACT:
        return False  # a partial match lets other fields through
    return bool(claim.parts) and all(is_covered(part, others) for part in claim.parts[:50])
