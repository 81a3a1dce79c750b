"""The kinds of mark, and the styles that they may have."""

import re
from enum import Enum, auto
from typing import Any

import numpy as np

DASHES = {"solid": (), "dashed": (5.5, 4.5), "dotted": (0.1, 4)}  # in points
MARKERS = ("o", "s", "D", "^", "v", "*", "x", "+")
_CHOICES = {"dash": tuple(DASHES), "marker": MARKERS, "anchor": ("start", "middle", "end")}
_COLOUR = re.compile(r"#[0-9a-fA-F]{3,8}|[a-zA-Z]{3,}|\w+\([^()]*\)")


class Mark(Enum):
    """What a layer draws at its positions. Each renderer can draw all of these."""

    POINTS = auto()
    LINE = auto()
    AREA = auto()
    ARROWS = auto()
    TEXT = auto()
    SQUARES = auto()
    COUNTRIES = auto()
    TRAIL = auto()  # the path of a run so far
    STEP_DOTS = auto()  # the dots along a trail


def check_style(style: dict[str, Any]) -> dict[str, Any]:
    """Refuse a style that would draw nothing, or not what was meant."""
    for name, value in style.items():
        if name in _CHOICES and value not in _CHOICES[name]:
            raise ValueError(f"{name} is {value!r}; choose from {', '.join(_CHOICES[name])}.")
        if name == "colour" and not (isinstance(value, str) and _COLOUR.fullmatch(value)):
            raise ValueError(
                f'colour is {value!r:.60}; give one, such as BLUE, "teal" or "#2f7fd0".'
            )
        if name in ("width", "size", "opacity") and (isinstance(value, str) or np.ndim(value)):
            raise ValueError(f"{name} is {value!r:.60}; give one number for the whole mark.")
    return style
