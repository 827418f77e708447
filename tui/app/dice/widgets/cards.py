"""The cards that hold dice: one for each player, the Mud Puddle and the Apple."""

from dataclasses import dataclass
from functools import partial
from typing import override

from textual.message import Message

from engine.dice.animals import Animal
from engine.text import format_count
from tui.app.base.drawing import art
from tui.app.base.drawing.canvas import HEAVY_BORDER, ROUNDED_BORDER, Canvas, Pixels
from tui.app.base.drawing.dice import DicePile, draw_pile
from tui.app.base.drawing.text import wrap_text
from tui.app.base.render_cache import CachedCanvasWidget
from tui.controllers.status_message import format_percent
from tui.terminal.color_roles import ColorRole, get_seat_color

_FULL_LABELS_MIN_WIDTH = 13  # columns of a card


@dataclass(frozen=True)
class PlayerCardModel:
    seat: int
    name: str
    tag: str  # "you", or the bot's level
    dice_count: int
    note: str = ""  # shown instead of the count
    is_active: bool = False
    assigned_count: int = 0  # Little Stinkers assigned but not yet confirmed
    suggested_count: int = 0  # Little Stinkers that Enter would add
    win_probability: float | None = None
    animal: Animal | None = None

    @property
    def pile(self) -> DicePile:
        incoming_dice = [("■", ColorRole.PIG)] * self.assigned_count + [
            ("□", ColorRole.PIG)
        ] * self.suggested_count
        return [("■", ColorRole.CHALK)] * self.dice_count + incoming_dice


class PlayerCard(CachedCanvasWidget[PlayerCardModel]):
    @dataclass
    class Selected(Message):
        seat: int

    @classmethod
    @override
    def paint_content(cls, canvas: Canvas, content: PlayerCardModel) -> None:
        color_role = get_seat_color(content.seat)
        inside = canvas.area.shrink((1, 1, 1, 1))
        if content.is_active:
            canvas.fill_area(canvas.area, ColorRole.FELT_LIGHT)
        canvas.draw_border(
            canvas.area, color_role, HEAVY_BORDER if content.is_active else ROUNDED_BORDER
        )
        canvas.write_text(1, 0, f" {content.seat + 1} ", ColorRole.PRINT, color_role, bold=True)
        is_narrow = canvas.width < _FULL_LABELS_MIN_WIDTH
        if content.tag and (not is_narrow or len(content.tag) + 7 <= canvas.width):
            canvas.write_right_aligned(canvas.width - 1, 0, f" {content.tag} ", ColorRole.FAINT)

        elif content.tag in ("you", "away"):
            canvas.write_right_aligned(canvas.width - 1, 0, content.tag, ColorRole.CHALK)
        can_wrap_name = content.win_probability is None and inside.height > 3 and not is_narrow
        name = wrap_text(content.name, inside.width, 2) if can_wrap_name else [content.name]
        for y, line in enumerate(name, start=1):
            canvas.write_centered(y, line, color_role, within=inside, bold=True)
        pile = inside.shrink((len(name), 0, 0, 0))
        if content.win_probability is not None:
            pile = pile.shrink((0, 0, 1, 0))
            probability_text = "wins " * (not is_narrow) + format_percent(content.win_probability)
            canvas.write_centered(pile.bottom, probability_text, ColorRole.GOLD, bold=True)
        draw_pile(canvas, pile, content.pile)

        incoming_count = content.assigned_count + content.suggested_count
        dice_text = (
            str(content.dice_count)
            if is_narrow
            else format_count(content.dice_count, "die", "dice")
        )
        footer_text = f" {dice_text} +{incoming_count} " if incoming_count else f" {dice_text} "
        if content.note and len(content.note) <= inside.width:
            footer_text = f" {content.note} "
        canvas.write_centered(
            canvas.height - 1, footer_text, ColorRole.PIG if incoming_count else color_role
        )
        canvas.add_hotspot(canvas.area, partial(cls.Selected, content.seat))


class _MiddleCard(CachedCanvasWidget[int]):
    """A card in the middle of the table, with a count of dice."""

    TITLE: str
    PICTURE: Pixels
    FILL_COLOR: ColorRole
    BORDER_COLOR: ColorRole

    @staticmethod
    def get_footer_texts(dice_count: int) -> tuple[str, ...]:
        """Return alternative footer labels for a card that holds `dice_count` dice, longest
        first.
        """
        raise NotImplementedError

    @classmethod
    @override
    def paint_content(cls, canvas: Canvas, content: int) -> None:
        canvas.fill_area(canvas.area, cls.FILL_COLOR)
        canvas.draw_border(
            canvas.area, cls.BORDER_COLOR, title=cls.TITLE if canvas.width >= 16 else ""
        )
        if canvas.width < 16:
            canvas.write_centered(0, f" {cls.TITLE.split()[0]} ", cls.BORDER_COLOR, bold=True)
        if footer_texts := cls.get_footer_texts(content):
            fitting = (text for text in footer_texts if len(text) + 2 <= canvas.width)
            canvas.write_centered(
                canvas.height - 1, f" {next(fitting, content)} ", cls.BORDER_COLOR
            )
        inside = canvas.area.shrink((1, 2, 1, 2))
        # The picture and the pile do not both fit.
        if inside.height < 3 or inside.width < 16:
            inside, width = canvas.area.shrink((1, 1, 1, 1)), len(cls.PICTURE[0])
            draw_pile(canvas, inside, [("■", ColorRole.CHALK)] * content)
            if not content and inside.height >= 3 and inside.width >= width:
                canvas.draw_pixels(
                    (canvas.width - width) // 2, (canvas.height - 3) // 2, cls.PICTURE
                )
            return
        picture = art.scale_pixels(cls.PICTURE, max(1, min(inside.height // 3, inside.width // 17)))
        canvas.draw_pixels(inside.x, inside.y + (inside.height - len(picture) // 2) // 2, picture)
        pile_area = inside.shrink((0, 0, 0, len(picture[0]) + 1))
        draw_pile(canvas, pile_area, [("■", ColorRole.CHALK)] * content)


class MudCard(_MiddleCard):
    TITLE, PICTURE, FILL_COLOR, BORDER_COLOR = (
        "Mud Puddle",
        art.WIDE_PUDDLE,
        ColorRole.MUD_CARD,
        ColorRole.MUD_LIGHT,
    )

    @staticmethod
    @override
    def get_footer_texts(dice_count: int) -> tuple[str, ...]:
        if not dice_count:
            return "empty: all safe", "empty"
        return f"roll no mud: take {dice_count}", f"no mud: +{dice_count}", f"take {dice_count}"


class AppleCard(_MiddleCard):
    TITLE, PICTURE, FILL_COLOR, BORDER_COLOR = (
        "Apple",
        art.APPLE,
        ColorRole.APPLE_CARD,
        ColorRole.WARNING,
    )

    @staticmethod
    @override
    def get_footer_texts(dice_count: int) -> tuple[str, ...]:
        return (
            f"{dice_count} buried for good" if dice_count else "none buried yet",
            f"{dice_count} buried",
        )
