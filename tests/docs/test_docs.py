"""Runs README.md and each page of docs/ from top to bottom, in an empty folder that has a copy of examples/.

    ```console            `$ command` lines, each followed by all that it prints; `...` matches anything.
                          Variables and the folder carry over. A command may fail only if its error is shown.
    ```ANY title="FILE"   Is written to FILE. One under examples/ must be what the repository has.
    ```ANY from="FILE"    Must be lines of that file in the repository, whatever their indentation.
    ```jsonc wrong=""     A job with mistakes on purpose, which the JSON Schema needn't accept.
    ```sh                 Is not run: it is for installing, and for clusters.

servers.py has the PostgreSQL and HTTP servers that a page may use. To run one page:

    PYTHONPATH=tests/support python3 tests/docs/test_docs.py -k tutorial
"""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import servers
from page import Page
from weir_case import ROOT, WEIR, WeirCase

PAGES = sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/**/*.md")])


class Shell:
    """Runs commands one by one as if in the same bash."""

    def __init__(self, folder, state, variables):
        self.folder, self.state, self.variables, self.status = folder, state, variables, 0
        state.touch()

    def run(self, command):
        state = shlex.quote(str(self.state))
        script = (f"source {state}\n(exit {self.status})\n{command}\n"
                  f"status=$?; {{ export -p; printf 'cd %q\\n' \"$PWD\"; }} > {state}; exit $status")
        done = subprocess.run(["bash", "-c", script], cwd=self.folder, env=self.variables, timeout=300,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              encoding="utf-8", errors="replace")
        self.status = done.returncode
        return done.stdout


def squeezed(text):
    return "\n".join(line.strip() for line in text.strip().split("\n"))


class Docs(WeirCase):
    def run_page(self, path):
        page = Page(path.read_text())
        commands = "\n".join(command.text for block in page.blocks if block.language == "console"
                             for command in block.commands())
        used = commands + "".join(block.text for block in page.blocks if block.language.startswith("json"))
        if re.search(r'\.parquet\b|"parquet"', used) and "parquet" not in self.weir("plugins").stdout:
            self.skipTest("this build has no Parquet")
        if "duckdb" in used and "duckdb" not in self.weir("plugins").stdout:
            self.skipTest("this build has no DuckDB")
        shutil.copytree(ROOT / "examples", self.dir / "examples")
        shell = self.shell(with_postgres=re.search(r"postgres(ql)?://|\bpsql\b", used))
        for block in page.blocks:
            place = f"{path.relative_to(ROOT)}:{block.line}"
            title = block.attributes.get("title")
            if title and title.startswith("examples/"):
                self.assertEqual(block.text, self.read(title), place)
            elif title:
                self.write(title, block.text)
            if source := block.attributes.get("from"):
                self.assertTrue(squeezed(block.text) in squeezed((ROOT / source).read_text()),
                                f"{place}: {source} doesn't have these lines")
            if block.language == "console":
                for command in block.commands():
                    self.run_command(shell, command, f"{path.relative_to(ROOT)}:{command.line}")

    def shell(self, with_postgres):
        home = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="weir-home-")))
        variables = {name: value for name, value in os.environ.items()
                     if not re.match("PG|WEIR_PLUGIN_PATH|INSERT_MAX_SIZE|COLUMNS", name)}
        variables |= {"LC_ALL": "C.UTF-8", "XDG_DATA_HOME": str(home / ".local/share")}
        variables |= self.enterContext(servers.receiver(self.dir / "received"))
        if with_postgres:
            variables |= self.enterContext(servers.postgres())
        variables |= {"HOME": str(home), "PATH": f"{WEIR.parent}:{variables['PATH']}"}
        return Shell(self.dir, home / "state", variables)

    def run_command(self, shell, command, place):
        output = shell.run(command.text)
        shown = f"\n{place}\n$ {command.text}\n{output}"
        self.assertTrue(command.matches(output), f"{shown}but the page has\n{command.expected}")
        if shell.status:
            self.assertRegex(command.expected, r"(?i)error|fail", f"{shown}exits with {shell.status}")


for each in PAGES:
    setattr(Docs, "test_" + re.sub(r"\W", "_", str(each.relative_to(ROOT).with_suffix(""))),
            lambda self, path=each: self.run_page(path))

if __name__ == "__main__":
    unittest.main()
