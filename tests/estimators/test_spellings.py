"""scikit-learn's names and parameters give its results, and what cannot be meant is refused."""

import pickle
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.optimize import minimize
from sklearn import decomposition, kernel_approximation, kernel_ridge, svm
from sklearn.base import clone
from sklearn.metrics.pairwise import laplacian_kernel, rbf_kernel
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import check_estimator

import svmlib
from svmlib import SVC, KernelPCA, datasets, kernels

rng = np.random.default_rng(0)
X, NEW = rng.normal(1, 2, size=(40, 3)), rng.normal(1, 2, size=(7, 3))
y = np.where(X[:, 0] * X[:, 1] > 1, 1, -1)

PEERS = {
    "SVC": partial(svm.SVC, tol=1e-9),
    "SVR": partial(svm.SVR, tol=1e-9),
    "OneClassSVM": partial(svm.OneClassSVM, tol=1e-9),
    "KernelRidge": kernel_ridge.KernelRidge,
    "KernelPCA": decomposition.KernelPCA,
    "Nystroem": kernel_approximation.Nystroem,
}
OTHERS = ["NearestMean", "KernelKMeans", "RandomFourierFeatures", "Pegasos"]
OPTIONS = {
    "KernelPCA": {"n_components": 2, "random_state": 0},
    "Nystroem": {"n_components": 40, "random_state": 0},
    "KernelKMeans": {"n_clusters": 3, "random_state": 0},
    "RandomFourierFeatures": {"random_state": 0},
    "Pegasos": {"n_steps": 200, "random_state": 0},
    "GaussianProcessRegressor": {"optimise": False},
}
each_estimator = pytest.mark.parametrize("name", [*PEERS, *OTHERS, "GaussianProcessRegressor"])


def ours(name, **options):
    return getattr(svmlib, name)(**OPTIONS.get(name, {}), **options)


def output(model):
    if hasattr(model, "transform"):  # up to a rotation of the features
        return model.transform(NEW) @ model.transform(NEW).T
    return getattr(model, "decision_function", model.predict)(NEW)


@pytest.mark.filterwarnings("ignore:The Gram matrix is not positive", "ignore:The points surround")
@pytest.mark.parametrize("name", PEERS)
@pytest.mark.parametrize(
    "options",
    [
        {"kernel": "rbf"},
        {"kernel": "rbf", "gamma": 0.3},
        {"kernel": "poly"},
        {"kernel": "poly", "gamma": 0.2, "degree": 2, "coef0": 1.5},
        {"kernel": "linear", "gamma": 5},
    ],
    ids=str,
)
def test_a_name_means_what_it_does_in_scikit_learn(name, options):
    want = output(PEERS[name](**OPTIONS.get(name, {}), **options).fit(X, y))
    assert_allclose(output(ours(name, **options).fit(X, y)), want, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("gamma", ["scale", "auto", 0.01])
def test_the_sigmoid_and_each_kind_of_gamma(gamma):
    value = svm.SVC(gamma=gamma).fit(X, y)._gamma
    kernel = kernels.as_kernel("sigmoid", gamma, coef0=-1).adapted_to(X)
    assert_allclose(kernel(X), np.tanh(value * X @ X.T - 1))
    assert_allclose(kernels.as_kernel("rbf", gamma).adapted_to(X)(X), rbf_kernel(X, gamma=value))


@each_estimator
def test_every_estimator_translates_alike(name):
    want = output(ours(name, kernel=kernels.Gaussian(np.sqrt(3 * X.var() / 2))).fit(X, y))
    for model in (
        ours(name, kernel="rbf", gamma="scale"),
        ours(name, kernel="rbf", gamma=1 / (3 * X.var())),
        ours(name, kernel=kernels.Gaussian("scale")),
    ):
        before = repr(model)
        assert_allclose(output(pickle.loads(pickle.dumps(model.fit(X, y)))), want, atol=1e-9)
        assert_allclose(model.kernel_(X), rbf_kernel(X, gamma=1 / (3 * X.var())))
        assert repr(model) == repr(clone(model)) == before


@each_estimator
@pytest.mark.parametrize("option", [{"gamma": "scale"}, {"degree": 3}, {"coef0": 0}], ids=str)
def test_they_are_refused_beside_a_kernel_object(name, option):
    with pytest.raises(ValueError, match=f"{next(iter(option))}=.* beside the kernel Gaussian"):
        ours(name, kernel=kernels.Gaussian(), **option).fit(X, y)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"gamma": 0.1}, 'default kernel is linear.*kernel="rbf"'),
        ({"kernel": "rbf", "gamma": 0}, "gamma must be"),
        ({"kernel": "rbf", "gamma": "median"}, 'gamma must be.*"scale"'),
        ({"kernel": "poly", "degree": 2.5}, "degree must be"),
        ({"kernel": "poly", "coef0": np.nan}, "coef0 must be"),
        ({"kernel": "laplacian"}, "MatrixFunction"),
        ({"kernel": kernels.Gaussian("auto")}, 'sigma must be.*"scale"'),
        ({"kernel": rbf_kernel}, r"MatrixFunction\(rbf_kernel\)"),
        ({"kernel": kernels.MatrixFunction(lambda A, B: 1.0)}, "kernels.Function"),
        ({"kernel": lambda x, z: float("one")}, "could not convert"),
        ({"probability": True}, "CalibratedClassifierCV"),
        ({"max_iter": -2}, "max_iter must be"),
    ],
)
def test_mistakes_are_named(options, words):
    with pytest.raises(ValueError, match=words):
        SVC(**options).fit(X, y)


