"""Loading a tree-sitter grammar from its wheel."""

from functools import cache
from importlib import import_module


@cache
def grammar_of(package: str, function: str = "language") -> object:
    return getattr(import_module(package), function)()
