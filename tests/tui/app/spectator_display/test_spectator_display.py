"""The spectator display, during and between games."""

import asyncio
from copy import replace

import pytest

from engine.words.events import Choose, Draft, JudgingMode, Laugh
from engine.words.state import Phase
from engine.words.tiles import extract_tile_characters
from tests.support import server as halls
from tests.support.games import FIXTURE_DIRECTORY, PLAYER_NAMES
from tests.support.house_rule_games import build_answer, play_until
from tests.support.server import (
    build_setup,
    connect_user,
    create_room_with_players,
    run_remote_app,
    run_test_server,
)
from tui.app.base.drawing.canvas import Canvas
from tui.app.spectator_display.widgets.canvas import (
    AnswerGridDisplay,
    BetweenGamesDisplay,
    DisplayCanvas,
    JoinDisplay,
    RaceDisplay,
    SingleAnswerDisplay,
)
from tui.app.spectator_display.widgets.player_list import PlayerEntry
from tui.app.spectator_display.widgets.single_answer import PublicAnswerModel
from tui.app.spectator_display.widgets.text_layout import (
    PLAIN,
    get_supported_typefaces,
    layout_text,
)
from tui.rooms.host_commands import HostCommands
from tui.terminal.color_roles import ColorRole

LONG_PROMPT = "A very long card, " * 8 + "which ends here"
SIZES = [(40, 15), (80, 14), (45, 22), (80, 22), (120, 38), (160, 43), (300, 98)]


def open_display(room_service, room, size=(80, 24)):
    return run_remote_app(
        room_service, room_service.create_shared_screen(room.code, None, "tv", "::1"), size
    )


def get_model_repr(terminal):
    """Return the `repr` of the display's model, since text in the pixel font is not in the screen's
    text.
    """
    return repr(terminal.app.screen.query_one(DisplayCanvas).content)


def get_all_output(terminal):
    """Return the screen's text, the model's `repr` and the accessible text as one string."""
    return (
        terminal.text
        + get_model_repr(terminal)
        + "\n".join(terminal.app.screen.get_accessible_text())
    )


def render_text(model, size, ascii=False):
    model.draw_on_canvas(canvas := Canvas(*size, ascii=ascii))
    return "\n".join(canvas.get_row_strip(y).text for y in range(canvas.height))


def create_answer_models(count, text="LUKEWARM SOUP FOR TWO"):
    return tuple(
        PublicAnswerModel(text, extract_tile_characters(text), name, ColorRole.SKY, 2, ("Ada",))
        for name in PLAYER_NAMES[:count]
    )


@pytest.mark.parametrize(("size", "human_count"), [((80, 24), 3), ((160, 45), 12), ((40, 18), 12)])
async def test_spectator_display_matches_snapshots(room_service, size, human_count, snapshot):
    snapshot.snapshot_dir = (
        FIXTURE_DIRECTORY.parent / "snapshots" / "shared-screen" / "{}x{}".format(*size)
    )
    room_service.web_url = "http://example:8080"
    setup = build_setup("words", judging=JudgingMode.VOTE, seconds=90, motion=True)
    room = room_service.create_hosted_room(connect_user(room_service, "Ada"), setup, "PARTY")
    for name in PLAYER_NAMES[1:human_count]:
        room_service.join_by_code(connect_user(room_service, name), "PARTY", wants_seat=True)
    async with open_display(room_service, room, size) as terminal:
        room.start_game()
        table = room.game.table
        for name, condition, delay_seconds in (
            ("race", lambda: len(table.state.yelled_answers) == 2, 0),
            ("tally", lambda: table.state.phase is Phase.TALLY, 2.1),
            ("verdict", lambda: table.state.results, 0),
            ("interval", lambda: False, 0),
        ):
            play_until(table, room_service.clock, condition)
            await terminal.advance_time(delay_seconds)
            await terminal.wait_until_idle()
            snapshot.assert_match(terminal.text, f"{name}.txt")


async def test_display_follows_successive_games_without_input(room_service):
    room, ada, _, _ = create_room_with_players(
        room_service, "words", "Ada", "Ben", "Cy", motion=True
    )
    async with open_display(room_service, room, (40, 18)) as terminal:
        assert f"ssh -t example join {room.code}" in terminal.text
        assert "Ben" in get_model_repr(terminal)
        room.start_game()
        table = room.game.table
        play_until(table, room_service.clock, lambda: table.state.read)
        table.submit_action(2, Laugh(0))
        await terminal.advance_time(0)
        assert "HA!" in terminal.text
        assert "“why0”" in terminal.text
        play_until(table, room_service.clock)
        await terminal.advance_time(0)
        assert "Most laughs: Ada" in terminal.text
        assert "Wins tonight: Ada 1, " in get_all_output(terminal)

        HostCommands(room, ada).change_game(build_setup("dice"))
        room.start_game()
        await terminal.advance_time(0)
        assert "Turn 1" in terminal.text
        halls.play_until(room.game.table, room_service.clock)
        await terminal.advance_time(0)
        await terminal.advance_time(5)
        assert "Wins tonight" in terminal.text
        assert room.code in terminal.text


