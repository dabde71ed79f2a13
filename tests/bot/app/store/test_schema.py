"""Every later release must carry on from what a released one stored.

first_rows.sql holds a row of each kind, with every field. If a test here fails, a stored name has changed: put it back.
"""

import hashlib
import json
from pathlib import Path
from typing import get_args

import pytest
from sqlalchemy import inspect, text

from bot.app.events import KINDS, Event, Subject
from bot.app.run import Run
from bot.app.store import codec, inbox, ledger, pulls, runs, schema
from bot.app.store.ledger import LedgerEntry
from bot.app.store.posts import ReviewComment
from bot.github.model import CommentKind, Repo
from bot.waivers.authority import Access
from bot.waivers.decisions import Act, Decision
from checks.core.config.model import Gate, SelfWaiver
from checks.core.errors import CannotRun
from checks.core.finding import Severity, Side

ROWS = Path(__file__).with_name("first_rows.sql").read_text().split(";\n")[:-1]
RECORDS = {
    "repositories": Repo,
    "runs": Run,
    "ledger": LedgerEntry,
    "standing_waivers": Decision,
    "remarks": ReviewComment,
}
REPO = Repo(1, 2, "a/b")
OF_NO_INSTALLATION = ("schema_version", "app_identity", "departures")


@pytest.fixture
def upgraded(db, monkeypatch):
    with monkeypatch.context() as first:
        first.setattr(schema, "MIGRATIONS", schema.MIGRATIONS[:1])
        schema.migrate(db)
    for row in ROWS:
        db.exec_driver_sql(row)
    schema.migrate(db)
    return db


def leaves(value, path=()):
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {leaf for key, item in items for leaf in leaves(item, (*path, key))}
    return {(*path, value)}


def test_a_released_migration_never_changes():
    marks = [hashlib.sha256(" ".join(steps).encode()).hexdigest()[:12] for steps in schema.MIGRATIONS]
    assert marks[:2] == ["16210058c8b7", "6d4b8100f593"]


def test_the_first_schemas_rows_are_found_after_migrating(upgraded):
    assert set(inspect(upgraded).get_table_names()) == {*schema.TABLES, *OF_NO_INSTALLATION}
    assert len(inbox.waiting(upgraded, "1/2/3")) == upgraded.scalar(text("SELECT count(*) FROM inbox"))
    released = """Evaluate Commented CommentEdited Described Reviewed Answer Review Merged RecordCases ReadComments
        Group Rerun ButtonPressed Pushed WorkflowChanged LookAtWorkflows SweepRepository SweepInstallation
        SweepApp Uninstalled"""
    assert set(KINDS) >= set(released.split())
    assert set(KINDS.values()) == set(get_args(Event))
    assert [decision.act for decision in ledger.decisions(upgraded, REPO, 3)] == [Act.WAIVE]
    assert list(ledger.standing(upgraded, REPO, ["ab"]).values()) == [3]
    assert ledger.settled(upgraded, REPO, ["h"], "any") == {"h"}
    assert pulls.open_at(upgraded, REPO, "h") == [3]
    assert runs.summaries(upgraded, REPO, [3]) == {3: runs.RunSummary("i", "c", "failure")}
    assert pulls.owner_config(upgraded, 1).content == b"mode: observe"


def test_no_stored_field_is_lost_in_reading(upgraded):
    stored = [(KINDS[kind], data) for kind, data in upgraded.execute(text("SELECT kind, data FROM inbox"))]
    stored.append((Subject, upgraded.scalar(text("SELECT address FROM inbox"))))
    stored += [(kind, upgraded.scalar(text(f"SELECT data FROM {table}"))) for table, kind in RECORDS.items()]
    for kind, data in stored:
        again = codec.dumps(codec.loads(kind, data))
        kept = leaves(json.loads(again)["value"])
        in_excerpts = {leaf[-1] for leaf in kept if "excerpts" in leaf}
        for leaf in leaves(json.loads(data)["value"]):
            is_quoted_code = "findings" in leaf and {"before", "after"} & set(leaf)
            assert leaf[-1] in in_excerpts if is_quoted_code else leaf in kept, (kind, leaf)


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        (Act, {"waive", "waive-unchecked", "unwaive", "gate", "open-row", "edit-row", "find-row"}),
        (Access, {0, 1, 2}),
        (CommentKind, {"conversation", "thread", "review"}),
        (Gate, {"off", "filled", "second-person"}),
        (SelfWaiver, {"admin", "write", "never"}),
        (Severity, {0, 1, 2, 3}),
        (Side, {"base", "head"}),
    ],
)
def test_no_stored_value_of_an_enum_goes(kind, values):
    assert values <= {member.value for member in kind}


def test_migrations_run_once_in_order_and_an_older_release_refuses_a_newer_schema(upgraded, monkeypatch):
    with monkeypatch.context() as newer:
        newer.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, ("ALTER TABLE settled ADD note TEXT",)))
        schema.migrate(upgraded)
        schema.migrate(upgraded)
    assert upgraded.execute(text("SELECT sha, note FROM settled")).all() == [("h", None)]
    with pytest.raises(CannotRun, match="newer release"):
        schema.migrate(upgraded)
