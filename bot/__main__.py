"""The console script."""

import sys

from bot.cli import main
from bot.garbage import collect_rarely


def script() -> None:
    collect_rarely()
    sys.exit(main())


if __name__ == "__main__":
    script()
