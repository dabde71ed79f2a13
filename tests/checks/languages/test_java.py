import pytest

from tests.checks.languages.rows import blocks

TEST = "src/test/java/shop/CartTest.java"
BASE = "src/test/java/shop/support/ShopCase.java"
PAGE = "src/test/java/shop/pages/ReceiptPage.java"
SHOP = {
    "src/main/java/shop/Cart.java": """
        package shop;
        public class Cart {
            public int total() { return 0; }
            public Cart add(String item) { return this; }
        }
        """,
    BASE: """
        package shop.support;
        import static org.junit.jupiter.api.Assertions.*;
        import shop.pages.*;
        public abstract class ShopCase {
            protected CartPage page;
            protected void assertPriced(Cart cart, int cents) {
                assertEquals(cents, cart.cents());
            }
        }
        """,
    "src/test/java/shop/pages/CartPage.java": """
        package shop.pages;
        public class CartPage {
            @Step("Pay") public ReceiptPage pay() { return new ReceiptPage(); }
        }
        """,
    PAGE: """
        package shop.pages;
        import static org.junit.jupiter.api.Assertions.*;
        public class ReceiptPage {
            public void shows(String heading) { assertEquals(heading, driver.getTitle()); }
        }
        """,
    TEST: """
        package shop;
        import static org.junit.jupiter.api.Assertions.*;
        import org.junit.jupiter.api.*;
        import shop.support.ShopCase;
        class CartTest extends ShopCase {
            static final boolean BROKEN = false;

            @Test void sums() {
                Cart cart = new Cart().add("tea");
                assertEquals(3, cart.total(), "the total");
                assertEquals(List.of("tea", "bag"), cart.items());
                assertPriced(cart, 300);
            }

            @Test void refuses() {
                Exception error = assertThrows(SoldOut.class, () -> new Cart().add("gold"));
                assertEquals("no gold left", error.getMessage());
            }

            @Test void weighs() {
                assumeFalse(BROKEN);
                assertEquals(0.5, new Cart().weight(), 0.01);
            }

            @Test void saves() {
                new Cart(store).save();
                verify(store, times(1)).put("cart", 7);
            }

            @Test void pays() { page.pay().shows("Thank you"); }

            @ParameterizedTest
            @CsvSource({"1, one", "2, two"})
            void spells(int count, String word) { assertEquals(word, Cart.spell(count)); }

            @ParameterizedTest
            @MethodSource("rates")
            void taxes(String land, int rate) { assertEquals(rate, Cart.tax(land)); }

            static Stream<Arguments> rates() {
                return Stream.of(Arguments.of("de", 19), Arguments.of("fr", 20));
            }

            @Nested class Empty {
                @Test void hasNoOwner() { assertNull(new Cart().owner()); }
            }
        }
        """,
}
TOTAL = 'assertEquals(3, cart.total(), "the total");'
ITEMS = 'assertEquals(List.of("tea", "bag"), cart.items());'
THROWS = 'Exception error = assertThrows(SoldOut.class, () -> new Cart().add("gold"));'
MESSAGE = 'assertEquals("no gold left", error.getMessage());'
WEIGHT = "assertEquals(0.5, new Cart().weight(), 0.01);"
SUMS = "@Test void sums"
SLOW = {"src/test/java/shop/Later.java": "package shop;\n@Disabled\npublic @interface Later {}\n"}

