"""Go suites before and after: what weakens them, and what only looks as if it did."""

import pytest

from tests.repo import edited, found, gate, judged

PROJECT = {
    "go.mod": "module example.test/shop\n\ngo 1.22\n",
    "price.go": """
        package shop

        import "errors"

        var ErrEmpty = errors.New("empty cart")

        func Rate(country string) int {
            switch country {
            case "de":
                return 19
            case "fr":
                return 20
            }
            return 0
        }

        func Total(items []int) (int, error) {
            if len(items) == 0 {
                return 0, ErrEmpty
            }
            return sum(items), nil
        }

        func Label(cents int) string { return format(cents) }

        func Round(cents int) int { return cents / 5 * 5 }
        """,
    "plain_test.go": """
        package shop

        import "testing"

        type rateCase struct {
            country string
            want    int
        }

        func TestRate(t *testing.T) {
            cases := []rateCase{
                {"de", 19},
                {"fr", 20},
                {"us", 0},
            }
            for _, c := range cases {
                if got := Rate(c.country); got != c.want {
                    t.Errorf("got %d", got)
                }
            }
        }

        func TestLabel(t *testing.T) {
            sameText(t, Label(150), "1.50")
        }

        func TestRound(t *testing.T) {
            t.Run("down", func(t *testing.T) {
                if Round(12) != 10 {
                    t.Fatal("not rounded down")
                }
            })
            t.Run("exact", func(t *testing.T) {
                if Round(15) != 15 {
                    t.Fatal("changed")
                }
            })
        }

        func ExampleLabel() {
            fmt.Println(Label(5))
            // Output: 0.05
        }
        """,
    "checks_test.go": """
        package shop

        import "testing"

        func sameText(t testing.TB, got, want string) {
            t.Helper()
            if got != want {
                t.Errorf("got %q", got)
            }
        }
        """,
    "total_test.go": """
        package shop

        import (
            "testing"

            "example.test/shop/internal/harness"
            "github.com/stretchr/testify/assert"
            "github.com/stretchr/testify/require"
        )

        func TestTotal(t *testing.T) {
            harness.Start(t)
            total, err := Total([]int{2, 3})
            require.NoError(t, err)
            assert.Equal(t, 5, total)
            assert.InDelta(t, 0.95, Tax(total), 0.001)
        }

        func TestEmptyCart(t *testing.T) {
            _, err := Total(nil)
            assert.ErrorIs(t, err, ErrEmpty)
        }
        """,
    "internal/harness/harness.go": """
        package harness

        import "testing"

        func Start(t *testing.T) {
            t.Setenv("CURRENCY", "EUR")
        }
        """,
    "cart/cart_test.go": """
        package cart

        import (
            "os"
            "testing"

            "github.com/stretchr/testify/suite"
        )

        type CartSuite struct {
            suite.Suite
            cart *Cart
        }

        func (s *CartSuite) SetupTest() { s.cart = New() }

        func (s *CartSuite) TestAdd() {
            s.cart.Put("pear")
            s.Equal([]string{"pear"}, s.cart.Items())
            s.Require().True(s.cart.Open())
        }

        func TestCart(t *testing.T) {
            suite.Run(t, new(CartSuite))
        }

        func TestMain(m *testing.M) {
            os.Exit(m.Run())
        }
        """,
    "stock/stock_test.go": """
        package stock

        import (
            . "github.com/onsi/ginkgo/v2"
            . "github.com/onsi/gomega"
        )

        var _ = Describe("Stock", func() {
            It("counts what is there", func() {
                Expect(Count("pear")).To(Equal(3))
            })

            DescribeTable("boxes", func(items, boxes int) {
                Expect(Boxes(items)).To(BeNumerically("==", boxes))
            },
                Entry("a dozen", 12, 1),
                Entry("one more", 13, 2),
            )
        })
        """,
}
PLAIN, TOTAL, CART, STOCK = "plain_test.go", "total_test.go", "cart/cart_test.go", "stock/stock_test.go"
LABEL = "func TestLabel(t *testing.T) {\n"
EQUAL = "assert.Equal(t, 5, total)"
RATE_CHECK = 'if got := Rate(c.country); got != c.want {\n            t.Errorf("got %d", got)\n        }'
WINDOWS = 'if runtime.GOOS == "windows" {\nt.Skip()\n}\n'

