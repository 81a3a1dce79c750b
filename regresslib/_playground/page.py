"""The playground in the book. It answers figures/web/playground/page.js."""

import json
import sys
from collections.abc import Mapping
from typing import Any

from ..figures.render import html
from .controls import BY_HAND, LOADED
from .csv_file import DELIMITERS, MOST_BYTES, CsvFile
from .state import OF_ONE_TABLE, Playground


class PagePlayground(Playground):
    """Each request brings all the settings, so a Python that has just restarted can answer it."""

    file_id: Any = None

    def answer(self, request: Mapping[str, Any]) -> dict[str, Any]:
        """The controls and the figure for a `choice`, or the figure's own answer to a `move`.

        A table is sent only once: `file` names it, and its `cells` come when they are wanted.
        """
        if request["choice"].get("data") == LOADED and request["file"] != self.file_id:
            if request["file"] and "cells" not in request:
                return {"wants": "cells"}
            try:
                self.file = CsvFile(**request["cells"]) if request["file"] else None
            except ValueError as error:
                return {"error": str(error)}
            self.file_id = request["file"]
        if "move" not in request or not self.figure or request["choice"] != self.choice:
            self.choose(request["choice"])
            try:
                self.place(request["points"] or self.points)
            except ValueError as error:
                self.problems.append(f"The link's points were not used. {error}")
            self.draw()
        if "move" not in request or not self.figure:
            return self._view()
        reply = self.figure.answer(request["move"])
        if request["move"]["done"] and (latest := self.follow_drag()) and latest.values:
            reply |= {"caption": latest.caption, "points": self.points}
        return reply

    def _view(self) -> dict[str, Any]:
        return {
            "controls": {name: vars(control) for name, control in self.controls.items()},
            "problem": " ".join(self.problems),
            **(self.figure.packed() if self.figure else {}),
        }

    def _opening(self) -> dict[str, Any]:
        sources = {"byHand": BY_HAND, "loaded": LOADED}
        tables = {"ofOneTable": OF_ONE_TABLE, "delimiters": DELIMITERS, "mostBytes": MOST_BYTES}
        return self._view() | sources | tables

    def _repr_mimebundle_(self, **options: object) -> dict[str, Any]:
        if sys.platform == "emscripten":  # the controls show first, and then ask for the figure
            self.figure = None
            kind = "application/vnd.regresslib.figure+json"
            return {"text/plain": repr(self), kind: self._opening()}
        self.draw()
        opening = self._opening()
        poster = opening.pop("poster", "")
        data = json.dumps(opening, separators=(",", ":")).replace("<", "\\u003c")
        css = html.style("handles") + html.asset(html.PLAYGROUND_STYLE)
        script = html.asset(*html.PLAYGROUND_SCRIPTS)
        script += f"playground(document.currentScript.parentNode,{data})"
        element = html.figure_element(css, poster, script, opening.get("caption", ""))
        return {"text/plain": repr(self), "text/html": element}
