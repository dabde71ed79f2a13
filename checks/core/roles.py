"""What a file is for, as far as its path tells. What holds for one language is in `conventions`."""

import re
from collections.abc import Callable
from enum import Enum, auto
from functools import lru_cache

from checks.core.conventions import LANGUAGES, Conventions, is_known


class Role(Enum):
    TEST = auto()  # code named or placed as a test file
    SUPPORT = auto()  # other test code: helpers, fixtures, page objects
    TEST_DATA = auto()  # snapshots, golden files and inputs
    PRODUCT = auto()  # what ships: code, templates, assets
    BUILD = auto()  # manifests, lock files, CI and tool settings
    DOC = auto()

    @property
    def is_test_code(self) -> bool:
        return self in (Role.TEST, Role.SUPPORT)


def _any(*patterns: str) -> str:
    return "|".join(patterns)


def _in_languages(patterns: Callable[[Conventions], tuple[str, ...]]) -> list[str]:
    return [pattern for language in LANGUAGES.values() for pattern in patterns(language)]


# Code that truegreen does not read. Its tests are still told apart, so that a change to one is listed as not checked.
_UNREAD_CODE = (
    r"\.(c|cc|cpp|cxx|m|mm|swift|scala|groovy|clj[cs]?|exs?|erl|hs|ml|fs|vb|dart|lua|pl|t|r|R|jl|zig|nim|cr|elm|coffee"
    r"|sh|bash|bats|ps1|feature|robot)$"
)
_UNREAD_PLACED = (".t", ".feature", ".robot", ".bats")
_UNREAD_TEST_CLASS = r"(Tests?|Specs?|IT|TestCase)\.(swift|scala|groovy|fs|vb)$"

_TEST_NAME = _any(
    r"^test_.*\.\w+$",
    r"^tests?\.\w+$",
    r"[._-](test|tests|spec|cy|e2e|integration|e2e-spec|test-d)\.\w+$",
    *_in_languages(lambda language: language.tests),
)
_TEST_CLASS = _any(_UNREAD_TEST_CLASS, *_in_languages(lambda language: language.test_classes))
_MAIN_FOLDER = r"/src/(main|\w+Main)/"
_TEST_FOLDER = _any(
    r"/(tests?|Tests?|specs?|__tests?__|e2e|e2e[-_]\w+|cypress|playwright|testing|testsuite)/",
    r"/[\w.-]+[._-]([Tt]ests?|Specs?)/",
    r"/\w*[a-z]Tests?/",
)
_PLACED = (*_UNREAD_PLACED, *_in_languages(lambda language: language.extensions if language.placed else ()))
_PLACED_FOLDER = r"/(tests?|specs?|__tests?__|e2e)/.*"
_SUPPORT_FOLDER = (
    r"/(support|helpers?|_?utils?|fixtures?|__fixtures__|mocks?|pages|page[-_]?objects?|common|lib|setup)/"
)
_SUPPORT_NAME = r"(?i:helpers?|utils?|fixtures?|setup|teardown|support|mocks?|common|commands)\.\w+$"
_SUPPORT = _any(
    r"/(__mocks__|__fixtures__|page[-_]?objects?|test[-_]?(utils?|helpers?|support|fixtures)|testFixtures)/",
    r"[._-](po|fixtures?)\.\w+$",
    r"/(test[-_]?(utils?|helpers?|setup)|setup[-_]?tests?|test(Utils?|Helpers?|Setup)|setupTests?)\.\w+$",
    *_in_languages(lambda language: language.helpers),
)
_SURELY_A_TEST = r"[._](test|spec)\.|^test_(?!(utils?|helpers?|setup)\.)"  # even in a folder of helpers
_DATA_ENDINGS = (".snap", ".golden", ".ambr", ".test.json")
# Perl keeps its tests in t/. Beside these files, such a folder is more likely a route.
_SCRIPTS = tuple(f".{start}{kind}{end}" for start in ("", "c", "m") for kind in ("js", "ts") for end in ("", "x"))
_SETTINGS = _any(*_in_languages(lambda language: language.settings))
_BUILD = _any(
    r"/\.[^/]+(/|$)",
    r"/(GNUmakefile|[Mm]akefile|[Jj]ustfile|Dockerfile|Jenkinsfile|CODEOWNERS)[^/]*$",
    r"/(renovate\.jsonc?|(appveyor|codecov|azure-pipelines)[\w-]*\.ya?ml)$",
    r"\.(lock|ini|cfg|mk)$",
    *_in_languages(lambda language: language.builds + language.settings),
)
_DOC = _any(
    r"\.(md|mdx|markdown|rst|adoc|rdoc)$",
    r"^/(docs?|documentation|CHANGES|changelog\.d|news)/",
    r"/(README|LICEN[SC]E|CHANGE(S|LOG)|HISTORY|AUTHORS|CONTRIBUTORS|NOTICE)[^/]*$",
)


@lru_cache(maxsize=1 << 16)
def role_of(path: str) -> Role:
    """A file's role by the built-in conventions. `Change.role` adds the repository's own `paths.tests`."""
    path, name = f"/{path}", path.rpartition("/")[2]
    shipped, in_tests, in_data = _of_folder(path.removesuffix(name))
    in_tests = in_tests or (not shipped and "/t/" in path and not name.endswith(_SCRIPTS))
    if in_data or name.endswith(_DATA_ENDINGS):
        return Role.TEST_DATA
    if is_code(name) and not re.search(_SETTINGS, f"/{name}"):
        if re.search(_SUPPORT, path) and not re.search(_SURELY_A_TEST, name):
            return Role.SUPPORT
        if re.search(_TEST_NAME, name) or (not shipped and not name.islower() and re.search(_TEST_CLASS, name)):
            return Role.TEST
        if in_tests and not re.search(_BUILD, f"/{name}".replace("setup.py", "")):
            return Role.TEST if _is_placed_test(path, name) else Role.SUPPORT
    if re.search(_BUILD, path):
        return Role.BUILD
    if re.search(_DOC, path):
        return Role.DOC
    return Role.TEST_DATA if in_tests else Role.PRODUCT


@lru_cache(maxsize=1 << 14)
def _of_folder(folder: str) -> tuple[bool, bool, bool]:
    """Whether a folder holds shipped code, whether it holds tests, and whether it holds test data."""
    shipped = "src/" in folder and re.search(_MAIN_FOLDER, folder) is not None
    names = folder.split("/")
    in_data = any(name in ("__snapshots__", "testdata") or name.endswith("-snapshots") for name in names)
    return shipped, not shipped and re.search(_TEST_FOLDER, folder) is not None, in_data


def _is_placed_test(path: str, name: str) -> bool:
    """Whether a file is a test by its folder alone, as some runners have it. One that looks like a helper is not."""
    inside = re.search(_PLACED_FOLDER, path) if name.endswith(_PLACED) else None
    return inside is not None and not re.search(_SUPPORT_FOLDER, inside.group()) and not re.search(_SUPPORT_NAME, name)


def is_code(path: str) -> bool:
    """Whether a file is a program in some language, known to truegreen or not."""
    return is_known(path) or re.search(_UNREAD_CODE, path) is not None
