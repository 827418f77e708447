"""Tests of connecting a shared screen over SSH and the web."""

from tests.support.server import run_web_test_server
from tests.support.ssh import wait_until


async def test_ssh_or_web_shared_screen_has_no_user_and_no_idle_timeout():
    async with run_web_test_server(idle_timeout_seconds=0.5) as server:
        ada = await server.connect_ssh("ada", "play dice --humans 2 --table ABCD")
        await wait_until(lambda: "ABCD" in server.room_service.rooms)
        screens = (
            await server.connect_ssh("ada", "screen abcd"),
            await server.connect_web("x", "/screen/ABCD"),
        )
        await wait_until(lambda: len(server.room.shared_screens) == 2)
        later = await server.connect_ssh("eve", "watch ABCD")
        for client in (ada, later):
            await client.wait_for_exit()
            assert "pressed no key" in client.exit_message
        assert not any(screen.is_closed for screen in screens)
        assert (await server.run_ssh_command("ada", "screen ABCD")).exit_status == 2
        wrong = await server.connect_web("x", "/screen/WXYZ")
        assert "no table" in await wrong.wait_for_goodbye()
        server.clock.advance_time(3600)
        assert "Everyone has left" in await screens[1].wait_for_goodbye()
        assert await screens[0].wait_for_exit() == 0
