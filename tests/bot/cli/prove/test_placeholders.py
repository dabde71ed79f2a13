import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.cli.prove.placeholders import takes_files, with_files

FILES = ["a/CartTest.java", "a/TillTest.java", "TopTest.java"]


@pytest.mark.parametrize(
    ("command", "some", "all_of_them"),
    [
        ("run {files}", "run a/CartTest.java a/TillTest.java TopTest.java", "run "),
        ("go test {folders:./...}", "go test ./a ./", "go test ./..."),
        ("mvn -Dtest={classes}", "mvn -Dtest=CartTest,TillTest,TopTest", "mvn -Dtest="),
    ],
)
def test_a_placeholder_becomes_the_files_or_the_whole_suite(command, some, all_of_them):
    assert (takes_files(command), with_files(command, FILES), with_files(command, [])) == (True, some, all_of_them)


def test_the_shell_s_own_braces_are_left_alone():
    assert not takes_files("run ${files} {a,b} ${files:-x}")


@given(st.text(st.sampled_from("a-@$`'\"; \n*"), min_size=1))
def test_a_file_s_name_stays_one_word_and_is_no_option(name):
    (word,) = shlex.split(with_files("{files}", [name]))
    assert word.removeprefix("./") == name and word[0] not in "-@"
