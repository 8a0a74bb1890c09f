"""Sparse input gives the answer that dense input does, and is neither filled in nor changed."""

import pickle
import tracemalloc
from contextlib import nullcontext
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.optimize import linprog
from scipy.spatial.distance import cdist
from sklearn import svm
from sklearn.exceptions import ConvergenceWarning

import svmlib
from svmlib import SVC, SVR, NotSeparableError, OneClassSVM, certify, kernels
from svmlib._csr import SparseRows
from svmlib.kernels import feature_space
from svmlib.kernels.matrix import KernelMatrix
from svmlib.problem import DualProblem
from svmlib.solvers import coordinate
from svmlib.solvers.overlap import refuse_overlap

KERNELS = {
    "linear": kernels.Linear(),
    "polynomial": kernels.Polynomial(2, 1.0, 0.1),
    "gaussian": kernels.Gaussian("scale"),
    "cosine": kernels.Cosine(),
    "sum": 2 * kernels.Laplacian(9.0) + (kernels.Linear() + 1).normalised(),
}
MACHINES = {
    "SVC": SVC,
    "one-vs-rest": partial(SVC, multiclass="ovr"),
    "SVR": SVR,
    "OneClassSVM": OneClassSVM,
    "KernelRidge": svmlib.KernelRidge,
    "NearestMean": svmlib.NearestMean,
    "KernelPCA": partial(svmlib.KernelPCA, 3),
    "KernelKMeans": partial(svmlib.KernelKMeans, 3, n_init=1, random_state=0),
    "Nystroem": partial(svmlib.Nystroem, 9, random_state=0),
    "Pegasos": partial(svmlib.Pegasos, 0.0123, n_steps=200, random_state=0),
    "GaussianProcessRegressor": partial(svmlib.GaussianProcessRegressor, optimise=False),
}


@pytest.fixture
def kept_sparse(monkeypatch):
    """Small tables are treated as large ones are."""
    monkeypatch.setattr(feature_space, "_dense_if_cheap", lambda kernel, points, _: points)


def counts(seed, N, d, density=0.1, empty=True):
    """Whole numbers, with a repeated row and perhaps two empty ones; and noisy labels."""
    rng = np.random.default_rng(seed)
    X = rng.integers(1, 6, (N, d)) * (rng.random((N, d)) < density)
    X[np.arange(N), rng.integers(d, size=N)] = 1
    X[3], X[[0, -1]] = X[2], X[[0, -1]] * (not empty)
    score = X @ rng.normal(size=d)
    return X, np.where(score + rng.normal(size=N) > np.median(score), 1, -1)


def untidy(X, seed=0):
    """The same matrix with each entry in two parts, out of order, among explicit zeros."""
    rng = np.random.default_rng(seed)
    columns = [rng.permutation(np.r_[x.nonzero()[0], rng.integers(len(x), size=2)]) for x in X]
    columns = [np.array(list(dict.fromkeys(c))) for c in columns]
    values = np.concatenate([np.r_[x[c] - 1, 0 * c + 1] for x, c in zip(X, columns, strict=True)])
    starts = np.cumsum([0] + [2 * len(c) for c in columns])
    indices = np.concatenate([np.r_[c, c] for c in columns])
    return sparse.csr_array((values.astype(X.dtype), indices, starts), shape=X.shape)


def long_indices(X):
    A = sparse.csr_array(X)
    A.indices, A.indptr = A.indices.astype(np.int64), A.indptr.astype(np.int64)
    return A


def read_only(X):
    A = sparse.csr_array(X, dtype=float)
    A.data.flags.writeable = A.indices.flags.writeable = A.indptr.flags.writeable = False
    return A


FORMS = {
    **{
        f"{form}_{kind}": getattr(sparse, f"{form}_{kind}")
        for form in ("csr", "csc", "coo", "lil", "dok", "bsr", "dia")
        for kind in ("array", "matrix")
    },
    "untidy": untidy,
    "untidy floats": lambda X: untidy(X.astype(float)),
    "untidy coo": lambda X: untidy(X).tocoo(),
    "untidy csc": lambda X: untidy(X.T).T,
    "float32": lambda X: sparse.csr_array(X / 3, dtype=np.float32),
    "int8": lambda X: sparse.csr_array(X * 25, dtype=np.int8),
    "bool": lambda X: sparse.csr_array(X > 0),
    "64-bit indices": long_indices,
    "read-only": read_only,
}


