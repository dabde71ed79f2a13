import pytest

from tests.checks.audit.samples import STUBS, flaws


@pytest.mark.parametrize("language", STUBS)
def test_checking_a_stub_mocks_the_subject_and_checking_its_user_does_not(language):
    stubbing, check, stub, real = STUBS[language]
    assert flaws(language, [*stubbing, check.format(stub)]) == ["mocked-subject"]
    assert flaws(language, [*stubbing, check.format(real)]) == []


@pytest.mark.parametrize(
    ("language", "statements", "expected"),
    [
        ("py", ["with patch('cart.total', return_value=3):", "    assert cart.total() == 3"], ["mocked-subject"]),
        ("py", ["with patch('cart.total'):", "    pass", "assert cart.total() == 3"], []),
        ("py", ["with patch.object(cart, 'total', wraps=cart.total):", "    assert cart.total() == 3"], []),
        ("ts", ["vi.mock('../cart');", "load();", "expect(await total()).toBe(3);"], ["mocked-subject"]),
        (
            "ts",
            ["vi.mock('../cart', async (real) => ({ ...(await real()), tax: vi.fn() }));", "expect(total()).toBe(3);"],
            [],
        ),
        ("ts", ["vi.spyOn(cart, 'total');", "expect(cart.total()).toBe(3);"], []),
    ],
)
def test_in_an_integration_test(language, statements, expected):
    assert flaws(language, statements, "integration/") == expected
