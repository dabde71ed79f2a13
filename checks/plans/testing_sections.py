"""The parts of a plan that are about testing, whether or not a test phase holds them."""

import re
from collections.abc import Iterator

from checks.markdown.blocks import Block, Document, Heading, ListItem, Paragraph, under
from checks.plans.titles import is_about_testing, title_of

_LABEL = re.compile(r"(?:\*\*|__)([^*_\n]{1,80})(?:\*\*|__)(?:(?<=:..)| ?:|$)", re.MULTILINE)


def testing_blocks(document: Document) -> set[Block]:
    """The blocks under a heading such as "Testing & Validation", or under a label such as `**Verification**:`."""
    found = set(_labelled(document.blocks))
    for heading, blocks in document.sections():
        # The title of the plan names its subject, and that of a phase is weighed by `title_of`.
        if heading.level > 1 and not title_of(heading.text) and is_about_testing(heading.text):
            found.update((heading, *blocks))
    return found


def _labelled(blocks: tuple[Block, ...]) -> Iterator[Block]:
    """A paragraph's label holds up to the next such label or heading. A list item's holds for what it nests."""
    is_open = False
    for at, block in enumerate(blocks):
        label = _LABEL.match(block.text) if isinstance(block, Paragraph | ListItem) else None
        tests = label is not None and is_about_testing(label[1].rstrip(":"))
        if isinstance(block, Heading) or (label and isinstance(block, Paragraph) and not block.depth):
            is_open = tests
        if is_open or tests:
            yield block
        if tests and not is_open:
            yield from under(blocks, at)