@pytest.mark.parametrize("kernel", [kernels.Gaussian("scale"), kernels.as_kernel("poly")])
def test_a_kernel_that_waits_for_data_has_no_values(kernel):
    with pytest.raises(ValueError, match="adapted_to"):
        kernel(X)


@pytest.mark.parametrize("name", ["SVC", "SVR", "OneClassSVM", "KernelRidge", "NearestMean"])
def test_a_bandwidth_counts_weights_as_repetition(name):
    weights = np.random.default_rng(1).integers(0, 4, len(X))
    spoilt = np.where(weights[:, None] > 0, X, 1e200)
    kernel = 2 * kernels.Gaussian("scale")
    model = ours(name, kernel=kernel).fit(spoilt, y, weights)
    assert_allclose(model.kernel_.base.sigma**2, 1.5 * X.repeat(weights, axis=0).var())
    assert kernel.base.sigma == "scale"


@pytest.mark.parametrize("unit", [1e-200, 1, 1e200])
def test_a_bandwidth_follows_the_units(unit):
    model, plain = SVC(kernel="rbf").fit(X * unit, y), SVC(kernel="rbf").fit(X, y)
    assert_allclose(model.decision_function(NEW * unit), output(plain), atol=1e-9)
    assert kernels.Gaussian("scale").adapted_to(np.full((7, 3), 0.1 * unit)).sigma == 0.5**0.5


def test_raw_breast_cancer():
    points, labels = datasets.breast_cancer()
    model = SVC(kernel=kernels.Gaussian("scale")).fit(points[::2], labels[::2])
    assert model.score(points[1::2], labels[1::2]) > 0.88


def test_functions_and_mixtures_take_names_too():
    model, kernel = SVC(kernel="rbf").fit(X, y), kernels.Gaussian("scale").adapted_to(X)
    assert svmlib.certify(X, y, model.alpha_, kernel="rbf").optimal
    mixture = svmlib.MultipleKernelSVC(["rbf"], normalise=False).fit(X, y)
    assert_allclose(output(mixture), output(model), atol=1e-6)
    named, given = (svmlib.mmd_test(X[:9], X[9:], k, 9, 0) for k in ("rbf", kernel))
    assert_allclose(named.statistic, given.statistic)


def test_a_function_of_two_tables():
    want = output(svm.SVC(kernel=laplacian_kernel, tol=1e-9).fit(X, y))
    model = SVC(kernel=kernels.MatrixFunction(laplacian_kernel)).fit(X, y)
    assert_allclose(output(model), want, atol=1e-5)

    def lengths(A, B):
        return np.outer([len(a) for a in A], [len(b) for b in B])

    words, labels = ["a", "be", "seven", "eleven"], [0, 0, 1, 1]
    with pytest.raises(ValueError, match="lengths, takes_vectors=False"):
        SVC(kernel=lengths).fit(words, labels)
    model = SVC(kernel=kernels.MatrixFunction(lengths, takes_vectors=False)).fit(words, labels)
    assert model.predict(["I", "twelve"]).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("name", "classes"), [("SVC", 2), ("SVC", 4), ("SVR", 2), ("OneClassSVM", 2)]
)
def test_fitted_attributes_have_scikit_learns_shapes(name, classes):
    options, labels = {"kernel": "rbf", "max_iter": -1}, X[:, 0].argsort().argsort() % classes
    model, peer = ours(name, **options).fit(X, labels), PEERS[name](**options).fit(X, labels)
    shared = [a for a in dir(peer) if a.endswith("_") and a[0] != "_" and hasattr(model, a)]
    assert {"n_iter_", "n_support_", "dual_coef_", "intercept_"} <= set(shared)
    assert (model.fit_status_, model.shape_fit_) == (peer.fit_status_, peer.shape_fit_)
    for attribute in shared:
        assert np.shape(getattr(model, attribute)) == np.shape(getattr(peer, attribute)), attribute


