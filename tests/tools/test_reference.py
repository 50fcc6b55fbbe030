"""What `weir reference` makes, judged by jsonschema, man and bash. WEIR_UPDATE_DOCS=1 rewrites the pages."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import jsonschema

from weir_case import ROOT, WEIR, WeirCase

sys.path.append(str(ROOT / "tests/docs"))
from page import Page  # noqa: E402

STRANGERS = Path(os.environ["FAULTY"]).parent
SOURCE = {"source": "rows", "rows": [{"n": 1}]}
FILE = {"destination": "csv", "path": "out.csv"}


def parse_job(text):
    """JSON with comments and trailing commas."""
    for extra in (r"//[^\n]*|/\*.*?\*/", r",(?=\s*[]}])"):
        text = re.sub(rf'("(?:\\.|[^"\\])*")|{extra}', lambda found: found[1] or "", text, flags=re.DOTALL)
    return json.loads(text)


class ReferenceCase(WeirCase):
    def commands(self):
        names = re.findall(r"(?m)^  ([a-z]+(?: [a-z]+)?) ", self.weir("--help").stdout)
        self.assertIn("plugin verify", names)
        return names

    def flags(self, command):
        return re.findall(r"(?m)^  (?:-\w, )?(--[\w-]+)", self.weir(*command.split(), "--help").stdout)

    def need_every_plugin(self):
        for name in ("parquet", "duckdb"):
            if name not in self.weir("plugins").stdout:
                self.skipTest(f"this build has no {name}")


class Pages(ReferenceCase):
    def assert_fresh(self, name):
        path, made = ROOT / f"docs/reference/{name}.md", self.weir("reference", name).stdout
        if os.environ.get("WEIR_UPDATE_DOCS"):
            path.write_text(made)
        self.assertEqual(path.read_text(), made, f"{path} is stale: run the tests with WEIR_UPDATE_DOCS=1")

    def test_components_are_fresh(self):
        self.need_every_plugin()
        self.assert_fresh("components")

    def test_commands_are_fresh(self):
        self.assert_fresh("commands")

    def test_a_strangers_component_is_there(self):
        self.assertIn("### negate transform", self.weir("reference", "components", "--plugin-dir", STRANGERS).stdout)

    def test_an_unknown_page_gets_the_nearest(self):
        self.weir("reference", "job_schema", status=2, says=['did you mean "job-schema"'])

    def test_man_shows_every_flag_and_example(self):
        self.write("weir.1", self.weir("reference", "man").stdout)
        shown = subprocess.run(["man", "--warnings", "-l", self.dir / "weir.1"], capture_output=True, text=True,
                               env=os.environ | {"MANWIDTH": "200", "LC_ALL": "C.UTF-8"}, check=True)
        self.assertEqual(shown.stderr, "")
        for command in self.commands():
            examples = self.weir(*command.split(), "--help").stdout.split("Examples:\n")[1].splitlines()
            self.assertTrue(examples)
            for words in self.flags(command) + examples:
                self.assertIn(words.strip(), shown.stdout)


class Completion(ReferenceCase):
    def complete(self, *words):
        script = ('source <("$1" reference bash); COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _weir; '
                  'echo "${COMPREPLY[@]}"')
        return subprocess.check_output(["bash", "-c", script, "bash", WEIR, *words], text=True).split()

    def test_every_command_and_flag(self):
        self.assertEqual(set(self.complete("")), {name.split()[0] for name in self.commands()})
        for command in self.commands():
            self.assertEqual(self.complete(*command.split(), "--"), self.flags(command))

    def test_values(self):
        for words, offered in [(["plugin", ""], ["new", "verify"]), (["graph", "x", "--format", "d"], ["dot"]),
                               (["copy", "--from", "js"], ["json", "jsonl"]), (["copy", "--to", "x"], ["xlsx"]),
                               (["plugins", "expl"], ["explode"]), (["reference", "j"], ["job-schema"]),
                               (["run", ""], []), (["nonsense", ""], [])]:
            self.assertEqual(self.complete(*words), offered, words)


class JobSchema(ReferenceCase):
    def validator(self, *flags):
        schema = json.loads(self.weir("reference", "job-schema", *flags).stdout)
        jsonschema.Draft7Validator.check_schema(schema)
        return jsonschema.Draft7Validator(schema)

    def test_every_job_in_the_manual(self):
        self.need_every_plugin()
        texts = [path.read_text() for path in ROOT.glob("examples/*.json")]
        for path in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]:
            texts += [block.text for block in Page(path.read_text()).blocks if block.language.startswith("json")
                      and '"steps"' in block.text and '"rows_out"' not in block.text
                      and "wrong" not in block.attributes]
        self.assertGreater(len(texts), 20)
        validator = self.validator()
        for text in texts:
            with self.subTest(text):
                validator.validate(parse_job(text))

    def test_every_components_example(self):
        validator = self.validator()
        for component in json.loads(self.weir("plugins", "--json").stdout)["components"]:
            if component["kind"] == "file_system":
                validator.validate({"steps": [{"source": "csv", "path": "a",
                                               "storage": json.loads(component["example"])}]})
                continue
            usage = {component["kind"]: component["name"]} | json.loads(component["example"])
            is_action = component["kind"] == "action"
            validator.validate({"steps": [SOURCE], "after": [usage]} if is_action else {"steps": [usage]})

    def test_an_option_by_column(self):
        validator = self.validator()
        for value, is_valid in [(",", True), ({"price": ","}, True), ({"price": ";"}, False), ([","], False)]:
            step = {"source": "csv", "path": "in.csv", "decimal": value, "null": {"a": ["-"], "b": "NA"}}
            self.assertEqual(validator.is_valid({"steps": [step]}), is_valid, value)

    def test_it_agrees_with_check(self):
        validator = self.validator("--plugin-dir", STRANGERS)
        right = [FILE | {"batch": {"max_size": "1.2 KiB", "max_rows": "${n}"}}, FILE | {"header": None},
                 {"transform": "select", "columns": "n"}, {"transform": "limit", "rows": "${n}"},
                 {"transform": "faulty/negate", "column": "n", "host": {"concurrency": 1}, "from": ["rows"]}]
        wrong = [FILE | {"pth": "x"}, FILE | {"mode": "add"}, FILE | {"header": "yes"}, {"destination": "csv"},
                 FILE | {"batch": {"max_size": "big"}}, FILE | {"batch": {"size": 1}}, FILE | {"with": {}},
                 {"destination": "cvs", "path": "x"}, {"transform": "limit", "rows": 1.5}, {"path": "x"},
                 {"transform": "negate", "colum": "n"}, {"transform": "derive", "columns": ["n"]}, FILE | SOURCE]
        for step in right + wrong:
            with self.subTest(step):
                job = {"$schema": "weir.schema.json", "params": {"n": 1}, "steps": [SOURCE, step]}
                self.write("job.json", json.dumps(job))
                self.weir("check", "job.json", "--plugin-dir", STRANGERS, status=0 if step in right else 2)
                self.assertEqual(validator.is_valid(job), step in right)
