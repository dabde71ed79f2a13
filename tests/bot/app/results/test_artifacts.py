"""What is made of an artifact's content, through the real server process."""

import zipfile

import pytest

from checks.core.finding import Finding
from checks.core.results import ProofFindings
from checks.proof.artifact import ARTIFACT_NAME, FILE_NAME, ProofArtifact, write_artifact
from tests.bot.app.results.ci import ALL, BUMP, junit, on_main, opened_after_ci, project, started, summary, waiting
from tests.standin import App
from tests.standin.actions import WorkflowRun, zipped
from tests.standin.shop import TESTS

PROVE = "truegreen-prove.yml"
HIDDEN = Finding("test_total fails on the new code.", "Fix the code.", TESTS, 6, rule="proof.regression-hidden")


def proof(head, *findings, error=""):
    return {FILE_NAME: write_artifact(ProofArtifact(head, ProofFindings(findings), error))}


def test_the_findings_of_prove_are_shown_and_can_be_waived(app, github):
    pull = project(github, workflows=f"ci.yml, .github/workflows/{PROVE}").open(BUMP)
    waiting(pull, f"ci.yml, {PROVE}")
    started(pull).upload("results", junit(*ALL)).end()
    waiting(pull, PROVE)
    started(pull, file=PROVE).upload(ARTIFACT_NAME, proof(pull.head, HIDDEN)).end("failure")
    text = summary(pull, "failure")
    assert "test_total fails on the new code." in text and "results.missing" not in text
    pull.command(f"/waive {pull.ids('proof.regression-hidden')[0]} the old total was wrong", by="max")
    assert "Waived by max" in summary(pull, "success")


@pytest.mark.parametrize(
    ("files", "said"),
    [
        (lambda head: proof(head, error="The command wrote no results."), "The command wrote no results."),
        (lambda head: proof("0" * 40), "of another commit"),
        (lambda head: {FILE_NAME: "[]"}, "does not hold the findings"),
    ],
)
def test_a_prove_job_with_no_verdict_blocks(github, files, said):
    shop = project(github, workflows=PROVE, with_base=False)
    head = shop.commit(shop.branches["main"], BUMP)
    WorkflowRun(shop, head, file=PROVE).upload(ARTIFACT_NAME, files(head)).end()
    text = summary(shop.open(head=head), "failure")
    assert "results.missing" in text and said in text


def test_findings_of_prove_do_not_stand_in_for_test_results_that_the_base_had(github):
    shop = project(github)
    head = shop.commit(shop.branches["main"], BUMP)
    WorkflowRun(shop, head).upload(ARTIFACT_NAME, proof(head)).end()
    assert "ended without test results" in summary(shop.open(head=head), "failure")


def test_an_artifact_may_be_one_bare_file(github):
    pull, _ = opened_after_ci(project(github), BUMP, **{"junit.xml": junit("total", "count")["junit.xml"].encode()})
    assert "test_empty" in summary(pull, "failure")


@pytest.mark.parametrize(
    ("shard", "said"),
    [
        (zipped(junit(*ALL))[:-30], "is no whole zip file"),
        (zipped(junit(*ALL), zipfile.ZIP_BZIP2), "other than deflate"),
        ({"junit.xml": "<testsuite><testcase"}, "not whole XML"),
        ({"junit.xml": '<!DOCTYPE testsuite [<!ENTITY a "b">]><testsuite/>'}, "DOCTYPE"),
    ],
    ids=["cut zip", "bzip2", "cut XML", "DOCTYPE"],
)
def test_an_artifact_that_cannot_be_read_never_passes(github, shard, said):
    pull, _ = opened_after_ci(project(github), BUMP, results=junit(*ALL), shard=shard)
    text = summary(pull, "failure")
    assert "results.missing" in text and said in text


def test_downloading_and_unpacking_are_bounded(own_github, tmp_path):
    large = b"x" * 50_000
    with App(own_github, tmp_path / "data", MAX_ARTIFACT_BYTES=10_240, MAX_RESULT_BYTES=102_400):
        shop = project(own_github)
        pull, run = opened_after_ci(shop, BUMP, results=junit(*ALL), videos=large)
        assert "taken to hold no test results" in summary(pull, "success")
        assert not shop.calls(f"/artifacts/{run.artifacts[1][0]['id']}/")

        padded = {"junit.xml": f"<testsuite>{' ' * 2_000_000}</testsuite>"}
        pull, _ = opened_after_ci(shop, BUMP, results=padded)
        assert "TRUEGREEN_MAX_RESULT_BYTES" in summary(pull, "failure")

        on_main(shop, ago=60).upload("results", junit("total")).upload("shard", junit("count")).end()
        head = shop.commit(shop.branches["main"], BUMP)
        WorkflowRun(shop, head).upload("results", junit("total")).upload("shard", large, size_in_bytes=10).end()
        text = summary(shop.open(head=head), "failure")
        assert "TRUEGREEN_MAX_ARTIFACT_BYTES" in text and "test-stopped" not in text
