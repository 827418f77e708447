"""Tests of the cards that users write in a server's room."""

import pytest

from ai.game_loader import GameSpec
from engine.errors import Illegal
from engine.words.cards import Card
from engine.words.events import PromptDrawn
from engine.words.packs import load_builtin_packs
from replays.reader import read_replay
from tests.support.server import (
    build_setup,
    connect_user,
    create_room_with_players,
    get_chat_lines,
    join_room,
    open_room_service,
    play_until,
)
from tui.app.server_backend import create_server_services
from tui.controllers.branching import build_branch_spec
from tui.rooms.host_commands import HostCommands
from tui.rooms.room_cards import (
    EDIT_RATE_LIMIT,
    MAX_CARDS_PER_AUTHOR,
    MAX_EXAMPLES_PER_CARD,
    MAX_ROOM_CARDS,
)
from tui.server.backup import create_backup, create_snapshot
from tui.storage.card_repository import UserCardRepository
from tui.storage.pack_snapshots import list_snapshot_files

SHED_CARD = Card("What Gran hides in the shed", answers=("gin",))
BOAT_CARD = Card("The worst name for our boat")


@pytest.fixture
def room_service():
    with open_room_service() as service:
        yield service


def create_words_room(room_service, *names, **options):
    """Create a private words room with the built-in packs. Return the room, then the clients."""
    options = {"packs": load_builtin_packs(), "private": True, **options}
    return create_room_with_players(
        room_service, "words", *(names or ("Ada", "Ben", "Cat")), **options
    )


def build_cards(count, prefix="Card"):
    return [Card(f"{prefix} {number}?") for number in range(count)]


def list_drawn_prompts(table):
    return [entry.event.prompt for entry in table.log if isinstance(entry.event, PromptDrawn)]


def play_and_list_prompts(room_service, room):
    """Play the room's game to its end and return the prompts that were drawn."""
    table = room.game.table
    play_until(table, room_service.clock)
    return list_drawn_prompts(table)


def test_room_cards_are_dealt_first_and_recur_occasionally_in_a_rematch(room_service):
    room, ada, ben, _ = create_words_room(room_service, rounds=3, recently_seen=(SHED_CARD.prompt,))
    room.cards.set_own_cards(ben, [SHED_CARD])
    room.cards.set_own_cards(join_room(room_service, room, "Dot"), [BOAT_CARD])
    room_prompts = {SHED_CARD.prompt, BOAT_CARD.prompt}
    room.start_game()
    assert room.game.table.deck.get_card(SHED_CARD.prompt) == SHED_CARD
    with pytest.raises(Illegal, match="between games"):
        room.cards.set_own_cards(ben, [])
    assert [prompt in room_prompts for prompt in play_and_list_prompts(room_service, room)] == [
        True,
        True,
        False,
    ]
    room.cards.set_own_cards(ada, [Card("Why us?")])
    room.start_game()
    new, built_in, repeated = play_and_list_prompts(room_service, room)
    assert (new, built_in in room_prompts, repeated in room_prompts) == ("Why us?", False, True)


def test_host_sees_and_removes_any_card_and_an_author_only_their_own(room_service):
    room, ada, ben, cat = create_words_room(room_service)
    room_cards = room.cards
    room_cards.set_own_cards(ben, [SHED_CARD, BOAT_CARD])
    message = room_cards.set_own_cards(cat, [Card(SHED_CARD.prompt.upper() + "?"), Card("Why?")])
    assert message == "1 card was on the table already."
    shed, boat, why = room_cards.list_visible_cards(ada)
    assert (room_cards.list_visible_cards(cat), room_cards.get_author_name(shed)) == ([why], "Ben")
    with pytest.raises(Illegal, match="Only the host or its author"):
        room_cards.remove_card(cat, shed)
    with pytest.raises(Illegal):
        room_cards.set_own_cards(connect_user(room_service, "Stranger"), [Card("How?")])
    room_cards.remove_card(ada, shed)
    room_cards.remove_card(cat, why)
    assert room_cards.list_visible_cards(ada) == [boat]
    HostCommands(room, ada).ban_user(ben.user.id, "Ben")
    assert not len(room_cards)


def test_card_removed_after_a_game_is_not_in_the_next_game(room_service):
    room, ada, *_ = create_words_room(room_service)
    room.cards.set_own_cards(ada, [SHED_CARD])
    room.start_game()
    play_and_list_prompts(room_service, room)
    room.cards.set_own_cards(ada, [])
    room.start_game()
    assert "tonight" not in room.game.table.header.table.packs


