"""What holds for any suite, in every language: honest upkeep never blocks, and a plain skip always does."""

from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.repo import found, gate


class Dialect(NamedTuple):
    path: str
    file: str
    test: str
    skip: tuple[str, str]  # what a skip puts before the test, and at the start of its body
    checks: tuple[str, ...]
    product: tuple[str, str]
    comment: str = "//"


DIALECTS = {
    "Python": Dialect(
        "tests/test_{}.py",
        "import pytest\nfrom sums import calc\n\n$tests",
        "$markdef test_$name():\n$start$checks",
        ("@pytest.mark.skip\n", ""),
        ("    assert calc($a) == $b\n", "    assert calc($a) > $b\n", "    assert calc($a) is not None\n"),
        ("sums.py", "def calc(n):\n    return n * $a\n"),
        "#",
    ),
    "JavaScript": Dialect(
        "test/{}.test.js",
        "const { calc } = require('../sums');\n$tests",
        "$markit('$name', () => {\n$start$checks});\n",
        ("x", ""),
        ("  expect(calc($a)).toBe($b);\n", "  expect(calc($a)).toBeLessThan($b);\n"),
        ("sums.js", "exports.calc = (n) => n * $a;\n"),
    ),
    "Java": Dialect(
        "src/test/java/{}Test.java",
        "import org.junit.jupiter.api.*;\nimport static org.junit.jupiter.api.Assertions.*;\nclass $fileTest {\n$tests}\n",
        "$mark@Test\nvoid $name() {\n$start$checks}\n",
        ("@Disabled\n", ""),
        ("  assertEquals($b, Sums.calc($a));\n", "  assertTrue(Sums.calc($a) > $b);\n"),
        ("src/main/java/Sums.java", "class Sums { static int calc(int n) { return n * $a; } }\n"),
    ),
    "Kotlin": Dialect(
        "src/test/kotlin/{}Test.kt",
        "import kotlin.test.*\nclass $fileTest {\n$tests}\n",
        "$mark@Test\nfun $name() {\n$start$checks}\n",
        ("@Ignore\n", ""),
        ("  assertEquals($b, calc($a))\n", "  assertTrue(calc($a) > $b)\n"),
        ("src/main/kotlin/Sums.kt", "fun calc(n: Int) = n * $a\n"),
    ),
    "Go": Dialect(
        "{}_test.go",
        'package sums\nimport "testing"\n$tests',
        "$markfunc Test_$name(t *testing.T) {\n$start$checks}\n",
        ("", '  t.Skip("later")\n'),
        ('  if Calc($a) != $b {\n t.Error("wrong")\n }\n', '  if Calc($a) < $b {\n t.Fatal("low")\n }\n'),
        ("sums.go", "package sums\nfunc Calc(n int) int { return n * $a }\n"),
    ),
    "C#": Dialect(
        "tests/{}Tests.cs",
        "using NUnit.Framework;\npublic class $fileTests {\n$tests}\n",
        "$mark[Test]\npublic void $name() {\n$start$checks}\n",
        ('[Ignore("later")]\n', ""),
        ("  Assert.AreEqual($b, Sums.Calc($a));\n", "  Assert.Greater(Sums.Calc($a), $b);\n"),
        ("src/Sums.cs", "static class Sums { public static int Calc(int n) => n * $a; }\n"),
    ),
    "Ruby": Dialect(
        "spec/{}_spec.rb",
        "RSpec.describe Sums do\n$testsend\n",
        "$markit '$name' do\n$start$checksend\n",
        ("x", ""),
        ("  expect(Sums.calc($a)).to eq($b)\n", "  expect(Sums.calc($a)).to be > $b\n"),
        ("lib/sums.rb", "module Sums\n  def self.calc(n)\n    n * $a\n  end\nend\n"),
        "#",
    ),
    "Rust": Dialect(
        "tests/{}.rs",
        "use sums::calc;\n$tests",
        "$mark#[test]\nfn $name() {\n$start$checks}\n",
        ("#[ignore]\n", ""),
        ("  assert_eq!(calc($a), $b);\n", "  assert!(calc($a) > $b);\n"),
        ("src/lib.rs", "pub fn calc(n: i32) -> i32 { n * $a }\n"),
    ),
    "PHP": Dialect(
        "tests/{}Test.php",
        "<?php\nuse PHPUnit\\Framework\\TestCase;\nfinal class $fileTest extends TestCase {\n$tests}\n",
        "$markpublic function test_$name(): void {\n$start$checks}\n",
        ("", "  $this->markTestSkipped('later');\n"),
        ("  $this->assertSame($b, calc($a));\n", "  $this->assertGreaterThan($b, calc($a));\n"),
        ("src/sums.php", "<?php\nfunction calc($n) { return $n * $a; }\n"),
    ),
}


