"""What a power cut, a full disk or a failover does to a running App."""

import resource
import shutil
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import psutil
import psycopg

from tests.standin import postgres

_BLOB = 3  # as a pack numbers the types


def _rewrite(pattern, change):
    def harm(clone):
        for path in list(clone.glob(pattern)):
            with suppress(FileNotFoundError):  # a fetch has just moved it
                content = change(path.read_bytes())
                path.chmod(0o644)
                path.write_bytes(content)

    return harm


def _flip_objects(pack):
    """Every object is spoilt, and the pack's header and checksum, by which git knows it, are not."""
    return pack[:12] + bytes(byte ^ 0x55 for byte in pack[12:-20]) + pack[-20:]


def _flip_blobs(pack):
    first_type = int.from_bytes(pack[12:13]) >> 4 & 7
    return _flip_objects(pack) if first_type == _BLOB else pack


CLONE_DAMAGE = {
    "empty refs": _rewrite("refs/remotes/*/*", lambda _: b""),
    "empty indexes": _rewrite("objects/pack/*.idx", lambda _: b""),
    "corrupt objects": _rewrite("objects/pack/*.pack", _flip_objects),
    "corrupt blobs": _rewrite("objects/pack/*.pack", _flip_blobs),
    "cut packs": _rewrite("objects/pack/*.pack", lambda pack: pack[: len(pack) // 2]),
    "empty HEAD": _rewrite("HEAD", lambda _: b""),
    "garbled config": _rewrite("config", lambda _: b"[\0"),
    "no refs folder": lambda clone: shutil.rmtree(clone / "refs", ignore_errors=True),
}


@contextmanager
def full_disk(app):
    """No file can be written by the server, or by what it starts meanwhile. That includes its log. Linux only."""
    server = psutil.Process(app.process.pid)
    usual = server.rlimit(resource.RLIMIT_FSIZE)
    server.rlimit(resource.RLIMIT_FSIZE, (0, usual[1]))
    try:
        yield
    finally:
        server.rlimit(resource.RLIMIT_FSIZE, usual)
        for child in server.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                child.rlimit(resource.RLIMIT_FSIZE, usual)


@contextmanager
def read_only(database_url):
    """As in a failover: the connections break, and those made meanwhile stay read-only for as long as they last."""
    name = urlsplit(database_url).path[1:]
    with psycopg.connect(postgres.SERVER, autocommit=True) as server:
        server.execute(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
        server.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s", [name])
        try:
            yield
        finally:
            server.execute(f"ALTER DATABASE {name} RESET default_transaction_read_only")
