import pytest

from checks.change import Change, Range
from checks.documents.task_plan.parse import read_task_plan
from checks.engine import judge
from checks.pull import Pull
from checks.tdd.steps import phases_in
from tests.repo import edited, found, gate

CODE, TESTS = "fees.py", "tests/test_fees.py"
START = {
    CODE: "def fee(amount):\n    return 1\n",
    TESTS: "from fees import fee\n\n\ndef test_small():\n    assert fee(5) == 1\n",
}
TEST = {TESTS: START[TESTS] + "\n\ndef test_large():\n    assert fee(500) == 4\n"}
FIX = {CODE: "def fee(amount):\n    return 4 if amount > 100 else 1\n"}
RED, GREEN = ("test: large fee [TDD:RED]", TEST), ("feat: large fee [TDD:GREEN]", FIX)
TASK, PLAN = "TASK-0001-0002-003", "plans/task-plan-0001-0002-003.md"


def plan(*levels):
    return "## TDD Cycles\n" + "".join(
        f"#### Cycle {n}: {level} case\n- TPP Level: {level}\n" for n, level in enumerate(levels, 1)
    )


@pytest.fixture
def branch(repo):
    def said(*commits, base=START):
        start = repo.commit(base)
        for message, files in commits:
            repo.commit(files, message)
        return found(judge(repo.change(start)), "tdd")

    return said


@pytest.mark.parametrize(
    ("subject", "phases"),
    [
        ("test: a [TDD:RED]", "RED"),
        ("feat(x): [TDD-GREEN] a", "GREEN"),
        ("refactor: a (REFACTOR) (task-0001-0002-003)", "REFACTOR"),
        ("test: a [tdd: red] (#12)", "RED"),
        ("feat: a [TDD:RED+GREEN]", "RED GREEN"),
        ("feat: a [TDD:GREEN] [TDD:REFACTOR]", "GREEN REFACTOR"),
        ("feat: a [TDD]", ""),
        ("docs: explain the [TDD:RED] tag", ""),
        ("style: paint it (red)", ""),
        ("fixup! test: a [TDD:RED]", ""),
    ],
)
def test_the_phases_that_a_subject_names(subject, phases):
    assert " ".join(phases_in(subject)) == phases


@pytest.mark.parametrize(
    ("commits", "expected"),
    [
        ([RED, GREEN], []),
        ([RED, ("docs: fees", {"README.md": "Fees\n"}), GREEN, ("fix: more [TDD:GREEN]", {"more.py": "A = 1\n"})], []),
        ([("feat: large fee\n\n[TDD:GREEN]", TEST | FIX)], []),
        ([GREEN], ["error tdd.order"]),
        ([RED], ["error tdd.order"]),
        ([GREEN, RED], ["error tdd.order"] * 2),
        ([("feat: large fee [TDD:RED+GREEN]", TEST | FIX)], ["error tdd.mixed-phase"]),
        ([("Large fee [TDD:RED]", TEST), GREEN], ["warning tdd.subject"]),
        ([(f"test({TASK}): a [TDD:RED]", TEST), (f"feat({TASK}): a [TDD:GREEN]", FIX)], ["warning tdd.task-plan"]),
    ],
)
def test_a_branch(branch, commits, expected):
    assert branch(*commits) == expected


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


@pytest.mark.parametrize(
    ("old", "new", "bent"),
    [
        ("== 4", "== 3", True),
        ("== 4", "> 0", True),
        ("assert fee(500) == 4", "fee(500)", True),
        ("def test_large", "import pytest\n@pytest.mark.skip\ndef test_large", True),
        ("def test_large():\n    assert fee(500) == 4\n", "", True),
        ("test_large", "test_a_large_amount", False),
        ("== 4\n", "== 4\n    assert fee(101) == 4\n", False),
        ("== 4\n", "== 4\n\n\ndef test_runs():\n    fee(0)\n", False),
    ],
)
def test_what_a_green_commit_may_do_to_the_new_test(branch, old, new, bent):
    assert branch(RED, (GREEN[0], FIX | edited(TEST, TESTS, old, new))) == ["error tdd.test-bent"] * bent


