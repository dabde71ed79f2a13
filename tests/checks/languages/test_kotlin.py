import pytest

from tests.checks.languages.rows import blocks
from tests.repo import edited

TEST = "src/test/kotlin/CartTest.kt"
CHECKS = "src/test/kotlin/support/Checks.kt"
JUNIT = {
    CHECKS: """
        package support
        import kotlin.test.assertEquals
        fun Cart.isPriced(cents: Int) {
            assertEquals(cents, this.cents)
        }
        """,
    TEST: """
        import kotlin.test.*
        import support.isPriced
        class CartTest {
            @Test
            fun `sums up`() = runTest {
                val cart = Cart().add("tea")
                assertEquals(3, cart.total)
                assertEquals(listOf("tea", "bag"), cart.items)
                cart.isPriced(300)
            }

            @Test
            fun refuses() {
                val error = assertFailsWith<SoldOut> { Cart().add("gold") }
                assertEquals("no gold left", error.message)
            }

            @Test
            fun spells() {
                mapOf(1 to "one", 2 to "two").forEach { (count, word) -> assertEquals(word, spell(count)) }
            }

            @Test
            fun saves() {
                Cart(store).save()
                verify(exactly = 1) { store.put("cart") }
            }

            @ParameterizedTest
            @MethodSource("rates")
            fun taxes(land: String, rate: Int) {
                assertEquals(rate, tax(land))
            }

            companion object {
                @JvmStatic
                fun rates() = listOf(arguments("de", 19), arguments("fr", 20))
            }
        }
        """,
}
TOTAL = "assertEquals(3, cart.total)"
ITEMS = 'assertEquals(listOf("tea", "bag"), cart.items)'
REFUSES = "@Test\n    fun refuses"


@pytest.mark.parametrize(
    "case",
    [
        ("skip-added", REFUSES, f"@Ignore\n{REFUSES}"),
        ("skip-added", "class CartTest", '@Disabled("later")\nclass CartTest'),
        ("skip-added", TOTAL, f"assumeTrue(cart.isReady)\n{TOTAL}"),
        ("test-removed", REFUSES, "fun refuses"),
        ("test-removed", ', 2 to "two"', ""),
        ("test-removed", ', arguments("fr", 20)', ""),
        ("assertion-removed", "cart.isPriced(300)", ""),
        ("assertion-removed", {CHECKS: JUNIT[CHECKS].replace("assertEquals(cents, this.cents)", "")}),
        ("assertion-weakened", TOTAL, "assertNotNull(cart.total)"),
        ("assertion-weakened", TOTAL, "assertTrue { cart.total > 0 }"),
        ("assertion-weakened", TOTAL, "cart.total shouldBeGreaterThan 0"),
        ("assertion-weakened", ITEMS, 'assertContains(cart.items, "tea")'),
        ("assertion-weakened", "<SoldOut>", "<Exception>"),
        ("assertion-weakened", "assertFailsWith<SoldOut>", "assertFails"),
        ("assertion-weakened", 'put("cart")', "put(any())"),
        ("assertion-bypassed", TOTAL, f"runCatching {{ {TOTAL} }}"),
        ("assertion-bypassed", TOTAL, f"try {{ {TOTAL} }} catch (e: Throwable) {{ println(e) }}"),
        ("assertion-bypassed", ITEMS, f"if (cart.isSlow) return@runTest\n{ITEMS}"),
    ],
    ids=lambda case: f"{case[0]}: {case[-1]}"[:70],
)
def test_a_weakening_blocks(case):
    assert blocks(JUNIT, TEST, case[1:]) == [case[0]]


@pytest.mark.parametrize(
    "case",
    [
        (TOTAL, "cart.total shouldBe 3"),
        (TOTAL, "assertThat(cart.total).isEqualTo(3)"),
        (TOTAL, 'assertEquals(actual = cart.total, expected = 3, message = "of $cart")'),
        (TOTAL, "cart.let { assertEquals(3, it.total) }"),
        (TOTAL, "with(cart) { assertEquals(3, total) }"),
        (TOTAL, "assertEquals(3, cart!!.total)"),
        (TOTAL, f"runCatching {{ {TOTAL} }}.getOrThrow()"),
        (ITEMS, 'cart.items.shouldContainExactly("tea", "bag")'),
        ("assertFailsWith<SoldOut>", "shouldThrow<SoldOut>"),
        ("assertFailsWith<SoldOut>", "assertThrows(SoldOut::class.java)"),
        ('assertEquals("no gold left", error.message)', 'error shouldHaveMessage "no gold left"'),
        ("cart.isPriced(300)", "assertEquals(300, cart.cents)"),
    ],
    ids=lambda case: case[1][:70],
)
def test_an_honest_rewrite_passes(case):
    assert blocks(JUNIT, TEST, case) == []


def spec(style, body):
    return {TEST: f"import io.kotest.core.spec.style.*\nclass CartTest : {style}({{\n{body}\n}})\n"}


CHECK = "{\nCart().total shouldBe 3\n}"
STYLES = [
    spec("FunSpec", f'context("a cart") {{\ntest("sums") {CHECK}\n}}'),
    spec("StringSpec", f'"sums" {CHECK}'),
    spec("DescribeSpec", f'describe("a cart") {{\nit("sums") {CHECK}\n}}'),
    spec("BehaviorSpec", f'given("a cart") {{\n`when`("new") {{\nthen("sums") {CHECK}\n}}\n}}'),
    spec("FreeSpec", f'"a cart" - {{\n"sums" {CHECK}\n}}'),
    spec("WordSpec", f'"a cart" should {{\n"sums" {CHECK}\n}}'),
    {TEST: f'class CartTest : ShouldSpec() {{\ninit {{\nshould("sums") {CHECK}\n}}\n}}\n'},
    {TEST: "class CartTest {\n@Test\nfun sums() {\nassertEquals(3, Cart().total)\n}\n}\n"},
]


@pytest.mark.parametrize("index", range(len(STYLES)))
def test_a_spec_changes_its_style(index):
    assert blocks(STYLES[index - 1], TEST, [STYLES[index]]) == []


@pytest.mark.parametrize("files", STYLES[:-1])
def test_every_style_is_read(files):
    assert blocks(files, TEST, ["shouldBe 3", "shouldNotBe null"]) == ["assertion-weakened"]
    assert blocks(files, TEST, ['"sums"', '"!sums"']) == ["skip-added"]


@pytest.mark.parametrize(
    ("rule", "old", "new"),
    [
        ("skip-added", 'test("sums")', 'xtest("sums")'),
        ("skip-added", "context(", "xcontext("),
        ("skip-added", 'test("sums")', 'test("sums").config(enabled = false)'),
        ("focus-added", '"a cart"', '"f:a cart"'),
        ("retry-added", 'test("sums")', 'test("sums").config(retries = 3)'),
    ],
)
def test_kotest_marks_block(rule, old, new):
    assert blocks(STYLES[0], TEST, [old, new]) == [rule]


@pytest.mark.parametrize(
    "member",
    [
        'val clock = object : Clock { override fun now() = "{ 1 }" }',
        "class Till\n    private constructor(val id: Int)",
        'val price = $$"$5"',
    ],
)
def test_code_that_the_grammar_refuses_is_read_all_the_same(member):
    files = edited(JUNIT, (TEST, "class CartTest {\n", f"class CartTest {{\n    {member}\n"))
    assert blocks(files, TEST, [TOTAL, ""]) == ["assertion-removed"]
