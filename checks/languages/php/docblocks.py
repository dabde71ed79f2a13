"""PHPUnit's annotations in comments, read as the attributes that have replaced them."""

import json
import re
from collections.abc import Iterator

from checks.syntax.node import Kind, Node

_ANNOTATION = re.compile(
    r"(?:^|[\s*])@(test|testWith|dataProvider|requires|group|ticket|retry|before|after|beforeClass|afterClass"
    r"|expectedException\w*|doesNotPerformAssertions)\b(.*)"
)
_REQUIREMENTS = {"PHP": "Php", "PHPUnit": "Phpunit", "extension": "PhpExtension", "function": "Function"}
_REQUIREMENTS |= {"OS": "OperatingSystem", "OSFAMILY": "OperatingSystemFamily", "setting": "Setting"}


def annotations(comment: str, first_line: int) -> Iterator[Node]:
    if not comment.startswith("/**") or "@" not in comment:
        return
    name = ""
    for line, text in enumerate(comment.removesuffix("*/").split("\n"), first_line):
        if found := _ANNOTATION.search(text):
            name, rest = found[1], found[2].strip()
        elif name == "testWith" and text.lstrip(" \t*").startswith("["):
            rest = text.strip(" \t*\r")
        else:
            continue
        place = Node(Kind.STRING, rest, (), line, line)
        attribute, given = name[0].upper() + name[1:], [place] * bool(rest)
        if name == "testWith":
            given = [_row(place)] * bool(rest)
        elif name == "requires":
            what, _, rest = rest.partition(" ")
            attribute, given = attribute + _REQUIREMENTS.get(what, what), [place._replace(text=rest.strip())]
        elif name == "expectedException":
            given = [place.made(Kind.NAME, rest.rpartition("\\")[2])]
        if given or name != "testWith":
            yield place.made(Kind.CALL, "", place.made(Kind.NAME, attribute), *given)


def _row(place: Node) -> Node:
    try:
        return _value(json.loads(place.text), place) if place.text.count("[") + place.text.count("{") < 50 else place
    except ValueError:
        return place


def _value(value: object, place: Node) -> Node:
    if isinstance(value, list):
        return place.made(Kind.LIST, "", *(_value(item, place) for item in value))
    if isinstance(value, dict):
        pairs = (place.made(Kind.PAIR, "", _value(key, place), _value(item, place)) for key, item in value.items())
        return place.made(Kind.MAP, "", *pairs)
    if isinstance(value, str):
        return place.made(Kind.STRING, value)
    return place.made(Kind.CONSTANT if value is None or isinstance(value, bool) else Kind.NUMBER, json.dumps(value))
