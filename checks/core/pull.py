"""What the caller knows of a change beyond its code."""

import re
from enum import StrEnum
from typing import NamedTuple

from checks.core.results import CiResults

_DEPENDENCY_BOT = (
    r"(?i)(?:dependabot(?:-preview)?|[\w-]*renovate[\w-]*|greenkeeper|depfu|pre-commit-ci|snyk-io|mend-[\w-]+)\[bot\]"
    r"|(?:renovate|snyk|pyup)[ -]bot|scala-steward"
)


class Venue(StrEnum):
    """Which program asks for the verdict. It decides what can be known of people and their decisions."""

    LOCAL = "local"
    ACTION = "action"
    APP = "app"


class Attestation(NamedTuple):
    """The independent verdict in force, and how it came about. Only the App can know this."""

    value: str  # as written: "GREEN 3/3"
    by: str  # a login, or "" where nobody was seen to write it
    by_author: bool = False
    at_opening: bool = False  # the row came filled when the pull request opened
    stale: bool = False  # the pull request's own diff has changed since


class Pull(NamedTuple):
    description: str | None = None  # None where it is unknown, which is not the same as empty
    title: str = ""
    author: str = ""  # a login; a bot's ends in "[bot]"
    branch: str = ""
    venue: Venue = Venue.LOCAL
    attestation: Attestation | None = None  # in the App it stands in place of the description's row
    settled: frozenset[str] = frozenset()  # commits that have already merged through a green pull request
    results: CiResults | None = None  # what CI ran, where the caller has that


def is_dependency_bot(name: str) -> bool:
    """Whether a login or a commit's author only updates dependencies. Coding agents are bots too, but not these."""
    return re.fullmatch(_DEPENDENCY_BOT, name) is not None
