"""The color role of each status message severity."""

from tui.controllers.status_message import Severity, StatusMessage
from tui.terminal.color_roles import ColorRole, get_seat_color

SEVERITY_COLORS = {
    Severity.NORMAL: ColorRole.CHALK,
    Severity.MUTED: ColorRole.FAINT,
    Severity.IMPORTANT: ColorRole.GOLD,
    Severity.WARNING: ColorRole.WARNING,
    Severity.SUCCESS: ColorRole.LIME,
    Severity.ADVICE: ColorRole.SKY,
    Severity.QUOTE: ColorRole.LILAC,
    Severity.INFO: ColorRole.MINT,
    Severity.MUD: ColorRole.MUD_LIGHT,
}


def get_message_color(message: StatusMessage) -> ColorRole:
    """Return the color of `message`'s seat if it has one, otherwise that of its severity."""
    return (
        SEVERITY_COLORS[message.severity] if message.seat is None else get_seat_color(message.seat)
    )
