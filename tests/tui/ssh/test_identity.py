"""Tests of client identification, authorized keys and the host key."""

import logging
import stat

import asyncssh
import pytest

from tests.support.ssh import (
    HOST,
    connect_openssh,
    connect_ssh,
    generate_key,
    run_ssh_command,
    run_ssh_server,
    wait_until,
    write_key_file,
)
from tui.transport.protocol import ConnectionInfo, ServerStartError


async def test_authenticated_key_is_identified_by_its_fingerprint(port, connection_handler):
    key = generate_key()
    await run_ssh_command(port, "hello there", "bob", key)
    assert connection_handler.connections == [
        ConnectionInfo(key.get_fingerprint(), "bob", HOST, "hello there", False)
    ]


async def test_client_without_a_key_connects_as_a_guest(port, connection_handler):
    async with connect_ssh(port) as client:
        await client.wait_for_text("ready")
    assert connection_handler.connections == [ConnectionInfo(None, "ada", HOST)]


async def test_openssh_connects_without_a_prompt_with_or_without_a_key(
    port, connection_handler, tmp_path
):
    key = generate_key()
    for file in (None, write_key_file(tmp_path / "id", key)):
        async with connect_openssh(port, key_file=file) as client:
            await client.wait_for_text("size 80x24")
            client.send_keys("hi\x11")
            assert await client.wait_for_exit() == 0
            assert client.is_restored
    assert [
        connection_info.key_fingerprint for connection_info in connection_handler.connections
    ] == [None, key.get_fingerprint()]


async def test_public_key_without_its_private_key_connects_as_a_guest(
    port, connection_handler, tmp_path
):
    public = tmp_path / "someone.pub"
    public.touch(mode=0o600)
    generate_key().write_public_key(public)
    async with connect_openssh(port, key_file=public, command="hello", options=["-v"]) as client:
        await client.wait_for_exit()
    assert b"Server accepts key" in client.raw
    assert [
        connection_info.key_fingerprint for connection_info in connection_handler.connections
    ] == [None]


async def test_authorized_keys_admits_only_listed_keys(start_server, tmp_path):
    authorized_key, authorized_keys_path = generate_key(), tmp_path / "invited"
    authorized_keys_path.write_bytes(b"# friends\n" + authorized_key.export_public_key())
    port = (await start_server(authorized_keys_path)).port
    assert (await run_ssh_command(port, "hello", key=authorized_key)).raw == b"hello\n"
    for key in (generate_key(), None):
        with pytest.raises(asyncssh.PermissionDenied):
            await run_ssh_command(port, "hello", key=key)


async def test_unauthorized_client_is_shown_the_rejection_once(start_server, tmp_path):
    (authorized_keys_path := tmp_path / "invited").write_bytes(generate_key().export_public_key())
    async with connect_openssh((await start_server(authorized_keys_path)).port) as client:
        assert await client.wait_for_exit() == 255
    assert client.raw.count(b"by invitation") == 1


async def test_authorized_keys_is_reloaded_and_fails_closed(start_server, tmp_path):
    first, second, authorized_keys_path = generate_key(), generate_key(), tmp_path / "invited"
    authorized_keys_path.write_bytes(first.export_public_key())
    port = (await start_server(authorized_keys_path)).port
    authorized_keys_path.write_bytes(second.export_public_key())
    assert (await run_ssh_command(port, "hello", key=second)).raw == b"hello\n"
    with pytest.raises(asyncssh.PermissionDenied):
        await run_ssh_command(port, "hello", key=first)
    authorized_keys_path.unlink()
    with pytest.raises(asyncssh.PermissionDenied):
        await run_ssh_command(port, "hello", key=second)


async def test_expired_authorized_key_is_rejected(start_server, tmp_path):
    expired, current, authorized_keys_path = generate_key(), generate_key(), tmp_path / "invited"
    authorized_keys_path.write_bytes(
        b'expiry-time="20200101" %s' % expired.export_public_key()
        + b'expiry-time="29990101" %s' % current.export_public_key()
    )
    port = (await start_server(authorized_keys_path)).port
    assert (await run_ssh_command(port, "hello", key=current)).raw == b"hello\n"
    with pytest.raises(asyncssh.PermissionDenied):
        await run_ssh_command(port, "hello", key=expired)


@pytest.mark.parametrize("content", [None, b"", b"not a key\n", b"\xff\xfe\x00"])
async def test_unusable_authorized_keys_file_fails_startup(start_server, tmp_path, content):
    if content is not None:
        (tmp_path / "invited").write_bytes(content)
    with pytest.raises(ServerStartError, match=r"invited: [^\n]+$"):
        await start_server(tmp_path / "invited")


async def test_host_key_is_created_once_with_owner_only_permissions(start_server, tmp_path):
    first, second = await start_server(), await start_server()
    (path,) = tmp_path.glob("*host_key*")
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    async with connect_ssh(second.port, command="hello") as client:
        presented_key = client.connection.get_server_host_key()
    assert presented_key.get_algorithm() == "ssh-ed25519"
    assert first.fingerprint == second.fingerprint == presented_key.get_fingerprint()
    await second.stop("")


@pytest.mark.parametrize("truncated_length", [0, 40, 200])
async def test_corrupt_host_key_fails_startup_and_is_not_modified(
    start_server, tmp_path, truncated_length
):
    damaged = generate_key().export_private_key()[:truncated_length]
    (tmp_path / "host_key").write_bytes(damaged)
    with pytest.raises(ServerStartError, match="host key is damaged"):
        await start_server()
    assert (tmp_path / "host_key").read_bytes() == damaged


async def test_unavailable_port_fails_startup_with_its_cause(port, connection_handler, tmp_path):
    for requested_port, cause in ((port, "Address already in use"), (70_000, "0-65535")):
        with pytest.raises(
            ServerStartError, match=f"Cannot listen on {HOST} port {requested_port}: .*{cause}"
        ):
            await run_ssh_server(connection_handler, tmp_path, port=requested_port).__aenter__()


async def test_connect_and_disconnect_each_log_one_sanitized_line(port, caplog):
    caplog.set_level(logging.INFO)
    await run_ssh_command(port, "forged\nline \x1b[2J", user="a  b" + "c" * 500)
    await wait_until(lambda: len(caplog.messages) == 2)
    name = "a b" + "c" * 37
    assert caplog.messages == [
        f"'{name}' from {HOST}: came in as a guest",
        f"'{name}' from {HOST}: left",
    ]
