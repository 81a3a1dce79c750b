"""The simple shapes that make up a trail, an arrow, a square or a country, for any renderer."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..._inputs import Array
from .palette import GREEN
from .styles import Mark

Stretches = tuple[tuple[int, int, str], ...]  # of a trail: its first and last row, and its shade

TRAIL_START: dict[str, Any] = {"size": 7.5, "marker": "s"}
TRAIL_TIP: dict[str, Any] = {"size": 8}


def rings(at: Array) -> list[Array]:
    """Split points into the rings that they make, each of which ends in a row of NaN."""
    return [ring[:-1] for ring in np.split(at, np.flatnonzero(np.isnan(at[:, 0])) + 1)[:-1]]


def square_corners(ends: Array) -> Array:
    """The corners of a square on each upright segment."""
    across = (ends[:, :1] - ends[:, 1:])[..., ::-1]
    return np.concatenate([ends, ends[:, ::-1] + across], axis=1)


def square_opacity(count: int) -> float:
    """The more squares overlap, the fainter each is."""
    return round(min(max(3 / count, 0.05), 0.3), 2)


def arrow_heads(ends: Array) -> Array:
    """Three points for the head of each arrow. All are in tenths of a point."""
    tips, back = ends[:, 1], ends[:, 0] - ends[:, 1]
    back *= 60 / np.maximum(np.hypot(*back.T), 120)[:, None]
    side = back[:, ::-1] * [0.45, -0.45]
    return np.stack([tips + back + side, tips, tips + back - side], axis=1)


def trail_parts(
    at: Array, stretches: Stretches, colour: str, dash: str, dots: bool
) -> Iterable[tuple[Mark, Array, dict[str, Any]]]:
    """The lines and points that a trail is made of: each one's mark, positions and style."""
    for part, hue in trail_stretches(at, stretches, colour, dash):
        yield from ((mark, part, style) for mark, style in trail_strokes(hue, dash, dots))
    yield Mark.POINTS, at[0], {"colour": colour or GREEN, **TRAIL_START}
    if len(at) > 1:
        yield Mark.POINTS, at[-1], {"colour": hue, **TRAIL_TIP}


def trail_stretches(
    at: Array, stretches: Stretches, colour: str, dash: str
) -> list[tuple[Array, str]]:
    """A trail, split where its colour changes: the points and the colour of each stretch."""
    whole = colour and dash != "solid"  # dashes would start afresh in every stretch
    spans = [(0, len(at), "")] if whole else stretches
    return [
        (at[first : last + 1], colour or hue) for first, last, hue in spans if first < len(at) - 1
    ]


def trail_strokes(colour: str, dash: str, dots: bool) -> list[tuple[Mark, dict[str, Any]]]:
    """The marks that draw one stretch, with their styles."""
    stroke = Mark.LINE, {"colour": colour, "width": 1.4 if dots else 2, "dash": dash}
    return [stroke, (Mark.STEP_DOTS, {"colour": colour, "size": 3.8})] if dots else [stroke]
