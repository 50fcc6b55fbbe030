"""The source `csv`: dialects, what stands above the rows, several files, and bad input."""

import gzip

from csv_case import CsvCase

ROWS = [(1, "tea"), (2, "pot")]


class Dialects(CsvCase):
    def test_delimiters_and_line_ends_are_found(self):
        for delimiter in ",;\t|":
            for end in ("\n", "\r\n", "\r"):
                text = end.join(f"{a}{delimiter}{b}" for a, b in [("id", "name"), *ROWS])
                self.assertEqual((self.load(text), self.columns, self.notes), (ROWS, ["id", "name"], ""))

    def test_a_delimiter_counts_only_in_the_header(self):
        self.assertEqual(self.load("name\na;b\nc|d\ne\tf\n"), [("a;b",), ("c|d",), ("e\tf",)])
        self.assertEqual(self.load('"a;b",c\n1;2,3\n'), [("1;2", 3)])

    def test_the_rows_decide_between_two_delimiters_or_a_note_says_they_cannot(self):
        self.assertEqual(self.load("name, first;n\nAda;1\n"), [("Ada", 1)])
        self.load("a,b;c\nw,x;y\n", says=["line 1", '"delimiter"'])

    def test_a_sep_line_names_the_delimiter(self):
        self.assertEqual(self.load("\ufeffsep=^\r\nid^name,x\r\n1^tea\r\n2^pot\r\n"), ROWS)
        self.refused("sep=;\na;b\n1\n", "line 3")

    def test_a_space_after_every_delimiter_of_the_header_is_part_of_it(self):
        self.assertEqual(self.load('id, name\n1, "a, b"\n2,  c\n3, \n'), [(1, "a, b"), (2, " c"), (3, None)])
        self.assertEqual(self.load("a, b,c\nx, y, z\n"), [("x", " y", " z")])

    def test_a_quote_is_special_only_at_the_start_of_a_field(self):
        self.assertEqual(self.load('a,b\n5" nail,x"y"\n"say ""hi""", "z"\n'),
                         [('5" nail', 'x"y"'), ('say "hi"', ' "z"')])

    def test_text_after_a_closing_quote_is_literal_only_between_tabs(self):
        self.assertEqual(self.load('a\tb\n"Heroes" live\t"x"\n'), [('"Heroes" live', "x")])
        self.refused('a,b\n"Heroes" live,x\n', "line 2", "closing quote", '"quote"')

    def test_another_quote_or_none(self):
        self.assertEqual(self.load("a,b\n'x,''y',\"z\"\n", quote="'"), [("x,'y", '"z"')])
        self.assertEqual(self.load('a,b\n"x,y"\n', quote=""), [('"x', 'y"')])

    def test_null_markers_and_trim(self):
        self.assertEqual(self.load("a,b\n n/a , x \n1,-\n", null=["n/a", "-"]), [(None, " x "), (1, None)])
        self.assertEqual(self.load('a,b\n x ,  \n"", y\n', trim=True), [("x", None), ("", "y")])

    def test_wrong_options_make_the_job_wrong(self):
        for option, value in [("delimiter", "ab"), ("delimiter", '"'), ("quote", ","), ("skip_rows", -1),
                              ("decimal", ";"), ("thousands", "x"), ("date_format", "%d/%m"), ("infer", 0),
                              ("types", {"a": "integer"}), ("types", {"b": "int"})]:
            self.load("a\n1\n", status=2, **{option: value})


class EmptyRows(CsvCase):
    def test_blank_lines_are_skipped(self):
        self.assertEqual((self.load("\n \nid,name\n\n1,tea\n  \t\n2,pot\n\n\n"), self.notes), (ROWS, ""))

    def test_short_rows_are_padded_only_on_request(self):
        text = 'a,b,c\n1,"x"\n2\n3,y,z\n4,""'
        self.load(text, status=1, says=["line 2", "pad_short_rows"])
        self.assertEqual(self.load(text, pad_short_rows=True),
                         [(1, "x", None), (2, None, None), (3, "y", "z"), (4, "", None)])
        self.load("a,b\n1\nx\n2,3,4\n", "--rejects", "bad.jsonl", pad_short_rows=True, types={"a": "int"})
        self.assertEqual([bad["text"] for bad in self.read_rows("bad.jsonl")], ["x", "2,3,4"])

    def test_rows_of_bare_delimiters_are_counted_or_kept(self):
        text = "id,name\n1,tea\n,\n2,pot\n,,,\n"
        self.assertEqual(self.load(text, says=["2 empty rows", "keep_empty_rows"]), ROWS)
        self.assertEqual(self.load(text, keep_empty_rows=True),
                         [ROWS[0], (None, None), ROWS[1], (None, None)])

    def test_in_one_column_blank_lines_are_nulls_up_to_the_last_value(self):
        self.assertEqual(self.load("a\n\n1\n \n2\n\n\n"), [(None,), (1,), (None,), (2,)])
        self.assertEqual(self.load("a\n1\n\n\n", keep_empty_rows=True), [(1,), (None,), (None,)])
        self.assertEqual(len(self.load("a\n" + "\n" * 600_000 + "1\n\n")), 600_001)


