"""Empty axes in two or three dimensions: their lines, labels, and map from data to the page."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ..._inputs import Array
from .scales import Axis
from .text import text_width

Size = tuple[int, int]  # in points, like every length on the page
View = tuple[float, float]  # degrees of elevation and azimuth

BOX_SHAPE = (1, 1, 0.85)  # of axes in three dimensions
LINE_HEIGHT = 12.5  # of a label
_EDGE = 3  # the margin round a panel
_GAP = 3.5  # from an axis to its numbers


class Lines(NamedTuple):
    """Axis lines or grid lines, each as its places on the page."""

    places: list[Array]
    opacity: float


class Label(NamedTuple):
    """Text at a place on the page, turned by some degrees about it."""

    text: str
    place: Any
    size: int = 10
    turn: float = 0


class Labels(NamedTuple):
    """Labels that are centred on their places or, if `anchor` is "end", end at them."""

    labels: list[Label]
    anchor: str = "middle"


@dataclass(eq=False)
class Backdrop:
    """Axes with their limits, `box`, which has a row for each.

    A point's `fractions` say how far along each axis it is. It is drawn at fractions @ matrix +
    origin, from the top left of the panel, and only if that is inside the `window`.
    """

    axes: Sequence[Axis]
    box: Array
    window: tuple[float, float, float, float]  # left, top, width and height
    matrix: Array
    origin: Array
    guides: list[Lines | Labels] = field(default_factory=list)  # in the order of drawing

    @cached_property
    def _spaced(self) -> tuple[Array, Array]:
        ends = np.array([axis.forward(row) for axis, row in zip(self.axes, self.box, strict=True)])
        return ends[:, 0], ends[:, 1] - ends[:, 0]

    def along(self, j: int, values: Array) -> Array:
        """How far along axis j the values are: 0 at its start, and 1 at its end."""
        low, span = self._spaced
        return np.asarray((self.axes[j].forward(values) - low[j]) / span[j])

    def value(self, j: int, fractions: Array) -> Array:
        """Undo `along`."""
        low, span = self._spaced
        return self.axes[j].inverse(low[j] + fractions * span[j])

    def fractions(self, at: Array) -> Array:
        """`along`, for points. Infinity stands for the end of the axis."""
        if not math.isfinite(at.sum()):
            at = np.where(np.isinf(at), at.clip(self.box.min(axis=1), self.box.max(axis=1)), at)
        if any("log" in axis.scale for axis in self.axes):
            at = np.stack([axis.forward(at[..., j]) for j, axis in enumerate(self.axes)], axis=-1)
        low, span = self._spaced
        return np.minimum(np.maximum((at - low) / span, -1e150), 1e150)

    def project(self, at: Array) -> Array:
        """Where points go on the page."""
        return np.asarray(self.fractions(at) @ self.matrix + self.origin)

    def point_at(self, place: Sequence[float]) -> Array:
        """The point of a panel in two dimensions that is nearest to a place on the page."""
        fractions = ((place - self.origin) / self.matrix.diagonal()).clip(0, 1)
        return np.array([self.value(j, fractions[j]) for j in range(2)])

    def ticks(
        self, j: int, start: Array, end: Array, most: int, size: int
    ) -> list[tuple[float, str]]:
        """Each tick's fraction and text, as many as fit an axis drawn from `start` to `end`."""
        for fewer in range(most, 0, -1):
            found = self.axes[j].labelled(self.box[j], fewer, 1e6 if len(self.axes) == 2 else 1e4)
            ticks = list(
                zip(self.along(j, np.array(list(found))).tolist(), found.values(), strict=True)
            )
            across, up = np.abs(end - start)
            if self.axes[j].ticks is not None or all(
                abs(b - a) * up > size
                or abs(b - a) * across > text_width(left + right, size) / 2 + 5
                for (a, left), (b, right) in pairwise(ticks)
            ):
                break
        return ticks

    def stroke(self, lines: Sequence[Any], opacity: float) -> None:
        """Draw lines through fractions of the axes."""
        places = [np.array(line) @ self.matrix + self.origin for line in lines]
        self.guides.append(Lines(places, opacity))

    def write(self, text: str, place: Any, size: int = 10, turn: float = 0) -> None:
        """Draw text centred on a place, turned by some degrees about it."""
        self.guides.append(Labels([Label(text, place, size, turn)]))


