"""What can't run in shards, or no longer fits its plan, is refused by name, and no destination changes."""

import json
import os
import random
import shutil

from shard_case import ShardCase, jsonl, sqlite


class Planning(ShardCase):
    def refused(self, job, *flags, says, **checks):
        done = self.plan(job, *flags, status=2, says=says, **checks)
        self.assertNotIn("plan", self.names())
        self.assertEqual(self.outputs(), {})
        return done

    def test_every_step_that_cannot_take_part_is_named_before_any_action(self):
        steps = [self.numbers(), {"source": "csv", "id": "piped", "path": "-"},
                 {"source": "sqlite", "id": "old", "path": "old.db", "table": "t"},
                 {"transform": "dedupe", "key": ["id"]}, {"transform": "limit", "rows": 1},
                 {"transform": "sql", "query": "select 1"},
                 {"transform": "lua", "script": "function process(r) end"},
                 {"destination": "http", "url": "http://127.0.0.1/never"},
                 {"destination": "csv", "path": "-"}]
        done = self.refused({"steps": steps, "commit": {"rows": 5},
                             "before": [{"action": "log", "message": "started"}]},
                            says=['"piped"', "standard input", '"old"', '"dedupe" is stateful', '"limit"',
                                  '"sql"',
                                  '"lua"', '"http"', "standard output", '"commit"'])
        self.assertNotIn("note: started", done.stderr)

    def test_a_named_pipe(self):
        os.mkfifo(self.dir / "feed.csv")
        self.refused([{"source": "csv", "path": "feed.csv"}, jsonl()], says=['"feed.csv" is a pipe'])

    def test_secrets(self):
        def job(url, **params):
            return {"params": params,
                    "steps": [self.numbers(), {"destination": "postgres", "url": url, "table": "t"}]}
        url = "postgresql://me:%s@localhost/shop"
        for case, flags in ((job(url % "hunter2"), ()),
                            (job(url % "${word}", word=None), ("-p", "word=hunter2")),
                            (job(url % "${word}", word="hunter2"), ()),
                            (job("${to}", to=None), ("-p", "to=" + url % "hunter2")),
                            (job(url % "", unused=url % "hunter2"), ()),
                            (job("dbname=shop password=hunter2"), ())):
            with self.subTest(case):
                self.assertNotIn("hunter2", self.refused(case, *flags, says=["secret", "${env.NAME}"]).stderr)
        self.write("job.json", f"// {url % 'hunter2'}\n" + json.dumps(job(url % "")))
        self.weir("plan", "job.json", "--shards", 1, "--dir", "plan", status=2, says=["line 1", "secret"])

        for case in (job(url % "${env.WORD}"), job(url % "${word}", word="${env.WORD}")):
            self.plan(case, shards=1, env={"WORD": "hunter2"})
            self.weir("shard", "plan", 0, status=2, says=["WORD"])
            self.weir("shard", "plan", 0, env={"WORD": "hunter2"})
            for path in (self.dir / "plan").rglob("*"):
                self.assertFalse(path.is_file() and b"hunter2" in path.read_bytes(), path)

    def test_the_command_line(self):
        self.plan([self.numbers(), jsonl()])
        for words, says in ((("plan", "job.json", "--dir", "new"), "--shards"),
                            (("plan", "job.json", "--shards", 2), "--dir"),
                            (("plan", "job.json", "--shards", 0, "--dir", "new"), "from 1"),
                            (("plan", "job.json", "--shards", 10**9, "--dir", "new"), "at most"),
                            (("plan", "job.json", "--shards", 2, "--dir", "plan"), "holds a plan"),
                            (("plan", "job.json", "--shards", 2, "--dir", "in"), "not an empty folder"),
                            (("shard", "plan", 3), "no shard 3"), (("shard", "plan", "x"), '"x"'),
                            (("commit", "in"), "no plan")):
            self.weir(*words, status=2, says=[says])

    def test_a_failed_plan_writes_the_report(self):
        self.plan([{"source": "csv", "path": "absent.csv"}, jsonl()], "--report", "out/report.json", status=1)
        self.assertIn("absent.csv", self.outputs()["report.json"]["error"])
        self.assertNotIn("plan", self.names())


