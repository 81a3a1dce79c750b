"""Panels and their layers, evaluated in every state to give a `Stage`: the panel's frames.

A stage is plain data, so a figure stays as it was made whatever happens to the variables that
its functions used. The page's SVG and matplotlib's pictures are both drawn from it.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache, partial
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from ..._inputs import Array
from .axes import Backdrop, Size, View
from .scales import Axis
from .styles import Mark, check_style

Value = Any  # a plain value, or a function that takes the state and returns one

MOST_POSITIONS = 20_000_000


class State(SimpleNamespace):
    """What a frame is drawn from: each control's value, and whatever `state` adds."""

    def __getattr__(self, name: str) -> Any:
        known = ", ".join(vars(self)) or "none, since there are no sliders"
        raise AttributeError(f"The state has no {name!r}. Its names are: {known}.")


def now(value: Value, state: State) -> Any:
    """What a value is in one state."""
    return value(state) if callable(value) else value


def check_positions(count: int) -> int:
    """Refuse a figure that would take too much memory."""
    if count > MOST_POSITIONS:
        raise ValueError(
            f"This figure would place {count:,} points or more over all its frames, and the limit "
            f"is {MOST_POSITIONS:,}. Use fewer frames, or a sample of the points that move."
        )
    return count


class Shape(NamedTuple):
    """One layer in one frame: positions in the data's terms, and what the legend must add."""

    at: Array
    style: Mapping[str, Any] = {}
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Layer:
    """A mark, its shape (given the state and the axes) and how it looks.

    `extent` gives the points that the axes must make room for. States with the same `key` look
    the same, and a key of None hides the layer.
    """

    mark: Mark
    shape: Callable[[State, Backdrop], Shape]
    style: Mapping[str, Value]
    moves: bool
    extent: Callable[[State], Array] | None = None
    key: Callable[[State], Hashable] | None = None
    label: str | None = None

    @property
    def varies(self) -> bool:
        return self.moves or self.key is not None or any(map(callable, self.style.values()))

    def shapes(self, states: Sequence[State], backdrop: Backdrop) -> Iterator[Shape | None]:
        """Its shape in each state. Frames that look alike share one."""
        changing = {name: value for name, value in self.style.items() if callable(value)}
        fixed = check_style({k: v for k, v in self.style.items() if k not in changing})
        by_key: dict[Hashable, Shape] = {}
        by_look: dict[Hashable, Shape] = {}

        def styled(shape: Shape, look: dict[str, Any]) -> Shape:
            at, style, notes = shape
            alike = at.tobytes(), at.shape, notes, *style.values(), *map(str, look.values())
            return by_look.setdefault(alike, Shape(at, {**fixed, **style, **look}, notes))

        for number, state in enumerate(states):
            key = self.key(state) if self.key else number if self.moves else 0
            if key is None:
                yield None
                continue
            if key not in by_key:
                shape = self.shape(state, backdrop)
                by_key[key] = shape if changing else styled(shape, {})
            if changing:
                look = check_style({name: value(state) for name, value in changing.items()})
                yield styled(by_key[key], look)
            else:
                yield by_key[key]


@dataclass(frozen=True)
class Stage:
    """A panel in every frame. Each list has an entry per frame."""

    panel: "Panel"
    size: Size
    backdrops: list[Backdrop]
    views: list[View]
    titles: list[str]
    layers: list[tuple[Layer, list[Shape | None]]]
    handles: list[tuple[str, Array]] = field(default_factory=list)

    def notes(self, frame: int) -> list[str]:
        """What the legend must say in a frame, so that the picture does not mislead."""
        shapes = (shapes[frame] for _, shapes in self.layers if shapes)
        return list(dict.fromkeys(note for shape in shapes if shape for note in shape.notes))

    def turned(self, by: Sequence[float]) -> "Stage":
        """The same panel, with some degrees added to its elevation and its azimuth."""
        first = self.backdrops[0]
        views = [(min(max(rise + by[0], -90), 90), turn + by[1]) for rise, turn in self.views]
        draw = cache(lambda view: self.panel.backdrop(first.axes, first.box, self.size, view))
        return replace(self, views=views, backdrops=list(map(draw, views)))

    def frame(self, number: int) -> "Stage":
        """One frame alone."""
        one = slice(number, number + 1)
        layers = [(layer, shapes[one]) for layer, shapes in self.layers]
        lists = {name: getattr(self, name)[one] for name in ("backdrops", "views", "titles")}
        return replace(self, layers=layers, **lists)


