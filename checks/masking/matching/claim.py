"""Tests and checks made ready for comparing, so that what many comparisons ask of one is worked out once."""

from bisect import bisect_left
from functools import cached_property
from typing import NamedTuple

from checks.masking.matching.subjects import parts, path_of, stands_in, unwrapped
from checks.masking.terms import demanded, has_effect, names_a_value, terms, work_of
from checks.suite.condition import ALWAYS, NEVER, Condition, both, either
from checks.suite.matchers import cannot_fail
from checks.suite.model import Accepts, Action, Check, Test
from checks.syntax.node import Kind, Node, is_literal, links
from checks.syntax.show import show, words

_BINDING = (Kind.PARAMS, Kind.ASSIGN, Kind.FOR)


class Demand(NamedTuple):
    """What a check asks of its subject, as text."""

    accepts: Accepts
    negated: bool
    how: str
    expected: str
    margin: str


class Claim:
    """One check of one test: its subject, what it demands of that, and where it counts."""

    def __init__(self, check: Check, profile: "Profile", step: tuple[Action, ...] = (), moment: int = 0) -> None:
        self.check = check
        self.profile = profile
        self.step = step  # what the test itself has done since its last check of another state
        self.moment = moment  # how many statements that act, and do not just fill a variable, come before it
        self.path = path_of(check.subject)
        if self.path[0] == "null" and check.written:  # a variable that is filled out of sight goes by its spelling
            self.path = (check.written,)
        margin = "" if check.accepts is Accepts.PRESENCE else show(check.qualifier)
        self.demand = Demand(check.accepts, check.negated, check.how, show(check.expected), margin)
        self.key = (self.path, self.demand)
        self.row = show(check.row)

    @cached_property
    def subject(self) -> str:
        return show(self.check.subject)

    @cached_property
    def unwrapped(self) -> tuple[str, str]:
        """Its two sides, without a built-in call that is around both."""
        subject, expected = self.check.subject, self.check.expected
        if expected is None or subject.name != expected.name:
            return self.subject, self.demand.expected
        return show(unwrapped(subject)), show(unwrapped(expected))

    @cached_property
    def calls(self) -> list[str]:
        """The names of the calls that give its subject, the first first: `Cart().total(2).cents` has Cart and total."""
        return [link.name for link in links(unwrapped(self.check.subject)) if link.kind == Kind.CALL]

    @cached_property
    def cannot_fail(self) -> bool:
        return cannot_fail(self.check)

    @cached_property
    def where(self) -> Condition:
        """Where its failure turns the run red: its test's marks, its row's, and the guards around it."""
        marks = self.profile.row_counts.get(self.row, self.profile.counts)
        return NEVER if self.check.muted else both(marks, self.check.when)

    @cached_property
    def terms(self) -> set[str]:
        return terms(self.check.subject, *demanded(self.check))

    @cached_property
    def parts(self) -> "dict[str, Claim]":
        """The checks of single fields and items that it amounts to, by the field's name."""
        claims = (Claim(part, self.profile, self.step) for part in parts(self.check))
        return {claim.path[-1]: claim for claim in claims}

    @property
    def spelling(self) -> tuple[str, Demand]:
        """Its subject as it is written, and what it demands: the same in a test that gives it another input."""
        return self.check.written, self.demand

    @property
    def is_whole_line(self) -> bool:
        """Whether `check.source` has all of its text, so that an equal line is the same check with other values."""
        return bool(self.check.source) and self.check.place.line == self.check.place.end

    @property
    def is_exact(self) -> bool:
        return self.check.accepts is Accepts.EXACT and not self.check.negated

    def is_about(self, other: "Claim") -> bool:
        """Whether both have one subject, by its value or as it is written."""
        return self.path == other.path or "" != self.check.written == other.check.written

    def is_within(self, other: "Claim") -> bool:
        """Whether this one's subject is a part of the other's."""
        return len(self.path) > len(other.path) and self.path[: len(other.path)] == other.path

    def goes_through_value_of(self, other: "Claim") -> bool:
        """Whether the other's expected items now stand in this subject, as in `all(x in found for x in expected)`."""
        expected = other.check.expected
        is_collection = expected is not None and expected.kind in (Kind.LIST, Kind.MAP) and bool(expected.kids)
        stated = self.check.stated or self.check
        if not is_collection or stated.how != "truthy":
            return False
        items = other.demand.expected
        return show(stated.subject).count(items) > other.subject.count(items)  # they may be its input too

    def overlaps(self, other: "Claim") -> bool:
        """Whether one subject is a part of the other, or the other seen through a call."""
        mine, theirs = self.check.written, other.check.written
        nested = min(len(mine), len(theirs)) > 1 and (stands_in(mine, theirs) or stands_in(theirs, mine))
        by_value = stands_in(self.subject, other.subject) or stands_in(other.subject, self.subject)
        has_calls = "(" in self.subject and "(" in other.subject
        is_part = self.is_within(other) or other.is_within(self)
        is_swapped = (self.subject, self.demand.expected) == (other.demand.expected, other.subject)
        return nested or is_part or is_swapped or (by_value and has_calls) or other.goes_through_value_of(self)


