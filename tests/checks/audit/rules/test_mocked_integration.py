import pytest

from tests.checks.audit.samples import STUBS, flaws

BOUNDARIES = {
    "py": "patch('subprocess.run').start()",
    "ts": "global.fetch = vi.fn();",
    "java": "var orders = mock(OrderRepository.class);",
    "kt": "val client = mockk<HttpClient>()",
    "go": "db, _, _ := sqlmock.New()",
    "cs": "var files = new Mock<IFileSystem>();",
    "rb": "allow(File).to receive(:read).and_return('')",
    "rs": "let orders = MockOrderRepository::new();",
    "php": "$pdo = $this->createMock(PDO::class);",
}


@pytest.mark.parametrize("language", BOUNDARIES)
def test_a_boundary_may_be_mocked_in_a_unit_test_only(language):
    _, check, _, real = STUBS[language]
    statements = [BOUNDARIES[language], check.format(real)]
    assert flaws(language, statements, "integration/") == ["mocked-integration"]
    assert flaws(language, statements) == []


@pytest.mark.parametrize(
    ("language", "statements", "expected"),
    [
        (
            "ts",
            ["await page.route('**/api/cart', (r) => r.fulfill({}));", "expect(total()).toBe(3);"],
            ["mocked-integration"],
        ),
        ("ts", ["await page.route('**/api/cart', (r) => r.continue());", "expect(total()).toBe(3);"], []),
        ("ts", ["nock('https://pay.example.com').get('/').reply(200);", "expect(total()).toBe(3);"], []),
        ("ts", ["vi.useFakeTimers();", "vi.spyOn(console, 'log').mockReturnValue();", "expect(total()).toBe(3);"], []),
    ],
)
def test_in_an_integration_test(language, statements, expected):
    assert flaws(language, statements, "integration/") == expected
