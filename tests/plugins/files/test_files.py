"""The source files and the transform read_file."""

import gzip
import os

from weir_case import WeirCase

OUT = {"destination": "jsonl", "path": "out.jsonl"}


def reading(*paths, **options):
    return [{"source": "rows", "rows": [{"path": path} for path in paths]},
            {"transform": "read_file", "column": "path", "into": "text", **options}, OUT]


class Files(WeirCase):
    def texts(self):
        return [row["text"] for row in self.read_rows("out.jsonl")]

    def test_lists_in_order_with_size_and_time(self):
        for number in range(150):
            self.write(f"in/{number:03}.txt", "x" * number)
            os.utime(self.dir / f"in/{number:03}.txt", (0, 86_400))
        self.job([{"source": "files", "path": "in/*.txt"}, OUT], "--threads", 4)
        self.assertEqual(self.read_rows("out.jsonl"),
                         [{"path": f"in/{number:03}.txt", "size": number, "modified": "1970-01-02T00:00:00Z"}
                          for number in range(150)])

    def test_a_name_that_is_not_utf8_is_a_bad_row(self):
        self.write(os.fsdecode(b"in/caf\xe9"), "")
        self.job([{"source": "files", "path": "in/*"}, OUT], status=1, says=["caf\\xE9", "UTF-8"])

    def test_reads_text_as_it_is(self):
        self.write("plain", "a\r\n\0é" * 50_000)
        self.write("marked", "\ufeffb")
        self.write("empty", "")
        self.write("packed.gz", gzip.compress(b"c"))
        self.job(reading("plain", "marked", "empty", None, "packed.gz"))
        self.assertEqual(self.texts(), ["a\r\n\0é" * 50_000, "b", "", None, "c"])

    def test_encoding(self):
        self.write("old", b"one\ncaf\xe9")
        self.job(reading("old"), status=1, says=["line 2", "UTF-8", "encoding"])
        self.job(reading("old", encoding="windows-1252"))
        self.assertEqual(self.texts(), ["one\ncafé"])

    def test_each_unreadable_file_costs_only_its_row(self):
        self.write("good", "fine")
        self.write("folder/binary", b"\xff")
        self.write("large.gz", gzip.compress(b"x" * 2000))
        bad = ["missing", "folder", "folder/binary", "large.gz", "good\0more"]
        self.job(reading("good", *bad, "good", max_size="1 kB"), "--rejects", "bad.jsonl")
        self.assertEqual(self.texts(), ["fine", "fine"])
        self.assertEqual([reject["row"]["path"] for reject in self.read_rows("bad.jsonl")], bad)
