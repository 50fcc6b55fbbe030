"""The destination xlsx, as openpyxl reads it."""

import datetime as dt
import json

import openpyxl
from weir_case import WeirCase


class Destination(WeirCase):
    def sheets(self, name="out.xlsx"):
        return {sheet.title: [list(row) for row in sheet.values] for sheet in openpyxl.load_workbook(self.dir / name)}

    def write_column(self, kind, values, **checks):
        self.job([{"source": "rows", "rows": [{"v": value} for value in values], "types": {"v": kind}},
                  {"destination": "xlsx", "path": "out.xlsx"}], **checks)

    def test_values_keep_their_types_or_become_text(self):
        cases = {"int": ([999_999_999_999_999], [999_999_999_999_999], [2**53 + 1]),
                 "float": ([0.1 + 0.2, 1e300], [0.1 + 0.2, 1e300], ["NaN"]),
                 "decimal(30,2)": (["1.50", "1234567890123.45"], [1.5, 1234567890123.45], ["12345678901234.56"]),
                 "date": (["1900-03-01", "9999-12-31"], [dt.datetime(1900, 3, 1), dt.datetime(9999, 12, 31)],
                          ["1899-12-31"]),
                 "timestamp": (["2025-03-04 01:02:03.456"], [dt.datetime(2025, 3, 4, 1, 2, 3, 456000)],
                               ["2025-03-04 01:02:03.456789"]),
                 "timestamptz": (["2025-03-04T01:00:00+02:00"], [dt.datetime(2025, 3, 3, 23)],
                                 ["0001-01-01T00:00:00Z"])}
        for kind, (given, stored, odd) in cases.items():
            with self.subTest(kind):
                self.write_column(kind, given + odd, says=["Excel would change", f"A{len(given) + 2}"])
                self.assertEqual([value for (value,) in self.sheets()["Sheet1"][1:]], stored + [str(odd[0])])

    def test_text_is_never_a_formula(self):
        texts = ["=1+1", "@SUM(A1)", "#N/A", " a<&>\"\n\r\t ", "007", "😀"]
        self.write_column("text", texts)
        cells = [cell for (cell,) in openpyxl.load_workbook(self.dir / "out.xlsx").active.iter_rows(min_row=2)]
        self.assertEqual([(cell.value, cell.data_type) for cell in cells], [(text, "s") for text in texts])

    def test_it_reads_back_what_it_wrote(self):
        rows = [{"t": "\0\x1f_x0041_ _x0041\1 _x0041\uffff", "b": True, "at": "2025-03-04T01:02:03.5Z"},
                {"t": "", "b": None, "at": None},
                {"t": None, "b": None, "at": None}]
        self.write("in.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
        self.weir("copy", "in.jsonl", "out.xlsx", "-i", "types.at=timestamptz")
        self.weir("copy", "out.xlsx", "out.jsonl", "-i", "keep_empty_rows=true")
        self.assertEqual(self.read_rows("out.jsonl"), rows)

    def test_the_header_is_bold_and_frozen_and_the_widths_fit(self):
        self.write("in.csv", f"a,b,c\n1,{'x' * 30},{'y' * 300}\n")
        self.weir("copy", "in.csv", "out.xlsx")
        sheet = openpyxl.load_workbook(self.dir / "out.xlsx").active
        self.assertEqual((sheet.freeze_panes, sheet["A1"].font.b, sheet["A2"].font.b), ("A2", True, False))
        self.assertEqual([sheet.column_dimensions[letter].width for letter in "ABC"], [3, 32, 60])

    def test_several_destinations_fill_one_workbook(self):
        def steps(second):
            return [{"source": "rows", "id": "in", "rows": [{"n": 1}]},
                    {"destination": "xlsx", "path": "out.xlsx", "sheet": "A & é"},
                    {"destination": "xlsx", "from": "in", "path": "out.xlsx"} | second]

        self.job(steps({"sheet": "a & é"}), status=2, says=["two destinations write the sheet"])
        self.job(steps({"path": "./out.xlsx"}), status=2, says=["both write"])
        self.job(steps({"sheet": "a/b"}), status=2, says=["can't name a sheet"])
        self.assertNotIn("out.xlsx", self.names())
        self.job(steps({}))
        self.assertEqual(self.sheets(), {"A & é": [["n"], [1]], "Sheet2": [["n"], [1]]})

    def test_tables_batches_and_partitions(self):
        self.write("in/a.csv", "n,k\n1,x\n2,y\n")
        self.write("in/b.csv", "m\n")
        self.weir("copy", "in/*.csv", "out.xlsx", "--tables", "*")
        self.assertEqual(self.sheets(), {"a": [["n", "k"], [1, "x"], [2, "y"]], "b": [["m"]]})
        self.weir("copy", "in/a.csv", "{batch}.xlsx", "-o", "batch.max_rows=1")
        self.assertEqual(self.sheets("00002.xlsx"), {"Sheet1": [["n", "k"], [2, "y"]]})
        self.weir("copy", "in/a.csv", "k={k}/rows.xlsx", "-o", "partition_by=k")
        self.assertEqual(self.sheets("k=y/rows.xlsx"), {"Sheet1": [["n"], [2]]})

    def test_what_no_sheet_holds_fails_the_run(self):
        self.write_column("text", ["😀" * 16_384], status=1, says=["A2", "32767"])
        self.write("in.csv", "n\n" + "1\n" * 1_048_576)
        self.weir("copy", "in.csv", "out.xlsx", status=1, says=["1048575 rows"])
        self.assertNotIn("out.xlsx", self.names())
