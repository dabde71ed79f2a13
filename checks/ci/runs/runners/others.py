"""Commands, tasks and jobs that start no known runner, told apart by their names."""

import re
from collections.abc import Iterable

from checks.ci.model import LINT, OTHER, UNKNOWN, CiRun
from checks.syntax.show import words

_LINTERS = re.compile(
    r"(eslint|oxlint|ruff|mypy|pyright|basedpyright|ty check|flake8|pylint|tsc|vue-tsc|svelte-check|rubocop|standardrb"
    r"|golangci-lint|staticcheck|phpstan|psalm|cargo( \+\S+)? clippy|go vet|biome|pre-commit run|ktlint|detekt)( |$)"
)
_LINTS_BY_NAME = re.compile(r"(?i)lint|type-?check|clippy|ruff|mypy|pyright|rubocop|pre-commit/|\btypes$")
_FLOOR_CHECK = re.compile(r"coverage report.*--fail-under|(nyc|c8|istanbul) check-coverage")
_TESTS_BY_NAME = re.compile(
    r"(?i)(?<![a-z])(run)?(c?tests?|specs?|e2e|tox|nox|bats|behave|cucumber|cibuildwheel)(?![a-z])"
)
_NOT_RUNNING = re.compile(
    r"(?i)clean|setup|install|build|upload|report|publish|lint|format|prepare|generate|start|stop|data"
)
# Programs that run no tests, whatever their arguments are called.
_INERT = re.compile(
    r"cat|cp|mv|rm|rmdir|mkdir|ls|ln|find|grep|sed|awk|tar|zip|unzip|curl|wget|git|gh|chmod|chown|tee|diff|head|tail|sort"
    r"|sleep|touch|which|type|export|unset|pwd|jq|pip3?|apt|apt-get|brew|choco|gem|bundle|rustup|uv|poetry|codecov|coveralls"
    r"|coverage|black|isort|prettier|gofmt|rimraf|twine|psql|mysql|createdb|kill|pkill|go|dotnet|mvnw?|gradlew?|pre-commit"
)
_HOUSEKEEPING = re.compile(
    r"(npm|pnpm|yarn|bun|composer|cargo|docker|playwright)( (install|ci|i|add|build|fmt|doc|check|login|pull|push)\b|$)"
)
_PACKAGE_FILTER = re.compile(r" (--filter|-F) \S+")
_SUITE_WORDS = frozenset({"test", "tests", "runtests", "spec", "specs", "check", "ci", "verify", "unit", "integration"})


def kind_of(line: str) -> str | None:
    """The tool to record a command under, or None for one that surely runs no tests."""
    name = line.partition(" ")[0]
    if _LINTERS.match(line):
        return LINT
    if _FLOOR_CHECK.match(line):
        return OTHER
    if _INERT.fullmatch(name) or _HOUSEKEEPING.match(line):
        return None
    start = " ".join([word for word in _PACKAGE_FILTER.sub("", line).split() if word[:1] != "-"][:3])
    if is_named_as_tests(start):
        return OTHER
    return LINT if is_named_as_linter(start) else UNKNOWN


def is_named_as_tests(name: str) -> bool:
    """True of `test:e2e` and `run_tests.sh`, and not of `test:setup`."""
    return bool(_TESTS_BY_NAME.search(name)) and not _NOT_RUNNING.search(name)


def is_named_as_linter(name: str) -> bool:
    return _LINTS_BY_NAME.search(name) is not None


def with_a_test_run(name: str, started: Iterable[CiRun]) -> list[CiRun]:
    """The runs of a job, task or script. If it is named as tests and shows none, its last command must run them.

    A type checker is that command only under a name such as `test:types`.
    """
    runs = list(started)
    kinds = (UNKNOWN, LINT) if is_named_as_linter(name) else (UNKNOWN,)
    commands = [run for run in runs if run.tool in kinds and run.words[0] != "uses"]
    if not commands or not is_named_as_tests(name) or any(run.is_test for run in runs):
        return runs
    return [run._replace(tool=OTHER, presumed=True) if run is commands[-1] else run for run in runs]


def is_main_task(path: str, name: str) -> bool:
    """Whether a task is named for running the suite and nothing else, as `test:unit` is and `test:watch` is not."""
    said = set(words(re.sub(r"\.\w+$", "", name).replace("e2e", "test"))) - {"run", "all"}
    return bool(said and said <= _SUITE_WORDS) or re.search(r"tox\.\w+$", path) is not None


def is_remote_test(run: CiRun) -> bool:
    """Whether a run is an action or a workflow of another repository that is named for running the suite."""
    return run.words[0] == "uses" and not _SUITE_WORDS.isdisjoint(words(run.command.replace("e2e", "test")))
