"""Which host gets which credential. Connecting sends nothing, so only the stand-ins are ever called."""

import json

import pytest

from bot.cases.adapters import connect
from bot.cases.grants import Grant, read_grants
from checks.core.cases import SourceUnavailable
from checks.core.errors import CannotRun
from checks.specs.cases.automation import Automation
from tests.vendors import Rail

URL = "https://cases.example.invalid"


def listing(url=URL, **entry):
    entry = {"adapter": "testrail", "url": url, "auth_env": "SHOP_KEY", "repositories": ["Acme/*"], **entry}
    return {"TRUEGREEN_CASE_SOURCES": json.dumps([entry]), "SHOP_KEY": Rail.credential, "OTHER": "a:secret"}


@pytest.mark.parametrize("spelling", ["{}", "{}/", "{}/index.php?/cases", ""])
def test_the_operators_entry_gives_host_and_credential(spelling):
    with Rail() as rail:
        rail.cases[42] = {"title": "Save"}
        settings = Automation("testrail", base_url=spelling.format(rail.url), auth_env="OTHER")
        assert connect(settings, listing(rail.url), "acme/shop").fetch_case("C42").name == "Save"


@pytest.mark.parametrize(
    ("settings", "environment", "repository"),
    [
        (Automation("testrail", base_url=URL), listing(), "stranger/shop"),
        (Automation("testrail", base_url=f"{URL}.example.invalid"), listing(), "acme/shop"),
        (Automation("testrail", base_url=f"{URL}/other"), listing(), "acme/shop"),
        (Automation("testrail", base_url=URL.replace("https", "http")), listing(), "acme/shop"),
        (Automation("zephyr-scale", base_url=URL), listing(), "acme/shop"),
        (Automation("testrail", base_url=URL), {"TESTRAIL_CREDS": "a:b"}, "acme/shop"),
        (Automation("testrail", base_url="https://other.example.invalid"), listing(), None),
    ],
)
def test_what_is_not_listed_is_refused(settings, environment, repository):
    with pytest.raises(SourceUnavailable, match="may not use"):
        connect(settings, environment, repository)


def test_an_azure_entry_covers_the_projects_of_its_organization():
    grant = Grant("azure-test-plans", f"{URL}/acme", "PAT", ("acme/shop",))
    assert grant.allows("azure-test-plans", f"{URL}/acme/Shop", "acme/shop")
    assert not grant.allows("azure-test-plans", f"{URL}/acme2/Shop", "acme/shop")


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        (Automation("homemade"), "has only markdown, testrail"),
        (Automation("xray", transport="mcp"), "mcp transport"),
        (Automation("testrail"), r"Set tms\.base_url"),
        (Automation("testrail", base_url=URL), "cannot choose"),
        (Automation("testrail", base_url="https://stranger.testrail.io"), "cannot choose"),
        (Automation("xray", base_url="https://xray.cloud.getxray.app.example.invalid"), "cannot choose"),
        (Automation("xray", base_url="http://xray.cloud.getxray.app"), "cannot choose"),
        (Automation("zephyr-scale", base_url=URL), "cannot choose"),
        (Automation("zephyr-scale"), "Set ZEPHYR_TOKEN"),
        (Automation("xray", base_url="https://eu.xray.cloud.getxray.app"), "Set XRAY_CLIENT"),
        (Automation("azure-test-plans", organization="acme", project="shop"), "Set AZURE_DEVOPS_PAT"),
        (Automation("testrail", base_url=URL, auth_env="OTHER"), "cannot choose"),
        (Automation("testrail", base_url=URL, auth_env="robot:key"), "not its value"),
        (Automation("testrail", base_url="https://a@cases.example.invalid"), "plain URL"),
        (Automation("azure-test-plans", base_url=URL, organization="acme", project=".."), "plain URL"),
        (Automation("azure-test-plans", base_url=URL), r"tms\.organization"),
    ],
)
def test_the_command_line_says_what_is_wrong(settings, reason):
    with pytest.raises(SourceUnavailable, match=reason):
        connect(settings, {"OTHER": "a:secret"})


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        ({"adapter": "markdown"}, "unknown adapter"),
        ({"url": "cases"}, "needs a url"),
        ({"auth_env": "robot:key"}, "not its value"),
        ({"repositories": "acme/shop"}, "must list"),
        ({"token": "x"}, "may have repositories"),
        ({"quote_in_public": "no, never"}, "true or false"),
    ],
)
def test_a_bad_list_names_its_entry(entry, reason):
    with pytest.raises(CannotRun, match=f"Entry 1 of TRUEGREEN_CASE_SOURCES .*{reason}"):
        read_grants(listing(**entry))


def test_the_list_may_be_a_file(tmp_path):
    file = tmp_path / "sources.yml"
    with pytest.raises(CannotRun, match="cannot be read"):
        read_grants({"TRUEGREEN_CASE_SOURCES_FILE": str(file)})
    file.write_text(listing()["TRUEGREEN_CASE_SOURCES"])
    assert read_grants({"TRUEGREEN_CASE_SOURCES_FILE": str(file)}) == (Grant("testrail", URL, "SHOP_KEY", ("acme/*",)),)
