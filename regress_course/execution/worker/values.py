"""Converting values to and from JSON, safely even if a student's code wrote that JSON.

Unpacking makes only numbers, strings, arrays, containers and stand-ins for functions. So a check
never meets an object that equals everything, or that changes when it is looked at twice.
"""

import builtins
import functools
import inspect
import numbers
import re
from base64 import b64decode, b64encode
from collections import abc
from collections.abc import Callable
from decimal import Decimal
from itertools import islice
from typing import Any

import numpy as np

from . import MESSAGE_BYTES

FROZEN = {"tuple": tuple, "frozenset": frozenset, "iterator": iter}
MUTABLE = {"list": list, "set": set, "dict": dict}
PLAIN = (type(None), bool, str, int, float, complex, bytes, range, np.ndarray)
PLAIN_DTYPE = re.compile(r"[<>|][biufcmMSU]\d{1,6}(\[\w+\])?")  # none of these holds a pointer
_ListIterator: type = type(iter([]))


class CannotCross(TypeError):
    """A value is more than data or a function, or is too large."""


class Functions:
    """The functions that one process has lent to the other, and those that it has borrowed."""

    def __init__(self, call: Callable[[int, Any, Any], Any]) -> None:
        self.call = call
        self.lent: list[Any] = []
        self.borrowed: dict[Any, int] = {}

    def borrow(self, number: int) -> Callable[..., Any]:
        def function(*args: Any, **kwargs: Any) -> Any:
            return self.call(number, args, kwargs)

        self.borrowed[function] = number
        return function


class Parcel:
    """The values of one call and its reply.

    Both ends number the mutable ones alike. So an array that is passed twice, or returned, is
    still one array, and the reply can say how each was changed.
    """

    def __init__(self, functions: Functions, simplify: bool) -> None:
        self.functions, self.simplify = functions, simplify
        self.mutables: list[Any] = []
        self.numbers: dict[int, int] = {}

    def pack(self, value: Any) -> Any:
        if not _is_plain(value) and (self.simplify or _has_names(value)):
            value = _simplified(value)
        if id(value) in self.numbers:
            return ["again", self.numbers[id(value)]]
        kind = type(value)
        if value is None or kind in (bool, str, float):
            return value
        if kind is int:
            return ["int", hex(value)]
        if kind is complex:
            return ["complex", value.real, value.imag]
        if kind is bytes:
            return ["bytes", b64encode(value).decode()]
        if kind is range:
            return ["range", value.start, value.stop, value.step]
        if isinstance(value, np.generic):
            return ["scalar", *_pack_array(np.asarray(value))]
        if kind is np.ndarray and value.dtype == object:
            return ["objects", value.shape, self._items(value.flat)]
        if kind is np.ndarray:
            packed = ["array", value.flags.writeable, *_pack_array(value)]
            self._number(value)
            return packed
        if kind in MUTABLE.values():
            return [kind.__name__, self._items(self._number(value))]
        if kind in (tuple, frozenset, _ListIterator):
            return [kind.__name__.removeprefix("list_"), self._items(value)]
        if inspect.isfunction(value) and value in self.functions.borrowed:
            return ["yours", self.functions.borrowed[value]]
        if _is_function(value) or (self.simplify and callable(value)):
            self.functions.lent.append(value)
            return ["function", len(self.functions.lent) - 1]
        raise CannotCross(f"an object of the class {kind.__name__} is neither data nor a function")

    def unpack(self, data: Any) -> Any:
        match data:
            case None | bool() | str() | float():
                return data
            case ["again", int(number)]:
                return self.mutables[number]
            case ["int", str(digits)]:
                return int(digits, 16)
            case ["complex", float(real), float(imaginary)]:
                return complex(real, imaginary)
            case ["bytes", str(text)]:
                return b64decode(text)
            case ["range", int(start), int(stop), int(step)]:
                return range(start, stop, step)
            case ["scalar", str(dtype), [], str(text)]:
                return _unpack_array(dtype, [], text)[()]
            case ["objects", list(shape), list(items)]:
                return np.fromiter(map(self.unpack, items), object).reshape(shape)
            case ["array", bool(writeable), str(dtype), list(shape), str(text)]:
                array = _unpack_array(dtype, shape, text)
                array.flags.writeable = writeable
                return self._number(array)
            case [str(kind), list(items)] if kind in MUTABLE:
                return self._fill(self._number(MUTABLE[kind]()), items)
            case [str(kind), list(items)] if kind in FROZEN:
                return FROZEN[kind]([self.unpack(item) for item in items])  # type: ignore[operator]
            case ["yours", int(number)]:
                return self.functions.lent[number]
            case ["function", int(number)]:
                return self.functions.borrow(number)
        raise ValueError("not a packed value")

    def fingerprints(self) -> list[bytes | None]:
        """What `changes` compares with. Only arrays are costly enough to be worth leaving out."""
        return [v.tobytes() if isinstance(v, np.ndarray) else None for v in self.mutables]

    def changes(self, before: list[bytes | None]) -> list[Any]:
        return [
            [number, self._items(value) if old is None else _pack_array(value)]
            for number, (value, old) in enumerate(zip(self.mutables, before, strict=False))
            if old is None or old != value.tobytes()
        ]

    def apply(self, changes: list[Any]) -> None:
        for number, contents in changes:
            value = self.mutables[number]
            if isinstance(value, np.ndarray):
                value[...] = _unpack_array(*contents).reshape(value.shape)
            else:
                self._fill(value, contents)

    def _number(self, value: Any) -> Any:
        self.numbers[id(value)] = len(self.mutables)
        self.mutables.append(value)
        return value

    def _items(self, container: Any) -> list[Any]:
        items = container.items() if isinstance(container, dict) else container
        return [self.pack(item) for item in items]

    def _fill(self, container: Any, items: list[Any]) -> Any:
        values = [self.unpack(item) for item in items]
        container.clear()
        (container.extend if isinstance(container, list) else container.update)(values)
        return container


