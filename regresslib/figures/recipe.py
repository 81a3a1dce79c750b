"""What `animate` was given, kept so that frames can be computed again after a drag."""

import itertools
import math
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .handles import Handle
from .scene.figure import columns
from .scene.layers import Panel, Stage, State, check_positions
from .scene.text import format_value
from .sliders import Slider

Reader = Callable[[State], Mapping[str, Any]]

# Panel sizes in points, by the number of panels in a row.
_SIZES = {1: (370, 240), 2: (300, 240), 3: (240, 225)}


@dataclass(frozen=True)
class Recipe:
    """The panels, the controls, and the functions that give each frame's state and read-out."""

    panels: Sequence[Panel]
    sliders: Mapping[str, Slider]
    handles: Mapping[str, Handle]
    state: Reader | None
    readout: Reader | None
    # The variables of the notebook that made it, and a copy of them as they were then.
    variables: tuple[dict[str, Any], dict[str, Any]] = field(default_factory=lambda: ({}, {}))

    def describe(
        self, values: Mapping[str, Any], boxes: Sequence[Any], position: Sequence[int] | None = None
    ) -> tuple[list[Stage], list[list[str]]]:
        """The stages and read-outs of every frame, or of what varies in the one at `position`."""
        stops = [slider.values for slider in self.sliders.values()]
        if position is not None:
            stops = [[choices[at]] for choices, at in zip(stops, position, strict=True)]
        states: list[State] = []
        with np.errstate(all="ignore"):  # a diverging run may overflow; it is drawn off the panel
            for chosen in itertools.product(*stops):
                state = State(**dict(zip(self.sliders, chosen, strict=True)), **values)
                vars(state).update(_named(self.state, state, "state"))
                if not states and position is None:
                    moving = sum(panel.positions(state) for panel in self.panels)
                    check_positions(moving * math.prod(map(len, stops)))
                states.append(state)
            size = _SIZES[columns(self.panels)]
            stages = [
                panel.stage(
                    states,
                    size,
                    None if box is None else np.array(box, dtype=float),
                    position is not None,
                )
                for panel, box in zip(self.panels, boxes, strict=True)
            ]
            rows = [_named(self.readout, state, "readout").items() for state in states]
        return stages, [[f"{k} = " * bool(k) + format_value(v) for k, v in row] for row in rows]

    @contextmanager
    def original_variables(self) -> Iterator[None]:
        """Restore the notebook's variables for a while, since later cells reuse their names."""
        live, then = self.variables
        since = {name: live[name] for name in then if name in live}
        live.update(then)
        try:
            yield
        finally:
            for name in then.keys() - since.keys():
                del live[name]
            live.update(since)


def _named(function: Any, state: State, name: str) -> Mapping[str, Any]:
    found = {} if function is None else function(state) if callable(function) else None
    if not isinstance(found, Mapping):
        raise TypeError(
            f'{name} must be a function that returns a dict, as in lambda s: {{"a": 1}}.'
        )
    return found


def callers_variables() -> tuple[dict[str, Any], dict[str, Any]]:
    """The global variables of the code that called this package, and a copy of them."""
    frame: Any = sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    return frame.f_globals, {k: v for k, v in frame.f_globals.items() if not k.startswith("_")}
