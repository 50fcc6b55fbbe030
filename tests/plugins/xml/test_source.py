"""The source xml, with ElementTree as the judge of random documents."""

import gzip
import json
import random
import subprocess
import xml.etree.ElementTree as ElementTree

from weir_case import WeirCase


def flags(**options):
    return [word for name, value in ({"record": "r"} | options).items() if value
            for word in ("-i", f"{name}={value}")]


class SourceCase(WeirCase):
    def copy(self, document, *more, status=0, says=(), **options):
        self.write("in.xml", document)
        self.weir("copy", "in.xml", "out.jsonl", *flags(**options), *more, status=status, says=says)
        return self.read_rows("out.jsonl") if status == 0 else None

    def rows(self, records, *more, **options):
        return self.copy(f"<all>{records}</all>", *more, **options)


class Shapes(SourceCase):
    def test_attributes_children_structs_and_lists(self):
        self.assertEqual(
            self.rows('<r id="1"><tag>a</tag><price in="EUR">1.5</price><to><zip>007</zip></to></r>'
                      '<r id="2"><tag>b</tag><price>2.5</price><tag>c</tag></r><r/>'),
            [{"id": 1, "tag": ["a"], "price": {"in": "EUR", "value": 1.5}, "to": {"zip": "007"}},
             {"id": 2, "tag": ["b", "c"], "price": {"in": None, "value": 2.5}, "to": None},
             {"id": None, "tag": None, "price": None, "to": None}])

    def test_names_that_clash_are_all_kept(self):
        self.assertEqual(self.rows('<r id="a" value="b">c</r><r><id>d</id></r>'),
                         [{"@id": "a", "value": "b", "#text": "c", "id": None},
                          {"@id": None, "value": None, "#text": None, "id": "d"}])

    def test_mixed_content(self):
        record = '<r><p k="&quot;">Tom &amp; <b>Jerry</b> run</p></r>'
        self.assertEqual(self.rows(record, says=["keep_xml"]),
                         [{"p": {"k": '"', "b": "Jerry", "value": "Tom & Jerry run"}}])
        self.assertEqual(self.rows(record, keep_xml="p"),
                         [{"p": '<p k="&#34;">Tom &amp; <b>Jerry</b> run</p>'}])

    def test_empty_absent_and_nil(self):
        self.assertEqual(
            self.rows('<r><n> 1\n</n><t> a </t></r><r><n/><t/></r><r><n> </n><t xsi:nil="true"/></r><r/>'),
            [{"n": 1, "t": " a "}, {"n": None, "t": ""}, {"n": None, "t": None}, {"n": None, "t": None}])

    def test_namespaces(self):
        self.assertEqual(self.copy('<f xmlns="u"><r xmlns:m="v"><t>a</t><m:t m:k="b"/></r><m:r/></f>'),
                         [{"t": "a", "m:t": {"m:k": "b"}}])

    def test_record_paths(self):
        document = "<a><b><r>1</r></b><r>2</r><c><b><r>3</r></b></c></a>"
        matches = {"r": [1, 2, 3], "b/r": [1, 3], "//b/r": [1, 3], "/a/r": [2], "/a/*/r": [1]}
        for record, values in matches.items():
            self.assertEqual(self.copy(document, record=record), [{"value": value} for value in values])
        self.copy(document, record="r[1]", status=2, says=["xml_search"])

    def test_a_missing_or_unmatched_record_lists_the_elements(self):
        document = "<shop><name/><m:item><id/></m:item><m:item/></shop>"
        for record in (None, "item"):
            self.copy(document, record=record, status=2, says=['did you mean "m:item"', "/shop/m:item (2)"])

    def test_a_file_with_nothing_in_it_has_no_rows(self):
        for document in ("", "\n", "<all/>"):
            self.assertEqual(self.copy(document), [])

    def test_what_lies_very_deep_is_kept_as_xml(self):
        [value] = self.rows("<r>" + "<d>" * 35 + "x" + "</d>" * 35 + "</r>")
        for _ in range(32):
            value = value["d"]
        self.assertEqual(value, "<d><d><d><d>x</d></d></d></d>")

    def test_random_documents_hold_what_elementtree_finds(self):
        dice = random.Random(1)

        def make(tag, depth):
            element = ElementTree.Element(tag,
                                          {name: word() for name in dice.sample("axy", dice.randint(0, 2))})
            element.extend(make(dice.choice("abc"), depth + 1) for _ in range(dice.randint(0, 3 - depth)))
            element.text = word() if len(element) == 0 else "\n "
            return element

        def word():
            return "w" + "".join(dice.choices("<&>\"' \né📦", k=dice.randint(0, 9)))

        def in_element(element, path):
            found = [(path + (name,), value) for name, value in element.items()]
            found += [] if len(element) else [(path + ("value",), element.text)]
            return found + [pair for child in element for pair in in_element(child, path + (child.tag,))]

        def in_row(value, path):
            if isinstance(value, dict):
                return [pair for name, part in value.items() for pair in in_row(part,
                                                                                path + (name.lstrip("@"),))]
            if isinstance(value, list):
                return [pair for item in value for pair in in_row(item, path)]
            return [] if value is None else [(path, value)]

        expected = []
        for number, count in enumerate([3, 1500, 40, 1000]):
            root = ElementTree.Element("all")
            root.extend(make("r", 0) for _ in range(count))
            self.write(f"in/{number}.xml", ElementTree.tostring(root, encoding="utf-8"))
            expected += [sorted(in_element(record, ())) for record in ElementTree.parse(
                self.dir / f"in/{number}.xml").getroot()]
        for threads in (1, 4):
            self.weir("copy", "in/*.xml", f"{threads}.jsonl", *flags(), "--threads", threads)
        self.assertEqual(self.read("1.jsonl"), self.read("4.jsonl"))
        for row, wanted in zip(self.read_rows("4.jsonl"), expected, strict=True):
            self.assertEqual(sorted(in_row(row, ())), wanted)


