"""The operator's list: which hosts and credentials exist, and which repositories may use them."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import NamedTuple

from bot.cases.vendor_api import plain_url
from bot.cases.vendors import VENDORS
from checks.core.errors import CannotRun
from checks.core.safe_yaml import BadYaml, load
from checks.core.text import decode

VARIABLE = "TRUEGREEN_CASE_SOURCES"
_FILE_VARIABLE = "TRUEGREEN_CASE_SOURCES_FILE"
# These add a path of their own, which an entry may leave open: Azure's organization and project, and Xray's /api/v2.
_WITH_OWN_PATH = ("azure-test-plans", "xray")
_REQUIRED = ("adapter", "url", "auth_env")


class Grant(NamedTuple):
    """One entry of the list: a credential, and the host that may have it."""

    adapter: str
    url: str
    auth_env: str
    repositories: tuple[str, ...] = ()  # "owner/name", in lower case, with wildcards; only the App reads them
    quote_in_public: bool = False  # a public repository's checks may show the cases' text

    def allows(self, adapter: str, address: str, repository: str | None) -> bool:
        """An empty address takes this entry's. The command line has no repository name, so any entry may serve it."""
        under = adapter in _WITH_OWN_PATH and address.lower().startswith(self.url.lower() + "/")
        if adapter != self.adapter or not (address in ("", self.url) or under):
            return False
        return repository is None or any(fnmatchcase(repository.lower(), name) for name in self.repositories)


def read_grants(environment: Mapping[str, str]) -> tuple[Grant, ...]:
    """Raises CannotRun on a list that is not valid."""
    name, text = VARIABLE, environment.get(VARIABLE, "")
    if path := environment.get(_FILE_VARIABLE):
        if text.strip():
            raise CannotRun(f"{VARIABLE} and {_FILE_VARIABLE} are both set. Keep one.")
        try:
            with open(path, "rb") as file:
                name, text = path, decode(file.read())
        except OSError as error:
            raise CannotRun(f"{_FILE_VARIABLE} names {path}, which cannot be read: {error.strerror}.") from None
    try:
        entries = load(text) or []
    except BadYaml as error:
        raise CannotRun(f"{name} is not valid YAML: {error}") from None
    if not isinstance(entries, list):
        raise CannotRun(f"{name} must be a list of entries, each with {', '.join(_REQUIRED)}.")
    return tuple(_grant(entry, f"Entry {number} of {name}") for number, entry in enumerate(entries, 1))


def _grant(entry: object, where: str) -> Grant:
    if not isinstance(entry, dict) or not set(_REQUIRED) <= set(entry) <= set(Grant._fields):
        raise CannotRun(f"{where} must have {', '.join(_REQUIRED)}, and may have {', '.join(Grant._field_defaults)}.")
    if str(entry["adapter"]) not in VENDORS:
        raise CannotRun(f"{where} has an unknown adapter. Use one of {', '.join(VENDORS)}.")
    url = plain_url(str(entry["url"]))
    if url is None:
        raise CannotRun(f"{where} needs a url such as https://host/path, with no user, query or fragment.")
    if not re.fullmatch(r"[A-Za-z_]\w*", str(entry["auth_env"]), re.ASCII):
        raise CannotRun(f"{where} must give auth_env the name of a variable, not its value.")
    names = entry.get("repositories", [])
    if not isinstance(names, list) or not all(isinstance(name, str) and name.count("/") == 1 for name in names):
        raise CannotRun(f"{where} must list its repositories as owner/name or owner/*.")
    if not isinstance(quote := entry.get("quote_in_public", False), bool):
        raise CannotRun(f"{where} must give quote_in_public as true or false.")
    return Grant(entry["adapter"], url, str(entry["auth_env"]), tuple(name.lower() for name in names), quote)
