"""The rules about a spec by itself. They need no case and no code, so `truegreen lint` applies them too."""

import re
from collections.abc import Iterator
from functools import partial

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.core.text import shortened
from checks.core.tickets import tickets
from checks.specs.cases.ids import id_key
from checks.specs.coverage_map import Disposition, MapRow, is_blank
from checks.specs.fields import labelled_in
from checks.specs.in_change import SpecReview, Specs
from checks.specs.model import BUCKETS, Spec, SpecPart, SpecStatus
from checks.specs.paths import has_spec_name

_WHY_NOT = {
    SpecStatus.COVERED: "another test already proves the case",
    SpecStatus.BLOCKED: "its steps could not be carried out",
    SpecStatus.OUT_OF_SCOPE: "the case's author ruled it out",
    SpecStatus.UN_AUTOMATABLE: "the case cannot be automated",
}
_HANDLING = re.compile(
    r"\bsoft|\bhandl(?:ing|ed)\b|\bworkaround|\bmitigat|\bisolat|\bsanction|\bxfail|\bassert|\bautomat(?:e|ing)\b"
    r"|\b(?:expected to|will|should|let it) fail|\b(?:stays?|remains?|ships?|is|goes) red\b|known defect:",
    re.IGNORECASE,
)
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
_CHOICES = "asserted, already-covered, clarification, blocked or out-of-scope"
_NEED_A_REASON = {
    Disposition.CLARIFICATION: r"clarifi|drift",
    Disposition.BLOCKED: r"block|defect",
    Disposition.OUT_OF_SCOPE: r"scope",
}


@rule("spec.name", Severity.WARNING)
def name(specs: Specs) -> Iterator[Finding]:
    """A spec's file name is of no known form.

    Tests are tied to a spec by the case's id, and the name is where people and tools look for it. Name the file
    l<priority>_<slug>_<case id>.md, or start it with lextend_ for an extension or lcovered_ for a case that another
    test covers. The priority is a number or a word. A file whose name starts with _ is a note, and is not read.
    """
    for review in specs.reviews:
        if review.spec.path not in specs.change.base:
            yield from _misnamed(review.spec)


@name.also_judges(Spec)
def _misnamed(spec: Spec) -> Iterator[Finding]:
    if not has_spec_name(spec.path):
        prefix = {SpecStatus.EXTEND: "lextend", SpecStatus.COVERED: "lcovered", None: "l<priority>"}
        form = f"{prefix.get(spec.status, prefix[None])}_<slug>_{spec.ids[0] if spec.ids else '<case id>'}.md"
        message = f"{spec.file_name} is not named as a spec is, so it may not be found from its case's id."
        yield Finding(message, f"Rename it to {form}, or start its name with _ if it is only a note.", spec.path, 1)


@rule("spec.status", Severity.ERROR)
def status(specs: Specs) -> Iterator[Finding]:
    """A spec's status is unknown, or the change implements a spec whose status forbids that.

    The status is the analyst's word on whether the case can be automated. ready-for-automation and extend-existing
    may be implemented. defect-found may be, once the spec names the defect's ticket and says how the test handles
    it. already-covered, blocked, out-of-scope-by-author and un-automatable may not; such a spec can merge on its own.

    Only the first word of the status counts, so prose may follow it. Adding a covered case's tag to the test that
    covers it is clean. A spec that the change makes unreadable has no known status.
    """
    for path, reason in specs.files.made_unreadable().items():
        message = f"Nothing is known of this spec, or of its status. {reason}"
        fix = "Make the spec readable, or have a maintainer read it and waive this."
        yield Finding(message, fix, path, 1, subject="status", tokens=(specs.change.head.entries[path].blob,))
    for review in specs.reviews:
        yield from review.new_faults(_unknown)
        if _is_newly_implemented(review):
            yield from _forbidden(review)
            yield from _unhandled(review.spec, Severity.ERROR)


@status.also_judges(Spec)
def _faults_of_status(spec: Spec) -> Iterator[Finding]:
    yield from _unknown(spec)
    yield from _unhandled(spec, Severity.WARNING)  # nothing shows that a test is written from it yet


def _unknown(spec: Spec) -> Iterator[Finding]:
    if spec.status is None:
        said = shortened(spec.stated.value, 40) if spec.stated else ""
        what = f'the unknown status "{said}"' if said else "no status"
        message = f"The spec of {spec.label} has {what}, so nobody can tell whether it may be automated."
        fix = f"Give it one of: {', '.join(SpecStatus)}."
        yield spec.finding(message, fix, spec.status_line, "status", said)


