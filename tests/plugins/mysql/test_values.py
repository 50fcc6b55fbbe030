"""What is read and written stays what it was, whatever the server's settings."""

import json
from decimal import Decimal
from random import Random

from mysql_server import MYSQL, MySqlCase

# A declaration, a value as SQL, and what JSON Lines shows of it.
READ = [
    ("tinyint(1)", "2", "2"), ("int(6) zerofill", "42", "42"), ("int unsigned", "4294967295", "4294967295"),
    ("bigint", "-9223372036854775808", "-9223372036854775808"),
    ("bigint unsigned", "18446744073709551615", "18446744073709551615"),
    ("bit(1)", "1", "1"), ("bit(12)", "49", "49"), ("bit(64)", "18446744073709551615", "18446744073709551615"),
    ("year", "2155", "2155"), ("year", "0", "0"), ("float", "16777216", "16777216"), ("float", "0.1", "0.1"),
    ("double", "0.30000000000000004", "0.30000000000000004"), ("decimal(6,2) zerofill", "0.5", "0.50"),
    ("decimal(65,1)", "-" + "9" * 64 + ".5", '"-' + "9" * 64 + '.5"'),
    ("char(3) character set latin1", "'é'", '"é"'),
    ("longtext charset utf8mb4", "repeat('📦', 99)", '"' + "📦" * 99 + '"'),
    ("enum('2', '1', 'it''s')", "'1'", '"1"'), ("set('a', 'b')", "'b,a'", '"a,b"'), ("binary(2)", "x'ff00'", '"/wA="'),
    ("blob", "x'00090a5c27'", '"AAkKXCc="'), ("json", """'{"a":[1]}'""", '{"a":[1]}'),
    ("date", "'1000-01-01'", '"1000-01-01"'), ("time(1)", "'-838:59:58.5'", '"-838:59:58.5"'),
    ("datetime(6)", "'9999-12-31 23:59:59.999999'", '"9999-12-31 23:59:59.999999"'),
    ("timestamp null", "'2025-03-04 10:00:00'", '"2025-03-04T10:00:00Z"'),
]

# A declaration, a text that fits it, and some that the server would change.
WRITTEN = [
    ("tinyint", "127", ["128", "1.5", "007", "x"]), ("bigint unsigned", "18446744073709551615", ["-1"]),
    ("year", "1901", ["25", "1900"]), ("decimal(4,2)", "1.25", ["1.239", "100"]), ("float", "0.1", ["16777217"]),
    ("double", "1.5", ["NaN", "Infinity"]), ("decimal(50,1)", "1.5", ["1.25"]),
    ("varchar(3) charset utf8mb4", "📦é ", ["abcd", "abc "]), ("varchar(3) character set latin1", "é", ["📦", "ł"]),
    ("char(3)", "a", ["a "]), ("tinytext", "x" * 255, ["x" * 256, "x" * 255 + " "]),
    ("enum('a', 'b')", "b", ["A", "1", "c"]), ("set('a', 'b')", "a,b", ["a,c", "3"]),
    ("date", "2024-02-29", ["2025-02-29", "0000-00-00", "2025-03-04 10:00:00"]),
    ("datetime", "2025-03-04 10:00:00", ["2025-03-04 10:00:00.5"]),
    ("timestamp null", "2025-03-04 10:00:00", ["1969-12-31 00:00:00", "2200-01-01 00:00:00"]),
    ("time", "-12:00:01", ["1234", "12:00:00.5", "839:00:00"]), ("json", "[1]", ["{"]),
]


