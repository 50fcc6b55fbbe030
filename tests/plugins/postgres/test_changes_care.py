"""`postgres_changes`: what it does to the server, and what it refuses."""

import json
import shutil

from changes_case import ChangesCase
from postgres_server import PostgresCase

T = "select * from t order by id"
NOTHING = ["0", "0"]


class Care(ChangesCase):
    def setUp(self):
        super().setUp()
        self.sql("create table t (id int primary key); insert into t values (1)")

    def test_a_table_that_publishing_would_harm(self):
        cases = {"create table u (n int)": "REPLICA IDENTITY FULL",
                 "create table u (n int primary key deferrable)": "replica identity",
                 "create table u (n int primary key); alter table u replica identity nothing": "replica identity",
                 "create table u (n int) partition by list (n); alter table u replica identity full": "partitions",
                 "create unlogged table u (n int primary key)": "unlogged",
                 "create table u (_op int primary key)": '"_op"'}
        for definition, words in cases.items():
            self.sql(f"drop table if exists u; {definition}")
            self.catch_up(status=1, says=['"u"', words])
            self.assertEqual((self.kept(), self.names()), (NOTHING, []))

    def test_a_failed_first_run_leaves_nothing(self):
        self.copied("create table t (id integer primary key check (id > 1))")
        self.catch_up(status=1, says=['"id" is 1'])
        self.assertEqual(self.kept(), NOTHING)

    def test_looking_changes_nothing(self):
        self.write("job.json", self.catch_up("--print-job").stdout)
        looks = [("check", "job.json"), ("check", "job.json", "--connect"), ("preview", "job.json"),
                 ("state", "job.json")]
        for look in looks:
            self.weir(*look)
        self.assertEqual((self.kept(), self.names()), (NOTHING, ["job.json"]))
        self.weir("run", "job.json")
        self.sql("insert into t values (42)")
        self.assertIn("42", self.weir("preview", "job.json").stdout)
        for look in looks:
            self.weir(*look)
        self.weir("run", "job.json")
        self.assert_same(T)
        self.weir("plan", "job.json", "--shards", 2, "--dir", "plan", status=2)

    def test_a_quiet_table_does_not_pin_the_log(self):
        self.sql("create table busy (n int)")
        self.catch_up("--tables", "t")
        passed = "select confirmed_flush_lsn >= '{}' from pg_replication_slots"
        fill = "insert into busy select generate_series(1, 9999); select pg_current_wal_lsn()"
        (lsn,) = self.sql(fill)
        self.catch_up("--tables", "t")
        self.assertEqual(self.sql(passed.format(lsn)), ["t"])
        run = self.follow("--tables", "t")
        self.sql("insert into t values (2)")
        self.await_same(T, run)
        self.await_sql(passed.format(*self.sql(fill)), ["t"])

    def test_state_shows_the_slot_and_drops_it(self):
        self.write("job.json", self.catch_up("--print-job").stdout)
        for where in (["job.json"], ["out.db", "--source", self.url]):
            self.catch_up()
            self.assertRegex(self.weir("state", *where).stdout, r'slot "weir_\w+" holds \d+ \w+ of')
            self.assertEqual(len(json.loads(self.weir("state", *where, "--json").stdout)["holdings"]), 1)
            self.weir("state", *where, "--reset", says=["dropped the replication slot", "dropped the publication"])
            self.assertEqual(self.kept(), NOTHING)
        self.sql("update t set id = 5")
        self.catch_up(says=["had rows"])
        self.assert_same(T)
        self.weir("state", "out.db", "--reset", says=["still keeps", "--source"])
        (self.dir / "out.db").unlink()
        self.weir("state", "out.db", "--reset", "--source", self.url)
        self.assertEqual(self.kept(), NOTHING)

    def test_two_copies_have_a_slot_each(self):
        for change in ("", "insert into t values (2)"):
            self.sql(change)
            self.catch_up(to="other.db")
            self.catch_up()
        self.weir("state", "other.db", "--reset", "--source", self.url)
        self.assertEqual(self.kept(), ["1", "1"])
        self.catch_up()
        self.assert_same(T)

    def test_a_slot_that_is_ahead_or_lost(self):
        self.catch_up()
        shutil.copy(self.dir / "out.db", self.dir / "backup")
        self.sql("update t set id = 2")
        self.catch_up()
        shutil.copy(self.dir / "backup", self.dir / "out.db")
        self.catch_up(status=1, says=["ahead of the state", "--from-start"])
        self.catch_up("--from-start")
        self.assert_same(T)
        self.sql("select pg_drop_replication_slot(slot_name) from pg_replication_slots; delete from t")
        self.catch_up(status=1, says=["lost", "--from-start"])
        self.catch_up("--from-start")
        self.assertEqual((self.copied(T), self.kept()), ([], ["1", "1"]))

    def test_anothers_slot_is_left_alone(self):
        self.sql("select pg_create_logical_replication_slot('theirs', 'pgoutput')")
        self.catch_up("-i", "slot=theirs", status=1, says=['"theirs"', "already"])
        self.catch_up("-i", "slot=It's", status=2, says=["lower-case"])
        self.assertEqual(self.kept(), ["1", "0"])

    def test_privileges_and_an_administrators_publication(self):
        self.sql("create role reader login; grant usage on schema public to reader; grant select on t to reader")
        self.addCleanup(self.sql, "drop owned by reader; drop role reader")
        url = self.server.url("reader")
        self.catch_up(url=url, status=1, says=["REPLICATION"])
        self.sql("alter role reader replication")
        self.catch_up(url=url, status=1, says=["can't be published", '"publication"'])
        self.assertEqual(self.kept(), NOTHING)
        self.sql("create publication theirs for table t where (id > 1)")
        theirs = ("-i", "publication=theirs")
        self.catch_up(*theirs, url=url, status=1, says=["all its rows"])
        for change in ("alter publication theirs set table t", "insert into t values (2)"):
            self.sql(change)
            self.catch_up(*theirs, url=url)
            self.assert_same(T)
        self.weir("state", "out.db", "--reset", "--source", url)
        self.assertEqual(self.kept(), ["0", "1"])

    def test_flags_that_do_not_go_with_it(self):
        self.catch_up("--sort", "id", status=2, says=["--sort"])
        self.weir("copy", self.url, "out.db", "--follow", status=2, says=["--changes"])
        self.weir("copy", "in.csv", "out.db", "--changes", status=2, says=['"csv"', "changes"])
        self.catch_up("-o", "mode=replace", status=2, says=['"replace"'])


class PlainServer(PostgresCase):
    def test_wal_level(self):
        self.weir("copy", self.url, "out.db", "--changes", status=1, says=["wal_level", "logical", "restart"])
