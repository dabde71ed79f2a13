from collections.abc import Iterator

from checks.config.family import NewConfig
from checks.core.config.model import CONFIG_PATH
from checks.core.config.parse import BadConfig, parse_config
from checks.core.errors import Unreadable
from checks.core.finding import Finding, Severity
from checks.core.rule import rule


@rule("config.invalid", Severity.ERROR)
def invalid(new: NewConfig) -> Iterator[Finding]:
    """The change leaves truegreen's configuration unreadable.

    Every pull request is judged by the configuration on its base branch. Once a broken one merges, all of them fail
    until it is repaired.

    Correct the file. The finding names the line and, for an unknown key or rule, the nearest name.
    """
    entry = new.head.entries.get(CONFIG_PATH)
    if entry is None:
        return
    problem, line = "it is a link. Put the configuration itself there.", None
    try:
        if entry.is_file:
            parse_config(new.head.read(CONFIG_PATH) or b"", new.catalogue)
            return
    except BadConfig as error:
        problem, line = str(error).removeprefix(f"line {error.line}: "), error.line
    except Unreadable as error:
        problem = f"it cannot be read. {error.reason}"
    yield Finding(
        f"Once merged, this configuration would fail every pull request: {problem}",
        "Correct the file before merging.",
        CONFIG_PATH,
        line or 1,
        tokens=(problem,),
    )