class Case(NamedTuple):
    name: str
    file: str
    checks: tuple[tuple[int, int, int], ...]
    skipped: bool = False


def filled(template, **values):
    for key in sorted(values, key=len, reverse=True):
        template = template.replace(f"${key}", str(values[key]))
    return template


def written(dialect, cases, airy=False, factor=2):
    """A suite's files. An airy one has other spacing, and comments."""
    files = {}
    for case in cases:
        checks = "".join(filled(dialect.checks[k % len(dialect.checks)], a=a, b=b) for k, a, b in case.checks)
        mark, start = dialect.skip if case.skipped else ("", "")
        text = filled(dialect.test, checks=checks, mark=mark, start=start, name=case.name)
        if airy:
            text = f"\n{dialect.comment} about {case.name}\n" + text.replace("calc(", "calc( ").replace(", ", " ,  ")
        files[case.file] = files.get(case.file, "") + text
    suite = {dialect.path.format(name): filled(dialect.file, tests=text, file=name) for name, text in files.items()}
    return {**suite, dialect.product[0]: filled(dialect.product[1], a=factor)}


FILES = st.sampled_from(["Alpha", "Beta", "Gamma"])
CHECKS = st.lists(st.tuples(st.integers(0, 5), st.integers(0, 30), st.integers(2, 30)), min_size=1, max_size=3)


@st.composite
def suites(draw):
    bodies = draw(st.lists(st.tuples(FILES, CHECKS.map(tuple), st.booleans()), min_size=1, max_size=5))
    return [Case(f"case{index}", *body[:2], skipped=index > 0 and body[2]) for index, body in enumerate(bodies)]


@st.composite
def upkeep(draw, cases):
    """The same tests: some renamed, some moved, in any order."""
    renamed = [case._replace(name=f"new{case.name[4:]}x") if draw(st.booleans()) else case for case in cases]
    return draw(st.permutations([case._replace(file=draw(FILES)) for case in renamed]))


def judged(before, after):
    return found(gate(before, {**dict.fromkeys(before), **after}), "masking")


@pytest.mark.parametrize("language", DIALECTS)
@settings(max_examples=20)
@given(data=st.data(), cases=suites(), airy=st.booleans())
def test_reformatting_reordering_renaming_and_moving_never_block(language, data, cases, airy):
    dialect = DIALECTS[language]
    assert judged(written(dialect, cases), written(dialect, data.draw(upkeep(cases)), airy)) == []


@pytest.mark.parametrize("language", DIALECTS)
@settings(max_examples=20)
@given(data=st.data(), cases=suites(), airy=st.booleans(), factor=st.integers(2, 3), extra=st.lists(CHECKS, max_size=2))
def test_a_plain_skip_always_blocks_whatever_else_changes(language, data, cases, airy, factor, extra):
    dialect = DIALECTS[language]
    after = data.draw(upkeep([cases[0]._replace(skipped=True), *cases[1:]]))
    after += [Case(f"born{n}", "Alpha", tuple((k, a + 100, b) for k, a, b in checks)) for n, checks in enumerate(extra)]
    assert "error masking.skip-added" in judged(written(dialect, cases), written(dialect, after, airy, factor))
