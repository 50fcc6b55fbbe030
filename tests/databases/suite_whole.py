"""Whole databases, with their keys: out of each database into SQLite, and back."""

import contextlib
import json
import os
import sqlite3

from database_case import REPLACE, DatabaseCase

ALL = ("--tables", "*")
# The children's names come first, so that the order of names is a wrong one for the rows.
SHOP = """
    create table people (id integer not null primary key, name varchar(20) not null default 'n''a', mail varchar(20),
                         boss integer, unique (mail), foreign key (boss) references people (id));
    create table orders (id integer not null primary key, person integer not null, total decimal(8,2) default 1.5,
                         foreign key (person) references people (id) on delete cascade);
    create table items (order_id integer not null, place integer not null, sku varchar(9),
                        primary key (order_id, place), foreign key (order_id) references orders (id));
    create index by_sku on items (sku);
    insert into people values (2, 'Bo', 'b@x', null), (1, 'Al', 'a@x', 2);
    insert into orders values (10, 1, 2.25), (11, 2, 3.75);
    insert into items values (10, 0, 'A'), (10, 1, 'B'), (11, 0, 'A')"""
TABLES = ["items", "orders", "people"]


class WholeCase(DatabaseCase):
    @property
    def target(self):
        (target,) = self.address().values()
        return target

    def other(self, script, name="other.db"):
        """Run statements in a SQLite file, and give the last one's rows."""
        *first, last = script.split(";")
        with contextlib.closing(sqlite3.connect(self.dir / name, isolation_level=None)) as database:
            database.executescript(";".join(first))
            return database.execute(last).fetchall()

    def plan_of_tables(self, source, destination):
        """Plans two shards."""
        steps = [source | {"id": "in", "tables": ["*"]}, destination | {"from": "in.*"}]
        self.write("job.json", json.dumps({"steps": steps}))
        self.weir("plan", "job.json", "--shards", 2, "--dir", "plan")

    def finish_plan(self):
        for command in (["shard", "plan", 1], ["shard", "plan", 0], ["commit", "plan"]):
            self.weir(*command)

    def table_sizes(self):
        return [int(self.select(f"select count(*) from {table}")[0]) for table in TABLES]


