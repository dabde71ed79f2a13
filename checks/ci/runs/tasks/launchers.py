"""Commands that only start something else: wrappers, package managers and task runners."""

import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from itertools import pairwise
from typing import NamedTuple

from checks.ci.files.parsed import ParsedFiles
from checks.ci.model import from_root, has_placeholder
from checks.ci.runs.tasks import tasks_in
from checks.ci.runs.tasks.tox import names as tox_names

_WRAPPER = re.compile(
    r"(sudo|env|time|nice|nohup|exec|command|timeout|xvfb-run|dbus-run-session|cross-env|dotenv|npx|bunx|pnpx|uvx"
    r"|travis_retry|travis_wait|retry|nyc(?! (check-coverage|report|merge))"
    r"|c8(?! (check-coverage|report))|istanbul cover"
    r"|(uv|poetry|pipenv|pipx|conda|micromamba|pixi|coverage|rustup|mise) run"
    r"|bundle exec|(npm|pnpm|yarn|composer) (exec|dlx)"
    r"|(python|pypy|py|php|ruby|jruby)[\d.]*+|⟨\w*(?i:python|runner|prefix|bin)\w*⟩|⟨[\w.]*⟩(?= -m ))(?= )"
)
_WRAPPER_VALUED = re.compile(
    r"-[WXdnIp]|--(with|group|extra|python|package|project|reporter|source|rcfile|include|exclude|omit|only-group"
    r"|lines|branches|functions|statements|server-args|name|require|env-file|resolution)"
)
_PACKAGERS = ("npm", "pnpm", "yarn", "bun", "composer", "deno")
_FOLDER_FLAGS = ("-C", "--directory", "--prefix", "--dir", "--cwd", "--working-dir", "-d")
_MANY_PACKAGES = re.compile(r"-r|--recursive|-F|--filter.*|-w|-ws|--workspaces?(=.*)?|workspaces?")
_TASK_FILES = {
    "make": ("GNUmakefile", "Makefile", "makefile"),
    "just": ("justfile", "Justfile", ".justfile"),
    "task": ("Taskfile.yml", "Taskfile.yaml"),
    "tox": ("tox.ini", "tox.toml", "pyproject.toml"),
    "nox": ("noxfile.py",),
    "poe": ("pyproject.toml",),
    "pdm": ("pyproject.toml",),
    "hatch": ("pyproject.toml",),
}


class TaskLaunch(NamedTuple):
    """Tasks of one file that a command starts."""

    path: str
    names: Sequence[str]
    arguments: Sequence[str] = ()
    variables: Mapping[str, str] = {}
    forgiving: str = ""  # a flag that ignores their failure
    exported: Mapping[str, str] = {}  # what their commands see, too


def program(word: str) -> str:
    """A program's bare name: `venv/bin/pytest`, `${PREFIX}pytest` and `pytest.exe` all give `pytest`."""
    return re.sub(r"^⟨[^⟩]*⟩(?=[a-z])|\.(exe|cmd|bat)$", "", word.replace("\\", "/").rpartition("/")[2])


def unwrapped(words: Sequence[str]) -> tuple[Sequence[str], Sequence[str]]:
    """Splits a command into its wrappers and what they start: `uv run` and `pytest -q`."""
    at = 0
    while at < len(words) and (found := _WRAPPER.match(" ".join([program(words[at]), *words[at + 1 : at + 3]]))):
        at += found[0].count(" ") + 1
        while at < len(words) and re.fullmatch(r"-.*|\w+=.*|[\d.]+[smh]?", words[at]):
            if words[at] == "-c":
                return words, ()
            at += 2 if _WRAPPER_VALUED.fullmatch(words[at]) else 1
    return words[:at], words[at:]


