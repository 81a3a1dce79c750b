from pathlib import Path

import autograd
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import regresslib as rl
from regresslib.datasets import load


def fitted(name, model):
    data = load(name)
    return rl.fit(model, data.x, data.y)


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("line", (50,)),
        ("plane", (50, 2)),
        ("curve", (80,)),
        ("stopping", (50,)),
        ("mammals", (62,)),
        ("motorcycle", (133,)),
        ("longley", (16, 6)),
        ("concrete", (1030, 8)),
        ("growth", (98, 4)),
    ],
)
def test_shapes_names_and_fresh_copies(name, shape):
    data = load(name)
    assert (data.x.shape, data.y.shape) == (shape, shape[:1])
    assert {len(column) for column in data.table.values()} == {shape[0]}
    cost = rl.LeastSquares(rl.Linear(), data.x, data.y)
    assert (cost.x_names, cost.y_name) == (data.x_names, data.y_name)
    data.y[:] = 0
    assert load(name).y.any()


@pytest.mark.parametrize(
    ("name", "recipe", "noise"),
    [
        ("line", lambda x: x, 0.05),
        ("plane", lambda x: 1 - x[:, 0] - x[:, 1], 0.1),
        ("curve", lambda x: 2 * x**2 - x / 2 + 0.3 * np.sin(7 * x), 0.07),
    ],
)
def test_generated_data_follow_their_recipes(name, recipe, noise):
    data = load(name)
    assert np.sqrt(np.mean((data.y - recipe(data.x)) ** 2)) == pytest.approx(noise, rel=0.2)


def test_the_figures_that_the_chapters_quote():
    X = np.c_[np.ones(50), load("line").x]
    assert round(np.trace(X.T @ X) / 50, 1) == 1.3
    assert round(2 * np.linalg.eigvalsh(X.T @ X / 50)[-1], 1) == 2.4
    assert round(fitted("curve", rl.Linear()).mse, 1) == 0.4
    assert round(fitted("curve", rl.Polynomial(2)).mse, 2) == 0.04
    cost = rl.LeastSquares(rl.Network(12), load("curve").x, load("curve").y)
    assert round(rl.gradient_descent(cost, step=0.1, iterations=3000).costs[-1], 2) == 0.01


def test_real_data_give_their_known_fits():
    assert_allclose(fitted("stopping", rl.Linear()).weights, [-17.5791, 3.9324], atol=5e-5)
    mammals = load("mammals")
    power_law = rl.fit(rl.Basis(np.log), mammals.x, np.log(mammals.y))
    assert_allclose(power_law.weights, [2.1348, 0.7517], atol=5e-5)
    errors = [fitted("motorcycle", rl.Polynomial(degree)).mse for degree in (1, 6, 12)]
    assert_allclose(errors, [2113.9, 1044.5, 463.9], atol=0.05)
    assert fitted("concrete", rl.Linear()).r2 == pytest.approx(0.6155, abs=5e-5)
    assert fitted("longley", rl.Linear()).mse == pytest.approx(52_277, abs=0.5)
    lines = [rl.fit(rl.Linear(), data.x, data.y).weights for data in load("anscombe")]
    assert_allclose(lines, [[3, 0.5]] * 4, atol=0.003)


def test_growth_gives_the_published_coefficients():
    table = load("growth").table
    rates = [table["investment_pct"], table["population_growth_pct"] + 5, table["schooling_pct"]]
    x = np.log(np.column_stack([table["gdp_1960"], *np.divide(rates, 100)]))
    found = rl.fit(rl.Linear(), x, np.log(table["gdp_1985"] / table["gdp_1960"]))
    assert_allclose(found.weights[1:], [-0.289, 0.524, -0.505, 0.233], atol=0.002)
    assert_allclose(found.std_errors[1:], [0.062, 0.087, 0.288, 0.060], atol=0.002)


def test_countries_keeps_its_text_and_its_gaps_in_matching_rows():
    data = load("countries")
    theirs = pd.read_csv(Path(rl.datasets.__file__).with_name("countries.csv"))
    pd.testing.assert_frame_equal(pd.DataFrame(data.table), theirs)
    np.testing.assert_array_equal(np.c_[data.x, data.y], theirs.select_dtypes("number"))
    assert len(theirs.dropna()) == 110 and "195 points, 85 with gaps" in repr(data)
    with pytest.raises(ValueError, match="is missing"):
        rl.fit(rl.Linear(), data.x, data.y)