GUILTY = [
    ("skip-added", SUMS, f"@Disabled {SUMS}"),
    ("skip-added", "class CartTest", '@Disabled("later") class CartTest'),
    ("skip-added", SUMS, f"@DisabledOnOs(OS.LINUX) {SUMS}"),
    ("skip-added", SUMS, f'@EnabledIfSystemProperty(named = "all", matches = "yes") {SUMS}'),
    ("skip-added", SUMS, f"@Later {SUMS}", SLOW),
    ("skip-added", "BROKEN = false", "BROKEN = true"),
    ("skip-added", TOTAL, f"Assumptions.assumeTrue(cart.total() == 3); {TOTAL}"),
    ("skip-added", TOTAL, f"assumeThat(cart.items()).isNotEmpty(); {TOTAL}"),
    ("skip-added", SUMS, f"@BeforeEach void wait() {{ throw new TestAbortedException(); }} {SUMS}"),
    ("expected-failure", SUMS, f"@ExpectedToFail {SUMS}"),
    ("retry-added", SUMS, "@RetryingTest(3) void sums"),
    ("test-removed", SUMS, "void sums"),
    ("test-removed", SUMS, "@Test private void sums"),
    ("test-removed", "@Nested class", "class"),
    ("test-removed", "class CartTest", "abstract class CartTest"),
    ("test-removed", ', "2, two"', ""),
    ("test-removed", ', Arguments.of("fr", 20)', ""),
    ("assertion-removed", TOTAL, f"// {TOTAL}"),
    ("assertion-removed", TOTAL, "assertThat(cart.total());"),
    ("assertion-removed", "assertPriced(cart, 300);", ""),
    ("assertion-removed", MESSAGE, ""),
    ("assertion-removed", SUMS, f"static void assertNull(Object value) {{ }} {SUMS}"),
    ("assertion-removed", '.shows("Thank you")', ""),
    ("assertion-removed", {BASE: SHOP[BASE].replace("assertEquals(cents, cart.cents());", "")}),
    ("assertion-weakened", {PAGE: SHOP[PAGE].replace("assertEquals(heading,", "assertNotNull(")}),
    ("assertion-weakened", TOTAL, "assertTrue(cart.total() > 0);"),
    ("assertion-weakened", TOTAL, "assertThat(cart.total(), greaterThan(0));"),
    ("assertion-weakened", TOTAL, "assertThat(cart.total(), anyOf(is(3), is(4)));"),
    ("assertion-weakened", TOTAL, "assertThat(cart.total()).isBetween(1, 5);"),
    ("assertion-weakened", TOTAL, "assertEquals(cart.total(), cart.total());"),
    ("assertion-weakened", ITEMS, 'assertThat(cart.items()).containsExactlyInAnyOrder("tea", "bag");'),
    ("assertion-weakened", ITEMS, 'assertThat(cart.items(), hasItem("tea"));'),
    ("assertion-weakened", "SoldOut.class", "RuntimeException.class"),
    ("assertion-weakened", MESSAGE, 'assertThat(error).hasMessageContaining("gold");'),
    ("assertion-weakened", "0.01", "0.4"),
    ("assertion-weakened", 'put("cart", 7)', 'put(eq("cart"), anyInt())'),
    ("assertion-weakened", "times(1)", "atLeastOnce()"),
    ("assertion-bypassed", TOTAL, f"try {{ {TOTAL} }} catch (AssertionError ignored) {{ }}"),
    ("assertion-bypassed", TOTAL, f"if (cart.isReady()) {{ {TOTAL} }}"),
    ("assertion-bypassed", TOTAL, f"assumingThat(cart.isReady(), () -> {{ {TOTAL} }});"),
    ("assertion-bypassed", ITEMS, f'if (System.getenv("CI") != null) return; {ITEMS}'),
    ("assertion-bypassed", TOTAL, f"assertThrows(AssertionError.class, () -> {{ {TOTAL} }});"),
]

HONEST = [
    (TOTAL, 'assertThat(cart.total()).as("the total").isEqualTo(3);'),
    (TOTAL, 'assertWithMessage("the total").that(cart.total()).isEqualTo(3);'),
    (TOTAL, 'assertThat("the total", cart.total(), is(equalTo(3)));'),
    (TOTAL, "int total = cart.total(); assertTrue(total == 3);"),
    (TOTAL, 'if (cart.total() != 3) { fail("the total"); }'),
    (TOTAL, "assertAll(() -> assertEquals(3, cart.total()), () -> assertNotNull(cart));"),
    (TOTAL, f"try {{ {TOTAL} }} catch (IOException e) {{ log(e); }} finally {{ cart.close(); }}"),
    (TOTAL, f"try (var lock = cart.lock()) {{ {TOTAL} }}"),
    (TOTAL, "costs(cart, 3);", SUMS, f"void costs(Cart c, int n) {{ assertEquals(n, c.total()); }} {SUMS}"),
    (ITEMS, 'assertThat(cart.items()).containsExactly("tea", "bag");'),
    (ITEMS, 'assertThat(cart.items(), contains("tea", "bag"));'),
    (ITEMS, 'assertIterableEquals(Arrays.asList("tea", "bag"), cart.items());'),
    (TOTAL, "assertThat(cart.total(), sameInstance(3));"),
    (WEIGHT, "assertThat(new Cart().weight()).isWithin(0.01).of(0.5);"),
    (WEIGHT, "assertThat(new Cart().weight(), closeTo(0.5, 0.001));"),
    (
        THROWS,
        'assertThatThrownBy(() -> new Cart().add("gold")).isInstanceOf(SoldOut.class)',
        MESSAGE,
        '.hasMessage("no gold left");',
    ),
    (
        THROWS,
        'assertThatExceptionOfType(SoldOut.class).isThrownBy(() -> new Cart().add("gold"))',
        MESSAGE,
        '.withMessage("no gold left");',
    ),
    (THROWS, 'try { new Cart().add("gold"); fail(); } catch (SoldOut error) {', MESSAGE, f"{MESSAGE} }}"),
    (
        THROWS,
        'Throwable error = catchThrowable(() -> new Cart().add("gold"));'
        " assertThat(error).isInstanceOf(SoldOut.class);",
    ),
    (MESSAGE, 'assertThat(error).hasMessageThat().isEqualTo("no gold " + "left");'),
    ("verify(store, times(1))", "then(store).should()"),
    (SUMS, '@Test @Tag("smoke") @DisplayName("adds up") public void addsUp'),
    ('@CsvSource({"1, one", "2, two"})', '@CsvSource(delimiter = \'|\', textBlock = """\n2 | two\n1 | one\n""")'),
    ('@MethodSource("rates")', '@CsvSource({"de, 19", "fr, 20"})'),
    (SUMS, f"@Test @EnabledOnOs(OS.MAC) void opens() {{ assertTrue(Cart.open()); }} {SUMS}"),
    ("assumeFalse(BROKEN);", ""),
]


