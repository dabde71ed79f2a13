import pytest

from tests.checks.languages.rows import blocks

TEST = "tests/Shop.Tests/CartTests.cs"
CHECKS = "tests/Shop.Tests/Support/Checks.cs"
FACT = "tests/Shop.Tests/Support/StoreFactAttribute.cs"
XUNIT = {
    "tests/Shop.Tests/Shop.Tests.csproj": '<Project><PackageReference Include="xunit" /></Project>',
    CHECKS: """
        namespace Shop.Tests;
        public static class Checks
        {
            public static void IsPriced(this Cart cart, int cents) => Assert.Equal(cents, cart.Cents);
        }
        """,
    FACT: """
        public class StoreFactAttribute : FactAttribute
        {
            public StoreFactAttribute(string reason = null)
            {
                Skip = reason;
            }
        }
        """,
    TEST: """
        #define WEIGHTS
        using Xunit;
        namespace Shop.Tests;
        public class CartTests
        {
            [Fact]
            public void Sums()
            {
                var cart = new Cart().Add("tea");
                Assert.Equal(3, cart.Total);
                Assert.Equal(new[] { "tea", "bag" }, cart.Items);
                Assert.Equal(1, cart.Offers.Count);
                cart.IsPriced(300);
            }

            [Fact]
            public async Task Refuses()
            {
                var error = await Assert.ThrowsAsync<SoldOut>(() => new Cart().AddAsync("gold"));
                Assert.Equal("no gold left", error.Message);
                await Assert.ThrowsAsync<Closed>(() => Cart.Reopen());
            }
        #if WEIGHTS
            [Fact]
            public void Weighs() => Assert.Equal(0.5, new Cart().Weight, 3);
        #endif
        #if NET6_0 || NET8_0
            [StoreFact]
            public void Saves()
            {
                new Cart(store.Object).Save();
                store.Verify(s => s.Put("cart"), Times.Once);
            }
        #endif
            [Theory]
            [InlineData(1, "one")]
            [InlineData(2, "two")]
            public void Spells(int count, string word) => Assert.Equal(word, Cart.Spell(count));

            [Theory, MemberData(nameof(Rates))]
            public void Taxes(string land, int rate) => Assert.Equal(rate, Cart.Tax(land));

            public static IEnumerable<object[]> Rates()
            {
                yield return new object[] { "de", 19 };
                yield return new object[] { "fr", 20 };
            }
        }
        """,
}
TOTAL = "Assert.Equal(3, cart.Total);"
ITEMS = 'Assert.Equal(new[] { "tea", "bag" }, cart.Items);'
THROWS = 'var error = await Assert.ThrowsAsync<SoldOut>(() => new Cart().AddAsync("gold"));'
MESSAGE = 'Assert.Equal("no gold left", error.Message);'
SUMS = "[Fact]\n    public void Sums"
FRANCE = 'yield return new object[] { "fr", 20 };'
ONLY_WINDOWS = {
    "tests/Shop.Tests/DeskFact.cs": """
        class DeskFact : FactAttribute
        {
            public DeskFact() { if (!OperatingSystem.IsWindows()) Skip = "needs a desk"; }
        }
        """
}


def flaky(definition):
    return SUMS, SUMS.replace("Fact", "FlakyFact"), {"tests/Shop.Tests/FlakyFactAttribute.cs": definition}