@pytest.mark.parametrize(
    ("name", "classes"), [("SVC", 2), ("SVC", 4), ("SVR", 2), ("OneClassSVM", 2)]
)
def test_a_sparse_fit_has_sparse_multipliers(name, classes):
    points, labels = sparse.csr_array(X), X[:, 0].argsort().argsort() % classes
    model, peer = (m.fit(points, labels) for m in (ours(name, kernel="rbf"), PEERS[name]()))
    assert_allclose(model.dual_coef_.toarray(), peer.dual_coef_.toarray(), atol=1e-3)
    assert model.shape_fit_ == X.shape


@pytest.mark.parametrize("name", ["SVC", "SVR", "OneClassSVM"])
def test_every_parameter_of_scikit_learns_is_taken(name, capsys):
    peer = PEERS[name](shrinking=False)
    model = ours(name, **peer.get_params())
    assert_allclose(output(model.fit(X, y)), output(peer.fit(X, y)), atol=1e-4)
    assert not capsys.readouterr().err
    model.set_params(verbose=1).fit(X, y)
    assert "Fitting" in capsys.readouterr().err


@pytest.mark.parametrize("class_weight", [None, "balanced", {1: 3}], ids=str)
def test_the_class_weights_are_kept(class_weight):
    model, peer = (make(class_weight=class_weight).fit(X, y) for make in (SVC, svm.SVC))
    assert_allclose(model.class_weight_, peer.class_weight_)


def test_probabilities_point_to_calibration():
    model = SVC(random_state=0).fit(X, y)
    assert not hasattr(model, "predict_proba")
    with pytest.raises(AttributeError, match="CalibratedClassifierCV"):
        model.predict_proba(X)


def test_a_grid_of_names():
    grid = {"kernel": ["linear", "rbf"], "gamma": [0.01, "scale"]}
    found, want = (GridSearchCV(model, grid, cv=2).fit(X, y) for model in (SVC(), PEERS["SVC"]()))
    assert_array_equal(found.cv_results_["mean_test_score"], want.cv_results_["mean_test_score"])


@pytest.mark.filterwarnings("ignore")
def test_check_estimator_with_a_name():
    check_estimator(SVC(kernel="rbf"))


def test_linear_inverse_transform_is_pcas():
    model, peer = KernelPCA(2).fit(X + 1e3), decomposition.PCA(2, svd_solver="full").fit(X + 1e3)
    found, want = (m.inverse_transform(m.transform(NEW + 1e3)) for m in (model, peer))
    assert_allclose(found, want, atol=1e-9, rtol=0)


@pytest.mark.parametrize("components", [3, 15, 40])
def test_a_preimage_is_nearest_in_feature_space(components):
    kernel = kernels.Gaussian(2.0)
    model = KernelPCA(components, kernel).fit(X)
    Z, real = model.transform(NEW), model.eigenvalues_ > 0
    a = 1 / len(X) + Z[:, real] / model.eigenvalues_[real] ** 0.5 @ model.eigenvectors_[:, real].T
    for weights, x in zip(a, model.inverse_transform(Z), strict=True):
        best = minimize(lambda z, weights=weights: -weights @ kernel(X, [z])[:, 0], x)
        assert_allclose(x, best.x, atol=1e-3)
        assert -best.fun >= (weights @ kernel(X)).max()
    if components == len(X):
        assert_allclose(model.inverse_transform(model.transform(X)), X, atol=1e-5)


def test_inverse_transform_says_what_it_needs():
    with pytest.raises(ValueError, match="linear or the Gaussian.*KernelRidge"):
        KernelPCA(2, "poly").fit(X).inverse_transform([[0, 0]])
    with pytest.raises(ValueError, match="3 columns, but there are 2 components"):
        KernelPCA(2, "rbf").fit(X).inverse_transform(X)


@pytest.mark.parametrize("name", ["SVC", "Pegasos"])
def test_coef_cannot_be_changed_behind_the_multipliers(name):
    model = ours(name).fit(X / 10, y)
    before = output(model)
    with pytest.raises(ValueError, match="read-only"):
        model.coef_[0, 0] = 5
    assert_array_equal(output(model), before)
