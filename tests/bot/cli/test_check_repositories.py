"""`truegreen check` in repositories of unusual shapes."""

import shutil

import pytest

from checks.core.change import Range
from checks.core.git.repository import Repository
from checks.core.pull import Pull
from checks.engine import judge, read_change
from tests.bot.cli.test_check import CLEAN, SKIP_ADDED, SKIPPED, SOUND, TEST, check
from tests.repo import found, truegreen


def suite(*skipped, title="Fares"):
    tests = (
        "@pytest.mark.skip\n" * (name in skipped) + f"def test_{name}():\n    assert {name}() == 1\n"
        for name in ("one", "middle", "two")
    )
    return {TEST: f"# {title}\nimport pytest\n\n\n" + "\n\n".join(tests)}


def merge_topics(repo, branch, start, conflict):
    repo.git("switch", "--force-create", branch, start)
    repo.git("merge", "--no-ff", "--no-edit", "--strategy=ours", "one", "two")
    repo.commit(suite(title="Settled" if conflict else "Fares"), f"Take both topics into {branch}")


@pytest.fixture(params=[False, True], ids=["clean", "conflict"])
def on_two_topics(repo, request):
    """Two topics each switch a test of one file back on. Both have merged, and the branch is built on both."""
    start = repo.commit(suite("one", "two"))
    for topic, other in (("one", "two"), ("two", "one")):
        repo.git("switch", "--create", topic, start)
        repo.commit(suite(other, title=topic if request.param else "Fares"))
    merge_topics(repo, "topic", start, request.param)
    repo.git("branch", "--force", "main", start)
    repo.git("switch", "main")
    start = repo.commit({"notes.txt": "main has moved on"})
    merge_topics(repo, "main", start, request.param)
    repo.git("switch", "topic")
    assert len(repo.git("merge-base", "--all", "main", "topic").split()) == 2
    return lambda *skipped: repo.commit(suite(*skipped, title="Settled" if request.param else "Fares"))


def test_with_two_merge_bases_neither_topic_can_be_undone_and_nothing_is_written(repo, on_two_topics):
    assert check(repo.path, "--head", "topic") == CLEAN
    for name in ("one", "two"):
        on_two_topics(name)
        before = sorted(repo.path.rglob("*"))
        assert [check(repo.path), check(repo.path, "--head", "topic")] == [SKIP_ADDED] * 2
        assert sorted(repo.path.rglob("*")) == before


def test_two_merge_bases_in_a_clone_without_blobs(repo, on_two_topics, tmp_path):
    on_two_topics("one", "two")
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("config", "uploadpack.allowAnySHA1InWant", "true")
    repo.git("clone", "--bare", "--filter=blob:none", repo.path.as_uri(), tmp_path / "clone.git")
    fetcher = Repository(str(tmp_path / "clone.git"))

    def supply(blobs):
        listing = offline.attempt("rev-list", "--objects", "--all", "--missing=print").stdout.decode()
        if missing := [blob for blob in blobs if f"?{blob}" in listing]:
            fetcher.git("-c", "fetch.negotiationAlgorithm=noop", "fetch", "--filter=blob:none", "origin", *missing)

    offline = Repository(fetcher.git_dir, fetcher.environment | {"GIT_ALLOW_PROTOCOL": "none"}, supply)
    span = Range.of(offline, offline.resolve("main"), offline.resolve("topic"))
    assert found(judge(read_change(offline, span, Pull("")))) == ["error masking.skip-added"] * 2


def test_a_branch_wins_over_a_tag_of_its_name(repo):
    start = repo.commit({TEST: SOUND})
    repo.git("switch", "--create", "topic")
    repo.git("tag", "main", repo.commit({TEST: SKIPPED}))
    repo.git("tag", "topic", start)
    assert check(repo.path, "--base", "main", "--head", "topic") == SKIP_ADDED
    assert check(repo.path, "--base", "tags/main") == CLEAN
    repo.git("update-ref", "refs/remotes/origin/main", start)
    repo.git("branch", "--delete", "main")
    assert check(repo.path, "--base", "main") == SKIP_ADDED


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_files_outside_the_cone_of_a_sparse_checkout(repo, index):
    repo.commit({TEST: SOUND, "web/index.html": ""})
    repo.git("sparse-checkout", "set", "--cone", index, "web")
    repo.write({"notes/today.txt": "untracked"})
    assert check(repo.path) == CLEAN
    repo.write({TEST: SKIPPED})
    assert check(repo.path) == SKIP_ADDED


def test_a_repository_with_sha_256_ids(repo):
    shutil.rmtree(repo.path / ".git")
    repo.git("init", "--object-format=sha256", "--initial-branch=main")
    repo.write({TEST: SOUND})
    assert check(repo.path) == CLEAN
    repo.commit()
    repo.git("switch", "--create", "topic")
    repo.commit({TEST: SKIPPED})
    assert [check(repo.path, *head) for head in ([], ["--staged"], ["--head", "topic"])] == [SKIP_ADDED] * 3
    assert "1 of 2 commits would have been blocked" in truegreen("replay", cwd=repo.path).stdout
