"""docs/pipeline.md, followed with the real command line and the real server."""

import shlex
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from tests.repo import edited, truegreen
from tests.standin import App, StandIn

PAGE = (Path(__file__).parent.parent / "docs/pipeline.md").read_text("utf-8")
FENCES = [(token.info, token.content) for token in MarkdownIt().parse(PAGE) if token.type == "fence"]
NAMED = {info.partition(" ")[2]: text for info, text in FENCES}
CONFIG, TEST = ".github/truegreen.yml", "tests/test_coupon.py"
CASE_FILES = {path: text for path, text in NAMED.items() if path.startswith(("test-specs/", "tests/"))}
BARE_STEP = edited(CASE_FILES, (TEST, '        expect(cart.total).to_have_text("40")\n', ""))
ORCHESTRATOR = "shop-orchestrator[bot]"


def test_the_commands(repo):
    init, replay, lint, check = (shlex.split(text)[2:] for info, text in FENCES if info == "console")
    repo.commit({"README.md": "A shop.\n"})
    repo.commit({"tests/test_home.py": "def test_title(page):\n    assert page.title() == 'Shop'\n"})

    assert truegreen(*init, cwd=repo.path).returncode == 0
    assert "Run Report" in (repo.path / ".github/pull_request_template.md").read_text("utf-8")
    repo.write({CONFIG: NAMED[CONFIG]})
    replayed = truegreen(*replay, cwd=repo.path)
    assert (replayed.returncode, replayed.stderr) == (0, "")
    repo.commit()

    repo.git("switch", "--quiet", "--create", "cart-7")
    repo.write(CASE_FILES | {"../description.md": NAMED["description"]})
    for command in (lint, check):
        done = truegreen(*command, cwd=repo.path)
        assert (done.returncode, "warning" in done.stdout.lower()) == (0, False), done.stdout
    repo.write(BARE_STEP)
    done = truegreen(*check, cwd=repo.path)
    assert (done.returncode, "spec.unasserted-step" in done.stdout) == (1, True)


@pytest.mark.parametrize("author", ["wes", "shop-implementer[bot]"])
def test_the_pull_requests(tmp_path, author):
    with StandIn(tmp_path) as github, App(github, tmp_path / "data") as app:
        shop = github.repository({"README.md": "A shop.\n"})
        set_up = shop.open({CONFIG: NAMED[CONFIG]})
        assert "masking.config-weakened" in set_up.verdict("failure")["output"]["summary"]
        assert set_up.command(NAMED["maintainer"], by="max") == "+1"
        set_up.verdict("success")
        set_up.merge()
        app.settle()

        case = shop.open(BARE_STEP, body=NAMED["description"], by=author)
        assert "spec.unasserted-step" in case.verdict("failure")["output"]["summary"]
        case.push(CASE_FILES)
        output = case.verdict("action_required")["output"]
        shown = (output["summary"] + (output.get("text") or "")).replace("\\", "")
        assert f"{TEST}:12" in shown and "GAP" not in shown
        assert case.command(NAMED["orchestrator"], by=ORCHESTRATOR) == "+1"
        case.verdict("success")

        case.push(edited(CASE_FILES, (TEST, "Redeem a coupon.", "Redeem the coupon HALF.")))
        case.verdict("action_required")
        assert case.command(NAMED["orchestrator"], by=ORCHESTRATOR) == "+1"
        case.verdict("success")
        case.merge()
        assert shop.git("show", f"main:{TEST}")
