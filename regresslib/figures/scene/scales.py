"""One axis: how it spaces its values, and which of them it labels."""

import datetime
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._inputs import Array
from .text import format_value, power_of_ten

Limits = tuple[Any, Any]
Ticks = Mapping[Any, str] | Sequence[Any]

SCALES = ("linear", "log", "count", "symlog")
_DAY, _EPOCH = np.timedelta64(1, "D"), np.datetime64("1970-01-01")
_CALENDAR: dict[Any, list[int]] = {
    "s": [1, 5, 15, 30],
    "m": [1, 5, 15, 30],
    "h": [1, 3, 6, 12],
    "D": [1, 2, 7, 14],
    "M": [1, 2, 3, 6],
    "Y": [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000],
}


def coordinates(given: Any) -> tuple[Array, bool]:
    """Values for one axis as floats, and whether they were dates, which count days from 1970."""
    try:
        values = np.ma.filled(given.astype(float), np.nan) if np.ma.isMA(given) else given
        values = np.asarray(values)
        if values.dtype == object and isinstance(values.flat[0], datetime.date | np.datetime64):
            # A clock time is drawn as it reads in its own time zone.
            naive = [t.replace(tzinfo=None) if hasattr(t, "tzinfo") else t for t in values.flat]
            values = np.array(naive, dtype="datetime64[us]").reshape(values.shape)
        if values.dtype.kind == "M":
            return np.asarray((values - _EPOCH) / _DAY), True
        if values.dtype.kind in "biufO":
            return values.astype(float), False
    except (TypeError, ValueError, IndexError):
        pass
    raise ValueError(
        f"Positions must be numbers or dates, in rows of equal length, not {given!r:.70}. "
        "Draw categories at 0, 1, 2, ... and name them with xticks; divide durations by a unit."
    )


def as_dates(days: Any) -> Any:
    """The dates that `coordinates` made these numbers from."""
    return _EPOCH + np.rint(np.asarray(days) * 86_400_000).astype("timedelta64[ms]")


@dataclass(frozen=True)
class Axis:
    """One axis. `scale` is "linear", "log", "count" (whole numbers) or "symlog" (log, with 0)."""

    label: str = ""
    limits: tuple[float, float] = (math.nan, math.nan)  # NaN leaves that end to the marks
    scale: str = "linear"
    ticks: Mapping[float, str | None] | None = None
    dates: bool = False

    @classmethod
    def given(cls, label: Any, limits: Any, scale: str = "linear", ticks: Any = None) -> "Axis":
        """An axis from a panel's arguments."""
        if scale not in SCALES:
            raise ValueError(f"scale is {scale!r}; choose linear, log, count or symlog.")
        pair = [None, None] if limits is None else list(limits) if np.ndim(limits) == 1 else []
        ends = [(math.nan, False) if end is None else coordinates(end) for end in pair]
        low, high = (float(end) for end, _ in ends) if len(ends) == 2 else (0, 0)
        if low == high or math.isinf(low) or math.isinf(high) or (scale == "log" and low <= 0):
            above = ", above zero" if scale == "log" else ""
            raise ValueError(
                f"The limits of {label!r} must be two different numbers{above}, not {limits!r}."
            )
        if ticks is not None:
            texts = map(str, ticks.values()) if isinstance(ticks, Mapping) else [None] * len(ticks)
            ticks = dict(zip(coordinates(list(ticks))[0].tolist(), texts, strict=True))
        return cls(str(label), (low, high), scale, ticks, any(dated for _, dated in ends))

    def forward(self, values: Array) -> Array:
        """Values, spaced as the axis spaces them. On a log scale, 0 is a long way down."""
        if self.scale == "log":
            return np.where(values <= 0, -1000, np.log10(np.maximum(values, 5e-324)))
        if self.scale == "symlog":
            size = np.abs(values)
            return np.copysign(np.minimum(size, 1) / 3 + np.log10(np.maximum(size, 1)), values)
        return values

    def inverse(self, spaced: Array) -> Array:
        """Undo `forward`."""
        if self.scale == "log":
            return np.asarray(10.0**spaced)
        if self.scale == "symlog":
            size = np.abs(spaced)
            return np.copysign(np.where(size < 1 / 3, 3 * size, 10 ** (size - 1 / 3)), spaced)
        return spaced

    def labelled(self, limits: Array, most: int, short: float = 1e6) -> dict[float, str]:
        """The ticks and their text, with at most `most` gaps. From `short` up, 2e6 is 2M."""
        low, high = sorted(limits.tolist())
        if self.ticks is not None:
            values = list(self.ticks)
        elif self.dates:
            values = _calendar(low, high, most)
        elif self.scale == "symlog":
            powers = _powers(1, max(-low, high, 10), most + 2, (1,))
            values = [*(-p for p in powers[::-1]), 0, *powers]
        elif self.scale == "log" and (decades := math.log10(high) - math.log10(low)) > 1:
            within = (1, 2, 5) if decades < 1.8 else (1, 3) if decades < 2.8 else (1,)
            values = _powers(low, high, most, within if most > 3 else (1,))
        else:
            values = _evenly(low, high, most, self.scale == "count")
        first, last, *places = self.forward(np.array([low, high, *values])).tolist()
        slack = 1e-9 * (last - first)
        values = [
            v for v, at in zip(values, places, strict=True) if first - slack <= at <= last + slack
        ]
        own = self.ticks or {}
        texts = [text.replace("-", "−") for text in self._texts(values, low, high, short)]
        if self.dates:
            texts = _date_texts(as_dates(values))
        return {
            v: text if own.get(v) is None else str(own[v])
            for v, text in zip(values, texts, strict=True)
        }

    def _texts(self, values: list[float], low: float, high: float, short: float) -> list[str]:
        if self.scale == "log" and (low < 2e-4 or high > 5e4) and high > 1000 * low:
            return list(map(_power_text, values))
        if "log" in self.scale and (self.scale == "symlog" or high > 1.1 * low):
            return [format_value(value, 4) for value in values]
        size, room = max(-low, high), 1e-4 * (high - low)
        if short <= size < min(1e9, 100 * (high - low)):
            return [
                f"{v / 1e6:g}M" if abs(v) >= 1e6 else f"{v / 1e3:g}k" * bool(v) or "0"
                for v in values
            ]
        # Use enough decimals to give each tick's true place, or a power of ten if shorter.
        places = -math.floor(math.log10(size))
        while any(abs(round(v, places) - v) > room for v in values):
            places += 1
        plain = [f"{round(v, places) + 0:.{max(places, 0)}f}" for v in values]
        if not 1e-4 <= size < 1e6:
            digits = max(math.floor(math.log10(size)) + places + 1, 1)
            powered = [format_value(float(round(v, places)), digits) for v in values]
            return min(plain, powered, key=lambda texts: max(map(len, texts), default=0))
        return plain


