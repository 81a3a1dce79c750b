# %% after 3d8d1338
# At B = 10 the tree is last, and most of its cuts are on the steep sides.
assert max(families[10], key=lambda name: families[10][name].mse) == "tree"
assert np.sum(np.abs(cuts) > 0.5) >= 6

# %% after drag-the-chain
# The terms add up to the chain, whose first two are the example in the text.
from types import SimpleNamespace

assert np.allclose(changes(SimpleNamespace(corners=corners))[:2], [1, -3])
moved, across = np.add(corners, [0, 1] * rng.normal(size=(5, 2))), np.linspace(0, 4, 41)
total = moved[0, 1] + terms(SimpleNamespace(corners=moved), across).sum(axis=0)
assert np.allclose(total, np.interp(across, *moved.T))

# %% after b27e759b
# Doubling the units divides the error by about four.
assert all(3.3 < worst[B] / worst[2 * B] < 4.5 for B in (10, 12, 16))

# %% after 91813fef
# The pass by hand, against the chapter's code and against a nudge of the slope.
one, pencil = rl.LeastSquares(rl.Network(2), [3], [4]), np.array([1, 4, -1, -1, 1, 2, -1])
found = backpropagate(with_ones([3]), np.array([4]), pencil[:3], pencil[3:].reshape(2, 2).T)
assert one(pencil) == 25 and list(pack(*found)) == [10, 20, 0, 40, 120, 0, 0]
nudged = pencil + 0.001 * np.eye(7)[4]
assert np.isclose(one.model([3], nudged)[0], 9.012) and round(one(nudged), 3) == 25.120

# %% after 84ec4cfa
# Our loop and the library take the same steps.
assert np.allclose(predict(X, outer, W), network(x, run.weights[-1]))


# %% after 64bda1c7
# The order of learning, the gathering of the kinks, and the comparison with degree 7.
def widest_gap(w):
    inner = network.unpack(w, 1)[1]
    return np.diff(np.sort(-inner[:, 0] / inner[:, 1])).max()


assert run.costs[100] < 0.8 * final["parabola"]
assert final["line"] > 9 * final["parabola"] > 27 * final["network"]
assert widest_gap(run.weights[-1]) > 1.5 * widest_gap(start)
hump = np.abs(x - 0.25) < 0.1
other = rl.gradient_descent(cost, network.start(x, seed=1), 0.1, 3000)
longer = rl.gradient_descent(cost, run.weights[-1], 0.1, 10_000)
for stuck in (run, longer):
    assert np.mean((y - network(x, stuck.weights[-1]))[hump]) > 0.1
assert abs(np.mean((y - network(x, other.weights[-1]))[hump])) < 0.05
assert round(families[7]["polynomial"].mse, 3) == 0.004 and cost.size == 37
assert families[7]["polynomial"].mse < final["network"]

# %% after a5a92308
# Four units against three, ten and the polynomial.
assert fits[3].mse > 1.3 * fits[4].mse and fits[10].mse > 0.8 * fits[4].mse
assert len(fits[4].weights) == 13 and abs(fits[4].mse / polynomial.mse - 1) < 0.1
early = np.linspace(2.4, 12, 100)
assert np.ptp(fits[4].predict(early)) < 0.5 * np.ptp(polynomial.predict(early))
assert abs(fits[4].predict([60])[0]) < 30 and polynomial.predict([60])[0] > 110

# %% after 9c2a6ace
# Half way to the twin, the network is its intercept.
assert np.allclose(network(x, twin), network(x, trained)) and along[50] > 10 * along[0]
assert np.allclose(network(x, (trained + twin) / 2), outer[0], atol=0.02)

# %% after caa55717
# The spread starts settle at different costs; some normal starts end as the best line.
assert 1.7 < scores["spread"].max() / scores["spread"].min() < 2.3
highest = ends["spread"][scores["spread"].argmax()]
onward = rl.gradient_descent(small, highest, 0.1, 10_000)
assert onward.costs[-1] > 0.95 * onward.costs[0]
assert np.median(scores["normal"]) > 1.5 * np.median(scores["spread"])
lines = [w for w in ends["normal"] if small(w) > 0.99 * final["line"]]
assert len(lines) >= 2 and all(dead_units(small.model, X, w) for w in lines)
across = np.linspace(x.min(), x.max())
for w in lines:
    assert np.abs(np.diff(small.model(across, w), 2)).max() < 1e-3
bias, slope = np.random.default_rng(0).normal(size=(2, 10_000))
assert abs(np.mean(np.abs(bias / slope) > 1) - 0.5) < 0.02

# %% after 52b56e61
# The run is calm exactly while the curvature is below 2/α, and backtracking is the default.
assert 2 / step == 20 and np.allclose(network(x, rescaled(10)), network(x, trained))
for c in scales:
    growth = resumed[c].costs.max() / resumed[c].costs[0]
    assert growth < 1.01 if steepest[c] < 20 else growth > 10
    if steepest[c] > 20:
        assert resumed[c].costs[-1] < resumed[c].costs.max() / 10
        hessian = cost.hessian(resumed[c].weights[-1])
        assert np.linalg.eigvalsh(hessian)[-1] < steepest[c] / 2
