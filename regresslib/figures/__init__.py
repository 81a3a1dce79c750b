"""Figures with sliders that work in a notebook, in the built book and in a saved file.

`descent` shows a run, `explore` opens a playground and `world_map` colours countries. For anything
else, give `animate` some `Slider`s or `Handle`s, and some panels: the ready-made ones in `panels`,
or a blank `Plot` or `Scene`. Drawing needs numpy and contourpy alone. Matplotlib loads only to
write a picture file, and ipywidgets only for a widget.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from . import panels
from .animation import Animation, animate
from .descent import descent
from .handles import Handle
from .plots import Plot, Scene
from .scene.palette import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, RED, progress
from .sliders import Slider
from .world import world_map

if TYPE_CHECKING:
    from .._playground import explore

__all__ = [
    "BLUE",
    "GREEN",
    "GREY",
    "INK",
    "ORANGE",
    "PURPLE",
    "RED",
    "Animation",
    "Handle",
    "Plot",
    "Scene",
    "Slider",
    "animate",
    "descent",
    "explore",
    "panels",
    "progress",
    "world_map",
]


def __getattr__(name: str) -> Any:
    """Load the playground, which is built on this package, only when it is first used."""
    if name == "explore":
        return import_module("regresslib._playground").explore
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
