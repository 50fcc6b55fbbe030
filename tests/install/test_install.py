"""An installed copy that has been moved, and what a stranger builds against it."""

import gzip
import json
import os
import shlex
import shutil
import socket
import sqlite3
import subprocess
import tempfile
import unittest
from contextlib import closing
from pathlib import Path

from weir_case import ROOT, WEIR, WeirCase

BUILD = WEIR.parent.parent
HAS_PARQUET = (BUILD / "lib/weir/plugins/parquet.so").exists()
EXAMPLES = "share/doc/weir/sdk/examples"
FLAGS = ["-O0", "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror"]

EMBEDDER = """
#include <iostream>
#include <weir/host.hpp>
int main(int, char** argv) {
  weir::Job job;
  job.source("csv", {{"path", "in.csv"}}).destination(argv[1], {{"path", argv[2]}});
  const weir::Report report = weir::Host().run(job);
  std::cout << report.error();
  return static_cast<int>(report.status);
}
"""


def setUpModule():
    global PREFIX
    scratch = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory(prefix="weir-test-")))
    subprocess.run(["cmake", "--install", BUILD, "--prefix", scratch / "first"], check=True,
                   stdout=subprocess.DEVNULL)
    PREFIX = (scratch / "first").rename(scratch / "moved here")


class InstallCase(WeirCase):
    def call(self, *command, status=0, **environment):
        """Gives all that the command printed."""
        done = subprocess.run(command, cwd=self.dir, env=os.environ | environment, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout

    def installed(self, *arguments, **checks):
        return self.call(PREFIX / "bin/weir", *arguments, **checks)

    def build(self, project, *settings):
        self.call("cmake", "-S", project, "-B", "build", "-G", "Ninja", "-DCMAKE_BUILD_TYPE=None",
                  "-DCMAKE_DISABLE_FIND_PACKAGE_Boost=ON", "-DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON", *settings,
                  CFLAGS=" ".join(FLAGS), CXXFLAGS=" ".join(FLAGS))
        self.call("cmake", "--build", "build")

    def pkg_config(self, *arguments):
        return shlex.split(self.call("pkg-config", *arguments, PKG_CONFIG_LIBDIR=f"{PREFIX}/lib/pkgconfig"))


class Tree(InstallCase):
    def test_the_main_job_runs(self):
        shutil.copytree(PREFIX / "share/doc/weir/examples", self.dir / "examples")
        self.call("weir", "run", "examples/orders.json", PATH=str(PREFIX / "bin"))
        with closing(sqlite3.connect(self.dir / "shop.db")) as shop:
            lines = shop.execute("select items_sku, total from lines where order_id = 1001").fetchall()
        self.assertEqual(lines, [("TEA-12", 9), ("POT-3", 32.25)])

    def test_it_has_every_plugin_of_the_build_even_through_a_link(self):
        (self.dir / "link").symlink_to(PREFIX / "bin/weir")
        listing = self.call("./link", "plugins", "--json")
        self.assertEqual(json.loads(listing.replace(str(PREFIX), str(BUILD))),
                         json.loads(self.weir("plugins", "--json").stdout))

    def test_no_file_names_the_places_where_it_was_built(self):
        runtime = BUILD / "lib/weir/runtime/libstdc++.so.6"
        places = [ROOT, BUILD, *([runtime.readlink().parents[1]] if runtime.is_symlink() else [])]
        for file in filter(Path.is_file, PREFIX.rglob("*")):
            content = file.read_bytes()
            self.assertEqual([place for place in places if os.fsencode(f"{place}/") in content], [], file)

    @unittest.skipUnless((BUILD / "lib/weir/plugins/duckdb.so").exists(), "DuckDB is not built")
    def test_duckdb_loads(self):
        self.write("in.csv", "n\n1\n")
        self.installed("copy", "in.csv", "out.duckdb", "-o", "table=t")
        self.assertEqual(self.installed("copy", "out.duckdb", "-", "--to", "csv"), "n\n1\n")

    @unittest.skipUnless(HAS_PARQUET, "Parquet is not built")
    def test_parquet_loads_before_and_after_the_systems_curl(self):
        self.write("in.csv", "n,price\n1,19.99\n")
        self.installed("copy", "in.csv", "out.parquet", "-o", "compression=brotli")
        self.assertEqual(self.installed("copy", "out.parquet", "-", "--to", "csv"), "n,price\n1,19.99\n")
        unused = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        post_nothing = [{"transform": "filter", "where": "n < 0"},
                        {"destination": "http", "url": f"http://127.0.0.1:{unused.getsockname()[1]}/"}]
        to_parquet = {"destination": "parquet", "path": "new", "from": "csv", "compression": "brotli"}
        for steps in ([{"source": "parquet", "path": "out.parquet"}, *post_nothing],
                      [{"source": "csv", "path": "in.csv"}, *post_nothing, to_parquet]):
            self.write("job.json", json.dumps({"steps": steps}))
            self.installed("run", "job.json")
            self.weir("run", "job.json")

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "this is not Debian")
    def test_the_deb_depends_on_what_its_plugins_need(self):
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", "DEB", "-B", self.dir,
                  "-D", "CPACK_COMPONENTS_ALL=weir")
        (deb,) = self.dir.glob("*.deb")
        depends = self.call("dpkg-deb", "--field", deb, "Depends")
        for package in "libboost-json", "libsqlite3-0", "libpq5", "libmariadb3", "libcurl4", "libstdc++6":
            self.assertIn(package, depends)
        contents = self.call("dpkg-deb", "--contents", deb)
        self.assertIn(" ./usr/bin/weir\n", contents)
        self.assertIn(" ./usr/bin/weir-dask\n", contents)
        self.assertNotIn("parquet.so", contents)

    def test_all_that_is_installed_is_in_one_of_the_packages(self):
        for component in "weir", "parquet", "duckdb":
            self.call("cmake", "--install", BUILD, "--prefix", "both", "--component", component)
        self.assertEqual({path.relative_to(self.dir / "both") for path in (self.dir / "both").rglob("*")},
                         {path.relative_to(PREFIX) for path in PREFIX.rglob("*")})


