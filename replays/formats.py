"""Export of a game as text or HTML."""

from enum import StrEnum

from engine.text import strip_control_characters
from replays.export import format_round_or_turn, iter_transcript_lines
from replays.html_export import render_html_page
from replays.replay import Replay


class ExportFormat(StrEnum):
    TEXT = "text"
    HTML = "html"


def export_replay(
    replay: Replay, export_format: ExportFormat, round_number: int | None = None
) -> str:
    """Return the game as text or HTML, or only its round or turn `round_number`.

    Raise `SetupError` if `round_number` is out of range.
    """
    if export_format is ExportFormat.HTML:
        return render_html_page(replay, round_number)
    lines = (
        iter_transcript_lines(replay)
        if round_number is None
        else format_round_or_turn(replay, round_number)
    )
    return "".join(f"{strip_control_characters(line)}\n" for line in lines)
