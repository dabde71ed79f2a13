import pytest

from checks.core.errors import CannotRun
from checks.core.git.local import default_branch, open_checkout, uncommitted
from checks.core.git.snapshot import Snapshot
from tests.repo import Repo


def files(folder, staged=False):
    with uncommitted(open_checkout(str(folder)), staged) as (repository, tree):
        snapshot = Snapshot(repository, tree)
        return {path: snapshot.text(path) for path in snapshot.paths}


def default_of(folder):
    return default_branch(open_checkout(str(folder)).repository)


def test_the_index_and_the_work_tree_are_read_and_left_alone(repo):
    repo.commit({"a": "1", "gone": "1", ".gitignore": "*.log"})
    repo.write({"a": "2"})
    repo.git("add", "a")
    repo.write({"a": "3", "gone": None, "sub/new": "3", "x.log": "3"})
    before = {path: path.read_bytes() for path in repo.path.rglob("*") if path.is_file()}
    assert files(repo.path, staged=True) == {".gitignore": "*.log", "a": "2", "gone": "1"}
    assert files(repo.path / "sub") == {".gitignore": "*.log", "a": "3", "sub/new": "3"}
    assert {path: path.read_bytes() for path in repo.path.rglob("*") if path.is_file()} == before


def test_a_linked_work_tree_has_its_own_files(repo, tmp_path):
    repo.commit({"a": "1"})
    repo.git("worktree", "add", "--detach", str(tmp_path / "linked: é"))
    (tmp_path / "linked: é/a").write_text("2")
    assert (files(tmp_path / "linked: é"), files(tmp_path / "linked: é", staged=True)) == ({"a": "2"}, {"a": "1"})


def test_nested_repositories_are_passed_over(repo):
    Repo(repo.path / "empty").write({"a": "1"})
    Repo(repo.path / "full").commit({"a": "1"})
    repo.write({"z": "1"})
    assert files(repo.path) == {"z": "1"}


def test_a_file_that_git_cannot_add_stops_the_run(repo):
    repo.write({".gitattributes": "a filter=broken", "a": "1"})
    repo.git("config", "filter.broken.clean", "false")
    repo.git("config", "filter.broken.required", "true")
    with pytest.raises(CannotRun, match="cannot read the work tree"):
        files(repo.path)


def test_a_hooks_variables_do_not_follow_into_another_repository(repo, tmp_path, monkeypatch):
    repo.write({"a": "1"})
    monkeypatch.setenv("GIT_DIR", str(Repo(tmp_path / "other").path / ".git"))
    assert open_checkout(str(repo.path)).repository.git_dir == str(repo.path.resolve() / ".git")


def test_the_remotes_default_branch_comes_before_a_local_one(repo, tmp_path):
    repo.commit()
    repo.git("switch", "--create", "stable")
    stable = repo.commit()
    repo.git("clone", ".", str(tmp_path / "clone"))
    assert default_of(tmp_path / "clone") == stable


def test_a_tag_named_main_is_not_the_default_branch(repo):
    main = repo.commit()
    repo.git("switch", "--create", "topic")
    repo.git("tag", "main", repo.commit())
    assert default_of(repo.path) == main


def test_a_lone_branch_is_the_default_unless_it_was_fetched(repo):
    only = repo.commit()
    repo.git("branch", "--move", "work")
    assert default_of(repo.path) == only
    repo.git("remote", "add", "origin", "../elsewhere")
    with pytest.raises(CannotRun, match="Name it with --base"):
        default_of(repo.path)
