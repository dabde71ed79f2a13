"""The tables, and the migrations that make them. Times are seconds since the epoch; `data` is JSON (see codec.py)."""

from sqlalchemy import Connection, inspect, text

from checks.core.errors import CannotRun

_OWNED = "installation BIGINT NOT NULL, repo BIGINT NOT NULL"
_TIME = "DOUBLE PRECISION NOT NULL"

# Append only: a released migration never changes. One may add tables, indexes and columns with defaults,
# and takes none away.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        f"""CREATE TABLE inbox (id {{serial}}, {_OWNED}, subject TEXT NOT NULL, address TEXT NOT NULL,
            kind TEXT NOT NULL, data TEXT NOT NULL, delivery TEXT NOT NULL, received {_TIME}, due {_TIME},
            failures INTEGER NOT NULL DEFAULT 0, round INTEGER NOT NULL DEFAULT 0,
            dispatched INTEGER NOT NULL DEFAULT 0)""",
        "CREATE INDEX inbox_subject ON inbox (subject)",
        f"CREATE TABLE repositories ({_OWNED}, data TEXT NOT NULL, PRIMARY KEY (repo))",
        f"""CREATE TABLE pulls ({_OWNED}, number BIGINT NOT NULL, head TEXT NOT NULL, base_ref TEXT NOT NULL,
            state TEXT NOT NULL, seen {_TIME}, comments_read {_TIME} DEFAULT 0, PRIMARY KEY (repo, number))""",
        "CREATE INDEX pulls_head ON pulls (repo, head)",
        f"""CREATE TABLE runs (id {{serial}}, {_OWNED}, token TEXT NOT NULL UNIQUE, number BIGINT NOT NULL,
            head TEXT NOT NULL, inputs TEXT NOT NULL, config_mark TEXT NOT NULL, outcome TEXT NOT NULL,
            sent {_TIME}, published {_TIME}, confirmed INTEGER NOT NULL, data TEXT NOT NULL)""",
        "CREATE INDEX runs_pull ON runs (repo, number, id)",
        "CREATE INDEX runs_published ON runs (published)",
        f"""CREATE TABLE checks ({_OWNED}, head TEXT NOT NULL, holder TEXT NOT NULL, held_until {_TIME},
            asked INTEGER NOT NULL DEFAULT 0, check_run BIGINT, PRIMARY KEY (repo, head))""",
        f"""CREATE TABLE ledger (id {{serial}}, {_OWNED}, number BIGINT NOT NULL, source TEXT NOT NULL,
            data TEXT NOT NULL, UNIQUE (repo, number, source))""",
        f"""CREATE TABLE standing_waivers ({_OWNED}, number BIGINT NOT NULL, fingerprint TEXT NOT NULL,
            data TEXT NOT NULL, PRIMARY KEY (repo, fingerprint, number))""",
        f"""CREATE TABLE settled ({_OWNED}, sha TEXT NOT NULL, last TEXT NOT NULL, config_mark TEXT NOT NULL,
            PRIMARY KEY (repo, sha, last, config_mark))""",
        f"""CREATE TABLE remarks ({_OWNED}, number BIGINT NOT NULL, fingerprint TEXT NOT NULL, data TEXT NOT NULL,
            PRIMARY KEY (repo, number, fingerprint))""",
        f"CREATE TABLE owner_configs ({_OWNED}, content TEXT, fetched {_TIME}, PRIMARY KEY (installation))",
    ),
    (
        f"CREATE TABLE posts ({_OWNED}, sent {_TIME})",
        "CREATE INDEX posts_installation ON posts (installation, sent)",
    ),
    (
        "CREATE TABLE app_identity (id INTEGER PRIMARY KEY, app_id TEXT NOT NULL)",
        f"CREATE TABLE departures (repo BIGINT PRIMARY KEY, since {_TIME})",
        f"""CREATE TABLE buttons ({_OWNED}, number BIGINT NOT NULL, check_run BIGINT NOT NULL,
            identifier TEXT NOT NULL, data TEXT NOT NULL, PRIMARY KEY (repo, check_run, identifier))""",
    ),
)

# What people decided and what merges left. None of it can be read back from GitHub.
DECISION_TABLES = ("ledger", "standing_waivers", "settled")

# Every table that holds something of an installation's.
TABLES = (
    *DECISION_TABLES,
    "inbox",
    "repositories",
    "pulls",
    "runs",
    "checks",
    "buttons",
    "remarks",
    "owner_configs",
    "posts",
)


def migrate(db: Connection) -> None:
    postgres = db.dialect.name == "postgresql"
    if postgres:  # replicas start together
        db.execute(text("SELECT pg_advisory_xact_lock(hashtextextended('truegreen schema', 0))"))
    db.execute(text("CREATE TABLE IF NOT EXISTS schema_version (version INTEGER NOT NULL)"))
    version = version_of(db)
    # An id is never used twice, because it names a job.
    serial = "BIGSERIAL PRIMARY KEY" if postgres else "INTEGER PRIMARY KEY AUTOINCREMENT"
    for number, statements in enumerate(MIGRATIONS[version:], version + 1):
        for statement in statements:
            db.execute(text(statement.format(serial=serial)))
        db.execute(text("INSERT INTO schema_version VALUES (:number)"), {"number": number})


def version_of(db: Connection) -> int:
    """0 for an empty database. Raises CannotRun for one that a newer release has migrated."""
    if not inspect(db).has_table("schema_version"):
        return 0
    version = db.execute(text("SELECT max(version) FROM schema_version")).scalar() or 0
    if version > len(MIGRATIONS):
        raise CannotRun(
            f"The database has schema version {version}, and this release knows only {len(MIGRATIONS)}. "
            "Run the newer release, or restore the backup from before the upgrade."
        )
    return version
