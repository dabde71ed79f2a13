"""tox's environments."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice, product

from checks.ci.files.parsed import ParsedFiles
from checks.ci.files.setting import Setting
from checks.ci.model import Bypass, BypassKind, CiStep, Dialect, FileLine, NamedTask, has_placeholder, placeholder
from checks.ci.runs.shell.words import logical_lines

_MOST_NAMES = 200
_CONDITION = re.compile(r"([\w{}.!,-]++):(?:\s++|$)")


def environments(
    side: ParsedFiles, path: str, variables: Mapping[str, str], arguments: Sequence[str]
) -> dict[str, NamedTask]:
    """The environments that `TOXENV` asks for, or else all that the file names."""
    root = side.values(path)
    if path.endswith(".toml"):
        top = root["tool"]["tox"] if path.endswith("pyproject.toml") else root
        sections = {"testenv": top["env_run_base"]} | {f"testenv:{name}": env for name, env in top["env"].keyed.items()}
    else:
        top, sections = root["tox"], root.keyed
    if not top and not sections.get("testenv") and not path.endswith(".ini"):
        return {}
    listed = [name for item in (top["envlist"] or top["env_list"]).items for name in names(item.text)]
    own = {name: value for key, value in sections.items() if key.startswith("testenv:") for name in names(key[8:])}
    common = sections.get("testenv", Setting())
    factors = [found[1] for line in common["commands"].text.split("\n") if (found := _CONDITION.match(line))]
    unlisted = [name for text in factors for name in names(text) if not any(_applies(name, each) for each in listed)]
    # Environments that differ only in their versions run the same commands.
    listed = list(
        {tuple(_applies(text, name) for text in factors) + (name,) * (name in own): name for name in listed}.values()
    )
    tasks = {"": NamedTask(needs=tuple(listed or ["py"]))}
    for name in names(variables.get("TOXENV", "")) or dict.fromkeys([*(listed or ["py"]), *own, *unlisted]):
        settings = Setting(common.keyed | own.get(name, Setting()).keyed)
        tasks[name] = NamedTask(tuple(_steps(settings, sections, name, path, arguments)))
    return tasks


def names(text: str) -> list[str]:
    """`py{311,312}-unit, lint` as three names."""
    found: list[str] = []
    for name in re.findall(r"(?:\{[^{}]*+\}|[^\s,{}])++", text):
        choices = [re.split(r"\s*,\s*", part) if at % 2 else [part] for at, part in enumerate(re.split("[{}]", name))]
        found += map("".join, islice(product(*choices), _MOST_NAMES))
    return found[:_MOST_NAMES]


@lru_cache(maxsize=4096)
def _applies(condition: str, name: str) -> bool:
    factors = name.split("-")
    return any(all((f.lstrip("!") in factors) != f.startswith("!") for f in one.split("-")) for one in names(condition))


def _lines(value: Setting, name: str) -> Iterator[tuple[int, str]]:
    """The logical lines of a setting that hold for an environment."""
    if isinstance(value.data, list):
        for command in value.data:
            words = [shlex.quote(word.text) if word.text else _posargs(word) for word in command.items]
            yield command.line, " ".join(words)
        return
    for number, line in logical_lines(value.text, value.line):
        condition = _CONDITION.match(line)
        if line and (not condition or _applies(condition[1], name)):
            yield number, line[condition.end() :] if condition else line


def _posargs(word: Setting) -> str:
    return "{posargs:" + " ".join(item.text for item in word["default"].items) + "}"


def _steps(
    settings: Setting, sections: Mapping[str, Setting], name: str, path: str, arguments: Sequence[str]
) -> Iterator[CiStep]:
    def value(found: re.Match[str]) -> str:
        key, _, rest = found[1].partition(":") if found[1] else ("posargs", "", "")
        if key == "posargs":
            return '"$@"' if arguments else rest
        if key == "env":
            variable, given, default = rest.partition(":")
            return f"${{{variable}:-{default}}}" if given else f"${variable}"
        if other := re.fullmatch(r"\[(.+)\](\w+)", found[1] or ""):
            return " && ".join(line for _, line in _lines(sections.get(other[1], Setting())[other[2]], name))
        return {"toxinidir": ".", "tox_root": ".", "envpython": "python", "/": "/"}.get(key, placeholder(key))

    def filled(text: str) -> str:
        for _ in range(3):
            text = re.sub(r"(?<!\$)\{([^{}]*+)\}|(?<=\s)\[\]", value, text)[:20_000]
        return text

    pairs = (line.partition("=") for _, line in _lines(settings["setenv"] or settings["set_env"], name))
    variables = {key.strip(): filled(text.strip()) for key, _, text in pairs if "{" not in text}
    folder = filled((settings["changedir"] or settings["change_dir"]).text)
    folder = "" if has_placeholder(folder) else folder
    outcome = [number for number, line in _lines(settings["ignore_outcome"], name) if line.lower() == "true"]
    for number, line in _lines(settings["commands"], name):
        place = FileLine(path, number)
        bypasses = [Bypass(BypassKind.FORGIVEN, "ignore_outcome = true", FileLine(path, at)) for at in outcome]
        bypasses += [Bypass(BypassKind.FORGIVEN, "a leading -", place)] if line.startswith("-") else []
        yield CiStep(filled(line.lstrip("- ")), place, Dialect.PLAIN, folder, variables, tuple(bypasses))
