"""A case's id, however it is spelled: `@SHOP-201` in a title, `shop_201` in a marker, `testShop201` in a name."""

import re

_ID = re.compile(r"(?<![\w-])(?:[A-Z][A-Z0-9_]{0,19}(?:-[A-Z]{1,12}){0,2}-[A-Z]?|C)[0-9]{1,9}(?!\w)")
_TOKEN = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+|[^-_]")
_NUMBER_ONLY = ("", "C", "TC")  # TestRail writes case 42 as C42, and many teams as TC-42
_MOST_PARTS = 6


def ids_in(text: str) -> tuple[str, ...]:
    """The ids that a text spells out in full, as written."""
    return tuple(dict.fromkeys(_ID.findall(text)))


def id_key(case_id: str) -> str:
    """The form that all spellings of one id share, for comparing them. The rest of this package calls it a key."""
    compact = re.sub(r"[^A-Z0-9]+", " ", case_id.upper()).strip()
    prefix = compact.rstrip("0123456789")
    number = compact[len(prefix) :]
    prefix = prefix.replace(" ", "")
    return ("" if prefix in _NUMBER_ONLY else prefix) + (number.lstrip("0") or number)


def keys_in(label: str) -> frozenset[str]:
    """The key of every id that a title, tag or name may carry. A number in a sentence is no id."""
    keys = set()
    tokens = _TOKEN.findall(label)
    for at, token in enumerate(tokens):
        if not (token.isascii() and token.isdigit()):
            continue
        before = tokens[at - 1] if at else ""
        alone = len(tokens) == 1 or (at == 0 and tokens[1] == ":")
        if alone or before in ("@", "#", "[") or (at == 1 and before.lower() == "test"):
            keys.add(id_key(token))
        prefix = ""
        for part in reversed(tokens[max(at - _MOST_PARTS, 0) : at]):
            if not part.isalnum():
                break
            prefix = part + prefix
            if prefix[0].isalpha():
                keys.add(id_key(f"{prefix} {token}"))
    return frozenset(keys)
