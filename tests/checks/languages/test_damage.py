"""Whatever is typed into a file, reading it gives an answer and never an exception."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checks.suite.project import Project
from checks.suite.readers import language_of
from checks.suite.scope import Module
from tests.checks.languages import test_csharp, test_go, test_java, test_kotlin, test_php, test_ruby, test_rust
from tests.repo import changing, content, edited, found, gate
from tests.suites import read_tests

SUITES = (test_go.PROJECT, test_ruby.PROJECT, test_rust.PROJECT)
SUITES += (test_java.SHOP, test_kotlin.JUNIT, test_csharp.XUNIT, test_php.PHPUNIT)
FILES = {path: content(text).decode() for suite in SUITES for path, text in suite.items() if language_of(path)}


@pytest.fixture(scope="module")
def project():
    with changing(FILES, {}) as change:
        yield Project(change.head)


def read(project, path, text):
    language = language_of(path)
    return read_tests(Module(project, path, language, text, language.parse(path, text)))


@settings(max_examples=800, derandomize=True, deadline=None)
@given(path=st.sampled_from(sorted(FILES)), chance=st.randoms(use_true_random=False))
def test_damaged_code_is_read_as_far_as_it_goes(project, path, chance):
    tokens = re.findall(r"\w+|\s+|.", FILES[path])
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(tokens))
        tokens[start : start + chance.randint(0, 6)] = [chance.choice(tokens)] * chance.randint(0, 1)
    text = "".join(tokens)
    assert all(test.place.line >= 1 for test in read(project, path, text))


@pytest.mark.parametrize("path", FILES)
def test_line_endings_change_nothing(project, path):
    def outline(text):
        return [(test.title, test.place, test.runs, len(test.checks)) for test in read(project, path, text)]

    assert outline(FILES[path].replace("\n", "\r\n")) == outline(FILES[path])


@pytest.mark.parametrize(
    ("path", "opening", "step", "closing"),
    [
        ("deep_test.go", "package a\nfunc TestA(t *testing.T) {\nt.Skip()\n", "if a {\n{}\n}", "\n}"),
        ("deep_test.go", "package a\nfunc TestA(t *testing.T) {\nt.Skip()\n_ = ", "[]T{{}}", "\n}"),
        ("deep_spec.rb", "it 'a' do\nskip\n", "case a\nwhen 1, 2 then {}\nelse b\nend", "\nend"),
        ("tests/deep.rs", "#[test]\n#[ignore]\nfn a() {", "assert!({})", "}"),
        ("tests/deep.rs", "#[test]\n#[ignore]\nfn a() {", "m!(a: b[{}])", "}"),
        ("tests/deep.rs", "#[test]\n#[ignore]\nfn a() {", "match ({}) { A(a, b) => a, B(a) => a, _ => c }", "}"),
        ("deep_spec.rb", "it 'a' do\nskip\n", "case ({})\nwhen 1, 2 then a\nwhen 3 then b\nend", "\nend"),
        (
            "deep_test.go",
            "package a\nfunc TestA(t *testing.T) {\nt.Skip()\n",
            "switch func() {{}}() {case 1:; case 2:}",
            "\n}",
        ),
    ],
)
def test_deep_nesting_hides_no_skip(project, path, opening, step, closing):
    before, _, after = step.partition("{}")
    [test] = read(project, path, opening + before * 1500 + "x" + after * 1500 + closing)
    assert [mark.effect.value for mark in test.marks] == ["skip"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("total_test.go", "package shop", "//go:build ignore\n// café\n\npackage shop"),
        ("spec/cart_spec.rb", 'it "adds tax"', '# café\nxit "adds tax"'),
        ("tests/sharing.rs", "#[macro_use]", "#![cfg(any())]\n// café\n#[macro_use]"),
    ],
)
def test_a_file_saved_on_windows_hides_no_skip(path, old, new, encoding):
    saved = edited(FILES, (path, old, new))[path].decode().replace("\n", "\r\n").encode(encoding)
    assert "error masking.skip-added" in found(gate(FILES, {path: saved}))


MANY = [f"a{number}" for number in range(150)]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("tests/long.rs", f"#[test]\n#[cfg(all({', '.join(MANY)}))]\nfn a() {{ assert!(b()); }}"),
        ("long_test.go", f"//go:build {' && '.join(MANY)}\n\npackage a\nfunc TestA(t *testing.T) {{ b() }}"),
        ("long_test.go", f"package a\nfunc TestA(t *testing.T) {{ switch {{ case {', '.join(MANY)}: t.Skip() }} }}"),
        ("long_spec.rb", f"it 'a' do\ncase b\nwhen {', '.join(MANY)} then skip\nend\nc\nend"),
    ],
    ids=["rust cfg", "go build tag", "go case", "ruby case"],
)
def test_the_end_of_a_long_condition_counts(project, path, text):
    [before], [after] = read(project, path, text), read(project, path, text.replace(MANY[-1], "other"))
    assert before.runs != after.runs


NEW_SYNTAX = ("x = a ?!? b <| (c, d);", "with new fancy => [1, 2] syntax;", 'foo<<(bar)>> baz "x" = ;')


@pytest.mark.parametrize("path", FILES)
def test_a_line_that_the_grammar_misreads_hides_no_test(project, path):
    tests, lines = read(project, path, FILES[path]), FILES[path].split("\n")
    own = (check.place.line for test in tests for check in test.checks if check.entry == check.place.line)
    for number in [number for number in own if lines[number - 2].endswith(("{", ";", " do"))][:1]:
        for unknown in NEW_SYNTAX:
            text = "\n".join([*lines[: number - 1], unknown, *lines[number - 1 :]])
            assert [test.title for test in read(project, path, text)] == [test.title for test in tests]
            assert any(number in span for span in language_of(path).parse(path, text).misread)
