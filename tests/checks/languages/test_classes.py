"""What holds alike for Java, Kotlin, C# and PHP."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checks.suite.readers import language_of
from checks.suite.suites import Suites
from checks.syntax.show import show
from tests.checks.languages import test_csharp, test_java, test_kotlin, test_php
from tests.checks.languages.rows import blocks
from tests.repo import changing, content, edited, found, gate
from tests.suites import read_tests

SUITES = {
    "java": (test_java.SHOP, test_java.TEST, test_java.TOTAL),
    "kotlin": (test_kotlin.JUNIT, test_kotlin.TEST, test_kotlin.TOTAL),
    "csharp": (test_csharp.XUNIT, test_csharp.TEST, test_csharp.TOTAL),
    "php": (test_php.PHPUNIT, test_php.TEST, test_php.TOTAL),
}
each_suite = pytest.mark.parametrize(("files", "path", "check"), SUITES.values(), ids=SUITES)

# A product with two methods, a page object, and a test file's pattern.
PROJECTS = {
    "java": (
        ("src/main/java/Cart.java", "class Cart {\n int total() { return 3; }\n int discount() { return 1; }\n}\n"),
        ("src/test/java/pages/Till.java", 'public class Till {\n public void open() { driver.get("/a"); }\n}\n'),
        "src/test/java/{0}Test.java",
        "import pages.*;\nclass {0}Test {{\n Till at;\n"
        " @Test void works() {{ at.open(); assertEquals(1, new Cart().{1}()); }}\n}}\n",
    ),
    "kotlin": (
        ("src/main/kotlin/Cart.kt", "class Cart {\n fun total() = 3\n fun discount() = 1\n}\n"),
        ("src/test/kotlin/pages/Pages.kt", 'package pages\nfun Driver.open() {\n get("/a")\n}\n'),
        "src/test/kotlin/{0}Test.kt",
        "import pages.open\nclass {0}Test {{\n @Test\n fun works() {{\n at.open()\n"
        " assertEquals(1, Cart().{1}())\n }}\n}}\n",
    ),
    "csharp": (
        ("src/Cart.cs", "namespace Shop;\nclass Cart {\n int total() => 3;\n int discount() => 1;\n}\n"),
        ("tests/Pages/Till.cs", 'public class Till {\n public void Open() { driver.Go("/a"); }\n}\n'),
        "tests/{0}Tests.cs",
        "public class {0}Tests {{\n readonly Till at = new();\n"
        " [Fact] public void Works() {{ at.Open(); Assert.Equal(1, new Cart().{1}()); }}\n}}\n",
    ),
    "php": (
        (
            "src/Cart.php",
            "<?php class Cart {\n function total() { return 3; }\n function discount() { return 1; }\n}\n",
        ),
        ("tests/Pages/Till.php", '<?php\nclass Till {\n public function open() { $this->go("/a"); }\n}\n'),
        "tests/{0}Test.php",
        "<?php use Tests\\Pages\\Till;\nclass {0}Test extends TestCase {{\n private Till $at;\n"
        " function testWorks() {{ $this->at->open(); $this->assertSame(1, (new Cart())->{1}()); }}\n}}\n",
    ),
}
each_project = pytest.mark.parametrize(("product", "page", "name", "test"), PROJECTS.values(), ids=PROJECTS)


def project(product, page, name, test):
    subjects = {"Total": "total", "Discount": "discount", "Weight": "weight", "Owner": "owner"}
    return dict([product, page, *((name.format(title), test.format(title, m)) for title, m in subjects.items())])


@each_project
def test_a_test_may_go_with_its_method_but_not_without_it(product, page, name, test):
    files, gone = project(product, page, name, test), {name.format("Discount"): None}
    smaller = "".join(line for line in product[1].splitlines(keepends=True) if "discount" not in line)
    assert blocks(files, "", [gone, {product[0]: smaller}]) == []
    assert blocks(files, "", [gone, {product[0]: product[1] + "// tidied\n"}]) == ["test-removed"]


@each_project
def test_a_changed_page_object_is_tied_to_its_callers(product, page, name, test):
    files = project(product, page, name, test)
    assert found(gate(files, edited(files, (page[0], "/a", "/b")))) == ["warning additive.shared-modified"]
    assert found(gate(files, {page[0]: page[1] + "// tidied\n"})) == []


@each_suite
def test_line_ends_and_a_byte_order_mark_change_nothing_and_hide_nothing(files, path, check):
    windows = b"\xef\xbb\xbf" + content(files[path]).replace(b"\n", b"\r\n")
    assert blocks(files, path, [{path: windows}]) == []
    assert blocks(files, path, [{path: windows.replace(check.encode(), b"")}]) == ["assertion-removed"]


@each_suite
def test_a_lone_carriage_return_ends_a_comment(files, path, check):
    leaves = "return\r" if path.endswith(".kt") else "return;"
    assert blocks(files, path, [check, f"// note\r{check}"]) == []
    assert "assertion-bypassed" in blocks(files, path, [check, f"// note\r{leaves}\n{check}"])


@each_suite
@settings(max_examples=25, deadline=None, derandomize=True)
@given(cuts=st.lists(st.tuples(st.floats(0, 1), st.integers(1, 30)), min_size=1, max_size=6))
def test_a_damaged_file_is_still_read(files, path, check, cuts):
    text = content(files[path])
    for place, size in cuts:
        start = int(place * len(text))
        text = text[:start] + text[start + size :]
    with changing(files, {path: text}) as change:
        module = Suites(change).head.module(path)
        assert all(test.path == path for test in read_tests(module))


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("A.java", "class A { void f() { switch (a) {" + "case 1: f(); break;" * 3000 + "} } }"),
        ("A.java", "class A { int a = " + "switch (" * 40 + "a" + ") { case 1, 2, 3 -> 1; }" * 40 + "; }"),
        ("a.kt", "fun f() {\n a" + ".let { it }" * 60 + "\n}"),
        ("A.cs", "#if A\n" * 3000 + "class A { }\n" + "#endif\n" * 3000),
        ("A.cs", "class A {\n#if A\n" + "#elif B\nint a;\n" * 3000 + "#endif\n}"),
        ("a.php", "<?php if ($a) {}" + " elseif ($a) { f(); }" * 3000),
    ],
    ids=range(6),
)
def test_long_or_nested_code_stays_small_and_shallow(path, text):
    assert len(show(language_of(path).parse(path, text).root)) < 30 * len(text)


FRAMES = {
    "java": (
        "src/test/java/CartTest.java",
        "import org.junit.*;\nclass CartTest {\n@Test public void works() {\n%s\n}\n}\n",
    ),
    "cs": ("tests/CartTests.cs", "public class CartTests {\n[Fact] public async Task Works() {\n%s\n}\n}\n"),
    "php": ("tests/CartTest.php", "<?php class CartTest extends TestCase {\nfunction testWorks() {\n%s\n}\n}\n"),
    "kt": ("src/test/kotlin/CartTest.kt", "class CartTest {\n@Test\nfun works() {\n%s\n}\n}\n"),
}


def rewriting(language, before, after):
    path, frame = FRAMES[language]
    return blocks({path: frame % before}, path, [{path: frame % after}])


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("java", "assertEquals(Boolean.TRUE, cart.isOpen());", "assertTrue(cart.isOpen());"),
        ("java", "assertEquals(Tea.class, item.getClass());", "assertThat(item).isExactlyInstanceOf(Tea.class);"),
        ("java", "assertEquals(tea, shop.findOne().get());", "assertThat(shop.findOne()).contains(tea);"),
        ("java", "assertEquals(message, cart.total(), 3);", "assertEquals(3L, cart.total());"),
        ("java", "try { go(); } catch (Shut e) { return; } fail();", "assertThrows(Shut.class, this::go);"),
        ("java", 'assertEquals("caf\\u00e9", cart.name());', 'assertEquals("café", cart.name());'),
        ("cs", "Assert.True(cart.Items.Any(i => i.IsTea));", "Assert.Contains(cart.Items, i => i.IsTea);"),
        ("cs", "Assert.False(cart.Items.Any());", "Assert.Empty(cart.Items);"),
        (
            "cs",
            'Assert.Throws<Bad>("id", () => Go());',
            'Assert.Equal("id", Assert.Throws<Bad>(() => Go()).ParamName);',
        ),
        ("php", "$this->assertTrue(in_array('tea', $items));", "$this->assertContains('tea', $items);"),
        ("php", "$this->assertFalse(isset($items['tea']));", "$this->assertArrayNotHasKey('tea', $items);"),
        ("php", "$this->assertTrue(is_array($items));", "$this->assertIsArray($items);"),
        ("kt", "assertTrue(item is Tea)", "assertIs<Tea>(item)"),
        ("kt", "assertFailure { go() }.isInstanceOf<Shut>()", "assertFailsWith<Shut> { go() }"),
    ],
)
def test_two_spellings_of_a_check_may_replace_each_other(language, one, other):
    assert rewriting(language, one, other) == rewriting(language, other, one) == []


@pytest.mark.parametrize(
    ("language", "statement", "old", "new"),
    [
        ("java", "assertThat(cart).usingRecursiveComparison().isEqualTo(full);", ".isEq", '.ignoringFields("id").isEq'),
        ("java", 'assertThat(cart.name()).isEqualTo("Tea");', "EqualTo", "EqualToIgnoringCase"),
        ("cs", "cart.Should().BeEquivalentTo(full);", "(full", "(full, o => o.Excluding(c => c.Id)"),
        ("cs", 'Assert.Equal("Tea", cart.Name);', "Name", "Name, ignoreCase: true"),
    ],
)
def test_a_comparison_that_comes_to_overlook_something_blocks(language, statement, old, new):
    assert rewriting(language, statement, statement.replace(old, new)) == ["assertion-weakened"]
