from contextlib import AsyncExitStack

import pytest

from tests.support.ssh import run_ssh_server
from tests.tui.ssh.fakes import FakeConnectionHandler
from tui.transport.protocol import ServerLimits


@pytest.fixture
def connection_handler():
    return FakeConnectionHandler()


@pytest.fixture
async def start_server(connection_handler, tmp_path):
    """A function that starts an SSH server with the given limits, stopped when the test ends."""
    async with AsyncExitStack() as stack:

        async def start_with_limits(authorized_keys=None, **limits):
            server = run_ssh_server(
                connection_handler, tmp_path, ServerLimits(**limits), authorized_keys
            )
            return await stack.enter_async_context(server)

        yield start_with_limits


@pytest.fixture
async def port(start_server):
    return (await start_server()).port
