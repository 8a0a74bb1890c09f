"""Support vector regression, against scikit-learn, cvxpy and answers found by hand."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import svm
from sklearn.exceptions import ConvergenceWarning

from svmlib import SVR, datasets, formulations, kernels

pytestmark = pytest.mark.filterwarnings("error")

X, y = datasets.wave(50)
GAUSSIAN = kernels.Gaussian(0.5)


@pytest.mark.parametrize("solver", ["auto", "smo", "cvxpy"])
@pytest.mark.parametrize("epsilon", [0, 0.2])
@pytest.mark.parametrize(("kernel", "name"), [(None, "linear"), (GAUSSIAN, "rbf")])
def test_agrees_with_scikit_learn(solver, epsilon, kernel, name):
    weights = np.random.default_rng(0).uniform(0.5, 2, len(y))
    ours = SVR(2, epsilon, kernel, solver).fit(X, y, weights)
    theirs = svm.SVR(C=2, epsilon=epsilon, kernel=name, gamma=2, tol=1e-9).fit(X, y, weights)
    assert_array_equal(ours.support_, theirs.support_)
    assert_allclose(ours.dual_coef_, theirs.dual_coef_, atol=2e-3)
    assert_allclose(ours.intercept_, theirs.intercept_, atol=1e-4)
    assert_allclose(ours.predict(X + 0.1), theirs.predict(X + 0.1), atol=1e-4)
    assert abs(ours.certificate_.gap) < 1e-9 and not (ours.alpha_ * ours.alpha_star_).any()


@pytest.mark.parametrize("seed", range(3))
def test_primal_and_dual_models_agree(seed):
    rng = np.random.default_rng(seed)
    points, targets = rng.normal(size=(25, 3)) + 4, rng.normal(size=25) / 3 + 7
    model = SVR(C=0.8, epsilon=0.1).fit(points, targets)
    primal = formulations.svr_primal(points, targets, 0.8, 0.1)
    dual = formulations.svr_dual(points @ points.T, targets, 0.8, 0.1)
    found, multipliers = formulations.solve(primal), formulations.solve(dual)
    certificate = model.certificate_
    assert_allclose([primal.value, dual.value, certificate.primal], certificate.dual, rtol=1e-6)
    assert_allclose(found["w"], model.coef_[0], atol=1e-5)
    assert_allclose(found["b"], model.intercept_[0], atol=1e-4)
    assert_allclose(found["xi"] + found["xi_star"], certificate.slack, atol=1e-5)
    assert_allclose(primal.constraints[0].dual_value, model.alpha_, atol=1e-3)
    assert_allclose(multipliers["alpha_star"], model.alpha_star_, atol=1e-3)


def test_the_certificate_speaks_of_the_tube():
    model = SVR(kernel=GAUSSIAN).fit(X, y, np.arange(len(y)) > 0)
    roles, error = model.certificate_.roles, np.abs(y - model.predict(X))
    assert roles[0] == "ignored" and len(roles) == len(y)
    assert_allclose(error[roles == "free"], 0.1)
    assert error[roles == "non-support"].max() < 0.1 < error[roles == "bound"].min()
    assert "free (on the tube's edge)" in repr(model.certificate_)
    with pytest.warns(ConvergenceWarning, match="The tube condition fails at points"):
        SVR(kernel=GAUSSIAN, max_iter=2).fit(X, y)


@pytest.mark.parametrize("kernel", [None, GAUSSIAN], ids=repr)
@pytest.mark.parametrize("epsilon", [0, 0.1])
@pytest.mark.parametrize("N", [1, 50])
def test_constant_targets(kernel, epsilon, N):
    model = SVR(epsilon=epsilon, kernel=kernel).fit(X[:N], np.full(N, 3.0))
    assert_array_equal(model.predict([[0], [9]]), 3)
    assert model.dual_coef_.shape == (1, 0)
    assert model.certificate_.b_interval == pytest.approx((3 - epsilon, 3 + epsilon))


@pytest.mark.parametrize("kernel", [None, GAUSSIAN], ids=repr)
def test_one_point_with_many_targets_gets_their_median(kernel):
    model = SVR(C=1e6, epsilon=0, kernel=kernel).fit(np.ones((5, 1)), [1, 2, 4, 50, 90])
    assert model.predict([[1]]) == pytest.approx(4)


@pytest.mark.parametrize("N", [50, 700])
@pytest.mark.parametrize(("scale", "shift"), [(1e-12, 0), (1e12, 0), (1, 1e9)])
def test_the_units_of_y_do_not_matter(N, scale, shift):
    points, targets = datasets.wave(N)
    want = SVR(1, 0.1, GAUSSIAN).fit(points, targets)
    got = SVR(scale, 0.1 * scale, GAUSSIAN).fit(points, scale * targets + shift)
    assert_allclose((got.predict(X) - shift) / scale, want.predict(X), atol=2e-3)
    assert got.certificate_.dual / scale**2 == pytest.approx(want.certificate_.dual, rel=1e-5)


def test_timestamps_and_a_huge_c():
    model = SVR(C=1e12, epsilon=1).fit(1.7e9 + np.arange(5.0)[:, None], [0, 2, 4, 6, 8])
    assert_allclose(model.coef_, [[1.5]])
    assert_allclose(model.predict([[1.7e9]]), 1)


@pytest.mark.parametrize(
    ("options", "targets", "words"),
    [
        ({"epsilon": -1}, y, "epsilon must be a non-negative"),
        ({"C": 0}, y, "C must be a positive"),
        ({}, np.column_stack([y, y]), "one SVR to each"),
        ({}, y * 1e300, "overflow"),
    ],
)
def test_bad_input(options, targets, words):
    with pytest.raises(ValueError, match=words):
        SVR(**options).fit(X, targets)
