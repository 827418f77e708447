"""The card editor's key handling, without a terminal."""

import pytest

from engine.words.pack_loader import load_pack
from engine.words.packs import load_builtin_packs
from tests.support.card_editor_driver import CardEditorDriver
from tui.controllers.keys import MAX_PASTE_LENGTH
from tui.storage.card_store import BuiltInCardStore
from tui.storage.pack_files import FileCardStore


@pytest.fixture
def author():
    return CardEditorDriver(FileCardStore.create_empty("Ours"))


def read_saved_cards(author):
    return {card.prompt: card.examples for card in load_pack(author.store.path).cards}


def test_typing_with_enter_and_tab_creates_cards_and_examples(author):
    author.type_text("In the shed\tTeeth\nPeace\tOur boat\n\n\nOur car\n")
    assert read_saved_cards(author) == {
        "In the shed": ("teeth", "peace"),
        "Our boat": (),
        "Our car": (),
    }


def test_existing_card_and_example_can_be_edited(author):
    author.type_text("In the shed\tteeth\npeace\tOur boat\n")
    author.select_row("In the shed")
    author.type_text("\n at night\n\t")
    author.select_row("teeth")
    author.type_text("\n marks\n")
    assert read_saved_cards(author) == {
        "In the shed at night": ("teeth marks", "peace"),
        "Our boat": (),
    }


def test_typing_while_card_is_selected_starts_new_card(author):
    author.type_text("In the shed\n")
    author.select_row("In the shed")
    author.type_text("Our boat\n")
    assert list(read_saved_cards(author)) == ["In the shed", "Our boat"]


def test_every_edit_can_be_undone_in_reverse_order(author):
    author.type_text("In the shed\tteeth\tOur boat\n")
    author.select_row("In the shed")
    author.press_keys("ctrl+d")
    assert author.status_text == "Deleted the card and 1 example."
    author.press_keys("delete")
    assert not author.store.path.exists()
    author.press_keys("f2", "f2")
    assert read_saved_cards(author) == {"In the shed": ("teeth",), "Our boat": ()}
    author.press_keys("f2", "f2", "f2")
    assert not author.store.path.exists()
    assert "f2" not in author.footer_labels


@pytest.mark.parametrize(
    ("typed", "expected_message"),
    [
        ("IN THE SHED!", "That card is here already."),
        ("\tTee-th", "The card has that example already."),
        ("\t犬", "There is no tile for 犬."),
        ("\t?!", "An answer has a letter or digit"),
    ],
)
def test_rejected_input_shows_reason_and_stays_in_field(author, typed, expected_message):
    author.type_text(f"In the shed\tteeth\t{typed}\n")
    assert expected_message in author.status_text
    assert author.editor.text_field.text == typed.strip()
    assert read_saved_cards(author) == {"In the shed": ("teeth",)}


def test_exceeding_prompt_length_shows_limit(author):
    author.type_text("x" * 161)
    assert author.status_text == "A card has room for 160 characters."


@pytest.mark.parametrize("newline", ["\n", "\r", "\r\n"])
def test_paste_adds_new_cards_and_reports_duplicates_and_errors(author, newline):
    author.type_text("In the shed\n")
    author.editor.handle_paste(
        newline.join(["1. in the shed", "   teeth", f"2. {'x' * 200}", "3. Our boat"])
    )
    assert (
        author.status_text == "Added 1 card and 1 example. 1 was here already. 1 could not be used."
    )
    assert author.editor.note.paragraphs[0].startswith("Left out, line 3")
    assert read_saved_cards(author) == {"In the shed": ("teeth",), "Our boat": ()}
    author.press_keys("f2")
    assert read_saved_cards(author) == {"In the shed": ()}


def test_pasted_spreadsheet_cells_become_cards_with_examples(author):
    author.editor.handle_paste("Prompt\tAnswer\nIn the shed\tteeth\nOur boat\tleaks\n")
    assert read_saved_cards(author) == {"In the shed": ("teeth",), "Our boat": ("leaks",)}


def test_paste_in_example_list_adds_examples(author):
    author.type_text("In the shed\tteeth\n")
    author.editor.handle_paste("- Teeth\n- peace\n- 犬\n")
    assert author.status_text == "Added 1 example. 1 was here already. 1 could not be used."
    assert read_saved_cards(author) == {"In the shed": ("teeth", "peace")}


def test_single_line_paste_is_typed_and_oversized_paste_is_rejected(author):
    author.editor.handle_paste("In the shed\n")
    assert author.editor.text_field.text == "In the shed"
    author.editor.handle_paste("A card\n" * MAX_PASTE_LENGTH)
    assert (author.status_text, author.store.cards) == (
        "Paste at most 20,000 characters at a time.",
        (),
    )


def test_builtin_pack_is_browsable_but_read_only():
    pack = load_builtin_packs()[0]
    author = CardEditorDriver(BuiltInCardStore(pack))
    author.type_text("abc\t")
    author.editor.handle_paste("One\nTwo")
    assert author.editor.rows == list(pack.cards[0].examples)
    assert (author.footer_labels, author.editor.get_text_field()) == ({"tab": "cards"}, None)
