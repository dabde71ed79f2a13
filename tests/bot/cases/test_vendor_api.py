"""Whatever goes wrong on the wire ends as a plain reason, and the credential goes to one host."""

import socket

import pytest

from bot.cases.adapters import connect
from bot.cases.vendor_api import Outage, VendorApi
from checks.core.cases import CaseUnavailable
from checks.specs.cases.automation import Automation
from tests.vendors import Rail, Vendor, environment_for


def fetch(url, credential=Rail.credential):
    return connect(Automation("testrail", base_url=url), environment_for("testrail", url, credential)).fetch_case("C42")


def test_a_redirect_is_not_followed():
    with Rail() as rail, Vendor() as elsewhere:
        rail.fault = (302, {"Location": f"{elsewhere.url}/login"}, "")
        with pytest.raises(CaseUnavailable, match="wants a login"):
            fetch(rail.url)
        assert elsewhere.requests == []


@pytest.mark.parametrize(
    ("fault", "reason", "passing"),
    [
        ((200, {}, "<html>Sign in</html>"), "a page instead of JSON", False),
        ((203, {}, "{}"), "sign-in page", False),
        ((403, {}, "{}"), "denied access", False),
        ((200, {}, "[1]"), "not documented", False),
        ((200, {}, '{"title": "Save", "custom_steps_separated": [1]}'), "not documented", False),
        ((200, {"Content-Length": 99}, "{}"), "cut short", True),
        ((429, {"Retry-After": 3600}, ""), "HTTP 429", True),
        ((503, {}, ""), "HTTP 503", True),
    ],
)
def test_a_bad_answer_says_why(fault, reason, passing):
    with Rail() as rail, pytest.raises(CaseUnavailable, match=reason) as raised:
        rail.fault = fault
        fetch(rail.url)
    assert isinstance(raised.value, Outage) == passing


def test_wrong_credentials_are_not_quoted():
    with Rail() as rail, pytest.raises(CaseUnavailable, match="refused the credentials") as raised:
        fetch(rail.url, "robot:wrong-key")
    assert "wrong-key" not in str(raised.value)


def test_a_short_pause_is_waited_out():
    with Rail() as rail:
        rail.cases[42] = {"title": "Save"}
        rail.fault = lambda *_: (429, {"Retry-After": 0}, "") if len(rail.requests) == 1 else None
        assert fetch(rail.url).name == "Save"


def test_a_service_that_is_down_or_silent_is_an_outage(monkeypatch):
    monkeypatch.setenv("TRUEGREEN_MAX_CASE_SECONDS", "1")
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        service = VendorApi("TestRail", f"http://127.0.0.1:{own.getsockname()[1]}")
        with pytest.raises(Outage, match="could not be reached"):
            service.ask("GET", "/")
        own.listen()
        with pytest.raises(Outage, match="did not answer in time"):
            service.ask("GET", "/")
