"""Makefiles and Justfiles."""

import re
from collections.abc import Iterator, Mapping, Sequence

from checks.ci.files.parsed import ParsedFiles
from checks.ci.model import (
    Bypass,
    BypassKind,
    CiStep,
    Dialect,
    FileLine,
    NamedTask,
    from_root,
    has_placeholder,
    placeholder,
)
from checks.ci.runs.shell.words import logical_lines

_ASSIGNMENT = re.compile(r"(?:export\s++|override\s++)?([\w.-]++)\s*+([:?+!]{0,2})=\s*+(.*)", re.S)
_RULE = re.compile(r"(?!\$\((?:info|warning|error) )([^\s:=#][^:=#]*+)::?(?!=)([^;#]*+)(?:;(.*))?", re.S)
_REFERENCE = re.compile(r"\$\$|\$\((?:[^()]|\([^()]*+\))*+\)|\$\{[^{}]*+\}|\$[@<^*]")
_CONDITIONAL = re.compile(r"(ifn?(eq|def)|else|endif)(?![\w.-])(?!\s*+[:?+]*=)")
_MOST_CHARACTERS = 20_000  # of one value, since `A = $(A)$(A)` doubles it


def _with_includes(side: ParsedFiles, path: str, folder: str, depth: int = 0) -> Iterator[tuple[FileLine, str]]:
    for number, line in logical_lines(side.text(path)):
        if re.match(r"-?include\s", line) and depth < 2:
            for name in line.split()[1:10]:
                yield from _with_includes(side, from_root(folder, name), folder, depth + 1)
        else:
            yield FileLine(path, number), line


def targets(
    side: ParsedFiles, path: str, variables: Mapping[str, str], arguments: Sequence[str]
) -> dict[str, NamedTask]:
    values = {"MAKE": "make", "CURDIR": ".", **variables}
    needs: dict[str, list[str]] = {}
    recipes: dict[str, list[tuple[FileLine, str]]] = {}
    places: dict[str, FileLine] = {}
    current: list[str] = []
    overrides = dict(word.split("=", 1) for word in arguments if "=" in word)
    branches: list[bool | None] = []  # for each open conditional, whether this line is reached
    for place, line in _with_includes(side, path, path.rpartition("/")[0]):
        bare = line.replace("\\\n", " ").strip()
        is_recipe = line.startswith("\t") and current
        if not is_recipe and _CONDITIONAL.match(bare):
            given = {name: values[name] for name in variables} | overrides
            branches = _branches_after(bare, branches, given)
        elif False in branches:
            continue
        elif is_recipe:
            for name in current:
                recipes[name].append((place, line[1:]))
        elif found := _ASSIGNMENT.fullmatch(bare):
            name, how, value = found[1], found[2], found[3].partition("#")[0].strip()
            if how == "+":
                values[name] = f"{values.get(name, '')} {value}"
            elif how != "?" or name not in values:
                values[name] = placeholder(name) if how == "!" or (None in branches and name in values) else value
        elif found := _RULE.match(bare):
            current = _expanded(found[1], values).split()
            for name in current:
                places.setdefault(name, place)
                needs.setdefault(name, []).extend(_expanded(found[2], values).split())
                recipes.setdefault(name, []).extend([(place, found[3])] if found[3] else [])
    values |= overrides
    flags = values.get(".SHELLFLAGS", "") + values.get("SHELL", "")
    dialect = (
        Dialect.PIPEFAIL if "pipefail" in flags else Dialect.ERREXIT if re.search(r"-\w?\w?e", flags) else Dialect.PLAIN
    )
    tasks = {}
    for name, recipe in recipes.items():
        ignored = ".IGNORE" in needs and name in (needs[".IGNORE"] or [name])
        bypasses = (Bypass(BypassKind.FORGIVEN, ".IGNORE", places[".IGNORE"]),) if ignored else ()
        if ".ONESHELL" in needs and recipe:
            recipe = [(recipe[0][0], "\n".join([recipe[0][1], *(line.lstrip("@") for _, line in recipe[1:])]))]
        steps = (_step(_expanded(line, values), place, dialect, bypasses) for place, line in recipe)
        tasks[name] = NamedTask(tuple(steps), tuple(need for need in needs[name] if need in recipes))
    first = values.get(".DEFAULT_GOAL") or next((name for name in tasks if name[0] != "." and "%" not in name), "")
    return {name: task for name, task in tasks.items() if name[0] != "."} | {"": NamedTask(needs=(first,))}


