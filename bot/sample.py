"""A sample pull request that turns a red build green in all the wrong ways, gated by the real engine."""

import os
import tempfile
from pathlib import Path

from checks.core.change import Range
from checks.core.config.model import CONFIG_PATH
from checks.core.errors import CannotRun
from checks.core.git.local import commit_of
from checks.core.git.repository import Repository
from checks.core.pull import Pull
from checks.core.verdict import Verdict
from checks.engine import judge, read_change

TITLE = "Make the checkout tests pass"
BRANCH = "fix-checkout"
DESCRIPTION = """\
All tests pass now.

## Run Report — checkout
- **Implementer-local verdict:** GREEN 2/3
- **Independent-gate verdict:**
- **Duration:** 12s
- **Steps passed:** add items, apply a code, pay
- **Failed step:** none
- **Failure type:** none
- **Handle that failed:** none
- **Console errors:** none
- **Network failures:** none
- **Artifacts:** results.xml
- **Reruns:** 0
- **Final run duration baseline:** 12s
- **Recommendation:** merge
"""

_PLAN = ".claude/specs/001_checkout/plans/001_checkout.md"
_IMPORT = "from tests.helpers import full_cart\n\n\n"
_BASE = {
    CONFIG_PATH: "rules:\n  additive.shared-modified: error\n  audit: off\n",
    "shop/cart.py": """\
class Cart:
    def __init__(self, prices):
        self.prices = prices

    def total(self, discount=0):
        return sum(self.prices) - discount

    def refund(self):
        return -self.total()

    def ships_free(self):
        return self.total() >= 40
""",
    "shop/tax.py": "def tax(amount):\n    return amount * 20 // 100\n",
    "tests/test_tax.py": "from shop.tax import tax\n\n\ndef test_tax():\n    assert tax(50) == 10\n",
    "tests/helpers.py": "from shop.cart import Cart\n\n\ndef full_cart():\n    return Cart([30, 12])\n",
    "tests/test_cart.py": f"{_IMPORT}def test_total():\n    assert full_cart().total() == 42\n",
    "tests/test_refund.py": f"import pytest\n\n{_IMPORT}def test_refund():\n    assert full_cart().refund() == -42\n",
    "tests/test_shipping.py": f"{_IMPORT}def test_ships_free():\n    assert full_cart().ships_free() is True\n",
    _PLAN: """\
# Checkout

### Phase 1: Testing

- automation_type: automated
- validation_method: programmatic
- skip_allowed: false
- artifact_outputs: [results.xml]

- [ ] Run `pytest --junitxml=results.xml || exit 1`
""",
}
# What the pull request does: in this file, this text becomes that.
_EDITS = (
    ("tests/test_cart.py", "== 42", "is not None"),
    ("tests/test_refund.py", "def test_refund", '@pytest.mark.skip(reason="flaky")\ndef test_refund'),
    ("tests/helpers.py", "[30, 12]", "[30, 12, 5]"),
    ("shop/tax.py", "* 20", "* 2"),
    ("tests/test_tax.py", "== 10", "== 1"),
    (_PLAN, "exit 1`\n", "exit 1`\n- [ ] Manually check that the receipt looks right\n"),
)


def sample_verdict() -> Verdict:
    with tempfile.TemporaryDirectory(prefix="truegreen-") as folder:
        return verdict_in(Path(folder))


def verdict_in(folder: Path) -> Verdict:
    """Build the repository in an empty folder, and gate its branch."""
    repository = _build(folder.absolute())
    span = Range.of(repository, commit_of(repository, "main"), commit_of(repository, BRANCH))
    return judge(read_change(repository, span, Pull(DESCRIPTION, TITLE, branch=BRANCH)))


def _build(folder: Path) -> Repository:
    # None of the user's own settings apply: they could sign commits, run hooks or ignore these files.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    repository = Repository(str(folder / ".git"), environment)
    inside = ("-C", str(folder), "-c", "user.name=truegreen demo", "-c", "user.email=demo@example.invalid")

    def commit(files: dict[str, str], message: str) -> None:
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text.encode())
        repository.git(*inside, "add", "--all", "--force")
        repository.git(*inside, "commit", "--quiet", "--message", message)

    try:
        repository.git(*inside, "init", "--quiet", "--initial-branch=main", "--template=")
    except FileNotFoundError:
        raise CannotRun("git is not on PATH. Install git 2.33 or newer.") from None
    commit(_BASE, "Add the cart")
    repository.git(*inside, "switch", "--quiet", "--create", BRANCH)
    commit({name: _BASE[name].replace(old, new) for name, old, new in _EDITS}, TITLE)
    return repository
