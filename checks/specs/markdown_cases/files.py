"""Finding a case's file by its id: the `markdown` adapter's reading half."""

import re
from contextlib import suppress
from functools import cached_property, partial

from checks.core.cases import Case, CaseUnavailable
from checks.core.change import Change
from checks.core.errors import Unreadable
from checks.core.git.snapshot import Files
from checks.markdown import parse as markdown
from checks.markdown.blocks import Document
from checks.specs.cases.automation import Automation
from checks.specs.cases.ids import id_key, keys_in
from checks.specs.fields import front_matter
from checks.specs.markdown_cases.parse import case_or_none
from checks.specs.parse import ID_LABEL
from checks.specs.paths import has_spec_name, id_in_name

_LONGEST_FRONT_MATTER = 20_000


class MarkdownCases:
    """The cases under `cases_dir` in some trees. The first tree that has a case decides what it says."""

    def __init__(self, cases_dir: str, *folders: Files) -> None:
        self._indexes = [_Index(f"{cases_dir}/" if cases_dir else "", folder) for folder in folders]

    def fetch_case(self, case_id: str) -> Case | None:
        """The case with this id, or None. Its first link is the path of its file."""
        for index in self._indexes:
            try:
                cases = index.cases(case_id, index.by_name) or index.cases(case_id, index.by_front_matter)
            except Unreadable as error:
                raise CaseUnavailable(f"{error.path} may hold {case_id}, and cannot be read. {error.reason}") from None
            if cases:
                return max(cases, key=lambda case: bool(case.steps))
        return None


class _Index:
    """The files of one folder that may be each case."""

    def __init__(self, prefix: str, folder: Files) -> None:
        self._folder = folder
        self._paths = [path for path in folder.paths if path.startswith(prefix) and _is_document(path)]

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self._paths:
            stem = path.rpartition("/")[2].rpartition(".")[0]
            for key in keys_in(stem) | set(map(id_key, (id_in_name(path) or "", re.split(r"[-_ ]", stem)[0]))):
                found.setdefault(key, []).append(path)
        return found

    @cached_property
    def by_front_matter(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        paths = [path for path in self._paths if not has_spec_name(path)]  # the others have their id in their name
        self._folder.load(paths)
        for path in paths:
            with suppress(Unreadable):  # then the case is not found, and that is said
                text = self._folder.text(path) or ""
                front = text[4:].partition("\n---")[0] if text.startswith("---") else ""
                for field in front_matter(Document(front_matter=front[:_LONGEST_FRONT_MATTER])):
                    if ID_LABEL.fullmatch(field.label):
                        found.setdefault(id_key(field.value), []).append(path)
        return found

    def cases(self, case_id: str, paths: dict[str, list[str]]) -> list[Case]:
        found = []
        for path in dict.fromkeys(paths.get(id_key(case_id), ())):
            text = self._folder.text(path) or ""
            if has_spec_name(path) and "coverage map" in text.lower():
                continue  # the case's own spec, which need not be parsed again to see that
            if case := markdown.read_with(partial(case_or_none, case_id), path, text):
                found.append(case)
        return found


def cases_in_git(change: Change, settings: Automation) -> MarkdownCases:
    """A change's Markdown cases. They come from the base, so that it cannot edit one to fit, unless they are new."""
    snapshots = (change.tip, change.base, change.head) if change.tip is not change.base else (change.base, change.head)
    return MarkdownCases(settings.cases_dir, *snapshots)


def _is_document(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown")) and not path.rpartition("/")[2].startswith("_")
