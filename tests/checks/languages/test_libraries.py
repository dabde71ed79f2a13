"""One small suite for each of the less common libraries of Java, Kotlin, C# and PHP."""

import pytest

from checks.suite.suites import Suites
from tests.checks.languages.rows import blocks
from tests.repo import changing
from tests.suites import read_tests

SUITES = {
    "spek": (
        "src/test/kotlin/CartSpec.kt",
        """
        import org.spekframework.spek2.Spek
        object CartSpec : Spek({
            describe("a cart") {
                val cart by memoized { Cart() }
                it("sums") {
                    assertEquals(3, cart.total)
                }
            }
        })
        """,
    ),
    "fakeiteasy": (
        "tests/CartTests.cs",
        """
        public class CartTests
        {
            [Fact]
            public void Saves()
            {
                var store = A.Fake<IStore>();
                new Cart(store).Save();
                A.CallTo(() => store.Put("cart")).MustHaveHappenedOnceExactly();
                A.CallTo(() => store.Drop()).MustNotHaveHappened();
            }
        }
        """,
    ),
    "mockery": (
        "tests/CartTest.php",
        """
        <?php
        class CartTest extends TestCase
        {
            public function testSaves(): void
            {
                $store = Mockery::mock(Store::class);
                $store->shouldReceive('put')->once()->with('cart');
                $store->shouldNotReceive('drop');
                (new Cart($store))->save();
            }
        }
        """,
    ),
    "playwright-java": (
        "src/test/java/CartTest.java",
        """
        import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
        class CartTest {
            @Test
            void sums() {
                page.navigate("/cart");
                assertThat(page.locator("#total")).hasText("3 items");
                assertThat(page.locator("#error")).not().isVisible();
            }
        }
        """,
    ),
    "playwright-c#": (
        "tests/CartTests.cs",
        """
        public class CartTests : PageTest
        {
            [Test]
            public async Task Sums()
            {
                await Page.GotoAsync("/cart");
                await Expect(Page.Locator("#total")).ToHaveTextAsync("3 items");
                await Expect(Page.Locator("#error")).Not.ToBeVisibleAsync();
            }
        }
        """,
    ),
    "allure": (
        "src/test/java/CartTest.java",
        """
        @Tag("shop")
        class CartTest {
            @Test @Tags({@Tag("smoke"), @Tag("quick")}) @TmsLink("C12")
            void sums() {
                seeTotal(3);
                Allure.step("See the tax", () -> { assertEquals(1, cart.tax()); });
            }

            @Step("See the total")
            void seeTotal(int total) { assertEquals(total, cart.total()); }
        }
        """,
    ),
}
EDITS = [
    ("spek", 'it("sums")', 'xit("sums")', "skip-added"),
    ("spek", '("a cart")', '("a cart", skip = Skip.Yes("later"))', "skip-added"),
    ("spek", "assertEquals(3, cart.total)", "assertNotNull(cart.total)", "assertion-weakened"),
    ("spek", 'describe("a cart")', 'context("any cart")', None),
    ("fakeiteasy", "HappenedOnceExactly()", "Happened()", "assertion-weakened"),
    ("fakeiteasy", "A.CallTo(() => store.Drop()).MustNotHaveHappened();", "", "assertion-removed"),
    ("fakeiteasy", "HappenedOnceExactly()", "Happened(1, Times.Exactly)", None),
    ("fakeiteasy", "HappenedOnceExactly()", "Happened(1, Times.OrMore)", "assertion-weakened"),
    ("fakeiteasy", 'Put("cart")', "Put(A<string>.Ignored)", "assertion-weakened"),
    ("mockery", "->once()", "", "assertion-removed"),
    ("mockery", "->once()", "->atLeast()->once()", "assertion-weakened"),
    ("mockery", "with('cart')", "with(Mockery::any())", "assertion-weakened"),
    ("mockery", "$store->shouldNotReceive('drop');", "", "assertion-removed"),
    ("mockery", "->once()->with('cart')", "->with('cart')->times(1)", None),
    ("mockery", "shouldNotReceive('drop')", "shouldReceive('drop')->never()", None),
    ("playwright-java", 'hasText("3 items")', "isVisible()", "assertion-weakened"),
    ("playwright-java", 'hasText("3 items")', 'containsText("3")', "assertion-weakened"),
    ("playwright-java", "not().isVisible()", "isHidden()", None),
    ("playwright-c#", 'ToHaveTextAsync("3 items")', "ToBeVisibleAsync()", "assertion-weakened"),
    ("playwright-c#", 'ToHaveTextAsync("3 items")', 'ToContainTextAsync("3")', "assertion-weakened"),
    ("playwright-c#", "Not.ToBeVisibleAsync()", "ToBeHiddenAsync()", None),
    ("allure", "assertEquals(total, cart.total());", "", "assertion-removed"),
    ("allure", "seeTotal(3);", "assertEquals(3, cart.total());", None),
    ("allure", '@Tag("quick")', '@Tag("fast")', None),
]


@pytest.mark.parametrize(("suite", "old", "new", "rule"), EDITS)
def test_an_edit_blocks_only_if_it_weakens(suite, old, new, rule):
    path, text = SUITES[suite]
    assert blocks({path: text}, path, (old, new)) == ([rule] if rule else [])


def test_tags_and_the_titles_of_steps_are_read():
    path, text = SUITES["allure"]
    with changing({}, {path: text}) as change:
        (test,) = read_tests(Suites(change).head.module(path))
    assert set(test.tags) == {"shop", "smoke", "quick", "C12"}
    assert [check.step for check in test.checks] == ["See the total", "See the tax"]
