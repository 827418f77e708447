"""Runs `stinker serve` as a subprocess."""

import asyncio
import os
import re
import sys
from contextlib import asynccontextmanager

from tests.support.server import get_user_key, read_seat_code
from tests.support.ssh import connect_ssh

# A fixed seed, so that no game ends before the test can interrupt it.
_MAIN_SCRIPT = (
    "import ai.game_setup as s, tui.cli as c; s.generate_seed "
    "= lambda: 1; raise SystemExit(c.main())"
)
SERVE_COMMAND = [sys.executable, "-c", _MAIN_SCRIPT, "serve"]


@asynccontextmanager
async def run_server_process(*options, shell=":", command=SERVE_COMMAND):
    """Run `command` with `options` and no TERM, as under systemd, and yield the process.

    `shell` is a shell command to run first, for example to set a resource limit.
    """
    environment = {name: value for name, value in os.environ.items() if "TERM" not in name}
    process = await asyncio.create_subprocess_exec(
        *("sh", "-c", f'{shell}; exec "$@"', "sh"),
        *command,
        *options,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
        env=environment,
    )
    try:
        yield process
    finally:
        if process.returncode is None:
            process.kill()
        await process.communicate()


async def read_ssh_port(process):
    """Wait for the startup message of `process`, and return the SSH port that it names."""
    output = (await asyncio.wait_for(process.stdout.readuntil(b"kept in"), 60)).decode()
    assert "--host 0.0.0.0" in output
    return int(re.search(r"listening on 127\.0\.0\.1 port (\d+)", output)[1])


async def stop_and_read_log(process):
    """Terminate `process` and return its standard error."""
    process.terminate()
    return (await process.communicate())[1].decode()


async def start_two_player_game(stack, port, game):
    """Start `game` with Ada (by key) and Gus (a guest). Return both clients and Gus's seat code."""
    command = f"play {game} --no-motion --humans 2 --table ABCD"
    ada = await stack.enter_async_context(connect_ssh(port, "ada", get_user_key("ada"), command))
    await ada.wait_for_text("Waiting for")
    gus = await stack.enter_async_context(connect_ssh(port, "gus", None, "join ABCD"))
    return ada, gus, await read_seat_code(gus)
