"""What the paths of a language's files tell. Every check reads this for every language, so it is plain data."""

from typing import NamedTuple


class Conventions(NamedTuple):
    """The patterns add to those of `checks.core.roles`, which hold in any language. Each is searched for in a path."""

    reader: str  # the subclass of `Language` in the package's frameworks.py, imported when a file is to be read
    extensions: tuple[str, ...]  # each with its dot, in every letter case that the language's tools take
    tests: tuple[str, ...] = ()  # the names of test files, without their folder
    test_classes: tuple[str, ...] = ()  # the same, where product classes are often named so too: not under src/main/
    helpers: tuple[str, ...] = ()  # other test code, wherever it stands
    builds: tuple[str, ...] = ()  # manifests, lock files and tool settings
    settings: tuple[str, ...] = ()  # a runner's settings that are code, and no test whatever their name or folder
    placed: bool = False  # its runners take every file of a test folder, whatever its name
    marked: bool = False  # a test is told by its annotation or its base, so a file named like a helper may hold one
    inline: bool = False  # tests usually stand in the product's own files
