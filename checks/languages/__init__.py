"""The languages. Each is a package here whose `__init__.py` holds its `CONVENTIONS` and imports nothing heavy."""

import importlib
import os
from functools import cache
from typing import TYPE_CHECKING

from checks.languages.conventions import Conventions

if TYPE_CHECKING:
    from checks.suite.language import Language

LANGUAGES: dict[str, Conventions] = {
    package: importlib.import_module(f"{__name__}.{package}").CONVENTIONS
    for package in sorted(os.listdir(os.path.dirname(__file__)))
    if package[0] != "_" and "." not in package
}
_PACKAGES = {extension: package for package, language in LANGUAGES.items() for extension in language.extensions}


def is_known(path: str) -> bool:
    return _package(path) is not None


def conventions_of(path: str) -> Conventions | None:
    package = _package(path)
    return LANGUAGES[package] if package else None


def may_hold_inline_tests(path: str) -> bool:
    conventions = conventions_of(path)
    return conventions is not None and conventions.inline


def language_of(path: str) -> "Language | None":
    package = _package(path)
    return _reader(package) if package else None


def _package(path: str) -> str | None:
    return _PACKAGES.get(path[path.rfind(".") :])


@cache
def _reader(package: str) -> "Language":
    frameworks = importlib.import_module(f"{__name__}.{package}.frameworks")
    language: Language = getattr(frameworks, LANGUAGES[package].reader)()
    return language
