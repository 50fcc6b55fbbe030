"""Output is byte for byte the same for any thread count and chunk size, and the examples give what they should."""

import csv
import io
import json
import random
import shutil
import sqlite3
from contextlib import closing

from weir_case import ROOT, WeirCase


class SameResult(WeirCase):
    def test_the_main_job(self):
        dice = random.Random(9)
        orders = [{"id": i, "who": {"name": dice.choice(["Ann", 'a "b"', "x,\ny", "é"])},
                   "items": [{"n": dice.randrange(9)} for _ in range(dice.randrange(4))]} for i in range(15_000)]
        self.write("in.jsonl", "".join(json.dumps(order) + "\n" for order in orders))
        expected = io.StringIO()
        csv.writer(expected, lineterminator="\n").writerows(
            [("id", "who_name", "items_n"),
             *((o["id"], o["who"]["name"], item["n"]) for o in orders for item in o["items"] if item["n"] > 1)])

        batchings = []
        for threads, chunk_rows in ((1, 8192), (2, 3), (7, 100), (32, 100_000)):
            steps = [{"source": "jsonl", "path": "in.jsonl"}, {"transform": "explode", "column": "items"},
                     {"transform": "flatten"}, {"transform": "filter", "where": "items_n > 1"},
                     {"destination": "csv", "path": "out.csv"},
                     {"destination": "json", "path": "parts/{batch}.json", "mode": "replace",
                      "batch": {"max_size": "50kB"}}]
            self.job([step | {"host": {"chunk_rows": chunk_rows}} for step in steps], "--threads", threads)
            self.assertTrue(self.read("out.csv") == expected.getvalue())
            batchings.append([path.read_bytes() for path in sorted((self.dir / "parts").iterdir())])
        self.assertTrue(all(batching == batchings[0] for batching in batchings))
        self.assertTrue(all(49_900 < len(part) <= 50_000 for part in batchings[0][:-1]))


class Examples(WeirCase):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "examples", self.dir / "examples")

    def test_orders(self):
        self.weir("run", "examples/orders.json", says=["read 6 orders"])
        with closing(sqlite3.connect(self.dir / "shop.db")) as database:
            self.assertEqual(database.execute("select count(*), round(sum(total), 2) from lines").fetchone(),
                             (9, 1634.25))

    def test_invoices(self):
        self.weir("run", "examples/invoices.json")
        self.assertEqual(self.read("totals.csv"), "currency,invoices,total\nEUR,2,1320.50\nUSD,1,99.90\n")

    def test_squares(self):
        self.weir("run", "examples/squares.json", "-p", "count=3")
        self.assertEqual((self.read("numbers.csv"), self.read("squares.csv")), ("n\n1\n2\n3\n", "n\n1\n4\n9\n"))
