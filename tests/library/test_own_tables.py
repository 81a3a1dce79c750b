"""Ordinary use that could give a wrong number gives the right one, or is refused with the cause."""

import math
import pickle
import re
import tracemalloc
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from library import exact
from numpy.testing import assert_allclose
from sklearn.datasets import load_diabetes

import regresslib as rl

pytestmark = pytest.mark.filterwarnings("error")
YEARS = np.arange(1990.0, 2021)
T = YEARS - 1990
Y = 50 + 0.8 * T + 0.05 * T**2 + np.random.default_rng(0).normal(0, 2, 31)


def printed(found):
    return [Fraction(re.split(r"  +", line)[1]) for line in repr(found).splitlines()[2:-1]]


def curve(panel):
    return rl.figures.animate(panel).matplotlib().axes[0].lines[-1].get_xydata().T


def test_a_feature_that_looks_at_all_the_points_is_right_or_refused():
    model, line = rl.Basis(lambda x: x - x.min()), np.polyfit(YEARS, Y, 1)
    found = rl.fit(model, YEARS, Y)
    assert found.predict(2025) == pytest.approx(np.polyval(line, 2025))
    assert_allclose(found.predict(YEARS[5:9]), np.polyval(line, YEARS[5:9]))
    with pytest.raises(ValueError, match="f1 no longer gives"):
        found.predict(1980)
    x, y = curve(rl.figures.panels.fit(rl.LeastSquares(model, YEARS, Y), found.weights))
    assert_allclose(y[x >= 1990], np.polyval(line, x[x >= 1990]))
    assert np.isnan(y[x < 1990]).all()


@pytest.mark.parametrize(
    "f",
    [
        lambda x: x / x.max(),
        lambda x: (x - x.mean()) / x.std(),
        lambda x: x > np.median(x),
        lambda x: np.arange(len(x)),
        np.cumsum,
    ],
)
def test_its_relatives_are_refused_where_they_would_mislead(f):
    found = rl.fit(rl.Basis(f), YEARS, Y)
    assert_allclose(found.predict(YEARS), Y - found.residuals)
    with pytest.raises(ValueError, match="no longer gives"):
        found.predict([2025, 2026, 2027, 2028, 2029, 2030])


@pytest.mark.parametrize("where", ["a notebook", "a function"])
def test_fits_made_in_a_loop_keep_their_own_variables(where):
    source = """
def hinge(x):
    return np.maximum(x - k, 0)
results, knots = [], [0]
for k in (2000, 2005, 2010):
    knots[0] = k
    for f in (lambda x: np.maximum(x - k, 0), lambda x: hinge(x), lambda x: (x - knots[0]).clip(0)):
        results.append((k, rl.fit(rl.Basis(f), YEARS, Y), rl.LeastSquares(rl.Basis(f), YEARS, Y)))
"""
    if where == "a function":
        body = source.replace("\n", "\n    ")
        source = f"def make():{body}return results\nresults = make()"
    exec(source, names := dict(globals()))
    for k, found, cost in names["results"]:
        expected = np.polyval(np.polyfit((YEARS - k).clip(0), Y, 1), (YEARS - k).clip(0))
        for got in (found.predict(YEARS), cost.model(YEARS, found.weights)):
            assert_allclose(got, expected)


def square(x):
    return x * x


def test_a_fit_with_a_named_function_can_still_be_saved():
    found = pickle.loads(pickle.dumps(rl.fit(rl.Basis(square), [1, 2, 3], [1, 4, 9])))
    assert found.predict(5) == pytest.approx(25) and found.terms[1] == "square"


@pytest.mark.parametrize("ridge", [0, 1])
@pytest.mark.parametrize("degree", range(1, 13))
def test_printed_weights_reproduce_the_fit_or_are_not_printed(degree, ridge):
    found = rl.fit(rl.Polynomial(degree), YEARS, Y, ridge=ridge)
    if "centre x" in repr(found):
        assert degree > 4 and "intercept" not in repr(found)
        return
    weights = printed(found)
    assert all(weights)
    for year in (1990, 2004, 2020):
        value = sum(w * year**k for k, w in enumerate(weights))
        assert float(value) == pytest.approx(found.predict(year), abs=0.05)


