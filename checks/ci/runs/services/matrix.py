"""Expands a job's matrix into legs. A leg is one choice for each key, such as `{os: windows, node: 20}`."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice, product

from checks.ci.files.setting import Setting
from checks.ci.model import JobVariant, StartedBy

Leg = dict[str, Setting]

MOST_LEGS = 256  # GitHub's own limit
_SWITCH = re.compile(r"(?i)experiment|allow|continue|optional|fail|unstable|flaky|required|^name$")


def crossed(axes: Mapping[str, Sequence[Setting]]) -> list[Leg]:
    return [dict(zip(axes, choice, strict=True)) for choice in islice(product(*axes.values()), MOST_LEGS)]


def fits(leg: Leg, wanted: Mapping[str, Setting]) -> bool:
    """Whether a leg matches an `include`, `exclude` or `allow_failures` entry."""
    return all(key in leg and _within(value, leg[key]) for key, value in wanted.items())


def _within(part: Setting, whole: Setting) -> bool:
    return fits(whole.keyed, part.keyed) if part.keyed else part.items == whole.items


def flat(leg: Leg) -> dict[str, Setting]:
    """The leg's scalars, under dotted names."""
    return {".".join(trail): value for trail, value in Setting(leg).walk() if trail and not value.keyed}


def variant_of(path: str, job: str, leg: Leg, machine: str = "") -> JobVariant:
    """The job variant of a leg. Keys that only say whether it may fail, such as `experimental`, are left out."""
    identity = frozenset(
        (key, value.text)
        for key, value in flat(leg).items()
        if value.text and not value.is_false and not _SWITCH.search(key) and not _SWITCH.match(value.text)
    )
    system = re.search(r"windows|mac(?!hine|ro)|osx", machine.lower())
    return JobVariant(StartedBy.SERVICE, path, job, identity, system[0].replace("osx", "mac") if system else "linux")
