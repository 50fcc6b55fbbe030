"""One table: how it is made and matched, the modes, and the rows that it refuses."""

import json
import random

from database_case import REPLACE, UPSERT, DatabaseCase, inline


def csv_of(header, rows):
    return header + "\n" + "".join(",".join("" if v is None else str(v) for v in row) + "\n" for row in rows)


class Definitions(DatabaseCase):
    def test_names_stay_names(self):
        self.copy('select,"x""); drop table y; --",{0}\n1,2,3\n', "-o", "mode=upsert", "-o", "key=select",
                  table='odd "name"')
        self.assertEqual(self.select('select "select", "x""); drop table y; --", "{0}" from "odd ""name"""'),
                         ["1|2|3"])

    def test_a_number_that_lost_its_last_zero_is_no_key(self):
        codes = "id,title\n2.1,a\n2.10,b\n"
        self.copy(codes, *UPSERT, status=1, says=['"id"', "be a key", '"types"'])
        self.copy("id;n\n750;1\n2.000;2\n", *UPSERT, status=1, says=["be a key", '"thousands"'])
        self.copy(codes, *UPSERT, "-i", "types.id=text")
        self.assertEqual(self.select("select * from t order by title"), ["2.1|a", "2.10|b"])
        self.copy("id\n2.0\n2.25\n", *UPSERT, table="floats")

    def test_nor_does_a_plan_put_it_into_a_text_column(self):
        self.execute("create table t (id varchar(9), n float)")
        self.write("in.csv", "id\n2.1\n2.10\n")
        self.write("job.json", json.dumps({"steps": [{"source": "csv", "path": "in.csv"}, self.into("t")]}))
        self.weir("plan", "job.json", "--shards", 1, "--dir", "plan")
        self.weir("shard", "plan", 0)
        self.weir("commit", "plan", status=1, says=["text column"])
        self.copy("id,n\n2.10,2.10\n2.20,2.5\n")
        self.assertEqual(self.select("select * from t order by id"), ["2.10|2.1", "2.20|2.5"])

    def test_columns_are_matched_by_name_in_any_case(self):
        self.execute("create table t (a int, b int, c varchar(9) default 'x')")
        self.copy("B,a\n1,2\n")
        self.assertEqual(self.select("select * from t"), ["2|1|x"])

    def test_a_new_column_needs_the_option(self):
        self.copy("id,name\n1,a\n")
        self.copy("id,nmae,n\n2,b,3\n", status=1, says=['"nmae", "n"', 'did you mean "name"', "new_columns"])
        self.copy("id,nmae,n\n2,b,3\n", "-o", "new_columns=add")
        self.assertEqual(self.select("select * from t order by id"), ["1|a||", "2||b|3"])

    def test_a_generated_column_is_not_written(self):
        self.execute("create table t (n int, twice int generated always as (2 * n) stored)")
        self.copy("n\n4\n")
        self.copy("n,twice\n1,2\n", status=1, says=["generates", "twice"])
        self.assertEqual(self.select("select * from t"), ["4|8"])

    def test_the_widest_table(self):
        def csv(width):
            return csv_of(",".join(f"c{i}" for i in range(width)), [["true"] * width] * 3)

        most = self.max_columns
        self.copy(csv(most + 1), status=1, says=[f"{most + 1} columns", str(most)])
        self.copy(csv(most))
        self.copy("more\n1\n", "-o", "new_columns=add", status=1, says=[f"{most + 1} columns"])
        self.assertEqual(self.select(f"select count(*) from t where c{most - 1}"), ["3"])

    def test_a_new_table_gets_its_key_in_any_mode(self):
        self.assertEqual(self.bad_lines("id,n\n1,1\n,2\n1,3\n2,4\n", "-o", "key=id"), [3, 4])
        self.assertIn("part of the key", self.read("bad.jsonl"))
        self.copy("id,n\n2,5\n", *UPSERT)
        self.assertEqual(self.select("select * from t order by id"), ["1|1", "2|5"])

    def test_a_failed_run_takes_back_its_tables_and_columns(self):
        self.execute("create table t (id int check (id > 0))")
        self.job([inline({"id": 0, "n": 1}), self.into("fresh"), self.into("t", new_columns="add")], status=1)
        self.assertEqual(self.tables(), ["t"])
        self.copy("id,n\n1,1\n", status=1, says=["new_columns"])

    def test_a_header_alone_makes_a_table(self):
        self.copy("a,b\n")
        self.assertEqual(self.select("select count(a) + count(b) from t"), ["0"])

    def test_a_file_of_no_bytes(self):
        self.execute("create table t (id int primary key); insert into t values (1)")
        for table in ("t", "missing"):
            self.copy("", *UPSERT, table=table)
            self.copy("", *REPLACE, table=table, status=1, says=["allow_empty"])
        self.assertEqual((self.tables(), self.select("select * from t")), (["t"], ["1"]))

    def test_rows_of_no_columns_make_no_table(self):
        self.job([inline({}), self.into("t")], status=1, says=["no columns"])
        self.assertEqual(self.tables(), [])


