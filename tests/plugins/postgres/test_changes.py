"""`postgres_changes`: the rows, and tables that change."""

import json
import signal
import subprocess

from changes_case import ChangesCase

T = "select * from t order by id"
TOASTED = """create table t (id int primary key, n int, big text); alter table t alter big set storage external;
             insert into t select i, 0, repeat(md5(i::text), 200) from generate_series(1, 4) i"""
ADD = ("-o", "new_columns=add")


class Rows(ChangesCase):
    def test_a_log_in_files(self):
        self.sql(TOASTED)
        log = ("--state", "state.json")
        self.catch_up(*log, to="{table}{run}.jsonl", says=["holds the server's log"])
        self.sql("update t set n = 1 where id = 1; update t set id = 20, big = 'x' where id = 2;"
                 "delete from t where id = 3; truncate t; insert into t values (5)")
        for _ in range(2):
            self.assertEqual(self.catch_up(*log, to="{table}{run}.jsonl").stderr, "")
        self.assertEqual([name for name in self.names() if "jsonl" in name], ["t00001.jsonl", "t00002.jsonl"])
        first, second = self.read_rows("t00001.jsonl"), self.read_rows("t00002.jsonl")
        self.assertEqual([row["_op"] for row in first], ["read"] * 4)
        self.assertEqual([(row["_op"], row["id"], row["big"], row["_old_key"], row["_unchanged"]) for row in second],
                         [("update", 1, None, None, ["big"]), ("update", 20, "x", {"id": 2}, []),
                          ("delete", 3, None, None, []), ("truncate", None, None, None, []),
                          ("insert", 5, None, None, [])])
        for column in ("_lsn", "_at"):
            values = [row[column] for row in first + second]
            self.assertEqual((values, len(set(values))), (sorted(values), 6))

    def test_untouched_values_stay_where_rows_move_and_columns_are_renamed(self):
        self.sql(TOASTED + '; alter table t rename big to "Big Text"; alter table t rename id to "ID"')
        for change in ("", 'update t set n = 1; update t set "ID" = 9 where "ID" = 1; update t set n = 2'):
            self.sql(change)
            self.catch_up("--names", "snake")
            self.assertEqual(self.copied(T), self.sql('select * from t order by "ID"'))

    def test_other_identities(self):
        self.sql("""create table t (id int, big text); alter table t replica identity full;
                    alter table t alter big set storage external;
                    insert into t select i / 3, repeat('x', 9000) from generate_series(1, 9) i;
                    create table u (id int not null, code text not null); create unique index i on u (code, id);
                    alter table u replica identity using index i; insert into u values (1, 'a'), (2, 'a');
                    create table k (id text primary key, n int); alter table k alter id set storage external;
                    insert into k values (repeat('k', 2300), 1)""")
        self.catch_up()
        self.sql("""update t set id = 7 where ctid = (select min(ctid) from t where id = 1);
                    delete from t where ctid = (select min(ctid) from t where id = 2);
                    update u set code = 'b' where id = 1; delete from u where id = 2; update k set n = 2""")
        self.catch_up()
        self.assert_same(T, "select * from u", "select * from k")

    def test_types_are_those_of_the_plain_source(self):
        values = """true, 1.50, 1e-40, 0.1, '\\x00ff', '2025-03-04', '2025-03-04 10:00+02', '{"a": 1}', '{1,NULL}',
                    '1 day', 12.5, 'b', '00000000-0000-4000-8000-00000000000a', 'infinity', E'\\t"é\\n'"""
        self.sql(f"""create type e as enum ('b'); alter database postgres set datestyle = german;
                     create table t (id int primary key, b bool, p numeric(5,2), n numeric, f real, y bytea, d date,
                                     z timestamptz, j jsonb, a int[], i interval, m money, e e, u uuid,
                                     late date, s text);
                     insert into t values (1, {values})""")
        self.addCleanup(self.sql, "alter database postgres reset datestyle")
        self.catch_up()
        self.sql(f"insert into t values (2, {values}); insert into t values (3)")
        self.catch_up()
        self.weir("copy", self.url, "plain.db", "--tables", "t")
        self.assertEqual(*(self.weir("copy", name, "-", "--to", "jsonl", "-i", "table=t").stdout
                           for name in ("out.db", "plain.db")))

    def test_a_job_masks_a_column_on_its_way_to_postgres(self):
        self.sql(TOASTED + "; create schema copy")
        self.addCleanup(self.sql, "drop schema copy cascade")
        job = [{"id": "live", "source": "postgres_changes", "url": self.url, "tables": ["t"]},
               {"transform": "derive", "from": "live.*", "columns": {"big": "md5(big)"}},
               {"destination": "postgres", "url": self.url, "table": "copy.{table}", "mode": "changes"}]
        for change in ("", "update t set n = 5; update t set id = -id where id < 3; delete from t where id = 4"):
            self.sql(change)
            self.job(job, "--report", "report.json")
            self.assertEqual(self.sql("select * from copy.t order by id"),
                             self.sql("select id, n, md5(big) from t order by id"))
        self.assertEqual(json.loads(self.read("report.json"))["steps"][-1]["deleted"], 1)

    def test_a_refused_change_keeps_the_position(self):
        self.sql("create table t (id int primary key, n int); create table u (like t including all)")
        self.copied("create table t (id integer primary key, n integer check (n < 5))")
        self.catch_up()
        self.sql("insert into u values (1); insert into t values (1, 1), (2, 9), (3, 3)")
        for _ in range(2):
            self.catch_up(status=1, says=['"t"', '"id" is 2'])
        self.assertEqual(self.copied("select * from u"), [])
        self.catch_up("--rejects", "bad.jsonl")
        self.assertEqual((self.copied(T), self.copied("select id from u")), (["1|1", "3|3"], ["1"]))
        self.assertEqual([bad["row"]["id"] for bad in self.read_rows("bad.jsonl")], [2])

    def test_commits_that_did_not_wait_for_the_disk(self):
        self.sql("create table t (id int primary key)")
        self.catch_up()
        self.sql("set synchronous_commit = off; insert into t values (1)")
        self.catch_up()
        self.assert_same(T)

    def test_a_transaction_that_commits_late(self):
        self.sql("create table t (id int primary key)")
        self.catch_up()
        with subprocess.Popen(self.server.psql(), stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as slow:
            slow.stdin.write(b"begin; insert into t values (1) returning id;\n")
            slow.stdout.readline()
            self.sql("insert into t values (2)")
            self.catch_up()
            self.assertEqual(self.copied(T), ["2"])
            slow.stdin.write(b"commit;\n")
        self.catch_up()
        self.assertEqual(self.copied(T), ["1", "2"])


class Tables(ChangesCase):
    def setUp(self):
        super().setUp()
        self.sql("create table t (id int primary key, n int); insert into t values (1, 1), (2, 2);"
                 "create table u (id int primary key, twice int generated always as (2 * id) stored)")
        self.catch_up(says=["generated", '"twice"'])

    def test_a_new_column(self):
        self.sql("update t set n = 3; alter table t add extra text; insert into t values (3, 3, 'x')")
        self.catch_up(status=1, says=['"extra"', "new_columns"])
        self.assertEqual(self.catch_up(*ADD).stderr, "")
        self.assert_same(T)

    def test_a_column_that_came_filled(self):
        for n, change in enumerate(["default 5", "default floor(random() * 99)", "generated always as identity",
                                    "default 7; alter table t alter c3 drop default"]):
            self.sql(f"insert into u values ({n}); delete from t where id = 2; alter table t add c{n} int {change}")
            self.catch_up(*ADD, says=["copied again"])
            self.assert_same(T, "select id from u")

    def test_a_dropped_column(self):
        self.sql("alter table t drop n; insert into t values (3)")
        self.catch_up(says=["warning", '"n"', "dropped"])
        self.sql("update t set id = 1 where id = 1")
        self.assertEqual((self.catch_up().stderr, self.copied(T)), ("", ["1|", "2|2", "3|"]))
        self.sql("alter table t add n int")
        self.catch_up()
        self.assert_same(T)

    def test_a_type_that_widens_or_is_rewritten(self):
        for change in ("int using n * 2", "numeric(9,2) using n + 0.5"):
            self.sql(f"alter table t alter n type {change}")
            self.catch_up("-o", "widen=true", says=["copied again"])
            self.assert_same("select id, cast(n * 10 as int) from t order by id")

    def test_other_changes_fail_by_name(self):
        for change in ("alter table t rename n to m", "alter table t alter m type text",
                       "alter table t drop constraint t_pkey, add primary key (m)",
                       "drop table t; create table t (id int primary key); insert into t values (7)",
                       "alter table t rename id to x; insert into t values (8); alter table t rename x to id"):
            with self.subTest(change):
                self.sql(change)
                self.catch_up(status=1, says=['"t"', "has changed"])
                self.copied("drop table t")
                self.catch_up()
                self.assert_same(T)

    def test_a_table_that_goes_and_one_that_comes(self):
        self.sql("alter table t rename to v; insert into v values (3); insert into u values (1)")
        self.catch_up(status=1, says=['"t"', "renamed", "except"])
        for change in ("", "delete from v where id = 1"):
            self.sql(change)
            self.catch_up("--except", "t")
            self.assert_same("select * from v order by id", "select id from u")

    def test_a_table_that_was_left_out_for_a_while(self):
        self.catch_up("--except", "t")
        self.assertEqual(self.sql("select tablename from pg_publication_tables"), ["u"])
        self.sql("delete from t where id = 1")
        self.catch_up(says=["copied again"])
        self.assert_same(T)

    def test_partitions(self):
        self.sql("""create table p (id int primary key) partition by range (id);
                    create table p1 partition of p for values from (0) to (10);
                    create table p2 partition of p for values from (10) to (20); insert into p values (1), (2), (11)""")
        for change in ("", "update p set id = 12 where id = 1", "truncate p2", "alter table p detach partition p1"):
            self.sql(change)
            self.catch_up("--tables", "p,t")
            self.assert_same("select * from p order by id")


class Following(ChangesCase):
    def test_through_new_tables_and_restarts_until_it_is_stopped(self):
        self.sql("create table t (id int primary key); insert into t values (1)")
        run = self.follow(*ADD, "--report", "report.json")
        self.await_same(T, run)
        for id, mode in enumerate(["", "fast", "immediate"], 2):
            if mode:
                self.server.restart(mode)
            self.sql(f"insert into t values ({id})")
            self.await_same(T, run)
        self.sql("alter table t add n int; insert into t values (5, 5); create table u (id int primary key);"
                 "insert into u values (1)")
        self.await_same("select * from t, u order by 1", run)
        self.catch_up(*ADD, status=1, says=["in use"])
        run.send_signal(signal.SIGTERM)
        self.assertIn("trying again", run.communicate(timeout=60)[1])
        steps = {step["id"]: step for step in json.loads(self.read("report.json"))["steps"]}
        self.assertEqual((steps["sqlite:t"]["inserted"], self.kept()), (5, ["1", "1"]))

    def test_what_will_not_pass_ends_it(self):
        self.sql("create table t (id int primary key)")
        run = self.follow()
        self.await_same(T, run)
        self.sql("alter table t add n int; insert into t values (1, 1)")
        self.assertIn("new_columns", run.communicate(timeout=60)[1])
        self.assertEqual(run.returncode, 3)
