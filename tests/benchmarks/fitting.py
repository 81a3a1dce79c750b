"""The library's speed beside its peers. Every row first checks that the answers agree.

    python tests/benchmarks/fitting.py [SECTION...]

The sections are linear, widths, descent, network, held_out, long, wide, validation, imports and
others. The default is all of them.
"""

import compileall
import itertools
import subprocess
import sys
import time
import tracemalloc
import warnings

import autograd
import autograd.numpy as anp
import numpy as np
import pandas as pd
import scipy.linalg
from _timing import duration, race, ratio, table
from numpy.testing import assert_allclose
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures
from threadpoolctl import threadpool_limits

import regresslib as rl

SIZES = [(50, 1), (10_000, 20), (1_000_000, 50)]
# The widths to try at each length.
SWEEP = {
    10_000: [*range(1, 61), 100, 200, 350, 500],
    30_000: [*range(1, 61), 100, 500],
    100_000: [*range(1, 25), 31, 47, 60, 100],
    1_000_000: [1, 2, 3, 5, 7],
}
TARGET = 4  # times as quick as scikit-learn
HEADER = ["job", "size", "peer", "regresslib", "peer's time", "speed-up"]


def problem(P, N, mix=0.0):
    """Inputs with unequal means and spreads. `mix` adds a part that they all share."""
    rng = np.random.default_rng(0)
    x = rng.standard_normal((P, N))
    x += mix * rng.standard_normal((P, 1))
    x *= rng.uniform(0.5, 2, N)
    x += rng.uniform(-2, 2, N)
    return x, 1 + x @ rng.normal(size=N) + rng.normal(0, 0.1, P)


def compare(job, size, ours, peers, tolerance=1e-8):
    """A table row for each peer, once its answer has been found to match ours."""
    expected = ours()
    for peer in peers.values():
        assert_allclose(peer(), expected, rtol=0, atol=tolerance * np.abs(expected).max())
    mine, *theirs = race(ours, *peers.values())
    return [
        row(job, size, name, mine, seconds) for name, seconds in zip(peers, theirs, strict=True)
    ]


def row(job, size, peer, mine, theirs):
    size = " x ".join(f"{n:,}" for n in size)
    return [job, size, peer, duration(mine), duration(theirs), ratio(theirs, mine)]


def coefficients(estimator):
    return np.append(estimator.intercept_, estimator.coef_)


def linear_rows(job, x, y):
    X = np.column_stack([np.ones(len(x)), x])  # the peers are not charged for this
    peers = {
        "scikit-learn": lambda: coefficients(LinearRegression().fit(x, y)),
        "scipy gelsy": lambda: scipy.linalg.lstsq(X, y, lapack_driver="gelsy")[0],
        "numpy lstsq": lambda: np.linalg.lstsq(X, y)[0],
    }
    return compare(job, x.shape, lambda: rl.fit(rl.Linear(), x, y).weights, peers)


def linear():
    rows = []
    for size in SIZES:
        x, y = problem(*size)
        rows += linear_rows("fit", x, y)
    table("Fitting a linear model", HEADER, rows)
    tracemalloc.start()
    rl.fit(rl.Linear(), x, y)
    share = tracemalloc.get_traced_memory()[1] / (x.nbytes + y.nbytes)
    tracemalloc.stop()
    print(f"\nAt the largest size, fit's extra memory peaks at {share:.1%} of the data's.")


def speed_up(P, N):
    x, y = problem(P, N)
    jobs = (
        lambda: rl.fit(rl.Linear(), x, y).weights,
        lambda: coefficients(LinearRegression().fit(x, y)),
    )
    assert_allclose(*(job() for job in jobs), rtol=0, atol=1e-8)
    mine, theirs = race(*jobs, budget=0.06)
    return theirs / mine


def widths():
    rows = []
    for P, tried in SWEEP.items():
        with threadpool_limits(1):
            found = {N: speed_up(P, N) for N in tried}
        worst, median = min(found, key=found.get), np.median([*found.values()])
        misses = ", ".join(f"{N} ({times:.2f}x)" for N, times in found.items() if times < TARGET)
        rows.append([f"{P:,}", len(found), f"{median:.1f}x", worst, f"{found[worst]:.1f}x", misses])
    header = ["points", "widths tried", "median", "worst width", "there", f"below {TARGET}x"]
    table("`fit` against scikit-learn at each width, on one thread", header, rows)


