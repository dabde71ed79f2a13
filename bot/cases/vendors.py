"""The remote adapters, by the name that `tms.adapter` gives them."""

from collections.abc import Callable
from typing import NamedTuple

from bot.cases import azure, testrail, xray, zephyr
from checks.core.cases import CaseAdapter
from checks.specs.cases.automation import Automation


class Vendor(NamedTuple):
    address: Callable[[Automation], str]  # "" where the settings leave it to the operator
    open: Callable[[str, str, Automation], CaseAdapter]  # from an address, a credential and the settings
    variable: str  # that holds the credential, unless another is named
    hosts: tuple[str, ...] = ()  # the endings of the hosts that serve all its customers; TestRail gives each its own


VENDORS = {
    "testrail": Vendor(testrail.address, testrail.TestRail, "TESTRAIL_CREDS"),
    "zephyr-scale": Vendor(zephyr.address, zephyr.Zephyr, "ZEPHYR_TOKEN", (".zephyrscale.smartbear.com",)),
    "xray": Vendor(xray.address, xray.Xray, "XRAY_CLIENT", (".cloud.getxray.app",)),
    "azure-test-plans": Vendor(azure.address, azure.Azure, "AZURE_DEVOPS_PAT", (".dev.azure.com",)),
}
