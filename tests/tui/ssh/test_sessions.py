"""Tests of the requests that an SSH connection may make, and of how its session ends."""

import asyncio
import logging
import sys
import weakref
import webbrowser
from contextlib import AsyncExitStack

import asyncssh
import pytest

from tests.support.ssh import (
    CTRL_Q,
    HOST,
    build_openssh_options,
    connect_openssh,
    connect_ssh,
    open_ssh_connection,
    run_ssh_command,
    wait_until,
)
from tests.tui.ssh.fakes import InputEchoApp


async def test_text_response_sends_output_error_and_exit_status(port):
    client = await run_ssh_command(port, "replays")
    assert (client.raw, client.stderr, client.exit_status) == (b"replays\n", "And an error.\n", 3)


async def test_text_response_uses_crlf_on_a_terminal(port):
    async with connect_ssh(port, command="replays") as client:
        await client.wait_for_exit()
    assert (client.raw, client.stderr) == (b"replays\r\n", "And an error.\r\n")


async def test_app_is_not_run_without_a_terminal(port, connection_handler):
    client = await run_ssh_command(port, None)
    assert (client.raw, client.exit_status, connection_handler.lifecycle_events) == (b"", 2, [])
    assert client.stderr == "This needs a terminal. Run ssh again with -t.\n"


@pytest.mark.parametrize(
    ("env", "utf8"),
    [
        ({}, True),
        ({"LANG": "en_GB.UTF-8"}, True),
        ({"LANG": "C"}, False),
        ({"LANG": "de_DE.utf8", "LC_ALL": "de_DE.ISO-8859-1"}, False),
        ({"LANG": "C", "LC_CTYPE": "UTF-8", "LC_ALL": ""}, True),
        ({b"LANG": b"\xff"}, False),
    ],
)
async def test_client_is_assumed_utf8_unless_its_locale_says_otherwise(
    port, connection_handler, env, utf8
):
    async with connect_ssh(port, command="hello", env=env) as client:
        await client.wait_for_exit()
    assert connection_handler.connections[0].supports_utf8 is utf8


async def test_app_result_is_one_sanitized_line_on_the_restored_terminal(port):
    async with connect_ssh(port) as client:
        await client.wait_for_text("ready")
        client.send_keys(CTRL_Q)
        assert await client.wait_for_exit() == 0
    assert client.is_restored
    assert client.raw.endswith(b"\x1b[?25hBye for now.\r\n")


async def test_app_unmounts_when_its_connection_drops(port, connection_handler):
    async with connect_ssh(port) as client:
        await client.wait_for_text("ready")
        client.abort_connection()
        await wait_until(lambda: connection_handler.lifecycle_events == ["mounted", "unmounted"])


async def test_app_unmounts_when_its_client_disconnects_before_startup(
    port, connection_handler, caplog
):
    caplog.set_level(logging.INFO)
    original_handler = connection_handler.handle_connection

    async def handle_after_disconnect(connection_info):
        await wait_until(lambda: "left" in caplog.text)
        return await original_handler(connection_info)

    connection_handler.handle_connection = handle_after_disconnect
    async with connect_ssh(port) as client:
        client.abort_connection()
    await wait_until(lambda: connection_handler.lifecycle_events == ["mounted", "unmounted"])


async def test_second_concurrent_session_on_a_connection_is_rejected(port, connection_handler):
    async with open_ssh_connection(port) as connection:
        for command in ("one", "two"):
            assert (await connection.run(command)).stdout == f"{command}\n"
        await connection.create_process(term_type="xterm")
        with pytest.raises(asyncssh.ChannelOpenError, match="One session at a time"):
            await connection.create_process(term_type="xterm")
    assert len(connection_handler.connections) == 3