async def test_display_reveals_no_rack_draft_vote_author_or_seat_code(room_service):
    names = "Ada", "Ben", "Cy"
    room, *clients = create_room_with_players(
        room_service,
        "words",
        *names,
        guests=names,
        judging=JudgingMode.VOTE,
        hidden=True,
        motion=True,
    )
    async with open_display(room_service, room, (40, 18)) as terminal:
        room.start_game()
        table = room.game.table
        play_until(table, room_service.clock, lambda: table.state.yelled_answers)
        table.submit_action(1, Draft(build_answer(table.state, 1)))
        await terminal.advance_time(1)
        words = [build_answer(table.state, seat) for seat in range(3)]
        secrets = (*table.state.racks, *words, *(client.user.guest_code for client in clients))
        assert not any(secret in get_all_output(terminal).replace(" ", "") for secret in secrets)
        assert "Ada!" not in get_model_repr(terminal)
        assert "Yelled" not in get_all_output(terminal)

        play_until(
            table,
            room_service.clock,
            lambda: table.state.phase is Phase.VOTING and table.awaited_seats,
        )
        table.submit_action(0, Choose(table.state.get_choosable_indices(0)[0]))
        await terminal.advance_time(1)
        assert all(word in get_model_repr(terminal) for word in words)
        assert get_model_repr(terminal).count("voters=()") == 3
        answers = [
            get_model_repr(terminal),
            *(f for f in terminal.app.screen.get_accessible_text() if f.startswith("Answer")),
        ]
        assert not any(name in line for name in names for line in answers)

        play_until(table, room_service.clock, lambda: table.state.phase is Phase.TALLY)
        vote_counts = []
        for seconds in (0, 1, 1.1, 1.1):
            await terminal.advance_time(seconds)
            vote_counts.append(
                sum(
                    int(f.split(", ")[1][0])
                    for f in terminal.app.screen.get_accessible_text()
                    if " vote" in f
                )
            )
        assert vote_counts == [0, 1, 2, 3]
        assert "Ada" not in get_model_repr(terminal) + terminal.text
        await terminal.advance_time(2)
        await terminal.advance_time(5)
        assert all(f"byline='{name}'" in get_model_repr(terminal) for name in names)


async def test_spectator_can_switch_to_display_mode_and_back(room_service):
    room, _, _ = create_room_with_players(room_service, "words", "Ada", "Ben")
    room_service.join_by_code(eve := connect_user(room_service, "Eve"), room.code, wants_seat=False)
    async with run_remote_app(room_service, eve) as terminal:
        await terminal.press_keys("v")
        assert f"ssh -t example screen {room.code}" in terminal.text
        await terminal.press_keys("enter")
        assert room.shared_screens == [eve]
        assert terminal.app.url_path == f"/screen/{room.code}"
        room.start_game()
        await terminal.advance_time(0)
        assert "Join with the code" in terminal.text
        await terminal.press_keys("escape")
        assert eve in room.clients
        assert "Join with the code" not in terminal.text


async def test_display_is_exempt_from_idle_timeout():
    async with run_test_server(idle_timeout_seconds=0.2) as server:
        room, _ = create_room_with_players(server.room_service, "dice", "Ada")
        screen = await server.connect_ssh("tv", f"screen {room.code}", guest=True)
        await screen.wait_for_text(room.code)
        await (await server.connect_ssh("idler", guest=True)).wait_for_exit()
        await asyncio.sleep(0)
        assert len(room.shared_screens) == 1


@pytest.mark.parametrize("count", [2, 5, 12])
def test_answers_use_pixel_font_on_large_screen_and_fit_on_small_screen(count):
    model = AnswerGridDisplay(
        "What the dog is thinking when you leave", create_answer_models(count)
    )
    assert "LUKEWARM" not in render_text(model, (160, 43)).replace(" ", "")
    for size in ((40, 16), (80, 14)):
        small_text = render_text(model, size)
        assert small_text.replace(" ", "").count("LUKEWARMSOUPFORTWO") == count or "█" in small_text


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("text", ["X", "W" * 40, "名前 [b]~"])
def test_longest_prompt_is_not_truncated_in_any_layout(size, text):
    names = tuple(
        PlayerEntry(f"{text[:14]}{n}", ColorRole.SKY, "100", is_highlighted=n == 1)
        for n in range(12)
    )
    answers = tuple(replace(answer, byline=text[:16]) for answer in create_answer_models(12, text))
    for ascii in (False, True):
        for model in (
            RaceDisplay(LONG_PROMPT, names, "10:00"),
            SingleAnswerDisplay(LONG_PROMPT, answers[0], text, text * 3, names),
            AnswerGridDisplay(LONG_PROMPT, answers),
        ):
            rendered_text = render_text(model, size, ascii)
            assert "here" in rendered_text or "A very" not in rendered_text
        assert render_text(JoinDisplay("ABCDEFGHIJKL", names, (text,)), size, ascii).strip()
        assert render_text(
            BetweenGamesDisplay(text, ((text,) * 3,) * 4, names, names), size, ascii
        ).strip()


def test_text_unsupported_by_pixel_font_falls_back_to_plain_text():
    canvas = Canvas(160, 45)
    assert layout_text("Zoë", canvas.area.size, get_supported_typefaces(canvas)) == (
        PLAIN,
        ("Zoë",),
    )


@pytest.mark.parametrize("size", [(80, 22), (120, 34), (160, 43)])
def test_five_answers_use_pixel_font_with_pitches_when_one_is_masked(size):
    texts = "BCC", "A SMALL FIRE", "MY LANDLORD", "SOUP", "****"
    answers = tuple(
        PublicAnswerModel(
            text, extract_tile_characters(text), "", ColorRole.SKY, pitch="“Trust me”"
        )
        for text in texts
    )
    text = render_text(AnswerGridDisplay("What Ada keeps in the shed", answers), size)
    assert text.count("“Trust me”") == 5
    assert not any(word in text.replace(" ", "") for word in ("BCC", "LANDLORD", "SOUP"))


def test_large_answers_do_not_truncate_prompt():
    assert "which ends here" in render_text(
        AnswerGridDisplay(LONG_PROMPT, create_answer_models(5, "WET OLD SOCK")), (80, 22)
    )
