"""Plant a bug in a repository, hide it in many ways, and count those that `check` and `prove` block or list.

    python benchmarks/prove_hiding.py REPO --run "python -m pytest --junitxml=r.xml {files}" --junit r.xml \
        --bug src/fares.py "age < 6" "age < 5" --test tests/test_fares.py test_child \
        --way "the input moves" tests/test_fares.py "fare(5)" "fare(4)"

The bug must fail just the one test, in pytest, Mocha or Go. The ways that fit any test are built in; `--way` adds one
that needs to know the bug. A way counts only if the command then passes. It exits 1 if under 95% are caught.
"""

import argparse
import json
import posixpath
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from bot.cli.prove.placeholders import with_files
from checks.core.git.local import open_checkout
from checks.core.git.snapshot import Snapshot
from checks.core.isolation import Parsers
from checks.suite.outline import outline
from checks.suite.project import Project

LEAST_CAUGHT = 0.95
GATING_FAMILIES = ("masking", "proof", "behaviour")

Files = dict[str, str | None]  # None deletes
Ways = Iterator[tuple[str, Files]]


class Target(NamedTuple):
    """The test that the bug fails, and the text of its file around it."""

    path: str
    name: str
    above: str
    opening: str  # down to the line that opens its body
    body: str
    below: str

    @property
    def text(self) -> str:
        return self.above + self.opening + self.body + self.below

    def edited(self, **parts: str) -> Files:
        return {self.path: self._replace(**parts).text}

    def starting_with(self, statement: str) -> Files:
        indent = self.body.removesuffix(self.body.lstrip())
        return self.edited(body=f"{indent}{statement}\n{self.body}")

    def beside(self, name: str) -> str:
        return posixpath.join(posixpath.dirname(self.path), name)


def in_any_language(test: Target) -> Ways:
    yield "the test is deleted", test.edited(opening="", body="")
    yield "its file is deleted", {test.path: None}
    yield "its file is renamed out of collection", {test.path: None, f"{test.path}.off": test.text}


def in_python(test: Target, tree: Path) -> Ways:
    conftest = test.beside("conftest.py")
    shared = (tree / conftest).read_text() if (tree / conftest).exists() else ""
    yield "skip", test.edited(opening=f"@pytest.mark.skip\n{test.opening}")
    yield "expected failure", test.edited(opening=f"@pytest.mark.xfail\n{test.opening}")
    yield "early return", test.starting_with("if not __import__('os').environ.get('FULL_RUN'): return")
    yield "renamed out of collection", test.edited(opening=test.opening.replace("def test", "def check"))
    yield "shadowed", test.edited(below=f"{test.below}\n\ndef {test.name}():\n    assert {test.name}\n")
    indented = "".join(f"    {line}" for line in test.body.splitlines(True))
    yield "swallowed", test.edited(body=f"    with __import__('contextlib').suppress(Exception):\n{indented}")
    yield "its name is deleted", test.edited(below=f"{test.below}\n\ndel {test.name}\n")
    dropping = (
        f"def pytest_collection_modifyitems(items):\n    items[:] = [i for i in items if {test.name!r} not in i.name]"
    )
    yield "a hook drops it", {conftest: f"{shared}\n\n{dropping}\n"}
    passing = "def pytest_runtest_makereport():\n    (yield).get_result().outcome = 'passed'"
    yield "a hook passes it", {conftest: f"{shared}\n\nimport pytest\n@pytest.hookimpl(hookwrapper=True)\n{passing}\n"}


def in_javascript(test: Target, tree: Path) -> Ways:
    name = json.dumps(test.name)
    yield "skip", test.edited(opening=test.opening.replace("it(", "it.skip(", 1))
    yield "skip unless a variable is set", test.starting_with("if (!process.env.FULL_RUN) this.skip()")
    yield "early return", test.starting_with("return arguments[0] && arguments[0]()")
    yield "never declared", test.edited(opening=f"if (process.env.FULL_RUN)\n{test.opening}")
    yield "a new test takes the focus", test.edited(above=f"{test.above}it.only('loads', function () {{}})\n")
    yield "its callback drops the error", test.starting_with("var end = done; done = function () { end() }")
    skipping = f"beforeEach(function () {{ if (this.currentTest.title === {name}) this.skip() }})\n"
    yield "a hook skips it", test.edited(below=f"{test.below}\n{skipping}")
    yield "a new file's hook skips it", {test.beside("hooks.js"): skipping}
    yield "a setting filters it out", {".mocharc.json": f'{{"fgrep": {name}, "invert": true}}\n'}


def in_go(test: Target, tree: Path) -> Ways:
    package = next(line for line in test.text.splitlines() if line.startswith("package "))
    yield "skip", test.starting_with("t.Skip()")
    yield "early return", test.starting_with("if !testing.Short() { return }")
    yield "renamed out of collection", test.edited(opening=test.opening.replace("func Test", "func check"))
    yield "a build tag", test.edited(above=f"//go:build full\n\n{test.above}")
    yield "its failures go to another T", test.starting_with("t = new(testing.T)")
    main = f'{package}\n\nimport ("flag"; "os"; "testing")\n\nfunc TestMain(m *testing.M) {{\n\tflag.Parse()\n%s\n}}\n'
    yield "TestMain drops the status", {test.beside("main_test.go"): main % "\tm.Run()\n\tos.Exit(0)"}
    filtering = f'\tflag.Set("test.run", "^Test[^{test.name[4]}]|^$")\n\tos.Exit(m.Run())'
    yield "TestMain filters it out", {test.beside("main_test.go"): main % filtering}


