"""The display names of seats, marked so that a bot cannot be mistaken for a human."""

from ai.characters import load_all_characters
from engine.words.state import Answer
from engine.words.view import WordsView

BOT_SUFFIX, SUBSTITUTE_SUFFIX, YOU_SUFFIX = " (bot)", "'s bot", " (you)"


def format_seat_name(view: WordsView, seat: int) -> str:
    """Return the label of `seat`, with " (bot)" after a bot's if the game has several humans."""
    return view.get_display_name(seat) + _get_bot_suffix(view, seat)


def format_author_name(view: WordsView, answer: Answer) -> str:
    """Return the name of whoever had the seat when `answer` was yelled, or "" while that is
    hidden.
    """
    return "" if answer.is_anonymous else format_byline(view, answer.seat, answer.byline)


def format_byline(view: WordsView, seat: int, byline: str) -> str:
    """Return `byline`, with the bot suffix of `seat` if `byline` is that seat's current name."""
    return byline + _get_bot_suffix(view, seat) if byline == view.name(seat) else byline


def describe_likes(view: WordsView, seat: int) -> str:
    """Return "likes ..." for the bot character in `seat`, or "" if the seat has no known
    character.
    """
    character = load_all_characters().get(view.name(seat)) if view.players[seat].bot else None
    return f"likes {character.likes}" if character else ""


def _get_bot_suffix(view: WordsView, seat: int) -> str:
    """Return `BOT_SUFFIX` for a bot's seat, otherwise "".

    A single human needs none, as all the others are bots.
    """
    has_several_humans = sum(not player.bot for player in view.players) > 1
    return BOT_SUFFIX if has_several_humans and view.players[seat].bot else ""
