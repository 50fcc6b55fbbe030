"""DuckDB runs the suite, with its own program as its client."""

from pathlib import Path

from database_case import DatabaseCase
from duckdb_client import duckdb
import suite


class DuckDbCase(DatabaseCase):
    component = "duckdb"
    max_columns = 4000
    commit_call = "sync *out.duckdb*"
    deferring = []
    delete_actions = []

    def setUp(self):
        super().setUp()
        (self.dir / "link.duckdb").symlink_to("out.duckdb")

    def address(self, respelt=False):
        return {"path": "link.duckdb" if respelt else "out.duckdb"}

    def execute(self, script):
        duckdb(script, self.dir / "out.duckdb")

    def select(self, query):
        return duckdb(query, self.dir / "out.duckdb").split("\n")[:-1]

    def tables(self):
        return self.select("select table_name from duckdb_tables() order by 1")

    def retype(self, table, column, declaration):
        self.execute(f"alter table {table} alter {column} type {declaration}")

    def add_trigger(self, table, event, statement):
        self.skipTest("DuckDB has no triggers")

    def drop_everything(self):
        for name in ("out.duckdb", "out.duckdb.wal"):
            (self.dir / name).unlink(missing_ok=True)

    def is_waiting(self, run):
        return "nanosleep" in Path(f"/proc/{run.pid}/wchan").read_text()

    def let_writers_pass_readers(self):
        self.skipTest("nobody can write a file that is being read")


class DuckDb(DuckDbCase, suite.Suite):
    pass
