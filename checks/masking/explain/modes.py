"""Guards that hold only in a mode which the same change adds to CI, by setting an environment variable."""

import re
from collections.abc import Iterator

from checks.ci.changed import files_to_read
from checks.core.change import Change
from checks.core.roles import Role
from checks.masking.explain.facts import Facts
from checks.masking.loss import Loss
from checks.suite.condition import Condition, both, condition_of, negation, possible, tests_in, variables
from checks.suite.project import Project
from checks.syntax.node import Kind, Node

_READ = re.compile(
    r'process\.env\.(\w+)|(?:process\.env|(?:os\.)?environ|ENV)\["(\w+)"\]|"(\w+)" in (?:os\.)?environ'
    r'|(?:os\.|System\.|Environment\.)?(?:environ\.get|[gG]etenv|GetEnvironmentVariable)\("(\w+)"\)'
)
# Hosts, CI services and runners set these unasked, so a job that names one may be no different from the others.
_SHARED_FILES = re.compile(
    r"_|HOME|PATH|USER|LOGNAME|PWD|SHELL|SHLVL|LANG|TERM|TZ|OS|HOSTNAME|TE?MP(DIR)?|\w+_(HOME|ROOT|PATH|DIR|VERSION)"
    r"|(CI|GITHUB|GITLAB|RUNNER|ACTIONS|AGENT|Image|XDG|LC|DEBIAN|PYTEST|TOX|NOX|JEST|VITEST|TEST|NODE|npm|VIRTUAL)"
    r"(_\w+|OS|Version)?"
)


def only_in_new_mode(facts: Facts, loss: Loss) -> str:
    """The doubt, if the guard cannot hold in the runs that CI had before."""
    readings = filter(None, map(_READ.fullmatch, variables(loss.when)))
    read = {match[0]: match[match.lastindex or 0] for match in readings}
    usual = facts.usual_values() if read else {}
    known = {variable: usual[name] for variable, name in read.items() if name in usual}
    if not known or possible(both(loss.when, *_facts(loss.when, known))):
        return ""
    names = ", ".join(sorted({read[variable] for variable in known}))
    return f"This change adds a mode to CI with {names}, so the guard may cover only runs that are new."


def _facts(guard: Condition, known: dict[str, str]) -> Iterator[Condition]:
    """The parts of a guard that the values settle, each as it then holds."""
    for test in tests_in(guard):
        if test.variable in known and test.op in ("is", "=="):
            value = known[test.variable]
            equal = condition_of(Node(Kind.BINARY, "==", (Node(Kind.NAME, test.variable), Node(Kind.STRING, value))))
            holds = bool(value) if test.op == "is" else test == equal
            yield test if holds else negation(test)


def usual_values(change: Change, suite: Project) -> dict[str, str]:
    """Each variable that only CI's new modes set, with its value in the old runs. "" is unset."""
    paths = files_to_read(change)
    if not paths:
        return {}
    from checks.ci.files.kinds import affects_runs
    from checks.ci.files.parsed import OutOfTime, ParsedFiles
    from checks.masking.ci.modes import outside_new_modes  # modelling CI is slow to import

    base = ParsedFiles(change.base)
    head = ParsedFiles(change.head, base)
    paths = [path for path in paths if not change.role(path).is_test_code and affects_runs(path, base, head)]
    try:
        usual = outside_new_modes(paths, base, head) if paths else {}
    except OutOfTime:
        return {}
    return {
        n: value
        for n, value in usual.items()
        if not (_SHARED_FILES.fullmatch(n) or _is_set_outside(change, suite, n, paths))
    }


def _is_set_outside(change: Change, head: Project, name: str, ci_files: list[str]) -> bool:
    """Whether other code may give the variable a value, and so switch the guard on in every run."""
    others = (path for path in change.head.paths if path not in ci_files and change.role(path) is not Role.DOC)
    setting = re.compile(rf"""\b{re.escape(name)}['"]?\]?\s*(?:[,:]|[|?]*=(?!=))""")
    return any(setting.search(head.text(path)) for path in change.head.mentioning([name], others))
