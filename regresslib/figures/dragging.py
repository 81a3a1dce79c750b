"""Redraw a figure when a handle is dragged or a box is turned. web/handles.js asks for it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from .handles import as_value
from .recipe import Recipe
from .scene.figure import FigureData
from .scene.layers import Stage


def move(
    figure: FigureData, recipe: Recipe, drawn_at: Mapping[str, Any], request: Mapping[str, Any]
) -> tuple[list[Stage], list[list[str]], dict[str, Any]]:
    """The stages, read-outs and `held` once a handle goes `to` a place or a box turns `by` a step.

    The figure has its handles at `drawn_at`. Until the drag is `done`, only the frame on show is
    redrawn, and its axes stay still. `held` is all that drags have changed: it travels with each
    request, so that any copy of the figure can answer.
    """
    held = request.get("held") or {
        "values": drawn_at,
        "boxes": [stage.backdrops[0].box.tolist() for stage in figure.stages],
        "turns": [[0, 0]] * len(figure.stages),
    }
    values = {key: as_value(held["values"][key]) for key in drawn_at}
    boxes, turns = held["boxes"], list(held["turns"])
    number, position, done = request["panel"], request["position"], request["done"]
    stage = figure.stages[number]
    if "by" in request:
        rise = np.clip(
            turns[number][0] + request["by"][1] / 2,
            -80 - stage.views[0][0],
            80 - stage.views[0][0],
        )
        turns[number] = [float(rise), turns[number][1] - request["by"][0] / 2]
    else:
        growing = (key for key, _ in stage.handles if recipe.handles[key].grows)
        key, to = request.get("key") or next(growing), request.get("to")
        point = None if to is None else stage.backdrops[0].point_at(to)
        values[key] = recipe.handles[key].moved(values[key], request.get("row"), point)
        if done:  # other panels get new limits, but one with a handle keeps its limits
            boxes = [
                box if s.handles else None for box, s in zip(boxes, figure.stages, strict=True)
            ]

    stages, readings = figure.stages, figure.readings
    if values != drawn_at or None in boxes:
        with recipe.original_variables():
            quick = None if done else position
            stages, readings = recipe.describe(values, boxes, quick)
    elif not done:
        frame = figure.frame_at(position)
        stages, readings = [stage.frame(frame) for stage in stages], [readings[frame]]
    stages = [s.turned(by) if any(by) else s for s, by in zip(stages, turns, strict=True)]
    boxes = [stage.backdrops[0].box.tolist() for stage in stages]
    return stages, readings, {"values": values, "boxes": boxes, "turns": turns}