class NewPlugins(InstallCase):
    def scaffold(self, name, kind, *flags):
        advice = self.installed("plugin", "new", name, "--kind", kind)
        self.assertIn(f"-DCMAKE_PREFIX_PATH='{PREFIX}'", advice)
        self.build(name, f"-DCMAKE_PREFIX_PATH={PREFIX}")
        self.call("ctest", "--test-dir", "build", "--no-tests=error", "--output-on-failure")
        self.assertIn(" 0 failed, 0 skipped, 0 warnings",
                      self.installed("plugin", "verify", f"build/{name}.so", *flags))
        self.write("in.csv", "email\nsales@example.com\n")

    def run_steps(self, *steps):
        self.write("job.json", json.dumps({"steps": steps}))
        return self.installed("run", "job.json", "--plugin-dir", "build", "--quiet")

    def test_source(self):
        self.scaffold("test", "source")  # A name that CMake keeps for itself.
        self.assertEqual(self.run_steps({"source": "test", "count": 2}, {"destination": "csv", "path": "-"}),
                         "number,parity\n1,odd\n2,even\n")

    def test_transform(self):
        self.scaffold("acme_2", "transform")
        rows = self.run_steps({"source": "csv", "path": "in.csv"}, {"transform": "acme_2", "column": "email"},
                              {"destination": "csv", "path": "-"})
        self.assertEqual(rows, "email,domain\nsales@example.com,example.com\n")

    def test_destination(self):
        self.scaffold("acme", "destination")
        self.run_steps({"source": "csv", "path": "in.csv"},
                       {"destination": "acme", "path": "out.gz", "column": "email"})
        self.assertEqual(gzip.decompress((self.dir / "out.gz").read_bytes()), b"sales@example.com\n")

    def test_action(self):
        self.scaffold("acme", "action", "--strict")
        self.write("job.json", json.dumps({"before": [{"action": "acme", "free": "1 KiB"}], "steps": [
            {"source": "csv", "path": "in.csv"}, {"destination": "csv", "path": "-"}]}))
        self.assertEqual(self.installed("run", "job.json", "--plugin-dir", "build", "--quiet"), self.read("in.csv"))

    def test_file_system(self):
        self.write("store/books/a.csv", "n\n1\n")
        self.scaffold("acme", "file_system", "--at", "acme://books", "-o", f"root={self.dir}/store")
        storage = {"root": "store"}
        self.run_steps({"source": "csv", "path": "in.csv"},
                       {"destination": "jsonl", "path": "acme://out/a.jsonl.gz", "storage": storage})
        self.assertEqual(self.run_steps({"source": "jsonl", "path": "acme://out/*", "storage": storage},
                                        {"destination": "csv", "path": "-"}), "email\nsales@example.com\n")

    def test_a_refusal_changes_nothing(self):
        self.write("taken/notes", "mine")
        self.weir("plugin", "new", "taken", "--kind", "source", status=1, says=["exists already"])
        for name in "", "My", "a-b", "../up", "1st", "x" * 65:
            self.weir("plugin", "new", name, "--kind", "source", status=2, says=["can't name a plugin"])
        self.weir("plugin", "new", "acme", status=2, says=["--kind is missing"])
        self.weir("plugin", "new", "acme", "--kind", "sorce", status=2, says=['did you mean "source"'])
        self.weir("plugin", "neww", status=2, says=['did you mean "plugin new"'])
        self.assertEqual([str(path.relative_to(self.dir)) for path in self.dir.rglob("*")],
                         ["taken", "taken/notes"])


