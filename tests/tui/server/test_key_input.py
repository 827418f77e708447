"""Tests of terminal key sequences sent over SSH, and of the resulting cursor position."""

import pytest

from tests.support.ssh import BACKSPACE, DOWN, ENTER, ESCAPE, LEFT, TAB, wait_until

CTRL_LEFT, CTRL_RIGHT, ALT_LEFT = "\x1b[1;5D", "\x1b[1;5C", "\x1b[1;3D"


async def wait_for_cursor_after(client, text):
    def get_text_before_cursor():
        cursor = client.screen.cursor
        return client.lines[cursor.y][: cursor.x]

    await wait_until(
        lambda: get_text_before_cursor().endswith(text),
        lambda: f"{text!r}: {get_text_before_cursor()!r}",
    )


async def test_chat_input_handles_pastes_unicode_and_editing_keys(server):
    ada, _ = await server.start_game("dice", "ada", "bo")
    for sent, expected_text in [
        ("\x1b[200~good\rluck\r\nto\nyou\u2028all\x1b[201~\r", "good luck to you all"),
        ("می\u200cخواهم 👨\u200d👩 a\u00a0b\U0001fae8\n", "می\u200cخواهم 👨\u200d👩 a b\U0001fae8"),
        (f"go 🇫🇷🇩🇪{BACKSPACE}\r\n", "go 🇫🇷"),
        (f"a wet sock{CTRL_LEFT}{ALT_LEFT}very {CTRL_RIGHT},\r", "a very wet, sock"),
    ]:
        server.clock.advance_time(5)
        ada.send_keys(TAB + sent)
        await wait_until(
            lambda expected_text=expected_text: (
                expected_text in [line.text for line in get_visible_chat_lines(server)]
            ),
            lambda: get_visible_chat_lines(server),
        )
    ada.send_keys(TAB + "\x0e")
    await ada.wait_for_text("unmute")


def get_visible_chat_lines(server):
    return server.room.chat.get_visible_lines(
        next(iter(server.room_service.users.clients.values()))
    )


async def test_confirmation_key_accepts_upper_case(server):
    ada, _ = await server.start_game("dice", "ada", "bo")
    ada.send_keys(ESCAPE)
    await ada.wait_for_text("At the table")
    ada.send_keys(DOWN + "X")
    await ada.wait_for_text("Press X again")
    ada.send_keys("X")
    await wait_until(lambda: len(server.room.clients) == 1)


async def test_non_latin_character_in_a_code_shows_a_layout_hint(server):
    ada = await server.connect_ssh("ada")
    await ada.wait_for_text("You are ada")
    ada.send_keys("C")
    await ada.wait_for_text("Type the code")
    ada.send_keys("ж")
    await ada.wait_for_text("Check your keyboard layout.")


@pytest.mark.parametrize(("keys", "text_before_cursor"), [("sZoe", "Zoe"), ("rpig", "Search  pig")])
async def test_cursor_is_at_the_text_fields_caret(server, keys, text_before_cursor):
    ada = await server.connect_ssh("ada")
    await ada.wait_for_text("You are ada")
    ada.send_keys(keys)
    await wait_for_cursor_after(ada, text_before_cursor)
    ada.resize_terminal(120, 40)
    await wait_until(lambda: "help" in ada.lines[39])
    await wait_for_cursor_after(ada, text_before_cursor)


async def test_cursor_moves_between_the_tray_and_chat(server):
    ada, *_ = await server.start_game("words", "ada", "bo", "cy")
    await ada.wait_for_text("▲")

    def is_in_the_tray():
        cursor = ada.screen.cursor
        return any(line[cursor.x] == "▲" for line in ada.lines[cursor.y : cursor.y + 3])

    ada.send_keys("ab" + LEFT)
    await wait_until(is_in_the_tray)
    ada.send_keys(TAB + "oink" + LEFT)
    await wait_for_cursor_after(ada, "> oin")
    ada.send_keys(ENTER)
    await wait_until(is_in_the_tray)


async def test_cursor_is_on_the_selected_item_without_a_text_field(server):
    ada = await server.connect_ssh("ada")
    await ada.wait_for_text("You are ada")
    for keys, expected_character in [("", "1"), (DOWN, "3")]:
        ada.send_keys(keys)
        cursor = ada.screen.cursor
        await wait_until(
            lambda expected_character=expected_character, position=cursor: (
                ada.lines[position.y][position.x] == expected_character
            )
        )
