"""What a replaced file keeps, and file systems that are set up less kindly than a developer's."""

import json
import os
import resource
import shutil
import stat
import struct
import subprocess
import unittest

from kill_runs import all_calls
from weir_case import WEIR, WeirCase

ACL, DEFAULT_ACL = "system.posix_acl_access", "system.posix_acl_default"
OTHER = 4242
IS_ROOT = os.geteuid() == 0
# Root without its privileges is a user like any other, who can still reach the program.
AS_USER = ("setpriv", "--bounding-set=-all", "--inh-caps=-all") if IS_ROOT else ()


def acl_for(reader, owner=6):
    """As the kernel stores user::OWNER, user:READER:r--, group::---, mask::r--, other::---."""
    entries = ((1, owner, -1), (2, 4, reader), (4, 0, -1), (16, 4, -1), (32, 0, -1))
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)


class FileSystemCase(WeirCase):
    def setUp(self):
        super().setUp()
        self.write("in.csv", "a\n1\n")
        self.write("out.csv", "a\n0\n")
        self.out = self.dir / "out.csv"

    def under(self, wrapper, *arguments, status=0, **options):
        """Gives what the program said."""
        done = subprocess.run([*wrapper, WEIR, *arguments], cwd=self.dir, capture_output=True, text=True, **options)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr


class Replacing(FileSystemCase):
    def set_attribute(self, path, name, value):
        try:
            os.setxattr(path, name, value)
        except OSError as error:
            self.skipTest(f"the temporary folder can't hold {name}: {error}")

    def test_the_acl_and_attributes_are_kept(self):
        attributes = {ACL: acl_for(OTHER), "user.origin": b"shop\0 3", "user.empty": b""}
        for name, value in attributes.items():
            self.set_attribute(self.out, name, value)
        self.assertNotIn("warning", self.under(AS_USER, "copy", "in.csv", "out.csv"))
        self.assertEqual({name: os.getxattr(self.out, name) for name in attributes}, attributes)
        self.assertEqual((self.read("out.csv"), stat.S_IMODE(self.out.stat().st_mode)), ("a\n1\n", 0o640))

    def test_the_folders_default_acl_is_for_new_files_only(self):
        self.set_attribute(self.dir, DEFAULT_ACL, acl_for(OTHER, owner=7))
        self.weir("copy", "in.csv", "out.csv")
        self.weir("copy", "in.csv", "new.csv")
        self.assertNotIn(ACL, os.listxattr(self.out))
        self.assertIn(ACL, os.listxattr(self.dir / "new.csv"))

    @unittest.skipUnless(IS_ROOT, "only root can make another's file")
    def test_the_owner_and_group_are_kept_or_missed_aloud(self):
        os.chown(self.out, OTHER, OTHER + 1)
        self.out.chmod(0o666)
        self.assertNotIn("warning", self.weir("copy", "in.csv", "out.csv").stderr)
        self.assertNotIn("warning", self.under(AS_USER, "copy", "in.csv", "out.csv", "-o", "mode=append"))
        self.assertEqual((self.out.stat().st_uid, self.out.stat().st_gid), (OTHER, OTHER + 1))

        in_group = (*AS_USER, f"--groups={OTHER + 1}")
        self.assertIn("warning: out.csv: the new file can't be given the old one's owner\n",
                      self.under(in_group, "copy", "in.csv", "out.csv"))
        self.assertEqual(self.out.stat().st_gid, OTHER + 1)
        self.assertIn("the old one's group\n", self.under(AS_USER, "copy", "in.csv", "x.csv", "--report", "out.csv"))

    @unittest.skipUnless(IS_ROOT, "only root can set such an attribute")
    def test_an_attribute_that_may_not_be_set_is_named(self):
        self.set_attribute(self.out, "security.grade", b"3")
        self.assertIn('attribute "security.grade"', self.under(AS_USER, "copy", "in.csv", "out.csv"))

    def test_another_hard_link_keeps_the_old_contents(self):
        os.link(self.out, self.dir / "link.csv")
        self.weir("copy", "in.csv", "out.csv")
        self.assertEqual((self.read("out.csv"), self.read("link.csv")), ("a\n1\n", "a\n0\n"))

    def test_a_read_only_file_or_folder_is_refused(self):
        self.out.chmod(0o444)
        self.assertIn("read-only", self.under(AS_USER, "copy", "in.csv", "out.csv", status=1))
        self.write("shut/out.csv", "a\n0\n")
        (self.dir / "shut").chmod(0o555)
        self.assertIn("nothing can be created", self.under(AS_USER, "copy", "in.csv", "shut/out.csv", status=1))
        self.assertEqual((self.read("out.csv"), self.read("shut/out.csv")), ("a\n0\n", "a\n0\n"))

    def test_a_mount_point_is_added_to_or_refused_before_any_commit(self):
        self.write("real.csv", "a\n0\n")
        mounted = ("unshare", "--map-root-user", "--mount", "sh", "-c", 'mount --bind real.csv out.csv && "$@"', "sh")
        if subprocess.run([*mounted, "true"], cwd=self.dir, capture_output=True).returncode:
            self.skipTest("this user may not make a bind mount")
        self.write("job.json", json.dumps({"steps": [{"source": "csv", "path": "in.csv"}] + [
            {"destination": "csv", "path": name} for name in ("first.csv", "out.csv")]}))
        self.assertIn("out.csv: it is a mount point", self.under(mounted, "run", "job.json", status=1))
        self.under(mounted, "copy", "in.csv", "out.csv", "-o", "mode=append")
        self.assertEqual(self.read("real.csv"), "a\n0\n1\n")
        self.assertEqual(self.names(), ["in.csv", "job.json", "out.csv", "real.csv"])


