"""The destination `csv`."""

from weir_case import WeirCase


class Writing(WeirCase):
    def written(self, rows, types=None, path="out.csv", status=0, says=(), **options):
        self.job([{"source": "rows", "rows": rows, "types": types or {}},
                  {"destination": "csv", "path": path, **options}], status=status, says=says)
        return self.read(path)

    def appended(self, existing, rows, types=None, **options):
        """What is added to a file."""
        self.write("out.csv", existing)
        whole = self.written(rows, types, mode="append", **options)
        self.assertTrue(whole.startswith(existing))
        return whole.removeprefix(existing)

    def test_quotes_only_where_needed(self):
        values = ["plain text", "a,b", 'a"b', "a\nb", "a\rb", "", None, " a;b "]
        self.assertEqual(self.written([{"a": value, "b,c": 1} for value in values]),
                         'a,"b,c"\nplain text,1\n"a,b",1\n"a""b",1\n"a\nb",1\n"a\rb",1\n"",1\n,1\n a;b ,1\n')

    def test_each_type_as_text(self):
        for kind, value, text in [
                ("decimal(9,3)", "1.5", "1.500"), ("float", 0.1, "0.1"), ("float", "NaN", "NaN"),
                ("float", "-Infinity", "-Infinity"), ("bool", True, "true"),
                ("date", "2025-03-04", "2025-03-04"),
                ("timestamp", "2025-03-04T12:34:56", "2025-03-04 12:34:56"), ("binary", "AP8=", "AP8="),
                ("timestamptz", "2025-03-04T13:34:56+01:00", "2025-03-04T12:34:56Z"),
                ("list<int>", [1, 2], '"[1,2]"'),
                ("struct<b: int>", {"b": 1}, '"{""b"":1}"'), ("json", "x", '"""x"""')]:
            self.assertEqual(self.written([{"a": value}], {"a": kind}, header=False), text + "\n")

    def test_a_tsv_file_has_tabs(self):
        self.assertEqual(self.written([{"a": "x,y", "b": "x\ty"}], path="out.TSV"), 'a\tb\nx,y\t"x\ty"\n')

    def test_a_spreadsheet_runs_no_formula(self):
        rows = [{"=a": text, "n": -1} for text in ("=1+1", "+1", "-1", "@x", " =1", "\t=1", "a;=1", "a=1")]
        self.assertEqual(self.written(rows, spreadsheet=True).split(",-1\n"),
                         ["\ufeff'=a,n\n'=1+1", "'+1", "'-1", "'@x", "' =1", '"\'\t=1"', '"a;=1"', "a=1", ""])

    def test_each_batch_has_the_header_within_its_cap(self):
        self.job([{"source": "rows", "rows": [{"n": n} for n in range(5)]},
                  {"destination": "csv", "path": "{batch}.csv", "batch": {"max_size": 7}}])
        self.assertEqual([self.read(f"0000{n}.csv") for n in (1, 2, 3)], ["n\n0\n1\n", "n\n2\n3\n", "n\n4\n"])

    def test_appending_goes_by_name_under_the_existing_header(self):
        self.assertEqual(self.appended("B,c,a\n1,2,3", [{"a": 4, "b": 5}]), "\n5,,4\n")
        self.assertEqual(self.appended("", [{"a": 4}]), "a\n4\n")
        self.assertEqual(self.appended("a\n1\n", [{"a": 4, "b": 5}], status=1, says=['no column "b"']), "")

    def test_appending_follows_the_files_dialect(self):
        self.assertEqual(self.appended("\ufeffday;price;note\r\n31.01.2025;1,50;x\r\n",
                                       [{"day": "2025-02-03", "price": "2.25", "note": "a;b.c"}],
                                       {"day": "date", "price": "decimal(9,2)"}),
                         '03.02.2025;2,25;"a;b.c"\r\n')
