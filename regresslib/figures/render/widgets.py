"""A figure in a live notebook: ipywidgets controls, linked to the player in the browser."""

from collections.abc import Callable
from html import escape
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets

from ..scene.figure import FigureData
from .html import Rendered, asset, standalone


class Player(anywidget.AnyWidget):
    """The picture. It has one more trait per slider, `index0` onwards."""

    _esm = asset("player.js", "handles.js", "widget.js") + "export default { render };"
    html = traitlets.Unicode().tag(sync=True)
    frames = traitlets.Unicode().tag(sync=True)


class MapPlayer(Player):
    _esm = asset("map.js") + Player._esm


class FigureBox(widgets.VBox):  # type: ignore[misc]
    """The picture above its sliders. Only dragging asks anything of the kernel."""

    def __init__(
        self, figure: FigureData, rendered: Rendered, answer: Callable[[Any], dict[str, Any]]
    ) -> None:
        kind = MapPlayer if figure.has_map else Player
        player = kind(html=standalone(figure, rendered, bare=True), frames=rendered.frames)

        def dragged(widget: Player, message: dict[str, Any], buffers: object) -> None:
            try:
                reply = answer(message["request"])
            except Exception as error:  # the reader's own function may fail at the new place
                reply = {"error": str(error)}
            widget.send({"id": message["id"], "reply": reply})

        player.on_msg(dragged)
        caption = widgets.HTML(f'<div style="line-height:1.4">{escape(figure.caption)}</div>')
        self.parts: list[Any] = [player, caption]
        rows = []
        for i, slider in enumerate(figure.sliders):
            player.add_traits(**{f"index{i}": traitlets.Int(slider.start).tag(sync=True)})
            control = widgets.SelectionSlider(
                options=list(zip(slider.texts, slider.values, strict=True)),
                index=slider.start,
                description=f'<span class="mathjax_ignore">{escape(slider.label)}</span>',
                description_allow_html=True,
                tooltip=slider.label,
                style={"description_width": "initial"},
                layout={"flex": "1 1 20em"},
            )
            play = widgets.Play(slider.start, max=len(slider.texts) - 1, interval=slider.interval)
            marked = "; ".join(f"{m}: {slider.texts[at]}" for m, at in slider.marks.items())
            row = [play, control, *([widgets.HTML(escape(marked))] if marked else [])]
            rows.append(widgets.HBox(row, layout={"flex_flow": "row wrap"}))
            self.parts += [
                widgets.jslink((control, "index"), (play, "value")),
                widgets.jsdlink((control, "index"), (player, f"index{i}")),
                rows[-1],
                *row,
            ]
        super().__init__([player, *rows, caption], _dom_classes=["rl-box"])

    def close(self) -> None:
        """Close the box and all that it holds, which frees the frames in the browser too."""
        for part in self.parts:
            part.close()
        super().close()
