import pytest
from hypothesis import given
from hypothesis import strategies as st

from checks.core.text import counted, decode, lines_of, one_line, shortened, visible
from tests.repo import gate


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_the_same_text_in_any_encoding(encoding):
    assert decode("it.skip('café')\r\nend\r\n".encode(encoding)) == "it.skip('café')\nend\n"


def test_one_stray_byte_spoils_nothing_else():
    assert decode("日本 ".encode() + b"caf\xe9 \0 skip") == "日本 caf\\xe9 \0 skip"


@pytest.mark.parametrize("text", ["# \0\nskip", "~{ skip ~}", "\x1b$B skip", "+AGE- skip"])
def test_no_text_passes_for_another_encoding(text):
    assert decode(text.encode()) == text


@given(st.binary() | st.binary().map(lambda data: b"\xff\xfe" + data))
def test_any_bytes_become_text_that_can_be_stored(data):
    assert decode(data).encode().decode() == decode(data)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("at_base", ["utf-8", None])
def test_no_encoding_hides_a_skip(encoding, at_base):
    test = "import pytest\n\n{}def test_total():\n    assert total('café') == 42\n"
    base, head = test.format("").encode(at_base or encoding), test.format("@pytest.mark.skip\n").encode(encoding)
    assert gate({"tests/test_cart.py": base}, {"tests/test_cart.py": head}).blocking


def test_a_nul_that_makes_a_file_look_like_utf_16_blocks():
    test = "it('adds', () => { expect(add(1, 1)).toBe(2); });\n"
    assert gate({"a.test.js": test}, {"a.test.js": '"\0";' + test.replace("it(", "it.skip(")}).blocking


def test_lines_are_numbered_as_git_numbers_them():
    assert lines_of("a\fb\u2028c\rd\n\ne") == ["a\fb\u2028c\rd", "", "e"]
    assert lines_of("a\n") == ["a"]
    assert lines_of("") == []


def test_what_steers_a_terminal_is_spelled_out():
    assert visible("é\t日\n\x1b[2J\r\x9b\u202e\udc80") == "é\t日\n\\x1b[2J\\r\\x9b\\u202e\\udc80"
    assert one_line("a\nb\tc") == "a b c"


def test_words_for_messages():
    assert [counted(number, "file") for number in (0, 1, 1200)] == ["0 files", "1 file", "1,200 files"]
    assert shortened("one\n  two three", 9) == "one two …"
