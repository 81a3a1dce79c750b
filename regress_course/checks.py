"""The `expect` that the assignments' checks call.

A source notebook imports it. Students lack this package, so `release` replaces that import with
the function's text. Any edit to that text changes every handout, private ones included.
"""

# It is written as a handout's cell is: in 80 columns, and without annotations.
# mypy: allow-untyped-defs
# fmt: off

import numpy as np


def expect(got, want, what, slips=None, hint="", tolerance=1e-6):
    """Compare a result with the right one, and with those of known slips."""
    assert got is not None, f"{what} is None. Is an answer or a return missing?"
    got, want = np.asarray(got, dtype=float), np.asarray(want, dtype=float)
    shapes = f"{what} has shape {got.shape}, and should have {want.shape}."
    assert got.shape == want.shape, f"{shapes} {hint}"
    assert np.isfinite(got).all(), f"{what} holds nan or inf. {hint}"
    room = tolerance * (np.abs(want).max() or 1)
    if np.abs(got - want).max() <= room:
        return
    slips = {
        **(slips or {}),
        "It is exactly half the right one.": want / 2,
        "It is exactly twice the right one.": want * 2,
        "Its sign is reversed.": -want,
    }
    causes = [why for why in slips if np.abs(got - slips[why]).max() <= room]
    values = f"It is {got.round(6).tolist()}, not {want.round(6).tolist()}."
    fallback = f"{values} {hint}" if got.size < 10 else hint
    raise AssertionError(
        f"{what} is wrong. {causes[0] if causes else fallback}"
    )
