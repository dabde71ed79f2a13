import json

import pytest

from bot.cli import main
from tests.vendors import Rail, environment_for

CASE = "# SHOP-1: Save\r\n\r\n## Steps\r\n\r\n1. Click Save. Expected: a caf\xe9 shows\r\n".encode("cp1252")
LINK = "https://ci.example.invalid/runs/1"


@pytest.fixture
def case(repo, capsys, monkeypatch):
    for name in ("CI", "TMS_SYNC"):
        monkeypatch.delenv(name, raising=False)

    def run(*words):
        status = main(["case", *words, "--repo", str(repo.path)])
        return status, "".join(capsys.readouterr())

    return run


@pytest.fixture
def rail(repo, monkeypatch):
    with Rail() as vendor:
        vendor.cases[42] = {"title": "Save\x1b[2J", "custom_steps": "1. Click Save"}
        repo.write({".agents/test-automation.yaml": f"tms: {{adapter: testrail, base_url: '{vendor.url}', run_id: 7}}"})
        for name, value in environment_for("testrail", vendor.url, vendor.credential).items():
            monkeypatch.setenv(name, value)
        yield vendor


def test_show_prints_a_markdown_case(repo, case):
    repo.write({"test-specs/SHOP-1.md": CASE})
    text = "SHOP-1: Save\n\nSteps\n1. Click Save.\n   Expected: a caf\\xe9 shows\n\nLinks\n- test-specs/SHOP-1.md\n"
    assert case("show", "SHOP-1") == (0, text)
    steps = json.loads(case("show", "SHOP-1", "--format", "json")[1])["steps"]
    assert steps == [{"action": "Click Save.", "expected": r"a caf\xe9 shows"}]
    status, said = case("show", "SHOP-12")
    assert status == 2
    assert "no case SHOP-12 in test-specs/" in said


def test_record_adds_to_a_markdown_case_and_keeps_its_bytes(repo, case):
    repo.write({"test-specs/SHOP-1.md": CASE})
    assert case("record", "SHOP-1", "passed", "--link", LINK) == (0, "Recorded SHOP-1 as passed.\n")
    assert "already" in case("record", "SHOP-1", "passed", "--link", LINK)[1]
    case("record", "SHOP-1", "FAILED", "--comment", "Two\n# lines")
    content = (repo.path / "test-specs/SHOP-1.md").read_bytes()
    assert content.startswith(CASE + b"\r\n## Executions\r\n\r\n- ")
    entries = [line.partition(b"UTC: ")[2] for line in content.split(b"\r\n")[-3:-1]]
    assert entries == [f"passed. {LINK}".encode(), b"failed. Two # lines"]
    saved = sorted((repo.path / "test-results/json").iterdir())
    assert [json.loads(file.read_text())["status"] for file in saved] == ["passed", "failed"]


def test_show_reads_a_remote_case_and_prints_no_control_characters(rail, case):
    status, said = case("show", "C42")
    assert status == 0
    assert said.startswith("C42: Save [2J\n\nSteps\n1. Click Save\n")


@pytest.mark.parametrize("variables", [{}, {"CI": "false"}, {"TMS_SYNC": "0"}])
def test_record_stays_off_the_network_outside_ci(rail, case, monkeypatch, variables):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    status, said = case("record", "C42", "passed")
    assert (status, rail.requests) == (0, [])
    assert "was not sent" in said


@pytest.mark.parametrize("variable", ["CI", "TMS_SYNC"])
def test_record_writes_in_ci_or_when_asked(rail, case, monkeypatch, variable):
    monkeypatch.setenv(variable, "1")
    assert case("record", "C42", "blocked", "--comment", "No data")[0] == 0
    assert rail.results == [{"case_id": 42, "status_id": 2, "comment": "No data"}]


def test_a_result_that_cannot_be_sent_is_kept(repo, rail, case, monkeypatch):
    monkeypatch.setenv("CI", "true")
    rail.fault = (503, {}, "")
    status, said = case("record", "C42", "passed")
    [kept] = (repo.path / "test-results/unsynced").iterdir()
    assert (status, json.loads(kept.read_text())["id"]) == (2, "C42")
    assert kept.name in said


def test_a_repositorys_file_alone_gets_no_credential_sent_to_its_host(rail, case, monkeypatch):
    monkeypatch.delenv("TRUEGREEN_CASE_SOURCES")
    monkeypatch.setenv("TESTRAIL_CREDS", rail.credential)
    status, said = case("show", "C42")
    assert (status, rail.requests) == (2, [])
    assert "TRUEGREEN_CASE_SOURCES='[{adapter: testrail" in said
