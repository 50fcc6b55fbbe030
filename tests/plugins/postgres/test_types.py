"""Values into and out of PostgreSQL, with the server as the judge."""

import json
import random
from decimal import Decimal

from postgres_server import PostgresCase

BUILT_IN = {
    "boolean": ["true", "false"],
    "bigint": ["-9223372036854775808", "9223372036854775807"],
    "double precision": ["0.1", "5e-324", "-0", "NaN", "-Infinity"],
    "numeric(38,10)": ["-1234567890123456789012345678.0123456789", "0", "0.0000000001"],
    "text": ["", "\\N", "tab\there\r\n\\.\né"],
    "bytea": ["\\x00ff5c", ""],
    "date": ["0044-03-15 BC", "4714-11-24 BC", "5874897-12-31", "1969-12-31"],
    "timestamp": ["0001-12-31 23:59:59.999999 BC", "12025-03-04 12:34:56.5"],
    "timestamptz": ["1850-01-01 00:00:00+00", "2025-03-04 12:34:56.789012+02"],
    "jsonb": ['{"a": [1, 12345678901234567890.123456789, "é\\n"]}', "null"],
}
OTHERS = {
    "numeric": ["1.50", "1e-50", "NaN", "-Infinity"],
    "uuid": ["123e4567-e89b-12d3-a456-426614174000"],
    "mood": ["sad", "so so"],
    "pair": ['(1,"a,b")', "(,)"],
    "interval": ["1 year -2 days 03:04:05.678"],
    "time": ["24:00:00"],
    "timetz": ["01:02:03+04"],
    "inet": ["192.0.2.1", "192.0.2.0/24"],
    "varbit": ["101"],
    "int4range": ["[1,5)"],
    "box[]": ["{(1,1),(0,0);(2,2),(1,1)}"],
    "bigint[]": ["{}", "{1,NULL}"],
    "text[]": ['{"a,b","NULL",NULL,"","\\\\\\"",é}'],
    "mood[]": ['{"so so"}'],
    "bytea[]": ['{"\\\\x00"}'],
    "timestamptz[]": ['{"0044-03-15 00:00:00+00 BC"}'],
    "jsonb[]": ['{"{\\"a\\": 1}"}'],
}
BEYOND_WEIR = {
    "date": ["infinity", "2025-03-04"],
    "timestamp": ["294276-12-31 23:59:59", "2025-03-04 01:02:03"],
    "timestamptz": ["-infinity", "2025-03-04 01:02:03+05"],
    "integer[]": ["{{1,2},{3,4}}"],
    "text[]": ["[0:0]={a}"],
    "date[]": ["{infinity,NULL}"],
}


def literal(text):
    return "'" + text.replace("'", "''") + "'"


