"""The kinds of evidence, which are the rows of the policy table."""

from enum import Enum
from typing import NamedTuple

from checks.core.finding import Location


class Excuse(Enum):
    NEVER_COUNTED = "At the base it never ran, could not fail, or could not pass."
    DUPLICATE = "A test that still runs makes the same check, on the same input."
    SUBJECT_GONE = "The definition that it used is gone, with this change or before it."
    VALUE_GONE = "The very name or value that it checked leaves code that it reaches."
    SUBJECT_CUT = "A definition that it reaches loses code or starts to raise, or a file loses the text that it sought."
    CUT_EARLIER = "A name that it used left the product in the base's last 30 commits, and no other test uses it."
    SUBJECT_EDITED = "A definition that it calls is edited, or a file that it reads."
    PRODUCT_EDITED = "It may reach an edit in a way that names do not show: over HTTP, or through many calls."
    DEPENDENCY_MOVED = "A dependency that it uses changes its version."
    REVERTED = "The change reverts a whole commit that brought it and product code."
    OLD_VERSIONS_ONLY = "It only ran on old versions of something."
    HARMLESS_GUARD = "Its new guard holds only in runs that the change adds, or guards the tested code too."


class Evidence(NamedTuple):
    text: str  # a sentence
    location: Location | None = None
