"""Which part of one expected value stands in place of which part of another."""

from collections import Counter
from typing import NamedTuple

from checks.masking.matching.ranks import is_stand_in
from checks.masking.matching.texts import text_of
from checks.masking.terms import terms
from checks.syntax.node import Kind, Node
from checks.syntax.show import show

_NAMED = (Kind.PAIR, Kind.KEYWORD)


class Alignment(NamedTuple):
    pairs: list[tuple[Node, Node]]
    gone: int  # old parts with nothing in their place
    added: int


def aligned(old: Node, new: Node) -> Alignment:
    """Fields pair by their name and equal items with each other. The items that are left pair in order."""
    had, has = _by_label(old), _by_label(new)
    pairs = [(part, has[label]) for label, part in had.items() if label in has and part.kind in _NAMED]
    gone = [part for label, part in had.items() if label not in has]
    added = [part for label, part in has.items() if label not in had]
    renamed = [(was.last, now.last) for was, now in zip(gone, added, strict=False) if _is_renamed(was, now)]
    in_order = _in_order(gone, added)
    return Alignment(pairs + renamed + in_order, len(gone) - len(in_order), len(added) - len(in_order))


def _by_label(whole: Node) -> dict[tuple[str, int], Node]:
    """Its parts by their name or else their text, and by how often that has come up."""
    seen = Counter[str]()
    found = {}
    for part in whole.kids:
        label = _label(part)
        seen[label] += 1
        found[label, seen[label]] = part
    return found


def _label(part: Node) -> str:
    if part.kind == Kind.PAIR:
        return f"{show(part.key)}:"
    return f"{part.text}=" if part.kind == Kind.KEYWORD else show(part)


def _in_order(gone: list[Node], added: list[Node]) -> list[tuple[Node, Node]]:
    now_named = {show(part.value) for part in added if part.kind in _NAMED}
    was = [part for part in gone if part.kind not in _NAMED and show(part) not in now_named]
    now = [part for part in added if part.kind not in _NAMED]
    if len(now) > len(was) > 0:  # an item is new, so the likest comes first
        now.sort(key=lambda item: not _is_like(was[0], item))
    return list(zip(was, now, strict=False))


def _is_like(old: Node, new: Node) -> bool:
    return (old.kind, is_stand_in(old)) == (new.kind, is_stand_in(new)) or terms(old) <= terms(new)


def _is_renamed(old: Node, new: Node) -> bool:
    """Whether a field of another name has a stand-in that asks for a piece of an old field's text."""
    piece = text_of(new.last.last) if new.kind == Kind.PAIR and is_stand_in(new.last) else None
    return piece is not None and piece in (text_of(old.last) or "")
