"""Today's C headers against those of each release, as clang lays them out."""

import hashlib
import re
import shutil
import subprocess
from pathlib import Path

from weir_case import ROOT, WeirCase

HERE, NOW = Path(__file__).parent, ROOT / "sdk"
THEN = HERE / "1.0"
# Each one's count of structs, and the digest of its folder.
RELEASES = {"1.0": (28, "dcf097a03dd7a36b81ed5aeee626266c85d46c4c5d652c4f9a83e80f8f47047f"),
            "1.1": (59, "0905cff96e2f06c3e30f9b8356b448bf95d514a280c32449849f287bfabb8470")}
MAY_RISE = {"WEIR_ABI_MINOR", "WEIR_TYPE_SET"}


def clang(sdk, *flags):
    return subprocess.run(["clang-14", "-xc", "-", f"-I{sdk}/include", *flags], input="#include <weir/abi.h>",
                          capture_output=True, text=True, check=True).stdout


def structs(sdk):
    """Each one's members, with their offsets and types, and last its size."""
    dump = clang(sdk, "-fsyntax-only", "-Xclang", "-fdump-record-layouts-complete")
    found = re.findall(r"(?m)^ +0 \| struct ((?:weir_|Arrow)\w+)\n((?: +\d+ \|  .*\n)+) +\| \[sizeof=(\d+)", dump)
    return {name: [" ".join(line.split()) for line in members.splitlines()] + [size] for name, members, size in found}


def names(sdk):
    """What each macro and each typedef of one line stands for."""
    macros = re.findall(r"(?m)^#define ((?:WEIR|ARROW)_\w+) (.*)", clang(sdk, "-E", "-dM"))
    typedefs = re.findall(r"(?m)^typedef .*weir_.*;$", clang(sdk, "-E"))
    return dict(macros) | dict.fromkeys(typedefs, "")


def optional_tables(sdk):
    """The macro "weir.source_state/1" stands for the struct weir_source_state."""
    return set(re.findall(r'"(weir_\w+)/\d+"', " ".join(names(sdk).values()).replace("weir.", "weir_")))


def breaks(sdk, then=THEN):
    new_structs, new_names, fixed, found = structs(sdk), names(sdk), optional_tables(then), []
    for name, old in structs(then).items():
        new = new_structs.get(name, [])
        may_grow = old[0] == "0 | size_t size" and name not in fixed
        # A member added in the padding at the end would be read from an old plugin's garbage.
        grew = new[:len(old) - 1] == old[:-1] and int(new[len(old) - 1].split()[0]) >= int(old[-1])
        if new != old and not (may_grow and grew):
            found.append(name)
    return found + [name for name, old in names(then).items() if name not in MAY_RISE and new_names.get(name) != old]


class Layout(WeirCase):
    def test_nothing_released_has_moved_or_changed(self):
        for release, (count, _) in RELEASES.items():
            self.assertEqual(len(structs(HERE / release)), count)
            self.assertEqual(breaks(NOW, HERE / release), [])

    def test_what_counts_as_a_break(self):
        for header, old, new, expected in [
            ("host.h", "const char* name);\n};", "const char* name);\n  int more;\n};", []),
            ("host.h", "  uint32_t threads; ", "  uint64_t threads; ", ["weir_host"]),
            ("host.h", "uint64_t done, ", "", ["weir_host"]),
            ("source.h", "} weir_input;", "int more;\n} weir_input;", ["weir_input"]),
            ("shards.h", "} weir_source_shards;", "int more;\n} weir_source_shards;", ["weir_source_shards"]),
            ("base.h", "WEIR_FAILED 3", "WEIR_FAILED 4", ["WEIR_FAILED"]),
            ("base.h", "int32_t weir_status", "int64_t weir_status", ["typedef int32_t weir_status;"]),
        ]:
            with self.subTest(new):
                shutil.copytree(THEN / "include", self.dir / "include", dirs_exist_ok=True)
                name = f"include/weir/abi/{header}"
                self.write(name, self.read(name).replace(old, new))
                self.assertIn(new, self.read(name))
                self.assertEqual(breaks(self.dir), expected)

    def test_the_copies_are_as_released(self):
        for release, (_, expected) in RELEASES.items():
            digest = hashlib.sha256()
            for path in sorted(path for path in (HERE / release).rglob("*") if path.is_file()):
                digest.update(str(path.relative_to(HERE / release)).encode() + path.read_bytes())
            self.assertEqual(digest.hexdigest(), expected, release)
