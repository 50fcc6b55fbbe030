"""What 1.1 has stored is read whole, and carried on."""

import json
import os
import shutil
import unittest
from pathlib import Path

from duckdb_client import duckdb
from mysql_server import MYSQL, MySqlServer
from nights import SHOP, Nights
from postgres_server import PostgresServer

STORED = Path(__file__).parent / "1.1/stored"


class Stored(Nights):
    def setUp(self):
        super().setUp()
        self.first_files()
        self.write("inbox/b.csv", "id\n2\n3\n")
        self.write("inbox/c.csv", "id\n4\n")
        self.sqlite("out.db", (STORED / "sqlite.sql").read_text())

    def column(self, table, name="id"):
        query = f"query=select {name} from {table} order by 1"
        return self.weir("copy", "out.db", "-", "--to", "csv", "-i", query).stdout.split()[1:]

    def test_the_files_that_were_read(self):
        self.files_to_sqlite()
        self.assertEqual(self.column("files"), ["1", "2", "3", "4"])

    def test_a_state_file(self):
        shutil.copy(STORED / "state.json", self.dir)
        self.files_to_files()
        self.assertEqual(self.read_rows("runs/00002.jsonl"), [{"id": 3}, {"id": 4}])

    def test_a_state_in_postgres(self):
        with PostgresServer() as server:
            server.sql((STORED / "postgres.sql").read_text())
            self.files_to_postgres(server)
            self.assertEqual(server.sql("select id from files order by id"), ["1", "2", "3", "4"])

    @unittest.skipIf(MYSQL, "the sample is a dump of MariaDB")
    def test_a_state_in_mysql(self):
        with MySqlServer() as server:
            server.sql((STORED / "mysql.sql").read_text())
            self.files_to_mysql(server)
            self.assertEqual(server.sql("select id from files order by id"), ["1", "2", "3", "4"])

    @unittest.skipUnless(os.path.isfile(os.environ.get("DUCKDB", "")), "this build has no DuckDB")
    def test_a_state_in_duckdb(self):
        duckdb((STORED / "duckdb.sql").read_text(), self.dir / "out.duckdb")
        self.files_to_duckdb()
        self.assertEqual(duckdb("select id from files order by id", self.dir / "out.duckdb").split(), list("1234"))

    def test_a_cursor_with_its_ties(self):
        self.sqlite("shop.db", SHOP + "insert into orders values (4, 7), (5, 8)")
        self.cursor()
        self.assertEqual(self.column("orders"), ["1", "2", "3", "4", "5"])

    def test_the_cursor_of_an_api(self):
        self.pages([2, 3])
        self.assertEqual(self.column("pages"), ["1", "2", "3"])

    def test_an_unfinished_load(self):
        self.unfinished("--rejects", "bad.jsonl", says=["going on with the load"])
        self.assertEqual(self.column("groups", "n"), ["1", "2", "4"])

    def test_the_list_of_child_tables(self):
        self.records({"id": 1})
        self.assertEqual(self.column("records_tags", "value"), [])

    def test_a_place_in_a_log(self):
        """Its server is gone, so it can only be shown, and held against another's table."""
        self.sqlite("changes.db", (STORED / "changes.sql").read_text())
        with PostgresServer(settings="-c wal_level=logical") as server:
            server.sql("create table t (id int primary key)")
            self.changes(server, status=1, says=["it was dropped, and another has its name"])
        self.assertIn("the replication slot weir_", self.weir("state", "changes.db", "--json").stdout)

    def test_a_plan_whose_shards_are_staged(self):
        shutil.copytree(STORED / "planned", self.dir, dirs_exist_ok=True, copy_function=shutil.copyfile)
        for name, time in json.loads((STORED / "planned_times.json").read_text()).items():
            os.utime(self.dir / name, ns=(time, time))
        plan = json.loads(self.read("plan/plan.json"))
        version = self.weir("--version").stdout.split()[1]
        self.write("plan/plan.json", json.dumps(plan | {"plugins": dict.fromkeys(plan["plugins"], version)}))
        self.weir("commit", "plan")
        self.assertEqual(self.read("whole.csv"), "id\n1\n2\n")
        self.assertEqual([self.read_rows(f"parts/0000{n}.jsonl") for n in (0, 1)], [[{"id": 1}], [{"id": 2}]])
