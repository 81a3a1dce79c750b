"""A whole figure as plain data, which is all that a renderer is given."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from .layers import Panel, Stage
from .palette import BLUE, RED
from .styles import Mark


class SliderData(Protocol):
    """What a renderer reads of a `Slider`."""

    label: str
    values: list[Any]
    texts: list[str]
    marks: dict[str, int]
    start: int

    @property
    def interval(self) -> int: ...

    @property
    def numbers(self) -> list[float] | None: ...


class HandleData(Protocol):
    """What a renderer reads of a `Handle`."""

    label: str
    grows: bool


@dataclass(eq=False, repr=False)
class FigureData:
    """Every frame of a figure. A position has the index of a stop for each slider."""

    stages: list[Stage]  # one for each panel
    readings: list[list[str]]  # the read-out of each frame
    sliders: Sequence[SliderData]
    handles: Mapping[str, HandleData]
    position: list[int]  # where the sliders open
    caption: str
    alt: str

    @property
    def draggable(self) -> bool:
        return bool(self.handles) or any(len(stage.panel.axes) == 3 for stage in self.stages)

    @property
    def has_map(self) -> bool:
        layers = (layer for stage in self.stages for layer, _ in stage.layers)
        return any(layer.mark is Mark.COUNTRIES for layer in layers)

    @property
    def columns(self) -> int:
        return columns([stage.panel for stage in self.stages])

    def frame_at(self, position: Sequence[int]) -> int:
        shape = [len(slider.values) for slider in self.sliders]
        return int(np.ravel_multi_index(tuple(position), shape)) if shape else 0

    def setting(self, position: Sequence[int]) -> list[str]:
        return [f"{s.label} = {s.texts[at]}" for s, at in zip(self.sliders, position, strict=True)]

    def notes(self, frame: int) -> list[list[str]]:
        """Each panel's notes. That a run has diverged is said just once."""
        said: list[list[str]] = []
        for stage in self.stages:
            earlier = {note for panel in said for note in panel if "diverged" in note}
            said.append([note for note in stage.notes(frame) if note not in earlier])
        return said


def columns(panels: Sequence[Panel]) -> int:
    """How many panels share a row. A lone panel in three dimensions is as narrow as one of two."""
    if len(panels) == 1:
        return len(panels[0].axes) - 1
    return 3 if len(panels) % 3 == 0 else 2


def legend(stage: Stage) -> dict[str, tuple[Mark, dict[str, Any]]]:
    """For each label, the mark and the style that stand for its layer."""
    keys = {}
    for layer, _ in stage.layers:
        if layer.label:
            look = {name: value for name, value in layer.style.items() if not callable(value)}
            if layer.mark is Mark.TRAIL:
                keys[layer.label] = (
                    Mark.LINE,
                    {"colour": look.get("colour", RED), "dash": look["dash"]},
                )
            else:
                keys[layer.label] = layer.mark, {"colour": BLUE, **look}
    return keys
