"""Intervals, cross-validation, the automatic penalty and Adam, against their peers."""

import autograd.misc.optimizers
import numpy as np
import pandas as pd
import pytest
import scipy.stats
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.model_selection import PredefinedSplit, cross_val_predict

import regresslib as rl
from regresslib._numerics.t_distribution import t_quantile

pytestmark = pytest.mark.filterwarnings("error")
CARS, GROWTH = rl.datasets.load("stopping"), rl.datasets.load("growth")


@pytest.mark.parametrize("freedom", [1, 2, 3, 10, 48, 1000, 10**7])
def test_students_t_matches_scipy(freedom):
    for level in (0.01, 0.5, 0.95, 0.999999):
        assert t_quantile(level, freedom) == pytest.approx(
            scipy.stats.t.isf((1 - level) / 2, freedom), rel=1e-8
        )


@pytest.mark.parametrize("level", [0.5, 0.95])
@pytest.mark.parametrize(
    ("model", "data"),
    [
        (rl.Linear(), GROWTH),
        (rl.Linear(False), GROWTH),
        (rl.Polynomial(3), CARS),
        (rl.Basis(np.log), CARS),
    ],
)
def test_intervals_match_statsmodels(model, data, level):
    found, new = rl.fit(model, data.x, data.y), data.x[:7] * 1.3
    peer = sm.OLS(np.array(data.y), model.features(data.x)).fit(method="qr")
    for kind in ("prediction", "mean"):
        expected = peer.get_prediction(model.features(new)).conf_int(kind != "mean", 1 - level)
        assert_allclose(found.interval(new, kind, level), expected.T, rtol=1e-7)
    assert_allclose(found.weight_intervals(level), peer.conf_int(1 - level).T, rtol=1e-7)


def test_an_interval_in_years_is_the_one_in_centred_years():
    t, y = np.arange(31.0), np.random.default_rng(0).normal(size=31)
    near, far = (
        rl.fit(rl.Polynomial(7), t + shift, y).interval(33 + shift) for shift in (-15, 1990)
    )
    assert far == pytest.approx(near) and isinstance(far[0], float)


def test_an_interval_that_is_not_defined_is_refused_with_the_reason():
    with pytest.warns(rl.FitWarning):
        twice = rl.fit(rl.Linear(), np.c_[CARS.x, 2 * CARS.x], CARS.y)
    line = rl.fit(rl.Linear(), CARS.x, CARS.y)
    assert_allclose(twice.interval([[21, 42]]), line.interval([21]))
    for attempt, reason in [
        (lambda: twice.interval([[21, 42], [21, 0]]), "Point 1 has no interval"),
        (twice.weight_intervals, "do not determine"),
        (rl.fit(rl.Linear(), CARS.x, CARS.y, ridge=1).weight_intervals, "ridge"),
        (lambda: rl.fit(rl.Network(2), CARS.x, CARS.y).interval(21), "not linear"),
        (lambda: rl.fit(rl.Linear(), [0, 1], [0, 1]).interval(2), "too few points"),
        (lambda: line.interval(21, level=95), "less than 1"),
        (lambda: line.interval(21, "confidence"), '"prediction" or "mean"'),
    ]:
        with pytest.raises(ValueError, match=reason):
            attempt()


@pytest.mark.parametrize("ridge", [0, 3])
@pytest.mark.parametrize("folds", [2, 7, 98])
def test_cross_validation_matches_scikit_learn(folds, ridge):
    x, y = np.c_[GROWTH.x, np.arange(98) == 5], np.array(GROWTH.y)  # point 5 has leverage 1
    found = rl.cross_validate(rl.Linear(), x, y, ridge, folds, seed=1)
    assert np.ptp(np.bincount(found.fold)) <= 1 and found.fold.max() == folds - 1

    class MeanRidge(Ridge):
        def fit(self, x, y):
            return Ridge.fit(self.set_params(alpha=ridge * len(y)), x, y)

    expected = cross_val_predict(MeanRidge(solver="svd"), x, y, cv=PredefinedSplit(found.fold))
    assert_allclose(found.predictions, expected, rtol=1e-7)
    assert_allclose([found.mse, found.rmse**2], np.mean((expected - y) ** 2))


def test_groups_stay_together_and_the_seed_shuffles():
    groups = pd.Series([f"speed {speed}" for speed in CARS.x])
    first, again, other = (
        rl.cross_validate(rl.Linear(), CARS.x, CARS.y, groups=groups, seed=seed)
        for seed in (0, 0, 1)
    )
    assert (groups.groupby(groups).apply(lambda g: len(set(first.fold[g.index]))) == 1).all()
    assert first.mse == again.mse != other.mse


