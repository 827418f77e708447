"""SSH clients for tests, each with an emulated terminal screen."""

import asyncio
import os
import re
import shutil
import struct
import sys
from contextlib import asynccontextmanager, suppress

import asyncssh
import pyte
import pytest

from tests.support.polling import poll_until_timeout
from tui.connection_limits import ConnectionLimiter
from tui.ssh.server import SshServer
from tui.transport.protocol import ServerLimits

HOST = "127.0.0.1"
TIMEOUT_SECONDS = 20  # only a failing test waits this long

ENTER, ESCAPE, BACKSPACE, TAB = "\r", "\x1b", "\x7f", "\t"
UP, DOWN, RIGHT, LEFT = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D"
F1, F2, CTRL_C, CTRL_Q = "\x1bOP", "\x1bOQ", "\x03", "\x11"


def generate_key():
    return asyncssh.generate_private_key("ssh-ed25519")


async def wait_until(condition, describe=lambda: "a condition"):
    """Poll `condition` until it returns a truthy value, and return that value.

    Fails after `TIMEOUT_SECONDS`, with the result of `describe()` in the message.
    """
    result = None

    def check_condition():
        nonlocal result
        result = condition()
        return result

    for _ in poll_until_timeout(
        check_condition, TIMEOUT_SECONDS, lambda: f"timed out waiting for {describe()}"
    ):
        await asyncio.sleep(0.005)
    return result


@asynccontextmanager
async def run_ssh_server(handler, directory, limits=None, authorized_keys=None, port=0):
    """Run an `SshServer` for `handler` on a loopback port, with its host key in `directory`."""
    limits = limits or ServerLimits()
    limiter = ConnectionLimiter(limits, asyncio.get_running_loop())
    server = SshServer(handler, directory / "host_key", limits, limiter, authorized_keys)
    await server.start(HOST, port)
    try:
        yield server
    finally:
        await server.stop("The test is over.")


class TerminalClient:
    """Base class that holds a server's output: `raw` as it was sent, and `text` as it is
    displayed.
    """

    def __init__(self, size):
        self.raw = bytearray()
        self.exit_status = None
        self.is_closed = False
        self._screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self._screen)
        self._emulated_byte_count = 0
        self._lines = []

    @property
    def screen(self):
        """The pyte screen. Emulation is slow, so pending output is only processed on access."""
        if self._emulated_byte_count < len(self.raw):
            self._stream.feed(bytes(self.raw[self._emulated_byte_count :]))
            self._emulated_byte_count = len(self.raw)
        return self._screen

    @property
    def lines(self):
        screen = self.screen
        if screen.dirty:
            screen.dirty.clear()
            rows, columns = range(screen.lines), range(screen.columns)
            self._lines = ["".join(screen.buffer[y][x].data for x in columns) for y in rows]
        return self._lines

    @property
    def text(self):
        return "".join(line.rstrip() + "\n" for line in self.lines)

    @property
    def is_restored(self):
        """Whether the app has left the alternate screen and shown the cursor again."""
        return all(
            self.raw.rfind(after) > self.raw.rfind(before) >= 0
            for before, after in ((b"?1049h", b"?1049l"), (b"?25l", b"?25h"))
        )

    @property
    def exit_message(self):
        """The output after the terminal was restored, or all output if no app ran."""
        return self.raw.rpartition(b"\x1b[?25h")[2].decode().strip()

    async def wait_for_text(self, expected):
        """Wait until the screen contains `expected`, a string or compiled pattern, and return the
        match.
        """
        pattern = re.compile(re.escape(expected)) if isinstance(expected, str) else expected
        return await wait_until(
            lambda: pattern.search(self.text), lambda: f"{expected!r} in\n{self.text}"
        )

    async def wait_for_text_gone(self, text):
        await wait_until(
            lambda: text not in self.text, lambda: f"{text!r} to disappear from\n{self.text}"
        )

    async def wait_for_exit(self):
        """Wait for the server to close the connection, and return the exit status."""
        await wait_until(lambda: self.is_closed, lambda: f"disconnection at\n{self.text}")
        return self.exit_status

    def click_text(self, text):
        """Send a mouse click at the first occurrence of `text` on the screen."""
        y, line = next((y, line) for y, line in enumerate(self.lines, 1) if text in line)
        x = line.index(text) + 1
        self.send_keys(f"\x1b[<0;{x};{y}M\x1b[<0;{x};{y}m")

    def send_keys(self, keys):
        self._write_input(keys.encode() if isinstance(keys, str) else keys)


class AsyncSshClient(TerminalClient, asyncssh.SSHClientSession):
    """An asyncssh client. Standard error is collected separately, in `stderr`."""

    def __init__(self, connection, size):
        super().__init__(size)
        self.connection = connection
        self.stderr = ""

    def connection_made(self, channel):
        self.channel = channel

    def data_received(self, data, datatype):
        if datatype:
            self.stderr += data.decode()
        else:
            self.raw += data

    def exit_status_received(self, status):
        self.exit_status = status

    def connection_lost(self, error):
        self.is_closed = True

    def resize_terminal(self, columns, rows):
        self.screen.resize(*_clamp_screen_size((columns, rows))[::-1])
        self.channel.change_terminal_size(columns, rows)

    def abort_connection(self):
        """Close the connection without an SSH disconnect message."""
        self.connection.abort()

    def _write_input(self, data):
        self.channel.write(data)


