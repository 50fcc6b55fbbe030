"""Shards and their commit leave what one process would: rows, batches, rejects, report and error."""

import gzip
import json
import os
import random
import shutil
import subprocess
import unittest

from shard_case import KEEP_REJECTS, ShardCase, jsonl, sqlite
from weir_case import ROOT, WEIR

HAS_PARQUET = any((WEIR.parent.parent / "lib/weir/plugins").glob("parquet.*"))


class Sources(ShardCase):
    def assert_balanced(self, sizes):
        self.assertLess(max(sizes), 2.5 * min(sizes), sizes)

    def test_one_large_csv_is_split_and_keeps_its_dialect_and_lines(self):
        rows = (f'{i};"two\nlines {i:060}";{i % 28 + 1:02}.03.2025;{i},50\r\n' if i % 4000 else "odd\r\n"
                for i in range(1, 16_000))
        self.write("in.csv", "\ufeffSales\r\n\r\nid;note;day;price\r\n" + "".join(rows))
        for infer in ("all", 50, "none"):
            with self.subTest(infer):
                job = [{"source": "csv", "path": "in.csv", "infer": infer}, jsonl()]
                outputs, sizes = self.same(job, *KEEP_REJECTS)
                self.assert_balanced(sizes)
                self.assertEqual(outputs["bad.jsonl"].count(b"\n"), 3)
                self.assertEqual(b'"2025-03-02"' in outputs["rows.jsonl"], infer != "none")

    def test_unlike_csv_files(self):
        self.write("in/a.csv", "Id,x\n1,007\n")
        self.write("in/b.csv.gz", gzip.compress(b"id|y\n" + b"2|true\n" * 60_000))
        self.write("in/c.csv", "")
        self.write("in/d.csv", "id\tId\tnothing\n3\t4\t\n")
        self.write("in/e.csv", "x, y\n")
        self.write("in/f.csv", "x,y\né,false\n".encode("utf-8-sig"))
        for infer, shards in (("all", 1), ("all", 4), (10, 9)):
            with self.subTest(infer=infer, shards=shards):
                self.same([{"source": "csv", "path": "in/*", "filename": "file", "infer": infer}, jsonl()],
                          *KEEP_REJECTS, shards=shards)

    def test_json(self):
        records = [json.dumps({"id": i, "tags": ["a"] * (i % 3), "who": {"name": f"{i:050}"},
                               "day": "2025-01-02"}
                              | ({"late": 1} if i == 11_999 else {})) for i in range(12_000)]
        self.write("in.jsonl", "\n".join([*records[:9000], '{"id": [}', *records[9000:]]))
        self.write("in.json", '{"skipped": [1], "data": [\n' + ",\n".join(records) + "]}")
        for source in ({"source": "jsonl", "path": "in.jsonl", "types": {"day": "date"}},
                       {"source": "jsonl", "path": "in.jsonl", "infer": 5, "extra": "rest"},
                       {"source": "json", "path": "in.json", "at": "/data"}):
            with self.subTest(source):
                outputs, sizes = self.same([source, jsonl()], *KEEP_REJECTS)
                self.assert_balanced(sizes)
                self.assertIn(b'"late":1', outputs["rows.jsonl"])

    def test_xml(self):
        for part in range(5):
            self.write(f"in/{part}.xml", f'<all><r id="{part}"><day>{part + 9:02}.02.2025</day><no/>'
                                         + '<l n="1">2,50</l>' * (part // 2) + "</r></all>")
        outputs, _ = self.same([{"source": "xml", "path": "in/*.xml", "record": "r"}, jsonl()])
        self.assertIn(b'"2025-02-09"', outputs["rows.jsonl"])

    @unittest.skipUnless(HAS_PARQUET, "built without Parquet")
    def test_parquet_is_split_by_row_group(self):
        self.job([self.numbers(),
                  {"destination": "parquet", "path": "in/a.parquet", "batch": {"max_rows": 150}}])
        shutil.copy(self.dir / "in/a.parquet", self.dir / "in/b.parquet")
        outputs, sizes = self.same([{"source": "parquet", "path": "in/*.parquet"},
                                    {"transform": "validate", "where": "id % 700 <> 0"}, jsonl(),
                                    {"destination": "parquet", "path": "out/all.parquet"}], *KEEP_REJECTS)
        self.assert_balanced(sizes)
        self.assertIn(b'"record":1401', outputs["bad.jsonl"])

    def test_files_and_rows(self):
        self.numbers(files=9, rows=3)
        self.same([{"source": "files", "path": "in/*"},
                   {"transform": "read_file", "column": "path", "into": "text"},
                   {"transform": "validate", "where": "path <> 'in/7.csv'"}, jsonl(),
                   {"source": "rows", "rows": [{"a": 1}]}, jsonl("own")], *KEEP_REJECTS)

    def test_a_strangers_source_and_destination(self):
        self.numbers()
        self.same([{"source": "lines", "path": "in/*"}, {"transform": "validate", "where": "text <> 'id,n'"},
                   jsonl()],
                  *KEEP_REJECTS)
        self.stage([{"source": "lines", "path": "in/*"}, {"destination": "ledger"}])
        self.weir("commit", "plan")
        self.assertEqual(self.read("ledger").split()[1:], ["ledger", "2004"])


class Graphs(ShardCase):
    def test_batches_run_on_across_shards(self):
        outputs, _ = self.same([self.numbers(), sqlite(batch={"max_rows": 333}),
                                {"destination": "json", "path": "out/{batch}.json.gz",
                                 "batch": {"max_size": "7kB"}}])
        self.assertIn("00005.json.gz", outputs)

    def test_what_depends_on_the_destination_is_left_to_the_commit(self):
        self.write("seed/old.csv", "extra;n;id\r\nx;1;1")
        self.seed_database("create table t (id integer unique, n integer); insert into t values (1200, 0)")
        outputs, _ = self.same([self.numbers(), sqlite(), sqlite("second"),
                                {"destination": "csv", "path": "out/old.csv", "mode": "append"}],
                               *KEEP_REJECTS)
        self.assertIn(b"UNIQUE", outputs["bad.jsonl"])
        self.assertIn(b"x;1;1\r\n;0;0\r\n", outputs["old.csv"])

    def test_random_graphs(self):
        self.numbers(files=6, rows=40)
        for seed in range(int(os.environ.get("WEIR_SEEDS", "12"))):
            dice = random.Random(seed)
            steps = [{"id": f"s{i}", "source": "csv",
                      "path": f"in/[{dice.randrange(3)}-{dice.randrange(3, 5)}].csv"}
                     for i in range(dice.randint(1, 3))]
            streams = [step["id"] for step in steps]

            def add(step):
                steps.append(step | {"id": f"s{len(steps)}",
                                     "from": dice.sample(streams, dice.randint(1, min(3, len(streams)))),
                                     "host": {"chunk_rows": dice.choice([3, 50]),
                                              "concurrency": dice.choice([1, 8, 8])}})
                return steps[-1]["id"]

            for _ in range(dice.randrange(5)):
                every = dice.randint(2, 40)
                if dice.random() < 0.3:
                    name = add({"transform": "route", "outputs": {"some": f"id % {every} = 0"}})
                    streams += [f"{name}.some", f"{name}.rest"]
                else:
                    streams.append(add({"transform": dice.choice(["filter", "validate"]),
                                        "where": f"id % {every} <> 1"}))
            for i in range(dice.randint(1, 3)):
                add(dice.choice([jsonl(i), sqlite(f"t{i}")]) | {"batch": {"max_rows": 17}})
            with self.subTest(seed=seed):
                self.same(steps, *KEEP_REJECTS, shards=dice.randint(1, 5), threads=dice.choice([1, 3]))


class Failures(ShardCase):
    def fail_alike(self, job, *flags, shards, says):
        """`shards` has the status of each that is run."""
        flags = (*flags, "--report", "out/report.json")
        expected = self.one_process(job, *flags, status=1)
        self.plan(job, *flags, shards=4)
        for shard, status in enumerate(shards):
            self.weir("shard", "plan", shard, status=status)
        self.weir("commit", "plan", status=1, says=says)
        found = self.outputs()
        self.assertEqual(found.pop("report.json")["error"], expected.pop("report.json")["error"])
        self.assertEqual(found, expected)

    def test_the_first_error_is_the_earliest_row_of_any_branch(self):
        job = [self.numbers(), {"transform": "validate", "where": "id not in (790, 1900)"}, jsonl(),
               {"transform": "validate", "from": "csv", "where": "id <> 780"}, jsonl("other")]
        self.fail_alike(job, shards=[0, 1], says=["in/1.csv, line 282", "shard 1 stopped"])
        self.weir("shard", "plan", 1, status=1, says=["in/1.csv, line 282", "--rejects"])

    def test_a_database_refuses_a_row_before_a_shards_bad_one(self):
        self.seed_database("create table t (id integer check (id <> 7), n real)")
        self.fail_alike([self.numbers(), {"transform": "validate", "where": "id <> 600"}, sqlite()],
                        shards=[0, 1, 0, 0], says=["in/0.csv, line 9"])

    def test_max_rejects_counts_over_all_shards(self):
        job = [self.numbers(), {"transform": "validate", "where": "id % 100 <> 0"}, jsonl()]
        self.fail_alike(job, *KEEP_REJECTS, "--max-rejects", 7, shards=[0] * 4, says=["8 bad rows"])
        self.fail_alike(job, *KEEP_REJECTS, "--max-rejects", 2, shards=[1], says=["3 bad rows"])


class LifeCycle(ShardCase):
    def test_actions_run_once_and_parameters_are_frozen(self):
        def log(words):
            return [{"action": "exec", "command": ["sh", "-c", 'echo "$0" >> log', words]}]
        job = {"params": {"below": 0},
               "steps": [self.numbers(), {"transform": "filter", "where": "id < :below"}, jsonl()],
               "before": log("before"), "after": log("${steps.filter.rows_out}"), "on_error": log("failed")}
        self.plan(job, "-p", "below=1234", shards=2)
        (self.dir / "job.json").unlink()
        self.write("in/late.csv", "id,n\n0,0\n")
        self.weir("commit", "plan", status=1)
        for words in (("shard", "../plan", "0"), ("shard", "../plan", "1"), *[("commit", "../plan")] * 2):
            subprocess.run([WEIR, *words, "--quiet"], cwd=self.dir / "seed", check=True)
        self.assertEqual(self.read("log"), "before\nfailed\n1234\n")
        self.assertEqual(len(self.read_rows("out/rows.jsonl")), 1234)

    def test_a_plan_of_format_1_still_opens(self):
        """format_1/ has shard 0 staged. Only its place and its release are brought up to date."""
        shutil.copytree(ROOT / "tests/shards/format_1", self.dir, dirs_exist_ok=True)
        plan = json.loads(self.read("plan/plan.json"))
        version = self.weir("--version").stdout.split()[1]
        self.write("plan/plan.json", json.dumps(plan | {"directory": str(self.dir),
                                                        "plugins": dict.fromkeys(plan["plugins"], version)}))
        for path in (self.dir / "in").iterdir():
            os.utime(path, (1_000_000_000, 1_000_000_000))
        self.weir("shard", "plan", 0, says=["staged already"])
        self.weir("shard", "plan", 1)
        self.weir("commit", "plan")
        self.assertEqual(self.read("out/rows.jsonl"), '{"id":1,"price":1.50,"day":"2025-03-14","tags":null}\n'
                                                      '{"id":3,"price":null,"day":null,"tags":["a",null]}\n')
        self.assertEqual(self.query("select id from t"), [(1,), (3,)])
        self.assertEqual([(bad["file"], bad["line"]) for bad in self.read_rows("out/bad.jsonl")],
                         [("in/a.csv", 3)])
