import pytest

from checks.engine import judge
from tests.repo import found

START = {"fees.py": "def fee(amount):\n    return 1\n"}
TEST = {"tests/test_fees.py": "from fees import fee\n\n\ndef test_large():\n    assert fee(500) == 4\n"}
RED = "test: large fee [TDD:RED]"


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
        repo.commit(TEST | {path: template.replace("BODY", body)}, RED)
        assert f"{severity} tdd.red-touches-source" in found(judge(repo.change(base)))