def test_a_refactor_may_not_bend_a_test_either(branch):
    assert branch(RED, GREEN, ("test: tidy [TDD:REFACTOR]", edited(TEST, TESTS, "== 1", "== 2"))) == [
        "error tdd.test-bent"
    ]


def test_a_golden_file_that_a_green_commit_rewrites_only_warns(branch):
    golden = "tests/golden/fee.txt"
    assert branch((RED[0], {golden: "4\n"}), (GREEN[0], FIX | {golden: "3\n"})) == ["warning tdd.test-bent"]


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


def test_work_in_progress_may_end_on_red(repo):
    base, red = repo.commit(START), repo.commit(TEST, RED[0])
    span = Range(base, base, repo.git("rev-parse", "HEAD^{tree}"), red)
    assert found(judge(Change(repo.change(base).repository, span, Pull())), "tdd") == []


def test_a_reverted_red_needs_no_green(repo):
    base = repo.commit(START)
    repo.commit(TEST, RED[0])
    repo.git("revert", "--no-edit", "HEAD")
    assert found(judge(repo.change(base)), "tdd") == []


def test_a_settled_commit_is_not_judged_again_and_still_counts(repo):
    base = repo.commit(START)
    red = repo.commit(TEST | FIX, "Large fee [TDD:RED]")
    repo.commit({"more.py": "A = 1\n"}, GREEN[0])
    assert found(judge(repo.change(base, pull=Pull("", settled=frozenset({red})))), "tdd") == []


def test_with_plans_a_subject_names_its_task_in_either_case(branch):
    green = (f"feat: large fee [TDD:GREEN] ({TASK.lower()})", FIX)
    assert branch(RED, green, base=START | {PLAN: plan("degenerate")}) == ["warning tdd.subject"]


def test_a_plan_needs_its_cycles(branch):
    commits = (f"test({TASK}): a [TDD:RED]", TEST), (f"feat({TASK}): a [TDD:GREEN]", FIX)
    assert branch(*commits, base=START | {"task-plan-TASK-003-story-0001-0002.md": "# Plan\n"}) == [
        "warning tdd.task-plan"
    ]


@pytest.mark.parametrize(
    ("levels", "in_order"),
    [
        (["1 (degenerate)", "Constant", "constant+", "2 (Scalar)", "scalar", "recursion"], True),
        (["L4", "Happy", "1", "unconditional", "constant"], True),
        (["constant+", "constant"], False),
        (["collection", "Boundary", "conditional"], False),
    ],
)
def test_the_order_of_cycles(levels, in_order):
    assert found(gate({}, {PLAN: plan(*levels)}), "tdd") == ([] if in_order else ["warning tdd.tpp-order"])


def test_an_old_disorder_is_not_the_changes():
    old = plan("scalar", "constant")
    assert found(gate({PLAN: old}, {PLAN: "# Fees\n" + old}), "tdd") == []


@pytest.mark.parametrize(
    "text",
    [
        "## TDD Cycles\n| # | Level | Red |\n|-|-|-|\n| 1 | degenerate | none |\n| 2 | scalar | one |\n",
        "## TDD Cycle 1: none\n**TPP Level:** degenerate\n## TDD Cycle 2: one\n- **TPP Level**: 4 — scalar\n",
        "## 3. TDD cycles\n### Cycle 2\n#### Cycle 2.1: none (degenerate)\n#### Cycle 2.2: one (TPP: scalar)\n",
    ],
)
def test_each_spelling_of_the_cycles(text):
    read = read_task_plan(PLAN, text)
    assert (read.has_section, [cycle.level for cycle in read.cycles]) == (True, [1, 4])
