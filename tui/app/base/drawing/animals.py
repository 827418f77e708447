"""Pixel art for the animals of the kids' game, each in its own color."""

from collections.abc import Iterable

from engine.dice.animals import Animal
from tui.app.base.drawing import ascii_art
from tui.app.base.drawing.canvas import PixelArt, Pixels
from tui.terminal.color_roles import ColorRole, get_seat_color

WIDTH, HEIGHT = 12, 8  # pixels


_SPRITE_SHEET = """
    .##.####.##. ..##....##.. .###....###. ##........## .##......##.
    ############ ..#s....s#.. .WKW....WKW. #K#......#K# #s########s#
    #s##K##K##s# ..#s....s#.. .WWW####WWW. ############ .##########.
    #s########s# ..########.. ############ ###K####K### .##K####K##.
    .##.####.##. .##K####K##. #K########K# WW########WW .###WWWW###.
    ...W.##.W... .####ss####. ##KKKKKKKK## .WWW####WWW. .##WWKKWW##.
    .....##..#.. .####WW####. .####ss####. ...WW##WW... .##WWWWWW##.
    ......###... ..########.. ..########.. .....KK..... ..########..
"""
_MUD = """
    b........b.. ....bb...... .........bb. .bb.........
    ...........b bb..b....bb. .bbbbb.bbbbb bbbbbbbbbbbb
"""
_CROWN = "..Y..YY..Y.. ..YY.YY.YY.. ..YYYYYYYY.. ..YYYYYYYY.."
_ARROW = "...Y... ...YY.. YYYYYY. YYYYYYY YYYYYY. ...YY.. ...Y... ......."


def _parse_pixels(
    rows: Iterable[str], fur_color: ColorRole = ColorRole.GOLD
) -> list[list[ColorRole | None]]:
    """Convert rows of palette characters to pixels. "#" becomes `fur_color`."""
    palette = {
        "#": fur_color,
        "K": ColorRole.FUR,
        "W": ColorRole.DIE,
        "s": ColorRole.SNOUT,
        "Y": ColorRole.GOLD,
        "b": ColorRole.MUD,
    }
    return [[palette.get(pixel) for pixel in row] for row in rows]


def _build_animal_art(index: int) -> PixelArt:
    """Return the animal in column `index` of the sprite sheet, in the color of seat `index`."""
    rows = (row.split()[index] for row in _SPRITE_SHEET.strip().splitlines())
    return PixelArt(
        _parse_pixels(rows, get_seat_color(index)), ascii_art.ANIMALS[index], get_seat_color(index)
    )


def _add_mud(animal: PixelArt) -> Pixels:
    """Return a copy of `animal` with mud splashes drawn over it."""
    rows = zip(_parse_pixels(_MUD.split()), animal, strict=True)
    pixels = [[mud or fur for mud, fur in zip(*pair, strict=True)] for pair in rows]
    return PixelArt(pixels, [*animal.ascii_lines[:-1], "~" * WIDTH], animal.color_role)


def _add_crown(animal: PixelArt) -> Pixels:
    """Return a taller copy of `animal` with a crown above it."""
    crown = [line.center(WIDTH) for line in ascii_art.CROWN[:2]]
    return PixelArt(
        [*_parse_pixels(_CROWN.split()), *animal], [*crown, *animal.ascii_lines], animal.color_role
    )


ANIMALS = {animal: _build_animal_art(index) for index, animal in enumerate(Animal)}
ANIMAL_COLORS = {animal: picture.color_role for animal, picture in ANIMALS.items()}
MUDDY_ANIMALS = {animal: _add_mud(picture) for animal, picture in ANIMALS.items()}
CROWNED_ANIMALS = {animal: _add_crown(picture) for animal, picture in ANIMALS.items()}
ARROW: Pixels = PixelArt(_parse_pixels(_ARROW.split()), ["", "=====>", "", ""], ColorRole.GOLD)
