import pytest

from tests.checks.audit.samples import flaws


@pytest.mark.parametrize(
    ("language", "statements", "expected"),
    [
        (
            "ts",
            ["const row = await parse('a');", "expect(row.id).toBe(1);", "expect(save({ id: 1 })).toBe(true);"],
            ["broken-chain"],
        ),
        (
            "ts",
            ["const row = await parse('a');", "expect(row.id).toBe(1);", "expect(save(row, { id: 2 })).toBe(true);"],
            [],
        ),
        ("ts", ["const first = add({ id: 1 });", "expect(first).toBe(1);", "expect(find({ name: 'a' })).toBe(1);"], []),
        ("py", ["rows = parse('a')", "assert rows == [1]", "assert total([1]) == 1"], ["broken-chain"]),
    ],
)
def test_in_an_integration_test(language, statements, expected):
    assert flaws(language, statements, "integration/") == expected
