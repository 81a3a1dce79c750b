"""The chapters' exercises: `check`, `hint` and `solution`. The assignments' are never here.

Each chapter has two files. Its `.md` holds the hints and solutions, and its `.py` the checks.
"""

import inspect
from importlib import import_module, util
from typing import Any

from .checker import judge
from .copying import with_own_functions
from .showing import Prose, Verdict, private_copy, run, show
from .texts import find


def check(name: str, /, **answers: Any) -> None:
    """Say whether your answers to an exercise are right, and if not, what the likely mistake is.

    The exercise's own cell ends with this call. It never raises an error over an answer.
    """
    exercise = find(name)
    checks = f"{__name__}.{exercise.chapter}"
    module = import_module(checks) if util.find_spec(checks) else None
    test = getattr(module, function := exercise.name.replace("-", "_"), None)
    if test is None:
        raise ValueError(
            f"This exercise has no check: {exercise.chapter}.py has no function {function}. "
            f'Compare with rl.solution("{name}").'
        )
    wanted = list(inspect.signature(test).parameters)
    if set(answers) != set(wanted):
        call = ", ".join(f"{key}={key}" for key in wanted)
        raise TypeError(f'Pass the answers by name: rl.check("{name}", {call})')
    show(Verdict(exercise.name, *judge(test, answers)))


def hint(name: str) -> None:
    """Show the hint for an exercise. Its name is in its cell."""
    show(Prose(f"**Hint.** {find(name).hint}"))


def solution(name: str) -> None:
    """Show an exercise's worked solution, and run its code without touching your variables."""
    exercise = find(name)
    listing = f"\n\n```python\n{exercise.code}\n```" if exercise.code else ""
    show(Prose(f"**Solution.** {exercise.solution}{listing}"))
    names = inspect.stack(0)[1].frame.f_globals
    try:
        run(exercise.code, with_own_functions(private_copy(names), names))
    except Exception as error:
        show(
            Prose(
                f"This code uses the chapter's variables, and stopped at\n\n    {error!r}\n\n"
                "Run the chapter's cells as they were written, then ask again."
            )
        )
