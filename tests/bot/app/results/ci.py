"""A project whose check waits for CI."""

from tests.standin import eventually
from tests.standin.actions import WorkflowRun
from tests.standin.shop import CONFIG, FILES

WORKFLOW = ".github/workflows/ci.yml"
ON = "on: {pull_request: null, merge_group: null, push: {branches: [main]}}"
BUMP = {"requirements.txt": "house-plugin==2\n"}
ALL = ("total", "count", "empty")


def workflow(on=ON):
    return f"{on}\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: pytest\n"


def junit(*passed, failed=(), skipped=()):
    outcomes = dict.fromkeys(passed, "") | dict.fromkeys(failed, '<failure message="assert 1 == 3"/>')
    outcomes |= dict.fromkeys(skipped, '<skipped message="no licence"/>')
    cases = (f'<testcase classname="tests.test_cart" name="test_{n}">{text}</testcase>' for n, text in outcomes.items())
    return {"junit.xml": f"<testsuite>{''.join(cases)}</testsuite>"}


def project(github, on=ON, config="", workflows="ci.yml", with_base=True):
    """A repository. Unless told otherwise, CI has run all its tests on main."""
    files = {WORKFLOW: workflow(on), CONFIG: f"results: {{workflows: [{workflows}]}}\n{config}"}
    shop = github.repository({**FILES, "requirements.txt": "house-plugin==1\n", **files})
    if with_base:
        on_main(shop).upload("results", junit(*ALL)).end()
    return shop


def on_main(shop, ago=600):
    return WorkflowRun(shop, shop.branches["main"], "push", branch="main", ago=ago)


def started(commit, event="pull_request", **facts):
    return WorkflowRun(commit.repo, commit.head, event, **facts)


def opened_after_ci(shop, files, conclusion="success", body="", **artifacts):
    """A pull request whose run has ended already, so that it is judged once. Gives it and the run."""
    head = shop.commit(shop.branches["main"], files)
    run = WorkflowRun(shop, head)
    for name, uploaded in artifacts.items():
        run.upload(name, uploaded)
    run.end(conclusion)
    return shop.open(head=head, body=body), run


def waiting(commit, names="ci.yml"):
    """Wait until the newest check run is in progress, and says that it waits for these."""

    def newest():
        run = (commit.runs or [None])[-1]
        return run and run["status"] == "in_progress" and run["output"].get("title") == f"Waiting for {names}" and run

    try:
        return eventually(newest)
    except AssertionError:
        raise AssertionError(f"no check waits for {names}: {[run['output'] for run in commit.runs]}") from None


def summary(commit, conclusion):
    """The next verdict's summary, without Markdown's escapes."""
    run = commit.verdict()
    assert run["conclusion"] == conclusion, run["output"]["summary"]
    return run["output"]["summary"].replace("\\", "")
