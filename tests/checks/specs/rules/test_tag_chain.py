import pytest

from tests.checks.specs.rules.code import APPEND, END, EXTEND, EXTENSION, FRAMEWORKS, NEW, TAG
from tests.repo import gate
from tests.shop import AFS, CASE, CODE, TEST, WHOLE, changed, said


@pytest.mark.parametrize(
    ("edits", "broken"),
    [
        ([TAG, APPEND], None),
        ([(TEST, "@CART-7',", "@CART-7', { tag: ['@CART-8'] },"), APPEND], None),
        ([TAG, (TEST, END, f"  }});\n  test.describe('Old', () => {{\n{NEW % ''}}});\n}});\n")], None),
        ([APPEND], 'does not add its tag to the group "Coupons"'),
        ([(TEST, END, "  });\n" + NEW % " @CART-8" + "});\n")], "does not add its tag"),
        ([(TEST, "@CART-7", "@CART-8"), APPEND], "replaces the covering group's tag"),
        ([TAG, (TEST, END, f"{END}test.describe('Old @CART-8', () => {{\n{NEW % ''}}});\n")], "group of its own"),
        ([(TEST, END, END + NEW % " @CART-8")], "group of its own"),
    ],
)
def test_an_extension_keeps_the_tag_chain(edits, broken):
    findings = [f for f in gate(CASE | WHOLE, EXTENSION | changed(CODE, *edits)).findings if f.family == "spec"]
    assert [(f.rule, f.blocks, broken in f.message) for f in findings] == [("spec.tag-chain", True, True)] * bool(
        broken
    )


def test_an_extension_in_a_new_file():
    new = {"tests/old.spec.ts": "import { test, expect } from '@playwright/test';\n" + NEW % " @CART-8"}
    assert said(CASE | WHOLE, EXTENSION | new, "spec") == ["error tag-chain"]


@pytest.mark.parametrize(
    ("path", "tag", "old", "new"),
    [
        (
            "tests/test_coupon.py",
            ('"CART-7")', '"CART-7"), pytest.mark.tms("CART-8")'),
            "def test_coupon",
            "def test_old(cart):\n    assert cart.total == 40\n\ndef test_coupon",
        ),
        (
            "src/test/java/CouponTest.java",
            ("class ", '@Tag("CART-8")\nclass '),
            "  @Test",
            "  @Test void old() { assertEquals(40, cart.total()); }\n  @Test",
        ),
    ],
)
def test_the_chain_of_markers_and_annotations(path, tag, old, new):
    covering = {path: FRAMEWORKS[path]}
    extension = changed(EXTENSION, (EXTEND, "coupon.spec.ts", path))
    untagged = changed(covering, (path, old, new))
    assert said(CASE | AFS | covering, extension | untagged, "spec") == ["error tag-chain"]
    assert said(CASE | AFS | covering, extension | changed(untagged, (path, *tag)), "spec") == []


def test_a_suite_that_tags_single_tests_needs_no_group_tag():
    base = CASE | changed(WHOLE, (TEST, "Coupons @CART-7", "Coupons"), (TEST, "the total'", "the total @CART-7'"))
    code = changed(base, (TEST, END, "  });\n" + NEW % " @CART-8" + "});\n"))
    assert said(base, EXTENSION | code, "spec") == []
