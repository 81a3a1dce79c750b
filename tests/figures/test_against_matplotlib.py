"""The player's frames, as Chromium paints them, against matplotlib's own drawing of the same."""

import io
import re

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image
from scipy.ndimage import binary_dilation

from regresslib.figures import Plot, Scene, Slider, animate
from regresslib.figures.scene.axes import BOX_SHAPE

RED, WIDTH, HEIGHT = "#ff0000", 300, 240
T = np.linspace(0.1, 9, 400)
SLIDER = {"a": Slider("a", [0.5, 1.0, 3.0])}


def wave(a):
    return np.where((T > 4) & (T < 4.5), np.nan, 2 + a * np.sin(a * T))


def red(pixels):
    return np.asarray(pixels, dtype=int)[..., :3] @ [1, -1, 0] > 128


def painted(show, figure):
    """Yield each slider value with the red pixels of its frame, at two pixels a point."""
    page = show(figure)
    page.add_style_tag(content=f"main{{min-width:1400px;--widest:{2 * WIDTH}px}}")
    for i, a in enumerate(SLIDER["a"].values):
        page.locator("input").fill(str(i))
        shot = Image.open(io.BytesIO(page.locator(".rl-panel > svg").first.screenshot()))
        yield a, red(shot)[: 2 * HEIGHT, : 2 * WIDTH]


def assert_alike(ours, canvas):
    canvas.draw()
    theirs = red(canvas.buffer_rgba())
    assert theirs.sum() > 1000
    assert not (ours & ~binary_dilation(theirs, iterations=3)).any()
    assert not (theirs & ~binary_dilation(ours, iterations=3)).any()


def canvas():
    return FigureCanvasAgg(Figure(figsize=(WIDTH / 72, HEIGHT / 72), dpi=144))


@pytest.mark.parametrize("scale", ["linear", "log"])
def test_flat_marks(show, scale):
    limits = {"xlim": (0, 8), "ylim": (0.3, 4.5), "yscale": scale}
    plot = Plot("x", "y", **limits).line(T, lambda s: wave(s.a), colour=RED)
    plot.points(T[::40], lambda s: wave(s.a)[::40] + 1, colour=RED)
    plot.points(lambda s: [s.a, 4], marker="^", size=9, colour=RED)
    plot.stems([5, 6], 1, lambda s: s.a + 1, colour=RED, width=2).bars(7, lambda s: s.a, colour=RED)
    figure = animate([plot, plot], SLIDER)
    window = re.search(r'<svg x="(.*?)" y="(.*?)" width="(.*?)" height="(.*?)"', figure.poster)
    left, top, width, height = np.array(window.groups(), dtype=float) / ([WIDTH, HEIGHT] * 2)
    for a, ours in painted(show, figure):
        agg = canvas()
        ax = agg.figure.add_axes((left, 1 - top - height, width, height), **limits)
        ax.plot(T, wave(a), color=RED, lw=2)
        ax.plot(T[::40], wave(a)[::40] + 1, "o", color=RED, ms=5, mew=0)
        ax.plot(a, 4, "^", color=RED, ms=9, mew=0)
        ax.vlines([5, 6], 1, a + 1, color=RED, lw=2)
        ax.bar(7, a, width=0.7, color=RED)
        assert_alike(ours, agg)


def test_solid_marks_from_a_moving_view(show):
    limits = {"xlim": (-1, 1), "ylim": (-1, 1), "zlim": (0, 9)}
    scene = Scene("x", "y", "z", view=lambda s: (20, -30 * s.a), **limits)
    scene.line(np.cos(T), lambda s: np.sin(s.a * T), T, colour=RED)
    for a, ours in painted(show, animate([scene], SLIDER)):
        agg = canvas()
        ax = agg.figure.add_axes((-0.02, 0.07, 0.98, 0.96), projection="3d", proj_type="ortho")
        ax.set_box_aspect(BOX_SHAPE, zoom=0.98)
        ax.view_init(20, -30 * a)
        ax.plot(np.cos(T), np.sin(a * T), T, color=RED, lw=2, clip_on=False)
        ax.set(**limits)
        assert_alike(ours, agg)


@pytest.mark.parametrize("equal", [False, True])
def test_a_point_sits_on_its_ticks(show, equal):
    plot = Plot("x", "y", xticks={3: "across"}, yticks={5: "up"}, equal=equal)
    plot.line([0, 10], [0, 20]).points(3, 5, colour=RED).line([1, 4], [2, 5], colour="#00ff00")
    page = show(animate([plot]))

    def box(locator):
        return locator.evaluate("element => element.getBoundingClientRect().toJSON()")

    dot = box(page.locator(f"[stroke='{RED}']"))
    across, up = box(page.get_by_text("across")), box(page.get_by_text("up", exact=True))
    assert dot["x"] == pytest.approx(across["x"] + across["width"] / 2, abs=1.5)
    assert dot["y"] == pytest.approx(up["y"] + up["height"] / 2, abs=1.5)
    diagonal = box(page.locator("[stroke='#00ff00']"))
    assert (diagonal["width"] == pytest.approx(diagonal["height"], rel=0.02)) == equal