def test_weights_that_no_float_can_carry_are_refused_and_the_true_curve_is_drawn():
    found, cost = (use(rl.Polynomial(7), YEARS, Y) for use in (rl.fit, rl.LeastSquares))
    with pytest.warns(rl.FitWarning, match="centre x"):
        w = found.weights
    for use in (cost, cost.gradient, lambda w: cost.model(YEARS, w), lambda w: rl.newton(cost, w)):
        with pytest.raises(ValueError, match="centre x"):
            use(w)
    for given in (w, found, lambda s: w):
        x, y = curve(rl.figures.panels.fit(cost, given))
        assert_allclose(y, np.polynomial.Polynomial.fit(YEARS, Y, 7)(x), atol=1e-6)


@pytest.mark.parametrize("first", [0, 8000])
def test_a_column_of_rounding_error_is_undetermined(first):
    x = first + np.arange(40.0)
    y = 8 + np.sin(np.pi * x / 2) + np.random.default_rng(0).normal(0, 0.1, 40)
    waves = [lambda x, k=k, f=f: f(k * np.pi * x / 2) for k in (1, 2) for f in (np.sin, np.cos)]
    with pytest.warns(rl.FitWarning, match="of 'f3':"):
        found = rl.fit(rl.Basis(*waves), x, y)
    assert found.predict(first + 10.5) == pytest.approx(8 - 0.5**0.5, abs=0.1)
    assert found.weights[3] == 0 and math.isnan(found.std_errors[3])
    assert np.abs(rl.newton(rl.LeastSquares(rl.Basis(*waves), x, y)).weights).max() < 10
    # The next wave up is the first again, but for rounding.
    with pytest.warns(rl.FitWarning, match="of 'f1', 'f2':"):
        twice = rl.fit(rl.Basis(waves[0], lambda x: np.sin(3 * np.pi * x / 2)), x, y)
    assert np.abs(twice.weights).max() < 10


def test_a_step_at_a_data_point_is_not_taken_for_rounding():
    found = rl.fit(rl.Basis(lambda x: x >= 2005, lambda x: x == 2000, np.floor), YEARS, Y)
    peer = sm.OLS(Y, np.c_[T**0, YEARS >= 2005, YEARS == 2000, YEARS]).fit()
    assert_allclose(found.weights, peer.params, rtol=1e-8)


def test_only_the_weights_that_indicators_leave_open_are_undetermined():
    diabetes = load_diabetes(scaled=False)
    (age, sex, bmi), model = diabetes.data[:, :3].T, rl.Polynomial(2)
    x = {"bmi": bmi, "young": age <= 40, "old": age > 55, "sex": sex == 2}
    F, fixed = model.features(x), [0, 1, 5, 6, 7, 8, 11, 13]
    peer = sm.OLS(diabetes.target, F[:, [*fixed, 2, 3, 4]]).fit()
    for arguments in [(model, x), (rl.Linear(), F[:, 1:])]:
        with pytest.warns(rl.FitWarning):
            found = rl.fit(*arguments, diabetes.target)
        assert np.flatnonzero(np.isfinite(found.std_errors)).tolist() == fixed
        assert_allclose(found.std_errors[fixed], peer.bse[:8])


@pytest.mark.parametrize(("P", "N"), [(30, 4), (5, 9), (40, 400)])
def test_of_equal_fits_the_shortest_on_standardised_columns_is_returned(P, N):
    rng = np.random.default_rng(P)
    x, y = rng.normal(50, 10.0 ** rng.integers(-2, 3, N), (P, N)), rng.normal(size=P)
    x[:, 0] = 3 * x[:, 1] + 1000
    with pytest.warns(rl.FitWarning):
        found = rl.fit(rl.Linear(), x, y)
    z, _, scale = rl.standardise(x)
    assert_allclose(found.weights[1:] * scale, np.linalg.pinv(z, 1e-9) @ y, atol=1e-7)


