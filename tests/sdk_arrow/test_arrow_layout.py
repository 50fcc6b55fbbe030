"""pyarrow judges the SDK's Arrow layout: it validates what the SDK exports, and exports what it imports."""

import ctypes
import datetime
import decimal
import gc
import itertools
import os
import random
import unittest

import pyarrow as pa

ROWS = 70
POINT = pa.struct([("x", pa.int64()), ("on", pa.bool_()), ("tags", pa.list_(pa.string()))])
TYPES = [pa.bool_(), pa.int64(), pa.float64(), pa.decimal128(38, 10), pa.string(), pa.binary(), pa.date32(),
         pa.timestamp("us"), pa.timestamp("us", "UTC"), pa.json_(), pa.list_(pa.bool_()), POINT,
         pa.list_(POINT), pa.list_(pa.list_(pa.int64())), pa.struct([("inner", POINT), ("n", pa.float64())])]

probe = ctypes.CDLL(os.environ["ARROW_PROBE"])
probe.remake.argtypes = [ctypes.c_void_p, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_size_t, ctypes.c_size_t]


def value(kind, rng, nulls):
    if rng.random() < nulls:
        return None
    if pa.types.is_list(kind):
        return [value(kind.value_type, rng, nulls) for _ in range(rng.randrange(4))]
    if pa.types.is_struct(kind):
        return {field.name: value(field.type, rng, nulls) for field in kind}
    number = rng.randrange(-10**15, 10**15)
    return {pa.bool_(): number % 2 == 0, pa.float64(): number / 7, pa.string(): "é" * (number % 40),
            pa.decimal128(38, 10): decimal.Decimal(f"{number * 10**22 + 1}e-10"),
            pa.binary(): rng.randbytes(number % 9),
            pa.date32(): datetime.date.fromordinal(1 + number % 10**6),
            }.get(kind, f"[{number}]" if kind == pa.json_() else number)


def batch_of(nulls):
    rng = random.Random(1)
    return pa.record_batch({str(kind): pa.array([value(kind, rng, nulls) for _ in range(ROWS)], kind)
                            for kind in TYPES})


def remake(batch, how, begin, count):
    schema, array = (ctypes.c_uint64 * 9)(), (ctypes.c_uint64 * 10)()
    batch._export_to_c(ctypes.addressof(array), ctypes.addressof(schema))
    if probe.remake(schema, array, how.encode(), begin, count):
        raise TypeError("the SDK refused the batch")
    return pa.RecordBatch._import_from_c(ctypes.addressof(array), ctypes.addressof(schema))


class ArrowLayout(unittest.TestCase):
    def check(self, how, model):
        for nulls, skipped, begin in itertools.product((0, 0.25, 1), (0, 3, 8, 21), (0, 5, 16)):
            given = batch_of(nulls).slice(skipped, 45)
            for count in (0, 1, 45 - begin):
                made = remake(given, how, begin, count)
                made.validate(full=True)
                self.assertEqual(made.schema, given.schema)
                for name in given.schema.names:
                    self.assertEqual(made[name].to_pylist(), model(given[name].to_pylist())[begin:][:count],
                                     (name, nulls, skipped, begin))

    def test_shared(self):
        self.check("shared", lambda values: values)

    def test_built_value_by_value(self):
        self.check("built", lambda values: values)

    def test_gathered(self):
        self.check("reversed", lambda values: values[::-1])

    def test_all_null(self):
        self.check("nulls", lambda values: [None] * len(values))

    def test_nulls_laid_over(self):
        self.check("odd nulls", lambda values: [None if i % 2 else v for i, v in enumerate(values)])

    def test_memory_is_held_until_the_last_column_goes(self):
        gc.collect()
        before = pa.total_allocated_bytes()
        column = remake(batch_of(0.25), "shared", 0, ROWS).column(0)
        self.assertGreater(pa.total_allocated_bytes(), before)
        del column
        self.assertEqual(pa.total_allocated_bytes(), before)

    def test_other_types_are_refused(self):
        for array in (pa.array([1], pa.int32()), pa.array(["a"]).dictionary_encode()):
            with self.assertRaises(TypeError):
                remake(pa.record_batch({"a": array}), "shared", 0, 1)
