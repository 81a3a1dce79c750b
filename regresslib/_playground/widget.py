"""The playground in a live notebook."""

from collections.abc import Mapping
from html import escape
from itertools import groupby
from math import log10
from typing import Any

import anywidget
import ipywidgets as widgets
from IPython.display import display

from ..figures.animation import Animation
from ..figures.render import html
from .controls import BY_HAND, CONTROLS, LOADED, Control
from .csv_file import MOST_BYTES, CsvFile
from .state import OF_ONE_TABLE, Playground
from .trial import MOST_NETWORK_ROWS

_NOT_KEPT = "The notebook saves this figure, but not your points or your table."


class Upload(anywidget.AnyWidget):
    """The place to choose, drop or paste a table. It sends the text to the kernel."""

    _css = html.asset(html.PLAYGROUND_STYLE)
    _esm = html.asset("player.js", "playground/upload.js", "playground/widget.js") + (
        f"export default {{ render: (view) => renderUpload(view, {MOST_BYTES}) }};"
    )


def _widget(control: Control) -> Any:
    made: dict[str, Any] = {"description": control.label, "style": {"description_width": "initial"}}
    if control.kind == "switch":
        return widgets.Checkbox(indent=False, layout={"width": "auto"}, **made)
    if control.kind in ("one", "many"):
        make = widgets.Dropdown if control.kind == "one" else widgets.SelectMultiple
        return make(layout={"width": "auto"}, **made)
    low, second, high = (control.options[at] for at in (0, 1, -1))
    if control.kind == "number":
        return widgets.BoundedIntText(min=low, max=high, layout={"width": "14em"}, **made)
    made |= {"continuous_update": False}
    if isinstance(control.value, int):
        return widgets.IntSlider(min=low, max=high, step=second - low, **made)
    if low > 0:
        exponents = {"min": log10(low), "max": log10(high)}
        step = log10(high / low) / (len(control.options) - 1)
        return widgets.FloatLogSlider(step=step, **exponents, **made)
    return widgets.FloatSlider(min=low, max=high, step=second - low, **made)


def _words(text: str) -> str:
    return f'<div class="mathjax_ignore" style="line-height:1.4">{escape(text)}</div>'


class PlaygroundBox(widgets.VBox):  # type: ignore[misc]
    """The controls, by name in `controls`, above the figure of the run that they describe."""

    def __init__(self, state: Playground) -> None:
        self.state, self._updating, self._twin = state, False, None
        self.controls = {name: _widget(control) for name, control in CONTROLS.items()}
        for control in self.controls.values():
            control.layout.margin = "2px 1.2em 2px 2px"
            control.layout.max_width = "100%"
        self.upload, self.message = Upload(), widgets.HTML()
        self.upload.on_msg(self._received)
        self._rows = [
            widgets.HBox([self.controls[name] for name in names], layout={"flex_flow": "row wrap"})
            for _, names in groupby(CONTROLS, lambda name: CONTROLS[name].group)
        ]
        self.panel = widgets.VBox([self._rows[0], self.upload, *self._rows[1:], self.message])
        super().__init__([self.panel], _dom_classes=["rl-box"])
        self._show_controls()
        for control in self.controls.values():
            control.observe(self._changed, "value")
        # On a long table, the first run waits until the controls are on show.
        self._waiting = len(state.given.column(state.given.names[0])) > MOST_NETWORK_ROWS
        if not self._waiting:
            self._draw()

    def __repr__(self) -> str:
        return repr(self.state)

    def _ipython_display_(self) -> None:
        display(self._repr_mimebundle_() | {"text/plain": repr(self)}, raw=True)  # type: ignore[no-untyped-call]
        if self._waiting:
            self._draw()
        # A widget stops with its kernel, so add a copy that does not.
        if figure := self.state.follow_drag() or self.state.figure:
            twin = {"text/html": figure.stored_html(twin=True)}
            self._twin = display(twin, raw=True, display_id=True)  # type: ignore[no-untyped-call]

    def _changed(self, change: Mapping[str, Any]) -> None:
        if not self._updating:
            new_data = change["owner"] is self.controls["data"]
            renamed = change["owner"] is self.controls["first_row"]
            self._rerun({}, OF_ONE_TABLE if new_data else OF_ONE_TABLE[:2] * renamed)

    def _received(self, widget: Upload, message: Mapping[str, str], buffers: object) -> None:
        if "text" in message:
            try:
                self.state.file = CsvFile.of_text(message["name"], message["text"])
            except ValueError as error:
                return self._say(f"{message['name']} was not loaded. {error}")
            self._rerun({"data": LOADED}, OF_ONE_TABLE)
        elif "problem" in message:
            self._say(message["problem"])
        # It has just come on show: inside another widget, or in a page that was reloaded.
        elif self._waiting or (self.state.figure and self.state.figure.latest):
            self._draw()

    def _rerun(self, changes: Mapping[str, Any], forget: tuple[str, ...]) -> None:
        values = {
            name: control.value
            for name, control in self.controls.items()
            if name not in forget and getattr(control, "options", True)
        }
        self.state.choose(values | dict(changes))
        self._show_controls()
        self._draw()

    def _show_controls(self) -> None:
        choice, self._updating = self.state.choice, True
        for name, control in self.state.controls.items():
            widget = self.controls[name]
            if control.kind in ("one", "many") and widget.options != tuple(control.options):
                widget.options = tuple(control.options)
            if control.kind == "many":
                widget.rows = min(len(control.options), 5)
            widget.value = control.value
            widget.disabled = not control.options and control.kind != "switch"
            widget.disabled |= any(choice[key] not in among for key, among in control.needs.items())
        for row in self._rows:
            row.layout.display = "none" if all(w.disabled for w in row.children) else None
        self._updating = False
        self._say("Running…")

    def _say(self, problem: str) -> None:
        own = self.state.choice["data"] in (BY_HAND, LOADED)
        self.message.value = f"<b>{_words(problem)}</b>" + _words(_NOT_KEPT) * own

    def _draw(self) -> None:
        self._waiting = False
        self.state.draw()
        self._say(" ".join(self.state.problems))
        previous: tuple[Any, ...] = self.children[1:]  # type: ignore[has-type]
        shown = []
        if figure := self.state.figure:
            shown.append(figure.widget())
            shown[0].children[0].on_msg(self._dragged)
            self._keep(figure)
        self.children = (self.panel, *shown)
        for old in previous:
            old.close()

    def _dragged(self, player: object, message: Mapping[str, Any], buffers: object) -> None:
        if message["request"]["done"] and (latest := self.state.follow_drag()):
            self.children[1].children[-1].value = _words(latest.caption)
            self._keep(latest)

    def _keep(self, figure: Animation) -> None:
        if self._twin:
            self._twin.update({"text/html": figure.stored_html(twin=True)}, raw=True)
