"""Each way of going faster gives what the plain way gives."""

import bisect
import itertools

import mpmath
import numpy as np
import pytest
from engine_cases import (
    FAMILIES,
    coarse_rows,
    enumerate_paths,
    exact_case,
    high_precision,
    random_model,
    random_rows,
)
from numpy.testing import assert_allclose, assert_array_equal

import hmmlab as hl
from hmmlab import threads
from hmmlab.algorithms import few_steps, fitting, inference, sweeps
from hmmlab.algorithms.batch import Batch, groups
from hmmlab.emissions import base, moments
from hmmlab.recursions import columns, compiler
from hmmlab.recursions.logsum import log_add


def ragged(model, seed):
    """Sequences of many lengths, with gaps; and an outlier, which sends one of them to logs."""
    runs = hl.sample_each(model, [1, 40, 3, 3, 17, 1, 2, 25, 9], seed=seed)
    sequences = [np.array(run.observations, float) for run in runs]
    sequences[1][5] = sequences[4].flat[3] = np.nan
    if not isinstance(model.emission, hl.Categorical):
        sequences[7][4] = 2000
    return sequences


def everything(model, sequences):
    learned = hl.baum_welch(model, sequences, max_iter=2, tol=None)
    decodings = hl.viterbi_each(model, sequences)
    return [
        hl.log_likelihood_each(model, sequences),
        np.vstack(hl.smoothed_each(model, sequences)),
        np.concatenate([each.indices for each in decodings]),
        np.array([each.log_joint for each in decodings]),
        hl.pairwise(model, sequences[1]),
        hl.filtered(model, sequences[7]),
        learned.log_likelihoods,
        learned.model.transition,
        *learned.model.emission.parameters.values(),
    ]


def assert_identical(found, expected):
    for a, b in zip(found, expected, strict=True):
        assert_array_equal(a, b)


@pytest.mark.parametrize(
    ("n", "zeros"),
    [(2, 0), (3, 0.3), (5, 0.3), (8, 0.9), (9, 0.3), (16, 0.95), (18, 0.97), (35, 0)],
)
def test_compiling_changes_no_bit(n, zeros, monkeypatch):
    rng = np.random.default_rng(n)
    for family in FAMILIES if n < 9 else ["diagonal"]:
        model = random_model(rng, family, n, zeros)
        monkeypatch.setenv("HMMLAB_COMPILE", "never")
        sequences = ragged(model, n)
        plain = everything(model, sequences)
        monkeypatch.setenv("HMMLAB_COMPILE", "always")
        monkeypatch.setattr(base, "_FEW_CELLS", 0)
        assert_identical(ragged(model, n), sequences)
        for size_compiled_in in (False, True):
            monkeypatch.setattr(compiler, "FEW_STATES", 16 * size_compiled_in)
            monkeypatch.setattr(compiler, "_MANY_CELLS", 0)
            assert_identical(everything(model, sequences), plain)
    sizes = {shape.n for _, _, shape in compiler._compiled}
    assert (n in sizes) == (n <= 16)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("n", [3, 10])
def test_blocks_change_only_rounding_and_threads_nothing(family, n, monkeypatch):
    model = random_model(np.random.default_rng(5), family, n, zeros=0.4)
    sequences = ragged(model, 5)
    whole = everything(model, sequences)
    monkeypatch.setattr(sweeps, "_BLOCK_CELLS", 7 * n)
    monkeypatch.setattr(moments, "_BLOCK_CELLS", 1)
    monkeypatch.setattr(moments, "_FEWEST_STEPS", 6)
    monkeypatch.setattr(columns, "_TILE", 4)
    results = []
    for count in (1, 2, 5):
        monkeypatch.setattr(threads, "thread_count", lambda count=count: count)
        results.append(everything(model, sequences))
        assert_identical(results[-1], results[0])
    for a, b in zip(results[0], whole, strict=True):
        assert_allclose(a, b, rtol=1e-6, atol=1e-9)


@pytest.mark.parametrize("n", [2, 8, 16, 17, 33])
def test_each_way_of_counting_moves_against_fifty_digits(n, tiny_blocks):
    model = random_model(np.random.default_rng(n), "scalar", n, zeros=0.4)
    sequences = [x[:6] for x in ragged(model, n)]
    expected = [high_precision(model, obs) for obs in sequences]
    gammas = np.vstack([each["smoothed"] for each in expected])
    assert_allclose(np.vstack(hl.smoothed_each(model, sequences)), gammas, atol=1e-9)
    moves = sum(each["pairwise"].sum(axis=0) for each in expected)
    learned = hl.baum_welch(model, sequences, max_iter=1).model
    assert_allclose(learned.transition, moves / moves.sum(axis=1, keepdims=True), atol=1e-9)