def launched(
    side: ParsedFiles, words: Sequence[str], folder: str, variables: Mapping[str, str]
) -> TaskLaunch | Sequence[str] | None:
    """The tasks that a command starts, or the command that it hands on to."""
    name, rest = program(words[0]).replace("gmake", "make"), list(words[1:])
    for flag in _FOLDER_FLAGS:
        if flag in rest[:-1] and "--" not in rest[: rest.index(flag)]:
            folder = from_root(folder, rest.pop(rest.index(flag) + 1))
            rest.remove(flag)
    for word in rest if name == "npm" else ():  # a workspace that is named by its folder
        if word.startswith("--workspace=") and (inner := from_root(folder, word.partition("=")[2])) in side.folders:
            return _package_script(side, name, [each for each in rest if each != word], inner)
    if name in _PACKAGERS:
        return _package_script(side, name, rest, folder)
    if name in ("run-s", "run-p", "npm-run-all", "concurrently") and (path := side.nearest(folder, "package.json")):
        asked = [re.sub(r"^p?npm[: ](run )?", "", word) for word in rest if word.count("*") < 4]
        return TaskLaunch(path, [task for task in tasks_in(side, path) if any(fnmatchcase(task, one) for one in asked)])
    if name not in _TASK_FILES or not (path := side.nearest(folder, *_TASK_FILES[name])):
        return None
    own, passed = (rest[: rest.index("--")], rest[rest.index("--") + 1 :]) if "--" in rest else (rest, [])
    if name in ("tox", "nox"):
        return _environments(path, own, passed, variables)
    plain = [word for word in own if word[:1] != "-" and "=" not in word and not word.isdecimal()]
    if name == "make":
        return _targets(path, plain, own)
    runs_commands = name in ("pdm", "hatch")  # their `run` takes a program as well as a script
    plain = plain[1:] if runs_commands and plain[:1] == ["run"] else plain
    if not plain:
        return TaskLaunch(path, [""])
    first, after = plain[0], rest[rest.index(plain[0]) + 1 :]
    tasks = tasks_in(side, path)
    if runs_commands and first not in tasks:
        return [first, *after] if "run" in rest else None
    names = [first, *(word for word in plain[1:] if word in tasks)]
    return TaskLaunch(path, names, [word for word in after if word not in tasks])


def _environments(path: str, words: list[str], passed: list[str], variables: Mapping[str, str]) -> TaskLaunch:
    if {"--notest", "--install-only", "-l", "--list", "list", "--version"} & set(words):
        return TaskLaunch(path, ())
    asked = [after for word, after in pairwise(words) if re.fullmatch(r"-\w*e|-s|--sessions?", word)]
    chosen = ",".join(asked or [word[2:] for word in words if word[:2] == "-e"]) or variables.get("TOXENV", "")
    if not chosen or chosen == "ALL" or all(map(has_placeholder, chosen.split("-"))):
        return TaskLaunch(path, [""], passed, {"TOXENV": ""})
    return TaskLaunch(path, tox_names(chosen), passed, {"TOXENV": chosen})


def _targets(path: str, names: list[str], words: list[str]) -> TaskLaunch:
    forgiving = next((word for word in words if word in ("-i", "--ignore-errors", "-n", "--dry-run")), "")
    assignments = [word for word in words if "=" in word]
    exported = dict(word.split("=", 1) for word in assignments)
    return TaskLaunch(path, names or [""], assignments, forgiving=forgiving, exported=exported)


def _package_script(
    side: ParsedFiles, manager: str, words: list[str], folder: str
) -> TaskLaunch | Sequence[str] | None:
    path = side.nearest(folder, {"composer": "composer.json", "deno": "deno.json"}.get(manager, "package.json"))
    named = False
    while words and (words[0][:1] == "-" or words[0] in ("run", "run-script", "task")):
        if _MANY_PACKAGES.fullmatch(words[0]):
            return None
        named = words.pop(0)[0] != "-" or named
    in_many_packages = manager == "npm" and any(map(_MANY_PACKAGES.fullmatch, words))
    if not words or in_many_packages or (manager in ("bun", "deno") and not named and ":" not in words[0]):
        return None
    name, *rest = words
    name = "test" if name in ("t", "tst", "cit", "it") and not named else name
    if path and name in tasks_in(side, path) and (named or name not in ("install", "ci", "publish")):
        passed = rest[rest.index("--") + 1 :] if "--" in rest else [] if manager == "npm" else rest
        return TaskLaunch(path, [name], passed)
    if "--if-present" in rest:
        return TaskLaunch(path or "", ())
    return words if manager in ("yarn", "pnpm", "bun") and not re.match(r"test|workspace", name) else None
