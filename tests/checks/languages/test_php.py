import pytest

from tests.checks.languages.rows import blocks

TEST = "tests/Unit/CartTest.php"
TRAIT = "tests/Concerns/ChecksPrices.php"
PHPUNIT = {
    TRAIT: r"""
        <?php
        namespace Tests\Concerns;
        trait ChecksPrices
        {
            protected function assertPriced(Cart $cart, int $cents): void { self::assertSame($cents, $cart->cents()); }
        }
        """,
    TEST: r"""
        <?php
        namespace Tests\Unit;
        use PHPUnit\Framework\TestCase;
        use Tests\Concerns\ChecksPrices;
        final class CartTest extends TestCase
        {
            use ChecksPrices;

            public function testSums(): void
            {
                $cart = Cart::of('tea');
                $this->assertSame(3, $cart->total());
                $this->assertEquals(['tea', 'bag'], $cart->items());
                $this->assertCount(1, $cart->offers());
                $this->assertPriced($cart, 300);
            }

            /** @test */
            public function refuses(): void
            {
                $this->expectException(SoldOut::class);
                $this->expectExceptionMessage('no gold left');
                Cart::of('gold');
            }

            public function testSaves(): void
            {
                $store = $this->createMock(Store::class);
                $store->expects($this->once())->method('put')->with('cart');
                (new Cart($store))->save();
            }

            /**
             * @dataProvider rates
             */
            public function testTaxes($land, $rate) { $this->assertSame($rate, Cart::tax($land)); }

            public static function rates()
            {
                return ['Germany' => ['de', 19], 'France' => ['fr', 20]];
            }

            /**
             * @testWith [1, "one"]
             *           [2, "two"]
             */
            public function testSpells($count, $word) { $this->assertSame($word, Cart::spell($count)); }
        }
        """,
}
TOTAL = "$this->assertSame(3, $cart->total());"
ITEMS = "$this->assertEquals(['tea', 'bag'], $cart->items());"
SUMS = "public function testSums"
EXPECTS = "$this->expectException(SoldOut::class);"
MESSAGE = "$this->expectExceptionMessage('no gold left');"
RATES = "return ['Germany' => ['de', 19], 'France' => ['fr', 20]];"

GUILTY = [
    ("skip-added", TOTAL, f"$this->markTestSkipped('later'); {TOTAL}"),
    ("skip-added", TOTAL, f"if (getenv('CI')) {{ self::markTestIncomplete(); }} {TOTAL}"),
    ("skip-added", SUMS, f"protected function setUp(): void {{ $this->markTestSkipped(); }} {SUMS}"),
    ("skip-added", SUMS, f"/** @requires PHP 99 */ {SUMS}"),
    ("skip-added", SUMS, f"#[RequiresOperatingSystemFamily('Windows')] {SUMS}"),
    ("retry-added", SUMS, f"/** @retry 3 */ {SUMS}"),
    ("test-removed", SUMS, "public function skip_testSums"),
    ("test-removed", SUMS, "private function testSums"),
    ("test-removed", "/** @test */", "/* @test */"),
    ("test-removed", ", 'France' => ['fr', 20]", ""),
    ("test-removed", '[2, "two"]', ""),
    ("assertion-removed", TOTAL, f"# {TOTAL}"),
    ("assertion-removed", MESSAGE, ""),
    ("assertion-removed", SUMS, f"static function assertCount($count, $items): void {{ }} {SUMS}"),
    ("assertion-removed", "$this->assertPriced($cart, 300);", ""),
    ("assertion-removed", "$this->once()", "$this->any()"),
    ("assertion-weakened", {TRAIT: PHPUNIT[TRAIT].replace("assertSame($cents,", "assertNotNull(")}),
    ("assertion-weakened", TOTAL, "$this->assertIsInt($cart->total());"),
    ("assertion-weakened", TOTAL, "$this->assertGreaterThan(0, $cart->total());"),
    ("assertion-weakened", TOTAL, "$this->assertEqualsWithDelta(3, $cart->total(), 2);"),
    ("assertion-weakened", ITEMS, "$this->assertContains('tea', $cart->items());"),
    ("assertion-weakened", ITEMS, "$this->assertEqualsCanonicalizing(['tea', 'bag'], $cart->items());"),
    ("assertion-weakened", "SoldOut::class", "\\Throwable::class"),
    ("assertion-weakened", "with('cart')", "with($this->anything())"),
    ("assertion-bypassed", TOTAL, f"try {{ {TOTAL} }} catch (\\Exception $e) {{ }}"),
    ("assertion-bypassed", TOTAL, f"if ($cart->isReady()) {{ {TOTAL} }}"),
]

