import re
from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.core.text import shortened
from checks.specs.in_change import Specs
from checks.specs.model import Spec
from checks.specs.tracing.code import CodedTest
from checks.specs.tracing.page_object_locators import Members, imported_test_code, newly_used_locators
from checks.specs.tracing.review import SpecReview
from checks.suite.added import added
from checks.suite.handles import By, Handle, handles_in
from checks.syntax.node import Node


@rule("spec.handle-drift", Severity.WARNING)
def handle_drift(specs: Specs) -> Iterator[Finding]:
    """The code uses a handle that its spec does not list, and the change leaves the spec alone.

    The spec's handles are what the analyst saw working, and the next person repairs the test from them. When the
    implementer needs another, the spec is amended in the same change. Handles are read from the lines that the change
    adds to the test and to the page objects that it uses, and from the page objects' fields that it newly names.
    """
    implemented = [review for review in specs.reviews if review.implemented]
    if all(review.spec.path in specs.change.files for review in implemented):
        return
    seen = set()
    for spec, path, node, handle in (*_added(specs, implemented), *_from_page_objects(specs, implemented)):
        if handle.value not in seen:
            seen.add(handle.value)
            yield Finding(
                f'The code finds an element by "{shortened(handle.value, 60)}", which the spec of {spec.label} '
                "does not list, so the spec no longer describes its test.",
                f"Use the spec's handle, or amend the handles in {spec.path}.",
                path,
                node.line,
                subject=spec.label,
                tokens=(handle.value,),
                last_line=node.end,
            )


def _added(specs: Specs, implemented: list[SpecReview]) -> Iterator[tuple[Spec, str, Node, Handle]]:
    imported = [
        {module.path for test in review.tests if test.edited for module in imported_test_code(specs.suites.head, test)}
        - {test.path for test in review.tests}
        for review in implemented
    ]
    for path, handle in added(specs.change, specs.suites, handles_in, lambda handle: (handle.by, handle.value)):
        owners = [
            review.spec
            for review, paths in zip(implemented, imported, strict=True)
            if path in paths or any(t.path == path and t.line <= handle.node.line <= t.end for t in review.tests)
        ]
        if owners and not any(spec.path in specs.change.files or _is_listed(handle, spec.text) for spec in owners):
            yield owners[0], path, handle.node, handle


def _from_page_objects(specs: Specs, implemented: list[SpecReview]) -> Iterator[tuple[Spec, str, Node, Handle]]:
    specs_of: dict[CodedTest, list[Spec]] = {}
    for review in implemented:
        for test in review.tests:
            specs_of.setdefault(test, []).append(review.spec)
    members: dict[str, Members] = {}
    for test, owners in specs_of.items():
        if not test.edited or any(spec.path in specs.change.files for spec in owners):
            continue
        text = "\n".join(spec.text for spec in owners)
        for node, handles in newly_used_locators(specs.change, specs.suites, test, members):
            # A spec may list the page object's member in place of its handle.
            named = re.search(rf"[.`]{re.escape(node.text)}(?![\w-])", text)
            if not named and not any(_is_listed(handle, text) for handle in handles):
                yield owners[0], test.path, node, handles[0]


def _is_listed(handle: Handle, text: str) -> bool:
    spec = re.sub(r"[\"'\\]", "", text).lower()
    value = re.sub(r"[\"'\\^$]", "", handle.value).lower()
    if handle.by is By.CSS:
        value = re.sub(r"\[data-[^\[\]]*\]", "{}", value)  # the test id in it is a handle of its own
    if "{}" in value:
        return all(part.strip() in spec for part in value.split("{}"))
    patterns = re.findall(r"(?<![\w-])([\w-]{4,80})(?:\$?\{|\*|<)", spec)
    return re.search(rf"(?<![\w-]){re.escape(value)}(?![\w-])", spec) is not None or value.startswith(tuple(patterns))