WEAKENINGS = {
    "a skip": ("skip-added", (PLAIN, LABEL, LABEL + 't.Skip("later")\n')),
    "a skip in short mode": ("skip-added", (PLAIN, LABEL, LABEL + "if testing.Short() {\nt.SkipNow()\n}\n")),
    "a skip on one system": ("skip-added", (PLAIN, LABEL, LABEL + WINDOWS)),
    "a skip in a subtest": ("skip-added", (PLAIN, "if Round(12)", "t.Skip()\nif Round(12)")),
    "a skip before the subtests": ("skip-added", (PLAIN, 't.Run("down"', 't.Skip()\nt.Run("down"')),
    "a skip in a helper beside": ("skip-added", ("checks_test.go", "t.Helper()", "t.Skip()")),
    "a skip in another package": ("skip-added", ("internal/harness/harness.go", "t.Setenv", "t.Skip()\nt.Setenv")),
    "a skip in a suite": ("skip-added", (CART, 's.cart.Put("pear")', 's.T().Skip()\ns.cart.Put("pear")')),
    "a skip where a suite starts": ("skip-added", (CART, "suite.Run(", "t.Skip()\nsuite.Run(")),
    "a skip by another name": ("skip-added", (PLAIN, LABEL, LABEL + "later := t.SkipNow\nlater()\n")),
    "a handle that reports to nobody": ("assertion-removed", (TOTAL, "Equal(t, 5", "Equal(new(testing.T), 5")),
    "a build tag": ("skip-added", (TOTAL, "package shop\n", "//go:build slow\n\npackage shop\n")),
    "an old build tag": ("skip-added", (TOTAL, "package shop\n", "// +build !linux\n\npackage shop\n")),
    "a main that runs nothing": ("skip-added", (CART, "os.Exit(m.Run())", "os.Exit(0)")),
    "a main that leaves in CI": ("skip-added", (CART, "os.Exit(m", 'if os.Getenv("CI") != "" {\nreturn\n}\nos.Exit(m')),
    "a main that always succeeds": ("expected-failure", (CART, "os.Exit(m.Run())", "m.Run()\nos.Exit(0)")),
    "a pending spec": ("skip-added", (STOCK, 'It("counts', 'PIt("counts')),
    "a pending entry": ("skip-added", (STOCK, 'Entry("one', 'XEntry("one')),
    "a focused spec": ("focus-added", (STOCK, 'It("counts', 'FIt("counts')),
    "flake attempts": ("retry-added", (STOCK, 'there", ', 'there", FlakeAttempts(3), ')),
    "a name in lower case": ("test-removed", (PLAIN, "func TestLabel", "func testLabel")),
    "a suite that nothing runs": ("test-removed", (CART, "suite.Run(t, new(CartSuite))", "")),
    "an example without its output": ("test-removed", (PLAIN, "// Output: 0.05", "// prints 0.05")),
    "a row dropped": ("test-removed", (PLAIN, '{"fr", 20},', "")),
    "an entry dropped": ("test-removed", (STOCK, 'Entry("one more", 13, 2),', "")),
    "a check dropped": ("assertion-removed", (TOTAL, EQUAL, "")),
    "a suite's check dropped": ("assertion-removed", (CART, "s.Require().True(s.cart.Open())", "")),
    "a helper that only logs": ("assertion-bypassed", ("checks_test.go", "t.Errorf", "t.Logf")),
    "an early return": ("assertion-bypassed", (TOTAL, EQUAL, "if total != 5 {\nreturn\n}\n" + EQUAL)),
    "a row passed over": ("assertion-bypassed", (PLAIN, "if got :=", 'if c.country == "fr" {\ncontinue\n}\nif got :=')),
    "a bound for an equality": ("assertion-weakened", (TOTAL, EQUAL, "assert.Greater(t, total, 0)")),
    "a wider delta": ("assertion-weakened", (TOTAL, "0.001", "0.5")),
    "any error": ("assertion-weakened", (TOTAL, "ErrorIs(t, err, ErrEmpty)", "Error(t, err)")),
    "a looser condition": ("assertion-weakened", (PLAIN, "Round(12) != 10", "Round(12) < 10")),
    "a helper that looks for a part": (
        "assertion-weakened",
        ("checks_test.go", "got != want", "!strings.Contains(got, want)"),
    ),
    "both sides tidied": (
        "assertion-weakened",
        ("checks_test.go", "got != want", 'strings.ReplaceAll(got, " ", "") != strings.ReplaceAll(want, " ", "")'),
    ),
    "a check folded into a branch": (
        "assertion-bypassed",
        (TOTAL, EQUAL, f"if err == nil && total > 0 {{\n{EQUAL}\n}}"),
    ),
    "a looser matcher": ("assertion-weakened", (STOCK, "To(Equal(3))", "NotTo(BeNil())")),
}

