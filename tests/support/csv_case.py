"""A case that reads text through the source `csv`."""

import json

from weir_case import WeirCase


class CsvCase(WeirCase):
    def load(self, content, *flags, name="in.csv", status=0, says=(), **options):
        """The rows as tuples, with fractions as they are written. Keeps the `columns` and the `notes`."""
        if content is not None:
            self.write(name, content)
        steps = [{"source": "csv", "path": name, **options}, {"destination": "jsonl", "path": "-"}]
        done = self.job(steps, *flags, status=status, says=says)
        rows = [json.loads(line, parse_float=str) for line in done.stdout.split("\n")[:-1]]
        self.columns, self.notes = list(rows[0]) if rows else [], done.stderr
        return [tuple(row.values()) for row in rows]

    def refused(self, content, *says, **options):
        self.load(content, status=1, says=says, **options)
