"""Tests of the real program on a pseudo-terminal that sends invalid input or is closed."""

import shlex
import shutil
import signal
import subprocess
from contextlib import contextmanager

import psutil
import pyte
import pytest

from replays.locks import is_being_played
from tests.support.pty_process import CHECKOUT_COMMAND, CTRL_Q, run_on_pty
from tui.terminal.capabilities import LEAVE_APPLICATION_MODE

pytestmark = pytest.mark.slow


@pytest.fixture
def run_stinker(data_directory):
    @contextmanager
    def start_program(command, **environment):
        environment["STINKER_HOME"] = str(data_directory)
        with run_on_pty([*CHECKOUT_COMMAND, *command.split()], environment) as program:
            yield program

    return start_program


def create_text_waiter(program):
    """Return a function that waits until given text is on `program`'s emulated screen."""
    screen = pyte.Screen(80, 24)
    stream, fed_byte_count = pyte.ByteStream(screen), 0

    def is_displayed(text):
        nonlocal fed_byte_count
        stream.feed(program.output[fed_byte_count:])
        fed_byte_count = len(program.output)
        return any(text in line for line in screen.display)

    return lambda text: program.wait_until(lambda: is_displayed(text))


def test_keys_still_work_after_every_kind_of_invalid_input(run_stinker):
    with run_stinker("") as program:
        wait_for_screen_text = create_text_waiter(program)
        wait_for_screen_text("help")
        program.send_keys(b"s")
        program.wait_for_text("Preview")
        program.send_keys(b"\xff\x1b[97:65;2u\x1b[99999999u\x15Zo\xc3")
        wait_for_screen_text("Zo_")
        program.send_keys(b"\xab")
        wait_for_screen_text("Zoë_")
        program.send_keys(b"\x15\x1b[200~Endless")
        wait_for_screen_text("Endless_")
        program.send_keys(b"x\x7f" * 150 + b"\x15Whole")
        wait_for_screen_text("Whole_")
        assert b"too much" not in program.output
        program.send_keys(b"\x1b[200~" + b"q" * 1_000_000 + b"\x1b[201~")
        wait_for_screen_text("too much input")
        # A key sent just after a flood is dropped with it, so press it repeatedly with pauses.
        program.wait_until(
            lambda: program.process.poll() is not None, pressing=CTRL_Q, idle_seconds=0.4
        )
        assert program.process.returncode == 0


@pytest.mark.parametrize("signal_number", [signal.SIGTERM, signal.SIGHUP], ids=["term", "hup"])
def test_signal_exits_and_restores_terminal_modes(run_stinker, data_directory, signal_number):
    with run_stinker("play dice") as program:
        original_modes = program.terminal_attributes
        program.wait_for_text("help")
        assert program.terminal_attributes != original_modes
        program.process.send_signal(signal_number)
        program.wait_for_text(LEAVE_APPLICATION_MODE)
        assert program.wait_for_exit() == -signal_number
        assert program.terminal_attributes == original_modes
    assert not is_being_played(*(data_directory / "replays").glob("*.jsonl"))


@pytest.mark.skipif(not shutil.which("setsid"), reason="needs setsid, to give a shell its jobs")
@pytest.mark.parametrize("wrapped", [False, True], ids=["alone", "under another program"])
def test_ctrl_z_suspends_to_the_shell_and_fg_resumes(data_directory, wrapped):
    command = shlex.join([*CHECKOUT_COMMAND, "play", "dice"])
    command = shlex.join(["sh", "-c", f"{command}; true"]) if wrapped else command
    environment = {"STINKER_HOME": str(data_directory), "PS1": "ready> ", "HISTFILE": ""}
    with run_on_pty([shutil.which("setsid"), "-c", "bash", "--norc"], environment) as shell:
        shell.wait_for_text("ready> ")
        shell.send_keys(f"{command}\n".encode())
        shell.wait_for_text("Press Enter to roll")
        jobs = psutil.Process(shell.process.pid).children(recursive=True)
        try:
            shell.output = b""
            shell.send_keys(b"\x1a")
            shell.wait_for_text("Stopped")
            assert LEAVE_APPLICATION_MODE.encode() in shell.output.partition(b"Stopped")[0]
            shell.wait_until(lambda: all(job.status() == psutil.STATUS_STOPPED for job in jobs))
            shell.output = b""
            shell.send_keys(b"fg\n")
            shell.wait_for_text("Press Enter to roll")
            shell.send_keys(b"\x18")
            shell.wait_for_text("tips again")
        finally:
            for job in jobs:
                job.kill()


@pytest.mark.skipif(not shutil.which("setsid"), reason="needs setsid")
def test_ctrl_z_does_not_hang_without_job_control(data_directory):
    command = [shutil.which("setsid"), "-c", *CHECKOUT_COMMAND]
    with run_on_pty(command, {"STINKER_HOME": str(data_directory)}) as program:
        program.wait_for_text("Settings")
        program.send_keys(b"\x1a")
        program.wait_for_text(LEAVE_APPLICATION_MODE)
        assert program.quit_program() == 0


def test_end_of_input_exits_even_when_sighup_is_ignored(run_stinker):
    original_handler = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        with run_stinker("play dice") as program:
            program.wait_for_text("help")
            program.close_terminal()
            assert program.process.wait(30) == -signal.SIGHUP
    finally:
        signal.signal(signal.SIGHUP, original_handler)


@pytest.mark.parametrize(
    ("command", "environment"),
    [
        ("--ascii play dice --name Zoë", {}),
        ("play dice --name Zoë --ascii", {}),
        ("play dice --name Zoë", {"LANG": "C"}),
    ],
    ids=["before", "after", "locale"],
)
def test_ascii_mode_writes_only_ascii_bytes(run_stinker, data_directory, command, environment):
    data_directory.mkdir()
    (data_directory / "settings.json").write_text('{"theme": "é"}', encoding="utf-8")
    with run_stinker(command, **environment) as program:
        program.wait_for_text("Zoe")
        create_text_waiter(program)("Your settings")
        program.send_keys(b"\x1bOP")
        program.wait_for_text("tips again")
        program.resize_terminal(36, 16)
        program.wait_for_text("36x16")
        assert program.quit_program() == 0
    assert program.output.isascii()


def test_dumb_terminal_is_rejected_with_one_error_line(run_stinker):
    with run_stinker("", TERM="dumb") as program:
        program.wait_for_text("TERM is dumb.\r\n")
        assert program.wait_for_exit() == 2
    assert program.output.count(b"\n") == 1


def test_missing_terminal_is_rejected_with_one_error_line():
    result = subprocess.run(
        CHECKOUT_COMMAND, stdin=subprocess.DEVNULL, capture_output=True, check=False
    )
    assert (result.returncode, result.stdout, result.stderr.count(b"\n")) == (2, b"", 1)
    assert b"needs a terminal" in result.stderr
