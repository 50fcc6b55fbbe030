"""What is particular to DuckDB's files. DuckDB's own program is the judge."""

import json
import os
import sqlite3
import subprocess

from duckdb_client import duckdb, duckdb_rows
from weir_case import WeirCase

EVERY_TYPE = """
    create type mood as enum ('sad', 'glad');
    create table t as select
        true b, (-128)::tinyint i8, 4294967295::uinteger u32, 18446744073709551615::ubigint u64, -5::hugeint huge,
        0.1::float f32, 1e-300::double f64, 0.5::decimal(2,2) d2, -1234567.89::decimal(9,2) d9,
        '123456789012345678901234567890.12345678'::decimal(38,8) d38, 'é' || chr(0) || '"' txt, '\\x00\\xFF'::blob raw,
        date '0001-01-01' as day, timestamp '2025-03-04 10:00:00.000001' ts, timestamp_s '2025-03-04 10:00:01' s,
        timestamptz '2025-03-04 10:00:00+02' tz, '{"a":[1,null]}'::json j, time '10:00:00.5' clock,
        interval '1 year 2 days' span, uuid '00000000-0000-4000-8000-00000000000a' id, 'glad'::mood m,
        [[1, null], [], null]::int[][] l, [1.5, 2]::decimal(3,1)[2] fixed, map(['k'], [1]) pairs,
        {'a b': '\\xFF'::blob, 'in': [{'d': date '2025-01-01'}, null]} st;
    insert into t (b) values (null)"""


class DuckDbCase(WeirCase):
    def sql(self, script, name="a.duckdb"):
        return duckdb(script, self.dir / name).split("\n")[:-1]

    def load(self, csv, *flags, table="t", **checks):
        self.write("in.csv", csv)
        return self.weir("copy", "in.csv", "a.duckdb", "-o", f"table={table}", *flags, **checks)

    def bad_lines(self, csv, *flags, **options):
        self.load(csv, "--rejects", "bad.jsonl", *flags, **options)
        return [row["line"] for row in self.read_rows("bad.jsonl")]


