"""Finding and loading plugins, and a stranger's plugin built from the SDK alone."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from weir_case import ROOT, WEIR, WeirCase

BUNDLED = WEIR.parent.parent / "lib/weir/plugins"

IN_C = """
#include <stdio.h>
#include <weir/abi.h>
static weir_status create(const weir_component* c, const weir_host* h, const weir_value* o, void** s, weir_error* e) {
  (void)c, (void)o, (void)e;
  *s = (void*)h;
  return WEIR_OK;
}
static void destroy(void* self) { (void)self; }
static weir_status run(void* self, weir_error* error) {
  const weir_host* host = self;
  (void)error;
  host->log(host, WEIR_LOG_NOTE, (weir_text){"hello from C", 12});
  return WEIR_OK;
}
static const weir_action table = {sizeof table, run};
static const weir_component hello = {.size = sizeof hello, .kind = WEIR_ACTION, .name = "log", .help = "Greets.",
                                     .create = create, .destroy = destroy, .table = &table};
static const weir_component* const all[] = {&hello, NULL};
static const weir_plugin plugin = {sizeof plugin, WEIR_ABI_MAJOR, MINOR, WEIR_TYPE_SET, "in_c", "1.0", all};
WEIR_ENTRY const weir_plugin* weir_plugin_entry(void) {
  FILE* trace = fopen("loaded", "w");
  if (trace) fclose(trace);
  return &plugin;
}
"""
ONE_ROW = [{"source": "rows", "rows": [{"title": "two words"}]}]


def compile_plugin(compiler, source, target, *flags):
    target.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run([compiler, *flags, "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-shared", "-fPIC", "-I",
                    ROOT / "sdk/include", source, "-o", target], check=True)


class Plugins(WeirCase):
    @classmethod
    def setUpClass(cls):
        cls.words = Path(cls.enterClassContext(tempfile.TemporaryDirectory())) / "words.so"
        compile_plugin(os.environ.get("CXX", "c++"), ROOT / "sdk/examples/words/words.cpp", cls.words, "-std=c++20")

    def compile_c(self, target, minor="WEIR_ABI_MINOR"):
        self.write("plugin.c", IN_C)
        compile_plugin(os.environ.get("CC", "cc"), self.dir / "plugin.c", self.dir / target, "-std=c99",
                       f"-DMINOR={minor}")

    def run_words(self, *flags, **checks):
        steps = [*ONE_ROW, {"transform": "words", "column": "title"}, {"destination": "csv", "path": "-"}]
        return self.job(steps, *flags, **checks).stdout

    def test_the_example_runs_from_each_directory_but_the_current_one(self):
        folder = self.dir / "data/weir/plugins"
        folder.mkdir(parents=True)
        shutil.copy(self.words, folder / "anything.so")
        shutil.copy(self.words, self.dir)
        expected = "title,word\ntwo words,two\ntwo words,words\n"
        self.assertEqual(self.run_words("--plugin-dir", folder), expected)
        self.assertEqual(self.run_words(env={"WEIR_PLUGIN_PATH": f"/nowhere:{folder}"}), expected)
        self.assertEqual(self.run_words(env={"XDG_DATA_HOME": str(self.dir / "data")}), expected)
        self.run_words(env={"WEIR_PLUGIN_PATH": ":"}, status=2, says=['no transform "words"'])

    def test_an_unwritable_cache_only_costs_time(self):
        self.write("file", "")
        env = {"XDG_CACHE_HOME": str(self.dir / "file")}
        self.assertIn("words", self.run_words("--plugin-dir", self.words.parent, env=env))

    def test_a_run_loads_only_what_it_uses(self):
        self.compile_c("drop/c.so")
        self.job(ONE_ROW, "--plugin-dir", "drop")
        (self.dir / "loaded").unlink()
        self.job(ONE_ROW, "--plugin-dir", "drop")
        self.assertNotIn("loaded", self.names())

    def test_the_first_directory_wins_and_says_so(self):
        self.compile_c("drop/c.so")
        before = [{"action": "log"}, {"action": "actions/log", "message": "the bundled one"}]
        self.job({"before": before, "steps": ONE_ROW}, "--plugin-dir", "drop",
                 says=["hides", "in_c/log", "hello from C", "the bundled one"])

    def test_broken_files_are_named_and_stop_nothing(self):
        self.compile_c("drop/newer.so", minor="WEIR_ABI_MINOR+1")
        self.write("drop/cut.so", (BUNDLED / "csv.so").read_bytes()[:5000])
        self.write("drop/text.so", "not a library")
        self.write("empty.c", "int other;")
        compile_plugin(os.environ.get("CC", "cc"), self.dir / "empty.c", self.dir / "drop/other.so")
        self.job(ONE_ROW, "--plugin-dir", "drop")
        listing = json.loads(self.weir("plugins", "--json", "--plugin-dir", "drop").stdout)
        reasons = {Path(file["library"]).name: file["reason"] for file in listing["broken"]}
        self.assertEqual(sorted(reasons), ["cut.so", "newer.so", "other.so", "text.so"])
        self.assertIn("newer SDK", reasons["newer.so"])
        self.assertIn("no weir plugin", reasons["other.so"])

    def test_bundled_plugins_export_only_their_entry_point(self):
        libraries = list(BUNDLED.glob("*.so"))
        self.assertGreater(len(libraries), 8)
        for library in libraries:
            symbols = subprocess.check_output(["nm", "-D", "--defined-only", "-j", library], text=True)
            self.assertEqual(symbols.split(), ["weir_plugin_entry"], library)
