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
