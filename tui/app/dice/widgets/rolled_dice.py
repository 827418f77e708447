"""The stages of a roll: the shaker, the dice on the table, and the sprites of moving dice."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import override

from textual.geometry import Region, Size

from engine.dice.events import Face
from tui.app.base.bars import KeyClicked
from tui.app.base.canvas_widget import Sprite
from tui.app.base.drawing import art, font
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.dice import (
    FACE_BACKGROUNDS,
    FACE_SYMBOL_COLORS,
    FACE_SYMBOLS,
    GIANT_DIE,
    HUGE_DIE,
    PICTURE_DIE,
    SMALL_DIE,
    draw_die,
)
from tui.app.base.render_cache import CachedCanvasWidget
from tui.controllers.motion import apply_easing
from tui.terminal.color_roles import ColorRole

_FACE_ORDER = (Face.MUD, Face.APPLE, Face.STINKER, Face.BLANK)
_TUMBLE_FRAME_COUNT = 6


@dataclass(frozen=True)
class ShakerModel:
    shake_offset: int = 0
    is_spitting: bool = False


class Shaker(CachedCanvasWidget[ShakerModel]):
    @classmethod
    @override
    def paint_content(cls, canvas: Canvas, content: ShakerModel) -> None:
        width, height = len(art.PIG[0]), len(art.PIG) // 2
        canvas.add_hotspot(canvas.area, partial(KeyClicked, "enter"))
        if canvas.height < height:
            canvas.draw_pixels(
                (canvas.width - len(art.PIG_FACE[0])) // 2 + content.shake_offset, 0, art.PIG_FACE
            )
            return
        scale = max(1, min(canvas.width // (width + 2), canvas.height // height))
        left = (canvas.width - width * scale) // 2 + content.shake_offset * scale
        top = (canvas.height - height * scale) // 2
        pig = art.PIG_SPITTING if content.is_spitting else art.PIG
        canvas.draw_pixels(left, top, art.scale_pixels(pig, scale))
        if content.shake_offset:
            x, motion_lines = (
                (left - 2, "((") if content.shake_offset > 0 else (left + width * scale, "))")
            )
            for y in range(top + scale, top + 4 * scale, scale):
                canvas.write_text(x, y, motion_lines, ColorRole.FAINT)


@dataclass(frozen=True)
class RollModel:
    faces: tuple[Face, ...] = ()
    tumble_progress: float = 1.0  # from 0, leaving the pig, to 1, at rest
    highlights_mud: bool = False
    heading: str = ""
    banner: str = ""  # in large letters, when there are no dice to show


class RolledDice(CachedCanvasWidget[RollModel]):
    SHOWS_FACE_LABELS = True

    @classmethod
    @override
    def paint_content(cls, canvas: Canvas, content: RollModel) -> None:
        canvas.add_hotspot(canvas.area, partial(KeyClicked, "enter"))
        if content.banner:
            _draw_banner(canvas, content.banner)
        if not content.faces:
            return

        faces = sorted(content.faces, key=_FACE_ORDER.index)
        size, die_areas, has_label_space = _layout_dice(
            canvas, len(faces), int(cls.SHOWS_FACE_LABELS)
        )
        if die_areas[-1].bottom > canvas.height:
            _draw_face_counts(canvas, faces if content.tumble_progress == 1 else [])
            return
        if content.heading:
            canvas.write_centered(die_areas[0].y - 1, f" {content.heading} ", ColorRole.FAINT)
        rng = Random(int(content.tumble_progress * _TUMBLE_FRAME_COUNT))
        start_x = (canvas.width - size.width) // 2
        for face, die_area in zip(faces, die_areas, strict=True):
            if content.tumble_progress < 1:
                x = round(start_x + (die_area.x - start_x) * apply_easing(content.tumble_progress))
                y = round((die_area.y + 1) * content.tumble_progress) - 1 + rng.randrange(2)
                draw_die(canvas, x, y, rng.choice(_FACE_ORDER), size)
                continue
            draw_die(canvas, die_area.x, die_area.y, face, size)
            if has_label_space and cls.SHOWS_FACE_LABELS:
                is_highlighted = content.highlights_mud and face is Face.MUD
                label, color_role = (
                    ("✓ mud", ColorRole.GOLD) if is_highlighted else (face.value, ColorRole.FAINT)
                )
                canvas.write_centered(
                    die_area.bottom,
                    label,
                    color_role,
                    within=die_area.grow((0, 1, 0, 1)),
                    bold=is_highlighted,
                )


def _layout_dice(
    canvas: Canvas, dice_count: int, label_height: int
) -> tuple[Size, list[Region], bool]:
    """Return the largest die size that fits, each die's region, and whether labels fit below them.

    `label_height` is 1 to prefer layouts with a label row, otherwise 0.
    """
    for size, gap, label_rows in (
        (GIANT_DIE, 3, label_height),
        (HUGE_DIE, 2, 1),
        (HUGE_DIE, 2, label_height),
        (PICTURE_DIE, 1, 1),
        (PICTURE_DIE, 1, label_height),
        (SMALL_DIE, 2, label_height),
        (SMALL_DIE, 1, 0),
    ):
        column_stride, row_stride = size.width + gap, size.height + label_rows
        row_count = -(-dice_count // max(1, (canvas.width + gap) // column_stride))
        if row_count * row_stride <= canvas.height:
            break
    per_row = -(-dice_count // row_count)
    top = (canvas.height - row_count * row_stride + 1) // 2
    die_areas = []
    for index in range(dice_count):
        row, column = divmod(index, per_row)
        left = (canvas.width + gap - min(per_row, dice_count - row * per_row) * column_stride) // 2
        die_areas.append(Region(left + column * column_stride, top + row * row_stride, *size))
    return size, die_areas, bool(label_rows)


def _draw_face_counts(canvas: Canvas, faces: list[Face]) -> None:
    """Draw one die per distinct face with its count, for a roll with too many dice to fit."""
    counts = Counter(faces)
    column_stride = SMALL_DIE.width + len("×20 ")
    x, y = (canvas.width - column_stride * len(counts) + 1) // 2, (canvas.height - 1) // 2
    for face, count in counts.items():
        draw_die(canvas, x, y - 1, face, SMALL_DIE)
        canvas.write_text(x + SMALL_DIE.width, y, f"×{count}", bold=True)
        x += column_stride


def _draw_banner(canvas: Canvas, text: str) -> None:
    """Draw `text` centered on `canvas` in a pixel font, or as plain text if `canvas` is too
    short.
    """
    if canvas.height < font.measure_height(5):
        canvas.write_paragraph(canvas.area, f" {text} ", ColorRole.GOLD, bold=True)
        return
    font_sizes = font.get_supported_sizes(canvas)
    font_size = next((s for s in font_sizes if s <= canvas.height and 14 * s <= canvas.width), 5)
    width, height = font.measure_width(text, font_size), font.measure_height(font_size)
    left, top = (canvas.width - width) // 2, (canvas.height - height + 1) // 2
    canvas.fill_area(Region(left - 2, top, width + 4, height), ColorRole.FELT)
    font.draw_text(canvas, left, top, text, ColorRole.GOLD, font_size)


@dataclass(frozen=True)
class DiceGroup:
    face: Face
    count: int


class DiceSpriteFactory:
    """Draws a group of moving dice as one die, with a count if there are several."""

    @classmethod
    def create_sprite(cls, x: float, y: float, dice: DiceGroup, within: Region) -> Sprite:
        """Return a sprite of `dice` centered at (`x`, `y`), shifted if needed to lie inside
        `within`.
        """
        width, height = cls.measure_sprite(dice)
        area = Region(round(x - width / 2), round(y - height / 2), width, height)
        return Sprite(area.translate_inside(within), cls.draw_sprite, dice)

    @staticmethod
    def measure_sprite(dice: DiceGroup) -> Size:
        """Return the size in cells of the sprite for `dice`."""
        return SMALL_DIE

    @staticmethod
    def draw_sprite(canvas: Canvas, area: Region, dice: DiceGroup) -> None:
        """Fill `area` with one die of the group's face, labeled with the count if that
        exceeds 1.
        """
        color_role = FACE_SYMBOL_COLORS[dice.face]
        canvas.fill_area(area, FACE_BACKGROUNDS[dice.face])
        canvas.write_centered(
            area.y + 1, FACE_SYMBOLS[dice.face], color_role, within=area, bold=True
        )
        if dice.count > 1:
            canvas.write_centered(area.y + 2, f"×{dice.count}", color_role, within=area)