TABLE = pd.DataFrame({"area": [50.0, 80, 65, 90, 70], "rooms": [2, 3, 2, 4, 4]})
PRICE = 10 + 2 * TABLE.area + 5 * TABLE.rooms
SWAPPED = TABLE[["rooms", "area"]]


@pytest.mark.parametrize("name", ["intercept", "const"])
def test_labelled_weights_are_honoured_on_every_path(name):
    w = pd.Series({"rooms": 5, name: 10, "area": 2})
    cost = rl.LeastSquares(rl.Linear(), TABLE, PRICE)
    for given in (w, w.to_dict(), w.to_frame(), w.to_frame().T):
        assert cost(given) < 1e-20 and np.abs(cost.gradient(given)).max() < 1e-9
        assert_allclose(rl.Linear()(SWAPPED, given), PRICE)
        assert rl.newton(cost, given).weights[0].tolist() == [10, 2, 5]
    assert "(10, 2, 5)" in rl.figures.descent(cost, pd.DataFrame([w, w])).poster
    panel = rl.figures.panels.fit
    assert (
        rl.figures.animate(panel(cost, w)).poster
        == rl.figures.animate(panel(cost, [10, 2, 5])).poster
    )
    for strange in (
        w.rename({"area": "size", "rooms": "beds"}),
        pd.Series([10, 2, 5]).sort_values(),
    ):
        with pytest.raises(ValueError, match="is labelled"):
            cost(strange)


@pytest.mark.parametrize(
    "model", [rl.Linear(), rl.Basis(lambda x: x[:, 0]), rl.Network(2)], ids=repr
)
def test_fitted_weights_find_their_own_columns(model):
    found = rl.fit(model, TABLE, PRICE)
    assert_allclose(model(SWAPPED, found.weights), found.predict(TABLE))
    with pytest.raises(ValueError, match="fitted to the columns"):
        rl.LeastSquares(model, SWAPPED, PRICE)(found.weights)
    assert type(found.weights + 0) is np.ndarray and repr(found.weights).startswith("array(")


def test_the_cure_for_mismatched_labels_pairs_the_rows():
    table = pd.DataFrame({"x": YEARS, "y": Y}).sort_values("y", ascending=False)
    x, y = table.x.reset_index(drop=True), table.y
    with pytest.raises(ValueError, match="different row labels") as error:
        rl.fit(rl.Polynomial(2), x, y)
    (cure,) = re.findall(r"y\.\w+[(\[].*?[)\]]", str(error.value))
    assert rl.fit(rl.Polynomial(2), x, eval(cure)).r2 > 0.99


def test_a_change_that_would_be_ignored_is_refused():
    cost, found = (use(rl.Linear(), YEARS, Y) for use in (rl.LeastSquares, rl.fit))
    for thing, names in [(cost, "x y model"), (found, "weights model ridge mse")]:
        for name in names.split():
            with pytest.raises(AttributeError, match=name):
                setattr(thing, name, getattr(thing, name))
    with pytest.raises(ValueError, match="read-only"):
        found.weights[0] = 0


def test_an_r2_with_no_intercept_is_called_uncentred():
    x, y = range(1, 7), [21, 19, 22, 20, 23, 21]
    assert ", R² 0.14" in repr(rl.fit(rl.Linear(), x, y))
    through_origin = rl.fit(rl.Linear(intercept=False), x, y)
    assert all(
        "uncentred R² 0.82" in text for text in (repr(through_origin), through_origin._repr_html_())
    )


