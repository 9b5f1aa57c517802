import numpy as np
import pytest
from scipy import stats

from fastcoref.evaluation._bootstrap import bootstrap
from fastcoref.evaluation._metrics import count_document


def system(n_found):
    """Each document has one cluster of ten mentions, of which the system finds some."""
    return [count_document([list(range(10))], [list(range(found))]) for found in n_found]


def test_the_interval_of_a_mean_matches_scipy():
    n_found = np.random.default_rng(0).integers(1, 11, 60)
    estimate = bootstrap(lambda total: total.mentions.recall, system(n_found))
    expected = stats.bootstrap(
        (n_found / 10,), np.mean, method="percentile", random_state=0
    ).confidence_interval
    assert estimate == pytest.approx((n_found.mean() / 10, *expected), abs=0.01)


def test_a_difference_is_paired():
    n_found = np.random.default_rng(0).integers(1, 10, 30)
    gain = bootstrap(
        lambda one, other: other.mentions.recall - one.mentions.recall, system(n_found), system(n_found + 1)
    )
    assert gain == pytest.approx((0.1, 0.1, 0.1))
