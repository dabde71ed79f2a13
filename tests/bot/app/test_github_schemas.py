"""The App against what GitHub publishes: its OpenAPI description and its example webhooks."""

import json
import re
from pathlib import Path

import pytest
from jsonschema import Draft4Validator

from bot.app.events import (
    ButtonPressed,
    Commented,
    Evaluate,
    Pushed,
    Rerun,
    SweepInstallation,
    Uninstalled,
    WorkflowChanged,
)
from bot.app.receive.payloads import events_of
from bot.app.setup.manifest import manifest
from bot.github.merge_queue import MergeGroup
from tests.bot.app.results.ci import ALL, BUMP, junit, opened_after_ci, project
from tests.standin import App, eventually
from tests.standin.shop import CONFIG, FILES, SKIP, TESTS, cart_tests

CACHE = Path(__file__).parents[3] / ".cache/github"

pytestmark = pytest.mark.skipif(
    not (CACHE / "openapi.json").exists() or not (CACHE / "webhooks.json").exists(),
    reason="needs GitHub's schemas and example webhooks: run scripts/github-schemas",
)


@pytest.fixture(scope="module")
def spec():
    return json.loads((CACHE / "openapi.json").read_bytes())


@pytest.fixture(scope="module")
def examples():
    return [
        (hook["name"], each) for hook in json.loads((CACHE / "webhooks.json").read_bytes()) for each in hook["examples"]
    ]


def operation_of(spec, request):
    """The most literal of the operations that fit."""
    fitting = [
        template
        for template, methods in spec["paths"].items()
        if request.method.lower() in methods
        and re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", template.replace("{path}", ".+")), request.path)
    ]
    assert fitting, f"GitHub has no {request.method} {request.path}"
    return spec["paths"][min(fitting, key=lambda template: template.count("{"))][request.method.lower()]


def problems(spec, request):
    operation = operation_of(spec, request)
    named = spec["components"]["parameters"]
    parameters = [named[p["$ref"].rpartition("/")[2]] if "$ref" in p else p for p in operation.get("parameters", [])]
    allowed = {parameter["name"]: parameter["schema"].get("enum") for parameter in parameters}
    found = [
        name for name, value in request.query.items() if name not in allowed or value not in (allowed[name] or [value])
    ]
    if request.body:
        schema = operation["requestBody"]["content"]["application/json"]["schema"]
        validator = Draft4Validator({**schema, "components": spec["components"]})
        found += [error.message for error in validator.iter_errors(request.json)]
        found += list(unknown_keys(schema, request.json))
    return found


def unknown_keys(schema, value):
    """GitHub ignores a misspelt key, and its schemas allow one."""
    if isinstance(value, list):
        for item in value:
            yield from unknown_keys(schema.get("items", {}), item)
    elif isinstance(value, dict) and "properties" in schema:
        for key, item in value.items():
            yield from unknown_keys(schema["properties"][key], item) if key in schema["properties"] else [key]


def test_every_request_that_the_app_sends_fits_githubs_description(spec, own_github, tmp_path):
    github, shop = own_github, own_github.repository(FILES)
    github.repository({CONFIG: "preset: standard\n"}, ".github", beside=shop)
    shop.open({"early.md": "x"}).describe("Lost.")
    with App(github, tmp_path / "data") as app:
        eventually(lambda: github.calls("/attempts"))
        app.settle()
        for write in ("POST .*/check-runs", "PATCH .*/check-runs", "POST .*/reviews"):
            github.fail(write, after=True)
        pull = shop.open(cart_tests(["total"], without=["count"]))
        app.settle()
        for thread in (None, pull.review_comments[0]):
            pull.command("/waive masking.skip-added intended", by="max", reply_to=thread)
            pull.command("/gate", by="max", reply_to=thread)
        pull.push(SKIP)
        app.settle()
        own = shop.open(SKIP, by="ada", message="Mine")
        own.verdict()
        own.command(f"/waive {own.ids()[0]} mine", by="ada")
        assert own.verdict()["actions"]
        shop.too_large.add(TESTS)
        shop.open(cart_tests(["empty"]))
        shop.queue([pull]).verdict()
        opened_after_ci(project(github), BUMP, results=junit(*ALL))[0].verdict()
        app.settle()
    requests = [request for request in github.requests if not request.path.startswith(("/git/", "/outside-the-api/"))]
    assert [(request.path, found) for request in requests if (found := problems(spec, request))] == []
    assert len({operation_of(spec, request)["operationId"] for request in requests}) == 27
    assert {request.headers["X-GitHub-Api-Version"] for request in requests} == {"2026-03-10"}

    review = github.calls("POST .*/reviews")[0]
    review.body = review.body.replace(b'"COMMENT"', b'"REMARK"').replace(b'"side"', b'"sied"', 1)
    assert len(problems(spec, review)) == 2, "the validation itself must be able to fail"


