"""Web servers on loopback for tests: one that answers as it is told, and a proxy that does harm."""

import http.client
import http.server
import threading
import time
import urllib.parse
from dataclasses import dataclass, field


@dataclass
class Request:
    method: str
    target: str
    headers: object
    body: bytes

    @property
    def path(self):
        return urllib.parse.urlsplit(self.target).path

    @property
    def query(self):
        return dict(urllib.parse.parse_qsl(urllib.parse.urlsplit(self.target).query, keep_blank_values=True))


@dataclass
class Answer:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut_after: int = None  # The connection is closed after so many bytes of the body.


class WebServer(http.server.ThreadingHTTPServer):
    """`answer(request)` gives an Answer, or None to close the connection without one."""
    request_queue_size = 256

    def __init__(self, answer, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.answer = answer
        self.requests = []
        self.sent = []  # The size of each body.
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A client may hang up at any time."""


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self):
        request = Request(self.command, self.path, self.headers,
                          self.rfile.read(int(self.headers.get("Content-Length", 0))))
        self.server.requests.append(request)
        answer = self.server.answer(request)
        self.close_connection = answer is None or answer.cut_after is not None
        if answer is None:
            return
        self.send_response_only(answer.status)
        for name, value in ({"Content-Length": len(answer.body)} | answer.headers).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            body = answer.body[:answer.cut_after]
            self.server.sent.append(len(body))
            self.wfile.write(body)

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = serve

    def log_message(self, *_):
        pass


def file_answer(request, content, tag='"1"', ranges=True):
    """What a server of static files says."""
    headers = {"ETag": tag} | ({"Accept-Ranges": "bytes"} if ranges else {})
    if not ranges or "Range" not in request.headers:
        return Answer(content, headers=headers)
    first, last = map(int, request.headers["Range"].removeprefix("bytes=").split("-"))
    if first >= len(content):
        return Answer(status=416)
    part = content[first:last + 1]
    return Answer(part, 206, headers | {"Content-Range": f"bytes {first}-{first + len(part) - 1}/{len(content)}"})


def forwarded(request, port):
    """The answer of another server on loopback."""
    connection = http.client.HTTPConnection("127.0.0.1", port)
    try:
        connection.request(request.method, request.target, request.body, dict(request.headers))
        reply = connection.getresponse()
        headers = {name: value for name, value in reply.getheaders() if name.lower() != "transfer-encoding"}
        return Answer(reply.read(), reply.status, headers)
    finally:
        connection.close()


def harming(answer, random, share):
    """Like `answer`, but that share of requests is lost, late, refused, unanswered or cut."""
    def harmed(request):
        harm = random.choice(["lose", "delay", "refuse", "mute", "cut"]) if random.random() < share else None
        if harm == "lose":
            return None
        if harm == "refuse":
            return Answer(status=503)
        if harm == "delay":
            time.sleep(0.2)
        reply = answer(request)
        if harm == "cut" and reply.body:
            reply.cut_after = random.randrange(len(reply.body))
        return None if harm == "mute" else reply
    return harmed
