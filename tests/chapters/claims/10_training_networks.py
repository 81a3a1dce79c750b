# ruff: noqa: E731
# %% after prepare
assert (len(y), len(start), network.units, inputs.shape[1]) == (689, 321, 32, 8)
assert 200 <= len(set(mix[training])) <= 215 and len(set(mix[test])) == 52
assert abs(X @ network.unpack(start, 8)[1].T).min() > 1e-10

# %% after cloud
# The cloud is centred, four times the batch halves it, and at 16 it points the right way.
assert all(np.linalg.norm(polls[M].mean(axis=0) - whole) < 0.15 * miss[M] for M in sizes)
assert all(1.7 < miss[M] / miss[4 * M] < 2.3 for M in sizes[:-2])
assert np.mean(polls[16] @ whole > 0) > 0.95

# %% after sampled
assert np.isclose(missed, V / batch, rtol=0.06)
assert round(len(y) / batch) == 22

# %% after momentum
assert np.allclose(ours, theirs)

# %% after adam-check
assert np.allclose(ours, theirs)

# %% after race
L = valleys["tilted"].lipschitz()
assert np.isclose(plain_step, 0.9 * 2 / L) and np.isclose(momentum_step, 10 * plain_step)
assert np.isclose(valleys["along an axis"]([3, 2]), 3**2 + 1000 * 2**2)


def left_after_100(shape, w):
    return {name: np.linalg.norm(path[100]) for name, path in race(shape, w).items()}


assert np.allclose(race("along an axis", (-2, -0.5))["Adam"][1], [-1.9, -0.4])
assert left_after_100("along an axis", (-2, -0.5))["descent"] > 1.6


def as_told(w):
    level, tilted = left_after_100("along an axis", w), left_after_100("tilted", w)
    first = level["Adam"] < level["momentum"] < level["descent"]
    return first and min(tilted, key=tilted.get) == "momentum"


others = np.random.default_rng(0).uniform([-2.6, -2], [1.4, 1.4], (100, 2))
assert as_told((-2, -0.5)) and sum(as_told(tuple(w)) for w in others) > 70
assert not as_told((0, 1))
# In the tilted valley Adam is last, and no other step lets it catch momentum.
tilted = left_after_100("tilted", (-2, -0.5))
assert tilted["Adam"] > tilted["descent"]
for alpha in (0.01, 0.03, 0.3, 1, 3):
    end = adam(valleys["tilted"].gradient, (-2, -0.5), [alpha] * 100)[-1]
    assert np.linalg.norm(end) > 2 * tilted["momentum"]
# For descent and momentum, tilting the valley is the same as moving the start.
turn = np.array([[1, 1], [-1, 1]]) / 2**0.5
for name in ("descent", "momentum"):
    moved = race("along an axis", tuple(turn @ [-2, -0.5]))[name]
    assert np.allclose(race("tilted", (-2, -0.5))[name] @ turn.T, moved)

# %% after adam-scale
assert np.allclose(path_for(1e-12, 0), path_for(1, 0))
assert not np.allclose(path_for(1e-12, 1e-8), path_for(1, 1e-8))
# Adam does not make up for the data's units: it moves about α a step.
far = adam(lambda w: 2 * (w - 1000), [0], [0.01] * 1000)
assert 9.9 < far[-1, 0] <= 10

# %% after methods
# Both figures' stories hold for the seed shown, and for three others.
assert epochs == 40
for seed in range(4):
    w = random_start(X, seed)
    for first in (0.001, 0.003, 0.03, 0.1):
        fixed, fallen = (
            training_rmse(adam(sampled(X, y, batch, seed=seed), w, steps)[-1])
            for steps in ([first] * T, falling(first, T))
        )
        assert fallen > fixed + 0.1 if first < 0.01 else fallen < fixed - 0.2

    table = [four_methods(first, seed) for first in tried] if seed else ends
    score = {name: np.nan_to_num([row[name] for row in table], nan=99) for name in names}
    best = {name: column.min() for name, column in score.items()}
    assert best["all rows"] - best["descent"] > 2 * (best["descent"] - best["momentum"]) > 0
    assert abs(best["momentum"] - best["Adam"]) < 0.35
    assert score["momentum"].argmin() > score["descent"].argmin()
    assert score["momentum"][score["momentum"].argmin() + 1] > 10
    assert np.array(tried)[score["Adam"] < 5.3].tolist() == [0.003, 0.01, 0.03, 0.1, 0.3]
    assert np.array(tried)[score["momentum"] < 5.3].tolist() == [0.1, 0.3, 1]

