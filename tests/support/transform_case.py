"""A case that runs rows through transforms."""

import json

from weir_case import WeirCase

OUT = {"destination": "jsonl", "path": "out.jsonl"}


class TransformCase(WeirCase):
    def source(self, rows, name="in", **options):
        self.write(f"{name}.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
        return {"id": name, "source": "jsonl", "path": f"{name}.jsonl", **options}

    def through(self, rows, *steps, flags=()):
        self.job([self.source(rows), *steps, OUT], *flags)
        return self.read_rows("out.jsonl")

    def with_rejects(self, rows, *steps):
        """The rows that pass, and the line of each that doesn't."""
        passed = self.through(rows, *steps, flags=["--rejects", "bad.jsonl"])
        return passed, [bad["line"] for bad in self.read_rows("bad.jsonl")]

    def refused(self, rows, *steps, says, status=2):
        self.job([self.source(rows), *steps, OUT], status=status, says=says)
