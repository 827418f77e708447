"""Tests of parsing hand-written authorized_keys files."""

import asyncssh
import pytest

from tests.support.ssh import connect_openssh, generate_key, run_ssh_command, write_key_file
from tui.transport.protocol import ServerStartError

PUTTY_PRIVATE_KEY = (
    "PuTTY-User-Key-File-3: ssh-ed25519\nEncryption: none\nPrivate-Lines: 1\nAAAAsecret\n"
    "Private-MAC: 00\n"
)


def format_public_key(key):
    return key.export_public_key().decode()


@pytest.mark.parametrize(
    ("format_entry", "expected_warning"),
    [
        (lambda key: 'expiry-time="soon" ' + format_public_key(key), "expiry-time"),
        (lambda key: 'from="192.0.2.1/99" ' + format_public_key(key), "192.0.2.1/99"),
        (lambda key: 'form="192.0.2.1" ' + format_public_key(key), "no option form"),
        (lambda key: "cert-authority " + format_public_key(key), "certificates"),
        (lambda key: format_public_key(key)[:40] + "\n", "not a public key"),
        (lambda key: key.export_private_key().decode(), "private key"),
        (lambda key: PUTTY_PRIVATE_KEY, "private key"),
        (lambda key: "---- BEGIN SSH2 PUBLIC KEY ----\n", "not a public key"),
    ],
)
@pytest.mark.parametrize("while_running", [False, True])
async def test_invalid_entry_is_logged_once_and_other_entries_still_work(
    start_server, tmp_path, caplog, format_entry, expected_warning, while_running
):
    authorized_key, other, authorized_keys_path = (
        generate_key(),
        generate_key(),
        tmp_path / "invited",
    )
    text = f"# friends\n{format_entry(other)}{format_public_key(authorized_key)}"
    authorized_keys_path.write_text(format_public_key(authorized_key) if while_running else text)
    port = (await start_server(authorized_keys_path)).port
    authorized_keys_path.write_text(text)
    assert (await run_ssh_command(port, "hello", key=authorized_key)).raw == b"hello\n"
    with pytest.raises(asyncssh.PermissionDenied):
        await run_ssh_command(port, "hello", key=other)
    (warning,) = caplog.messages
    assert warning.startswith(f"{authorized_keys_path}: line 2 ")
    assert expected_warning in warning
    assert "secret" not in warning


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
async def test_public_key_in_putty_format_is_authorized(start_server, tmp_path, caplog, encoding):
    authorized_key, authorized_keys_path = generate_key(), tmp_path / "invited"
    authorized_key.set_comment("eddsa-key-20240101")
    text = format_public_key(generate_key()) + authorized_key.export_public_key("rfc4716").decode()
    authorized_keys_path.write_text(text, encoding, newline="\r\n")
    port = (await start_server(authorized_keys_path)).port
    async with connect_openssh(
        port, key_file=write_key_file(tmp_path / "id", authorized_key), command="hi"
    ) as client:
        assert await client.wait_for_exit() == 3
    assert not caplog.messages


async def test_file_with_no_usable_key_fails_startup_with_the_line_number(start_server, tmp_path):
    (authorized_keys_path := tmp_path / "invited").write_text(
        "\ncert-authority " + format_public_key(generate_key())
    )
    with pytest.raises(ServerStartError, match=r"line 2 .*certificates"):
        await start_server(authorized_keys_path)
