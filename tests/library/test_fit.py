import math
import pickle
import tracemalloc

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Ridge

import regresslib as rl

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("name", ["stopping", "plane", "concrete", "growth"])
@pytest.mark.parametrize("intercept", [True, False])
def test_statistics_match_statsmodels(name, intercept):
    data = rl.datasets.load(name)
    x, y = np.array(data.x), np.array(data.y)
    found = rl.fit(rl.Linear(intercept), x, y)
    peer = sm.OLS(y, sm.add_constant(x) if intercept else x).fit()
    assert_allclose(found.weights, peer.params, rtol=1e-9)
    assert_allclose(found.std_errors, peer.bse, rtol=1e-9)
    assert_allclose(found.residuals, peer.resid, atol=1e-9)
    assert_allclose([found.r2, found.mse], [peer.rsquared, peer.ssr / len(y)], rtol=1e-10)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("P", [3, 40])
@pytest.mark.parametrize("ridge", [1e-4, 1, 1e12])
def test_ridge_matches_scikit_learn(ridge, P, intercept):
    rng = np.random.default_rng(P)
    x, y = rng.normal(3, [1, 10, 0.1, 1], (P, 4)), rng.normal(5, 1, P)
    x = np.c_[x, x[:, 0]]
    found = rl.fit(rl.Linear(intercept), x, y, ridge=ridge)
    peer = Ridge(alpha=ridge * P, fit_intercept=intercept, solver="svd").fit(x, y)
    assert_allclose(found.weights, [peer.intercept_] * intercept + [*peer.coef_], rtol=1e-8)
    assert found.mse == pytest.approx(np.mean((peer.predict(x) - y) ** 2), rel=1e-6)
    assert np.isnan(found.std_errors).all()


def test_ridge_on_a_polynomial_with_more_weights_than_points():
    x, y, model = [0, 1, 2], [0, 2, 5], rl.Polynomial(5)
    peer = Ridge(alpha=0.3).fit(model.features(x)[:, 1:], y)
    found = rl.fit(model, x, y, ridge=0.1)
    assert_allclose(found.predict([0.5, 3]), peer.predict(model.features([0.5, 3])[:, 1:]))


def test_dependent_columns_give_an_exact_fit_and_a_warning():
    x = [(1, 15), (2, 25), (4, 45)]
    with pytest.warns(rl.FitWarning, match="'x1', 'x2'") as caught:
        found = rl.fit(rl.Linear(), x, [2, 4, 8])
    assert caught[0].filename == __file__
    assert_allclose(rl.Linear()(x, found.weights), [2, 4, 8])
    assert np.isnan(found.std_errors).all()


@pytest.mark.parametrize("P", [12, 20_000])
@pytest.mark.parametrize(
    ("extra", "named"),
    [
        (lambda a: a, "'a', 'c':"),
        (lambda a: 1e-12 * a, "'a', 'c':"),
        (lambda a: a + 273.15, "'intercept', 'a', 'c':"),
        (lambda a: a / 1000 + 1e4, "'intercept', 'a', 'c':"),
        (lambda a: 0 * a + 0.1, "'intercept', 'c':"),
        (lambda a: 0 * a + 1e-20, "'intercept', 'c':"),
        (lambda a: np.where(a > 0, 0.3, 0.1 + 0.2), "'intercept', 'c':"),
        (lambda a: 0 * a, "of 'c':"),
    ],
)
def test_a_redundant_column_is_named_and_spoils_nothing_else(extra, named, P):
    a, b, y = np.random.default_rng(0).normal(size=(3, P))
    peer = sm.OLS(y, np.c_[np.ones(P), a, b]).fit()
    with pytest.warns(rl.FitWarning, match=named):
        found = rl.fit(rl.Linear(), {"a": a, "b": b, "c": extra(a)}, y)
    assert_allclose(found.residuals, peer.resid, atol=1e-7)
    assert_allclose([found.weights[2], found.std_errors[2]], [peer.params[2], peer.bse[2]], 1e-6)
    assert math.isnan(found.std_errors[3])


