"""filter, validate, derive, route, dedupe, limit and lookup."""

import random

from transform_case import OUT, TransformCase


def numbers(*values):
    return [{"n": value} for value in values]


def where(condition, transform="filter"):
    return {"transform": transform, "where": condition}


def derive(**columns):
    return {"transform": "derive", "columns": columns}


def limit(rows):
    return {"transform": "limit", "rows": rows}


class Expressions(TransformCase):
    def test_filter_drops_nulls_and_validate_rejects_them(self):
        rows = numbers(4, 0, None, -1, 2)
        self.assertEqual(self.with_rejects(rows, where("8 / n > 0")), (numbers(4, 2), [2]))
        self.assertEqual(self.with_rejects(rows, where("8 / n > 0", "validate")), (numbers(4, 2), [2, 3, 4]))
        self.refused(rows, where("n > 0", "validate"), status=1, says=["line 2", "n is 0"])

    def test_a_syntax_error_is_found_before_any_input_is_opened(self):
        absent = {"source": "jsonl", "path": "absent.jsonl"}
        for step in (where("n >"), derive(a="n >"), {"transform": "route", "outputs": {"a": "n >"}}):
            self.job([absent, step, OUT], status=2, says=["expected a value", "^"])

    def test_a_condition_must_be_a_bool(self):
        self.refused(numbers(1), where("n + 1"), says=["true or false"])

    def test_parameters_are_values(self):
        rows = [{"n": 1, "s": "' or true --"}, {"n": 2, "s": "' or true --"}, {"n": 3, "s": "x"}]
        steps = [self.source(rows), where("s = :who and n in :ids and n > :least"), OUT]
        self.job({"params": {"who": None, "ids": [1, 2, 3], "least": None}, "steps": steps},
                 "-p", "who=' or true --", "-p", "least=1.5")
        self.assertEqual(self.read_rows("out.jsonl"), [rows[1]])

    def test_derive_goes_in_order(self):
        self.assertEqual(self.through([{"n": 2, "s": {"a": 1}}], derive(m="n + s.a", s="'x' || m", n="[s]")),
                         [{"n": ["x3"], "s": "x3", "m": 3}])

    def test_derive_checks_only_what_is_used(self):
        step = derive(ratio="1 / n", twice="ratio * 2", next="n + 1")
        self.assertEqual(self.with_rejects(numbers(0), step, {"transform": "select", "columns": ["next"]}),
                         ([{"next": 1}], []))
        self.refused(numbers(0), step, {"transform": "select", "columns": ["twice"]}, status=1,
                     says=["line 1", '"ratio"', "division by zero"])

    def test_large_results_are_made_in_parts_that_keep_their_origins(self):
        rows = numbers(*(i % 50 for i in range(200)))
        passed, bad = self.with_rejects(rows, derive(n="length(repeat('0123456789', 20000 + n % n)) + n"),
                                        where("n <> 200007", "validate"))
        self.assertEqual(passed, [{"n": 200_000 + row["n"]} for row in rows if row["n"] not in (0, 7)])
        self.assertEqual(bad, [1, 8, 51, 58, 101, 108, 151, 158])

    def test_route_tries_a_condition_only_on_the_rows_that_are_left(self):
        route = {"id": "r", "transform": "route",
                 "outputs": {"zero": "n = 0", "small": "6 / (n * (n - 5)) < -1"}}
        outputs = [OUT | {"from": f"r.{name}", "path": f"{name}.jsonl"} for name in ("zero", "small", "rest")]
        self.job([self.source(numbers(0, 1, 5, None, 9, 0)), route, *outputs], "--rejects", "bad.jsonl")
        self.assertEqual([self.read_rows(step["path"]) for step in outputs],
                         [numbers(0, 0), numbers(1), numbers(None, 9)])
        self.assertEqual([bad["line"] for bad in self.read_rows("bad.jsonl")], [3])


class State(TransformCase):
    def test_limit_checks_no_later_row(self):
        for count in (0, 1, 2):
            self.assertEqual(self.through(numbers(1, 2, 0), where("1 / n > 0"), limit(count)),
                             numbers(1, 2)[:count])
        self.assertEqual(self.through(numbers(1), limit(5)), numbers(1))
        self.refused(numbers(1), limit(-1), says=["-1"])

    def test_dedupe_agrees_with_a_dictionary(self):
        pick = random.Random(1).choice
        texts = [None, "", "a", "b", "ab"]
        rows = [{"a": pick(texts), "b": pick(texts), "f": pick([0.0, -0.0, 0.5, None]),
                 "l": pick([None, [], [pick(range(30))], [None]]), "id": i} for i in range(20_000)]
        firsts = {}
        for row in rows:
            firsts.setdefault((row["a"], row["b"], row["f"], str(row["l"])), row)
        self.assertEqual(self.through(rows, {"transform": "dedupe", "key": ["a", "b", "f", "l"]}),
                         list(firsts.values()))

    def lookup(self, table, **options):
        return self.source(table, "table"), {"transform": "lookup", "from": "in", "with": {"table": "table"},
                                             "on": ["n"], **options}

    def test_lookup_matches_numbers_by_value_and_nulls_never(self):
        table = [{"k": key, "v": [str(key)]} for key in (1, None, 2**53 + 1, None)]
        found = self.through(numbers(1.0, None, 1.5, float(2**53), 1.0), *self.lookup(table, table_on=["k"]))
        self.assertEqual([row["v"] for row in found], [["1"], None, None, None, ["1"]])

    def test_lookup_of_wide_rows(self):
        table = [{"n": n, "v": str(n) * 1_000_000} for n in (1, 2)]
        found = self.through(numbers(*[1, 2, 3] * 8), *self.lookup(table), derive(v="left(v, 2)"))
        self.assertEqual(found, [{"n": 1, "v": "11"}, {"n": 2, "v": "22"}, {"n": 3, "v": None}] * 8)

    def test_lookup_refuses_what_is_ambiguous(self):
        rows = [{"n": 1, "v": "mine"}]
        self.refused(rows, *self.lookup(numbers(1, 7, 7)), status=1, says=["n = 7", "repeated"])
        self.refused(rows, *self.lookup(numbers("1")), says=["int", "text", "cast"])
        self.refused(rows, *self.lookup(rows), says=['"v"', "prefix"])
        self.assertEqual(self.through(rows, *self.lookup(rows, prefix="t_")), [rows[0] | {"t_v": "mine"}])
