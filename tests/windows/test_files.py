"""Names, replacement and pipes, where Windows has rules of its own."""

import fnmatch
import gzip
import os
import signal
import subprocess
import time
from pathlib import Path

from weir_case import WEIR
from wine_case import ODD, ROWS, WineCase, windows_path

# Bytes that a stream in text mode would change, or stop at.
AWKWARD = b'a,b\n"cr lf\r\n",ctrl-z \x1a\n"lf\n",nul \x00\n' + ROWS.encode()[4:]


class Names(WineCase):
    def found(self, pattern):
        self.weir("copy", pattern, "../found.jsonl", "--from", "files")
        return [row["path"] for row in self.read_rows("../found.jsonl")]

    def test_globs_agree_with_python_s_but_for_case(self):
        names = sorted(["a.csv", "B.CSV", "ab.csv", "a]b.csv", "É.csv", "🦆.csv", "a-.csv", "aXbXc.txt"])
        for name in names + [".hidden.csv"]:
            self.write(name, "")
        for pattern in ("*", "*.csv", "?.csv", "[a-b].*", "[!a]*", "a[]-]*", "é*", "a*x*c*", "*b*.cs?"):
            expected = [name for name in names if fnmatch.fnmatchcase(name.upper(), pattern.upper())]
            self.assertEqual(self.found(pattern), expected, pattern)

    def test_drives_backslashes_and_any_depth(self):
        self.write("in/deep/a.csv", "")
        (self.dir / "in/deep/loop").symlink_to("..")
        self.assertEqual(self.found("in/**/*.csv"), ["in\\deep\\a.csv"])
        self.assertEqual(self.found(windows_path(self.dir / "in/*/a.csv")),
                         [windows_path(self.dir / "in/deep/a.csv")])

    def test_a_network_share(self):
        share = Path(os.environ["WINEPREFIX"], "dosdevices/unc/server/share")
        share.parent.mkdir(parents=True, exist_ok=True)
        share.symlink_to(self.dir)
        self.addCleanup(share.unlink)
        self.write("in.csv", "n\n1\n")
        self.weir("copy", r"\\server\share\*.csv", r"\\server\share\new\out.db", "-o", "table=t")
        self.weir("copy", r"\\server\share\new\out.db", r"\\server\share\new\out.csv", "-i", "table=t")
        self.assertEqual(self.read("new/out.csv"), "n\n1\n")

    def test_names_that_differ_in_case_are_one_file(self):
        self.write("in.csv", "n\n1\n")
        source = {"source": "csv", "path": "in.csv"}
        self.job([source, *({"destination": "csv", "path": path} for path in ("été.csv", ".\\ÉTÉ.CSV"))],
                 status=2, says=["both write"])
        self.weir("copy", "in.csv", "Part-{batch}.csv")
        self.weir("copy", "in.csv", "part-{batch}.csv", status=1, says=["earlier run"])
        self.job([source, *[{"destination": "csv", "path": "nul"}] * 2])
        self.assertEqual(self.names(), ["Part-00001.csv", "in.csv", "job.json"])

    def test_encodings(self):
        for encoding in ("utf-16", "windows-1252"):
            self.write("in.csv.gz", gzip.compress(ROWS.encode(encoding)))
            self.weir("copy", "in.csv.gz", "out.csv.zst", "-i", f"encoding={encoding}")
            self.assertEqual(self.weir("copy", "out.csv.zst", "-", "--to", "csv").stdout, ROWS)
        self.write("in.csv", b"a\nb\n\x81\n")
        self.weir("copy", "in.csv", "out.csv", "-i", "encoding=windows-1252", status=1,
                  says=["line 3", r"\x81"])


