"""The player's tile rack, and the spectator's view of every player's rack."""

from dataclasses import dataclass
from functools import lru_cache, partial
from typing import override

from textual.geometry import Region
from textual.message import Message

from engine.words.state import Phase
from engine.words.tiles import BLANK, BLANKS_PER_RACK, RACK_SIZE
from engine.words.view import WordsView
from tui.app.base.bars import KeyClicked
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.names import truncate_name
from tui.app.base.drawing.tiles import (
    BIG,
    FACE_DOWN,
    FLAT,
    HUGE,
    LARGE,
    NORMAL,
    SLIM,
    SQUAT,
    Tile,
    TileSize,
    TileStyle,
    choose_tile_size,
    draw_tile,
    draw_tile_row,
    measure_tile_row,
)
from tui.controllers.words.model import COMPACT_LAYOUT_THRESHOLD
from tui.controllers.words.names import format_seat_name
from tui.controllers.words.tray_editor import SYMBOLS_KEY
from tui.controllers.words.tray_model import sort_and_add_blanks
from tui.terminal.color_roles import ColorRole, get_seat_color

_SLOT_COUNT = 26  # the 25 tiles, then the space bar
# (tile size, tiles per row) options, the easiest to tap first.
_GRIDS = (
    *((size, 13) for size in (HUGE, BIG, LARGE, NORMAL)),
    (NORMAL, 9),
    (NORMAL, 7),
    (SLIM, 13),
    (SLIM, 9),
    (SQUAT[0], 13),
    (SQUAT[0], 9),
    (SQUAT[0], 7),
    (SQUAT[1], 9),
    (SQUAT[2], 13),
    (FLAT, 13),
)
FACE_DOWN_SLOT = "?"
# In columns.
_MAX_NAME_WIDTH = 18
_RACK_WIDTH = RACK_SIZE + BLANKS_PER_RACK + 2
_TWO_COLUMN_MIN_WIDTH = 2 * (_RACK_WIDTH + 10)


@dataclass(frozen=True)
class RackModel:
    label: str
    slots: str  # a letter, BLANK, FACE_DOWN_SLOT, or a space for a gap
    is_playable: bool = False
    picker_characters: str = ""  # letters or symbols to choose from, shown instead of the rack
    outgoing_slots: str = ""  # the previous rack, while it slides off to the left
    slide_progress: float = 1.0


class Rack(CanvasWidget[RackModel]):
    @dataclass
    class TileSelected(Message):
        slot: int

    @dataclass
    class CharacterEntered(Message):
        char: str

    @override
    def paint_content(self, canvas: Canvas, content: RackModel) -> None:
        size, slot_areas = _layout_slots(canvas.width, canvas.height)
        inset = size is NORMAL
        label = "" if content.picker_characters else content.label
        canvas.write_text(slot_areas[0].x + inset, slot_areas[0].y - 1, label, ColorRole.FAINT)
        if content.picker_characters:
            for char, slot_area in zip(content.picker_characters, slot_areas, strict=True):
                draw_tile(canvas, slot_area.x, slot_area.y, Tile(char), size, ColorRole.BLANK_TILE)
                canvas.add_hotspot(slot_area, partial(self.CharacterEntered, char))
            return

        shift = round(canvas.width * (1 - content.slide_progress))
        for slots, x_offset in (
            (content.outgoing_slots, shift - canvas.width),
            (content.slots, shift),
        ):
            for char, slot_area in zip(slots, slot_areas, strict=False):
                _draw_slot(
                    canvas,
                    slot_area.translate((x_offset, 0)) if x_offset else slot_area,
                    char,
                    size,
                )
        if content.is_playable:
            for slot, char in enumerate(content.slots):
                if char != " ":
                    canvas.add_hotspot(slot_areas[slot], partial(self.TileSelected, slot))
            space_bar = slot_areas[-1]
            middle = space_bar.y + (size.height - 1) // 2
            # Otherwise only the page has this button.
            if self.is_touch and space_bar.width > size.width:
                space_bar, symbols_button = space_bar.split_vertical(-size.width)
                canvas.write_centered(middle, "!?", ColorRole.FAINT, within=symbols_button)
                canvas.add_hotspot(symbols_button, partial(KeyClicked, SYMBOLS_KEY))
            if space_bar.width < len("space"):
                canvas.write_text(
                    space_bar.x,
                    middle,
                    "_" * (space_bar.width - size.gap),
                    ColorRole.CHALK,
                    ColorRole.FELT_LIGHT,
                )
            else:
                canvas.write_centered(
                    middle, "space", ColorRole.FAINT, within=space_bar.translate((inset, 0))
                )
            canvas.add_hotspot(space_bar, partial(self.CharacterEntered, " "))


