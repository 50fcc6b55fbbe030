"""`postgres_changes` under pgbench, while weir is killed and the servers restart."""

import contextlib
import os
import random
import sqlite3
import subprocess
import threading
import time

from changes_case import ChangesCase
from postgres_server import PostgresServer, program

KILLS = int(os.environ.get("WEIR_KILL_RUNS", 6))
TABLES = ["accounts", "branches", "tellers", "history"]
SUMS = ("select (select sum(abalance) from pgbench_accounts), (select sum(bbalance) from pgbench_branches),"
        " (select sum(tbalance) from pgbench_tellers), (select coalesce(sum(delta), 0) from pgbench_history)")


class UnderPgbench(ChangesCase):
    def in_background(self, work):
        """Repeat `work` until the context ends."""
        done = threading.Event()

        def repeat():
            while not done.wait(0.05):
                work()

        thread = threading.Thread(target=repeat)
        thread.start()
        stack = contextlib.ExitStack()
        stack.callback(thread.join)
        stack.callback(done.set)
        return stack

    def await_commits(self, seen):
        """So that the later kills fall among changes, however slow the machine is."""
        deadline = time.monotonic() + 120
        while len(set(seen)) <= 2:
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)

    def play(self, to, select, servers):
        pgbench = [program("pgbench"), self.url]
        subprocess.run([*pgbench, "-i", "-q"], check=True, stderr=subprocess.DEVNULL)
        self.sql("alter table pgbench_history replica identity full")
        chance, seen = random.Random(1), []

        def read():
            with contextlib.suppress(sqlite3.OperationalError, subprocess.CalledProcessError):  # No copy yet.
                seen.extend(select(SUMS))

        def write():
            subprocess.run([*pgbench, "-n", "-c2", "-T1", "-R500"], capture_output=True)

        with self.in_background(read), self.in_background(write):
            for kill in range(KILLS):
                run = self.follow(to=to)
                if kill == KILLS // 3:
                    self.await_commits(seen)
                # The first copy takes a few tenths of a second.
                time.sleep(chance.uniform(0.05, 0.3) if kill < KILLS // 3 else chance.uniform(0.3, 2))
                if KILLS - kill <= len(servers):
                    servers[KILLS - kill - 1].restart(chance.choice(["fast", "immediate"]))
                    time.sleep(2)
                else:
                    self.assertIsNone(run.poll(), run.poll() and run.stderr.read())
                run.kill()
                run.wait()
        self.catch_up(to=to)
        for table in TABLES:
            query = f"select * from pgbench_{table}"
            self.assertTrue(sorted(map(comparable, select(query))) == sorted(map(comparable, self.sql(query))), table)
        self.assertEqual([sums for sums in seen if len(set(sums.split("|"))) > 1], [])
        self.assertEqual(self.kept(), ["1", "1"])

    def test_into_sqlite(self):
        self.play("out.db", lambda query: self.copied(query) if "out.db" in self.names() else [], [self.server])

    def test_into_postgres(self):
        copy = self.enterContext(PostgresServer())

        def select(query):
            return subprocess.check_output([*copy.psql(), "-c", query], text=True,
                                           stderr=subprocess.DEVNULL).splitlines()

        self.play(copy.url(), select, [self.server, copy])


def comparable(row):
    """The two spell a fraction of a second with and without its last zeros."""
    return "|".join(value.rstrip("0") if "." in value else value for value in row.split("|"))
