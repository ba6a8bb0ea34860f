from itertools import accumulate, product
from math import comb

import numpy as np
import pytest

from tensaku import TensakuError
from tensaku.metrics.comparison import METRICS, compare
from tensaku.metrics.scoring import score

SOURCE, RIGHT, WRONG = "a b c d x e f g h", "a b c d y e f g h", "a b c d x e f g z"


def compared(systems, **options):
    size = len(next(iter(systems.values())))
    return compare([SOURCE] * size, systems, [RIGHT] * size, "space", **options)


def test_the_interval_of_a_share_is_the_binomial_one():
    masses = (comb(200, k) * 0.3**k * 0.7 ** (200 - k) for k in range(201))
    low, high = np.searchsorted(list(accumulate(masses)), [0.025, 0.975]) / 2
    comparison = compared({"a": [RIGHT] * 60 + [SOURCE] * 140}, resamples=10_000)
    assert comparison.intervals["a"]["recall"] == pytest.approx((low, high), abs=0.5)


def test_the_p_value_of_a_share_is_that_of_the_sign_test():
    # Only the 16 sentences on which the two differ count: a wins 12 of them.
    a = [RIGHT] * 12 + [SOURCE] * 4 + [RIGHT] * 100 + [SOURCE] * 100
    b = [SOURCE] * 12 + [RIGHT] * 4 + [RIGHT] * 100 + [SOURCE] * 100
    exact = 2 * sum(comb(16, k) for k in range(5)) / 2**16
    comparison = compared({"a": a, "b": b}, resamples=20_000)
    assert comparison.p_value("a", "b", "recall") == pytest.approx(exact, abs=0.006)


def test_p_values_are_those_of_scoring_every_exchange_of_sentences():
    a = [RIGHT, RIGHT, RIGHT, RIGHT, WRONG, RIGHT]
    b = [WRONG, SOURCE, "a b", WRONG, RIGHT, SOURCE]
    gaps = []
    for swaps in product([False, True], repeat=6):
        sides = np.where(swaps, [b, a], [a, b]).tolist()
        one, other = (score([SOURCE] * 6, side, [RIGHT] * 6, "space") for side in sides)
        gaps.append([abs(one[metric] - other[metric]) for metric in METRICS])
    exact = (np.array(gaps) >= np.array(gaps[0]) - 1e-9).mean(axis=0)
    comparison = compared({"a": a, "b": b}, resamples=20_000)
    assert [comparison.p_value("a", "b", m) for m in METRICS] == pytest.approx(exact, abs=0.012)


def test_equal_systems_have_p_1_and_a_sure_gain_the_least_p():
    comparison = compared({"a": [RIGHT] * 40, "b": [RIGHT] * 40})
    assert [comparison.p_value("a", "b", metric) for metric in METRICS] == [1] * 4
    assert comparison.p_value("a", "source", "gleu") == 1 / 1001
    assert comparison.p_value("source", "a", "f0.5") == 1 / 1001


def test_figures_depend_on_the_seed_and_not_on_the_other_systems():
    a, b = [RIGHT, WRONG, SOURCE, "a b c", "d y e f"] * 30, [WRONG, RIGHT] * 75
    alone, beside = compared({"a": a}), compared({"b": b, "a": a})
    assert alone.intervals["a"] == beside.intervals["a"]
    assert alone.intervals["a"] != compared({"a": a}, seed=2).intervals["a"]


def test_with_several_references_the_interval_surrounds_the_official_score():
    # Every resample is the same corpus, so any width or offset would be the method's own.
    references = [[RIGHT, "a b c d q r s e f g h"]] * 5
    comparison = compare([SOURCE] * 5, {"a": [RIGHT] * 5}, references, "space")
    expected = score([SOURCE] * 5, [RIGHT] * 5, references, "space")
    assert comparison.scores["a"] == expected
    assert comparison.intervals["a"]["gleu"] == pytest.approx((expected.gleu, expected.gleu))


@pytest.mark.parametrize(
    ("systems", "message"),
    [({"source": [RIGHT]}, "taken"), ({"a": [RIGHT], "b": []}, "1 sentences but b has 0")],
)
def test_a_faulty_system_is_refused_by_name(systems, message):
    with pytest.raises(TensakuError, match=message):
        compared(systems)


@pytest.mark.slow
def test_intervals_cover_the_truth_and_equal_systems_seldom_differ():
    kinds, shares = [RIGHT, WRONG, SOURCE], [0.4, 0.2, 0.4]
    truth = score([SOURCE] * 5, [RIGHT, RIGHT, WRONG, SOURCE, SOURCE], [RIGHT] * 5, "space")
    generator, covered, rejected = np.random.default_rng(0), [], []
    for seed in range(400):
        systems = {name: generator.choice(kinds, 150, p=shares).tolist() for name in "ab"}
        comparison = compared(systems, seed=seed)
        intervals = comparison.intervals["a"]
        covered.append([intervals[m][0] <= truth[m] <= intervals[m][1] for m in METRICS])
        rejected.append([comparison.p_value("a", "b", m) <= 0.05 for m in METRICS])
    assert np.mean(covered, axis=0) == pytest.approx([0.95] * 4, abs=0.03)
    assert np.mean(rejected, axis=0) == pytest.approx([0.05] * 4, abs=0.03)
