"""`truegreen lint` for specs: the rules that need no code and no case."""

from collections.abc import Iterator

from checks.documents import markdown
from checks.documents.kind import Fault, Kind, Source
from checks.documents.spec.parse import read_spec, spec_or_none
from checks.documents.spec.paths import has_spec_name, may_be_spec
from checks.finding import Severity, Unchecked
from checks.rules.spec import coverage_map, missing_section, name, status


def _claims(source: Source) -> bool:
    if not may_be_spec(source.path) and not has_spec_name(source.path):
        return False
    return spec_or_none(source.path, source.text, markdown.read(source.path, source.text)) is not None


def _lint(source: Source) -> Iterator[Fault | Unchecked]:
    spec = read_spec(source.path, source.text, markdown.read(source.path, source.text))
    yield from (("spec.name", fault) for fault in name.faults(spec))
    yield from (("spec.status", fault) for fault in (*status.unknown(spec), *status.unhandled(spec, Severity.WARNING)))
    yield from (("spec.missing-section", fault) for fault in missing_section.faults(spec))
    yield from (("spec.coverage-map", fault) for fault in coverage_map.faults(spec))
    for line in spec.document.unclosed:
        yield Unchecked(
            spec.path, f"The fence on line {line} never closes, so the text up to the next heading was not read."
        )


KIND = Kind("spec", (".md",), _claims, _lint)
