"""Tests of access to a game's page, share links, and users' joke books."""

import gzip
import json
import logging
from urllib.parse import urlsplit

import pytest

from engine.errors import Illegal
from replays.jokes import create_joke
from replays.rounds import list_public_rounds
from tests.support.server import (
    connect_user,
    create_room_with_players,
    get_user_key,
    join_room,
    open_room_service,
    play_until,
    run_remote_app,
    run_web_test_server,
)
from tests.support.ssh import HOST
from tests.support.web import send_http_request
from tui.controllers.daily.calendar import build_daily_json, get_today
from tui.rooms import content_moderation, moderation
from tui.rooms.codes import MAX_FAILED_ATTEMPTS
from tui.rooms.host_commands import HostCommands
from tui.rooms.page_tokens import PAGE_TOKEN_LIFETIME_SECONDS
from tui.rooms.sharing import UserSharing
from tui.server.page_handler import PageHandler
from tui.server.ssh_handler import SshHandler
from tui.storage.jokes import JokeRepository
from tui.transport.protocol import ConnectionInfo


def start_test_game(room_service, private=True, **options):
    """Start a game for Ada, Bo and Cy with Dee as a spectator.

    Return the room, Ada, Dee and the table.
    """
    room, ada, *_ = create_room_with_players(
        room_service, "words", "Ada", "Bo", "Cy", private=private, **options
    )
    room.start_game()
    return room, ada, join_room(room_service, room, "Dee"), room.game.table


def play_test_game(room_service, private=True):
    """Play a game to its end.

    Return its ID and the `UserSharing` of Ada (player) and Dee (spectator).
    """
    _, ada, dee, table = start_test_game(room_service, private)
    play_until(table, room_service.clock)
    return (
        table.header.id,
        create_user_sharing(room_service, ada),
        create_user_sharing(room_service, dee),
    )


def create_user_sharing(room_service, client_session):
    return UserSharing(room_service, client_session.user, client_session.address)


async def send_command(room_service, name, command):
    """Run `command` through the SSH handler as the user `name`, or as a guest if it is None."""
    key = name and f"key of {name}"
    return await SshHandler(room_service).handle_connection(
        ConnectionInfo(key, "", HOST, command, has_terminal=False)
    )


async def fetch_url(server, url, **headers):
    return await send_http_request(server.web_port, urlsplit(url).path, **headers)


async def test_private_game_is_exported_only_to_participants_after_restart():
    with open_room_service() as room_service:
        room, ada, _, table = start_test_game(room_service)
        code = join_room(room_service, room, "Eve", guest=True).user.guest_code
        HostCommands(room, ada).ban_user(join_room(room_service, room, "Rex").user.id, "Rex")
        game = table.header.id
        # The game is not over yet.
        assert (await send_command(room_service, "Ada", f"export {game}")).exit_status == 1
        play_until(table, room_service.clock)
        join_room(room_service, room, "Late")
    with open_room_service() as room_service:
        for command in (f"export {game}", f"export {game} --format HTML", f"replay {game}"):
            for name, code_option in (("Ada", ""), ("Dee", ""), (None, f" --code {code}")):
                assert (
                    b"Ada" in (await send_command(room_service, name, command + code_option)).output
                )
            for name in ("Rex", "Late", "Stranger", None):
                reply = await send_command(room_service, name, command)
                assert (reply.exit_status, reply.output) == (1, b"")
        assert (await send_command(room_service, "Dee", "replays")).output.endswith(b"(watched)\n")
        assert (await send_command(room_service, "Bo", "export --round 1")).output.startswith(
            b"Round 1 of 1: "
        )
        assert (await send_command(room_service, "Bo", "export --round 2")).exit_status == 2
        assert "no web door" in (await send_command(room_service, "Bo", "link")).error


async def test_share_link_is_managed_by_players_and_revoked_by_the_operator(caplog):
    caplog.set_level(logging.INFO)
    async with run_web_test_server() as server:
        room_service = server.room_service
        game, ada, dee = play_test_game(room_service)
        assert (await fetch_url(server, f"/game/{game}"))[0] == 404
        assert "Only its players" in (await send_command(room_service, "Dee", f"link {game}")).error
        link = (await send_command(room_service, "Bo", "link")).output.decode().strip()
        assert (
            (await ada.fetch_share_options(game)).share_url,
            (await dee.fetch_share_options(game)).share_url,
        ) == (link, "")

        status, headers, body = await fetch_url(server, link, Accept_Encoding="gzip")
        exported = await send_command(room_service, "Ada", "export --format html")
        assert (status, gzip.decompress(body)) == (200, exported.output)
        assert headers["Content-Security-Policy"].startswith("default-src 'none'; style-src 'sha")
        assert (headers["Referrer-Policy"], headers["Cache-Control"]) == ("no-referrer", "no-store")
        assert (await fetch_url(server, link, Host="other.example"))[0] == 421
        assert link[-32:] not in caplog.text

        assert (await send_command(room_service, "Dee", f"link {game} --withdraw")).exit_status == 1
        await send_command(room_service, "Cy", f"link {game} --withdraw")
        assert (await fetch_url(server, link))[0] == 404
        assert (second := await ada.create_share_link(game)) != link
        spectator_page_url = (await dee.fetch_share_options(game)).page_url
        moderation.hide_game(room_service, game)
        assert [(await fetch_url(server, url))[0] for url in (second, spectator_page_url)] == [
            404,
            404,
        ]
        with pytest.raises(Illegal, match="hidden"):
            await ada.create_share_link(game)
        assert (await fetch_url(server, (await ada.fetch_share_options(game)).page_url))[0] == 200


