"""Have a release's own server write a data folder, and dump it beside this file.

python -m tests.bot.app.store.released.write CHECKOUT_OF_THE_RELEASE
"""

import os
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from tests.bot.app.store.released.shop import DATABASES, FOLDER, GITHUB, Shop
from tests.standin import App, StandIn, eventually


def use(app, shop):
    for pull in (shop.waived, shop.merged, shop.attested, shop.self_waived, shop.pending):
        pull.emit("opened", pull.author)
        pull.verdict()
    app.settle()
    time.sleep(1)  # so that the commands are of a later second than the runs
    shop.waived.command("\n".join(f"/waive {id} intended" for id in shop.waived.ids()), by="max")
    shop.merged.command("/waive masking.skip-added the sandbox is down", by="max")
    shop.attested.command("/gate GREEN 3/3", by="max")
    shop.self_waived.command(f"/waive {shop.self_waived.ids()[0]} my own", by="ada")
    for pull in (shop.waived, shop.merged, shop.attested, shop.self_waived):
        pull.verdict("success")
    shop.merged.merge()
    app.settle()


def write(release, folder):
    os.environ["PYTHONPATH"] = release
    with StandIn(folder) as github:
        shop = Shop(github)
        github.fail("/app/installations$|/pulls$", 404, times=1000)  # no catching up
        with App(github, folder / "data") as app:
            use(app, shop)
            app.kill()
            app.variables["RETENTION_SECONDS"] = 1  # old runs and finished jobs expire, which keeps the dumps short
            time.sleep(2)
            app.start()
            eventually(lambda: not app.rows("SELECT 1 FROM workflow_status", "jobs.sqlite"))
            reading = github.hold("/collaborators/")
            shop.comment_as_the_server_stops()
            reading.reached()
            app.kill()
        for name in DATABASES:
            with closing(sqlite3.connect(app.data_dir / f"{name}.sqlite")) as db:
                dump = "\n".join(db.iterdump()).replace(github.url, GITHUB)
            (FOLDER / f"{name}.sql").write_text(dump + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        write(sys.argv[1], Path(scratch))
