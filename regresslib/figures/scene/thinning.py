"""Choose which steps and which points to draw, so that a figure stays small."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..._inputs import Array
from .palette import shade

Indices = NDArray[np.int64]

MOST_POINTS = 1200
MOST_STEPS = 10_000_000
_STEPS_PER_SHADE = 60


@lru_cache(maxsize=256)
def drawn_steps(total: int) -> Indices:
    """The steps from 0 to `total` that a path passes through: all of a short run's.

    Each shade of a long run is thinned by an odd stride, which keeps a zigzag a zigzag.
    """
    if total > MOST_STEPS:
        raise ValueError(f"This run has {total:,} iterations; a figure's limit is {MOST_STEPS:,}.")
    steps = np.arange(total + 1)
    groups = np.split(steps, np.flatnonzero(np.diff(shade(steps, total))) + 1)
    return np.concatenate(
        [group[:: -(len(group) // _STEPS_PER_SHADE | 1)][::-1] for group in groups]
    )


def frame_steps(total: int, histories: Sequence[Array], most: int) -> Indices:
    """At most `most` steps to stop a slider at, densest early and where a cost moves."""
    if total < most:
        return np.arange(total + 1)
    steps = drawn_steps(total)
    clocks = [np.log1p(steps), np.sqrt(steps)]
    for costs in histories:
        seen = costs[np.minimum(steps, len(costs) - 1)]
        # Rounding noise at the bottom and overflow at the top must not attract stops.
        heights = np.log(np.clip(seen, 1e-16 * costs[0], 1e8 * costs[0]) + 1e-300)
        clocks.append(np.cumsum(np.abs(np.diff(heights, prepend=heights[0]))))
    clock = np.sum([c / c[-1] for c in clocks if c[-1] > 0], axis=0)
    return np.unique(steps[np.searchsorted(clock, np.linspace(0, clock[-1], most))])


def path_steps(rows: Array) -> Indices:
    """`drawn_steps`, and any step between two of them that strays beyond both: a spike stays."""
    steps = drawn_steps(len(rows) - 1)
    if len(steps) == len(rows):
        return steps
    return np.unique(np.concatenate([steps, *(extremes(column, steps) for column in rows.T)]))


def extremes(values: Array, firsts: Indices) -> Indices:
    """Where the values are lowest and highest, in each stretch that begins at one of `firsts`.

    An extreme is left out if the first value of the next stretch goes further.
    """
    counts, found = np.diff(firsts, append=len(values)), []
    following = np.append(values[firsts[1:]], np.nan)
    for furthest in (np.fmin, np.fmax):
        best = furthest(furthest.reduceat(values, firsts), following)
        hits = np.flatnonzero(values == np.repeat(best, counts))
        stretch = np.searchsorted(firsts, hits, "right")
        found.append(hits[np.diff(stretch, prepend=-1) > 0])
    return np.concatenate(found)


def drawn_rows(table: Array, most: int = MOST_POINTS) -> Indices:
    """At most `most` rows of a table, which keep its shape and its outliers.

    On a grid over the table, every cell that has rows keeps one, and a sparse cell keeps all of
    its own. The rest are a fair sample, which shows where the rows crowd.
    """
    if len(table) <= most:
        return np.arange(len(table))
    columns = np.nan_to_num(np.ascontiguousarray(table.T), posinf=0, neginf=0)
    ends = np.r_[columns.argmin(axis=1), columns.argmax(axis=1)]
    spans = np.ptp(columns, axis=1, keepdims=True)
    fine = (columns - columns.min(axis=1, keepdims=True)) / np.where(spans, spans, 1) * 63.99
    places = fine.astype(np.int32)
    for coarser in range(7):
        cell = np.ravel_multi_index(tuple(places >> coarser), [64] * len(places))
        counts = np.bincount(cell)
        if np.count_nonzero(counts) <= most // 2:
            break
    sizes = np.sort(counts[counts > 0])
    sparse = sizes[np.cumsum(sizes) <= most // 4].max(initial=0)
    if np.sum(sizes[sizes <= sparse]) + np.sum(sizes > sparse) > 3 * most // 4:
        sparse -= 1  # too many cells tie
    one_each = np.zeros(len(counts), dtype=np.int64)
    one_each[cell] = np.arange(len(cell))
    kept = np.unique(np.r_[ends, one_each[counts > 0], np.flatnonzero(counts[cell] <= sparse)])
    sample = np.random.default_rng(0).choice(len(table), most, replace=False)
    return np.union1d(kept, sample[~np.isin(sample, kept)][: most - len(kept)])
