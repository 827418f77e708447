"""The widget that shows a round's answers. It allocates rows; `AnswerLayout` draws each answer.

Up to six answers are a single list, in a wide or a narrow form. More are a compact list below a
preview of the focused one, whose items do not move with the focus, so that they are easy to tap.
"""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple, override

from rich.cells import cell_len
from textual.geometry import Offset, Region

from tui.app.base.breakpoints import STANDARD_SIZE
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing.answer_layout import (
    AnswerLayout,
    AnswerParts,
    BylinePosition,
    measure_badges,
)
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.tiles import BIG, HUGE, LARGE, NORMAL, ONE_LINE, SLIM
from tui.app.words.widgets.answer_model import AnswerSelected, AnswersModel
from tui.controllers.words.model import COMPACT_LAYOUT_THRESHOLD
from tui.terminal.color_roles import ColorRole

# Columns for an answer's marker and number.
_WIDE_GUTTER_WIDTH, _COMPACT_GUTTER_WIDTH, _NARROW_GUTTER_WIDTH = 5, 4, 3
_POINTS_WIDTH = len("23 pts")
# Minimum widths of an item of the compact list, in columns.
_MIN_WIDTH_WITH_POINTS, _MIN_WIDTH_WITH_SPACED_TILES, _MIN_WIDTH_WITH_PITCH = 36, 50, 70


class _Item(NamedTuple):
    """One answer's layout and position in a list."""

    layout: AnswerLayout
    area: Region
    tile_height: int = 0


class _CompactStyle(NamedTuple):
    column_count: int
    tile_height: int = 1
    has_byline_row: bool = False
    gap: int = 0


class RoundAnswers(CanvasWidget[AnswersModel]):
    @override
    def paint_content(self, canvas: Canvas, content: AnswersModel) -> None:
        if not content.answers:
            canvas.write_paragraph(canvas.area, "No answers this time.", ColorRole.FAINT)
        elif len(content.answers) > COMPACT_LAYOUT_THRESHOLD:
            _paint_compact_list(canvas, content)
        elif canvas.width < STANDARD_SIZE.width or canvas.height < 2 * len(content.answers):
            _paint_list(
                canvas, content, _layout_narrow_items(canvas, content), _NARROW_GUTTER_WIDTH
            )
        else:
            _paint_list(canvas, content, _layout_wide_items(canvas, content), _WIDE_GUTTER_WIDTH)


def _paint_list(
    canvas: Canvas, model: AnswersModel, items: Sequence[_Item], gutter_width: int
) -> None:
    """Stack `items` centered vertically, or scrolled so that the focused one is visible."""
    heights = [item.area.height for item in items]
    spare_height = canvas.height - sum(heights)
    gap = int(spare_height >= len(items))
    y = (spare_height - gap * (len(items) - 1)) // 2
    if spare_height < 0:
        y = min(0, canvas.height - sum(heights[: (model.focused_index or 0) + 1]))
    for index, item in enumerate(items):
        _paint_item(canvas, model, index, item, y, gutter_width)
        y += item.area.height + gap


def _paint_item(
    canvas: Canvas, model: AnswersModel, index: int, item: _Item, y_offset: int, gutter_width: int
) -> None:
    """Draw answer `index` as a clickable `item`, with its marker and number in the gutter."""
    area, is_focused = item.area.translate((0, y_offset)), index == model.focused_index
    padding = int(gutter_width == _WIDE_GUTTER_WIDTH)
    if is_focused:
        canvas.fill_area(area, ColorRole.FELT_LIGHT)
    y = item.layout.draw_answer(
        canvas, area.shrink((0, padding, 0, gutter_width)), item.tile_height
    )
    canvas.write_text(area.x + padding, y, model.get_marker(index), ColorRole.GOLD)
    number_color = ColorRole.GOLD if is_focused else ColorRole.FAINT
    canvas.write_right_aligned(area.x + gutter_width - 1, y, str(index + 1), number_color)
    canvas.add_hotspot(area, partial(AnswerSelected, index))
    if is_focused:
        canvas.selection = Offset(area.x + padding, y)


