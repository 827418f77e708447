"""Editing pack files, especially those written by hand or by other programs."""

import errno
import os
from copy import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import FileError, Illegal
from engine.words.cards import Card, normalize_prompt
from engine.words.pack_loader import load_pack
from engine.words.parse_result import validate_prompt
from tui.storage.card_store import CardEdit, add_examples, replace_example
from tui.storage.pack_catalog import load_pack_catalog
from tui.storage.pack_files import ConversionRequiredError, FileCardStore

HANDWRITTEN_TOML = """\
# Our street's cards
name   = "Our street"   # as on the sign

# Grandpa
[[card]]
prompt = "In the shed"
great = ["A Smaller Shed"]  # Jo's
answers = [
    'teeth',   # true story
    "peace",
]
frames = ["a {animal}"]

# The boat
[[card]]
prompt = 'Our boat'

# The car
[[card]]
answers = ["rust"]
prompt = "Our car"
# more to come
"""
PLAIN_LIST = "# Ours\n\n1. In the shed\n    - Teeth\n    - peace\n\n# the boat\n2. Our boat\n"


@pytest.fixture
def cards_directory(data_directory):
    (data_directory / "cards").mkdir(parents=True)
    return data_directory / "cards"


@pytest.fixture
def create_store(cards_directory):
    def write_and_open(name, text, encoding="utf-8"):
        (cards_directory / name).write_bytes(text.encode(encoding))
        return FileCardStore.from_file(cards_directory / name)

    return write_and_open


def add_card(store, prompt, *answers):
    return store.apply_edits([CardEdit(None, Card(prompt, answers=answers))])


def edit_card(store, index, transform):
    """Replace the card at `index` with `transform(card)`, or delete it if that is None."""
    return store.apply_edits([CardEdit(store.cards[index], transform(store.cards[index]))])


def test_new_pack_file_is_created_with_first_card_and_appears_in_catalog(data_directory):
    store = FileCardStore.create_empty("Our Street")
    assert not data_directory.exists()
    add_card(store, 'The "best" boat', "a bath")
    assert store.path.read_text() == (
        'version = 2\nname = "Our Street"\n\n'
        '[[card]]\nprompt = "The \\"best\\" boat"\nanswers = ["a bath"]\n'
    )
    assert [pack.name for pack in load_pack_catalog().packs if not pack.is_built_in] == [
        "Our Street"
    ]


@pytest.mark.parametrize(
    "name", ["../../up", "/etc/x", ".hidden", "a\\b:c", "~$x", "..", "CON", "food", "犬" * 40]
)
def test_pack_name_cannot_escape_directory_or_reuse_builtin_id(cards_directory, name):
    store = FileCardStore.create_empty(name)
    add_card(store, "A card")
    assert list(cards_directory.iterdir()) == [store.path]
    assert store.path.stem not in ("food", "con")
    assert [pack.name for pack in load_pack_catalog().packs if not pack.is_built_in] == [name]


def test_new_pack_does_not_overwrite_existing_file(create_store):
    create_store("Ours.txt", PLAIN_LIST)
    assert FileCardStore.create_empty("ours").path.name == "ours-2.toml"


@pytest.mark.parametrize(
    ("index", "transform", "old_text", "new_text"),
    [
        (1, lambda card: replace(card, prompt="Jo's ship"), "'Our boat'", '"Jo\'s ship"'),
        (0, lambda card: replace_example(card, "teeth", "gums"), "'teeth'", '"gums"'),
        (0, lambda card: replace_example(card, "peace", None), '    "peace",\n', ""),
        (0, lambda card: add_examples(card, ["mice"]), '"peace",\n', '"peace",\n    "mice",\n'),
        (0, lambda c: replace_example(c, "a smaller shed", "me"), "A Smaller Shed", "me"),
        (1, lambda card: None, "[[card]]\nprompt = 'Our boat'\n\n", ""),
        (2, lambda card: None, '[[card]]\nanswers = ["rust"]\nprompt = "Our car"\n', ""),
    ],
)
@pytest.mark.parametrize(("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig")])
def test_toml_edit_preserves_all_other_bytes(
    create_store, index, transform, old_text, new_text, newline, encoding
):
    store = create_store("ours.toml", HANDWRITTEN_TOML.replace("\n", newline), encoding)
    before = store.path.read_bytes()
    result = edit_card(store, index, transform)
    assert store.path.read_bytes() == HANDWRITTEN_TOML.replace(old_text, new_text).replace(
        "\n", newline
    ).encode(encoding)
    result.undo()
    assert store.path.read_bytes() == before


