"""The dice board for kids mode. Its cards and roll area show pictures instead of numbers."""

from copy import replace
from dataclasses import dataclass
from functools import partial
from typing import override

from textual.geometry import Region, Size

from engine.dice.events import Face
from engine.dice.state import DicePhase
from tui.app.base.drawing import animals, art
from tui.app.base.drawing.animals import ANIMALS, ARROW, MUDDY_ANIMALS
from tui.app.base.drawing.canvas import HEAVY_BORDER, ROUNDED_BORDER, Canvas
from tui.app.base.drawing.dice import PICTURE_DIE, draw_die, draw_pile
from tui.app.base.drawing.text import truncate_text
from tui.app.dice.widgets.board import DiceBoard
from tui.app.dice.widgets.cards import AppleCard, MudCard, PlayerCard, PlayerCardModel
from tui.app.dice.widgets.rolled_dice import DiceGroup, DiceSpriteFactory, RolledDice, RollModel
from tui.app.kids.game_over import KidsGameOverPanel
from tui.app.kids.picture_row import (
    SPACE_BAR,
    RowPicture,
    draw_picture_row,
    substitute_touch_keycap,
)
from tui.controllers.dice.model import TUMBLE_SPAN_MS, DiceModel, is_just_rolled
from tui.terminal.color_roles import ColorRole

_ANIMAL_HEIGHT = animals.HEIGHT // 2
_MAX_SPRITE_DICE = 4


class AnimalCard(PlayerCard):
    @classmethod
    @override
    def paint_content(cls, canvas: Canvas, content: PlayerCardModel) -> None:
        assert content.animal
        color_role, inside = animals.ANIMAL_COLORS[content.animal], canvas.area.shrink((1, 1, 1, 1))
        if content.is_active:
            canvas.fill_area(canvas.area, ColorRole.FELT_LIGHT)
        canvas.draw_border(
            canvas.area, color_role, HEAVY_BORDER if content.is_active else ROUNDED_BORDER
        )
        canvas.write_centered(
            0, f" {truncate_text(content.name, canvas.width - 4)} ", color_role, bold=True
        )

        scale = max(1, min(inside.width // animals.WIDTH, (inside.height - 4) // _ANIMAL_HEIGHT))
        width, height = animals.WIDTH * scale, _ANIMAL_HEIGHT * scale
        picture = art.scale_pixels(animals.ANIMALS[content.animal], scale)
        if inside.height <= height and inside.width >= 11:  # the pile does not fit below it
            picture = art.crop_pixels(picture, inside.width - 6)
            x, y = inside.offset
            pile = inside.shrink((0, 0, 0, len(picture[0]) + 1))
        elif inside.width >= width + 22:
            x, y = inside.x + 2, inside.y + (inside.height - height) // 2
            pile = Region(x + width + 1, inside.y, inside.width - width - 4, inside.height)
        else:
            picture = art.crop_pixels(picture, inside.width)
            x, y = inside.x + (inside.width - len(picture[0])) // 2, inside.y
            pile = inside.shrink((height, 0, 0, 0))
            if len(content.pile) > pile.area:  # children count the dice, so show them all
                pile = pile.grow((0, 0, 1, 0))
        canvas.draw_pixels(x, y, picture)
        draw_pile(canvas, pile, content.pile)
        canvas.add_hotspot(canvas.area, partial(cls.Selected, content.seat))


class PlainMudCard(MudCard):
    @staticmethod
    @override
    def get_footer_texts(dice_count: int) -> tuple[str, ...]:
        return ()


class PlainAppleCard(AppleCard):
    @staticmethod
    @override
    def get_footer_texts(dice_count: int) -> tuple[str, ...]:
        return ()


@dataclass(frozen=True)
class KidsRollModel(RollModel):
    pictures: tuple[RowPicture, ...] = ()


class KidsRollArea(RolledDice):
    SHOWS_FACE_LABELS = False

    @classmethod
    @override
    def paint_content(cls, canvas: Canvas, content: RollModel) -> None:
        super().paint_content(canvas, content)
        if isinstance(content, KidsRollModel):
            draw_picture_row(canvas, canvas.area, content.pictures)


class KidsDiceSpriteFactory(DiceSpriteFactory):
    """Draws moving dice side by side, instead of as one die with a count."""

    @staticmethod
    @override
    def measure_sprite(dice: DiceGroup) -> Size:
        width, height = PICTURE_DIE
        return Size(min(dice.count, _MAX_SPRITE_DICE) * (width + 1) - 1, height)

    @staticmethod
    @override
    def draw_sprite(canvas: Canvas, area: Region, dice: DiceGroup) -> None:
        for x in range(area.x, area.right, PICTURE_DIE.width + 1):
            draw_die(canvas, x, area.y, dice.face, PICTURE_DIE)


class KidsBoard(DiceBoard):
    DEFAULT_CSS = """
    KidsBoard {
        #players { height: 36%; min-height: 8; }
        #middle { height: 22%; }
        TurnLog { height: 0; }
        &.narrow TurnLog, &.short TurnLog { height: 0; }
        &.short #players { height: 6; }
        &.short.narrow #players { height: 7; }
        &.two-rows #players { height: 50%; min-height: 14; }
    }
    """

    PLAYER_CARD_CLASS, MUD_CARD_CLASS, APPLE_CARD_CLASS = AnimalCard, PlainMudCard, PlainAppleCard
    ROLL_AREA_CLASS, SPRITE_FACTORY, GAME_OVER_PANEL_CLASS = (
        KidsRollArea,
        KidsDiceSpriteFactory,
        KidsGameOverPanel,
    )

    @override
    def build_roll_model(self, model: DiceModel) -> RollModel:
        if pictures := _choose_pictures(model):
            return KidsRollModel(
                pictures=substitute_touch_keycap(pictures, self.roll_area.is_touch)
            )
        return replace(super().build_roll_model(model), heading="")


def _choose_pictures(model: DiceModel) -> tuple[RowPicture, ...]:
    """Return the pictures that illustrate the current step of the turn; empty to show the dice.

    They include the space bar whenever the game is waiting for that key.
    """
    view, turn = model.view, model.view.turn
    keycaps = (SPACE_BAR,) if model.shows_roll_prompt else ()
    animals = [ANIMALS[animal] for animal in view.animals]
    if model.suggested_counts:
        hand_outs = zip(animals, model.assigned_counts, model.suggested_counts, strict=False)
        return Face.STINKER, ARROW, *(animal for animal, *dice in hand_outs if any(dice)), SPACE_BAR
    is_shaking = (
        is_just_rolled(view)
        and model.elapsed_ms is not None
        and model.elapsed_ms < TUMBLE_SPAN_MS[0]
    )
    # Possibly from another client.
    is_awaiting_roll = view.phase is DicePhase.ROLL and model.elapsed_ms is None
    if model.shows_roll_prompt or is_shaking or is_awaiting_roll:
        return animals[turn.seat], *keycaps
    if turn.mud_taken and not turn.given:
        return art.WIDE_PUDDLE, MUDDY_ANIMALS[view.animals[turn.seat]], art.WIDE_PUDDLE
    return ()