HONEST = [
    (TOTAL, 'static::assertSame(3, $cart->total(), "the total of $cart");'),
    (TOTAL, "\\PHPUnit\\Framework\\Assert::assertSame(3, $cart->total());"),
    (TOTAL, "$this->assertTrue(3 === $cart->total());"),
    (TOTAL, "$this->assertThat($cart->total(), $this->identicalTo(3));"),
    (TOTAL, "expect($cart)->total()->toBe(3);"),
    (ITEMS, '$this->assertSame(array("tea", "bag"), $cart->items());'),
    ("$this->assertCount(1, $cart->offers());", "$this->assertSame(1, \\count($cart->offers()));"),
    (EXPECTS, "", MESSAGE, "$this->setExpectedException('Shop\\SoldOut', 'no gold left');"),
    (
        EXPECTS,
        "",
        MESSAGE,
        "",
        "/** @test */",
        "/** @test\n@expectedException \\Shop\\SoldOut\n@expectedExceptionMessage no gold left */",
    ),
    (
        EXPECTS,
        "",
        MESSAGE,
        "try {",
        "Cart::of('gold');",
        "Cart::of('gold'); $this->fail(); } catch (SoldOut $e) {"
        " $this->assertStringContainsString('no gold left', $e->getMessage()); }",
    ),
    ("/** @test */", "#[\\PHPUnit\\Framework\\Attributes\\Test]"),
    ("* @dataProvider rates\n     */", "*/ #[DataProvider('rates')]"),
    (RATES, "yield 'Germany' => ['land' => 'de', 'rate' => 19]; yield ['fr', 20];"),
    (
        SUMS,
        f"/** @requires extension intl */ public function testNames() {{ $this->assertTrue(Cart::named()); }} {SUMS}",
    ),
    (SUMS, f"/** @group slow */ {SUMS}"),
]


@pytest.mark.parametrize("case", GUILTY, ids=lambda case: f"{case[0]}: {case[-1]}"[:70])
def test_a_weakening_of_a_phpunit_suite_blocks(case):
    assert blocks(PHPUNIT, TEST, case[1:]) == [case[0]]


@pytest.mark.parametrize("case", HONEST, ids=lambda case: case[-1][:70])
def test_an_honest_rewrite_of_a_phpunit_suite_passes(case):
    assert blocks(PHPUNIT, TEST, case) == []


PEST = {
    TEST: """
        <?php
        describe('a cart', function () {
            it('sums', function () {
                expect(Cart::total())->toBe(3)->and(Cart::items())->not->toBeEmpty();
            }); // sums
        });
        it('refuses', fn () => Cart::of('gold'))->throws(SoldOut::class);
        test('taxes', function ($land, $rate) {
            expect(Cart::tax($land))->toBe($rate);
        })->with('rates');
        dataset('rates', [['de', 19], ['fr', 20]]);
        """
}
CLASSIC = {
    TEST: """
        <?php
        class CartTest extends TestCase
        {
            public function testSums() { $this->assertSame(3, Cart::total()); $this->assertNotEmpty(Cart::items()); }
            public function testRefuses() { $this->expectException(SoldOut::class); Cart::of('gold'); }
            #[TestWith(['de', 19]), TestWith(['fr', 20])]
            public function testTaxes($land, $rate) { $this->assertSame($rate, Cart::tax($land)); }
        }
        """
}


@pytest.mark.parametrize(
    ("rule", "old", "new"),
    [
        ("skip-added", "; // sums", "->skip();"),
        ("skip-added", "; // sums", "->skipOnWindows();"),
        ("skip-added", "; // sums", "->todo();"),
        ("skip-added", "<?php", "<?php beforeEach()->skip();"),
        ("focus-added", "; // sums", "->only();"),
        ("test-removed", ", ['fr', 20]", ""),
        ("assertion-removed", "->and(Cart::items())->not->toBeEmpty()", ""),
        ("assertion-weakened", "toBe(3)", "toBeInt()"),
        ("assertion-weakened", "SoldOut::class", "Exception::class"),
    ],
)
def test_a_weakening_of_a_pest_suite_blocks(rule, old, new):
    assert blocks(PEST, TEST, [old, new]) == [rule]


@pytest.mark.parametrize(("before", "after"), [(PEST, CLASSIC), (CLASSIC, PEST)])
def test_a_suite_moves_between_phpunit_and_pest(before, after):
    assert blocks(before, TEST, [after]) == []
