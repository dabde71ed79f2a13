"""GitLab CI, with its local includes, `extends` and `!reference`."""

from collections.abc import Iterator

from checks.ci.files.parsed import ParsedFiles
from checks.ci.files.setting import MISSING, Setting
from checks.ci.model import Bypass, BypassKind, CiJob, CiStep, Dialect, FileLine, retrying
from checks.ci.runs.services.keys import joined, with_keys
from checks.ci.runs.services.matrix import crossed, variant_of

_RESERVED = {"default", "include", "stages", "variables", "workflow", "image", "services", "cache"}
_MOST_DEPTH = 5
_Keys = dict[str, tuple[str, Setting]]  # each value with the file that holds it


def jobs(side: ParsedFiles, path: str) -> Iterator[CiJob]:
    top = _included(side, path, set())
    top_variables = top.get("variables", ("", MISSING))[1].texts
    for name, (_, job) in top.items():
        if name in _RESERVED or name.startswith(".") or not job.keyed:
            continue
        keys = _extended(top, "default", 0) | _extended(top, name, 0)
        places = {key: FileLine(file, value.line) for key, (file, value) in keys.items()}
        job = Setting({key: value for key, (_, value) in keys.items()})
        bare = CiStep("", FileLine(path, job.line), Dialect.PIPEFAIL, variables=top_variables)
        bare = with_keys(bare, side.values(path)["workflow"])
        for key, value in job.keyed.items():  # each may come from another file
            if key != "when" or not job["allow_failure"].is_false:  # a manual job that may not fail holds the merge
                bare = with_keys(bare._replace(place=places[key]), Setting({key: value}))
        bypasses = (*bare.bypasses, *(Bypass(kind, cause, places[key]) for kind, key, cause in _bypasses(job)))
        retries = job["retry"]["max"].text or job["retry"].text
        reasons = {item.text for item in job["retry"]["when"].items} or {"always"}
        counts = retries and reasons & {"always", "script_failure"}
        options = (retrying(retries, f"retry: {retries}", places["retry"]),) if counts else ()
        axes = [{key: value.items for key, value in entry.keyed.items()} for entry in job["parallel"]["matrix"].items]
        if (total := job["parallel"].text).isdecimal():  # each of that many copies takes a shard
            copies = [Setting(str(at + 1)) for at in range(int(total[:3]))]
            axes, bare = (
                [{"CI_NODE_INDEX": copies}],
                bare._replace(variables={**bare.variables, "CI_NODE_TOTAL": total}),
            )
        for leg in [leg for each in axes for leg in crossed(each)] or [{}]:
            variables = {**bare.variables, **Setting(leg).texts}
            steps = []
            for key in ("before_script", "script", "after_script"):
                lines = [Setting(line.text.rstrip("\n"), line.line) for line in _lines(side, top, job[key], 0)]
                if lines:
                    place = FileLine(places[key].path, lines[0].line)
                    late = (Bypass(BypassKind.FORGIVEN, key, place),) if key == "after_script" else ()
                    steps.append(
                        CiStep(joined(lines), place, Dialect.PIPEFAIL, "", variables, bypasses + late, options)
                    )
            if job["trigger"]:
                steps.append(CiStep(f"uses {name}", places["trigger"], bypasses=bypasses))
            yield CiJob(variant_of(path, name, leg, f"{name} {job['tags'].text}"), tuple(steps))
    for entry in side.values(path)["include"].items:
        if source := entry["template"].text or entry["project"].text or entry["component"].text or entry["remote"].text:
            yield CiJob(variant_of(path, source, {}), (CiStep(f"uses {source}", FileLine(path, entry.line)),))


def _included(side: ParsedFiles, path: str, seen: set[str]) -> _Keys:
    seen.add(path)
    root = side.values(path)
    top: _Keys = {}
    for entry in root["include"].items:
        other = (entry["local"].text or entry.text).lstrip("/")
        start, star, _ = other.partition("*")
        for each in [p for p in side.snapshot.paths if p.startswith(start) and p.endswith("ml")] if star else [other]:
            if each not in seen and len(seen) < 150:  # GitLab's own limit
                top |= _included(side, each, seen)
    return top | {name: (path, value) for name, value in root.keyed.items()}


def _extended(top: _Keys, name: str, depth: int) -> _Keys:
    path, job = top.get(name, ("", MISSING))
    keys: _Keys = {}
    for parent in job["extends"].items[:5] if depth < _MOST_DEPTH else ():
        keys |= _extended(top, parent.text, depth + 1)
    return keys | {key: (path, value) for key, value in job.keyed.items()}


def _lines(side: ParsedFiles, top: _Keys, script: Setting, depth: int) -> Iterator[Setting]:
    side.keep_time()
    for line in script.items:
        if line.text:
            yield line
        elif len(steps := line["!reference"].items) == 2 and depth < 2:
            yield from _lines(side, top, top.get(steps[0].text, ("", MISSING))[1][steps[1].text], depth + 1)


def _bypasses(job: Setting) -> Iterator[tuple[BypassKind, str, str]]:
    only = {item.text for item in (job["only"]["refs"] or job["only"]).items if item.text}
    if only and only <= {"schedules", "tags", "web", "main", "master"}:
        yield BypassKind.LATE, "only", f"only: {', '.join(sorted(only))}"
    rules = job["rules"].items
    live = []
    for rule in rules:
        if rule["when"].text not in ("never", "manual"):
            live.append(rule)
        if not rule.keyed.keys() & {"if", "changes", "exists", "!reference"}:
            break
    if rules and not live:
        yield BypassKind.NEVER, "rules", "rules that never start it"
    elif live and all(rule["allow_failure"].is_true for rule in live):
        yield BypassKind.FORGIVEN, "rules", "allow_failure: true"
    elif live and all(_is_late(rule["if"].text) for rule in live):
        yield BypassKind.LATE, "rules", f"if: {live[0]['if'].text}"


def _is_late(condition: str) -> bool:
    return "||" not in condition and any(
        f"== {word}" in condition.replace('"', "").replace("'", "") for word in ("schedule", "web")
    )
