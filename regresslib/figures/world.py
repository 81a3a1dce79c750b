"""A map of the world, with each country coloured by a value."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from .. import datasets
from .._inputs import Array
from .._inputs.cells import floats
from .animation import Animation, animate
from .plots import Plot
from .scene.axes import Backdrop, Size, View
from .scene.layers import Layer, Shape, Stage, State
from .scene.palette import GREY, INK
from .scene.scales import Axis
from .scene.styles import Mark
from .scene.text import format_value

# Six shades from matplotlib's viridis, which lightens steadily and so reads without colour vision.
SHADES = ("#482475", "#3b528b", "#26828e", "#28ae80", "#84d44b", "#fde725")
_NO_DATA = f"{GREY}59"  # a tint, so that it is neither the lightest nor the darkest on any page
_SIZE = 400, 240  # in points, which are also the panel's own units
_GAP = np.full((1, 2), np.nan)


def equal_earth(degrees: Array) -> Array:
    """Rows of longitude and latitude on the Equal Earth map of a globe of radius 1.

    The projection, by Šavrič, Patterson and Jenny (2019), keeps every area as it is on the globe.
    """
    longitude, latitude = np.radians(degrees).T
    angle = np.arcsin(np.sqrt(3) / 2 * np.sin(latitude))
    height = np.array([0.003796, 0, 0.000893, 0, 0, 0, -0.081106, 0, 1.340264, 0])
    across = 2 / np.sqrt(3) * longitude * np.cos(angle) / np.polyval(np.polyder(height), angle)
    return np.column_stack([across, np.polyval(height, angle)])


class _MapPanel(Plot):
    """A panel with no axes, measured in points from its bottom left corner."""

    def __init__(self) -> None:
        super().__init__("", "", xlim=(0, _SIZE[0]), ylim=(0, _SIZE[1]))

    def backdrop(self, axes: Sequence[Axis], box: Array, size: Size, view: View) -> Backdrop:
        width, height = size
        matrix, origin = np.diag([width, -height]), np.array([0.0, height])
        return Backdrop(axes, box, (0, 0, width, height), matrix, origin)

    def stage(
        self, states: Sequence[State], size: Size, box: Array | None = None, quick: bool = False
    ) -> Stage:
        return super().stage(states, _SIZE, box, quick)


def world_map(
    countries: Iterable[str],
    values: ArrayLike,
    label: str = "value",
    *,
    edges: ArrayLike | None = None,
    caption: str = "",
    alt: str = "",
) -> Animation:
    """An equal-area map of a value for each country, given by its name or code in `countries`.

    Up to five increasing `edges` cut the values into bands, from dark to light. A value on an edge
    goes in the band above. By default the bands hold about equally many countries. The first and
    last are open-ended, so an outlier changes no other country's colour.

    A country that is not given, or whose value is NaN, is hatched. Pointing at a country or
    touching it shows its name and value. A list under the map has them all, with those that are
    too small to draw.

    >>> table = datasets.load("countries").table
    >>> world_map(table["code"], table["growth_pct"], "growth (%)", edges=[0, 2, 4, 6])
    <Figure: growth (%) in 190 countries>
    """
    table, outlines = datasets.load("countries").table, datasets.outlines()
    names = {key: key for key in outlines}
    names |= zip(table["code"].tolist(), table["country"].tolist(), strict=True)
    known = _by_code(countries, values, names)
    cuts = _edges(edges, np.array(list(known.values())))
    shades = [SHADES[round(k)] for k in np.linspace(0, len(SHADES) - 1, len(cuts) + 1)]

    places, rings, blank = [], [], []
    # The outlines have no holes, so Lesotho goes on top of South Africa.
    for key in sorted(names, key=lambda key: key == "LSO"):
        # Centred on 11° east, the map is cut at the Bering Strait and Russia stays whole.
        own = [equal_earth(ring - [11, 0]) * 82 + [182, 130] for ring in outlines.get(key, [])]
        rings += own
        if key in known:
            shade = shades[np.searchsorted(cuts, known[key], side="right")]
            places.append((f"{names[key]}: {format_value(known[key])}", shade, len(own)))
        else:
            places.append((f"{names[key]}: no data", _NO_DATA, len(own)))
            blank += own
    at = np.concatenate([part for ring in rings for part in (ring, _GAP)])

    panel, shape = _MapPanel(), Shape(at, {"places": tuple(places)})
    panel.add(Layer(Mark.COUNTRIES, lambda *_: shape, {"colour": GREY}, moves=False))
    box = np.array([[0, 0], [44, 0], [44, 8], [0, 8], [0, 0]], dtype=float)
    start = 165 - 22 * len(shades)
    for k, shade in enumerate(shades):
        panel.area(box + np.array([start + 44 * k, 16]), colour=shade, opacity=1)
    for k, cut in enumerate(cuts, 1):
        panel.text([start + 44 * k, 0.5], words=format_value(cut), anchor="middle")
    panel.text([165, 24], words=label, anchor="middle")
    spare: Array = box + np.array([330, 16])
    panel.area(spare, colour=GREY, opacity=0.35)
    panel.line(spare, colour=GREY, width=0.4).text([352, 0.5], words="no data", anchor="middle")
    panel.line(np.concatenate(list(map(_hatching, [*blank, spare]))), colour=INK, width=0.3)

    low, high = (names[pick(known, key=known.__getitem__)] for pick in (min, max))
    alt = alt or f"A world map of {label}, which is lowest in {low} and highest in {high}."
    summary = f"{label} in {len(known)} countr{'y' if len(known) == 1 else 'ies'}"
    return animate([panel], caption=caption, alt=alt, summary=summary)


def _by_code(
    countries: Iterable[str], values: ArrayLike, names: dict[str, str]
) -> dict[str, float]:
    """The values that are not gaps, by the map's own keys."""
    given, numbers = list(map(str, countries)), np.asarray(floats(values, "values"))
    if numbers.shape != (len(given),):
        raise ValueError(
            f"There are {len(given)} countries, but the values have shape {numbers.shape}. "
            "Pick the same rows from both."
        )
    keys = {word.casefold(): key for key, name in names.items() for word in (key, name)}
    if unknown := [word for word in given if word.strip().casefold() not in keys]:
        raise ValueError(
            f"The map has no country called {', '.join(map(repr, unknown[:5]))}. Use the names or "
            'the codes in rl.datasets.load("countries").table, and leave other rows out.'
        )
    codes = [keys[word.strip().casefold()] for word in given]
    if twice := [code for code, count in Counter(codes).items() if count > 1]:
        raise ValueError(f"{names[twice[0]]} is given more than once. Give each country one value.")
    if np.isinf(numbers).any():
        raise ValueError(f"The value of {given[np.isinf(numbers).argmax()]} is infinite.")
    if np.isnan(numbers).all():
        raise ValueError("No country has a value, so there is nothing to map.")
    return {k: v for k, v in zip(codes, numbers.tolist(), strict=True) if not np.isnan(v)}


