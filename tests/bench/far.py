"""S3, with and without a network's delay."""

import asyncio
import contextlib
import os
import sys
import threading
from collections.abc import Iterator

from inputs import Inputs
from programs import CACHE, Command, output_of, weir
from results import Result, against, finding
from s3_server import S3Server  # type: ignore[import]
from timing import Digest, alternate, byte_digest

DELAY = 0.05


class SlowLine:
    """A relay to a port on loopback. It holds back the start of each request, and counts the answers' bytes."""

    def __init__(self, port: int, delay: float) -> None:
        self.target, self.delay, self.bytes = port, delay, 0
        self.loop = asyncio.new_event_loop()
        server = self.loop.run_until_complete(asyncio.start_server(self.relay, "127.0.0.1", 0, backlog=256))
        self.port: int = server.sockets[0].getsockname()[1]
        threading.Thread(target=self.loop.run_forever, daemon=True).start()

    async def relay(self, asked: asyncio.StreamReader, client: asyncio.StreamWriter) -> None:
        answered, server = await asyncio.open_connection("127.0.0.1", self.target, limit=1 << 20)
        is_new_request = True

        async def carry(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            nonlocal is_new_request
            with contextlib.suppress(OSError), contextlib.closing(writer):
                while piece := await reader.read(1 << 20):
                    if writer is client:
                        self.bytes += len(piece)
                        is_new_request = True
                    elif is_new_request:
                        is_new_request = False
                        await asyncio.sleep(self.delay)
                    writer.write(piece)
                    await writer.drain()

        await asyncio.gather(carry(asked, server), carry(answered, client))


@contextlib.contextmanager
def lake() -> Iterator[S3Server]:
    program = CACHE.parent / "deps/seaweedfs/bin/weed"
    if not program.exists():
        sys.exit("the S3 server is installed by ./dev test")
    with S3Server(program) as server:
        os.environ.update(server.env())
        yield server


def through(line: SlowLine, *arguments: str) -> Command:
    return ["env", f"AWS_ENDPOINT_URL=http://127.0.0.1:{line.port}", *weir("copy", *arguments)]


def s3(inputs: Inputs, rounds: int) -> list[Result]:
    orders, count = inputs.path("orders.csv"), inputs.scaled(1000)
    with lake() as server:
        near, far = SlowLine(server.port, 0), SlowLine(server.port, DELAY)

        def compared(title: str, source: str, destination: str, digest: Digest = byte_digest) -> Result:
            slow, quick = alternate([through(line, source, destination) for line in (far, near)], rounds, digest)
            return finding(f"{title}, with {DELAY * 1000:.0f} ms on each request against none",
                           f"{slow.seconds:.2f} s against {quick.seconds:.2f} s",
                           against("twice, in 128 MiB", slow.seconds <= 2 * quick.seconds and slow.mib <= 128),
                           [slow, quick], slow.digest == quick.digest)

        for n in range(count):
            server.put(f"small/{n:04}.csv", ("id,sku\n" + f"{n},TEA-12\n" * 100).encode())
        results = [compared("The orders to S3", orders, "s3://lake/orders.csv", lambda: hash(server.get("orders.csv"))),
                   compared("The orders from S3", "s3://lake/orders.csv", "out.csv"),
                   compared(f"{count:,} small objects", "s3://lake/small/*.csv", "out.csv")]

        output_of(weir("copy", orders, "s3://lake/orders.parquet", "-q"))
        near.bytes = 0
        one_column = through(near, "s3://lake/orders.parquet", "out.csv", "--select", "customer_id")
        [run] = alternate([one_column], 1, byte_digest)
        fetched, whole = near.bytes / 2, len(server.get("orders.parquet"))
        output_of(weir("copy", orders, "out.csv", "--select", "customer_id", "-q"))
        share = f"{fetched / 2**20:.1f} of {whole / 2**20:.1f} MiB fetched"
        return [*results, finding("One Parquet column of nine, from S3", share, "", [run], run.digest == byte_digest())]


FAR = {"s3": s3}
