"""Runs the real program as a subprocess on a pseudo-terminal."""

import os
import select
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.support.polling import poll_until_timeout

pty = pytest.importorskip("pty")
termios = pytest.importorskip("termios")

TIMEOUT_SECONDS = 90  # only a failing test waits this long
CHECKOUT_COMMAND = [sys.executable, "-c", "import sys, tui.cli; sys.exit(tui.cli.main())"]
CTRL_Q = b"\x11"


class PtyProcess:
    def __init__(self, process, master_fd):
        self.process, self._master_fd = process, master_fd
        self.output = b""

    def send_keys(self, keys):
        os.write(self._master_fd, keys)

    def wait_until(self, condition, pressing=b"", idle_seconds=0.05):
        """Read output until `condition()` is true, sending `pressing` after each `idle_seconds` of
        silence.
        """
        for _ in poll_until_timeout(condition, TIMEOUT_SECONDS, lambda: self.output[-2000:]):
            with suppress(OSError):  # the terminal closes as the program exits
                if select.select([self._master_fd], [], [], idle_seconds)[0]:
                    self.output += os.read(self._master_fd, 65536)
                elif pressing:
                    self.send_keys(pressing)

    def wait_for_text(self, text):
        self.wait_until(lambda: text.encode() in self.output)

    @property
    def terminal_attributes(self):
        return termios.tcgetattr(self._master_fd)

    def resize_terminal(self, columns, rows):
        termios.tcsetwinsize(self._master_fd, (rows, columns))
        self.process.send_signal(signal.SIGWINCH)

    def close_terminal(self):
        """Close the terminal.

        It is not the controlling terminal of the process, so no SIGHUP is sent.
        """
        with Path(os.devnull).open() as null_file:
            os.dup2(null_file.fileno(), self._master_fd)

    def wait_for_exit(self):
        """Wait for the process to exit, and return its exit status."""
        self.wait_until(lambda: self.process.poll() is not None)
        return self.process.returncode

    def quit_program(self):
        """Press Ctrl+Q until the process exits, and return its exit status."""
        self.wait_until(lambda: self.process.poll() is not None, pressing=CTRL_Q)
        return self.process.returncode


@contextmanager
def run_on_pty(command, environment, cwd=None):
    """Run `command` on an 80x24 pseudo-terminal, and yield a `PtyProcess`, which is killed
    afterwards.
    """
    master_fd, slave_fd = pty.openpty()
    termios.tcsetwinsize(slave_fd, (24, 80))
    environment = {"TERM": "xterm-256color", "LANG": "C.UTF-8", **environment}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), slave_fd)
    process = subprocess.Popen(command, cwd=cwd, env=environment, **streams)
    os.close(slave_fd)
    try:
        yield PtyProcess(process, master_fd)
    finally:
        process.kill()
        process.wait()
        os.close(master_fd)


def has_finished_replay(directory):
    """Return whether any replay under `directory` records the end of its game."""
    return any(b"game_ended" in file.read_bytes() for file in directory.rglob("*.jsonl"))
