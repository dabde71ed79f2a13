"""Fitting lists of Markdown into a number of bytes. Items are left out whole, and counted."""

from collections.abc import Sequence
from typing import NamedTuple

from checks.core.text import counted

NOTE_BYTES = 200  # room for the note on what is left out


class Listing(NamedTuple):
    """A heading with its items. `noun` names one item, for the note on those that are left out."""

    head: str
    items: Sequence[str]
    noun: str
    glue: str = "\n"

    def text(self, most: int | None = None) -> str:
        """As many whole items as fit, and how many did not."""
        whole = self.head + self.glue.join(self.items)
        if most is None or size(whole) <= most:
            return whole
        kept = leading(self.items, most - size(self.head) - NOTE_BYTES, len(self.glue))
        left = counted(len(self.items) - len(kept), self.noun)
        return f"{self.head}{self.glue.join(kept)}\n\n_{left} left out for space. `truegreen check` prints everything._"


def fitted(sections: Sequence[Listing], most: int) -> str:
    """Join sections within a size. The small ones stay whole and the large ones share the rest, so none is lost."""
    sections = [section for section in sections if section.items]
    least = [min(size(section.text()), size(section.head) + NOTE_BYTES) for section in sections]
    count, need = 0, NOTE_BYTES
    while count < len(sections) and need + least[count] + 2 <= most:
        need += least[count] + 2
        count += 1
    spare = most - need
    texts = [""] * count
    for rank, index in enumerate(sorted(range(count), key=lambda index: size(sections[index].text()))):
        texts[index] = sections[index].text(least[index] + spare // (count - rank))
        spare -= size(texts[index]) - least[index]
    if count < len(sections):
        texts.append(f"_{counted(len(sections) - count, 'section')} left out for space._")
    return "\n\n".join(texts)


def leading(items: Sequence[str], most: int, glue: int) -> Sequence[str]:
    """The first items, as many as fit so many bytes with `glue` bytes between them."""
    for count, item in enumerate(items):
        most -= size(item) + glue
        if most < 0:
            return items[:count]
    return items


def size(text: str) -> int:
    return len(text.encode())
