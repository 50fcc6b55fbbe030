"""bzip2, xz, zip and tar, with Python's own as the other implementation."""

import bz2
import gzip
import io
import lzma
import resource
import subprocess
import tarfile
import warnings
import zipfile

from weir_case import WEIR, WeirCase

TEXT = "id,note\n" + "".join(f"{i},n{i * 7919 % 1000}\n" for i in range(100_000))


def zipped(files, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive, warnings.catch_warnings(action="ignore"):
        for name, text in files:
            archive.writestr(name, text)
    return content.getvalue()


def tarred(files, compression=""):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode=f"w:{compression}") as archive:
        for name, text in files:
            text = text if isinstance(text, bytes) else text.encode()
            entry = tarfile.TarInfo(name)
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text))
    return content.getvalue()


KINDS = {"zip": zipped, "ZIP": lambda files: zipped(files, zipfile.ZIP_STORED), "tar": tarred,
         "tgz": lambda files: tarred(files, "gz"), "tar.xz": lambda files: tarred(files, "xz")}


class Codecs(WeirCase):
    def test_both_ways_with_several_streams(self):
        for suffix, codec in (("bz2", bz2), ("xz", lzma)):
            with self.subTest(suffix):
                self.write(f"in.csv.{suffix}", codec.compress(TEXT.encode()) + codec.compress(b"0,last\n"))
                self.weir("copy", f"in.csv.{suffix}", f"out.csv.{suffix}")
                written = (self.dir / f"out.csv.{suffix}").read_bytes()
                self.assertTrue(codec.decompress(written).decode() == TEXT + "0,last\n")

    def test_damage_is_named(self):
        for suffix, codec in (("bz2", bz2), ("xz", lzma)):
            whole = codec.compress(TEXT.encode())
            flipped = whole[:500] + bytes([whole[500] ^ 1]) + whole[501:]
            for content, words in ((whole[:-5], "truncated"), (flipped, "damaged"), (TEXT.encode(), "header")):
                with self.subTest(suffix=suffix, words=words):
                    self.write(f"in.csv.{suffix}", content)
                    self.weir("copy", f"in.csv.{suffix}", "out.csv", status=1, says=[f"in.csv.{suffix}", words])

    def test_what_it_cannot_write_is_refused(self):
        self.write("in.csv", "id\n1\n")
        for name in ("out.csv.zip", "out.csv.lz4", "out.tar.gz"):
            for flags in ([], ["--to", "csv"]):
                self.weir("copy", "in.csv", name, *flags, status=2, says=["can't write"])
        self.assertEqual(self.names(), ["in.csv"])

    def test_a_plain_job_loads_none_of_their_libraries(self):
        self.write("in.csv", "id\n1\n")
        self.weir("plugins")
        loaded = self.weir("copy", "in.csv", "out.jsonl", env={"LD_DEBUG": "files"}).stderr
        self.assertIn("csv.so", loaded)
        for library in ("libbz2", "liblzma", "libzip", "libarchive", "libcurl", "libaws", "libarrow"):
            self.assertNotIn(library, loaded)


