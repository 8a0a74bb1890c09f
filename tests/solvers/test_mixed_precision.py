"""Single precision must save time and cost no accuracy. The dense Gram matrix is the referee."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import make_classification

from svmlib import SVC, SVR, kernels
from svmlib.kernels.matrix import KernelMatrix
from svmlib.problem import DualProblem, Solution
from svmlib.solvers import cache
from svmlib.solvers.cache import CachedRows, kernel_rows
from svmlib.solvers.finish import finish
from svmlib.solvers.mixed_precision import MixedPrecision

pytestmark = pytest.mark.filterwarnings("error")


def table(d, N=1300, seed=0):
    """Sorted by label, which makes the partial sums of Kβ as large as they can be."""
    X, y = make_classification(N, d, n_informative=2, n_redundant=0, flip_y=0.05, random_state=seed)
    return X[y.argsort()], 2.0 * np.sort(y) - 1


def stated(d, sigma, C, seed=0):
    (X, y), kernel = table(d, seed=seed), kernels.Gaussian(sigma)
    return DualProblem.classification(KernelMatrix.of(kernel, X), y, C), kernel(X)


def violation(problem, K, alpha):
    beta, bound = problem.signs * alpha, problem.signs * problem.upper
    bias = problem.targets - K @ beta
    return bias[beta < np.maximum(bound, 0)].max() - bias[beta > np.minimum(bound, 0)].min()


@pytest.mark.parametrize("seed", range(12))
def test_the_stated_error_covers_the_real_one(seed):
    rng, d = np.random.default_rng(seed), [2, 5, 20, 90][seed % 4]
    sigma, C = d**0.5 * 10 ** rng.uniform(-0.7, 1), 10 ** rng.uniform(-1, 2)
    problem, K = stated(d, sigma, C, seed)
    solution = MixedPrecision(problem, 200, False)(problem, Solution(problem.start), 1e-3)
    assert solution.converged and 0 < solution.error <= 1.5e-3
    assert np.abs(solution.values - K @ (problem.signs * solution.alpha)).max() <= solution.error
    assert violation(problem, K, solution.alpha) <= 1e-3 + solution.error


def test_refinement_reaches_more_digits_than_single_precision_has():
    problem, K = stated(20, 2, 10)
    solver = MixedPrecision(problem, 200, False)
    solution = solver(problem, Solution(problem.start), 1e-10)
    assert solver.rows.entry_error > 0 and violation(problem, K, solution.alpha) < 2e-10


def test_an_ill_conditioned_problem_ends_in_double_precision():
    problem, K = stated(2, 3, 1e6)
    solver = MixedPrecision(problem, 200, False)
    solution = solver(problem, Solution(problem.start), 1e-3)
    assert solver.rows.entry_error == solution.error == 0
    assert solution.converged and violation(problem, K, solution.alpha) < 1.01e-3


@pytest.mark.parametrize("max_iter", [None, 5000])
@pytest.mark.parametrize("C", [1e12, np.inf])
def test_steps_that_run_away_are_forgotten(C, max_iter):
    rng, kernel = np.random.default_rng(1), kernels.Gaussian(2)
    X = rng.normal(size=(1200, 10))
    y = np.sin(X[:, 0]) + rng.uniform(-0.3, 0.3, len(X))
    problem = DualProblem.regression(KernelMatrix.of(kernel, X), y, np.full(len(X), C), 0)
    solver = MixedPrecision(problem, 200, False)
    alpha = solver(problem, Solution(problem.start), 1e-3, max_iter).alpha
    beta = problem.per_point(problem.signs * alpha)
    assert abs(beta.sum()) < 1e-6 and y @ beta - beta @ kernel(X) @ beta / 2 > 0
    if max_iter is None:
        assert_allclose(SVR(C, 0, kernel).fit(X, y).predict(X), y, atol=2e-3)


def test_a_hard_margin_that_single_precision_cannot_see():
    X = np.random.default_rng(0).normal(size=(2500, 3))
    X = X[abs(X[:, 0]) > 0.02][:1500]
    y = np.sign(X[:, 0])
    model = SVC(np.inf, kernels.Gaussian(1e3)).fit(X, y)
    assert model.certificate_.optimal and (y * model.decision_function(X)).min() > 0.999


def test_a_fit_is_certified_even_if_the_error_was_underestimated(monkeypatch):
    def coarse(K):
        noise = np.random.default_rng(0).normal(scale=0.01, size=K.restated.shape)
        return (K.restated + noise).astype(np.float32), 1e-15

    X, y = table(3)
    want = SVC(kernel=kernels.Gaussian(0.3), tol=1e-8).fit(X, y)
    monkeypatch.setattr(cache, "_in_single_precision", coarse)
    model = SVC(kernel=kernels.Gaussian(0.3)).fit(X, y)
    assert model.certificate_.optimal
    assert_allclose(model.decision_function(X), want.decision_function(X), atol=3e-3)


@pytest.mark.parametrize("tol", [1e-3, 0.5])
def test_finishing_is_exact_whether_or_not_far_points_come_near(tol):
    problem, K = stated(2, 1, 3)
    rough = MixedPrecision(problem, 200, False)(problem, Solution(problem.start), tol)
    noise = np.random.default_rng(0).uniform(-1e-4, 1e-4, problem.size)
    rough = replace(rough, values=rough.values + noise, error=rough.error + 2e-4)
    assert violation(problem, K, finish(problem, rough).alpha) < 1e-10


@pytest.mark.parametrize("unit", [1e-60, 1e60])
def test_targets_beyond_the_range_of_single_precision(unit):
    X, kernel = table(2)[0], kernels.Gaussian(1)
    y = np.sin(3 * X[:, 0]) / 2
    want = SVR(kernel=kernel, tol=1e-6).fit(X, y).predict(X)
    model = SVR(C=unit, epsilon=unit / 10, kernel=kernel).fit(X, unit * y)
    assert_allclose(model.predict(X) / unit, want, atol=2e-3)


def test_a_cache_in_single_precision_holds_twice_the_rows():
    problem, K = stated(120, 9, 1)
    single, double = kernel_rows(problem, 1, single=True), kernel_rows(problem, 1)
    assert isinstance(single, CachedRows) and len(single.store) // 2 == len(double.store)
    rng = np.random.default_rng(0)
    for _ in range(4):
        chosen, coef = rng.choice(400, 150, replace=False), rng.normal(size=150)
        got = single.combine(chosen, coef, np.ones(150, dtype=bool))
        assert_allclose(got, coef @ K[chosen], rtol=0, atol=single.rounding(coef))
