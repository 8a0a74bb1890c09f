"""`SVR(C=np.inf)`: its answers, its refusals, and a certificate that claims no more than is so."""

import cvxpy as cp
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning

from svmlib import SVR, kernels
from svmlib.certificate import assess
from svmlib.kernels.matrix import KernelMatrix
from svmlib.problem import DualProblem

pytestmark = pytest.mark.filterwarnings("error")
each_solver = pytest.mark.parametrize("solver", ["smo", "decomposition", "cvxpy"])

rng = np.random.default_rng(0)
X = rng.normal(size=(30, 3))
y = X @ [1, -2, 0.5] + 7 + rng.uniform(-0.3, 0.3, len(X))


def test_the_example_of_chapter_13():
    model = SVR(C=np.inf, epsilon=0.5).fit([[0], [2]], [0, 2])
    assert_allclose([model.coef_[0, 0], model.intercept_[0]], 0.5)
    assert_allclose(model.dual_coef_, [[-0.25, 0.25]])
    assert_allclose([model.certificate_.primal, model.certificate_.dual], 1 / 8)


@each_solver
@pytest.mark.parametrize(
    ("kernel", "epsilon"),
    [(kernels.Linear(), 0.3), (kernels.Gaussian(1.0), 0.3), (kernels.Gaussian(1.0), 0)],
)
def test_agrees_with_cvxpy(solver, kernel, epsilon):
    Phi = kernels.eigenfeatures(kernel(X))
    w, b = cp.Variable(Phi.shape[1]), cp.Variable()
    primal = cp.Problem(cp.Minimize(cp.sum_squares(w) / 2), [cp.abs(y - Phi @ w - b) <= epsilon])
    primal.solve(solver=cp.CLARABEL)
    model = SVR(np.inf, epsilon, kernel, solver).fit(X, y)
    assert model.certificate_.optimal and "bound" not in model.certificate_.roles
    assert_allclose([model.certificate_.primal, model.certificate_.dual], primal.value, rtol=1e-6)
    assert_allclose(model.predict(X), Phi @ w.value + b.value, atol=1e-4)


def test_a_large_fit_goes_on_until_every_point_is_inside():
    points = np.random.default_rng(1).normal(size=(1200, 10))
    targets = np.sin(points[:, 0]) + points[:, 1]
    model = SVR(np.inf, 0.05, "rbf", gamma=0.3).fit(points, targets)
    assert np.abs(model.predict(points) - targets).max() < 0.05 + 1e-7


@each_solver
@pytest.mark.parametrize("table", [np.array, sparse.csr_array])
def test_the_narrowest_tube(solver, table):
    points, targets = table([[0.0], [1], [2]]), [0, 1, 0]
    assert_allclose(SVR(np.inf, 0.5, solver=solver).fit(points, targets).predict(points), 0.5)
    with pytest.raises(ValueError, match="No function.*Raise epsilon, or use a finite C"):
        SVR(np.inf, 0.5 - 1e-6, solver=solver).fit(points, targets)


def test_a_level_tube_leaves_b_an_interval():
    model = SVR(np.inf, 0.5).fit([[0], [2]], [0, 0.2])
    assert_allclose(model.certificate_.b_interval, [-0.3, 0.5])
    assert not model.support_.size


@pytest.mark.parametrize("offset", [0, 100, 1e6])
def test_rounded_targets_still_lie_on_their_plane(offset):
    model = SVR(np.inf, epsilon=0).fit(X, X @ [0.1, 0.2, 0.3] + offset)
    assert_allclose(model.coef_, [[0.1, 0.2, 0.3]], atol=1e-8)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_copies_of_a_point(kernel):
    points, targets = [[5], [0], [1], [0], [0]], [9, 0.25, 2, 0.4, 0.1]
    weights = [0, 1, 1, 1, 1]
    assert_allclose(SVR(np.inf, 0.15, kernel).fit(points, targets, weights).predict([[0]]), 0.25)
    with pytest.raises(ValueError, match="rows 3 and 4 are the same point"):
        SVR(np.inf, 0.1, kernel).fit(points, targets, weights)


def test_a_weight_matters_only_if_it_is_zero():
    weights = np.append(0, np.linspace(0.01, 100, len(X) - 1))
    model = SVR(np.inf, 0.3).fit(X, np.append(1e3, y[1:]), weights)
    assert_array_equal(model.coef_, SVR(np.inf, 0.3).fit(X[1:], y[1:]).coef_)
    assert model.certificate_.roles[0] == "ignored"


@pytest.mark.parametrize("t", [0, 0.2, 0.2499])
def test_a_function_that_leaves_the_tube_bounds_nothing(t):
    K = KernelMatrix.of(kernels.Linear(), np.array([[0.0], [2]]))
    problem = DualProblem.regression(K, np.array([0.0, 2]), np.full(2, np.inf), 0.5)
    certificate = assess(problem, np.array([0, t, t, 0]))
    assert certificate.primal == np.inf and not certificate.optimal


@pytest.mark.parametrize(("N", "gamma"), [(12, 2), (14, 1)])
def test_rounding_error_does_not_excuse_slack(N, gamma):
    # The zigzag is below the fit's rounding error, but to interpolate it takes a larger w.
    x = np.linspace(0, 1, N)
    targets = np.sin(3 * x) + 1e-8 * (-1) ** np.arange(N)
    with pytest.raises((ConvergenceWarning, ValueError), match="hard tube|No function"):
        SVR(np.inf, 0, "rbf", gamma=gamma).fit(x[:, None], targets)


def test_a_fit_cut_short_warns():
    with pytest.warns(ConvergenceWarning, match="Raise max_iter"):
        assert SVR(np.inf, 0.3, max_iter=1).fit(X, y).fit_status_ == 1


@pytest.mark.parametrize("form", [sparse.csr_array, np.array])
def test_a_large_linear_tube_is_not_taken_for_overlapping_classes(form, monkeypatch):
    monkeypatch.setattr("svmlib.solvers.overlap._TRIAL", 1)
    random = np.random.default_rng(0)
    table = random.random((1001, 1200)) * (random.random((1001, 1200)) < 0.01)
    targets = table @ random.normal(size=1200)
    model = SVR(C=np.inf, epsilon=0.5).fit(form(table), targets)
    assert np.abs(model.predict(table) - targets).max() == pytest.approx(0.5, abs=1e-5)