async def test_page_token_is_bound_to_an_address_expires_and_respects_bans():
    with open_room_service() as room_service:
        room_service.web_url, pages = "http://example", PageHandler(room_service)
        game, ada, dee = play_test_game(room_service)
        secret = (await dee.fetch_share_options(game)).page_url[-32:]
        assert await pages.find_page("page", secret, HOST)
        assert not await pages.find_page("page", secret, "192.0.2.1")
        moderation.ban_user(room_service, "Dee", None)
        with pytest.raises(Illegal, match="banned"):
            await pages.find_page("page", secret, HOST)
        secret = (await ada.fetch_share_options(game)).page_url[-32:]
        room_service.clock.advance_time(PAGE_TOKEN_LIFETIME_SECONDS)
        assert not await pages.find_page("page", secret, HOST)


async def test_public_game_page_is_denied_only_to_banned_or_guessing_clients():
    with open_room_service() as room_service:
        game, _, _ = play_test_game(room_service, private=False)
        pages = PageHandler(room_service)
        connect_user(room_service, "Rex", guest=True, address="192.0.2.1")
        moderation.ban_user(room_service, "Rex", None)
        with pytest.raises(Illegal, match="banned"):
            await pages.find_page("game", game, "192.0.2.1")
        for _ in range(MAX_FAILED_ATTEMPTS):
            assert not await pages.find_page("shared", "0" * 32, "192.0.2.2")
        with pytest.raises(Illegal, match="Too many"):
            await pages.find_page("game", game, "192.0.2.2")
        assert await pages.find_page("game", game, "192.0.2.3")


async def test_invitation_only_server_requires_a_link_for_a_public_game(tmp_path):
    (keys := tmp_path / "keys").write_bytes(get_user_key("Ada").export_public_key())
    async with run_web_test_server(authorized_keys=keys) as server:
        game, ada, _ = play_test_game(server.room_service, private=False)
        assert (await fetch_url(server, f"/game/{game}"))[0] == 404
        assert (await fetch_url(server, await ada.create_share_link(game)))[0] == 200


async def test_page_request_counts_against_connection_limits():
    async with run_web_test_server(max_connections=1) as server:
        game, _, _ = play_test_game(server.room_service, private=False)
        assert [(await fetch_url(server, f"/game/{game}"))[0] for _ in range(2)] == [200, 200]
        await (await server.connect_web("Eve")).wait_for_page_state("buttons", "help")
        assert (await fetch_url(server, f"/game/{game}"))[0] == 429


async def test_joke_book_persists_and_reflects_hiding_and_renames():
    with open_room_service() as room_service:
        room, _, dee, table = start_test_game(room_service)
        play_until(table, room_service.clock)
        (round_summary,) = list_public_rounds(table.game.build_view(table.state, None))
        first, second = (
            create_joke(table.header.id, table.header.started_at, round_summary, n) for n in (0, 1)
        )
        book = JokeRepository(room_service.accounts, dee.user)
        assert [book.toggle_joke(first), book.toggle_joke(second)] == [True, True]
        content_moderation.hide_room_content(
            room,
            next(
                item
                for item in content_moderation.list_hideable_content(room)
                if item.source.answer_index == 0
            ),
        )
        with pytest.raises(Illegal, match="hidden"):
            book.toggle_joke(first)
    with open_room_service() as room_service:
        book = JokeRepository(room_service.accounts, connect_user(room_service, "Dee").user)
        assert book.list_jokes() == [second]
        assert (
            JokeRepository(
                room_service.accounts, connect_user(room_service, "Ada").user
            ).list_jokes()
            == []
        )
        await moderation.rename_user(room_service, second.author.upper(), "Newt")
        assert [joke.author for joke in book.list_jokes()] == ["Newt"]
        moderation.hide_game(room_service, second.game)
        assert book.list_jokes() == []


async def test_new_card_closes_starring_and_game_over_offers_a_share_link():
    with open_room_service() as room_service:
        room_service.web_url = "http://example"
        _, ada, _, table = start_test_game(room_service, rounds=2)
        async with run_remote_app(room_service, ada) as screen:
            play_until(table, room_service.clock, lambda: table.state.results)
            await screen.wait_until_idle()
            await screen.press_keys("f3", "f4")
            assert "Round 1 of 2" in screen.app.clipboard
            await screen.wait_until(lambda: not table.state.read)
            assert screen.table is table
            play_until(table, room_service.clock)
            await screen.wait_until_idle()
            await screen.press_keys("l", "enter")
            assert screen.app.clipboard.startswith("http://example/shared/")
            assert screen.app.clipboard in screen.text
            await screen.press_keys("w")
            assert "/shared/" not in screen.text


async def test_daily_is_available_over_ssh_and_web():
    async with run_web_test_server() as server:
        response = await send_command(
            server.room_service, None, f"daily --json --date {get_today()}"
        )
        assert json.loads(response.output) == build_daily_json(get_today())
        assert (
            await send_command(server.room_service, None, "daily --json --date soon")
        ).exit_status == 2
        assert (await fetch_url(server, "/daily"))[0] == 200
        for client in (
            await server.connect_ssh("Ada", "daily"),
            await server.connect_web("Bo", "/daily"),
        ):
            await client.wait_for_text("DAILY")
