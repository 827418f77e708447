"""Spectators' votes and laughs in one round. Only the outcome is logged, never their identities."""

from collections import Counter
from copy import replace

from engine.errors import Illegal
from engine.words.actions import create_laugh_event, get_read_answer
from engine.words.events import AudienceVoted, Laughed
from engine.words.judging import get_judging_strategy
from engine.words.state import Phase, WordsState
from engine.words.view import WordsView

AUDIENCE_VOTE_TIMEOUT_MS = 8000  # how long the tally waits, from the last reading
MAX_LAUGHS_PER_ANSWER = 99


class Audience:
    def __init__(self, max_laughs_per_guest: int = 1) -> None:
        """Create an audience in which each guest may laugh `max_laughs_per_guest` times at each
        answer.
        """
        self._max_laughs_per_guest = max_laughs_per_guest
        self.votes: dict[str, int] = {}
        self.laugh_counts: Counter[tuple[str, int]] = Counter()

    def filter_yet_to_vote(self, guest_keys: set[str]) -> set[str]:
        """Return those of `guest_keys` that have not voted."""
        return guest_keys - self.votes.keys()

    def cast_vote(self, state: WordsState, guest_key: str, answer_index: int) -> None:
        """Set or change a guest's vote.

        Raise `Illegal` if voting is closed, or the answer is unread or hidden.
        """
        if not _can_audience_vote(state):
            raise Illegal("The audience has no vote just now.")
        get_read_answer(state, answer_index)
        if answer_index not in state.get_choosable_indices(None):
            raise Illegal("The host has hidden that answer.")
        self.votes[guest_key] = answer_index

    def return_votes(self, index: int | None) -> bool:
        """Remove the votes for the answer at `index`, and return whether it had any."""
        vote_count = len(self.votes)
        self.votes = {
            guest_key: choice for guest_key, choice in self.votes.items() if choice != index
        }
        return len(self.votes) < vote_count

    def add_laugh(self, state: WordsState, guest_key: str, answer_index: int) -> Laughed:
        """Count a guest's laugh and return the event to record.

        Raise `Illegal` if they may not laugh at that answer.
        """
        event = create_laugh_event(state, None, answer_index)
        if answer_index not in self._get_laughable_indices(state, guest_key):
            raise Illegal("You have had your laugh at that one.")
        self.laugh_counts[guest_key, answer_index] += 1
        return event

    def create_vote_event(self, state: WordsState) -> AudienceVoted | None:
        """Return the event that votes for the guests' most popular answer, or None if they tie or
        nobody voted.
        """
        ranked = Counter(self.votes.values()).most_common(2)
        if not ranked or (len(ranked) == 2 and ranked[0][1] == ranked[1][1]):
            return None
        answer_index, vote_count = ranked[0]
        return AudienceVoted(state.read[answer_index].seat, vote_count)

    def build_guest_view(self, guest_key: str, state: WordsState, view: WordsView) -> WordsView:
        """Return the spectator's `view` with this guest's vote, and the answers that they may vote
        for or laugh at.
        """
        return replace(
            view,
            choosable_indices=state.get_choosable_indices(None)
            if _can_audience_vote(state)
            else (),
            chosen_index=self.votes.get(guest_key),
            laughable_indices=self._get_laughable_indices(state, guest_key),
        )

    def _get_laughable_indices(self, state: WordsState, guest_key: str) -> tuple[int, ...]:
        """Return the indices in `state.read` that this guest may still laugh at."""
        return tuple(
            answer_index
            for answer_index in state.get_laughable_indices(None)
            if self.laugh_counts[guest_key, answer_index] < self._max_laughs_per_guest
            and state.read[answer_index].laugh_count < MAX_LAUGHS_PER_ANSWER
        )


def _can_audience_vote(state: WordsState) -> bool:
    """Return whether the judging mode has an audience vote, and it is open now."""
    is_open = state.phase in (Phase.READING, Phase.VOTING) and len(state.yelled_answers) > 1
    return is_open and get_judging_strategy(state).has_audience_vote
