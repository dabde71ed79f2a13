"""Choosing an adapter, and deciding which host gets which credential."""

import re
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import urlsplit

from bot.cases.grants import VARIABLE, Grant, read_grants
from bot.cases.vendor_api import plain_url
from bot.cases.vendors import VENDORS, Vendor
from checks.core.cases import Case, CaseAdapter, CaseSource, SourceUnavailable
from checks.core.config.source import AUTOMATION_PATH
from checks.core.errors import CannotRun
from checks.core.git.snapshot import Snapshot
from checks.core.text import shortened
from checks.specs.cases.automation import MARKDOWN, Automation, automation_in


class _Withholding(NamedTuple):
    """A source whose cases are compared as usual, and never quoted."""

    source: CaseSource

    def fetch_case(self, case_id: str) -> Case | None:
        case = self.source.fetch_case(case_id)
        return case._replace(withheld=True) if case else None


def source_for(base: Snapshot, environment: Mapping[str, str], repository: str | None, public: bool) -> CaseSource:
    settings = automation_in(base)
    grant = _grant_for(settings, environment, repository)
    adapter = _open(grant, settings, environment, repository)
    return _Withholding(adapter) if public and not grant.quote_in_public else adapter


def connect(settings: Automation, environment: Mapping[str, str], repository: str | None = None) -> CaseAdapter:
    """Open the remote adapter that the settings name. `repository` is given by the App, and by nothing else."""
    return _open(_grant_for(settings, environment, repository), settings, environment, repository)


def _grant_for(settings: Automation, environment: Mapping[str, str], repository: str | None) -> Grant:
    """The address to call, and the variable that holds its credential. Raises SourceUnavailable."""
    vendor = VENDORS.get(settings.adapter)
    if vendor is None:
        known = ", ".join((MARKDOWN, *VENDORS))
        raise SourceUnavailable(
            f"{AUTOMATION_PATH} names the adapter {shortened(settings.adapter)}, and truegreen has only {known}."
        )
    if settings.transport != "http":
        raise SourceUnavailable(
            f"{AUTOMATION_PATH} asks for the {shortened(settings.transport)} transport, and truegreen speaks only "
            "http. Set tms.transport to http."
        )
    try:
        grants = read_grants(environment)
    except CannotRun as error:
        # The App's readers are a pull request's authors, who have no business with the operator's list.
        raise SourceUnavailable(f"{VARIABLE} is not valid." if repository else str(error)) from None
    address = vendor.address(settings)
    if address and plain_url(address) is None:
        raise SourceUnavailable(f"The address in {AUTOMATION_PATH} must be a plain URL, as in https://host/path.")
    address = plain_url(address) or ""
    if grants or repository is not None:
        return _listed(grants, settings, address, repository)
    return _unlisted(vendor, settings, address)


def _open(grant: Grant, settings: Automation, environment: Mapping[str, str], repository: str | None) -> CaseAdapter:
    variable = grant.auth_env
    credential = environment.get(variable, "").strip()
    if not credential:
        where = " where the App runs" if repository else ""
        raise SourceUnavailable(f"There are no credentials for {settings.adapter}. Set {variable}{where}.")
    if not credential.isprintable():
        raise SourceUnavailable(f"{variable} holds a line break or a control character. Set it to one line.")
    return VENDORS[grant.adapter].open(grant.url, credential, settings)


def _listed(grants: tuple[Grant, ...], settings: Automation, address: str, repository: str | None) -> Grant:
    """The entry of the operator's list that the repository's file chooses, by adapter and address."""
    usable = [grant for grant in grants if grant.allows(settings.adapter, address, repository)]
    if not usable:
        where = f" at {shortened(address)}" if address else ""
        raise SourceUnavailable(
            f"This repository may not use {settings.adapter}{where}. Whoever runs truegreen can list it in {VARIABLE}."
        )
    chosen = next((grant for grant in usable if grant.auth_env == settings.auth_env), usable[0])
    return chosen._replace(url=address or chosen.url)


def _unlisted(vendor: Vendor, settings: Automation, address: str) -> Grant:
    """With no list, only the vendor's fixed hosts are called: a cloned repository must not say who gets a secret."""
    if not address:
        raise SourceUnavailable(f"{AUTOMATION_PATH} does not say where {settings.adapter} is. Set tms.base_url.")
    variable = settings.auth_env or vendor.variable
    if not re.fullmatch(r"[A-Za-z_]\w{0,99}", variable, re.ASCII):
        raise SourceUnavailable(f"tms.auth_env in {AUTOMATION_PATH} must be the name of a variable, not its value.")
    parts = urlsplit(address)
    if parts.scheme != "https" or not f".{parts.netloc}".endswith(vendor.hosts):
        entry = f"[{{adapter: {settings.adapter}, url: YOUR_ADDRESS, auth_env: {vendor.variable}}}]"
        raise SourceUnavailable(
            f"{AUTOMATION_PATH} names {shortened(address)}, and a repository's file cannot choose who gets a "
            f"credential. Name your own host in the environment: {VARIABLE}='{entry}'."
        )
    return Grant(settings.adapter, address, variable)
