"""The screen for sharing a server's finished game: its web page, and a link that players create."""

from collections.abc import Awaitable, Callable, Iterable, Iterator
from functools import partial
from typing import override
from urllib.parse import urlsplit

from textual import work
from textual.widget import Widget

from engine.errors import StinkerError
from tui.app.base.bars import Caption, Title
from tui.app.base.screen import StinkerScreen
from tui.app.sharing.clipboard import SelectableText
from tui.controllers.instructions import CONFIRM
from tui.controllers.keys import KeyBinding
from tui.controllers.status_message import Severity, StatusMessage
from tui.storage.services import ShareOptions, Sharing
from tui.terminal.page_state import PageText


class LinkScreen(StinkerScreen):
    DEFAULT_CSS = "LinkScreen Caption { height: auto; }"

    help_topic = None

    def __init__(self, sharing: Sharing, game_id: str) -> None:
        super().__init__()
        self._sharing, self._game_id = sharing, game_id
        self._text_widget, self._caption = SelectableText(()), Caption()
        self._share_options, self._status_text = ShareOptions(), ""
        self._shows_seat_code = False  # only on request, because others may see the screen

    @override
    def compose_body(self) -> Iterable[Widget]:
        return [self._text_widget, self._caption]

    @override
    def get_title(self) -> Title:
        return Title("Share", f"game {self._game_id}")

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        options, is_in_browser = self._share_options, bool(self.stinker_app.browser_page)
        if options.may_create_link and not options.share_url:
            yield KeyBinding(
                "enter", partial(self._run_and_reload, self._create_link), "make a link"
            )
        elif self._shareable_url and not is_in_browser:
            yield KeyBinding("enter c", self._copy_url, "copy the link")
        if options.share_url:
            yield KeyBinding(
                "w", partial(self._run_and_reload, self._revoke_link), "withdraw the link"
            )
        if "SEATCODE" in options.export_command and not (is_in_browser or self._shows_seat_code):
            yield KeyBinding("k", self._show_seat_code, "fill in my seat code")

    @override
    def update_widgets(self) -> None:
        self._text_widget.set_content(tuple(self._iter_text_lines()))
        self._caption.set_content(
            StatusMessage(self._status_text, Severity.IMPORTANT)
            if self._status_text
            else self._build_hint()
        )

    @override
    def get_selectable_text(self) -> PageText:
        return PageText(
            self._shareable_url, urlsplit(self._shareable_url or self._share_options.page_url).path
        )

    @override
    def on_mount(self) -> None:
        self._run_and_reload(None)

    @property
    def _shareable_url(self) -> str:
        """The share link, or else the page's URL if the game is public, or else ""."""
        return (
            self._share_options.share_url
            or self._share_options.page_url * self._share_options.is_public
        )

    def _iter_text_lines(self) -> Iterator[str]:
        """Yield the lines to display: the game's URL and the download command, with their
        headings.
        """
        options = self._share_options
        if self._shareable_url:
            yield from ("Anyone with this link can read the game:", self._shareable_url, "")
        elif options.page_url:
            yield from ("Its page, for you alone, for half an hour:", options.page_url, "")
        if command := options.export_command:
            code = self._sharing.seat_code if self._shows_seat_code else "SEATCODE"
            yield from ("To save the page as a file:", command.replace("SEATCODE", code))

    def _build_hint(self) -> StatusMessage:
        """Return the caption that says what the page contains, and whether it can be shared by
        link.
        """
        options, page_description = (
            self._share_options,
            "The page has the cards, answers and names, and no chat.",
        )
        if options.share_url:
            return StatusMessage(
                f"{page_description} Any of the game's players can withdraw the link."
            )
        if options.may_create_link:
            return StatusMessage(
                t"{page_description} {CONFIRM:Press} for a link to send to anyone."
            )
        return StatusMessage(
            page_description
            if options.is_public
            else f"{page_description} {options.link_rejection_message}"
        )

    @work
    async def _run_and_reload(self, command: Callable[[], Awaitable[None]] | None) -> None:
        """Await `command` if given, reload the share options and redraw.

        An error goes in the caption.
        """
        try:
            if command:
                await command()
            self._share_options = await self._sharing.fetch_share_options(self._game_id)
        except StinkerError as error:
            self._status_text = str(error)
        self.redraw_screen()

    async def _create_link(self) -> None:
        """Create a share link for the game, and copy it to the clipboard."""
        self.app.copy_to_clipboard(await self._sharing.create_share_link(self._game_id))
        self._status_text = ""

    async def _revoke_link(self) -> None:
        await self._sharing.revoke_share_link(self._game_id)
        self._status_text = "The link is withdrawn, and leads nowhere from now on."

    def _copy_url(self) -> None:
        self.app.copy_to_clipboard(self._shareable_url)
        self._status_text = "Copied, if your terminal can."

    def _show_seat_code(self) -> None:
        self._shows_seat_code = True
