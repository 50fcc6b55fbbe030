"""A case with a server that can replicate, and a copy of it in SQLite."""

import contextlib
import functools
import sqlite3
import subprocess
import time

from postgres_server import PostgresCase, PostgresServer

LogicalServer = functools.partial(PostgresServer, settings="-c wal_level=logical")


class ChangesCase(PostgresCase):
    make_server = LogicalServer

    def setUp(self):
        super().setUp()
        self.await_sql("select count(*) from pg_replication_slots where active", ["0"])
        self.sql("select pg_drop_replication_slot(slot_name) from pg_replication_slots;"
                 "select format('drop publication %I', pubname) from pg_publication \\gexec")

    def catch_up(self, *flags, to="out.db", url=None, **checks):
        return self.weir("copy", url or self.url, to, "--changes", *flags, **checks)

    def follow(self, *flags, to="out.db"):
        return self.start("copy", self.url, to, "--changes", "--follow", *flags, stderr=subprocess.PIPE, text=True)

    def copied(self, query):
        with contextlib.closing(sqlite3.connect(self.dir / "out.db", timeout=60, isolation_level=None)) as copy:
            return ["|".join("" if value is None else str(value) for value in row) for row in copy.execute(query)]

    def assert_same(self, *queries):
        for query in queries:
            self.assertEqual(self.copied(query), self.sql(query), query)

    def await_same(self, query, run):
        deadline = time.monotonic() + 60
        while True:
            with contextlib.suppress(sqlite3.OperationalError):
                if (self.dir / "out.db").exists() and self.copied(query) == self.sql(query):
                    return
            self.assertIsNone(run.poll(), run.poll() and run.stderr.read())
            self.assertLess(time.monotonic(), deadline, query)
            time.sleep(0.05)

    def kept(self):
        """How many slots and publications the server has."""
        return self.sql("select count(*) from pg_replication_slots union all select count(*) from pg_publication")