async def test_port_socket_and_tunnel_forwarding_are_rejected(port, tmp_path):
    socket_path = tmp_path / "s"
    async with open_ssh_connection(port) as connection:
        with pytest.raises(asyncssh.ChannelOpenError, match="forwards nothing"):
            await connection.open_connection(HOST, port)
        with pytest.raises(asyncssh.ChannelOpenError, match="forwards nothing"):
            await connection.open_unix_connection(str(socket_path))
        with pytest.raises(asyncssh.ChannelListenError):
            await connection.forward_remote_port(HOST, 0, HOST, port)
        with pytest.raises(asyncssh.ChannelListenError):
            await connection.forward_remote_path(str(socket_path), str(tmp_path / "other"))
        with pytest.raises(asyncssh.ChannelOpenError):
            await connection.open_tun()
    assert not socket_path.exists()


async def test_agent_and_x11_forwarding_are_rejected(port):
    async with connect_ssh(port) as client:
        # asyncssh's public API requires a real agent and X display.
        make_request = client.channel._make_request
        assert not await make_request(b"auth-agent-req@openssh.com")
        assert not await make_request(b"x11-req", b"\0", *[b"\0\0\0\0"] * 3)
        await client.wait_for_text("ready")


async def test_sftp_is_rejected_with_a_message(port, connection_handler):
    sftp = await asyncio.create_subprocess_exec(
        "sftp",
        *build_openssh_options(port),
        f"ada@{HOST}",
        stdin=asyncio.subprocess.DEVNULL,
        stderr=asyncio.subprocess.PIPE,
    )
    _, errors = await sftp.communicate()
    assert b"it has no files to transfer" in errors
    assert sftp.returncode != 0
    assert not connection_handler.connections


async def test_crash_closes_only_that_connection_and_is_logged_without_locals(port, caplog, capfd):
    async with connect_ssh(port, "bob") as bob, connect_ssh(port) as ada:
        await bob.wait_for_text("ready")
        bob.send_keys("!")
        assert await bob.wait_for_exit() == 1
        ada.send_keys("fine")
        await ada.wait_for_text("heard fine")
    assert bob.is_restored
    assert bob.stderr == "Sorry, something went wrong on the server. Connect again to carry on.\r\n"
    assert f"'bob' from {HOST}: the app crashed" in caplog.text
    assert "RuntimeError: a crash with 7 secret letters" in caplog.text
    assert "hunter2" not in caplog.text + bob.raw.decode()
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("method_name", ["compose", "on_mount", "on_unmount"])
async def test_crash_during_startup_or_exit_restores_the_terminal(
    port, connection_handler, caplog, method_name
):
    broken_app_class = type("Broken", (InputEchoApp,), {method_name: lambda self: 1 / 0})
    connection_handler.app_factory = lambda connection_info: broken_app_class(
        connection_handler.lifecycle_events
    )
    async with connect_ssh(port) as client:
        client.send_keys(CTRL_Q)
        assert await client.wait_for_exit() == 1
    assert client.is_restored
    assert "ZeroDivisionError" in caplog.text


async def test_handler_exception_affects_only_that_connection(port, connection_handler, caplog):
    connection_handler.app_factory = lambda connection_info: 1 / 0
    assert (await run_ssh_command(port, None)).stderr.startswith("Sorry")
    assert "ZeroDivisionError" in caplog.text
    assert (await run_ssh_command(port, "next")).raw == b"next\n"


async def test_app_that_does_not_exit_is_cancelled(start_server, connection_handler, monkeypatch):
    class HangingApp(InputEchoApp):
        async def on_key(self):
            self.lifecycle_events.append("stuck")
            await asyncio.Event().wait()

    monkeypatch.setattr("tui.transport.app_runner._EXIT_TIMEOUT_SECONDS", 0.05)
    connection_handler.app_factory = lambda connection_info: HangingApp(
        connection_handler.lifecycle_events
    )
    server = await start_server()
    async with connect_ssh(server.port) as client:
        client.send_keys("x")
        await wait_until(lambda: "stuck" in connection_handler.lifecycle_events)
        await server.stop("Closing.")
        await client.wait_for_exit()
    assert client.is_restored
    assert connection_handler.lifecycle_events[-1] == "unmounted"


