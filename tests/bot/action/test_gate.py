"""The Action's own gating step, in a checkout as actions/checkout leaves it, against the stand-in for GitHub."""

import base64
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import pytest
import yaml

from tests.repo import Repo, truegreen
from tests.standin import StandIn
from tests.standin.shop import CLEAN, CONFIG, FILES, SKIP, TESTS, cart_tests, run_report
from tests.standin.waiting import stamp

ACTION = yaml.safe_load((Path(__file__).parents[3] / "action.yml").read_text())
READ_ONLY = {"contents": "read", "pull_requests": "read", "metadata": "read"}


class Result(NamedTuple):
    status: int
    log: str
    summary: str
    outputs: dict

    @property
    def fingerprints(self):
        return re.findall(r"`/waive (\w{64}) <reason>`", self.summary)


class Runner:
    """One job: the last event that the repository sent, and a checkout of one commit."""

    def __init__(self, repo, sha):
        self.folder = Path(tempfile.mkdtemp(dir=repo.github.folder))
        self.token = repo.github.issue_token(repo.installation, [repo.full_name], READ_ONLY)["token"]
        self.header = "AUTHORIZATION: basic " + base64.b64encode(f"x-access-token:{self.token}".encode()).decode()
        self.checkout = Repo(self.folder / "work")
        self.checkout.git("remote", "add", "origin", repo.clone_url)
        self.checkout.git("-c", f"http.extraheader={self.header}", "fetch", "--depth=1", "origin", sha)
        self.checkout.git("checkout", "--detach", sha)
        (self.folder / "truegreen-venv").symlink_to(sys.prefix)
        (self.folder / "event.json").write_text(json.dumps(repo.github.deliveries[-1]["payload"]))
        self.variables = {
            "GITHUB_API_URL": repo.github.api_url,
            "GITHUB_REPOSITORY": repo.full_name,
            "GITHUB_TOKEN": self.token,
            "GITHUB_EVENT_PATH": self.folder / "event.json",
            "GITHUB_STEP_SUMMARY": self.folder / "summary",
            "GITHUB_OUTPUT": self.folder / "output",
            "RUNNER_TEMP": self.folder,
        }

    def run(self, **variables):
        summary, output = self.folder / "summary", self.folder / "output"
        summary.write_text("")
        output.write_text("")
        command = ["bash", "-eo", "pipefail", "-c", ACTION["runs"]["steps"][-1]["run"]]
        environment = os.environ | self.variables | variables
        done = subprocess.run(command, cwd=self.checkout.path, env=environment, capture_output=True, text=True)
        outputs = dict(line.split("=", 1) for line in output.read_text().splitlines())
        assert self.token not in done.stdout + done.stderr and "Traceback" not in done.stderr
        return Result(done.returncode, done.stdout, summary.read_text("utf-8"), outputs)


def job_of(pull):
    repo = pull.repo
    merge = repo.combine(repo.branches[pull.base], pull.head, "Merge", merge=True)
    repo.set_ref(f"refs/pull/{pull.number}/merge", merge)
    return Runner(repo, merge)


@pytest.fixture(scope="module")
def github(tmp_path_factory):
    with StandIn(tmp_path_factory.mktemp("github")) as github:
        yield github


@pytest.fixture
def shop(github):
    yield github.repository(FILES)
    github.mend()


def test_a_forks_pull_request_on_a_shallow_checkout(shop):
    trap = "open('ran', 'w')\n"
    traps = dict.fromkeys(("bot/__init__.py", "bot/__main__.py", "checks/__init__.py", "json.py", "signal.py"), trap)
    job = job_of(shop.open(SKIP | traps | {CONFIG: "mode: observe\n"}, by="stranger", fork=True))
    result = job.run(PYTHONPATH=".")
    assert (result.status, result.outputs["conclusion"]) == (1, "failure")
    assert re.search(rf"^::error file={TESTS},line=\d+,title=masking.skip-added ", result.log, re.MULTILINE)
    assert result.summary.startswith("## CHANGES_REQUESTED") and "@pytest.mark.skip" in result.summary
    assert "masking.skip-added" in Path(result.outputs["sarif-file"]).read_text()
    assert set(result.outputs) == set(ACTION["outputs"])
    assert job.checkout.git("status", "--porcelain") == ""
    assert job.token not in (job.checkout.path / ".git/config").read_text()


