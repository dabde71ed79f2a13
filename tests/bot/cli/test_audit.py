import json
import os
import re

import pytest
import yaml

from tests.browser import Tab, chromium
from tests.repo import truegreen

SOUND = "def test_total():\n    assert total() == 3\n"
FILES = {
    "tests/test_cart.py": SOUND + "@pytest.mark.skip\ndef test_tax():\n    assert tax() == 1\n",
    "tests/integration/test_<b>disk.py": "@patch('builtins.open')\ndef test_saves(m):\n    assert save() == 1\n",
    "tests/test_broken.py": SOUND + "def (:\n",
    "tests/test_huge.py": SOUND * 100,
    "tests/CartTests.swift": "",
    "tests/conftest.py": "",
    "src/cart.py": "def total():\n    return 3\n",
    "node_modules/x/a.test.js": "it('a', () => {});",
    "out/test_copy.py": SOUND,
    ".gitignore": "out/\n",
}
DISK = "tests/integration/test_<b>disk.py"
SMALL = {**os.environ, "TRUEGREEN_MAX_FILE_BYTES": "1000"}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("shop")
    for name, text in {**FILES, "pyproject.toml": ""}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    (root / "tests/loop").symlink_to(root)
    os.mkfifo(root / "tests/test_pipe.py")
    return root


def logs(folder):
    [classification] = folder.glob("*.yaml")
    assert re.fullmatch(r"test-classification-\d{8}-\d{6}\.yaml", classification.name)
    return [yaml.safe_load(path.read_text()) for path in (classification, folder / "diagnostics" / classification.name)]


def test_a_plain_folder_is_classified_and_what_cannot_be_read_is_listed(project, tmp_path):
    done = truegreen("audit", project, cwd=tmp_path, env=SMALL)
    assert (done.returncode, done.stderr) == (0, "")
    assert f"warning audit.mocked-integration  {DISK}:1" in done.stdout
    assert re.search(r"skipped +tests/test_cart.py:3 +test_tax", done.stdout)
    classification, diagnostics = logs(tmp_path / "logs")
    assert list(classification) == ["reviewed_files", "metadata", "files", "risks", "summary"]
    assert classification["reviewed_files"] == [DISK, "tests/test_broken.py", "tests/test_cart.py"]
    assert list(classification["metadata"]) == ["skill", "timestamp", "target", "model"]
    assert classification["files"][0] == {
        "path": DISK,
        "category": "integration",
        "total_lines": 3,
        "verification_lines": 1,
        "mock_indicators": ["@patch('builtins.open')"],
        "needs_deep_analysis": True,
        "deep_analysis_reason": "It is an integration test.",
    }
    assert [risk["reason"] for risk in classification["risks"]["test_management"]] == ["1 test never runs (line 3)."]
    assert classification["summary"] == {
        "total_files": 3,
        "by_category": {"unit": 2, "integration": 1, "e2e": 0},
        "total_verification_lines": 5,
        "needs_deep_analysis": 1,
        "test_management_risks": 1,
    }
    assert list(diagnostics) == ["reviewed_files", "diagnostic", "execution", "decisions", "errors"]
    assert list(diagnostics["decisions"][0]) == ["file", "decision", "reason", "confidence"]
    unread = ["tests/CartTests.swift", "tests/test_broken.py", "tests/test_huge.py"]
    assert [error["file"] for error in diagnostics["errors"]] == unread


def test_an_empty_folder_gives_empty_lists(tmp_path):
    done = truegreen("audit", "--out", "here", cwd=tmp_path)
    assert (done.returncode, done.stdout.split("\n")[0]) == (0, "No test files were found.")
    classification, diagnostics = logs(tmp_path / "here")
    assert classification["files"] == classification["risks"]["test_management"] == diagnostics["errors"] == []


def test_a_folder_inside_a_project_keeps_its_category(project, tmp_path):
    result = json.loads(truegreen("audit", project / "tests/integration", "--out", tmp_path, "--format", "json").stdout)
    assert [(file["category"], file["effectiveness"]) for file in result["files"]] == [("integration", 0)]
    assert [finding["rule"] for finding in result["findings"]] == ["audit.mocked-integration"]


def test_the_page_loads_nothing_and_keeps_names_as_text(project, tmp_path):
    page = truegreen("audit", project, "--out", tmp_path, "--format", "html").stdout
    assert len(re.findall(r'<a class="s\d"', page)) == 4
    assert re.search(r'<a class="s4"[^>]*test_&lt;b&gt;disk.py: 0% of 1 line', page)
    assert len(re.findall(r'<a class="rank"', page)) == 2, "the files under 100% are numbered on the map"
    assert "<p>Not effective: 1 of 2 verification lines, because of 1 skipped test.</p>" in page
    assert not re.search(r"<script|src=|https?:|<b>disk", page)
    assert next(tmp_path.glob("*.html")).read_text() == page


def test_tracked_tests_under_a_build_folder_are_audited_and_untracked_ones_are_named(repo, tmp_path):
    def audited():
        result = json.loads(truegreen("audit", repo.path, "--out", tmp_path / "logs", "--format", "json").stdout)
        return [file["path"] for file in result["files"]], [item["path"] for item in result["unchecked"]]

    repo.write({"build/test_steps.py": SOUND})
    assert audited() == ([], ["build/"])
    repo.commit({".gitignore": "build/\n"})
    repo.write({"build/lib/test_copy.py": SOUND})
    assert audited() == (["build/test_steps.py"], [])


def test_the_configuration_can_make_a_finding_fail_the_audit(tmp_path):
    (tmp_path / ".github").mkdir()
    (tmp_path / ".github/truegreen.yml").write_text("rules: {audit: error}\n")
    (tmp_path / "test_disk_integration.py").write_text(FILES[DISK])
    done = truegreen("audit", "--format", "github", cwd=tmp_path)
    assert (done.returncode, done.stdout[:7]) == (1, "::error")


@pytest.mark.parametrize(("arguments", "said"), [(["missing"], "is not a folder"), (["--out", "file"], "--out")])
def test_bad_arguments_get_a_clear_refusal(tmp_path, arguments, said):
    (tmp_path / "file").write_text("")
    done = truegreen("audit", *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert said in done.stderr


async def test_on_the_page_a_click_opens_a_file_and_a_phone_does_not_scroll_sideways(project, tmp_path):
    truegreen("audit", project, "--out", tmp_path, "--format", "html")
    async with chromium() as browser:
        tab = await Tab.open(browser)
        await tab.page.goto(next(tmp_path.glob("*.html")).as_uri())
        assert await tab.page.locator("details[open]").count() == 0
        await tab.page.locator(".map .rank", has_text="2").click()
        assert "because of 1 skipped test" in await tab.page.locator("details[open] p").first.inner_text()
        assert await tab.fits_a_phone("audit")
