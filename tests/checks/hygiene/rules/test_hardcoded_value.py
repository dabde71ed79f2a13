import pytest

from tests.checks.hygiene.rules.code import written
from tests.repo import gate
from tests.shop import CASE


@pytest.mark.parametrize(
    ("language", "code", "is_literal"),
    [
        ("ts", "await page.goto('https://staging.shop.invalid/cart');", True),
        ("ts", "await page.goto(`http://localhost:3000/${slug}`);", True),
        ("ts", "await page.getByLabel('Password').fill('s3cr3t-pw');", True),
        ("ts", "const user = { name: 'lee', password: 's3cr3t-pw' };", True),
        ("py", "page.login('lee', 's3cr3t-pw')", True),
        ("py", "API_KEY = 's3cr3t-pw'", True),
        ("java", 'passwordField.sendKeys("s3cr3t-pw");', True),
        ("ts", "await page.goto(`${process.env.BASE_URL}/cart`); await page.goto('/cart');", False),
        ("ts", "const base = process.env.BASE_URL ?? 'http://localhost:3000';", False),
        ("ts", "await page.getByLabel('Password').fill('wrong-password');", False),
        ("ts", "const fields = { password: '#password', token: 'API_TOKEN' };", False),
        ("py", "base = os.environ.get('BASE_URL', 'http://localhost:3000')", False),
        ("py", "allure.dynamic.issue('https://tracker.invalid/CART-1')", False),
        ("java", 'String password = System.getenv("PASSWORD");', False),
    ],
)
def test_a_literal_address_or_credential(language, code, is_literal):
    findings = [f for f in gate(CASE, written(language, code)).findings if f.family == "hygiene"]
    assert [f.rule for f in findings] == ["hygiene.hardcoded-value"] * is_literal
    assert "s3cr3t" not in repr(findings)
