"""The tests that stand for a case: those whose tags, titles or docstrings carry its id or name its spec."""

import re
from collections.abc import Iterable, Iterator
from string import digits
from typing import NamedTuple

from checks.core.change import Change
from checks.core.finding import Side
from checks.core.grouping import grouped_by
from checks.core.roles import Role
from checks.specs.cases.ids import id_key, ids_in, keys_in
from checks.specs.model import Spec
from checks.specs.paths import id_in_name
from checks.specs.tracing.docstrings import Subjects, subjects_of
from checks.suite.outline import DeclaredTest, Group, outline
from checks.suite.scope import Module
from checks.suite.suites import Suites
from checks.syntax.node import Kind, Node
from checks.syntax.show import show

_TABLES = frozenset({"parametrize", "ValueSource", "CsvSource", "skip", "skipif", "xfail", "Disabled", "patch"})
_LINKING = re.compile(r"allure\.(?:tms|testcase|link|tags?|id|label|addTestId|addLink)|.*annotations\.push|qase\.id")


class CodedGroup(NamedTuple):
    title: str  # without its tags; "" for the file
    line: int
    keys: frozenset[str]
    tags: frozenset[str]  # the keys of the ids that it spells out, which its title's chance words are not


class CodedTest(NamedTuple):
    """A test in the code, with the case ids that it carries."""

    side: Side
    path: str
    position: int  # among the file's tests
    line: int
    end: int
    name: str
    labels: tuple[str, ...]  # its own title and tags, then those of its groups
    own_keys: frozenset[str]
    groups: tuple[CodedGroup, ...]  # the file first
    body: int  # a hash
    documented: tuple[str, ...]  # the ids and the specs' file names in its docstring and the nearest around it
    is_new: bool = False  # the base has it under no name and in no file
    edited: bool = False  # new, or with another body
    gained: frozenset[str] = frozenset()  # the links that it did not carry at the base

    @property
    def keys(self) -> frozenset[str]:
        return self.own_keys.union(*(group.keys for group in self.groups))

    @property
    def links(self) -> frozenset[str]:
        """The keys of its tags, by which a run can select it, and of what its docstring names."""
        return self.keys.union(map(id_key, self.documented))

    @property
    def ids(self) -> tuple[str, ...]:
        """The ids that it spells out."""
        return ids_in("\n".join((*self.labels, *self.documented)))

    def stands_for(self, spec: Spec) -> bool:
        return not self.links.isdisjoint(spec.links)

    def owns(self, spec: Spec) -> bool:
        """Whether it carries the id itself, and not only through a group."""
        return not self.own_keys.isdisjoint(spec.keys)


class ChangedTests(NamedTuple):
    """Every test of the changed test files."""

    before: tuple[CodedTest, ...]
    after: tuple[CodedTest, ...]  # each says what the change did to it


def changed_tests(change: Change, suites: Suites) -> ChangedTests:
    before, tests = (_tests(suites, side, change.changed(Role.TEST)) for side in (Side.BASE, Side.HEAD))
    by_name = grouped_by(before, lambda old: untagged(old.name))
    by_body = grouped_by(before, lambda old: old.body)
    standing = {(test.path, _titles(test)) for test in tests}
    found = []
    for test in tests:
        kin = (*by_name.get(untagged(test.name), ()), *by_body.get(test.body, ()))
        same = [old for old in kin if (old.path, _titles(old)) == (test.path, _titles(test))]
        # A test that still stands where it stood was copied, not moved.
        olds = same or [old for old in kin if (old.path, _titles(old)) not in standing]
        edited = all(old.body != test.body for old in olds)
        gained = test.links.difference(*(old.links for old in olds))
        found.append(test._replace(is_new=not olds, edited=edited, gained=gained))
    return ChangedTests(before, tuple(found))


def tests_for_specs(
    change: Change, suites: Suites, changed: ChangedTests, specs: Iterable[Spec]
) -> tuple[tuple[CodedTest, ...], tuple[CodedTest, ...]]:
    """The tests that may stand for these specs' cases, at the head and at the base."""
    words = {word for spec in specs for name in (*spec.ids, spec.file_name) for word in (name, *_spellings(name))}
    others = (path for path in change.head.paths if path not in change.files and change.role(path) is Role.TEST)
    untouched = _tests(suites, Side.HEAD, change.head.mentioning(words, others))
    return changed.after + untouched, changed.before + untouched


def declared(suites: Suites, test: CodedTest) -> DeclaredTest:
    """A test's declaration in the syntax tree."""
    module = suites.at(test.side).module(test.path)
    assert module is not None  # the test was read from it
    return outline(module)[test.position]


