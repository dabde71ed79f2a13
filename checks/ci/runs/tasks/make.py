"""Makefiles and Justfiles."""

import re
from collections.abc import Iterator, Mapping, Sequence

from checks.ci.files.tree import Tree
from checks.ci.model import Dialect, Gap, Hole, Place, Step, Task, inside, is_vague, vague

_ASSIGNMENT = re.compile(r"(?:export\s++|override\s++)?([\w.-]++)\s*+([:?+!]{0,2})=\s*+(.*)", re.S)
_RULE = re.compile(r"([^\s:=#][^:=#]*+)::?(?!=)([^;#]*+)(?:;(.*))?", re.S)
_REFERENCE = re.compile(r"\$\$|\$\((?:[^()]|\([^()]*+\))*+\)|\$\{[^{}]*+\}|\$[@<^*]")
_CONDITIONAL = re.compile(r"(ifn?(eq|def)|else|endif)(?![\w.-])(?!\s*+[:?+]*=)")
_MOST_CHARACTERS = 20_000  # of one value, since `A = $(A)$(A)` doubles it


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Logical lines, with their continuations kept so that rows can still be counted."""
    number = 1
    for line in re.split(r"(?<!\\)\n", text):
        yield number, line
        number += line.count("\n") + 1


def _with_includes(tree: Tree, path: str, folder: str, depth: int = 0) -> Iterator[tuple[Place, str]]:
    for number, line in _lines(tree.text(path)):
        if re.match(r"-?include\s", line) and depth < 2:
            for name in line.split()[1:10]:
                yield from _with_includes(tree, inside(folder, name), folder, depth + 1)
        else:
            yield Place(path, number), line


def targets(tree: Tree, path: str, variables: Mapping[str, str], arguments: Sequence[str]) -> dict[str, Task]:
    values = {"MAKE": "make", "CURDIR": ".", **variables}
    needs: dict[str, list[str]] = {}
    recipes: dict[str, list[tuple[Place, str]]] = {}
    places: dict[str, Place] = {}
    current: list[str] = []
    overrides = dict(word.split("=", 1) for word in arguments if "=" in word)
    branches: list[bool | None] = []  # for each open conditional, whether this line is reached
    for place, line in _with_includes(tree, path, path.rpartition("/")[0]):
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
                values[name] = vague(name) if how == "!" or (None in branches and name in values) else value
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
        holes = (Hole(Gap.FORGIVEN, ".IGNORE", places[".IGNORE"]),) if ignored else ()
        if ".ONESHELL" in needs and recipe:
            recipe = [(recipe[0][0], "\n".join([recipe[0][1], *(line.lstrip("@") for _, line in recipe[1:])]))]
        steps = (_step(_expanded(line, values), place, dialect, holes) for place, line in recipe)
        tasks[name] = Task(tuple(steps), tuple(need for need in needs[name] if need in recipes))
    first = values.get(".DEFAULT_GOAL") or next((name for name in tasks if name[0] != "." and "%" not in name), "")
    return {name: task for name, task in tasks.items() if name[0] != "."} | {"": Task(needs=(first,))}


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
        return None if value is None or is_vague(value) else bool(value) != bool(found[1])
    found = re.fullmatch(r"if(n?)eq\s*+\(([^,]*+),\s*+([^,]*)\)", _expanded(directive, given))
    return None if not found or is_vague(found[0]) else (found[2].strip() == found[3]) != bool(found[1])


def _expanded(text: str, values: Mapping[str, str]) -> str:
    budget = 500

    def value(found: re.Match[str], depth: int = 0) -> str:
        nonlocal budget
        budget -= 1
        name = found[0][2:-1]
        if found[0] == "$$":
            return "$"
        if name not in values or depth > 8 or budget < 0:
            return vague(found[0])
        return _REFERENCE.sub(lambda inner: value(inner, depth + 1), values[name])[:_MOST_CHARACTERS]

    return _REFERENCE.sub(value, text)


def _step(line: str, place: Place, dialect: Dialect, holes: tuple[Hole, ...] = ()) -> Step:
    script = line.lstrip("@+- \t")
    if "-" in line[: len(line) - len(script)]:
        holes = (*holes, Hole(Gap.FORGIVEN, "a leading -", place))
    return Step(script, place, dialect, holes=holes)


def recipes(tree: Tree, path: str, variables: Mapping[str, str], arguments: Sequence[str]) -> dict[str, Task]:
    values: dict[str, str] = {}
    bodies: dict[str, tuple[dict[str, str], list[str], list[tuple[Place, str]]]] = {}
    body: list[tuple[Place, str]] = []
    for number, line in _lines(tree.text(path)):
        if line[:1] in " \t":
            body.append((Place(path, number), line.strip()))
        elif found := re.match(r"""(?:export\s++)?([\w-]++)\s*+:=\s*+(?:(["'])(.*)\2\s*+$)?""", line):
            values[found[1]] = found[3] if found[2] else vague(found[1])
        elif found := re.match(r"""@?([\w-]++)((?:"[^"]*+"|'[^']*+'|[^:])*+):(.*)""", line):
            declared = re.findall(r"""([\w-]++)(?:=(?:"([^"]*+)"|'([^']*+)'|\S++))?""", found[2])
            parameters = {name: '"$@"' if arguments else double + single for name, double, single in declared}
            bodies[found[1]] = parameters, re.findall(r"[\w-]++", found[3].partition("#")[0]), (body := [])
    tasks = {"": Task(needs=tuple(bodies)[:1])}
    for name, (parameters, needs, body) in bodies.items():
        known = values | parameters
        lines = [(place, _filled(line, known)) for place, line in body]
        if lines and lines[0][1].startswith("#!"):
            lines = [(lines[0][0], "\n".join(line for _, line in lines))]
        tasks[name] = Task(tuple(_step(line, place, Dialect.PLAIN) for place, line in lines if line), tuple(needs))
    return tasks


def _filled(line: str, values: Mapping[str, str]) -> str:
    return re.sub(r"\{\{([^}]*+)\}\}", lambda found: values.get(found[1].strip(), vague(found[1])), line)
