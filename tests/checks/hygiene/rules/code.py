"""A test file around some lines of code, and what the hygiene rules say of it."""

from tests.shop import CASE, said

FILES = {
    "ts": (
        "tests/cart.spec.ts",
        "import { test } from '@playwright/test';\ntest('a', async ({ page }) => {\n%s\n});\n",
    ),
    "py": ("tests/test_cart.py", "import time\nfrom time import sleep as nap\n\ndef test_a(page):\n    %s\n"),
    "java": ("src/test/java/CartTest.java", "class CartTest {\n  @Test void a() throws Exception {\n%s\n  }\n}\n"),
}


def written(language, code):
    path, frame = FILES[language]
    return {path: frame % code}


def hygiene(language, code, base=CASE):
    return said(base, written(language, code), "hygiene")
