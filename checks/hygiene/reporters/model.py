"""A reporter: what turns a run into output that a person, a CI job or another system reads."""

import re
from typing import NamedTuple

_POSTS = re.compile(
    r"testrail|zephyr|xray|report-?portal|qase|testomat|currents|slack|teams|azure|datadog|tesults|testmo|testiny"
    r"|buildkite|launchable|argos|testops|webhook|discord|telegram|jira|browserstack|sauce|\btms\b",
    re.IGNORECASE,
)


class Reporter(NamedTuple):
    name: str  # as written
    path: str
    line: int
    output: str = ""  # where it writes, if it says
    gated: bool = False  # it runs only in CI, or when a variable asks for it
    addressed: bool = False  # its options hold an address or a credential
    replaces: bool = False  # a flag that switches the config's own reporters off
    implied: bool = False  # the runner has it without being asked

    @property
    def short(self) -> str:
        """`junit` for `junit`, `@wdio/junit-reporter` and `./reporters/junit.ts`."""
        scope, _, last = self.name.lower().rpartition("/")
        parts = re.split(r"[-_.]", re.sub(r"\.[cm]?[jt]s$", "", last))
        kept = [part for part in parts if part not in ("reporter", "reporters", "playwright", "index", "")]
        return "-".join(kept) or scope.rpartition("/")[2].lstrip("@") or last

    @property
    def posts(self) -> bool:
        return self.addressed or _POSTS.search(self.name) is not None
