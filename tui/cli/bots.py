"""The `stinker answer`, `stinker judge` and `stinker bots` commands."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import msgspec
import typer
from msgspec import Struct

from ai.characters import load_regular_characters
from ai.dice.bots import DICE_BOT_KINDS
from ai.levels import Level
from engine.errors import FileError, Illegal, SetupError
from engine.rng import create_rng, generate_seed
from engine.text import collapse_whitespace, format_count
from engine.words.deck import Deck
from engine.words.pack_loader import MAX_PROMPT_LENGTH
from engine.words.pack_parsers.limits import check_limits
from engine.words.tiles import BLANK, RACK_SIZE, normalize_answer
from tui.cli import options
from tui.cli.output import print_error, print_json, print_line
from tui.controllers.options import open_pack
from tui.storage.pack_catalog import load_pack_catalog

_MAX_BATCH_LINE_BYTES = 64_000
_MAX_ANSWERS = 1000

_PromptArgument = Annotated[str | None, typer.Argument(metavar="PROMPT", show_default=False)]
_BatchOption = Annotated[
    bool, typer.Option("--batch", help="Read one JSON object a line, and print one a line.")
]
_CardsOption = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="Know this pack's examples too. May be repeated."),
]


class _AnswerRequest(Struct):
    """The input of `stinker answer`, validated and normalized on construction."""

    prompt: str
    rack: str

    def __post_init__(self) -> None:
        self.prompt = _validate_prompt(self.prompt)
        try:
            self.rack = normalize_answer(self.rack).replace(BLANK, "").replace(" ", "")
        except Illegal:
            self.rack = ""
        if len(self.rack) != RACK_SIZE or not self.rack.isalpha():
            raise SetupError(f"A rack is {RACK_SIZE} letters from A to Z; the 2 blanks are added.")


class _JudgeRequest(Struct):
    """The input of `stinker judge`, validated and normalized on construction."""

    prompt: str
    answers: list[str]

    def __post_init__(self) -> None:
        self.prompt = _validate_prompt(self.prompt)
        self.answers = [collapse_whitespace(answer) for answer in self.answers]
        if not any(self.answers):
            raise SetupError("The judge needs at least one answer.")
        if len(self.answers) > _MAX_ANSWERS:
            raise SetupError(f"The judge takes at most {_MAX_ANSWERS:,} answers.")


def print_bot_answer(
    prompt: _PromptArgument = None,
    rack: Annotated[str, typer.Option(metavar="LETTERS", help="23 letters.")] = "",
    bot: Annotated[str, typer.Option(help="easy, medium or hard.")] = "hard",
    seed: options.SeedOption = None,
    as_json: options.JsonOption = False,
    batch: _BatchOption = False,
    cards: _CardsOption = None,
) -> None:
    """Print a bot's answer to a prompt, from 23 letters and 2 blanks."""
    from ai.words.answer_selection import AnswerSelector

    selector = AnswerSelector(Level.from_name(bot))
    requests = (
        _read_batch_requests(_AnswerRequest, prompt)
        if batch
        else [_AnswerRequest(prompt or "", rack)]
    )
    deck, rng = _load_deck(cards), create_rng(generate_seed() if seed is None else seed, "answer")
    for request in requests:
        answer = selector.select_answer(deck.get_card(request.prompt), request.rack, True, rng)
        if as_json or batch:
            print_json({"answer": answer.text, "tiles": answer.tiles, "points": answer.points})
        else:
            print_line(
                f"{answer.text}  ({format_count(answer.points, 'point')}, tiles {answer.tiles})"
            )


def print_verdict(
    prompt: _PromptArgument = None,
    answers: Annotated[list[str] | None, typer.Argument(metavar="ANSWER...")] = None,
    as_json: options.JsonOption = False,
    batch: _BatchOption = False,
    cards: _CardsOption = None,
) -> None:
    """Print the judge's plain verdict on some answers."""
    from ai.words.judge import judge_by_score

    requests = (
        _read_batch_requests(_JudgeRequest, prompt)
        if batch
        else [_JudgeRequest(prompt or "", answers or [])]
    )
    deck = _load_deck(cards)
    for request in requests:
        verdict = judge_by_score(deck.get_card(request.prompt), request.answers)
        if as_json or batch:
            print_json(
                {"scores": verdict.scores, "winner": verdict.winner_index, "remark": verdict.remark}
            )
            continue
        for index, text in enumerate(request.answers):
            print_line(
                f"{'*' if index == verdict.winner_index else ' '} "
                f"{verdict.scores[index]:.2f}  {text}"
            )
        print_line(verdict.remark)


def list_bots() -> None:
    """List the bots' levels and characters."""
    print_line(
        f"Levels, for --bots: {', '.join(Level)}. Each seat also gets one of these characters."
    )
    print_line("In the dice game each has a habit, and there are three more:")
    for name, kind in DICE_BOT_KINDS.items():
        print_line(f"  {name:<8}{kind.description}")
    for character in load_regular_characters().values():
        print_line("")
        print_line(f"{character.name:<9}{character.about}")
        print_line(f"{'':<9}Likes {character.likes}.")


def _validate_prompt(text: str) -> str:
    """Return `text` collapsed to one line.

    Raise `SetupError` if it is empty or too long for a prompt.
    """
    if not 1 <= len(prompt := collapse_whitespace(text)) <= MAX_PROMPT_LENGTH:
        raise SetupError(f"Give a prompt of 1 to {MAX_PROMPT_LENGTH} characters.")
    return prompt


def _load_deck(files: list[Path] | None) -> Deck:
    """Return a deck of the built-in and installed packs, plus the packs in `files`.

    Catalog errors are printed.
    """
    pack_catalog = load_pack_catalog()
    if pack_catalog.error_summary:
        print_error(pack_catalog.error_summary)
    return Deck([*pack_catalog.packs, *map(open_pack, files or ())])


def _read_batch_requests[RequestT: (_AnswerRequest, _JudgeRequest)](
    request_type: type[RequestT], prompt: str | None
) -> Iterator[RequestT]:
    """Yield a `request_type` decoded from each non-blank JSON line of standard input.

    Raise `FileError`, with the line number, for an invalid line, and `SetupError` if `prompt` was
    given too.
    """
    if prompt is not None:
        raise SetupError("--batch reads its prompts from standard input, so takes no PROMPT.")
    for line_number, line in enumerate(
        iter(lambda: sys.stdin.buffer.readline(_MAX_BATCH_LINE_BYTES + 1), b""), 1
    ):
        if len(line) > _MAX_BATCH_LINE_BYTES:
            raise FileError(f"a line has at most {_MAX_BATCH_LINE_BYTES:,} bytes", line_number)
        if line.strip():
            try:
                check_limits(text := line.decode("utf-8-sig"))
                yield msgspec.json.decode(text, type=request_type)
            except FileError as error:
                raise FileError(error.cause, line_number) from error
            except (msgspec.DecodeError, UnicodeDecodeError, SetupError) as error:
                raise FileError(str(error), line_number) from error
