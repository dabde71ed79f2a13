"""Picks the reader for a settings file, and reads JSON, TOML, INI and XML into `Setting` trees."""

import json
import re
from bisect import bisect
from collections.abc import Callable
from typing import Any

from checks.ci.files.setting import MISSING, Malformed, Setting
from checks.core.text import ESCAPED_BYTE, lines_of


def reader_of(path: str) -> Callable[[str], Setting] | None:
    """The reader for the format that a file's name says. It raises Malformed."""
    if path.endswith((".yml", ".yaml")):
        from checks.ci.files.yaml import read_yaml  # each parser is loaded only for a file of its format

        return read_yaml
    if path.endswith((".json", ".jsonc", ".nycrc", ".c8rc")):
        return read_json
    if path.endswith(".toml"):
        return read_toml
    if path.endswith((".ini", ".cfg", ".properties", ".coveragerc")):
        return read_ini
    return read_xml if path.endswith((".xml", ".xml.dist", ".csproj", ".props", ".targets", ".runsettings")) else None


_JSON_EXTRAS = re.compile(r'("(?:[^"\\\n]|\\.)*+"?)|//[^\n]*+|/\*(?:[^*]|\*(?!/))*+(?:\*/)?|,(?=\s*+[}\]])')


def read_json(text: str) -> Setting:
    """Reads JSON with comments, trailing commas and bytes that are not UTF-8, which many tools allow."""
    text = re.sub(rf"\\\\|(?={ESCAPED_BYTE})\\", r"\\\\", text)
    try:
        plain = _JSON_EXTRAS.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
        return _Locator(plain).value(json.loads(plain, strict=False)) if plain.strip() else MISSING
    except (ValueError, RecursionError) as error:
        raise Malformed(f"It is not valid JSON: {error}.") from None


def read_toml(text: str) -> Setting:
    import tomllib

    try:
        return _Locator(re.sub(r"(?m)^[ \t]*+#.*", "", text)).value(tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        raise Malformed(f"It is not valid TOML: {error}.") from None


class _Locator:
    """Finds the line of each key and string, which the standard parsers drop, by searching on from the last one."""

    _REACH = 20_000

    def __init__(self, text: str) -> None:
        self.text = text
        self.breaks = [found.start() for found in re.finditer("\n", text)]
        self.at = 0

    def seek(self, word: str) -> int:
        found = self.text.find(word, self.at, self.at + self._REACH)
        self.at = found if found >= 0 else self.at
        return bisect(self.breaks, self.at - 1) + 1

    def value(self, data: Any, key: str = "") -> Setting:
        line = self.seek(key)
        if isinstance(data, dict):
            return Setting({name: self.value(inner, name) for name, inner in data.items()}, line)
        if isinstance(data, list):
            return Setting([self.value(item, item if isinstance(item, str) else "") for item in data], line)
        return Setting(data if data is None or isinstance(data, str) else str(data).lower(), line)


def read_ini(text: str) -> Setting:
    """Reads INI. A value of several lines keeps its blank ones, so that each command's line number can be counted."""
    sections: dict[str, dict[str, tuple[int, list[str]]]] = {}
    section = sections.setdefault("", {})
    rows: list[str] | None = None
    depth = 0
    # Its readers end a line at a lone carriage return, and git does not.
    lines = ((number, part) for number, line in enumerate(lines_of(text), 1) for part in line.split("\r"))
    for number, line in lines:
        bare = line.strip()
        indent = len(line) - len(line.lstrip())
        if not bare or bare[0] in "#;":
            if rows is not None:
                rows.append("")
        elif rows is not None and indent > depth:
            rows.append(bare)
        elif bare[0] == "[" and "]" in bare:
            section, rows = sections.setdefault(bare[1 : bare.index("]")].strip(), {}), None
        elif found := re.match(r"([^=:]++)[=:](.*)", bare):
            rows, depth = [found[2].strip()], indent
            section[found[1].strip()] = (number, rows)
    return Setting(
        {
            name: Setting({key: Setting("\n".join(body).rstrip(), line) for key, (line, body) in keys.items()})
            for name, keys in sections.items()
        }
    )


def read_xml(text: str) -> Setting:
    """Reads XML. An element's keys are its children's names, "@name" for an attribute, and "#" for its own text."""

    from xml.parsers import expat

    parser = expat.ParserCreate("utf-8")
    stack: list[tuple[dict[str, Setting], list[str], int]] = [({}, [], 1)]

    def start(_: str, attributes: dict[str, str]) -> None:
        if len(stack) > 100:
            raise Malformed("It is nested too deeply.")
        line = parser.CurrentLineNumber
        stack.append(({f"@{name}": Setting(value, line) for name, value in attributes.items()}, [], line))

    def end(name: str) -> None:
        children, pieces, line = stack.pop()
        content = Setting("".join(pieces).strip(), line)
        element = Setting({**children, "#": content}, line) if children else content
        earlier = stack[-1][0].setdefault(name, element)
        if isinstance(earlier.data, list):
            earlier.data.append(element)
        elif earlier is not element:
            stack[-1][0][name] = Setting([earlier, element], earlier.line)

    def refuse(*_: object) -> None:
        raise Malformed("It declares XML entities, which truegreen does not expand.")

    parser.StartElementHandler, parser.EndElementHandler, parser.EntityDeclHandler = start, end, refuse
    parser.CharacterDataHandler = lambda piece: stack[-1][1].append(piece)
    try:
        parser.Parse(text.encode(errors="replace"), True)
    except expat.ExpatError as error:
        raise Malformed(f"It is not valid XML: {error}.") from None
    return Setting(stack[0][0])
