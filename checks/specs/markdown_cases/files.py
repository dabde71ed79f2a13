"""Finding a case's file by its id: the `markdown` adapter's reading half."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, partial
from itertools import product

from checks.core.cases import Case, CaseUnavailable
from checks.core.change import Change
from checks.core.errors import Unreadable
from checks.core.git.snapshot import Files
from checks.core.grouping import gathered
from checks.markdown import parse as markdown
from checks.specs.cases.automation import Automation
from checks.specs.cases.ids import id_key, keys_in
from checks.specs.fields import front_matter
from checks.specs.markdown_cases.parse import case_or_none
from checks.specs.model import Spec
from checks.specs.parse import ID_LABEL
from checks.specs.paths import has_spec_name, id_in_name

_LONGEST_FRONT_MATTER = 20_000
_MARKDOWN_PATH = re.compile(r"(?<![\w./-])[\w./-]{1,300}\.md\b")
_SOURCE_LABEL = re.compile(
    r"(?i)\W{0,8}(?:(?:source|tms|test)[ _-])?(?:case|source)(?:[ _-](?:file|path|case))?\W{0,4}[:|]"
)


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
        documents = (path for path in folder.paths if path.lower().endswith((".md", ".markdown")))
        self._paths = [path for path in documents if path.startswith(prefix) and posixpath.basename(path)[0] != "_"]

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        return gathered((key, path) for path in self._paths for key in _keys_in_name(path))

    @cached_property
    def by_front_matter(self) -> dict[str, list[str]]:
        paths = [path for path in self._paths if not has_spec_name(path)]  # the others have their id in their name
        self._folder.load(paths)
        return gathered((key, path) for path in paths for key in self._keys_in_front_matter(path))

    def _keys_in_front_matter(self, path: str) -> Iterator[str]:
        with suppress(Unreadable):  # then the case is not found, and that is said
            text = self._folder.text(path) or ""
            front = text[4:].partition("\n---")[0] if text.startswith("---") else ""
            fields = front_matter(front[:_LONGEST_FRONT_MATTER])
            yield from (id_key(field.value) for field in fields if ID_LABEL.fullmatch(field.label))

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


def case_named_by(spec: Spec, case_id: str, change: Change) -> Case | None:
    """The case in a file whose path a spec gives: one named after the case, or one labelled as the spec's source."""
    for path, tree in product(dict.fromkeys(_source_paths(spec, case_id)), (change.tip, change.base, change.head)):
        with suppress(Unreadable):  # then the case is not found, and that is said
            text = tree.text(path) if path in tree and path != spec.path else None
            if text and (case := markdown.read_with(partial(case_or_none, case_id), path, text)) and case.steps:
                return case
    return None


def _source_paths(spec: Spec, case_id: str) -> Iterator[str]:
    """Each path as it is from the repository's root, and from the spec's folder."""
    for line in spec.text.split("\n"):
        for written in _MARKDOWN_PATH.findall(line):
            if id_key(case_id) in _keys_in_name(written) or (len(spec.ids) < 2 and _SOURCE_LABEL.match(line)):
                yield posixpath.normpath(written).lstrip("/")
                yield posixpath.normpath(posixpath.join(posixpath.dirname(spec.path), written))


def _keys_in_name(path: str) -> frozenset[str]:
    stem = path.rpartition("/")[2].rpartition(".")[0]
    return keys_in(stem).union(map(id_key, (id_in_name(path) or "", re.split(r"[-_ ]", stem)[0])))