class Profile:
    """One test: its claims, where it counts, and what it is made of."""

    def __init__(self, test: Test) -> None:
        self.test = test

    @cached_property
    def claims(self) -> list[Claim]:
        """Its checks, without those that only repeat one before them with nothing done in between."""
        claims: dict[object, Claim] = {}
        seen, state, moment, step = 0, 0, 0, tuple[Action, ...]()
        for check in self.test.checks:
            done = [action for action in self.test.actions[seen : check.after] if has_effect(action)]
            seen = check.after
            if done:
                state, step = state + 1, tuple(action for action in done if action.entry)
                moment += sum(not names_a_value(action) for action in done)
            claim = Claim(check, self, step, moment)
            claims.setdefault((claim.key, check.written, check.source, state, check.when, check.muted), claim)
        return list(claims.values())

    @cached_property
    def own_claims(self) -> list[Claim]:
        """Those that can fail, and that the test makes itself and not its hooks."""
        return [claim for claim in self.claims if claim.check.entry and not claim.cannot_fail]

    @cached_property
    def by_line(self) -> dict[int, Claim]:
        return {claim.check.entry: claim for claim in self.own_claims if self.test.holds(claim.check.place)}

    @cached_property
    def moments_of_guards(self) -> dict[str, int]:
        """The moment at which each of its guards is last asked. An early return also guards checks of later ones."""
        steps = sorted(it.entry for it in self.test.actions if has_effect(it) and not names_a_value(it))
        branches = (it for it in self.test.node.walk() if it.kind == Kind.IF)
        return {way + show(it.condition): bisect_left(steps, it.line) for it in branches for way in ("", "not ")}

    @cached_property
    def row_counts(self) -> dict[str, Condition]:
        """Where each row of its table runs and can turn the run red."""
        found: dict[str, Condition] = {}
        for row in self.test.rows:
            values = show(row.values)
            found[values] = either(found.get(values, NEVER), row.counts)
        return found

    @cached_property
    def counts(self) -> Condition:
        return either(*self.row_counts.values())

    @cached_property
    def gets_to_a_check(self) -> Condition:
        """Where it gets as far as a check of its own. An early return is a skip in all but name."""
        firm = [claim.check.when for claim in self.own_claims if not (claim.check.muted or claim.check.light)]
        return either(*firm) if firm else ALWAYS

    @cached_property
    def terms(self) -> set[str]:
        """What it does and checks, hooks aside, without the names of its variables."""
        found = terms(*(row.values for row in self.test.rows))
        found |= terms(*(work_of(action) for action in self.test.actions if action.entry))
        return found.union(*(claim.terms for claim in self.claims if claim.check.entry))

    @cached_property
    def written_terms(self) -> set[str]:
        """The names and values in its own lines."""
        return terms(self.test.node.body)

    @cached_property
    def all_terms(self) -> set[str]:
        """All that it names or does, with its hooks and helpers."""
        in_hooks = (claim.terms for claim in self.claims if not claim.check.entry)
        return self.terms.union(self.written_terms, terms(*(action.node for action in self.test.actions)), *in_hooks)

    @cached_property
    def imports(self) -> list[Node]:
        """Those in its own lines."""
        return [node for node in self.test.node.walk() if node.kind == Kind.IMPORT]

    @cached_property
    def variables(self) -> set[str]:
        """The names that its own lines bind."""
        nodes = list(self.test.node.walk())
        bound = (it if it.kind == Kind.PARAMS else it.target for it in nodes if it.kind in _BINDING)
        return terms(*bound).union(it.text for it in nodes if it.kind == Kind.CATCH)

    @cached_property
    def set_in_handlers(self) -> set[str]:
        """The variables that get the product's answer in a `try`, and a written-out value in its `catch`."""
        found = set[str]()
        for attempt in (node for node in self.test.node.walk() if node.kind == Kind.TRY):
            given = (it for catch in attempt.catches for it in catch.body.kids if it.kind == Kind.ASSIGN)
            made_up = {it.target.text for it in given if is_literal(it.value) or it.value.kind in (Kind.LIST, Kind.MAP)}
            asked = (it for it in attempt.body.kids if it.kind == Kind.ASSIGN and not is_literal(it.value))
            found.update(made_up.intersection(it.target.text for it in asked))
        return found

    @cached_property
    def body(self) -> str:
        return show(self.test.node.body)

    @cached_property
    def calls(self) -> dict[str, dict[object, Node]]:
        """Its own calls of members by their name, one for each kind of receiver: `shop.fee()` and `Cart().fee()`."""
        code = [it.check.subject for it in self.own_claims] + [it.node for it in self.test.actions if it.entry]
        found: dict[str, dict[object, Node]] = {}
        for call in (part for node in code for part in node.walk() if part.kind == Kind.CALL):
            if receiver := call.receiver:
                found.setdefault(call.name, {}).setdefault((receiver.kind, receiver.dotted), call)
        return found

    @cached_property
    def title_words(self) -> tuple[str, ...]:
        return tuple(word for word in words(self.test.name) if word not in ("test", "should", "it"))