class OtherToolchains(InstallCase):
    def count_with(self, folder):
        """Checks the example in C, with enough rows for several splits."""
        self.write("job.json", json.dumps({"steps": [{"source": "sequence", "count": 100_000},
                                                     {"destination": "csv", "path": "-", "header": False}]}))
        rows = self.installed("run", "job.json", "--plugin-dir", folder, "--threads", "3", "--quiet")
        self.assertTrue(rows.split() == [str(n) for n in range(1, 100_001)])

    def test_plain_c_with_pkg_config(self):
        self.call(os.environ.get("CC", "cc"), "-std=c99", *FLAGS, *self.pkg_config("--cflags", "weir"),
                  "-shared", "-fPIC", PREFIX / EXAMPLES / "sequence/sequence.c", "-o", "sequence.so")
        self.count_with(".")

    def test_fetch_content_takes_the_sdk_alone(self):
        shutil.copytree(ROOT / "sdk", self.dir / "remote/sdk")
        shutil.copy(ROOT / "CMakeLists.txt", self.dir / "remote")
        for command in ["init", "-b", "main"], ["add", "."], ["commit", "-m", "Start"]:
            self.call("git", "-C", "remote", "-c", "user.name=test", "-c", "user.email=test@example.com",
                      *command)
        self.write("mine/CMakeLists.txt", f"""
            cmake_minimum_required(VERSION 3.20)
            project(mine LANGUAGES C)
            include(FetchContent)
            FetchContent_Declare(weir GIT_REPOSITORY file://{self.dir}/remote GIT_TAG main SOURCE_SUBDIR sdk)
            FetchContent_MakeAvailable(weir)
            weir_add_plugin(sequence ${{weir_SOURCE_DIR}}/sdk/examples/sequence/sequence.c)""")
        self.build("mine")
        self.count_with("build")

    @unittest.skipUnless(shutil.which("clang++-14"), "there is no clang 14")
    def test_clang_with_its_own_standard_library(self):
        self.call("clang++-14", "-std=c++20", "-stdlib=libc++", *FLAGS, "-I", PREFIX / "include", "-shared",
                  "-fPIC", PREFIX / EXAMPLES / "fixed_width/fixed_width.cpp", "-o", "fixed.so")
        self.assertIn("libc++.so", self.call("readelf", "--dynamic", "fixed.so"))
        self.write("stock/1.fwf.gz", gzip.compress("a1 brädan\nb2 too long\n".encode("latin-1")))
        self.write("stock/2.fwf.gz", gzip.compress(b"c3 nut\n" * 100_000))
        source = {"source": "fixed_width", "path": "stock/*.gz", "encoding": "latin1",
                  "widths": {"sku": 3, "name": 6}}
        self.write("job.json", json.dumps({"steps": [source, {"transform": "limit", "rows": 2},
                                                     {"destination": "csv", "path": "out.csv"}]}))

        # A bad row and an early stop are both exceptions inside the plugin.
        self.assertIn("1.fwf.gz, line 2", self.installed("run", "job.json", "--plugin-dir", ".", status=1))
        self.installed("run", "job.json", "--plugin-dir", ".", "--rejects", "bad.jsonl")
        self.assertEqual(self.read("out.csv"), "sku,name\na1,brädan\nc3,nut\n")
        self.assertEqual([row["text"] for row in self.read_rows("bad.jsonl")], ["b2 too long"])


class Embedding(InstallCase):
    def setUp(self):
        super().setUp()
        self.write("in.csv", "n\n1\n")
        self.write("mine/main.cpp", EMBEDDER)

    def test_with_cmake(self):
        self.write("mine/CMakeLists.txt", """
            cmake_minimum_required(VERSION 3.20)
            project(mine LANGUAGES CXX)
            find_package(weir REQUIRED)
            add_executable(mine main.cpp)
            target_link_libraries(mine PRIVATE weir::core)
            weir_allow_parquet(mine)""")
        self.build("mine", f"-DCMAKE_PREFIX_PATH={PREFIX}")
        name = "parquet" if HAS_PARQUET else "jsonl"
        self.call("build/mine", name, "out")
        self.assertEqual(self.installed("copy", "out", "-", "--from", name, "--to", "csv"), "n\n1\n")

    def test_with_pkg_config(self):
        self.call(os.environ.get("CXX", "c++"), "-std=c++20", "mine/main.cpp",
                  *self.pkg_config("--cflags", "--libs", "weir-core"), "-o", "embedder")
        self.call("./embedder", "jsonl", "out", LD_LIBRARY_PATH=str(PREFIX / "lib"))
        self.assertEqual(self.read_rows("out"), [{"n": 1}])
