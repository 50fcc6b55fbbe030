"""Files that each shard writes itself, and that the commit only publishes."""

import shutil

from kill_runs import Commit, kill_inside
from shard_case import KEEP_REJECTS, ShardCase, jsonl, sqlite

FLAGS = (*KEEP_REJECTS, "--report", "out/report.json")
SOME_BAD = {"transform": "validate", "where": "id % 300 <> 0"}
PARTS = jsonl("part-{shard}")


def partitioned(path):
    return {"destination": "jsonl", "path": path, "partition_by": ["k"]}


class SetCase(ShardCase):
    def visible(self):
        files = (path.relative_to(self.dir / "out") for path in (self.dir / "out").rglob("*") if path.is_file())
        return sorted(str(path) for path in files if not any(part.startswith(".") for part in path.parts))

    def joined(self, pattern):
        return b"".join(path.read_bytes() for path in sorted((self.dir / "out").glob(pattern)))

    def again(self, shards):
        """Another plan of the same job, over the files of the last."""
        shutil.rmtree(self.dir / "plan", ignore_errors=True)
        self.weir("plan", "job.json", "--shards", shards, "--dir", "plan")
        for shard in range(shards):
            self.weir("shard", "plan", shard)
        self.weir("commit", "plan")

    def assert_nothing_hidden(self):
        self.assertEqual(list((self.dir / "out").rglob(".*")), [])


class Sets(SetCase):
    def test_the_files_in_order_are_a_runs_beside_a_destination_of_the_commit(self):
        job = [self.numbers(), SOME_BAD | {"id": "good"}, PARTS, sqlite() | {"from": "good"}]
        expected = self.one_process(job, *FLAGS)
        self.stage(job, *FLAGS)
        self.assertEqual(self.visible(), [])
        self.weir("commit", "plan")
        found = self.outputs()
        self.assertEqual(self.visible(), ["bad.jsonl", *(f"part-0000{n}.jsonl" for n in range(3)), "report.json",
                                          "shop.db"])
        self.assertEqual(self.joined("part-*"), expected["part-00000.jsonl"])
        self.assertEqual((found["bad.jsonl"], found["shop.db"]), (expected["bad.jsonl"], expected["shop.db"]))
        for report in (found["report.json"], expected["report.json"]):
            del report["steps"][2]["batches"], report["steps"][2]["largest_batch_bytes"]
        self.assertEqual(found["report.json"], expected["report.json"])
        self.assert_nothing_hidden()

    def test_no_row_is_staged(self):
        self.stage([self.numbers(rows=5000), PARTS])
        self.assertLess(max(self.staged_sizes()), 2000)

    def test_every_kind_of_file_reads_back(self):
        for name in ("p-{shard}.csv.gz", "{shard}/p.json", "p-{shard}.xlsx", "p-{shard}-{batch}.csv"):
            with self.subTest(name):
                kind = name.split(".")[1]
                batch = {"batch": {"max_rows": 300}} if "{batch}" in name else {}
                self.stage([self.numbers(), {"destination": kind, "path": f"out/{name}", **batch}])
                self.weir("commit", "plan")
                self.weir("copy", "out/" + name.format(shard="*", batch="*"), "back.jsonl")
                self.assertEqual([row["id"] for row in self.read_rows("back.jsonl")], list(range(2000)))

    def test_branches_merge_within_each_shard(self):
        source = self.numbers() | {"id": "all"}
        halves = [{"id": name, "from": "all", "transform": "filter", "where": f"id % 2 = {rest}"}
                  for rest, name in enumerate("ab")]
        self.stage([source, *halves, PARTS | {"from": ["a", "b"]}], shards=2)
        self.weir("commit", "plan")
        self.assertEqual([row["id"] for row in self.read_rows("out/part-00000.jsonl")],
                         [*range(0, 1000, 2), *range(1, 1000, 2)])
        merge = {"from": ["a", "b"], "id": "both", "transform": "filter", "where": "true"}
        self.plan([source, *halves, merge, PARTS, jsonl() | {"from": "both"}], status=2, says=["merges rows"])

    def test_each_writer_removes_the_files_of_the_last(self):
        self.reset()
        self.write("out/part-old.jsonl", "{}\n")
        self.write_job([self.numbers(), PARTS])
        self.again(4)
        self.again(2)
        self.assertEqual(self.visible(), ["part-00000.jsonl", "part-00001.jsonl", "part-old.jsonl"])
        self.weir("run", "job.json")
        self.assertEqual(self.visible(), ["part-00000.jsonl", "part-old.jsonl"])
        self.assertEqual(len(self.read_rows("out/part-00000.jsonl")), 2000)

    def test_partitions_get_a_file_from_each_shard_that_has_their_rows(self):
        key = {"transform": "derive", "columns": {"k": "case when id < 700 then 'a.b' else 'c' end"}}
        for path, whole, parts in [
                ("k={k}/p.jsonl", ["k=a.b/p.jsonl", "k=c/p.jsonl"],
                 ["k=a.b/p.shard-00000.jsonl", "k=c/p.shard-00000.jsonl", "k=c/p.shard-00001.jsonl"]),
                ("{k}.jsonl", ["a.b.jsonl", "c.jsonl"],
                 ["a.b.shard-00000.jsonl", "c.shard-00000.jsonl", "c.shard-00001.jsonl"]),
                ("{shard}/{k}.jsonl", ["00000/a.b.jsonl", "00000/c.jsonl"],
                 ["00000/a.b.jsonl", "00000/c.jsonl", "00001/c.jsonl"])]:
            with self.subTest(path):
                self.one_process([self.numbers(), key, partitioned(f"out/{path}")])
                rows = self.joined("**/*.jsonl")
                self.again(2)
                self.assertEqual((self.visible(), self.joined("**/*.jsonl")), (parts, rows))
                self.assert_nothing_hidden()
                self.weir("run", "job.json")
                self.assertEqual(self.visible(), whole)

    def test_what_a_set_cannot_do(self):
        self.plan([self.numbers(), PARTS | {"mode": "append"}], status=2, says=["nothing to append to"])
        self.stage([self.numbers(), jsonl("{shard}-{batch}")])
        self.write("out/00007-00001.jsonl", "{}\n")
        self.weir("commit", "plan", status=1, says=["00007-00001.jsonl", "earlier run"])
        self.assertEqual(self.visible(), ["00007-00001.jsonl"])

    def test_a_bad_row_publishes_nothing(self):
        self.plan([self.numbers(), {"transform": "validate", "where": "id <> 1999"}, PARTS], shards=2)
        self.weir("shard", "plan", 0)
        self.weir("shard", "plan", 1, status=1)
        self.weir("commit", "plan", status=1, says=["in/3.csv, line 501"])
        self.assertEqual(self.visible(), [])

    def test_declared_types_spare_the_plan_the_rows(self):
        """A row that is not CSV at all, far into a file, shows only in its shard."""
        source = self.numbers(files=2, rows=30_000) | {"types": {"id": "int", "n": "float"}}
        self.write("in/1.csv", self.read("in/1.csv") + '1,"open\n')
        said = self.plan([source, PARTS], shards=2, says=["every column"]).stderr
        self.assertEqual(said.count("\n"), 1, said)
        self.assertLess((self.dir / "plan/inputs").stat().st_size, 300)
        self.weir("shard", "plan", 0)
        self.weir("shard", "plan", 1, status=1, says=["line 30002"])