class Panel:
    """What `Plot` and `Scene` share: limits, layers, a title and a legend."""

    def __init__(self, axes: Sequence[Axis], title: Value) -> None:
        self.axes = list(axes)
        self.title = title
        self.layers: list[Layer] = []
        self.handles: list[str] = []
        self.margin = 0.06
        self._recent_axes = lru_cache(maxsize=1)(self._axes)  # a drag asks for them again and again

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: to see it, call animate([panel])>"

    def backdrop(self, axes: Sequence[Axis], box: Array, size: Size, view: View) -> Backdrop:
        """Draw the empty axes."""
        raise NotImplementedError

    def viewpoint(self, state: State) -> View:
        """Where it is seen from, in this state."""
        return 0, 0

    def positions(self, state: State) -> int:
        """How many points move, judging by one state."""
        moving = [layer.extent for layer in self.layers if layer.extent and layer.moves]
        return sum(extent(state).size for extent in moving) // len(self.axes)

    def stage(
        self, states: Sequence[State], size: Size, box: Array | None = None, quick: bool = False
    ) -> Stage:
        """Describe each state, within `box` or limits to suit. `quick` skips the still layers."""
        box = self._box(states) if box is None else box
        dates = tuple(axis.dates for axis in self.axes)
        draw = cache(partial(self._recent_axes, box.tobytes(), size, dates))
        views = [self.viewpoint(state) for state in states]
        layers, count = [], 0
        for layer in self.layers:
            shapes: list[Shape | None] = []
            if layer.varies or not quick:
                for shape in layer.shapes(states if layer.varies else states[:1], draw(views[0])):
                    shapes.append(shape)
                    if shape and layer.moves:
                        count = check_positions(count + shape.at.size // len(self.axes))
            layers.append((layer, shapes * (1 if layer.varies else len(states))))
        titles = [str(now(self.title, state)) for state in states]
        handles = [(key, np.array(getattr(states[0], key), ndmin=2)) for key in self.handles]
        return Stage(self, size, list(map(draw, views)), views, titles, layers, handles)

    def _axes(self, box: bytes, size: Size, dates: object, view: View) -> Backdrop:
        return self.backdrop(tuple(self.axes), np.frombuffer(box).reshape(-1, 2), size, view)

    def _box(self, states: Sequence[State]) -> Array:
        """The limits given, or else limits that hold every layer in every frame."""
        held: list[Array] = [np.empty((0, len(self.axes)))]
        held += [np.array(getattr(states[0], key), ndmin=2) for key in self.handles]
        count, needed = 0, np.isnan([axis.limits for axis in self.axes]).any()
        for layer in self.layers:
            for state in states if layer.moves and needed else states[:1]:
                if layer.extent:
                    at = layer.extent(state).reshape(-1, len(self.axes))
                    count = check_positions(count + len(at) * layer.moves)
                    held.append(at if len(at) < 500 else _ends(at))
        columns = zip(self.axes, np.concatenate(held).T, strict=True)
        return np.array([self._limits(axis, values) for axis, values in columns], dtype=float)

    def _limits(self, axis: Axis, values: Array) -> Array:
        given = np.array(axis.limits)
        if not np.isnan(given).any():
            return given
        values = np.append(values, given)
        values = values[np.isfinite(values)].clip(-1e300, 1e300)
        if axis.scale == "log":
            values = np.log10(values[values > 0]) if (values > 0).any() else np.zeros(1)
        if not values.size:
            raise ValueError(f"Nothing sets the limits of the axis {axis.label!r}: give them.")
        low, high = float(values.min()), float(values.max())
        lone = 2 if axis.dates else 2 * abs(high) or 2
        spread = high - low if high - low > 1e-13 * abs(high) + 1e-300 else lone
        found = np.array([low - self.margin * spread, high + self.margin * spread])
        if axis.scale == "log":
            found = 10 ** found.clip(-300, 300)
        elif axis.scale == "symlog":
            found = np.array([-0.4 if low == 0 else low, 1.4 * max(high, 1)])
        return np.where(np.isnan(given), found, given)


def _ends(at: Array) -> Array:
    """Three rows with each column's least, greatest and least positive finite value."""
    columns = np.where(np.isfinite(at), at, np.nan).T.copy()
    positive = np.where(columns > 0, columns, np.nan)
    return np.array(
        [np.fmin.reduce(columns, 1), np.fmax.reduce(columns, 1), np.fmin.reduce(positive, 1)]
    )