def _unhandled(spec: Spec, at_most: Severity) -> Iterator[Finding]:
    if spec.status is not SpecStatus.DEFECT or spec.stated is None:
        return
    told = f"{spec.stated.value} {spec.passage(SpecPart.DEFECTS)} " + " ".join(row.remark for row in spec.rows)
    labels = (field.value for field in labelled_in(spec.document.blocks) if re.search("defect|bug", field.label))
    lacks = []
    if all(id_key(ticket) in spec.keys for ticket in tickets(" ".join((told, *labels)))):
        lacks.append("name the defect's ticket")
    if not _HANDLING.search(told) and not re.search(r"expect\.soft|soft.assert", spec.text, re.IGNORECASE):
        lacks.append("say how the test handles it")
    if lacks:
        message = (
            f"The spec of {spec.label} is defect-found, and does not {' or '.join(lacks)}. "
            "A test written from it could lock the defect in as expected behaviour."
        )
        fix = "Under Known Defects, give the ticket and the handling, such as a soft assertion of the right result."
        yield spec.finding(message, fix, spec.status_line, "defect", *lacks, at_most=at_most)


def _is_newly_implemented(review: SpecReview) -> bool:
    """Whether the change answers for implementing a spec in its status. Upkeep of an older test does not."""
    restated = review.before is None or review.before.status is not review.spec.status
    if review.spec.status is SpecStatus.COVERED:  # the covering test carries its tag by right
        return any(test.is_new and (not review.tests_before or test.owns(review.spec)) for test in review.tests)
    return review.implemented and (review.is_first or restated or any(test.is_new for test in review.tests))


def _forbidden(review: SpecReview) -> Iterator[Finding]:
    spec = review.spec
    if spec.status in _WHY_NOT:
        tests = [test for test in review.tests if test.edited or test.gained & spec.links]
        message = f"The change implements {spec.label}, whose spec is {spec.status}: {_WHY_NOT[spec.status]}."
        fix = "Take the test out, or have the spec analysed again and its status changed."
        found = spec.finding(message, fix, spec.status_line, "implemented", spec.status)
        yield found._replace(evidence=tuple(f"{test.path}:{test.line} {test.name}" for test in tests))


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
        yield from review.new_faults(partial(_missing_parts, implemented=review.implemented))


@missing_section.also_judges(Spec)
def _missing_in_spec(spec: Spec) -> Iterator[Finding]:
    return _missing_parts(spec, implemented=False)


def _missing_parts(spec: Spec, implemented: bool) -> Iterator[Finding]:
    if not spec.is_implementable:
        return
    # A defect-found spec often waits for its fix, and is completed then.
    at_most = Severity.WARNING if spec.status is SpecStatus.DEFECT and not implemented else Severity.ERROR
    for part, (purpose, template) in _PARTS.items():
        passage = spec.parts.get(part)
        if part in (SpecPart.TARGET, SpecPart.GAPS) and spec.status is not SpecStatus.EXTEND:
            continue
        if passage is None:
            message = f"The spec of {spec.label} is {spec.status} but has no {part}, so it does not say {purpose}."
            may_be_none = part not in (SpecPart.MAP, SpecPart.TARGET, SpecPart.GAPS)
            fix = f"Add its {part}." + (' "None" is an answer.' if may_be_none else "")
            yield spec.finding(message, fix, spec.status_line, part, at_most=at_most)._replace(template=template)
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


@rule("spec.coverage-map", Severity.ERROR)
def coverage_map(specs: Specs) -> Iterator[Finding]:
    """An Axis 1 row of a Coverage Map has no disposition, or says that it is asserted and not where.

    Axis 1 has a row for each element of the case, and its disposition says what became of it: asserted,
    already-covered, clarification, blocked or out-of-scope. A row with none is a step that can go missing unseen.

    Words such as covered, verified and Pass are read as asserted. A precondition needs no place of assertion. Free
    text in place of a disposition only warns, and so does a row that is set aside with no reason given anywhere.
    """
    for review in specs.reviews:
        yield from review.new_faults(_faults_of_rows)


@coverage_map.also_judges(Spec)
def _faults_of_rows(spec: Spec) -> Iterator[Finding]:
    lines = {row.line for row in spec.rows}
    rest = "\n".join(line for number, line in enumerate(spec.text.split("\n"), 1) if number not in lines)
    explained = {kind for kind, words in _NEED_A_REASON.items() if re.search(words, rest, re.IGNORECASE)}
    for row in spec.rows:
        if fault := _fault_of(row, row.disposition in explained):
            what, fix, at_most = fault
            message = f'The row "{shortened(row.element, 60)}" {what}'
            yield spec.finding(message, fix, row.line, row.element, row.disposition, at_most=at_most)


def _fault_of(row: MapRow, explained: bool) -> tuple[str, str, Severity] | None:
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