async def test_shutdown_restores_every_terminal_and_sends_its_message(
    start_server, connection_handler
):
    server = await start_server()
    async with (
        connect_ssh(server.port) as ada,
        connect_openssh(server.port) as bob,
        open_ssh_connection(server.port) as idle,
    ):
        for client in (ada, bob):
            await client.wait_for_text("ready")
        await server.stop("Back in five minutes.")
        for client in (ada, bob):
            assert await client.wait_for_exit() == 0
            assert client.is_restored
            assert client.exit_message.startswith("Back in five minutes.")
        await idle.wait_closed()
    assert connection_handler.lifecycle_events.count("unmounted") == 2
    with pytest.raises(ConnectionRefusedError):
        await run_ssh_command(server.port, "hello")


async def test_shutdown_message_is_followed_by_the_apps_exit_message(
    start_server, connection_handler
):
    class ExitMessageApp(InputEchoApp):
        def exit(self):
            super().exit("Your seat is kept.")

    connection_handler.app_factory = lambda connection_info: ExitMessageApp(
        connection_handler.lifecycle_events
    )
    server = await start_server()
    async with connect_ssh(server.port) as client:
        await client.wait_for_text("ready")
        await server.stop("Closing.")
        await client.wait_for_exit()
    assert client.exit_message == "Closing. Your seat is kept."


async def test_concurrent_apps_leave_stdio_and_task_factory_unchanged(port, connection_handler):
    def get_process_state():
        return sys.stdout, sys.stderr, asyncio.get_running_loop().get_task_factory()

    before = get_process_state()
    async with connect_ssh(port) as first, connect_ssh(port) as second:
        for client in (first, second):
            await client.wait_for_text("ready")
        assert get_process_state() == before
        for client in (first, second):
            client.send_keys(CTRL_Q)
            await client.wait_for_exit()
    assert get_process_state() == before


async def test_callback_posted_to_another_app_draws_only_on_that_app(port, connection_handler):
    class ForwardingApp(InputEchoApp):
        def on_key(self, event):
            event.prevent_default()
            connection_handler.apps[1].call_later(connection_handler.apps[1].report_active_app)

        def report_active_app(self):
            self.record_input(
                "in my own app" if self.status_widget.app is self else "in the wrong app"
            )

    connection_handler.app_factory = lambda connection_info: ForwardingApp(
        connection_handler.lifecycle_events
    )
    async with connect_ssh(port) as first, connect_ssh(port) as second:
        await second.wait_for_text("ready")
        first.send_keys("x")
        await second.wait_for_text("heard in my own app")
        assert b"heard" not in first.raw


async def test_app_cannot_save_a_file_or_open_a_browser_on_the_server(
    port, connection_handler, tmp_path, monkeypatch
):
    class SideEffectApp(InputEchoApp):
        def key_x(self):
            self.open_url("https://example.invalid/")
            self.deliver_screenshot(path=str(tmp_path))

    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    connection_handler.app_factory = lambda connection_info: SideEffectApp(
        connection_handler.lifecycle_events
    )
    async with connect_ssh(port) as client:
        # An enabled command palette would open on Ctrl+P and consume "xy".
        client.send_keys("\x10xy")
        await client.wait_for_text("xy")
    assert (opened, list(tmp_path.glob("*.svg"))) == ([], [])


async def test_closed_apps_are_garbage_collected(start_server, connection_handler, monkeypatch):
    # Poll after the apps' reference cycles are broken.
    monkeypatch.setattr("tui.transport.gc_scheduler._POLL_INTERVAL_SECONDS", 0.6)
    port = (await start_server()).port
    async with AsyncExitStack() as stack:
        clients = [await stack.enter_async_context(connect_ssh(port)) for _ in range(3)]
        for client in clients:
            client.send_keys("\x1b[A\x1b[97u")
            await client.wait_for_text("heard <up>a")
        styles_cache_reference = weakref.ref(connection_handler.apps[0].screen._styles_cache)
        clients[0].send_keys(CTRL_Q)
        clients[1].abort_connection()
        clients[2].send_keys("\x1b")
        clients[2].resize_terminal(90, 30)
        clients[2].channel.close()
        await wait_until(lambda: connection_handler.lifecycle_events.count("unmounted") == 3)
        await wait_until(lambda: not connection_handler.apps)
    assert styles_cache_reference() is None