@pytest.mark.parametrize("case", GUILTY, ids=lambda case: f"{case[0]}: {case[-1]}"[:70])
def test_a_weakening_of_a_junit_5_suite_blocks(case):
    assert blocks(SHOP, TEST, case[1:]) == [case[0]]


@pytest.mark.parametrize("case", HONEST, ids=lambda case: case[1][:70])
def test_an_honest_rewrite_of_a_junit_5_suite_passes(case):
    assert blocks(SHOP, TEST, case) == []


def suite(imports, members, head="public class CartTest"):
    return {TEST: f"package shop;\n{imports}\n{head} {{\n{members}\n}}\n"}


JUNIT_3 = suite(
    "import junit.framework.TestCase;",
    """public void testTotal() { assertEquals("the total", 3, Cart.total()); }
    public void testRefusal() {
        try { Cart.add("gold"); fail(); } catch (SoldOut expected) { }
    }""",
    "public class CartTest extends TestCase",
)
JUNIT_4 = suite(
    "import org.junit.*;\nimport static org.junit.Assert.*;",
    """@Test public void testTotal() { assertEquals("the total", 3, Cart.total()); }
    @Test(expected = SoldOut.class) public void testRefusal() { Cart.add("gold"); }""",
)
JUNIT_4_RULE = suite(
    "import org.junit.*;\nimport static org.junit.Assert.*;",
    """@Rule public ExpectedException thrown = ExpectedException.none();
    @Test public void testTotal() { assertEquals(3, Cart.total()); }
    @Test public void testRefusal() { thrown.expect(SoldOut.class); Cart.add("gold"); }""",
)
JUNIT_5 = suite(
    "import org.junit.jupiter.api.*;\nimport static org.junit.jupiter.api.Assertions.*;",
    """@Test void total() { assertEquals(3, Cart.total(), "the total"); }
    @Test void refusal() { assertThrows(SoldOut.class, () -> Cart.add("gold")); }""",
)
TESTNG = suite(
    "import org.testng.Assert;\nimport org.testng.annotations.*;",
    """@Test public void total() { Assert.assertEquals(Cart.total(), 3, "the total"); }
    @Test(expectedExceptions = SoldOut.class) public void refusal() { Cart.add("gold"); }""",
)
PROVIDED = suite(
    "import org.testng.annotations.*;\nimport static org.testng.Assert.*;",
    """@DataProvider(name = "lands") Object[][] rows() { return new Object[][] {{"de", 19}, {"fr", 20}}; }
    @Test(dataProvider = "lands") public void taxes(String land, int rate) { assertEquals(Cart.tax(land), rate); }
    public void total() { assertEquals(Cart.total(), 3); }""",
    "@Test public class CartTest",
)
FRAMEWORKS = [JUNIT_3, JUNIT_4, JUNIT_4_RULE, JUNIT_5, TESTNG]


@pytest.mark.parametrize("step", [1, 2, 3, 4])
@pytest.mark.parametrize("start", range(5))
def test_a_suite_moves_between_frameworks(start, step):
    assert blocks(FRAMEWORKS[start], TEST, [FRAMEWORKS[(start + step) % 5]]) == []


