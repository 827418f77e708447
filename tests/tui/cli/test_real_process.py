"""End-to-end tests that need a real process on a pseudoterminal."""

import signal
import socket

import pytest

from replays.reader import read_replay
from tests.support.pty_process import CHECKOUT_COMMAND, has_finished_replay, run_on_pty

pytestmark = pytest.mark.slow


@pytest.fixture
def spawn_stinker(data_directory):
    return lambda command, **environment: run_on_pty(
        [*CHECKOUT_COMMAND, *command.split()], {"STINKER_HOME": str(data_directory), **environment}
    )


@pytest.mark.parametrize(
    ("game", "keys"), [("dice", b"\r"), ("words --rounds 2", b"a\r")], ids=["dice", "words"]
)
def test_killed_game_resumes_in_same_file(spawn_stinker, data_directory, game, keys):
    with spawn_stinker(f"play {game} --no-motion --seed 1") as first:
        first.wait_for_text("help")
        (path,) = (data_directory / "replays").iterdir()
        first.wait_until(lambda: path.read_bytes().count(b"\n") > 5, pressing=keys)
        with spawn_stinker("resume") as concurrent:
            concurrent.wait_for_text("another window")
        first.process.send_signal(signal.SIGKILL)
        first.process.wait()
    saved_bytes = path.read_bytes()
    with spawn_stinker("resume") as second:
        second.wait_for_text("help")
        second.wait_until(lambda: has_finished_replay(data_directory), pressing=keys)
        assert second.quit_program() == 0
    assert list((data_directory / "replays").iterdir()) == [path]
    assert path.read_bytes().startswith(saved_bytes)
    assert read_replay(path).states[-1].is_over


def test_menu_starts_party_server_in_same_terminal(spawn_stinker):
    with socket.socket() as web_socket, socket.socket() as ssh_socket:
        for probe in (web_socket, ssh_socket):
            probe.bind(("127.0.0.1", 0))
        web_port, port = web_socket.getsockname()[1], ssh_socket.getsockname()[1]
    with spawn_stinker("") as program:
        program.wait_for_text("help")
        program.send_keys(b"f")
        program.wait_for_text("Enter opens this machine")
        program.send_keys(b"\t\x1b[C")
        program.wait_for_text("only this machine")
        program.send_keys(b"\t0\r")
        program.wait_for_text("A port is a number from 1 to 65535.")
        program.send_keys(f"\x7f{web_port}\t{port}\r".encode())
        program.wait_for_text(f"http://127.0.0.1:{web_port}/join/")
        assert program.quit_program() == 0