class Repeats(SetCase):
    def test_a_file_that_is_lost_is_written_again(self):
        expected = self.one_process([self.numbers(), PARTS])["part-00000.jsonl"]
        self.stage([self.numbers(), PARTS])
        next((self.dir / "out").glob(".weir-plan-*/.*")).write_text("{}\n")
        said = self.weir("commit", "plan", status=1, says=["removed or changed", "weir shard plan"]).stderr
        self.assertEqual(self.visible(), [])
        self.weir("shard", "plan", said.split("weir shard plan ")[1][0])
        self.weir("commit", "plan")
        self.assertEqual(self.joined("part-*"), expected)

    def test_attempts_at_once_after_a_kill_and_after_the_commit_leave_one_file(self):
        self.plan([self.numbers(), {"transform": "gate", "at": 700}, PARTS], shards=1)
        (self.dir / "gate").mkdir()
        killed, *others = [self.start("shard", "plan", 0) for _ in range(3)]
        self.wait_at_gate(3)
        killed.kill()
        self.open_gate()
        self.assertEqual([other.wait() for other in others], [0, 0])
        self.assertEqual(len(list((self.dir / "out").glob(".weir-plan-*/.*"))), 1)
        self.weir("commit", "plan")
        self.assertEqual(self.visible(), ["part-00000.jsonl"])
        self.assertEqual(len(self.read_rows("out/part-00000.jsonl")), 2000)
        self.assert_nothing_hidden()

    def test_a_commit_that_is_killed_is_finished_by_the_next(self):
        job = [self.numbers(), SOME_BAD, jsonl("{shard}-{batch}", batch={"max_rows": 400})]
        self.stage(job, *KEEP_REJECTS)
        for name in ("plan", "out"):
            shutil.copytree(self.dir / name, self.dir / "kept" / name)
        self.weir("commit", "plan")
        expected = self.outputs()

        def reset():
            for name in ("plan", "out"):
                shutil.rmtree(self.dir / name)
                shutil.copytree(self.dir / "kept" / name, self.dir / name)

        def outcome():
            published = len(self.visible())
            self.weir("commit", "plan")
            self.assert_outputs(expected)
            self.assertEqual(list((self.dir / "out").glob(".weir-plan-*")), [])
            return "new" if published > 0 else "old"

        kill_inside(self, ["commit", "plan"], reset, outcome,
                    Commit(first="rename *plan/staged/prepared", last="rename *plan/committed"))


class Tables(SetCase):
    def test_a_folder_of_tables_is_cut_by_table(self):
        for name, rows in (("a", 900), ("b", 500), ("c", 400), ("empty", 0)):
            self.write(f"in/{name}.csv", f"{name}\n" + "".join(f"{n}\n" for n in range(rows)) + "1,2\n" * (rows > 0))
        job = [{"id": "in", "source": "csv", "path": "in/*.csv", "tables": ["*"]},
               {"destination": "csv", "from": "in.*", "path": "out/{table}.csv"}]
        _, sizes = self.same(job, *KEEP_REJECTS, shards=2)
        self.assertLess(max(sizes), 2000)
        self.same([job[0], {"destination": "sqlite", "from": "in.*", "path": "out/shop.db"}], *KEEP_REJECTS)

    def test_the_outputs_of_a_transform_each_get_their_step(self):
        self.write("in.jsonl", "".join(f'{{"id": {n}, "tags": [{{"t": {n}}}, {{"t": 0}}]}}\n' for n in range(50)))
        route = {"id": "r", "transform": "route", "outputs": {"low": "id < 20", "high": "id >= 20"}}
        self.same([{"source": "jsonl", "path": "in.jsonl"}, route, jsonl("{table}") | {"from": "r.*"}])