class Modes(DatabaseCase):
    def test_replace_keeps_the_definition_and_minds_having_no_rows(self):
        self.execute("create table t (id int check (id > 0)); insert into t values (9)")
        self.copy("id\n1\n", *REPLACE)
        self.copy("id\n0\n", *REPLACE, "--rejects", "bad.jsonl", status=1, says=["allow_empty"])
        self.assertEqual(self.select("select * from t"), ["1"])
        self.copy("id\n", *REPLACE, "-o", "allow_empty=true")
        self.assertEqual(self.select("select * from t"), [])

    def test_another_destination_may_fill_a_replaced_table(self):
        self.execute("create table t (id int); insert into t values (9)")
        self.job([inline({"id": 1}), self.into("t"), {"transform": "filter", "where": "id < 0"},
                  self.into("t", mode="replace")])
        self.assertEqual(self.select("select * from t"), ["1"])

    def test_so_may_a_trigger(self):
        self.execute("create table t (id int); create table u (id int); insert into t values (9)")
        self.add_trigger("u", "after insert", "insert into t values (new.id)")
        self.job([inline({"id": 1}), self.into("u"), {"transform": "filter", "where": "id < 0"},
                  self.into("t", mode="replace")])
        self.assertEqual(self.select("select * from t"), ["1"])

    def test_replace_fails_where_a_trigger_puts_rows_back(self):
        self.execute("create table t (id int); insert into t values (9)")
        self.add_trigger("t", "after delete", "insert into t select 1 where old.id = 9")
        self.copy("id\n2\n", *REPLACE, status=1, says=["a trigger keeps"])
        self.assertEqual(self.select("select * from t"), ["9"])

    def test_upsert_leaves_other_columns_alone(self):
        # In PostgreSQL's triggers, "new" and "found" have meanings of their own.
        self.execute("create table new (id int primary key, found int, name text not null);"
                     "insert into new values (1, 0, 'kept')")
        self.assertEqual(self.bad_lines("ID,found\n1,5\n2,6\n,7\n1,8\n", *UPSERT, table="new"), [3, 4])
        self.copy("id\n1\n", *UPSERT, table="new")
        self.assertEqual(self.select("select * from new"), ["1|8|kept"])

    def test_upsert_needs_an_index_and_says_how_to_make_one(self):
        self.execute("create table t (id int, n int unique)")
        said = self.copy("id\n1\n", *UPSERT, status=1, says=["unique index", "CREATE UNIQUE INDEX"]).stderr
        self.execute(said[said.index("CREATE UNIQUE INDEX"):].splitlines()[0])
        self.copy("id\n1\n1\n", *UPSERT)
        self.assertEqual(self.select("select id from t"), ["1"])

    def test_upsert_is_that_of_a_row_by_row_load(self):
        dice = random.Random(5)
        rows = [(i, i) for i in range(1000)] + [(dice.randrange(1200), dice.randrange(-5, 500)) for _ in range(900)]
        kept = {key: n for key, n in rows if n >= 0}
        for batch_rows in (7, 500, 5000):
            self.execute("drop table if exists t; create table t (id int unique, n int check (n >= 0))")
            self.assertEqual(self.bad_lines(csv_of("id,n", rows), *UPSERT, "-o", f"batch.max_rows={batch_rows}"),
                             [line for line, (_, n) in enumerate(rows, 2) if n < 0])
            self.assertEqual(self.select("select * from t order by id"), [f"{key}|{kept[key]}" for key in sorted(kept)])


class Refusals(DatabaseCase):
    def check_against_model(self, bad_n):
        """The table refuses a repeated id, and the values `bad_n` of n."""
        for seed, (share, batch_rows) in enumerate([(0.003, 5000), (0.05, 700), (0.9, 50)]):
            dice = random.Random(seed)
            rows, kept, lines = [], set(), []
            for i in range(4 * batch_rows):
                key = dice.randrange(i + 1) if dice.random() < share else i
                n = dice.choice(bad_n) if dice.random() < share else 1
                rows.append((key, n))
                if key in kept or n != 1:
                    lines.append(i + 2)
                else:
                    kept.add(key)
            flags = [*REPLACE, "-o", f"batch.max_rows={batch_rows}", "-o", "allow_empty=true"]
            self.copy(csv_of("id,n", rows), *flags, status=1, says=[f"line {lines[0]}"])
            self.assertEqual(self.bad_lines(csv_of("id,n", rows), *flags), lines)
            self.assertEqual(self.select("select * from t order by id"), [f"{key}|1" for key in sorted(kept)])

    def test_a_plain_table_refuses_the_rows_of_a_row_by_row_load(self):
        self.execute("create table t (id int unique, n int not null)")
        self.check_against_model(bad_n=[None])

    def test_so_does_one_with_a_check_and_a_foreign_key(self):
        self.execute("create table parent (id int primary key); insert into parent values (-1), (1);"
                     "create table t (id integer primary key, n int check (n >= 0),"
                     "                foreign key (n) references parent (id))")
        self.check_against_model(bad_n=[-1, 2])

    def test_the_leftmost_fault_is_the_reason(self):
        self.execute("create table t (a int, id int unique, b int)")
        self.bad_lines("a,id,b\nx,,y\n1,,y\n1,1,y\n", *UPSERT)
        reasons = [row["reason"] for row in self.read_rows("bad.jsonl")]
        for reason, words in zip(reasons, ['"x"', "part of the key", '"y"'], strict=True):
            self.assertIn(words, reason)
