"""The option partition_by. Python's own modules read the files, and pyarrow does in plugins/parquet."""

import csv
import gzip
import json
import random
import resource
import subprocess
from collections import defaultdict
from urllib.parse import unquote

from weir_case import WeirCase

NULL = "__HIVE_DEFAULT_PARTITION__"
BY_CITY = ("-o", "partition_by=city")
LAKE = "lake/city={city}/part.csv"


class PartitionCase(WeirCase):
    def give(self, *rows, name="in.jsonl"):
        self.write(name, "".join(json.dumps(row) + "\n" for row in rows))

    def lake(self):
        """The text of each file, by its path."""
        root = self.dir / "lake"
        return {str(path.relative_to(root)): path.read_text() for path in root.rglob("*") if path.is_file()}


class Writing(PartitionCase):
    def test_any_value_stays_in_its_folder_and_comes_back(self):
        cities = ["Oslo", "../a/b", "..", "", None, "a=b", "100%", "{batch}", "é 📦", "a\\b\n", "-", "_x", "*"]
        rows = [{"n": n, "city": city} for n, city in enumerate(cities * 2)]
        self.give(*rows)
        self.weir("copy", "in.jsonl", LAKE, *BY_CITY)
        self.assertEqual(self.names(), ["in.jsonl", "lake"])
        found = {unquote(path.removeprefix("city=").removesuffix("/part.csv")): text for path,
                 text in self.lake().items()}
        self.assertEqual(found, {NULL if city is None else city: f"n\n{n}\n{n + len(cities)}\n"
                                 for n, city in enumerate(cities)})
        self.weir("copy", "lake", "out.jsonl")
        self.assertEqual(sorted(self.read_rows("out.jsonl"), key=lambda row: row["n"]), rows)

    def test_a_bare_name_stays_in_the_file(self):
        self.give({"year": 2025, "city": "_a"}, {"year": 2025, "city": ".b"})
        self.weir("copy", "in.jsonl", "lake/year={year}/{city}.csv", "-o", "partition_by=year,city")
        self.assertEqual(self.lake(), {"year=2025/%5Fa.csv": "city\n_a\n", "year=2025/%2Eb.csv": "city\n.b\n"})

    def test_values_that_name_no_file_are_bad_rows(self):
        self.give(*({"n": 1, "city": city} for city in ("a", NULL, "", "x" * 300, "ő")))
        command = ("copy", "in.jsonl", "lake/{city}/part.csv", *BY_CITY, "-o", "encoding=latin1")
        self.weir(*command, status=1, says=["line 2", '"city"', "stands for null"])
        self.assertEqual(self.names(), ["in.jsonl"])
        self.weir(*command, "--rejects", "bad.jsonl", "--report", "report.json")
        self.assertEqual([bad["line"] for bad in self.read_rows("bad.jsonl")], [2, 3, 4, 5])
        self.assertEqual(self.lake(), {"a/part.csv": "n,city\n1,a\n"})
        self.assertEqual(json.loads(self.read("report.json"))["steps"][-1]["rows_out"], 1)

    def test_only_the_partitions_that_get_rows_change(self):
        self.give({"n": 1, "m": 2, "city": "a"}, {"n": 3, "m": 4, "city": "b"})
        self.weir("copy", "in.jsonl", LAKE, *BY_CITY)
        self.give({"m": 6, "n": 5, "city": "b"}, {"m": 8, "n": 7, "city": "c"})
        self.weir("copy", "in.jsonl", LAKE, *BY_CITY, "-o", "mode=append")
        self.assertEqual(self.lake(), {"city=a/part.csv": "n,m\n1,2\n", "city=b/part.csv": "n,m\n3,4\n5,6\n",
                                       "city=c/part.csv": "m,n\n8,7\n"})
        self.weir("copy", "in.jsonl", LAKE, *BY_CITY)
        self.assertEqual([self.lake()[f"city={city}/part.csv"] for city in "ab"], ["n,m\n1,2\n", "m,n\n6,5\n"])

    def test_a_partition_that_fails_leaves_the_others_as_they_were(self):
        self.write("lake/city=b/part.csv", "other\n1\n")
        self.give({"n": 1, "city": "a"}, {"n": 2, "city": "b"})
        self.weir("copy", "in.jsonl", LAKE, *BY_CITY, "-o", "mode=append", status=1, says=["city=b"])
        self.assertEqual([path.name for path in (self.dir / "lake").iterdir()], ["city=b"])

    def test_no_rows_make_no_files(self):
        for text in ("", "n,city\n"):
            self.write("in.csv", text)
            self.weir("copy", "in.csv", LAKE, *BY_CITY)
            self.assertEqual(self.names(), ["in.csv"])

    def test_more_partitions_than_open_files_and_more_rows_than_are_held(self):
        dice = random.Random(3)
        rows = [(n, dice.randrange(150), "x" * dice.randrange(600)) for n in range(120_000)]
        self.write("in.csv", "n,city,pad\n" + "".join(f"{n},{city},{pad}\n" for n, city, pad in rows))
        run = self.start("copy", "in.csv", LAKE + ".gz", *BY_CITY, stderr=subprocess.PIPE,
                         preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (40, 40)))
        self.assertEqual((run.stderr.read(), run.wait()), (b"", 0))
        expected = defaultdict(list)
        for n, city, pad in rows:
            expected[city].append([str(n), pad])
        for city, own in expected.items():
            with gzip.open(self.dir / f"lake/city={city}/part.csv.gz", "rt", newline="") as file:
                self.assertEqual(list(csv.reader(file)), [["n", "pad"], *own])

    def test_mistakes(self):
        self.give({"n": 1, "city": "a", "list": [1], "run": 1})
        for path, columns, says in [("out.csv", "city", "doesn't stand in the path"), ("{cty}.csv", "cty", '"city"'),
                                    ("{list}.csv", "list", "can't name a file"), ("{run}.csv", "run", "placeholder"),
                                    ("{n}.csv", "n,n", "twice")]:
            self.weir("copy", "in.jsonl", path, "-o", f"partition_by={columns}", status=2, says=[says])
        self.weir("copy", "in.jsonl", LAKE, *BY_CITY, "--select", "city", status=2, says=["all the columns"])
        self.write("in.csv", "city,n\n2.1,1\n2.10,2\n")
        self.assertIn(self.start("copy", "in.csv", LAKE, *BY_CITY, stderr=subprocess.DEVNULL).wait(), (1, 2))
        self.weir("copy", "in.jsonl", "{city}.csv", says=["warning:", "partition_by"])