class Folders(FileSystemCase):
    def test_each_new_folder_is_synced_and_so_is_its_parent(self):
        self.write("job.json", json.dumps({"steps": [
            {"source": "csv", "path": "in.csv"}, {"destination": "csv", "path": "a/b/{batch}/x.csv"}]}))
        for command, folders in ((["run", "job.json", "--report=r/s/report.json"], "a a/b a/b/00001 r r/s"),
                                 (["plan", "job.json", "--shards=1", "--dir=p/q"], "p p/q")):
            synced = [call.removeprefix("sync ") for call in all_calls(self, command) if call.startswith("sync ")]
            for folder in (".", *folders.split()):
                self.assertIn(str((self.dir / folder).resolve()), synced)
            shutil.rmtree(self.dir / "a", ignore_errors=True)

    def test_a_failure_removes_the_folders_that_several_files_share(self):
        self.write("in.csv", "a\n1,2\n")
        files = [{"destination": "csv", "path": f"new/{name}.csv"} for name in ("a/x", "b/c/x", "b/x", "x", "a/y")]
        self.job([{"source": "csv", "path": "in.csv"}, *files], status=1)
        self.assertEqual(self.names(), ["in.csv", "job.json", "out.csv"])

    def test_a_folder_that_takes_files_but_shows_none(self):
        (self.dir / "drop").mkdir(0o300)
        for path in ("drop/x.csv", "drop/new/x.csv"):
            self.under(AS_USER, "copy", "in.csv", path)
            self.assertEqual(self.read(path), "a\n1\n")


class OpenFiles(FileSystemCase):
    def run_many(self, count, limits, status=0, **options):
        shutil.rmtree(self.dir / "new", ignore_errors=True)
        self.write("job.json", json.dumps({"steps": [{"source": "csv", "path": "in.csv"}] + [
            {"destination": "csv", "path": f"new/{number}.csv", **options} for number in range(count)]}))
        return self.under((), "run", "job.json", "--report=report.json", status=status,
                          preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, limits))

    def test_600_destinations_under_a_limit_of_1024(self):
        self.run_many(600, (1024, 1024))
        self.assertEqual(len(os.listdir(self.dir / "new")), 600)

    def test_a_soft_limit_is_raised(self):
        self.run_many(60, (32, 256), mode="append")
        self.assertEqual(len(os.listdir(self.dir / "new")), 60)

    @unittest.skipIf(b"__ubsan_handle" in WEIR.read_bytes(), "the sanitizer needs a pipe to check an object's type")
    def test_a_hard_limit_is_named_and_nothing_stays(self):
        self.write("in.csv", "a\n" + "1234567\n" * 10_000)
        for limit, mode in ((31, "replace"), (32, "replace"), (64, "replace"), (64, "append"), (65, "append")):
            with self.subTest(limit=limit, mode=mode):
                self.assertIn(f"the limit is {limit} open files", self.run_many(40, (limit, limit), 1, mode=mode))
                self.assertEqual(self.names(), ["in.csv", "job.json", "out.csv", "report.json"])


class Streams(FileSystemCase):
    def test_a_failure_before_64_kib_has_printed_nothing(self):
        self.write("in.csv", "a\n" + "1\n" * 10_000 + "1,2\n")
        self.assertEqual(self.weir("copy", "in.csv", "-", "--to", "csv", status=1).stdout, "")
