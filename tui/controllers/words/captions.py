"""The captions of Stinker. Those that depend on the judging mode are in `judging_text`."""

from engine.text import format_count, join_names
from engine.words.rules import is_standard_game
from engine.words.state import Phase
from engine.words.tiles import RACK_SIZE
from engine.words.view import WordsView
from replays.narration import describe_winners
from tui.controllers.instructions import CONFIRM, format_instruction
from tui.controllers.status_message import Severity, StatusMessage
from tui.controllers.words.animation import is_verdict_imminent
from tui.controllers.words.awards import format_awards
from tui.controllers.words.judging_text import (
    build_tally_caption,
    format_author_or_you,
    get_judging_text,
)
from tui.controllers.words.model import (
    COMPACT_LAYOUT_THRESHOLD,
    LOW_TIME_MS,
    get_revealed_votes,
    has_verdict,
    is_pitch_editable,
    is_showing_answers,
)
from tui.controllers.words.names import format_author_name, format_seat_name


def build_words_caption(
    view: WordsView,
    is_pausing: bool,
    has_tiles: bool,
    last_bot_waits: bool,
    elapsed_ms: int | None = None,
    is_hurrying: bool = False,
    time_left_ms: int | None = None,
) -> StatusMessage:
    """Return the status message for the current phase of `view`.

    `has_tiles` is whether the tray holds any tile, and `last_bot_waits` whether the last bot waits
    for the only human to yell.
    """
    if view.is_over:
        return _build_game_over_caption(view)
    if view.is_paused:
        return StatusMessage("The host has paused the game.", Severity.WARNING)
    if has_verdict(view):
        return _build_verdict_caption(view)
    if view.suspense_ms:
        return build_suspense_caption(view, elapsed_ms)
    if warning := _format_time_warning(view, has_tiles, is_hurrying, time_left_ms):
        return StatusMessage(warning, Severity.WARNING)
    if view.phase is Phase.RACE:
        return _build_race_caption(view, has_tiles, last_bot_waits)
    if view.phase is Phase.TALLY:
        return build_tally_caption(view, get_revealed_votes(view, elapsed_ms))
    if is_showing_answers(view):
        return _build_reading_phase_caption(view, is_pausing)
    if view.needs_new_deal(view.round):
        return StatusMessage(f"The tiles are mixed, and everyone takes {RACK_SIZE}.")
    return StatusMessage("Every rack passes to the left.")


def build_suspense_caption(view: WordsView, elapsed_ms: int | None) -> StatusMessage:
    """Return the caption for the pause in which the judge deliberates, before the verdict."""
    if is_verdict_imminent(view, elapsed_ms):
        return StatusMessage("And the winner is…", Severity.IMPORTANT)
    return StatusMessage(f"{get_judging_text(view).get_judge_name(view)} is weighing them up.")


def _format_time_warning(
    view: WordsView, has_tiles: bool, is_hurrying: bool, time_left_ms: int | None
) -> str:
    """Return the warning that time is nearly up or the host is hurrying, or "" if neither applies.

    It omits the seconds left, which would make a screen reader repeat it every second.
    """
    if (
        view.phase is Phase.RACE
        and view.seat in view.racing_seats
        and view.seat != view.volunteer_seat
    ):
        if not is_hurrying and (time_left_ms is None or time_left_ms > LOW_TIME_MS):
            return ""
        detail = "Your tray counts as it stands."
        if not has_tiles:
            is_answer_required = is_standard_game(view.rules, len(view.players))
            detail = (
                "A bot fills an empty tray."
                if is_answer_required
                else "An empty tray does not count."
            )
        return f"{'The host says hurry!' if is_hurrying else 'Time is nearly up!'} {detail}"
    if not is_hurrying or (view.can_pitch and view.phase is Phase.RACE):
        return ""
    if view.choosable_indices and view.seat is not None:
        return f"The host says hurry! {get_judging_text(view).get_hurry_warning()}"
    if view.can_pitch and not view.is_pitch_sent:
        return "The host says hurry! Your pitch goes as it stands."
    names = [format_seat_name(view, seat) for seat in view.awaited_seats]
    return f"The host is hurrying {join_names(names) if 0 < len(names) < 3 else 'the stragglers'}."