@pytest.mark.parametrize("in_a_game", [False, True])
def test_room_cards_persist_across_restart(in_a_game):
    with open_room_service() as room_service:
        room, ada, ben, _ = create_words_room(room_service, rounds=2)
        room.cards.set_own_cards(ben, [SHED_CARD, BOAT_CARD])
        if in_a_game:
            room.start_game()
    with open_room_service() as room_service:
        ada, ben, _ = (
            join_room(room_service, room, name, to_play=True) for name in ("Ada", "Ben", "Cat")
        )
        room = room_service.find_client_room(ada)
        assert room.cards.get_own_cards(ben) == (SHED_CARD, BOAT_CARD)
        if not in_a_game:
            room.start_game()
        assert set(play_and_list_prompts(room_service, room)) == {
            SHED_CARD.prompt,
            BOAT_CARD.prompt,
        }


def test_branch_from_replay_has_undealt_cards_only_for_participants(room_service):
    room, ada, ben, _ = create_words_room(room_service, rounds=2)
    room.cards.set_own_cards(ada, [SHED_CARD, BOAT_CARD])
    room.start_game()
    path = room.game.recorder.path
    (undealt,) = {SHED_CARD.prompt, BOAT_CARD.prompt}.difference(
        list_drawn_prompts(room.game.table)
    )
    assert undealt not in path.read_text()
    replay = read_replay(path)
    assert replay.header.version == 1
    for client, has_room_cards in ((ben, True), (connect_user(room_service, "Stranger"), False)):
        services = create_server_services(room_service, client)
        game_spec = build_branch_spec(replay, len(replay.entries) - 1, 0, services)
        branch = room_service.start_solo_game(client, game_spec)
        for setup in (branch.setup, branch.cards.add_to_setup(branch.setup)):
            assert any(pack.is_room_pack for pack in setup.packs) == has_room_cards
        assert (
            any("are not here" in line for line in get_chat_lines(room_service, client))
            != has_room_cards
        )


def test_new_room_with_a_reused_code_has_no_room_cards(room_service):
    room, *clients = create_words_room(room_service)
    room.cards.set_own_cards(clients[0], [SHED_CARD])
    for client in clients:
        room_service.move_to_lobby(client)
    other = room_service.create_hosted_room(
        connect_user(room_service, "Dot"),
        build_setup("words", packs=room_service.pack_catalog.packs),
        room.code,
    )
    other.start_game()
    assert (len(other.cards), other.game.table.header.table.pack_digests) == (0, ())


@pytest.mark.parametrize("guest", [False, True])
def test_cards_saved_to_an_account_are_importable_in_a_later_room(guest):
    with open_room_service() as room_service:
        room, _, ben = create_words_room(room_service, "Ada", "Ben", guests=["Ben"] * guest)
        room.cards.set_own_cards(ben, [SHED_CARD])
        message, code = room.cards.save_to_account(ben), ben.user.guest_code
        assert message.endswith(code if guest else "for next time.")
    with open_room_service() as room_service:
        ben = connect_user(room_service, "Ben", guest)
        if guest:
            room_service.join_by_code(ben, code, wants_seat=True)
        room_cards = room_service.create_hosted_room(ben, build_setup("words")).cards
        assert (room_cards.get_own_cards(ben), room_cards.list_importable_cards(ben)) == (
            (),
            (SHED_CARD,),
        )
        room_cards.set_own_cards(ben, [SHED_CARD, BOAT_CARD])
        room_cards.save_to_account(ben)
        assert (
            room_cards.list_importable_cards(ben),
            UserCardRepository(room_service.accounts).load_cards(ben.user),
        ) == (
            (),
            (SHED_CARD, BOAT_CARD),
        )


@pytest.mark.parametrize(
    ("cards", "expected_error"),
    [
        (build_cards(MAX_CARDS_PER_AUTHOR + 1), "Each person can bring 60"),
        ([Card("x" * 161)], "1 to 160 characters"),
        ([Card("Why?", answers=("小",))], "no tile"),
        (
            [Card("Why?", good=tuple(map(str, range(MAX_EXAMPLES_PER_CARD + 1))))],
            "at most 12 examples",
        ),
    ],
)
def test_cards_over_a_limit_are_rejected_and_change_nothing(room_service, cards, expected_error):
    room, ada, *_ = create_words_room(room_service)
    room.cards.set_own_cards(ada, [SHED_CARD])
    with pytest.raises(Illegal, match=expected_error):
        room.cards.set_own_cards(ada, cards)
    assert room.cards.get_own_cards(ada) == (SHED_CARD,)


