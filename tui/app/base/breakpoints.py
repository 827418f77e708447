"""The screen size breakpoints that select a layout."""

from textual.geometry import Size

STANDARD_SIZE = Size(80, 24)
MIN_SIZES = (Size(40, 18), Size(STANDARD_SIZE.width, 16))
UPRIGHT_MIN_HEIGHT = 30  # rows


class ScreenSize(Size):
    """A screen's size in cells, with the layout breakpoints that apply to it."""

    @property
    def is_large_enough(self) -> bool:
        """Whether this is at least one of `MIN_SIZES`."""
        return any(self.width >= width and self.height >= height for width, height in MIN_SIZES)

    @property
    def is_narrow(self) -> bool:
        return self.width < STANDARD_SIZE.width

    @property
    def is_short(self) -> bool:
        return self.height < STANDARD_SIZE.height

    @property
    def is_small(self) -> bool:
        return self.is_narrow or self.is_short

    @property
    def is_upright(self) -> bool:
        """Whether it is narrow but tall, like a phone without its on-screen keyboard."""
        return self.is_narrow and self.height >= UPRIGHT_MIN_HEIGHT

    @property
    def css_classes(self) -> dict[str, bool]:
        """Each breakpoint's CSS class name, mapped to whether the screen should have that class."""
        return {
            name: getattr(self, f"is_{name}") for name in ("narrow", "short", "small", "upright")
        }
