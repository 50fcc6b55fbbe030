"""A case that runs weir.exe under Wine, in a folder whose name fits no one code page."""

import functools
import subprocess

from weir_case import ROOT, WeirCase

BUILD = ROOT / "build/windows"
COMPILER = "x86_64-w64-mingw32-g++-posix"
ODD = "Ωmega 東京 é 🦆"
ROWS = "a,b\n" + "".join(f"{i},é{i}\n" for i in range(50_000))


def windows_path(path):
    """Wine's drive Z: is the root."""
    return "Z:" + str(path).replace("/", "\\")


@functools.cache
def neighbour():
    program = BUILD / "neighbour.exe"
    subprocess.run([COMPILER, "-std=c++20", "-municode", "-static", ROOT / "tests/windows/neighbour.cpp",
                    "-o", program], check=True)
    return program


class WineCase(WeirCase):
    def setUp(self):
        super().setUp()
        self.dir /= ODD
        self.dir.mkdir()

    def start_neighbour(self, *arguments):
        process = self.enterContext(subprocess.Popen(["wine", neighbour(), *arguments], cwd=self.dir,
                                                     stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        self.addCleanup(process.kill)
        return process

    def start_in_pipes(self, *arguments):
        """Start the program between two of Windows' own pipes."""
        line = subprocess.list2cmdline([windows_path(BUILD / "bin/weir.exe"), *arguments])
        return self.start_neighbour("pipe", line)
