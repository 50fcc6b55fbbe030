"""The source http, which reads pages of JSON."""

import json
import random
import time

from web_server import Answer, WebServer, harming
from weir_case import WeirCase

RECORDS = [{"id": n} for n in range(1, 7)] + [{"id": 7, "late": "x"}]
ROWS = [{"late": None} | record for record in RECORDS]


def page(body, **options):
    return Answer(json.dumps(body).encode(), **options)


def api(request):
    """Three records to a page, by each way of paging."""
    query = request.query
    start = int(query.get("from", 0)) + 3 * (int(query.get("page", 1)) - 1)
    link = f"?from={start + 3}" if start + 3 < len(RECORDS) else None
    headers = {"Link": f'</a,b>; title="x; rel=next", <{link}>; rel="last next"'} if link else {}
    return page({"data": RECORDS[start:start + 3], "links": {"next": link}, "token": link and start + 3},
                headers=headers)


class Source(WeirCase):
    def serve(self, answer):
        return self.enterContext(WebServer(answer))

    def copy(self, server, *flags, to="out.jsonl", status=0, says=(), **options):
        words = [word for key, value in options.items() for word in ("-i", f"{key}={value}")]
        return self.weir("copy", f"{server.url}/orders", to, *words, *flags, status=status, says=says)

    def test_each_way_of_paging(self):
        for paging in ({}, {"next": "/links/next"}, {"next": "/token", "next_param": "from"}, {"page_param": "page"},
                       {"offset_param": "from"}):
            with self.subTest(paging):
                self.copy(self.serve(api), at="/data", **paging)
                self.assertEqual(self.read_rows("out.jsonl"), ROWS)

    def test_behind_a_bad_network_each_record_comes_once(self):
        for seed in range(3):
            self.copy(self.serve(harming(api, random.Random(seed), 0.4)), at="/data", page_param="page", retries=10)
            self.assertEqual(self.read_rows("out.jsonl"), ROWS)

    def test_parameters_and_headers_stay_text(self):
        server = self.serve(api)
        self.copy(server, "-i", "query.q=a&b=c é", "-i", "headers.X-Key=k", at="/data", page_param="page", first_page=3)
        self.assertEqual([(request.query, request.headers["X-Key"]) for request in server.requests],
                         [({"q": "a&b=c é", "page": number}, "k") for number in "34"])

    def test_the_rate_spaces_the_requests(self):
        times = []
        self.copy(self.serve(lambda request: times.append(time.monotonic()) or api(request)), at="/data", rate=4)
        self.assertGreater(times[2] - times[0], 0.3)

    def test_a_sample_leaves_the_later_pages_for_the_run(self):
        server = self.serve(lambda request: page([{"id": int(request.query["page"])}]))
        self.job([{"source": "http", "url": server.url, "page_param": "page", "infer": 1},
                  {"transform": "limit", "rows": 3}, {"destination": "csv", "path": "out.csv"}])
        self.assertEqual(self.read("out.csv"), "id\n1\n2\n3\n")

    def test_each_cause_is_named(self):
        other = self.serve(api)
        cases = [("earlier page again", page({"data": RECORDS}), {"page_param": "p"}),
                 ("earlier page again", page({"data": [], "next": "/orders"}), {"next": "/next"}),
                 ("another host", page({"data": RECORDS, "next": other.url}), {"next": "/next"}),
                 ("HTML page", Answer(b"<html>Sign in</html>"), {}),
                 ("page 1, line 1", Answer(b'{"data": [{"id": 1}'), {}),
                 ("/data", page({"error": "no"}), {}),
                 ("page 1: 127.0.0.1", Answer(b"no", 400), {})]
        for words, answer, options in cases:
            with self.subTest(words):
                self.copy(self.serve(lambda _, answer=answer: answer), at="/data", status=1, says=[words], **options)
        self.assertEqual((self.names(), other.requests), ([], []))

    def test_a_bad_record_has_its_number(self):
        server = self.serve(lambda _: page([{"id": 1}, {"id": "x"}]))
        self.copy(server, "-i", "types.id=int", status=1, says=[f"{server.url}/orders, record 2"])

    def test_a_cursor_takes_each_record_once(self):
        records = [{"id": 1, "at": "2025-03-04T12:00:00Z"}, {"id": 2, "at": "2025-03-04T10:00:00+01:00"},
                   {"id": 3, "at": None}]
        server = self.serve(lambda _: page(records))

        def load(**checks):
            self.copy(server, "-o", "table=t", to="out.db", cursor="at", cursor_param="since", **checks)

        load()
        load(says=["1 records have no value"])
        records += [records[0], {"id": 4, "at": "2025-03-04T13:00:00+01:00"}, {"id": 5, "at": "2025-03-04T12:00:01Z"}]
        load()
        load()
        self.weir("copy", "out.db", "out.jsonl", "-i", "table=t")
        self.assertEqual([row["id"] for row in self.read_rows("out.jsonl")], [1, 2, 3, 1, 4, 5])
        self.assertEqual([request.query.get("since") for request in server.requests],
                         [None, "2025-03-04T12:00:00Z", "2025-03-04T12:00:00Z", "2025-03-04T12:00:01Z"])
        self.copy(server, "-o", "table=t", to="out.db", cursor="id", status=1, says=["--from-start"])

    def test_a_cursor_with_commits_stores_its_state_at_the_end(self):
        server = self.serve(api)
        for _ in range(2):
            self.copy(server, "-o", "table=t", "--commit-rows", 2, to="out.db", at="/data", cursor="id")
        self.weir("copy", "out.db", "out.jsonl", "-i", "table=t")
        self.assertEqual(self.read_rows("out.jsonl"), ROWS)
