"""The routes that machines call, on the real server process."""

import hmac
import http.client
import json
from urllib.parse import urlencode

import pytest

from tests.standin.server import post
from tests.standin.shop import CLEAN, SKIP

PING = b'{"zen": "Design for failure."}'


def send(github, body, event="ping", **headers):
    given = {"X-GitHub-Event": event, "X-GitHub-Delivery": "d-1", **github.signature(body), **headers}
    return post(github.webhook_url, body, {name: value for name, value in given.items() if value is not None})


@pytest.mark.parametrize(
    "signature",
    [None, "", "sha256=" + "0" * 64, "sha256=é", "sha256=" + hmac.new(b"", PING, "sha256").hexdigest()],
    ids=["missing", "empty", "wrong", "not ASCII", "empty key"],
)
def test_a_bad_signature_is_refused(github, signature):
    assert send(github, PING, **{"X-Hub-Signature-256": signature}) == 401


@pytest.mark.parametrize("header", ["X-Hub-Signature", "X-Hub-Signature-256"])
def test_sha1_is_not_enough(github, header):
    sha1 = "sha1=" + hmac.new(github.secret.encode(), PING, "sha1").hexdigest()
    assert send(github, PING, **{"X-Hub-Signature-256": None, header: sha1}) == 401


@pytest.mark.parametrize(
    "body", [b"", b"[]", b"{", b"\xff", b"[" * 100_000, b"payload=", b'{"installation": {"id": []}}']
)
def test_a_signed_body_of_the_wrong_shape_is_a_bad_request(github, body):
    assert send(github, body, "pull_request") == 400


def test_an_event_of_no_concern_is_accepted_and_one_without_a_name_is_not(github):
    assert send(github, PING) == 202
    assert send(github, b'{"action": "new", "installation": {"id": 1}}', "not_invented_yet") == 202
    assert send(github, PING, None) == 400


def test_a_head_that_is_no_object_id_never_reaches_git(github, shop):
    with shop.withholding():
        delivery = shop.open(CLEAN).emit("opened", "wes")
    delivery["payload"]["pull_request"]["head"]["sha"] = "--upload-pack=true"
    assert github.send(delivery) == 400


def test_a_large_form_encoded_body_is_read(github, shop):
    with shop.withholding() as deliveries:
        pull = shop.open(CLEAN)
    body = urlencode({"payload": json.dumps({**deliveries[0]["payload"], "padding": "x" * 3_000_000})}).encode()
    assert send(github, body, "pull_request", **{"Content-Type": "application/x-www-form-urlencoded"}) == 202
    pull.verdict("success")


def test_a_body_over_the_limit_is_refused_before_it_is_read(app):
    connection = http.client.HTTPConnection(app.url.removeprefix("http://"), timeout=30)
    connection.request("POST", "/webhook", headers={"Content-Length": str(26 << 20)})
    response = connection.getresponse()
    assert (response.status, b"TRUEGREEN_MAX_WEBHOOK_BYTES" in response.read()) == (413, True)
    connection.close()


def test_logs_are_json_and_carry_the_delivery_id(app, github, shop):
    shop.open(SKIP).verdict()
    app.settle()
    guid = github.deliveries[-1]["guid"]
    assert {line["event"] for line in app.logs if line.get("delivery") == guid} == {"webhook", "verdict"}


def test_health_and_metrics(app, github, shop):
    assert (app.get("/healthz")[0], app.get("/readyz")[0]) == (200, 200)
    app.settle()
    names = 'truegreen_conclusions_total{conclusion="failure"}', "truegreen_verdict_latency_seconds_count"
    before = [app.metric(name) for name in names]
    fetch = github.hold(f"/git/{shop.full_name}")
    shop.open(SKIP)
    fetch.reached()
    assert app.metric("truegreen_queue_depth") == 1
    assert app.metric("truegreen_queue_age_seconds") > 0
    fetch.end()
    app.settle()
    assert [app.metric(name) for name in names] == [count + 1 for count in before]
    assert app.metric("truegreen_github_rate_limit_remaining") < 5000
