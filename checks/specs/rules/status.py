import re
from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.core.text import shortened
from checks.core.tickets import tickets
from checks.specs.cases.ids import id_key
from checks.specs.fields import labelled_in
from checks.specs.in_change import Specs
from checks.specs.model import Spec, SpecPart, SpecStatus
from checks.specs.tracing.review import SpecReview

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
def faults(spec: Spec) -> Iterator[Finding]:
    yield from _unknown(spec)
    yield from _unhandled(spec, Severity.WARNING)  # nothing shows that a test is written from it yet


def _unknown(spec: Spec) -> Iterator[Finding]:
    if spec.status is None:
        said = shortened(spec.stated.value, 40) if spec.stated else ""
        what = f'the unknown status "{said}"' if said else "no status"
        message = f"The spec of {spec.label} has {what}, so nobody can tell whether it may be automated."
        fix = f"Give it one of: {', '.join(SpecStatus)}."
        yield spec.finding(message, fix, spec.stated.line if spec.stated else 1, "status", said)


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
        yield spec.finding(message, fix, spec.stated.line, "defect", *lacks, at_most=at_most)


def _is_newly_implemented(review: SpecReview) -> bool:
    """Whether the change answers for implementing a spec in its status. Upkeep of an older test does not."""
    restated = review.before is None or review.before.status is not review.spec.status
    if review.spec.status is SpecStatus.COVERED:  # the covering test carries its tag by right
        return any(test.is_new and (not review.tests_before or test.owns(review.spec)) for test in review.tests)
    return review.implemented and (review.is_first or restated or any(test.is_new for test in review.tests))


def _forbidden(review: SpecReview) -> Iterator[Finding]:
    spec = review.spec
    if spec.status in _WHY_NOT and spec.stated:
        tests = [test for test in review.tests if test.edited or test.gained & spec.links]
        message = f"The change implements {spec.label}, whose spec is {spec.status}: {_WHY_NOT[spec.status]}."
        fix = "Take the test out, or have the spec analysed again and its status changed."
        found = spec.finding(message, fix, spec.stated.line, "implemented", spec.status)
        yield found._replace(evidence=tuple(f"{test.path}:{test.line} {test.name}" for test in tests))
