"""Typed values as stored JSON. Field names are the format: add fields with defaults, and never rename one.

No name of a class or a module is stored. A reader ignores fields that it does not know, so replicas of two releases
can share a database. A change that an older reader would misread needs a new VERSION, and a migration (schema.py).
"""

import dataclasses
import json
import types
import typing
from enum import Enum
from functools import cache
from typing import Any, TypeVar

from checks.core.errors import CannotRun

T = TypeVar("T")

VERSION = 1


def dumps(value: object) -> str:
    return json.dumps({"version": VERSION, "value": _plain(value)}, separators=(",", ":"))


def loads(kind: type[T], text: str) -> T:
    stored = json.loads(text)
    if stored["version"] > VERSION:
        raise CannotRun("The database holds data of a newer release of truegreen. Upgrade this replica.")
    value: T = _typed(kind, stored["value"])
    return value


@cache
def _fields(kind: Any) -> dict[str, Any] | None:
    is_record = dataclasses.is_dataclass(kind) or hasattr(kind, "_fields")
    return typing.get_type_hints(kind) if is_record else None


def _plain(value: Any) -> Any:
    kind: Any = type(value)
    if (fields := _fields(kind)) is not None:
        return {name: _plain(getattr(value, name)) for name in fields}
    if isinstance(value, Enum):
        return value.value
    return [_plain(item) for item in value] if isinstance(value, tuple | list) else value


def _typed(kind: Any, data: Any) -> Any:
    if data is None:
        return None
    origin = typing.get_origin(kind)
    if origin in (types.UnionType, typing.Union):  # only `X | None`
        return _typed(typing.get_args(kind)[0], data)
    if origin is tuple:  # only `tuple[X, ...]`
        return tuple(_typed(typing.get_args(kind)[0], item) for item in data)
    if (fields := _fields(kind)) is not None:
        return kind(**{name: _typed(fields[name], item) for name, item in data.items() if name in fields})
    return kind(data) if issubclass(kind, Enum) else data