def _evenly(low: float, high: float, most: int, whole: bool) -> list[float]:
    """Multiples of 1, 2 or 5 times a power of ten: as close as `most` allows, and two at least."""
    power = 10.0 ** math.floor(math.log10((high - low) / most))
    steps = [factor * power for factor in (10, 5, 2, 1, 0.5, 0.2)]
    if whole and math.floor(high) > math.ceil(low):
        steps = [step for step in steps if step >= 1] or [1]
    ticks: list[float] = []
    for step in steps:
        if len(ticks) > 1 and step < (high - low) / most * (1 - 1e-9):
            break
        multiples = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        ticks = [k * step for k in multiples]
    return ticks


def _powers(low: float, high: float, most: int, within: tuple[int, ...]) -> list[float]:
    first, last = math.ceil(math.log10(low) - 1e-9), math.floor(math.log10(high) + 1e-9)
    stride = (last - first) // (most + 1) + 1
    exponents = [k for k in range(first - 1, last + 1) if k % stride == 0 and 10.0**k * 10 > low]
    return [factor * 10.0**k for k in exponents for factor in within]


def _power_text(value: float) -> str:
    exponent = round(math.log10(value))
    return power_of_ten(exponent) if math.isclose(value, 10.0**exponent) else format_value(value, 4)


def _calendar(low: float, high: float, most: int) -> list[float]:
    for unit, strides in _CALENDAR.items():
        first, last = as_dates([low, high]).astype(f"datetime64[{unit}]").astype(int).tolist()
        for stride in strides:
            if last - first <= most * stride:
                first -= (first + 1970 * (unit == "Y")) % stride
                dates = np.arange(first, last + 1, stride).astype(f"datetime64[{unit}]")
                return list(coordinates(dates)[0].tolist())
    return []


def _date_texts(dates: Any) -> list[str]:
    """Each in the coarsest unit that suits them all. Among clock times, midnight shows the day."""
    units: Any = [u for u in "YMDm" if (dates.astype(f"datetime64[{u}]") == dates).all()] or ["s"]
    texts = [str(text).partition("T") for text in np.datetime_as_string(dates, unit=units[0])]
    return [time if time.strip("0:") else day for day, _, time in texts]