@pytest.mark.parametrize(
    ("index", "transform", "old_text", "new_text"),
    [
        (1, lambda card: replace(card, prompt="Our ship"), "Our boat", "Our ship"),
        (0, lambda card: replace_example(card, "teeth", "gums"), "Teeth", "gums"),
        (0, lambda card: replace_example(card, "teeth", None), "    - Teeth\n", ""),
        (0, lambda card: add_examples(card, ["mice"]), "peace\n", "peace\n    - mice\n"),
        (1, lambda card: add_examples(card, ["leaks"]), "Our boat\n", "Our boat\n  leaks\n"),
        (0, lambda card: None, "1. In the shed\n    - Teeth\n    - peace\n", ""),
    ],
)
def test_plain_list_edit_preserves_all_other_bytes(
    create_store, index, transform, old_text, new_text
):
    store = create_store("ours.txt", PLAIN_LIST.replace("\n", "\r\n"))
    edit_card(store, index, transform)
    assert (
        store.path.read_bytes()
        == PLAIN_LIST.replace(old_text, new_text).replace("\n", "\r\n").encode()
    )


def test_card_added_to_numbered_list_gets_next_number(create_store):
    store = create_store("ours.txt", PLAIN_LIST)
    add_card(store, "Our car", "rust")
    assert store.path.read_text() == PLAIN_LIST + "3. Our car\n  rust\n"


def test_prompt_that_plain_list_would_misparse_requires_conversion(create_store):
    store = create_store("ours.txt", "In the shed\n")
    with pytest.raises(ConversionRequiredError):
        add_card(store, "# of socks that Dad owns")
    assert store.path.read_text() == "In the shed\n"
    store.convert_to_toml()
    add_card(store, "# of socks that Dad owns")
    assert len(load_pack(store.path).cards) == 2


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("ours.csv", "Prompt;Answer\nCafé;teeth\n", "utf-8"),
        ("ours.json", '[{"prompt": "Café", "answers": ["teeth"]}]', "utf-8"),
        ("ours.md", "# Ours\n\n- Café\n  - teeth\n", "utf-8"),
        ("ours.txt", "Café\n  teeth\n", "utf-16"),
        ("ours.txt", "Café\n  teeth\n", "cp1252"),
        ("ours.toml", "[[card]]\nprompt = “Café”\nanswers = [“teeth”]\n", "utf-8"),
        ("ours.toml", 'card = [{prompt = "Café", answers = ["teeth"]}]\n', "utf-8"),
    ],
)
def test_foreign_format_requires_conversion_and_original_is_archived(
    create_store, cards_directory, name, text, encoding
):
    store = create_store(name, text, encoding)
    with pytest.raises(ConversionRequiredError):
        add_card(store, "Our boat")
    assert (cards_directory / name).read_bytes() == text.encode(encoding)
    store.convert_to_toml()
    add_card(store, "Our boat")
    assert (cards_directory / "old" / name).read_bytes() == text.encode(encoding)
    catalog = load_pack_catalog()
    assert [file.pack.cards for file in catalog.files] == [
        (Card("Café", answers=("teeth",)), Card("Our boat"))
    ]
    assert (catalog.files[0].pack.id, catalog.error_summary) == ("ours", "")


def test_converting_file_outside_cards_directory_leaves_original(tmp_path, cards_directory):
    (path := tmp_path / "ours.json").write_text('["Our boat"]')
    (store := FileCardStore.from_file(path)).convert_to_toml()
    assert (path.read_text(), store.path) == ('["Our boat"]', cards_directory / "ours.toml")


def test_external_change_is_preserved_by_edit_and_undo(create_store):
    store = create_store("ours.toml", HANDWRITTEN_TOML)
    store.path.write_text(external_text := HANDWRITTEN_TOML + '[[card]]\nprompt = "Theirs"\n')
    result = add_card(store, "Mine")
    assert "elsewhere" in result.message
    assert store.path.read_text().startswith(external_text)
    assert [card.prompt for card in store.cards[-2:]] == ["Theirs", "Mine"]
    store.path.write_text(HANDWRITTEN_TOML)
    with pytest.raises(FileError, match="cannot be undone"):
        result.undo()
    assert store.path.read_text() == HANDWRITTEN_TOML


def test_externally_modified_card_is_not_overwritten(create_store):
    store = create_store("ours.toml", HANDWRITTEN_TOML)
    store.path.write_text(external_text := HANDWRITTEN_TOML.replace("rust", "moss"))
    with pytest.raises(Illegal, match="somewhere else"):
        edit_card(store, 2, lambda card: None)
    assert (store.path.read_text(), store.cards[2].answers) == (external_text, ("moss",))


