"""How the user's command takes the affected test files: `pytest {files}`, `go test {folders:./...}`."""

import posixpath
import re
import shlex
from collections.abc import Sequence

_PLACEHOLDER = re.compile(r"(?<!\$)\{(files|folders|classes)(?::([^{}]*))?\}")


def takes_files(command: str) -> bool:
    return _PLACEHOLDER.search(command) is not None


def with_files(command: str, files: Sequence[str]) -> str:
    """With no files, which means the whole suite, a placeholder becomes what follows its colon."""

    def words(found: re.Match[str]) -> str:
        kind, whole_suite = found.groups("")
        if not files:
            return whole_suite
        if kind == "classes":
            return shlex.quote(",".join(dict.fromkeys(posixpath.basename(path).partition(".")[0] for path in files)))
        if kind == "folders":
            return shlex.join(dict.fromkeys(f"./{posixpath.dirname(path)}" for path in files))
        # The change chose these names, and none may pass for an option.
        return shlex.join(path if path[0].isalnum() else f"./{path}" for path in files)

    return _PLACEHOLDER.sub(words, command)