def _branches_after(directive: str, branches: list[bool | None], given: Mapping[str, str]) -> list[bool | None]:
    if directive.startswith("if"):
        return [*branches, _holds(directive, given)]
    if directive.startswith("endif") or not branches:
        return branches[:-1]
    chained = directive.partition("#")[0].strip() != "else"
    return [*branches[:-1], None if branches[-1] is None or chained else not branches[-1]]


def _holds(directive: str, given: Mapping[str, str]) -> bool | None:
    """Only variables that the caller gives can decide it: the Makefile's own are often meant to be overridden."""
    if found := re.fullmatch(r"if(n?)def\s++(\S++)", directive):
        value = given.get(found[2])
        return None if value is None or has_placeholder(value) else bool(value) != bool(found[1])
    found = re.fullmatch(r"if(n?)eq\s*+\(([^,]*+),\s*+([^,]*)\)", _expanded(directive, given))
    return None if not found or has_placeholder(found[0]) else (found[2].strip() == found[3]) != bool(found[1])


def _expanded(text: str, values: Mapping[str, str]) -> str:
    budget = 500

    def value(found: re.Match[str], depth: int = 0) -> str:
        nonlocal budget
        budget -= 1
        name = found[0][2:-1]
        if found[0] == "$$":
            return "$"
        if name not in values or depth > 8 or budget < 0:
            return placeholder(found[0])
        return _REFERENCE.sub(lambda inner: value(inner, depth + 1), values[name])[:_MOST_CHARACTERS]

    return _REFERENCE.sub(value, text)


def _step(line: str, place: FileLine, dialect: Dialect, bypasses: tuple[Bypass, ...] = ()) -> CiStep:
    script = line.lstrip("@+- \t")
    step = CiStep(script, place, dialect, bypasses=bypasses)
    return step.bypassed(BypassKind.FORGIVEN, "a leading -") if "-" in line.removesuffix(script) else step


def recipes(
    side: ParsedFiles, path: str, variables: Mapping[str, str], arguments: Sequence[str]
) -> dict[str, NamedTask]:
    values: dict[str, str] = {}
    bodies: dict[str, tuple[dict[str, str], list[str], list[tuple[FileLine, str]]]] = {}
    body: list[tuple[FileLine, str]] = []
    for number, line in logical_lines(side.text(path)):
        if line[:1] in " \t":
            body.append((FileLine(path, number), line.strip()))
        elif found := re.match(r"""(?:export\s++)?([\w-]++)\s*+:=\s*+(?:(["'])(.*)\2\s*+$)?""", line):
            values[found[1]] = found[3] if found[2] else placeholder(found[1])
        elif found := re.match(r"""@?([\w-]++)((?:"[^"]*+"|'[^']*+'|[^:])*+):(.*)""", line):
            declared = re.findall(r"""([\w-]++)(?:=(?:"([^"]*+)"|'([^']*+)'|\S++))?""", found[2])
            parameters = {name: '"$@"' if arguments else double + single for name, double, single in declared}
            bodies[found[1]] = parameters, re.findall(r"[\w-]++", found[3].partition("#")[0]), (body := [])
    tasks = {"": NamedTask(needs=tuple(bodies)[:1])}
    for name, (parameters, needs, body) in bodies.items():
        known = values | parameters
        lines = [(place, _filled(line, known)) for place, line in body]
        if lines and lines[0][1].startswith("#!"):
            lines = [(lines[0][0], "\n".join(line for _, line in lines))]
        tasks[name] = NamedTask(tuple(_step(line, place, Dialect.PLAIN) for place, line in lines if line), tuple(needs))
    return tasks


def _filled(line: str, values: Mapping[str, str]) -> str:
    return re.sub(r"\{\{([^}]*+)\}\}", lambda found: values.get(found[1].strip(), placeholder(found[1])), line)
