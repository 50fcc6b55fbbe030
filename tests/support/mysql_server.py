"""A real MariaDB server in a scratch folder, reached through a Unix socket there.

With WEIR_MYSQL set to the folder that holds MySQL's bin/mysqld, the tests run against that instead.
"""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from weir_case import ServerCase

MYSQL = os.environ.get("WEIR_MYSQL")
SETTINGS = ["--skip-name-resolve", "--innodb-flush-log-at-trx-commit=0", "--innodb-buffer-pool-size=32M",
            "--skip-log-bin", "--performance-schema=off"]
OURS = "from information_schema.processlist where user = 'weir'"


class MySqlServer:
    """It has the database "shop", and the user "weir", who may do anything."""

    def __init__(self, *settings, loopback=False):
        """With `loopback`, it also listens on a free port of 127.0.0.1."""
        self.settings = [*SETTINGS, *settings, "--skip-networking"]
        if loopback:
            with socket.create_server(("127.0.0.1", 0)) as free:
                self.port = free.getsockname()[1]
            self.settings[-1:] = ["--bind-address=127.0.0.1", f"--port={self.port}"]

    def __enter__(self):
        self.dir = Path(tempfile.mkdtemp(prefix="weir-my-"))
        self.socket = self.dir / "socket"
        place = ["--no-defaults", f"--datadir={self.dir}/data", f"--tmpdir={self.dir}"]
        place += ["--user=root"] if os.geteuid() == 0 else []
        if MYSQL:
            # With TLS, the kill tests couldn't tell when COMMIT is sent.
            server = [f"{MYSQL}/bin/mysqld", *place, "--mysqlx=off", "--auto-generate-certs=off"]
            install = [*server, "--initialize-insecure"]
        else:
            place.append("--innodb-log-file-size=16M")
            server = ["/usr/sbin/mariadbd", *place]
            install = ["mariadb-install-db", *place, "--skip-test-db", "--auth-root-authentication-method=normal"]
        subprocess.run(install, check=True, capture_output=True)
        self.process = subprocess.Popen([*server, f"--socket={self.socket}", *self.settings], stderr=subprocess.DEVNULL)
        while subprocess.run([*self.client(), "-e", "create database shop"], capture_output=True).returncode:
            if self.process.poll() is not None:
                raise RuntimeError("the server did not start")
            time.sleep(0.05)
        self.sql("create user weir; grant all on *.* to weir")
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        shutil.rmtree(self.dir)

    def url(self, login="weir", database="shop"):
        return f"mysql://{login}@localhost/{database}?socket={self.socket}"

    def client(self):
        return ["mariadb", "--no-defaults", f"--socket={self.socket}", "--user=root", "--batch", "--raw",
                "--skip-column-names", "--default-character-set=utf8mb4", "--max-allowed-packet=1G"]

    def sql(self, script):
        """The rows of the results, with | between columns and nothing for a null. Names are quoted as in ANSI SQL."""
        session = "set sql_mode = 'ANSI_QUOTES', time_zone = '+00:00', sql_select_limit = 1000000000;"
        output = subprocess.check_output([*self.client(), "shop"], input=f"{session} {script}", encoding="utf-8")
        return ["|".join("" if field == "NULL" else field for field in line.split("\t"))
                for line in output.split("\n")[:-1]]


class MySqlCase(ServerCase):
    make_server = MySqlServer
    emptying = "drop database shop; create database shop"

    def drop_everything(self):
        self.sql(self.emptying)

    def tables(self):
        return sorted(self.sql("show tables"))

    def set_global(self, **settings):
        """Until the test ends."""
        for name, value in settings.items():
            self.sql(f"set global {name} = {value!r}")
            self.addCleanup(self.sql, f"set global {name} = default")

    def load(self, source, table, *flags, **checks):
        return self.weir("copy", source, self.url, "-o", f"table={table}", *flags, **checks)

    def exec_job(self, sql):
        return {"before": [{"action": "mysql_exec", "url": self.url, "sql": sql}],
                "steps": [{"source": "rows", "rows": [{"n": 1}]}, {"destination": "csv", "path": "out.csv"}]}

    def await_sql(self, query, expected):
        deadline = time.monotonic() + 60
        while self.sql(query) != expected:
            self.assertLess(time.monotonic(), deadline, query)
            time.sleep(0.02)
