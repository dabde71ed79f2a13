import pytest

from checks.engine import judge
from tests.repo import found

OLD, NEW = "1" * 40, "2" * 40


def commit(repo, submodules, files=None):
    repo.git("read-tree", "--empty")
    repo.write(files or {})
    repo.git("add", "--all")
    for path, sha in submodules.items():
        repo.git("update-index", "--add", "--cacheinfo", f"160000,{sha},{path}")
    repo.git("commit", "--allow-empty", "--message", "Change")
    return repo.git("rev-parse", "HEAD")


@pytest.mark.parametrize(
    ("before", "after", "files", "findings"),
    [
        ({"tests/conformance": OLD}, {}, {}, ["error masking.test-removed"]),
        ({"tests": OLD}, {}, {}, ["error masking.test-removed"]),
        ({"tests/conformance": OLD}, {"attic/conformance": OLD}, {}, ["error masking.test-removed"]),
        ({"tests/conformance": OLD}, {}, {"tests/conformance/a.json": "{}"}, ["warning masking.test-removed"]),
        ({"tests/conformance": OLD}, {"tests/standard": OLD}, {}, []),
        ({"tests/conformance": OLD}, {"tests/conformance": NEW}, {}, []),
        ({"themes/dark": OLD}, {}, {}, []),
        ({}, {"tests/conformance": NEW}, {}, []),
    ],
)
def test_a_submodule_of_tests_may_move_on_but_not_go(repo, before, after, files, findings):
    base = commit(repo, before)
    commit(repo, after, files)
    assert found(judge(repo.change(base))) == findings
