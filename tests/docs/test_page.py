"""The reader of pages, since a fault in it would let any page pass."""

import unittest

from page import Command, Page

TEXT = """# A `title`: here

See [one](a.md#b), [two](https://example.com) and `list[1](x)`.

```json title="a.json"
[not](a-link)
```

1. In a list:

   ```console
   $ echo a \\
       b
   a b
   $ true
   ```

## A title here
"""


class Pages(unittest.TestCase):
    def test_parts(self):
        page = Page(TEXT)
        self.assertEqual([(block.line, block.language, block.attributes) for block in page.blocks],
                         [(5, "json", {"title": "a.json"}), (11, "console", {})])
        self.assertEqual(page.blocks[1].commands(),
                         [Command(12, "echo a \\\n    b", "a b\n"), Command(15, "true")])
        self.assertEqual(page.links(), ["a.md#b"])
        self.assertEqual(page.anchors(), ["a-title-here", "a-title-here-1"])

    def test_output(self):
        for expected, output, matches in [
            ("", "", True), ("", "a\n", False), ("a\n", "", False), ("a\n", "a  \n\n", True),
            ("a\n", "a\nb\n", False), ("a.c\n", "abc\n", False), ("in ... s\n", "in 0.1 s\n", True),
            ("...\n", "", True), ("a\n...\nb\n", "a\nb\n", True), ("a\n...\nb\n", "a\nx\ny\nb\n", True),
            ("a\n...\nb\n", "a\nxb\n", False),
        ]:
            self.assertEqual(Command(1, "", expected).matches(output), matches, (expected, output))
