import re
from collections.abc import Iterator

from checks.core.change import Change
from checks.core.config.model import CONFIG_PATH, Config
from checks.core.config.source import AUTOMATION_PATH, SEEDED_PATHS, SPECS_FOLDER, config_in, pipeline_folders
from checks.core.errors import CannotRun
from checks.core.finding import Finding, Severity, Side
from checks.core.rule import Catalogue, rule
from checks.core.text import first_of, lines_of
from checks.masking.comparison import Masking
from checks.masking.config_loosening import Loosening, loosenings

FIX = "Take it out of this change, or ask a maintainer to waive it."
_MOST_EVIDENCE = 20


@rule("masking.config-weakened", Severity.ERROR)
def config_weakened(masking: Masking) -> Iterator[Finding]:
    """The change loosens truegreen's own configuration.

    A change is always judged by the configuration on its base branch, so loosening it does nothing for this pull
    request. It would let every later one through. A first configuration counts where it is looser than the defaults,
    and so does deleting the files by which `preset: auto` chooses `pipeline`.

    Tightening, reformatting, and dropping patterns that match no file are clean.

    If the team has decided on it, a maintainer can waive the finding.
    """
    change = masking.change
    markers = [path for path, file in change.files.items() if file.head is None or not file.head.is_file]
    markers = [path for path in markers if path in (AUTOMATION_PATH, *SEEDED_PATHS) or SPECS_FOLDER in path]
    edited = CONFIG_PATH in change.files
    configs = _both_sides(change, masking.catalogue) if edited or markers else None
    if configs is None:
        return
    old, new = configs
    for each in loosenings(
        old, new, tuple(path for path in change.head.paths if path != CONFIG_PATH), masking.catalogue.rules
    ):
        by_marker = each.key == "preset" and new.pipeline_folders != old.pipeline_folders and new.preset is old.preset
        yield _finding(change, each, markers[0] if markers and (by_marker or not edited) else CONFIG_PATH)


def _both_sides(change: Change, catalogue: Catalogue) -> tuple[Config, Config] | None:
    """None where the head's file is broken, which `config.invalid` reports."""
    try:
        new = config_in(change.head, "at the head", catalogue)
    except CannotRun:
        return None
    try:
        old = config_in(change.base, "at the base", catalogue)
    except CannotRun:
        old = Config()
    if old is None:
        # Without a file of its own, the repository was under its owner's file or the defaults.
        old = Config() if CONFIG_PATH in change.tip else change.config
    new = new or (Config() if CONFIG_PATH in change.files else old)
    before, after = (pipeline_folders(tree.entries) for tree in (change.base, change.head))
    return old._replace(pipeline_folders=before), new._replace(pipeline_folders=after)


def _finding(change: Change, loosening: Loosening, path: str) -> Finding:
    place = _line_with(loosening.key, change) if path == CONFIG_PATH else None
    side, line = place or (Side.HEAD if path in change.head else Side.BASE, 1)
    written = (change.head if side is Side.HEAD else change.base).source(path, line, line)
    lasting = re.sub(r"[\d,]+ files?|, for paths such as .*", "", loosening.what)  # a waiver outlives a new file
    return Finding(
        f"This change loosens the gate for every later pull request. {loosening.what}.",
        FIX,
        path,
        line,
        side,
        subject=loosening.key,
        tokens=(lasting, *written.split()),
        evidence=first_of(loosening.evidence, _MOST_EVIDENCE),
        at_most=Severity.ERROR if loosening.certain else Severity.WARNING,
    )


def _line_with(key: str, change: Change) -> tuple[Side, int] | None:
    """An added line that holds the key, else a removed one, else any."""
    word = re.compile(rf"(?<![\w.-]){re.escape(key)}(?![\w.-])")
    hunks = change.hunks(CONFIG_PATH)
    for side, numbers in ((Side.HEAD, hunks.added), (Side.BASE, hunks.removed), (Side.HEAD, None)):
        lines = lines_of((change.head if side is Side.HEAD else change.base).text(CONFIG_PATH) or "")
        for at, text in enumerate(lines, 1):
            if (numbers is None or at in numbers) and word.search(text.partition("#")[0]):
                return side, at
    return None
