"""Arrow's file and stream formats, with pyarrow at the other end."""

import datetime as dt
import decimal
import subprocess

import pyarrow as pa
from weir_case import WEIR, WeirCase

TABLE = pa.table({"n": [1, None], "p": pa.array([decimal.Decimal("1.50"), None], pa.decimal128(9, 2)), "t": ["é", ""],
                  "l": [[1, None], None], "s": [{"a": True, "b": b"\0"}, None], "day": [dt.date(2025, 3, 4), None],
                  "at": pa.array([1, 2], pa.timestamp("ns")), "time": pa.array([1, None], pa.time64("us"))})


def stream_of(table, **options):
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table, **options)
    return sink.getvalue().to_pybytes()


def file_of(table):
    sink = pa.BufferOutputStream()
    with pa.ipc.new_file(sink, table.schema, options=pa.ipc.IpcWriteOptions(compression="zstd")) as writer:
        writer.write_table(table)
    return sink.getvalue().to_pybytes()


class Arrow(WeirCase):
    def test_types_survive_both_formats(self):
        self.write("in.feather", file_of(TABLE))
        self.weir("copy", "in.feather", "out.arrows.gz", "-o", "compression=lz4")
        self.weir("copy", "out.arrows.gz", "out.arrow")
        self.assertEqual(pa.ipc.open_file(self.dir / "out.arrow").read_all(), TABLE)

    def test_pipes(self):
        for content in (stream_of(TABLE), file_of(TABLE)):
            done = subprocess.run([WEIR, "copy", "-", "-", "--from", "arrow", "--to", "arrow"], input=content,
                                  capture_output=True, check=True)
            self.assertEqual(pa.ipc.open_stream(done.stdout).read_all(), TABLE)

    def test_types_that_only_arrow_has(self):
        table = pa.table({"view": pa.array(["a"], pa.string_view()), "dict": pa.array(["b"]).dictionary_encode(),
                          "day": pa.array([86_400_000], pa.date64()), "at": pa.array([61], pa.timestamp("s")),
                          "time": pa.array([61], pa.time32("s")), "large": pa.array([[1]], pa.large_list(pa.int8())),
                          "map": pa.array([[("k", 1)]], pa.map_(pa.string(), pa.int32())), "none": pa.nulls(1)})
        self.write("in.arrows", stream_of(table))
        self.weir("copy", "in.arrows", "out.jsonl")
        self.assertEqual(self.read_rows("out.jsonl"),
                         [{"view": "a", "dict": "b", "day": "1970-01-02", "at": "1970-01-01 00:01:01",
                           "time": "00:01:01",
                           "large": [1], "map": [{"key": "k", "value": 1}], "none": None}])

    def test_a_large_batch_and_files_that_differ(self):
        count = 100_000
        self.write("1.arrows", stream_of(pa.table({"n": range(count), "l": [[n, -n] for n in range(count)]})))
        self.write("2.arrows", stream_of(pa.table({"x": ["a"], "n": pa.array([7], pa.int8())})))
        self.weir("copy", "*.arrows", "out.jsonl", "--where", "n in (7, 99999)")
        self.assertEqual(self.read_rows("out.jsonl"),
                         [{"n": 7, "l": [7, -7], "x": None}, {"n": 99999, "l": [99999, -99999], "x": None},
                          {"n": 7, "l": None, "x": "a"}])

    def test_damage_is_named(self):
        whole = stream_of(TABLE, max_chunksize=1)
        union = pa.table({"u": pa.UnionArray.from_sparse(pa.array([0], pa.int8()), [pa.array([1])])})
        for content, words in ((whole[:-8], "end mark"), (whole[:-20], "Arrow"), (b"id\n1\n2\n3\n", "Arrow"),
                               (b"ARROW1" + whole, "Arrow"), (stream_of(union), "union")):
            self.write("in.arrow", content)
            self.weir("copy", "in.arrow", "out.csv", status=1, says=["in.arrow", words])
        self.assertEqual(self.names(), ["in.arrow"])
