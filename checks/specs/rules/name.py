from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.specs.in_change import Specs
from checks.specs.model import Spec, SpecStatus
from checks.specs.paths import has_spec_name


@rule("spec.name", Severity.WARNING)
def name(specs: Specs) -> Iterator[Finding]:
    """A spec's file name is of no known form.

    Tests are tied to a spec by the case's id, and the name is where people and tools look for it. Name the file
    l<priority>_<slug>_<case id>.md, or start it with lextend_ for an extension or lcovered_ for a case that another
    test covers. The priority is a number or a word. A file whose name starts with _ is a note, and is not read.
    """
    for review in specs.reviews:
        if review.spec.path not in specs.change.base:
            yield from faults(review.spec)


@name.also_judges(Spec)
def faults(spec: Spec) -> Iterator[Finding]:
    if not has_spec_name(spec.path):
        prefix = {SpecStatus.EXTEND: "lextend", SpecStatus.COVERED: "lcovered", None: "l<priority>"}
        form = f"{prefix.get(spec.status, prefix[None])}_<slug>_{spec.ids[0] if spec.ids else '<case id>'}.md"
        yield Finding(
            f"{spec.file_name} is not named as a spec is, so it may not be found from its case's id.",
            f"Rename it to {form}, or start its name with _ if it is only a note.",
            spec.path,
            1,
        )
