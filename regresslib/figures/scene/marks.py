"""The marks that `Plot` and `Scene` share: points, lines, areas, arrows, text and paths."""

import datetime
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, Self

import numpy as np

from ..._inputs import Array
from .axes import Backdrop
from .layers import Layer, Panel, Shape, State, Value, now
from .palette import BLUE, GREY, INK, ORANGE, SHADES, shade
from .parts import Stretches
from .runs import divergence, iterates, step_shown
from .scales import coordinates
from .styles import Mark
from .thinning import MOST_POINTS, drawn_rows, path_steps


def thinned(at: Array, backdrop: Backdrop, label: str | None = None, total: int = 0) -> Shape:
    """Points, or a sample that keeps their shape, with a note on any that are not shown."""
    at = at.reshape(-1, at.shape[-1])
    fractions = backdrop.fractions(at)
    # A box in three dimensions hides nothing until the edge of the panel.
    off = (np.abs(fractions - 0.5) > (0.505 if at.shape[1] == 2 else 0.8)).any(axis=1)
    notes, name, lost = [], f"{label}: " if label else "", int(off.sum())
    if lost and len(at) > 1:
        notes.append(
            f"{name}{lost:,} of {len(at):,} points {'is' if lost == 1 else 'are'} off the panel"
        )
    elif lost and label:
        notes.append(f"{name}off the panel")
    total = max(total, len(at))
    if len(at) > MOST_POINTS:
        shown = np.flatnonzero(~off & np.isfinite(fractions).all(axis=1))
        at = at[shown[drawn_rows(fractions[shown])]]
    if len(at) < total - lost:
        notes.insert(0, f"{name}{len(at):,} of {total:,} points, outliers kept")
    return Shape(at, notes=tuple(notes))