assert np.array_equal(
    rl.gradient_descent(cost, iterations=5).weights,
    rl.gradient_descent(cost, step=rl.Backtracking(), iterations=5).weights,
)
# Recovery is luck: a much larger γ can make the run diverge, or kill every unit.
wild = [rl.gradient_descent(cost, rescaled(c), 0.1, 40) for c in (30, 100, 300, 1000)]
assert any(r.status == "diverged" for r in wild)
assert any(dead_units(network, X, r.weights[-1]) == 12 for r in wild)
# Raw units kill every unit. Standardising helps, but does not make the step safe.
unscaled = rl.LeastSquares(network, crash.x, crash.y)
scaled = rl.LeastSquares(network, rl.standardise(crash.x)[0], rl.standardise(crash.y)[0])
raw, better = (rl.gradient_descent(c, step=0.1, iterations=3000) for c in (unscaled, scaled))
assert raw.status == "converged" and dead_units(network, with_ones(crash.x), raw.weights[-1]) == 12
assert better.costs[-1] * crash.y.var() < raw.costs[-1] / 2
assert np.mean(np.diff(better.costs) > 0) > 1 / 3
# Backtracking is no substitute for standardising.
raw, better = (rl.gradient_descent(c, iterations=1000) for c in (unscaled, scaled))
assert np.all(np.diff(raw.costs) <= 0) and raw.costs[-1] > 1.5 * better.costs[-1] * crash.y.var()

# %% after ae19a33f
# The tanh network reaches about the noise.
assert 0.5 * 0.07**2 < smooth_run.costs[-1] < 0.006

# %% solution relu-shapes
mixes = with_ones(rl.datasets.load("concrete").x)
assert mixes.shape == shapes[0] and (mixes @ column == 1).all()
assert rl.Network(20).size(8) == weight_count == 201

# %% right relu-shapes
shapes, column = np.array(shapes), 2 * np.eye(9)[0]

# %% wrong relu-shapes: ones in X
shapes = [(1030, 8), (8, 20), (1030, 20)]

# %% wrong relu-shapes: right-hand factor
shapes = [(1030, 9), (9, 20), (1030, 21)]

# %% wrong relu-shapes: column for each unit
shapes = [(1030, 9), (20, 9), (1030, 20)]

# %% wrong relu-shapes: intercept
outer_count = 20

# %% wrong relu-shapes: bias
weight_count = 8 * 20 + 21

# %% wrong relu-shapes: outer weights
weight_count = 9 * 20

# %% wrong relu-shapes: same at every point
column = np.ones(9)

# %% wrong relu-shapes: off
column = np.zeros(9)

# %% solution relu-forward
assert np.allclose(rl.Network(2)([-1, 1, 4], [1, 2, -1, 1, 2, 3, -1]), predictions)
assert np.allclose(np.diag(with_ones(kinks) @ [[1, 3], [2, -1]]), 0)

# %% right relu-forward
outputs = np.maximum(0, with_ones([-1, 1, 4]) @ [[1, 3], [2, -1]])
kinks, predictions = (-0.5, 3), (-3, 5, 19)

# %% wrong relu-forward: bias comes first
kinks = [-2 / 1, 1 / 3]

# %% wrong relu-forward: the brackets
outputs = with_ones([-1, 1, 4]) @ [[1, 3], [2, -1]]

# %% wrong relu-forward: row for each point
outputs = np.transpose(outputs)

# %% wrong relu-forward: Add the intercept
predictions = np.dot(outputs, [2, -1])

# %% wrong relu-forward: inside the units
predictions = np.maximum(0, predictions)

# %% right relu-by-hand
absolute = [[2, 0, 1], [-1, 0, 1], [0.5, 0, -2]]
identity = np.array([[1, -1, 1], [-1, 1, -1], [1, 1, 0]])
tent = [[1, 2, -1], [-2, 1, -1], [1, 0, -1]]
larger = [[0.5, 0, 1, 1], [-0.5, 0, -1, -1], [0.5, 0, 1, -1], [0.5, 0, -1, 1]]

# %% wrong relu-by-hand: a slope for each input
absolute = [[1, 1], [1, -1]]

# %% wrong relu-by-hand: negative
identity = [[1, 0, 1]]

# %% wrong relu-by-hand: negative
identity = [[1, 1000, 1], [-1000, 1, 0]]

# %% wrong relu-by-hand: negative
larger = [[1, 0, 0, 1], [1, 0, 1, -1]]

# %% wrong relu-by-hand: change of slope
tent = [[1, 0, 1], [-1, -1, 1]]

# %% solution relu-backpropagate
assert value == 16 and np.allclose([*by_outer, *by_inner.flat], [8, 8, 0, 16, 32, 0, 0])
path = rl.gradient_descent(one_point, weights, 0.01, 200).weights
assert np.sum(np.ptp(path, axis=0) == 0) == stuck

# %% right relu-backpropagate
value, by_outer, by_inner = 16, (8, 8, 0), [(16, 32), (0, 0)]

# %% wrong relu-backpropagate: relu turns
value = (1 + 2 * 1 + 3 * -1 + 1) ** 2

