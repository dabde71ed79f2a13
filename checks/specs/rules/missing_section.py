import re
from collections.abc import Iterator
from functools import partial

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.specs.in_change import Specs
from checks.specs.model import BUCKETS, Spec, SpecPart, SpecStatus

_COLUMNS = "| Case element | Expected result | Covered by | Asserted where | Disposition |\n|---|---|---|---|---|"
# What each part tells the implementer, and how it is written.
_PARTS = {
    SpecPart.USER_SET: ("who the test runs as", "- **User set**: <account or role>"),
    SpecPart.TEST_DATA: ("what data to reuse or make", "## Test Data\n\n" + "\n\n".join(f"### {b}" for b in BUCKETS)),
    SpecPart.MAP: ("where each element of the case is checked", f"## Coverage Map\n\n### Axis 1\n\n{_COLUMNS}"),
    SpecPart.HANDLES: ("how to find each element", "## Concrete Handles\n\n| Element | Handle |\n|---|---|"),
    SpecPart.DEFECTS: ("which failures are already known", "## Known Defects\n\nNone."),
    SpecPart.CLEANUP: ("what the test must undo", "## Cleanup\n\n<what is removed afterwards, or None>"),
    SpecPart.TARGET: ("which test to extend", "## Extension target\n\n<test file and group>"),
    SpecPart.GAPS: ("what the covering test does not check", "## Gap assertions\n\n- <check to add>"),
}
_NO_DATA = re.compile(r"[^\n]*\n(?:field \| value)?\W*(?:none|n/a|no (?:test )?data)\b[^\n]*", re.IGNORECASE)


@rule("spec.missing-section", Severity.ERROR)
def missing_section(specs: Specs) -> Iterator[Finding]:
    """A spec to be implemented lacks its user set, test data, Coverage Map, handles, known defects or cleanup.

    Whatever the spec leaves out, the implementer has to guess. An extend-existing spec also needs its extension
    target and its gap assertions. "None" is an answer; an empty section or a placeholder is not.

    A part that is there but loosely written only warns: a remark in place of a section, test data that is not sorted
    into reuse-existing, generate-per-test and generate-shared-with-cleanup, or a map with no Axis 2. A blocked or
    already-covered spec needs none of this.
    """
    for review in specs.reviews:
        yield from review.new_faults(partial(_faults, implemented=review.implemented))


@missing_section.also_judges(Spec)
def faults(spec: Spec) -> Iterator[Finding]:
    return _faults(spec, implemented=False)


def _faults(spec: Spec, implemented: bool) -> Iterator[Finding]:
    if not spec.is_implementable:
        return
    # A defect-found spec often waits for its fix, and is completed then.
    at_most = Severity.WARNING if spec.status is SpecStatus.DEFECT and not implemented else Severity.ERROR
    for part, (purpose, template) in _PARTS.items():
        passage = spec.parts.get(part)
        if part in (SpecPart.TARGET, SpecPart.GAPS) and spec.status is not SpecStatus.EXTEND:
            continue
        if passage is None:
            yield Finding(
                f"The spec of {spec.label} is {spec.status} but has no {part}, so it does not say {purpose}.",
                f"Add its {part}."
                + ("" if part in (SpecPart.MAP, SpecPart.TARGET, SpecPart.GAPS) else ' "None" is an answer.'),
                spec.path,
                spec.stated.line if spec.stated else 1,
                subject=part,
                template=template,
                at_most=at_most,
            )
        elif passage.loose:
            fix = f"Give it a {'line' if part is SpecPart.USER_SET else 'section'} of its own."
            yield _loose(spec, part, f"gives its {part} only in passing, where it is easy to miss.", fix)
    data = spec.passage(SpecPart.TEST_DATA)
    if data and not _NO_DATA.fullmatch(data) and not re.search("|".join(BUCKETS.values()), data, re.IGNORECASE):
        what = "does not say which of its data exists, is made for each test, or is shared."
        yield _loose(spec, SpecPart.TEST_DATA, what, f"Put each datum under one of: {', '.join(BUCKETS)}.")
    if SpecPart.MAP in spec.parts and not spec.has_axis_2:
        what = "has no Axis 2, so it does not say whether it checks anything beyond the case."
        yield _loose(spec, SpecPart.MAP, what, 'Add Axis 2 to the Coverage Map. "None" is an answer.')


def _loose(spec: Spec, part: SpecPart, what: str, fix: str) -> Finding:
    message = f"The spec of {spec.label} {what}"
    return spec.finding(message, fix, spec.parts[part].line, part, what, at_most=Severity.WARNING)
