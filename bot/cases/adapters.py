"""Choosing an adapter, and deciding which host gets which credential."""

import re
from collections.abc import Mapping
from urllib.parse import urlsplit

from bot.cases.grants import VARIABLE, Grant, read_grants
from bot.cases.vendor_api import is_loopback, plain_url
from bot.cases.vendors import VENDORS, Vendor
from checks.core.cases import CaseAdapter, SourceUnavailable
from checks.core.config.source import AUTOMATION_PATH
from checks.core.errors import CannotRun
from checks.core.text import shortened
from checks.specs.cases.automation import MARKDOWN, Automation


def connect(settings: Automation, environment: Mapping[str, str], repository: str | None = None) -> CaseAdapter:
    """Open the remote adapter that the settings name. `repository` is given by the App, and by nothing else."""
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
        address, variable = _granted(grants, settings, address, repository)
    else:
        variable = _own(vendor, settings, address)
    credential = environment.get(variable, "").strip()
    if not credential:
        where = " where the App runs" if repository else ""
        raise SourceUnavailable(f"There are no credentials for {settings.adapter}. Set {variable}{where}.")
    if not credential.isprintable():
        raise SourceUnavailable(f"{variable} holds a line break or a control character. Set it to one line.")
    return vendor.open(address, credential, settings)


def _granted(grants: tuple[Grant, ...], settings: Automation, address: str, repository: str | None) -> tuple[str, str]:
    """A repository's file only chooses among the operator's entries."""
    usable = [grant for grant in grants if grant.allows(settings.adapter, address, repository)]
    if not usable:
        where = f" at {shortened(address)}" if address else ""
        raise SourceUnavailable(
            f"This repository may not use {settings.adapter}{where}. Whoever runs truegreen can list it in {VARIABLE}."
        )
    chosen = next((grant for grant in usable if grant.auth_env == settings.auth_env), usable[0])
    return address or chosen.url, chosen.auth_env


def _own(vendor: Vendor, settings: Automation, address: str) -> str:
    """With no list, the file chooses. Yet a cloned repository must not be able to send any secret anywhere."""
    if not address:
        raise SourceUnavailable(f"{AUTOMATION_PATH} does not say where {settings.adapter} is. Set tms.base_url.")
    variable = settings.auth_env or vendor.variable
    if not re.fullmatch(r"[A-Za-z_]\w{0,99}", variable, re.ASCII):
        raise SourceUnavailable(f"tms.auth_env in {AUTOMATION_PATH} must be the name of a variable, not its value.")
    parts = urlsplit(address)
    if is_loopback(address):
        return variable
    if parts.scheme != "https":
        raise SourceUnavailable(f"Credentials are not sent over plain http. Use https, or list the host in {VARIABLE}.")
    if not (f".{parts.hostname}".endswith(vendor.hosts) or re.search(f"{vendor.words}|^TMS_", variable.upper())):
        raise SourceUnavailable(
            f"{AUTOMATION_PATH} would send {variable} to {parts.hostname}, and nothing shows that it is meant for "
            f"{settings.adapter}. Use {vendor.variable}, or list the pair in {VARIABLE}."
        )
    return variable