# %% wrong relu-backpropagate: not its bracket
by_outer = 8 * np.array([1, 1, -1])

# %% wrong relu-backpropagate: unit that is off
by_inner = np.outer([16, 24], [1, 2])

# %% wrong relu-backpropagate: outer weight
by_inner = np.outer([8, 0], [1, 2])

# %% wrong relu-backpropagate: row for each unit
by_inner = by_inner.T

# %% wrong relu-backpropagate: outer weights too
stuck = 2

# %% solution relu-frozen
assert (winner_4, winner_30) == ("trained", "frozen")


# %% right relu-frozen
def frozen_cost(X, y, W):
    return rl.fit(rl.Linear(), np.maximum(0, X @ W), y).mse


# %% wrong relu-frozen: intercept
def frozen_cost(X, y, W):
    return rl.fit(rl.Linear(intercept=False), np.maximum(0, X @ W), y).mse


# %% wrong relu-frozen: through relu
def frozen_cost(X, y, W):
    F = with_ones(X @ W)
    return np.mean((F @ np.linalg.lstsq(F, y)[0] - y) ** 2)


# %% wrong relu-frozen: sum
def frozen_cost(X, y, W):
    return np.linalg.lstsq(with_ones(np.maximum(0, X @ W)), y)[1]


# %% wrong relu-frozen: median
winner_4 = "frozen"

# %% wrong relu-frozen: need not reach
winner_30 = "trained"

# %% solution relu-rescale
three = rl.LeastSquares(rl.Network(3), [0, 1, 2], [1, 0, 4])
before = np.array([0.0, 6, 5, -1, -1, 2, -3, 1, 1, 1])
after = before.copy()
after[[1, 4, 5]] = unit
assert np.allclose(three.model(x, before), three.model(x, after))
assert list(np.flatnonzero(three.gradient(before)[:4] == 0)) == [dead]
nudge = np.eye(10)[1]
assert np.allclose(
    [three(w + nudge) - 2 * three(w) + three(w - nudge) for w in (before, after)], curvatures
)

# %% right relu-rescale
unit, curvatures = (2, -3, 6), (6.67, 60)

# %% wrong relu-rescale: only one
dead = 1

# %% wrong relu-rescale: not the outer weight
dead = 3

# %% wrong relu-rescale: must shrink
unit = [6, -3, 6]

# %% wrong relu-rescale: kink moves
unit = [2, -1, 6]

# %% wrong relu-rescale: through relu
curvatures = [2 * np.mean(np.square([-c, c, 3 * c])) for c in (1, 3)]

# %% wrong relu-rescale: enters twice
curvatures = [curvatures[0], 3 * curvatures[0]]

# %% wrong relu-rescale: divide by P
curvatures = 3 * np.array(curvatures)

# %% solution relu-twins
alike = pack([0, 0.1, 0.1, 0.1], np.array([[0.2] * 3, [1] * 3]))
alike = rl.gradient_descent(rl.LeastSquares(rl.Network(3), x, y), alike, 0.1, 200).weights[-1]
assert np.allclose(alike[4:].reshape(3, 2), alike[4:6]) and not np.allclose(alike[4:6], [0.2, 1])


# %% right relu-twins
def most_corners(B):
    return min(B, 1.0)


# %% wrong relu-twins: different places
def most_corners(B):
    return B


# %% wrong relu-twins: still has a kink
def most_corners(B):
    return 0


# %% solution relu-error-rate
assert np.isclose(np.abs(np.diff(h(grid), 2)).max() / 0.001**2, M, rtol=1e-4)
assert np.isclose(M / 0.02, 935) and enough == 31 and np.abs(drawn - h(grid)).max() <= 0.01

# %% right relu-error-rate
M, enough = 18.7, 31.0

# %% wrong relu-error-rate: each time
M = 4 + 0.3 * 7

# %% wrong relu-error-rate: parabola
M = 0.3 * 7**2

# %% wrong relu-error-rate: length 2
enough = np.ceil(np.sqrt(M / (8 * 0.01)))

# %% wrong relu-error-rate: Round up
enough = int(np.sqrt(M / (2 * 0.01)))

# %% solution relu-tanh
lone = rl.LeastSquares(rl.Network(1, "tanh"), x, y)
assert np.isclose(lone([0.5, 2, -1, 0]), probe(0.5, 2, -1, y.mean(), y.var()))
assert np.isclose(lone.gradient([y.mean(), 3, 1, 0])[2], 18 * np.tanh(1) * (1 - np.tanh(1) ** 2))
assert np.isclose(probe(*np.mean(chord, axis=0), 0, 0), np.tanh(1) ** 2)

# %% right relu-tanh
chord = [(0, 2, 0), (0, 0, 2)]


# %% wrong relu-tanh: relu
def probe(c, a, t, mean, V):
    return V + (c + a * t - mean) ** 2


# %% wrong relu-tanh: scatter
def probe(c, a, t, mean, V):
    return (c + a * np.tanh(t) - mean) ** 2


# %% wrong relu-tanh: midpoint
chord = [(0, 1, 1), (0, -1, -1)]
