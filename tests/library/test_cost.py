import autograd
import autograd.numpy as anp
import numpy as np
import pytest
from library import exact
from numpy.testing import assert_allclose

import regresslib as rl
from regresslib._numerics.shortcuts import Penalised


def network(a):
    def predict(x, w):
        inner = anp.reshape(w[4:], (3, 3))
        return w[0] + anp.dot(a(inner[:, 0] + anp.dot(x, inner[:, 1:].T)), w[1:4])

    return predict


def quadratic(x, w):
    a, b = x.T
    return w[0] + w[1] * a + w[2] * b + w[3] * a * a + w[4] * a * b + w[5] * b * b


FORMULAS = [
    (rl.Linear(), lambda x, w: w[0] + anp.dot(x, w[1:])),
    (rl.Linear(intercept=False), anp.dot),
    (rl.Polynomial(2), quadratic),
    (rl.Basis(lambda x: np.sin(x[:, 1])), lambda x, w: w[0] + w[1] * np.sin(x[:, 1])),
    (rl.Network(3), network(lambda t: anp.maximum(t, 0))),
    (rl.Network(3, "tanh"), network(anp.tanh)),
]


@pytest.mark.parametrize("P", [1, 2, 30])
@pytest.mark.parametrize(("model", "formula"), FORMULAS, ids=[repr(m) for m, _ in FORMULAS])
def test_value_gradient_and_hessian_match_autograd(model, formula, P):
    rng = np.random.default_rng(P)
    x, y, w = rng.normal(1, 2, (P, 2)), rng.normal(size=P), rng.normal(size=model.size(2))
    cost = rl.LeastSquares(model, x, y)

    def g(w):
        return anp.mean((formula(x, w) - y) ** 2)

    assert cost(w) == pytest.approx(g(w), rel=1e-12)
    assert_allclose(cost.gradient(w), autograd.grad(g)(w), atol=1e-11)
    assert_allclose(cost.hessian(w), autograd.hessian(g)(w), atol=1e-11)
    if isinstance(model, rl.Network):
        assert_allclose(model.jacobian(x, w), autograd.jacobian(formula, 1)(x, w), atol=1e-12)
        with pytest.raises(ValueError, match="no Lipschitz constant"):
            cost.lipschitz()
    else:
        assert cost.lipschitz() == pytest.approx(np.linalg.eigvalsh(autograd.hessian(g)(w))[-1])


@pytest.mark.parametrize("P", [1, 2, 30])
@pytest.mark.parametrize("model", [model for model, _ in FORMULAS], ids=repr)
def test_the_optimisers_shortcut_agrees_with_the_formulas(model, P):
    rng = np.random.default_rng(P)
    cost = rl.LeastSquares(model, rng.normal(1, 2, (P, 2)), rng.normal(size=P))
    w = rng.normal(size=cost.size)
    penalty = 0.3 * w * [term != "intercept" for term in model.terms(["a", "b"])]
    for g, extra in [(cost._shortcut, 0 * w), (Penalised(model, cost.x, cost.y, 0.3), penalty)]:
        value, gradient = g.value_and_gradient(w)
        e = g.errors(w)
        assert_allclose([value, g.value(w), e @ e], cost(w) + extra @ w, rtol=1e-12)
        for found in (gradient, 2 * e @ g.jacobian(w)):
            assert_allclose(found, cost.gradient(w) + 2 * extra, atol=1e-11)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(("mix", "noise"), [(0, 1), (0, 1e-7), (1e4, 1)])
def test_many_rows_shrink_to_a_small_r_factor_with_the_same_cost(mix, noise, intercept):
    rng, model = np.random.default_rng(0), rl.Linear(intercept)
    x = rng.normal(1, 1, (40_001, 3)) + mix * rng.normal(size=(40_001, 1))
    best = rng.normal(size=model.size(3))
    y = model(x, best) + rng.normal(0, noise, 40_001)
    cost = rl.LeastSquares(model, x, y)
    assert cost._shortcut.R.shape == (len(best) + 1, len(best))
    for w in (best, -best):
        assert cost(w) == pytest.approx(np.mean((model(x, w) - y) ** 2), rel=1e-8, abs=0)
    X = model.features(x)
    assert_allclose(cost.gradient(-best), 2 / len(y) * X.T @ (X @ -best - y), rtol=1e-10)
    assert_allclose(cost.hessian(best), 2 / len(y) * X.T @ X, rtol=1e-10)
    assert rl.newton(cost, iterations=1).status == "converged"


@pytest.mark.parametrize(("x_offset", "y_offset"), [(0, 1e6), (0, 1e9), (1.7e9, 0)])
def test_the_cost_is_accurate_far_from_zero(x_offset, y_offset):
    rng = np.random.default_rng(0)
    t = rng.uniform(size=40)
    x, y = x_offset + t, y_offset + 2 * t + rng.normal(0, 0.01, 40)
    w = np.array([y_offset - 2 * x_offset, 2])
    expected = float(exact.mse(exact.monomials(x, 1), y, w))
    assert rl.LeastSquares(rl.Linear(), x, y)(w) == pytest.approx(expected, rel=1e-4)


def test_the_cost_of_a_perfect_fit_is_tiny_and_never_negative():
    for rng in map(np.random.default_rng, range(30)):
        x, w = rng.normal(size=(20, 3)), rng.normal(size=4)
        assert 0 <= rl.LeastSquares(rl.Linear(), x, w[0] + x @ w[1:])(w) < 1e-28


@pytest.mark.parametrize("model", [rl.Linear(), rl.Network(1)], ids=repr)
def test_integer_outputs_do_not_overflow(model):
    cost = rl.LeastSquares(model, np.arange(4, dtype=np.int32), np.full(4, 50_000, dtype=np.int32))
    assert cost(np.zeros(cost.size, dtype=np.int32)) == pytest.approx(2.5e9, rel=1e-14)


@pytest.mark.parametrize("model", [rl.Linear(), rl.Network(2)], ids=repr)
def test_changing_the_data_afterwards_changes_nothing(model):
    x, y = np.array([0.0, 1, 2]), np.array([1.0, 3, 4])
    cost = rl.LeastSquares(model, x, y)
    w = np.ones(cost.size)
    before = cost(w)
    x += 5
    y *= 7
    assert cost(w) == before
    assert cost.y.tolist() == [1, 3, 4]
    with pytest.raises(ValueError, match="read-only"):
        cost.x[0] = 1
