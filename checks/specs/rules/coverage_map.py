import re
from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.core.text import shortened
from checks.specs.coverage_map import Disposition, MapRow, is_blank
from checks.specs.in_change import Specs
from checks.specs.model import Spec

_CHOICES = "asserted, already-covered, clarification, blocked or out-of-scope"
_NEED_A_REASON = {
    Disposition.CLARIFICATION: r"clarifi|drift",
    Disposition.BLOCKED: r"block|defect",
    Disposition.OUT_OF_SCOPE: r"scope",
}


@rule("spec.coverage-map", Severity.ERROR)
def coverage_map(specs: Specs) -> Iterator[Finding]:
    """An Axis 1 row of a Coverage Map has no disposition, or says that it is asserted and not where.

    Axis 1 has a row for each element of the case, and its disposition says what became of it: asserted,
    already-covered, clarification, blocked or out-of-scope. A row with none is a step that can go missing unseen.

    Words such as covered, verified and Pass are read as asserted. A precondition needs no place of assertion. Free
    text in place of a disposition only warns, and so does a row that is set aside with no reason given anywhere.
    """
    for review in specs.reviews:
        yield from review.new_faults(faults)


@coverage_map.also_judges(Spec)
def faults(spec: Spec) -> Iterator[Finding]:
    lines = {row.line for row in spec.rows}
    rest = "\n".join(line for number, line in enumerate(spec.text.split("\n"), 1) if number not in lines)
    explained = {kind for kind, words in _NEED_A_REASON.items() if re.search(words, rest, re.IGNORECASE)}
    for row in spec.rows:
        if fault := _fault(row, row.disposition in explained):
            what, fix, at_most = fault
            message = f'The row "{shortened(row.element, 60)}" {what}'
            yield spec.finding(message, fix, row.line, row.element, row.disposition, at_most=at_most)


def _fault(row: MapRow, explained: bool) -> tuple[str, str, Severity] | None:
    if row.disposition is Disposition.NONE:
        # A dash beside a precondition says "nothing to assert"; it is loose, but no step is lost by it.
        at_most = Severity.WARNING if row.said and not row.is_step else Severity.ERROR
        return "has no disposition, so nothing says whether it is tested.", f"Write {_CHOICES}.", at_most
    if row.disposition is Disposition.FREE_TEXT:
        what = f'has "{shortened(row.said, 40)}" for its disposition, which does not say whether it is tested.'
        return what, f"Start it with {_CHOICES}.", Severity.WARNING
    if row.disposition is Disposition.ASSERTED and row.is_step and row.where is not None and is_blank(row.where):
        what = "is said to be asserted, but not where, so nobody can look for the check."
        fix = "Name the step and what it checks under Asserted where, or give another disposition."
        excused = row.remark or re.search(r"(?i)precondition|set-?up|fixture|transit", row.covered_by)
        return what, fix, Severity.WARNING if excused else Severity.ERROR
    reasoned = explained or row.remark or len(f"{row.covered_by} {row.where or ''}".split()) > 6
    if row.disposition in _NEED_A_REASON and not reasoned:
        return f"is set aside as {row.disposition}, and no reason is given.", "Say why.", Severity.WARNING
    return None