def pack_error(error: BaseException) -> list[Any]:
    lone = len(error.args) == 1 and isinstance(error.args[0], str)
    text = error.args[0] if lone else str(error)
    return [[kind.__name__ for kind in type(error).__mro__], text[:1000]]


def unpack_error(kinds: list[str], text: str, names: dict[str, Any]) -> Exception:
    """An exception of the nearest class that this process knows, such as one among `names`."""
    known = vars(builtins) | {"LinAlgError": np.linalg.LinAlgError} | names
    classes = (known.get(kind) for kind in kinds)
    kind = next((c for c in classes if isinstance(c, type) and issubclass(c, Exception)), Exception)
    if issubclass(kind, StopIteration):  # it would end a check's loop early, and in silence
        kind = RuntimeError
    if kind.__name__ != kinds[0]:
        kind = type(kinds[0][:100], (kind,), {"__module__": "__main__"})
    return kind.__new__(kind, str(text))


def _is_plain(value: Any) -> bool:
    return type(value) in (*PLAIN, *FROZEN.values(), *MUTABLE.values())


def _has_names(value: Any) -> bool:
    """Whether this is one of regresslib's arrays or labels, which cross without their extras."""
    return isinstance(value, np.ndarray | str) and type(value).__module__.startswith("regresslib")


def _is_function(value: Any) -> bool:
    return inspect.isroutine(value) or isinstance(value, np.ufunc | functools.partial)


def _simplified(value: Any) -> Any:
    """The data in a student's Series, Fraction, deque or generator; or else the value itself."""
    conversions: list[tuple[Any, Callable[[Any], Any]]] = [
        (np.generic, lambda scalar: scalar),
        (numbers.Integral, int),
        (numbers.Real | Decimal, float),
        (str, str),
        (tuple, tuple),
        (abc.Mapping, dict),
        (abc.Set, set),
        (abc.Sequence | abc.ValuesView, list),
        (abc.Iterator, lambda items: iter(list(islice(items, MESSAGE_BYTES // 4)))),
    ]
    for kind, convert in conversions:
        if isinstance(value, kind):
            return convert(value)
    if hasattr(type(value), "__array__"):
        return np.asarray(value)
    return float(value) if hasattr(type(value), "__float__") else value


def _pack_array(array: Any) -> list[Any]:
    if not PLAIN_DTYPE.fullmatch(array.dtype.str):
        raise CannotCross(f"an array of {array.dtype} is not plain data")
    if array.nbytes > MESSAGE_BYTES:
        raise CannotCross(f"an array is over {MESSAGE_BYTES // 2**20} MB")
    return [array.dtype.str, array.shape, b64encode(array.tobytes()).decode()]


def _unpack_array(dtype: str, shape: list[int], text: str) -> Any:
    if not PLAIN_DTYPE.fullmatch(dtype):
        raise ValueError("not a plain array")
    return np.frombuffer(b64decode(text), dtype).reshape(shape).copy()