def untagged(title: str) -> str:
    """A title without its case ids, tags and punctuation."""
    for case_id in ids_in(title):
        title = title.replace(case_id, "")
    return " ".join(re.findall(r"\w+", re.sub(r"(?<!\S)@\S*", "", title)))


def _titles(test: CodedTest) -> tuple[str, ...]:
    return (*(group.title for group in test.groups), untagged(test.name))


def _tests(suites: Suites, side: Side, paths: Iterable[str]) -> tuple[CodedTest, ...]:
    return tuple(test for module in suites.at(side).each(paths) for test in _in_module(module, side))


def _in_module(module: Module, side: Side) -> Iterator[CodedTest]:
    known: dict[int, tuple[tuple[str, ...], CodedGroup]] = {}
    docstrings: dict[int, Subjects] = {}
    for position, found in enumerate(outline(module)):
        for group in found.group.lineage():
            if id(group) not in known:
                labels = _group_labels(group)
                spelled = frozenset(id_key(case_id) for label in labels for case_id in ids_in(label))
                known[id(group)] = labels, CodedGroup(untagged(group.name), group.node.line, _keys(labels), spelled)
                outer = docstrings.get(id(group.parent), Subjects())
                docstrings[id(group)] = subjects_of(module, group.node).within(outer)
        around = [known[id(group)] for group in found.group.lineage()]
        name, function = found.declared.name, found.declared.body
        own = (name, *found.declared.tags, *_annotations(found.node), *_linked(function))
        every = (*own, *(label for labels, _ in around for label in labels))
        body = hash(show(function.body if function and function.kind == Kind.FUNCTION else function))
        groups = tuple(group for _, group in around)
        documented = _documented(subjects_of(found.scope.module, found.node), docstrings[id(found.group)], own)
        lines = found.node.line, found.node.end
        yield CodedTest(side, found.path, position, *lines, name, every, _keys(own), groups, body, documented)


def _documented(own: Subjects, around: Subjects, tags: tuple[str, ...]) -> tuple[str, ...]:
    """What a test's docstring and those around it say it is about. A passing mention counts where nothing else does.

    A file's docstring may list several cases. A test that names one of that series itself is only about that one.
    """
    series = {id_key(case_id).rstrip(digits) for case_id in ids_in("\n".join((*own.stated, *tags)))}
    is_particular = any(id_key(id_in_name(name) or name).rstrip(digits) in series for name in around.stated)
    stated = own.stated if is_particular else own.stated + around.stated
    return stated if stated or series else own.within(around).mentioned


def _keys(labels: Iterable[str]) -> frozenset[str]:
    return frozenset().union(*(keys_in(label[:1000]) for label in labels))


def _group_labels(group: Group) -> tuple[str, ...]:
    node = group.node
    statements = node.body.kids if node.kind == Kind.CLASS else node.kids if node.kind == Kind.BLOCK else ()
    marks = (each.value for each in statements if each.kind == Kind.ASSIGN and each.target.text == "pytestmark")
    return (group.name, *group.tags, *_annotations(node), *(word for mark in marks for word in _words(mark)))


def _annotations(node: Node) -> Iterator[str]:
    """What decorators, annotations and an options object say. A table's values and a skip's reason are no tags."""
    for decorator in node.decorators:
        own = (part for part in decorator.walk() if part.is_a(Kind.KEYWORD, "marks", "id", "ids"))
        for part in own if decorator.name in _TABLES else [decorator]:
            yield from _words(part)
    for options in node.arguments:
        if options.kind == Kind.MAP and (given := options.keyword("annotation")):
            yield from _words(given)


def _linked(function: Node | None) -> Iterator[str]:
    """Ids that a test gives itself as it starts: `allure.tms("SHOP-1")`."""
    for statement in function.body.kids if function and function.kind == Kind.FUNCTION else ():
        call = statement.value if statement.kind == Kind.AWAIT else statement
        if call.kind == Kind.CALL and _LINKING.fullmatch(show(call.callee).replace("dynamic.", "")[:200]):
            yield from _words(call)


def _words(node: Node) -> Iterator[str]:
    # A number is an id only where the marker says so: @pytest.mark.timeout(42) is not case 42.
    numbered = re.search(r"(?i)tms|case|rail|id$|qase", node.name) is not None
    for part in node.walk():
        if part.kind in (Kind.STRING, Kind.ATTR) or (part.kind == Kind.NUMBER and numbered):
            yield part.text


def _spellings(case_id: str) -> set[str]:
    if (key := id_key(case_id)).isdigit():
        return {case_id, *(f"{before}{key}" for before in "Cc@#-_[('\"`0")}
    parts = re.split(r"[-_]", case_id)
    styles = (parts, [part.lower() for part in parts], [part.capitalize() for part in parts])
    return {gap.join(style) for gap in ("-", "_", "") for style in styles}
