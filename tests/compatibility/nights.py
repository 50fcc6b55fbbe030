"""Jobs whose first night a release has stored in its folder `stored`, and whose second a later one must run.

Run this file to make the samples of a new release: `python3 nights.py 1.2/stored`, with the tests' environment.
"""

import contextlib
import fcntl
import json
import os
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

from duckdb_client import duckdb
from mysql_server import MySqlServer
from postgres_server import PostgresServer, program
from web_server import Answer, WebServer
from weir_case import WeirCase

SHOP = "create table orders (id int, day int); insert into orders values (1, 5), (2, 7), (3, 7);"
PLAN = [{"source": "csv", "path": "inbox/*.csv"}, {"destination": "csv", "path": "whole.csv"},
        {"destination": "jsonl", "from": "csv", "path": "parts/{shard}.jsonl"}]


class Nights(WeirCase):
    def setUp(self):
        """States and plans hold whole paths, so every night is spent in one folder."""
        self.dir = Path("/tmp/weir-nights")
        lock = os.open(self.dir.parent, os.O_RDONLY)
        self.addCleanup(os.close, lock)
        fcntl.flock(lock, fcntl.LOCK_EX)
        shutil.rmtree(self.dir, ignore_errors=True)
        self.dir.mkdir()
        self.addCleanup(shutil.rmtree, self.dir)

    def named(self, name, steps, **checks):
        """For a source whose address changes."""
        self.job({"state": {"name": name}, "steps": steps}, **checks)

    def files(self, destination, *flags):
        self.job([{"source": "csv", "path": "inbox/*.csv", "incremental": True}, destination], *flags)

    def files_to_sqlite(self):
        self.files({"destination": "sqlite", "path": "out.db", "table": "files"})

    def files_to_files(self):
        self.files({"destination": "jsonl", "path": "runs/{run}.jsonl"}, "--state", "state.json")

    def files_to_postgres(self, server):
        self.files({"destination": "postgres", "url": server.url(), "table": "files"})

    def files_to_mysql(self, server):
        self.files({"destination": "mysql", "url": server.url(), "table": "files"})

    def files_to_duckdb(self):
        self.files({"destination": "duckdb", "path": "out.duckdb", "table": "files"})

    def cursor(self):
        self.job([{"source": "sqlite", "path": "shop.db", "cursor": "day"},
                  {"destination": "sqlite", "path": "out.db", "table": "orders"}])

    def pages(self, ids):
        with WebServer(lambda request: Answer(json.dumps([{"id": n} for n in ids]).encode())) as server:
            self.named("pages", [{"source": "http", "url": server.url, "cursor": "id"},
                                 {"destination": "sqlite", "path": "out.db", "table": "pages"}])

    def unfinished(self, *flags, **checks):
        self.write("groups.csv", "k,n\n1,1\n1,2\n1,bad\n1,4\n")
        source = {"source": "csv", "path": "groups.csv", "incremental": True, "types": {"n": "int"}}
        destination = {"destination": "sqlite", "path": "out.db", "table": "groups", "mode": "replace_by", "key": "k"}
        self.job([source, destination], "--commit-rows", 2, *flags, **checks)

    def records(self, record):
        self.write("records.jsonl", json.dumps(record))
        self.weir("copy", "records.jsonl", "out.db", "--normalize", "-o", "key=id", "-o", "mode=upsert")

    def changes(self, server, **checks):
        self.named("changes", [{"id": "log", "source": "postgres_changes", "url": server.url(), "tables": ["t"]},
                               {"destination": "sqlite", "from": "log.*", "path": "changes.db", "table": "{table}",
                                "mode": "changes"}], **checks)

    def first_files(self):
        self.write("inbox/a.csv", "id\n1\n")
        self.write("inbox/b.csv", "id\n2\n")

    def sqlite(self, name, script):
        with contextlib.closing(sqlite3.connect(self.dir / name)) as database:
            database.executescript(script)

    def dump(self, name):
        with contextlib.closing(sqlite3.connect(self.dir / name)) as database:
            return "\n".join(database.iterdump()) + "\n"

    def store_first_night(self, folder):
        folder.mkdir(parents=True)
        self.first_files()
        self.sqlite("shop.db", SHOP)
        self.files_to_sqlite()
        self.files_to_files()
        self.cursor()
        self.pages([1, 2])
        self.unfinished(status=3)
        self.records({"id": 1, "tags": ["a", "b"]})
        (folder / "sqlite.sql").write_text(self.dump("out.db"))
        shutil.copy(self.dir / "state.json", folder)
        with PostgresServer(settings="-c wal_level=logical") as server:
            self.files_to_postgres(server)
            dump = subprocess.check_output([program("pg_dump"), "--inserts", "--no-owner", server.url()], text=True)
            lines = [line for line in dump.splitlines() if line and not line.startswith(("--", "\\", "SET", "SELECT"))]
            (folder / "postgres.sql").write_text("\n".join(lines) + "\n")
            server.sql("create table t (id int primary key); insert into t values (1)")
            self.changes(server)
            (folder / "changes.sql").write_text(self.dump("changes.db"))
        with MySqlServer() as server:
            self.files_to_mysql(server)
            dump = ["mariadb-dump", "--no-defaults", f"--socket={server.socket}", "--user=root", "--compact", "shop"]
            lines = subprocess.check_output(dump, text=True).splitlines(keepends=True)
            (folder / "mysql.sql").write_text("".join(line for line in lines if not line.startswith("/*")))
        self.files_to_duckdb()
        (folder / "duckdb.sql").write_text(duckdb(".dump\n", self.dir / "out.duckdb"))
        self.write("job.json", json.dumps({"steps": PLAN}))
        for words in ("plan job.json --shards 2 --dir plan", "shard plan 0", "shard plan 1"):
            self.weir(*words.split())
        for part in [self.dir / "plan", *self.dir.rglob(".weir-plan-*")]:
            shutil.copytree(part, folder / "planned" / part.relative_to(self.dir))
        # A file that waits for the commit is known by its size and its time, and git keeps no times.
        times = {str(file.relative_to(self.dir)): file.stat().st_mtime_ns for file in self.dir.rglob(".weir-plan-*/*")}
        (folder / "planned_times.json").write_text(json.dumps(times, indent=2) + "\n")


if __name__ == "__main__":
    nights = Nights()
    nights.setUp()
    nights.store_first_night(Path(sys.argv[1]))
    nights.doCleanups()
