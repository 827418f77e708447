"""The pack catalog, and the pack snapshots that saved games are resumed from."""

import os
import shutil
from copy import replace

import pytest

from ai.game_loader import load_game_spec
from ai.game_setup import WordsSetup
from engine.events import LogEntry
from engine.words.cards import Card, compute_pack_digest
from engine.words.events import PromptDrawn
from engine.words.pack_loader import load_pack
from engine.words.packs import load_builtin_packs
from replays.codec import encode_entry
from tests.support.games import FIXTURE_DIRECTORY, build_players
from tests.support.server import open_room_service
from tui.server.packs import reload_changed_packs
from tui.storage.pack_catalog import load_pack_catalog
from tui.storage.pack_snapshots import (
    delete_unused_snapshots,
    list_snapshot_files,
    load_pack_snapshot,
    load_packs_for_replay,
    save_pack_snapshots,
)

FOOD_PACK = next(pack for pack in load_builtin_packs() if pack.id == "food")


def write_file(path, text="Why us?\n  luck\nWhy not?"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def get_custom_prompts(catalog):
    return {
        pack.id: [card.prompt for card in pack.cards]
        for pack in catalog.packs
        if not pack.is_built_in
    }


def create_saved_entries(*packs, is_legacy=False):
    """Return the first log entries of a game with `packs`, and save their snapshots.

    With `is_legacy`, the header only names its packs, and has no digests or snapshots.
    """
    setup = WordsSetup(players=build_players(["Ada"], 2), packs=packs)
    header = setup.create_header()
    if is_legacy:
        table = replace(header.table, pack_digests=())
        header = replace(header, table=table)
    else:
        save_pack_snapshots(setup, pytest.fail)
    return [LogEntry(0, 0, header), LogEntry(1, 0, PromptDrawn(1, packs[0].cards[0].prompt))]


def resume_game(entries):
    """Load a game from `entries`, and return each pack's cards and the joined warnings."""
    game = load_game_spec(entries, load_packs_for_replay(entries[0].event, load_pack_catalog()))
    return [pack.cards for pack in game.setup.packs], " ".join(game.warnings)


def test_every_file_in_cards_directory_is_loaded_ignored_or_reported(data_directory):
    files = {"a.csv": "Prompt\nA?", "b.MD": "# B\n- B?", "c.json": '["C?"]', "d": "D?"}
    ignored_files = {
        "~$a.docx": "",
        ".DS_Store": "",
        "a.csv~": "",
        "old/e.txt": "E?",
        "../settings.json": "{}",
    }
    for name, text in {
        **files,
        **ignored_files,
        "x.xlsx": "",
        "y.json": "[",
        "z/z.txt": "Z?",
    }.items():
        write_file(data_directory / "cards" / name, text)
    catalog = load_pack_catalog()
    assert get_custom_prompts(catalog) == {"a": ["A?"], "b": ["B?"], "c": ["C?"], "d": ["D?"]}
    assert [problem.split(":")[0] for problem in catalog.error_messages] == [
        "x.xlsx",
        "y.json",
        "z",
    ]
    assert catalog.error_summary.endswith(
        "export the sheet as CSV, or paste its cells (and 2 more packs)"
    )
    assert load_pack_catalog().files[0] is catalog.files[0]


async def test_server_detects_added_modified_and_removed_pack(data_directory, caplog):
    path = data_directory / "server" / "cards" / "ours.txt"
    with open_room_service() as room_service:
        for text, expected in (("A?", {"ours": ["A?"]}), ("Bb?", {"ours": ["Bb?"]}), ("", {})):
            write_file(path, text)
            await reload_changed_packs(room_service)
            assert get_custom_prompts(room_service.pack_catalog) == expected
        assert "Left out ours.txt: there are no prompts" in caplog.text
        path.unlink()
        await reload_changed_packs(room_service)
        assert not room_service.pack_catalog.files


@pytest.mark.parametrize("name", ["ours.txt", "food.txt", "home/cards/food.txt"])
@pytest.mark.parametrize(
    "alter_file", [lambda path: None, os.unlink, lambda path: write_file(path, "New?")]
)
def test_game_resumes_with_its_original_cards(tmp_path, name, alter_file):
    pack = load_pack(path := write_file(tmp_path / name))
    single_pack_entries, mixed_pack_entries = (
        create_saved_entries(pack),
        create_saved_entries(FOOD_PACK, pack),
    )
    alter_file(path)
    assert resume_game(single_pack_entries) == ([pack.cards], "")
    assert resume_game(mixed_pack_entries) == ([FOOD_PACK.cards, pack.cards], "")


def test_builtin_pack_is_not_confused_with_custom_pack_of_same_id(data_directory):
    entries = create_saved_entries(FOOD_PACK)
    write_file(data_directory / "cards" / "food.txt")
    assert (resume_game(entries), list_snapshot_files()) == (([FOOD_PACK.cards], ""), [])


def test_invalid_snapshot_falls_back_to_pack_file_then_builtin_deck(data_directory):
    entries = create_saved_entries(
        load_pack(path := write_file(data_directory / "cards" / "food.txt"))
    )
    (snapshot_path,) = list_snapshot_files()
    snapshot_path.write_text(snapshot_path.read_text().replace("luck", "muck"))
    assert resume_game(entries)[1] == ""
    write_file(path, "New?")
    assert resume_game(entries) == (
        [(Card("New?"),)],
        "The cards of food have changed since this game began.",
    )
    path.unlink()
    assert (
        resume_game(entries)[1] == "The cards of food are not here, so the built-in deck is used."
    )


@pytest.mark.parametrize(("name", "notice"), [("ours", "has no copy"), ("food", "other cards")])
def test_legacy_save_warns_until_its_pack_is_in_catalog(data_directory, name, notice):
    pack = load_pack(path := write_file(data_directory / "elsewhere" / f"{name}.txt"))
    entries = create_saved_entries(pack, is_legacy=True)
    assert notice in resume_game(entries)[1]
    write_file(data_directory / "cards" / path.name)
    assert resume_game(entries) == ([pack.cards], "")


def test_snapshot_write_failure_is_reported(data_directory, tmp_path):
    write_file(data_directory / "dealt")
    setup = WordsSetup(
        players=build_players(["Ada"], 2), packs=(load_pack(write_file(tmp_path / "ours.txt")),)
    )
    save_pack_snapshots(setup, (warnings := []).append)
    assert warnings[0].startswith("The cards of ours cannot be saved")


def test_old_snapshots_are_deleted_unless_a_replay_references_them(data_directory, tmp_path):
    used, unused, new = (load_pack(write_file(tmp_path / "a.txt", text)) for text in "ABC")
    write_file(
        data_directory / "replays" / "game.jsonl",
        encode_entry(create_saved_entries(used)[0]).decode(),
    )
    create_saved_entries(unused)
    for path in list_snapshot_files():
        os.utime(path, (0, 0))
    create_saved_entries(new)
    delete_unused_snapshots()
    assert {path.stem for path in list_snapshot_files()} == {
        compute_pack_digest(used),
        compute_pack_digest(new),
    }


def test_version_1_snapshot_loads_and_path_as_digest_is_rejected(data_directory):
    shutil.copytree(FIXTURE_DIRECTORY / "version-1" / "dealt", data_directory / "dealt")
    (path,) = list_snapshot_files()
    assert (
        load_pack_snapshot(path.stem).cards
        == load_pack(FIXTURE_DIRECTORY / "version-2" / "pack.toml").cards
    )
    assert load_pack_snapshot(f"../dealt/{path.stem}") is None
