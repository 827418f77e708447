"""The dice game's board, for live play and for replays."""

from collections import Counter
from dataclasses import dataclass
from typing import ClassVar, override

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.widget import Widget

from engine.dice.events import Face
from engine.dice.state import DicePhase, DiceView, Turn
from engine.game import BaseState
from engine.text import format_count
from tui.app.base.bars import Caption
from tui.app.base.breakpoints import ScreenSize
from tui.app.base.canvas_widget import Sprite
from tui.app.base.containers import BackgroundContainer, HorizontalContainer
from tui.app.dice.widgets.cards import AppleCard, MudCard, PlayerCard, PlayerCardModel
from tui.app.dice.widgets.game_over import GameOverPanel
from tui.app.dice.widgets.rolled_dice import (
    DiceGroup,
    DiceSpriteFactory,
    RolledDice,
    RollModel,
    Shaker,
    ShakerModel,
)
from tui.app.dice.widgets.turn_log import TurnLog, TurnLogModel
from tui.controllers.dice.model import (
    SCOOP_SPAN_MS,
    SHAKE_SPAN_MS,
    TRAVEL_SPAN_MS,
    TUMBLE_SPAN_MS,
    DiceModel,
    is_just_rolled,
)
from tui.controllers.motion import apply_easing, compute_progress, get_shake_offset

_MIN_CARD_WIDTH = 13  # columns that a name and a pile need


@dataclass(frozen=True)
class _DiceTransfer:
    source: Widget
    target: Widget
    dice: DiceGroup


def format_turn_title(view: DiceView) -> str:
    """Return "Turn N", or "Game over"."""
    return "Game over" if view.is_over else f"Turn {view.turn.number}"


class DiceBoard(BackgroundContainer):
    DEFAULT_CSS = """
    DiceBoard {
        height: 1fr;
        #players { height: 27%; min-height: 6; }
        PlayerCard, MudCard, AppleCard, Shaker { height: 100%; }
        #middle { height: 27%; min-height: 5; padding: 0 1; }
        MudCard, AppleCard { width: 1fr; }
        Shaker { width: 34%; }
        RolledDice { height: 1fr; min-height: 6; }
        TurnLog { height: 18%; max-height: 6; }
        &.narrow #middle { height: 5; padding: 0; }
        &.narrow Shaker { width: 20; }
        &.narrow TurnLog { height: 3; }
        &.short #players { height: 5; min-height: 0; }
        &.short #middle { height: 3; min-height: 0; }
        &.short Shaker { width: 8; }
        &.short TurnLog { height: auto; }
        &.small RolledDice { min-height: 0; }
        &.two-rows #players { layout: grid; height: 38%; min-height: 10; }
        &.two-rows PlayerCard { max-width: 100%; }
        &.over #players, &.over #middle { display: none; }
    }
    """

    PLAYER_CARD_CLASS: ClassVar[type[PlayerCard]] = PlayerCard
    MUD_CARD_CLASS: ClassVar[type[MudCard]] = MudCard
    APPLE_CARD_CLASS: ClassVar[type[AppleCard]] = AppleCard
    ROLL_AREA_CLASS: ClassVar[type[RolledDice]] = RolledDice
    SPRITE_FACTORY: ClassVar[type[DiceSpriteFactory]] = DiceSpriteFactory
    GAME_OVER_PANEL_CLASS: ClassVar[type[GameOverPanel]] = GameOverPanel

    def __init__(self, state: BaseState) -> None:
        super().__init__()
        self.cards = [self.PLAYER_CARD_CLASS() for _ in state.seats]
        for card, player in zip(self.cards, state.players, strict=True):
            # A card's width is proportional to its name's length, within limits.
            card.styles.width = f"{min(max(cell_len(player.name), 12), 18) + 2}fr"
        self.mud, self.shaker, self.apple = self.MUD_CARD_CLASS(), Shaker(), self.APPLE_CARD_CLASS()
        self.roll_area, self.caption, self.turn_log = self.ROLL_AREA_CLASS(), Caption(), TurnLog()
        self.game_over_panel = self.GAME_OVER_PANEL_CLASS()
        self.game_over_panel.set_content(None)

    @override
    def compose(self) -> ComposeResult:
        players = HorizontalContainer(*self.cards, id="players")
        players.styles.grid_size_columns = (len(self.cards) + 1) // 2
        yield players
        yield HorizontalContainer(self.mud, self.shaker, self.apple, id="middle")
        yield from (self.roll_area, self.game_over_panel, self.caption, self.turn_log)

    def show_model(self, model: DiceModel) -> None:
        """Update the CSS classes and every child widget from `model`."""
        view, screen_size = model.view, ScreenSize(*self.app.size)
        two_rows = screen_size.is_upright and screen_size.width < _MIN_CARD_WIDTH * len(self.cards)
        for name, applies in (
            screen_size.css_classes | {"two-rows": two_rows, "over": view.is_over}
        ).items():
            self.set_class(applies, name)
        self.game_over_panel.set_content(model if view.is_over else None)
        if view.is_over:
            self.roll_area.set_content(None)
        else:
            self._show_game_in_progress(model)
        self.caption.set_content(model.status_message)
        self.turn_log.set_content(TurnLogModel(view, model.advice))

    def _show_game_in_progress(self, model: DiceModel) -> None:
        """Update the cards, shaker and roll area from `model`, with sprites for any dice in
        transit.
        """
        view = model.view
        fraction = compute_progress(
            model.elapsed_ms, SCOOP_SPAN_MS if is_just_rolled(view) else TRAVEL_SPAN_MS
        )
        transfers = self._get_dice_transfers(view) if fraction < 1 else []
        sprites = [
            self._create_transfer_sprite(transfer, apply_easing(fraction)) for transfer in transfers
        ]
        incoming_counts: Counter[Widget] = Counter()
        for transfer in transfers:
            incoming_counts[transfer.target] += transfer.dice.count

        for seat, card in enumerate(self.cards):
            card.set_content_with_sprites(
                sprites,
                _build_player_card_model(model, seat, view.cards[seat] - incoming_counts[card]),
            )
        self.mud.set_content_with_sprites(sprites, view.mud - incoming_counts[self.mud])
        self.apple.set_content_with_sprites(sprites, view.apple - incoming_counts[self.apple])
        self.shaker.set_content_with_sprites(sprites, _build_shaker_model(model))
        self.roll_area.set_content_with_sprites(sprites, self.build_roll_model(model))

    def build_roll_model(self, model: DiceModel) -> RollModel:
        """Return the roll area's content: the previous roll, a prompt to roll, or the
        current dice.
        """
        view = model.view
        if view.phase is DicePhase.ROLL and model.previous_turn:
            return RollModel(
                model.previous_turn.faces, heading=f"{view.name(model.previous_turn.seat)} rolled"
            )
        if model.shows_roll_prompt:
            return RollModel(banner="ROLL")
        tumble_progress = (
            compute_progress(model.elapsed_ms, TUMBLE_SPAN_MS) if is_just_rolled(view) else 1
        )
        faces = view.turn.unplaced_faces if tumble_progress else ()
        # Only the count is visible, so all tables can share these cached frames.
        if tumble_progress < 1:
            faces = (Face.BLANK,) * len(faces)
        return RollModel(faces, tumble_progress, highlights_mud=True)

    def _get_dice_transfers(self, view: DiceView) -> list[_DiceTransfer]:
        """Return the groups of dice that the latest event moved, with source and target widgets."""
        turn = view.turn
        own_card = self.cards[turn.seat]
        if turn.given:
            hand_outs = zip(self.cards, turn.given, strict=True)
            return [
                _DiceTransfer(self.roll_area, card, DiceGroup(Face.STINKER, n))
                for card, n in hand_outs
                if n
            ]
        if turn.mud_taken:
            return [_DiceTransfer(self.mud, own_card, DiceGroup(Face.MUD, turn.mud_taken))]
        if turn.faces:
            return [_DiceTransfer(own_card, self.shaker, DiceGroup(Face.BLANK, len(turn.faces)))]
        last_turn = view.recent[-1]
        targets: dict[Face, Widget] = {
            Face.MUD: self.mud,
            Face.APPLE: self.apple,
            Face.BLANK: self.cards[last_turn.seat],
        }
        return [
            _DiceTransfer(self.roll_area, target, DiceGroup(face, last_turn.count(face)))
            for face, target in targets.items()
            if face in last_turn.faces
        ]

    def _create_transfer_sprite(self, transfer: _DiceTransfer, fraction: float) -> Sprite:
        """Return a sprite of `transfer`'s dice at `fraction` (0 to 1) of the way from source to
        target.
        """
        (x0, y0), (x1, y1) = transfer.source.region.center, transfer.target.region.center
        x, y = x0 + (x1 - x0) * fraction, y0 + (y1 - y0) * fraction
        # The middle row's padding has no canvas, and would clip the die.
        return self.SPRITE_FACTORY.create_sprite(
            x, y, transfer.dice, within=self.region.shrink((0, 1, 0, 1))
        )


