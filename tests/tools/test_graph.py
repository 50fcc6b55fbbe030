"""`weir graph`, with Graphviz as the judge of its DOT."""

import json
import re
import subprocess
from xml.etree import ElementTree

from weir_case import WeirCase

STEPS = [{"id": "names", "source": "csv", "path": "missing.csv"},
         {"id": "orders", "source": "jsonl", "path": "missing.jsonl"},
         {"transform": "lookup", "from": "orders", "with": {"table": "names"}, "on": "id"},
         {"id": "by_size", "transform": "route", "outputs": {"large": "total > 9"}},
         {"destination": "csv", "from": "by_size.large", "path": "large.csv"}]
ODD_IDS = ['a" -> "b', "ends in \\", "\\N \\l", "<b>&amp;</b>", "end", '"]; click s1 "x', "`*bold*` _it_",
           "%%{init: {}}%%", "#35;", "$$x$$", "fa:fa-car", "東京", "1. a"]


class Graph(WeirCase):
    def graph(self, steps, *flags, params=None, **checks):
        self.write("job.json", json.dumps({"params": params or {}, "steps": steps}))
        return self.weir("graph", "job.json", *flags, **checks).stdout

    def drawn(self, steps):
        """The texts in the nodes and on the edges that Graphviz draws."""
        svg = subprocess.run(["dot", "-Tsvg"], input=self.graph(steps, "--format", "dot"), text=True,
                             capture_output=True, check=True).stdout
        groups = ElementTree.fromstring(svg).findall(".//{*}g")
        return [sorted([text.text for text in group.findall("{*}text")] for group in groups
                       if group.get("class") == kind) for kind in ("node", "edge")]

    def test_mermaid(self):
        self.assertEqual(self.graph(STEPS), """\
flowchart TD
  s1(["names<br>(csv)"])
  s2(["orders<br>(jsonl)"])
  s3["lookup"]
  s4["by_size<br>(route)"]
  s5[("csv")]
  s1 -.->|"with table"| s3
  s2 --> s3
  s3 --> s4
  s4 -->|"large"| s5
""")

    def test_dot(self):
        nodes, edges = self.drawn(STEPS)
        self.assertEqual([node[0] for node in nodes], ["by_size", "csv", "lookup", "names", "orders"])
        self.assertEqual(edges, [[], [], ["large"], ["with table"]])

    def test_an_odd_id_stays_text(self):
        steps = [{"id": name, "source": "rows", "rows": []} for name in [*ODD_IDS, "a\nb", "a\\nb"]]
        shown = [*ODD_IDS, "a\\nb", "a\\nb"]
        nodes, edges = self.drawn([*steps, {"transform": "flatten"}])
        self.assertEqual(sorted(node[0] for node in nodes), sorted([*shown, "flatten"]))
        self.assertEqual(len(edges), len(steps))
        for line, name in zip(self.graph(steps).splitlines()[1:], shown, strict=True):
            text = re.fullmatch(r'  s\d+\(\["((?:[\w ]|#\d+;)+)<br>\(rows\)"\]\)', line)[1]
            self.assertEqual(re.sub(r"#(\d+);", lambda code: chr(int(code[1])), text), name)

    def test_parameters_need_no_values_unless_the_wiring_does(self):
        steps = [{"source": "postgres", "url": "${env.WEIR_TEST_UNSET}", "table": "${table}"},
                 {"transform": "limit", "rows": "${rows}"}]
        params = {"rows": None, "table": "${env.WEIR_TEST_UNSET}"}
        self.assertIn("s1 --> s2", self.graph(steps, params=params))
        self.graph([steps[0], steps[1] | {"from": "${rows}"}], params=params, status=2, says=["no step"])
        self.graph([steps[0], steps[1] | {"rowz": 1}], params=params, status=2, says=['"rows"?'])

    def test_errors(self):
        self.graph(STEPS, "--format", "dto", status=2, says=['did you mean "dot"'])
        self.graph([STEPS[0] | {"pth": 1}], status=2, says=['"pth"'])
