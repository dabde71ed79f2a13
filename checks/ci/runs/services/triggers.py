"""When a GitHub workflow starts: its events, and their filters on branches and paths."""

import re
from collections.abc import Iterator, Sequence

from checks.ci.files.parsed import ParsedFiles
from checks.ci.files.setting import MISSING, Setting
from checks.ci.files.yaml import read_yaml
from checks.ci.model import Bypass, BypassKind, FileLine
from checks.core.roles import is_code

BEFORE_MERGE = ("pull_request", "pull_request_target", "merge_group", "push")
BESIDE_PRODUCT = re.compile(r"(^|/)(\.\w+|docs?|examples?|samples?|demos?|sandbox|playground|benchmarks?|scripts)/")
ANY_BRANCH = "some-topic"
_ON_NEW_COMMITS = ("opened", "synchronize", "checks_requested")
_TOKEN = re.compile(r"\*\*/|\*\*|\\.|\[[\w-]+\]|.")
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "?", "+": "+"}

_Question = tuple[bool, tuple[str, ...], tuple[str, ...]]  # whether a match lets a name through, patterns, names


def triggers_of(workflow: Setting) -> dict[str, Setting]:
    """Each event that a workflow names, with its filters."""
    return workflow["on"].keyed or {item.text: MISSING for item in workflow["on"].items}


def starts(workflow: Setting, event: str, branch: str, files: Sequence[str]) -> bool:
    """`branch` is the one pushed to, or the base of a pull request or a merge group."""
    filters = triggers_of(workflow).get(event)
    if filters is None or not _is_for_commits(filters):
        return False
    return passes(filters, "branches", [branch]) and passes(filters, "paths", files)


def passes(filters: Setting, kind: str, names: Sequence[str]) -> bool:
    """Whether some name gets through an event's filter of this kind: `paths` or `paths-ignore`, say."""
    return not patterns_of(filters, kind) or bool(_passing(_question(filters, kind, names)))


def patterns_of(filters: Setting, kind: str) -> list[Setting]:
    return (filters[kind] or filters[f"{kind}-ignore"]).items


def passing(side: ParsedFiles, path: str, filters: Setting, kind: str, names: Sequence[str]) -> Sequence[str]:
    """The names that get through a filter. It comes from the change and may never finish, so it runs isolated."""
    question = _question(filters, kind, names)
    return side.isolated(_passing, question, path, tuple(names)) if patterns_of(filters, kind) else names


def events_before_merge(side: ParsedFiles, path: str) -> dict[str, Setting]:
    """The events on which a workflow starts for some change to code, on a branch of any name, with their filters."""
    code = side.once(is_code, lambda: tuple(filter(is_code, side.snapshot.paths)))
    return {
        event: filters
        for event, filters in triggers_of(side.values(path)).items()
        if event in BEFORE_MERGE and _is_for_commits(filters)
        if event != "push" or passing(side, path, filters, "branches", [ANY_BRANCH])
        if not code or passing(side, path, filters, "paths", code)
    }


def path_conditions(side: ParsedFiles, path: str, job: Setting) -> Iterator[Bypass]:
    """The folders of code whose change does not start a job, where it waits on the output of `dorny/paths-filter`."""
    asked = set(re.findall(r"outputs\.([\w-]++)", job["if"].text))
    for filters in side.values(path).find("with", "filters") if asked else ():
        lists = side.isolated(read_yaml, filters.text, path, MISSING).keyed
        patterns = [
            Setting(re.sub(r"\{.*", "**", it.text)) for name in asked & lists.keys() for _, it in lists[name].walk()
        ]
        code = [
            each for each in side.snapshot.paths if is_code(each) and "/" in each and not BESIDE_PRODUCT.search(each)
        ]
        left_out = set(code).difference(passing(side, path, Setting({"paths": Setting(patterns)}), "paths", code))
        for folder in sorted({each.partition("/")[0] for each in left_out}):
            yield Bypass(
                BypassKind.SWITCHED, f"a filter that leaves out code in {folder}/", FileLine(path, filters.line)
            )


def _is_for_commits(filters: Setting) -> bool:
    only_tags = patterns_of(filters, "tags") and not patterns_of(filters, "branches")
    types = [item.text for item in filters["types"].items]
    return not only_tags and (not types or any(name in _ON_NEW_COMMITS for name in types))


def _question(filters: Setting, kind: str, names: Sequence[str]) -> _Question:
    return bool(filters[kind]), tuple(item.text for item in patterns_of(filters, kind)), tuple(names)


def _passing(question: _Question) -> tuple[str, ...]:
    """The last pattern that matches a name decides, and one that starts with `!` takes it out again."""
    is_wanted, texts, names = question
    last_first = [(_pattern(text.removeprefix("!")), not text.startswith("!")) for text in reversed(texts)]

    def is_listed(name: str) -> bool:
        return next((is_positive for pattern, is_positive in last_first if pattern.fullmatch(name)), False)

    return tuple(name for name in names if is_listed(name) == is_wanted)


def _pattern(text: str) -> re.Pattern[str]:
    """GitHub's own syntax, in which `?` and `+` count the character before them."""

    def translated(token: str) -> str:
        is_class = token.startswith("[") and token.endswith("]")
        return token if is_class else _WILDCARDS.get(token) or re.escape(token[-1])

    return re.compile("".join(map(translated, _TOKEN.findall(text))))