def numpy_descent(X, y, step, iterations):
    w, weights, costs = np.zeros(X.shape[1]), [], []
    for _ in range(iterations + 1):
        r = X @ w - y
        weights.append(w)
        costs.append(r @ r / len(y))
        w = w - step * 2 / len(y) * (r @ X)
    return np.array(weights)


def autograd_descent(X, y, step, iterations):
    evaluate = autograd.value_and_grad(lambda w: anp.mean((anp.dot(X, w) - y) ** 2))
    w, weights, costs = np.zeros(X.shape[1]), [], []
    for _ in range(iterations + 1):
        value, gradient = evaluate(w)
        weights.append(w)
        costs.append(value)
        w = w - step * gradient
    return np.array(weights)


def descent_rows(P, N):
    x, y = problem(P, N)
    X = np.column_stack([np.ones(P), x])
    step = 0.005 / rl.trace_bound(X)  # so short that no run converges and stops early

    def ours():
        cost = rl.LeastSquares(rl.Linear(), x, y)
        return rl.gradient_descent(cost, step=step, iterations=1000).weights

    if P < 1_000_000:
        peers = {
            "autograd loop": lambda: autograd_descent(X, y, step, 1000),
            "numpy loop": lambda: numpy_descent(X, y, step, 1000),
        }
        return compare("1,000 steps", (P, N), ours, peers)
    weights = ours()
    assert len(weights) == 1001
    assert_allclose(weights[:50], numpy_descent(X, y, step, 49), rtol=1e-8, atol=1e-15)
    mine, theirs = race(ours, lambda: numpy_descent(X, y, step, 49))
    return [row("1,000 steps", (P, N), "numpy loop (50 steps, times 20)", mine, 20 * theirs)]


def descent():
    rows = [line for size in SIZES for line in descent_rows(*size)]
    table("Gradient descent with history, including building the cost", HEADER, rows)


def network_rows(activation, problems):
    def ours(x, y, ridge=None):
        return rl.fit(rl.Network(20, activation), x, y, ridge).mse

    def peer(iterations):
        def train(x, y):
            z = ((x - x.mean()) / x.std())[:, None]
            options = {"solver": "lbfgs", "alpha": 0, "tol": 1e-9, "random_state": 0}
            net = MLPRegressor(
                hidden_layer_sizes=[20], activation=activation, max_iter=iterations, **options
            )
            with warnings.catch_warnings(action="ignore"):
                return np.mean((net.fit(z, y).predict(z) - y) ** 2)

        return train

    def measure(train):
        costs = []
        (seconds,) = race(lambda: costs.append([train(x, y) for x, y in problems]), budget=0.3)
        return int(np.sum(np.array(costs[0]) <= 1.2 * 0.1**2)), seconds / len(problems)

    results = {
        "regresslib": measure(ours),
        "regresslib, ridge=0": measure(lambda x, y: ours(x, y, 0)),
    }
    results |= {f"MLPRegressor, L-BFGS, {k} iterations": measure(peer(k)) for k in (200, 500)}
    mine = results["regresslib"][1]
    return [
        [activation, name, successes, duration(seconds), ratio(seconds, mine)]
        for name, (successes, seconds) in results.items()
    ]


def network():
    problems = []
    for rng in map(np.random.default_rng, range(50)):
        x = rng.uniform(0, 1, 100)
        problems.append((x, np.sin(4 * np.pi * x) + rng.normal(0, 0.1, 100)))
    table(
        "20 units on 100 points of two sine cycles, to 1.2 times the noise variance",
        ["units", "solver", "successes of 50", "time for one", "against regresslib"],
        network_rows("relu", problems) + network_rows("tanh", problems),
    )


def mlp(x, y, units, activation="relu", solver="adam"):
    """scikit-learn's network, with its defaults, on standardised data. Returns its `predict`."""
    (z, mean, scale), (t, level, spread) = rl.standardise(x), rl.standardise(y)
    net = MLPRegressor(
        hidden_layer_sizes=[units], activation=activation, solver=solver, random_state=0
    )
    with warnings.catch_warnings(action="ignore"):
        net.fit(z, t)
    return lambda new: level + spread * net.predict((new - mean) / scale)


