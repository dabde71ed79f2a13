import json
import os

from bot.sample import sample_verdict
from tests.repo import found, truegreen


def test_the_sample_offends_four_families_and_changes_a_behaviour():
    assert sorted(found(sample_verdict())) == [
        "error additive.shared-modified",
        "error masking.assertion-weakened",
        "error masking.skip-added",
        "error plan.interactive",
        "error report.inconsistent",
        "notice behaviour.changed",
    ]


def test_it_needs_no_repository_obeys_no_git_settings_and_leaves_nothing(tmp_path):
    (tmp_path / "gitconfig").write_text("[commit]\ngpgsign = true\n[gpg]\nprogram = false\n")
    variables = {"GIT_CONFIG_GLOBAL": str(tmp_path / "gitconfig"), "GIT_INDEX_FILE": str(tmp_path / "index")}
    done = truegreen("demo", cwd=tmp_path, env=os.environ | variables | {"TMPDIR": str(tmp_path)})
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout.endswith("CHANGES_REQUESTED: 5 errors, 1 behaviour change to look at\n")
    assert os.listdir(tmp_path) == ["gitconfig"]


def test_a_kept_repository_gives_the_same_verdict_again(tmp_path):
    demo = truegreen("demo", "--keep", "shop", "--format", "json", cwd=tmp_path)
    again = truegreen("check", "--body", "description.md", "--format", "json", cwd=tmp_path / "shop")
    assert json.loads(again.stdout) == json.loads(demo.stdout)
    assert "exists already" in truegreen("demo", "--keep", "shop", cwd=tmp_path).stderr
