"""Includes go one way: down the layers that docs/architecture.md lists."""

import graphlib
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# From the bottom up. A layer may include those before it.
CORE_LAYERS = ["platform", "messages", "files", "loading", "job", "planning", "state", "running", "committing",
               "phases", "inspecting", "run", "sharding", "api"]
# The host knows no format and no database.
LIBS_OF_CORE = {"bytes", "chunks", "convert", "hashing", "inference", "lending", "naming", "native", "text"}
INCLUDE = re.compile(r'(?m)^\s*#\s*include ([<"])([^">]+)[">]')


def part_of(path):
    """The top folder of a file, and the layer, library, plugin or program that it belongs to."""
    top, second = path.relative_to(ROOT).parts[:2]
    return top, Path(second).stem


def resolve(source, name):
    """The file of ours that an include means, or None for another library's."""
    top, second = source.relative_to(ROOT).parts[:2]
    folders = [source.parent, ROOT / top / second, ROOT / top, ROOT / "libs", ROOT / "core", ROOT / "plugins",
               ROOT / "sdk/include", ROOT / "core/include", ROOT / "apps", ROOT / "apps/weir"]
    return next(((folder / name).resolve() for folder in folders if (folder / name).is_file()), None)


def includes(top):
    """For each include under a top folder that leaves its own part: where it stands, its part, and the other."""
    for source in sorted((ROOT / top).rglob("*")):
        if source.suffix not in (".h", ".hpp", ".c", ".cpp"):
            continue
        for _, name in INCLUDE.findall(source.read_text()):
            target = resolve(source, name)
            if target and part_of(target) != part_of(source):
                yield f"{source.relative_to(ROOT)} includes {name}", part_of(source)[1], part_of(target)


class Layers(unittest.TestCase):
    def check(self, top, is_allowed):
        found = list(includes(top))
        self.assertTrue(found)
        self.assertEqual([place for place, own, other in found if not is_allowed(own, *other)], [])

    def test_every_folder_of_core_is_a_layer(self):
        parts = {part_of(path)[1] for path in (ROOT / "core").rglob("*.[ch]pp")}
        self.assertEqual(parts, {*CORE_LAYERS, "include"})

    def test_a_layer_of_core_includes_only_those_below_it(self):
        def is_allowed(own, top, other):
            if top == "sdk":
                return True
            if own == "include":
                return False
            if top == "libs":
                return other in LIBS_OF_CORE
            return top == "core" and (other == "include" or CORE_LAYERS.index(other) < CORE_LAYERS.index(own))
        self.check("core", is_allowed)

    def test_the_sdk_stands_alone(self):
        self.check("sdk", lambda own, top, other: top == "sdk")

    def test_libraries_use_the_sdk_and_each_other_without_a_cycle(self):
        self.check("libs", lambda own, top, other: top in ("sdk", "libs"))
        order = graphlib.TopologicalSorter()
        for _, own, (top, other) in includes("libs"):
            if top == "libs":
                order.add(own, other)
        order.prepare()

    def test_a_plugin_uses_nothing_that_a_stranger_could_not(self):
        self.check("plugins", lambda own, top, other: top in ("sdk", "libs"))

    def test_the_program_uses_nothing_that_an_embedder_could_not(self):
        def is_allowed(own, top, other):
            return top in ("sdk", "libs") or (top == "core" and (other == "include" or own == "verify"))
        self.check("apps", is_allowed)

    def test_each_flag_in_a_message_has_a_name_for_embedders(self):
        def flags(text):
            quoted = re.findall(r'"[^"\n]*"', re.sub(r"//.*", "", text))
            return {flag for each in quoted for flag in re.findall(r'(?<=[ "])--[a-z][a-z-]+', each)}

        used = set().union(*(flags(path.read_text()) for top in ("core", "libs", "plugins")
                             for path in (ROOT / top).rglob("*.[ch]pp") if path.parent.name != "terminal"))
        # That one stands in help, and in no message.
        self.assertEqual(used - {"--quiet"}, flags((ROOT / "core/messages/flag_names.cpp").read_text()))
