"""Stored data must stay readable by every later release."""

from typing import NamedTuple

import pytest

from bot.app.run import Run
from bot.app.store import codec
from bot.app.store.ledger import LedgerEntry
from bot.github.model import Repo
from bot.waivers.authority import Access, Person
from bot.waivers.decisions import Act, Decision
from checks.core.errors import CannotRun
from checks.core.finding import (
    DiffLine,
    Excerpt,
    Finding,
    Location,
    Severity,
    Side,
    Suggestion,
    Table,
    Unchecked,
    Waiver,
)
from checks.core.verdict import FamilyState, Verdict

# As the first release wrote them. These never change: a field that is renamed would lose people's waivers.
ENTRY = """{"version":1,"value":{"decisions":[{"act":"waive","by":{"login":"max","access":1,"is_author":true,
"is_bot":false},"at":5.0,"target":"ab","rule":"r.s","text":"why","head":"h","base_ref":"main","diff":"d"}],
"order":7,"refused":"eve"}}"""
RUN = """{"version":1,"value":{"repo":{"installation":1,"id":2,"full_name":"a/b","clone_url":"u"},"number":3,"head":"h",
"token":"t","added_later":1,"verdict":{"findings":[{"message":"m","fix":"f","path":"p","line":4,"side":"base",
"before":{"path":"p","line":4,"text":"old"},"evidence":["e"],"suggestion":{"first":1,"last":2,"text":"s"},"rule":"r.s",
"severity":2,"fingerprint":"ab","waiver":{"by":"max","reason":"why","own":true,"source":"#1"}}],
"unchecked":[{"path":null,"reason":"big"}],"families":[{"name":"r","idle":null}],
"tables":[{"title":"T","header":["a"],"rows":[["b"]]}],"observing":true}}}"""


def test_what_the_first_release_stored_is_read():
    decision = Decision(Act.WAIVE, Person("max", Access.WRITE, True), 5.0, "ab", "r.s", "why", "h", "main", "d")
    assert codec.loads(LedgerEntry, ENTRY) == LedgerEntry((decision,), 7, "eve")
    shown = {
        "excerpts": (Excerpt("p", (DiffLine("old", base=4),)),),
        "evidence": ("e",),
        "suggestion": Suggestion(1, 2, "s"),
    }
    settled = {
        "rule": "r.s",
        "severity": Severity.WARNING,
        "fingerprint": "ab",
        "waiver": Waiver("max", "why", True, "#1"),
    }
    finding = Finding("m", "f", "p", 4, Side.BASE, **shown, **settled)
    verdict = Verdict(
        (finding,), (Unchecked(None, "big"),), (FamilyState("r"),), (Table("T", ("a",), (("b",),)),), True
    )
    run = codec.loads(Run, RUN)
    assert run == Run(Repo(1, 2, "a/b", "u"), 3, "h", verdict=verdict, token="t")
    assert run.verdict.findings[0].severity is Severity.WARNING
    assert codec.loads(Run, codec.dumps(run)) == run


def test_data_of_a_newer_format_is_refused_and_not_misread():
    with pytest.raises(CannotRun, match="newer release"):
        codec.loads(LedgerEntry, ENTRY.replace('"version":1', f'"version":{codec.VERSION + 1}'))


class Later(NamedTuple):
    old: str
    places: dict[str, Location] | None = None
    names: frozenset[str] = frozenset()
    span: tuple[int, Side] = (1, Side.HEAD)
    either: int | str = 0


def test_a_field_of_any_usual_type_can_be_added():
    assert codec.loads(Later, '{"version":1,"value":{"old":"a"}}') == Later("a")
    whole = Later("a\udcff", {"k": Location("p", 1, 2, Side.BASE)}, frozenset("ab"), (2, Side.BASE), "x")
    assert codec.loads(Later, codec.dumps(whole)) == whole
