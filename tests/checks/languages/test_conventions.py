"""What every language's package must offer, whichever are there."""

import subprocess
import sys

import pytest

from checks.core.conventions import LANGUAGES
from checks.core.roles import Role, role_of
from checks.suite.readers import language_of
from tests.checks.languages import test_csharp, test_java
from tests.checks.languages.rows import blocks
from tests.repo import edited

EXTENSIONS = [extension for language in LANGUAGES.values() for extension in language.extensions]


def test_no_two_languages_claim_one_extension():
    assert len(EXTENSIONS) == len(set(EXTENSIONS))


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_a_language_brings_its_files_and_its_reader(extension):
    path = f"tests/cart_test{extension}"
    assert role_of(path) is Role.TEST
    assert language_of(path).parse(path, "").broken is None


def test_telling_roles_loads_no_reader():
    script = "import sys; from checks.core.roles import role_of; role_of('a_test.go'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not [name for name in loaded if name.startswith(("checks.suite", "checks.syntax", "tree_sitter"))]
    assert not [name for name in loaded if name.startswith("checks.languages.") and name.count(".") > 2]


def shouted(path):
    stem, _, extension = path.rpartition(".")
    return f"{stem}.{extension.upper()}"


def test_a_weakening_in_a_file_with_an_upper_case_extension_blocks():
    files = {shouted(path): text for path, text in test_csharp.XUNIT.items()}
    assert blocks(files, shouted(test_csharp.TEST), [test_csharp.TOTAL, ""]) == ["assertion-removed"]


def test_a_helper_with_an_upper_case_extension_is_followed():
    helper = "tests/Checks.CS"
    files = {
        "tests/CartTests.cs": "public class CartTests {\n[Fact] public void Sums() { Checks.Costs(Full(), 3); }\n}\n",
        helper: "static class Checks {\npublic static void Costs(Cart c, int n) { Assert.Equal(n, c.Sum); }\n}\n",
    }
    assert blocks(files, helper, [edited(files, (helper, "Assert.Equal(n, c.Sum);", ""))]) == ["assertion-removed"]


@pytest.mark.parametrize(
    ("files", "path", "rules"),
    [(test_csharp.XUNIT, test_csharp.TEST, []), (test_java.SHOP, test_java.TEST, ["test-removed"])],
    ids=["msbuild takes it", "javac does not"],
)
def test_an_extension_changes_its_letter_case(files, path, rules):
    assert blocks(files, path, [{path: None, shouted(path): files[path]}]) == rules
