"""The fast solver, before any finishing, against LIBSVM and against the dense Gram matrix."""

import _thread
import gc
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import svm
from sklearn.datasets import make_classification, make_moons
from sklearn.exceptions import ConvergenceWarning

from svmlib import SVC, datasets, kernels
from svmlib.kernels.matrix import KernelMatrix
from svmlib.problem import DualProblem, Solution
from svmlib.solvers import decomposition
from svmlib.solvers._compiled_smo import tagged
from svmlib.solvers.cache import CachedRows, kernel_rows
from svmlib.solvers.newton import newton

pytestmark = pytest.mark.filterwarnings("error")


def table(N, d):
    X, y = make_classification(N, d, n_informative=2, n_redundant=0, flip_y=0.05, random_state=d)
    return X, 2.0 * y - 1


def classification(kernel, X, y, C):
    return DualProblem.classification(KernelMatrix.of(kernel, X), y, C)


def decompose(problem, tol=1e-3, start=None, cache_size=200):
    start = Solution(problem.start if start is None else start)
    return decomposition.decompose(problem, start, tol, rows=kernel_rows(problem, cache_size))


def check(problem, solution, peer):
    """The solution is feasible, meets the KKT conditions, and is as good as the peer's."""
    alpha, s, K = solution.alpha, problem.signs, problem.K.space.original(problem.K.points)
    coef = problem.per_point(s * alpha)
    f = (K @ coef)[problem.point_of]
    assert solution.converged and (alpha >= 0).all() and (alpha <= problem.upper).all()
    assert s @ alpha == pytest.approx(problem.constant, abs=1e-8)
    assert_allclose(solution.values, f, atol=1e-8)
    rises = np.where(s > 0, alpha < problem.upper, alpha > 0)
    falls = np.where(s > 0, alpha > 0, alpha < problem.upper)
    assert (problem.targets - f)[rises].max() - (problem.targets - f)[falls].min() <= 1e-3
    theirs = np.zeros(len(K))
    theirs[peer.support_] = peer.dual_coef_[0]
    assert coef @ K @ coef == pytest.approx(theirs @ K @ theirs, rel=2e-3)
    assert_allclose(K @ coef - (K @ coef).mean(), K @ theirs - (K @ theirs).mean(), atol=0.02)


@pytest.mark.parametrize(
    ("kernel", "N", "d", "C", "cache_size"),
    [
        (kernels.Gaussian(1), 300, 2, 10, 200),
        (kernels.Gaussian(2), 2500, 2, 100, 200),
        (kernels.Gaussian(0.02), 1500, 2, 10, 200),
        (kernels.Gaussian(5), 2500, 30, 3, 200),
        (kernels.Gaussian(9), 2000, 150, 10, 200),
        (kernels.Gaussian(9), 2000, 150, 10, 3),
        (kernels.Gaussian(5), 1200, 30, 1, 1e-6),
        (kernels.Polynomial(3, 1, 0.02), 1500, 40, 1, 200),
        (kernels.Linear(), 2500, 10, 1, 200),
        (kernels.Laplacian(3), 1500, 5, 1, 2),
    ],
)
def test_classification_agrees_with_libsvm(kernel, N, d, C, cache_size):
    X, y = table(N, d)
    weights = np.random.default_rng(0).uniform(0.5, 2, N)
    problem = classification(kernel, X, y, C * weights)
    peer = svm.SVC(C=C, kernel="precomputed").fit(kernel(X), y, sample_weight=weights)
    check(problem, decompose(problem, cache_size=cache_size), peer)


@pytest.mark.parametrize("d", [3, 120])
def test_two_variables_on_each_point(d):
    """ε-insensitive regression."""
    N, kernel = 1300, kernels.Gaussian(d**0.5)
    X, noise = table(N, d)
    t = np.sin(X[:, 0]) + noise / 9
    problem = DualProblem.regression(KernelMatrix.of(kernel, X), t, np.ones(N), 0.1)
    check(problem, decompose(problem), svm.SVR(epsilon=0.1, gamma=0.5 / d).fit(X, t))


def test_a_constant_other_than_zero():
    """The one-class SVM with ν = 0.2."""
    N, X = 1500, table(1500, 25)[0]
    start, ones = np.where(np.arange(N) < 300, 1.0, 0.0), np.ones(N)
    problem = DualProblem(
        KernelMatrix.of(kernels.Gaussian(5), X), np.arange(N), ones, 0 * ones, ones, start
    )
    check(problem, decompose(problem), svm.OneClassSVM(nu=0.2, gamma=0.02).fit(X))


def test_a_warm_start_is_used_and_left_untouched():
    problem = classification(kernels.Gaussian(), *table(1500, 2), 1)
    first = decompose(problem, tol=1e-4)
    start = first.alpha.copy()
    assert decompose(problem, start=start).iterations == 0
    assert decompose(replace(problem, upper=2 * problem.upper), start=start).converged
    assert_array_equal(start, first.alpha)


@pytest.mark.parametrize("room", [0, 40 * 3000, 900 * 3000, 2 * 3000**2])
def test_the_cache_never_changes_an_answer(room):
    rng, (X, y) = np.random.default_rng(room), table(3000, 130)
    problem = classification(kernels.Gaussian(9), X, y, 1)
    K = problem.gram

    def exercise(rows, variables, depth):
        for _ in range(2):
            for _ in range(3):
                chosen = rng.choice(min(len(variables), 500), 150, replace=False)
                coef, again, i = rng.normal(size=150), rng.random(150) < 0.7, variables[chosen]
                assert_allclose(rows.block(chosen), K[np.ix_(i, i)], atol=1e-12)
                want = (coef @ K[i])[variables]
                assert_allclose(rows.combine(chosen, coef, again), want, atol=1e-11)
            if depth:
                kept = np.flatnonzero(rng.random(len(variables)) < 0.6)
                exercise(rows.restricted(kept), variables[kept], depth - 1)

    point_of = rng.integers(3000, size=3200)
    exercise(
        CachedRows(problem.K.evaluator, problem.K.restated, point_of, np.empty(room)), point_of, 2
    )