GUILTY = [
    ("skip-added", *flaky('class FlakyFactAttribute : FactAttribute { FlakyFactAttribute() { Skip = "x"; } }')),
    ("retry-added", *flaky('[XunitTestCaseDiscoverer("Again", "Shop")]\nclass FlakyFactAttribute : FactAttribute { }')),
    ("retry-added", *flaky("class FlakyFactAttribute : RetryFactAttribute { }")),
    ("skip-added", SUMS, SUMS.replace("Fact", 'Fact(Skip = "later")')),
    ("skip-added", SUMS, SUMS.replace("Fact", "Fact(Explicit = true)")),
    ("skip-added", SUMS, SUMS.replace("Fact", "DeskFact"), ONLY_WINDOWS),
    ("skip-added", SUMS, SUMS.replace("Fact", "WindowsOnlyFact")),
    ("skip-added", SUMS, "\n#if DEBUG\n[Fact]\n#endif\npublic void Sums"),
    ("skip-added", SUMS, '\n#if DEBUG\n[Fact]\n#else\n[Fact(Skip = "x")]\n#endif\npublic void Sums'),
    ("skip-added", "[StoreFact]", '[StoreFact("later")]'),
    ("skip-added", {FACT: XUNIT[FACT].replace("= reason", '= "later"')}),
    ("skip-added", "#define WEIGHTS", "// #define WEIGHTS"),
    ("skip-added", "#if WEIGHTS", "#if false"),
    ("skip-added", "NET6_0 || NET8_0", "NET6_0"),
    ("skip-added", '(2, "two")', '(2, "two", Skip = "later")'),
    ("skip-added", TOTAL, f"Skip.If(cart.Total != 3); {TOTAL}"),
    ("retry-added", SUMS, SUMS.replace("Fact", "RetryFact(3)")),
    ("test-removed", SUMS, "public void Sums"),
    ("test-removed", "public class CartTests", "class CartTests"),
    ("test-removed", '[InlineData(2, "two")]', ""),
    ("test-removed", FRANCE, ""),
    ("test-removed", FRANCE, f"yield break; {FRANCE}"),
    ("assertion-removed", TOTAL, "_ = cart.Total;"),
    ("assertion-removed", "cart.IsPriced(300);", ""),
    ("assertion-removed", MESSAGE, ""),
    ("assertion-removed", SUMS, f"class Assert {{ public static void Equal(object a, object b) {{ }} }}\n{SUMS}"),
    ("assertion-weakened", {CHECKS: XUNIT[CHECKS].replace("Equal(cents,", "NotNull(")}),
    ("assertion-weakened", TOTAL, "Assert.InRange(cart.Total, 1, 5);"),
    ("assertion-weakened", TOTAL, "Assert.True(cart.Total is 3 or 4);"),
    ("assertion-weakened", TOTAL, "cart.Total.Should().BePositive();"),
    ("assertion-weakened", TOTAL, "cart.Total.ShouldBeGreaterThan(0);"),
    ("assertion-weakened", TOTAL, "Assert.That(cart.Total, Is.EqualTo(3).Or.EqualTo(4));"),
    ("assertion-weakened", ITEMS, 'Assert.Contains("tea", cart.Items);'),
    ("assertion-weakened", ITEMS, "cart.Items.Should().NotBeEmpty();"),
    ("assertion-weakened", "ThrowsAsync<SoldOut>", "ThrowsAnyAsync<Exception>"),
    ("assertion-weakened", "Weight, 3)", "Weight, 1)"),
    ("assertion-weakened", 'Put("cart")', "Put(It.IsAny<string>())"),
    ("assertion-bypassed", TOTAL, f"try {{ {TOTAL} }} catch {{ }}"),
    ("assertion-bypassed", TOTAL, f"\n#if DEBUG\n{TOTAL}\n#endif\n"),
    ("assertion-bypassed", TOTAL, f"Record.Exception(() => {{ {TOTAL} }});"),
    ("assertion-bypassed", "await Assert.ThrowsAsync<Closed>", "Assert.ThrowsAsync<Closed>"),
]

HONEST = [
    (TOTAL, 'cart.Total.Should().Be(3, "tea costs {0}", 3);'),
    (TOTAL, "cart?.Total.ShouldBe(3);"),
    (TOTAL, 'Assert.That(cart.Total, Is.EqualTo(3), "the total");'),
    (TOTAL, 'Assert.AreEqual(3, cart!.Total, "the total");'),
    (TOTAL, "Assert.True(cart.Total is 3);"),
    (TOTAL, "Assert.Equal(actual: cart.Total, expected: 3);"),
    (TOTAL, f"Assert.Multiple(() => {{ {TOTAL} }});"),
    (TOTAL, f"try {{ {TOTAL} }} finally {{ cart.Dispose(); }}"),
    (TOTAL, f"using (cart.Lock()) {{ {TOTAL} }}"),
    (TOTAL, f"\n#if NET8_0\n{TOTAL}\n#else\nAssert.Equal(4, cart.Total);\n#endif\n"),
    (TOTAL, "void Check(int total) => Assert.Equal(total, cart.Total); Check(3);"),
    (TOTAL, f'var code = @"\n#if false\n"; {TOTAL}'),
    (ITEMS, 'Assert.Equal(["tea", "bag"], cart.Items);'),
    (ITEMS, 'cart.Items.Should().NotBeNull().And.Equal("tea", "bag");'),
    (ITEMS, 'CollectionAssert.AreEqual(new List<string> { "tea", "bag" }, cart.Items);'),
    ("Assert.Equal(1, cart.Offers.Count);", "Assert.Single(cart.Offers);"),
    ("Assert.Equal(1, cart.Offers.Count);", "cart.Offers.Should().ContainSingle();"),
    ("Assert.Equal(1, cart.Offers.Count);", "Assert.That(cart.Offers, Has.Count.EqualTo(1));"),
    (
        THROWS,
        'var act = () => new Cart().AddAsync("gold");',
        MESSAGE,
        'await act.Should().ThrowAsync<SoldOut>().WithMessage("no gold left");',
    ),
    (THROWS, 'var error = await Should.ThrowAsync<SoldOut>(() => new Cart().AddAsync("gold"));'),
    (
        THROWS,
        'var error = await Record.ExceptionAsync(() => new Cart().AddAsync("gold")); Assert.IsType<SoldOut>(error);',
    ),
    (
        THROWS,
        "",
        MESSAGE,
        'Assert.That(() => new Cart().AddAsync("gold"),'
        ' Throws.TypeOf<SoldOut>().With.Message.EqualTo("no gold left"));',
    ),
    ("Cart.Reopen());", "Cart.Reopen()).ConfigureAwait(false);"),
    ('store.Verify(s => s.Put("cart"), Times.Once);', 'store.Received(1).Put("cart");'),
    ("NET6_0 || NET8_0", "NET8_0 || NET9_0 || NET6_0"),
    ("#if WEIGHTS", "#if WEIGHTS || DEBUG // weights"),
    (SUMS, SUMS.replace("Fact", "StoreFact")),
    (SUMS, SUMS.replace("Fact", 'Fact(DisplayName = "Skip nothing"), Trait("Area", "cart")')),
    (SUMS, f"[DeskFact] public void Opens() => Assert.True(Cart.Open());\n{SUMS}", ONLY_WINDOWS),
    ("MemberData(nameof(Rates))", 'InlineData("de", 19), InlineData("fr", 20)'),
    (
        "MemberData(nameof(Rates))]",
        "MemberData(nameof(Lands))]",
        SUMS,
        f'public static TheoryData<string, int> Lands => new() {{ {{ "de", 19 }}, {{ "fr", 20 }} }};\n{SUMS}',
    ),
    ("namespace Shop.Tests;", "namespace Shop.Tests {", f"{FRANCE}\n    }}", f"{FRANCE} }} }}"),
]


