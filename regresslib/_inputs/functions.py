"""Check the code that a user supplies: a cost, a feature, or a model of their own."""

import builtins
import contextlib
import copy
from collections.abc import Callable
from types import CellType, CodeType, FunctionType
from typing import Any, TypeVar

import numpy as np

from .cells import Array, floats
from .tables import read

Kind = TypeVar("Kind", bound=type)


def returned(values: Any, shape: tuple[int, ...], name: str) -> Array:
    """Check the shape of what a user's function returned, since numpy would broadcast a bad one."""
    if values is None:
        raise TypeError(f"{name} returned None. Is its return statement missing?")
    array = np.array(values) if isinstance(values, float) else floats(values, f"{name}'s result")
    if array.squeeze().shape != tuple(length for length in shape if length != 1):
        wanted = f"an array of shape {shape}" if shape else "one number, such as a sum or a mean"
        raise ValueError(f"{name} must return {wanted}, but returned shape {array.shape}.")
    return array.reshape(shape)


def feature(f: Callable[[Any], Any], x: Array, name: str) -> Array:
    """Apply one of a `Basis`'s functions to a copy of x, and check what comes back."""
    try:
        with np.errstate(all="ignore"):
            result = f(x[:, 0].copy() if x.shape[1] == 1 else x.copy())
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise ValueError(
            f"The Basis function {name} failed: {error}. It gets all the points at once, as a "
            "numpy array. So write np.sin and np.maximum, not math.sin and max, and np.where, not "
            "if. Pick an input by its place, as in x[:, 0], and not by its name."
        ) from error
    values = floats(result, f"{name}(x)")
    if values.shape not in [(len(x),), (len(x), 1)]:
        raise ValueError(
            f"The Basis function {name} must return one value for each of the {len(x)} points, "
            f"but returned shape {values.shape}. With several inputs, the first is x[:, 0]."
        )
    values = values.ravel()
    if not np.isfinite(values).all():
        p = int(np.argmin(np.isfinite(values)))
        raise ValueError(
            f"The Basis function {name} gives {values[p]} at row {p}, where x is {x[p].squeeze()}."
        )
    return values


def feature_matrix(model: Any, x: Array) -> Array:
    """A model's features at a copy of x, provided that they are what the model says they are."""
    name, shape = f"{type(model).__name__}.features", (len(x), model.size(x.shape[1]))
    F = returned(read(model.features(x.copy()), f"{name}(x)").values, shape, name)
    if model.intercept and (F[:, 0] != 1).any():
        raise ValueError(
            f"The first column of {name} must be the intercept's ones. "
            "For a model with none, set intercept=False."
        )
    return F


def freeze(f: Any, done: dict[int, Any] | None = None) -> Any:
    """A copy of a function that keeps the present values of the variables that it uses.

    Python looks a variable up when the function is called. So without this, every
    `lambda x: x - k` made in a loop would end up with the last k.
    """
    if type(f) is not FunctionType:
        return f
    outermost, done = done is None, {} if done is None else done
    if id(f) not in done:
        names, cells = {"__builtins__": builtins}, [CellType() for _ in f.__closure__ or ()]
        frozen = done[id(f)] = FunctionType(
            f.__code__, names, f.__name__, f.__defaults__, tuple(cells)
        )
        frozen.__kwdefaults__ = f.__kwdefaults__

        def kept(value: Any) -> Any:
            if getattr(value, "__globals__", None) is f.__globals__:
                return freeze(value, done)
            return copy.copy(value) if isinstance(value, np.ndarray | list | dict) else value

        names.update({n: kept(f.__globals__[n]) for n in _names(f.__code__) if n in f.__globals__})
        for cell, original in zip(cells, f.__closure__ or (), strict=True):
            with contextlib.suppress(ValueError):  # it has no value yet
                cell.cell_contents = kept(original.cell_contents)
    return _Frozen(f, done[id(f)]) if outermost else done[id(f)]


def _names(code: CodeType) -> set[str]:
    inner = (_names(part) for part in code.co_consts if isinstance(part, CodeType))
    return {"__name__", *code.co_names}.union(*inner)


class _Frozen:
    """A frozen function, which is saved as its original, since pickle finds functions by name."""

    def __init__(self, original: Any, frozen: Any) -> None:
        self.original, self.frozen, self.__name__ = original, frozen, original.__name__

    def __call__(self, x: Any) -> Any:
        return self.frozen(x)

    def __reduce__(self) -> Any:
        return freeze, (self.original,)


class _SetOnce:
    def __init__(self, name: str) -> None:
        self.name = name

    def __set__(self, result: Any, value: Any) -> None:
        if self.name in result.__dict__:
            kind = type(result).__name__
            raise AttributeError(f"The {self.name} of a {kind} cannot be changed. Make a new one.")
        result.__dict__[self.name] = value


def set_once(names: str) -> Callable[[Kind], Kind]:
    """Let these attributes of a class be set only once, since a later change would be ignored."""

    def decorate(kind: Kind) -> Kind:
        for name in names.split():
            setattr(kind, name, _SetOnce(name))
        return kind

    return decorate


def reset_inherited(subclass: type, base: type, formula: str, derived: str) -> None:
    """Stop a subclass that overrides the method `formula` from inheriting what suited the old one.

    Each attribute in `derived` that comes from further up the class hierarchy than `formula` does
    is reset to the general version in `base`.
    """

    def depth(name: str) -> int:
        return next(k for k, kind in enumerate(subclass.__mro__) if name in vars(kind))

    for name in derived.split():
        if depth(name) > depth(formula):
            setattr(subclass, name, getattr(base, name))
