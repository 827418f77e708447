"""An installation made as the README describes plays on a terminal and over SSH."""

import asyncio
import os
import subprocess
from functools import partial
from pathlib import Path

import pytest
from uv import find_uv_bin

from tests.support.pty_process import has_finished_replay, run_on_pty
from tests.support.server_process import read_ssh_port, run_server_process
from tests.support.ssh import ENTER, connect_ssh

pytestmark = pytest.mark.install

CHECKOUT = Path(__file__).parents[3]


@pytest.fixture(scope="module", params=["checkout", "git", "wheel"])
def executable_path(request, tmp_path_factory):
    """Return the path of the command that `uv tool install` made."""
    directory = tmp_path_factory.mktemp(request.param)
    environment = os.environ | {
        "UV_TOOL_DIR": str(directory / "tools"),
        "UV_TOOL_BIN_DIR": str(directory / "bin"),
    }

    def run_uv(*arguments):
        subprocess.run(
            [find_uv_bin(), "-q", *arguments], check=True, cwd=directory, env=environment
        )

    match request.param:
        case "checkout":
            run_uv("tool", "install", CHECKOUT)
        case "git":
            run_uv("tool", "install", f"git+{CHECKOUT.as_uri()}")
        case "wheel":  # uv does not choose a Python from a wheel's metadata
            run_uv("build", "--wheel", "--out-dir", directory, CHECKOUT)
            run_uv("tool", "install", "--python", "3.14", *directory.glob("*.whl"))
    return directory / "bin/stinker"


def test_installed_copy_plays_both_games_on_a_terminal(executable_path, tmp_path):
    for game, options, keys in (("dice", [], b"\r"), ("words", ["--rounds", "2"], b"a\r")):
        (home := tmp_path / game).mkdir()
        command = [executable_path, "play", game, "--no-motion", *options]
        with run_on_pty(command, {"HOME": str(home)}, cwd=home) as program:
            program.wait_for_text("help")
            program.wait_until(partial(has_finished_replay, home), pressing=keys)
            assert program.quit_program() == 0
        verified = subprocess.check_output(
            [executable_path, "verify", *home.rglob("*.jsonl")], text=True
        )
        assert f"{game};" in verified
        assert "won by" in verified


async def test_installed_copy_plays_a_round_over_ssh(executable_path, data_directory, tmp_path):
    command = [executable_path, "serve"]
    async with run_server_process(
        "--port", "0", shell=f"cd '{tmp_path}'", command=command
    ) as process:
        port = await read_ssh_port(process)
        async with connect_ssh(port, "ada", None, "play words --rounds 1 --no-motion") as client:
            await client.wait_for_text("help")
            async with asyncio.timeout(60):
                while not has_finished_replay(data_directory):
                    client.send_keys("a" + ENTER)
                    await asyncio.sleep(0.1)
    verified = subprocess.check_output(
        [executable_path, "verify", *data_directory.rglob("*.jsonl")], text=True
    )
    assert "won by" in verified