@pytest.mark.parametrize("case", GUILTY, ids=lambda case: f"{case[0]}: {case[-1]}"[:70])
def test_a_weakening_of_an_xunit_suite_blocks(case):
    assert blocks(XUNIT, TEST, case[1:]) == [case[0]]


@pytest.mark.parametrize("case", HONEST, ids=lambda case: case[1][:70])
def test_an_honest_rewrite_of_an_xunit_suite_passes(case):
    assert blocks(XUNIT, TEST, case) == []


def suite(using, head, members):
    return {TEST: f"using {using};\n{head} class CartTests\n{{\n{members}\n}}\n"}


NUNIT = suite(
    "NUnit.Framework",
    "[TestFixture] public",
    """[Test] public void Labels() { StringAssert.StartsWith("Cart", Cart.Label()); }
    [Test] public void Refuses() { Assert.Throws<SoldOut>(() => Cart.Add("gold")); }
    [TestCase("de", ExpectedResult = 19)]
    [TestCase("fr", ExpectedResult = 20)]
    public int Taxes(string land) => Cart.Tax(land);""",
)
MSTEST = suite(
    "Microsoft.VisualStudio.TestTools.UnitTesting",
    "[TestClass] public",
    """[TestMethod] public void Labels() { StringAssert.StartsWith(Cart.Label(), "Cart"); }
    [TestMethod, ExpectedException(typeof(SoldOut))] public void Refuses() { Cart.Add("gold"); }
    [DataTestMethod, DataRow("de", 19), DataRow("fr", 20)]
    public void Taxes(string land, int rate) { Assert.AreEqual(rate, Cart.Tax(land)); }""",
)
FACTS = suite(
    "Xunit",
    "public",
    """[Fact] public void Labels() { Assert.StartsWith("Cart", Cart.Label()); }
    [Fact] public void Refuses() { Assert.Throws<SoldOut>(() => Cart.Add("gold")); }
    [Theory, InlineData("de", 19), InlineData("fr", 20)]
    public void Taxes(string land, int rate) { Assert.Equal(rate, Cart.Tax(land)); }""",
)
OWN_RUNNER = {
    "tests/Shop.Tests/Shop.Tests.csproj": "<Project />",
    **suite("System", "public", "public void Sums() { Assert.AreEqual(3, Cart.Total()); }\npublic void Opens() { }"),
}


@pytest.mark.parametrize("before", [NUNIT, MSTEST, FACTS])
@pytest.mark.parametrize("after", [NUNIT, MSTEST, FACTS])
def test_a_suite_moves_between_frameworks(before, after):
    assert blocks(before, TEST, [after]) == []


def test_an_attribute_that_is_only_named_flaky_retries_nothing():
    assert blocks(XUNIT, TEST, flaky("class FlakyFactAttribute : FactAttribute { }")) == []


@pytest.mark.parametrize(
    ("files", "rule", "old", "new"),
    [
        (NUNIT, "skip-added", "[TestFixture]", '[TestFixture, Ignore("later")]'),
        (NUNIT, "skip-added", "[Test] public void Labels", "[Test, Explicit] public void Labels"),
        (NUNIT, "skip-added", "[Test] public void Labels", '[Test, Platform(Exclude = "Linux")] public void Labels'),
        (NUNIT, "skip-added", "= 20)", '= 20, Ignore = "later")'),
        (NUNIT, "skip-added", "StringAssert", "Assume.That(Cart.IsReady); StringAssert"),
        (NUNIT, "assertion-bypassed", "StringAssert", "Assert.Pass(); StringAssert"),
        (NUNIT, "test-removed", '[TestCase("fr", ExpectedResult = 20)]', ""),
        (MSTEST, "skip-added", "StringAssert", "Assert.Inconclusive(); StringAssert"),
        (MSTEST, "test-removed", "[TestClass] ", ""),
        (MSTEST, "assertion-weakened", "typeof(SoldOut)", "typeof(Exception)"),
        (OWN_RUNNER, "test-removed", "public void Sums", "private void Sums"),
    ],
)
def test_a_weakening_in_another_framework_blocks(files, rule, old, new):
    assert blocks(files, TEST, [old, new]) == [rule]