@pytest.mark.parametrize(("n", "zeros"), [(32, 0), (37, 0.5), (50, 0.3)])
@pytest.mark.parametrize("family", ["categorical", "scalar"])
def test_sequences_abreast_get_what_each_gets_alone(family, n, zeros):
    model = random_model(np.random.default_rng(n), family, n, zeros, stops=n == 37)
    sequences = ragged(model, n)
    alone = [hl.log_likelihood(model, obs) for obs in sequences]
    assert_array_equal(hl.log_likelihood_each(model, sequences), alone)
    assert_identical(hl.smoothed_each(model, sequences), [hl.smoothed(model, x) for x in sequences])


def test_sequences_abreast_that_fade_die_or_cannot_stop(both_ways):
    """Two clusters that never meet. The second shows 1 rarely and 2 alone, and cannot stop."""
    moves = np.kron(np.diag([0.9, 1]), np.full((16, 16), 1 / 16))
    shows = np.repeat([[0.5, 0.5, 0, 0], [0.5, 1e-30, 0.5, 0]], 16, axis=0)
    model = hl.HMM(
        start=np.full(32, 1 / 32),
        transition=moves,
        end=np.repeat([0.1, 0], 16),
        emission=hl.Categorical(shows),
    )
    sequences = [[0, 1], [1] * 15 + [2], [0, 3, 0], [2], [0]]
    expected = np.log([0.5 * 0.5**2 * 0.9 * 0.1, 0.5 * 0.5 * 0.1])
    found = hl.log_likelihood_each(model, sequences)
    assert_allclose(found, [expected[0], -np.inf, -np.inf, -np.inf, expected[1]])
    endless = model.replace(transition=moves / moves.sum(axis=1, keepdims=True), end=None)
    comeback = 2 * np.log(0.5) + 15 * np.log(1e-30)
    assert_allclose(hl.log_likelihood_each(endless, sequences)[1], comeback)
    assert_allclose(hl.smoothed_each(endless, sequences[:2])[1][:, 16:], 1 / 16)


@pytest.mark.parametrize("seed", range(40))
def test_a_sweep_from_both_ends_against_enumeration(seed, monkeypatch):
    monkeypatch.setattr(inference, "_suits_both_ends", lambda *_: True)
    model, obs = exact_case(seed)
    obs = [*obs, None]
    total = sum(enumerate_paths(model, obs).values())
    found = hl.log_likelihood_each(model.in_floats(), [obs])
    assert_allclose(np.exp(found), [float(total)], rtol=1e-12)


def test_a_very_long_one_way_run_is_swept_from_both_ends():
    model = hl.HMM(
        start=[1, 0],
        transition=[[0.5, 0.5], [0, 1]],
        emission=hl.Categorical([[0.5, 0.5, 0], [0.75, 0, 0.25]]),
    )
    obs = np.array([0] * 70_000 + [1, 2])  # the first state falls far behind, then wins
    assert inference._suits_both_ends(model, Batch.whole(obs))
    assert_allclose(hl.log_likelihood(model, obs), 70_002 * np.log(0.25), rtol=1e-11)
    assert hl.log_likelihood(model, obs[::-1]) == -np.inf


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("n", [1, 2, 3, 4])
def test_the_short_cut_for_a_few_steps_changes_no_bit(family, n, monkeypatch):
    def answers():
        best = hl.viterbi(model, obs)
        return hl.log_likelihood(model, obs), hl.smoothed(model, obs), best.indices, best.log_joint

    model = random_model(np.random.default_rng(n), family, n, zeros=0.3, stops=n == 3)
    monkeypatch.delenv("HMMLAB_COMPILE", raising=False)
    obs = ragged(model, n)[1][:9]
    assert few_steps.smoothed(model, model.emission.encode(obs)) is not None
    quick = answers()
    monkeypatch.setenv("HMMLAB_COMPILE", "never")
    assert_identical(quick, answers())


@pytest.mark.parametrize("seed", range(20))
def test_groups_cover_the_sequences_and_leave_long_ones_alone(seed):
    lengths = np.random.default_rng(seed).choice([1, 2, 5, 10, 11, 60], 30)
    bounds = np.append(0, lengths.cumsum())
    found = groups(bounds, 10)
    assert [s for sequences, _ in found for s in range(30)[sequences]] == list(range(30))
    for sequences, steps in found:
        assert (steps.start, steps.stop) == (bounds[sequences.start], bounds[sequences.stop])
        assert len(lengths[sequences]) == 1 or lengths[sequences].sum() <= 20


