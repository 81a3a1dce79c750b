"""Copy variables, so that running a solution or a student's function cannot change them."""

import copy
from types import FunctionType
from typing import Any

import numpy as np

from ..datasets import Dataset
from ..results import Fit, Run


def copied(value: Any, copies: dict[int, Any]) -> Any:
    """A copy of the data in a value, however deep. `copies` holds the copies so far, by id.

    Anything that is not data, such as a module or a figure, is shared.
    """
    if id(value) in copies:
        return copies[id(value)]
    if type(value) is tuple:
        return tuple(copied(entry, copies) for entry in value)
    if isinstance(value, np.random.Generator):
        return copies.setdefault(id(value), copy.deepcopy(value))
    if not isinstance(value, np.ndarray | list | dict | set | Dataset | Fit | Run):
        return value
    new: Any = copy.copy(value)
    copies[id(value)] = new
    if isinstance(value, list):
        new[:] = [copied(entry, copies) for entry in value]
    elif isinstance(value, dict):
        for key, entry in value.items():
            new[key] = copied(entry, copies)
    elif hasattr(value, "__dict__"):  # such as a fit's weights, or the names that an array carries
        vars(new).update(copied(vars(value), copies))
    return new


def with_own_functions(names: dict[str, Any], original: dict[str, Any]) -> dict[str, Any]:
    """Make the notebook's functions use `names`, a copy of its variables, as their globals."""
    for name, f in names.items():
        if isinstance(f, FunctionType) and f.__globals__ is original:
            names[name] = FunctionType(f.__code__, names, f.__name__, f.__defaults__, f.__closure__)
            names[name].__kwdefaults__ = f.__kwdefaults__
            vars(names[name]).update(vars(f))
    return names
