"""Small array tools that stay accurate and quick at any scale."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from .._inputs import Array as Array

EPS = 2.0**-52  # the gap between 1 and the next float
BLOCK = 2**14  # numbers handled at a time: few enough to stay in the processor's cache


def power_of_two(size: Any) -> Any:
    """A power of two within a factor of 2 of `size`. Dividing by it rounds nothing."""
    return np.ldexp(0.5, np.frexp(size)[1])


def norm(A: Array) -> Any:
    """The length of each column, safe from overflow and underflow in the squares."""
    scale = power_of_two(np.abs(A).max(axis=0, initial=0))
    return scale * np.sqrt(np.square(A / scale).sum(axis=0))


def length(v: Array) -> float:
    """The length of a vector: `norm`, but quicker when the squares are in a safe range."""
    squared = float(np.vdot(v, v))
    return squared**0.5 if 1e-280 < squared < 1e280 else float(norm(v))


def length_about_mean(v: Array) -> float:
    """The length of v minus its mean, without a copy of v. It is exactly 0 if v is constant."""
    parts = [v[rows] for rows in blocks(len(v), 1)]
    # Subtracting v[0] is exact for nearby numbers, so a large offset costs no digits.
    mean = sum((part - v[0]).sum() for part in parts) / len(v)
    return math.hypot(*(length(part - v[0] - mean) for part in parts))


def blocks(P: int, width: int, size: int = BLOCK) -> list[slice]:
    """Split P rows into blocks of about `size` numbers."""
    rows = max(size // max(width, 1), 8 * width)
    return [slice(p, p + rows) for p in range(0, P, rows)]


def shifted_blocks(A: Array, shift: Array) -> Iterator[tuple[slice, Array]]:
    """Yield A - shift in blocks, so that A is never copied. A block may overwrite the last."""
    if A.size <= BLOCK:
        yield slice(None), A - shift
        return
    parts = blocks(*A.shape)
    buffer = np.empty_like(A[parts[0]])
    # numpy subtracts arrays of one shape much faster than it broadcasts along short rows.
    short_rows = buffer.flags.c_contiguous and buffer.size <= BLOCK
    tiled = shift[None].repeat(len(buffer) if short_rows else 1, axis=0)
    for rows in parts:
        count = len(A[rows])
        yield rows, np.subtract(A[rows], tiled[:count], out=buffer[:count])
