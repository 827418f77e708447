"""Containers that render only their background."""

from typing import override

from textual.containers import Horizontal, Vertical
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget


def render_blank_lines(widget: Widget, crop: Region) -> list[Strip]:
    """Return one blank strip in `widget`'s background, repeated for each row of `crop`.

    Textual would cache a copy of each line for every container: a quarter of an app's memory.
    """
    return [Strip.blank(crop.width, widget.visual_style.rich_style)] * crop.height


class BackgroundContainer(Widget):
    """A container that renders only its background, and therefore cannot have a border."""

    @override
    def render_lines(self, crop: Region) -> list[Strip]:
        return render_blank_lines(self, crop)


class HorizontalContainer(Horizontal, BackgroundContainer):
    pass


class VerticalContainer(Vertical, BackgroundContainer):
    pass
