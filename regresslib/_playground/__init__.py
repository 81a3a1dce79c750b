"""The playground: controls for every choice that a run involves, in the book and in a notebook."""

import sys
from typing import Any

from ..figures.animation import is_static
from .page import PagePlayground
from .state import Playground


def explore(x: Any, y: Any, **settings: Any) -> Any:
    """A playground: choose the data, a model and an optimiser, and watch them run.

    It opens on x and y. Keywords set the controls that it opens with: `data`, `inputs`, `output`,
    `held_out` (per cent), `split`, `model`, `size`, `standardise`, `seed`, `optimiser`, `rule`,
    `step` and `momentum`. In a notebook, `.controls` holds the widgets under the same names.

    >>> import regresslib as rl
    >>> data = rl.datasets.load("curve")
    >>> explore(data.x, data.y, model="polynomial", size=5)
    <Playground: P = 80, N = 1>
    """
    if is_static() or sys.platform == "emscripten":
        return PagePlayground(x, y, settings)
    from .widget import PlaygroundBox

    return PlaygroundBox(Playground(x, y, settings))
