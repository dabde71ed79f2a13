import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.app.setup.addresses import GitHubHost, web_address, why_unreachable

CLOUD = GitHubHost.at("https://github.com")
SERVER = GitHubHost.at("https://git.example.com")


@pytest.mark.parametrize(
    ("given_url", "web", "api"),
    [
        ("https://api.github.com", "https://github.com", "https://api.github.com"),
        ("https://GitHub.com/acme", "https://github.com", "https://api.github.com"),
        ("https://acme.ghe.com", "https://acme.ghe.com", "https://api.acme.ghe.com"),
        ("https://api.acme.ghe.com", "https://acme.ghe.com", "https://api.acme.ghe.com"),
        ("https://git.example.com:8443/api/v3", "https://git.example.com:8443", "https://git.example.com:8443/api/v3"),
    ],
)
def test_each_kind_of_github_has_its_own_addresses(given_url, web, api):
    assert GitHubHost.at(given_url) == (web, api)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" Gate.Example.com/ ", "https://gate.example.com"),
        ("http://example.com:8080/truegreen/", "http://example.com:8080/truegreen"),
        ("http://[::1]:80", "http://[::1]:80"),
        ("bücher.example", "https://xn--bcher-kva.example"),
        *((typed, None) for typed in ("", "ftp://a.com", "a b.com", "a.com:x", "https://u:p@a.com", "a.com?b", "[")),
        ("https://a.com;script-src", None),
    ],
)
def test_a_typed_address_is_completed_or_refused(typed, meant):
    assert web_address(typed) == meant


@given(st.text("ah:/.[]@%é1\0-", max_size=14))
def test_any_text_is_refused_or_usable(typed):
    if address := web_address(typed):
        assert web_address(address) == address
        why_unreachable(address, GitHubHost.at(address))


@pytest.mark.parametrize("host", ["localhost:8080", "app.localhost", "127.0.0.1", "[::1]", "0.0.0.0"])
def test_no_other_machine_reaches_loopback(host):
    assert "own machine" in why_unreachable(f"http://{host}", CLOUD)
    assert "own machine" in why_unreachable(f"http://{host}", SERVER)


@pytest.mark.parametrize("host", ["10.1.2.3", "192.168.0.9", "100.64.0.1", "[fd00::1]", "gate", "gate.local."])
def test_only_enterprise_server_reaches_a_private_network(host):
    assert "private network" in why_unreachable(f"https://{host}", CLOUD)
    assert why_unreachable(f"https://{host}", SERVER) is None


@pytest.mark.parametrize("host", ["gate.example.com", "localhost.example.com", "notlocalhost.com"])
def test_a_public_name_passes(host):
    assert why_unreachable(f"https://{host}", CLOUD) is None
