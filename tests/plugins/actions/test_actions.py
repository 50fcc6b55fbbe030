"""The actions log and exec."""

import json
import signal
import subprocess
import sys

from weir_case import WeirCase

ONE_ROW = [{"source": "rows", "rows": [{"a": 1}]}, {"destination": "jsonl", "path": "-"}]


def before(*command):
    return {"before": [{"action": "exec", "command": command}], "steps": ONE_ROW}


class Actions(WeirCase):
    def test_log_is_a_note(self):
        job = {"steps": ONE_ROW, "after": [{"action": "log", "message": "${steps.rows.rows_out} read"}]}
        self.assertEqual(self.job(job, says=["1 read"]).stdout, '{"a":1}\n')
        self.assertEqual(self.job(job, "--quiet").stderr, "")

    def test_no_shell_sees_the_arguments_and_output_stays_out_of_the_rows(self):
        done = self.job(before("echo", "$HOME; touch made *"), says=["$HOME; touch made *"])
        self.assertEqual(done.stdout, '{"a":1}\n')
        self.assertEqual(self.names(), ["job.json"])

    def test_the_program_takes_no_rows_from_standard_input(self):
        job = before("cat") | {"steps": [{"source": "jsonl", "path": "-"}, ONE_ROW[1]]}
        self.assertEqual(self.job(job, stdin='{"b":2}\n').stdout, '{"b":2}\n')

    def test_failures_give_their_cause(self):
        self.job(before("sh", "-c", "exit 7"), status=1, says=["status 7"])
        self.job(before("no-such-program"), status=1, says=["no-such-program", "No such file"])
        self.job(before("echo hello"), status=1, says=["no shell"])
        self.job(before(), status=2, says=["no program"])

    def test_signals_have_their_default_effect(self):
        self.job(before("sh", "-c", "kill -PIPE $$"), status=1, says=[f"signal {signal.SIGPIPE:d}"])

    def test_cancelling_ends_the_program_and_its_children(self):
        stubborn = ("import signal, time; signal.signal(signal.SIGTERM, signal.SIG_IGN); "
                    "print('waiting', flush=True); time.sleep(200)")
        self.write("job.json", json.dumps(before("sh", "-c", '"$0" -c "$1"; true', sys.executable, stubborn)))
        process = self.start("run", "job.json", stderr=subprocess.PIPE, text=True)
        self.assertEqual(process.stderr.readline(), "waiting\n")
        process.send_signal(signal.SIGINT)
        # The pipe closes only when every process that holds it has gone.
        process.communicate(timeout=60)
        self.assertIn(process.returncode, (128 + signal.SIGINT, -signal.SIGINT))
