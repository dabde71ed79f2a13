"""Which configuration judges a change. It never comes from the change itself."""

from collections.abc import Collection
from typing import NamedTuple

from checks.core.config.model import CONFIG_PATH, Config
from checks.core.errors import CannotRun, Unreadable
from checks.core.git.snapshot import Snapshot
from checks.core.rule import Catalogue

AUTOMATION_PATH = ".agents/test-automation.yaml"
SEEDED_PATHS = (".agents/testing.md", ".agents/profile.md")  # a team has both, and the settings file is optional
SPECS_FOLDER = "test-specs/"


class ConfigFile(NamedTuple):
    name: str  # how an error should refer to it
    content: bytes


def read_config(file: ConfigFile, catalogue: Catalogue) -> Config:
    from checks.core.config.parse import BadConfig, parse_config

    try:
        return parse_config(file.content, catalogue)
    except BadConfig as error:
        raise CannotRun(f"{file.name} is not a valid configuration: {error}") from None


def config_in(snapshot: Snapshot, where: str, catalogue: Catalogue) -> Config | None:
    """The configuration that a tree holds, if it holds one."""
    name = f"{CONFIG_PATH} {where}"
    if CONFIG_PATH in snapshot.entries and CONFIG_PATH not in snapshot:
        raise CannotRun(f"{name} is a link. Put the configuration itself there.")
    try:
        content = snapshot.read(CONFIG_PATH)
    except Unreadable as error:
        raise CannotRun(f"{name} cannot be read. {error.reason}") from None
    return None if content is None else read_config(ConfigFile(name, content), catalogue)


def pipeline_folders(paths: Collection[str]) -> tuple[str, ...]:
    """Where `preset: auto` means `pipeline` in a tree of these paths: everywhere (""), or beside each `test-specs/`."""
    if AUTOMATION_PATH in paths or all(path in paths for path in SEEDED_PATHS):
        return ("",)
    rooted = (f"/{path}" for path in paths if SPECS_FOLDER in path)
    return tuple(sorted({path[1 : at + 1] for path in rooted if (at := path.find(f"/{SPECS_FOLDER}")) >= 0}))


def governing_config(
    tip: Snapshot, repair: Snapshot | None, given: ConfigFile | None, fallback: ConfigFile | None, catalogue: Catalogue
) -> Config:
    """The given file, else the one at the tip of the base, else the fallback, else the defaults.

    `repair` is the head where the change edits the file: mending a broken one is judged by the defaults.
    """
    try:
        config = read_config(given, catalogue) if given else config_in(tip, "on the base branch", catalogue)
        config = config or (read_config(fallback, catalogue) if fallback else Config())
    except CannotRun:
        if given or repair is None or not _is_sound(repair, catalogue):
            raise
        config = Config()
    return config._replace(pipeline_folders=pipeline_folders(tip.entries))


def _is_sound(snapshot: Snapshot, catalogue: Catalogue) -> bool:
    try:
        config_in(snapshot, "at the head", catalogue)
    except CannotRun:
        return False
    return True
