import os

import pytest

from checks.core.errors import CannotRun, Unreadable
from checks.core.git.hunks import Hunks
from checks.core.git.repository import Repository
from tests.repo import changing

ODD = ["a b/c.py", "é.py", 'q"uote.py', "tab\t.py", "line\nbreak.py", "-n", "*", ":(exclude)a", "x b/y", "back\\slash"]


def test_odd_paths_are_listed_read_and_diffed():
    with changing(dict.fromkeys(ODD, "a\nb\n"), {path: f"a\n{path!r}\n" for path in ODD}) as change:
        assert sorted(change.files) == sorted(ODD)
        for path in ODD:
            assert change.head.text(path) == f"a\n{path!r}\n"
            assert change.hunks(path) == Hunks({2}, {2}, {1})


def test_a_path_that_is_no_utf8_can_be_read_and_printed(repo):
    base = repo.commit()
    repo.commit({os.fsdecode(b"caf\xe9.py"): "a\n"})
    change = repo.change(base)
    assert [change.head.text(path) for path in change.files] == ["a\n"]
    assert list(change.files) == ["caf\\xe9.py"]


@pytest.mark.parametrize(
    ("base", "head", "expected"),
    [
        (None, b"a\nb", Hunks(added={1, 2})),
        (b"a\nb\n", None, Hunks(removed={1, 2})),
        (b"a\n", b"", Hunks(removed={1})),
        (b"a\n", b"\0\na\n", Hunks(added={1}, context={2})),
        (b"a\r\n-- b\r\n", b"a\r\n\xff\x0c\r\r\n", Hunks({2}, {2}, {1})),
        (b"a", b"a\nb", Hunks({1}, {1, 2})),
    ],
)
def test_hunks(base, head, expected):
    with changing({"f": base}, {"f": head}) as change:
        assert change.hunks("f") == expected


def test_attributes_settings_and_replacements_cannot_hide_a_change(repo):
    base = repo.commit({"a.py": "one\n"})
    head = repo.commit({"a.py": "two\n", ".gitattributes": "* -diff\n*.py diff=hide\n"})
    for name, value in {"diff.hide.textconv": "true", "diff.external": "true", "color.ui": "always"}.items():
        repo.git("config", name, value)
    repo.git("replace", head, repo.git("commit-tree", "-p", base, "-m", "Nothing", f"{base}^{{tree}}"))
    assert repo.change(base, head).hunks("a.py") == Hunks({1}, {1})


def test_links_and_submodules_are_changes_with_no_content(repo):
    base = repo.commit({"test_a.py": "assert 1\n", "secret": "s"})
    (repo.path / "test_a.py").unlink()
    (repo.path / "test_a.py").symlink_to("secret")
    repo.git("add", "--all")
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},module")
    repo.git("commit", "--message", "Link")
    change = repo.change(base)
    assert {path: change.head.read(path) for path in change.files} == {"module": None, "test_a.py": None}
    assert change.hunks("test_a.py") == Hunks(removed={1})


def test_a_missing_blob_is_unreadable_not_absent(repo):
    repo.commit({"a": "one", "b": "two"})
    blob = repo.git("rev-parse", "HEAD:a")
    (repo.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    head = repo.change("HEAD").head
    assert head.mentioning(["two"], head.paths) == ["a", "b"]
    with pytest.raises(Unreadable, match="missing from the repository"):
        head.read("a")


def test_more_blobs_than_one_batch():
    files = {f"f{number}": f"{number}\n" * 500 for number in range(350)}
    with changing({}, files) as change:
        assert {path: content.decode() for path, content in change.head.scan(files)} == files


def test_a_search_sees_through_utf16():
    with changing({}, {"a": "login()".encode("utf-16"), "b": "logout()"}) as change:
        assert change.head.mentioning(["login"], ["a", "b"]) == ["a"]


@pytest.mark.parametrize("ref", ["nope", "--all", "--output=x", "", "a\0b", "^HEAD", "HEAD:", "HEAD..HEAD"])
def test_only_a_commit_resolves(repo, ref):
    repo.commit()
    assert Repository(str(repo.path / ".git")).resolve(ref) is None


def test_a_change_is_measured_from_the_merge_base(repo):
    repo.commit({"a": ""})
    repo.git("switch", "--create", "topic")
    repo.commit({"b": ""}, "First\n\nBody é.")
    repo.commit({"c": ""}, "Second")
    repo.git("switch", "main")
    repo.commit({"d": ""})
    change = repo.change("main", "topic")
    assert list(change.files) == ["b", "c"]
    assert [commit.message for commit in change.commits] == ["First\n\nBody é.", "Second"]
    assert list(change.history.change_of(change.commits[1]).files) == ["c"]


def test_unrelated_histories(repo):
    repo.commit()
    repo.git("switch", "--orphan", "other")
    repo.commit(message="Other")
    with pytest.raises(CannotRun, match="share no history"):
        repo.change("main", "other")


def test_a_commit_in_another_encoding_is_left_to_git(repo):
    base = repo.commit()
    repo.git("-c", "i18n.commitEncoding=KOI8-R", "commit", "--quiet", "--allow-empty", "-m", os.fsdecode(b"\xc4\xc1"))
    assert [commit.message for commit in repo.change(base).commits] == ["да"]


def test_an_open_reader_survives_a_scan_that_is_left_or_nested():
    files = {f"f{number}": f"{number}\n" for number in range(5)}
    with changing({}, files) as change, change.base.kept_open():
        scan = change.head.scan(files)
        assert next(scan) == ("f0", b"0\n")
        assert change.head.text("f3") == "3\n"
        scan.close()
        assert change.head.text("f4") == "4\n"