def test_newton_solves_the_problem_once_the_free_variables_are_known():
    problem = classification(kernels.Gaussian(0.5), *datasets.moons(80), 100)
    beta, bound = problem.signs * decompose(problem, tol=1e-2).alpha, 100 * problem.signs
    low, high, bias = (
        np.minimum(bound, 0),
        np.maximum(bound, 0),
        problem.signs - problem.gram @ beta,
    )
    state = decomposition.State(beta, low, high, bias)
    assert state.violation > 1e-3
    newton(problem.gram, beta, low, high, bias)
    assert state.violation < 1e-7 and abs(beta.sum()) < 1e-10
    assert_allclose(bias, problem.targets - problem.gram @ beta, atol=1e-10)


def test_tagged_scores_sort_as_the_scores_do():
    scores = [-np.inf, -1e300, -2.0, -1e-300, 0.0, 1e-300, 1.0, 1.001, np.inf]
    tags = [tagged(score, 4095 - i) for i, score in enumerate(scores)]
    assert tags == sorted(tags) and [4095 - tag % 4096 for tag in tags] == list(range(9))


def test_precomputed_values_predict_as_their_kernel_does():
    (X, y), kernel = table(1400, 5), kernels.Gaussian(2)
    direct = SVC(kernel=kernel, tol=1e-7).fit(X[:1100], y[:1100])
    looked_up = SVC(kernel="precomputed", tol=1e-7).fit(kernel(X[:1100]), y[:1100])
    got = looked_up.decision_function(kernel(X[1100:], X[:1100]))
    assert_allclose(got, direct.decision_function(X[1100:]), atol=1e-5)


def test_each_loop_is_compiled_for_one_kind_of_array():
    """A second signature would let processes that compile at once corrupt numba's cache."""
    for d, density in [(3, 1), (80, 1), (30, 0.1)]:
        X, y = table(1100, d)
        X *= np.random.default_rng(0).random(X.shape) < density
        frozen = X.copy()
        frozen.flags.writeable = False
        for points in (X, frozen, np.asfortranarray(X), np.hstack([X, X])[:, :d]):
            SVC(kernel=kernels.Gaussian(3)).fit(points, y).predict(points[::2])
            SVC(kernel=kernels.Gaussian(3)).fit(points[:300], y[:300])  # in double precision
    loops = [f for f in gc.get_objects() if type(f).__name__ == "CPUDispatcher"]
    loops = [f for f in loops if f.__module__.startswith("svmlib") and f.stats.cache_path]
    assert len(loops) > 10 and {f: f.signatures for f in loops if len(f.signatures) > 1} == {}


def test_max_iter_is_exact():
    with pytest.warns(ConvergenceWarning, match="gap"):
        assert SVC(kernel=kernels.Gaussian(), max_iter=7).fit(*table(1500, 2)).n_iter_ == 7


def test_ctrl_c_stops_a_fit_within_a_round(monkeypatch):
    rounds, solve_part = [], decomposition.solve_part

    def interrupted(*arguments):
        rounds.append(1)
        if len(rounds) == 3:
            _thread.interrupt_main()
        return solve_part(*arguments)

    monkeypatch.setattr(decomposition, "solve_part", interrupted)
    with pytest.raises(KeyboardInterrupt):
        SVC(kernel=kernels.Gaussian(0.01)).fit(*table(5000, 2))
    assert len(rounds) == 3


def test_a_narrow_kernel_takes_few_rounds(monkeypatch):
    """Its free variables often stand still for a round, which must not pass for idleness."""
    rounds, solve_part = [], decomposition.solve_part

    def counted(*arguments):
        rounds.append(1)
        return solve_part(*arguments)

    monkeypatch.setattr(decomposition, "solve_part", counted)
    X, y = make_moons(4000, noise=0.3, random_state=0)
    assert SVC(kernel=kernels.Gaussian(0.02)).fit(X, y).certificate_.optimal
    assert len(rounds) < 130


def peak_megabytes(call):
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def test_memory_is_the_cache_plus_a_little(monkeypatch):
    monkeypatch.setattr(
        "svmlib.kernels._blocked._WORTH_SHARING", np.inf
    )  # each thread holds a tile
    X, y = table(6000, 80)  # the Gram matrix would take 275 MB
    model = SVC(kernel=kernels.Gaussian(8), cache_size=20).fit(X, y)
    assert 20 < peak_megabytes(lambda: model.fit(X, y)) < 45
    model.fit(X[:, :20], y)
    queries = np.tile(X[:, :20], (10, 1))
    assert peak_megabytes(lambda: model.predict(queries)) < 5


@pytest.mark.parametrize("cache_size", [0, -1, np.inf, "200"])
def test_bad_cache_size(cache_size):
    with pytest.raises(ValueError, match="cache_size must be a positive"):
        SVC(cache_size=cache_size).fit([[0], [1]], [0, 1])


def test_the_progress_bar_is_shown_on_request_and_changes_nothing(capsys):
    X, y = table(1500, 2)
    quiet = SVC(kernel=kernels.Gaussian()).fit(X, y)
    assert capsys.readouterr().err == ""
    shown = SVC(kernel=kernels.Gaussian(), progress=True).fit(X, y)
    assert "100%" in (err := capsys.readouterr().err) and f"{shown.n_iter_[0]} steps" in err
    assert_array_equal(shown.alpha_, quiet.alpha_)
