"""How a notebook says which handout it is: in its metadata, and on the line that sets SEED."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

SEED_LINE = re.compile(
    r"^SEED *= *(\d{1,30})\b(?:  # sets the data of (.+): leave(?: it \(copy ([\w-]+)\))?)?.*$",
    re.MULTILINE,
)


class Stamp(NamedTuple):
    assignment: str | None
    seed: int | None
    copy: str | None  # the id of a private copy


def read(metadata: Any, code: Iterable[str]) -> Stamp:
    """From a notebook's metadata or, if an editor has dropped that, from its code cells."""
    line = next(filter(None, map(SEED_LINE.search, code)), None)
    seed, name, copy = line.groups() if line else (None, None, None)
    if stamp := (metadata or {}).get("regress_course"):
        name, seed, copy = str(stamp["assignment"]), stamp["seed"], stamp.get("copy", copy)
    return Stamp(name, None if seed is None else int(seed), copy and str(copy))