def _try_grow_heights(
    available_height: int,
    all_heights: tuple[list[int], ...],
    heights: list[int],
    indexes: Sequence[int],
    target_height: int,
) -> None:
    """Raise `heights[i]` to at least `target_height` for every i in `indexes`, or for none of them.

    `heights` is one of `all_heights`, whose total must stay within `available_height`.
    """
    extra = sum(max(0, target_height - heights[index]) for index in indexes)
    if sum(map(sum, all_heights)) + extra <= available_height:
        for index in indexes:
            heights[index] = max(target_height, heights[index])


def _layout_wide_items(canvas: Canvas, model: AnswersModel) -> list[_Item]:
    """Return the items of the wide list. Complete pitches have priority over larger tiles."""
    width = canvas.width - _WIDE_GUTTER_WIDTH - 3
    all_indexes = range(len(model.answers))
    focused_indexes = [] if model.focused_index is None else [model.focused_index]
    all_parts = []
    for index, answer in enumerate(model.answers):
        points = answer.build_points_badges(index == model.winner_index) or [("", ColorRole.FAINT)]
        badges = answer.build_reaction_badges(is_compact=False)
        badges += [(text.rjust(_POINTS_WIDTH), color_role) for text, color_role in points]
        all_parts.append(model.build_parts(index, badges))

    tile_heights, text_heights = [1 for _ in all_indexes], [1 for _ in all_indexes]
    grow_heights = partial(_try_grow_heights, canvas.height, (tile_heights, text_heights))
    for index in (*focused_indexes, *all_indexes):
        grow_heights(text_heights, [index], len(all_parts[index].wrap_byline(width, hanging=True)))
    grow_heights(tile_heights, focused_indexes, NORMAL.height)
    grow_heights(tile_heights, all_indexes, NORMAL.height)
    if model.winner_index is not None and canvas.width >= 110:
        grow_heights(tile_heights, focused_indexes, LARGE.height + 1)
    if canvas.width >= 150:
        grow_heights(tile_heights, all_indexes, LARGE.height + 1)
        for size in (BIG, HUGE):
            grow_heights(tile_heights, focused_indexes, size.height + 1)
    return [
        _Item(
            AnswerLayout(
                parts, width, tile_height, byline=BylinePosition.BELOW_HANGING, reserved_width=1
            ),
            Region(1, 0, canvas.width - 2, tile_height + text_height),
            tile_height,
        )
        for parts, tile_height, text_height in zip(
            all_parts, tile_heights, text_heights, strict=True
        )
    ]


def _build_layouts_by_height(
    model: AnswersModel, index: int, width: int
) -> dict[int, AnswerLayout]:
    """Map each height to which answer `index` can wrap in `width` to its largest-tiled layout."""
    answer = model.answers[index]
    points = answer.build_points_badges(index == model.winner_index)
    parts = model.build_parts(index, [*answer.build_reaction_badges(is_compact=True), *points])
    # The points' columns are reserved while they are hidden, so that the tiles do not move.
    reserved_width = _POINTS_WIDTH + 1 - measure_badges(points)
    layouts = (
        AnswerLayout(parts, width, sizes=[size], reserved_width=reserved_width)
        for size in (*ONE_LINE[::-1], SLIM, NORMAL)
    )
    return {layout.tile_height: layout for layout in layouts if layout.fits}


