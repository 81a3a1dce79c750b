"""`animate`, which makes a figure from panels and controls, and the `Animation` it returns."""

import math
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from . import dragging
from .handles import Handle
from .recipe import Reader, Recipe, callers_variables
from .render import html
from .render.html import Rendered
from .scene.figure import FigureData
from .scene.layers import Panel
from .sliders import Slider, check_frames

_IMAGE_FILES = (".png", ".pdf", ".svg", ".gif")


def is_static() -> bool:
    """Whether figures are being drawn for the built book, which has no kernel."""
    return os.environ.get("REGRESSLIB_STATIC") == "1"


@dataclass(eq=False, repr=False)
class Animation(FigureData):
    """A finished figure. As the last line of a cell, it shows itself.

    In a live notebook its sliders are ipywidgets. In the book, in a notebook that has lost its
    kernel, and in the HTML file that `save` writes, they need no kernel and no network. Without
    JavaScript it shows its opening frame.
    """

    sliders: list[Slider]
    recipe: Recipe
    values: dict[str, Any]  # where the handles are
    summary: str
    latest: "Animation | None" = None  # the figure as the last drag left it

    @property
    def poster(self) -> str:
        return self._rendered.poster

    @property
    def frames(self) -> str:
        return self._rendered.frames

    def __repr__(self) -> str:
        kind = f"Animation of {len(self.readings):,} frames" if self.sliders else "Figure"
        return f"<{kind}: {self.summary}>" if self.summary else f"<{kind}>"

    def save(self, path: str | os.PathLike[str], **at: Any) -> None:
        """Write a .png, .pdf or .svg picture, a .gif that plays, or an .html page with sliders.

        Keywords set the sliders, by their keys: `save("step.png", k=30)`. A GIF plays the slider
        `k`, or else the first one that is not set. The page works offline.
        """
        kind = Path(path).suffix.lower()
        if kind not in (".html", ".htm", *_IMAGE_FILES):
            raise ValueError(f"{str(path)!r} must end in .html, {', '.join(_IMAGE_FILES)}.")
        position = self.position_at(at)
        if kind in _IMAGE_FILES:
            from .render import matplotlib

            # The file is opened only afterwards, so that a failure leaves an older one whole.
            if kind == ".gif":
                content = matplotlib.gif(self, position, self._slider_to_play(at))
            else:
                content = matplotlib.image(self, position, kind[1:])
            Path(path).write_bytes(content)
        else:
            body = replace(self, position=position).html()
            Path(path).write_text(html.document(self.caption or "Figure", body), encoding="utf-8")

    def _slider_to_play(self, at: Mapping[str, Any]) -> int:
        keys = list(self.recipe.sliders)
        if not (free := [key for key in keys if key not in at]):
            raise ValueError(
                "A GIF plays a slider, and this figure has none that is not set. Save a .png."
            )
        return keys.index("k" if "k" in free else free[0])

    def matplotlib(self, **at: Any) -> Any:
        """One frame as a matplotlib `Figure` to restyle. Keywords set the sliders, as in `save`.

        >>> from regresslib.figures import Plot
        >>> figure = animate([Plot("x", "y").line([0, 1], lambda s: [0, s.a])], {"a": [1, 2, 3]})
        >>> figure.matplotlib(a=3).axes[0].lines[0].get_ydata()
        array([0., 3.])
        """
        from .render.matplotlib import FrameFigure

        return FrameFigure(self, self.position_at(at))

    def widget(self) -> Any:
        """The figure as an ipywidgets box, to place among other widgets."""
        from .render.widgets import FigureBox

        return FigureBox(self, self._rendered, self.answer)

    def html(self, bare: bool = False) -> str:
        """The figure as a self-contained piece of HTML; if `bare`, with no script or caption."""
        return html.standalone(self, self._rendered, bare)

    def packed(self) -> dict[str, str]:
        return {"poster": self.poster, "frames": self.frames, "caption": self.caption}

    def position_at(self, at: Mapping[str, Any]) -> list[int]:
        sliders = self.recipe.sliders
        if unknown := at.keys() - sliders.keys():
            known = ", ".join(sliders) or "none"
            raise ValueError(f"There is no slider {min(unknown)!r}. This figure's are: {known}.")
        pairs = zip(sliders.items(), self.position, strict=True)
        return [s.nearest(at[key]) if key in at else opening for (key, s), opening in pairs]

    def answer(self, request: Mapping[str, Any]) -> dict[str, Any]:
        """Reply to a drag. While it lasts, send what varies in one frame; then, every frame."""
        stages, readings, held = dragging.move(self, self.recipe, self.values, request)
        moved = replace(
            self,
            stages=stages,
            readings=readings,
            values=held["values"],
            position=request["position"],
        )
        if not request["done"]:
            return {"tracks": html.tracks(moved)}
        self.latest = moved
        return moved.packed() | {"held": held}

    @cached_property
    def _rendered(self) -> Rendered:
        return html.render(self)

    def _repr_mimebundle_(self, **options: object) -> dict[str, Any]:
        if sys.platform == "emscripten":  # the book's own Python
            return {
                "text/plain": repr(self),
                "application/vnd.regresslib.figure+json": self.packed(),
            }
        if is_static():
            return {"text/plain": repr(self), "text/html": self.html()}
        if not self.sliders and not self.draggable:
            return {"text/plain": repr(self), "text/html": self.stored_html(twin=False)}
        return {**self.widget()._repr_mimebundle_(), "text/plain": repr(self)}

    def _ipython_display_(self) -> None:
        display: Any = sys.modules["IPython.display"].display
        display(bundle := self._repr_mimebundle_(), raw=True)
        if "text/html" not in bundle:  # a widget stops with its kernel, so add a copy that does not
            display({"text/html": self.stored_html(twin=True)}, raw=True)

    def stored_html(self, twin: bool) -> str:
        return html.stored(self, self.packed(), twin)