def _build_race_caption(view: WordsView, has_tiles: bool, last_bot_waits: bool) -> StatusMessage:
    racer_count_text = f"{view.racing_count} {'is' if view.racing_count == 1 else 'are'}"
    if view.seat is None:
        return StatusMessage(
            f"The race is on: {racer_count_text} spelling. "
            f"{get_judging_text(view).describe_judging(view)}"
        )
    if view.seat in view.yelled_seats and view.has_automatic_readings:
        detail = "Your pitch is in." if view.is_pitch_sent else "STINKER! Now type a pitch."
        return StatusMessage(f"{detail} {racer_count_text} still spelling.", Severity.IMPORTANT)
    if view.seat in view.yelled_seats:
        return StatusMessage(
            f"STINKER! Your answer is in. {racer_count_text} still spelling.", Severity.IMPORTANT
        )
    if message := get_judging_text(view).build_race_caption(view, has_tiles, last_bot_waits):
        return message
    if has_tiles:
        return StatusMessage(t"Happy with it? {CONFIRM:Press} to yell “Stinker!”")
    return StatusMessage("Spell an answer to the card. Anything goes, bad spelling too.")


def _build_reading_phase_caption(view: WordsView, is_pausing: bool) -> StatusMessage:
    """Return the caption for the time between the race and the verdict: pitching, reading or
    choosing.
    """
    judging_text = get_judging_text(view)
    if is_pausing and view.read:
        return _build_last_read_caption(view)
    if view.phase is not Phase.READING:
        return judging_text.build_decision_caption(view)
    if view.seat in view.sat_out_seats and view.seat != view.judge:
        return StatusMessage(
            "Time's up! Your tray was empty, so you have no answer.", Severity.WARNING
        )
    if view.has_automatic_readings and is_pitch_editable(view):
        if view.is_pitch_sent:
            return StatusMessage("Your pitch is in. You can change it until the readings.")
        prefix = "Time's up! " if view.is_time_up and not view.read else ""
        return StatusMessage(
            t"{prefix}Type a pitch for {judging_text.get_judge_name(view)}, then {CONFIRM}.",
            Severity.IMPORTANT,
        )
    if is_pausing:
        return judging_text.build_race_end_caption(view)
    if view.reader_seat is None:
        return StatusMessage("The last pitches are being written. Then come the readings.")
    if view.reader_seat == view.seat:
        return StatusMessage(
            t"Type a pitch for {judging_text.get_judge_name(view)}, or just {CONFIRM:press}.",
            Severity.IMPORTANT,
        )
    return StatusMessage(f"{format_seat_name(view, view.reader_seat)} is still writing a pitch.")


def _build_last_read_caption(view: WordsView) -> StatusMessage:
    """Return the caption that introduces the answer that was read last."""
    answer, position_text = view.read[-1], f"{len(view.read)} of {view.answer_count}"
    if view.rules.hidden:
        return StatusMessage(f"Answer {position_text}. Whose could it be?")
    is_own = answer.seat == view.seat and not answer.by_bot
    text = "You read yours out" if is_own else f"{format_author_name(view, answer)} reads"
    return StatusMessage(
        f"{text}: {position_text}." if view.answer_count > COMPACT_LAYOUT_THRESHOLD else f"{text}."
    )


def _build_verdict_caption(view: WordsView) -> StatusMessage:
    result = view.results[-1]
    continue_prompt = "" if view.seat is None else format_instruction(t" {CONFIRM:Press} to go on.")
    if result.winner is None:
        return StatusMessage(
            t"{result.void_reason}, so nobody scores.{continue_prompt}", Severity.IMPORTANT
        )
    if len(result.answers) == 1:
        winner_text = f"Only {format_author_or_you(view, result.winner)} answered"
    else:
        winner_text = get_judging_text(view).format_verdict(view, result, result.winner)
    return StatusMessage(
        t"{winner_text}: {format_count(result.winner.points, 'point')}!{continue_prompt}",
        Severity.IMPORTANT,
    )


def format_game_result(view: WordsView) -> str:
    """Return a sentence that says who won the finished game, or that the host ended it."""
    if not view.winners:
        return "The host ended the game."
    if view.ended_early:
        leaders = [format_seat_name(view, seat) for seat in view.winners]
        return f"The host ended the game, with {join_names(leaders)} in the lead."
    return "You win!" if view.winners == (view.seat,) else describe_winners(view)


def _build_game_over_caption(view: WordsView) -> StatusMessage:
    if not any(view.scores):
        detail = " Nobody scored."
    elif view.ended_early:
        detail = ""
    elif format_awards(view):
        detail = " Here are the awards, and the best answers."
    else:
        detail = " These are the answers that scored."
    return StatusMessage(format_game_result(view) + detail, Severity.IMPORTANT)