class Types(PostgresCase):
    def fill(self, cases):
        """Make the table "a", with a column for each type and a row for each value."""
        columns = ", ".join(f'"{kind}" {kind}' for kind in cases)
        self.sql("create type mood as enum ('sad', 'so so'); create type pair as (n int, t text);"
                 f"create table a ({columns});"
                 + "".join(f'insert into a ("{kind}") values ({literal(value)});'
                           for kind, values in cases.items() for value in values))

    def round_trip(self, cases):
        self.fill(cases)
        odd_settings = {"PGTZ": "Europe/Amsterdam", "PGDATESTYLE": "German", "PGCLIENTENCODING": "LATIN1",
                        "PGOPTIONS": "-c bytea_output=escape -c extra_float_digits=0"}
        self.load(self.url, "b", "-i", "table=a", env=odd_settings)
        self.assertEqual(self.sql("table b"), self.sql("table a"))
        kinds = "select format_type(atttypid, atttypmod) from pg_attribute where attrelid = '%s'::regclass"
        self.assertEqual(self.sql(kinds % "b"), self.sql(kinds % "a"))

    def test_round_trip_in_binary(self):
        self.round_trip(BUILT_IN)

    def test_round_trip_as_text(self):
        self.round_trip(BUILT_IN | OTHERS)

    def test_round_trip_of_values_that_weir_has_no_type_for(self):
        self.round_trip(BEYOND_WEIR)

    def test_round_trip_through_csv(self):
        # Text that has lost its type must be a time that weir can check.
        cases = OTHERS | BEYOND_WEIR | {"timestamp": ["infinity", "12025-03-04 01:02:03"]}
        self.fill({kind: values for kind, values in cases.items() if kind != "bytea[]"})
        self.sql("create table b (like a)")
        self.weir("copy", self.url, "a.csv", "-i", "table=a")
        self.load("a.csv", "b", "-i", "infer=none")
        self.assertEqual(self.sql("table b"), self.sql("table a"))

    def test_the_servers_own_csv_is_read(self):
        self.fill(BUILT_IN | OTHERS)
        self.write("a.csv", "\n".join(self.sql("copy a to stdout csv header")) + "\n")
        self.sql("create table b (like a)")
        self.load("a.csv", "b", "-i", "infer=none")
        self.assertEqual(self.sql("table b"), self.sql("table a"))

    def test_a_query_is_scanned_only_if_asked(self):
        query = "query=select unnest('{1.5,NaN}'::numeric[])::numeric(3,1) as n"
        self.weir("copy", self.url, "out.jsonl", "-i", query, status=1, says=["record 2", "NaN", "infer"])
        self.weir("copy", self.url, "out.jsonl", "-i", query, "-i", "infer=all", says=['"n"'])
        self.assertEqual(self.read_rows("out.jsonl"), [{"n": "1.5"}, {"n": "NaN"}])

    def test_decimals_of_every_scale(self):
        rng = random.Random(3)
        rows = [[format(Decimal(f"{rng.randint(-1, 1) * rng.randrange(10**rng.randint(1, 38))}e-{scale}"),
                        "f")
                 for scale in range(39)] for _ in range(60)]
        self.write("in.csv", "".join(",".join(row) + "\n" for row in [[f"c{n}" for n in range(39)], *rows]))
        self.job([{"source": "csv", "path": "in.csv",
                   "types": {f"c{n}": f"decimal(38,{n})" for n in range(39)}},
                  {"destination": "postgres", "url": self.url, "table": "t"}])
        self.assertEqual(self.sql("table t"), ["|".join(row) for row in rows])

    def test_nothing_is_rounded_or_cut(self):
        self.sql("create domain price as numeric(5,2) check (value > 0)")
        # The column's type, the stream's, a value that fits and how it is stored, and some that don't.
        cases = [
            ("numeric(5,2)", "decimal(18,3)", "1.230", "1.23", ["1.239", "1000"]),
            ("numeric(5,2)", "float", "0.1", "0.10", ["0.125", "1e-7"]),
            ("numeric(3,-2)", "int", "1200", "1200", ["1250", "100000"]),
            ("price", "text", "15e-1", "1.50", ["1.001", "-1", "x"]),
            ("smallint", "int", "-32768", "-32768", ["32768"]),
            ("integer", "float", "2.0", "2", ["2.5", "2147483648"]),
            ("integer", "text", "7", "7", ["007", "+44"]),
            ("numeric", "text", "0.50", "0.50", ["00.5"]),
            ("money", "text", "$1.50", "$1.50", ["", "1.505"]),
            ("boolean", "text", "f", "f", ["maybe"]),
            ("bytea", "text", "AP8=", "\\x00ff", ["\\xzz"]),
            ("real", "float", "0.1", "0.1", ["16777217", "1e39", "1e-50"]),
            ("double precision", "int", "3", "3", ["9007199254740993"]),
            ("varchar(3)", "text", "ééé", "ééé", ["abcd", "abc "]),
            ("name", "text", "a", "a", ["a" * 64]),
            ("text", "text", "a\\0", "a\\0", ["a\0b"]),
            ("timestamp(1)", "timestamp", "2025-03-04 01:02:03.5", "2025-03-04 01:02:03.5",
             ["2025-03-04 01:02:03.55"]),
            ("timestamp", "text", "infinity", "infinity", ["2025-03-04 01:02:03.1234567", "now", "03/04/25"]),
            ("date", "timestamp", "2025-03-04 00:00:00", "2025-03-04", ["2025-03-04 00:00:01"]),
            ("time(0)", "text", "01:02:03.000", "01:02:03", ["01:02:03.4"]),
            ("time", "text", "1:02 PM", "13:02:00", ["now", "2025-03-04 01:02:03", "01:02:03+02", "23:59:60"]),
            ("timetz", "text", "01:02:03+02", "01:02:03+02", ["now", "2025-03-04 01:02:03+02"]),
            ("integer[]", "text", '["7"]', "{7}", ['["007"]', "null"]),
            ("integer[]", "list<list<int>>", "[[1],[2]]", "{{1},{2}}", ["[[]]", "[[],[]]", "[[1],[]]"]),
            ("numeric(3,1)[]", "list<float>", "[0.5]", "{0.5}", ["[1,0.25]"]),
            ("varchar(2)[]", "text", "{ab}", "{ab}", ['{"ab "}', '["ab "]']),
            ("bit(2)", "text", "10", "10", ["101"]),
            ("jsonb", "json", "[1]", "[1]", ['"\\u0000"']),
        ]
        self.sql("".join(f"create table t{i} (v {case[0]});" for i, case in enumerate(cases)))
        for i, (column, kind, good, stored, bad) in enumerate(cases):
            with self.subTest(column=column, kind=kind):
                self.write("in.jsonl", "".join(json.dumps({"v": value}) + "\n" for value in [good, *bad]))
                self.job([{"source": "jsonl", "path": "in.jsonl"},
                          {"transform": "cast", "types": {"v": kind}},
                          {"destination": "postgres", "url": self.url, "table": f"t{i}"}], "--rejects",
                         "bad.jsonl")
                self.assertEqual(sorted((row["step"], row["line"]) for row in self.read_rows("bad.jsonl")),
                                 [("postgres", line + 2) for line in range(len(bad))])
                self.assertEqual(self.sql(f"table t{i}"), [stored])

    def test_the_digits_of_a_numeric_are_not_base64(self):
        self.sql("create table numbers as select 1234::numeric as v; create table t (v bytea)")
        self.load(self.url, "t", "-i", "table=numbers", status=1, says=['"v"', "1234"])

    def test_nested_values_in_a_new_table(self):
        rows = [{"tags": ["a", None], "who": {"name": "x"}, "grid": [[1], [2, 3]]}]
        self.write("in.jsonl", json.dumps(rows[0]))
        self.load("in.jsonl", "t")
        self.assertEqual(self.sql("select pg_typeof(tags), pg_typeof(who), pg_typeof(grid) from t"),
                         ["text[]|jsonb|jsonb"])
        self.weir("copy", self.url, "out.jsonl", "-i", "table=t")
        self.assertEqual(self.read_rows("out.jsonl"), rows)

    def test_parameters_are_values(self):
        params = {"text": "'; drop table t; --", "n": 2, "exact": 0.1, "ids": [1, 3], "on": True}
        self.job({"params": params,
                  "before": [{"action": "postgres_exec", "url": self.url,
                              "sql": "create table t (id int, s text);"
                                     "insert into t values (1, :text), (2, '')"}],
                  "steps": [{"source": "postgres", "url": self.url,
                             "query": "select s, left(s, :n) as s, :exact * 3 = 0.3 and :on as ok "
                                      "from t where id = any(:ids);"},
                            {"destination": "jsonl", "path": "out.jsonl"}]})
        self.assertEqual(self.read_rows("out.jsonl"), [{"s": params["text"], "s_2": "';", "ok": True}])

    def test_wrong_queries(self):
        self.sql("create table orders (id int); insert into orders values (1)")
        for option, status, says in [("query=select :nope", 2, "nope"), ("query=selec 1", 2, "syntax"),
                                     ("query=select 1; select 2", 2, "one statement"),
                                     ("table=order", 1, '"orders"'),
                                     ("query=delete from orders returning id", 1, "read-only"),
                                     ("query=select 1 / (9000 - n) from generate_series(1, 9000) n", 1,
                                      "zero")]:
            self.weir("copy", self.url, "out.csv", "-i", option, status=status, says=[says])
        self.assertEqual(self.names(), [])