def _clamp_screen_size(size):
    """Return the (columns, rows) to emulate for `size`: at most 400x150, with 80x24 replacing
    zeros.
    """
    return min(size[0] or 80, 400), min(size[1] or 24, 150)


def open_ssh_connection(port, user="ada", key=None, **options):
    """Open a connection with no session, ignoring this machine's SSH configuration, keys
    and agent.
    """
    return asyncssh.connect(
        HOST,
        port,
        username=user,
        client_keys=[key] if key else None,
        password="",  # makes asyncssh try keyboard-interactive, as ssh does
        known_hosts=None,
        agent_path=None,
        config=None,
        gss_host=None,
        x509_trusted_certs=None,
        **options,
    )


@asynccontextmanager
async def connect_ssh(
    port, user="ada", key=None, command=None, size=(80, 24), term="xterm-256color", **options
):
    """Open a session and yield its `AsyncSshClient`.

    `term=None` requests no terminal. `options`, such as `env`, are passed to `create_session`.
    """
    async with open_ssh_connection(port, user, key) as connection:
        client = AsyncSshClient(connection, _clamp_screen_size(size))
        await connection.create_session(
            lambda: client, command, term_type=term, term_size=size, encoding=None, **options
        )
        yield client


async def run_ssh_command(port, command, user="ada", key=None):
    """Run `command` without a terminal, and return the exited client: see `raw`, `stderr` and
    `exit_status`.
    """
    async with connect_ssh(port, user, key, command, term=None) as client:
        await client.wait_for_exit()
        return client


def build_openssh_options(port, key_file=None):
    """Return options that make ssh, sftp and scp ignore this machine's configuration, keys and
    known hosts.

    Skips the test if OpenSSH is unavailable.
    """
    if not shutil.which("ssh") or sys.platform == "win32":
        pytest.skip("needs the OpenSSH client (ssh) and a pseudo-terminal")
    settings = {
        "Port": port,
        "IdentityAgent": "none",
        "IdentitiesOnly": "yes",
        "IdentityFile": key_file or "none",
        "UserKnownHostsFile": os.devnull,
        "GlobalKnownHostsFile": os.devnull,
        "StrictHostKeyChecking": "no",
        "LogLevel": "INFO",
    }
    return ["-F", os.devnull, *(f"-o{name}={value}" for name, value in settings.items())]


async def run_openssh(port, command, user="ada"):
    """Run `command` with OpenSSH and no terminal.

    Return the exit status and the combined output.
    """
    process = await asyncio.create_subprocess_exec(
        *("ssh", *build_openssh_options(port), "-l", user, HOST, command),
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    output, _ = await process.communicate()
    return process.returncode, output.decode()


def write_key_file(path, key):
    """Write the private `key` to `path` with mode 0600, and return `path`."""
    path.touch(mode=0o600)
    key.write_private_key(path)
    return path


class OpenSshClient(TerminalClient):
    """The OpenSSH client, running on a pseudo-terminal."""

    def __init__(self, master_fd, size):
        super().__init__(size)
        self._master_fd = master_fd
        self.process = None

    def read_output(self):
        """Append the available output to `raw`, or set `is_closed` at end of file."""
        try:
            data = os.read(self._master_fd, 1 << 16)
        except OSError:  # Linux raises EIO once the slave side has closed
            data = b""
        self.raw += data
        if not data:
            asyncio.get_running_loop().remove_reader(self._master_fd)
            self.is_closed = True

    async def wait_for_exit(self):
        await super().wait_for_exit()
        return await self.process.wait()

    def _write_input(self, data):
        os.write(self._master_fd, data)


@asynccontextmanager
async def connect_openssh(
    port,
    user="ada",
    key_file=None,
    command=None,
    size=(80, 24),
    options=(),
    term="xterm-256color",
):
    """Run OpenSSH on a pseudo-terminal, and yield its client.

    `command` is one argument or a list.
    """
    arguments = [*build_openssh_options(port, key_file), *options, "-t", "-l", user, HOST]
    import fcntl
    import termios

    master_fd, slave_fd = os.openpty()
    fcntl.ioctl(slave_fd, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
    client = OpenSshClient(master_fd, size)
    client.process = await asyncio.create_subprocess_exec(
        "ssh",
        *arguments,
        *([command] if isinstance(command, str) else command or []),
        stdin=slave_fd,
        stdout=slave_fd,
        stderr=slave_fd,
        env={"PATH": os.environ["PATH"], "TERM": term},
        start_new_session=True,
    )
    os.close(slave_fd)
    asyncio.get_running_loop().add_reader(master_fd, client.read_output)
    try:
        yield client
    finally:
        with suppress(ProcessLookupError):
            client.process.kill()
        await client.process.wait()
        asyncio.get_running_loop().remove_reader(master_fd)
        os.close(master_fd)