def test_room_size_edit_rate_and_server_storage_limits_are_enforced(room_service, monkeypatch):
    room, ada, *others = create_words_room(room_service, "Ada", "Ben", "Cat", "Dot", "Eve")
    for client in others:
        room.cards.set_own_cards(client, build_cards(MAX_ROOM_CARDS // 4, client.user.name))
    with pytest.raises(Illegal, match="room for 200"):
        room.cards.set_own_cards(ada, [SHED_CARD])
    for _ in range(EDIT_RATE_LIMIT - 1):
        room.cards.set_own_cards(ada, [])
    with pytest.raises(Illegal, match="wait a minute"):
        room.cards.set_own_cards(ada, [])
    monkeypatch.setattr("tui.storage.card_repository.MAX_TOTAL_CARD_BYTES", 1)
    room.cards.set_own_cards(others[0], [SHED_CARD])
    room.cards.save_to_account(others[0])
    with pytest.raises(Illegal, match="no room"):
        room.cards.set_own_cards(others[0], [SHED_CARD, BOAT_CARD])
    with pytest.raises(Illegal, match="no room"):
        room.cards.save_to_account(others[1])


def test_family_room_masks_room_cards(room_service):
    room, ada, ben, _ = create_words_room(room_service, family=True)
    room.cards.set_own_cards(
        ben, [Card("Who is a bastard?", answers=("shit", "gin")), Card("Shit?")]
    )
    first, second = room.cards.list_visible_cards(ada)
    room.cards.remove_card(ada, second)
    room.start_game()
    (prompt,) = list_drawn_prompts(room.game.table)
    assert (
        room.game.table.deck.get_card(prompt)
        == first.card
        == Card("Who is a *******?", answers=("gin",))
    )


def test_fewer_cards_than_rounds_produces_a_warning(room_service):
    room, ada, *_ = create_room_with_players(room_service, "words", "Ada", rounds=5)
    assert room.cards.shortage_warning == "Only 3 cards for 5 rounds, so cards will come again."
    room.cards.set_own_cards(ada, [SHED_CARD])
    room.start_game()
    assert "Only 4 cards for 5 rounds, so cards will come again." in get_chat_lines(
        room_service, ada
    )
    assert not GameSpec.from_setup(build_setup("words", rounds=3)).warnings


def test_backup_includes_room_cards(room_service, data_directory, tmp_path, monkeypatch):
    room, ada, *_ = create_words_room(room_service, rounds=2)
    room.cards.set_own_cards(ada, [SHED_CARD, BOAT_CARD])
    room.start_game()
    (data_directory / "server" / "ssh_host_ed25519_key").touch()
    create_backup(tmp_path / "copy", lambda: create_snapshot(room_service))
    monkeypatch.setenv("STINKER_HOME", str(tmp_path / "copy"))
    with open_room_service() as restored:
        ada = connect_user(restored, "Ada")
        assert restored.find_client_room(ada).cards.get_own_cards(ada) == (SHED_CARD, BOAT_CARD)
        assert len(list_snapshot_files()) == 1


@pytest.mark.parametrize("between", ["options", "dice", "restart"])
def test_no_room_card_repeats_until_all_have_been_dealt(room_service, between):
    room, ada, ben, _ = create_words_room(room_service, rounds=2)
    room.cards.set_own_cards(ben, cards := build_cards(8))
    code, prompts = room.code, []
    for _ in range(4):
        room.start_game()
        if between == "restart":
            for client in list(room.clients):
                room_service.unregister_client(client)
            room_service.rooms.evict_room(room)
            ada = connect_user(room_service, "Ada")
            room = room_service.rooms[code]
            join_room(room_service, room, "Ben"), join_room(room_service, room, "Cat")
        prompts += play_and_list_prompts(room_service, room)
        if between == "dice":
            HostCommands(room, ada).change_game(build_setup("dice"))
        HostCommands(room, ada).change_game(
            build_setup("words", packs=load_builtin_packs(), rounds=2)
        )
    assert sorted(prompts) == [card.prompt for card in cards]