def animate(
    panels: Sequence[Panel] | Panel,
    sliders: Mapping[str, Any] | None = None,
    state: Reader | None = None,
    *,
    readout: Reader | None = None,
    caption: str = "",
    alt: str = "",
    summary: str | None = None,
) -> Animation:
    """Draw the panels for every position of the sliders. With no sliders, draw a still figure.

    `sliders` maps keys to `Slider`s, `Handle`s or plain lists of values. Functions in the panels
    receive a state `s`. It has each control's value under its key, and whatever else `state(s)`
    returns. Runs follow the slider whose key is `k`.

    `readout(s)` names the numbers to print under the figure. `alt` describes the picture to a
    reader who cannot see it. `summary` is the line of text that a notebook stores in place of
    the picture; by default it is the opening frame's read-out.

    >>> import numpy as np
    >>> from regresslib.figures import Plot
    >>> x = np.linspace(-1, 1, 50)
    >>> animate(
    ...     [Plot("x", "y").line(x, lambda s: s.a * x**2)],
    ...     {"a": Slider("a", [1, 2, 3])},
    ...     readout=lambda s: {"curvature": 2 * s.a},
    ... )
    <Animation of 3 frames: curvature = 4>
    """
    listed = list(panels) if isinstance(panels, Sequence | Iterator) else [panels]
    if not listed or not all(isinstance(panel, Panel) for panel in listed):
        raise TypeError('panels must be a list of panels, such as [Plot("x", "y").line(x, y)].')
    controls = sliders or {}
    if not isinstance(controls, Mapping) or not all(isinstance(key, str) for key in controls):
        raise TypeError(
            'sliders must give each control a key, as in {"a": Slider("a", [1, 2, 3])}. '
            "Several panels go in one list: animate([left, right])."
        )
    handles = {key: control for key, control in controls.items() if isinstance(control, Handle)}
    if astray := handles.keys() ^ {key for panel in listed for key in panel.handles}:
        raise ValueError(
            f"The handle {min(astray)!r} must be both a Handle among the sliders and on a panel, "
            f"as in plot.handle({min(astray)!r})."
        )
    ranges = {
        key: control if isinstance(control, Slider) else Slider(key, control)
        for key, control in controls.items()
        if key not in handles
    }
    check_frames(math.prod(len(slider.values) for slider in ranges.values()))
    recipe = Recipe(listed, ranges, handles, state, readout)
    if handles:
        recipe = replace(recipe, variables=callers_variables())
    values = {key: handle.start for key, handle in handles.items()}
    stages, readings = recipe.describe(values, [None] * len(listed))
    position = [slider.start for slider in ranges.values()]
    figure = Animation(
        stages=stages,
        readings=readings,
        sliders=list(ranges.values()),
        handles=handles,
        position=position,
        caption=str(caption),
        alt=str(alt or caption or "Figure"),
        recipe=recipe,
        values=values,
        summary="",
    )
    figure.summary = ", ".join(readings[figure.frame_at(position)]) if summary is None else summary
    return figure
