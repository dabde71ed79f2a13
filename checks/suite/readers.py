"""Finding the reader for a file's language. Its package is imported by name, when the first such file is read."""

import importlib
from functools import cache

from checks.core.conventions import LANGUAGES, package_of
from checks.suite.language import Language


def language_of(path: str) -> Language | None:
    package = package_of(path)
    return _reader(package) if package else None


@cache
def _reader(package: str) -> Language:
    frameworks = importlib.import_module(f"checks.languages.{package}.frameworks")
    language: Language = getattr(frameworks, LANGUAGES[package].reader)()
    return language
