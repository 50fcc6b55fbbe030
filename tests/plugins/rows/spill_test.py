"""The steps that go to disk beyond the run's memory, against plain Python."""

import random
import resource
import signal
import subprocess

from transform_case import OUT, TransformCase
from weir_case import WEIR

WAYS = [("--threads", threads, "--memory", memory) for threads in (1, 4) for memory in ("256MiB", "64KiB")]


def random_rows(count, keys):
    chance = random.Random(count)
    return [{"k": chance.choice([None, chance.randrange(keys), chance.randrange(keys)]), "w": chance.choice("ab"),
             "to": {"l": ["x" * chance.randrange(40)] * chance.randrange(2)}, "n": n} for n in range(count)]


class Spilling(TransformCase):
    def check(self, rows, expected, *steps):
        for way in WAYS:
            with self.subTest(way):
                self.assertTrue(self.through(rows, *steps, flags=way) == expected)

    def test_dedupe_keeps_the_first_or_the_last_in_their_order(self):
        rows = random_rows(20_000, 6000)
        for keep, order in (("first", rows[::-1]), ("last", rows)):
            kept = {(row["k"], row["w"]): row for row in order}.values()
            self.check(rows, sorted(kept, key=lambda row: row["n"]),
                       {"transform": "dedupe", "key": ["k", "w"], "keep": keep})

    def test_dedupe_of_whole_rows(self):
        rows = [row | {"n": 0} for row in random_rows(10_000, 100)]
        self.check(rows, list({repr(row): row for row in rows}.values()), {"transform": "dedupe"})

    def test_lookup(self):
        rows, table = random_rows(10_000, 9000), {k: f"name {k}" * (k % 5) for k in range(0, 9000, 2)}
        names = self.source([{"k": k, "name": name} for k, name in table.items()], "names")
        for way in WAYS:
            self.job([names, self.source(rows), {"transform": "lookup", "with": {"table": "names"}, "on": "k"}, OUT],
                     *way)
            self.assertTrue(self.read_rows("out.jsonl") == [row | {"name": table.get(row["k"])} for row in rows], way)

    def test_nested_values_pass_through_a_sort(self):
        rows = random_rows(10_000, 50)
        self.check(rows, sorted(rows, key=lambda row: row["w"]), {"transform": "sort", "by": ["w"]})

    def test_a_limit_after_a_sort(self):
        rows = random_rows(10_000, 50)
        self.check(rows, rows[:-4:-1], {"transform": "sort", "by": ["n desc"]}, {"transform": "limit", "rows": 3})

    def test_a_full_temporary_folder_is_named_and_nothing_is_left(self):
        def limit_files():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

        self.source(random_rows(20_000, 50))
        (self.dir / "spill").mkdir()
        done = subprocess.run([WEIR, "copy", "in.jsonl", "out.jsonl", "--sort", "k", "--memory", "64KiB",
                               "--temp-dir", "spill"], cwd=self.dir, preexec_fn=limit_files, capture_output=True,
                              text=True, restore_signals=False)
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertIn("spill", done.stderr)
        self.assertEqual((self.names(), list((self.dir / "spill").iterdir())), (["in.jsonl", "spill"], []))
        self.weir("copy", "in.jsonl", "out.jsonl", "--temp-dir", "missing", status=2, says=["missing"])


class Aggregate(TransformCase):
    def test_a_sum_that_overflows(self):
        total = {"transform": "aggregate", "columns": {"total": "sum(n)"}}
        self.refused([{"n": 2**63 - 1}, {"n": 1}], total, status=1, says=['"total"', "too large", "decimal(38,0)"])
        self.assertNotIn("out.jsonl", self.names())
        self.assertEqual(self.through([{"n": 2**63 - 1}, {"n": 1}, {"n": -2}], total), [{"total": 2**63 - 2}])

    def test_a_bad_row_counts_in_nothing(self):
        step = {"transform": "aggregate", "columns": {"n": "count(*)", "s": "sum(6 / v)"}}
        self.assertEqual(self.with_rejects([{"v": 2}, {"v": 0}, {"v": 3}], step), ([{"n": 2, "s": 5}], [2]))

    def test_mistakes(self):
        for sql, says in [("v", '"v"'), ("sum(t)", "numbers"), ("sum(sum(v))", "sum"), ("sum(nope)", '"nope"')]:
            self.refused([{"v": 1, "t": "a"}], {"transform": "aggregate", "columns": {"x": sql}}, says=[says])

    def test_shards_and_commits_refuse_it_by_name(self):
        self.through([{"v": 1}], {"transform": "sort", "by": ["v"]})
        self.weir("plan", "job.json", "--shards", 2, "--dir", "plan", status=2, says=['"sort"'])


class Unpivot(TransformCase):
    def test_values_share_a_type_or_become_text(self):
        step = {"transform": "unpivot", "keep": ["id"]}
        self.assertEqual(self.through([{"id": 1, "a": 2, "b": None}], step),
                         [{"id": 1, "name": "a", "value": 2}, {"id": 1, "name": "b", "value": None}])
        self.assertEqual([row["value"] for row in self.through([{"id": 1, "a": 2, "b": "x"}], step)], ["2", "x"])
        self.refused([{"id": 1}], step, says=["every column"])