def _build_player_card_model(model: DiceModel, seat: int, dice_count: int) -> PlayerCardModel:
    """Return the card model for `seat`, showing `dice_count` dice, which excludes those in
    transit.
    """
    view, player = model.view, model.view.players[seat]
    return PlayerCardModel(
        seat,
        player.name,
        tag=_get_player_tag(model, seat),
        dice_count=dice_count,
        note=_format_card_note(view, seat, has_landed=dice_count == view.cards[seat]),
        is_active=seat == _get_displayed_turn(model).seat,
        assigned_count=model.assigned_counts[seat] if model.assigned_counts else 0,
        suggested_count=model.suggested_counts[seat] if model.suggested_counts else 0,
        win_probability=model.win_probabilities[seat] if model.win_probabilities else None,
        animal=view.animals[seat] if view.animals else None,
    )


def _get_displayed_turn(model: DiceModel) -> Turn:
    """Return the current turn, or the previous one while its dice are still being animated."""
    view = model.view
    is_landing = model.elapsed_ms is not None and not view.turn.faces and view.recent
    return view.recent[-1] if is_landing else view.turn


def _format_card_note(view: DiceView, seat: int, has_landed: bool) -> str:
    """Return the text that replaces the dice count on `seat`'s card, or "" for none.

    It is "rolled N" during the seat's roll, or the final count until all its dice have landed.
    """
    if seat == view.turn.seat and view.turn.faces:
        return f"rolled {len(view.turn.faces)}"
    return "" if has_landed else format_count(view.cards[seat], "die", "dice")


def _get_player_tag(model: DiceModel, seat: int) -> str:
    """Return the corner label of `seat`'s card: "bot" for a substitute, "you", a bot's
    kind, or "".
    """
    if seat in model.view.substituted_seats:
        return "bot"
    return "you" if seat == model.own_seat else (model.view.players[seat].bot or "")[:6]


def _build_shaker_model(model: DiceModel) -> ShakerModel:
    """Return the pig's shake offset and pose at the current frame of the roll animation."""
    if model.elapsed_ms is None or not is_just_rolled(model.view):
        return ShakerModel()
    is_shaking = 0 < compute_progress(model.elapsed_ms, SHAKE_SPAN_MS) < 1
    return ShakerModel(
        get_shake_offset(model.elapsed_ms) * is_shaking,
        0 < compute_progress(model.elapsed_ms, TUMBLE_SPAN_MS) < 1,
    )
