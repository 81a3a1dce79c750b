"""A slider: a name and the values it stops at."""

from collections.abc import Collection, Mapping
from typing import Any, Self

import numpy as np

from .._inputs import whole
from .scene.runs import named_runs
from .scene.text import format_value
from .scene.thinning import frame_steps

MOST_FRAMES = 10_000
_PLAIN = np.integer | np.floating | np.bool_ | np.str_  # but not a date, which would become an int


def check_frames(count: int) -> None:
    """Refuse a figure that would be too slow to draw and too heavy to load."""
    if count > MOST_FRAMES:
        raise ValueError(
            f"This figure would have {count:,} frames, and the limit is {MOST_FRAMES:,}. "
            "Give the sliders fewer values; Slider.steps thins a long run."
        )


def _is_run(given: Any) -> bool:
    return hasattr(given, "weights") or isinstance(given, Collection)


class Slider:
    """A named choice among `values`, which are numbers or words.

    The figure opens on the value nearest `start`, by default the middle one. `marks` maps
    text to the values that matter; each gets a tick, and the slider stops exactly on it.

    >>> Slider("step α", [0.1, 0.4, 0.7], marks={"1/L": 0.4123}).texts
    ['0.1', '0.412', '0.7']
    """

    def __init__(
        self,
        label: str,
        values: Collection[Any],
        start: Any = None,
        marks: Mapping[str, Any] | None = None,
    ) -> None:
        if isinstance(values, str) or not isinstance(values, Collection):
            raise TypeError(
                f"The slider {label!r} needs a list of values, such as range(10), not {values!r}."
            )
        check_frames(len(values))
        if len(values) == 0:
            raise ValueError(f"The slider {label!r} has no values.")
        self.label = str(label)
        self.values: list[Any] = [v.item() if isinstance(v, _PLAIN) else v for v in values]
        if any(isinstance(v, float) and np.isnan(v) for v in self.values):
            raise ValueError(f"The slider {label!r} has nan among its values.")
        marks = marks or {}
        for value in marks.values():
            self._stop_at(value, keep=marks.values())
        self.marks = {text: self.values.index(value) for text, value in marks.items()}
        self.start = len(self.values) // 2 if start is None else self.nearest(start)
        self.texts = self._texts()

    @classmethod
    def steps(cls, *runs: Any, start: int | None = None, most: int = 101) -> Self:
        """The iterations of some runs, or of a count, thinned to at most `most` stops.

        >>> Slider.steps(3).values
        [0, 1, 2, 3]
        """
        check_frames(most)
        runs = tuple(run for given in runs for run in named_runs(given).values())
        histories = [run.costs for run in runs if hasattr(run, "costs")]
        lengths = [len(getattr(r, "weights", r)) - 1 if _is_run(r) else r for r in runs]
        total = max(whole(length, "The count of iterations", 0) for length in lengths or [None])
        steps = frame_steps(total, histories, most)
        opening = steps[(len(steps) + 3) // 5] if start is None else start
        return cls("iteration k", steps, start=opening)

    @property
    def interval(self) -> int:
        """Milliseconds between frames, so that a play-through takes about seven seconds."""
        return int(np.clip(7000 / len(self.values), 50, 900))

    @property
    def numbers(self) -> list[float] | None:
        """For a link to a value between stops: the values, if their texts do not spell them."""
        if all(text.isdecimal() for text in self.texts):
            return None
        finite = all(isinstance(v, int | float) and np.isfinite(float(v)) for v in self.values)
        return [float(f"{value:.6g}") for value in self.values] if finite else None

    def nearest(self, value: Any) -> int:
        """The index of the stop nearest to a value."""
        try:
            if value in self.values:
                return self.values.index(value)
            return int(np.abs(np.subtract(self.values, np.reshape(value, ()))).argmin())
        except (TypeError, ValueError):
            raise ValueError(f"{value!r} is not a value of the slider {self.label!r}.") from None

    def _stop_at(self, value: Any, keep: Collection[Any]) -> None:
        """Move the nearest stop onto `value`, or add a stop if that one must stay."""
        index = self.nearest(value)
        if self.values[index] == value:
            return
        if self.values[index] in keep or index in (0, len(self.values) - 1):
            self.values = sorted([*self.values, value], reverse=self.values[0] > self.values[-1])
        else:
            self.values[index] = value

    def _texts(self) -> list[str]:
        """The values in the fewest digits, from three up, that tell them apart."""
        # A grid through zero often misses it by a rounding error.
        floats = [abs(v) for v in self.values if isinstance(v, float)]
        signs = {np.sign(v) for v in self.values if isinstance(v, float)}
        noise = 1e-14 * max(floats) if {-1, 1} <= signs else 0
        shown = [0 if isinstance(v, float) and abs(v) < noise else v for v in self.values]
        for digits in range(3, 18):
            texts = [format_value(value, digits) for value in shown]
            if len(set(texts)) == len(texts):
                return texts
        raise ValueError(f"The slider {self.label!r} has the same value twice.")
