"""A test that a partial parse left unread must read as it does from the whole file."""

import random

import pytest

from checks.suite.suites import Suites
from tests.repo import changing, judged
from tests.suites import read_tests

PYTHON = [
    "def test_plain_N():\n    box = pack(N)\n    assert box.size == N\n",
    "@pytest.mark.skipif(OLD, reason='')\ndef test_marked_N():\n    box = pack(N)\n    check(box)\n",
    "@pytest.mark.parametrize('n', [1, N])\ndef test_rows_N(n):\n    if n > 3:\n        pytest.skip()\n    check(n)\n",
    "def test_fixture_N(crate):\n    crate.add(N)\n    assert crate.count == N\n",
    "class TestN:\n    def setup_method(self):\n        assert clean()\n"
    "    def test_method(self):\n        box = pack(N)\n        assert box.open\n",
    "def test_callee_N():\n    box = pack(N)\n    assert box.lid\n"
    "def test_caller_N():\n    warm()\n    test_callee_N()\n",
    "def testdata_N():\n    warm()\n    return [1, N]\n"
    "@pytest.mark.parametrize('n', testdata_N())\ndef test_computed_N(n):\n    warm()\n    check(n)\n",
    "def test_text_N():\n    text = '''\nleft é\n'''\n    assert wrap(text) == N\n",
]
JAVASCRIPT = [
    "it('plain N', () => {\n  const box = pack(N);\n  expect(box.size).toBe(N);\n});\n",
    "test('skips N', function () {\n  this.skip();\n  check(N);\n});\n",
    "describe('group N', () => {\n  beforeEach(() => { check(0); });\n"
    "  it('inner', async () => {\n    const box = await pack(N);\n    check(box);\n  });\n});\n",
    "for (const n of [1, N]) {\n  it(`row N ${n}`, () => {\n    warm();\n    check(n);\n  });\n}\n",
    "describe('one line N', () => { it('shares', () => {\n  warm();\n  check(N);\n}); });\n",
]
FILES = {
    "tests/test_boxes.py": (
        "import pytest\nOLD = sys.version_info < (3, 9)\ndef check(box):\n    assert weigh(box) == 2\n"
        "@pytest.fixture\ndef crate():\n    assert stocked()\n",
        PYTHON,
    ),
    "boxes.test.js": ("function check(box) {\n  expect(weigh(box)).toBe(2);\n}\n", JAVASCRIPT),
}


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("path", FILES)
def test_a_test_left_unread_reads_as_the_whole_one(path, seed):
    heading, shapes = FILES[path]
    chance = random.Random(seed)
    chosen = chance.sample(shapes * 2, 2 * len(shapes))
    first, *rest = (shape.replace("N", str(n)) + "\n" * chance.randrange(3) for n, shape in enumerate(chosen, 2))
    ending = "\r\n" if seed % 3 == 2 else "\n"
    base, head = ({path: "".join((heading, *added, *rest)).replace("\n", ending)} for added in ([], [first]))
    with changing(base, head) as change:
        partial, whole = Suites(change).head.partial_module(path), Suites(change).both[1].module(path)
        assert partial.tree.is_partial and not whole.tree.is_partial
        assert len(read_tests(whole)) >= len(chosen)
        assert read_tests(partial) == read_tests(whole)


def test_a_guard_is_seen_through_a_function_that_is_named_like_a_test():
    base = {
        "tests/flags.py": "ON = True\n",
        "tests/test_boxes.py": """
            import pytest
            from tests.flags import ON

            def tests_wanted():
                return (
                    ON
                )

            @pytest.mark.skipif(not tests_wanted(), reason="off")
            def test_pack():
                assert pack(1) == 2
            """,
    }
    assert judged(base, ("tests/flags.py", "True", "False")) == ["error masking.skip-added"]
