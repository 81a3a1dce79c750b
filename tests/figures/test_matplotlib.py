"""Picture files and matplotlib's `Figure`; and drawing with neither matplotlib nor widgets."""

import subprocess
import sys

import numpy as np
import pytest
from figures.unpacking import line_cost, line_figure
from matplotlib.figure import Figure
from PIL import Image
from pypdf import PdfReader

import regresslib as rl
from regresslib.figures import Plot, Scene, Slider, animate

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("k", [0, 30, 75])
def test_the_figure_holds_the_data_in_its_own_units(k):
    cost = line_cost()
    w = rl.gradient_descent(cost, [-1, -2], 0.5, 75).weights[k]
    figure = line_figure().matplotlib(k=k)
    left, right = figure.axes
    assert isinstance(figure, Figure) and figure._repr_png_().startswith(b"\x89PNG")
    assert (left.get_xlabel(), right.get_ylabel()) == ("x", "w₁")
    assert np.array_equal(left.lines[0].get_xydata(), np.c_[cost.x, cost.y])
    x, y = left.lines[-1].get_data()
    assert np.allclose(y, w[0] + w[1] * x)
    assert np.allclose(right.lines[-2].get_xydata(), [w])
    assert f"iteration k = {k} " in figure.get_supxlabel()


def test_files_show_the_frame_asked_for(tmp_path):
    figure = line_figure()
    for name, k in [("a.png", 3), ("b.PNG", 70), ("a.pdf", 70), ("a.html", 70), ("a.svg", 3)]:
        figure.save(tmp_path / name, k=k)
    early, late = (np.asarray(Image.open(tmp_path / name)) for name in ("a.png", "b.PNG"))
    assert early.shape[1] > 1500 and (early != late).any()
    assert "iteration k = 70" in PdfReader(tmp_path / "a.pdf").pages[0].extract_text()
    assert "iteration k = 70<" in (tmp_path / "a.html").read_text("utf-8")


@pytest.mark.parametrize("solid", [False, True])
def test_a_gif_plays_one_slider_and_leaves_no_trace_of_earlier_frames(tmp_path, solid):
    panel = Scene("x", "y", "z", zlim=(0, 1)) if solid else Plot("x", "y")
    panel.points(lambda s: [s.k, s.a, 0.5][: 2 + solid], colour="#ff0000", size=14)
    animate(panel, {"a": [1, 2], "k": range(4)}).save(tmp_path / "a.gif", a=1)
    with Image.open(tmp_path / "a.gif") as film:
        places = []
        for frame in range(film.n_frames):
            film.seek(frame)
            across = np.nonzero(np.asarray(film.convert("RGB"), int) @ [1, -1, 0] > 128)[1]
            assert np.ptp(across) < 25
            places.append(across.mean())
    assert len(places) == 4 and np.allclose(np.diff(places), places[1] - places[0], atol=1)
    assert places[1] > places[0] + 20


def test_drawing_with_matplotlib_changes_no_later_figure():
    def box():
        return animate(Scene("x", "y", "z").line([0, 1], [0, 1], [0, 1]))

    before = box().html()
    box().matplotlib()
    assert box().html() == before


def test_labels_are_text_and_never_mathematics(tmp_path):
    label = r"$a_{ and US$ \nope"
    plot = Plot(label, label, title=label, xticks={1: label}).line([0, 2], [0, 2], label=label)
    figure = animate(plot.text(1, 1, words=label), {"a": Slider(label, [1])})
    figure.save(tmp_path / "a.pdf")
    assert PdfReader(tmp_path / "a.pdf").pages[0].extract_text().count("US$") == 7


@pytest.mark.parametrize(
    ("name", "at", "message"),
    [("a.png", {"j": 1}, "no slider 'j'.*are: k"), ("a.gif", {"k": 1}, "GIF plays a slider")],
)
def test_a_refusal_leaves_the_old_file(tmp_path, name, at, message):
    (tmp_path / name).write_text("old")
    with pytest.raises(ValueError, match=message):
        line_figure().save(tmp_path / name, **at)
    assert (tmp_path / name).read_text() == "old"


def test_html_needs_only_numpy_and_contourpy():
    code = """
import sys
sys.modules.update(dict.fromkeys(["matplotlib", "PIL", "ipywidgets", "anywidget", "IPython"]))
import regresslib as rl
data = rl.datasets.load("plane")
cost, bowl = rl.LeastSquares(rl.Linear(), data.x, data.y), rl.Cost(lambda w: w @ w)
print(rl.figures.descent(cost, rl.newton(cost)).html().count("rl-panel\\""))
print(rl.figures.descent(bowl, rl.newton(bowl, [1, 2])).html().count("rl-panel\\""))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["2", "2"]
