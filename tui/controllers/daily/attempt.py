"""A session of one day's daily: either the attempt that counts, or practice."""

from datetime import date

from ai.words.daily.poll import Poll
from tui.controllers.daily import calendar
from tui.storage.progress import DailyAnswer, DailyAttempt, ProgressRepository


class DailySession:
    """Records the answers and polls of one attempt, and saves them unless it is practice."""

    def __init__(
        self, progress: ProgressRepository, day: date | None = None, is_practice: bool = False
    ) -> None:
        """Start or resume the attempt for `day`.

        The day is fixed here, so that midnight changes no card.
        """
        self._progress, self.is_practice = progress, is_practice
        self.day = day or calendar.get_day_to_play(progress.get_daily_attempts())
        self.attempt = DailyAttempt(on_time=self.day == calendar.get_today())
        self._reload_attempt()

    @property
    def first_unpolled_index(self) -> int | None:
        """The index of the first card that has an answer but no poll, or None."""
        return next((index for index, card in enumerate(self.attempt.cards) if not card.poll), None)

    @property
    def is_over(self) -> bool:
        return self.attempt.is_fully_answered and self.first_unpolled_index is None

    def submit_answer(self, index: int, text: str) -> bool:
        """Record `text` as the answer to card `index`.

        Return False if another session has answered it first.
        """
        self._reload_attempt()
        if index != len(self.attempt.cards):
            return False
        on_time = self.attempt.on_time and calendar.is_day_open(self.day)
        self._save_attempt(DailyAttempt((*self.attempt.cards, DailyAnswer(text)), on_time))
        return True

    def record_poll(self, index: int, poll: Poll) -> None:
        """Record `poll` for card `index`, unless that card already has one."""
        self._reload_attempt()
        cards = list(self.attempt.cards)
        cards[index] = DailyAnswer(cards[index].answer, cards[index].poll or poll)
        self._save_attempt(DailyAttempt(tuple(cards), self.attempt.on_time))

    def _reload_attempt(self) -> None:
        """Adopt the saved attempt if it has at least as many answers. Do nothing in practice."""
        saved = None if self.is_practice else self._progress.get_daily_attempts().get(self.day)
        if saved and len(saved.cards) >= len(self.attempt.cards):
            self.attempt = saved

    def _save_attempt(self, attempt: DailyAttempt) -> None:
        """Make `attempt` the current one, and persist it unless this is practice."""
        self.attempt = attempt
        if not self.is_practice:
            self._progress.save_daily_attempt(self.day, attempt)
