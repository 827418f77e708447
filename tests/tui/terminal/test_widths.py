"""Tests that a row's border stays aligned whatever cell width a terminal assigns to a name."""

import re
import shlex
import shutil
import subprocess
import unicodedata

import pytest
from rich.cells import cell_len

from tests.support.pty_process import CHECKOUT_COMMAND
from tests.support.ssh import wait_until
from tui.app.base.drawing.canvas import Canvas, Span
from tui.storage.settings import ThemeName
from tui.terminal.capabilities import ColorDepth
from tui.terminal.color_roles import ColorRole
from tui.terminal.output_filter import get_output_filter

DEVANAGARI_NAME = "प्रिया शर्मा"
AMBIGUOUS_WIDTH_NAMES = [
    DEVANAGARI_NAME,
    "தமிழ்",
    "അവന്\u200d a",
    "می\u200cخواهم",
    "👨\u200d👩\u200d👧",
    "👍🏽 Jo",
    "Jo\u200d",
]


def create_width_function(zero_width_categories):
    """Return the width function of a terminal that joins no characters and gives no cell to
    `zero_width_categories`.
    """

    def get_width(character):
        wide = unicodedata.east_asian_width(character) == "W"
        return 0 if unicodedata.category(character) in zero_width_categories else 1 + wide

    return get_width


def draw_framed_name(name):
    canvas = Canvas(24, 3)
    canvas.draw_border(canvas.area, ColorRole.GOLD)
    canvas.write_text(2, 1, name)
    return canvas


@pytest.mark.parametrize(
    "get_width", [create_width_function({"Mn", "Cf"}), create_width_function({"Mn", "Cf", "Mc"})]
)
@pytest.mark.parametrize("name", AMBIGUOUS_WIDTH_NAMES)
def test_border_stays_aligned_around_ambiguous_width_text(name, get_width):
    row = draw_framed_name(name).get_row_strip(1).text
    assert cell_len(row) == 24
    output = get_output_filter(ThemeName.DARK, ColorDepth.TRUE, False).filter_output(
        f"\x1b[2;1H{row}"
    )
    cells, x = {}, 0
    for column, character in re.findall(r"\x1b\[2;(\d+)H|(.)", output):
        if column:
            x = int(column) - 1
        elif get_width(character):
            cells[x], x = character, x + get_width(character)
    assert [x for x, character in cells.items() if character == "│"] == [0, 23]


def test_row_with_ambiguous_width_text_is_fully_redrawn():
    assert draw_framed_name(DEVANAGARI_NAME).compute_changed_spans(
        draw_framed_name(DEVANAGARI_NAME[:-1])
    ) == [Span(1, 0, 24)]


def test_spacing_vowel_sign_is_measured_as_one_cell():
    assert cell_len(DEVANAGARI_NAME) == 10


@pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")
async def test_devanagari_name_in_tmux_is_complete_and_its_row_aligned(tmp_path):
    def run_tmux(*arguments):
        command = ["tmux", "-u", "-f", "/dev/null", "-S", str(tmp_path / "s"), *arguments]
        return subprocess.check_output(command, encoding="utf-8")

    def capture_rows_if_ready():
        lines = run_tmux("capture-pane", "-p").splitlines()
        return lines if any("Press Enter to roll" in line for line in lines) else None

    play_command = [
        "env",
        "LC_ALL=C.UTF-8",
        *CHECKOUT_COMMAND,
        "play",
        "dice",
        "--name",
        DEVANAGARI_NAME,
    ]
    run_tmux("new", "-d", "-x", "80", "-y", "25", shlex.join(play_command))
    try:
        lines = await wait_until(capture_rows_if_ready)
    finally:
        run_tmux("kill-server")
    get_width = create_width_function({"Mn"})

    def get_border_columns(line):
        return [
            sum(map(get_width, line[:index]))
            for index, glyph in enumerate(line)
            if glyph in "┏┓┗┛┃"
        ]

    name_row_index = next(
        y for y, line in enumerate(lines) if DEVANAGARI_NAME in line and get_border_columns(line)
    )
    assert get_border_columns(lines[name_row_index]) == get_border_columns(
        lines[name_row_index + 1]
    )
