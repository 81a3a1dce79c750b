"""Sample, clip and simplify lines, so that they need few points and look the same."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._inputs import Array
from .thinning import extremes

Flags = NDArray[np.bool_]


@lru_cache(maxsize=16)
def uneven(count: int) -> Array:
    """Jittered places from 0 to 1. On an even grid, a quick cycle could alias to a slow one."""
    jitter = np.random.default_rng(0).uniform(-0.35, 0.35, count - 2)
    return np.concatenate([[0], (np.arange(1, count - 1) + jitter) / (count - 1), [1]])


def trace(
    f: Callable[[Array], Array], height: Callable[[Array], Array], t: Array, roughness: float
) -> tuple[Array, Array, bool]:
    """Sample f at t, and then more finely wherever its graph is rough, up to 64 times as finely.

    `height` turns values into fractions of the panel. Returns the places, the values (a row per
    graph, if there are several), and whether they show every wiggle.
    """
    for _ in range(3):
        values = f(t)
        y = height(values)
        if np.abs(y - y[..., :1] - t * (y[..., -1:] - y[..., :1])).max() < 1e-4:
            return t[[0, -1]], values[..., [0, -1]], True  # it is straight
        if not (rough := _rough(t, y, roughness)).any():
            return t, values, True
        gaps = np.flatnonzero(np.convolve(rough, np.ones(6))[2:-2])  # with their neighbours
        inside = (uneven(4 * len(gaps) + 1)[:-1] * len(gaps) % 1).reshape(-1, 4)[:, 1:]
        t = np.unique(np.append(t, t[gaps, None] + inside * np.diff(t)[gaps, None]))
    values = f(t)
    return t, values, bool(_rough(t, height(values), 10 * roughness).mean() < 0.2)


def _rough(t: Array, y: Array, roughness: float) -> Any:
    """Which inner samples are far from the chord between their neighbours, and in view."""
    before, here, after = y[..., :-2], y[..., 1:-1], y[..., 2:]
    chord = before + (after - before) * ((t[1:-1] - t[:-2]) / (t[2:] - t[:-2]))
    rough = np.abs(here - chord) > roughness
    if rough.any():
        rough &= (np.maximum(here, chord) > 0) & (np.minimum(here, chord) < 1)
    return rough.reshape(-1, len(t) - 2).any(axis=0)


def clip(rows: Array, low: Array, high: Array) -> tuple[Array, Flags]:
    """Cut lines, a row of points each, to a rectangle. NaN leaves a gap.

    Returns the points that remain, and which of them begin a stroke.
    """
    if ((rows >= low) & (rows <= high)).all():
        return rows.reshape(-1, 2), np.arange(rows.size // 2) % rows.shape[1] == 0
    a, b = rows[:, :-1].reshape(-1, 2), rows[:, 1:].reshape(-1, 2)
    # Each end is found from the other, which stays accurate when only one of them is far away.
    end, reach = _exit(a, b, low, high)
    start, back = _exit(b, a, low, high)
    overlaps = ((np.maximum(a, b) >= low) & (np.minimum(a, b) <= high)).all(axis=1)
    seen = overlaps & (reach + back >= 1)
    joined = (
        np.append(False, seen[:-1]) & (back == 1) & (np.arange(len(a)) % (rows.shape[1] - 1) > 0)
    )
    kept = np.column_stack([seen & ~joined, seen])
    starts = np.broadcast_to([True, False], kept.shape)
    return np.stack([start, end], axis=1)[kept].clip(low, high), starts[kept]


def _exit(a: Array, b: Array, low: Array, high: Array) -> tuple[Array, Array]:
    """Where the way from a to b last leaves the rectangle, and what fraction of the way that is."""
    move = b - a
    share = np.where(move == 0, 1, (np.where(move > 0, high, low) - a) / move)
    fraction = np.minimum(np.minimum(share[:, 0], share[:, 1]), 1)
    return np.where(fraction[:, None] == 1, b, a + fraction[:, None] * move), fraction


def simplify(points: Array, starts: Flags, tolerance: float) -> tuple[Array, Flags]:
    """Drop the points whose loss moves the line by less than `tolerance` (Douglas and Peucker)."""
    if not len(points):
        return points, starts
    if len(points) > 5000:  # first keep just the top and bottom of each narrow column
        crossing = np.diff(points[:, 0] // tolerance, prepend=np.nan) != 0
        firsts = np.flatnonzero(starts | crossing)
        kept = np.unique(
            np.r_[firsts, firsts[1:] - 1, len(points) - 1, extremes(points[:, 1], firsts)]
        )
        points, starts = points[kept], starts[kept]
    z = points[:, 0] + 1j * points[:, 1]
    keep = starts | np.append(starts[1:], True)
    keep[1:-1] |= _distance(z[1:-1], z[:-2], z[2:]) > tolerance  # sharp corners, all at once
    while True:
        ends = np.flatnonzero(keep)
        span = np.cumsum(keep) - 1
        far = _distance(z, z[ends][span], z[np.append(ends[1:], -1)][span])
        worst = np.maximum.reduceat(far, ends)
        if not worst.max() > tolerance:
            return points[keep], starts[keep]
        keep |= (far == worst[span]) & (far > tolerance)
        if len(ends) > 64:  # halving too keeps a long wave from being taken one crest at a time
            keep[((ends[:-1] + ends[1:]) // 2)[worst[:-1] > 20 * tolerance]] = True


def _distance(z: Any, a: Any, b: Any) -> Any:
    """From each point z to the segment from a to b, all as complex numbers."""
    z, way = z - a, b - a + 1e-9
    return np.abs(z - np.minimum(np.maximum((z / way).real, 0), 1) * way)
