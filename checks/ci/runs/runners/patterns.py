"""Each runner's way of naming files, as a regular expression to search for in "/" and a path."""

import re

from checks.ci.model import from_root

_GLOB = re.compile(r"\*\*+/?|[?*+@!]\(|\[[^\]/]{1,40}\]|.", re.S)


def _translated(pattern: str, star: str = "[^/]*") -> str:
    pieces = []
    closers: list[str] = []
    for piece in _GLOB.findall(pattern):
        if piece.startswith("**"):
            pieces.append("(?:.*/)?" if piece.endswith("/") else ".*")
        elif piece in ("{", "(") or (len(piece) == 2 and piece[1] == "("):
            pieces.append("(?:(?!" if piece[0] == "!" else "(?:")
            closers.append({"!": ")[^/])*", "?": ")?", "*": ")*", "+": ")+"}.get(piece[0], ")"))
        elif closers and piece in "}),|":
            pieces.append("|" if piece in ",|" else closers.pop())
        elif len(piece) > 2:
            members = re.escape(piece[1:-1]).replace(r"\-", "-")
            pieces.append(f"[{members}]".replace("[!", "[^"))
        else:
            pieces.append({"*": star, "?": "[^/]"}.get(piece, re.escape(piece)))
    return "".join(pieces + closers[::-1])


def _under(folder: str) -> str:
    return "^/" + (re.escape(folder) + "/" if folder else "")


def glob(value: str, folder: str) -> str:
    """A file, a folder or a glob, from the folder."""
    path = from_root(folder, value.removeprefix("<rootDir>").lstrip("/"))
    return f"^/{_translated(path)}(?:/|$)" if path else "^/"


def anywhere(value: str, folder: str) -> str:
    """A name or a glob, at any depth."""
    if value.startswith("<rootDir>"):
        return glob(value, folder)
    return f"{_under(folder)}(?:.*/)?{_translated(value.removeprefix('./').strip('/'))}(?:/|$)"


def loose(value: str, folder: str) -> str:
    """A glob whose star crosses folders."""
    return f"^/{_translated(from_root(folder, value), '.*')}(?:/|$)"


def folder_named(value: str, folder: str) -> str:
    return anywhere(value, folder).removesuffix("(?:/|$)") + "/"


def part(value: str, folder: str) -> str:
    """Any piece of the path."""
    return glob(value, folder) if "*" in value else f"{_under(folder)}.*{re.escape(value.removeprefix('./'))}"


def expression(value: str, folder: str) -> str:
    return value.replace("<rootDir>/", _under(folder)).replace("<rootDir>", _under(folder)).removeprefix("./")


def glob_or_expression(value: str, folder: str) -> str:
    """A literal `/…/` in a settings file is a regular expression, and a string is a glob."""
    literal = re.fullmatch(r"/(.+)/[a-z]*", value)
    return literal[1] if literal else anywhere(value, folder)


def test_id(value: str, folder: str) -> str:
    """A path that may go on to name a test or a line."""
    return glob(value.partition(":")[0], folder)


def module(value: str, folder: str) -> str:
    """A path, or the dotted name of a Python module."""
    return (
        test_id(value, folder)
        if "/" in value
        else anywhere(value.replace(".", "/").removesuffix("/py") + "{,.py}", folder)
    )


def package(value: str, folder: str) -> str:
    """A Go package, or all of those under a folder."""
    whole = glob(value.removesuffix("..."), folder)
    return whole if value.endswith("...") else whole.removesuffix("(?:/|$)").removesuffix("/") + "/[^/]+$"


def class_name(value: str, folder: str) -> str:
    """A class, a package or an Ant pattern, as Maven and Gradle take them."""
    name = re.sub(r"\.(java|class|kt|\*)$", "", value.partition("#")[0])
    return anywhere(name.replace(".", "/") + "{,.java,.kt}", folder)


def dotnet_project(value: str, folder: str) -> str:
    """A folder, or the project or solution file in it."""
    return glob(value.rpartition("/")[0] if value.endswith(("proj", ".sln")) else value, folder)
