"""The playground's data, settings and figure, shared by the book and a notebook."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

import numpy as np

from .. import datasets
from .._inputs import Array
from ..figures.animation import Animation
from ..figures.handles import MOST_HANDLES, as_value
from .controls import BY_HAND, CONTROLS, GIVEN, LOADED
from .csv_file import CsvFile
from .figure import CANVAS, FigureMaker
from .tables import Table
from .trial import Trial

_FIRST_POINTS = ((1, 2), (2, 4.5), (3, 5), (4, 7), (5, 6.5), (6, 7.5), (7, 6), (8, 6.5), (9, 4))
_RESET = " So it is back at its default."
# The settings that are forgotten when the table changes.
OF_ONE_TABLE = ("inputs", "output", "decimal", "first_row")


@cache
def _built_in(name: str) -> Table:
    data = datasets.load(name)
    return Table.of_columns([*data.x_names, data.y_name], data.x, data.y)


class Playground:
    """`choose` takes settings, and `draw` runs them. `problems` says what went wrong."""

    def __init__(self, x: Any, y: Any, settings: Mapping[str, Any]) -> None:
        self.given = Table.of(x, y)
        self.file: CsvFile | None = None
        self.points = as_value(_FIRST_POINTS)
        if unknown := settings.keys() - CONTROLS.keys():
            raise TypeError(
                f"There is no control {min(unknown)!r}. They are: {', '.join(CONTROLS)}."
            )
        self.choose(settings)
        if self.problems and self.choice["data"] != LOADED:
            raise ValueError(self.problems[0].removesuffix(_RESET))

    def __repr__(self) -> str:
        *inputs, output = self.given.names
        return f"<Playground: P = {len(self.given.column(output))}, N = {len(inputs)}>"

    @property
    def choice(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    def place(self, points: Any) -> None:
        """Take the points by hand. They are rounded, so that a link holds them exactly."""
        try:
            rows = np.array(points, dtype=float).reshape(-1, 2)
        except (TypeError, ValueError):
            rows = np.empty((0, 2))
        if not 0 < len(rows) <= MOST_HANDLES or not np.isfinite(rows).all():
            raise ValueError(f"The points must be 1 to {MOST_HANDLES} pairs of numbers.")
        self.points = as_value(_on_canvas(rows))

    def choose(self, settings: Mapping[str, Any]) -> None:
        """Set the controls. One that is left out, or cannot take its value, gets its default."""
        self.controls = dict(CONTROLS)
        self.problems: list[str] = []
        self.figure: Animation | None = None
        self.table: Table | None = None

        def take(name: str, **changes: Any) -> Any:
            control = replace(self.controls[name], **changes)
            try:
                control = replace(control, value=control.checked(settings.get(name, control.value)))
            except ValueError as error:
                self.problems.append(f"The setting {error}{_RESET}")
            self.controls[name] = control
            return control.value

        for name in [name for name in CONTROLS if name not in ("inputs", "output")]:
            take(name)
        try:
            self.table = self._table()
        except ValueError as error:
            self.problems.append(str(error))
        if self.table:
            names = self.table.names
            output = take("output", options=names, value=names[-1])
            others = [name for name in names if name != output]
            asked = take("inputs", options=names, value=others)
            # An input that has become the output gives way, if need be to another column.
            inputs = [name for name in asked if name != output] or others[: len(asked)]
            self.controls["inputs"] = replace(self.controls["inputs"], options=others, value=inputs)

    def _table(self) -> Table | None:
        choice = self.choice
        if choice["data"] == LOADED:
            if not self.file:
                raise ValueError("There is no table here yet. Choose, drop or paste one.")
            return self.file.table(choice["decimal"], choice["first_row"])
        if choice["data"] == BY_HAND:
            return None
        return self.given if choice["data"] == GIVEN else _built_in(choice["data"])

    def draw(self) -> None:
        """Run the chosen settings, and make their `figure` if they can run."""
        choice = self.choice
        try:
            if choice["data"] == BY_HAND:
                self._trial = lru_cache(2)(lambda points: Trial(_on_canvas(points), choice))
                maker = FigureMaker(self._trial, ["x", "y"], self.points)
                self.figure = maker.figure(maker.first.caption())
            elif self.table:
                if not choice["inputs"]:
                    raise ValueError("Choose at least one input.")
                rows, gaps = self.table.pick(names := [*choice["inputs"], choice["output"]])
                trial = Trial(rows, choice)
                caption = " ".join(filter(None, [trial.caption(), self.table.note, gaps]))
                self.figure = FigureMaker(lambda _: trial, names, None).figure(caption)
        except ValueError as error:
            self.problems.append(f"This cannot run. {error}")

    def follow_drag(self) -> Animation | None:
        """Keep the points where a drag left them, and return the figure as it now is."""
        latest = self.figure and self.figure.latest
        if latest and latest.values:
            self.place(latest.values["points"])
            latest.caption = self._trial(latest.values["points"]).caption()
        return latest


def _on_canvas(points: Any) -> Array:
    return np.asarray(np.clip(points, *CANVAS).round(2))