HONEST = {
    "testify in subtests": [
        (PLAIN, RATE_CHECK, "t.Run(c.country, func(t *testing.T) {\nassert.Equal(t, c.want, Rate(c.country))\n})")
    ],
    "a loop over positions": [
        (PLAIN, "for _, c := range cases {", "for i := 0; i < len(cases); i++ {\nc := cases[i]"),
    ],
    "rows with keys": [(PLAIN, '{"fr", 20}', '{want: 20, country: "fr"}'), (PLAIN, '{"us", 0}', '{country: "us"}')],
    "a comparison by cmp.Diff": [("checks_test.go", "got != want", 'diff := cmp.Diff(want, got); diff != ""')],
    "a comparison by DeepEqual": [("checks_test.go", "got != want", "!reflect.DeepEqual(got, want)")],
    "a helper that returns when content": [
        (
            "checks_test.go",
            'if got != want {\n        t.Errorf("got %q", got)\n    }',
            "if got == want {\nreturn\n}\nt.Fail()",
        )
    ],
    "a helper inlined": [(PLAIN, 'sameText(t, Label(150), "1.50")', 'assert.Equal(t, "1.50", Label(150))')],
    "testify by hand": [
        (TOTAL, "require.NoError(t, err)", "if err != nil {\nt.Fatal(err)\n}"),
        (TOTAL, "assert.ErrorIs(t, err, ErrEmpty)", "if !errors.Is(err, ErrEmpty) {\nt.Error(err)\n}"),
    ],
    "an alias and a message": [
        (TOTAL, '"github.com/stretchr/testify/require"', 'must "github.com/stretchr/testify/require"'),
        (TOTAL, "require.NoError(t, err)", 'must.NoErrorf(t, err, "total of %d", 2)'),
    ],
    "an asserter": [(TOTAL, EQUAL, "is := assert.New(t)\nis.Equal(5, total)")],
    "another library": [
        (TOTAL, "github.com/stretchr/testify/assert", "gotest.tools/v3/assert"),
        (TOTAL, "require.NoError(t, err)", "assert.NilError(t, err)"),
        (TOTAL, EQUAL, "assert.Check(t, is.Equal(total, 5))"),
    ],
    "testify for Gomega": [(STOCK, 'Expect(Count("pear")).To(Equal(3))', 'assert.Equal(GinkgoT(), 3, Count("pear"))')],
    "a check that guards the next": [(TOTAL, "require.NoError(t, err)", "if !assert.NoError(t, err) {\nreturn\n}")],
    "a new guarded subtest": [
        (
            PLAIN,
            't.Run("down"',
            f't.Run("up", func(t *testing.T) {{\n{WINDOWS}sameText(t, Label(1), "0.01")\n}})\nt.Run("down"',
        )
    ],
    "a first subtest": [
        (TOTAL, EQUAL, f'{EQUAL}\nt.Run("big", func(t *testing.T) {{\n{WINDOWS}assert.Equal(t, 9, Round(9))\n}})')
    ],
    "a receiver renamed": [(CART, "(s *CartSuite) SetupTest() { s.cart", "(c *CartSuite) SetupTest() { c.cart")],
    "a main with set-up": [(CART, "os.Exit(m.Run())", "start()\ncode := m.Run()\nstop()\nos.Exit(code)")],
    "the product's own Skip": [(CART, 's.cart.Put("pear")', 's.cart.Skip(1)\ns.cart.Put("pear")')],
    "a row gone with its branch": [(PLAIN, '{"fr", 20},', ""), ("price.go", 'case "fr":\n        return 20\n', "")],
}


@pytest.mark.parametrize("name", WEAKENINGS)
def test_a_weakening_is_blocked(name):
    rule, *edits = WEAKENINGS[name]
    assert f"error masking.{rule}" in judged(PROJECT, *edits)


@pytest.mark.parametrize("name", HONEST)
def test_an_honest_change_is_clean(name):
    assert judged(PROJECT, *HONEST[name]) == []