def output(model, X):
    names = ("decision_function", "predict", "transform")
    return next(getattr(model, name) for name in names if hasattr(model, name))(X)


@pytest.mark.filterwarnings("ignore::scipy.sparse.SparseEfficiencyWarning")
@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_matrix(form, kept_sparse):
    X, y = counts(len(form), 30, 40)
    A = FORMS[form](X)
    dense, before = A.toarray(), pickle.dumps(A)
    for kernel in ("linear", "rbf"):
        model, want = SVC(kernel=kernel).fit(A, y), SVC(kernel=kernel).fit(dense, y)
        assert model.certificate_.optimal
        assert_allclose(output(model, A), output(want, dense), atol=1e-8)
        assert_array_equal(model.support_vectors_.toarray(), dense[model.support_])
    if A.format != "dok":  # whose pickle varies
        after, before = vars(A), vars(pickle.loads(before))
        for name in {"data", "indices", "indptr", "coords", "offsets", "rows"} & set(before):
            assert_array_equal(after[name], before[name])
    assert_array_equal(A.toarray(), dense)


@pytest.mark.filterwarnings("ignore:The points surround")
@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("name", MACHINES)
def test_every_estimator(name, kernel, kept_sparse):
    X, y = counts(len(name), 50, 70, empty=kernel != "cosine" and name != "Nystroem")
    y = y if name == "Pegasos" else y + (np.arange(len(y)) % 3 == 0) * (y > 0)
    make, new = partial(MACHINES[name], kernel=KERNELS[kernel]), X[35:]
    A = untidy(X[:35])
    model, want = make().fit(A, y[:35]), make().fit(X[:35], y[:35])
    A.data[:] = 0  # the model must have its own copy
    for fitted in (pickle.loads(pickle.dumps(model)), want):
        for queries in (new, untidy(new)):
            assert_allclose(output(fitted, queries), output(want, new), atol=1e-7)
    for attribute in ("coef_", "intercept_", "cluster_centers_"):
        if hasattr(want, attribute):
            assert_allclose(getattr(model, attribute), getattr(want, attribute), atol=1e-7)
    if name == "KernelPCA" and kernel in ("linear", "gaussian"):
        Z = want.transform(new)
        assert_allclose(model.inverse_transform(Z), want.inverse_transform(Z), atol=1e-4)


def test_the_other_estimators(kept_sparse):
    X, y = counts(0, 40, 60)
    for make in (
        partial(svmlib.RandomFourierFeatures, gamma="scale", random_state=0),
        partial(svmlib.MultipleKernelSVC, ["linear", "rbf"]),
        partial(svmlib.GaussianSearchCV, [1, 10], [3, 9], cv=2),
        partial(SVC, solver="cvxpy"),
        partial(SVC, solver="decomposition"),
        partial(SVC, kernel=kernels.HistogramIntersection()),
    ):
        A = untidy(X)
        assert_allclose(output(make().fit(A, y), A), output(make().fit(X, y), X), atol=1e-6)


@pytest.mark.parametrize("N", [20, 130])
@pytest.mark.parametrize(("offset", "unit"), [(0, 1), (1e9, 1), (0, 1e-200), (1e9, 1e200)])
def test_distances_keep_their_digits(N, offset, unit, kept_sparse):
    X = counts(N, N, 30)[0].astype(float)
    X[::2, 0] += offset
    unit = 2.0 ** np.round(np.log2(unit))
    A, D = sparse.csr_array(X * unit), cdist(X, X[:9])
    assert_allclose(kernels.Gaussian(5 * unit)(A, A[:9]), np.exp(-(D**2) / 50), rtol=1e-11)
    expansion = KernelMatrix.of(kernels.Gaussian(5 * unit), kernels.Gaussian().read(A))
    assert_allclose(expansion.block(np.arange(9)), np.exp(-(D.T**2) / 50), rtol=1e-11)
    assert_allclose(kernels.Laplacian(5 * unit)(A[:9], A), np.exp(-D.T / 5), rtol=1e-11)