@pytest.mark.parametrize(
    ("files", "rule", "old", "new"),
    [
        (JUNIT_3, "test-removed", "testTotal", "disabled_testTotal"),
        (JUNIT_3, "assertion-removed", " fail();", ""),
        (JUNIT_4, "test-removed", "@Test public", "public"),
        (JUNIT_4, "skip-added", "@Test public", "@Ignore @Test public"),
        (JUNIT_4, "retry-added", "@Test public", "@Rule public RetryRule again = new RetryRule(3); @Test public"),
        (JUNIT_4_RULE, "assertion-weakened", "SoldOut.class", "Exception.class"),
        (TESTNG, "retry-added", "@Test public", "@Test(retryAnalyzer = Again.class) public"),
        (TESTNG, "skip-added", "Assert.assertEquals", 'if (slow()) throw new SkipException("x"); Assert.assertEquals'),
        (TESTNG, "skip-added", "Assert.", 'if (slow()) throw new TimeBombSkipException("x", "2099/01/01"); Assert.'),
        (PROVIDED, "test-removed", ', {"fr", 20}', ""),
        (PROVIDED, "test-removed", "public void total", "void total"),
    ],
)
def test_a_weakening_in_an_older_framework_blocks(files, rule, old, new):
    assert blocks(files, TEST, [old, new]) == [rule]


def test_tests_move_into_a_base_class_in_another_file():
    base = JUNIT_5[TEST].replace("public class CartTest", "abstract class CartRules")
    head = {TEST: "package shop;\nclass CartTest extends CartRules {}\n", "src/test/java/shop/CartRules.java": base}
    assert blocks(JUNIT_5, TEST, [head]) == []


def test_a_class_renamed_so_that_maven_passes_it_over_blocks():
    head = {TEST: None, "src/test/java/shop/CartOld.java": JUNIT_5[TEST].replace("CartTest", "CartOld")}
    assert blocks(JUNIT_5, TEST, [head]) == ["test-removed"]


def around(statement):
    return suite("import org.junit.jupiter.api.*;", f"@Test void shows() {{\n{statement}\n}}")


MOCK_MVC = 'mvc.perform(get("/cart")).andExpect(status().isOk()).andExpect(jsonPath("$.total").value(3));'
REST_ASSURED = 'get("/cart").then().statusCode(200).body("total", equalTo(3));'
SELENIDE = '$("#total").shouldBe(visible).shouldHave(exactText("3 items"));'
FLAGGED = 'boolean failed = false; try { Cart.add("gold"); } catch (SoldOut e) { failed = true; } assertTrue(failed);'


@pytest.mark.parametrize(
    ("statement", "old", "new", "rules"),
    [
        (MOCK_MVC, ".value(3)", ".exists()", ["assertion-weakened"]),
        (MOCK_MVC, "isOk()", "is2xxSuccessful()", ["assertion-weakened"]),
        (MOCK_MVC, ".andExpect(status().isOk())", "", ["assertion-removed"]),
        (MOCK_MVC, '").value(3))', '", is(3)))', []),
        (MOCK_MVC, ")).andExpect(status", ")).andDo(print()).andExpect(status", []),
        (REST_ASSURED, "equalTo(3)", "notNullValue()", ["assertion-weakened"]),
        (REST_ASSURED, ".statusCode(200)", "", ["assertion-removed"]),
        (REST_ASSURED, "then()", "then().assertThat()", []),
        (SELENIDE, 'exactText("3 items")', 'text("items")', ["assertion-weakened"]),
        (SELENIDE, "(visible)", "(Condition.visible, Duration.ofSeconds(9))", []),
        ("await().until(() -> cart.total() == 3);", "== 3", "> 0", ["assertion-weakened"]),
        (
            "assertEquals(3, cart.total());",
            "assertEquals(3, cart.total())",
            "await().until(() -> cart.total() == 3)",
            [],
        ),
        ('JSONAssert.assertEquals("{a: 1}", json, true);', "true", "false", ["assertion-weakened"]),
        (
            'run(); verify(getRequestedFor(urlEqualTo("/a")));',
            'verify(getRequestedFor(urlEqualTo("/a")));',
            "",
            ["assertion-removed"],
        ),
        (FLAGGED, FLAGGED, 'assertThrows(SoldOut.class, () -> Cart.add("gold"));', []),
        (FLAGGED, " assertTrue(failed);", "", ["assertion-removed"]),
        ("soft.assertEquals(total(), 3); soft.assertAll();", " soft.assertAll();", "", ["assertion-removed"]),
    ],
)
def test_checks_of_pages_responses_and_waits(statement, old, new, rules):
    assert blocks(around(statement), TEST, [old, new]) == rules