class Replacing(WineCase):
    def setUp(self):
        super().setUp()
        self.write("in.csv", ROWS)
        self.write("old.csv", "a,b\n0,old\n")

    def assert_unchanged(self):
        self.assertEqual((self.names(), self.read("old.csv")), (["in.csv", "old.csv"], "a,b\n0,old\n"))

    def start_and_stall(self):
        """Start a run that has staged old.csv and waits for its standard output to be read."""
        self.write("../stall.json", """{"steps": [{"source": "csv", "path": "in.csv"},
            {"destination": "csv", "path": "old.csv"}, {"destination": "jsonl", "path": "-"}]}""")
        run = self.start("run", "../stall.json", stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        run.stdout.readline()
        return run

    def test_a_file_is_replaced_in_one_step_at_the_end(self):
        os.link(self.dir / "old.csv", self.dir / "../first.csv")
        run = self.start_and_stall()
        self.assertEqual(self.read("old.csv"), "a,b\n0,old\n")
        run.communicate()
        self.assertEqual((run.returncode, self.names()), (0, ["in.csv", "old.csv"]))
        self.assertEqual(self.read("old.csv"), ROWS)
        self.assertEqual(self.read("../first.csv"), "a,b\n0,old\n")

    def test_appending_and_replacing_the_input(self):
        self.weir("copy", "in.csv", "old.csv", "-o", "mode=append")
        self.assertEqual(self.read("old.csv"), "a,b\n0,old\n" + ROWS[4:])
        self.weir("copy", "in.csv", "in.csv", "--where", "a < 1")
        self.assertEqual(self.read("in.csv"), "a,b\n0,é0\n")

    def test_a_failed_run_changes_nothing(self):
        self.write("in.csv", ROWS + "1,2,3\n")
        for target in (["old.csv"], ["old.csv", "-o", "mode=append"], [f"new/{ODD}/out.csv"]):
            self.weir("copy", "in.csv", *target, status=1, says=["line 50002"])
        self.assert_unchanged()

    def test_a_file_that_is_open_elsewhere_is_refused_before_any_row(self):
        self.start_neighbour("hold", "old.csv").stdout.readline()
        self.weir("copy", "in.csv", "old.csv", status=1, says=["old.csv: it is in use", "close it"])
        self.assert_unchanged()

    def test_ctrl_c_takes_everything_back(self):
        run = self.start("copy", "-", "old.csv", "--from", "csv", stdin=subprocess.PIPE,
                         stderr=subprocess.DEVNULL)
        run.stdin.write(ROWS.encode())
        run.stdin.flush()
        run.send_signal(signal.SIGINT)  # Wine makes Ctrl+C of it.
        while run.poll() is None:
            try:
                os.write(run.stdin.fileno(), b"1,more\n")
            except BrokenPipeError:
                time.sleep(0.01)
        self.assertEqual(run.returncode, 130)
        self.assert_unchanged()

    def test_the_next_run_clears_up_after_a_killed_one_but_not_after_a_live_one(self):
        run = self.start_and_stall()
        staging = self.names()
        self.assertEqual(len(staging), 3)
        self.weir("copy", "in.csv", "old.csv")
        self.assertEqual(self.names(), staging)
        run.kill()
        run.wait()
        self.weir("copy", "in.csv", "old.csv")
        self.assertEqual(self.names(), ["in.csv", "old.csv"])


class Pipes(WineCase):
    COPY = ("copy", "-", "-", "--from", "csv", "--to", "csv")

    def test_bytes_pass_unchanged(self):
        self.assertEqual(self.start_in_pipes(*self.COPY).communicate(AWKWARD)[0], AWKWARD)

    def test_bytes_pass_unchanged_between_redirected_files(self):
        self.write("in", AWKWARD)
        with open(self.dir / "in") as source, open(self.dir / "out", "w") as sink:
            subprocess.run([WEIR, *self.COPY], stdin=source, stdout=sink, check=True)
        self.assertEqual((self.dir / "out").read_bytes(), AWKWARD)

    def test_endless_input_is_handed_on_while_the_pipe_is_idle(self):
        self.write("job.json", """{"commit": {"seconds": 0.05}, "steps": [
            {"source": "jsonl", "path": "-", "types": {"n": "int"}},
            {"destination": "jsonl", "path": "-"}]}""")
        run = self.start_in_pipes("run", "job.json")
        for line in (b'{"n":1}\n', b'{"n":2}\n'):
            run.stdin.write(line)
            run.stdin.flush()
            self.assertEqual(run.stdout.readline(), line)
        self.assertEqual((run.communicate()[0], run.returncode), (b"", 0))

    def test_a_reader_that_leaves_ends_the_run_quietly(self):
        self.write("in.csv", ROWS)
        run = self.start_in_pipes("copy", "in.csv", "-", "--to", "jsonl")
        run.stdout.readline()
        run.stdout.close()
        self.assertEqual(run.wait(), 141)