class Archives(WeirCase):
    def each_kind(self, files):
        for suffix, make in KINDS.items():
            self.write(f"in.{suffix}", make(files))
        return [f"in.{suffix}" for suffix in KINDS]

    def ids(self):
        return [row["id"] for row in self.read_rows("out.jsonl")]

    def test_a_path_goes_on_inside(self):
        files = [("2025/b é.csv", "id\n2\n"), ("./2025/a.csv", "id\n1\n"), ("__MACOSX/2025/._a.csv", "\0"),
                 ("2025/deep/c.csv.gz", gzip.compress(b"id\n3\n")), ("2025/in.zip", zipped([("d.csv", "id\n4\n")]))]
        for name in self.each_kind(files):
            for inside, ids in {"2025/*.csv": [1, 2], "**/*.csv.gz": [3], "2025/in.zip/d.csv": [4]}.items():
                self.weir("copy", f"{name}/{inside}", "out.jsonl")
                self.assertEqual(self.ids(), ids)
            self.weir("copy", f"{name}/2025/aa.csv", "out.jsonl", status=1, says=['did you mean "a.csv"'])

    def test_one_data_file_needs_only_the_name(self):
        for name in self.each_kind([("data/a.csv", TEXT), ("README.txt", "hello"), ("__MACOSX/._a.csv", "")]):
            self.weir("copy", name, "out.csv")
            self.assertTrue(self.read("out.csv") == TEXT)
            self.weir("copy", name, "out.csv", "--from", "csv", says=['left out "README.txt"'])

    def test_several_are_listed_or_become_tables(self):
        for name in self.each_kind([("a.csv", "id\n1\n"), ("b.csv", "id\n2\n")]):
            self.weir("copy", name, "out.jsonl", status=1, says=['"a.csv", "b.csv"'])
            self.weir("copy", f"{name}/*.csv", "{table}.jsonl", "--tables", "*")
            self.assertEqual((self.read("a.jsonl"), self.read("b.jsonl")), ('{"id":1}\n', '{"id":2}\n'))

    def test_a_glob_enters_only_the_archives_that_it_names(self):
        self.write("in/x.zip", zipped([("a.csv", "id\n1\n")]))
        self.write("in/y/a.csv", "id\n2\n")
        for pattern, ids in {"in/*/a.csv": [2], "in/*.zip/a.csv": [1], "in/*.zip": [1]}.items():
            self.weir("copy", pattern, "out.jsonl")
            self.assertEqual(self.ids(), ids)

    def test_more_archives_than_descriptors(self):
        for n in range(150):
            self.write(f"in/{n:03}.zip", zipped([("a.csv", f"id\n{n}\n")]))
            self.write(f"in/{n:03}.tgz", tarred([("a.csv", f"id\n{n}\n")], "gz"))
        for suffix in ("zip", "tgz"):
            subprocess.run([WEIR, "copy", f"in/*.{suffix}/a.csv", "out.jsonl", "-q"], cwd=self.dir, check=True,
                           preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (100, 100)))
            self.assertEqual(self.ids(), list(range(150)))

    def test_only_new_members_are_loaded_and_changed_ones_noticed(self):
        for suffix, make in KINDS.items():
            with self.subTest(suffix):
                flags = ["copy", f"in.{suffix}/*.csv", f"{suffix}.db", "-o", "table=t", "-i", "incremental=true"]
                for count in (1, 2):
                    self.write(f"in.{suffix}", make([(f"{n}.csv", f"id\n{n}\n") for n in range(count)]))
                    self.weir(*flags)
                self.weir("copy", f"{suffix}.db", "out.jsonl", "-i", "table=t")
                self.assertEqual(self.ids(), [0, 1])
                self.write(f"in.{suffix}", make([("0.csv", "id\n9\n")]))
                self.weir(*flags, status=1, says=["no longer the same"])

    def test_nothing_is_unpacked_by_its_name(self):
        for name in self.each_kind([("../../evil.csv", "id\n1\n")]):
            self.weir("copy", f"{name}/evil.csv", "out.jsonl")
            self.assertEqual(self.ids(), [1])
        self.assertEqual(self.names(), sorted([f"in.{suffix}" for suffix in KINDS] + ["out.jsonl"]))

    def test_damage_is_named(self):
        stored = zipped([("a.csv", TEXT)], zipfile.ZIP_STORED)
        locked = bytearray(zipped([("a.csv", "id\n1\n")]))
        locked[locked.index(b"PK\1\2") + 8] |= 1
        two = tarred([("a.csv", "id\n1\n"), ("b.csv", "id\n2\n")])
        cases = [("zip", stored[:-30], "truncated"), ("zip", stored.replace(b"99999,", b"99998,"), "damaged"),
                 ("zip", b"", "no bytes"), ("zip", bytes(locked), "password"),
                 ("zip", zipped([("a.csv", "id\n1\n")] * 2), "two files of this name"),
                 ("tar", two[:1024], "no end mark"), ("tar", two[:1540], "truncated"),
                 ("tar", TEXT.encode(), "not a tar")]
        for suffix, content, words in cases:
            with self.subTest(words):
                self.write(f"in.{suffix}", content)
                self.weir("copy", f"in.{suffix}/*.csv", "out.csv", status=1, says=[f"in.{suffix}", words])
        self.assertNotIn("out.csv", self.names())

    def test_a_bomb_is_refused(self):
        self.write("in.zip", zipped([("a.csv", bytes(300 << 20))]))
        self.weir("copy", "in.zip/a.csv", "out.csv", status=1, says=["500 times"])

    def test_the_verifier_passes_them(self):
        for kind in ("zip", "tar"):
            self.write(f"in.{kind}", KINDS[kind]([("a/b.csv", TEXT)]))
            done = self.weir("plugin", "verify", WEIR.parents[1] / "lib/weir/plugins/archives.so", "--only", kind,
                             "--at", f"in.{kind}")
            self.assertNotIn("--at", done.stdout)