def _can_fit_grid(width: int, height: int, size: TileSize, column_count: int) -> bool:
    """Return whether all slots fit in `width` by `height` at tile `size`, `column_count` to a row.

    Pixel-font tiles also need a margin, a gap between rows and a row for the label.
    """
    spare_x, spare_y = (2, 3) if size.font_size else (0, 0)
    row_count = -(-_SLOT_COUNT // column_count)
    return (
        width >= column_count * size.width + spare_x and height >= row_count * size.height + spare_y
    )


@lru_cache(maxsize=64)
def _layout_slots(width: int, height: int) -> tuple[TileSize, tuple[Region, ...]]:
    """Return the best tile size for `width` by `height`, and the region of each slot.

    The last region is the space bar, which fills the rest of the last row.
    """
    size, column_count = next(
        (grid for grid in _GRIDS if _can_fit_grid(width, height, *grid)), _GRIDS[-1]
    )
    row_count, row_stride = -(-_SLOT_COUNT // column_count), size.height + bool(size.font_size)
    left = (width - column_count * size.width + 1) // 2
    top = (height - (row_count - 1) * row_stride - size.height + 1) // 2
    *tiles, space_bar = (
        Region(
            left + slot % column_count * size.width,
            top + slot // column_count * row_stride,
            size.width,
            size.height,
        )
        for slot in range(_SLOT_COUNT)
    )
    return size, (
        *tiles,
        space_bar.grow((0, (row_count * column_count - _SLOT_COUNT) * size.width, 0, 0)),
    )


def _draw_slot(canvas: Canvas, slot_area: Region, char: str, size: TileSize) -> None:
    """Draw the rack tile for `char` in `slot_area`, or a dot if `char` is a space."""
    if char == " ":
        canvas.write_centered(
            slot_area.y + (size.height - 1) // 2, "·", ColorRole.GHOST, within=slot_area
        )
    else:
        draw_tile(canvas, slot_area.x, slot_area.y, get_rack_tile(char), size)


@lru_cache(maxsize=64)
def get_rack_tile(char: str) -> Tile:
    """Return the tile that represents the rack character `char`: a letter, a blank or face down."""
    return {BLANK: Tile(" ", TileStyle.BLANK), FACE_DOWN_SLOT: FACE_DOWN}.get(char, Tile(char))


class AllRacks(CanvasWidget[WordsView]):
    """Shows every player's rack. If they do not all fit, players still racing have priority."""

    @override
    def paint_content(self, canvas: Canvas, content: WordsView) -> None:
        if content.rules.hidden and not all(content.racks):
            _paint_anonymous_progress(canvas, content)
            return
        seats = list(content.seats)
        column_count = (
            2 if len(seats) > canvas.height and canvas.width >= _TWO_COLUMN_MIN_WIDTH else 1
        )
        height, width = canvas.height, canvas.width // column_count
        if len(seats) > height * column_count:
            height -= 1
            racing_first = sorted(seats, key=lambda seat: seat not in content.racing_seats)
            seats = sorted(racing_first[: height * column_count])
            canvas.write_centered(
                height, f"and {len(racing_first) - len(seats)} more", ColorRole.FAINT
            )
        row_count = -(-len(seats) // column_count)
        for column in range(column_count if seats else 0):
            area = Region(column * width, 0, width, height)
            _paint_racks(canvas, area, content, seats[column * row_count :][:row_count], row_count)


def _paint_anonymous_progress(canvas: Canvas, view: WordsView) -> None:
    """Draw one tile per racer, with a check mark for each who has yelled, without identifying
    seats.
    """
    racer_count = len(view.players) - (view.judge is not None)
    finished_count = racer_count - view.racing_count if view.phase is Phase.RACE else 0
    tiles = [Tile("✓")] * finished_count + [FACE_DOWN] * (racer_count - finished_count)
    size = choose_tile_size(tiles, canvas.width - 2, NORMAL.height)
    y = max(0, canvas.height - size.height - 3) // 2
    draw_tile_row(canvas, (canvas.width - measure_tile_row(tiles, size)) // 2, y, tiles, size)
    below = Region(1, y + size.height + 1, canvas.width - 2, 2)
    canvas.write_paragraph(below, "Authors are hidden, so their racks are too.", ColorRole.FAINT)


def _paint_racks(
    canvas: Canvas, area: Region, view: WordsView, seats: list[int], row_count: int
) -> None:
    """Draw the name and rack of each of `seats` in `area`, spaced as for `row_count` racks."""
    row_stride = max(1, min(5, area.height // row_count))
    name_width = max(4, min(_MAX_NAME_WIDTH, area.width - _RACK_WIDTH))
    for row, seat in enumerate(seats):
        rack = view.racks[seat] if view.racks else FACE_DOWN_SLOT * RACK_SIZE
        tiles = [get_rack_tile(char) for char in sort_and_add_blanks(rack)]
        size = choose_tile_size(
            tiles, area.width - name_width - 2, row_stride - 1 if row_stride > 3 else row_stride
        )
        top = (area.height - row_stride * (row_count - 1) - size.height) // 2
        left = area.x + (area.width - name_width - measure_tile_row(tiles, size)) // 2
        name_area = Region(left, top + row * row_stride, name_width, size.height)
        y, yell_marker = name_area.y + size.height // 2, " ✓" if seat in view.yelled_seats else ""
        name = truncate_name(format_seat_name(view, seat), name_width - 2 - len(yell_marker))
        x = canvas.write_text(left, y, name, get_seat_color(seat), bold=True)
        canvas.write_text(x, y, yell_marker, ColorRole.GOLD)
        if seat == view.judge:
            canvas.write_text(name_area.right, y, "judges this round", ColorRole.FAINT)
        elif (
            row_stride == 1 and len(view.players) > COMPACT_LAYOUT_THRESHOLD
        ):  # adjacent rows of tiles would merge
            color_role = ColorRole.FAINT if yell_marker else ColorRole.TILE
            for x, tile in enumerate(tiles):
                canvas.write_text(
                    name_area.right + x * size.width,
                    y,
                    tile.char.strip() or "*",
                    color_role,
                    bold=not yell_marker,
                )
        else:
            draw_tile_row(canvas, name_area.right, name_area.y, tiles, size)
