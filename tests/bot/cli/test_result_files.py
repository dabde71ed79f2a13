import json

import pytest

from bot.cli import main
from tests.checks.results.shop import BASE, UPGRADE

CHILD, ADULT = (
    f'<testsuite><testcase classname="tests.test_fares" name="test_{n}"/></testsuite>' for n in ("child", "adult")
)


@pytest.fixture
def check(repo, tmp_path, monkeypatch, capsys):
    repo.commit(BASE)
    repo.write(UPGRADE)
    monkeypatch.chdir(tmp_path)

    def run(files, *options):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        return main(["check", "--repo", str(repo.path), "--format", "json", *options]), capsys.readouterr()

    return run


def test_a_folder_holds_shards_at_any_depth_and_other_files(check):
    files = {"base [1]/a.xml": CHILD, "base [1]/.vitest/b.xml": ADULT, "base [1]/coverage.xml": "<coverage/>"}
    status, said = check({**files, "head.xml": ADULT}, "--results", "head.xml", "--base-results", "base [1]")
    assert (status, [each["rule"] for each in json.loads(said.out)["findings"]]) == (1, ["results.test-stopped"])
    assert check(files, "--results", "base [1]", "--base-results", "base [1]")[0] == 0


@pytest.mark.parametrize(
    ("files", "options", "words"),
    [
        ({}, ["--results", "out.xml"], "out.xml does not exist"),
        ({"out.xml": CHILD[:-5]}, ["--results", "out.xml"], "out.xml cannot be read"),
        ({"out/log.txt": "ok"}, ["--results", "out"], "out holds no test result"),
        ({"out.xml": CHILD}, ["--base-results", "out.xml"], "Give --results too"),
    ],
)
def test_results_that_cannot_be_read_give_no_verdict(check, files, options, words):
    status, said = check(files, *options)
    assert (status, said.out) == (2, "") and words in said.err
