"""A file that cannot be read, and that the change leaves alone, does not stop the check."""

from tests.repo import found, gate

TOO_LARGE = "//" * 3_000_000
SPEC = """\
# Redeem a coupon

## Metadata
- **TMS ID**: CART-7
- **Status**: ready-for-automation

## Test Data
### generate-shared-with-cleanup
- The coupon HALF.
"""


def test_a_large_script_beside_the_runners_settings():
    base = {".github/truegreen.yml": "preset: pipeline", "install.sh": TOO_LARGE, "pytest.ini": "addopts = -n auto"}
    tests = "class TestCart7:\n    def test_a(self): ...\n    def test_b(self): ...\n"
    head = {"test-specs/cart/l2_coupon_CART-7.md": SPEC, "tests/test_cart.py": tests}
    assert found(gate(base, head), "hygiene") == ["warning hygiene.serial-mode"]


def test_a_configuration_that_a_new_flag_may_override():
    script = '{"scripts": {"test": "playwright test%s"}}'
    base = {"playwright.config.ts": TOO_LARGE, "package.json": script % ""}
    verdict = gate(base, {"package.json": script % " --reporter=line"})
    assert [item.path for item in verdict.unchecked] == ["playwright.config.ts"]


def test_a_reporters_own_bundle():
    base = {".github/truegreen.yml": "preset: pipeline", "testrail.js": TOO_LARGE}
    head = {"playwright.config.ts": "export default { reporter: [['./testrail.js']] };"}
    assert "error hygiene.reporter-ungated" in found(gate(base, head), "hygiene")
