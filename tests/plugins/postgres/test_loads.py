"""The modes of the postgres destination, its bad rows, and several tables at once."""

import json
import random
import subprocess

from postgres_server import PostgresCase


class Loads(PostgresCase):
    def into(self, table, **options):
        return {"destination": "postgres", "url": self.url, "table": table} | options

    def write_csv(self, header, rows):
        self.write("in.csv", header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in rows))

    def start_endless(self, *destinations):
        self.write("job.json", json.dumps({"commit": {"seconds": 0.1},
                                           "steps": [{"source": "jsonl", "path": "-"}, *destinations]}))
        return self.start("run", "job.json", stdin=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0)

    def rejected_lines(self):
        return sorted(row["line"] for row in self.read_rows("bad.jsonl"))

    def test_bad_rows_are_those_of_a_row_by_row_load(self):
        self.sql("create table parent (id int primary key); insert into parent values (1);"
                 "create table t (id int primary key, n int check (n >= 0), parent int references parent)")
        for seed, (share, batch_rows) in enumerate([(0.003, 5000), (0.05, 700), (0.9, 50)]):
            rng = random.Random(seed)
            rows = [(rng.randrange(i + 1) if rng.random() < share else i, -1 if rng.random() < share else 0,
                     2 if rng.random() < share else 1) for i in range(4 * batch_rows)]
            kept, lines = {}, []
            for line, (key, n, parent) in enumerate(rows, 2):
                if key in kept or n < 0 or parent == 2:
                    lines.append(line)
                else:
                    kept[key] = line
            self.write_csv("id,n,parent", rows)
            flags = ["-o", "mode=replace", "-o", f"batch.max_rows={batch_rows}", "-o", "allow_empty=true"]
            self.load("in.csv", "t", *flags, status=1, says=[f"line {lines[0]}"])
            self.load("in.csv", "t", *flags, "--rejects", "bad.jsonl")
            self.assertEqual(self.rejected_lines(), lines)
            self.assertEqual(self.sql("select id from t order by id"), [str(key) for key in sorted(kept)])

    def test_upsert_is_that_of_a_row_by_row_load(self):
        rng = random.Random(5)
        rows = [(i, i) for i in range(1000)] + [(rng.randrange(1200), rng.randrange(-5, 500))
                                                for _ in range(900)]
        self.write_csv("id,n", rows)
        for batch_rows in (7, 500, 5000):
            self.sql("drop table if exists t; create table t (id int unique, n int check (n >= 0))")
            self.load("in.csv", "t", "-o", "mode=upsert", "-o", "key=id", "-o",
                      f"batch.max_rows={batch_rows}",
                      "--rejects", "bad.jsonl")
            self.assertEqual(self.rejected_lines(), [line for line, (_, n) in enumerate(rows, 2) if n < 0])
            expected = {key: n for key, n in rows if n >= 0}
            self.assertEqual(self.sql("table t order by id"),
                             [f"{key}|{expected[key]}" for key in sorted(expected)])

    def test_upsert_leaves_other_columns_alone(self):
        self.sql("create table new (id int primary key, found text, name text not null);"
                 "insert into new values (1, 'old', 'kept')")
        self.write("in.csv", "ID,found\n1,changed\n2,nameless\n,keyless\n")
        self.load("in.csv", "new", "-o", "mode=upsert", "-o", "key=id", "--rejects", "bad.jsonl")
        self.assertEqual(self.rejected_lines(), [3, 4])
        self.assertEqual(self.sql("table new"), ["1|changed|kept"])
        self.load("in.csv", "new", "-o", "mode=upsert", "-o", "key=found", status=1, says=["unique index"])

    def test_names(self):
        long = "é" * 31
        self.write("in.csv", f'"a""; --",{long}éa\n1,2\n')
        self.sql('create schema if not exists "my.schema"')
        for _ in range(2):
            self.load("in.csv", '"my.schema".T t', says=["63 bytes"])
        self.assertEqual(self.sql(f'select "a""; --", {long} from "my.schema"."T t"'), ["1|2", "1|2"])
        self.write("in.csv", f"{long}éa,{long}éb\n1,2\n")
        self.load("in.csv", "t", status=2, says=[f"{long}éa", f"{long}éb"])
        self.load("in.csv", "t" * 64, status=2, says=["63 bytes"])

    def family(self, on_delete, parent_of_child=2):
        self.sql("create table parent (id int primary key); insert into parent values (1);"
                 f"create table child (parent int references parent {on_delete});"
                 "insert into child values (1)")
        other_spelling = self.url + "&application_name=other"
        return [{"source": "rows", "rows": [{"id": 2}]}, self.into("parent", mode="replace"),
                {"source": "rows", "rows": [{"parent": parent_of_child}]},
                self.into("child", mode="replace", url=other_spelling)]

    def test_replace_of_a_parent_and_its_child(self):
        for on_delete in ("", "on delete restrict", "on delete cascade", "on delete set null"):
            steps = self.family(on_delete)
            self.job(steps[:2], status=1, says=["child", "upsert"])
            self.assertEqual(self.sql("table parent; table child"), ["1", "1"])
            self.job(steps)
            self.assertEqual(self.sql("table parent; table child; drop table child, parent"), ["2", "2"])

    def test_a_deferred_constraint_fails_before_any_commit(self):
        steps = self.family("deferrable initially deferred", parent_of_child=3)
        self.job([*steps, {"destination": "sqlite", "path": "out.db", "table": "t"}], status=1,
                 says=["foreign key"])
        self.assertEqual(self.sql("table parent; table child"), ["1", "1"])

    def test_replace_spares_tables_that_inherit(self):
        self.sql("create table t (id int); create table heir () inherits (t); insert into heir values (1);"
                 "create table parts (id int) partition by list (id);"
                 "create table part partition of parts default;"
                 "insert into parts values (1)")
        self.job([{"source": "rows", "rows": [{"id": 2}]}, self.into("t", mode="replace"),
                  self.into("parts", mode="replace")])
        self.assertEqual(self.sql("table t order by id; table parts"), ["1", "2", "2"])

    def test_a_table_is_read_and_written_at_once(self):
        self.sql("create table t as select generate_series(1, 100000) as id")
        read = {"source": "postgres", "url": self.url, "table": "t"}
        self.job([read, self.into("t")])
        self.job([read, {"transform": "filter", "where": "id > 1"}, self.into("t", mode="replace")])
        self.job([read, {"transform": "derive", "columns": {"next": "id + 1"}},
                  self.into("t", mode="replace", new_columns="add")])
        self.assertEqual(self.sql("select count(*), sum(next - id) from t"), ["199998|199998"])

    def test_a_limit_ends_an_endless_query(self):
        self.job([{"source": "postgres", "url": self.url, "query": "select generate_series(1, 1e15) as n"},
                  {"transform": "limit", "rows": 2}, self.into("t")])
        self.assertEqual(self.sql("table t"), ["1", "2"])

    def test_endless_input_replaces_once_and_keeps_what_was_committed(self):
        self.sql("create table t (id int check (id > 0)); insert into t values (9)")
        run = self.start_endless(self.into("t", mode="replace"),
                                 self.into("latest", mode="upsert", key=["id"]))
        for count in (1, 2):
            run.stdin.write(b'{"id": 1}\n')
            self.await_sql("table t", ["1"] * count)
        run.stdin.write(b'{"id": 0}\n')
        run.stdin.close()
        self.assertEqual(run.wait(60), 3)
        self.assertEqual(self.sql("table t; table latest"), ["1", "1", "1"])

    def test_a_type_that_changes_between_two_commits_ends_the_run(self):
        self.sql("create table t (id bigint)")
        run = self.start_endless(self.into("t"))
        run.stdin.write(b'{"id": 1}\n')
        self.await_sql("table t", ["1"])
        self.sql("alter table t add column other text")
        run.stdin.write(b'{"id": 2}\n')
        self.await_sql("select id from t", ["1", "2"])
        self.sql("alter table t alter id type double precision")
        self.assertIn(b"changed the types", run.communicate(b'{"id": 3}\n', timeout=60)[1])
        self.assertEqual((run.returncode, self.sql("select id from t")), (3, ["1", "2"]))

    def test_rows_that_a_trigger_drops_are_counted(self):
        self.sql("create table t (id int check (id <> 3));"
                 "create function odd() returns trigger language plpgsql "
                 "as $$ begin return case when new.id % 2 = 1 then new end; end $$;"
                 "create trigger odd before insert on t for each row execute function odd()")
        self.write_csv("id", [[n] for n in range(1, 7)])
        self.load("in.csv", "t", "--rejects", "bad.jsonl", says=["a trigger kept 3 of the rows"])
        self.assertEqual((self.sql("table t"), self.rejected_lines()), (["1", "5"], [4]))

    def test_a_file_of_no_bytes(self):
        self.write("in.csv", "")
        self.sql("create table t (id int primary key); insert into t values (1)")
        for table in ("t", "missing"):
            self.load("in.csv", table, "-o", "mode=upsert", "-o", "key=id")
            self.load("in.csv", table, "-o", "mode=replace", status=1, says=["allow_empty"])
        self.assertEqual(self.sql("table t; select to_regclass('missing') is null"), ["1", "t"])

    def test_exec_is_one_transaction(self):
        self.sql("create table t (id int)")
        for sql, status in [("insert into t values (1); select 1 / 0", 1),
                            ("insert into t values (:n); wrong", 1),
                            ("begin; insert into t values (1)", 2), ("vacuum t", 0)]:
            self.job({"params": {"n": 1},
                      "before": [{"action": "postgres_exec", "url": self.url, "sql": sql}],
                      "steps": [{"source": "rows", "rows": [{"a": 1}]}, {"destination": "csv", "path": "-"}]},
                     status=status)
        self.assertEqual(self.sql("table t"), [])