def test_a_clean_pull_request_far_behind_its_base(shop):
    pull = shop.open(CLEAN)
    shop.set_branch("main", shop.commit(shop.branches["main"], cart_tests(without=["empty"])))
    for _ in range(60):
        shop.set_branch("main", shop.commit(shop.branches["main"], {}))
    result = job_of(pull).run()
    assert (result.status, result.outputs["conclusion"]) == (0, "success")
    assert result.log.endswith("APPROVED: no findings\n")
    assert [call.method for call in shop.calls("/repos/")] == ["GET"]


def test_credentials_that_the_checkout_stored_are_not_sent_twice(shop):
    job = job_of(shop.open(CLEAN))
    job.checkout.git("config", f"http.{shop.github.url}/.extraheader", job.header)
    assert job.run().status == 0
    assert {len(call.headers.get_all("Authorization")) for call in shop.calls("/git/")} == {1}


def test_a_whole_clone_stays_whole(shop):
    for _ in range(55):
        shop.set_branch("main", shop.commit(shop.branches["main"], {}))
    job = job_of(shop.open(CLEAN))
    job.checkout.git(
        "-c", f"http.extraheader={job.header}", "fetch", "--unshallow", "origin", "main", "refs/pull/1/merge"
    )
    assert job.run().status == 0
    assert job.checkout.git("rev-parse", "--is-shallow-repository") == "false"


def test_a_re_run_reads_the_present_description_and_configuration(shop):
    pull = shop.open(cart_tests(top="# The cart.\n"), body=run_report())
    job = job_of(pull)
    shop.push({CONFIG: "report: {gate: filled}\n"})
    assert "report.gate-pending" in job.run(GITHUB_RUN_ATTEMPT="2").summary
    pull.describe(run_report("GREEN 3/3"))
    assert job.run(GITHUB_RUN_ATTEMPT="3").status == 0


def test_only_a_maintainers_unedited_comment_waives(shop):
    pull = shop.open(SKIP)
    job = job_of(pull)
    (name,) = job.run().fingerprints
    for _ in range(100):
        pull.add_comment("Looks good.", "rita")
    for who in ("rita", "stranger", "wes", "helper[bot]"):
        pull.comment(f"/waive {name} Let me.", who)
    pull.comment(f"> /waive {name} Quoted.\n\n```\n/waive {name} Fenced.\n```", "max")
    pull.comment(f"/waive masking.skip-added The lot.\n/waive {name}", "max")
    pull.comment(f"/waive {name} Edited in.", "ada")["updated_at"] = stamp(time.time() + 5)
    refused = job.run()
    assert refused.status == 1
    for why in ("write access", "Only an admin", "A bot", "not a rule", "needs a reason", "has been edited"):
        assert why in refused.summary

    pull.comment(f"/waive {name} Moved to the nightly run.", "max")
    pull.comment(f"/unwaive {name}", "stranger")
    waived = job.run()
    assert waived.status == 0 and "Waived by max: Moved to the nightly run." in waived.summary
    assert json.loads(Path(waived.outputs["sarif-file"]).read_text())["runs"][0]["results"] == []

    pull.comment("/unwaive masking.skip-added", "ada")
    assert job.run().status == 1


def comment_at(pull, body, by, at):
    comment = pull.comment(body, by)
    comment.update(created_at=stamp(at), updated_at=stamp(at))
    return comment


@pytest.mark.parametrize("how", ["edited", "deleted"])
def test_doing_away_with_an_unwaive_does_not_bring_the_waiver_back(shop, how):
    pull, now = shop.open(SKIP), time.time()
    job = job_of(pull)
    waive = f"/waive {job.run().fingerprints[0]} Agreed."
    comment_at(pull, waive, "max", now - 30)
    unwaive = comment_at(pull, "/unwaive masking.skip-added", "ada", now - 20)
    if how == "edited":
        unwaive.update(body="Thanks.", updated_at=stamp(now - 10))
    else:
        pull.delete_comment(unwaive, pull.author, at=now - 10)
    result = job.run()
    assert result.status == 1 and f"has been {how}" in result.summary

    comment_at(pull, waive, "max", now)
    for who in (pull.author, "stranger", "coverage[bot]"):
        comment_at(pull, "Reworded.", who, now + 1)["updated_at"] = stamp(now + 2)
    pull.delete_comment(pull.comment("93%", "coverage[bot]"), "coverage[bot]", at=now + 3)
    assert job.run().status == 0