class WithOtherFeatures(PartitionCase):
    def setUp(self):
        super().setUp()
        self.give(*({"n": n, "city": "ab"[n % 2]} for n in range(5)))

    def test_batches_are_counted_in_each_partition_and_across_commits(self):
        path = "lake/city={city}/{batch}.json"
        for flags in (("-o", "batch.max_rows=2"), ("--commit-rows", 4, "-o", "mode=replace")):
            self.weir("copy", "in.jsonl", path, *BY_CITY, *flags)
            self.assertEqual({path: [row["n"] for row in json.loads(text)] for path, text in self.lake().items()},
                             {"city=a/00001.json": [0, 2], "city=a/00002.json": [4], "city=b/00001.json": [1, 3]})

    def test_later_commits_add_to_the_files(self):
        self.write("lake/city=b/part.csv", "old\n")
        self.weir("copy", "in.jsonl", LAKE, *BY_CITY, "--commit-rows", 1)
        self.assertEqual(self.lake(), {"city=a/part.csv": "n\n0\n2\n4\n", "city=b/part.csv": "n\n1\n3\n"})

    def test_each_night_has_files_of_its_own_even_if_the_state_is_lost(self):
        nightly = ("copy", "*.jsonl", "lake/city={city}/{run}.csv", *BY_CITY, "-i", "incremental=true", "--state", "s")
        self.weir(*nightly)
        self.give({"n": 9, "city": "b"}, name="more.jsonl")
        self.weir(*nightly)
        self.assertEqual(sorted(self.lake()), ["city=a/00001.csv", "city=b/00001.csv", "city=b/00002.csv"])
        (self.dir / "s").unlink()
        self.weir(*nightly)
        self.assertEqual(sorted(path for path in self.lake() if "3" in path), ["city=a/00003.csv", "city=b/00003.csv"])
        self.weir(*nightly, "--commit-rows", 1, status=2, says=["{run}", "partition_by"])

    def test_each_of_many_tables(self):
        self.give({"m": 1, "city": "c"}, name="other.jsonl")
        self.weir("copy", "*.jsonl", "lake/{table}/city={city}/part.csv", *BY_CITY, "--tables", "*")
        self.assertEqual(sorted(self.lake()), ["in/city=a/part.csv", "in/city=b/part.csv", "other/city=c/part.csv"])

    def test_check_and_preview_write_nothing(self):
        self.write("job.json", json.dumps({"steps": [{"source": "jsonl", "path": "in.jsonl"},
                                                     {"destination": "csv", "path": LAKE, "partition_by": ["city"]}]}))
        self.weir("check", "job.json", "--connect", says=["each partition"])
        self.assertIn("city", self.weir("preview", "job.json").stdout)
        self.assertEqual(self.names(), ["in.jsonl", "job.json"])
