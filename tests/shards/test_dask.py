"""weir-dask, on a real scheduler with two worker processes on loopback, and on its own local cluster."""

import json
import os
import signal
import subprocess
import time
import unittest

from shard_case import KEEP_REJECTS, ShardCase, jsonl, sqlite
from weir_case import WEIR

LAUNCHER = WEIR.with_name("weir-dask")
PYTHON = "/usr/bin/python3"
FLAGS = (*KEEP_REJECTS, "--report", "out/report.json")
LOOPBACK = ("--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard")


def setUpModule():
    probe = "import importlib.util, sys; sys.exit(not importlib.util.find_spec('distributed'))"
    if not os.path.exists(PYTHON) or subprocess.run([PYTHON, "-c", probe]).returncode:
        raise unittest.SkipTest("python3-distributed is not installed")


class Dask(ShardCase):
    def spawn(self, *words, **options):
        process = self.enterContext(subprocess.Popen(words, cwd=self.dir, env=os.environ
                                                     | {"TMPDIR": str(self.dir)}, **options))
        self.addCleanup(process.kill)
        return process

    def launch(self, *flags, shards=4):
        return self.spawn(LAUNCHER, "job.json", f"--shards={shards}", "--dir=plan", *flags,
                          stderr=subprocess.PIPE, text=True)

    def finish(self, launcher, status=0):
        said = launcher.communicate(timeout=300)[1]
        self.assertEqual(launcher.returncode, status, said)
        return said

    def start_cluster(self):
        """Gives the scheduler's address, and the workers."""
        def daemon(name, *words):
            return self.spawn(PYTHON, "-m", f"distributed.cli.dask_{name}", *LOOPBACK,
                              "--scheduler-file=scheduler.json",
                              *words, stderr=subprocess.DEVNULL)
        scheduler = daemon("scheduler", "--port=0")
        workers = [daemon("worker", "--nthreads=1", "--no-nanny") for _ in range(2)]
        while not ((self.dir / "scheduler.json").exists() and self.read("scheduler.json").endswith("}")):
            self.assertIsNone(scheduler.poll())
            time.sleep(0.05)
        return json.loads(self.read("scheduler.json"))["address"], workers

    def test_a_worker_and_then_a_shard_are_killed_in_mid_shard(self):
        job = [self.numbers(), {"transform": "gate", "at": 1250},
               {"transform": "validate", "where": "id % 300 <> 0"}, jsonl(), sqlite()]
        address, workers = self.start_cluster()
        expected = self.one_process(job, *FLAGS)
        self.reset()
        (self.dir / "gate").mkdir()
        launcher = self.launch("--scheduler", address, *FLAGS)

        [first] = self.wait_at_gate()
        self.assertIn(first[1], [worker.pid for worker in workers])
        for process in reversed(first):
            os.kill(process, signal.SIGKILL)
        [second] = set(self.wait_at_gate(2)) - {first}
        self.assertNotEqual(second[1], first[1])
        os.kill(second[0], signal.SIGKILL)
        self.wait_at_gate(3)
        self.open_gate()

        self.assertIn("4 of 4 shards staged", self.finish(launcher))
        self.assert_outputs(expected)

    def test_workers_write_the_files_of_a_set(self):
        job = [self.numbers(), jsonl("part-{shard}")]
        [whole] = self.one_process(job).values()
        self.reset()
        self.finish(self.launch("--scheduler", self.start_cluster()[0]))
        parts = self.outputs()
        self.assertEqual((len(parts), b"".join(parts.values())), (4, whole))

    def test_a_local_cluster_goes_on_from_where_it_stopped(self):
        job = {"params": {"below": 0},
               "steps": [self.numbers(), {"transform": "filter", "where": "id < :below"}, jsonl()]}
        expected = self.one_process(job, "-p", "below=1700")
        self.plan(job, "-p", "below=1700", shards=4)
        self.weir("shard", "plan", 2)
        self.assertIn("another --shards and other parameters", self.finish(self.launch(shards=5), status=2))
        said = self.finish(self.launch("-p", "below=1700"))
        self.assertEqual([line for line in said.splitlines() if "shards staged" not in line],
                         ["note: shard 2 is staged already"])
        self.assert_outputs(expected)

    def test_it_finds_the_python_that_has_dask(self):
        """The first on the PATH sees no installed package, and the second is an environment of its own."""
        self.write("bare/python3", f'#!/bin/sh\nexec {PYTHON} -S "$@"\n')
        self.write("full/python3", f'#!/bin/sh\necho "$1" >> {self.dir}/ran\nexec {PYTHON} "$@"\n')
        for name in ("bare", "full"):
            (self.dir / name / "python3").chmod(0o755)
        done = subprocess.run([LAUNCHER, "--help"], env={"PATH": f"{self.dir}/bare:{self.dir}/full"},
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("--shards", done.stdout)
        self.assertEqual(self.read("ran").splitlines()[-1], str(LAUNCHER.resolve()))

    def test_messages_and_statuses_are_passed_on(self):
        self.write_job([self.numbers(), {"transform": "dedupe", "key": ["id"]}, jsonl()])
        self.assertIn('"dedupe" is stateful', self.finish(self.launch(), status=2))

        self.write_job([self.numbers(), {"transform": "validate", "where": "id not in (700, 1700)"}, jsonl()])
        said = self.finish(self.launch("--quiet", "--report=report.json"), status=1)
        self.assertEqual(said, self.weir("run", "job.json", status=1).stderr)
        self.assertIn("in/1.csv, line 202", self.read("report.json"))
        self.assertNotIn("out", self.names())
