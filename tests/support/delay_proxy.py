"""A loopback TCP proxy that adds latency."""

import asyncio
from contextlib import asynccontextmanager, suppress

from tests.support.ssh import HOST


async def _forward_bytes(reader, writer, delay_seconds):
    """Write each chunk from `reader` to `writer` `delay_seconds` later, preserving the order."""
    loop, chunks = asyncio.get_running_loop(), asyncio.Queue()

    async def read_chunks():
        with suppress(ConnectionError):
            while chunk := await reader.read(65536):
                chunks.put_nowait((loop.time() + delay_seconds, chunk))
        chunks.put_nowait(None)

    read_task = asyncio.create_task(read_chunks())
    try:
        while item := await chunks.get():
            await asyncio.sleep(item[0] - loop.time())
            writer.write(item[1])
    finally:
        read_task.cancel()
        writer.close()


@asynccontextmanager
async def open_delay_proxy(target_port, round_trip_seconds):
    """Yield a loopback port that forwards to `target_port` with the given round-trip time."""
    tasks = []

    async def accept_client(client_reader, client_writer):
        server_reader, server_writer = await asyncio.open_connection(HOST, target_port)
        for streams in ((client_reader, server_writer), (server_reader, client_writer)):
            tasks.append(asyncio.create_task(_forward_bytes(*streams, round_trip_seconds / 2)))

    server = await asyncio.start_server(accept_client, HOST, 0)
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        server.close()
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
