"""The daily's play screen: the user spells an answer to each card, then the characters vote."""

import asyncio
from collections.abc import Iterable
from datetime import date
from functools import partial
from typing import override

from textual.containers import Horizontal
from textual.widget import Widget

from ai.words.daily.deal import TURNING, DailyHand, deal_daily_hands
from ai.words.daily.poll import CARDS_PER_DAY, PLAYER_ANSWER_INDEX, Poll
from ai.words.preload import preload_word_bots
from engine.text import format_count, join_names
from tui.app.base.bars import Caption, Title
from tui.app.daily.ballot import Ballot, BallotModel
from tui.app.daily.result import DailyResultScreen
from tui.app.daily.votes import VoteHistory, VoteHistoryModel
from tui.app.drills.base import DrillScreen
from tui.app.drills.solo_rack import SOLO_CSS, SoloRack
from tui.app.words.widgets.compact_layout import STACKED_CSS, BoardWidgets, apply_stacked_layout
from tui.app.words.widgets.prompt_card import PromptCard
from tui.controllers.daily.attempt import DailySession
from tui.controllers.daily.calendar import format_day
from tui.controllers.instructions import CONFIRM
from tui.controllers.keys import KeyBinding
from tui.controllers.status_message import Severity, StatusMessage
from tui.controllers.words.tray_editor import TrayEditor
from tui.controllers.words.tray_model import TrayModel
from tui.storage.checkpoints import Checkpoints

_FIRST_VOTE_DELAY_MS = 2500  # time to read the answers
_VOTE_INTERVAL_MS = 1400


