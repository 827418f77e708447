"""Settings persist, and no invalid settings file prevents the app from running."""

import pytest

from engine.words.pace import Pace
from tests.support.games import FIXTURE_DIRECTORY
from tests.support.server import simulate_full_disk
from tests.support.terminal import run_local_app
from tui.storage.settings import KidsSettings, Settings, SettingsFile, ThemeName, decode_settings

VERSION_1_PATH = FIXTURE_DIRECTORY / "version-1" / "settings.json"


@pytest.fixture
def settings_path(data_directory):
    data_directory.mkdir()
    return data_directory / "settings.json"


async def test_every_setting_persists_across_restart():
    async with run_local_app() as terminal:
        await terminal.press_keys("s", *"Bo", *["down", "right"] * 6, "enter")
    async with run_local_app() as terminal:
        assert terminal.app.settings == Settings(
            name="Bo",
            theme=ThemeName.LIGHT,
            ascii=True,
            bell=True,
            pace=Pace.NORMAL,
            motion=False,
            coach=True,
            tips_seen=terminal.app.settings.tips_seen,
        )
        assert (terminal.app.output_filter.theme, terminal.app.output_filter.ascii_only) == (
            ThemeName.LIGHT,
            True,
        )


async def test_appearance_is_previewed_immediately_and_escape_reverts_it(settings_path):
    async with run_local_app() as terminal:
        await terminal.press_keys("s", "down", "left", "down", "right")
        assert terminal.app.output_filter.theme is ThemeName.HIGH_CONTRAST
        assert "(oo)" in terminal.text
        await terminal.press_keys("escape")
        assert terminal.app.output_filter.theme is ThemeName.DARK
        assert "█" in terminal.text
    assert not settings_path.exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_file_is_decoded_in_any_common_encoding(encoding):
    data = VERSION_1_PATH.read_text(encoding="utf-8").replace("\n", "\r\n").encode(encoding)
    assert decode_settings(data) == Settings(
        name="Zoë",
        theme=ThemeName.HIGH_CONTRAST,
        ascii=True,
        pace=Pace.FAST,
        motion=False,
        coach=True,
        tips_seen=("dice",),
        best_streak=7,
        best_drill_ms=12300,
    )


def test_hand_typed_enum_and_number_values_are_parsed_leniently():
    typed = b'{"version": 1.0, "theme": " High Contrast", "pace": "FAST", "best_streak": "7"}'
    expected = Settings(theme=ThemeName.HIGH_CONTRAST, pace=Pace.FAST, best_streak=7)
    assert decode_settings(typed) == expected


CORRUPT_CONTENTS = [
    b"",
    b"{",
    b"[]",
    b"\xff\x00",
    b'{"theme": "plaid"}',
    b'{"motion": 3}',
    b"[" * 70_000,
]


@pytest.mark.parametrize("corrupt_content", CORRUPT_CONTENTS, ids=range(len(CORRUPT_CONTENTS)))
def test_corrupt_file_is_renamed_without_overwriting_earlier_backup(settings_path, corrupt_content):
    for backup_name in ("settings.damaged", "settings.damaged1"):
        settings_path.write_bytes(corrupt_content)
        file = SettingsFile(settings_path)
        assert file.load_settings() == Settings()
        assert file.error_message.endswith(f"The file is now {backup_name}.")
        assert settings_path.with_name(backup_name).read_bytes() == corrupt_content
        file.update_settings(coach=True)
        assert SettingsFile(settings_path).load_settings().coach


async def test_corrupt_file_is_reported_to_player(settings_path):
    settings_path.write_text("{")
    async with run_local_app() as terminal:
        assert "Your settings could not" in terminal.text


def test_file_of_newer_version_is_not_modified(settings_path):
    settings_path.write_text(newer := '{"version": 2, "theme": "plaid"}')
    file = SettingsFile(settings_path)
    assert file.load_settings() == Settings()
    file.update_settings(coach=True)
    assert "newer version" in file.error_message
    assert [entry.read_text() for entry in settings_path.parent.iterdir()] == [newer]


def test_changes_from_two_instances_are_merged(settings_path):
    first_file, second_file = SettingsFile(settings_path), SettingsFile(settings_path)
    first_file.load_settings()
    second_file.update_settings(name="Bo")
    first_file.update_settings(coach=True)
    assert SettingsFile(settings_path).load_settings() == Settings(name="Bo", coach=True)


async def test_settings_apply_in_memory_when_saving_fails(data_directory):
    data_directory.write_text("a file where the folder should be")
    async with run_local_app() as terminal:
        await terminal.press_keys("s", "down", "right", "enter")
        assert "Your settings cannot be" in terminal.text
        assert terminal.app.output_filter.theme is ThemeName.LIGHT


async def test_saving_the_form_keeps_a_change_made_in_another_window(data_directory):
    async with run_local_app() as terminal:
        SettingsFile(data_directory / "settings.json").update_settings(
            name="Bo", pace=Pace.FAST, bell=True
        )
        await terminal.press_keys("s", "down", "right", "enter")
    expected = Settings(name="Bo", pace=Pace.FAST, bell=True, theme=ThemeName.LIGHT)
    assert SettingsFile(data_directory / "settings.json").load_settings() == expected


def test_two_windows_keep_each_others_changes_within_one_field(settings_path):
    SettingsFile(settings_path).update_settings(tips_seen=("old",), lines_heard={"a": 0b001})
    first, second = SettingsFile(settings_path), SettingsFile(settings_path)
    assert first.load_settings() == second.load_settings()
    first.update_settings(
        tips_seen=("old", "dice"), lines_heard={"a": 0b011, "b": 1}, best_streak=9
    )
    first.update_settings(kids=KidsSettings(short=True))
    second.update_settings(tips_seen=("words",), lines_heard={"a": 0b100}, best_streak=4)
    second.update_settings(kids=KidsSettings(seats=(2, 1)))
    assert SettingsFile(settings_path).load_settings() == Settings(
        tips_seen=("dice", "words"),
        lines_heard={"a": 0b110, "b": 1},
        best_streak=9,
        kids=KidsSettings(seats=(2, 1), short=True),
    )


async def test_unsaved_settings_are_saved_when_the_app_exits(data_directory):
    async with run_local_app() as terminal:
        with simulate_full_disk():
            terminal.app.update_settings(bell=True)
    assert SettingsFile(data_directory / "settings.json").load_settings().bell