def held_out():
    rows = []
    for name, units, activation in itertools.product(
        ["growth", "concrete"], [20, 50], ["relu", "tanh"]
    ):
        data, model = rl.datasets.load(name), rl.Network(units, activation)
        x, y = np.array(data.x), np.array(data.y)
        ours, line = (rl.cross_validate(m, x, y, seed=7) for m in (model, rl.Linear()))
        peers = {"a line": line.rmse}
        for solver in ("adam", "lbfgs"):
            folds = [ours.fold == k for k in range(5)]
            misses = [mlp(x[~f], y[~f], units, activation, solver)(x[f]) - y[f] for f in folds]
            peers[f"MLPRegressor, {solver}"] = np.mean(np.concatenate(misses) ** 2) ** 0.5
        best = min(peers, key=peers.get)
        rows.append([name, f"`{model!r}`", f"{ours.rmse:.2f}", f"{peers[best]:.2f}", best])
    table(
        "Held-out RMSE over five folds", ["data", "model", "regresslib", "best peer", "which"], rows
    )


def long():
    rows = []
    for P, N in [(10_000, 8), (90_000, 8), (10_000, 30)]:
        rng = np.random.default_rng(1)
        x = rng.uniform(size=(P + 5000, N))  # Friedman's (1991) first function
        y = 10 * np.sin(np.pi * x[:, 0] * x[:, 1]) + 20 * (x[:, 2] - 0.5) ** 2 + x[:, 3:5] @ [10, 5]
        y += rng.normal(size=len(y))
        found = []
        for train in (
            lambda x, y: rl.fit(rl.Network(100), x, y).predict,
            lambda x, y: mlp(x, y, 100),
        ):
            start = time.perf_counter()
            predict = train(x[:P], y[:P])
            seconds = time.perf_counter() - start
            tracemalloc.start()
            train(x[:P], y[:P])
            megabytes = tracemalloc.get_traced_memory()[1] / 1e6
            tracemalloc.stop()
            found.append((seconds, np.mean((predict(x[P:]) - y[P:]) ** 2) ** 0.5, megabytes))
        (mine, theirs), errors, memory = zip(*found, strict=True)
        both = ["{:.3f}, {:.3f}".format(*errors), "{:.0f} MB, {:.0f} MB".format(*memory)]
        rows.append([*row("100 units", (P, N), "MLPRegressor", mine, theirs), *both])
    table("Networks on long tables", [*HEADER, "held-out RMSE: ours, peer's", "memory"], rows)


def wide():
    x, y = problem(100, 2000)
    x = rl.standardise(x)[0]  # so that the shortest of the equal fits is the same for both
    peers = {0: LinearRegression(), 0.1: Ridge(alpha=10)}
    rows = []
    with warnings.catch_warnings(action="ignore"):
        for ridge, peer in peers.items():
            rows += compare(
                "ridge" if ridge else "fit",
                x.shape,
                lambda ridge=ridge: rl.fit(rl.Linear(), x, y, ridge).weights,
                {"scikit-learn": lambda peer=peer: coefficients(peer.fit(x, y))},
            )
    rows += descent_rows(200, 2000)[1:]
    x, y = problem(100_000, 11)
    cells = pd.DataFrame(x).astype(object)
    peer = {"scikit-learn": lambda: coefficients(LinearRegression().fit(cells, y))}
    rows += compare(
        "fit, Python objects", x.shape, lambda: rl.fit(rl.Linear(), cells, y).weights, peer
    )
    table("Wide and awkward tables", HEADER, rows)


def validation():
    x, y = problem(500, 10)
    rows = []
    for folds in (5, 500):
        split = PredefinedSplit(rl.cross_validate(rl.Linear(), x, y, folds=folds).fold)
        options = {"cv": split, "scoring": "neg_mean_squared_error"}
        rows += compare(
            f"{folds} folds",
            x.shape,
            lambda folds=folds: rl.cross_validate(rl.Linear(), x, y, folds=folds).mse,
            {
                "cross_val_score": lambda o=options: (
                    -cross_val_score(LinearRegression(), x, y, **o).mean()
                )
            },
        )
    table("Cross-validation", HEADER, rows)