def test_a_second_persons_verdict_is_their_comment_on_the_present_commit(shop):
    shop.push({CONFIG: "report: {gate: second-person}\n"})
    pull = shop.open(cart_tests(top="# The cart.\n"), body=run_report("GREEN 3/3"))
    job, command = job_of(pull), f"/gate GREEN 3/3 {pull.head}"
    for who in (pull.author, "stranger", "helper[bot]"):
        pull.comment(command, who)
    pull.comment("/gate GREEN 3/3", "max")
    held = job.run()
    assert held.status == 1 and "may be the author's own" in held.summary and f"{command}." in held.log
    assert "someone other than the author" in held.summary and "needs the commit" in held.summary

    pull.comment(command, "max")
    passed = job.run()
    assert passed.status == 0 and "| GREEN 3/3 | max | independent |" in passed.summary

    pull.push(cart_tests(top="# The basket.\n"))
    job = job_of(pull)
    assert "has been edited since" in job.run().summary
    pull.comment(f"/gate RED 2/3 {pull.head}", "max")
    assert "report.gate-red" in job.run().summary


def test_the_start_of_a_fingerprint_waives_nothing_and_can_take_a_waiver_back(shop):
    pull = shop.open(SKIP)
    job = job_of(pull)
    (whole,) = job.run().fingerprints
    pull.comment("\n".join(f"/waive {whole[:digits]} Agreed." for digits in (8, 24, 63)), "max")
    refused = job.run()
    assert refused.status == 1 and refused.summary.count("takes a whole fingerprint") == 3
    pull.comment(f"/waive {whole} Agreed.", "max")
    assert job.run().status == 0
    pull.comment(f"/unwaive {whole[:8]}", "max")
    assert job.run().status == 1


def test_a_comment_with_no_time_of_update_is_unedited(shop):
    pull = shop.open(SKIP)
    job = job_of(pull)
    del pull.comment(f"/waive {job.run().fingerprints[0]} Agreed.", "max")["updated_at"]
    assert job.run().status == 0


def test_an_admins_own_waiver_is_refused_with_the_setting_that_allows_it(shop):
    pull = shop.open(SKIP, by="ada")
    job = job_of(pull)
    pull.comment(f"/waive {job.run().fingerprints[0]} Mine.", "ada")
    result = job.run()
    assert result.status == 1 and "set waivers.author: admin" in result.summary


def test_a_waiver_survives_a_push_and_covers_nothing_new(shop):
    shop.push({CONFIG: "waivers: {author: admin}\n"})
    pull = shop.open(SKIP, by="ada")
    pull.comment(f"/waive {job_of(pull).run().fingerprints[0]} Mine.", "ada")
    pull.push(cart_tests(skipped=["total", "count"], top="# Lines shift.\n"))
    result = job_of(pull).run()
    assert result.log.endswith("CHANGES_REQUESTED: 1 error, 1 waived (1 self-waived)\n")


@pytest.mark.parametrize("method", ["merge", "squash", "rebase"])
def test_a_merge_group_of_three_with_each_ones_waivers(shop, method):
    first, second, third = shop.open(SKIP), shop.open(CLEAN), shop.open({"notes.txt": "a"})
    job = Runner(shop, shop.queue([first, second, third], method).head)
    result = job.run()
    assert result.status == 1 and 'Pull request 1: "test_total"' in result.summary
    second.comment(f"/waive {result.fingerprints[0]} On another pull request.", "max")
    assert job.run().status == 1
    first.comment(f"/waive {result.fingerprints[0]} Agreed.", "max")
    assert job.run().status == 0


def test_a_merge_group_fails_when_a_pull_request_cannot_be_read(shop):
    job = Runner(shop, shop.queue([shop.open(CLEAN)]).head)
    shop.github.fail("GET /repos/.*/pulls/1", status=403, times=100, message="Resource not accessible by integration")
    result = job.run()
    assert (result.status, result.outputs) == (2, {"conclusion": "failure"})
    assert "merge group cannot be read" in result.summary


def test_a_merge_group_does_not_lend_the_waivers_that_a_subject_names(shop):
    other = shop.open(SKIP)
    other.comment(f"/waive {job_of(other).run().fingerprints[0]} Agreed.", "max")
    pull = shop.open({"notes.txt": "a"})
    pull.push(SKIP, message=f"Fix the total (#{other.number})")
    pull.push({"more.txt": "b"})
    result = Runner(shop, shop.queue([pull], "rebase").head).run()
    assert result.status == 1 and f'Pull request {pull.number}: "test_total"' in result.summary


