"""GitLab CI, with its local includes, `extends` and `!reference`."""

from collections.abc import Iterator

from checks.ci.files.tree import Tree
from checks.ci.files.values import MISSING, Value
from checks.ci.model import Dialect, Gap, Hole, Job, Meaning, Option, Place, Step
from checks.ci.runs.services.listed import joined
from checks.ci.runs.services.matrix import crossed, lane_of

_RESERVED = {"default", "include", "stages", "variables", "workflow", "image", "services", "cache"}
_MOST_DEPTH = 5
_Keys = dict[str, tuple[str, Value]]  # each value with the file that holds it


def jobs(tree: Tree, path: str) -> Iterator[Job]:
    top = _included(tree, path, set())
    for name, (_, job) in top.items():
        if name in _RESERVED or name.startswith(".") or not job.keyed:
            continue
        keys = _extended(top, "default", 0) | _extended(top, name, 0)
        places = {key: Place(file, value.line) for key, (file, value) in keys.items()}
        job = Value({key: value for key, (_, value) in keys.items()})
        holes = tuple(Hole(gap, cause, places[key]) for gap, key, cause in _holes(job))
        retries = job["retry"]["max"].text or job["retry"].text
        reasons = {item.text for item in job["retry"]["when"].items} or {"always"}
        counts = retries and reasons & {"always", "script_failure"}
        options = (Option(Meaning.RETRIES, retries, f"retry: {retries}", places["retry"]),) if counts else ()
        axes = [{key: value.items for key, value in entry.keyed.items()} for entry in job["parallel"]["matrix"].items]
        for leg in [leg for each in axes for leg in crossed(each)] or [{}]:
            variables = top.get("variables", ("", MISSING))[1].texts | job["variables"].texts | Value(leg).texts
            steps = []
            for key in ("before_script", "script", "after_script"):
                lines = [Value(line.text.rstrip("\n"), line.line) for line in _lines(tree, top, job[key], 0)]
                if lines:
                    place = Place(places[key].path, lines[0].line)
                    late = (Hole(Gap.FORGIVEN, key, place),) if key == "after_script" else ()
                    steps.append(Step(joined(lines), place, Dialect.PIPEFAIL, "", variables, holes + late, options))
            if job["trigger"]:
                steps.append(Step(f"uses {name}", places["trigger"], holes=holes))
            yield Job(lane_of(path, name, leg, f"{name} {job['tags'].text}"), tuple(steps))
    for entry in tree.values(path)["include"].items:
        if source := entry["template"].text or entry["project"].text or entry["component"].text or entry["remote"].text:
            yield Job(lane_of(path, source, {}), (Step(f"uses {source}", Place(path, entry.line)),))


def _included(tree: Tree, path: str, seen: set[str]) -> _Keys:
    seen.add(path)
    root = tree.values(path)
    top: _Keys = {}
    for entry in root["include"].items:
        other = (entry["local"].text or entry.text).lstrip("/")
        start, star, _ = other.partition("*")
        for each in [p for p in tree.snapshot.paths if p.startswith(start) and p.endswith("ml")] if star else [other]:
            if each not in seen and len(seen) < 150:  # GitLab's own limit
                top |= _included(tree, each, seen)
    return top | {name: (path, value) for name, value in root.keyed.items()}


def _extended(top: _Keys, name: str, depth: int) -> _Keys:
    path, job = top.get(name, ("", MISSING))
    keys: _Keys = {}
    for parent in job["extends"].items[:5] if depth < _MOST_DEPTH else ():
        keys |= _extended(top, parent.text, depth + 1)
    return keys | {key: (path, value) for key, value in job.keyed.items()}


def _lines(tree: Tree, top: _Keys, script: Value, depth: int) -> Iterator[Value]:
    tree.keep_time()
    for line in script.items:
        if line.text:
            yield line
        elif len(steps := line["!reference"].items) == 2 and depth < 2:
            yield from _lines(tree, top, top.get(steps[0].text, ("", MISSING))[1][steps[1].text], depth + 1)


def _holes(job: Value) -> Iterator[tuple[Gap, str, str]]:
    if job["allow_failure"].is_true or "1" in [code.text for code in job["allow_failure"]["exit_codes"].items]:
        yield Gap.FORGIVEN, "allow_failure", "allow_failure: true"
    if job["when"].text in ("manual", "never") and not job["allow_failure"].is_false:
        yield Gap.NEVER, "when", f"when: {job['when'].text}"
    only = {item.text for item in (job["only"]["refs"] or job["only"]).items if item.text}
    if only and only <= {"schedules", "tags", "web", "main", "master"}:
        yield Gap.LATE, "only", f"only: {', '.join(sorted(only))}"
    rules = job["rules"].items
    live = []
    for rule in rules:
        if rule["when"].text not in ("never", "manual"):
            live.append(rule)
        if not rule.keyed.keys() & {"if", "changes", "exists", "!reference"}:
            break
    if rules and not live:
        yield Gap.NEVER, "rules", "rules that never start it"
    elif live and all(rule["allow_failure"].is_true for rule in live):
        yield Gap.FORGIVEN, "rules", "allow_failure: true"
    elif live and all(_is_late(rule["if"].text) for rule in live):
        yield Gap.LATE, "rules", f"if: {live[0]['if'].text}"


def _is_late(condition: str) -> bool:
    return "||" not in condition and any(
        f"== {word}" in condition.replace('"', "").replace("'", "") for word in ("schedule", "web")
    )
