import pytest

from tests.shop import AFS, CASE, CODE, SPEC, STEPS, TEST, WHOLE, changed, said

SHARED = changed(AFS, (SPEC, "### reuse-existing", "### generate-shared-with-cleanup (one for all)"))
TWO = changed(CODE, (TEST, STEPS[2], f"  }});\n  test('it can be removed', async ({{ cart }}) => {{\n{STEPS[2]}"))
FULLY = {"playwright.config.ts": "export default {\n  fullyParallel: true,\n};\n"}
XDIST = {"pytest.ini": "[pytest]\naddopts = -n auto\n"}
JUNIT = {"src/test/resources/junit-platform.properties": "junit.jupiter.execution.parallel.mode.default = concurrent"}
PYTHON = "import pytest\n%s\nclass TestCart7:\n    def test_a(self): ...\n    def test_b(self): ...\n"
JAVA = '%s @Tag("CART-7") class CartTest {\n  @Test void a() {}\n  @Test void b() {}\n}\n'


def configured(mode):
    return changed(
        TWO, (TEST, "  test('a coupon", f"  test.describe.configure({{ mode: '{mode}' }});\n  test('a coupon")
    )


@pytest.mark.parametrize(
    ("settings", "files", "races"),
    [
        (FULLY, SHARED | TWO, True),
        ({}, SHARED | configured("parallel"), True),
        (XDIST, SHARED | {"tests/test_cart.py": PYTHON % ""}, True),
        (JUNIT, SHARED | {"src/test/java/CartTest.java": JAVA % ""}, True),
        ({}, SHARED | TWO, False),
        (FULLY, SHARED | configured("serial"), False),
        (FULLY, SHARED | changed(TWO, (TEST, "test.describe(", "test.describe.serial(")), False),
        (FULLY, WHOLE | TWO, False),
        (FULLY, changed(SHARED, (SPEC, "- The coupon HALF.", "None.")) | TWO, False),
        (XDIST, SHARED | {"tests/test_cart.py": PYTHON % "@pytest.mark.xdist_group('cart')"}, False),
        (JUNIT, SHARED | {"src/test/java/CartTest.java": JAVA % "@Execution(ExecutionMode.SAME_THREAD)"}, False),
    ],
)
def test_shared_data_needs_a_serial_group(settings, files, races):
    assert said(CASE | settings, files, "hygiene") == ["warning serial-mode"] * races
