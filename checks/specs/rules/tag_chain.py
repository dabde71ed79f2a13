from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.specs.extension import Extension
from checks.specs.in_change import Specs
from checks.specs.model import Spec, SpecPart
from checks.specs.tracing.code import CodedTest


@rule("spec.tag-chain", Severity.ERROR)
def tag_chain(specs: Specs) -> Iterator[Finding]:
    """An extension leaves its case's tag off the covering group, or opens a sibling group or a new file instead.

    An extend-existing spec adds a few checks to a test that already covers most of its case. Only when the covering
    group carries both tags does a run filtered by the new case include the checks that it relies on. The tag may
    stand in the title, the tag option, a pytest marker or a JUnit @Tag, and the group's old tags must stay.

    Where the covering group has no case tags of its own, because the suite tags single tests, the id on the test is
    enough, even in its docstring.
    """
    for extension in specs.extensions:
        if extension.spec.ids:
            yield from _faults(specs, extension)


def _faults(specs: Specs, extension: Extension) -> Iterator[Finding]:
    spec, covering = extension
    tests = specs.tests.after
    others = frozenset().union(*(review.spec.keys for review in specs.reviews)) - spec.keys
    if not covering:
        if SpecPart.TARGET in spec.parts and any(test.gained & spec.links for test in tests):
            what = "names no test file that the base has, so its tag chain could not be followed."
            fix = "Give the covering test's path under Extension target."
            line = spec.parts[SpecPart.TARGET].line
            yield Finding(f"The extension {spec.label} {what}", fix, spec.path, line, at_most=Severity.WARNING)
        return
    inside = [test for test in tests if test.path in covering and (test.edited or test.gained & spec.keys)]
    outside = [test for test in tests if test.path not in covering and test.is_new]
    stray = [test for test in outside if test.stands_for(spec)]
    if not stray and not inside:  # then a new test of no other case is likely the extension
        stray = [test for test in outside if not test.links & others]
    if stray:
        at_most = Severity.ERROR if stray[0].stands_for(spec) else Severity.WARNING
        what = f"is written in {stray[0].path}, not in {covering[0]}, which it extends"
        yield _broken(spec, stray[0].path, stray[0].line, what, f"Move the test into {covering[0]}.", at_most)
    for path in covering:
        before = [test for test in specs.tests.before if test.path == path]
        # A test that carries another case's tag and not this one's is that case's.
        mine = [t for t in inside if t.path == path and (t.keys & spec.keys or not (t.is_new and t.own_keys & others))]
        if mine and (fault := _in_covering(spec, mine, before)):
            yield fault


def _in_covering(spec: Spec, tests: list[CodedTest], before: list[CodedTest]) -> Finding | None:
    old = {_chain(test, depth): group for test in before for depth, group in enumerate(test.groups)}
    in_groups = bool(before) and all(len(test.groups) > 1 for test in before)
    tagged = [test for test in tests if test.stands_for(spec)]
    for test in tagged or tests:
        kept = [(group, old[_chain(test, at)]) for at, group in enumerate(test.groups) if _chain(test, at) in old]
        chained = [(group, was) for group, was in kept if was.tags]
        if test.is_new and len(kept) == 1 and not chained and (in_groups or (len(old) > 1 and len(test.groups) > 1)):
            what = "stands in a group of its own, beside the one that it extends"
            line = test.groups[1].line if len(test.groups) > 1 else test.line
            return _broken(spec, test.path, line, what, "Move it into the covering group, and tag that group.")
        if lost := [group for group, was in chained if was.tags - group.keys]:
            return _broken(spec, test.path, lost[0].line, "replaces the covering group's tag", "Keep the old tag too.")
        if not tagged or (chained and not any(spec.keys & group.keys for group, _ in kept)):
            group = (chained or kept)[-1][0] if kept else test.groups[0]
            where = f'the group "{group.title}"' if group.title else "the file" if chained else "the test"
            line = group.line if chained or group.title else test.line
            return _broken(spec, test.path, line or 1, f"does not add its tag to {where}", f"Tag it {spec.ids[0]}.")
    return None


def _chain(test: CodedTest, depth: int) -> tuple[str, ...]:
    return tuple(group.title for group in test.groups[: depth + 1])


def _broken(spec: Spec, path: str, line: int, what: str, fix: str, at_most: Severity = Severity.ERROR) -> Finding:
    message = f"The extension {spec.label} {what}, so a run of one case's tag no longer holds all of its checks."
    return Finding(message, fix, path, line, subject=spec.label, tokens=(what,), evidence=(spec.path,), at_most=at_most)
