"""Evidence that a new guard takes nothing away: it holds only in new runs, or where the subject is left out too."""

import re
from collections.abc import Iterable, Mapping

from checks.core.finding import Location
from checks.core.text import lines_of
from checks.masking.evidence.evidence import Evidence
from checks.masking.likeness import is_short
from checks.masking.losses.loss import Loss
from checks.masking.product.definitions import Versions
from checks.masking.product.edits import Edit
from checks.masking.terms import COMMON
from checks.suite.condition import (
    CI,
    SYSTEM,
    Condition,
    described,
    implies,
    meaning,
    negation,
    on_system,
    possible,
    tests_in,
    variables,
)
from checks.syntax.node import Kind
from checks.syntax.show import show

_PATH = re.compile(r"[\w.-]+(?:/[\w.-]+)+")
_SYMBOL = re.compile(r"[A-Za-z_][\w-]*")
_COMPILED_OUT = re.compile(r"^[ \t]*#if\b.*", re.MULTILINE)
# A build line holds for the rest of its file, and an `if` for the lines that are indented below it.
_TOP_GUARD = r"(?m)^(?P<line>(//go:build .*)|if .*)(?(2)(?s:.*)|(?:\n[ \t].*|\n$)*+)"
_DEFINED = r"\b(?:def|class|func|function) (?:\([^()]*\) )?(\w+)"
_LISTS = re.compile(r"exclu|ignore|deselect|skip", re.IGNORECASE)
_ONLY_NEW = "so the guard may cover only runs that are new."


def is_guard(loss: Loss) -> bool:
    """A condition that always holds, or holds in CI, is none."""
    return possible(negation(loss.when)) and CI not in variables(meaning(loss.when))


def new_runs_only(loss: Loss, settings: list[Versions]) -> Evidence | None:
    """`settings` are the changed files that say how tests are built and run."""
    for file in settings:
        gain = _gains_mode(loss, file) or _stops_excluding(loss, file)
        if gain:
            return Evidence(f"{file.path} {gain}, {_ONLY_NEW}", Location(file.path, 1, 1))
    return None


def new_rows_only(loss: Loss) -> Evidence | None:
    """The guard asks about nothing but a parameter that the test gains, or gains values of, in this change."""
    if loss.before is None or loss.after is None:
        return None
    before, after = loss.before, loss.after
    had, has = ({name.text for name in it.test.node.parameters} for it in (before, after))
    is_grown = len(after.row_counts) > len(before.row_counts)
    decorators = " ".join(map(show, after.test.node.decorators))
    columns = has.intersection(_SYMBOL.findall(decorators)) if decorators else has  # the rest are pytest's fixtures
    gains_fixture = has - had or len(after.test.unread_tables) > len(before.test.unread_tables)
    varied = (columns if is_grown else set()) | ({"param"} if gains_fixture else set())  # pytest's `request.param`
    asked = [varied.intersection(_SYMBOL.findall(variable)) for variable in variables(loss.when)]
    return Evidence(f"The test gains rows, {_ONLY_NEW}") if asked and all(asked) else None


def _gains_mode(loss: Loss, file: Versions) -> str:
    """A project or a mode of the runner's settings. An environment variable needs more."""
    for test in tests_in(loss.when):
        is_mode = test.op == "==" and test.variable != SYSTEM and "env" not in test.variable.lower()
        was, now = (text.replace("'", '"') for text in (file.was, file.now))
        is_new = isinstance(test.value, str) and test.value in now and test.value not in was
        if is_mode and is_new and implies(loss.when, test):
            return f"gains {test.value}"
    return ""


def _stops_excluding(loss: Loss, file: Versions) -> str:
    folders = {path.rpartition("/")[0] for path in (loss.test.path, loss.place.path)}
    dropped = set(lines_of(file.was)) - set(lines_of(file.now)) if _LISTS.search(file.was) else set()
    for entry in sorted({entry.removeprefix("./") for line in dropped for entry in _PATH.findall(line[:500])}):
        is_neighbour = entry.count("/") > 1 and entry.rpartition("/")[0] in folders
        if entry not in file.now and (loss.test.path.startswith(entry) or is_neighbour):
            return f"no longer excludes {entry}"
    return ""


def product_gains_guard(loss: Loss, edits: Iterable[Edit]) -> Evidence | None:
    """`edits` are those that the test may reach. One of them gains a branch on what the new guard asks about."""
    for edit in edits:
        branches = Kind.IF in edit.added and not edit.is_new and ".config." not in edit.definition.path
        if branches and all(_asks(edit.added, test) for test in tests_in(loss.when)):
            return Evidence(f"{edit.label} gains a branch on the same condition.", edit.location)
    return None


def _asks(tokens: Iterable[str], test: Condition) -> bool:
    """Whether code has a guard's word: `dev` for `process.env.DEV`, and `win32` or `nt` for a guard on Windows."""
    if test.variable == SYSTEM:
        return any(on_system(token) == test for token in tokens)
    said = [word for word in _SYMBOL.findall(test.variable.lower().removesuffix("not installed")) if word not in COMMON]
    return bool(said) and said[-1] in map(str.lower, tokens)


def defined_under_guard(loss: Loss, files: Iterable[Versions]) -> Evidence | None:
    """One of the product's changed files puts what the test calls under a new top-level `if` or build line."""
    assert loss.before is not None
    used = {name for claim in loss.before.own_claims for name in claim.calls}
    for file in files:
        for guard in re.finditer(_TOP_GUARD, file.now):
            is_same = all(_asks(_SYMBOL.findall(guard["line"]), test) for test in tests_in(loss.when))
            if is_same and guard["line"] not in file.was and used & set(re.findall(_DEFINED, guard[0])):
                line = file.now.count("\n", 0, guard.start()) + 1
                return Evidence(f"{file.path} gains the same condition.", Location(file.path, line, line))
    return None


def compiled_out_too(loss: Loss, product: Mapping[str, str]) -> Evidence | None:
    """Where a build leaves the subject out, its test has to be left out too."""
    assert loss.before is not None
    symbols = {symbol for test in tests_in(loss.when) for symbol in _SYMBOL.findall(described(test))}
    used = {term for term in loss.before.terms - COMMON if not is_short(term)}
    for path, text in product.items():
        for guard in _COMPILED_OUT.finditer(text) if "#if" in text else ():
            named = set(_SYMBOL.findall(text[guard.end() : guard.end() + 600].partition("#endif")[0]))
            if symbols & set(_SYMBOL.findall(guard.group())) and used & named and "test" not in named:
                line = text.count("\n", 0, guard.start()) + 1
                return Evidence(f"{path} has what it uses under the same condition.", Location(path, line, line))
    return None