@pytest.mark.parametrize("P", [1, 2, 5])
@pytest.mark.parametrize("model", [rl.Linear(), rl.Linear(False), rl.Polynomial(2)], ids=repr)
def test_more_weights_than_points(model, P):
    rng = np.random.default_rng(P)
    x, y = rng.normal(size=(P, 7)), rng.normal(size=P)
    with pytest.warns(rl.FitWarning, match=f"{model.size(7)} weights but only {P} point"):
        found = rl.fit(model, x, y)
    assert_allclose(model(x, found.weights), y)
    assert np.isnan(found.std_errors).all()


def test_too_high_a_degree_gives_the_lowest_one_that_fits():
    with pytest.warns(rl.FitWarning, match=r"x\^5"):
        found = rl.fit(rl.Polynomial(5), [1, 2, 3] * 3, [1, 4, 9] * 3)
    assert_allclose(found.weights, [0, 0, 1, 0, 0, 0], atol=1e-14)


def test_a_polynomial_in_inputs_that_depend_on_one_another():
    a, y = np.random.default_rng(0).normal(size=(2, 40))
    with pytest.warns(rl.FitWarning):
        found = rl.fit(rl.Polynomial(3), np.c_[a, a + 273.15], y)
    assert_allclose(found.residuals, y - np.polyval(np.polyfit(a, y, 3), a), atol=1e-10)


@pytest.mark.parametrize("level", [0, 0.1, 1e9])
@pytest.mark.parametrize("model", [rl.Linear(), rl.Polynomial(2), rl.Network(2)], ids=repr)
def test_a_constant_output_has_no_r2(model, level):
    found = rl.fit(model, np.arange(7), np.full(7, level))
    assert found.predict(2.5) == pytest.approx(level, rel=1e-15)
    assert math.isnan(found.r2)
    assert "R² undefined" in repr(found)


def test_as_many_weights_as_points_leaves_no_standard_errors():
    found = rl.fit(rl.Linear(), [0, 1], [1, 3])
    assert_allclose(found.weights, [1, 2])
    assert np.isnan(found.std_errors).all()


@pytest.mark.parametrize("model", [rl.Polynomial(0), rl.Basis()], ids=repr)
def test_an_intercept_alone_is_the_mean(model):
    found = rl.fit(model, [1, 2, 3], [1, 2, 6])
    assert_allclose([*found.weights, *found.predict([9]), found.r2], [3, 3, 0], atol=1e-15)
    assert_allclose(found.std_errors, np.std([1, 2, 6], ddof=1) / np.sqrt(3))


def test_a_basis_function_that_looks_at_all_the_points_cannot_mislead():
    found = rl.fit(rl.Basis(np.sin, lambda x: x - x.mean()), [0, 1, 2, 7], [1, 3, 5, 4])
    with pytest.raises(ValueError, match="f2 no longer gives"):
        found.predict([10, 11])


def test_the_table_shows_names_as_text():
    found = rl.fit(rl.Linear(), {"</script>": [0, 1, 3]}, {"cost in $ & <b>US$": [0, 2, 6]})
    html = found._repr_html_()
    assert "&lt;/script&gt;" in html and "cost in $ &amp; &lt;b&gt;US$" in html
    assert "<b>" not in html and "</script>" not in html
    rows = [line.split() for line in repr(found).splitlines()[2:4]]
    assert rows == [["intercept", "0", "0"], ["</script>", "2", "0"]]


@pytest.mark.parametrize(
    "model", [rl.Linear(), rl.Polynomial(3), rl.Basis(np.sin), rl.Network(3)], ids=repr
)
def test_a_fit_outlives_its_data_and_can_be_saved(model):
    x, y = np.random.default_rng(0).normal(size=(2, 30))
    found = rl.fit(model, x, y)
    expected = model([0.1, 0.2], found.weights)
    x[:], y[:] = 0, 0
    assert_allclose(pickle.loads(pickle.dumps(found)).predict([0.1, 0.2]), expected)