@pytest.mark.parametrize(("model", "ridge"), [(rl.Network(3), None), (rl.Polynomial(2), "auto")])
def test_a_fold_plays_no_part_in_its_own_fit(model, ridge):
    found = rl.cross_validate(model, CARS.x, CARS.y, ridge, folds=2)
    held = found.fold == 0
    assert_allclose(
        found.predictions[held],
        rl.fit(model, CARS.x[~held], CARS.y[~held], ridge).predict(CARS.x[held]),
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 1}, "2 or more"),
        ({"folds": 51}, "only 50 points"),
        ({"groups": [0, 1] * 25}, "only 2 groups"),
        ({"groups": [0, 1]}, "each of the 50"),
        ({"groups": [*range(49), np.nan]}, r"groups\[49\] is missing"),
        ({"ridge": "best"}, 'a number or "auto"'),
    ],
)
def test_bad_settings_name_the_cause(options, message):
    with pytest.raises(ValueError, match=message):
        rl.cross_validate(rl.Linear(), CARS.x, CARS.y, **options)


@pytest.mark.parametrize(("P", "N"), [(30, 20), (200, 50), (60, 200)])
def test_the_automatic_penalty_is_scikit_learns(P, N):
    rng = np.random.default_rng(P)
    x = rng.normal(size=(P, N)) + rng.normal(size=(P, 1))
    y = x @ rng.normal(0, 0.3, N) + rng.normal(0, 3, P)
    found = rl.fit(rl.Linear(), x, y, ridge="auto")
    peer = RidgeCV(np.logspace(-2, 5, 500)).fit(x, y)
    left_out = rl.cross_validate(rl.Linear(), x, y, found.ridge * P / (P - 1), folds=P)
    assert left_out.mse == pytest.approx(-peer.best_score_, rel=3e-3)
    assert_allclose(found.weights, rl.fit(rl.Linear(), x, y, ridge=found.ridge).weights)


@pytest.mark.parametrize("activation", ["relu", "tanh"])
def test_a_network_with_more_weights_than_points_generalises(activation):
    network = rl.Network(20, activation)
    line, default, plain = (
        rl.cross_validate(model, GROWTH.x, GROWTH.y, ridge).rmse
        for model, ridge in [(rl.Linear(), None), (network, None), (network, 0)]
    )
    assert default < 1.15 * line and plain > 1.3 * line


@pytest.mark.parametrize("P", [3, 10, 300, 3000])
def test_the_automatic_penalty_keeps_a_weak_signal_and_a_perfect_one(P):
    rng = np.random.default_rng(P)
    x, new = rng.normal(size=(P, 2)), rng.normal(0, 0.5, (200, 2))
    exact = rl.fit(rl.Network(60), x, x[:, 0])
    assert exact.r2 > (0.99 if P > 3 else 0.3)
    if P >= 300:
        noisy = rl.fit(rl.Network(60), x, x[:, 0] + rng.normal(0, 3, P))
        assert np.mean((noisy.predict(new) - new[:, 0]) ** 2) < 0.6 * np.var(new[:, 0])


def test_a_network_on_a_long_table_nears_the_noise():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(6000, 4))
    y = np.abs(x[:, 0]) + x[:, 1] * x[:, 2] + rng.normal(0, 0.3, 6000)
    found = rl.fit(rl.Network(40), x[:5000], y[:5000])
    assert np.std(found.predict(x[5000:]) - y[5000:]) < 0.33 and found.ridge > 0
    assert_allclose(found.model(x, found.weights), found.predict(x), atol=1e-9)


def test_adam_matches_autograds():
    cost, path = rl.LeastSquares(rl.Linear(), CARS.x, CARS.y), []
    autograd.misc.optimizers.adam(
        lambda w, k: cost.gradient(w), np.ones(2), lambda w, *_: path.append(w), 31, step_size=0.2
    )
    for given in (cost, rl.Cost(cost, cost.gradient)):
        assert_allclose(rl.adam(given, [1, 1], 0.2, 30).weights, path, rtol=1e-9)


@pytest.mark.parametrize("model", [rl.Linear(), rl.Network(2, "tanh")], ids=repr)
def test_adam_draws_its_batches_with_replacement(model):
    cost, rng = rl.LeastSquares(model, CARS.x, CARS.y), np.random.default_rng(4)

    def gradient(w, k):
        rows = rng.integers(50, size=8)
        return rl.LeastSquares(model, CARS.x[rows], CARS.y[rows]).gradient(w)

    run = rl.adam(cost, step=0.1, iterations=20, batch=8, seed=4)
    expected = autograd.misc.optimizers.adam(gradient, run.weights[0], num_iters=20, step_size=0.1)
    assert_allclose(run.weights[-1], expected, rtol=1e-7)
    assert run.costs[-1] == pytest.approx(cost(expected))
    with pytest.raises(TypeError, match="batch needs a sum of squares"):
        rl.adam(rl.Cost(cost), run.weights[0], batch=8)
