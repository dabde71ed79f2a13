"""Commands that are no known runner and cannot be followed."""

import re

from checks.ci.model import LINT, OTHER, UNKNOWN

_LINTERS = re.compile(
    r"(eslint|ruff|mypy|pyright|flake8|pylint|tsc|rubocop|golangci-lint|phpstan|psalm|cargo clippy|go vet|biome)( |$)"
)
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


def kind_of(line: str) -> str | None:
    """The tool to record a command under, or None for one that surely runs no tests."""
    name = line.partition(" ")[0]
    if _LINTERS.match(line):
        return LINT
    if _FLOOR_CHECK.match(line):
        return OTHER
    if _INERT.fullmatch(name) or _HOUSEKEEPING.match(line):
        return None
    start = " ".join([word for word in line.split() if word[:1] != "-"][:3])
    return OTHER if _TESTS_BY_NAME.search(start) and not _NOT_RUNNING.search(start) and name != "uses" else UNKNOWN
