"""The base screen of the main menu and the lobby, and its widget of game cards and buttons."""

from collections.abc import Callable, Iterable
from copy import replace
from dataclasses import dataclass, field
from functools import partial
from typing import override

from textual.geometry import Offset, Region

from engine.dice.game import DICE
from engine.words.game import WORDS
from tui.app.base.bars import Caption, KeyClicked
from tui.app.base.breakpoints import STANDARD_SIZE
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing import art
from tui.app.base.drawing.canvas import HEAVY_BORDER, ROUNDED_BORDER, Canvas
from tui.app.base.drawing.text import wrap_balanced
from tui.app.base.drawing.tiles import (
    LARGE,
    NORMAL,
    Tile,
    choose_tile_size,
    draw_tile_row,
    measure_tile_row,
)
from tui.app.base.screen import StinkerScreen
from tui.controllers.instructions import CONFIRM, format_instruction
from tui.controllers.keys import KeyBinding
from tui.terminal.color_roles import ColorRole

GAME_CARD_COUNT = 2  # the first items of a menu are the games
_PICTURES = (art.SKUNK, art.PIG)
_LOGO_TILES = [Tile(char) for char in "STINKER"]
_PICTURE_ROWS = 5
_INLINE_KEY_MIN_WIDTH = 26  # a card this wide shows its key beside its title
_GAME_DESCRIPTIONS = (
    "Race to spell a witty answer. The slowest player judges.",
    "Get rid of your dice, and stay out of the mud.",
)


@dataclass(frozen=True)
class MenuItem:
    key: str
    title: str
    description: str  # the caption while the item is selected
    action: Callable[[], object] = field(compare=False)
    is_dimmed: bool = False


@dataclass(frozen=True)
class MenuModel:
    items: tuple[MenuItem, ...]
    selected_index: int | None
    # If False, the game descriptions may also be omitted to save space.
    shows_logo: bool = True
    is_touch: bool = False  # hides shortcut keys, and gives button height priority


def count_button_columns(width: int, item_count: int) -> int:
    """Return the number of buttons per row for a menu of `item_count` items, cards included.

    It is 2 on a narrow screen, otherwise 3 if that fills every row, otherwise 4.
    """
    return 2 if width < STANDARD_SIZE.width else 4 if (item_count - GAME_CARD_COUNT) % 3 else 3


def _count_button_rows(canvas: Canvas, model: MenuModel) -> int:
    return -(
        -(len(model.items) - GAME_CARD_COUNT)
        // count_button_columns(canvas.width, len(model.items))
    )