def test_the_stand_in_gives_runs_and_artifacts_as_github_describes_them(spec, own_github):
    [run] = project(own_github).workflow_runs
    for name, given in (("workflow-run", run.json()), ("artifact", run.artifacts[0][0])):
        schema = {**spec["components"]["schemas"][name], "required": [], "components": spec["components"]}
        assert [*Draft4Validator(schema).iter_errors(given), *unknown_keys(schema, given)] == []


def test_the_manifest_names_real_permissions_and_events(spec, examples):
    permissions = spec["components"]["schemas"]["app-permissions"]["properties"]
    for name, level in manifest()["default_permissions"].items():
        assert level in permissions[name]["enum"]
    assert set(manifest()["default_events"]) <= {name for name, _ in examples}


def test_no_token_can_press_a_check_runs_button(spec):
    """`waivers.author: confirm` rests on this. A new write on check runs must be looked at before it is listed here."""
    writes = {
        operation["operationId"]
        for path, methods in spec["paths"].items()
        for method, operation in methods.items()
        if method != "get" and ("/check-runs" in path or "/check-suites" in path)
    }
    names = ("create", "update", "rerequest-run", "create-suite", "set-suites-preferences", "rerequest-suite")
    assert writes == {f"checks/{name}" for name in names}


def test_the_examples_become_the_right_events(examples):
    def kinds(name, action):
        chosen = [each for event, each in examples if (event, each.get("action")) == (name, action)]
        return {type(event) for each in chosen for _, event in events_of(name, {"installation": {"id": 1}, **each})}

    for action in ("opened", "reopened", "synchronize", "ready_for_review", "closed"):
        assert kinds("pull_request", action) == {Evaluate}
    assert (
        kinds("pull_request", "labeled")
        == kinds("check_run", "completed")
        == kinds("check_suite", "requested")
        == set()
    )
    assert kinds("check_run", "rerequested") == kinds("check_suite", "rerequested") == {Rerun}
    assert kinds("check_run", "requested_action") == {ButtonPressed}
    assert kinds("merge_group", "checks_requested") == {MergeGroup}
    assert kinds("push", None) == {Pushed}
    assert kinds("workflow_run", "requested") == kinds("workflow_run", "completed") == {WorkflowChanged}
    assert SweepInstallation in kinds("installation", "created")
    assert kinds("installation", "deleted") == kinds("installation_repositories", "removed") == {Uninstalled}
    for name, key in (("pull_request_review_comment", "comment"), ("pull_request_review", "review")):
        each = next(each for event, each in examples if event == name and each["action"] in ("created", "submitted"))
        [(_, event)] = events_of(name, {"installation": {"id": 1}, **each, key: {**each[key], "body": "/recheck"}})
        assert isinstance(event, Commented)
        assert event.comment.written_at


def test_the_server_accepts_every_example(examples, own_github, tmp_path):
    with App(own_github, tmp_path / "data", RETRIES=1) as app:
        for name, each in examples:
            own_github.emit(name, {"installation": {"id": 1}, **each})
        app.settle()
        assert [line for line in app.logs if "exception" in line] == []
