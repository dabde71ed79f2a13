"""How a key of the configuration file is declared. The parser, the schema and `masking.config-weakened` read these."""

from enum import Enum, EnumType, StrEnum, auto
from typing import Any, NamedTuple, get_args, get_type_hints


class Looser(Enum):
    """Which edit of a key's value lets more through the gate."""

    HIGHER = auto()
    LOWER = auto()
    ADDED = auto()  # an entry joins the list
    REMOVED = auto()
    BY_EFFECT = auto()  # the value does not tell: `config_loosening.py` compares what it does to the repository


class Key(NamedTuple):
    """Annotates the field that a key sets: `gate_runs: Annotated[int, Key("report.gate_runs", ...)] = 3`."""

    name: str  # a dot stands for a level of the file
    meaning: str  # what an editor shows
    looser: Looser | tuple[StrEnum, ...]  # or the choices, from the loosest to the strictest


class KeyField(NamedTuple):
    key: Key
    field: str
    type: Any  # it decides how the value is read
    default: Any


def key_fields(record: Any) -> list[KeyField]:
    """The fields of a NamedTuple class that are annotated with a Key."""
    found = []
    for field, hint in get_type_hints(record, include_extras=True).items():
        match get_args(hint):
            case (kind, Key() as key):
                found.append(KeyField(key, field, kind, record._field_defaults.get(field)))
    return found


def key_tree(record: Any) -> dict[str, Any]:
    """The keys nested as in the file: `{"mode": KeyField, "report": {"gate": KeyField}}`."""
    tree: dict[str, Any] = {}
    for each in key_fields(record):
        section, _, name = each.key.name.rpartition(".")
        (tree.setdefault(section, {}) if section else tree)[name] = each
    return tree


def choices_of(kind: Any) -> dict[str, StrEnum]:
    """The words that a field of an enum type, or of `enum | None`, takes. Empty for any other type."""
    enums: list[Any] = [each for each in (kind, *get_args(kind)) if isinstance(each, EnumType)]
    return {member.value: member for enum in enums for member in enum if isinstance(member, StrEnum)}
