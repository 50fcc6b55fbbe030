"""`weir schema`."""

import json

from weir_case import WeirCase


class Schema(WeirCase):
    def pinned(self, *arguments):
        return json.loads(self.weir("schema", *arguments, "--json").stdout)

    def test_columns_and_dialect(self):
        self.write("in.csv", "zip;price;day;none\n00713;12,50;14.03.2025;\n")
        self.assertEqual(self.weir("schema", "in.csv").stdout, """\
Columns:
  zip    text
  price  decimal(18,2)
  day    date
  none   text (only nulls)

Read with:
  source       csv
  delimiter    ";"
  decimal      ","
  date_format  "%d.%m.%Y"
""")

    def test_what_had_no_say_is_noted(self):
        self.write("in.csv", "a,b\n1,2\n1.5\n2.5\n")
        self.weir("schema", "in.csv", says=["2 records can't be split"])
        self.assertNotIn("no say", self.weir("copy", "in.csv", "out.csv", "--rejects", "bad.jsonl").stderr)

    def test_a_header_that_is_a_row_is_noted(self):
        self.write("in.csv", "tea,,4\ncup,1,5\n")
        self.weir("schema", "in.csv", says=['line 1: the header has "4"', '"header" to false'])
        self.write("in.csv", "id,2024\n1,5\n")
        self.assertEqual(self.weir("schema", "in.csv").stderr, "")

    def test_pins_settle_what_a_later_file_leaves_open(self):
        self.write("in.csv", "Prices;;\n;;\nzip;price;day\n00713;1.212,50;14/03/2025\n")
        self.write("later.csv", "Prices;;\n;;\nzip;price;day\n10115;1.000;01/02/2025\n")
        options = self.pinned("in.csv")
        self.assertEqual(options["skip_rows"], 2)
        self.job([{"source": "csv", "path": "later.csv", **options}, {"destination": "jsonl", "path": "out"}])
        self.assertEqual(self.read_rows("out"), [{"zip": "10115", "price": 1000, "day": "2025-02-01"}])

    def test_pinned_options_give_the_same_rows(self):
        self.write("a.json", json.dumps({"data": [{"a b": {"${x}": [1], 'q"': None}, "${y}": 1.5, "z": {}}]}))
        self.write("a.xml", '<all><item id="007"><tag>a</tag><tag>b</tag><on>2025-01-02</on></item></all>')
        self.write("a.tsv", "1\tn/a\n2\t3\n")
        self.weir("copy", "a.tsv", "a.db")
        for source, path, given in [("json", "a.json", ["-i", "at=/data", "-i", "filename=file"]),
                                    ("xml", "a.xml", ["-i", "record=item"]),
                                    ("csv", "a.tsv", ["-i", "header=false", "-i", "null=n/a"]),
                                    ("sqlite", "a.db", [])]:
            with self.subTest(source):
                options = self.pinned(path, *given)
                self.assertTrue(options["types"])
                self.job([{"source": source, "path": path, **options}, {"destination": "jsonl", "path": "out"}])
                self.assertEqual(self.read("out"), self.weir("copy", path, "-", "--to", "jsonl", *given).stdout)

    def test_types_come_from_the_whole_file(self):
        self.write("in.csv", "n\n" + "1\n" * 50_000 + "n/a\n")
        self.assertEqual(self.pinned("in.csv")["types"], {"n": "text"})

    def test_errors(self):
        self.weir("schema", "none.csv", status=1, says=["none.csv"])
        self.weir("schema", "none.csv", "-i", "delimeter=;", status=2, says=['did you mean "delimiter"'])
