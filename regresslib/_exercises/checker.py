"""Compare a student's answer with the right one. Name the likely mistake, but not the answer."""

import traceback
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np

from .._inputs.cells import floats
from .copying import copied


class Wrong(Exception):
    """An answer is wrong, for the reason given."""


class Unanswered(Exception):
    """An answer is still blank."""


def require(condition: Any, mistake: str) -> None:
    """Name `mistake` unless the condition holds."""
    if not condition:
        raise Wrong(mistake)


def numbers(got: Any, what: str, shape: tuple[int, ...] | None = None) -> Any:
    """An answer as an array of finite numbers, of this shape if one is given."""
    if _blank(got):
        raise Unanswered(f"{what} is still blank")
    try:
        values = floats(got, what)
    except (TypeError, ValueError):
        raise Wrong(f"{what} should be numbers, but is {got!r:.60}.") from None
    if shape == () and values.size == 1:
        values = values.reshape(())
    if shape is not None and values.shape != shape:
        wanted = f"have shape {shape}" if shape else "be one number"
        raise Wrong(f"{what} should {wanted}, but has shape {values.shape}.")
    if not np.isfinite(values).all():
        raise Wrong(f"{what} holds nan or inf.")
    return values


def expect(
    got: Any,
    want: Any,
    what: str,
    slips: Mapping[str, Any] | None = None,
    otherwise: str = "",
    tolerance: float = 5e-3,
) -> None:
    """Compare an answer with the right one, and with the results of known `slips`.

    `tolerance` is relative, entry by entry; by default three significant digits are enough.
    Words and truth values must match exactly, apart from case.
    """
    got = list(got) if isinstance(got, Iterator) else got  # it is read more than once
    want = bool(want) if isinstance(want, np.bool_) else want
    if _blank(got):
        raise Unanswered(f"{what} is still blank")
    known = dict(slips or {})
    if not isinstance(want, str | bool):
        want = np.asarray(want, dtype=float)
        known["It is half the right size. Look for a lost factor of 2."] = want / 2
        known["It is twice the right size. Look for an extra factor of 2."] = want * 2
        known["Its sign is reversed."] = -want
    if _matches(got, want, tolerance):
        return
    for mistake, result in known.items():
        if _matches(got, result, tolerance):
            raise Wrong(f"{what} is not right. {mistake}")
    if isinstance(want, np.ndarray):
        numbers(got, what, want.shape)
        if _matches(got, want, 10 * tolerance) and tolerance >= 1e-3:
            raise Wrong(f"{what} is close, but not right. Have you rounded too soon? {otherwise}")
    elif isinstance(want, bool):
        require(str(got).casefold() in ("true", "false"), f"{what} should be True or False.")
    else:
        require(isinstance(got, str), f"{what} should be one of the choices, in quotes.")
    raise Wrong(f"{what} is not right. {otherwise}")


def judge(test: Callable[..., None], answers: Mapping[str, Any]) -> tuple[str, str]:
    """Run a check. Return "passed", "wrong" or "unanswered", and what to tell the student."""
    guarded = {key: _guarded(key, a) if callable(a) else a for key, a in answers.items()}
    verdict = "passed", ""
    try:
        with np.errstate(all="ignore"):
            test(**guarded)
    except Unanswered as blank:
        return "unanswered", f"{blank}."
    except Wrong as mistake:
        return "wrong", str(mistake).strip()
    except Exception as error:  # an answer of a kind that the check did not foresee
        verdict = "wrong", f"An answer is not of the kind that the cell asks for ({error})."
    blanks = [key for key, answer in answers.items() if _blank(answer)]
    return ("unanswered", f"{blanks[0]} is still blank.") if blanks else verdict


def _blank(answer: Any) -> bool:
    return _holds(answer, ...) or _holds(answer, None)


def _holds(answer: Any, blank: object) -> bool:
    if isinstance(answer, np.ndarray) and answer.dtype == object:
        answer = answer.tolist()
    if isinstance(answer, Mapping):
        answer = list(answer.values())
    if isinstance(answer, list | tuple | set):
        return any(_holds(entry, blank) for entry in answer)
    return answer is blank


def _matches(got: Any, want: Any, tolerance: float) -> bool:
    if isinstance(want, str | bool):
        return str(got).strip().casefold() == str(want).casefold()
    try:
        values = numbers(got, "", np.shape(want))
    except Wrong:
        return False
    sizes = np.abs(np.asarray(want, dtype=float))
    # An entry that should be zero is allowed the rounding error of the others.
    room = tolerance * sizes + (1e-6 * tolerance + 1e-13) * (sizes.max(initial=0) or 1)
    return bool((np.abs(values - want) <= room).all())


def _guarded(name: str, function: Callable[..., Any]) -> Any:
    """Wrap a student's function, so that it gets copies of its arguments and errors take a line."""
    if not hasattr(function, "__code__") and not isinstance(function, partial):
        return function  # a model or a cost, whose methods a check may need

    def call(*given: Any, **named: Any) -> Any:
        # A generator is shared, or else every call would draw the same numbers.
        shared = {id(a): a for a in (*given, *named.values()) if isinstance(a, np.random.Generator)}
        given, named = copied((given, named), shared)
        try:
            result = function(*given, **named)
        except (Wrong, Unanswered):
            raise
        except Exception as error:
            if _met_a_blank(error):
                raise Unanswered(f"{name} still has a blank") from None
            line = traceback.extract_tb(error.__traceback__)[1:2]
            where = f", at `{line[0].line}`" if line and line[0].line else ""
            raise Wrong(f"{name} raised {type(error).__name__}{where}: {error}") from None
        if result is None or result is ...:
            raise Unanswered(f"{name} returns nothing yet")
        if _holds(result, ...):
            raise Unanswered(f"{name} still has a blank")
        return result

    return call


def _met_a_blank(error: Exception) -> bool:
    """Whether a `...` is among the failed function's variables, or is named by its error."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)][1:2]
    if any(value is ... for frame in frames for value in frame.f_locals.values()):
        return True
    # numpy's advice on a bad index mentions an ellipsis, whatever the index was.
    return not isinstance(error, IndexError) and "ellipsis" in str(error).casefold()