def test_a_large_fit_makes_no_copy_of_the_data():
    rng = np.random.default_rng(0)
    x, y = rng.normal(100, 1, (100_000, 50)), rng.normal(size=100_000)
    tracemalloc.start()
    rl.fit(rl.Linear(), x, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.nbytes / 10


def test_networks_reach_the_noise_floor():
    successes = 0
    for rng in map(np.random.default_rng, range(50)):
        x = rng.uniform(size=100)
        y = np.sin(4 * np.pi * x) + rng.normal(0, 0.1, 100)
        successes += rl.fit(rl.Network(20), x, y).mse <= 1.2 * 0.1**2
    assert successes >= 48


@pytest.mark.parametrize("activation", ["relu", "tanh"])
def test_a_network_on_motorcycle_is_good_from_every_seed_and_repeatable(activation):
    data, model = rl.datasets.load("motorcycle"), rl.Network(10, activation)
    fits = [rl.fit(model, data.x, data.y, seed=seed) for seed in [*range(10), 0]]
    assert max(np.mean((model(data.x, f.weights) - data.y) ** 2) for f in fits) <= 480
    assert_array_equal(fits[0].weights, fits[-1].weights)
    assert not np.allclose(fits[0].weights, fits[1].weights)


@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (1e-150, 0), (1e150, 0), (1, 1e9)])
def test_a_network_needs_no_scaling_of_its_inputs(unit, offset):
    t = np.random.default_rng(0).uniform(-1, 1, (400, 2))
    x = np.c_[offset + unit * t[:, 0], t[:, 1]]
    y = offset + unit * (np.abs(t[:, 0] + t[:, 1]) + t[:, 0] ** 2)
    found = rl.fit(rl.Network(10), x[:300], y[:300])
    assert np.std(found.predict(x[300:]) - y[300:]) < 0.05 * np.std(y)
    assert_allclose(found.model(x, found.weights), found.predict(x), atol=1e-5 * unit)


def test_a_network_ignores_a_constant_input_and_says_so():
    data = rl.datasets.load("curve")
    with pytest.warns(rl.FitWarning, match="'unit 1: c'"):
        found = rl.fit(rl.Network(8), {"x": data.x, "c": np.full(80, 0.1)}, data.y)
    assert found.mse < 0.01
    assert_allclose(found.predict({"x": data.x, "c": np.full(80, 9)}), data.y - found.residuals)


def test_a_ridge_penalty_on_a_network_is_minimised():
    data, model = rl.datasets.load("curve"), rl.Network(3, "tanh")
    z, t = rl.standardise(data.x)[0], rl.standardise(data.y)[0]
    w = rl.fit(model, z, t, ridge=0.01).weights
    pull = 2 * 0.01 * np.r_[0, w[1:]]
    imbalance = rl.LeastSquares(model, z, t).gradient(w) + pull
    assert np.linalg.norm(imbalance) < 0.1 * np.linalg.norm(pull)


def test_nearly_dependent_columns_that_span_several_blocks():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(250_000, 8)) + 1e4 * rng.normal(size=(250_000, 1))
    x[-1] *= 50  # the extremes lie in the last block
    y = x @ np.arange(8) + rng.normal(size=len(x))
    expected = np.linalg.lstsq(np.column_stack([np.ones(len(x)), x]), y)[0]
    np.testing.assert_allclose(rl.fit(rl.Linear(), x, y).weights, expected, atol=1e-8)


@pytest.mark.parametrize(("P", "N"), [(40_003, 1), (5003, 6), (5003, 7), (5003, 15), (1303, 75)])
@pytest.mark.parametrize("intercept", [True, False])
def test_a_table_of_several_blocks_matches_statsmodels(P, N, intercept):
    rng = np.random.default_rng(N)
    table = rng.normal(3, 1, (P, N + 1))
    x, y = table[:, :N], table[:, N]
    peer = sm.OLS(y, np.c_[np.ones((P, int(intercept))), x]).fit(method="qr")
    for layout in (x, np.ascontiguousarray(x), np.asfortranarray(x)):
        found = rl.fit(rl.Linear(intercept=intercept), layout, y)
        assert_allclose(found.weights, peer.params, atol=1e-12)
        assert_allclose(found.std_errors, peer.bse, rtol=1e-10)
        assert_allclose(found.residuals, peer.resid, atol=1e-10)
        assert found.r2 == pytest.approx(peer.rsquared, abs=1e-12)


def test_the_mean_of_a_long_table_is_a_fit_with_no_columns():
    y = np.arange(40_001.0)
    assert_allclose(rl.fit(rl.Polynomial(0), y, y).weights, [20_000])
