"""The end-of-game awards, formatted for display."""

from typing import NamedTuple

from engine.text import join_names
from engine.words.awards import select_awards
from engine.words.view import WordsView
from tui.controllers.words.model import is_practice_game
from tui.controllers.words.names import format_seat_name


class FormattedAward(NamedTuple):
    title: str
    names: str
    detail: str
    seat: int  # the first of its recipients


def format_awards(view: WordsView) -> list[FormattedAward]:
    """Return the game's awards with their recipients' names.

    A practice game in which nobody laughed has none.
    """
    has_laughs = any(answer.laugh_count for result in view.results for answer in result.answers)
    if is_practice_game(view) and not has_laughs:
        return []
    return [
        FormattedAward(
            award.title,
            join_names([format_seat_name(view, s) for s in award.seats]),
            award.detail,
            award.seats[0],
        )
        for award in select_awards(view)
    ]
