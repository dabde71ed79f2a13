"""The console script."""

import gc
import sys

from bot.cli import main
from bot.garbage import collect_rarely


def script() -> None:
    collect_rarely(one_change=sys.argv[1:2] == ["check"])
    status = main()
    gc.freeze()  # or Python would walk every syntax tree as it exits
    sys.exit(status)


if __name__ == "__main__":
    script()
