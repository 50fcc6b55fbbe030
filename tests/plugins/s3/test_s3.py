"""The file system s3, against a real server, and behind a proxy that does harm."""

import gzip
import io
import json
import os
import random
import shutil
import signal
import subprocess
import time
import zipfile

from s3_server import KEY, SECRET, S3Server
from web_server import Answer, WebServer, forwarded, harming
from weir_case import WEIR, WeirCase

LARGE = "id,note\n" + "".join(f"{i},{'x' * 90}\n" for i in range(200_000))  # Three parts.


class S3(WeirCase):
    @classmethod
    def setUpClass(cls):
        cls.server = cls.enterClassContext(S3Server(os.environ["WEIR_WEED"]))

    def setUp(self):
        super().setUp()
        self.env = self.server.env()

    def tearDown(self):
        self.assertEqual(self.server.open_uploads(), [])

    def copy(self, *arguments, **checks):
        return self.weir("copy", *arguments, env=self.env, **checks)

    def ids(self, name="out.jsonl"):
        return [row["id"] for row in self.read_rows(name)]

    def upstream(self, request):
        return forwarded(request, self.server.port)

    def through(self, answer):
        proxy = self.enterContext(WebServer(answer))
        self.env = self.server.env(proxy.server_port)
        return proxy

    def test_a_listing_of_several_pages_and_odd_keys(self):
        for n in range(1010):
            self.server.put(f"many/a=1 é+%20{n:04}.csv.gz", gzip.compress(f"id\n{n}\n".encode()))
        self.copy("s3://lake/many/*.csv.gz", "out.jsonl")
        self.assertEqual(self.ids(), list(range(1010)))

    def test_partitions_go_there_and_back(self):
        self.write("in.csv", "id,day\n1,a b\n2,c+d\n3,a b\n")
        self.copy("in.csv", "s3://lake/parts/day={day}/rows.parquet", "-o", "partition_by=day")
        self.copy("s3://lake/parts", "out.jsonl")
        self.assertEqual(self.read_rows("out.jsonl"),
                         [{"id": 1, "day": "a b"}, {"id": 3, "day": "a b"}, {"id": 2, "day": "c+d"}])

    def test_an_object_is_whole_or_as_it_was(self):
        self.write("good.csv", LARGE)
        self.write("bad.csv", LARGE + "1,2,3\n")
        self.server.put("whole.csv", b"old")
        self.copy("bad.csv", "s3://lake/whole.csv", status=1, says=["bad.csv"])
        self.assertEqual(self.server.get("whole.csv"), b"old")
        self.copy("good.csv", "s3://lake/whole.csv")
        self.assertTrue(self.server.get("whole.csv") == LARGE.encode())

    def test_a_signal_aborts_the_upload(self):
        process = self.start("copy", "-", "s3://lake/never.csv", "--from", "csv", "-i", "infer=10",
                             env=os.environ | self.env, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL)
        process.stdin.write(LARGE.encode())
        process.stdin.flush()
        while not self.server.open_uploads():
            self.assertIsNone(process.poll())
            time.sleep(0.02)
        process.send_signal(signal.SIGTERM)
        self.assertNotEqual(process.wait(), 0)
        self.assertIsNone(self.server.get("never.csv"))

    def test_bytes_are_fetched_once(self):
        self.server.put("once.csv", LARGE.encode())
        proxy = self.through(self.upstream)
        self.copy("s3://lake/once.csv", "out.csv")
        self.assertTrue(self.read("out.csv") == LARGE)
        self.assertEqual(sum(proxy.sent), len(LARGE))

    def test_of_parquet_only_the_needed_columns_and_row_groups_are_fetched(self):
        noise = random.Random(1)
        self.write("in.csv", "id,a,b\n" + "".join(f"{i},x{noise.getrandbits(160):x},y{noise.getrandbits(160):x}\n"
                                                  for i in range(50_000)))
        self.copy("in.csv", "s3://lake/wide.parquet", "-o", "batch.max_rows=5000")
        size = len(self.server.get("wide.parquet"))
        proxy = self.through(self.upstream)
        self.copy("s3://lake/wide.parquet", "out.jsonl", "--select", "id")
        self.assertEqual(self.ids(), list(range(50_000)))
        self.assertLess(sum(proxy.sent), size / 5)
        proxy.sent.clear()
        self.copy("s3://lake/wide.parquet", "out.jsonl", "--where", "id = 12345")
        self.assertEqual(self.ids(), [12345])
        self.assertLess(sum(proxy.sent), size / 5)

    def test_only_what_is_new_is_read_and_then_moved(self):
        flags = ["s3://lake/inbox/*.csv", "out.db", "-o", "table=t", "-i", "move_to=s3://lake/done", "-i",
                 "incremental=true"]
        for n in (1, 2):
            self.server.put(f"inbox/a {n}+.csv", f"id\n{n}\n".encode())
            self.copy(*flags)
        self.copy(*flags)
        self.copy("out.db", "out.jsonl", "-i", "table=t")
        self.assertEqual(self.ids(), [1, 2])
        self.assertEqual((self.server.names("inbox"), self.server.names("done")), ([], ["a 1+.csv", "a 2+.csv"]))

    def test_a_rewritten_object_of_the_same_size_is_noticed(self):
        flags = ["s3://lake/nightly.csv", "out.db", "-i", "incremental=true"]
        self.server.put("nightly.csv", b"id\n1\n")
        self.copy(*flags)
        self.server.put("nightly.csv", b"id\n2\n")
        self.copy(*flags, status=1, says=["no longer the same"])

    def test_an_object_that_changes_during_a_run_fails_it(self):
        self.server.put("moving.csv", LARGE.encode())

        def replace_then_answer(request):
            if request.method == "GET" and not request.headers["Range"].startswith("bytes=0-"):
                self.server.put("moving.csv", LARGE.replace("x", "y").encode())
            return self.upstream(request)

        self.through(replace_then_answer)
        self.copy("s3://lake/moving.csv", "out.csv", status=1, says=["s3://lake/moving.csv", "changed"])
        self.assertEqual(self.names(), [])

    def test_archives_and_shards(self):
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("a.csv", "id\n1\n")
            archive.writestr("b.csv", "id\n2\n")
        self.server.put("two.zip", content.getvalue())
        self.write("job.json", json.dumps({"steps": [{"source": "csv", "path": "s3://lake/two.zip/*.csv"},
                                                     {"destination": "csv", "path": "s3://lake/sharded.csv"}]}))
        for command in (["plan", "job.json", "--shards", 2, "--dir", "plan"], ["shard", "plan", 0],
                        ["shard", "plan", 1], ["commit", "plan"]):
            self.weir(*command, env=self.env)
        self.assertEqual(self.server.get("sharded.csv"), b"id\n1\n2\n")

    def test_shards_upload_their_own_files_and_the_commit_completes_them(self):
        self.write("in.csv", LARGE)
        self.server.put("set/00009.csv", b"id\n0\n")
        self.write("job.json", json.dumps({"steps": [{"source": "csv", "path": "in.csv"},
                                                     {"destination": "csv", "path": "s3://lake/set/{shard}.csv"}]}))
        self.weir("plan", "job.json", "--shards", 2, "--dir", "plan", env=self.env)
        attempts = [self.start("shard", "plan", shard, env=os.environ | self.env) for shard in (0, 1, 1)]
        self.assertEqual([attempt.wait() for attempt in attempts], [0, 0, 0])
        self.assertEqual((self.server.names("set"), len(self.server.open_uploads())), (["00009.csv"], 2))

        shutil.copytree(self.dir / "plan", self.dir / "repeat")
        methods = []
        self.through(lambda request: methods.append(request.method) or self.upstream(request))
        for plan in ("plan", "repeat"):
            self.weir("commit", plan, env=self.env)
        self.assertNotIn("PUT", methods)
        self.assertEqual(self.server.names("set"), ["00000.csv", "00001.csv"])
        self.copy("s3://lake/set/*.csv", "out.csv")
        self.assertEqual(self.read("out.csv"), LARGE)

    def test_batches_replace_those_of_an_earlier_run(self):
        flags = ["in.csv", "s3://lake/batches/{batch}.csv", "-o", "batch.max_rows=1"]
        self.write("in.csv", "id\n1\n2\n3\n")
        self.copy(*flags)
        self.write("in.csv", "id\n4\n")
        self.copy(*flags, status=1, says=["earlier run"])
        self.copy(*flags, "-o", "mode=replace")
        self.assertEqual(self.server.names("batches"), ["00001.csv"])

    def test_credentials_come_from_storage_or_a_profile(self):
        self.server.put("a.csv", b"id\n1\n")
        url = self.env["AWS_ENDPOINT_URL"]
        self.weir("copy", "s3://lake/a.csv", "out.jsonl", "-i", f"storage.endpoint={url}",
                  "-i", f"storage.access_key_id={KEY}", "-i", f"storage.secret_access_key={SECRET}")
        self.write("config", f"[profile lake]\nendpoint_url = {url}\n"
                             f"aws_access_key_id = {KEY}\naws_secret_access_key = {SECRET}\n")
        files = {"AWS_CONFIG_FILE": str(self.dir / "config"), "AWS_ENDPOINT_URL_S3": url}
        self.weir("copy", "s3://lake/a.csv", "b.jsonl", env=files | {"AWS_PROFILE": "lake"})
        self.weir("copy", "s3://lake/a.csv", "c.jsonl", "-i", "storage.profile=lake", env=files)
        self.assertEqual([self.ids(name) for name in ("out.jsonl", "b.jsonl", "c.jsonl")], [[1]] * 3)

    def test_a_bucket_in_another_region_is_followed(self):
        self.server.put("a.csv", b"id\n1\n")
        moved = Answer(status=301, headers={"x-amz-bucket-region": "eu-north-1"})
        self.through(lambda request:
                     self.upstream(request) if "eu-north-1" in request.headers["Authorization"] else moved)
        self.copy("s3://lake/a.csv", "out.jsonl")
        self.assertEqual(self.ids(), [1])

    def test_each_cause_is_named(self):
        self.write("in.csv", "id\n1\n")
        self.server.put("a.csv", b"id\n1\n")
        self.copy("s3://pond/a.csv", "out.csv", status=1, says=['no bucket "pond"'])
        self.copy("in.csv", "s3://pond/a.csv", status=1, says=['no bucket "pond"'])
        self.copy("s3://lake/aa.csv", "out.csv", status=1, says=["no such file"])
        self.copy("in.csv", "s3://lake/a.csv", "-o", "mode=append", status=2, says=["can't be added to"])
        self.copy("in.csv", "s3://lake/a.db", status=2, says=["s3://lake/a.db", "local"])
        self.copy("s3://lake/a.csv", "out.csv", "-i", "storage.regoin=x", status=2, says=['"region"'])
        self.env["AWS_SECRET_ACCESS_KEY"] = "hunter2"
        done = self.copy("s3://lake/a.csv", "out.csv", status=1, says=["SignatureDoesNotMatch"])
        self.assertNotIn("hunter2", done.stderr)
        self.assertEqual((self.names(), self.server.get("a.csv")), (["in.csv"], b"id\n1\n"))

    def test_a_lost_answer_to_the_start_or_the_commit_does_no_harm(self):
        muted = set()

        def mute_each_post_once(request):
            answer = self.upstream(request)
            is_first = request.method == "POST" and frozenset(request.query) not in muted
            if not is_first:
                return answer
            muted.add(frozenset(request.query))

        self.through(mute_each_post_once)
        self.write("in.csv", "id\n1\n")
        self.copy("in.csv", "s3://lake/muted.csv")
        self.assertEqual((len(muted), self.server.get("muted.csv")), (2, b"id\n1\n"))

    def test_behind_a_bad_network_the_rows_are_right_or_nothing_changes(self):
        self.server.put("far.csv", LARGE.encode())
        statuses = []
        for seed in range(int(os.environ.get("WEIR_SEEDS", 6))):
            self.server.put("near.csv", b"old")
            self.through(harming(self.upstream, random.Random(seed), 0.2))
            retries = 0 if seed % 3 == 2 else 8
            done = subprocess.run([WEIR, "copy", "s3://lake/far.csv", "s3://lake/near.csv", "-i",
                                   f"storage.retries={retries}", "-o", "storage.retries=8"],
                                  env=os.environ | self.env, capture_output=True, text=True)
            statuses.append(done.returncode)
            expected = {0: LARGE.encode(), 1: b"old"}[done.returncode]
            self.assertTrue(self.server.get("near.csv") == expected, (seed, done.stderr))
            self.assertEqual(self.server.open_uploads(), [], (seed, done.stderr))
        self.assertIn(0, statuses)

    def test_a_part_that_is_always_refused_leaves_no_upload(self):
        self.through(lambda request:
                     Answer(status=500) if request.query.get("partNumber") == "2" else self.upstream(request))
        self.write("in.csv", LARGE)
        self.copy("in.csv", "s3://lake/refused.csv", "-o", "storage.retries=1", status=1, says=["500"])
        self.assertIsNone(self.server.get("refused.csv"))

    def test_an_object_that_weir_wrote_is_moved(self):
        self.write("in.csv", "id\n1\n")
        self.copy("in.csv", "s3://lake/own/a.csv")
        self.copy("s3://lake/own/*.csv", "out.db", "-o", "table=t", "-i", "move_to=s3://lake/own_done")
        self.assertEqual((self.server.get("own/a.csv"), self.server.get("own_done/a.csv")), (None, b"id\n1\n"))

    def test_the_verifier_passes_it(self):
        self.server.put("tried/a.csv", b"id\n1\n")
        done = self.weir("plugin", "verify", WEIR.parents[1] / "lib/weir/plugins/s3.so", "--at", "s3://lake/tried",
                         env=self.env)
        self.assertNotIn("skipped  ", done.stdout)
        self.assertRegex(done.stdout, r"uploads")

    def test_it_works_beside_the_other_users_of_libcurl(self):
        web = self.enterContext(WebServer(lambda request: Answer(b"id\n7\n")))
        for done in (self.copy(f"{web.url}/a.csv", "s3://lake/web.csv", "-q"),
                     self.copy("s3://lake/web.csv", web.url, "-q")):
            self.assertEqual(done.stderr, "")
        self.assertEqual(web.requests[-1].body, b'{"id":7}\n')