def test_countries_gives_the_fit_that_statsmodels_does():
    table = pd.DataFrame(load("countries").table)
    table = table.dropna(subset=["growth_pct", "income_usd", "investment_pct"])
    regions = pd.get_dummies(table["region"], drop_first=True)
    x = {"income": np.log(table["income_usd"]), "investment": table["investment_pct"], **regions}
    found = rl.fit(rl.Linear(), x, table["growth_pct"])
    assert (len(table), round(found.r2, 4)) == (161, 0.1106)
    assert_allclose(found.weights[1:3], [-0.8165, 0.0886], atol=5e-5)
    assert_allclose(found.std_errors[1:3], [0.3408, 0.0437], atol=5e-5)


def test_names_follow_rows_and_columns_but_not_arithmetic():
    data = load("concrete")

    def names(x):
        return rl.LeastSquares(rl.Linear(), x, np.ones(len(x))).x_names

    assert names(data.x[data.y > 40]) == data.x_names
    assert names(data.x[:9, [7, 0]]) == ["age (days)", "cement (kg/m³)"]
    assert names(data.x[:, 7]) == ["age (days)"]
    assert names(np.log(data.x[:, 7])) == names(data.x[0]) == ["x"]


def test_the_arrays_behave_like_any_others():
    x = load("stopping").x
    assert repr(x[:2]) == "array([4., 4.])"
    assert {type(f(x)) for f in (np.mean, np.median, np.std, np.max)} == {np.float64}
    assert autograd.grad(lambda w: (x * w + w * x).sum())(1.0) == 2 * x.sum()


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(ValueError, match=r"'cars'.*stopping"):
        load("cars")


OURS = rl.datasets.NAMES[: rl.datasets.NAMES.index("countries") + 1]  # A fork's follow.


@pytest.mark.parametrize("name", OURS)
def test_the_book_describes_each_data_set(name):
    page = (Path(__file__).parents[2] / "book" / "datasets.md").read_text(encoding="utf-8")
    data = load(name)[0] if name == "anscombe" else load(name)
    assert f"| `{name}` | {len(data.y)} |" in page
    if not data.source.startswith("Generated"):
        section = page.split(f"### {name}\n")[1].split("\n#")[0]
        assert data.source.split(")")[0].split(",")[0] in section
        assert all(f"`{column}`" in section for column in data.table)


ABOUT = '{"source": "Ours.", "inputs": ["load"], "output": "length", "labels": {"load": "N"}}'
TABLE = "spring,load,length\né,1,52.5\nb,2,\n"


@pytest.fixture
def own(tmp_path, monkeypatch):
    """Load a data set from these two files."""

    def loaded(table=TABLE, about=ABOUT):
        (tmp_path / "own.csv").write_bytes(table.encode() if isinstance(table, str) else table)
        if about:
            (tmp_path / "own.json").write_text(about, encoding="utf-8-sig")
        return load("own")

    monkeypatch.setattr(rl.datasets._files, "FOLDER", tmp_path)
    monkeypatch.setattr(rl.datasets, "NAMES", ("own",))
    return loaded


@pytest.mark.parametrize(
    "table",
    [
        TABLE,
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        TABLE.replace(",", ", ") + ",,\n\n",
        TABLE.replace(",", ";"),
        TABLE.replace(",", "\t"),
    ],
    ids=["clean", "Excel", "spaces and empty rows", "semicolons", "tabs"],
)
def test_a_data_set_of_ones_own_is_two_files(own, table):
    data = own(table)
    np.testing.assert_array_equal([data.x, data.y], [[1, 2], [52.5, np.nan]])
    assert (data.x_names, data.y_name, data.source) == (["N"], "length", "Ours.")
    assert list(data.table["spring"]) == ["é", "b"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"about": None}, "own.csv needs a file own.json"),
        ({"about": ABOUT[:-1]}, "own.json .* line 1"),
        ({"about": ABOUT.replace("output", "outputs")}, "own.json .* 'outputs'"),
        ({"about": ABOUT.replace('["load"]', '"load"')}, "own.json beside it, like"),
        ({"table": "Trial 3\n" + TABLE}, "must name 'load' once. It has ..Trial 3"),
        ({"table": TABLE + "Total,3,52.5"}, "last row of own.csv is labelled 'total'"),
        ({"table": "load,length"}, "a row for each point"),
        ({"table": TABLE.replace("spring", "load")}, "must name 'load' once"),
        ({"table": TABLE.replace("52.5", "52,5")}, "Row 2 of own.csv has 4 cells"),
        ({"table": TABLE.replace("52.5", '"52,5"')}, "Row 2 of own.csv has '52,5' for length"),
        ({"table": TABLE.encode("cp1252")}, "own.csv is not UTF-8"),
    ],
)
def test_a_fault_in_those_files_is_named(own, files, cause):
    with pytest.raises(ValueError, match=cause):
        own(**files)