class Types(DuckDbCase):
    def test_every_type_comes_out_as_it_is(self):
        self.sql(EVERY_TYPE)
        self.weir("copy", "a.duckdb", "out.jsonl")
        first, second = (json.loads(line, parse_float=str) for line in self.read("out.jsonl").splitlines())
        self.assertEqual(first, {
            "b": True, "i8": -128, "u32": 4294967295, "u64": 18446744073709551615, "huge": -5, "f32": "0.1",
            "f64": "1e-300", "d2": "0.50", "d9": "-1234567.89", "d38": "123456789012345678901234567890.12345678",
            "txt": 'é\0"', "raw": "AP8=", "day": "0001-01-01", "ts": "2025-03-04 10:00:00.000001",
            "s": "2025-03-04 10:00:01", "tz": "2025-03-04T08:00:00Z", "j": {"a": [1, None]}, "clock": "10:00:00.5",
            "span": "1 year 2 days", "id": "00000000-0000-4000-8000-00000000000a", "m": "glad",
            "l": [[1, None], [], None], "fixed": ["1.5", "2.0"], "pairs": {"k": 1},
            "st": {"a b": "/w==", "in": [{"d": "2025-01-01"}, None]}})
        self.assertEqual(set(second.values()), {None})

    def test_a_copy_of_the_database_has_the_same_types_and_values(self):
        self.sql(EVERY_TYPE)
        self.weir("copy", "a.duckdb", "b.duckdb", "--tables", "*")
        for query in ("select * from t", "select column_name, column_type from (describe t)"):
            self.assertEqual(self.sql(query, "b.duckdb"), self.sql(query))

    def test_a_new_table_gives_back_what_it_got(self):
        self.sql(EVERY_TYPE)
        self.weir("copy", "a.duckdb", "b.duckdb", "-o", "table=t", "--derive", "n=1")
        self.weir("copy", "a.duckdb", "a.jsonl", "--derive", "n=1")
        self.weir("copy", "b.duckdb", "b.jsonl")
        self.assertEqual(self.read("b.jsonl"), self.read("a.jsonl"))

    def test_what_weir_can_not_hold_is_a_bad_row(self):
        for value in ("date 'infinity'", "timestamp_ns '2025-01-01 00:00:00.000000001'", "[date '-infinity']",
                      "170141183460469231731687303715884105727::hugeint"):
            self.sql(f"create or replace table t as select {value} as v")
            self.weir("copy", "a.duckdb", "out.jsonl", status=1, says=['"v"', "doesn't fit"])

    def test_what_a_column_would_change_is_a_bad_row(self):
        cases = {"utinyint": ("255", "256"), "ubigint": ("1", "-1"), "float": ("0.1", "0.123456789"),
                 "timestamp_ms": ("2025-01-01 00:00:00.001", "2025-01-01 00:00:00.0001"),
                 "time": ("10:00:00.500", "10:00:00.1234567"), "enum('a')": ("a", "b"),
                 "uuid": ("00000000-0000-4000-8000-00000000000A", "nope"), "decimal(3,1)": ("1.50", "1.25")}
        for declaration, (good, bad) in cases.items():
            with self.subTest(declaration):
                self.sql(f"create or replace table t (v {declaration})")
                self.assertEqual(self.bad_lines(f"v\n{good}\n{bad}\n{good}\n"), [3])
                self.assertEqual(self.sql(f"select count(*) from t where v = '{good}'::{declaration}"), ["2"])

    def test_so_is_a_value_inside_a_list(self):
        self.sql("create table t (v tinyint[])")
        self.write("in.jsonl", '{"v":[1,null]}\n{"v":[1,300]}\n')
        self.weir("copy", "in.jsonl", "a.duckdb", "-o", "table=t", "--rejects", "bad.jsonl")
        self.assertEqual(duckdb_rows("select * from t", self.dir / "a.duckdb"), [{"v": [1, None]}])


class Keys(DuckDbCase):
    FAMILY = """create table t (id int primary key); create table c (id int references t (id));
                insert into t values (1), (2); insert into c values (1)"""

    def test_a_row_that_is_referred_to_stays(self):
        self.sql(self.FAMILY)
        for mode in ("replace", "sync", "replace_by", "recreate"):
            self.load("id\n2\n" if mode != "replace_by" else "id\n1\n", "-o", f"mode={mode}", "-o", "key=id",
                      status=1, says=["foreign key", '"c"'])
        self.assertEqual(self.sql("select * from t order by id"), ["1", "2"])

    def test_recreate_breaks_no_view(self):
        self.sql('create table t (id int); create table u (t int); create view "v AS w" as select * from T;'
                 "create view other as select t from u")
        self.load("n\n1\n", "-o", "mode=recreate", status=1, says=['view "v AS w"'])
        self.sql('drop view "v AS w"')
        self.load("n\n1\n", "-o", "mode=recreate")

    def test_a_whole_database_brings_its_keys_but_for_the_foreign_ones(self):
        with sqlite3.connect(self.dir / "shop.db") as shop:
            shop.executescript("""create table t (id int primary key, mail text unique, n int not null default 5);
                                  create table c (id int references t (id)); create index by_id on c (id);
                                  insert into t values (1, 'a', 1); insert into c values (1)""")
        shop.close()
        self.weir("copy", "shop.db", "a.duckdb", "--tables", "*", says=["left behind", "foreign keys"])
        self.assertEqual(self.bad_lines("id,mail\n1,b\n2,a\n3,c\n"), [2, 3])
        self.assertEqual(self.sql("select n from t where id = 3; select index_name from duckdb_indexes()"),
                         ["5", "by_id"])

    def test_keys_come_out(self):
        self.sql(self.FAMILY + "; create schema s; create table s.u (v text default 'x' unique)")
        self.weir("copy", "a.duckdb", "shop.db", "--tables", "*,s.*")
        with sqlite3.connect(self.dir / "shop.db") as shop:
            made = " ".join(sql for (sql,) in shop.execute("select sql from sqlite_master where sql is not null"))
        shop.close()
        for words in ("PRIMARY KEY", "REFERENCES", "UNIQUE", "DEFAULT 'x'"):
            self.assertIn(words, made)

    def test_an_index_on_an_expression_and_a_sequence(self):
        self.sql("create sequence s; create table t (id int primary key default nextval('s'), v text);"
                 "create unique index i on t (lower(v))")
        self.assertEqual(self.bad_lines("v\na\nA\nb\n"), [3])
        self.assertEqual(self.sql("select * from t"), ["1|a", "2|b"])

    def test_a_key_is_not_widened(self):
        self.load("id\n1\n", "-o", "key=id")
        self.load("id\n1.5\n", "-o", "widen=true", status=1, says=['"id"', "can't widen"])
        self.assertEqual(self.sql("select * from t"), ["1"])

    def test_a_key_that_comes_very_often(self):
        self.load("id,n\n" + "".join(f"{n % 3},{n}\n" for n in range(30_000)), "-o", "mode=upsert", "-o", "key=id")
        self.assertEqual(self.sql("select * from t"), ["0|29997", "1|29998", "2|29999"])


