"""Tests of text editing: the line buffer, the text field, and edits from a browser."""

from itertools import product

import pytest

from tui.controllers.keys import dispatch_key
from tui.controllers.text_field import LineBuffer, TextField, rebase_edit
from tui.controllers.words.tray_model import TrayModel

GRAPHEME_CLUSTERS = [
    "🇫🇷",
    "👨\u200d👩\u200d👧",
    "👍🏽",
    "❤\ufe0f",
    "e\u0301",
    "या",
    "\u1112\u1161\u11ab",
]


@pytest.mark.parametrize("character", GRAPHEME_CLUSTERS)
def test_editing_keys_never_split_grapheme_cluster(character):
    one, two = character, character * 2
    assert LineBuffer.from_text(two).with_key_applied("backspace") == LineBuffer.from_text(one)
    assert LineBuffer.from_text(two).with_key_applied("left") == LineBuffer(two, len(one))
    assert LineBuffer(two).with_key_applied("delete") == LineBuffer(one)
    assert LineBuffer(two).with_key_applied("right") == LineBuffer(two, len(one))


@pytest.mark.parametrize(
    ("before", "key", "after"),
    [
        ("it's  wet|", "ctrl+left", "it's  |wet"),
        ("it's  |wet", "ctrl+left", "|it's  wet"),
        ("|wet", "ctrl+left", "|wet"),
        ("|it's  wet", "ctrl+right", "it's|  wet"),
        ("it's|  wet", "ctrl+right", "it's  wet|"),
        ("wet|", "ctrl+right", "wet|"),
        ("a\u3000wet |sock", "ctrl+w", "a\u3000|sock"),
        ("|wet", "backspace", "|wet"),
        ("wet|", "delete", "wet|"),
    ],
)
def test_editing_keys_move_and_delete_by_word_and_stop_at_line_ends(before, key, after):
    before, after = (LineBuffer(text.replace("|", ""), text.index("|")) for text in (before, after))
    assert before.with_key_applied(key) == after


@pytest.mark.parametrize(
    ("typed", "expected"),
    [("it´s", "IT'S"), ("itʼs", "IT'S"), ("¨it¨", '"IT"'), ("„it“", '"IT"'), ("i˘t˜", "IT~")],
)
def test_standalone_accent_is_never_typed_as_space(typed, expected):
    tray = TrayModel("ITS", turning=False)
    for character in typed:
        tray.insert_text(character)
    assert tray.line.text == expected


@pytest.mark.parametrize(
    ("previous", "edited", "current", "expected"),
    [
        ("one", "onet", "", "t"),
        ("", " more", "rejected", "rejected more"),
        ("one teh ", "one the ", "teh ", "the "),
        ("onex", "one", "x", ""),
        ("one", "on", "", ""),
    ],
)
def test_only_the_difference_is_applied(previous, edited, current, expected):
    assert rebase_edit(previous, edited, current) == expected


def test_an_edit_to_an_up_to_date_copy_is_applied_exactly():
    texts = ["".join(letters) for length in range(5) for letters in product("ab", repeat=length)]
    assert all(rebase_edit(old, new, old) == new for old, new in product(texts, repeat=2))


def test_insertion_is_truncated_to_max_length_and_the_next_edit_clears_the_error():
    text_field = TextField("Card", 4, LineBuffer("ad", 1), overflow_subject="A card")
    text_field.insert_text("bcx")
    assert text_field.line == LineBuffer("abcd", 3)
    assert text_field.error_message == "A card has room for 4 characters."
    dispatch_key(text_field.get_key_bindings(), "backspace", "", text_field.insert_text)
    assert (text_field.text, text_field.error_message) == ("abd", "")


@pytest.mark.parametrize(("keys", "expected"), [("xy", "xy"), (("left", "x"), "Adxa")])
def test_selected_text_is_replaced_only_by_an_immediate_insertion(keys, expected):
    text_field = TextField("Name", 9, LineBuffer.from_text("Ada"), is_all_selected=True)
    for key in keys:
        dispatch_key(text_field.get_key_bindings(), key, key, text_field.insert_text)
    assert text_field.text == expected


def test_on_change_is_not_called_for_cursor_movement():
    texts = []
    text_field = TextField("Pitch", 9, on_change=lambda: texts.append(text_field.text))
    for key in ("a", "left", "b", "end", "backspace"):
        dispatch_key(text_field.get_key_bindings(), key, key, text_field.insert_text)
    assert texts == ["a", "ba", "b"]
