import pytest
from hypothesis import given
from hypothesis import strategies as st

from checks.core.errors import Unreadable
from checks.markdown.blocks import Fence, Heading, ListItem, MarkdownTable, Paragraph, TableRow, numbered, under
from checks.markdown.parse import parse, read


def test_blocks_come_flat_with_their_lines():
    document = read(
        "a.md",
        "---\nstatus: ready\n---\n# Title\n\n- [x] done\n  and wrapped\n  1. nested\n\n"
        "> said\n\n```Bash x\n# no heading\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |\n",
    )
    assert document.front_matter == "status: ready\n"
    assert document.blocks == (
        Heading(4, 4, "Title", 1),
        ListItem(6, 7, "done\nand wrapped", ticked=True),
        ListItem(8, 8, "nested", number=1, depth=1),
        Paragraph(10, 10, "said", quoted=True),
        Fence(13, 14, "# no heading", "bash"),
        MarkdownTable(16, 18, ("a", "b"), (TableRow(18, ("1", "2")),)),
    )


def test_an_item_is_followed_by_what_it_nests():
    blocks = parse("1. one\n   - inner\n\n   more\n2. two\n").blocks
    assert under(blocks, 0) == (ListItem(2, 2, "inner", depth=1), Paragraph(4, 4, "more", depth=1))
    assert blocks[3] == ListItem(5, 5, "two", number=2)


def test_a_section_ends_at_a_heading_of_its_level_or_higher():
    sections = parse("## A\n### B\ntext\n> # quoted\n## C\n# D\n").sections()
    assert [(s.heading.text, s.end) for s in sections] == [("A", 4), ("B", 4), ("C", 5), ("D", 6)]


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        ("<!--\n# hidden\n\n- too\n-->\nshown", ["shown"]),
        ("a <!-- b\nc --> d", ["a \n d"]),
        ("`<!--` a `-->`", ["`<!--` a `-->`"]),
        ("<div><!--\n\n# hidden\n\n<p>--> shown", ["<div>", " shown"]),
        ("<!-->\n\nshown", ["shown"]),
    ],
)
def test_comments_are_left_out(text, seen):
    assert [block.text for block in parse(text).blocks] == seen


def test_sections_behind_a_fence_that_never_closes_are_read():
    document = parse("# A\n```\n# comment\n## B\ntext\n")
    assert document.unclosed == (2,)
    assert document.blocks[1:] == (Fence(3, 3, "# comment"), Heading(4, 4, "B", 2), Paragraph(5, 5, "text"))


def test_a_fence_in_an_item_ends_with_the_item():
    document = parse("- a\n  ```\n  code\n## B\n")
    assert (document.unclosed, document.blocks[-1]) == ((), Heading(4, 4, "B", 2))


def test_a_lone_carriage_return_hides_nothing_and_shifts_no_line():
    assert [(b.line, b.text) for b in parse("a\r# B\rc\rd\ne").blocks] == [(1, "a"), (1, "B"), (1, "c d\ne")]


def test_a_file_of_carriage_returns_alone_keeps_its_lines():
    assert parse("- a\r- b\r").blocks == (ListItem(1, 1, "a"), ListItem(2, 2, "b"))


def test_pasted_spaces_and_bullets_keep_their_headings_and_lists():
    assert parse("##\xa0Phase\xa02\n1.\xa0a\n2.\xa0b\n\n•\tc\n") == parse("## Phase 2\n1. a\n2. b\n\n- c\n")


def test_a_no_break_space_opens_no_fence():
    assert parse("\xa0```\n# A\n").blocks[-1] == Heading(2, 2, "A", 1)


def test_rules_at_the_top_are_no_front_matter():
    assert parse("---\n# Title\n---\n").front_matter is None


def test_deep_nesting_is_refused_and_not_cut_short():
    with pytest.raises(Unreadable, match="nested too deeply"):
        read("a.md", "- " * 200 + "a\n\n# Behind\n")


MARKS = [
    "\n",
    "\n\n",
    "\r",
    "# ",
    "- ",
    "1. ",
    "> ",
    "  ",
    "\t",
    "```",
    "`",
    "<!--",
    "-->",
    "<p>",
    "|",
    "---",
    "a",
    "\\",
]


@given(st.lists(st.sampled_from(MARKS)).map("".join))
def test_any_text_gives_blocks_that_lie_within_it(text):
    text += "\n\n"
    for block in parse(text).blocks:
        assert 1 <= block.line <= block.end <= text.count("\n") + 1
        assert all(number <= block.end for number, _ in numbered(block))
