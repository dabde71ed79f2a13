import json
import os

from tests.repo import truegreen

PLAN = ".claude/specs/001_fees/plans/001_fees.md"
BAD_PLAN = "## Phase 1: Testing\n- [ ] Manually run `pytest || exit 1`\n"
DOCUMENTS = {
    PLAN: BAD_PLAN,
    "notes/run.md": "## Run Report — fees\n- **Duration:** 3s\n",
    "bots/fees.test.json": '{"tests": [{"nodeName": "main"}]}',
    "plans/task-plan-0001-0002-003.md": "# Plan\n",
    "docs/release.md": BAD_PLAN,
    "config.test.json": "{}",
    ".github/pull_request_template.md": "## Run Report — {tag}\n- **Duration:** {n}s\n",
    f"node_modules/x/{PLAN}": BAD_PLAN,
}


def lint(*arguments, **options):
    done = truegreen("lint", "--format", "json", *arguments, **options)
    result = json.loads(done.stdout)
    return done.returncode, {(f["path"], f["rule"]) for f in result["findings"]}, result["unchecked"]


def test_a_folder_gives_each_document_its_kind_and_leaves_other_files_alone(repo):
    repo.write(DOCUMENTS)
    assert lint(".", cwd=repo.path) == (
        1,
        {
            (PLAN, "plan.missing-field"),
            (PLAN, "plan.interactive"),
            ("notes/run.md", "report.missing-field"),
            ("bots/fees.test.json", "fixture.invalid"),
            ("bots/fees.test.json", "fixture.source-missing"),
            ("plans/task-plan-0001-0002-003.md", "tdd.task-plan"),
        },
        [],
    )


def test_a_named_folder_of_plans_is_linted_wherever_it_lies(repo):
    plans = {"roadmap/a.md", "roadmap/2024/b.md", "specs/7_fees/plans/c.md"}
    others = {"specs/7_fees/reports/research.md": BAD_PLAN, "roadmap/README.md": "# Testing\nManually.\n"}
    repo.write(dict.fromkeys(plans, BAD_PLAN) | others | {"roadmap/task-plan-0001-0002-003.md": BAD_PLAN})
    _, found, _ = lint("roadmap", "specs", cwd=repo.path)
    assert {path for path, rule in found if rule.startswith("plan.")} == plans
    assert ("c.md", "plan.interactive") in lint(".", cwd=repo.path / "specs/7_fees/plans")[1]


def test_a_named_file_is_known_by_its_content_without_git(tmp_path):
    (tmp_path / "draft.txt").write_text(BAD_PLAN)
    assert ("draft.txt", "plan.interactive") in lint("--file", "draft.txt", cwd=tmp_path)[1]
    assert lint("--as", "report", "draft.txt", cwd=tmp_path)[1] == {("draft.txt", "report.missing")}
    assert ("stdin", "plan.interactive") in lint("-", cwd=tmp_path, stdin=BAD_PLAN)[1]


def test_the_projects_configuration_holds_in_any_of_its_folders(repo):
    settings = "paths:\n  plans: [docs/]\nrules:\n  plan.missing-field: off\n"
    repo.write({"docs/release.md": BAD_PLAN, ".github/truegreen.yml": settings})
    assert lint(".", cwd=repo.path / "docs")[1] == {("release.md", "plan.interactive")}


def test_staged_reads_the_index_and_not_the_work_tree(repo):
    repo.commit({PLAN.replace("001_fees.md", "old.md"): BAD_PLAN})
    repo.write({PLAN: BAD_PLAN})
    repo.git("add", PLAN)
    repo.write({PLAN: "# Mended, but not staged\n"})
    assert lint("--staged", cwd=repo.path)[:2] == (1, {(PLAN, "plan.missing-field"), (PLAN, "plan.interactive")})
    assert lint("--staged", "docs", cwd=repo.path)[:2] == (0, set())


def test_what_cannot_be_linted_is_said(tmp_path):
    (tmp_path / "notes.md").write_text("Hello\n")
    os.mkfifo(tmp_path / "pipe.md")
    (tmp_path / "plan.md").write_text(BAD_PLAN)
    assert [item["path"] for item in lint("notes.md", "plan.md", "pipe.md", cwd=tmp_path)[2]] == ["notes.md", "pipe.md"]
    done = truegreen("lint", "plan.md", cwd=tmp_path, env=os.environ | {"TRUEGREEN_MAX_FILE_BYTES": "20"})
    assert (done.returncode, "plan.md cannot be linted. Larger than 20 bytes" in done.stderr) == (2, True)


def test_a_path_that_holds_no_document_is_not_approved(repo):
    repo.write({"docs/notes.md": "Hello\n"})
    repo.git("add", "--all")
    for path, remedy in (("docs", "The kinds are"), ("docs/notes.md", "Name it with --as")):
        done = truegreen("lint", path, cwd=repo.path)
        assert (done.returncode, done.stdout) == (2, "") and remedy in done.stderr
    done = truegreen("lint", "--staged", cwd=repo.path)
    assert (done.returncode, done.stdout) == (0, "No document is staged.\n")


def test_a_plan_with_no_phase_does_not_pass_in_silence(tmp_path):
    (tmp_path / "empty.md").touch()
    assert "nothing to lint" in lint("--as", "plan", "empty.md", cwd=tmp_path)[2][0]["reason"]


def test_a_missing_path_is_an_error(tmp_path):
    for arguments, message in (([], "nothing to lint"), (["gone.md"], "gone.md does not exist")):
        done = truegreen("lint", *arguments, cwd=tmp_path)
        assert (done.returncode, message in done.stderr) == (2, True)


def test_an_ignored_file_is_linted_only_when_it_is_named(repo):
    repo.write({PLAN: BAD_PLAN, ".github/truegreen.yml": "paths:\n  ignore: [.claude/]\n"})
    repo.git("add", "--all")
    assert [truegreen("lint", given, cwd=repo.path).returncode for given in (".", "--staged", PLAN)] == [2, 0, 1]


def test_an_empty_file_is_said_to_be_empty(tmp_path):
    (tmp_path / "plan.md").write_text("\n")
    done = truegreen("lint", "plan.md", cwd=tmp_path)
    assert done.returncode == 2 and "plan.md: It is empty." in done.stderr