def test_a_subclass_with_its_own_formula_gets_dense_points():
    class Absolute(kernels.Linear):
        def formula(self, A, B):
            assert type(A) is type(B) is np.ndarray
            return np.abs(A) @ np.abs(B).T

    assert (Absolute() + kernels.Linear())(sparse.csr_array([[-1.0]]), [[2]]) == 0


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", ["SVC", "SVR", "OneClassSVM"])
def test_coordinate_ascent_reaches_libsvms_optimum(name, seed):
    X, y = counts(seed, 1100, 1000, 0.005)
    X, weights = X / 5, np.random.default_rng(seed).integers(1, 4, len(y))
    options = {"nu": 0.3} if name == "OneClassSVM" else {"C": 0.1 * 10**seed}
    A = sparse.csr_matrix(X)
    model = getattr(svmlib, name)(**options).fit(untidy(X, seed), y, weights)
    peer = getattr(svm, name)(kernel="linear", tol=1e-6, **options).fit(A, y, weights)
    assert model.certificate_.optimal
    scale = abs(peer.intercept_[0]) if name == "OneClassSVM" else 1
    assert_allclose(output(model, A), output(peer, A), atol=1e-2 * scale)
    if name == "SVC":  # both bounds, from their definitions
        alpha, w = model.alpha_, X.T @ (model.alpha_ * y)
        assert abs(alpha @ y) < 1e-10 and (alpha <= options["C"] * weights).all()
        hinge = np.maximum(0, 1 - y * (X @ w + model.intercept_))
        assert_allclose(model.certificate_.dual, alpha.sum() - w @ w / 2)
        assert_allclose(model.certificate_.primal, w @ w / 2 + options["C"] * weights @ hinge)


@pytest.mark.parametrize("kernel", ["poly", "rbf"])
def test_decomposition_on_sparse_points(kernel):
    X, y = counts(0, 1100, 1000, 0.005)
    A, options = sparse.csr_matrix(X / 5), {"kernel": kernel, "gamma": 0.5, "coef0": 1}
    model, peer = SVC(**options).fit(A, y), svm.SVC(**options, tol=1e-6).fit(A, y)
    assert model.certificate_.optimal
    assert_allclose(output(model, A[:150]), output(peer, A[:150]), atol=1e-2)


def test_decomposition_takes_over_from_a_stall(monkeypatch):
    X, y = counts(0, 1100, 1000, 0.005)
    A = sparse.csr_array(X / 5)
    want = SVC().fit(A, y)
    monkeypatch.setattr(coordinate, "_PASSES", 1)
    model = SVC().fit(A, y)
    assert model.certificate_.optimal and model.n_iter_ != want.n_iter_
    assert_allclose(model.certificate_.dual, want.certificate_.dual, rtol=1e-5)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_wrong_answer_is_not_certified(kernel, kept_sparse):
    X, y = counts(1, 60, 50)
    A = untidy(X)
    with pytest.warns(ConvergenceWarning):
        assert not SVC(kernel=kernel, max_iter=3).fit(A, y).certificate_.optimal
    alpha = SVC(kernel=kernel).fit(X, y).alpha_
    for factor in (1, 0.95):
        found, want = (certify(M, y, factor * alpha, kernel=kernel) for M in (A, X))
        assert found.optimal == want.optimal == (factor == 1)
        assert_allclose([found.primal, found.dual, found.b], [want.primal, want.dual, want.b])


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_zero_weights_and_nothing_to_learn(kernel, kept_sparse):
    X, y = counts(0, 30, 40)
    A, weights = untidy(X), np.arange(30) % 3
    found, want = (SVC(kernel=kernel).fit(M, y, weights) for M in (A, X))
    assert_allclose(output(found, A), output(want, X), atol=1e-8)
    assert_allclose(SVR(kernel=kernel).fit(A, np.full(30, 7)).predict(A), 7)
    found, want = (SVC(kernel=kernel).fit(M * 0, y) for M in (A, X))
    assert_allclose(output(found, A), output(want, X))


def test_a_hard_margin(kept_sparse):
    X, y = counts(2, 30, 80, empty=False)
    y[2] = y[3]
    assert_allclose(SVC(np.inf).fit(untidy(X), y).margin_, SVC(np.inf).fit(X, y).margin_)
    y[2] = -y[3]
    with pytest.raises(NotSeparableError, match="rows 2 and 3 are the same point"):
        SVC(np.inf).fit(untidy(X), y)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "cosine"])