def _edges(edges: ArrayLike | None, values: Array) -> list[float]:
    if edges is None:
        middles = np.quantile(values, np.arange(1, len(SHADES)) / len(SHADES))
        return sorted({float(f"{middle:.3g}") for middle in middles})  # as the key writes them
    cuts = np.atleast_1d(floats(edges, "edges"))
    fits = cuts.ndim == 1 and 0 < len(cuts) < len(SHADES) and np.isfinite(cuts).all()
    if not (fits and all(a < b for a, b in pairwise(cuts))):
        raise ValueError(f"edges must be 1 to {len(SHADES) - 1} increasing numbers, as in [0, 5].")
    return [float(cut) for cut in cuts]


def _hatching(ring: Array, spacing: float = 2.5) -> Array:
    """The two ends of each diagonal stroke inside a closed ring."""
    level = (ring[:, 0] - ring[:, 1]) / spacing
    strokes: list[Array] = [np.empty((0, 2))]
    for k in range(int(np.ceil(level.min())), int(np.floor(level.max())) + 1):
        side = np.flatnonzero(np.diff(level > k))
        share = (k - level[side]) / (level[side + 1] - level[side])
        crossings = ring[side] + share[:, None] * (ring[side + 1] - ring[side])
        strokes.append(crossings[crossings[:, 0].argsort()])
    return np.concatenate(strokes).reshape(-1, 2, 2)
