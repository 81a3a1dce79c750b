"""Calls between the checks' process and the student's. They take turns, so calls can nest."""

import json
import threading
from collections.abc import Callable
from typing import Any

from . import MESSAGE_BYTES, RELAY
from .shell import TooMuchOutput
from .values import CannotCross, Functions, Parcel, pack_error, unpack_error

MALFORMED = (ValueError, TypeError, LookupError, OverflowError, RecursionError)


class Link:
    """What both ends do: call a function that the other has lent, and answer such calls."""

    simplify = False

    def __init__(
        self, receive: Callable[[], bytes], send: Callable[[bytes], None], names: dict[str, Any]
    ) -> None:
        self.receive, self.send, self.names = receive, send, names
        self.functions = Functions(self.call)
        self.turn = threading.RLock()
        self.fault = ""  # why a value did not cross: no `except` in a check can hide this

    def call(self, function: int | str, args: Any, kwargs: Any) -> Any:
        """Call a function by its number, or read a variable by its name."""
        with self.turn:
            parcel = Parcel(self.functions, self.simplify)
            try:
                values = parcel.pack((args, kwargs, self.variables([*args, *kwargs.values()])))
                self.send(_line({"call": function, "with": values}))
                while "call" in (reply := json.loads(self.receive()[1:])):
                    self.answer(reply)
                if "refused" in reply:
                    raise CannotCross(reply["refused"])
                parcel.apply(reply["changes"])
                if "raised" not in reply:
                    return parcel.unpack(reply["result"])
                kinds, text = reply["raised"]
                error = unpack_error(kinds, text, self.names)
            except MALFORMED as problem:
                self.fault = str(problem)[:200] or "the reply makes no sense"
                raise CannotCross(self.fault) from None
        raise error

    def answer(self, request: dict[str, Any]) -> None:
        parcel = Parcel(self.functions, self.simplify)
        args, kwargs, variables = parcel.unpack(request["with"])
        before = parcel.fingerprints()
        try:
            try:
                result = self.perform(request["call"], args, kwargs, variables)
            except (MemoryError, TooMuchOutput):
                raise
            except BaseException as error:
                line = _line({"changes": parcel.changes(before), "raised": pack_error(error)})
            else:
                line = _line({"changes": parcel.changes(before), "result": parcel.pack(result)})
        except MemoryError:
            raise
        except Exception as problem:
            self.fault = str(problem)[:200] or type(problem).__name__
            line = _line({"refused": self.fault})
        self.send(line)

    def variables(self, arguments: list[Any]) -> dict[str, Any]:
        return {}

    def perform(self, function: Any, args: Any, kwargs: Any, variables: Any) -> Any:
        return self.functions.lent[function](*args, **kwargs)


class ToStudent(Link):
    """The checks' end. The student can call only what the running step has passed to them."""

    def begin(self, wanted: list[str]) -> dict[str, str]:
        """Copy the student's `wanted` variables, once. Say why any of them cannot cross."""
        self.functions.lent.clear()
        self.before, refused = self.names.copy(), {}
        for name in wanted:
            self.names.pop(name, None)
            try:
                self.names[name] = self.call(name, (), {})
            except CannotCross:
                refused[name] = self.fault
            except Exception:  # it is not defined, as the check will say if it needs it
                pass
        self.before, self.fault = self.names.copy(), ""
        return refused

    def variables(self, arguments: list[Any]) -> dict[str, Any]:
        """The step's own names for these arguments, which in Jupyter an answer can use too."""
        passed = {id(argument) for argument in arguments}
        return {
            name: value
            for name, value in self.names.items()
            if id(value) in passed and value is not self.before.get(name)
        }


class ToChecks(Link):
    """The student's end. Their code can change it, so the checks trust nothing that it sends."""

    simplify = True

    def perform(self, function: Any, args: Any, kwargs: Any, variables: Any) -> Any:
        if isinstance(function, str):
            return self.names[function]
        shadowed = {name: self.names[name] for name in variables if name in self.names}
        self.names.update(variables)
        try:
            return super().perform(function, args, kwargs, variables)
        finally:
            for name in variables:
                self.names.pop(name, None)
            self.names.update(shadowed)


def _line(message: dict[str, Any]) -> bytes:
    line = RELAY + json.dumps(message).encode() + b"\n"
    if len(line) > MESSAGE_BYTES:
        raise CannotCross(f"the values are over {MESSAGE_BYTES // 2**20} MB")
    return line
