import re
from collections.abc import Iterator
from contextlib import suppress

from checks.core.errors import Unreadable
from checks.core.finding import Finding, Severity
from checks.core.git.snapshot import Snapshot
from checks.core.rule import rule
from checks.hygiene.edits import SuiteEdits
from checks.hygiene.reporters.changed import COMMANDS, RUNNER_CONFIG
from checks.specs.model import BUCKETS, Spec, SpecPart
from checks.specs.tracing.code import CodedTest, declared
from checks.suite.outline import DeclaredTest
from checks.syntax.node import Kind
from checks.syntax.show import show

_SHARED = re.compile(BUCKETS["generate-shared-with-cleanup"], re.IGNORECASE)
_ANY_BUCKET = re.compile("|".join(BUCKETS.values()), re.IGNORECASE)
_NOTHING = re.compile(r"\W*(?:\([^()]*\))?\W*(?:none\b|n/a\b|no\b|nothing\b|not (?:used|needed|applicable)|$)", re.I)
_SERIAL = re.compile(
    r'"mode": "(?:serial|default)"|\.serial\b|xdist_group|SAME_THREAD|ResourceLock|Isolated|singleThreaded=true'
)
_XDIST = r"(?:pytest|addopts)[^\n]{0,300}(?:\s|[\"'=])(?:-n|--numprocesses)[ =\"',]*[1-9al$]"
_PARALLEL = re.compile(r'"mode": "parallel"|describe\.parallel|CONCURRENT')


@rule("hygiene.serial-mode", Severity.OFF, Severity.WARNING)
def serial_mode(edits: SuiteEdits) -> Iterator[Finding]:
    """The spec declares shared data, and its tests may run in parallel.

    Tests that share one generate-shared-with-cleanup datum change it under each other, and one worker's clean-up
    removes what another still needs. They may run in parallel under Playwright's fullyParallel or across several
    files, under pytest-xdist, and under JUnit's or TestNG's parallel mode. Put them in one serial group: mode serial,
    an xdist_group, or @Execution(SAME_THREAD).
    """
    for review in edits.reviews:
        if not review.implemented or not _shares_data(review.spec):
            continue
        if review.before and _shares_data(review.before) and _cause(edits, edits.change.base, review.tests_before):
            continue
        if cause := _cause(edits, edits.change.head, review.tests):
            spec, test = review.spec, review.tests[0]
            message = f"The spec of {spec.label} declares shared data, and its tests may run at once: {cause}."
            fix = "Put them in one serial group, or give each test its own data."
            line, evidence = test.groups[-1].line or test.line, f"{spec.path}:{spec.parts[SpecPart.TEST_DATA].line}"
            yield Finding(message, fix, test.path, line, subject=spec.label, evidence=(evidence,))


def _shares_data(spec: Spec) -> bool:
    text = spec.passage(SpecPart.TEST_DATA)
    for found in _SHARED.finditer(text):
        before = text[max(found.start() - 60, 0) : found.start()].rpartition("\n")[2]
        after = _ANY_BUCKET.split(text[found.end() : found.end() + 400])[0]
        is_label = not before.strip(" |")
        if not re.search(r"(?i)\b(?:no|not|none|nor)\b", before) and not (is_label and _NOTHING.match(after)):
            return True
    return False


def _cause(edits: SuiteEdits, tree: Snapshot, tests: tuple[CodedTest, ...]) -> str:
    if len(tests) < 2:
        return ""
    said = [_settings(declared(edits.suites, test)) for test in tests]
    several = len({test.path for test in tests}) > 1
    extension = tests[0].path.rpartition(".")[2]
    is_script = extension not in ("py", "java", "kt")
    if all(map(_SERIAL.search, said)) and not (several and is_script):
        return ""
    if any(map(_PARALLEL.search, said)):
        return "their group is parallel"
    if extension == "py":
        xdist = _found(tree, COMMANDS, _XDIST)
        by_file = not several and _found(tree, COMMANDS, r"--dist[ =\"',]*load(?:file|scope)")
        return f"{xdist} runs pytest-xdist" if xdist and not by_file else ""
    if not is_script:
        files = re.compile(r"(?:junit-platform\.properties|testng[\w-]*\.xml|pom\.xml|build\.gradle(?:\.kts)?)$")
        parallel = _found(tree, files, r"mode\.default\W{1,9}concurrent|parallel(?:=\"|>)(?:methods|all|both)")
        return f"{parallel} turns parallel runs on" if parallel else ""
    if _found(tree, RUNNER_CONFIG, r"(?m)^\s*(?:workers|maxInstances): *1\b"):
        return ""
    if fully := _found(tree, RUNNER_CONFIG, r"(?m)^[^/\n]*fullyParallel: *(?!false)\S"):
        return f"{fully} sets fullyParallel"
    return "they are in several files" if several and ".cy." not in tests[0].path else ""


def _settings(found: DeclaredTest) -> str:
    """What the test and the groups around it say of how they are run."""
    parts = list(found.node.decorators)
    for group in found.group.lineage():
        node = group.node
        holder = next((kid for kid in reversed(node.kids) if kid.kind == Kind.FUNCTION), None)
        body = node.body if node.kind == Kind.CLASS else holder.body if holder and node.kind == Kind.CALL else node
        parts += (*node.decorators, *([node.callee] if node.kind == Kind.CALL else []))
        parts += (each for each in body.kids if each.name == "configure" or each.kind == Kind.ASSIGN)
    return " ".join(map(show, parts))


def _found(tree: Snapshot, files: re.Pattern[str], pattern: str) -> str:
    """The first such file that holds the pattern."""
    paths = [path for path in tree.paths if files.search(path)]
    tree.load(paths)
    for path in paths:
        with suppress(Unreadable):  # such as an installer that holds its own archive
            if re.search(pattern, tree.text(path) or ""):
                return path
    return ""
