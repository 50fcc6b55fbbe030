"""A unittest case with a temporary folder in which to run the built program."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WEIR = Path(os.environ.get("WEIR", ROOT / "build/release/bin/weir"))


class WeirCase(unittest.TestCase):
    def setUp(self):
        self.dir = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="weir-test-")))

    def write(self, name, content):
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, name):
        return (self.dir / name).read_bytes().decode()

    def read_rows(self, name):
        """The objects of a JSON Lines file."""
        return [json.loads(line) for line in self.read(name).split("\n")[:-1]]

    def names(self):
        return sorted(os.listdir(self.dir))

    def weir(self, *arguments, status=0, says=(), env=None, stdin=""):
        """Run the program, and check its exit status and that standard error holds each of `says`."""
        done = subprocess.run([WEIR, *map(str, arguments)], cwd=self.dir, env=os.environ | (env or {}),
                              input=stdin, capture_output=True, text=True, errors="replace", timeout=300)
        self.assertEqual(done.returncode, status, done.stderr + done.stdout[-2000:])
        for words in says:
            self.assertIn(words, done.stderr)
        return done

    def job(self, job, *flags, **checks):
        """Run a job given as a dict, or as a list of steps."""
        self.write("job.json", json.dumps(job if isinstance(job, dict) else {"steps": job}))
        return self.weir("run", "job.json", *flags, **checks)

    def start(self, *arguments, **options):
        """Start the program, to be killed when the test ends."""
        process = self.enterContext(subprocess.Popen([WEIR, *map(str, arguments)], cwd=self.dir, **options))
        self.addCleanup(process.kill)
        return process


class ServerCase(WeirCase):
    """Starts a server for the class, by `make_server`, and runs the SQL in `emptying` before each test."""

    @classmethod
    def setUpClass(cls):
        cls.server = cls.enterClassContext(cls.make_server())

    def setUp(self):
        super().setUp()
        self.sql, self.url = self.server.sql, self.server.url()
        self.sql(self.emptying)
