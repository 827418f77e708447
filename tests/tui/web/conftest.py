import pytest

from tests.support.server import run_web_test_server


@pytest.fixture
async def server(sequential_seeds):
    async with run_web_test_server() as harness:
        yield harness
