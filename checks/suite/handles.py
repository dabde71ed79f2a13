"""The handles in test code: the ways in which it finds an element."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from checks.suite.scope import Module
from checks.syntax.node import Kind, Node, links
from checks.syntax.show import words


class By(Enum):
    TEST_ID = auto()
    MEANING = auto()  # role, label, text and their like
    ATTRIBUTE = auto()  # Selenium's id and name
    CSS = auto()
    XPATH = auto()


class Handle(NamedTuple):
    node: Node
    by: By
    value: str  # the test id, the name or the selector; "{}" stands for a part that is only known at run time


_BY_WORDS = {
    **dict.fromkeys(("testid", "datatestid", "datacy", "datatest", "sel"), By.TEST_ID),
    **dict.fromkeys(("role", "label", "labeltext", "text", "alttext", "title", "linktext"), By.MEANING),
    **dict.fromkeys(("placeholder", "placeholdertext", "partiallinktext"), By.MEANING),
    **dict.fromkeys(("id", "name"), By.ATTRIBUTE),
    **dict.fromkeys(("css", "cssselector", "classname", "tagname"), By.CSS),
    "xpath": By.XPATH,
}
_KEYED = (By.TEST_ID, By.CSS, By.XPATH, By.ATTRIBUTE)
_ANYWHERE = {"locator", "framelocator", "waitforselector", "queryselector", "queryselectorall"}
_ON_PAGE = {"click", "dblclick", "fill", "type", "check", "hover", "selectoption", "textcontent", "isvisible"}
_TEST_ID = re.compile(r"\[?data-(?:test(?:-?id)?|cy|qa)[*^$]?=[\"']?([^\"'\]]{1,200})[\"']?\]?")
_MEANING = re.compile(r"(?:text|role|internal:\w+)=|aria/|\*?=|\[(?:role|aria-label|placeholder)=[^\[\]]*\]$")


def handles_in(module: Module) -> Iterator[Handle]:
    seen: set[int] = set()  # strings that a call has accounted for; any other may be a constant that holds a selector
    for node in module.tree.root.walk():
        for handle in _of(node):
            seen.update(id(part) for kid in node.all_arguments for part in kid.walk())
            yield handle
        if node.kind in (Kind.STRING, Kind.TEMPLATE) and id(node) not in seen and _TEST_ID.match(text := _text(node)):
            seen.update(map(id, node.kids))
            yield from _selector(node, text)


def _of(node: Node) -> Iterator[Handle]:
    if node.kind == Kind.LIST and len(node.kids) == 2:  # (By.ID, "save")
        yield from _by_constant(node, *node.kids)
    if node.kind != Kind.CALL:
        return
    name, first = "".join(words(node.name)), next(iter(node.arguments), None)
    holder = node.receiver.name if node.receiver else ""
    named = re.fullmatch(r"(?:get|find|query)(?:all|elements?)?by(\w+)", name)
    given = next((kid for kid in node.all_arguments if kid.kind == Kind.KEYWORD and _kind(kid.text) in _KEYED), None)
    if given is not None and re.search(r"locator|findby", name):  # @FindBy(css = ...), Locator(testid=...)
        yield from _made(node, _kind(given.text), _text(given.value))
    elif len(node.arguments) > 1 and name.startswith("findelement"):
        yield from _by_constant(node, *node.arguments[:2])
    elif first is None:
        return
    elif named and _kind(named[1]) is not None and (_kind(named[1]) is not By.ATTRIBUTE or "element" in name):
        options = node.keyword("name") or next(
            (o.keyword("name") for o in node.arguments[1:] if o.kind == Kind.MAP), None
        )
        yield from _made(node, _kind(named[1]), _text(options or first))
    elif holder in ("By", "AppiumBy") and _kind(name) is not None:
        yield from _made(node, _kind(name), _text(first))
    elif _takes_selector(node, name, holder) and (text := _text(first)):
        yield from _selector(node, text)


def _takes_selector(call: Node, name: str, holder: str) -> bool:
    if name in _ANYWHERE or call.name in ("$", "$$", "$eval", "$$eval"):
        return True
    in_cypress = links(call)[0].text == "cy" and name in ("get", "find", "xpath", "children", "parents", "closest")
    return in_cypress or (holder == "page" and name in _ON_PAGE)


def _by_constant(node: Node, kind: Node, value: Node) -> Iterator[Handle]:
    if kind.kind == Kind.ATTR and kind.owner.name in ("By", "AppiumBy"):
        yield from _made(node, _kind(kind.text), _text(value))


def _made(node: Node, by: By | None, value: str) -> Iterator[Handle]:
    if value and by is By.CSS:
        yield from _selector(node, value)
    elif value and by is not None:
        yield Handle(node, by, value)


def _selector(node: Node, text: str) -> Iterator[Handle]:
    if text.startswith("@") or text in ("body", "html", "{}"):  # a Cypress alias, or the page itself
        return
    yield from (Handle(node, By.TEST_ID, found[1]) for found in _TEST_ID.finditer(text))
    if re.match(r"xpath=|\(*\.{0,2}/", text):
        yield Handle(node, By.XPATH, text)
    elif _MEANING.match(text):
        yield Handle(node, By.MEANING, re.sub(r"^[^=/]*[=/]", "", text).strip("\"']"))
    elif _TEST_ID.sub("", text).strip(" >"):
        yield Handle(node, By.CSS, text)


def _kind(name: str) -> By | None:
    return _BY_WORDS.get("".join(words(name)))


def _text(node: Node) -> str:
    if node.kind == Kind.TEMPLATE or (node.is_a(Kind.BINARY, "+")):
        return "".join(_text(kid) or "{}" for kid in node.kids)
    return node.text if node.kind in (Kind.STRING, Kind.REGEX) else ""
