"""The legs of a job's matrix."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice, product

from checks.ci.files.values import Value
from checks.ci.model import Lane, Origin

Leg = dict[str, Value]

MOST_LEGS = 256  # GitHub's own limit
_SWITCH = re.compile(r"(?i)experiment|allow|continue|optional|fail|unstable|flaky|required|^name$")


def crossed(axes: Mapping[str, Sequence[Value]]) -> list[Leg]:
    return [dict(zip(axes, choice, strict=True)) for choice in islice(product(*axes.values()), MOST_LEGS)]


def fits(leg: Leg, wanted: Mapping[str, Value]) -> bool:
    return all(key in leg and _within(value, leg[key]) for key, value in wanted.items())


def _within(part: Value, whole: Value) -> bool:
    return fits(whole.keyed, part.keyed) if part.keyed else part.items == whole.items


def flat(leg: Leg) -> dict[str, Value]:
    """The leg's scalars, under dotted names."""
    return {".".join(trail): value for trail, value in Value(leg).walk() if trail and not value.keyed}


def lane_of(path: str, job: str, leg: Leg, machine: str = "") -> Lane:
    """A leg is known by what it runs on, not by the keys that say whether it may fail."""
    identity = frozenset(
        (key, value.text)
        for key, value in flat(leg).items()
        if value.text and not value.is_false and not _SWITCH.search(key) and not _SWITCH.match(value.text)
    )
    system = re.search(r"windows|mac(?!hine|ro)|osx", machine.lower())
    return Lane(Origin.SERVICE, path, job, identity, system[0].replace("osx", "mac") if system else "linux")