def test_predict_takes_a_data_sets_own_table_and_a_value_for_all_points():
    for name in ("stopping", "growth"):
        data = rl.datasets.load(name)
        found, table = rl.fit(rl.Linear(), data.x, data.y), pd.DataFrame(data.table)
        for given in (table, table[table.columns[::-1]], data.table):
            assert_allclose(found.predict(given), found.predict(data.x))
        assert_allclose(found.predict(table.iloc[3]), found.predict(data.x)[3])
    assert_allclose(
        rl.fit(rl.Linear(), TABLE, PRICE).predict({"area": [60, 70], "rooms": 2}), [140, 160]
    )


@pytest.mark.parametrize(
    "f", [math.sin, lambda x: max(x, 0), lambda x: x["area"], lambda x: x.area]
)
def test_a_basis_function_for_one_point_or_a_table_is_explained(f):
    with pytest.raises(ValueError, match=r"all the points at once.*np\.maximum.*x\[:, 0\]"):
        rl.fit(rl.Basis(f), TABLE, PRICE)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("twins", [False, True])
@pytest.mark.parametrize("ridge", [0, 1e-9, 0.1])
def test_wide_tables_match_exact_arithmetic(ridge, twins, intercept):
    """scikit-learn is no reference here. With a repeated row, its SVD finds 1e-13 for a singular
    value of 0, and a tiny penalty magnifies that into the sixth digit of a prediction."""
    rng, P = np.random.default_rng(0), 12
    x, y = rng.normal(size=(16, 300)), rng.normal(size=P)
    x[1] = x[0] if twins else x[1]
    x -= intercept * x[:P].mean(axis=0)
    x /= np.std(x[:P], axis=0) if intercept else np.linalg.norm(x[:P], axis=0)
    # As the penalty vanishes, ridge tends to the shortest of the equal fits.
    expected = exact.wide_predictions(x, y, ridge or 2.0**-100, intercept)
    with pytest.warns(rl.FitWarning) if not ridge else np.errstate():
        found = rl.fit(rl.Linear(intercept), x[:P], y, ridge=ridge)
    assert_allclose(found.predict(x), expected, rtol=0, atol=1e-12)
    assert_allclose(found.residuals, y - expected[:P], rtol=0, atol=1e-12)


def test_descent_on_a_wide_table_matches_a_loop():
    rng = np.random.default_rng(0)
    X, y, w = np.c_[np.ones(20), rng.normal(size=(20, 300))], rng.normal(size=20), np.zeros(301)
    cost = rl.LeastSquares(rl.Linear(), X[:, 1:], y)
    for _ in range(9):
        w = w - 0.01 * 2 / 20 * X.T @ (X @ w - y)
    assert_allclose(rl.gradient_descent(cost, step=0.01, iterations=9).weights[-1], w)
    assert rl.gradient_descent(cost, iterations=500).status == "converged"
    # Two points with the same inputs cannot both be fitted: each misses by half their gap.
    twins = rl.LeastSquares(rl.Linear(), X[[0, *range(19)], 1:], y)
    run = rl.gradient_descent(twins, iterations=500)
    assert run.status == "converged" and run.costs[-1] == pytest.approx((y[0] - y[1]) ** 2 / 40)


@pytest.mark.parametrize("model", [rl.Polynomial(3), rl.Network(40)], ids=repr)
def test_predict_works_in_blocks(model):
    x = np.random.default_rng(0).normal(size=(15_000, 8))
    found = rl.fit(
        model, x[: 600 if model.linear else 30], x[: 600 if model.linear else 30, 0], ridge=1
    )
    tracemalloc.start()
    predictions = found.predict(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * x.nbytes  # all the units at once would be 5 times x, and the features 20
    assert_allclose(predictions[::99], model(x[::99], found.weights), atol=1e-9)


def test_a_wide_table_of_nearly_parallel_columns_is_still_fitted_exactly():
    with pytest.warns(rl.FitWarning):
        found = rl.fit(rl.Polynomial(180), T / 30, Y)
    assert_allclose(found.predict(T / 30), Y, atol=1e-6)
