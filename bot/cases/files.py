"""The `markdown` adapter on a work tree, where it can also write results."""

import json
import os
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

from bot.cases.fields import has_link
from checks.core.cases import CaseUnavailable, ExecutionNote, Status
from checks.core.disk import text_on_disk
from checks.core.text import decode, lines_of
from checks.markdown import parse as markdown
from checks.specs.cases.automation import Automation
from checks.specs.markdown_cases.files import MarkdownCases
from checks.specs.parse import title_of


class _Folder:
    """The files under one folder of a work tree. Cases may be hidden or ignored by git, so only links are left out."""

    def __init__(self, root: Path, folder: str) -> None:
        self._root = root
        files = (Path(at, name) for at, _, names in os.walk(_inside(root, folder)) for name in names)
        self.paths = tuple(sorted(file.relative_to(root).as_posix() for file in files if not file.is_symlink()))

    def __contains__(self, path: str) -> bool:
        return path in self.paths

    def load(self, paths: Iterable[str]) -> None:
        """A disk needs no batches."""

    def text(self, path: str) -> str | None:
        return text_on_disk(str(self._root / path), path)


class CaseFiles(MarkdownCases):
    def __init__(self, root: Path, settings: Automation) -> None:
        super().__init__(settings.cases_dir, _Folder(root, settings.cases_dir))
        self._root = root
        self._settings = settings

    def update_execution(self, case_id: str, status: Status, note: ExecutionNote) -> bool:
        """Add a line under the case's Executions heading, and keep the same facts as JSON."""
        case = self.fetch_case(case_id)
        if case is None:
            raise CaseUnavailable(f"No file under {self._settings.cases_dir or '.'}/ holds the case {case_id}.")
        path = case.links[0]
        content = (self._root / path).read_bytes()
        if b"\0" in content[:200]:
            raise CaseUnavailable(f"{path} is in UTF-16 or UTF-32. Save it as UTF-8, then record again.")
        text = decode(content)
        sections = markdown.read(path, text).sections()
        section = next((found for found in sections if title_of(found) == "executions"), None)
        if section and note.link and any(has_link(block.text, note.link) for block in section.blocks):
            return False
        entry = " ".join(f"- {datetime.now(UTC):%Y-%m-%d %H:%M} UTC: {status}. {note.text}".split())
        # The other lines stay as bytes, so their encoding and line ends are kept.
        ending = b"\r" if b"\r\n" in content else b""
        lines = (content if content.endswith(b"\n") else content + ending + b"\n").split(b"\n")
        at = section.end if section else len(lines_of(text))
        added = [entry] if section and section.blocks else ["", entry]
        if section is None:
            added = ["", "## Executions", *added]
        lines[at:at] = [line.encode() + ending for line in added]
        save_result(self._root, self._settings.json_dir, case_id, status, note)
        scratch = self._root / f"{path}.{os.getpid()}.tmp"
        scratch.write_bytes(b"\n".join(lines))
        scratch.chmod((self._root / path).stat().st_mode)
        scratch.replace(self._root / path)
        return True


def save_result(root: Path, folder: str, case_id: str, status: Status, note: ExecutionNote) -> Path:
    """Write one result as a new JSON file."""
    now = datetime.now(UTC)
    path = _inside(root, folder) / f"{re.sub(r'[^A-Za-z0-9_-]', '_', case_id)[:100]}-{now:%Y%m%dT%H%M%S%f}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    result = {"version": 1, "id": case_id, "status": status, **note._asdict(), "at": now.isoformat()}
    path.write_text(json.dumps(result, indent=2) + "\n")
    return path


def _inside(root: Path, folder: str) -> Path:
    if not (root / folder).resolve().is_relative_to(root.resolve()):
        raise CaseUnavailable(f"{folder} is a link that leads out of the repository. Name a folder inside it.")
    return root / folder
