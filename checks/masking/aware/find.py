"""The findings in the product files that may have become aware of their tests."""

from collections import Counter
from collections.abc import Iterator

from checks.core.finding import Finding
from checks.core.text import shortened
from checks.masking.aware.probes import is_test_item, probes_in
from checks.masking.aware.shortlist import Suspect
from checks.masking.aware.special_cases import answered_test, literals_in, special_cases
from checks.suite.project import Project
from checks.suite.suites import Suites
from checks.syntax.node import EMPTY, Node
from checks.syntax.show import show


def aware_code(suspects: list[Suspect], changed: list[str], suites: Suites) -> Iterator[Finding]:
    suites.head.load(suspect.path for suspect in suspects)
    for suspect in suspects:
        yield from _special_cases(suspect, suites)
    found = {
        (it.path, it.line): it
        for it in (*_new_lines(suspects, changed, suites), *_new_probes(suspects, changed, suites))
    }
    yield from found.values()


def _new_lines(suspects: list[Suspect], changed: list[str], suites: Suites) -> Iterator[Finding]:
    for suspect in suspects:
        for number, line in suspect.asking.items():
            if not any(line in suites.base.text(path) for path in changed):
                yield _asking(shortened(line), suspect.path, number, line)


def _asking(written: str, path: str, line: int, token: str) -> Finding:
    fix = "Let the tests run the code that users run. Pass in what a test needs to replace."
    return Finding(f"Product code now asks whether it runs under test: {written}", fix, path, line, tokens=(token,))


def _new_probes(suspects: list[Suspect], changed: list[str], suites: Suites) -> Iterator[Finding]:
    probes = [
        (path, probe)
        for path, new_lines, _ in suspects
        for probe in probes_in(_root(suites.head, path))
        if not new_lines.isdisjoint(range(probe.line, probe.end + 1))
    ]
    spare = Counter[str]()  # how many more times the head has each than the base
    for path in changed if probes else ():
        spare.update(map(show, probes_in(_root(suites.head, path))))
        spare.subtract(map(show, probes_in(_root(suites.base, path))))
    for (path, line), probe in {(path, probe.line): probe for path, probe in probes}.items():
        if spare[show(probe)] > 0:
            spare[show(probe)] -= 1
            yield _asking(_written(suites.head, path, probe), path, line, show(probe))


def _special_cases(suspect: Suspect, suites: Suites) -> Iterator[Finding]:
    """A test that arrives with the branch may describe a new rule, so only the base's tests and functions count."""
    path = suspect.path
    branches = special_cases(_root(suites.head, path), suspect.new_lines)
    cases = [case for case in branches if case.function in suites.base.text(path)]
    product = (each for each in _root(suites.base, path).kids if not is_test_item(each)) if cases else ()
    known = {literal for each in product for literal in literals_in(each)}
    for case in cases:
        if not case.inputs <= known and (test := answered_test(case, path, suites.base)):
            condition = case.branch.condition
            yield Finding(
                f"{case.function} now gives the value that {shortened(test.name)} expects for that test's own input: "
                + _written(suites.head, path, condition),
                "Make the code right for every input, and take the special case out.",
                path,
                condition.line,
                subject=case.function,
                tokens=(show(condition), *sorted(case.result)),
                evidence=(f"{test.path}:{test.place.line}",),
                test=test.title,
            )


def _root(project: Project, path: str) -> Node:
    module = project.module(path)
    return module.tree.root if module else EMPTY


def _written(project: Project, path: str, node: Node) -> str:
    module = project.module(path)
    return shortened(module.source(node.line, node.end)) if module else show(node)
