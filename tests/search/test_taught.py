import numpy as np
import pytest
from sklearn.svm import LinearSVC

from core.collections.taught_concepts import linear_svm


@pytest.mark.parametrize("seed", range(6))
def test_the_svm_equals_scikit_learns(seed):
    random = np.random.default_rng(seed)
    count = int(random.integers(4, 300))
    signs = np.resize([1, -1, -1], count)
    samples = random.normal(size=(count, 40)) / 8 + signs[:, None] * random.normal(size=40) * seed / 40
    costs = random.choice([0.09, 3], count)
    theirs = LinearSVC(tol=1e-9, max_iter=100_000).fit(samples, signs, sample_weight=costs)
    assert linear_svm(samples, signs, costs) == pytest.approx(
        [*theirs.coef_[0], *theirs.intercept_], abs=1e-3
    )
