"""Selects which of a round's bot comments are displayed now, and where."""

from typing import NamedTuple

from ai.reactions import BotComment
from engine.words.state import Phase
from tui.controllers.motion import compute_progress
from tui.controllers.words.judging_text import get_judging_text
from tui.controllers.words.model import SCORING_SPAN_MS, WordsModel, has_verdict


class Reaction(NamedTuple):
    verb: str
    text: str


def find_featured_comment(model: WordsModel) -> BotComment | None:
    """Return the bot comment to show with a portrait below the answers.

    None if there is none, or the verdict's remark is shown there.
    """
    view, comments = model.view, model.comments
    if has_verdict(view):
        return (
            None
            if get_judging_text(view).find_verdict_remark(view, view.results[-1])
            else comments.winner_comment or comments.loser_comment
        )
    if view.suspense_ms:
        return comments.judge_comment
    is_latest = (
        view.phase is not Phase.TALLY and not view.voted_seats and not view.choosable_indices
    )
    return comments.on_pitches.get(len(view.read) - 1) if is_latest else None


def get_reactions(model: WordsModel) -> dict[int, Reaction]:
    """Return the cheers and sighs that replace pitches, by seat, except the featured comment.

    Empty until the scoring animation ends.
    """
    if compute_progress(model.elapsed_ms, SCORING_SPAN_MS) < 1:
        return {}
    comments_by_verb = {
        "cheers": model.comments.winner_comment,
        "sighs": model.comments.loser_comment,
    }
    return {
        comment.seat: Reaction(verb, comment.text)
        for verb, comment in comments_by_verb.items()
        if comment and comment != find_featured_comment(model)
    }
