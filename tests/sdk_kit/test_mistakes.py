"""An author's mistake is one short error, or a warning where released source must still compile."""

import subprocess

from weir_case import ROOT, WeirCase

DESCRIBE = 'static Description describe() { return {"a", "b"}; }'
MADE = "(const Options&, Setup&) {}"
PROCESS = "void process(Row, Emitter&) override {}"
SOURCE = "(const Options&, SourceSetup&) {}"

# A class's base and members, and the words of its one message.
ERRORS = [
    ("RowTransform", f"A{MADE} {PROCESS} {DESCRIBE.replace('describe', 'descibe')}", "static weir::Description"),
    ("RowTransform", f"A{MADE} void proces(Row, Emitter&) {{}} {DESCRIBE}", "needs `void process("),
    ("RowTransform", f"A{SOURCE} {PROCESS} {DESCRIBE}", "a transform needs a public constructor"),
    ("std::exception", DESCRIBE, "derives from one of the SDK's base classes"),
    ("RowSource", f"A{SOURCE} void read(SourceEmitter&) override {{}} {DESCRIBE} "
                  "static std::optional<Remembering> remembers(const Options&);", "a source with a state needs"),
    ("RowSource", f"A{SOURCE} void read(SourceEmitter&) override {{}} {DESCRIBE} "
                  "static std::optional<Remembering> remember(const Options&, Services);", "a source with a state"),
    ("RowTransform", f"Output<double> n; A{MADE} {PROCESS} {DESCRIBE}", "one of weir's, such as weir::Int"),
    ("RowDestination", f"A(const Options&, DestinationSetup&) {{}} void write(const Batch&) override {{}} {DESCRIBE} "
                       "static WriteTarget target(const Options&, Services); "
                       "static std::unique_ptr<StateKeeper> state_keeper(const Options&, Services);", "store_state()"),
]
WARNINGS = [
    ("void process(Row, Emitter& out) override { out.emit().set(n, 1.9); }", "not of the column's type"),
    ("void process(Row, Emitter& out) override { out.emit().set(n, std::optional(1.9)); }", "not of the column's type"),
    ("void process(Row, Emitter& out) override { out.emit().builder(n).append<Int>(1.9); }", "not of the column's"),
    (PROCESS + " void finish() {}", "this finish() is never called"),
    (PROCESS + " void check(const Options&, Services) {}", "make it static"),
]


class Mistakes(WeirCase):
    def messages(self, classes, sort):
        """Each class is compiled under a name of its own, all at once, as the headers take long."""
        source = "#include <weir/plugin.hpp>\nusing namespace weir;\n"
        for i, (base, members) in enumerate(classes):
            source += f"struct A{i} : {base} {{ {members.replace('A(', f'A{i}(')} }};\n"
        source += f'WEIR_PLUGIN("a", "1", {", ".join(f"A{i}" for i in range(len(classes)))})'
        done = subprocess.run(["g++", "-std=c++20", "-fsyntax-only", f"-I{ROOT}/sdk/include", "-xc++", "-"],
                              input=source, capture_output=True, text=True)
        self.assertEqual(done.returncode != 0, sort == "error", done.stderr)
        return [line for line in done.stderr.splitlines() if f": {sort}: " in line]

    def assert_one_each(self, found, wanted):
        self.assertEqual(len(found), len(wanted), "\n".join(found))
        for words in wanted:
            self.assertIn(words, "\n".join(found))

    def test_errors(self):
        found = self.messages([(base, members) for base, members, _ in ERRORS], "error")
        self.assert_one_each(found, [words for _, _, words in ERRORS])

    def test_warnings(self):
        classes = [("RowTransform", f"Output<Int> n; A{MADE} {DESCRIBE} {members}") for members, _ in WARNINGS]
        self.assert_one_each(self.messages(classes, "warning"), [words for _, words in WARNINGS])


PROLOGUE = """#include <weir/plugin.hpp>
using namespace weir;
struct Lines : RowFormat {
  static Description describe() { return {"lines", "Doesn't say that it uses files."}; }
  Lines(const Options&, DestinationSetup& setup) : RowFormat(setup, {}) {}
  void encode_row(Row, std::string& out) const override { out += "a row;"; }
};
struct Slip : Transform {
  static Description describe() {
    return Description("slip", "A test.").option<std::int64_t>("which", "A test.").optional<bool>("prefix", "A test.");
  }
  Slip(const Options& options, Setup&) : options(options) {}
  Options options;
  Flow process(const Chunk& chunk, TransformOutput& out) override {
    switch (options.get<std::int64_t>("which")) {
"""
EPILOGUE = """}
    out.emit_aligned(chunk);
    return Flow::GoOn;
  }
};
WEIR_PLUGIN("slips", "1", Slip, Lines)"""

# A statement about a chunk of one int column, and what the run then says. An empty one is no mistake.
SLIPS = [
    ("chunk[0].get<Float>(0)", "error: a column of int was read as float"),
    ("chunk[0].get<Text>(0)", "error: a column of int was read as text"),
    ("chunk[0].values<Float>()", "error: a column of int was read as float"),
    ("Builder(Type::list(Kind::Int)).elements().append<Float>(2.0)", "error: a column of int was filled as float"),
    ("Builder(Type::decimal(4, 2)).append<Decimal>(10000)", "error: a value has too many digits"),
    ("Builder(Type::decimal(4, 2)).append<Decimal>(-10000)", "error: a value has too many digits"),
    ("out.emit({1, {}}, {})", "error: a chunk's count of columns is 0"),
    ('options.find<bool>("prefx")', 'warning: its code asks for an option "prefx"'),
    ('options.has("other"); Builder(Type::decimal(4, 2)).append<Decimal>(-9999)', ""),
    ("Builder(Kind::Float).append<Int>(chunk[0].get<Timestamp>(0))", ""),
]


class MistakesInARun(WeirCase):
    """The project's own build says WEIR_UNCHECKED, so this plugin is compiled as a stranger's is."""

    def test_slips(self):
        cases = "".join(f"case {i}: {code}; break;\n" for i, (code, _) in enumerate(SLIPS))
        subprocess.run(["g++", "-std=c++20", "-shared", "-fPIC", f"-I{ROOT}/sdk/include", "-xc++", "-", "-oslips.so"],
                       input=PROLOGUE + cases + EPILOGUE, text=True, cwd=self.dir, check=True)
        for i, (code, words) in enumerate(SLIPS):
            steps = [{"source": "rows", "rows": [{"n": 1}]}, {"transform": "slip", "which": i, "prefix": True},
                     {"destination": "lines", "path": "out.txt"}]
            with self.subTest(code):
                said = self.job(steps, "--plugin-dir", ".", status=int(words.startswith("error"))).stderr
                self.assertEqual(said == "", words == "", said)
                for part in words.split(": "):
                    self.assertIn(part, said)
        self.assertEqual(self.read("out.txt"), "a row;")
        self.assertIn("transform slip", self.weir("plugins", "slips", "--plugin-dir", ".").stdout)
        self.job(steps, status=2, says=["WEIR_PLUGIN_PATH"])
