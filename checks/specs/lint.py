"""A whole spec, for `truegreen lint`: the rules that need no code and no case."""

from collections.abc import Iterator

from checks.core.document import DocumentKind, LintedFile
from checks.core.grading import judge_alone
from checks.core.rule import Report
from checks.markdown import parse as markdown
from checks.specs.family import FAMILY
from checks.specs.parse import parse_spec, spec_or_none
from checks.specs.paths import has_spec_name, may_be_spec


def _claims(source: LintedFile) -> bool:
    if not may_be_spec(source.path) and not has_spec_name(source.path):
        return False
    return markdown.read_with(spec_or_none, source.path, source.text) is not None


def _lint(source: LintedFile) -> Iterator[Report]:
    spec = markdown.read_with(parse_spec, source.path, source.text)
    yield from markdown.unclosed_fences(spec.path, spec.document.unclosed)
    yield from judge_alone(FAMILY.rules, [spec], source.config)


SPEC = DocumentKind("spec", (".md", ".markdown"), _claims, _lint)
