"""Typed values as stored JSON. Field names are the format: add fields with defaults, and never rename one.

No name of a class or a module is stored, and a reader ignores fields that it does not know. A change that an older
reader would misread needs a new VERSION, or a migration (schema.py). A replaced field is rewritten as it is read.
"""

import json
from typing import Any, TypeVar

from cattrs.cols import is_namedtuple, namedtuple_dict_structure_factory, namedtuple_dict_unstructure_factory
from cattrs.preconf.json import make_converter

from checks.core.errors import CannotRun
from checks.core.finding import Finding
from checks.core.text import lines_of

T = TypeVar("T")

VERSION = 1

_converter = make_converter()
_converter.register_structure_hook_factory(is_namedtuple, namedtuple_dict_structure_factory)
_converter.register_unstructure_hook_factory(is_namedtuple, namedtuple_dict_unstructure_factory)
_read_finding = namedtuple_dict_structure_factory(Finding, _converter)
_converter.register_structure_hook(Finding, lambda stored, kind: _read_finding(_with_excerpts(stored), kind))


def dumps(value: object) -> str:
    return json.dumps({"version": VERSION, "value": _converter.unstructure(value)}, separators=(",", ":"))


def loads(kind: type[T], text: str) -> T:
    stored = json.loads(text)
    if stored["version"] > VERSION:
        raise CannotRun("The database holds data of a newer release of truegreen. Upgrade this replica.")
    return _converter.structure(stored["value"], kind)


def _with_excerpts(finding: dict[str, Any]) -> dict[str, Any]:
    """Schema version 2 quoted a finding's code as `before` and `after`, and did not record which lines changed."""
    excerpts = []
    for side, quote in (("base", finding.get("before")), ("head", finding.get("after"))):
        if quote:
            lines = [{"text": text, side: at} for at, text in enumerate(lines_of(quote["text"]), quote["line"])]
            excerpts.append({"path": quote["path"], "lines": lines})
    return {"excerpts": excerpts, **finding}
