"""The order of a run, its exit statuses, signals and endless input."""

import json
import signal
import subprocess
import time

from weir_case import WeirCase

ONE_ROW = {"id": "in", "source": "rows", "rows": [{"a": 1}]}
FROM_PIPE = {"source": "jsonl", "path": "-"}
OUT = {"destination": "jsonl", "path": "out.jsonl"}


def touch(name):
    return [{"action": "exec", "command": ["touch", name]}]


class LifeCycle(WeirCase):
    def wait_for(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def start_job(self, job, *flags):
        self.write("job.json", json.dumps(job))
        return self.start("run", "job.json", *flags, stdin=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0)

    def test_wrong_flags_name_the_nearest(self):
        self.weir("copy", "a.csv", "b.csv", "--thread", "2", status=2, says=['"--threads"'])
        self.weir("copy", "a.csv", "b.csv", "--threads", "0", status=2, says=["--threads"])
        self.weir("copy", "a.csv", "b.jsnol", status=2, says=['".jsonl"', "--to"])
        self.weir("copy", "a.csv", "b.csv", "-i", "delimeter=;", status=2, says=['"delimiter"'])
        self.weir("cpy", status=2, says=['"copy"'])

    def test_actions_get_counts_and_errors(self):
        self.job({"steps": [ONE_ROW, OUT], "after": [{"action": "log", "message": "${steps.in.rows_out} row"}]},
                 says=["1 row"])
        self.job({"steps": [{"source": "csv", "path": "absent.csv"}, OUT], "after": touch("done"),
                  "on_error": [{"action": "log", "message": "told: ${error}"}]}, status=1, says=["told: absent.csv"])
        self.assertNotIn("done", self.names())

    def test_a_failure_after_the_commit_is_reported_as_such(self):
        self.job({"steps": [ONE_ROW, OUT], "after": [{"action": "exec", "command": ["false"]}]},
                 "--report", "report.json", status=3, says=['"jsonl" had committed'])
        report = json.loads(self.read("report.json"))
        self.assertEqual((report["status"], report["steps"][1]["committed"]), ("failed", True))

    def test_a_failure_between_two_commits_says_which_went_through(self):
        job = {"steps": [FROM_PIPE | {"infer": 1}, OUT, {"destination": "sqlite", "path": "out.db", "table": "t"}]}
        run = self.start_job(job, "--report", "report.json")
        run.stdin.write(b'{"a": 1}\n' * 200_000)
        self.wait_for(lambda: "out.db" in self.names())
        (self.dir / "out.jsonl").mkdir()
        run.stdin.close()
        self.assertEqual(run.wait(), 3)
        steps = json.loads(self.read("report.json"))["steps"]
        self.assertEqual([step["committed"] for step in steps[1:]], [False, True])

    def test_a_signal_takes_everything_back(self):
        self.write("out.jsonl", "old\n")
        for number in (signal.SIGINT, signal.SIGTERM):
            run = self.start_job({"steps": [FROM_PIPE, OUT], "on_error": touch(f"told-{number}")})
            run.stdin.write(b'{"a": 1}\n' * 500_000)
            run.send_signal(number)
            self.assertEqual(run.wait(30), 128 + number)
        self.assertEqual(self.names(), ["job.json", "out.jsonl", "told-15", "told-2"])
        self.assertEqual(self.read("out.jsonl"), "old\n")

    def test_a_limit_ends_a_run_whose_pipe_stays_open(self):
        run = self.start_job({"steps": [FROM_PIPE, {"transform": "limit", "rows": 1}, OUT], "commit": {"seconds": 60}})
        run.stdin.write(b'{"a": 1}\n')
        self.assertEqual(run.wait(30), 0)
        self.assertEqual(self.read_rows("out.jsonl"), [{"a": 1}])

    def test_endless_input_replaces_a_file_and_then_adds_to_it(self):
        self.write("out.csv", "old\n")
        run = self.start_job({"commit": {"seconds": 0.05}, "steps": [
            FROM_PIPE, {"destination": "csv", "path": "out.csv"}, {"destination": "json", "path": "{batch}.json"}]})
        for line, expected in ((b'{"a": 1}\n', "a\n1\n"), (b'{"a": 2}\n', "a\n1\n2\n")):
            run.stdin.write(line)
            self.wait_for(lambda: self.read("out.csv") == expected)
        run.stdin.write(b'{"a": "three"}\n')
        self.assertEqual(run.wait(30), 3)
        self.assertIn(b"line 3", run.stderr.read())
        self.assertEqual(self.names(), ["00001.json", "00002.json", "job.json", "out.csv"])
        self.assertEqual(json.loads(self.read("00002.json")), [{"a": 2}])

    def test_endless_input_needs_a_format_that_can_grow(self):
        self.job({"commit": {"rows": 1}, "steps": [ONE_ROW, {"destination": "json", "path": "out.json"}]},
                 status=2, says=["{batch}"])