def test_memory_follows_the_non_zeros(kernel):
    X, y = counts(0, 300, 300, 0.02, empty=False)
    narrow = sparse.csr_array(X / 5)
    wide = sparse.csr_array((narrow.data, narrow.indices * 1000, narrow.indptr), (300, 300_000))
    model = SVC(kernel=kernel, gamma=0.5, cache_size=10)
    want = output(model.fit(narrow.toarray(), y), narrow)
    tracemalloc.start()
    found, peak = output(model.fit(wide, y), wide), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6  # a dense copy would take 720 MB
    assert_allclose(found, want, atol=1e-7)


def stray_column():
    A = sparse.csr_array(np.eye(2))
    A.indices[1] = 7
    return A


@pytest.mark.parametrize(
    ("A", "kernel", "words"),
    [
        (sparse.csr_array([[0, 0], [0, np.nan]]), None, "NaN in row 1, column 1"),
        (sparse.coo_array([[0, np.inf], [1, 0]]), "rbf", "infinity in row 0, column 1"),
        (sparse.csr_array([[0, 1e200], [1, 0]]), None, "overflow"),
        (sparse.csr_array([[0, 1j], [1, 0]]), None, "Complex"),
        (sparse.csr_array((2, 0)), None, "0 feature"),
        (sparse.csr_array((2, 2**40)), None, "columns, and the limit"),
        (sparse.coo_array(np.ones(2)), None, "2D"),
        (untidy(np.array([[1, 0], [0, 0]])), "cosine", "Row 1 is a zero vector"),
        (stray_column(), None, "not a valid sparse matrix"),
    ],
)
def test_bad_input(A, kernel, words, kept_sparse):
    with pytest.raises(ValueError, match=words):
        SVC(kernel=kernel).fit(A, [0, 1])


def with_timestamps(N, d):
    """A sparse table of over a million entries, whose last column dwarfs the others."""
    random = np.random.default_rng(0)
    X = sparse.random_array((N, d), density=10 / d, random_state=random)
    times = 1.7e9 + random.integers(0, 3, (N, 1))
    return sparse.hstack([X, times], format="csr"), X @ random.normal(size=d) > 0


def test_a_column_of_timestamps_does_not_swamp_the_sparse_ones():
    X, y = with_timestamps(150, 7000)
    centred = X.toarray() - X.toarray().mean(axis=0)
    expected = np.linalg.eigvalsh(centred @ centred.T)[::-1][:3]
    assert svmlib.KernelPCA(3).fit(X).eigenvalues_ == pytest.approx(expected, rel=1e-5)
    assert SVC().fit(X, y).certificate_.optimal
    # Ridge cannot centre. So large a column is as good as free, and acts as an intercept.
    S, t = X[:, :-1].toarray(), X[:, [-1]].toarray() / 1e9
    bordered = np.block([[S @ S.T + np.eye(150), t], [t.T, 0]])
    residuals = np.linalg.solve(bordered, np.append(y, 0))[:-1]
    assert_allclose(svmlib.KernelRidge().fit(X, y).predict(X), y - residuals, atol=1e-6)


