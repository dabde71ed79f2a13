"""Evidence that a guard holds only in a mode which the same change adds to CI, through an environment variable."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING

from checks.core.finding import Location
from checks.masking.evidence.evidence import Evidence
from checks.suite.condition import ENVIRONMENT, Condition, both, condition_of, meaning, negation, possible, tests_in
from checks.syntax.node import Kind, Node

if TYPE_CHECKING:
    from checks.masking.ci.environments import Environment

# Hosts, CI services and runners set these unasked, so a job that does not name one may have it all the same.
_AMBIENT = (
    r"_|HOME|PATH|USER|LOGNAME|PWD|SHELL|SHLVL|LANG|TERM|TZ|OS|HOSTNAME|TE?MP(DIR)?|\w+_(HOME|ROOT|PATH|DIR|VERSION)"
    r"|(CI|GITHUB|GITLAB|RUNNER|ACTIONS|AGENT|Image|XDG|LC|DEBIAN|PYTEST|TOX|NOX|JEST|VITEST|TEST|NODE|npm|VIRTUAL)"
    r"(_\w+|OS|Version)?"
)


def environment_names(guard: Condition) -> dict[str, str]:
    """For each term of a guard that reads the environment, the variable: `os.getenv("TARGET")` reads TARGET."""
    terms = (test.variable for test in tests_in(meaning(guard)))
    return {term: term.removeprefix(ENVIRONMENT) for term in terms if term.startswith(ENVIRONMENT)}


def only_in_new_mode(
    guard: Condition, before: "list[Environment]", after: "list[Environment]", is_set_in_code: Callable[[str], bool]
) -> Evidence | None:
    """CI gives the guard's variables new values, and each of its old runs lives on as one in which the guard is off."""
    read = environment_names(guard)

    def values(run: "Environment") -> dict[str, str]:
        return {name: run.variables[name] for name in read.values() if name in run.variables}

    known = [values(old) for old in before]
    added = next((run for run in after if values(run) not in known), None)
    unguarded = [run for run in after if not possible(both(guard, *_settled(guard, read, values(run))))]

    def lives_on(old: "Environment") -> bool:
        heirs = [run for run in after if run.system == old.system and values(old).items() <= values(run).items()]
        unchanged = [run for run in heirs if values(run) == values(old)]
        return any(run in unguarded for run in unchanged or heirs)

    if added is None or not before or not all(map(lives_on, before)) or any(map(is_set_in_code, read.values())):
        return None
    path, line = added.place
    names = ", ".join(sorted(set(read.values())))
    text = f"This change adds a mode to CI with {names}, and the test still runs in another."
    return Evidence(text, Location(path, line, line))


def _settled(guard: Condition, read: Mapping[str, str], values: Mapping[str, str]) -> Iterator[Condition]:
    """The terms of a guard that a run's variables settle, each as it then holds."""
    for test in tests_in(meaning(guard)):
        name = read.get(test.variable)
        if name and test.op in ("is", "==") and (name in values or not re.fullmatch(_AMBIENT, name)):
            value = values.get(name, "")
            equal = condition_of(Node(Kind.BINARY, "==", (Node(Kind.NAME, test.variable), Node(Kind.STRING, value))))
            holds = bool(value) if test.op == "is" else test == equal
            yield test if holds else negation(test)
