"""The rules that hold a spec or a test against its source case."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from checks.core.cases import Case, Step
from checks.core.finding import Finding, Severity
from checks.core.grouping import grouped_by
from checks.core.rule import rule
from checks.core.text import counted, shortened
from checks.specs.cases.steps import likeness, share_of
from checks.specs.coverage_map import Disposition, MapRow
from checks.specs.in_change import Specs
from checks.specs.model import Spec, SpecPart, SpecStatus
from checks.specs.tracing.pairing import clarified_steps, pair

_REQUIREMENT = re.compile(r"\b(?:must|shall|should|never|ha(?:s|ve) to|(?:is|are) required to|needs? to)\b", re.I)
_SET_UP = re.compile(
    r"\b(?:logged|signed)[ -]in\b|\b(?:authenticated|exists?|available|accessible|reachable|configured|installed)\b"
    r"|\b(?:be (?:enabled|running|seeded|created|set up|on)|have (?:an?|access|at least|the)\b)",
    re.IGNORECASE,
)
_MOST_REQUIREMENTS = 50
_VALUE = re.compile(r"(?<![\w.#-])\d+(?:[.,]\d+)*(?![\w-])")


@rule("spec.case-drift", Severity.ERROR)
def case_drift(specs: Specs) -> Iterator[Finding]:
    """A step of the source case has no row in the spec's Coverage Map.

    A spec and a test can agree with each other and both leave out a step, and then the case counts as automated when
    it is not. Steps are paired with rows by number, then by text. Where the words plainly belong to another step, as
    after renumbering, they overrule the number.

    A CLARIFICATION in the spec or the description that names the step clears it. These only warn: a requirement in
    the case's description or preconditions that has no row, a row that shares no word with its step, and a row that
    expects other numbers than the case. Mere set-up needs no row. A case that cannot be fetched is unchecked.
    Where the description is not known, as in a commit hook, the rule only warns.
    """
    for review in specs.reviews:
        for case_id in (review.spec.ids or (review.spec.label,)) if review.spec.is_compared else ():
            case = specs.sources.case(case_id, review.spec)
            if case is not None and case.steps:
                yield from review.new_faults(partial(_faults, specs, case))


def _faults(specs: Specs, case: Case, spec: Spec) -> Iterator[Finding]:
    if not spec.is_compared:
        return
    clarified = specs.clarifications_for(spec)
    pairing = pair(case, spec)
    steps = enumerate(zip(case.steps, pairing.rows, strict=True), 1)
    named = clarified_steps(case, clarified)
    open_ = [(number, step, rows) for number, (step, rows) in steps if number not in named]
    # Rows in the analyst's own words may stand for these steps.
    doubtful = len(pairing.spare) >= sum(not rows for _, _, rows in open_) or spec.status is SpecStatus.COVERED
    doubtful = doubtful or specs.change.pull.description is None  # a clarification may be in it
    steps_of = Counter(row.line for rows in pairing.rows for row in rows)
    for number, step, rows in open_:
        if not rows:
            yield _dropped(case, spec, number, step, Severity.WARNING if doubtful else Severity.ERROR)
        elif len(rows) == 1 and steps_of[rows[0].line] == 1 and rows[0].disposition is Disposition.ASSERTED:
            yield from _reworded(case, spec, number, step, rows[0])
    for requirement in _requirements(case)[:_MOST_REQUIREMENTS]:
        told = (f"{row.element} {row.expected} {row.where or ''}" for row in spec.rows)
        if all(share_of(requirement, text) < 0.5 for text in (*told, *(each.text for each in clarified))):
            quoted = shortened(case.shown(requirement))
            message = f'{case.id} requires "{quoted}" outside its steps, and the spec has no row for that.'
            fix, line = "Add a row for it to Axis 1, with its disposition.", spec.parts[SpecPart.MAP].line
            yield spec.finding(message, fix, line, f"{case.id} requirement", requirement, at_most=Severity.WARNING)


def _dropped(case: Case, spec: Spec, number: int, step: Step, at_most: Severity) -> Finding:
    action, expected = (" ".join(text.replace("|", "/").split()) for text in step)
    cells = "<the action> | <the expected result>" if case.withheld else f"{action} | {expected}"
    step_named = f'Step {number} of {case.id}, "{shortened(case.shown(action), 60)}",'
    message = f"{step_named} has no row in the Coverage Map, so the case would count as automated without it."
    fix = f"Add the row and its check. If the case is out of date, write a CLARIFICATION that names step {number}."
    line = spec.parts[SpecPart.MAP].line
    found = spec.finding(message, fix, line, f"{case.id} step", action, expected, at_most=at_most)
    return found._replace(template=f"| Step {number}: {cells} | step {number} | <the check> | asserted |")


def _reworded(case: Case, spec: Spec, number: int, step: Step, row: MapRow) -> Iterator[Finding]:
    wanted, given = set(_VALUE.findall(step.expected)), set(_VALUE.findall(row.expected))
    if row.words and not likeness(f"{row.words} {row.expected}", " ".join(step)):
        what = f'is "{shortened(case.shown(step.action), 60)}", but its row speaks of "{shortened(row.words, 60)}"'
    elif wanted and given and not wanted & given:
        expected = shortened(case.shown(step.expected), 60)
        what = f'expects "{expected}", but its row expects "{shortened(row.expected, 60)}"'
    else:
        return
    message, tokens = f"Step {number} of {case.id} {what}.", (*step, row.words, row.expected)
    fix = f"Follow the case. If the case is out of date, write a CLARIFICATION that names step {number}."
    yield spec.finding(message, fix, row.line, f"{case.id} step", *tokens, at_most=Severity.WARNING)


def _requirements(case: Case) -> Sequence[str]:
    texts = (case.description, *case.preconditions)
    sentences = [sentence.strip() for text in texts for sentence in re.split(r"(?<=[.!?])\s+|\n(?=\W|[A-Z])", text)]
    return [sentence for sentence in sentences if _REQUIREMENT.search(sentence) and not _SET_UP.search(sentence)]


@rule("spec.no-source", Severity.OFF, Severity.NOTICE)
def no_source(specs: Specs) -> Iterator[Finding]:
    """New tests have no case or spec to be checked against.

    Nothing says what they ought to check, so a reviewer has to judge that alone. A test is tied to its spec by the
    case's id or the spec's path, in its own or its group's title, tags or docstring. There is one notice for each file.
    """
    unsourced = (test for test in specs.without_spec() if not specs.cases_of(test))
    for path, tests in grouped_by(unsourced, lambda test: test.path).items():
        names = tuple(test.name for test in tests)
        which = f'"{shortened(names[0], 60)}" has' if len(names) == 1 else f"{counted(len(names), 'new test')} have"
        fix = "If there is a written case, put its id in a title, tag or docstring, and its spec under test-specs/."
        yield Finding(f"{which} no case or spec to be checked against.", fix, path, tests[0].line, tokens=names)
