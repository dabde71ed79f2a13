"""Typed values as stored JSON. Field names are the format: add fields with defaults, and never rename one.

No name of a class or a module is stored, and a reader ignores fields that it does not know. A change that an older
reader would misread needs a new VERSION, or a migration (schema.py). A field that is replaced needs upgrades.py.
"""

import json
from typing import TypeVar

from cattrs.cols import is_namedtuple, namedtuple_dict_structure_factory, namedtuple_dict_unstructure_factory
from cattrs.preconf.json import make_converter

from bot.app.store import upgrades
from checks.core.errors import CannotRun
from checks.core.finding import Finding

T = TypeVar("T")

VERSION = 1

_converter = make_converter()
_converter.register_structure_hook_factory(is_namedtuple, namedtuple_dict_structure_factory)
_converter.register_unstructure_hook_factory(is_namedtuple, namedtuple_dict_unstructure_factory)
_read_finding = namedtuple_dict_structure_factory(Finding, _converter)
_converter.register_structure_hook(Finding, lambda stored, kind: _read_finding(upgrades.finding(stored), kind))


def dumps(value: object) -> str:
    return json.dumps({"version": VERSION, "value": _converter.unstructure(value)}, separators=(",", ":"))


def loads(kind: type[T], text: str) -> T:
    stored = json.loads(text)
    if stored["version"] > VERSION:
        raise CannotRun("The database holds data of a newer release of truegreen. Upgrade this replica.")
    return _converter.structure(stored["value"], kind)
