"""A text description of a Stinker table, for a screen reader. It uses only one seat's view."""

from collections.abc import Iterator

from engine.text import format_count
from tui.controllers.words.awards import format_awards
from tui.controllers.words.judging_text import get_judging_text
from tui.controllers.words.model import WordsModel, has_verdict, is_showing_answers
from tui.controllers.words.names import format_author_name, format_seat_name
from tui.controllers.words.reactions import find_featured_comment, get_reactions


def iter_words_accessible_text(model: WordsModel) -> Iterator[str]:
    """Yield lines for a screen reader: the scores, then the awards, or the card with the answers or
    the rack.
    """
    view = model.view
    scores = (f"{format_seat_name(view, seat)} {score}" for seat, score in enumerate(view.scores))
    yield f"Scores: {', '.join(scores)}"
    if view.is_over:
        yield from (
            f"{award.title}: {award.names}, {award.detail}" for award in format_awards(view)
        )
        yield from filter(None, [model.closing_comment])
        return
    yield f"Card: {view.prompt}"
    if view.judge is not None:
        yield f"Judge: {format_seat_name(view, view.judge)}"
    if is_showing_answers(view):
        yield from (_describe_answer(model, answer_index) for answer_index in range(len(view.read)))
        yield from _iter_comment_lines(model)
        if model.highlighted_index is not None and model.highlighted_index < len(view.read):
            yield (
                f"Pointing at {model.highlighted_index + 1}: "
                f"{view.read[model.highlighted_index].text}"
            )
    elif model.tray and view.rack and view.seat != view.judge:
        yield from model.tray.iter_accessible_text()
        if view.rules.seconds:
            yield f"The race lasts {view.rules.seconds} seconds"


def _iter_comment_lines(model: WordsModel) -> Iterator[str]:
    """Yield a line for the verdict's remark and for each bot comment on display."""
    view = model.view
    if has_verdict(view) and (
        remark := get_judging_text(view).find_verdict_remark(view, view.results[-1])
    ):
        yield f"{remark.byline or format_seat_name(view, remark.seat)} says: {remark.text}"
    if comment := find_featured_comment(model):
        yield f"{format_seat_name(view, comment.seat)} says: {comment.text}"
    for seat, reaction in get_reactions(model).items():
        yield f"{format_seat_name(view, seat)} {reaction.verb}: {reaction.text}"


def _describe_answer(model: WordsModel, answer_index: int) -> str:
    """Return a screen reader's line for the answer at `answer_index`: its author, text, points and
    pitch.

    Laughs and votes are omitted until the verdict, or each would cause the whole line to be read
    again.
    """
    view = model.view
    answer, is_decided = view.read[answer_index], has_verdict(view)
    is_author_hidden = view.rules.hidden and not is_decided
    author_text = f", by {format_author_name(view, answer)}"
    if is_author_hidden:
        author_text = "" if answer.is_anonymous else ", yours"
    parts = ["hidden by the host" if answer.is_hidden else answer.text]
    if not is_author_hidden:
        parts.append(format_count(answer.points, "point"))
    if is_decided and view.votes:
        parts.append(format_count(view.results[-1].vote_counts[answer_index], "vote"))
    if is_decided and answer.laugh_count:
        parts.append(format_count(answer.laugh_count, "laugh"))
    by_bot = answer.pitch and not is_author_hidden and answer.pitch_byline != answer.byline
    pitch = f"{answer.pitch_byline} adds: {answer.pitch}" if by_bot else answer.pitch
    return f"Answer {answer_index + 1}{author_text}: {', '.join(parts)}. {pitch}".strip()
