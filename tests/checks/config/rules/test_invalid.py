import pytest

from checks.engine import judge
from tests.repo import Repo, found, gate

CONFIG = ".github/truegreen.yml"


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        ("mode: enforce\nrule: {}\n", 2, "Did you mean 'rules'?"),
        ("rules:\n  masking.skip-aded: off\n", 2, "Did you mean 'masking.skip-added'?"),
        ("mode: lenient\n", 1, "Use one of: enforce, observe."),
        ("rules: [\n", 2, "not valid YAML"),
        ("#" * 300_000, 1, "larger than 256 KiB"),
    ],
    ids=["key", "rule", "value", "syntax", "size"],
)
def test_a_broken_file_blocks_with_its_line_and_its_cause(text, line, said):
    verdict = gate({"a.txt": ""}, {CONFIG: text})
    assert found(verdict) == ["error config.invalid"]
    assert verdict.findings[0].line == line
    assert said in verdict.findings[0].message


@pytest.mark.parametrize(("old", "new"), [("", "preset: auto\n"), ("preset: auto\n", None), ("rules: [", "")])
def test_a_sound_file_a_deleted_one_and_a_repair_are_clean(old, new):
    assert found(gate({CONFIG: old}, {CONFIG: new})) == []


def test_a_link_in_its_place_blocks(tmp_path):
    repo = Repo(tmp_path / "repo")
    base = repo.commit({".github/other.yml": "preset: auto\n"})
    (repo.path / CONFIG).symlink_to("other.yml")
    repo.commit()
    assert found(judge(repo.change(base))) == ["error config.invalid"]


def test_a_file_with_the_wrong_name_is_pointed_out():
    [unchecked] = gate({"a.txt": ""}, {".github/truegreen.yaml": "preset: pipeline\n"}).unchecked
    assert unchecked.reason.endswith("name it .github/truegreen.yml.")
