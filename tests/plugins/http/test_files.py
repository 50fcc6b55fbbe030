"""Files at http:// and https:// URLs."""

import gzip
import json
import random
import ssl
import subprocess

from web_server import Answer, WebServer, file_answer, harming
from weir_case import WeirCase

SMALL = b"id\n1\n2\n"
LARGE = ("id,note\n" + "".join(f"{i},{'x' * 90}\n" for i in range(200_000))).encode()


def generated(_):
    return Answer(LARGE)


SERVERS = {"ranges": lambda request: file_answer(request, LARGE),
           "no ranges": lambda request: file_answer(request, LARGE, ranges=False),
           "no version": generated,
           "no HEAD": lambda request: Answer(status=403) if request.method == "HEAD" else file_answer(request, LARGE)}


class Files(WeirCase):
    def serve(self, answer, **options):
        return self.enterContext(WebServer(answer, **options))

    def test_each_kind_of_server_sends_the_bytes_once(self):
        for kind, answer in SERVERS.items():
            with self.subTest(kind):
                server = self.serve(answer)
                self.weir("copy", f"{server.url}/a.csv", "out.csv")
                self.assertTrue(self.read("out.csv") == LARGE.decode())
                self.assertLessEqual(sum(server.sent), len(LARGE) + 1)

    def test_behind_a_bad_network_the_rows_are_right(self):
        for seed, (kind, answer) in enumerate(SERVERS.items()):
            with self.subTest(kind):
                server = self.serve(harming(answer, random.Random(seed), 0.35))
                self.weir("copy", f"{server.url}/a.csv", "out.csv", "-i", "storage.retries=10")
                self.assertTrue(self.read("out.csv") == LARGE.decode())

    def test_a_cut_is_taken_up_where_it_broke(self):
        def cut_long_answers(request):
            answer = file_answer(request, LARGE)
            answer.cut_after = 5_000_000 if len(answer.body) > 5_000_000 and request.method == "GET" else None
            return answer

        server = self.serve(cut_long_answers)
        self.weir("copy", f"{server.url}/a.csv", "out.csv")
        self.assertTrue(self.read("out.csv") == LARGE.decode())
        self.assertEqual(sum(server.sent), len(LARGE))

    def test_a_file_that_changes_fails_the_run(self):
        tagged = self.serve(lambda request: file_answer(request, SMALL, '"1"' if request.method == "HEAD" else '"2"'))
        bodies = iter([Answer(SMALL), Answer(SMALL, cut_after=5), Answer(b"id\n3\n4\n")])
        untagged = self.serve(lambda _: next(bodies))
        for server in (tagged, untagged):
            self.weir("copy", f"{server.url}/a.csv", "out.csv", status=1, says=["changed while it was read"])
        self.assertEqual(self.names(), [])

    def test_each_cause_is_named(self):
        page = Answer(b"\n<!DOCTYPE html><title>Sign in</title>", headers={"Content-Type": "text/html"})
        cases = {"HTML page": page, "no such file": Answer(status=404), "answered 401": Answer(status=401),
                 "gave no whole answer": Answer(SMALL, cut_after=3),
                 "redirects more than": Answer(status=302, headers={"Location": "/a.csv"}),
                 "no http:// or https:// URL": Answer(status=302, headers={"Location": "ftp://127.0.0.1:1/a.csv"})}
        for words, answer in cases.items():
            with self.subTest(words):
                server = self.serve(lambda _, answer=answer: answer)
                self.weir("copy", f"{server.url}/a.csv", "out.csv", "-i", "storage.retries=0", status=1, says=[words])
        self.assertEqual(self.names(), [])

    def test_a_redirect_to_another_host_takes_no_header(self):
        other = self.serve(lambda _: Answer(SMALL))
        steps = {"/a.csv": "/b%20c.csv?x=%2F", "/b%20c.csv": f"{other.url}/c"}
        first = self.serve(lambda request: Answer(status=302, headers={"Location": steps[request.path]}))
        self.weir("copy", f"{first.url}/a.csv", "out.csv", "-i", "storage.headers.X-Api-Key=hunter2")
        self.assertEqual(self.read("out.csv"), SMALL.decode())
        self.assertEqual({request.target for request in first.requests}, {"/a.csv", "/b%20c.csv?x=%2F"})
        self.assertEqual({request.headers["X-Api-Key"] for request in first.requests}, {"hunter2"})
        self.assertEqual({request.headers["X-Api-Key"] for request in other.requests}, {None})

    def test_no_secret_is_shown_or_stored(self):
        server = self.serve(lambda request: Answer(request.target.encode(), 403) if "bad" in request.path
                            else file_answer(request, gzip.compress(SMALL)))
        host = server.url.removeprefix("http://")
        for signature in ("hunter2", "hunter3"):
            self.weir("copy", f"http://me:hunter4@{host}/a.csv.gz?sig={signature}", "out.db", "-i", "incremental=true",
                      "-i", "filename=file", "--report", "good.json")
        self.assertEqual(server.requests[0].query, {"sig": "hunter2"})
        self.weir("copy", "out.db", "out.jsonl", "-i", "table=a")
        self.assertEqual(self.read_rows("out.jsonl"), [{"id": n, "file": f"{server.url}/a.csv.gz"} for n in (1, 2)])
        done = self.weir("copy", f"{server.url}/bad.csv?sig=hunter5", "out.csv", "--report", "bad.json", status=1)
        self.assertNotIn("hunter", done.stderr)
        for name in self.names():
            self.assertNotIn(b"hunter", (self.dir / name).read_bytes(), name)

    def test_a_plan_would_store_a_signature_and_so_refuses_it(self):
        server = self.serve(lambda _: Answer(SMALL))
        self.write("job.json", json.dumps({"steps": [{"source": "csv", "path": f"{server.url}/a.csv?sig=hunter2"},
                                                     {"destination": "csv", "path": "out.csv"}]}))
        self.weir("plan", "job.json", "--shards", 2, "--dir", "plan", status=2, says=["secret"])

    def test_urls_that_differ_only_in_their_queries_are_all_read(self):
        server = self.serve(lambda request: Answer(f"id\n{request.query['day']}\n".encode()))
        self.job([{"source": "csv", "path": [f"{server.url}/export?day={day}" for day in (1, 2)]},
                  {"destination": "csv", "path": "out.csv"}])
        self.assertEqual(self.read("out.csv"), SMALL.decode())

    def test_a_server_that_compresses_unasked(self):
        server = self.serve(lambda _: Answer(gzip.compress(SMALL), headers={"Content-Encoding": "gzip", "ETag": "1"}))
        for name in ("a.csv", "a.csv.gz"):
            self.weir("copy", f"{server.url}/{name}", "out.csv")
            self.assertEqual(self.read("out.csv"), SMALL.decode())

    def test_https_needs_a_trusted_authority(self):
        subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                        "-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", "key.pem",
                        "-out", "ca.pem"], cwd=self.dir, check=True, capture_output=True)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(self.dir / "ca.pem", self.dir / "key.pem")
        server = self.serve(lambda _: Answer(SMALL), tls=tls)
        self.weir("copy", f"{server.url}/a.csv", "out.csv", status=1, says=["ca_file"])
        self.weir("copy", f"{server.url}/a.csv", "out.csv", "-i", "storage.ca_file=ca.pem")
        self.assertEqual(self.read("out.csv"), SMALL.decode())

    def test_it_is_only_read(self):
        self.write("in.csv", SMALL)
        server = self.serve(lambda _: Answer())
        self.weir("copy", "in.csv", f"{server.url}/a.csv", "--to", "csv", status=2, says=["can only be read"])
        self.weir("copy", "in.csv", f"{server.url}/a.csv")
        self.assertEqual([request.method for request in server.requests], ["POST"])
