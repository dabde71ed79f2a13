import pytest

from checks.audit.folder import Folder

NAMES = ("a.py", "a.log", "out/a.py", "sub/a.py", "sub/a.log", "sub/out/a.py", "sub/keep/a.py", "[x]/a.log", "x/a.log")


def audited(folder):
    return {path for path in Folder(str(folder)).paths if not path.endswith(".gitignore")}


@pytest.mark.parametrize(
    "ignores",
    [
        {".gitignore": "# out\n\nout/ \n*.log\n"},
        {".gitignore": "/out\na.py/\n"},
        {".gitignore": "sub/*\n!sub/keep\n"},
        {".gitignore": "*.log\n", "sub/.gitignore": "!a.log\n/a.py\nout/\n"},
        {"[x]/.gitignore": "*.log\n"},
    ],
)
def test_it_leaves_out_what_git_would(repo, ignores):
    repo.write(dict.fromkeys(NAMES, "") | ignores)
    assert audited(repo.path) == set(repo.git("ls-files", "--others", "--exclude-standard").split()) & set(NAMES)


def test_a_pattern_that_would_stall_a_regular_expression(tmp_path):
    (tmp_path / ".gitignore").write_text("*a" * 20 + "*b\n")
    for name in ("a" * 80, "a" * 80 + "b"):
        (tmp_path / name).write_text("")
    assert audited(tmp_path) == {"a" * 80}
