"""A kind of document that `truegreen lint` reads. `checks/lint.py` lists them."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from checks.core.config.model import Config
from checks.core.rule import Report


class LintedFile(NamedTuple):
    """One document, read without git."""

    path: str  # from the repository's root where there is one, with forward slashes
    text: str
    config: Config
    read: Callable[[str], str | None]  # another file, by a path like `path`; None where absent. Raises Unreadable
    named: bool = False  # the user named this very file, and not a folder around it


class DocumentKind(NamedTuple):
    name: str  # as given to `--as`
    suffixes: tuple[str, ...]  # which files of a folder are worth opening
    claims: Callable[[LintedFile], bool]  # whether its path or content shows it to be of this kind
    lint: Callable[[LintedFile], Iterable[Report]]  # may raise Unreadable
