"""Tests, their marks and their checks, the same for every language."""

from enum import Enum
from typing import NamedTuple

from checks.suite.condition import ALWAYS, Condition, both, either, negation
from checks.syntax.node import Node


class Place(NamedTuple):
    path: str = ""
    line: int = 0
    end: int = 0


class Accepts(Enum):
    """Which values of its subject let a check pass."""

    EXACT = "exact"
    NEAR = "near"  # within `qualifier` of the expected value
    BOUND = "bound"  # `how` is <, <=, > or >=
    PATTERN = "pattern"  # `how` is regex, prefix or suffix
    SUBSET = "subset"  # the subject holds the expected value; `how` is "unordered" for the same items in any order
    ONE_OF = "one of"
    TYPE = "type"
    PRESENCE = "presence"  # truthy, not null, not empty, visible; a `qualifier` says that the subject is a boolean
    RAISES = "raises"  # `expected` is the type, if any, and `qualifier` the message
    CUSTOM = "custom"  # a matcher that truegreen does not know; `how` is its name
    ANYTHING = "anything"
    NOTHING = "nothing"  # a `fail()` that is always reached; of any other, the condition that leads to it is the check


class Readings(Enum):
    """For a check whose two sides come to the same text: whether they must also have the same value."""

    ONE = "one"  # `1 == 1`
    REPEATED = "repeated"  # `total(cart) == total(cart)`: it looks empty, yet the call may give two answers
    ITSELF = "itself"  # `price == price`: only a type's own comparison can make it fail
    SEPARATE = "separate"  # before and after an action, or of two objects that were built alike


class Helper(NamedTuple):
    """A function of the test code that a check's outcome goes through: a matcher, or a step that cleans its result."""

    function: Node
    place: Place


class Check(NamedTuple):
    """A language fills in the first group of fields, as the code is written. The reader does the rest."""

    subject: Node
    accepts: Accepts
    expected: Node | None = None
    negated: bool = False
    how: str = ""
    qualifier: Node | None = None
    soft: bool = False  # a failure lets the test go on
    deferred: bool = False  # it only counts when awaited
    light: bool = False  # it only says that a step worked, as `unwrap()` does, and may go when that step goes
    helper: Helper | None = None

    written: str = ""  # the subject before names were replaced by their values
    source: str = ""  # the text of its first line, where that is the test's own
    manner: frozenset[str] = frozenset()  # see `manner_of`
    place: Place = Place()  # where the check itself stands, which may be in a helper
    entry: int = 0  # the line of the test that leads to it; 0 for a check in a hook or fixture
    is_purpose: bool = True  # whether the function that holds it is there to check: a test, or named like a check
    when: Condition = ALWAYS
    guards: tuple[str, ...] = ()  # the conditions behind `when`, as they are written
    muted: str = ""  # why it cannot fail the test, if it cannot: "its failure is caught"
    row: Node | None = None  # the table row or loop item that it was read with
    step: str = ""  # the title of the step that it stands in
    after: int = 0  # how many actions come before it
    readings: Readings = Readings.ONE
    via: Node | None = None  # the call that was taken for a matcher, as `equal(a, b)` is in `assert equal(a, b)`
    stated: "Check | None" = None  # where `normal.restated` changed it, the check as it was; fingerprints use that


MEANING = ("subject", "accepts", "expected", "negated", "how", "qualifier")  # the fields that say what a check asks


class Effect(Enum):
    SKIP = "skip"
    EXPECT_FAILURE = "expected failure"
    FOCUS = "focus"
    RETRY = "retry"
    DROP = "drop"  # not collected at all


class Mark(NamedTuple):
    effect: Effect
    node: Node  # the code that says so
    when: Condition = ALWAYS
    times: float = 1  # for a retry: how many more attempts
    strict: bool = False  # an expected failure that gives its reason, and fails once the test passes
    target: str = ""  # the one test that it is about, where it stands outside that test
    path: str = ""  # filled in by the reader

    @property
    def place(self) -> Place:
        return Place(self.path, self.node.line, self.node.end)


class Action(NamedTuple):
    """A statement of a test that is no check, with names replaced by their values."""

    node: Node
    place: Place
    entry: int
    step: str = ""


class Patch(NamedTuple):
    """Something that test code puts in the place of other code: a mock, a redefinition or an alias."""

    name: str  # of the function, class or member; "" for all of a module
    module: str  # the module, class or object that has it, as that is written; "" for a name of the file itself
    place: Place
    value: Node  # the code that does it
    is_route: bool = False  # `module` is an address, whose requests get a made-up answer
    last: int = 0  # the last line on which it is in force, where a block bounds it


class Row(NamedTuple):
    """One run of a test. A test with no table has a single row with no values."""

    values: Node | None
    marks: tuple[Mark, ...]

    @property
    def runs(self) -> Condition:
        return self._without(Effect.SKIP, Effect.DROP)

    @property
    def counts(self) -> Condition:
        """Where it runs and its failure turns the run red."""
        return self._without(Effect.SKIP, Effect.DROP, Effect.EXPECT_FAILURE)

    def _without(self, *effects: Effect) -> Condition:
        return both(*(negation(mark.when) for mark in self.marks if mark.effect in effects))


class Test(NamedTuple):
    path: str  # the file that runs it; an inherited test stands in another
    groups: tuple[str, ...]
    name: str
    place: Place
    node: Node  # its function
    rows: tuple[Row, ...]
    checks: tuple[Check, ...]
    actions: tuple[Action, ...]
    tags: tuple[str, ...] = ()  # its own and its groups'
    abridged: bool = False  # too much to read row by row, so it was read once with its tables unknown
    patches: tuple[Patch, ...] = ()  # in force while it runs: its own, its helpers', hooks', groups' and file's
    unread_tables: tuple[Action, ...] = ()  # those that give it no `rows`, and statements that cut one in place
    misread: str = ""  # the text of its own lines that the grammar could not read
    marked_rows: tuple[Row, ...] = ()  # the rows of `unread_tables` that have a mark, as a fixture's `params` may

    @property
    def title(self) -> str:
        return " > ".join((*self.groups, self.name))

    def holds(self, place: Place) -> bool:
        """Whether a place lies in the test's own lines."""
        return self.place.path == place.path and self.place.line <= place.line <= self.place.end

    @property
    def marks(self) -> tuple[Mark, ...]:
        return tuple(dict.fromkeys(mark for row in self.rows for mark in row.marks))

    @property
    def runs(self) -> Condition:
        return either(*(row.runs for row in self.rows))

    @property
    def counts(self) -> Condition:
        return either(*(row.counts for row in self.rows))
