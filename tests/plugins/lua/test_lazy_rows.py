"""A row whose values stay in their columns behaves as a plain table, which those of a small chunk are."""

import json

from weir_case import WeirCase

SORTED_KEYS = """local function keys(t) local all = {} for k in pairs(t) do all[#all + 1] = k end
                 table.sort(all) return table.concat(all, ' ') end """
BODIES = [
    "return row",
    "row.said = row.name row.name = nil return row",
    "row.name = 'x' row.name = nil row.said = tostring(row.name) return row",
    "row.id = row.id + 1 row.price = row.price * 2 return row",
    "row.tags[#row.tags + 1] = 'more' return row",
    "local seen = {[row.price] = 'same'} row.said = seen[row.price] return row",
    "row.said = keys(row) return row",
    "row.said = tostring(next(row) ~= nil) .. tostring(rawget(row, 'id')) .. #row return row",
    "rawset(row, 'name', nil) return row",
    "row.said = tostring(getmetatable(row)) return row",
    "return setmetatable(row, {__index = function(_, key) if key == 'said' then return 'absent' end end})",
    "return setmetatable({said = 'outer'}, {__index = row})",
    "return {whole = row}",
    "row.said = 'first' emit(row) row.said = nil row.id = -1 return row",
    "if row.id % 50 == 0 then row.typo = 1 end return row",
    "if row.id % 50 == 0 then row.day = 'never' end return row",
    "if row.id % 50 == 0 then row[nil] = 1 end return row",
    "if row.id % 3 == 0 then row.tags, row.price, row.day = nil, nil, nil end emit(row, 'few')",
    "local last = kept[1] kept[1] = row if last then row.said = last.name return last end",
    "if row.id % 40 == 0 then row.name = nil kept[#kept + 1] = row end",
    "kept[#kept + 1] = row if #kept > 150 then return {id = kept[#kept - 150].id, said = kept[#kept - 1].name} end",
    "collectgarbage(row.id % 2 == 0 and 'incremental' or 'stop') if row.id % 7 == 0 then kept[#kept + 1] = row end",
]


class LazyRows(WeirCase):
    def outcome(self, body, chunk_rows):
        script = f"{SORTED_KEYS} local kept = {{}} function process(row) {body} end " \
                 "function finish() for _, row in ipairs(kept) do emit(row) end end"
        self.job([{"source": "jsonl", "path": "in.jsonl", "types": {"price": "decimal(8,2)", "day": "date"}},
                  {"id": "lua", "transform": "lua", "script": script, "host": {"chunk_rows": chunk_rows},
                   "add": {"said": "text", "whole": "json"}, "outputs": {"few": {"id": "float", "name": "text"}}},
                  {"destination": "jsonl", "path": "out.jsonl"},
                  {"from": "lua.few", "destination": "jsonl", "path": "few.jsonl"}], "--rejects", "bad.jsonl")
        return [self.read(name) for name in ("out.jsonl", "few.jsonl", "bad.jsonl")]

    def test_no_script_can_tell(self):
        rows = ({"id": n, "name": f"é{n}" if n % 5 else None, "price": n / 4, "day": "2025-03-04", "tags": ["a", None]}
                for n in range(500))
        self.write("in.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
        for body in BODIES:
            with self.subTest(body):
                plain = self.outcome(body, 10)
                self.assertTrue(plain[0] or plain[1], plain[2][:300])
                self.assertEqual(self.outcome(body, 100), plain)