class Types(SourceCase):
    def test_the_last_file_decides_as_much_as_the_first(self):
        self.write("in/a.xml", "<all>" + f"<r><n>1</n><k>{'x' * 200}</k></r>" * 21_000 + "</all>")
        self.write("in/b.xml.gz", gzip.compress(b'<all><r late="1"><n>n/a</n><k/><k/></r></all>'))
        self.weir("copy", "in/*", "out.jsonl", "--from", "xml", *flags(), says=["b.xml.gz", "n/a"])
        self.assertEqual(self.read_rows("out.jsonl"), [{"n": "1", "k": ["x" * 200], "late": None}] * 21_000
                         + [{"n": "n/a", "k": ["", ""], "late": 1}])

    def test_declared_types(self):
        types = {"types.n": "list<text>", "types.p": "struct<value: date, unseen: int>",
                 "types.absent": "int"}
        self.assertEqual(self.rows("<r><n>1</n><p>31/01/2025</p><m>2</m></r>", says=["absent"], **types),
                         [{"n": ["1"], "p": {"value": "2025-01-31", "unseen": None}, "m": 2, "absent": None}])
        self.assertEqual(self.rows('<r><n k="1">2</n></r>', infer="none"), [{"n": {"k": "1", "value": "2"}}])

    def test_what_a_sample_missed_is_a_bad_row_with_its_line_and_text(self):
        bad = ["<r><l><v>2</v></l><n>x</n></r>", "<r><n>1</n><n>2</n></r>", '<r new="1"/>', "<r>text</r>",
               '<r><n k="1">1</n></r>', "<r><l><v>3</v><w/></l></r>"]
        good = "<r><n>1</n><l><v>1</v><v>1</v></l></r>"
        rows = self.rows("\n".join([good, *bad, good]), "--rejects", "bad.jsonl", infer=1)
        self.assertEqual(rows, [{"n": 1, "l": {"v": [1, 1]}}] * 2)
        self.assertEqual([(row["line"], row["text"]) for row in self.read_rows("bad.jsonl")],
                         list(enumerate(bad, 2)))

    def test_a_column_that_no_step_uses_is_not_checked(self):
        self.assertEqual(self.rows("<r><a>1</a><b>x</b></r>", "--select", "a", **{"types.b": "int"}),
                         [{"a": 1}])

    def test_a_pipe_goes_on_after_its_sample(self):
        records = "".join(f'<r n="{n}"/>' for n in range(30_000))
        self.weir("copy", "-", "out.jsonl", "--from", "xml", *flags(), stdin=f"<all>{records}</all>")
        self.assertEqual(self.read_rows("out.jsonl"), [{"n": n} for n in range(30_000)])

    def test_an_idle_pipe_hands_on_its_records(self):
        steps = [{"source": "xml", "path": "-", "record": "r"}, {"destination": "jsonl", "path": "-"}]
        self.write("job.json", json.dumps({"commit": {"rows": 1}, "steps": steps}))
        process = self.start("run", "job.json", stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        for n, piece in enumerate(['<all><r n="0"/><r n', '="1"></r>']):
            print(piece, end="", file=process.stdin, flush=True)
            self.assertEqual(json.loads(process.stdout.readline()), {"n": n})
        process.communicate("</all>", timeout=60)
        self.assertEqual(process.returncode, 0)


class BadInput(SourceCase):
    def test_declared_encodings(self):
        texts = {"UTF-16": "é📦", "ISO-8859-1": "é", "windows-1252": "€é", "KOI8-R": "мир",
                 "Shift_JIS": "表ｱ", "EUC-JP": "配達", "GBK": "中文", "utf8": "é€"}
        for encoding, text in texts.items():
            with self.subTest(encoding=encoding):
                document = f'<?xml version="1.0" encoding="{encoding}"?><r>{text}</r>'.encode(encoding)
                self.assertEqual(self.copy(document), [{"value": text}])
                self.assertEqual(self.copy(document, encoding=encoding), [{"value": text}])

    def test_a_bom_or_blank_lines_may_precede_the_declaration(self):
        self.assertEqual(self.copy('\ufeff\r\n <?xml version="1.0"?><r>a\r\nb</r>'), [{"value": "a\nb"}])

    def test_malformed_documents_name_the_line(self):
        for document, words in [(b"<r>caf\xe9 noir</r>", "UTF-8"), (b"<r>a & b</r>", "&amp;"),
                                (b"<r></s>", "mismatched"), (b"<r>&nbsp;</r>", "&nbsp;"),
                                (b"<r>", "truncated"),
                                (b"</all><all>", "one root"), (b"<d>" * 100_000, "1024 levels")]:
            with self.subTest(words=words):
                self.copy(b"\n<all><r/>\n" + document, status=1, says=["in.xml", "line 3", words])

    def test_entities_of_the_document_are_expanded(self):
        document = '<!DOCTYPE r SYSTEM "absent.dtd" [<!ENTITY e "&#233;&amp;">]><r a="&e;">&e;</r>'
        self.assertEqual(self.copy(document), [{"a": "é&", "value": "é&"}])

    def test_other_entities_are_neither_read_nor_dropped(self):
        self.write("outside.txt", "private")
        self.write("outside.dtd", '<!ENTITY far "private">')
        doctype = ('<!DOCTYPE all SYSTEM "outside.dtd" '
                   '[<!ENTITY file SYSTEM "outside.txt"><!ENTITY via "&far;">]>')
        bad = ["<r>&file;</r>", "<r>&far;</r>", '<r a="x&far;"/>', '<r a="x&via;"/>']
        rows = self.copy(f"{doctype}<all>{''.join(bad)}<r>fine</r></all>", "--rejects", "bad.jsonl")
        self.assertEqual([row["value"] for row in rows], ["fine"])
        self.assertEqual([row["text"] for row in self.read_rows("bad.jsonl")], bad)
        self.assertNotIn("private", self.read("bad.jsonl"))
        self.copy(f"{doctype}<all><r/>&file;</all>", status=1, says=["outside.txt"])

    def test_an_entity_bomb_is_refused(self):
        entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
        self.copy(f'<!DOCTYPE r [<!ENTITY e0 "{"ha" * 50}">{entities}]><r>&e12;</r>', status=1,
                  says=["expand"])
