"""Architecture rules that import-linter cannot enforce."""

import pkgutil
from importlib import import_module
from typing import Generic

import tui.app
from tui.app.base.screen import StinkerScreen


def collect_subclasses(cls):
    return {
        subclass
        for child in cls.__subclasses__()
        for subclass in (child, *collect_subclasses(child))
    }


def test_screen_has_one_base_class_and_at_most_three_project_ancestors():
    for module in pkgutil.walk_packages(tui.app.__path__, "tui.app."):
        import_module(module.name)
    screens = {StinkerScreen, *collect_subclasses(StinkerScreen)}
    assert len(screens) > 25
    for screen in screens:
        project_ancestors = [
            ancestor for ancestor in screen.__mro__[1:] if ancestor.__module__.startswith("tui.")
        ]
        assert len(set(screen.__bases__) - {Generic}) == 1, screen
        assert len(project_ancestors) <= 3, screen
