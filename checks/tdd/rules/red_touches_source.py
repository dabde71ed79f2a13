from collections.abc import Iterator

from checks.core.change import Change
from checks.core.finding import Finding, Severity
from checks.core.roles import Role
from checks.core.rule import rule
from checks.suite.project import load_together
from checks.suite.suites import Suites
from checks.tdd.edits import ProductEdit, edit_of
from checks.tdd.steps import Branch, TddPhase, TddStep


@rule("tdd.red-touches-source", Severity.ERROR)
def red_touches_source(branch: Branch) -> Iterator[Finding]:
    """A RED commit changes product code, or adds no test.

    RED shows that a test fails without the code that it asks for. If that code comes with it, nobody can see so.
    It only warns where the commit adds an empty declaration so that the test compiles, or edits a file that is no code.
    Comments, imports and tests inside a source file are not product code.
    """
    for step in branch.own_steps:
        if step.phase is TddPhase.RED:
            yield from _faults(step, branch.change.history.change_of(step.commit))


def _faults(step: TddStep, commit: Change) -> Iterator[Finding]:
    paths = commit.changed(Role.PRODUCT, Role.TEST, Role.SUPPORT)
    suites = Suites(commit)
    load_together(suites.both, paths)
    edits = {path: edit_of(commit, suites, path) for path in paths}
    touched = {path: edits[path].product for path in commit.changed(Role.PRODUCT) if edits[path].product}
    if touched:
        worst = max(touched.values())
        culprits = sorted(path for path in touched if touched[path] is worst)
        what = {ProductEdit.DECLARED: "an empty declaration", ProductEdit.UNCLEAR: "an edit"}.get(worst, "product code")
        said = f"is RED, and holds {what} in {culprits[0]}. A RED commit is the failing test alone"
        unless = "" if worst is ProductEdit.CHANGED else ", unless the test needs it to compile"
        yield step.finding(said, f"Move it to the GREEN commit{unless}.", what, *culprits)._replace(
            evidence=tuple(culprits) if culprits[1:] else (),
            at_most=Severity.ERROR if worst is ProductEdit.CHANGED else Severity.WARNING,
        )
    tests = any(edit.gains_test or (edit.gains_code and commit.role(p) is Role.TEST) for p, edit in edits.items())
    if not tests and not any(commit.files[path].head for path in commit.changed(Role.TEST_DATA)):
        helps = any(edits[path].gains_code for path in commit.changed(Role.SUPPORT))
        fix = "Put the failing test in this commit, or take the tag off."
        found = step.finding("is RED, and adds no test, so there is nothing to see fail", fix, "no test")
        yield found._replace(at_most=Severity.WARNING) if helps else found  # a shared check may be the new demand