class Headers(CsvCase):
    def test_a_title_that_an_empty_row_sets_off_is_skipped(self):
        for title in ("Stock\n\n", "Stock,\nin March,\n,\n", '"Stock, by name"\n\n\n'):
            self.assertEqual(self.load(title + "id,name\n1,tea\n2,pot\n", says=["Stock", "skip_rows"]), ROWS)

    def test_any_other_title_is_the_header(self):
        self.refused("Stock\nid,name\n1,tea\n2,pot\n", "line 2", "skip_rows")
        self.load("Stock,\nid,name\n1,tea\n", says=["Stock", "skip_rows"])
        self.assertEqual(self.columns, ["Stock", "column_2"])

    def test_skip_rows_counts_physical_lines(self):
        self.assertEqual(self.load('a "title\n\nmore,of,it\nid,name\n1,tea\n2,pot\n', skip_rows=3), ROWS)
        self.refused("title\nid,name\n1\n", "line 3", skip_rows=1)

    def test_names_are_trimmed_filled_in_and_made_distinct(self):
        self.load(" a ,,a,a_2,column_2,A,a\n1,2,3,4,5,6,7\n")
        self.assertEqual(self.columns, ["a", "column_2_2", "a_3", "a_2", "column_2", "A", "a_4"])

    def test_no_header(self):
        self.assertEqual((self.load("1;tea\n2;pot\n", header=False), self.columns),
                         (ROWS, ["column_1", "column_2"]))


class SeveralFiles(CsvCase):
    def test_each_file_has_its_own_dialect_and_columns_match_by_name(self):
        self.write("1.csv", "id,price\n1,2.50\n")
        self.write("2.csv", "")
        self.write("3.csv", "Price;note;id\r\n3,75;x;2\r\n")
        self.assertEqual(self.load(None, name="*.csv", filename="file"),
                         [(1, "2.50", None, "1.csv"), (2, "3.75", "x", "3.csv")])

    def test_a_sample_limits_the_rows_and_not_the_columns(self):
        self.write("1.csv", "a\n1\n2\n")
        self.write("2.csv", "a,b\n3,x\n")
        self.assertEqual(self.load(None, name="*.csv", infer=1), [(1, None), (2, None), (3, "x")])


class BadInput(CsvCase):
    def test_a_ragged_row_names_its_physical_line(self):
        self.refused('a,b\r\n"x\r\ny",1\r\n\r\n1,2,3\r\n', "in.csv, line 5", "3 fields", "line 1 has 2",
                     "--rejects")
        self.refused("a,b\r1,2\r3\r", "line 3", "1 field")

    def test_an_unclosed_quote_is_reported_where_it_opens(self):
        self.refused('a,b\n"x\ny","open\n' + "1,2\n" * 200_000, "line 3", "never closed")
        self.refused('a,"b\n1,2\n', "line 1", "never closed")

    def test_an_unclosed_quote_swallows_no_rows(self):
        self.assertEqual(self.load('id,name\n1,tea\n9,"open\n2,pot\n', "--rejects", "bad.jsonl"), ROWS)
        self.assertEqual([(row["line"], row["text"]) for row in self.read_rows("bad.jsonl")],
                         [(3, '9,"open')])

    def test_other_bytes_are_not_utf8(self):
        self.refused(b"a,b\n1,ok\n2,caf\xe9\n", "line 3", 'column "b"', "UTF-8", "encoding")
        self.refused(b"a,caf\xe9\n", "line 1", "UTF-8", "encoding")

    def test_a_binary_file_says_what_it_looks_like(self):
        for content, hint in [(gzip.compress(b"a\n"), ".gz"), (b"PK\3\4....", "spreadsheet"),
                              (b"\1\0\2\n", "binary"),
                              ("a,b\n".encode("utf-16"), "utf-16"), (b"SQLite format 3\0", "sqlite")]:
            self.refused(content, "in.csv, line 1", hint)

    def test_the_limit_on_columns(self):
        self.assertEqual(self.load("1," * 9_999 + "1\n", header=False), [(1,) * 10_000])
        self.refused("a," * 100_000 + "a\n", "line 1", "100001 columns", "100000")
        self.refused("a,b\n" + "1," * 300_000 + "1\n", "line 2", "300001 fields")

    def test_a_field_may_be_far_longer_than_a_block(self):
        value = 'a "long",\nfield' * 700_000
        self.assertTrue(self.load('a,b\n1,"' + value.replace('"', '""') + '"\n2,x\n') == [(1, value),
                                                                                          (2, "x")])
