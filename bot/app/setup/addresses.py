"""Where GitHub is, where this server is, and whether the one can reach the other. Pure: no name is looked up."""

import ipaddress
import re
from typing import NamedTuple
from urllib.parse import urlsplit

# Reserved for private use: RFC 6761, 6762 and 8375, and ICANN's `.internal`. The last three are so by custom.
_PRIVATE_ENDINGS = (".local", ".internal", ".home.arpa", ".test", ".invalid", ".localdomain", ".lan", ".corp")
_HOST = re.compile(r"[a-z0-9_.:-]+")


class GitHubHost(NamedTuple):
    web: str
    api: str

    @classmethod
    def at(cls, url: str) -> "GitHubHost":
        """The GitHub that has this address, of its API or of any of its pages."""
        parts = urlsplit(url)
        host = parts.netloc.lower()
        if host in ("github.com", "www.github.com", "api.github.com"):
            return cls("https://github.com", "https://api.github.com")
        if host.endswith(".ghe.com"):
            name = host.removeprefix("api.")
            return cls(f"https://{name}", f"https://api.{name}")
        return cls(f"{parts.scheme}://{host}", f"{parts.scheme}://{host}/api/v3")

    @property
    def in_the_cloud(self) -> bool:
        return self.web == "https://github.com" or self.web.endswith(".ghe.com")

    def new_app(self, organization: str) -> str:
        return f"{self.web}{f'/organizations/{organization}' if organization else ''}/settings/apps/new"


def web_address(text: str) -> str | None:
    """A typed address in full, with no slash at its end. None where it is not one."""
    text = text.strip()
    try:
        parts = urlsplit(text if "://" in text else f"https://{text}")
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not _HOST.fullmatch(host) or re.search(r"[\s@?#\\]", text):
        return None
    host = f"[{host}]" if ":" in host else host
    return f"{parts.scheme}://{host}{f':{port}' if port else ''}{parts.path.rstrip('/')}"


def is_local(url: str) -> bool:
    host = _host(url)
    address = _ip_address(host)
    return address.is_loopback or address.is_unspecified if address else f".{host}".endswith(".localhost")


def why_unreachable(url: str, github: GitHubHost) -> str | None:
    """Why GitHub certainly can't deliver to this address. Enterprise Server may well share a private network."""
    host = _host(url)
    site = GitHubHost.at(url)
    if site.in_the_cloud or site.web == github.web or url.endswith(".git"):
        return f"{url} is the address of a repository or of GitHub, not of a truegreen server."
    if is_local(url) and not is_local(github.web):
        return f"GitHub can't reach {host}: to GitHub, that means GitHub's own machine."
    if not github.in_the_cloud:
        return None
    address = _ip_address(host)
    if not address.is_global if address else "." not in host or host.endswith(_PRIVATE_ENDINGS):
        return f"GitHub can't reach {host}: it exists only inside a private network."
    return None


def _host(url: str) -> str:
    return (urlsplit(url).hostname or "").removesuffix(".")


def _ip_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
