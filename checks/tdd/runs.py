"""What running the tests at one commit showed. Only `truegreen tdd` runs them."""

from typing import NamedTuple


class Share(NamedTuple):
    covered: int
    total: int

    def __str__(self) -> str:
        """Rounded down, so that a share under its floor never shows as the floor."""
        return f"{1000 * self.covered // self.total / 10:g}%" if self.total else "none counted"


class Coverage(NamedTuple):
    lines: Share
    branches: Share
