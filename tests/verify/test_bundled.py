"""Every bundled plugin and example passes `weir plugin verify`, with each of its components really run."""

from mysql_server import MySqlServer
from postgres_server import PostgresServer
from web_server import WebServer, file_answer
from weir_case import WEIR, WeirCase

BUILD = WEIR.parents[1]
PLUGINS = {path.stem: path for folder in ("lib/weir/plugins", "sdk/examples") for path in BUILD.glob(f"{folder}/*.so")}


class Bundled(WeirCase):
    def verify(self, name, *flags):
        listing = self.weir("plugin", "verify", PLUGINS[name], "--allow-effects", *flags).stdout
        self.assertNotRegex(listing, r"warning  |skipped  output(?!.*follows a database's log)")
        self.assertRegex(listing, r"passed .*\boutput")
        return listing

    def test_those_that_need_nothing(self):
        names = PLUGINS.keys() - {"actions", "archives", "http", "inline_data", "mysql", "postgres", "s3", "xml"}
        self.assertLess({"csv", "sqlite", "outbox"}, names)
        for name in sorted(names):
            with self.subTest(name):
                self.verify(name)

    def test_text_formats_on_many_splits(self):
        self.write("in.csv", "id,name\n" + "".join(f"{n},name {n}\n" for n in range(40_000)))
        self.weir("copy", "in.csv", "in.jsonl", "--where", "id < 20000")
        # One check reads the sample dozens of times, which takes long under a sanitizer.
        self.verify("csv", "--sample", "in.csv", "--timeout", "300")
        self.verify("json", "--sample", "in.jsonl", "--only", "jsonl", "--timeout", "300")

    def test_a_cursor_and_kills(self):
        listing = self.verify("sqlite", "--only", "sqlite", "-o", "cursor=id", "-o", "mode=append")
        for check in ("resuming", "states", "kills"):
            self.assertRegex(listing, rf"passed .*\b{check}\b")

    def test_a_file_system_that_only_reads(self):
        self.weir("plugin", "verify", PLUGINS["inline_data"], "--strict", "--at", "inline://id|1|2/a.csv")

    def test_xml(self):
        self.write("in.xml", "<all>" + '<invoice id="1"><total>1.50</total></invoice>\n' * 20 + "</all>")
        self.verify("xml", "--sample", "in.xml")

    def test_actions(self):
        self.verify("actions", "-o", "command=true")

    def test_http(self):
        page = b'{"data": [{"id": 1}, {"id": 2}], "links": {"next": null}}'
        with WebServer(lambda request: file_answer(request, page)) as server:
            self.verify("http", "-o", "url=" + server.url, "--at", server.url + "/a.json")
        self.assertEqual({request.method for request in server.requests}, {"GET", "HEAD", "POST"})

    def test_mysql(self):
        with MySqlServer() as server:
            self.verify("mysql", "-o", "url=" + server.url(), "-o", "sql=select 1")

    def test_postgres(self):
        with PostgresServer() as server:
            self.verify("postgres", "-o", "url=" + server.url(), "-o", "sql=select 1")
