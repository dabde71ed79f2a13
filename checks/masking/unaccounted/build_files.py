"""New filters, retries and swallowed failures in the build and CI files that `checks.ci` has no reader for."""

import re
from collections import Counter
from collections.abc import Iterator

from checks.core.text import lines_of
from checks.masking.unaccounted.signs import Sign
from checks.syntax.show import words

# Every line of these is about tests.
_TEST_SETTINGS = re.compile(
    r"(^|/)((karma|wdio|nightwatch|codecept|protractor)[\w.-]*\.conf[\w.]*|cucumber\.\w+|testng[\w-]*\.xml|behave\.ini"
    r"|dart_test\.yaml|test_helper\.exs|\.taprc|\.busted|[^/]+\.xctestplan)$"
)
# In these, only a line that names tests is.
_BUILDS = re.compile(
    r"(^|/)(build\.(sbt|zig|xml|cake)|mix\.exs|CMakeLists\.txt|meson\.build|\.bazelrc|BUILD(\.bazel)?|Earthfile|Fastfile"
    r"|(turbo|nx|project|angular)\.json|(cloudbuild|buildspec|codefresh|codemagic|bitrise|semaphore)\.ya?ml"
    r"|(docker-)?compose[\w.-]*\.ya?ml|[\w.-]*Dockerfile[\w.-]*|[Mm]agefile\.go|[gG](ulp|runt)file\.\w+|tasks\.py)$"
)
# These are read, or say `exclude` for other ends. Only a switch that is spelled out counts.
_MANIFESTS = re.compile(r"\.(csproj|props)$|(^|/)Cargo\.toml$|^\.github/workflows/")
_TESTS_OFF = (
    r"(?i)IsTestProject>false|Compile Remove=\S{0,200}Tests?\.cs|autotests = false|^default-members"
    r"|(?<![\w-])(run[-_]?tests: false|skip[-_]?tests: true)"
)
_NAMES_TESTS = r"(?i)(?<![a-z])(c?tests?|pytest|jest|mocha|rspec|phpunit)(?![a-z])|[a-z]Tests?\b"
_LEAVES_OUT = (
    r"(?i)(?<![a-z])(skip(?![-_ ]?(build|install))|exclude|filter|deselect|ignore|retry|retries|rerun|flaky|disabled"
    r"|will_fail|until-pass|allow_?fail)|\|\|\s*+(true|exit 0)|;\s*+exit 0"
)
_COMMENT = r"(^|\s)(#|//|<!--).*"


def is_unread_build(path: str) -> bool:
    return bool(_TEST_SETTINGS.search(path) or _BUILDS.search(path) or _MANIFESTS.search(path))


def new_build_switches(path: str, before: str, after: str) -> Iterator[Sign]:
    """The new lines that say `exclude`, `retries`, `|| true` or the like, more often than the old lines did."""
    old, new = list(_switches(path, before)), list(_switches(path, after))
    gained = Counter(word for sign in new for word in sign.gist) - Counter(word for sign in old for word in sign.gist)
    known = {sign.words for sign in old}
    return (sign for sign in new if sign.words not in known and any(word in gained for word in sign.gist))


def _switches(path: str, text: str) -> Iterator[Sign]:
    is_manifest = _MANIFESTS.search(path)
    all_about_tests = is_manifest or _TEST_SETTINGS.search(path)
    for number, line in enumerate(lines_of(text), 1):
        code = re.sub(_COMMENT, "", line)
        said = tuple(found[0].lower() for found in re.finditer(_TESTS_OFF if is_manifest else _LEAVES_OUT, code))
        if said and (all_about_tests or re.search(_NAMES_TESTS, code)) and "cover" not in code.lower():
            yield Sign(path, number, number, words(code), said)
