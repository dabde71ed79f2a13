"""The specs that one change touches or names, each read once."""

import re
from collections.abc import Collection, Iterable
from functools import cached_property

from checks.core.change import Change
from checks.core.git.snapshot import Snapshot
from checks.core.grouping import gathered
from checks.core.new_faults import newly_unreadable
from checks.markdown import parse as markdown
from checks.specs.cases.ids import id_key, keys_in
from checks.specs.clarifications import Clarification, described
from checks.specs.model import Spec
from checks.specs.parse import spec_or_none
from checks.specs.paths import has_spec_name, id_in_name, may_be_spec


class SpecIndex:
    """The specs of one tree."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._read: dict[str, Spec | None] = {}
        self.unreadable: dict[str, str] = {}  # with the reason
        self.paths = [path for path in snapshot.paths if may_be_spec(path)]

    def at(self, paths: Iterable[str]) -> list[Spec]:
        wanted = [path for path in dict.fromkeys(paths) if may_be_spec(path) and path in self._snapshot]
        fresh = [path for path in wanted if path not in self._read]
        found = markdown.read_files(spec_or_none, self._snapshot, fresh)
        self._read |= dict.fromkeys(fresh) | found.read
        self.unreadable |= found.unreadable
        return [spec for path in wanted if (spec := self._read[path])]

    @cached_property
    def _by_key(self) -> dict[str, list[str]]:
        names = ((name, path) for path in self.paths for name in (id_in_name(path), path.rpartition("/")[2]))
        return gathered((id_key(name), path) for name, path in names if name)

    def of_cases(self, keys: Collection[str], spelled: Collection[str] = ()) -> list[Spec]:
        """The specs of the cases with these keys, found by file name.

        Ids that are `spelled` out are also sought in the files' text, since a spec for several cases has only the first
        in its name.
        """
        specs = self.at(sorted(path for key in keys for path in self._by_key.get(key, ())))
        known = {key for spec in specs for key in spec.keys}
        missing = [case_id for case_id in spelled if id_key(case_id) not in known]
        others = self.at(self._snapshot.mentioning(missing, self.paths))
        return list({spec.path: spec for spec in (*specs, *others) if not spec.links.isdisjoint(keys)}.values())


class SpecFiles:
    """The specs on both sides of a change."""

    def __init__(self, change: Change) -> None:
        self._change = change
        self.base = SpecIndex(change.base)
        self.head = SpecIndex(change.head)

    def changed(self) -> list[Spec]:
        """The specs that the change adds or edits, as they are at the head."""
        return self.head.at(self._change.files)

    def made_unreadable(self) -> dict[str, str]:
        """The specs that the change makes or adds unreadable, with the reason. Not every file beside them is a spec."""
        self.changed()
        if not self.head.unreadable:
            return {}
        were_specs = {spec.path for spec in self.base.at(self._change.files)}
        fresh = newly_unreadable(self._change, self.head.unreadable, self.base.unreadable)
        return {path: reason for path, reason in fresh.items() if has_spec_name(path) or path in were_specs}

    def earlier(self, spec: Spec) -> Spec | None:
        """The same spec at the base, under this name or under one that the change deletes."""
        change = self._change
        if spec.path not in change.files:
            return spec
        gone = [] if spec.path in change.base else [path for path, file in change.files.items() if file.head is None]
        return next((old for old in self.base.at([spec.path, *gone]) if not old.links.isdisjoint(spec.links)), None)


def clarifications(change: Change) -> tuple[Clarification, ...]:
    """The clarifications that name a ticket, from the description and the changed specs."""
    in_specs = (each for spec in SpecFiles(change).changed() for each in spec.clarifications)
    return tuple(each for each in (*described(change.pull.description), *in_specs) if each.tickets)


def reported_keys(change: Change) -> frozenset[str]:
    """The cases and the spec files that the headings of the description's Run Reports name."""
    lines = (change.pull.description or "").split("\n")
    headings = " ".join(line[:500] for line in lines if "run report" in line[:40].lower())
    return keys_in(headings).union(map(id_key, re.findall(r"(?<![\w.-])[\w.-]+\.md", headings)))