def imports():
    def seconds(module, before="pass"):
        code = f"{before}; import time; t = time.perf_counter(); import {module}; "
        command = [sys.executable, "-c", code + "print(time.perf_counter() - t)"]
        return min(float(subprocess.check_output(command)) for _ in range(5))

    compileall.compile_dir(rl.__path__[0], quiet=1)  # as pip has done for the peer
    rows = []
    for label, before in [("a fresh Python", "pass"), ("numpy already loaded", "import numpy")]:
        mine, theirs = seconds("regresslib", before), seconds("sklearn.linear_model", before)
        rows.append([label, duration(mine), duration(theirs), ratio(theirs, mine)])
    table("Importing", ["from", "regresslib", "sklearn.linear_model", "speed-up"], rows)


def polynomial_rows(P, N, degree):
    x, y = problem(P, N)
    model, features = rl.Polynomial(degree), PolynomialFeatures(degree)
    pipeline = make_pipeline(
        PolynomialFeatures(degree, include_bias=False), LinearRegression(tol=0)
    )
    rows = compare(
        f"features, degree {degree}",
        (P, N),
        lambda: model.features(x),
        {"scikit-learn": lambda: features.fit_transform(x)},
    )
    return rows + compare(
        f"fit, degree {degree}",
        (P, N),
        lambda: rl.fit(model, x, y).weights,
        {"scikit-learn": lambda: coefficients(pipeline.fit(x, y)[-1])},
        tolerance=1e-6,
    )


def other_rows(P, N):
    x, y = problem(P, N)
    X = np.column_stack([np.ones(P), x])
    ours, theirs = rl.fit(rl.Linear(), x, y), LinearRegression().fit(x, y)
    centred, level = x - x.mean(axis=0), y - y.mean()
    lasso = Lasso(alpha=0, fit_intercept=False, max_iter=20, tol=0)

    def sweeps():
        cost = rl.LeastSquares(rl.Linear(intercept=False), centred, level)
        return rl.coordinate_descent(cost, iterations=20 * N).weights[-1]

    def their_sweeps():
        with warnings.catch_warnings(action="ignore"):
            return lasso.fit(centred, level).coef_

    jobs = [
        ("predict", lambda: ours.predict(x), "scikit-learn", lambda: theirs.predict(x)),
        (
            "ridge",
            lambda: rl.fit(rl.Linear(), x, y, ridge=0.1).weights,
            "scikit-learn",
            lambda: coefficients(Ridge(alpha=0.1 * P).fit(x, y)),
        ),
        (
            "Newton",
            lambda: rl.newton(rl.LeastSquares(rl.Linear(), x, y)).weights[-1],
            "numpy, solving with the Hessian",
            lambda: np.linalg.solve(X.T @ X, y @ X),
        ),
        ("coordinate descent, up to 20 sweeps", sweeps, "scikit-learn Lasso(0)", their_sweeps),
    ]
    return [compare(job, (P, N), mine, {name: peer}, 1e-6)[0] for job, mine, name, peer in jobs]


def others():
    rows = other_rows(700, 7) + other_rows(100_000, 30)
    rows += polynomial_rows(500, 1, 6) + polynomial_rows(100_000, 4, 3)
    rows += linear_rows("fit", *problem(2_000, 400))
    rows += linear_rows("fit, correlated inputs", *problem(100_000, 30, mix=10))
    rows += linear_rows("fit, nearly dependent inputs", *problem(100_000, 30, mix=10_000))
    x, _ = problem(50, 1)
    rows += linear_rows("fit, polished to 13 digits", x, 1e-6 + 2 * x[:, 0])
    table("Other jobs and sizes", HEADER, rows)


if __name__ == "__main__":
    every = linear, widths, descent, network, held_out, long, wide, validation, imports, others
    sections = {f.__name__: f for f in every}
    for name in sys.argv[1:] or sections:
        if name not in sections:
            sys.exit(f"There is no section {name!r}. Choose from {', '.join(sections)}.")
        sections[name]()