class DailyScreen(DrillScreen):
    DEFAULT_CSS = f"""
    DailyScreen {{
        {SOLO_CSS}
        VoteHistory {{ width: 30%; height: 100%; }}
        Ballot {{ height: 1fr; }}
    }}
    DailyScreen.small {{ {STACKED_CSS} }}
    DailyScreen.voting #cards {{ height: 15%; min-height: 4; }}
    DailyScreen.voting Caption {{ height: 2; }}
    """

    url_path = "/daily"

    help_topic = "daily"

    def __init__(self, session: DailySession) -> None:
        super().__init__()
        self._session = session
        self._card, self._vote_history, self._caption = PromptCard(), VoteHistory(), Caption()
        self._cards, self._ballot = Horizontal(self._card, self._vote_history, id="cards"), Ballot()
        self._solo_rack = SoloRack(lambda: self.editor, self._ballot)
        self._hands: tuple[DailyHand, ...] = ()
        self._card_index = 0
        self.editor: TrayEditor | None = None

    @override
    def compose_body(self) -> Iterable[Widget]:
        return [self._cards, self._caption, self._solo_rack]

    @override
    def get_title(self) -> Title:
        name = "Practice daily" if self._session.is_practice else "The daily"
        if self.screen_size.is_narrow:
            return Title(name, clock=f"{self._card_index + 1} of {CARDS_PER_DAY}")
        return Title(
            name, format_day(self._session.day), f"Card {self._card_index + 1} of {CARDS_PER_DAY}"
        )

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        if self.editor:
            yield KeyBinding(
                "enter", partial(self._submit_answer, self.editor), self.editor.enter_description
            )
            yield from self.editor.get_key_bindings()
        elif self._poll and self.animation_elapsed_ms is not None:
            yield KeyBinding("enter space", self.skip_animation, "all the votes")
        elif self._poll:
            is_last = self._card_index + 1 == CARDS_PER_DAY
            yield KeyBinding(
                "enter", self._advance_attempt, "your result" if is_last else "next card"
            )

    @override
    def handle_text_input(self, text: str) -> None:
        if self.editor:
            self.editor.insert_text(text)
        else:
            super().handle_text_input(text)

    @override
    def get_accessible_text(self) -> Iterable[str]:
        if self._hands:
            yield f"The card: {self._hands[self._card_index].card.prompt}"
        if self.editor:
            yield from self.editor.tray.iter_accessible_text()
        elif model := self._build_ballot_model():
            yield from model.iter_accessible_text()

    @override
    def on_mount(self) -> None:
        self.warn_of_storage_error()
        self.run_worker(self._load_daily())

    @override
    def get_next_frame_delay_ms(self) -> int | None:
        if self.editor:
            return self._solo_rack.get_next_frame_delay_ms()
        if self.animation_elapsed_ms is None:
            return None
        return (
            _VOTE_INTERVAL_MS
            - (self.animation_elapsed_ms - _FIRST_VOTE_DELAY_MS) % _VOTE_INTERVAL_MS
        )

    @override
    def update_widgets(self) -> None:
        prompt, model = (
            self._hands[self._card_index].card.prompt if self._hands else "",
            self._build_ballot_model(),
        )
        self.set_class(model is not None, "voting")
        widgets = BoardWidgets(
            self._cards, self._vote_history, self._solo_rack, self._solo_rack.rack
        )
        apply_stacked_layout(
            self.screen_size, prompt, widgets, score_pad_height=0, is_spelling=not model
        )
        self._card.set_content(prompt)
        history_model = VoteHistoryModel(tuple(self._session.attempt.polls), self._card_index)
        self._vote_history.set_content(
            None if model or self.screen_size.is_small else history_model
        )
        self._solo_rack.update_widgets(is_visible=not model)
        self._ballot.set_content(model)
        self._caption.set_content(self._build_caption(model))

    @override
    def save_checkpoint(self) -> None:
        session, checkpoints = self._session, self.checkpoints
        is_resumable = session.is_practice and not session.is_over
        checkpoints.daily_practice = (session.day, session.attempt) if is_resumable else None
        if self._hands:
            editor = self.editor
            checkpoints.daily_tray = editor.create_checkpoint(self._context_id) if editor else None

    @override
    def discard_checkpoint(self) -> None:
        """Discard the practice checkpoint. The tray stays, as the player returns to its card."""
        self.checkpoints.daily_practice = None

    @property
    def _context_id(self) -> str:
        return f"{self._session.day} {self._card_index} {self._session.is_practice}"

    @property
    def _poll(self) -> Poll | None:
        """The current card's poll, or None if it has not been computed."""
        cards = self._session.attempt.cards
        return (
            cards[self._card_index].poll if self._hands and self._card_index < len(cards) else None
        )

    def _build_ballot_model(self) -> BallotModel | None:
        """Return the ballot with the votes revealed so far, or None until the card is answered."""
        cards, poll = self._session.attempt.cards, self._poll
        if self.editor or not self._hands or self._card_index >= len(cards):
            return None
        revealed_vote_count = len(poll.votes) if poll else 0
        if self.animation_elapsed_ms is not None:
            revealed_vote_count = min(
                revealed_vote_count,
                max(0, (self.animation_elapsed_ms - _FIRST_VOTE_DELAY_MS) // _VOTE_INTERVAL_MS + 1),
            )
        is_over = bool(poll) and self.animation_elapsed_ms is None
        return BallotModel(cards[self._card_index].answer, poll, revealed_vote_count, is_over)

    def _build_caption(self, model: BallotModel | None) -> StatusMessage:
        """Return the caption for the current step. `model` is None until the card is answered."""
        if not self._hands:
            return StatusMessage("Dealing the cards…", Severity.MUTED)
        if self.editor and (tray_message := self.editor.build_status_message()):
            return tray_message
        if model is None:
            attempt_note = "This is practice." if self._session.is_practice else "One try counts."
            return StatusMessage(
                t"Spell a funny answer, and {CONFIRM:press}. {attempt_note}", Severity.IMPORTANT
            )
        if model.poll is None:
            return StatusMessage("The bots are thinking up theirs…", Severity.MUTED)
        if model.is_over:
            return _build_outcome_caption(model.poll)
        if not model.revealed_vote_count:
            return StatusMessage(
                "Two bots had your rack too. Now all six vote.", Severity.IMPORTANT
            )
        vote = model.poll.votes[model.revealed_vote_count - 1]
        author = "you" if vote.pick == PLAYER_ANSWER_INDEX else model.poll.authors[vote.pick]
        severity = Severity.SUCCESS if vote.pick == PLAYER_ANSWER_INDEX else Severity.IMPORTANT
        return StatusMessage(f"{vote.voter} votes for {author}: “{vote.remark}”", severity)

    async def _load_daily(self) -> None:
        """Deal the day's hands in a thread, start the next step, then preload the word bots."""
        self._hands = await asyncio.to_thread(deal_daily_hands, self._session.day)
        self._advance_attempt()
        self.redraw_screen()
        await asyncio.to_thread(preload_word_bots)

    def _advance_attempt(self) -> None:
        """Start the next step: the result screen, a poll that is still due, or the next card."""
        session = self._session
        if session.is_over:
            self.app.switch_screen(DailyResultScreen(session, DailyScreen))
        elif session.first_unpolled_index is not None:
            self._card_index = session.first_unpolled_index
            self.run_worker(self._run_poll())
        else:
            self._card_index = len(session.attempt.cards)
            tray_model = TrayModel(self._hands[self._card_index].rack, TURNING)
            self.editor = TrayEditor(
                tray_model, self.get_now_ms, lambda _: None, self.stinker_app.clock
            )
            self.editor.restore_checkpoint(self.checkpoints.daily_tray, self._context_id)

    def _submit_answer(self, editor: TrayEditor) -> None:
        """Record `editor`'s answer to the current card and start its poll, unless it has no answer
        yet.
        """
        if not (answer := self._solo_rack.confirm_answer(editor)):
            return
        if not self._session.submit_answer(self._card_index, answer):
            self.stinker_app.show_warning(
                "You have answered this card in another window, and that one counts."
            )
        self.warn_of_storage_error()
        self.editor = None
        self.run_worker(self._run_poll())

    async def _run_poll(self) -> None:
        """Compute the votes on the current card in a thread, record them and start
        revealing them.
        """
        session = self._session
        answer = session.attempt.cards[self._card_index].answer
        session.record_poll(
            self._card_index,
            await asyncio.to_thread(_compute_poll, session.day, self._card_index, answer),
        )
        assert self._poll
        self.start_animation(_FIRST_VOTE_DELAY_MS + _VOTE_INTERVAL_MS * len(self._poll.votes))
        self.redraw_screen()


def create_daily_screen(
    session: DailySession, checkpoints: Checkpoints
) -> DailyScreen | DailyResultScreen:
    """Return the result screen if `session` is over, otherwise the play screen.

    If `checkpoints` has a practice attempt of the same day, which a disconnection interrupted, a
    finished `session` resumes it.
    """
    practice = checkpoints.daily_practice
    if session.is_over and practice and practice[0] == session.day:
        session.is_practice, session.attempt = True, practice[1]
    return DailyResultScreen(session, DailyScreen) if session.is_over else DailyScreen(session)


def _compute_poll(day: date, index: int, answer: str) -> Poll:
    """Return the bots' rival answers and the votes for `answer` to card `index` of `day`.

    Blocks.
    """
    preload_word_bots()
    # Imported in this thread, because it loads numpy.
    from ai.words.daily.voting import run_daily_poll

    return run_daily_poll(day, index, answer)


def _build_outcome_caption(poll: Poll) -> StatusMessage:
    """Return the caption that announces who won `poll`."""
    others = join_names(
        [
            poll.authors[answer_index]
            for answer_index in poll.winner_indices
            if answer_index != PLAYER_ANSWER_INDEX
        ]
    )
    if not poll.is_won:
        return StatusMessage(
            f"{others} {'wins' if len(poll.winner_indices) == 1 else 'tie'}. {poll.note}"
        )
    votes = format_count(poll.count_votes(PLAYER_ANSWER_INDEX), "vote")
    text = f"You tie with {others}, on {votes}." if others else f"You win, with {votes}!"
    return StatusMessage(t"{text} {CONFIRM:Press}.", Severity.SUCCESS)
