"""Tests that a downloadable replay exposes no private or hidden content."""

import json

from engine.words.events import Read, Yell
from replays.reader import read_replay
from tests.support.games import FIXTURE_DIRECTORY
from tests.support.replay_files import rename_as_recorded, write_legacy_accounts
from tests.support.server import create_room_with_players, play_until, run_test_server
from tui.rooms.host_commands import HostCommands


async def test_cards_seen_in_private_are_drawn_last_and_not_in_other_replays(
    data_directory, sequential_seeds
):
    (data_directory / "server" / "cards").mkdir(parents=True)
    (data_directory / "server" / "cards" / "office.txt").write_text(
        "".join(f"Office secret {n}\n" for n in range(4))
    )
    async with run_test_server() as server:
        ada, _ = await server.start_game("words --packs office --rounds 3", "ada", "bob")
        play_until(server.table, server.clock)
        seen_prompts = {result.prompt for result in server.table.state.results}
        await server.drop_client("ada", ada)
        await (
            await server.connect_ssh("ada", "play words --packs office --no-motion")
        ).wait_for_text("Office")
        (public,) = (room.game for room in server.room_service.rooms.values() if room.game)
    assert len(seen_prompts) == 3
    assert not any(prompt in public.recorder.path.read_text() for prompt in seen_prompts)


async def test_content_hidden_by_the_host_is_redacted_from_downloads(server):
    room, ada, bob, _ = create_room_with_players(server.room_service, "words", "ada", "bob", "cy")
    room.start_game()
    room.send_chat(bob, "nasty chat")
    table, host_commands = room.game.table, HostCommands(room, ada)
    answer = " ".join(table.state.racks[1][:4])
    table.submit_action(1, Yell(answer))
    table.submit_action(1, Read("nasty pitch"))
    play_until(table, server.clock)
    while nasty := [item for item in host_commands.hideable_content if "nasty" in item.text]:
        host_commands.hide_content(nasty[0])
    assert answer.encode() in room.latest_game.recorder.path.read_bytes()
    response = await server.run_ssh_command("eve", f"replay {table.header.id}")
    assert (response.exit_status, b"nasty" in response.raw, answer.encode() in response.raw) == (
        0,
        False,
        False,
    )


async def test_old_replay_with_a_short_id_is_served_without_left_out_cards(
    data_directory, tmp_path
):
    first, rest = (FIXTURE_DIRECTORY / "version-1" / "words.jsonl").read_text().split("\n", 1)
    header = json.loads(first) | {"id": "0badf00d"}
    header["table"] |= {"where": "server", "private": False, "left_out": ["Office secret"]}
    (path := data_directory / "replays" / "old.jsonl").parent.mkdir(parents=True)
    path.write_text(stored := f"{json.dumps(header)}\n{rest}")
    path = rename_as_recorded(path)
    write_legacy_accounts()
    async with run_test_server() as server:
        response = await server.run_ssh_command("eve", "replay 0badf00d")
    assert (response.exit_status, b"Office secret" in response.raw, path.read_text()) == (
        0,
        False,
        stored,
    )
    (copy := tmp_path / "copy.jsonl").write_bytes(response.raw)
    assert read_replay(copy).states[-1].results == read_replay(path).states[-1].results
