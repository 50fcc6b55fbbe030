"""A throwaway S3 server on loopback: SeaweedFS, which checks signatures. It has one bucket, `lake`."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
import urllib.error
import urllib.parse
import urllib.request
from pathlib import Path

KEY, SECRET = "made-up-key", "made-up/secret+0123456789"
PORTS = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]


def free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


def forget_own_credentials():
    """So that no test can find the credentials or the endpoint of whoever runs it."""
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        del os.environ[name]
    os.environ.update(AWS_EC2_METADATA_DISABLED="true", AWS_CONFIG_FILE=os.devnull,
                      AWS_SHARED_CREDENTIALS_FILE=os.devnull)


class S3Server:
    """`put`, `get` and `names` reach the objects by a way that is not S3."""

    def __init__(self, program):
        self.program = program

    def __enter__(self):
        forget_own_credentials()
        self.dir = Path(tempfile.mkdtemp(prefix="weir-s3-"))
        user = {"name": "weir", "credentials": [{"accessKey": KEY, "secretKey": SECRET}], "actions": ["Admin"]}
        (self.dir / "users.json").write_text(json.dumps({"identities": [user]}))
        ports = dict(zip(PORTS, free_ports(len(PORTS))))
        self.process = subprocess.Popen(
            [self.program, "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false",
             "-master.volumeSizeLimitMB=1024", "-volume.max=32", "-s3", "-s3.config=users.json", "-s3.port.iceberg=0",
             *(f"-{name}={port}" for name, port in ports.items())],
            cwd=self.dir, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.port = ports["s3.port"]
        self.filer = f"http://127.0.0.1:{ports['filer.port']}/buckets/lake/"
        for _ in range(600):
            try:
                socket.create_connection(("127.0.0.1", self.port)).close()
                self.put("ready", b"ready")
                return self
            except OSError:
                time.sleep(0.1)
        self.__exit__()
        raise RuntimeError("the S3 server did not start")

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        shutil.rmtree(self.dir)

    def env(self, port=None):
        """For a program that is to reach it, perhaps through a proxy."""
        return {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{port or self.port}", "AWS_REGION": "us-east-1",
                "AWS_ACCESS_KEY_ID": KEY, "AWS_SECRET_ACCESS_KEY": SECRET}

    def put(self, key, content):
        request = urllib.request.Request(self.filer + urllib.parse.quote(key), content, method="PUT")
        urllib.request.urlopen(request).close()

    def get(self, key):
        """None if there is no such object."""
        try:
            with urllib.request.urlopen(urllib.request.Request(self.filer + urllib.parse.quote(key),
                                                               headers={"Accept": "application/json"})) as reply:
                return reply.read()
        except urllib.error.HTTPError as error:
            if error.code != 404:
                raise
            return None

    def names(self, folder):
        listing = json.loads(self.get(folder + "/") or "{}")
        return sorted(entry["FullPath"].rsplit("/", 1)[1] for entry in listing.get("Entries") or [])

    def open_uploads(self):
        return self.names(".uploads")
