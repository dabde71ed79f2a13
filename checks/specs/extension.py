"""An `extend-existing` spec adds its case to a test file that exists, which it calls the covering spec."""

import re
from typing import NamedTuple

from checks.core.change import Change
from checks.core.errors import Unreadable
from checks.core.git.snapshot import Snapshot
from checks.core.roles import Role
from checks.specs.cases.ids import id_key, ids_in, keys_in
from checks.specs.files import SpecFiles, reported_keys
from checks.specs.model import Spec, SpecPart, SpecStatus
from checks.specs.paths import may_be_spec

_FILE = re.compile(r"(?<![\w./@-])[\w./@-]{1,300}")


class Extension(NamedTuple):
    spec: Spec
    covering: tuple[str, ...]  # test files at the base; empty where the spec names none that is there


def extensions(change: Change, files: SpecFiles) -> tuple[Extension, ...]:
    """The extensions that this change is making. Once its tag is in the covering file, an extension is history."""
    tests = change.changed(Role.TEST)
    if not tests or not any(map(may_be_spec, change.head.paths)):
        return ()
    added = frozenset().union(*(_keys(change.head, path) - _keys(change.base, path) for path in tests))
    asked = added | keys_in(change.pull.title[:500]) | keys_in(change.pull.branch[:500]) | reported_keys(change)
    specs = {spec.path: spec for spec in (*files.changed(), *files.head.of_cases(asked))}
    found = []
    for spec in specs.values():
        if spec.status is not SpecStatus.EXTEND:
            continue
        covering = _covering(change, spec)
        old = files.earlier(spec)
        in_hand = old is None or old.status is not spec.status or not spec.keys.isdisjoint(asked)
        if in_hand and not any(spec.keys and spec.keys <= _keys(change.base, path) for path in covering):
            found.append(Extension(spec, covering))
    return tuple(found)


def _covering(change: Change, spec: Spec) -> tuple[str, ...]:
    """The files that the extension target names, or else those that carry the cases that it names."""
    tests = [path for path in change.base.paths if change.role(path) is Role.TEST]
    target = spec.passage(SpecPart.TARGET)
    # The target's section often goes on to argue the overlap, and names other files on the way.
    for text in (re.split(r"\n[^\n]{0,20}(?:overlap|Gap assertion)", target)[0], target, spec.passage(SpecPart.GAPS)):
        for name in dict.fromkeys(word.strip(".").lstrip("/") for word in _FILE.findall(text)):
            ends = [path for path in tests if f"/{path}".endswith(f"/{name}")] if "." in name else []
            if ends := [name] if name in ends else [path for path in ends if path in change.files] or ends:
                more = (p for p in tests if p in change.files and p.rpartition("/")[2] in text and p not in ends)
                return (*ends, *more)
    others = [case_id for case_id in ids_in(target.replace("_", " ")) if id_key(case_id) not in spec.keys]
    keys = set(map(id_key, others))
    numbers = {re.sub(r".*\D", "", case_id) for case_id in others}
    return tuple(path for path in change.base.mentioning(numbers, tests) if keys & _keys(change.base, path))


def _keys(snapshot: Snapshot, path: str) -> frozenset[str]:
    """The ids that a file's text may carry, outside comments."""
    try:
        text = snapshot.text(path) or ""
    except Unreadable:
        return frozenset()  # the masking rules report an unreadable test file
    lines = (line for line in text.split("\n") if not line.lstrip().startswith(("#", "//", "*", "/*")))
    words = {word for line in lines for word in re.findall(r"[@#\[]?[\w-]+", line) if not word.isdigit()}
    return frozenset().union(*(keys_in(word[:200]) for word in words if not word.isalpha()))
