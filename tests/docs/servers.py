"""The servers that a page may use. Each is a context that gives the variables by which commands find it."""

import contextlib
import http.server
import os
import threading

from postgres_server import PostgresServer, program


@contextlib.contextmanager
def postgres():
    """Has the empty database `shop`, as postgresql:///shop or postgresql://localhost/shop."""
    with PostgresServer(loopback=True) as server:
        server.sql("create database shop")
        yield {"PGHOST": str(server.dir), "PGPORT": str(server.port), "PGUSER": "postgres",
               "PGDATABASE": "shop", "PATH": f"{os.path.dirname(program('psql'))}:{os.environ['PATH']}"}


@contextlib.contextmanager
def receiver(folder):
    """Accepts any POST to $API_URL, and keeps the bodies in `folder` as 1, 2 and so on.

    It is also the proxy for every other host, so that no page reaches the network.
    """

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            folder.mkdir(exist_ok=True)
            body = self.rfile.read(int(self.headers["Content-Length"]))
            (folder / str(len(os.listdir(folder)) + 1)).write_bytes(body)
            self.send_response(204)
            self.end_headers()

        def log_message(self, *_):
            pass

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        try:
            yield {"API_URL": f"{address}/rows", "http_proxy": address, "https_proxy": address,
                   "no_proxy": "127.0.0.1"}
        finally:
            server.shutdown()
