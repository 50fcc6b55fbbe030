"""A real PostgreSQL server in a scratch folder, reached through a Unix socket there.

It is the newest that Debian has installed, unless WEIR_POSTGRES names the folder that holds another's bin/postgres.
"""

import contextlib
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from weir_case import ServerCase

POSTGRES = os.environ.get("WEIR_POSTGRES")
SETTINGS = "-c fsync=off -c shared_buffers=32MB -c autovacuum=off -c password_encryption=scram-sha-256"
# The role "guarded" needs its password; every other is trusted.
ACCESS = ("local all guarded scram-sha-256\nlocal all all trust\nlocal replication all trust\n"
          "host all all 127.0.0.1/32 trust\n")
OURS = "from pg_stat_activity where application_name = 'weir'"


def program(name):
    if POSTGRES:
        return f"{POSTGRES}/bin/{name}"
    # Debian keeps the server's programs off the path.
    installed = Path("/usr/lib/postgresql").glob(f"*/bin/{name}")
    return max(installed, key=lambda path: float(path.parts[-3]), default=name)


class PostgresServer:
    def __init__(self, loopback=False, settings=""):
        """With `loopback`, it also listens on a free port of 127.0.0.1. `settings` are flags for the server."""
        self.settings = settings
        self.address, self.port = "", 5432
        self.environment = dict(os.environ)
        if loopback:
            with socket.create_server(("127.0.0.1", 0)) as free:
                self.address, self.port = free.getsockname()

    def __enter__(self):
        self.dir = Path(tempfile.mkdtemp(prefix="weir-pg-"))
        self.owner = "postgres" if os.geteuid() == 0 else None  # The server won't run as root.
        if self.owner:
            shutil.chown(self.dir, self.owner)
        self.initialize()
        (self.dir / "data/pg_hba.conf").write_text(ACCESS)
        options = f"-k {self.dir} -h '{self.address}' -p {self.port} {SETTINGS} {self.settings}"
        self.admin("pg_ctl", "-w", "-l", "log", "-o", options, "start")
        return self

    def __exit__(self, *_):
        self.admin("pg_ctl", "-w", "-m", "immediate", "stop")
        shutil.rmtree(self.dir)

    def restart(self, mode="fast"):
        self.admin("pg_ctl", "-w", "-l", "log", "-m", mode, "restart")

    def initialize(self):
        self.initdb("-E", "UTF8", "--locale=C")

    def initdb(self, *locale):
        self.admin("initdb", "-U", "postgres", "-A", "trust", "--no-sync", *locale)

    def admin(self, name, *arguments):
        subprocess.run([program(name), "-D", "data", *arguments], cwd=self.dir, user=self.owner, check=True,
                       stdout=subprocess.DEVNULL, env=self.environment)

    def url(self, login="postgres"):
        return f"postgresql://{login}@/postgres?host={self.dir}&port={self.port}"

    def psql(self, url=None):
        return [program("psql"), "-XAtq", "-v", "ON_ERROR_STOP=1", url or self.url()]

    def sql(self, script):
        """The rows of the results, with | between columns."""
        return subprocess.check_output(self.psql(), input=f"set client_min_messages = error; {script}",
                                       encoding="utf-8",
                                       env=os.environ | {"PGCLIENTENCODING": "UTF8"}).splitlines()


class PostgresClone(PostgresServer):
    """A second server, restored from a backup of the first."""

    def __init__(self, original):
        super().__init__()
        self.original = original

    def initialize(self):
        self.admin("pg_basebackup", "-d", self.original.url(), "--checkpoint=fast", "--no-sync")


class PostgresCase(ServerCase):
    make_server = PostgresServer
    emptying = "drop schema public cascade; create schema public"

    def load(self, source, table, *flags, **checks):
        return self.weir("copy", source, self.url, "-o", f"table={table}", *flags, **checks)

    def await_sql(self, query, expected):
        deadline = time.monotonic() + 60
        while self.sql(query) != expected:
            self.assertLess(time.monotonic(), deadline, query)
            time.sleep(0.02)

    def await_disconnection(self):
        self.await_sql(f"select count(*) {OURS}", ["0"])

    @contextlib.contextmanager
    def commits_held_undecided(self, table):
        """A COMMIT of rows in `table` sleeps before the server has made it. Gives the name of that wait."""
        # weir fires the deferred triggers before it commits, so the first of these defers the second anew.
        self.sql(f"""
            create schema hold; create table hold.gate ();
            create function hold.sleep() returns trigger language plpgsql
              as $$ begin perform pg_sleep(600); return null; end $$;
            create function hold.defer() returns trigger language plpgsql
              as $$ begin set constraints hold.sleep deferred; insert into hold.gate default values;
                    return null; end $$;
            create constraint trigger defer after insert on {table} initially deferred
              for each row when (new.id = 1) execute function hold.defer();
            create constraint trigger sleep after insert on hold.gate initially deferred
              for each row execute function hold.sleep()""")
        yield "PgSleep"
        self.sql("drop schema hold cascade")

    @contextlib.contextmanager
    def commits_held_decided(self):
        """A COMMIT is made, and then waits for a standby that will never come. Gives the name of that wait."""
        self.sql("alter system set synchronous_standby_names = absent; select pg_reload_conf()")
        try:
            self.await_sql("show synchronous_standby_names", ["absent"])
            yield "SyncRep"
        finally:
            self.sql("alter system reset synchronous_standby_names; select pg_reload_conf()")

    def kill_when_held(self, process, wait_event):
        """Gives whether the server was then running the process's COMMIT."""
        self.await_sql(f"select wait_event {OURS}", [wait_event])
        running = self.sql(f"select query {OURS} and state = 'active'")
        process.kill()
        process.wait()
        return running == ["commit"]
