"""The app's color roles, each named for what it is used on.

The values are the dark theme's and must be unique: `OutputFilter` identifies a role by its value,
and substitutes the color for another theme or depth.
"""

from enum import StrEnum

from textual.theme import Theme


class ColorRole(StrEnum):
    FELT = "#12392e"
    FELT_LIGHT = "#1d5042"
    BAR = "#0a211b"
    CHALK = "#f2f5ea"
    FAINT = "#a0c4b4"
    GHOST = "#528575"
    GOLD = "#ffd166"
    WARNING = "#ffa596"

    PAPER = "#fbf6e8"
    PAD = "#fdf0bd"
    PRINT = "#2a2118"
    PENCIL = "#6f634c"
    RED_PRINT = "#b3271e"

    TILE = "#f3dcab"
    TILE_SHADE = "#e4c08c"
    TILE_EDGE = "#b08a4f"
    TILE_BACK = "#c9a468"
    BLANK_TILE = "#ffffff"
    TURNED_TILE = "#b5e0f0"

    DIE = "#fafafa"
    PIG = "#ff9db8"
    SNOUT = "#e5638d"
    MUD = "#7a4a26"
    MUD_CARD = "#4a321b"
    MUD_LIGHT = "#d0a273"
    APPLE = "#d42f25"
    APPLE_CARD = "#5c1f1c"
    LEAF = "#2b7d30"
    FUR = "#16161c"
    SLATE = "#4b4b5a"
    ASH = "#b9b9c6"
    BACKCLOTH = "#3f7fb5"

    SKY = "#a5d2f0"
    LILAC = "#d2a5ff"
    LIME = "#c3f078"
    PEACH = "#ffc396"
    MINT = "#96fff0"


SEAT_COLORS = (
    ColorRole.SKY,
    ColorRole.PIG,
    ColorRole.LIME,
    ColorRole.PEACH,
    ColorRole.LILAC,
    ColorRole.MINT,
)


def get_seat_color(seat: int) -> ColorRole:
    """Return the color role of the player in `seat`. The colors repeat after six seats."""
    return SEAT_COLORS[seat % len(SEAT_COLORS)]


THEME = Theme(
    name="stinker",
    primary=ColorRole.GOLD,
    accent=ColorRole.GOLD,
    warning=ColorRole.WARNING,
    foreground=ColorRole.CHALK,
    background=ColorRole.FELT,
    surface=ColorRole.FELT_LIGHT,
    panel=ColorRole.BAR,
    dark=True,
    variables={
        **dict.fromkeys(("scrollbar", "scrollbar-hover", "scrollbar-active"), ColorRole.FAINT),
        **dict.fromkeys(("scrollbar-background", "scrollbar-background-hover"), ColorRole.BAR),
    },
)