class IntoDatabase(WholeCase):
    def test_new_tables_get_their_keys_and_defaults(self):
        self.other(SHOP)
        self.assertEqual(self.weir("copy", "other.db", self.target, *ALL).stderr, "")
        self.assertEqual((self.tables(), self.table_sizes()), (TABLES, [3, 2, 2]))
        people = "id,name,mail,boss\n1,same id,,\n3,,,\n4,same mail,a@x,\n5,no such boss,,9\n6,sound,,1\n"
        self.assertEqual(self.bad_lines(people, table="people"), [2, 3, 4, 5])
        self.assertEqual(self.bad_lines("order_id,place\n10,1\n12,0\n11,1\n", table="items"), [2, 3])
        self.copy("mail\nc@x\n", table="people")
        self.assertEqual(self.select("select id, name from people where mail = 'c@x'"), ["7|n'a"])

    def test_a_plan_by_table_commits_them_all_with_their_keys(self):
        self.other(SHOP)
        self.plan_of_tables({"source": "sqlite", "path": "other.db"}, {"destination": self.component, **self.address()})
        self.finish_plan()
        self.assertEqual(self.table_sizes(), [3, 2, 2])
        self.assertEqual(self.bad_lines("order_id,place\n10,1\n12,0\n11,1\n", table="items"), [2, 3])

    def test_a_plan_reads_the_tables_that_it_found_each_in_its_shard(self):
        self.execute(SHOP)
        self.plan_of_tables({"source": self.component, **self.address()},
                            {"destination": "jsonl", "path": "parts/{table}.jsonl"})
        self.execute("insert into items values (11, 1, 'C'); create table later (id integer)")
        self.finish_plan()
        self.assertEqual({name: len(self.read_rows(f"parts/{name}")) for name in os.listdir(self.dir / "parts")},
                         {"items.jsonl": 4, "orders.jsonl": 2, "people.jsonl": 2})

    def test_an_orphan_is_named_and_nothing_changes(self):
        self.other(SHOP + "; insert into items values (99, 0, 'A')")
        self.weir("copy", "other.db", self.target, *ALL, status=1, says=['"items"', '"order_id" is "99"', '"orders"'])
        self.assertEqual(self.tables(), [])

    def test_tables_that_exist_are_loaded_parents_first(self):
        self.let_weir_own_the_tables()
        self.other(SHOP)
        self.execute(SHOP)
        self.other("insert into people values (0, 'Cy', null, 5), (5, 'Di', null, 0);"
                   "delete from items where place = 1")
        self.weir("copy", "other.db", self.target, *ALL, *REPLACE)
        self.assertEqual(self.table_sizes(), [2, 2, 4])
        self.other("update people set boss = 77 where id = 0")
        self.weir("copy", "other.db", self.target, *ALL, *REPLACE, status=1, says=['"77"'])
        self.assertEqual(self.select("select boss from people where id = 0"), ["5"])

    def test_tables_that_refer_to_each_other(self):
        self.other("""create table a (id integer primary key, b integer references b);
                      create table b (id integer primary key, a integer references a);
                      insert into a values (1, 2); insert into b values (2, 1)""")
        for mode in ("append", "replace", "upsert", "recreate"):
            self.weir("copy", "other.db", self.target, *ALL, "-o", f"mode={mode}")
            self.assertEqual(self.select("select * from a, b"), ["1|2|2|1"], mode)
            self.assertEqual(self.bad_lines("id,a\n3,9\n", table="b"), [2], mode)

    def test_sync_goes_by_each_primary_key(self):
        self.other(SHOP)
        self.weir("copy", "other.db", self.target, *ALL, "-o", "mode=sync")
        self.other("delete from items where order_id = 11; delete from orders where id = 11;"
                   "update items set sku = 'C'")
        self.weir("copy", "other.db", self.target, *ALL, "-o", "mode=sync")
        self.assertEqual((self.table_sizes(), self.select("select distinct sku from items")), ([2, 1, 2], ["C"]))
        self.other("create table loose (n integer)")
        self.weir("copy", "other.db", self.target, *ALL, "-o", "mode=sync", status=2, says=['"loose"', "primary key"])

    def test_a_bad_row_names_its_table_and_none_changes(self):
        self.execute("create table a (n int); create table b (n int check (n < 5))")
        self.write("in/a.csv", "n\n1\n")
        self.write("in/b.csv", "n\n1\n9\n")
        self.weir("copy", "in/*.csv", self.target, *ALL, status=1, says=["b.csv, line 3", ':b"'])
        self.assertEqual(self.select("select * from a") + self.select("select * from b"), [])

    def test_odd_names_stay_text(self):
        names = ["a.b", "it's", 'q"; drop table x --', "{table}", "back`tick"]
        for name in names:
            with contextlib.closing(sqlite3.connect(self.dir / "other.db")) as database, database:
                quoted = '"' + name.replace('"', '""') + '"'
                database.execute(f"create table {quoted} ({quoted} integer primary key)")
                database.execute(f"insert into {quoted} values (1)")
        self.weir("copy", "other.db", self.target, *ALL)
        self.assertEqual(sorted(self.tables()), sorted(names))
        self.weir("copy", self.target, "back.db", *ALL)
        self.assertEqual(self.other("select name from sqlite_master where name not like 'sqlite%' order by 1",
                                    "back.db"),
                         [(name,) for name in sorted(names)])


