"""Settings of any format as one kind of tree, in which every value knows its line."""

from collections.abc import Iterator


class Malformed(ValueError):
    """A file is not in its format. The message says what is wrong with it."""


class Setting:
    """A scalar, list or mapping with its line. A missing one is falsy and empty, so `root["a"]["b"].text` is safe."""

    def __init__(self, data: "str | list[Setting] | dict[str, Setting] | None" = None, line: int = 1) -> None:
        self.data = data
        self.line = line

    def __bool__(self) -> bool:
        return self.data is not None

    def __getitem__(self, key: str) -> "Setting":
        return self.keyed.get(key, MISSING)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Setting) and self.data == other.data

    @property
    def text(self) -> str:
        return self.data if isinstance(self.data, str) else ""

    @property
    def keyed(self) -> "dict[str, Setting]":
        return self.data if isinstance(self.data, dict) else {}

    @property
    def items(self) -> "list[Setting]":
        """A list's items, with nested lists spread out. A lone value is a list of one."""
        if isinstance(self.data, list):
            return [inner for item in self.data for inner in item.items]
        return [self] if self else []

    @property
    def texts(self) -> dict[str, str]:
        return {key: value.text for key, value in self.keyed.items()}

    @property
    def is_true(self) -> bool:
        return self.text.lower() in ("true", "yes", "on", "1")

    @property
    def is_false(self) -> bool:
        return self.text.lower() in ("false", "no", "off", "0")

    def walk(self, trail: tuple[str, ...] = ()) -> "Iterator[tuple[tuple[str, ...], Setting]]":
        """Every value under this one, with the keys that lead to it."""
        for item in self.items:
            yield trail, item
            for key, value in item.keyed.items():
                yield from value.walk((*trail, key))

    def find(self, *keys: str) -> "list[Setting]":
        """The values at any depth whose last keys are these."""
        return [value for trail, value in self.walk() if trail[-len(keys) :] == keys]


MISSING = Setting()