@pytest.mark.parametrize(
    "other",
    [
        np.array([3.0, 1.0]),
        np.array([3, 1], np.int32),
        np.array([3, 1], ">i8"),
        np.array([3, 9, 1])[::2],
        np.array([[3], [1]]),
        np.array([3, 1], object),
        np.ma.masked_equal([3, 1], 1),
    ],
)
def test_arrays_of_different_kinds_in_one_list(other):
    model = random_model(np.random.default_rng(0), "poisson")
    for sequences in ([np.array([2, 7, 4]), other], [other, other]):
        alone = [hl.log_likelihood(model, obs) for obs in sequences]
        assert_allclose(hl.log_likelihood_each(model, sequences), alone, rtol=1e-14)
    with pytest.raises(ValueError, match=r"In sequence 1: .* shape \(2, 2\)"):
        hl.log_likelihood_each(model, [np.array([2, 7, 4]), np.array([[3, 1], [1, 3]])])


@pytest.mark.parametrize("n", [1, 2, 3, 4, 5, 8, 11])
def test_true_ties_with_the_size_compiled_in(n, monkeypatch):
    monkeypatch.setenv("HMMLAB_COMPILE", "always")
    monkeypatch.setattr(compiler, "_MANY_CELLS", 0)
    rng = np.random.default_rng(n)
    for _ in range(20):
        start, moves, shows = (coarse_rows(rng, *shape) for shape in [(1, n), (n, n), (n, 2)])
        exact = hl.HMM(start=start[0], transition=moves, emission=hl.Categorical(shows))
        sequences = list(rng.integers(2, size=(5, 8)))
        expected = hl.viterbi_each(exact, sequences)
        assert hl.viterbi_each(exact.in_floats(), sequences) == expected
        assert [hl.viterbi(exact.in_floats(), obs) for obs in sequences] == expected


def test_a_bad_observation_is_named_whichever_group_holds_it(tiny_blocks):
    model = random_model(np.random.default_rng(0), "categorical")
    sequences = [[0, 1, 2]] * 17 + [[0, 9]] + [[8]] * 9
    for job in (hl.log_likelihood_each, hl.viterbi_each, hl.smoothed_each):
        with pytest.raises(ValueError, match="In sequence 17: 9 at position 1"):
            job(model, sequences)


@pytest.mark.parametrize("count", [3, 256, 257])
def test_a_long_list_of_names_with_and_without_gaps(count):
    names = [f"name {k}" for k in range(count)]
    emission = hl.Categorical([np.full(count, 1 / count)], names)
    positions = [*range(count)] * 200
    obs = [names[k] for k in positions]
    assert emission.encode(obs).tolist() == positions
    assert emission.encode([*obs, None]).tolist() == [*positions, -1]
    with pytest.raises(ValueError, match=f"'other' at position {len(obs)}"):
        emission.encode([*obs, "other"])


def test_restarts_in_threads_give_the_same_fit(monkeypatch):
    data = [hl.sample(random_model(np.random.default_rng(1), "scalar"), 80, seed=1).observations]
    alone = hl.fit(data, 2, restarts=4, max_iter=20)
    monkeypatch.setattr(fitting, "_CELLS_FOR_THREADS", range(10**6))
    monkeypatch.setattr(threads, "thread_count", lambda: 3)
    shared = hl.fit(data, 2, restarts=4, max_iter=20)
    assert [each.model for each in shared.restarts] == [each.model for each in alone.restarts]


def test_the_first_impossible_sequence_is_named_whichever_thread_meets_it(tiny_blocks):
    model = hl.HMM(start=[1, 0], transition=np.eye(2), emission=hl.Categorical(np.eye(2)))
    sequences = [[0, 0, 0]] * 13 + [[0, 0, 1]] + [[1, 0, 0]] * 9
    with pytest.raises(ValueError, match="Sequence 13 is impossible .* position 2"):
        hl.smoothed_each(model, sequences)
    found = [each.impossible_at for each in hl.viterbi_each(model, sequences)]
    assert found == [None] * 13 + [2] + [0] * 9


def test_log_add_is_right_to_the_last_digit():
    edges = np.arange(0, 38, 0.25) + 1 / 128
    gaps = np.concatenate([np.random.default_rng(0).uniform(0, 40, 500), edges, [0, 37 - 1e-14]])
    with mpmath.workdps(40):
        errors = [log_add(0.0, -gap) - mpmath.log1p(mpmath.exp(-gap)) for gap in gaps.tolist()]
    assert max(map(abs, errors)) < 3e-16
    assert log_add(-3.0, -1.0) == log_add(-1.0, -3.0)
    assert (log_add(-np.inf, -np.inf), log_add(-np.inf, -2.0)) == (-np.inf, -2.0)