def _layout_narrow_items(canvas: Canvas, model: AnswersModel) -> list[_Item]:
    """Return the items of the list for a narrow or short canvas.

    Rows go to complete answers, the focused pitch, names, other pitches and larger tiles, in that
    order.
    """
    width = canvas.width - _NARROW_GUTTER_WIDTH
    all_indexes = range(len(model.answers))
    choices = [_build_layouts_by_height(model, index, width) for index in all_indexes]
    required_heights = [len(model.build_parts(index).wrap_byline(width)) for index in all_indexes]
    tile_heights, text_heights = [min(layouts) for layouts in choices], [0 for _ in all_indexes]
    grow_heights = partial(_try_grow_heights, canvas.height, (tile_heights, text_heights))
    if model.focused_index is not None:
        for height in range(required_heights[model.focused_index]):
            grow_heights(text_heights, [model.focused_index], height + 1)
    grow_heights(text_heights, all_indexes, 1)
    for index in all_indexes:
        if model.answers[index].pitch:
            grow_heights(text_heights, [index], required_heights[index])
    for max_height in (2, NORMAL.height, 2 * NORMAL.height):
        larger_heights = [
            max((height for height in layouts if height <= max_height), default=min(layouts))
            for layouts in choices
        ]
        if sum(larger_heights) + sum(text_heights) > canvas.height:
            break
        tile_heights = larger_heights
    return [
        _Item(layouts[tile_height], Region(0, 0, canvas.width, tile_height + text_height))
        for layouts, tile_height, text_height in zip(
            choices, tile_heights, text_heights, strict=True
        )
    ]


def _paint_compact_list(canvas: Canvas, model: AnswersModel) -> None:
    items, preview_height = _choose_compact_items(canvas, model)
    spare_height = canvas.height - max(item.area.bottom for item in items)
    top = max(preview_height, spare_height)
    if spare_height < preview_height:  # scroll the list to center the focused answer
        centered_scroll = (
            items[model.focused_index or 0].area.y - (canvas.height - preview_height - 1) // 2
        )
        top -= max(0, min(centered_scroll, preview_height - spare_height))
    for index, item in enumerate(items):
        if top + item.area.y >= preview_height:
            _paint_item(canvas, model, index, item, top, _COMPACT_GUTTER_WIDTH)
    if model.focused_index is not None and (actual_preview_height := max(preview_height, top)):
        preview_area = Region(0, 0, canvas.width, actual_preview_height)
        _paint_preview(canvas, preview_area, model.build_parts(model.focused_index))
        canvas.add_hotspot(preview_area, partial(AnswerSelected, model.focused_index))
    _draw_overflow_arrows(canvas, [top + item.area.y for item in items], preview_height)


def _iter_compact_styles(width: int) -> Iterator[_CompactStyle]:
    """Yield the styles of compact list that suit `width` columns, most preferred first."""
    if width >= 150:
        yield from (_CompactStyle(2, NORMAL.height, True, gap) for gap in (1, 0))
    if width >= 110:
        yield from (_CompactStyle(2, 1, True, gap) for gap in (1, 0))
    yield from (_CompactStyle(1, 1, True), _CompactStyle(1), _CompactStyle(2))


