"""The console script."""

import gc
import os
import sys


def script() -> None:
    """`check` is a commit hook, so it skips the collector's rounds at start and at exit."""
    is_check = sys.argv[1:2] == ["check"]
    if is_check:
        gc.set_threshold(100_000)
    from contextlib import suppress

    from bot.cli import main

    status = main()
    if not is_check:
        sys.exit(status)
    with suppress(OSError):
        sys.stderr.flush()
    os._exit(status)


if __name__ == "__main__":
    script()