def widened(X):
    """The table with so many empty columns after it that no dense copy is made."""
    A = sparse.csr_array(X, dtype=float)
    A.resize(A.shape[0], 300_000_000 // A.shape[0])
    return A


@pytest.mark.parametrize(
    "name", ["SVC", "one-vs-rest", "SVR", "NearestMean", "KernelPCA", "KernelKMeans"]
)
def test_a_column_far_from_zero_changes_only_the_bias(name):
    X, y = counts(0, 120, 30)
    y, far = y + (np.arange(120) % 3 == 0) * (y > 0), 10**9 * (np.arange(30) == 4)
    model, want = MACHINES[name]().fit(widened(X + far), y), MACHINES[name]().fit(X, y)
    assert_allclose(output(model, widened(X + far)), output(want, X), atol=1e-7)
    if hasattr(want, "coef_"):
        assert_allclose(model.coef_[:, :30], want.coef_, atol=1e-7)
        assert_allclose(model.intercept_, want.intercept_ - want.coef_ @ far, rtol=1e-6, atol=1e-3)
    if name == "KernelKMeans":
        assert_allclose(model.cluster_centers_[:, :30] - far, want.cluster_centers_, atol=1e-6)


def test_coef_and_intercept_give_each_pairs_decision_beside_a_timestamp():
    (X, y), random = counts(0, 300, 30), np.random.default_rng(0)
    A = widened(np.c_[X, 1.7e9 + 100 * random.normal(size=300)])
    model = SVC(decision_function_shape="ovo").fit(A, y + (np.arange(300) % 3 == 0) * (y > 0))
    assert_allclose(A @ model.coef_.T + model.intercept_, model.decision_function(A), atol=1e-6)


def test_certify_takes_the_bias_of_a_table_far_from_zero():
    X, y = counts(0, 120, 30)
    X[:, 4] += 10**6
    model = SVC().fit(X, y)
    assert certify(widened(X), y, model.alpha_, b=model.intercept_).optimal
    assert not certify(widened(X), y, 0 * model.alpha_).optimal


@pytest.mark.parametrize("stamped", [1, 40])
@pytest.mark.parametrize("share", [1, 0.1])
@pytest.mark.parametrize("name", sorted(set(MACHINES) - {"GaussianProcessRegressor"}))
def test_columns_that_centring_cannot_tame_are_refused(name, share, stamped):
    (X, y), random = counts(0, 120, 30), np.random.default_rng(0)
    times = random.integers(1.70e9, 1.73e9, (120, stamped)) * (random.random((120, 1)) < share)
    model = svmlib.Nystroem(110) if name == "Nystroem" else MACHINES[name]()
    with pytest.raises(ValueError, match=r"Column [3-6]\d of X reaches 1.7.*MaxAbsScaler"):
        model.fit(widened(np.hstack([X, times])), y)


@pytest.mark.parametrize("name", ["SVC", "SVR"])
def test_coordinate_ascent_is_not_slowed_by_large_columns(name):
    (X, y), random = counts(0, 1100, 3000, 0.003), np.random.default_rng(0)
    prices = random.integers(3000, size=(1100, 2)) + 500 * (y[:, None] > 0)
    prices[100:, 1] = 0
    A = sparse.csr_array(np.hstack([X / 10, prices]))
    model = getattr(svmlib, name)().fit(A, y)
    assert model.n_iter_ < 200 * len(y)
    # Both bounds, from their definitions.
    beta = model.dual_coef_.toarray()[0]
    w = A[model.support_].T @ beta
    f, epsilon = A @ w + model.intercept_, 0.1 * (name == "SVR")
    loss = np.maximum(0, 1 - y * f if name == "SVC" else np.abs(y - f) - epsilon)
    dual = beta @ y[model.support_] - epsilon * np.abs(beta).sum() - w @ w / 2
    assert abs(beta.sum()) < 1e-9 and np.abs(beta).max() <= 1
    assert w @ w / 2 + loss.sum() == pytest.approx(dual, rel=1e-3)


def one_hot(noise):
    """Five categorical features, and labels from a linear rule. No row is repeated."""
    random = np.random.default_rng(0)
    X = np.eye(200)[random.integers(40, size=(1200, 5)) + 40 * np.arange(5)].sum(axis=1)
    return X, np.sign(X @ random.normal(size=200) + noise * random.normal(size=1200))


def test_overlapping_classes_are_refused_before_any_step(kept_sparse, monkeypatch):
    X, y = one_hot(noise=2)
    monkeypatch.setattr(coordinate, "_sweep", None)
    with pytest.raises(NotSeparableError, match="hulls meet"):
        SVC(np.inf).fit(sparse.csr_array(X), y)


def test_overlapping_dense_classes_are_refused_without_finishing(monkeypatch):
    monkeypatch.setattr("svmlib.solvers.finish", None)
    with pytest.raises(NotSeparableError, match="hulls meet"):
        SVC(np.inf).fit(*one_hot(noise=2))


@pytest.mark.parametrize("form", [np.array, SparseRows])
@pytest.mark.parametrize(("noise", "hint"), [(0, 0), (2, 0), (2, 1), (2, 1e-200)])
def test_overlap_is_found_where_a_linear_programme_finds_it(noise, hint, form, kept_sparse):
    X, y = one_hot(noise)
    rows = y[:, None] * np.c_[X, y * (hint > 0), y**2]
    separable = linprog(np.zeros(202), -rows, -(y**2), bounds=(None, None)).success
    K = KernelMatrix.of(kernels.Linear(), form(np.c_[X, y * hint]))
    with nullcontext() if separable else pytest.raises(NotSeparableError):
        refuse_overlap(DualProblem.classification(K, y, np.inf))
