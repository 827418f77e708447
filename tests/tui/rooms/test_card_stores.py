"""Tests of the card editor, driven by key presses, on a room's and a user's card store."""

import pytest

from tests.support.card_editor_driver import CardEditorDriver
from tests.support.server import connect_user, create_room_with_players
from tui.rooms.card_stores import RoomCardStore, UserCardStore
from tui.rooms.room_cards import MAX_CARDS_PER_AUTHOR


def build_numbered_prompts(count):
    return "".join(f"Joke number {number}\n" for number in range(count))


@pytest.fixture
def room_with_authors(room_service):
    """The room, then a card editor driver for each of Ada (the host), Ben and Cy."""
    room, *clients = create_room_with_players(room_service, "words", "Ada", "Ben", "Cy")
    return room, *(CardEditorDriver(RoomCardStore(room, client)) for client in clients)


def test_only_the_host_sees_others_cards_and_cannot_edit_them(room_with_authors):
    room, ada, ben, cy = room_with_authors
    ada.type_text("Ada's card\n")
    ben.type_text("Ben's card\tteeth\n")
    assert (ada.editor.rows, cy.editor.rows) == (["Ben's card", "Ada's card"], [])
    ada.select_row("Ben's card")
    assert ada.status_text.startswith("Ben wrote this card.")
    assert "edit" not in ada.footer_labels.values()
    ada.type_text("\tmine\n")
    assert (ada.editor.rows, len(room.cards)) == (["teeth"], 2)


def test_host_delete_needs_confirmation_and_keeps_its_selection(room_with_authors):
    room, ada, ben, cy = room_with_authors
    ben.type_text("First\nSecond\n")
    cy.type_text("Rude\n")
    ada.select_row("Rude")
    ada.press_keys("ctrl+d")
    assert (len(room.cards), "Delete again" in ada.status_text) == (3, True)
    ben.select_row("First")
    ben.press_keys("ctrl+d")
    ada.press_keys("ctrl+d")
    assert ada.editor.rows == ["Second"]


def test_undo_cannot_restore_a_card_that_the_host_deleted(room_with_authors):
    _, ada, ben, _ = room_with_authors
    ben.type_text("Rude\nPolite\n")
    ada.select_row("Rude")
    ada.press_keys("ctrl+d", "ctrl+d")
    ben.press_keys("f2")
    assert ("cannot be undone" in ben.status_text, ben.editor.rows) == (True, ["Polite"])


def test_duplicate_of_another_authors_card_is_reported_as_existing(room_with_authors):
    _, _, ben, cy = room_with_authors
    ben.type_text("Our boat\n")
    cy.type_text("our boat\n")
    assert cy.status_text == "1 card was on the table already."
    assert "f2" not in cy.footer_labels


def test_paste_over_the_limit_is_rejected_and_adds_nothing(room_with_authors):
    room, _, ben, _ = room_with_authors
    ben.editor.handle_paste(build_numbered_prompts(MAX_CARDS_PER_AUTHOR + 1))
    assert (ben.status_text, len(room.cards)) == (
        "Each person can bring 60 cards, and that makes 61.",
        0,
    )


def test_saved_cards_are_editable_in_the_lobby_and_importable_later(
    room_service, data_directory, room_with_authors
):
    room, _, ben, _ = room_with_authors
    client = room.clients[1]
    ben.type_text("Our boat\tleaks\t")
    ben.press_keys("ctrl+s")
    assert ben.status_text == "You have 1 card kept for next time."
    room_service.move_to_lobby(client)
    CardEditorDriver(UserCardStore(room_service, client)).type_text("Our car\n")
    assert UserCardStore(room_service, connect_user(room_service, "Di")).cards == ()
    next_room, _ = create_room_with_players(room_service, "words", "Eve")
    room_service.join_by_code(client, next_room.code, wants_seat=True)
    ben = CardEditorDriver(RoomCardStore(next_room, client))
    assert ben.footer_labels["ctrl+o"] == "bring 2"
    ben.press_keys("ctrl+o")
    assert [(card.prompt, card.examples) for card in next_room.cards.get_own_cards(client)] == [
        ("Our boat", ("leaks",)),
        ("Our car", ()),
    ]
    assert not (data_directory / "cards").exists()


def test_import_of_saved_cards_stops_at_the_per_author_limit(room_service):
    room, client = create_room_with_players(room_service, "words", "Ada")
    CardEditorDriver(UserCardStore(room_service, client)).editor.handle_paste(
        build_numbered_prompts(MAX_CARDS_PER_AUTHOR + 5)
    )
    (ada := CardEditorDriver(RoomCardStore(room, client))).press_keys("ctrl+o")
    assert ada.status_text == "Brought 60 cards. There is no room for the other 5."