def test_a_merge_group_without_its_branches_believes_only_subjects_that_fit(shop):
    closed = shop.open({"a.txt": "a"})
    closed.close()
    first, last = shop.open({"b.txt": "b"}), shop.open(CLEAN)
    first.push(SKIP, message="Fix an issue (#99)")
    first.push({"c.txt": "c"}, message=f"Follow up (#{closed.number})")
    first.push({"d.txt": "d"}, message=f"Finish (#{first.number})")
    result = Runner(shop, shop.queue([first, last], "rebase", branches=False).head).run()
    assert result.status == 1 and f'Pull request {first.number}: "test_total"' in result.summary
    assert re.findall(r"^\| (\d+) \|", result.summary, re.MULTILINE) == [str(first.number), str(last.number)]


def test_when_the_api_fails_it_says_so_and_nothing_passes_by_it(shop):
    pull = shop.open(SKIP)
    job = job_of(pull)
    shop.github.fail("GET /repos/.*/pulls/1", times=1)
    first = job.run()
    assert "Not checked" not in first.summary
    pull.comment(f"/waive {first.fingerprints[0]} Agreed.", "max")

    shop.github.fail("GET /repos/", status=403, times=100, message="Resource not accessible by integration")
    result = job.run()
    assert result.status == 1 and "Waivers were not read" in result.summary and "pull-requests: read" in result.summary
    again = job.run(GITHUB_RUN_ATTEMPT="2")
    assert (again.status, again.outputs) == (2, {"conclusion": "failure"})
    assert again.summary.startswith("## Could not check") and again.log.startswith("::error ")


def test_the_base_never_comes_from_a_forks_checkout(shop):
    job = job_of(shop.open(SKIP))
    job.checkout.git("remote", "set-url", "origin", f"{shop.github.url}/git/someone/fork.git")
    result = job.run()
    assert result.status == 2 and "origin is not the repository" in result.summary


@pytest.mark.parametrize(
    ("event", "said"),
    [
        ('{"ref": "refs/heads/main"}', "The push event has no pull request"),
        ("[", "is not an event"),
        ('{"pull_request": {"number": 1, "head": {"sha": "--all"}, "base": {"ref": "main"}}}', "is not an event"),
        (json.dumps({"pull_request": {"number": 1, "head": {"sha": "a" * 40}, "base": {"ref": "a"}}}), "no checkout"),
    ],
)
def test_a_job_that_cannot_be_gated_fails(tmp_path, event, said):
    (tmp_path / "event.json").write_text(event)
    outside = {name: value for name, value in os.environ.items() if not name.startswith("GITHUB_")}
    variables = {"GITHUB_EVENT_PATH": "event.json", "GITHUB_EVENT_NAME": "push"}
    variables["GIT_CEILING_DIRECTORIES"] = str(tmp_path.parent)
    done = truegreen("action", cwd=tmp_path, env=outside | variables)
    assert done.returncode == 2 and said in done.stderr


def test_it_compares_the_results_that_it_is_given(shop, tmp_path):
    case = '<testsuite><testcase classname="tests.test_cart" name="test_total">%s</testcase></testsuite>'
    (tmp_path / "base.xml").write_text(case % "")
    (tmp_path / "head.xml").write_text(case % "<skipped/>")
    job = job_of(shop.open({"requirements.txt": "house-plugin\n"}))
    result = job.run(RESULTS=tmp_path / "head.xml", BASE_RESULTS=tmp_path / "base.xml")
    assert result.status == 1 and "results.test-stopped" in result.summary


def test_an_agents_behaviour_change_waits_for_an_approval_of_the_present_commit(shop):
    source = FILES["cart.py"].replace("sum(prices)", "sum(prices) + bool(prices)")
    pull = shop.open({"cart.py": source, **cart_tests(total=4)}, by="coder[bot]")
    earlier = pull.head
    pull.push(CLEAN)
    job = job_of(pull)
    pull.review("", by="max", state="APPROVED", commit=earlier)
    pull.review("", by="stranger", state="APPROVED")
    pull.dismiss(pull.review("", by="ada", state="APPROVED"), by="ada")
    held = job.run()
    assert (held.status, held.outputs["conclusion"]) == (1, "action_required") and "approves this" in held.summary
    pull.review("", by="max", state="APPROVED")
    passed = job.run()
    assert passed.status == 0 and "Signed off by max." in passed.summary