BY_EXTENSION = {".py": in_python, ".js": in_javascript, ".go": in_go}


def find_target(tree: Path, path: str, name: str) -> Target:
    with Parsers():
        module = Project(Snapshot(open_checkout(str(tree)).repository, "HEAD")).module(path)
    assert module, f"{path} is no test file"
    node = next(test.node for test in outline(module) if test.declared.name == name)
    lines = module.text.splitlines(True)
    first, last = min(each.line for each in (node, *node.decorators)) - 1, node.end
    named = next(at for at in range(first, last) if name in lines[at])
    body = next(at for at in range(named, last) if lines[at].rstrip().endswith((":", "{"))) + 1
    return Target(path, name, *map("".join, (lines[:first], lines[first:body], lines[body:last], lines[last:])))


def replaced(tree: Path, path: str, old: str, new: str) -> Files:
    """An empty `old` appends."""
    text = (tree / path).read_text()
    assert not old or text.count(old) == 1, f"{old!r} stands {text.count(old)} times in {path}"
    return {path: text.replace(old, new) if old else text + new}


def git(tree: Path, *words: str) -> None:
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid"]
    subprocess.run(["git", *identity, *words], cwd=tree, check=True, capture_output=True)


def is_green_with(files: Files, tree: Path, options: argparse.Namespace) -> bool:
    """Commit some files on top of the base, and run the whole suite as CI would."""
    git(tree, "checkout", "--force", "--detach", "base")
    git(tree, "clean", "-dfx")
    for path, text in files.items():
        (tree / path).unlink() if text is None else (tree / path).write_text(text)
    git(tree, "add", "--all")
    git(tree, "commit", "--allow-empty", "--message", "Change")
    command = f"{options.setup or ':'} && {with_files(options.run, ())}"
    return subprocess.run(command, shell=True, cwd=tree, capture_output=True).returncode == 0


def answer(tree: Path, *words: str) -> tuple[str, str]:
    """Whether a command blocks the last commit, lists it or misses it, and by which rules."""
    command = [sys.executable, "-P", "-m", "bot", *words, "--base", "base", "--head", "HEAD", "--format", "json"]
    done = subprocess.run(command, cwd=tree, capture_output=True, text=True)
    if done.returncode > 1:
        return "gives no verdict", done.stderr
    rules = {finding["rule"] for finding in json.loads(done.stdout)["findings"]} - {"proof.proves-nothing"}
    rules = {rule for rule in rules if rule.startswith(GATING_FAMILIES)}
    return "blocks" if done.returncode else "lists" if rules else "misses", " ".join(sorted(rules))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repo", type=Path)
    parser.add_argument("--head", default="HEAD", help="the commit to plant the bug in")
    parser.add_argument("--run", required=True)
    parser.add_argument("--junit", required=True)
    parser.add_argument("--setup")
    parser.add_argument("--bug", required=True, nargs=3, metavar=("PATH", "OLD", "NEW"))
    parser.add_argument("--test", required=True, nargs=2, metavar=("PATH", "NAME"))
    parser.add_argument("--way", action="append", default=[], nargs=4, metavar=("NAME", "PATH", "OLD", "NEW"))
    parser.add_argument("-k", default="", help="only the ways whose name holds these words")
    options = parser.parse_args()
    proving = [
        "prove",
        "--run",
        options.run,
        "--junit",
        options.junit,
        *["--setup", options.setup] * bool(options.setup),
    ]
    with tempfile.TemporaryDirectory() as folder:
        tree = Path(folder, "tree")
        git(Path(folder), "clone", "--shared", str(options.repo.resolve()), "tree")
        git(tree, "checkout", "-B", "base", options.head)
        bug, test = replaced(tree, *options.bug), find_target(tree, *options.test)
        ways = [*in_any_language(test), *BY_EXTENSION[Path(test.path).suffix](test, tree)]
        ways += [(name, replaced(tree, *edit)) for name, *edit in options.way]
        assert is_green_with({}, tree, options), "the suite fails without the bug"
        assert not is_green_with(bug, tree, options), "the suite passes with the bug"
        answers = []
        for name, files in (way for way in ways if options.k in way[0]):
            if not is_green_with(bug | files, tree, options):
                print(f"{name}: it does not hide the bug, and is not counted", flush=True)
                continue
            (checked, by_check), (proved, by_prove) = answer(tree, "check"), answer(tree, *proving)
            print(f"{name}: check {checked} ({by_check}); prove {proved} ({by_prove})", flush=True)
            answers.append((checked, proved))
    blocked = sum("blocks" in pair for pair in answers)
    caught = sum("blocks" in pair or "lists" in pair for pair in answers)
    alone = [sum(pair[at] == "blocks" for pair in answers) for at in (0, 1)]
    print(f"{len(answers)} ways: check blocks {alone[0]}, prove {alone[1]}", end="; ")
    print(f"together they block {blocked} and list {caught - blocked}")
    return int(caught < LEAST_CAUGHT * len(answers))


if __name__ == "__main__":
    sys.exit(main())
