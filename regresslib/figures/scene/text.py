"""Format numbers for a figure, and estimate the width of text."""

from numbers import Integral, Real

import numpy as np

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_WIDTHS = dict.fromkeys(" .,:-/()ijlft", 0.34) | dict.fromkeys("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", 0.43)
_WIDTHS |= dict.fromkeys("−×+%mwMW", 0.85)


def weight_name(index: int) -> str:
    """The name of a weight: w₀, w₁ and so on."""
    return "w" + str(index).translate(_LOWERED)


def text_width(text: str, size: float) -> float:
    """About how wide the text is, in points, in the widest font that a browser is likely to use."""
    return size * sum(_WIDTHS.get(letter, 0.64 if letter < "⺀" else 1) for letter in text)


def power_of_ten(exponent: int) -> str:
    """Write 10⁻⁴, 1 or 10⁴."""
    return {0: "1", 1: "10"}.get(exponent, "10" + str(exponent).translate(_RAISED))


def format_value(value: object, digits: int = 3) -> str:
    """Write a number or a vector to a few significant digits. Text stays as it is.

    >>> [format_value(value) for value in (0.41237, 52277.3, -2.5e-9, [2717, 0.5])]
    ['0.412', '52,277', '−2.5×10⁻⁹', '(2717, 0.5)']
    """
    if isinstance(value, float) and 1e-4 <= abs(value) < 10**digits - 0.5:  # as most are
        return f"{value:.{digits}g}".replace("-", "−")
    if isinstance(value, np.datetime64):
        return str(np.datetime_as_string(value, unit="auto")).replace("T", " ")
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, list | tuple):
        # Among the commas of a vector, 2,717 would read as two numbers.
        items = [(format_value(item, digits), isinstance(item, float | Real)) for item in value]
        return "(" + ", ".join(t.replace(",", "") if number else t for t, number in items) + ")"
    if isinstance(value, bool) or not isinstance(value, float | Real):
        return str(value)
    if isinstance(value, Integral) or 10**digits - 0.5 <= abs(float(value)) < 1e6:
        return f"{round(value):,}".replace("-", "−")
    mantissa, _, exponent = f"{float(value) + 0.0:.{digits}g}".partition("e")
    if exponent:
        power = power_of_ten(int(exponent))
        mantissa = power if mantissa == "1" else f"{mantissa}×{power}"
    return mantissa.replace("-", "−")