class OutOfDatabase(WholeCase):
    def test_the_keys_come_along(self):
        self.execute(SHOP)
        self.weir("copy", self.target, "other.db", *ALL)
        self.assertEqual(self.other("select name, pk from pragma_table_info('items') where pk"),
                         [("order_id", 1), ("place", 2)])
        self.assertEqual(self.other("""select "table", on_delete from pragma_foreign_key_list('orders')"""),
                         [("people", "CASCADE")])
        self.assertEqual(self.other("select name from pragma_index_info('by_sku')"), [("sku",)])
        self.other("insert into people (id) values (3); insert into orders (id, person) values (12, 3)")
        self.assertEqual(self.other("select name, total from people, orders where orders.id = 12 and people.id = 3"),
                         [("n'a", 1.5)])
        for values in ("(4, 'x', 'a@x', null)", "(4, null, null, null)"):
            with self.assertRaises(sqlite3.IntegrityError):
                self.other(f"insert into people values {values}")

    def test_what_is_left_behind_is_listed_once(self):
        self.execute(SHOP + "; create view rich as select id from orders; create table log (n int check (n > 0))")
        self.add_trigger("items", "after insert", "insert into log values (1)")
        told = self.weir("copy", self.target, "other.db", *ALL, "--except", "peo*",
                         says=['"rich"', "triggers", "checks", '"people"']).stderr
        self.assertEqual(told.count('"rich"'), 1)
        self.weir("copy", self.target, "out/{table}.csv", "--tables", "rich,o*")
        self.assertEqual(sorted(path.name for path in (self.dir / "out").iterdir()), ["orders.csv", "rich.csv"])
        self.weir("copy", self.target, "out/{table}.csv", "--tables", "ordres", status=2, says=['"ordres"'])

    def test_a_cursor_is_for_the_tables_that_have_it(self):
        self.execute(SHOP)
        nightly = ("copy", self.target, "other.db", *ALL, "-i", "cursor=id")
        self.weir(*nightly, status=2, says=["items", "key"])
        self.weir(*nightly, "-o", "mode=upsert")
        self.execute("update orders set total = 9 where id = 10; insert into orders values (12, 1, 1);"
                     "update items set sku = 'C'")
        self.weir(*nightly, "-o", "mode=upsert")
        self.assertEqual(self.other("select id, total from orders"), [(10, 2.25), (11, 3.75), (12, 1)])
        self.assertEqual(self.other("select distinct sku from items"), [("C",)])

    def test_a_limit_leaves_each_table_s_rest(self):
        self.execute("create table a (n int); insert into a values " + ", ".join(f"({n})" for n in range(300)))
        self.execute("create table b as select x.n from a x, a y; create table c as select n from a")
        self.job([{"source": self.component, **self.address(), "tables": ["*"], "host": {"chunk_rows": 10}},
                  {"transform": "limit", "rows": 2}, {"destination": "csv", "path": "out/{table}.csv"}])
        self.assertEqual([self.read(f"out/{name}.csv").count("\n") for name in "abc"], [3, 3, 3])

    def test_all_tables_are_of_one_moment(self):
        self.let_writers_pass_readers()
        self.execute("create table a (n int); insert into a values " + ", ".join(f"({n})" for n in range(400)))
        self.execute("create table big as select x.n from a x, a y; create table late (n int);"
                     "insert into late values (1)")
        os.mkdir(self.dir / "out")
        os.mkfifo(self.dir / "out/big.csv")
        run = self.start("copy", self.target, "out/{table}.csv", "--tables", "big,late")
        with open(self.dir / "out/big.csv") as pipe:
            pipe.readline()  # The rest is more than the pipe holds.
            self.execute("insert into late values (2)")
            pipe.read()
        self.assertEqual((run.wait(60), self.read("out/late.csv")), (0, "n\n1\n"))

    def test_a_copy_within_one_database(self):
        self.execute(SHOP)
        self.weir("copy", self.target, self.target, "--tables", ",".join(TABLES), "-o", "table=old_{table}")
        self.assertEqual(self.select("select count(*), min(total) from old_orders"), ["2|2.25"])
        self.assertEqual(self.bad_lines("order_id,place\n12,0\n", table="old_items"), [2])
