"""What whoever runs the App has set."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from bot.cases.grants import read_grants
from bot.github.hosts import serves_api
from checks.core.errors import CannotRun
from checks.core.limits import MIB, Limit

GITHUB_API = "https://api.github.com"
DAY = 24 * 3600

WEBHOOK_BYTES = Limit("TRUEGREEN_MAX_WEBHOOK_BYTES", 25 * MIB)
EVALUATION_SECONDS = Limit("TRUEGREEN_MAX_EVALUATION_SECONDS", 600)
ARTIFACT_BYTES = Limit("TRUEGREEN_MAX_ARTIFACT_BYTES", 128 * MIB)  # downloaded of one workflow run
WORKFLOW_SECONDS = Limit("TRUEGREEN_MAX_WORKFLOW_SECONDS", 3 * 3600)
WORKFLOW_START_SECONDS = Limit("TRUEGREEN_MAX_WORKFLOW_START_SECONDS", 600)
WORKERS = Limit("TRUEGREEN_WORKERS", 3)
RETRIES = Limit("TRUEGREEN_RETRIES", 4)  # of a failing evaluation, before its check run says so
CATCH_UP_SECONDS = Limit("TRUEGREEN_CATCH_UP_SECONDS", 600)
RETENTION_SECONDS = Limit("TRUEGREEN_RETENTION_SECONDS", 30 * DAY)
DRAIN_SECONDS = Limit("TRUEGREEN_DRAIN_SECONDS", 25)


@dataclass(frozen=True)
class Settings:
    data_dir: Path
    api_url: str = ""  # empty where it is not set: see `with_addresses`
    public_url: str = ""
    database_url: str = field(default="", repr=False)  # empty for SQLite
    metrics_token: str = field(default="", repr=False)

    @classmethod
    def read(cls, environment: Mapping[str, str] = os.environ) -> "Settings":
        database = environment.get("TRUEGREEN_DATABASE_URL", "").strip()
        if database and database.partition("://")[0].partition("+")[0] not in ("postgres", "postgresql"):
            raise CannotRun("TRUEGREEN_DATABASE_URL must start with postgresql://. Unset it to use SQLite.")
        state = Path(environment.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share"))
        return cls(
            data_dir=Path(environment.get("TRUEGREEN_DATA_DIR") or state / "truegreen").absolute(),
            api_url=_address(environment, "TRUEGREEN_GITHUB_API_URL"),
            public_url=_address(environment, "TRUEGREEN_PUBLIC_URL"),
            database_url=database and "postgresql://" + database.partition("://")[2],
            metrics_token=environment.get("TRUEGREEN_METRICS_TOKEN", "").strip(),
        )

    def with_addresses(self, api_url: str, public_url: str) -> "Settings":
        """Fill in those that are not set: with the ones stored beside the credentials, or else github.com."""
        return replace(self, api_url=self.api_url or api_url or GITHUB_API, public_url=self.public_url or public_url)


def _address(environment: Mapping[str, str], variable: str) -> str:
    url = environment.get(variable, "").strip().rstrip("/")
    if url and not serves_api(url, url):
        raise CannotRun(f"{variable} is no plain http or https address. Write it like https://example.com/path.")
    return url


def check_variables(environment: Mapping[str, str] = os.environ) -> None:
    """Refuse a bad value at the start, not in the middle of someone's pull request."""
    for name in environment:
        if name.startswith("TRUEGREEN_MAX_") or (name.startswith("TRUEGREEN_") and name.endswith("_SECONDS")):
            Limit(name, 0).value  # noqa: B018
    WORKERS.value, RETRIES.value  # noqa: B018
    read_grants(environment)
