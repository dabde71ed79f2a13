import pytest

from checks.engine import judge
from tests.checks.tdd.rules.fees import CODE, FIX, GREEN, RED, START, TEST, TESTS
from tests.repo import edited, found


@pytest.mark.parametrize(
    ("files", "severity"),
    [
        (TEST | FIX, "error"),
        (TEST | {"tax.py": "def tax(amount):\n    return amount // 5\n"}, "error"),
        (TEST | {"tax.py": "RATE = 20\n"}, "error"),
        (TEST | {CODE: "def fee(amount):\n    pass\n"}, "error"),
        ({"README.md": "Fees\n"}, "error"),
        ({TESTS: START[TESTS] + "# later\n"}, "error"),
        (
            TEST
            | {"tax.py": 'class Tax:\n    def of(self):\n        """Later."""\n        raise NotImplementedError\n'},
            "warning",
        ),
        (TEST | {CODE: START[CODE] + "\n\ndef tax(amount): ...\n"}, "warning"),
        (TEST | {"tax.ts": "export interface Tax { rate: number }\nexport const tax = (): Tax[] => [];\n"}, "warning"),
        (TEST | {"page.html": "<p>Fees</p>\n"}, "warning"),
        (TEST | {CODE: "# Fees.\n" + START[CODE], "pkg/__init__.py": "", "pytest.ini": "[pytest]\n"}, None),
        (edited(START, TESTS, "== 1", "== 2"), None),
        ({"tests/golden/fee.txt": "4\n"}, None),
    ],
)
def test_what_a_red_commit_may_hold(branch, files, severity):
    said = branch((RED[0], files), (GREEN[0], {"later.py": "A = 1\n"}))
    assert said == ([f"{severity} tdd.red-touches-source"] if severity else [])


def test_tests_inside_a_source_file_are_no_product_code(branch):
    code = "pub fn fee(amount: u32) -> u32 {\n    1\n}\n"
    tests = (
        "#[cfg(test)]\nmod tests {\n    use super::*;\n    #[test]\n    fn large() { assert_eq!(fee(500), 4); }\n}\n"
    )
    red, green = {"src/lib.rs": code + tests}, {"src/lib.rs": code.replace("1", "4") + tests}
    assert branch((RED[0], red), (GREEN[0], green), base={"src/lib.rs": code}) == []


@pytest.mark.parametrize(
    ("path", "template", "empty", "working"),
    [
        ("Tax.java", "package shop;\npublic class Tax { int of(int a) { BODY } }\n", "return 0;", "return a / 5;"),
        ("tax.go", "package shop\ntype Tax struct{}\nfunc Of(a int) int { BODY }\n", 'panic("later")', "return a / 5"),
        ("src/tax.rs", "pub struct Tax;\nimpl Tax { pub fn of(a: u32) -> u32 { BODY } }\n", "todo!()", "a / 5"),
        ("Tax.cs", "namespace Shop;\nclass Tax { int Of(int a) { BODY } }\n", "throw new Later();", "return a / 5;"),
        ("Tax.kt", "package shop\nfun of(a: Int): Int = BODY\n", "TODO()", "a / 5"),
        ("lib/tax.rb", "class Tax\n  def of(a)\n    BODY\n  end\nend\n", "raise NotImplementedError", "a / 5"),
        ("Tax.php", "<?php\nnamespace Shop;\nclass Tax { function of($a) { BODY } }\n", "", "return $a / 5;"),
        ("tax.js", "function of(a) { BODY }\nmodule.exports = { of };\n", "", "return a / 5;"),
    ],
)
def test_an_empty_declaration_in_each_language(repo, path, template, empty, working):
    base = repo.commit(START)
    for body, severity in ((empty, "warning"), (working, "error")):
        repo.git("reset", "--quiet", "--hard", base)
        repo.commit(TEST | {path: template.replace("BODY", body)}, RED[0])
        assert f"{severity} tdd.red-touches-source" in found(judge(repo.change(base)))