class Values(MySqlCase):
    def setUp(self):
        super().setUp()
        self.set_global(sql_mode="NO_BACKSLASH_ESCAPES", time_zone="+02:00", sql_select_limit=1)

    def dump(self, *flags):
        return self.weir("copy", self.url, "-", "--to", "jsonl", *flags).stdout

    def test_every_type_is_read_and_written_back(self):
        columns = ", ".join(f"c{i} {declared}" for i, (declared, _, _) in enumerate(READ))
        self.sql(f"create table t ({columns}); create table u like t; insert into t values ();"
                 f"insert into t values ({', '.join(value for _, value, _ in READ)})")
        line = self.dump("-i", "table=t").splitlines()[1]
        self.assertEqual(line, "{" + ",".join(f'"c{i}":{shown}' for i, (_, _, shown) in enumerate(READ)) + "}")
        for table in ("u", "fresh"):
            self.load(self.url, table, "-i", "table=t")
        same = " and ".join(f"t.c{i} <=> u.c{i}" for i in range(len(READ)))
        self.assertEqual(self.sql(f"select count(*) from t, u where {same}"), ["2"])
        self.assertEqual(self.dump("-i", "query=select * from fresh").splitlines()[1], line)

    def test_what_a_query_computes(self):
        self.sql("create table t (b bit(12), f float); insert into t values (49, 0.5)")
        # MySQL 8.0 announces one type for this, and sends another.
        either = "cast(ifnull(b, b) as unsigned)" if MYSQL else "ifnull(b, b)"
        query = f"select max(b) a, {either} b, sum(f) f, count(*) n, null z, 1 / 4 d from t group by b"
        self.assertEqual(json.loads(self.dump("-i", f"query={query}")),
                         {"a": 49, "b": 49, "f": 0.5, "n": 1, "z": None, "d": 0.25})

    def test_nothing_is_cut_rounded_or_replaced(self):
        names = [f"c{i}" for i in range(len(WRITTEN))]
        self.sql(f"create table t ({', '.join(f'{name} {case[0]}' for name, case in zip(names, WRITTEN))})")
        good = {name: case[1] for name, case in zip(names, WRITTEN)}
        bad = [good | {name: text} for name, case in zip(names, WRITTEN) for text in case[2]]
        for loads_data in (1, 0):
            with self.subTest(loads_data=loads_data):
                self.set_global(local_infile=loads_data)
                self.job([{"source": "rows", "rows": [good, *bad, good]},
                          {"destination": "mysql", "url": self.url, "table": "t", "mode": "replace"}],
                         "--rejects", "bad.jsonl")
                self.assertCountEqual([reject["row"] for reject in self.read_rows("bad.jsonl")], bad)
                self.assertEqual(self.sql("select * from t"), ["|".join(good.values())] * 2)

    def test_a_number_in_json_is_kept_or_its_row_is_bad(self):
        dice = Random(1)
        short = [f"{dice.uniform(-180, 180):.{dice.randint(0, 12)}f}" for _ in range(1000)]
        long = [f"{dice.random():.{dice.randint(14, 19)}f}" for _ in range(2000)]
        far = [f"{dice.randint(1, 99999)}e{dice.randint(-40, 40)}" for _ in range(2000)]
        numbers = short + long + far
        self.sql("create table t (id int primary key, j json)")
        self.write("in.csv", "id,j\n" + "".join(f"{id},[{number}]\n" for id, number in enumerate(numbers)))
        self.load("in.csv", "t", "--rejects", "bad.jsonl")
        kept = dict(line.split("|") for line in self.sql("select id, json_extract(j, '$[0]') from t"))
        self.assertEqual([id for id, number in kept.items() if Decimal(number) != Decimal(numbers[int(id)])], [])
        refused = [int(reject["row"]["id"]) for reject in self.read_rows("bad.jsonl")]
        self.assertCountEqual([*map(int, kept), *refused], range(len(numbers)))
        self.assertEqual([numbers[id] for id in refused if id < len(short)], [])

    def test_text_stays_text_by_either_route(self):
        texts = ["\\N", "NULL", "", "a\tb\nc\r\0\x1a", "'); drop table t; --", '\\"', "\\", "\ufeffa", " "]
        self.write("in.jsonl", "".join(json.dumps({"v": text}) + "\n" for text in texts))
        for loads_data in (1, 0):
            self.set_global(local_infile=loads_data)
            self.load("in.jsonl", "t", "-o", "mode=replace")
            self.assertEqual(self.sql("select hex(v) from t"), [text.encode().hex().upper() for text in texts])

    def test_a_zero_date_is_a_bad_row_or_null(self):
        self.sql("set sql_mode = 'ALLOW_INVALID_DATES'; create table t (d date, at datetime);"
                 "insert into t values (0, 0), ('2025-00-00', null), ('2025-02-30', null)")
        self.weir("copy", self.url, "out.csv", "-i", "table=t", status=1, says=['"d"', "zero_dates"])
        self.assertEqual(json.loads(self.dump("-i", "table=t", "-i", "zero_dates=null", "--rejects", "bad.jsonl")),
                         {"d": None, "at": None})
        self.assertEqual([reject["record"] for reject in self.read_rows("bad.jsonl")], [2, 3])

    def test_a_new_table_holds_any_instant(self):
        text = '{"at":"1066-10-14T09:00:00.5Z"}\n{"at":"9999-12-31T00:00:00Z"}\n'
        self.write("in.jsonl", text)
        self.load("in.jsonl", "t", "-i", "types.at=timestamptz")
        self.assertEqual(self.sql("select at from t"), ["1066-10-14 09:00:00.500000", "9999-12-31 00:00:00.000000"])
        self.assertEqual(self.dump("-i", "table=t"), text)

    def test_a_time_with_no_zone_and_a_default_that_has_the_servers(self):
        self.sql("create table t (at timestamp null); create table u (n int, at datetime default current_timestamp)")
        self.write("in.csv", "at\n2025-03-04 12:00:00\n")
        self.load("in.csv", "t", says=["time_zone"])
        self.load("in.csv", "t", "-o", "time_zone=Asia/Tokyo")
        self.assertEqual(self.sql("select at from t"), ["2025-03-04 12:00:00", "2025-03-04 03:00:00"])
        self.write("in.csv", "n\n1\n")
        self.load("in.csv", "u")
        self.assertEqual(self.sql("select round(timestampdiff(minute, now(), at) / 60) from u"), ["2"])

    def test_an_id_is_never_made_up(self):
        self.sql("create table t (id int auto_increment primary key, n int)")
        self.write("in.csv", "id,n\n0,1\n,2\n7,3\n")
        self.load("in.csv", "t", "--rejects", "bad.jsonl")
        self.assertEqual(self.sql("insert into t (n) values (4); select * from t"), ["0|1", "7|3", "8|4"])

    def test_keys_of_a_new_table_are_exact(self):
        self.write("in.csv", 'k,n\na,1\nA,2\n"a ",3\ná,4\na,5\n')
        for mode, count in [("upsert", 4), ("insert_new", 4), ("sync", 4), ("history", 5), ("replace_by", 5)]:
            self.load("in.csv", mode, "-o", f"mode={mode}", "-o", "key=k")
            self.assertEqual(self.sql(f'select count(*) from "{mode}"'), [str(count)], mode)
        self.write("in.csv", "k,n\nA,9\n")
        self.load("in.csv", "replace_by", "-o", "mode=replace_by", "-o", "key=k")
        self.assertEqual(self.sql("select n from replace_by order by n"), list("13459"))