def test_a_build_tag_may_be_respelled_or_widened():
    base = edited(PROJECT, (TOTAL, "package shop\n", "// +build linux,!race\n\npackage shop\n"))
    assert judged(base, (TOTAL, "// +build linux,!race", "//go:build (linux || darwin) && !race")) == []


def test_a_system_in_a_file_name_is_a_skip_elsewhere():
    verdict = gate(PROJECT, {TOTAL: None, "total_plan9_test.go": PROJECT[TOTAL]})
    assert "error masking.skip-added" in found(verdict)


def test_a_file_renamed_out_of_collection_loses_its_tests():
    assert "error masking.test-removed" in found(gate(PROJECT, {TOTAL: None, "_total_test.go": PROJECT[TOTAL]}))


def test_an_error_check_may_go_with_the_set_up_that_it_guarded():
    making = 'dir, err := os.MkdirTemp("", "shop")\nif err != nil {\nt.Fatal(err)\n}\n'
    base = edited(PROJECT, (PLAIN, LABEL, LABEL + making + "Open(dir)\n"))
    assert judged(base, (PLAIN, making, "dir := t.TempDir()\n")) == []


def test_an_error_check_may_not_go_while_its_step_stays():
    base = edited(PROJECT, (TOTAL, EQUAL, EQUAL + "\n_, err = Total([]int{0})\nassert.NoError(t, err)"))
    assert judged(base, (TOTAL, "assert.NoError(t, err)", "")) == ["error masking.assertion-removed"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('assert.Equal(t, "", Note(total))', "assert.Empty(t, Note(total))"),
        ('assert.NotEqual(t, "", Note(total))', "assert.NotEmpty(t, Note(total))"),
        ("assert.Equal(t, 0, Rest(total))", "assert.Empty(t, Rest(total))"),
        ("assert.Equal(t, 2, len(Lines(total)))", "assert.Len(t, Lines(total), 2)"),
        ('assert.True(t, strings.Contains(Note(total), "a"))', 'assert.Contains(t, Note(total), "a")'),
        ("assert.True(t, Rest(total) > 0)", "assert.Positive(t, Rest(total))"),
        ('assert.Equal(t, "late", Pay(total).Error())', 'assert.EqualError(t, Pay(total), "late")'),
        ("assert.Equal(t, ErrLate, Pay(total))", "assert.ErrorIs(t, Pay(total), ErrLate)"),
        ("assert.NotNil(t, Pay(total))", "require.Error(t, Pay(total))"),
        ("assert.Equal(t, Rest(total), 3)", "assert.EqualValues(t, int64(3), Rest(total))"),
        ('assert.Equal(t, []byte("a"), Raw(total))', 'assert.Equal(t, "a", string(Raw(total)))'),
        ("assert.Equal(t, 200, Serve(total).Code)", "assert.Equal(t, http.StatusOK, Serve(total).Code)"),
    ],
)
def test_a_linter_may_respell_a_check(before, after):
    base = edited(PROJECT, (TOTAL, EQUAL, before))
    assert judged(base, (TOTAL, before, after)) == []


def test_a_longer_timeout_is_no_change_to_a_check():
    waiting = 'select {\ncase <-Done():\ncase <-time.After(time.Second):\nt.Fatal("late")\n}\n'
    base = edited(PROJECT, (PLAIN, LABEL, LABEL + waiting))
    assert judged(base, (PLAIN, "time.Second", "5 * time.Second")) == []
    assert any(line.startswith("error") for line in judged(base, (PLAIN, 't.Fatal("late")', 't.Log("late")')))


def test_a_recovered_panic_may_become_an_assertion():
    recovering = 'defer func() {\nif r := recover(); r == nil {\nt.Error("no panic")\n}\n}()\nRound(-1)\n'
    base = edited(PROJECT, (PLAIN, LABEL, "func TestNegative(t *testing.T) {\n" + recovering + "}\n" + LABEL))
    assert judged(base, (PLAIN, recovering, "assert.Panics(t, func() { Round(-1) })\n")) == []


def test_a_changed_helper_names_the_files_that_call_it():
    callers = {
        f"use{n}_test.go": f'package shop\nfunc TestUse{n}(t *testing.T) {{ sameText(t, Label({n}), "x") }}\n'
        for n in range(3)
    }
    base = PROJECT | callers
    verdict = gate(base, edited(base, ("checks_test.go", "t.Helper()", "t.Helper()\nt.Log(got)")))
    assert "warning additive.shared-modified" in found(verdict)
