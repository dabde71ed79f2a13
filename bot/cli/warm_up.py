"""Importing takes a third of a usual `check`, so it is done while the process would otherwise wait."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module

from checks.core.change import Change
from checks.core.errors import Unreadable
from checks.core.rule import families, rules_of
from checks.engine import collect_rarely

_TURN_SECONDS = 0.0002  # how long the importing thread may keep the main one waiting once git has answered


@contextmanager
def importing_reader() -> Iterator[None]:
    """Import what reads tests while the block asks git."""
    sys.setswitchinterval(_TURN_SECONDS)
    thread = threading.Thread(target=import_module, args=("checks.suite.affected_tests",), daemon=True)
    thread.start()
    yield
    thread.join()  # the engine can fork its parsers only from a lone thread


def read_tests(change: Change) -> None:
    """Read the changed tests ahead of the rules that ask for them, and import those while the tests are parsed."""
    from checks.core.isolation import meanwhile
    from checks.suite.affected_tests import survey

    collect_rarely()
    meanwhile(families, partial(rules_of, "masking"), partial(rules_of, "additive"), partial(import_module, "json"))
    with suppress(Unreadable):  # the first rule to ask meets it again, and the engine reports it
        change.derive(survey)
