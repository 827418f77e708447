"""The `stinker cards list` and `stinker cards check` commands."""

from pathlib import Path
from typing import Annotated

import typer

from engine.errors import FileError
from engine.text import format_count
from engine.words.cards import Card
from engine.words.pack_loader import parse_pack_file
from engine.words.packs import load_builtin_packs
from engine.words.parse_result import sort_by_line
from tui.cli import options
from tui.cli.output import print_error, print_json, print_line

app = typer.Typer(help="List the built-in cards, or check a pack of your own.")

_MIN_COVERAGE = 0.95


@app.command("list")
def list_cards(as_json: options.JsonOption = False) -> None:
    """Print the built-in prompts, pack by pack."""
    packs = load_builtin_packs()
    if as_json:
        cards = ((pack, card) for pack in packs for card in pack.cards)
        print_json(
            [{"prompt": card.prompt, "kind": card.kind, "pack": pack.id} for pack, card in cards]
        )
        return
    for pack in packs:
        print_line(f"{pack.id}: {pack.name}. {pack.description}")
        for card in pack.cards:
            print_line(f"  {card.prompt}")


@app.command("check")
def check_pack(
    file: Annotated[Path, typer.Argument(metavar="FILE")], as_json: options.JsonOption = False
) -> None:
    """Show how a pack is read: its cards, every fault and doubt, and how well bots will do."""
    parse_result = parse_pack_file(file)
    if as_json:
        cards = [{"prompt": card.prompt, "answers": card.examples} for card in parse_result.cards]
        diagnostics = sort_by_line(parse_result.errors + parse_result.warnings)
        print_json(
            {
                "cards": cards,
                "notices": [
                    {"line": diagnostic.line or 1, "text": diagnostic.message}
                    for diagnostic in diagnostics
                ],
            }
        )
    else:
        if not parse_result.errors:
            print_line(f"{file}: {format_count(len(parse_result.cards), 'card')}")
            _print_coverage(parse_result.cards)
        for warning in parse_result.warnings:
            print_line(f"Notice: {warning}")
    if parse_result.errors:
        *earlier_errors, last_error = (
            f"{file}: {error_message}" for error_message in parse_result.errors
        )
        for error_message in earlier_errors:
            print_error(error_message)
        raise FileError(last_error)


def _print_coverage(cards: tuple[Card, ...]) -> None:
    """Print, for each card, the share of racks from which bots can spell one of its answers."""
    from ai.words.coverage import compute_coverage

    low_coverage_count = 0
    for card in cards:
        rack_share = compute_coverage(card)
        low_coverage_count += rack_share < _MIN_COVERAGE
        print_line(card.prompt)
        if card.examples or card.frames:
            counts_text = (
                f"{format_count(len(card.examples), 'example')}, "
                f"{format_count(len(card.frames), 'frame')}"
            )
            print_line(f"  {counts_text}: bots can spell one from {rack_share:.0%} of racks")
        else:
            print_line("  no examples: bots will improvise, and some answers will not fit")
    if low_coverage_count:
        print_line(
            f"Bots will improvise on {format_count(low_coverage_count, 'card')}. "
            "About ten short examples fix one."
        )
