"""Unit, integration or e2e. A file's name decides, else whether it drives a browser. A group may say otherwise."""

import re

from checks.audit.model import Category
from checks.core.conventions import may_hold_inline_tests
from checks.suite.outline import DeclaredTest
from checks.suite.scope import Module
from checks.syntax.show import words

_E2E = r"e 2 e|end to end|cy|cypress"
_SAID = (
    (Category.E2E, re.compile(r"\b(e 2 e|end to end)\b|^(acceptance|system)( tests?| specs?)?$|\bacceptance tests?\b")),
    (
        Category.INTEGRATION,
        re.compile(r"^(test )?integration\b|\bintegration( tests?| specs?| suite)?$|\bintegration tests?\b"),
    ),
    (Category.UNIT, re.compile(r"^(test )?unit$|\bunit (tests?|specs?)\b")),
)
_SIGNS = (
    "integration|e2e|end to end|end-to-end|end_to_end|endtoend|acceptance|'system|\"system|systemtest|testsystem"
    "|cypress|.cy.|it.java|it.kt|itcase."
)
_BROWSER_LIBRARY = re.compile(
    r"^[ \t]*(?:import|from|using|use|require|const|\} from)\b.{0,200}?(?i:playwright|selenium|puppeteer|capybara)",
    re.M,
)
# Opening a page, taking Playwright's `page` fixture, or building a page object on it.
_BROWSER_USE = re.compile(r"\b(?:cy\.visit|page\.goto|browser\.url)\(|async \(\{[\w\s,]{0,200}?\bpage\b|Page\(page\)")


def file_category(path: str, text: str = "") -> tuple[Category, str]:
    """The category, and the reason for it. The name counts before the folders, and a near folder before a far one."""
    *folders, name = path.split("/")
    for piece in (name, *folders[::-1]):
        said = " ".join(words(piece))
        place = "Its name" if piece is name else f"The folder {piece}"
        if re.search(rf"\b({_E2E})\b", said):
            return Category.E2E, f"{place} says e2e."
        if re.search(r"\bintegration\b", said) or re.search(r"[a-z]IT(Case)?\.(java|kt)$", piece):
            return Category.INTEGRATION, f"{place} says integration."
        if re.search(r"^unit( tests?)?$|\bunit (test|spec)s?\b", said):
            return Category.UNIT, f"{place} says unit."
    if drives_browser(text):
        return Category.E2E, "It drives a browser."
    if may_hold_inline_tests(name) and "tests" in folders and "src" not in folders:
        return Category.INTEGRATION, "Cargo builds the files under tests/ as integration tests."
    return Category.UNIT, "Neither its name nor its folders say integration or e2e."


def may_not_be_unit(path: str, text: str) -> bool:
    """Whether a file may hold integration or e2e tests, judged from its path and text without parsing."""
    lowered = f"{path}\n{text}".lower()
    is_cargo_test = may_hold_inline_tests(path) and "tests/" in path
    return any(sign in lowered for sign in _SIGNS.split("|")) or is_cargo_test or drives_browser(text)


def drives_browser(text: str) -> bool:
    return bool(_BROWSER_LIBRARY.search(text) or _BROWSER_USE.search(text))


def stated_categories(module: Module, tests: list[DeclaredTest]) -> list[Category | None]:
    """Each test's category as its tags, its groups or a group's comment state it. The nearest counts."""
    above = {comment.end + 1: comment.text for comment in module.tree.comments if len(comment.text) < 80}
    stated = []
    for test in tests:
        labels = list(test.declared.tags)
        for group in test.group.lineage()[::-1]:
            comment = above.get(group.node.line, "") if group.parent else ""
            labels += [group.name, *group.tags, *([comment] if len(words(comment)) <= 4 else [])]
        stated.append(next(filter(None, map(_said, labels)), None))
    return stated


def _said(label: str) -> Category | None:
    for piece in re.split(r"[:()\[\]]| [-–—] ", label):
        said = " ".join(words(piece))
        if category := next((category for category, pattern in _SAID if pattern.search(said)), None):
            return category
    return None
