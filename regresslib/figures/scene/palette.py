"""The book's colours. Each one shows on a white page and on a dark one."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

BLUE = "#2f7fd0"
ORANGE = "#d9730d"
PURPLE = "#9467d6"
GREEN = "#4cc38a"
RED = "#c22836"
GREY = "#8a8f98"
INK = "currentColor"  # the colour of the page's text

# Runs that share a panel differ in dash as well as colour.
SERIES = ((BLUE, "solid"), (ORANGE, "dashed"), (PURPLE, "dotted"), (GREY, "solid"))

_STOPS = np.array([list(bytes.fromhex(colour[1:])) for colour in (GREEN, "#b5822a", RED)])
_RAMP = [np.interp(np.linspace(0, 2, 24), [0, 1, 2], channel) for channel in _STOPS.T]
SHADES = ["#" + bytes(rgb).hex() for rgb in np.rint(_RAMP).astype(int).T.tolist()]


def shade(k: ArrayLike, total: int) -> NDArray[np.int64]:
    """The index in SHADES of step k. The scale is logarithmic: early steps move furthest."""
    fraction = np.log1p(np.minimum(k, total)) / np.log1p(max(total, 1))
    return np.asarray(np.rint(fraction * (len(SHADES) - 1)), dtype=np.int64)


@lru_cache(maxsize=4096)
def progress(k: int, total: int) -> str:
    """The colour of step k of a run: light green at the start, dark red at the end.

    >>> progress(0, 75) == GREEN, progress(75, 75) == RED
    (True, True)
    """
    return SHADES[int(shade(k, total))]