# %% after epochs
assert round(to_beat, 1) == 6.5 and watched[-1] == 100 and large_batch == 2 * batch
assert watched[unseen[0].argmin()] <= 10 and 5.7 < unseen[0].min() < 6.3
assert unseen[0][-1] > to_beat + 0.1 and 2.6 < seen[0][-1] < 3.4
assert 5.6 < unseen[0.003][-1] < 6.2 and seen[0.003][-1] > seen[0][-1] + 0.5
assert abs(unseen[0.003][watched.index(20) :] - 6).max() < 0.5
assert unseen[0.003][-1] < unseen[0].min() + 0.2
assert seen[0.003][-1] < seen[0.03][-1] < unseen[0.03][-1] < seen[0.03][-1] + 0.8
assert unseen[0.03][-1] > unseen[0.003][-1] + 0.3
# From other starts, the free network usually loses, and the one with ridge does not.
free, held = (
    np.array([rmse(cross_validate(train, part, ridge=r, seed=i)[1][-1]) for i in range(1, 7)])
    for r in (0, 0.003)
)
assert np.median(free) > to_beat > held.max() + 0.2 and free.min() < to_beat

# %% after verdict
assert chosen == 0.003 and round(rmse(rival), 1) == 8.9
assert np.all((rmse(finals) > 7) & (rmse(finals) < 8.2))
assert round(rmse(quadratic(~test, ridge=0)[test]), 1) == 7.7
for seed in range(1, 6):
    parts = np.where(test, 5, (np.random.default_rng(seed).permutation(len(mixes)) % 5)[mix])
    ours = rmse(cross_validate(train, parts, ridge=chosen)[1][-1])
    assert 0.05 < 1 - ours / rmse(cross_validate(quadratic, parts)[1]) < 0.15

# %% after marquardt
# On the wave, Adam loses at every step tried, and from other starts.
assert 100 * wave.size / 2 == len(on_wave) - 1
for seed in range(3):
    w = wave.model.start(grid, seed)
    precise = rl.levenberg_marquardt(wave, w, 100).costs[-1]
    for first in (0.01, 0.03, 0.1, 0.3):
        assert wave(adam(wave.gradient, w, falling(first, 800))[-1]) > 100 * precise
assert cost.size / 2 > 150 and 8 * (10**6) ** 2 == 8e12
assert rl.levenberg_marquardt(cost, start, 6).costs[-1] > cost(on_concrete[-1])

# %% solution batch-by-hand
assert list(point_slopes) == [-2, -4, -12] and np.isclose(disagreement, 56 / 3)

# %% right batch-by-hand
point_slopes, disagreement, error_of_four, smallest_batch = (-2, -4, -12), 18.7, 4.67, 19

# %% wrong batch-by-hand: factor of 2
point_slopes = [-1, -2, -6]

# %% wrong batch-by-hand: Subtract the mean slope
disagreement = np.mean(point_slopes**2)

# %% wrong batch-by-hand: you have the sum
disagreement = 16 + 4 + 36

# %% wrong batch-by-hand: falls as 1/M
error_of_four = disagreement / 4**2

# %% wrong batch-by-hand: just above 1
smallest_batch = int(disagreement)

# %% solution plan-a-run
assert weight_count == rl.Network(50).size(20)
assert np.isclose(later_step, falling(0.02, 3000)[750])

# %% right plan-a-run
weight_count, run_length, later_step = 1101, 3000.0, 0.015

# %% wrong plan-a-run: The intercept
weight_count = 22 * 50

# %% wrong plan-a-run: both a bias
weight_count = 21 * 50 + 1

# %% wrong plan-a-run: one epoch
run_length = 60_000 / 200

# %% wrong plan-a-run: has fallen
later_step = 0.02 * 750 / 3000

# %% solution running-mean-by-hand
assert list(momentum(lambda w: 2 * w, 1, [0.5] * 3, beta=0)) == [1, 0, 0, 0]

