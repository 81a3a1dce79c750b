"""One run of the playground: hold some rows out, train on the rest, and measure both."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import optimisers
from .._inputs import Array, plural
from ..conditioning import standardise
from ..cost import LeastSquares
from ..figures.scene.text import format_value
from ..models import Linear, Model, Polynomial
from ..network import Network
from ..results import Run
from .controls import BY_HAND, MODELS, OPTIMISERS, RULES

MOST_WEIGHTS = 500
# A network evaluates every row at every step. Other models compute their features just once.
MOST_NETWORK_ROWS, MOST_FEATURES = 2500, 5_000_000

# Each optimiser, with as many iterations as it can run in a fraction of a second.
_OPTIMISERS: list[tuple[Callable[..., Run], int]] = [
    (optimisers.gradient_descent, 2000),
    (optimisers.coordinate_descent, 500),
    (optimisers.newton, 30),
    (optimisers.levenberg_marquardt, 60),
]


def held_out(count: int, per_cent: int, seed: int) -> NDArray[np.bool_]:
    """Which rows to hold out: that share of every 20, at random. A new row changes no other."""
    places = np.random.default_rng(seed).random((count // 20 + 1, 20)).argsort(axis=1)
    held = places.ravel()[:count] < per_cent / 5
    return held & ~held.all()  # something must be left to train on


class Trial:
    """A run on `rows`, whose last column is y. `parts` and `errors` are in the data's own units."""

    def __init__(self, rows: Array, choice: Mapping[str, Any]) -> None:
        size, N = choice["size"], rows.shape[1] - 1
        models: list[Model] = [Linear(), Polynomial(size), Network(size), Network(size, "tanh")]
        self.choice, self.count = choice, len(rows)
        self.model = model = models[MODELS.index(choice["model"])]
        if (weights := model.size(N)) > MOST_WEIGHTS:
            raise ValueError(
                f"{model!r} has {weights:,} weights here; the limit is {MOST_WEIGHTS}."
            )

        held = held_out(len(rows), choice["held_out"], choice["split"])
        most = MOST_FEATURES // weights if model.linear else MOST_NETWORK_ROWS
        if len(rows) > most:
            sample = np.random.default_rng(0).choice(len(rows), most, replace=False)
            rows, held = rows[sample], held[sample]
        self.parts = {"training": rows[~held]} | ({"held-out": rows[held]} if held.any() else {})
        self.mean, self.scale = np.zeros(N + 1), np.ones(N + 1)
        if choice["standardise"]:
            _, self.mean, self.scale = standardise(self.parts["training"])

        scaled = {name: (part - self.mean) / self.scale for name, part in self.parts.items()}
        costs = {name: LeastSquares(model, z[:, :-1], z[:, -1]) for name, z in scaled.items()}
        self.cost = costs["training"]
        self.run = self._train()
        self.errors = {name: self._errors(cost) for name, cost in costs.items()}

    def _train(self) -> Run:
        choice, step = self.choice, self.choice["step"]
        optimiser, self.most_iterations = _OPTIMISERS[OPTIMISERS.index(choice["optimiser"])]
        options: dict[str, Any] = {"start": self.model.start(self.cost.x, choice["seed"])}
        if optimiser is optimisers.gradient_descent:
            rules = [None, step, optimisers.Diminishing(step), optimisers.Backtracking(step)]
            options |= {"step": rules[RULES.index(choice["rule"])], "momentum": choice["momentum"]}
        # The fit must keep up with the pointer, and a network's steps are slow on many rows.
        if choice["data"] == BY_HAND or (not self.model.linear and len(self.cost.y) > 300):
            self.most_iterations = min(self.most_iterations, 300)
        return optimiser(self.cost, iterations=self.most_iterations, **options)

    def _errors(self, cost: LeastSquares) -> Run:
        """The run, with the root mean squared error on one part in place of its costs."""
        with np.errstate(all="ignore"):
            squares = (
                self.run.costs
                if cost is self.cost
                else [*map(cost._shortcut.value, self.run.weights)]
            )
            return replace(self.run, costs=self.scale[-1] * np.sqrt(squares))

    def predict(self, x: Array, k: int) -> Array:
        """The predictions after k iterations, with x and the result in the data's own units."""
        z = (x.reshape(len(x), -1) - self.mean[:-1]) / self.scale[:-1]
        return np.asarray(self.mean[-1] + self.scale[-1] * self.model(z, self.run.weights[k]))

    def line(self, k: int) -> Array:
        """The intercept and the slopes of a line or plane, in the data's own units."""
        slopes = self.run.weights[k, 1:] * self.scale[-1] / self.scale[:-1]
        return np.append(self.predict(np.zeros((1, len(slopes))), k), slopes)

    def caption(self) -> str:
        """What was trained on what, and how it ended."""
        trained, used = len(self.cost.y), sum(map(len, self.parts.values()))
        cost = "standardised cost" if self.choice["standardise"] else "cost"
        ending = self.run.message.replace(": cost", f": {cost}").replace("->", "→")
        said = [f"{self.model!r} by {self.choice['optimiser']}: {ending}."]
        if self.model.linear and (L := self.cost.lipschitz()):
            said.append(f"Here 1/L = {format_value(1 / L)}.")
        if used < self.count:
            said.append(f"To stay quick, it uses a random {used:,} of the {self.count:,} rows.")
        kept = f"{used - trained:,}" if used > trained else "none"
        return " ".join([*said, f"Trained on {plural(trained, 'point')}, with {kept} held out."])
