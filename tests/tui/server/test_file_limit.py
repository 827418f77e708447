"""Tests of a server process with a low limit on open files."""

import asyncio
import re
import sys
from contextlib import AsyncExitStack

import pytest

from tests.support.server_process import read_ssh_port, run_server_process, stop_and_read_log
from tests.support.ssh import HOST, connect_ssh, run_ssh_command, wait_until

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform == "win32", reason="needs ulimit")]


async def test_low_soft_file_limit_is_raised():
    async with run_server_process(
        "--port", "0", "--max-connections", "60", shell="ulimit -Sn 64"
    ) as process:
        port = await read_ssh_port(process)
        async with AsyncExitStack() as stack:
            for _ in range(59):
                stack.callback((await asyncio.open_connection(HOST, port))[1].close)
            assert (await asyncio.wait_for(run_ssh_command(port, "help"), 20)).exit_status == 0
        assert "open files" not in await stop_and_read_log(process)


@pytest.mark.parametrize("file_limit", [100, pytest.param(256, marks=pytest.mark.slow)])
async def test_hard_file_limit_lowers_max_connections_and_rejects_the_rest(
    data_directory, file_limit
):
    async with run_server_process("--port", "0", shell=f"ulimit -n {file_limit}") as process:
        port = await read_ssh_port(process)
        async with AsyncExitStack() as stack:
            for admitted_count in range(file_limit):
                connecting = stack.enter_async_context(
                    connect_ssh(port, f"p{admitted_count}", None, "play dice")
                )
                player = await asyncio.wait_for(connecting, 20)
                await wait_until(lambda player=player: player.raw or player.is_closed)
                if player.stderr:
                    break
            assert "The server is full" in player.stderr
            extra_connections = await asyncio.gather(
                *(asyncio.open_connection(HOST, port) for _ in range(100))
            )
            for reader, writer in extra_connections:
                await reader.readline()
                stack.callback(writer.close)
        log = await stop_and_read_log(process)
    assert re.search(rf"{file_limit} open files.* {admitted_count} connections", log)
    assert "Traceback" not in log
    assert len(list((data_directory / "replays").iterdir())) == admitted_count


async def test_file_limit_too_low_for_any_connection_fails_startup():
    async with run_server_process("--port", "0", shell="ulimit -n 40") as process:
        _, errors = await asyncio.wait_for(process.communicate(), 60)
    assert process.returncode == 1
    assert "ulimit -n" in errors.decode()
