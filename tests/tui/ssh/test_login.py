"""Tests of logging in with OpenSSH: concurrently, slowly, or with an unusual user name."""

import asyncio
import os
from contextlib import AsyncExitStack

import pytest

from tests.support.ssh import (
    HOST,
    build_openssh_options,
    connect_openssh,
    generate_key,
    run_openssh,
    write_key_file,
)


async def test_fifty_concurrent_logins_all_succeed(port):
    results = await asyncio.gather(*(run_openssh(port, "hello") for _ in range(50)))
    assert [status for status, _ in results] == [3] * 50


async def test_unauthenticated_connections_do_not_block_logins(port):
    async with AsyncExitStack() as stack:
        for _ in range(110):
            reader, writer = await asyncio.open_connection(HOST, port)
            stack.callback(writer.close)
            assert (await reader.readline()).startswith(b"SSH-2.0")
        assert "hello" in (await run_openssh(port, "hello"))[1]


@pytest.mark.slow
async def test_login_timeout_allows_a_slow_host_key_confirmation(port, tmp_path):
    (askpass_script := tmp_path / "ask").write_text("#!/bin/sh\nsleep 36\necho yes\n")
    askpass_script.chmod(0o700)
    process = await asyncio.create_subprocess_exec(
        *("ssh", "-oStrictHostKeyChecking=ask", *build_openssh_options(port), HOST, "hello"),
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        env={
            "PATH": os.environ["PATH"],
            "SSH_ASKPASS": str(askpass_script),
            "SSH_ASKPASS_REQUIRE": "force",
        },
    )
    assert (await process.communicate())[0] == b"hello\n"


@pytest.mark.parametrize(
    ("login_name", "expected_name"),
    [
        ("ada🦨", "ada🦨"),
        ("שלום1", "שלום1"),
        ("a\u200eb", "a\u200eb"),
        ("100%41", "100%41"),
        (b"Andr\xe9", "Andr\ufffd"),
        ("x" * 2000, "x" * 256),
    ],
    ids=["emoji", "hebrew", "invisible", "percent", "latin-1", "long"],
)
async def test_any_user_name_authenticates_with_its_key(
    port, connection_handler, tmp_path, login_name, expected_name
):
    key = generate_key()
    async with connect_openssh(
        port, login_name, write_key_file(tmp_path / "id", key), "hello"
    ) as client:
        assert await client.wait_for_exit() == 3
    assert [
        (connection_info.login_name, connection_info.key_fingerprint)
        for connection_info in connection_handler.connections
    ] == [(expected_name, key.get_fingerprint())]
