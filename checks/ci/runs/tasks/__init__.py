"""Files of named tasks: package scripts, Makefiles, Justfiles, tox and nox."""

import re
from collections.abc import Mapping, Sequence

from checks.ci.files.parsed import ParsedFiles
from checks.ci.model import NamedTask
from checks.ci.runs.tasks import make, nox, scripts, tox

_FILES = (
    (r"(package|composer|deno)\.jsonc?", scripts.package_scripts),
    (r"(GNUm|[Mm])akefile", make.targets),
    (r"\.?[Jj]ustfile", make.recipes),
    (r"Taskfile\.ya?ml", scripts.taskfile),
    (r"pyproject\.toml", scripts.python_scripts),
    (r"tox\.(ini|toml)", tox.environments),
    (r"noxfile\.py", nox.sessions),
)


def tasks_in(
    side: ParsedFiles, path: str, variables: Mapping[str, str] = {}, arguments: Sequence[str] = ()
) -> dict[str, NamedTask]:
    """A file's tasks by name, as they are with these variables and arguments. The task "" is the default."""
    name = path.rpartition("/")[2]
    reader = next((reader for pattern, reader in _FILES if re.fullmatch(pattern, name)), None)
    if reader is None or path not in side:
        return {}
    text = side.text(path)
    used = {name: value for name, value in variables.items() if name in text or name == "TOXENV"}
    return side.once((path, *used.items(), "--", *arguments), lambda: reader(side, path, used, arguments))
