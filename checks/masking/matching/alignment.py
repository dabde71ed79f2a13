"""Which part of one expected value stands in place of which part of another."""

from checks.masking.matching.ranks import is_stand_in, same
from checks.masking.matching.texts import text_of
from checks.masking.terms import terms
from checks.syntax.node import Kind, Node
from checks.syntax.show import show


def aligned(old: Node, new: Node) -> tuple[list[tuple[Node, Node]], int, int]:
    """The parts that differ, in pairs by their name or their order, and how many go and come beside those."""
    had, has = ({_label(part): part for part in side.kids} for side in (old, new))
    pairs = [(had[label], has[label]) for label in had if label in has and not same(had[label], has[label])]
    gone, added = ([it for label, it in one.items() if label not in other] for one, other in ((had, has), (has, had)))
    was, now = ([it for it in side if it.kind not in (Kind.PAIR, Kind.KEYWORD)] for side in (gone, added))
    if len(now) > len(was) > 0:  # which item is the new one?
        now.sort(key=lambda item: not _is_like(was[0], item))
    in_order = list(zip(was, now, strict=False))
    pairs += ((one.last, other.last) for one, other in zip(gone, added, strict=False) if _is_renamed(one, other))
    return pairs + in_order, len(gone) - len(in_order), len(added) - len(in_order)


def _is_renamed(old: Node, new: Node) -> bool:
    """Whether a field of another name has a stand-in that asks for a piece of an old field's text."""
    piece = text_of(new.last.last) if new.kind == Kind.PAIR and is_stand_in(new.last) else None
    return piece is not None and piece in (text_of(old.last) or "")


def _is_like(old: Node, new: Node) -> bool:
    return (old.kind, is_stand_in(old)) == (new.kind, is_stand_in(new)) or terms(old) <= terms(new)


def _label(part: Node) -> str:
    return (
        f"{show(part.key)}:" if part.kind == Kind.PAIR else f"{part.text}=" if part.kind == Kind.KEYWORD else show(part)
    )
