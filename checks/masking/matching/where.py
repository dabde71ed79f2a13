"""Comparing where a check counted at the base with where it counts at the head."""

import re
from enum import Enum, auto
from functools import lru_cache

from checks.suite.condition import CI, SYSTEM, Condition, implies, meaning, tests_in, variables
from checks.suite.readers import language_of

_HIDDEN = r"(^|/)(\.[^/]+|node_modules|build|dist|venv)/"


class Extent(Enum):
    KEPT = auto()  # everywhere that it did, and perhaps elsewhere
    UNKNOWN = auto()  # one unknown term has made way for another
    NARROWER = auto()


def extent(was: Condition, now: Condition) -> Extent:
    """`not slow()` after `not is_slow` may be the same guard reworded. One that keeps a term and adds more is not."""
    if implies(was, now):
        return Extent.KEPT
    had, has = variables(meaning(was)), variables(meaning(now))
    lost, gained = had - has, has - had
    has_no_more_terms = len(set(tests_in(now))) <= len(set(tests_in(was)))
    is_swap = bool(lost and gained) and (has_no_more_terms or lost == had)
    is_telling = CI in gained or (SYSTEM in gained and len(lost) > 1)
    return Extent.UNKNOWN if is_swap and not is_telling else Extent.NARROWER


@lru_cache(maxsize=4096)
def is_collected(path: str) -> bool:
    """Whether the usual runners take tests from a file."""
    language = language_of(path)
    return language is not None and language.collects(path) and not re.search(_HIDDEN, path)


def leaves_collection(old_path: str, new_path: str) -> bool:
    return is_collected(old_path) and not is_collected(new_path)
