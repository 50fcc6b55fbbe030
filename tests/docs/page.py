"""What a Markdown page holds: fenced blocks, the commands in them, links and headings."""

import re
from dataclasses import dataclass

FENCE = re.compile(r"^(?P<indent> *)(?P<fence>`{3,})(?P<language>[\w+-]*)(?P<attributes>[^\n`]*)\n"
                   r"(?P<text>.*?)^(?P=indent)(?P=fence) *$", re.MULTILINE | re.DOTALL)


@dataclass
class Command:
    line: int
    text: str
    expected: str = ""

    def matches(self, output):
        """`...` stands for anything, and alone on a line for any lines. Trailing blanks don't count."""
        pattern = "".join(map(line_pattern, trimmed(self.expected)))
        return bool(re.fullmatch(pattern, "".join(line + "\n" for line in trimmed(output)), re.DOTALL))


def line_pattern(line):
    return r"(?:.*?\n)??" if line.strip() == "..." else ".*?".join(map(re.escape, line.split("..."))) + r"\n"


def trimmed(text):
    return [line.rstrip() for line in text.rstrip().split("\n")] if text.strip() else []


@dataclass
class Block:
    line: int
    language: str
    attributes: dict
    text: str

    def commands(self):
        """Those of a console block. One goes on to the next line after a backslash or a bar."""
        found, goes_on = [], False
        for number, line in enumerate(self.text.split("\n")[:-1], self.line + 1):
            if goes_on:
                found[-1].text += "\n" + line
            elif line.startswith("$ "):
                found.append(Command(number, line[2:]))
            elif found:
                found[-1].expected += line + "\n"
                continue
            else:
                raise ValueError(f"line {number}: a console block must start with `$ `")
            goes_on = line.endswith(("\\", "|"))
        return found


class Page:
    def __init__(self, text):
        self.blocks = [Block(text.count("\n", 0, found.start()) + 1, found["language"],
                             dict(re.findall(r'(\w+)="([^"]*)"', found["attributes"])),
                             re.sub(f"(?m)^{found['indent']}", "", found["text"]))
                       for found in FENCE.finditer(text)]
        self.prose = FENCE.sub("", text)

    def links(self):
        """The targets of the relative links."""
        targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]*`", "", self.prose))
        return [target for target in targets if not re.match(r"[a-z]+:", target)]

    def anchors(self):
        """The headings' names, as GitHub makes them."""
        found = []
        for heading in re.findall(r"(?m)^#+ +(.*)", self.prose):
            name = re.sub(r"[^\w\- ]", "", heading.strip().lower()).replace(" ", "-")
            repeats = sum(bool(re.fullmatch(rf"{re.escape(name)}(-\d+)?", other)) for other in found)
            found.append(f"{name}-{repeats}" if name in found else name)
        return found