# %% right running-mean-by-hand
means, places = [1, 1, 1 / 2], [1 / 2, 0, -1 / 4]

# %% wrong running-mean-by-hand: multiplied by 1 - β
m, w, means = 0, 1, []
for _ in range(3):
    means.append(m := m / 2 + 2 * w)
    w -= m / 2

# %% wrong running-mean-by-hand: newest slope
places = momentum(lambda w: 2 * w, 1, [0.5] * 3, beta=0)[1:]

# %% right adam-first-step
by_descent, by_adam, by_adam_scaled = (-19, 1.002, 0.7), (0.9, 1.1, 0.9), [0.9, 1.1, 0.9]

# %% wrong adam-first-step: against the gradient
by_descent = [21, 0.998, 1.3]

# %% wrong adam-first-step: the hats
by_adam = 1 - 0.1 * (0.1 * given) / np.sqrt(0.001 * given**2)

# %% wrong adam-first-step: its own size
by_adam = 1 - 0.1 * given / np.sqrt(given @ given)

# %% wrong adam-first-step: goes up
by_adam = [0.9] * 3

# %% wrong adam-first-step: same factor
by_adam_scaled = [-9, 11, -9]

# %% solution shuffled-batches
drawn = np.random.default_rng(0).integers(100_000, size=100_000)
assert abs(1 - len(set(drawn)) / 100_000 - share_missed) < 0.005

# %% right shuffled-batches
one_epoch = lambda P, M, rng: np.split(rng.choice(P, P, replace=False), range(M, P, M))
share_missed = 0.368

# %% wrong shuffled-batches: left over
one_epoch = lambda P, M, rng: rng.permutation(P)[: P // M * M].reshape(-1, M)

# %% wrong shuffled-batches: exactly once
one_epoch = lambda P, M, rng: np.split(rng.integers(P, size=P), range(M, P, M))

# %% wrong shuffled-batches: same order
one_epoch = lambda P, M, rng: np.split(np.arange(P), range(M, P, M))

# %% wrong shuffled-batches: that are read
share_missed = 0.632

# %% solution stop-with-patience
assert [epoch_to_keep([9, 7, 8, 6, 7, 7, 5], patience) for patience in (1, 2, 3)] == [1, 3, 6]


# %% right stop-with-patience
def epoch_to_keep(held_out, patience):
    records = [np.argmin(held_out[: k + 1]) for k in range(len(held_out))]
    return next((best for k, best in enumerate(records) if k - best == patience), records[-1])


# %% wrong stop-with-patience: lowest of all
epoch_to_keep = lambda held_out, patience: np.argmin(held_out)

# %% wrong stop-with-patience: where the run stops
solved = epoch_to_keep
epoch_to_keep = lambda held_out, patience: solved(held_out, patience) + patience

# %% wrong stop-with-patience: A tie
solved = epoch_to_keep
epoch_to_keep = lambda errors, patience: solved(errors - 1e-9 * np.arange(len(errors)), patience)


# %% wrong stop-with-patience: the one before it
def epoch_to_keep(held_out, patience):
    failures = 0
    for k in range(1, len(held_out)):
        failures = 0 if held_out[k] < held_out[k - 1] else failures + 1
        if failures == patience:
            break
    return np.argmin(held_out[: k + 1])


# %% solution average-networks
assert together < separately and np.isclose(separately - together, finals.var(axis=0).mean())

# %% right average-networks
two_scores = lambda p, y: [np.mean(rmse(p - y) ** 2), rmse(sum(p) / len(p) - y) ** 2]

# %% wrong average-networks: other way round
solved = two_scores
two_scores = lambda p, y: solved(p, y)[::-1]

# %% wrong average-networks: before you square
two_scores = lambda p, y: (np.mean((p - y) ** 2), np.mean(np.mean((p - y) ** 2, axis=0)))

# %% wrong average-networks: square of the mean error
can_be_worse = True

# %% solution deal-again
assert all(d["ridge network"] + 0.2 < min(d["quadratic"], d["free network"]) for d in deals)
assert deal_again(1) == {name: round(score, 1) for name, score in deals[0].items()}

# %% right deal-again
ridge_wins, best_model = 3, "Ridge network"

# %% wrong deal-again: the lower RMSE wins
ridge_wins = 0

# %% wrong deal-again: held out
best_model = "free network"
