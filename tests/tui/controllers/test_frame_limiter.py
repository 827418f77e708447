"""The animation frame rate, which drops as more screens animate."""

from engine.clock import ManualClock
from tests.support.terminal import create_dice_launcher, run_local_app
from tui.controllers.motion import acquire_frame_interval_ms


def test_frame_interval_grows_with_animating_screens_and_then_recovers():
    clock, screens = ManualClock(), [object() for _ in range(600)]
    intervals_ms = [acquire_frame_interval_ms(screen, clock) for screen in screens]
    assert [intervals_ms[n - 1] for n in (1, 60, 120, 300, 360)] == [50, 50, 100, 250, None]
    clock.advance_time(1)
    assert acquire_frame_interval_ms(screens[0], clock) is None
    assert acquire_frame_interval_ms(screens[0], ManualClock()) == 50
    clock.advance_time(1.5)
    assert acquire_frame_interval_ms(screens[0], clock) == 50


async def test_roll_animation_is_skipped_when_too_many_screens_animate():
    other_screens = [object() for _ in range(600)]
    async with run_local_app(create_dice_launcher(("Ada", "Bob"), bots=0)) as terminal:
        await terminal.wait_until(lambda: not terminal.app.screen.controller.is_pausing)
        await terminal.press_keys("enter")
        assert (
            terminal.app.screen.controller.animation_elapsed_ms,
            terminal.app.screen.get_next_frame_delay_ms(),
        ) == (0, 50)
        for screen in other_screens:
            acquire_frame_interval_ms(screen, terminal.clock)
        assert terminal.app.screen.controller.is_pausing
        assert (
            terminal.app.screen.controller.animation_elapsed_ms,
            terminal.app.screen.get_next_frame_delay_ms(),
        ) == (None, None)


async def test_frames_align_to_interval_and_stop_when_roll_animation_ends():
    async with run_local_app(create_dice_launcher(("Ada", "Bob"), bots=0)) as terminal:
        await terminal.wait_until(lambda: not terminal.app.screen.controller.is_pausing)
        await terminal.press_keys("enter")
        screen = terminal.app.screen
        await terminal.advance_time(0.12)
        assert (screen.controller.animation_elapsed_ms, screen.get_next_frame_delay_ms()) == (
            100,
            30,
        )
        await terminal.advance_time(1.02)
        assert (screen.controller.animation_elapsed_ms, screen.get_next_frame_delay_ms()) == (
            1100,
            10,
        )
        assert "shakes the pig" in terminal.text
        terminal.clock.advance_time(0.02)
        # A frame is pending until the final position is drawn.
        assert screen.get_next_frame_delay_ms() is not None
        await terminal.wait_until_idle()
        assert screen.get_next_frame_delay_ms() is None
        assert "Any mud?" in terminal.text