class Menu(CanvasWidget[MenuModel]):
    DEFAULT_CSS = "Menu { height: 1fr; }"

    @override
    def paint_content(self, canvas: Canvas, content: MenuModel) -> None:
        content = replace(content, is_touch=self.is_touch)
        button_row_count = _count_button_rows(canvas, content)
        if canvas.width < STANDARD_SIZE.width or canvas.height < button_row_count + (
            17 if content.shows_logo else 10
        ):
            _paint_compact_menu(canvas, content)
            return
        tile_size = choose_tile_size(
            _LOGO_TILES, canvas.width, max(LARGE.height, (canvas.height - 4) // 7)
        )
        logo_rows = tile_size.height * content.shows_logo
        button_height = 3 if canvas.height - logo_rows >= 18 + 3 * button_row_count else 1
        button_gap = int(
            button_height == 1 and canvas.height - logo_rows >= 11 + 2 * button_row_count
        )
        buttons_height = button_row_count * button_height + (button_row_count - 1) * button_gap
        available_height = canvas.height - logo_rows - buttons_height
        scale = max(1, min((canvas.width - 14) // 48, (available_height - 9) // _PICTURE_ROWS))
        text_rows = 3 if available_height >= _PICTURE_ROWS + 5 else 1
        card_rows = _PICTURE_ROWS * scale + text_rows + 2 + 2 * (scale > 1)
        card_rows += scale == 1 and available_height >= card_rows + 3
        # The top and bottom margins take priority: a card's border already acts as half a gap.
        spare_height = max(0, available_height - card_rows)
        gap = spare_height // (3 + content.shows_logo) or int(
            spare_height > 1 and not content.shows_logo
        )
        top = (available_height - card_rows - gap * (1 + content.shows_logo) + 1) // 2
        if content.shows_logo:
            draw_tile_row(
                canvas,
                (canvas.width - measure_tile_row(_LOGO_TILES, tile_size) + 1) // 2,
                top,
                _LOGO_TILES,
                tile_size,
            )
            top += logo_rows + gap

        width = min(canvas.width - 4, max(40 + 36 * scale, 14 + 48 * scale)) // 4 * 4
        left = (canvas.width - width) // 2
        cards = Region(left, top, width, card_rows)
        _draw_game_cards(canvas, cards, content, scale, text_rows)
        buttons = Region(left, cards.bottom + gap, width, button_height)
        _draw_buttons(canvas, buttons, content, button_gap)


def _paint_compact_menu(canvas: Canvas, model: MenuModel) -> None:
    """Draw the menu on a small canvas.

    Spare rows go to the pictures, the logo, taller buttons and the descriptions, in that order.
    """
    button_row_count = _count_button_rows(canvas, model)
    spare_height = canvas.height - 3 - button_row_count

    def allocate_rows(row_count: int) -> int:
        """Deduct `row_count` from `spare_height` and return it, or return 0 if too few rows
        remain.
        """
        nonlocal spare_height
        allocated = row_count if row_count <= spare_height else 0
        spare_height -= allocated
        return allocated

    # A tap in the gap activates the button above.
    button_gap = int(model.is_touch and allocate_rows(button_row_count) > 0)
    picture_rows = allocate_rows(_PICTURE_ROWS)
    logo_rows = allocate_rows(NORMAL.height * model.shows_logo)
    button_height = 3 if allocate_rows((2 - button_gap) * button_row_count) else 1
    button_gap = int(button_height == 1 and (button_gap or allocate_rows(button_row_count - 1)) > 0)
    text_rows = 1 + allocate_rows(4 if canvas.width < 70 else 2)
    gap = allocate_rows(2) // 2
    top = spare_height // 2
    if logo_rows:
        draw_tile_row(
            canvas,
            (canvas.width - measure_tile_row(_LOGO_TILES, NORMAL) + 1) // 2,
            top,
            _LOGO_TILES,
            NORMAL,
        )
    width = min(canvas.width, 76) // 4 * 4
    cards = Region(
        (canvas.width - width) // 2, top + logo_rows + gap, width, picture_rows + text_rows + 2
    )
    _draw_game_cards(canvas, cards, model, 1, text_rows)
    _draw_buttons(
        canvas, Region(cards.x, cards.bottom + gap, width, button_height), model, button_gap
    )


def _draw_game_cards(
    canvas: Canvas, row: Region, model: MenuModel, scale: int, text_rows: int
) -> None:
    """Draw the game cards side by side in `row`, each as a hotspot for its shortcut key."""
    width, margin = row.width // GAME_CARD_COUNT, int(canvas.width >= STANDARD_SIZE.width)
    for index, item in enumerate(model.items[:GAME_CARD_COUNT]):
        area = Region(row.x + index * width + margin, row.y, width - 2 * margin, row.height)
        _draw_game_card(
            canvas,
            area,
            _hide_key_on_touch(item, model),
            index == model.selected_index,
            index,
            scale,
            text_rows,
        )
        canvas.add_hotspot(area, partial(KeyClicked, item.key))


def _draw_buttons(canvas: Canvas, first_row: Region, model: MenuModel, gap: int) -> None:
    """Draw the buttons in a grid that starts at `first_row`, with `gap` lines between its rows."""
    x, y, width, height = first_row
    column_count = count_button_columns(canvas.width, len(model.items))
    for index, item in enumerate(model.items[GAME_CARD_COUNT:]):
        row, column = divmod(index, column_count)
        # A partial row is stretched to the full width.
        row_length = min(column_count, len(model.items) - GAME_CARD_COUNT - row * column_count)
        left, right = column * width // row_length, (column + 1) * width // row_length
        area = Region(x + left, y + row * (height + gap), right - left, height)
        margin = int(canvas.width >= STANDARD_SIZE.width or height == 1)
        inside = area.shrink((0, margin, 0, margin))
        _draw_button(
            canvas,
            inside,
            _hide_key_on_touch(item, model),
            GAME_CARD_COUNT + index == model.selected_index,
        )
        canvas.add_hotspot(area.grow((0, 0, gap, 0)), partial(KeyClicked, item.key))


def _hide_key_on_touch(item: MenuItem, model: MenuModel) -> MenuItem:
    """Return `item` without its shortcut key on a touch screen, otherwise unchanged."""
    return replace(item, key="") if model.is_touch else item


def _draw_game_card(
    canvas: Canvas,
    area: Region,
    item: MenuItem,
    is_selected: bool,
    index: int,
    scale: int,
    text_rows: int,
) -> None:
    """Draw the card for game `index`: its picture at `scale`, above `text_rows` rows of text."""
    canvas.fill_area(area.shrink((1, 1, 1, 1)), art.get_art_background(canvas, scale))
    canvas.draw_border(
        area,
        ColorRole.GOLD if is_selected else ColorRole.GHOST,
        HEAVY_BORDER if is_selected else ROUNDED_BORDER,
    )
    title_row = area.bottom - 1 - text_rows
    canvas.fill_area(Region(area.x + 1, title_row, area.width - 2, text_rows), ColorRole.FELT_LIGHT)
    picture = art.crop_pixels(art.scale_pixels(_PICTURES[index], scale), area.width - 2, left=0)
    left = area.x + (area.width - len(picture[0])) // 2
    if title_row > area.y + 1:
        canvas.draw_pixels(left, title_row - len(picture) // 2 - (scale > 1), picture)
    canvas.write_centered(
        title_row,
        item.title,
        ColorRole.GOLD if is_selected else ColorRole.CHALK,
        within=area,
        bold=True,
    )
    if area.width >= _INLINE_KEY_MIN_WIDTH:
        canvas.write_text(area.x + 2, title_row, item.key, ColorRole.GOLD, bold=True)
    elif item.key:
        canvas.write_text(area.x + 1, area.y, f" {item.key} ", ColorRole.GOLD, bold=True)
    if is_selected:
        canvas.selection = Offset(area.x + 2, title_row)
    description_lines = wrap_balanced(
        _GAME_DESCRIPTIONS[index], min(32, area.width - 2), text_rows - 1
    )
    for y, line in enumerate(description_lines, start=title_row + 1):
        canvas.write_centered(y, line, ColorRole.FAINT, within=area)


def _draw_button(canvas: Canvas, area: Region, item: MenuItem, is_selected: bool) -> None:
    """Draw `item` as a button in `area`: with a border, or filled if `area` is one row high."""
    y, color_role = area.y + area.height // 2, ColorRole.GOLD if is_selected else ColorRole.CHALK
    if area.height > 1:
        canvas.draw_border(
            area,
            ColorRole.GOLD if is_selected else ColorRole.GHOST,
            HEAVY_BORDER if is_selected else ROUNDED_BORDER,
        )
        area = area.shrink((0, 1, 0, 1))
    else:
        canvas.fill_area(area, ColorRole.FELT_LIGHT)
        canvas.write_text(area.x, y, "▶" * is_selected, ColorRole.GOLD)
    canvas.write_text(
        area.x + 1, y, item.key, ColorRole.FAINT if item.is_dimmed else ColorRole.GOLD, bold=True
    )
    if is_selected:
        canvas.selection = Offset(area.x + 1, y)
    title_area = area.shrink((0, 0, 0, 2 * bool(item.key)))
    canvas.write_centered(
        y,
        item.title,
        ColorRole.FAINT if item.is_dimmed else color_role,
        within=title_area,
        bold=not item.is_dimmed,
    )


class BaseMenuScreen(StinkerScreen):
    # Every user starts here, including those whose terminal does not send F1.
    HELP_KEY_LABEL = "?/f1"

    def __init__(self) -> None:
        super().__init__()
        self.menu, self.caption = Menu(), Caption()
        self.selected_index = 0
        self._daily_description = ""  # loaded on first use

    def get_button_items(self) -> Iterable[MenuItem]:
        """Return the menu items that are shown as buttons below the game cards."""
        raise NotImplementedError

    def get_menu_items(self) -> tuple[MenuItem, ...]:
        """Return all menu items: the two game cards, then the buttons."""
        games = (
            MenuItem(
                str(key),
                game.title,
                description,
                partial(self.stinker_app.show_game_setup, game.id),
            )
            for key, game, description in (
                (
                    1,
                    WORDS,
                    format_instruction(t"{CONFIRM:Press} to play the word game against bots."),
                ),
                (2, DICE, format_instruction(t"{CONFIRM:Press} to play the dice game.")),
            )
        )
        return (*games, *self.get_button_items())

    def create_daily_item(self) -> MenuItem:
        """Return the menu item that opens the daily challenge."""
        return MenuItem("d", "The daily", "", self.stinker_app.show_daily)

    def describe_item(self, item: MenuItem) -> str:
        """Return the caption for `item`. The daily's is built from saved progress, and cached."""
        if not (item.description or self._daily_description):
            from tui.controllers.daily import calendar, results

            attempts = self.stinker_app.services.progress.get_daily_attempts()
            self._daily_description = results.format_menu_description(
                calendar.get_day_to_play(attempts), attempts
            )
        return item.description or self._daily_description

    @override
    def on_screen_suspend(self) -> None:
        self._daily_description = ""

    @override
    def get_exit_binding(self) -> None:
        return None

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        yield KeyBinding("enter space", partial(self._run_menu_item, self.selected_index), "choose")
        yield KeyBinding("right tab", partial(self._cycle_selection, 1), "move", "←→↑↓")
        yield KeyBinding("left shift+tab", partial(self._cycle_selection, -1))
        yield KeyBinding("down", self.move_selection_down)
        yield KeyBinding("up", self._move_selection_up)
        yield from self.get_shortcut_bindings()

    def get_shortcut_bindings(self) -> Iterable[KeyBinding]:
        """Yield a binding for each menu item's shortcut key."""
        for index, item in enumerate(self.get_menu_items()):
            yield KeyBinding(item.key, partial(self._run_menu_item, index))

    def move_selection_down(self) -> None:
        column_count = count_button_columns(self.screen_size.width, len(self.get_menu_items()))
        last_index = len(self.get_menu_items()) - 1
        if self.selected_index < GAME_CARD_COUNT:
            self.selected_index = (
                GAME_CARD_COUNT + self.selected_index * (column_count + 1) // GAME_CARD_COUNT
            )
        elif (self.selected_index - GAME_CARD_COUNT) // column_count < (
            last_index - GAME_CARD_COUNT
        ) // column_count:
            self.selected_index = min(self.selected_index + column_count, last_index)

    def _move_selection_up(self) -> None:
        column_count = count_button_columns(self.screen_size.width, len(self.get_menu_items()))
        if self.selected_index >= GAME_CARD_COUNT + column_count:
            self.selected_index -= column_count
        elif self.selected_index >= GAME_CARD_COUNT:
            self.selected_index = (
                (self.selected_index - GAME_CARD_COUNT) * GAME_CARD_COUNT // column_count
            )

    def _cycle_selection(self, delta: int) -> None:
        """Move the selection by `delta` items, wrapping around at either end."""
        self.selected_index = (self.selected_index + delta) % len(self.get_menu_items())

    def _run_menu_item(self, index: int) -> None:
        """Select the menu item at `index` and run its action."""
        self.selected_index = index
        self.get_menu_items()[index].action()
