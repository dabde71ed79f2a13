from checks.engine import judge
from tests.repo import Repo, found, gate

CONFIG = ".github/truegreen.yml"


def test_a_file_past_the_limit_blocks():
    verdict = gate({"a.txt": ""}, {CONFIG: "#" * 300_000})
    assert found(verdict) == ["error config.invalid"]
    assert verdict.findings[0].line == 1 and "larger than 256 KiB" in verdict.findings[0].message


def test_a_link_in_its_place_blocks(tmp_path):
    repo = Repo(tmp_path / "repo")
    base = repo.commit({".github/other.yml": "preset: auto\n"})
    (repo.path / CONFIG).symlink_to("other.yml")
    repo.commit()
    assert found(judge(repo.change(base))) == ["error config.invalid"]


def test_a_file_with_the_wrong_name_is_pointed_out():
    [unchecked] = gate({"a.txt": ""}, {".github/truegreen.yaml": "preset: pipeline\n"}).unchecked
    assert unchecked.reason.endswith("name it .github/truegreen.yml.")
