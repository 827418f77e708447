"""The word game's board in the viewer, with every tray face up."""

from copy import replace
from dataclasses import dataclass
from typing import Any, override

from textual.widget import Widget

from engine.words.state import Answer, Phase
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.containers import HorizontalContainer
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.scrolling import WheelScrollable
from tui.app.viewer.widgets.trays import Trays, TraysModel
from tui.app.words.widgets.board import WordsBoard
from tui.app.words.widgets.speech import Speech, SpeechModel, measure_speech_height
from tui.controllers.words.model import WordsModel, is_showing_answers

_PADDED_REMARK_MIN_HEIGHT = 18  # to leave a blank row above and below a remark


@dataclass(frozen=True)
class _DelegatedContent:
    painter: CanvasWidget[Any]
    content: object
    remark: tuple[Speech, SpeechModel] | None = None  # drawn below the content


class DelegatingCanvas(CanvasWidget[_DelegatedContent]):
    """Paints another widget's content, because swapping widgets would force a new layout on each
    seek.
    """

    @override
    def paint_content(self, canvas: Canvas, content: _DelegatedContent) -> None:
        height = canvas.height
        if content.remark:
            margin, remark_height = (
                int(height >= _PADDED_REMARK_MIN_HEIGHT),
                measure_speech_height(content.remark[1].text, canvas.width, height // 3),
            )
            height -= remark_height + 2 * margin
            _paint_into_rows(canvas, height + margin, remark_height, *content.remark)
        _paint_into_rows(canvas, 0, height, content.painter, content.content)


def _paint_into_rows(
    canvas: Canvas, top: int, height: int, painter: CanvasWidget[Any], content: object
) -> None:
    """Have `painter` paint `content` into `height` rows of `canvas`, starting at row `top`."""
    if top >= 0 and height > 0:
        sub_canvas = Canvas(canvas.width, height, ascii=canvas.ascii)
        painter.paint_content(sub_canvas, content)
        canvas.paste_rows(top, sub_canvas)


class ReplayWordsBoard(WordsBoard, WheelScrollable):
    DEFAULT_CSS = """
    ReplayWordsBoard {
        #cards DelegatingCanvas { width: 1fr; height: 100%; }
        &.stacked #cards DelegatingCanvas { height: 1fr; }
    }
    """

    def __init__(self) -> None:
        self._trays, self._corner, self._middle = (
            Trays(),
            DelegatingCanvas(),
            DelegatingCanvas(id="stage"),
        )
        super().__init__()

    @override
    def create_containers(self) -> tuple[Widget, Widget]:
        return HorizontalContainer(self._corner, self.score_pad, id="cards"), self._middle

    def show_with_trays(
        self, model: WordsModel, trays: tuple[Answer | None, ...], acting_seat: int | None
    ) -> None:
        """Show `model`, with every seat's tray during a race. `acting_seat` gets a pointer."""
        view = model.view
        if view.phase is Phase.READING and not view.read:
            # Keep the trays until the first answer is read, to show the draft that the judge
            # abandoned.
            view = replace(view, phase=Phase.NAME_JUDGE)
        self.show_model(replace(model, view=view))
        corner = self.standings if view.is_over else self.card
        self._corner.set_content(_DelegatedContent(corner, corner.content))
        if view.is_over:
            self._middle.set_content(_DelegatedContent(self.winners, self.winners.content))
        elif view.phase in (Phase.RACE, Phase.NAME_JUDGE):
            self._middle.set_content(
                _DelegatedContent(self._trays, TraysModel(view, trays, acting_seat))
            )
        elif not is_showing_answers(view):
            self._middle.set_content(_DelegatedContent(self.all_racks, view))
        else:
            remark = (self.speech, speech_model) if (speech_model := self.speech.content) else None
            self._middle.set_content(_DelegatedContent(self.answers, self.answers.content, remark))

    def scroll_winners_by_pages(self, page_delta: int) -> None:
        self.scroll_by_steps(page_delta * max(1, self._middle.size.height // 2 - 1))

    def reset_winners_scroll(self) -> None:
        if model := self.winners.content:
            self.scroll_by_steps(-model.first_index)

    @override
    def scroll_by_steps(self, step_count: int) -> None:
        """Scroll the game-over list of winning answers by `step_count` rounds, if it is shown."""
        if model := self.winners.content:
            self.winners.set_content(model.with_scroll(step_count, self._middle.size))
            self._middle.set_content(_DelegatedContent(self.winners, self.winners.content))
