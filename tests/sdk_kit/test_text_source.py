"""A plugin's text format is typed just as `csv` is, whose source is the judge here."""

import csv
import io
import json

from weir_case import WEIR, WeirCase

EXAMPLES = ("--plugin-dir", WEIR.parents[1] / "sdk/examples")
COLUMNS = {"zip": ["007", "12", None], "count": ["1", "-2", "3"], "price": ["1.50", "20.25", None],
           "ratio": ["0.5", "1e-3", "2"], "day": ["2025-03-04", None, "1999-12-31"], "flag": ["true", "false", None],
           "at": ["2025-03-04T10:00:00Z", None, None], "weight": ["5", "n/a", "7"], "name": ["é", " a ", "b"],
           "german": ["04.03.2025", "31.12.1999", None]}


class TextSource(WeirCase):
    def write_both(self, rows):
        text = io.StringIO()
        csv.writer(text).writerows([COLUMNS, *rows])
        self.write("in.csv", text.getvalue())
        records = ("".join(f"{name}: {value}\n" for name, value in zip(COLUMNS, row) if value) for row in rows)
        self.write("in.stanzas", "\n".join(records))

    def read_as(self, source, *flags, **checks):
        return self.weir("copy", source, "-", "--to", "jsonl", *EXAMPLES, *flags, **checks).stdout

    def test_types_and_values(self):
        self.write_both(list(zip(*COLUMNS.values())))
        for options in ([], ["null=n/a", "trim=true"], ["types.count=float", "date_format.german=%d.%m.%Y"],
                        ["infer=none"]):
            flags = [word for option in options for word in ("-i", option)]
            with self.subTest(options):
                self.assertEqual(self.read_as("in.stanzas", *flags), self.read_as("in.csv", *flags))
        self.read_as("in.stanzas", says=['in.stanzas, line 12: column "weight" stays text'])

    def test_a_pipe_is_sampled_and_loses_no_record(self):
        text = "".join(f"n: {n}\n\n" for n in range(30_000)) + "n: late\n\nn: 1\nother: 2\n\nn: 1\nn: 2\n"
        rows = self.read_as("-", "--from", "stanzas", "--rejects", "bad.jsonl", stdin=text)
        self.assertEqual([json.loads(line)["n"] for line in rows.splitlines()], list(range(30_000)))
        self.assertEqual([bad["line"] for bad in self.read_rows("bad.jsonl")], [60_001, 60_003, 60_006])

    def test_a_record_that_is_not_utf8_is_set_aside_whole(self):
        self.write("in.stanzas", b"a: 1\n\na: \xff\nb: 2\n\na: 3\n")
        self.assertEqual(self.read_as("in.stanzas", "--rejects", "bad.jsonl"), '{"a":1}\n{"a":3}\n')

    def test_any_line_end_even_across_two_reads(self):
        for end in ("\r", "\r\n"):
            for padding in range(65_531, 65_535):
                self.write("in.stanzas", f"a: {'x' * padding}{end}b: 1{end} {end}b: 2{end}".encode())
                self.assertEqual(self.read_as("in.stanzas", "--select", "b"), '{"b":1}\n{"b":2}\n')

    def test_a_column_needs_a_name(self):
        self.write("in.stanzas", "a: 1\n\nb\0: 2\n")
        self.read_as("in.stanzas", status=1, says=["line 3", "the name of a column"])

    def test_a_file_system_serves_it(self):
        self.assertEqual(self.read_as("inline://n: 1/a.stanzas"), '{"n":1}\n')