def test_a_long_one_way_run_against_fifty_digits(both_ways):
    model = hl.HMM(
        start=[1, 0, 0],
        transition=[[0.998, 0.002, 0], [0, 0.998, 0.002], [0, 0, 1]],
        emission=hl.Gaussian([0, 2, -1], variances=[1, 1, 2]),
    )
    obs = np.repeat([0.0, 2, -1], 700) + np.random.default_rng(0).normal(size=2100)
    expect = high_precision(model, obs)
    assert_allclose(hl.log_likelihood(model, obs), expect["log_likelihood"], rtol=1e-13)
    for name in ("filtered", "smoothed", "pairwise"):
        assert_allclose(getattr(hl, name)(model, obs), expect[name], rtol=1e-8, atol=1e-250)


@pytest.mark.parametrize(("offset", "unit"), [(0, 1), (1e9, 1), (0, 1e-140), (0, 1e140)])
@pytest.mark.parametrize("move", [True, False])
def test_moments_pooled_over_blocks(offset, unit, move, monkeypatch):
    monkeypatch.setattr(moments, "_BLOCK_CELLS", 1)
    monkeypatch.setattr(moments, "_FEWEST_STEPS", 7)
    rng = np.random.default_rng(3)
    data, weights = (rng.normal(size=(50, 2)) + offset) * unit, rng.random((50, 3)) * [1, 1e-150, 0]
    data[7:16, 1], weights[20:36, 0] = np.nan, 0
    old = np.full((3, 2), (offset + 1.0) * unit)
    means, variances = moments.diagonal_moments(data, weights, old, old**2, move)
    assert_identical([means[2], variances[2]], [old[2], old[2] ** 2])
    with mpmath.workdps(50):
        for j, d in itertools.product(range(2), range(2)):
            seen = ~np.isnan(data[:, d])
            x, w = (np.array([*map(mpmath.mpf, v[seen])]) for v in (data[:, d], weights[:, j]))
            mean = w @ x / w.sum() if move else old[j, d]
            assert_allclose(means[j, d], float(mean), rtol=1e-13)
            spread = float(w @ (x - mean) ** 2 / w.sum())
            assert_allclose(variances[j, d], spread, rtol=1e-6 if offset else 1e-13)


@pytest.mark.parametrize("n", [1, 2, 3, 7, 20])
def test_sampling_inverts_the_cumulative_probabilities(n, both_ways):
    rng = np.random.default_rng(n)
    start, moves, shows = (random_rows(rng, *shape, 0.5) for shape in [(1, n), (n, n), (n, 11)])
    model = hl.HMM(start=start[0], transition=moves, emission=hl.Categorical(shows))
    lengths, twin = [5, 1, 200, 30], np.random.default_rng(8)

    def draw(row):
        return bisect.bisect(row.cumsum(), twin.random())

    paths = [[draw(start[0])] for _ in lengths]
    for path, length in zip(paths, lengths, strict=True):
        for _ in range(length - 1):
            path.append(draw(moves[path[-1]]))
    runs = hl.sample_each(model, lengths, seed=8)
    assert [run.states for run in runs] == paths
    assert [run.observations for run in runs] == [[draw(shows[j]) for j in x] for x in paths]


@pytest.mark.parametrize("family", FAMILIES)
def test_sample_each_of_one_length_is_sample(family):
    model = random_model(np.random.default_rng(0), family).replace(states="abc")
    (each,), one = hl.sample_each(model, [30], seed=4), hl.sample(model, 30, seed=4)
    assert each.states == one.states
    assert_array_equal(each.observations, one.observations)
    runs = hl.sample_each(model, np.full(3, 4), seed=4)
    assert [np.shape(run.observations) for run in runs] == [np.shape(one.observations[:4])] * 3


@pytest.mark.parametrize("family", ["categorical", "mixture"])
def test_many_samples_do_not_depend_on_threads(family, monkeypatch):
    model, results = random_model(np.random.default_rng(0), family), []
    for count in (1, 2):
        monkeypatch.setattr(threads, "thread_count", lambda count=count: count)
        runs = hl.sample_each(model, [1, 3] * 600, seed=4)
        assert [len(run.observations) for run in runs] == [1, 3] * 600
        results.append([np.concatenate([run.observations for run in runs])])
    assert_identical(*results)


def test_sample_each_with_end_and_with_bad_lengths():
    rng = np.random.default_rng(0)
    runs = hl.sample_each(random_model(rng, "poisson", stops=True), [4, None, None, None], seed=0)
    assert len(runs[0].states) == 4
    assert len({len(run.states) for run in runs[1:]}) > 1
    model = random_model(rng, "poisson")
    assert hl.sample_each(model, []) == []
    for lengths, complaint in [(5, "Give a list"), ([3, 0], "entry 1 is 0"), ([None], "is None")]:
        with pytest.raises(ValueError, match=complaint):
            hl.sample_each(model, lengths)