class MarkedPanel(Panel):
    """A panel with a method for each mark that works in two dimensions and in three."""

    def add(self, layer: Layer) -> Self:
        """Put a layer on top."""
        self.layers.append(layer)
        return self

    def _positions(self, given: list[Any], arrange: Callable[..., Any] | None) -> Array:
        """One array per axis, or one of points, as points. An axis that meets dates shows dates."""
        if len(given) == 1 and isinstance(given[0], list | tuple) and _has_a_date(given[0]):
            given = list(np.moveaxis(np.array(given[0], dtype=object), -1, 0))
        arrays = []
        for j, (values, dated) in enumerate(map(coordinates, given)):
            arrays.append(values)
            if dated:
                j = min(j, len(self.axes) - 1)
                self.axes[j] = replace(self.axes[j], dates=True)
        if len(arrays) > 1:
            arrays = _side_by_side(arrays)
            arrays = [np.stack(arrange(*arrays) if arrange else arrays, axis=-1)]
        if not arrays or (arrays[0].size and arrays[0].shape[-1:] != (len(self.axes),)):
            raise ValueError(
                f"A point of this panel has {len(self.axes)} coordinates, "
                f"but the positions given have shape {np.shape(arrays[0] if arrays else [])}."
            )
        return arrays[0] if arrays[0].size else np.empty((0, len(self.axes)))

    def _draw(
        self,
        mark: Mark,
        at: Sequence[Value],
        label: str | None,
        arrange: Callable[..., Any] | None = None,
        **style: Value,
    ) -> Self:
        def where(state: State) -> Array:
            return self._positions([now(value, state) for value in at], arrange)

        def shape(state: State, backdrop: Backdrop) -> Shape:
            if mark is Mark.POINTS:
                return thinned(where(state), backdrop, label)
            return Shape(where(state))

        return self.add(Layer(mark, shape, style, any(map(callable, at)), where, label=label))

    def points(
        self,
        *at: Value,
        colour: Value = GREY,
        size: Value = 5,
        marker: str = "o",
        opacity: Value = 1,
        label: str | None = None,
    ) -> Self:
        """Dots, or the markers "s", "D", "^", "v", "*", "x" and "+".

        At most 1,200 are drawn: a sample that keeps the shape and the outliers. The legend says
        when points are left out, or lie off the panel.
        """
        return self._draw(
            Mark.POINTS, at, label, colour=colour, size=size, marker=marker, opacity=opacity
        )

    def line(
        self,
        *at: Value,
        colour: Value = BLUE,
        width: Value = 2,
        dash: str = "solid",
        opacity: Value = 1,
        label: str | None = None,
    ) -> Self:
        """A "solid", "dashed" or "dotted" line through the points. NaN leaves a gap."""
        return self._draw(
            Mark.LINE, at, label, colour=colour, width=width, dash=dash, opacity=opacity
        )

    def area(
        self, *at: Value, colour: Value = BLUE, opacity: Value = 0.2, label: str | None = None
    ) -> Self:
        """A filled polygon with these corners."""
        return self._draw(Mark.AREA, at, label, colour=colour, opacity=opacity)

    def arrow(self, *at: Value, colour: Value = ORANGE, label: str | None = None) -> Self:
        """An arrow from the first of two points to the second."""
        return self._draw(Mark.ARROWS, at, label, colour=colour)

    def text(self, *at: Value, words: Value, colour: Value = INK, anchor: str = "start") -> Self:
        """Words just above a point; `anchor` is "start", "middle" or "end"."""
        return self._draw(Mark.TEXT, at, None, words=words, colour=colour, anchor=anchor)

    def stems(
        self, *at: Value, colour: Value = ORANGE, width: Value = 1, label: str | None = None
    ) -> Self:
        """Upright segments, such as residuals: `(x, y_from, y_to)`, or `(x, y, z_from, z_to)`."""
        if len(at) != len(self.axes) + 1:
            raise ValueError("stems takes a place and two heights, as in stems(x, y_from, y_to).")
        return self._draw(Mark.LINE, at, label, upright, colour=colour, width=width)

    def path(
        self,
        run: Value,
        *,
        colour: str | None = None,
        dash: str = "solid",
        dots: bool = True,
        label: str | None = None,
        extent: Callable[[State, Array], Array] = lambda s, rows: rows,
    ) -> Self:
        """The iterates of a run, or the rows of an array, as far as the slider called `k`.

        It goes from green to red unless given a colour. `extent` picks the rows to keep in view.
        """

        return self.trail(run, iterates, colour, dash, dots, label, extent)

    def trail(
        self,
        run: Value,
        rows_of: Callable[[Any], Array],
        colour: str | None = None,
        dash: str = "solid",
        dots: bool = True,
        label: str | None = None,
        extent: Callable[[State, Array], Array] = lambda s, rows: rows,
        notes: Callable[[Any, str | None], tuple[str, ...]] = divergence,
    ) -> Self:
        """`path`, through the points that `rows_of` makes of the run."""
        last: list[Any] = [None, None]  # most frames draw the same run as the one before

        def prepared(state: State) -> tuple[Array, Any, Stretches, tuple[str, ...]]:
            if (shown := now(run, state)) is not last[0] or last[1] is None:
                rows = rows_of(shown)
                if rows.ndim != 2 or rows.shape[1] != len(self.axes) or not len(rows):
                    raise ValueError(
                        f"A path on this panel has a row of {len(self.axes)} numbers per iterate, "
                        f"but this run has shape {rows.shape}."
                    )
                steps = path_steps(rows)
                shades = shade(steps, len(rows) - 1)
                lasts = np.flatnonzero(np.diff(shades, append=-1)).tolist()
                stretches = tuple((a, b, SHADES[shades[b]]) for a, b in pairwise(lasts))
                thin = ("long runs are thinned, spikes kept",) * (len(steps) < len(rows))
                last[:] = shown, (rows, steps, stretches, notes(shown, label) + thin)
            return last[1]  # type: ignore[no-any-return]

        def shape(state: State, backdrop: Backdrop) -> Shape:
            rows, steps, stretches, said = prepared(state)
            k = step_shown(state, len(rows) - 1)
            chosen = steps[: steps.searchsorted(k) + 1].copy()
            chosen[-1] = k
            return Shape(rows[chosen], {"stretches": stretches, "colour": colour or ""}, said)

        def held(state: State) -> Array:
            rows, steps, _, _ = prepared(state)
            return extent(state, rows[steps])

        style = {"dash": dash, "dots": dots} | ({"colour": colour} if colour else {})
        return self.add(Layer(Mark.TRAIL, shape, style, callable(run), held, id, label))


def _has_a_date(point: Any) -> bool:
    first = point[0] if len(point) else None
    if isinstance(first, list | tuple):
        return _has_a_date(first)
    return len(point) <= 3 and any(isinstance(v, datetime.date | np.datetime64) for v in point)


def _side_by_side(given: list[Array]) -> list[Array]:
    """Broadcast one array per axis, but never a column of P values against a row of P."""
    shapes = [array.shape for array in given]
    listed = " and ".join(map(str, shapes))
    if any(len(s) == 1 and s[0] > 1 and (s[0], 1) in shapes for s in shapes):
        raise ValueError(f"The coordinates have shapes {listed}. Flatten the column with ravel().")
    try:
        return list(np.broadcast_arrays(*given))
    except ValueError:
        raise ValueError(f"The coordinates have shapes {listed}, which do not match.") from None


def upright(*given: Array) -> list[Array]:
    *place, low, high = given
    return [np.stack(pair, axis=-1) for pair in (*zip(place, place, strict=True), (low, high))]
