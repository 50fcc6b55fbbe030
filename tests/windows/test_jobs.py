"""Whole jobs, with each of the plugins that are built for Windows."""

import contextlib
import json
import os
import shutil
import sqlite3

from weir_case import ROOT
from wine_case import ODD, WineCase, neighbour, windows_path

MAIN_JOB = ("copy", "orders/*.jsonl", "shop.db", "--explode", "items", "--flatten", "-o", "table=lines")


class Jobs(WineCase):
    def query(self, sql, database="shop.db"):
        with contextlib.closing(sqlite3.connect(self.dir / database)) as connection:
            return connection.execute(sql).fetchall()

    def test_the_main_job(self):
        shutil.copytree(ROOT / "examples/data/orders", self.dir / "orders")
        self.write(f"orders/{ODD}.jsonl", json.dumps(
            {"order_id": 2**62, "customer": {"country": "日本", "zip": "007"},
             "items": [{"sku": ODD, "quantity": 1, "unit_price": 0.1}]}, ensure_ascii=False) + "\r\n")
        orders = [order for name in sorted(os.listdir(self.dir / "orders"))
                  for order in self.read_rows("orders/" + name)]
        self.weir(*MAIN_JOB)
        self.assertEqual(self.query("SELECT * FROM lines"),
                         [(order["order_id"], *order["customer"].values(), *item.values())
                          for order in orders for item in order["items"]])

    def test_a_failed_main_job_changes_nothing(self):
        shutil.copytree(ROOT / "examples/data/orders", self.dir / "orders")
        self.weir("copy", "orders/*.jsonl", "new/shop.db", "--where", "1 / (order_id - 1006) < 0", status=1)
        self.assertEqual(self.names(), ["orders"])
        self.weir(*MAIN_JOB)
        before = (self.dir / "shop.db").read_bytes()
        self.weir(*MAIN_JOB, "-o", "mode=replace", "--where", "1 / (order_id - 1006) < 0", status=1,
                  says=["tuesday.jsonl, line 3"])
        self.assertEqual((self.dir / "shop.db").read_bytes(), before)
        self.assertEqual(self.names(), ["orders", "shop.db"])

    def test_only_what_is_new_is_loaded_and_then_moved(self):
        night = ("copy", "inbox/*.csv", "shop.db", "-o", "table=t", "-i", "incremental=true")
        self.write(f"inbox/{ODD}.csv", "n\n1\n")
        self.weir(*night)
        self.write(f"inbox/{ODD}.csv", "n\n1\n2\n")
        self.write("inbox/b.csv", "n\n3\n")
        self.weir(*night)
        self.write("inbox/c.csv", "n\n4\n")
        self.weir(*night, "-i", "move_to=done")
        self.assertEqual(self.query("SELECT n FROM t ORDER BY n"), [(1,), (2,), (3,), (4,)])
        self.assertIn("c.csv", os.listdir(self.dir / "done"))

    def test_a_state_file_and_numbered_files(self):
        for n in (1, 2):
            self.write(f"inbox/{n}.csv", f"n\n{n}\n")
            self.weir("copy", "inbox/*.csv", "runs/{run}.jsonl", "-i", "incremental=true", "--state", "state.json")
            self.assertEqual(self.read_rows(f"runs/0000{n}.jsonl"), [{"n": n}])

    def test_many_tables_and_partitions(self):
        self.write("in/a.csv", "k,n\nx:y,1\nz,2\n")
        self.write("in/b.csv", "m\n3\n")
        self.weir("copy", "in/*.csv", "shop.db", "--tables", "*")
        self.weir("copy", "shop.db", "back/{table}.jsonl", "--tables", "*")
        self.assertEqual(self.read_rows("back/b.jsonl"), [{"m": 3}])
        self.weir("copy", "in/a.csv", "lake/k={k}/part.csv", "-o", "partition_by=k")
        self.weir("copy", "lake", "lake.jsonl")
        self.assertEqual(self.read_rows("lake.jsonl"), self.read_rows("back/a.jsonl"))

    def test_a_sort_beyond_memory(self):
        numbers = [n * 7919 % 300_007 for n in range(300_000)]
        self.write("in.csv", "n\n" + "".join(f"{n}\n" for n in numbers))
        self.weir("copy", "in.csv", "out.csv", "--sort", "n", "--memory", "1MiB")
        self.assertTrue(self.read("out.csv").split()[1:] == [str(n) for n in sorted(numbers)])

    def test_arguments_variables_and_messages_are_unicode(self):
        self.write(f"{ODD}.csv", f"名前,n\n{ODD},1\nother,2\n")
        self.weir("copy", f"{ODD}.csv", f"{ODD}/{ODD}.db", "--where", f"\"名前\" = '{ODD}'")
        self.assertEqual(self.query(f'SELECT "名前", n FROM "{ODD}"', f"{ODD}/{ODD}.db"), [(ODD, 1)])
        self.job([{"source": "sqlite", "path": "${env.NAME}/${env.NAME}.db", "table": ODD},
                  {"destination": "jsonl", "path": "${env.NAME}.jsonl"}], env={"NAME": ODD})
        self.assertEqual(self.read_rows(f"{ODD}.jsonl"), [{"名前": ODD, "n": 1}])
        self.weir("copy", "нет.csv", "out.csv", status=1, says=["нет.csv: there is no such file"])

    def test_values_keep_all_their_bits(self):
        rows = [{"int": n, "float": x, "day": "1601-01-01", "at": "2099-12-31T23:59:59.999999Z"}
                for n, x in ((-2**63, 5e-324), (2**63 - 1, 1.7976931348623157e308), (2**32, 0.1 + 0.2))]
        self.write("in.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
        self.weir("copy", "in.jsonl", "a.csv")
        self.weir("copy", "a.csv", "b.db")
        self.weir("copy", "b.db", "out.jsonl", "-i", "table=a")
        self.assertEqual(self.read_rows("out.jsonl"), rows)

    def test_xml_patterns_scripts_and_sql(self):
        self.write("in.xml", "<?xml version='1.0' encoding='shift_jis'?><r><x><s>東京 ω</s></x></r>"
                   .encode("shift_jis"))
        self.job([{"source": "xml", "path": "in.xml", "record": "x"},
                  {"transform": "derive", "columns": {"s": r"upper(regexp_extract(s, '\p{Greek}'))"}},
                  {"transform": "lua",
                   "script": "function process(row) row.s = row.s .. (1 << 40) emit(row) end"},
                  {"transform": "sql", "query": "SELECT s, sqrt(16) AS root FROM input", "types": {"root": "float"}},
                  {"destination": "jsonl", "path": "out.jsonl"}])
        self.assertEqual(self.read_rows("out.jsonl"), [{"s": f"Ω{2**40}", "root": 4}])


class Exec(WineCase):
    def run_before(self, command, **checks):
        self.write("in.csv", "n\n1\n")
        return self.job({"before": [{"action": "exec", "command": command}],
                         "steps": [{"source": "csv", "path": "in.csv"}, {"destination": "csv", "path": "-"}]},
                        **checks)

    def test_each_argument_arrives_as_it_was_written(self):
        words = ["", ODD, 'say "hi"', "ends in \\", '\\\\"', "a\\\\b", "*", "%PATH% & dir", "tab\t"]
        done = self.run_before([windows_path(neighbour()), "echo", *words])
        self.assertEqual((done.stderr.split("\0")[:-1], done.stdout), (words, "n\n1\n"))

    def test_a_program_is_looked_for_in_path_alone(self):
        shutil.copy(neighbour(), self.dir / "here.exe")
        self.run_before(["here", "echo", "x"], status=1, says=["no such program"])
        self.run_before(["./here", "echo", "x"])
        self.run_before(["cmd", "/c", "exit 7"], status=1, says=["exited with status 7"])

    def test_a_batch_file_is_refused(self):
        self.write("tidy.bat", "@echo off\r\n")
        self.run_before(["./tidy.bat", "a & b"], status=1, says=["needs a shell"])