class Files(DuckDbCase):
    def test_a_failed_run_leaves_no_file_and_no_folder(self):
        self.write("in.csv", "id\n1\n1\n")
        self.weir("copy", "in.csv", "new/a.duckdb", "-o", "table=t", "-o", "key=id", status=1, says=["line 3"])
        self.assertEqual(self.names(), ["in.csv"])

    def test_reading_changes_nothing(self):
        self.weir("copy", "a.duckdb", "out.csv", status=1, says=["a.duckdb", "no such file"])
        self.sql("create table t as select 1 n")
        before = (self.dir / "a.duckdb").read_bytes()
        self.weir("copy", "a.duckdb", "out.csv")
        self.assertEqual(((self.dir / "a.duckdb").read_bytes(), self.names()), (before, ["a.duckdb", "out.csv"]))

    def test_another_kind_of_file_is_left_alone(self):
        self.write("in.csv", "n\n1\n")
        self.weir("copy", "in.csv", "b.db", "-o", "table=t")
        for name in ("in.csv", "b.db"):
            before = (self.dir / name).read_bytes()
            self.job([{"source": "rows", "rows": [{"n": 1}]}, {"destination": "duckdb", "path": name, "table": "t"}],
                     status=1, says=[name])
            self.assertEqual((self.dir / name).read_bytes(), before)

    def test_it_waits_for_another_program(self):
        with subprocess.Popen([os.environ["DUCKDB"], "-list", self.dir / "a.duckdb"], stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE, bufsize=0) as other:
            other.stdin.write(b"select 1;\n")
            other.stdout.readline()
            self.load("n\n1\n", "-o", "busy_timeout=0.1", status=1, says=["locked", "busy_timeout"])
            waiting = self.start("copy", "in.csv", "a.duckdb", "-o", "table=t")
        self.assertEqual((waiting.wait(60), self.sql("select * from t")), (0, ["1"]))

    def test_a_schema_with_the_name_of_the_file(self):
        self.load("n\n1\n", table="a.t", status=1, says=["a"])
        self.load("n\n1\n", "-o", "create_schema=true", table="a.t")
        self.assertEqual(self.weir("copy", "a.duckdb", "-", "--to", "csv", "-i", "table=a.t").stdout, "n\n1\n")

    def test_a_query_only_reads(self):
        self.sql("create table t as select 1 n")
        self.weir("copy", "a.duckdb", "out.csv", "-i", "query=delete from t", status=2, says=["query"])
        self.weir("copy", "a.duckdb", "out.csv", "-i", "query=select n, 'a;b' as v from t;")
        self.assertEqual(self.read("out.csv"), "n,v\n1,a;b\n")
