"""Which addresses belong to the configured GitHub. A token goes nowhere else."""

import ipaddress
from urllib.parse import urlsplit

_PORTS = {"http": 80, "https": 443}


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def serves_api(api_url: str, url: str) -> bool:
    origin = _origin(url)
    return origin is not None and origin == _origin(api_url)


def serves_git(api_url: str, url: str) -> bool:
    """Whether `url` is this GitHub's git: on the API's host, or on that host without `api.`, as on github.com."""
    api, git = _origin(api_url), _origin(url)
    if api is None or git is None:
        return False
    if is_loopback(api_url):  # a tunnel or a stand-in may serve git on another port
        return git[1] == api[1]
    return git in (api, (api[0], api[1].removeprefix("api."), api[2]))


def is_local_git(api_url: str, url: str) -> bool:
    """Whether both GitHub and the repository are on this machine. Such a repository is fetched with no token."""
    return is_loopback(api_url) and (url.startswith(("/", "file:///")) or bool(_origin(url) and is_loopback(url)))


def _origin(url: str) -> tuple[str, str, int] | None:
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        return None
    plain = url.isprintable() and not any(odd in url for odd in "\\ ") and "@" not in parts.netloc
    if not (plain and parts.scheme in _PORTS and parts.hostname):
        return None
    return parts.scheme, parts.hostname, port or _PORTS[parts.scheme]
