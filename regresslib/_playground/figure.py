"""The playground's figure: the fit in the data's own units, beside its two errors."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .._inputs import Array
from ..figures import panels
from ..figures.animation import Animation, animate
from ..figures.handles import Handle
from ..figures.plots import Plot, Scene
from ..figures.scene.layers import Layer, Shape, State, Value
from ..figures.scene.palette import BLUE, GREY, INK, ORANGE, progress
from ..figures.scene.runs import step_shown
from ..figures.scene.styles import Mark
from ..figures.scene.text import weight_name
from ..figures.scene.thinning import drawn_rows
from ..figures.sliders import Slider
from ..models import Linear
from ..network import Network
from .trial import Trial

CANVAS = (0, 10)  # the limits of both axes, for points by hand
_FEW = 300  # predictions, which are drawn afresh in every frame
_LOOKS: dict[str, dict[str, Any]] = {
    "training": {"colour": BLUE},
    "held-out": {"colour": ORANGE, "marker": "D"},
}


class FigureMaker:
    """Draws `trial_of(points)`. With no `points` to drag, there is just one trial."""

    def __init__(self, trial_of: Callable[[Any], Trial], names: Sequence[str], points: Any) -> None:
        self.trial_of, self.names, self.points = trial_of, names, points
        self.first = trial_of(points)
        self.parts = list(_LOOKS if points and self.first.choice["held_out"] else self.first.parts)

    def at(self, s: State) -> tuple[Trial, int]:
        """The trial and the iteration on show."""
        trial = self.trial_of(s.points) if self.points else self.first
        return trial, step_shown(s, len(trial.run.costs) - 1)

    def of(self, read: Callable[[Trial], Any]) -> Value:
        """A panel's argument that is read from the trial, so changes only when a point moves."""
        return (lambda s: read(self.at(s)[0])) if self.points else read(self.first)

    def predict(self, s: State, x: Array) -> Array:
        trial, k = self.at(s)
        return trial.predict(x, k)

    def colour(self, s: State) -> str:
        trial, k = self.at(s)
        return progress(k, len(trial.run.costs) - 1)

    def figure(self, caption: str) -> Animation:
        run, shown = self.first.run, [self.fit()]
        if self.first.cost.size == 2 and not self.points:
            standard = self.first.choice["standardise"]
            suffix = ", standardised" * standard
            labels = {"xlabel": weight_name(0) + suffix, "ylabel": weight_name(1) + suffix}
            shown.append(panels.contour(self.first.cost, run, equal=standard, **labels))
        # A drag cannot change the slider, so that must be long enough for any run.
        length = self.first.most_iterations if self.points else len(run.costs) - 1
        # A run that blows up soon leaves the picture, so open before it does.
        last_in_view = int(np.flatnonzero(run.costs <= 5 * run.costs[0])[-1])
        start = last_in_view if run.status == "diverged" else length
        controls: dict[str, Any] = {
            "k": Slider.steps(length, start=start, most=31)
            if self.points
            else Slider.steps(run, start=start)
        }
        if self.points:
            controls["points"] = Handle("a point", self.points, grows=True)
        alt = f"The fit to {self.names[-1]}, beside its error at each iteration."
        shown.append(self.history(length))
        return animate(shown, controls, readout=self.readout, caption=caption, alt=alt, summary="")

    def readout(self, s: State) -> dict[str, Any]:
        trial, k = self.at(s)
        found = {f"{name} RMSE": run.costs[k] for name, run in trial.errors.items()}
        if isinstance(trial.model, Linear) and trial.cost.size <= 4:
            intercept, *slopes = trial.line(k)
            found["intercept"] = intercept
            found |= {"slopes": slopes} if slopes[1:] else {"slope": slopes[0]}
        steps = trial.run.steps
        return found | ({"step α": steps[max(k - 1, 0)]} if len(steps) else {})

    def history(self, length: int) -> Plot:
        def errors(name: str) -> Value:  # while no point is held out, that path is empty
            return self.of(lambda t: t.errors.get(name) or np.array([np.nan]))

        seen = [run.costs for run in self.first.errors.values()]
        narrow = all(c[0] / 10 < c.min() and c.max() < 3 * c[0] for c in seen)
        scales = {
            "xscale": "symlog" if length > 100 else "count",
            "yscale": "linear" if narrow and not self.points else "log",
        }
        runs = {name: errors(name) for name in self.parts}
        return panels.history(runs, ylabel=f"RMSE of {self.names[-1]}", **scales)

    def fit(self) -> Any:
        if len(self.names) > 3:
            return self.against_observed()
        limits = {"xlim": CANVAS, "ylim": CANVAS} if self.points else {}
        panel: Any = (Plot if len(self.names) == 2 else Scene)(*self.names, **limits)  # type: ignore[arg-type]
        for name in self.parts:
            rows = self.of(lambda t, name=name: t.parts.get(name, []))  # type: ignore[misc]
            size = 3 if self.first.count > 150 else 5.5
            panel.points(rows, size=size, opacity=0.8, label=name, **_LOOKS[name])
        if isinstance(panel, Scene):
            return panel.sheet(self.predict, colour=self.colour)
        panel.curve(self.predict, colour=self.colour, width=2.4)
        if isinstance(model := self.first.model, Network):
            name = "kinks" if model.activation == "relu" else "centres"
            look = {"colour": INK, "marker": "+", "size": 7}
            panel.add(Layer(Mark.POINTS, self.bends, look, moves=True, label=name))
        return panel.handle("points") if self.points else panel

    def bends(self, s: State, backdrop: object) -> Shape:
        trial, k = self.at(s)
        _, inner = trial.model._split(trial.run.weights[k])  # type: ignore[attr-defined]
        z = -inner[:, 0] / inner[:, 1]
        x = trial.mean[0] + trial.scale[0] * z[np.isfinite(z)]
        return Shape(np.column_stack([x, trial.predict(x, k) if len(x) else x]))

    def against_observed(self) -> Plot:
        trial, name = self.first, self.names[-1]
        y = np.concatenate([rows[:, -1] for rows in trial.parts.values()])
        ends, room = [y.min(), y.max()], 0.2 * np.ptp(y) or 1
        plot = Plot(f"observed {name}", f"predicted {name}", ylim=(ends[0] - room, ends[1] + room))
        plot.line(ends, ends, colour=GREY, width=1, label="perfect prediction")
        for part, rows in trial.parts.items():
            last = trial.predict(rows[:, :-1], -1)
            few = rows[drawn_rows(np.column_stack([rows[:, -1], last]), _FEW)]
            label = part + f" ({len(few)} of {len(rows):,})" * (len(few) < len(rows))
            predicted = lambda s, x=few[:, :-1]: self.predict(s, x)  # noqa: E731
            plot.points(few[:, -1], predicted, size=3.5, opacity=0.8, label=label, **_LOOKS[part])
        return plot
