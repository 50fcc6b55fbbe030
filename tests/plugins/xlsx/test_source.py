"""The source xlsx, on workbooks that openpyxl writes, and on XML that other programs would."""

import datetime as dt
import json
import zipfile

import openpyxl
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from weir_case import WeirCase

RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


class Source(WeirCase):
    def book(self, rows, name="in.xlsx", change=None):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        if change:
            change(book)
        book.save(self.dir / name)

    def by_hand(self, rows, strings=""):
        def relations(**targets):
            return "<Relationships>" + "".join(
                f'<Relationship Id="{kind}" Type="{RELATIONS}/{kind}" Target="{target}"/>'
                for kind, target in targets.items()) + "</Relationships>"

        with zipfile.ZipFile(self.dir / "in.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
            book.writestr("_rels/.rels", relations(officeDocument="/xl/book.xml"))
            book.writestr("xl/_rels/book.xml.rels", relations(worksheet="../xl/One.xml", sharedStrings="/xl/s.xml"))
            book.writestr("xl/book.xml",
                          '<x:workbook><x:sheets><x:sheet name="a" r:id="worksheet"/></x:sheets></x:workbook>')
            book.writestr("xl/s.xml", f"<sst>{strings}</sst>")
            book.writestr("xl/one.xml", '\ufeff<?xml version="1.0"?>\n<worksheet><dimension ref="A1"/>'
                                        f"<sheetData>{rows}</sheetData></worksheet>")

    def rows(self, path="in.xlsx", says=(), **options):
        words = [word for key, value in options.items() for word in ("-i", f"{key}={value}")]
        self.weir("copy", path, "out.jsonl", *words, says=says)
        return self.read_rows("out.jsonl")

    def test_each_cell_has_its_own_type_in_both_calendars(self):
        header = ["zip", "n", "kg", "ok", "day", "at", "time", "took"]
        first = ["00713", 2.0, 1, True, dt.date(1904, 1, 2), dt.datetime(2025, 3, 4, 1, 2, 3, 456000), dt.time(7, 30),
                 dt.timedelta(hours=30)]
        second = ["1", 2**53 + 2, 0.1, False, dt.date(9999, 12, 31), dt.date(2025, 3, 5)]
        for change in (None, lambda book: setattr(book, "epoch", CALENDAR_MAC_1904)):
            self.book([header, first, second], change=change)
            rows = self.rows(**{"types.n": "text"})
            self.assertEqual([list(row.values()) for row in rows],
                             [["00713", "2", 1, True, "1904-01-02", "2025-03-04 01:02:03.456", "07:30:00", "PT108000S"],
                              ["1", "9007199254740994", 0.1, False, "9999-12-31", "2025-03-05 00:00:00", None, None]])

    def test_the_first_days_of_1900(self):
        def format_as_dates(book):
            for (cell,) in book.active.iter_rows(min_row=2):
                cell.number_format = '[$-409]d\\-mmm\\-yy;@'

        self.book([["day"], [1], [59], [61]], change=format_as_dates)
        self.assertEqual([row["day"] for row in self.rows()], ["1900-01-01", "1900-02-28", "1900-03-01"])
        self.book([["day"], [60]], change=format_as_dates)
        self.weir("copy", "in.xlsx", "out.csv", status=1, says=["A2", "60 is no day"])

    def test_formats_that_only_look_like_dates_and_padding(self):
        codes = ['0.0 "days"', '[Red]#,##0', '0\\ \\h', "00000"]

        def apply_codes(book):
            for cell, code in zip(book.active[2], codes):
                cell.number_format = code

        self.book([list("abcd"), [7] * 4], change=apply_codes)
        self.assertEqual(self.rows(says=['column "d"', "zeros in front", "D2"]), [dict.fromkeys("abcd", 7)])

    def test_mixed_cells_are_text(self):
        self.book([["a", "b"], [1.5, 1], ["n/a", 2], [dt.date(2025, 3, 4), 3]])
        self.assertEqual([row["a"] for row in self.rows(says=["A2 has a number", "A3 text"])],
                         ["1.5", "n/a", "2025-03-04"])
        self.weir("copy", "in.xlsx", "out.csv", "-i", "types.a=float", status=1, says=["line 3", "A3", '"n/a"'])

    def test_errors_and_formulas_without_results_are_bad_rows(self):
        self.book([["a", "b"], [1, "#N/A"], [2, "=1+1"], [3, 4]])
        self.weir("copy", "in.xlsx", "out.csv", status=1, says=["line 2", "B2", "#N/A"])
        self.weir("copy", "in.xlsx", "out.csv", "-i", "null=#N/A", "--rejects", "bad.jsonl")
        self.assertEqual(self.read("out.csv"), "a,b\n1,\n3,4\n")
        self.assertEqual([(bad["line"], "B3" in json.dumps(bad)) for bad in self.read_rows("bad.jsonl")], [(3, True)])

    def test_titles_headers_empty_rows_and_footers(self):
        self.book([["Stock"], [], [None, " a ", None, "a"], [None, 1, 2, 3], [], [None, 4, 5, 6, 7],
                   [None, "Total", 7]])
        self.assertEqual(self.rows(skip_footer=1, says=['title "Stock"', "1 empty row"]),
                         [{"a": 1, "column_2": 2, "a_2": 3, "column_4": None},
                          {"a": 4, "column_2": 5, "a_2": 6, "column_4": 7}])
        self.assertEqual(self.rows(range="C4:D6", header="false", keep_empty_rows="true"),
                         [{"column_1": 2, "column_2": 3}, {"column_1": None, "column_2": None},
                          {"column_1": 5, "column_2": 6}])
        self.assertEqual(self.rows(range="D:D", skip_rows=2), [{"a": 3}, {"a": None}, {"a": 6}])
        self.weir("copy", "in.xlsx", "out.csv", "-i", "range=D3:B", status=2, says=["is not a range"])

    def test_sheets(self):
        def add_sheets(book):
            book.active.sheet_state = "hidden"
            for name, value in (("3", 2), ("Last", 3), ("Empty", None)):
                sheet = book.create_sheet(name)
                for row in [["n"], [value]] if value else []:
                    sheet.append(row)
            book.active = 1

        self.book([["n"], [1]], change=add_sheets)
        self.assertEqual(self.rows(says=['"Sheet", "Last"']), [{"n": 2}])
        self.assertEqual([self.rows(sheet=sheet)[0]["n"] for sheet in (1, 3, "last")], [1, 2, 3])
        self.weir("copy", "in.xlsx", "out.csv", "-i", "sheet=Lsat", status=1, says=['did you mean "Last"'])
        self.weir("copy", "in.xlsx", "tables/{table}.csv", "--tables", "*", says=['"Sheet" is hidden'])
        self.assertEqual({path.name: path.read_text() for path in (self.dir / "tables").iterdir()},
                         {"3.csv": "n\n2\n", "Last.csv": "n\n3\n"})

    def test_several_workbooks_are_matched_by_name(self):
        self.book([["a", "b"], [1, "x"]], "1.xlsx")
        self.book([["c", "A"], [True, 2.5]], "2.xlsx")
        self.assertEqual(self.rows("*.xlsx"), [{"a": 1, "b": "x", "c": None}, {"a": 2.5, "b": None, "c": True}])

    def test_strings_of_every_kind_and_cells_without_places(self):
        self.by_hand("""<row><c t="s"><v>0</v></c><c/>
            <c t='inlineStr'><is><t>a&amp;&#x1F600;<![CDATA[<]]></t></is></c></row>
                        <!-- > --><row r="9"><c r="B9" t="str"><f>A1</f><v>_x000D__x005F_x0041_</v></c>
                        <c><f>1+1</f><v> 2 </v></c></row>""",
                     "<si><r><rPr><b/></rPr><t>ri</t></r><r><t xml:space='preserve'>ch </t></r>"
                     "<rPh><t>no</t></rPh></si>")
        self.assertEqual([list(row.values()) for row in self.rows(header="false")],
                         [["rich ", None, "a&😀<"], [None, "\r_x0041_", "2"]])

    def test_a_large_sheet_keeps_its_order_on_any_threads(self):
        self.by_hand("".join(f"<row><c><v>{n}</v></c><c t='s'><v>0</v></c></row>" for n in range(60_000)),
                     "<si><t>x</t></si>")
        for threads in (1, 4):
            self.weir("copy", "in.xlsx", "out.csv", "--threads", threads)
            self.assertTrue(self.read("out.csv") == "".join(f"{n},x\n" for n in range(60_000)))

    def test_what_it_cannot_read_is_named(self):
        self.book([["a"], [1]])
        whole = (self.dir / "in.xlsx").read_bytes()
        for name, content, words in (("in.xls", b"\xD0\xCF\x11\xE0" + bytes(600), ".xls file"),
                                     ("in.xlsx", b"\xD0\xCF\x11\xE0" + bytes(600), "password"),
                                     ("in.xlsx", whole[:-40], "truncated"), ("in.xlsx", b"a,b\n", "not a zip file")):
            self.write(name, content)
            self.weir("copy", name, "out.csv", status=1, says=[name, words])
        for rows, words in (("<row><c t='s'><v>5</v></c></row>", "shared string"),
                            ("<row r='2'/><row r='1'/>", "out of order"),
                            ("<row><c r='XFE1'><v>1</v></c></row>", "last column"), ("<row><c>", "ends too soon"),
                            ("<!DOCTYPE a>", "DTD")):
            self.by_hand(rows)
            self.weir("copy", "in.xlsx", "out.csv", status=1, says=["in.xlsx", words])
        self.assertNotIn("out.csv", self.names())

    def test_one_string_that_fills_every_cell_is_refused(self):
        self.by_hand("<row><c t='s'><v>0</v></c></row>" * 100_000, f"<si><t>{'x' * 30_000}</t></si>")
        self.weir("copy", "in.xlsx", "out.csv", status=1, says=["500 times"])