def axes_2d(axes: Sequence[Axis], box: Array, size: Size, equal: bool, grid: bool) -> Backdrop:
    """Axes in two dimensions. With `equal`, the limits widen until a square looks square."""
    across, up = _wrap(axes[0].label, size[0] // 8), _wrap(axes[1].label, size[1] // 7)
    left, top, right, bottom = 45.0, _EDGE + 0.0, size[0] - 5.0, size[1] - 19 - _height(across)
    ticks: list[list[tuple[float, str]]] = []
    # Tick labels set the margins, which may change the limits and so the ticks: iterate.
    for last_pass in (False, False, True) if equal else (False, True):
        if equal:
            room = np.array([right - left, bottom - top])
            reach = room * (np.ptp(box, axis=1) / room).max() / 2
        limits = box.mean(axis=1, keepdims=True) + np.outer(reach, [-1, 1]) if equal else box
        window = round(left, 1), round(top, 1), round(right - left, 1), round(bottom - top, 1)
        matrix, origin = np.diag([right - left, top - bottom]), np.array([left, bottom])
        backdrop = Backdrop(axes, limits, window, matrix, origin)
        if equal or not ticks:
            ticks = [backdrop.ticks(j, origin, origin + matrix[j], 6, 10) for j in range(2)]
        if last_pass:
            break
        numbers = max((text_width(text, 10) for _, text in ticks[1]), default=0)
        left = min(_EDGE + _height(up) + _GAP + numbers + 3.5, size[0] / 2)
        top = _EDGE + max([0, *(4 - (1 - t) * (bottom - top) for t, _ in ticks[1])])
        halves = [(t, text_width(text, 10) / 2) for t, text in ticks[0]]
        right = size[0] - _EDGE - max([0, *(h - (1 - t) * (right - left) for t, h in halves)])
        left = max([left, *(h - t * (right - left) for t, h in halves)])

    ends = np.array([0, 1])
    if grid:
        uprights = [np.column_stack([[t, t], ends]) for t, _ in ticks[0]]
        backdrop.stroke([*uprights, *(np.column_stack([ends, [t, t]]) for t, _ in ticks[1])], 0.1)
    backdrop.stroke([np.array([[0, 1], [0, 0], [1, 0]])], 0.55)
    for t, text in ticks[0]:
        backdrop.write(text, (left + t * (right - left), bottom + _GAP + 4))
    beside = [Label(text, (left - _GAP, bottom + t * (top - bottom))) for t, text in ticks[1]]
    backdrop.guides.append(Labels(beside, "end"))
    backdrop.write(across, ((left + right) / 2, bottom + 16 + _height(across) / 2), 11)
    backdrop.write(up, (_EDGE - 1 + _height(up) / 2, (top + bottom) / 2), 11, turn=-90)
    return backdrop


def axes_3d(axes: Sequence[Axis], box: Array, size: Size, view: View) -> Backdrop:
    """Axes in three dimensions, seen from `view` with no perspective."""
    rise, turn = np.radians(view)
    towards = np.array([math.cos(turn), math.sin(turn), 0])
    rightward = np.array([-towards[1], towards[0], 0])
    downward = math.sin(rise) * towards - [0, 0, math.cos(rise)]
    matrix = np.diag(BOX_SHAPE) @ np.column_stack([rightward, downward])
    # The margins are for the labels. A box seen from high above is shrunk, to leave them clear.
    side = min(0.98 * size[0], 0.96 * size[1])
    matrix *= min(0.6118 * side, 0.86 * side / np.abs(matrix[:, 1]).sum())
    centre = np.array([0.47 * size[0] + side / 74, 0.45 * size[1] - side / 74])
    backdrop = Backdrop(axes, box, (0, 0, *size), matrix, centre - matrix.sum(axis=0) / 2)

    near = (towards > 1e-9) * 1.0
    far = np.array([1 - near[0], 1 - near[1], 0])  # the corner where the floor and walls meet
    # Each axis is labelled along the edge through one of these corners.
    corners = np.array([[0, near[1], 0], [near[0], 0, 0], [near[0], far[1], 0]])
    grid, edges = [], []
    for j, (corner, along) in enumerate(zip(corners, np.eye(3), strict=True)):
        edges.append([corner, corner + along])
        start, end = np.array(edges[-1]) @ matrix + backdrop.origin
        if (length := math.dist(start, end)) < 0.17 * side:
            continue  # an axis that points at the reader has no room for its numbers
        outward = (end - start)[::-1] * [1, -1] / length
        outward *= np.sign(outward @ (start - centre)) or 1
        deepest = 0.0
        for t, text in backdrop.ticks(j, start, end, 4, 9):
            bend = far * (1 - along) + t * along
            first, second = (np.abs(bend - np.eye(3)[k]) for k in range(3) if k != j)
            grid.append([first, bend, second])
            depth = np.abs(outward) @ [text_width(text, 9), 8]
            inset = min(max(t * length, 3), length - 3) / length  # or two would meet at a corner
            backdrop.write(text, start + inset * (end - start) + outward * (4 + depth / 2), 9)
            deepest = max(deepest, depth)
        label = _wrap(axes[j].label, 24)
        slope = math.degrees(math.atan2(*(end - start)[::-1]))
        level = len(label) <= 3  # a short name reads best upright
        depth = np.abs(outward) @ [text_width(label, 11), 10] if level else _height(label)
        place = (start + end) / 2 + outward * (7 + deepest + depth / 2)
        place = place.clip(depth / 2, np.subtract(size, depth / 2))
        backdrop.write(label, place, 11, 0 if level else (slope + 90.001) % 180 - 90.001)
    backdrop.stroke(grid, 0.1)
    backdrop.stroke(edges, 0.55)
    return backdrop


def _wrap(label: str, letters: int) -> str:
    return textwrap.fill(label, letters, max_lines=3, placeholder="…")


def _height(label: str) -> float:
    return LINE_HEIGHT * len(label.splitlines())
