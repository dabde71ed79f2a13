"""The set-up form: its answers, their faults, and the manifest that they make. Pure."""

import re
import secrets
from collections.abc import Mapping
from typing import NamedTuple

from bot.app.settings import Settings
from bot.app.setup.addresses import GitHubHost, is_local, web_address, why_unreachable
from bot.app.setup.manifest import manifest
from bot.app.setup.registration import CALLBACK

CLOUD = "https://github.com"

_LOGIN = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,38}")
_NAME_CHARACTERS = 34  # GitHub's limit
_PURPOSES = {
    "actions": "Read the test results that your workflows upload",
    "checks": "Publish the truegreen check",
    "contents": "Fetch a pull request's code",
    "issues": "Hear commands such as /waive",
    "merge_queues": "Check merge groups",
    "metadata": "See who may waive",
    "pull_requests": "Comment on the lines at fault",
    "statuses": "Be named in a ruleset as the check's source",
}


class InvalidForm(Exception):
    def __init__(self, faults: Mapping[str, str]) -> None:
        self.faults = faults  # by field


class FormFields(NamedTuple):
    """The set-up form's fields, as typed."""

    public_url: str
    organization: str
    github: str

    @classmethod
    def given(cls, fields: Mapping[str, str], settings: Settings) -> "FormFields":
        """What the server's variables say outranks what was typed, as it would once the App runs."""
        return cls(
            settings.public_url or fields.get("public_url", "").strip(),
            fields.get("organization", "").strip(),
            GitHubHost.at(settings.api_url).web if settings.api_url else fields.get("github", "").strip() or CLOUD,
        )


class NewApp(NamedTuple):
    """The App to create, from fields that have been checked."""

    public_url: str
    organization: str
    github: GitHubHost

    @classmethod
    def of(cls, answers: FormFields, settings: Settings) -> "NewApp":
        """Raises InvalidForm."""
        faults = {}
        site = web_address(answers.github)
        github = GitHubHost.at(site or CLOUD)
        if site is None:
            faults["github"] = "That is no web address. Write it like `https://github.example.com`."
        elif site.startswith("http:") and not (settings.api_url or github.in_the_cloud or is_local(site)):
            faults["github"] = "The App's key would cross the network unencrypted. Give GitHub's https address."

        organization = answers.organization.removeprefix(f"{github.web}/").removeprefix("orgs/").strip("@/")
        if organization and not _LOGIN.fullmatch(organization):
            faults["organization"] = "Write its name as it stands in its address on GitHub, such as `acme-inc`."

        public_url = settings.public_url or (web_address(answers.public_url) or "").removesuffix("/webhook")
        if not public_url:
            faults["public_url"] = "That is no web address. Write it like `https://truegreen.example.com`."
        elif reason := why_unreachable(public_url, github):
            fix = (
                "Change `TRUEGREEN_PUBLIC_URL`, or unset it, and start the server again." if settings.public_url else ""
            )
            faults["public_url"] = f"{reason} {fix or 'Give the public address of this server.'}"
        if faults:
            raise InvalidForm(faults)
        return cls(public_url, organization, github._replace(api=settings.api_url or github.api))

    @property
    def caution(self) -> str:
        if self.public_url.startswith("https:") or is_local(self.public_url):
            return ""
        return (
            f"{self.public_url} is not encrypted, so others on the way can read each webhook and details page, "
            "the code in them, and people's sign-in cookies. Go back and give an https address if you can."
        )

    def manifest(self, redirect_url: str) -> dict[str, object]:
        # An App's name must be unique on all of GitHub.
        name = f"{manifest()['name']}-{self.organization or secrets.token_hex(3)}"[:_NAME_CHARACTERS]
        return {
            **manifest(),
            "name": name,
            "url": self.public_url,
            "hook_attributes": {"url": f"{self.public_url}/webhook", "active": True},
            "redirect_url": redirect_url,
            "callback_urls": [self.public_url + CALLBACK],
        }


def permissions() -> list[tuple[str, str, str]]:
    """Each as GitHub names it, with its level and what it is for."""
    asked = manifest()["default_permissions"].items()
    return [(name.replace("_", " ").capitalize(), level, _PURPOSES[name]) for name, level in asked]