@pytest.mark.parametrize("text", ["[[card]\n", "version = 3\n", HANDWRITTEN_TOML + "colour = 1\n"])
def test_file_that_became_unreadable_is_not_modified(create_store, text):
    store = create_store("ours.toml", HANDWRITTEN_TOML)
    store.path.write_text(text)
    for operation in (lambda: add_card(store, "Mine"), store.convert_to_toml):
        with pytest.raises(FileError, match="cannot be read"):
            operation()
    assert store.path.read_text() == text


def test_symlink_survives_edit_and_deleting_it_keeps_target(cards_directory, tmp_path):
    (target := tmp_path / "shared.toml").write_text(HANDWRITTEN_TOML)
    target.chmod(0o640)
    (link := cards_directory / "ours.toml").symlink_to(os.path.relpath(target, cards_directory))
    add_card(store := FileCardStore.from_file(link), "Mine")
    assert link.is_symlink()
    assert ("Mine" in target.read_text(), target.stat().st_mode & 0o777) == (True, 0o640)
    result = store.delete_pack()
    assert (cards_directory / "old" / "ours.toml").read_text() == target.read_text()
    result.undo()
    assert link.resolve() == target


def test_a_read_only_file_is_not_replaced(create_store):
    (store := create_store("ours.toml", HANDWRITTEN_TOML)).path.chmod(0o444)
    with pytest.raises(FileError, match="read-only"):
        add_card(store, "Mine")
    assert store.path.read_text() == HANDWRITTEN_TOML


@pytest.mark.parametrize("error_number", [errno.ENOSPC, errno.EACCES, errno.EROFS])
@pytest.mark.parametrize(
    "operation", [lambda store: add_card(store, "Mine"), FileCardStore.convert_to_toml]
)
def test_failed_write_reports_cause_and_changes_nothing(
    create_store, cards_directory, monkeypatch, error_number, operation
):
    def raise_os_error(_):
        raise OSError(error_number, os.strerror(error_number))

    store = create_store("ours.txt", PLAIN_LIST)
    monkeypatch.setattr(os, "fsync", raise_os_error)
    with pytest.raises(FileError, match=f"Not saved: {os.strerror(error_number)}"):
        operation(store)
    assert [path.name for path in cards_directory.rglob("*") if path.is_file()] == ["ours.txt"]
    assert (store.path.read_text(), len(store.cards)) == (PLAIN_LIST, 2)


def test_pack_at_size_limit_rejects_new_card(create_store, monkeypatch):
    store = create_store("ours.toml", HANDWRITTEN_TOML)
    monkeypatch.setattr("tui.storage.pack_files.MAX_PACK_BYTES", len(HANDWRITTEN_TOML) + 10)
    with pytest.raises(FileError, match="full"):
        add_card(store, "One too many")


def test_deleting_last_card_archives_file_and_can_be_undone(create_store, cards_directory):
    store = create_store("ours.txt", "# ours\nOur boat\n")
    result = edit_card(store, 0, lambda card: None)
    assert (load_pack_catalog().files, load_pack_catalog().error_summary) == ((), "")
    result.undo()
    assert (store.path.read_text(), len(store.cards)) == ("# ours\nOur boat\n", 1)


def test_rename_edits_name_in_toml_and_renames_file_of_other_formats(create_store, cards_directory):
    create_store("ours.toml", HANDWRITTEN_TOML).rename_pack("Our road")
    assert (cards_directory / "ours.toml").read_text() == HANDWRITTEN_TOML.replace(
        '"Our street"', '"Our road"'
    )
    result = create_store("list.txt", PLAIN_LIST).rename_pack("../Our lane")
    assert (cards_directory / "Our lane.txt").read_text() == PLAIN_LIST
    result.undo()
    assert (cards_directory / "list.txt").read_text() == PLAIN_LIST


@settings(max_examples=40)
@given(st.lists(st.text("ab\"'\\#[]=*&;é犬 -1.", min_size=1).filter(str.strip), max_size=4))
def test_any_valid_prompt_round_trips_through_new_pack(tmp_path_factory, texts):
    store = FileCardStore(tmp_path_factory.mktemp("cards") / "ours.toml")
    prompts = list(
        {normalize_prompt(p): p for p in map(validate_prompt, ["First", *texts])}.values()
    )
    for prompt in prompts:
        add_card(store, prompt)
    assert [card.prompt for card in load_pack(store.path).cards] == prompts


def test_deleting_non_pack_directory_can_be_undone(cards_directory):
    (path := cards_directory / "photos").mkdir()
    FileCardStore(path).delete_pack().undo()
    assert path.is_dir()
