"""A run that is killed leaves the old contents or the new."""

from kill_runs import check_kills
from weir_case import WeirCase


class Kills(WeirCase):
    def others(self, *expected):
        return [name for name in self.names() if name not in ("old.csv", "new.csv", *expected)]

    def test_replaced_file(self):
        check_kills(self, lambda name: ["copy", name, "out.jsonl"], lambda: self.read("out.jsonl"),
                    lambda: self.others("out.jsonl"))

    def test_replaced_table(self):
        def contents():
            # weir reads first, so that it is the one to meet a hot journal.
            return self.weir("copy", "out.db", "-", "--to", "csv").stdout

        check_kills(self, lambda name: ["copy", name, "out.db", "-o", "table=t", "-o", "mode=replace"],
                    contents, lambda: self.others("out.db"))