class Afterwards(ShardCase):
    def setUp(self):
        super().setUp()
        self.steps = [self.numbers(), jsonl(), sqlite()]

    def refused(self, *words, says):
        self.weir(*words, status=1, says=says)
        self.assertEqual(self.outputs(), {})

    def test_a_changed_input(self):
        self.plan(self.steps)
        os.utime(self.dir / "in/0.csv", (5, 5))
        self.write("in/1.csv", "id,n\n")
        (self.dir / "in/3.csv").unlink()
        self.refused("shard", "plan", 0, says=["in/0.csv", "in/1.csv", "in/3.csv", "changed since the plan"])

    def test_an_input_that_changes_during_a_shard(self):
        self.plan([self.numbers(), {"transform": "gate", "at": 3}, jsonl()])
        (self.dir / "gate").mkdir()
        with open(self.dir / "errors", "w") as errors:
            shard = self.start("shard", "plan", 0, stderr=errors)
        self.wait_at_gate()
        self.write("in/0.csv", "id,n\n")
        self.open_gate()
        self.assertEqual(shard.wait(), 1)
        self.assertIn("in/0.csv: the file has changed", self.read("errors"))
        self.assertEqual(os.listdir(self.dir / "plan/staged"), [])

    def test_each_missing_shard(self):
        self.plan(self.steps, shards=4)
        self.weir("shard", "plan", 1)
        self.refused("commit", "plan", says=["shard 0, shard 2, shard 3 have not"])

    def test_a_damaged_shard_is_refused_and_can_be_staged_again(self):
        expected = self.one_process(self.steps)
        self.stage(self.steps)
        foreign = (self.dir / "plan/staged/shard-1").read_bytes()
        self.stage(self.steps)
        sound = (self.dir / "plan/staged/shard-1").read_bytes()
        places = [*range(0, 16, 4), *random.Random(1).sample(range(len(sound)), 8), len(sound) - 12,
                  len(sound) - 1]
        for damaged in (b"", sound[:-1], sound + b"\0", foreign,
                        (self.dir / "plan/staged/shard-0").read_bytes(),
                        *(sound[:at] + bytes([sound[at] ^ 1]) + sound[at + 1:] for at in places)):
            self.write("plan/staged/shard-1", damaged)
            self.refused("commit", "plan", says=["shard 1 is damaged", "weir shard plan 1"])
        self.weir("shard", "plan", 1)
        self.weir("commit", "plan")
        self.assert_outputs(expected)

    def test_another_build_or_an_altered_plan(self):
        self.stage(self.steps)
        plan = json.loads(self.read("plan/plan.json"))
        for change, says in (({"format": 3}, "newer weir"),
                             ({"plugins": plan["plugins"] | {"csv": "0.0.1"}}, '"0.0.1" of the plugin "csv"'),
                             ({"plugins": plan["plugins"] | {"acme": "1"}}, 'plugin "acme"'),
                             ({"plugins": {}}, "hides"),
                             ({"shards": 2}, "damaged"), ({"id": 7}, "damaged"),
                             ({"job_checksum": 1}, "job has changed"),
                             ({"directory": str(self.dir / "absent")}, "absent")):
            self.write("plan/plan.json", json.dumps(plan | change))
            self.refused("shard", "plan", 0, says=[says])
            self.refused("commit", "plan", says=[says])

    def test_an_environment_that_gives_other_columns(self):
        self.plan([self.numbers(), {"transform": "select", "columns": ["${env.COLUMN}"]}, jsonl()],
                  env={"COLUMN": "id"})
        self.weir("shard", "plan", 0, env={"COLUMN": "n"}, status=1, says=["other columns", "environment"])

    def test_a_source_whose_columns_depend_on_its_files(self):
        self.plan([{"source": "lines", "path": "in/*", "named": True}, jsonl()])
        self.refused("shard", "plan", 2, says=["other columns", '"lines"'])

    def test_batches_left_by_another_run_are_not_taken_for_ours(self):
        self.stage([self.numbers(), jsonl("{batch}")])
        self.write("out/00007.jsonl", "theirs")
        for _ in range(2):
            self.weir("commit", "plan", status=1, says=["00007.jsonl"])
        shutil.rmtree(self.dir / "out")
        self.weir("commit", "plan")
