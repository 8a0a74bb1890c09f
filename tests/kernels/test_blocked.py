"""Tiled kernel values against the kernels' own formulas and plain NumPy."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numba import njit
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_info, threadpool_limits

from svmlib import kernels
from svmlib._compiled import OPTIONS
from svmlib._threads import _blas, borrowed_cores, share
from svmlib.kernels._evaluators import evaluator_for
from svmlib.kernels._loops import exp

pytestmark = pytest.mark.filterwarnings("error")


def points(d, density=1.0, N=700):
    rng = np.random.default_rng(d)
    return rng.normal(size=(N, d)) * (rng.random((N, d)) < density)


def far_clusters(distance):
    return points(20) + distance * (np.arange(700) % 2)[:, None]


CASES = {
    "few features": (kernels.Gaussian(0.7), points(3) + 1e9, "GaussianByDifferences"),
    "many features": (kernels.Gaussian(9), points(200) + 1e6, "GaussianByProducts"),
    "narrow": (kernels.Gaussian(0.01), points(10)[np.arange(700) // 2], "GaussianByProducts"),
    "far clusters": (kernels.Gaussian(4), far_clusters(1e3), "GaussianByProducts"),
    "farther clusters": (kernels.Gaussian(4), far_clusters(1e12), "GaussianByDifferences"),
    "sparse": (kernels.Gaussian(2), points(40, 0.1), "GaussianOnSparse"),
    "sparse and long": (kernels.Gaussian(4), points(900, 0.01), "GaussianOnSparse"),
    "tiny": (kernels.Gaussian(1e-200), points(8) * 1e-200, "KernelEvaluator"),
    "polynomial": (kernels.Polynomial(5, -1, 0.1), points(10), "PolynomialEvaluator"),
    "linear": (kernels.Linear(), points(10), "LinearEvaluator"),
    "any other": (kernels.Laplacian(2) + kernels.Linear(), points(4), "KernelEvaluator"),
}


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("case", CASES)
def test_each_evaluator_gives_the_kernels_values(case, threads):
    kernel, X, name = CASES[case]
    evaluator, K = evaluator_for(kernel, X), kernel(X)
    U, coef = evaluator.restate(X), np.random.default_rng(0).normal(size=(300, 2))
    assert type(evaluator).__name__ == name
    tol = 1e-12 * np.abs(K).max()
    with threadpool_limits(threads):
        assert_allclose(evaluator.gram(U), K, rtol=0, atol=tol)
        queries = evaluator.restate(X[100:])
        assert_allclose(
            evaluator.combine(coef, U[:300], queries), K[100:, :300] @ coef, atol=99 * tol
        )
        assert not evaluator.combine(coef[:0, 0], U[:0], U).any()
        ramp = np.linspace(-1, 1, len(X))
        assert_allclose(evaluator.combine_among(ramp, U), K @ ramp, atol=99 * tol)


@pytest.mark.parametrize("case", CASES)
def test_single_precision_is_close_or_declined(case):
    kernel, X, _ = CASES[case]
    evaluator, K = evaluator_for(kernel, X), kernel(X)
    U = evaluator.restate(X)
    rounded, coef = evaluator.in_single_precision(U), np.linspace(-1e60, 1e60, len(X))
    taken = case in ("few features", "many features", "narrow") or "sparse" in case
    assert (rounded is not U) == taken
    if taken:
        assert evaluator.gram(rounded).dtype == np.float32
        assert_allclose(evaluator.gram(rounded), K, rtol=0, atol=3e-5)
        assert_allclose(evaluator.combine_near(coef, rounded, rounded), K @ coef, rtol=0, atol=1e57)


@pytest.mark.parametrize("case", ["few features", "many features", "sparse"])
def test_queries_unlike_the_training_points(case):
    kernel, X, _ = CASES[case]
    evaluator = evaluator_for(kernel, X)
    Z = np.vstack([X[:5] + 0.1, np.zeros(X.shape[1]), np.full(X.shape[1], -1e300)])
    want = np.exp(-cdist(X, Z, "sqeuclidean") / (2 * kernel.sigma**2))
    assert_allclose(evaluator.block(evaluator.restate(X), evaluator.restate(Z)), want, rtol=1e-11)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("d", range(1, 7))
def test_a_sum_of_gaussians_in_few_dimensions(d, threads):
    rng = np.random.default_rng(d)
    A, B, coef = rng.normal(size=(603, d)), rng.normal(size=(1501, d)), rng.normal(size=603)
    evaluator = evaluator_for(kernels.Gaussian(0.7), A)
    want = coef @ np.exp(-cdist(A, B, "sqeuclidean") / (2 * 0.7**2))
    with threadpool_limits(threads):
        assert_allclose(evaluator.combine(coef, A, B), want, rtol=0, atol=1e-12)
        assert evaluator.combine(coef, A, B[:0]).shape == (0,)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("d", [1, 2, 5])
def test_skipping_far_points_loses_nothing(d, threads):
    rng, stretch = np.random.default_rng(d), np.geomspace(1, 300, d + 1)[1:]
    A, B = rng.random((150, d)) * stretch, rng.random((3001, d)) * stretch
    coef, evaluator = rng.random(150), evaluator_for(kernels.Gaussian(0.5), A)
    want = coef @ np.exp(-cdist(A, B, "sqeuclidean") / (2 * 0.5**2))
    with threadpool_limits(threads):
        assert_allclose(evaluator.combine(coef, A, B), want, rtol=1e-12, atol=1e-300)
        assert_allclose(evaluator.combine_near(coef, A, B), want, rtol=1e-12, atol=1e-16)


def test_a_subclass_keeps_its_own_formula():
    class Doubled(kernels.Gaussian):
        def formula(self, A, B):
            return 2 * super().formula(A, B)

    X = points(3, N=5)
    assert_allclose(evaluator_for(Doubled(), X).gram(X).diagonal(), 2)


def test_polynomial_overflow_is_explained():
    X = np.full((2, 1), 1e4)
    with pytest.raises(ValueError, match="overflow"):
        evaluator_for(kernels.Polynomial(80), X).gram(X)


@pytest.mark.parametrize(
    ("precision", "least", "rtol"), [(np.float64, 707, 7e-16), (np.float32, 39, 1.5e-7)]
)
def test_exp_is_accurate_down_to_underflow(precision, least, rtol):
    compiled = njit(lambda x: exp(x), **OPTIONS)
    x = -np.append(np.geomspace(1e-18, least, 5000), 0).astype(precision)
    assert_allclose([compiled(value) for value in x], np.exp(x.astype(float)), rtol=rtol)
    tiny = np.array([-least - 2, -np.finfo(precision).max, -np.inf], precision)
    assert [compiled(value) for value in tiny] == [0, 0, 0]


def test_cores_are_lent_once_and_given_back():
    _blas.cache_clear()  # an earlier test may have loaded another library's BLAS

    def blas_threads():
        return {lib["num_threads"] for lib in threadpool_info() if lib["user_api"] == "blas"}

    def ask():
        with borrowed_cores() as cores:
            return cores

    with threadpool_limits(2):
        allowed = blas_threads()
        with borrowed_cores() as first, ThreadPoolExecutor(1) as other:
            assert first == ask() == min(allowed, default=1)
            assert other.submit(ask).result() == 1 and blas_threads() <= {1}
        assert blas_threads() == allowed


def test_an_error_in_a_helper_thread_reaches_the_caller():
    both_started = threading.Barrier(2, timeout=20)

    def work(job):
        both_started.wait()
        if threading.current_thread().name.startswith("svmlib"):
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        share(work, range(2), threads=2)