def _choose_compact_items(canvas: Canvas, model: AnswersModel) -> tuple[list[_Item], int]:
    """Return the items of the best compact list for `canvas`, and the preview's height.

    Showing every answer has priority over a preview that is tall enough for a whole pitch.
    """
    layout_items = cache(partial(_layout_compact_items, canvas.width, model))
    preferred_height = 4 if canvas.width < _MIN_WIDTH_WITH_PITCH else 2
    large_heights = (preferred_height + 5,) if canvas.width >= 110 else ()
    for preview_height in (*large_heights, *range(preferred_height, 0, -1)):
        for items in map(layout_items, _iter_compact_styles(canvas.width)):
            if max(item.area.bottom for item in items) + preview_height <= canvas.height:
                return items, preview_height
    return layout_items(_CompactStyle(1)), min(2, canvas.height // 3)


def _layout_compact_items(width: int, model: AnswersModel, style: _CompactStyle) -> list[_Item]:
    """Return the items of a compact list in `style`, filling the first column before the second."""
    margin = int(width >= _MIN_WIDTH_WITH_PITCH)
    column_gap = 1 + margin if style.column_count > 1 else 0
    item_width = (width - 2 * margin - column_gap) // style.column_count
    items_per_column = -(-len(model.answers) // style.column_count)
    items: list[_Item] = []
    for index in range(len(model.answers)):
        column, row = divmod(index, items_per_column)
        layout = _layout_compact_answer(model, index, item_width, style)
        x = margin + column * (item_width + column_gap)
        y = items[-1].area.bottom + style.gap if row else 0
        height = max(style.tile_height, layout.tile_height) + style.has_byline_row
        items.append(_Item(layout, Region(x, y, item_width, height), style.tile_height))
    return items


def _layout_compact_answer(
    model: AnswersModel, index: int, width: int, style: _CompactStyle
) -> AnswerLayout:
    """Lay out answer `index` for a compact list's item of `width` columns."""
    answer, has_pitch = model.answers[index], width >= _MIN_WIDTH_WITH_PITCH
    badges = answer.build_reaction_badges(is_compact=not has_pitch)
    if width >= _MIN_WIDTH_WITH_POINTS:
        points = answer.build_points_badges(index == model.winner_index)
        badges += [(text.rjust(_POINTS_WIDTH), color_role) for text, color_role in points]
    create_layout = partial(
        AnswerLayout, model.build_parts(index, badges), width - _COMPACT_GUTTER_WIDTH
    )
    if style.tile_height > 1:
        return create_layout(style.tile_height)
    if style.has_byline_row:
        return create_layout(sizes=ONE_LINE[1 if width >= _MIN_WIDTH_WITH_SPACED_TILES else 2 :])
    return create_layout(
        sizes=ONE_LINE[2:],
        as_text=True,
        byline=BylinePosition.RIGHT if has_pitch else BylinePosition.BELOW,
        column_width=width * 2 // 5 - _COMPACT_GUTTER_WIDTH,
    )


def _paint_preview(canvas: Canvas, area: Region, parts: AnswerParts) -> None:
    """Draw the author and pitch of `parts` centered in `area`, below its tiles if those fit."""
    width = area.width - 2
    lines = parts.wrap_byline(width, area.height)
    max_height = area.height - len(lines)
    candidates = (
        AnswerLayout(parts, width, max_height),
        AnswerLayout(parts, width, max_height, sizes=(NORMAL, SLIM), prefer_wrapping=True),
    )
    layout = next(
        (
            candidate
            for candidate in candidates
            if candidate.fits and candidate.tile_size.height > 1
        ),
        None,
    ) or AnswerLayout(parts, width, min(1, max_height))
    tile_height, is_pixel_font = layout.tile_height * layout.fits, bool(layout.tile_size.font_size)
    spare_height = max_height - tile_height
    # A second spare row separates the preview from the list. Pixel-font tiles use the first.
    canvas.fill_area(
        area.shrink((0, 0, int(spare_height > is_pixel_font), 0)), ColorRole.FELT_LIGHT
    )
    y = area.y + max(min(spare_height, is_pixel_font), spare_height // 2)
    if layout.fits:
        layout.draw_centered_tiles(canvas, Region(area.x, y, area.width, tile_height))
    if lines:
        text_width = max(map(cell_len, lines))
        left = (area.width - text_width) // 2
        parts.draw_byline(canvas, Region(left, y + tile_height, text_width, len(lines)))


def _draw_overflow_arrows(canvas: Canvas, item_tops: list[int], first_row: int) -> None:
    """Draw an "N more" arrow at each end of the list that hides answers. A tap selects the nearest.

    `item_tops` is each answer's y coordinate, and `first_row` the list's first visible row.
    """
    above = [index for index, y in enumerate(item_tops) if y < first_row]
    below = [index for index, y in enumerate(item_tops) if y >= canvas.height]
    for symbol, y, hidden_indexes in (
        ("▲", first_row, above[::-1]),
        ("▼", canvas.height - 1, below),
    ):
        if hidden_indexes:
            arrow = f" {symbol} {len(hidden_indexes)} more"
            left = canvas.write_right_aligned(canvas.width, y, arrow, ColorRole.GOLD, bold=True)
            canvas.add_hotspot(
                Region(left, y, len(arrow), 1), partial(AnswerSelected, hidden_indexes[0])
            )
