"""What a heading tells of its phase."""

import re
from enum import Enum, auto
from typing import NamedTuple

from checks.markdown.inline import plain


class Topic(Enum):
    TESTING = auto()
    VALIDATION = auto()  # or verification; a test phase only where it carries the fields
    NOTE = auto()  # a remark on some phase's testing; the same, but unlinted without them
    OTHER = auto()


class Title(NamedTuple):
    number: str
    text: str  # without its status marker
    topic: Topic


_NUMBER = r"(?:\d+(?:\.\d+)*[a-z]?(?:\.\d+)?|[a-z]\d*|[ivx]{1,4})"
_HEADING = re.compile(
    rf"(?:\[[^\]]*\]|[\W\d])*?phases? ({_NUMBER}(?:[-–]\d+)?)(?![\w'’])"
    r" ?(?:\([^()]*\)|\[[^\]]*\])? ?(:|[-–—.)] |[–—])?(.*)",
    re.I,
)
_STATES = r"(?:COMPLETED?|DONE|NOT STARTED|IN PROGRESS|BLOCKED|PARTIAL|SKIPPED|DEFERRED|PENDING|OPTIONAL|ABANDONED)\b"
_MARKER = re.compile(rf"\[[^\]]*\]|\((?i:{_STATES})[^()]*\)|(?<=\S) ?[✅✓✔☑❌⏸⏳⚠🚧].*|(?<=\S) [-–—:] {_STATES}.*")

# The word itself, and not a part of a file's, a command's or an agent's name.
_TEST = re.compile(
    r"(?<![\w.])(?<! /)(?<!^/)(?:re|unit|py)?test(?:s|ing)?(?!\w|\.\w|/\S*\.\w|/ |-(?!suite|run|driven))", re.I
)
# What follows it where a product's feature has to do with tests.
_FEATURE = re.compile(
    r" (?:mode|flags?|context|detection|button|endpoint|phase|environment (?:detection|separation|errors))\b", re.I
)
_BUILDS = re.compile(r"(?:add|implement|create|build|write|enhance|improve|extend|fix|update|refactor|remove)\b", re.I)
_VALIDATION = re.compile(r"(?<![\w./-])(?:re-?)?(?:validat(?:e|ion|ing)|verif(?:y|ication|ying))(?![\w-]|\.\w)", re.I)
_AND_VALIDATE = re.compile(r"(?:and|then|&|,|\+) (?:final )?(?:validat|verif)", re.I)
_QUALITY = re.compile(r"\b(?:QA|UAT|quality assurance|e2e|(?:regression|smoke|acceptance) (?:suite|checks?))\b", re.I)
_NOTHING_TO_RUN = re.compile(r"\b(?:risks?|files?|artifacts?|results?|reports?|rules|phases|summary|status)\b", re.I)
_LONGEST = 300


def title_of(heading: str) -> Title | None:
    """The number, words and topic of a heading such as "Phase 2: Run the tests". None for any other heading."""
    found = _HEADING.match(" ".join(plain(heading).split())[:_LONGEST])
    if found is None:
        return None
    number, separator, rest = found.groups()
    text = " ".join(_MARKER.sub("", rest).split())
    topic = _topic(text)
    if not separator and topic is not Topic.OTHER:
        topic = Topic.NOTE  # "Phase 1 Testing" tells how phase 1 is tested
    return Title(number.lower(), text, topic)


def is_about_testing(label: str) -> bool:
    """Whether a heading or a bold label opens tests to run: "Testing & Validation", but not "Test Files"."""
    text = " ".join(_MARKER.sub("", plain(label)).split())[:_LONGEST]
    return _topic(text) is not Topic.OTHER and not _BUILDS.match(text) and not _NOTHING_TO_RUN.search(text)


def _topic(title: str) -> Topic:
    uses = list(_TEST.finditer(title))
    if any(not _names_feature(title, use) for use in uses):
        return Topic.TESTING
    if _VALIDATION.search(title):
        return Topic.OTHER if _BUILDS.match(title) and not _AND_VALIDATE.search(title) else Topic.VALIDATION
    return Topic.TESTING if _QUALITY.search(title) and not _BUILDS.match(title) else Topic.OTHER


def _names_feature(title: str, use: re.Match[str]) -> bool:
    before, after = title[: use.start()].lower(), title[use.end() :].lower()
    if before.endswith("for ") and after.startswith(" failure"):
        return True
    # At the start it is mostly the verb: "Test flag parsing".
    return _FEATURE.match(after) is not None and (bool(before) or after.startswith(" mode "))
