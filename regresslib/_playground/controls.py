"""The playground's controls, described once for both the book and a notebook."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, Literal

from .. import datasets

GIVEN, BY_HAND, LOADED = "from the cell", "points by hand", "your own table"
TABLES = (GIVEN, *(name for name in datasets.NAMES if name != "anscombe"), LOADED)
NETWORKS = ("ReLU network", "tanh network")
MODELS = ("line or plane", "polynomial", *NETWORKS)
OPTIMISERS = ("gradient descent", "coordinate descent", "Newton", "Levenberg-Marquardt")
RULES = ("automatic", "fixed", "diminishing", "backtracking")


@dataclass(frozen=True)
class Control:
    """A setting. It matters only while the controls that it `needs` have one of those values.

    A slider's `options` are its stops, and a number's are its two ends. A whole `value` allows
    only whole numbers, and on a slider only its stops. "many" takes a list of options.
    """

    label: str
    group: str
    kind: Literal["one", "many", "slider", "number", "switch"]
    value: Any
    options: Sequence[Any] = ()
    needs: Mapping[str, Sequence[Any]] = field(default_factory=dict)

    def checked(self, value: Any) -> Any:
        """The value, if this control can take it."""
        if self.kind == "switch":
            fits, wanted = value in (True, False), "true or false"
        elif self.kind in ("one", "many"):
            chosen = value if self.kind == "many" and isinstance(value, list | tuple) else [value]
            fits = all(isinstance(one, str) and one in self.options for one in chosen)
            wanted = "among " + ", ".join(self.options)
            value = [one for one in self.options if one in chosen] if self.kind == "many" else value
        else:
            low, high, whole = self.options[0], self.options[-1], isinstance(self.value, int)
            number = float(value) if isinstance(value, Real) else float("nan")
            fits = low <= number <= high and not (whole and number % 1)
            wanted = f"a {'whole ' * whole}number from {low:g} to {high:g}"
            if fits and whole and self.kind == "slider":
                fits, wanted = number in self.options, f"a multiple of {self.options[1] - low}"
            value = type(self.value)(number) if fits else value
        if not fits:
            raise ValueError(f"{self.label} must be {wanted}, but is {value!r:.60}.")
        return value


_STEPS = [float(f"{10 ** (power / 20):.2g}") for power in range(-120, 21)]
_MOMENTA = [hundredths / 100 for hundredths in range(100)]
_IN_TABLE, _IN_FILE = {"data": TABLES}, {"data": [LOADED]}
_DESCENDING = {"optimiser": OPTIMISERS[:1]}

# The options of `inputs` and `output` are the columns of the chosen data.
CONTROLS = {
    "data": Control("data", "Data", "one", GIVEN, (GIVEN, BY_HAND, LOADED, *TABLES[1:-1])),
    "held_out": Control("held out (%)", "Data", "slider", 20, list(range(0, 51, 5))),
    "split": Control("seed of the split", "Data", "number", 0, (0, 9999)),
    "output": Control("output y", "Columns", "one", None, needs=_IN_TABLE),
    "inputs": Control("inputs x", "Columns", "many", [], needs=_IN_TABLE),
    "decimal": Control(
        "decimal mark", "Table", "one", "automatic", ("automatic", "point", "comma"), _IN_FILE
    ),
    "first_row": Control(
        "first row", "Table", "one", "automatic", ("automatic", "names"), _IN_FILE
    ),
    "model": Control("model", "Model", "one", NETWORKS[0], MODELS),
    "size": Control(
        "degree or units", "Model", "slider", 8, list(range(1, 21)), {"model": MODELS[1:]}
    ),
    "seed": Control("seed of the start", "Model", "number", 0, (0, 9999), {"model": NETWORKS}),
    "standardise": Control("standardise", "Model", "switch", True),
    "optimiser": Control("optimiser", "Training", "one", OPTIMISERS[0], OPTIMISERS),
    "rule": Control("step rule", "Training", "one", RULES[0], RULES, _DESCENDING),
    "step": Control("step α", "Training", "slider", 0.1, _STEPS, _DESCENDING | {"rule": RULES[1:]}),
    "momentum": Control("momentum", "Training", "slider", 0.0, _MOMENTA, _DESCENDING),
}
