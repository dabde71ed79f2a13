import re
from collections.abc import Iterator, Mapping

from checks.core.finding import Finding, Severity
from checks.core.grouping import gathered, grouped_by
from checks.core.rule import rule
from checks.core.text import shortened
from checks.specs.in_change import SpecReview, Specs
from checks.specs.model import Spec
from checks.specs.tracing.code import CodedTest, declared
from checks.suite.added import added
from checks.suite.handles import By, Handle, handles_in
from checks.suite.project import Project
from checks.suite.scope import Module
from checks.syntax.node import Kind, Node

Members = Mapping[str, list[Handle]]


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
            what = f'The code finds an element by "{shortened(handle.value, 60)}", which the spec of {spec.label}'
            message = f"{what} does not list, so the spec no longer describes its test."
            fix = f"Use the spec's handle, or amend the handles in {spec.path}."
            yield Finding(message, fix, path, node.line, subject=spec.label, tokens=(handle.value,), last_line=node.end)


def _added(specs: Specs, implemented: list[SpecReview]) -> Iterator[tuple[Spec, str, Node, Handle]]:
    imported = [
        {module.path for test in review.tests if test.edited for module in _imported_test_code(specs.suites.head, test)}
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
    specs_of = gathered((test, review.spec) for review in implemented for test in review.tests)
    members: dict[str, Members] = {}
    for test, owners in specs_of.items():
        if not test.edited or any(spec.path in specs.change.files for spec in owners):
            continue
        text = "\n".join(spec.text for spec in owners)
        for node, handles in _new_members(specs, test, members):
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


def _imported_test_code(head: Project, test: CodedTest) -> list[Module]:
    """The test code within two imports of a test. A page object is often behind a file of fixtures."""
    module = head.module(test.path)
    near = head.neighbours(module) if module else ()
    return list({other.path: other for each in near for other in head.neighbours(each)}.values())


def _new_members(specs: Specs, test: CodedTest, known: dict[str, Members]) -> Iterator[tuple[Node, list[Handle]]]:
    """Where an edited test names a page object's member that it did not name before, such as `cart.notice`.

    Each comes with the handles of every member of that name, since the test's own page object is not always known.
    `known` gains the members of each page object that is met, by its path, since many tests share one.
    """
    change, suites = specs.change, specs.suites
    holders = [module for module in _imported_test_code(suites.head, test) if module.path != test.path]
    known |= {module.path: _members(module) for module in holders if module.path not in known}
    written = change.hunks(test.path).added
    uses = [node for node in declared(suites, test).node.walk() if node.kind == Kind.ATTR]
    before = suites.base.module(test.path) if test.path in change.base and not test.is_new else None
    old = {node.text for node in before.tree.root.walk() if node.kind == Kind.ATTR} if before else set()
    for node in uses:
        handles = [handle for module in holders for handle in known[module.path].get(node.text, ())]
        if handles and node.line in written and node.text not in old:
            yield node, handles


def _members(module: Module) -> Members:
    """The locators of a page object's fields, and of its methods that only return an element, by name."""
    handles = grouped_by(handles_in(module), lambda handle: id(handle.node))
    members: dict[str, list[Handle]] = {}
    for node in module.tree.root.walk() if handles else ():
        if node.kind == Kind.ASSIGN and node.value.kind not in (Kind.FUNCTION, Kind.CLASS, Kind.MAP):
            name = node.target.name
        elif node.kind == Kind.FUNCTION and [kid.kind for kid in node.body.kids] == [Kind.RETURN]:
            name = node.text
        else:
            continue
        members.setdefault(name, []).extend(handle for part in node.walk() for handle in handles.get(id(part), ()))
    return members
