"""The support vector machines. Each `fit` takes the same road.

1. Read the input.
2. State the QP, a `DualProblem`.
3. Solve it.
4. Certify the answer from the data and α alone, and go back to 3 until it passes. If no better
   answer is left, keep the last one, and warn.
5. Store the decision function, which holds the support vectors and no other point.
"""

import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NoReturn, Self

import numpy as np
from scipy import sparse
from sklearn.base import ClassifierMixin, OutlierMixin, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import column_or_1d

from svmlib import _report, multiclass
from svmlib._estimator import KernelEstimator, warn_unless_semidefinite
from svmlib._validation import (
    check_choice,
    check_given,
    check_non_negative,
    check_positive,
    read_class_factors,
    read_labels,
    read_numbers,
    read_upper_bounds,
    read_weights,
)
from svmlib.certificate import Certificate, assess, for_user
from svmlib.kernels.matrix import EPS, KernelMatrix
from svmlib.multiclass import BinaryProblem, Certificates
from svmlib.problem import DualProblem, NotSeparableError
from svmlib.solvers import Settings, solve

_NO_PROBABILITIES = (
    "An SVM gives decision values, not probabilities. To calibrate them, fit scikit-learn's "
    "CalibratedClassifierCV(SVC(...), ensemble=False), and call its predict_proba."
)


@dataclass(frozen=True, eq=False)
class Fit:
    """One QP, solved and certified."""

    alpha: np.ndarray
    #: w if the features are explicit; otherwise the coefficient of each k(xᵢ, x).
    coef: np.ndarray
    certificate: Certificate
    iterations: int


def solve_and_certify(
    problem: DualProblem, settings: Settings, start: np.ndarray | None = None
) -> Fit:
    """Take better and better solutions until one is certified, or there is none better."""
    for solution in solve(problem, settings, start):
        alpha = problem.netted(solution.alpha)
        certificate = assess(problem, alpha, settings.tol)
        if is_solved(certificate):
            break
    return Fit(alpha.astype(float), problem.coefficients(alpha), certificate, solution.iterations)


def is_solved(certificate: Certificate) -> bool:
    """Whether it is optimal, or fails only for want of convexity, which no solver can mend."""
    return set(certificate.failures) <= {_report.INDEFINITE, _report.NOT_TESTED}


class _SupportVectorMachine(KernelEstimator):
    solver: str
    tol: float
    max_iter: int | None
    cache_size: float
    progress: bool
    verbose: bool | int

    def _settings(self) -> Settings:
        max_iter = None if self.max_iter == -1 else self.max_iter
        progress = bool(self.progress or self.verbose)
        return Settings(self.solver, self.tol, max_iter, self.cache_size, progress)

    def _warn_unless_optimal(
        self, K: KernelMatrix, fits: list[Fit], whole: Certificate | Certificates
    ) -> None:
        instead = " (found by SMO, as cvxpy refuses it)" if self.solver == "cvxpy" else ""
        consequence = f"the dual is not concave and this optimum{instead} may be only local"
        warn_unless_semidefinite(K.semidefinite, consequence, stacklevel=4)
        if unsolved := [fit for fit in fits if not is_solved(fit.certificate)]:
            remedy = "Scale the features" + (" or lower C" if hasattr(self, "C") else "")
            if unsolved[0].iterations == self.max_iter:
                remedy = "Raise max_iter"
            warnings.warn(
                f"The fit stopped short of a certified optimum, with a duality gap of "
                f"{whole.gap:.3g} on a dual value of {whole.dual:.6g}. "
                f"{' '.join(whole.failures[:7])} "
                f"{remedy}.",
                ConvergenceWarning,
                stacklevel=3,
            )

    def _store_support(
        self, points: np.ndarray, beta: np.ndarray, groups: list[np.ndarray], fits: list[Fit]
    ) -> None:
        """Set scikit-learn's attributes. β has a column for each row; `groups` list the support."""
        self.support_ = np.concatenate(groups)
        self.n_support_ = np.array([len(group) for group in groups])
        self.support_vectors_ = self._points_to_keep(points, self.support_)
        self.dual_coef_ = np.atleast_2d(beta)[:, self.support_]
        if sparse.issparse(self.support_vectors_):
            self.dual_coef_ = sparse.csr_array(self.dual_coef_)
        self.shape_fit_ = points.shape
        self.fit_status_ = 0 if all(is_solved(fit.certificate) for fit in fits) else 1

    @property
    def coef_(self) -> np.ndarray:
        """The weight vector w, as a matrix with one row for each binary problem."""
        return self._read_only_w()


class SVC(ClassifierMixin, _SupportVectorMachine):
    """The classifier of widest margin: minimise ½‖w‖² + Σ Cᵢξᵢ with yᵢf(xᵢ) ≥ 1 − ξᵢ, ξᵢ ≥ 0.

    Here f(x) = w·φ(x) + b, and y = +1 for the later of the two labels in sorted order. With
    k > 2 classes, several binary classifiers are fitted, and their decisions combined.

    Parameters
    ----------
    C : float
        The penalty on slack; Cᵢ is C times the row's class and sample weights. ``np.inf`` asks for
        a hard margin, and raises `NotSeparableError` if there is none.
    kernel : Kernel, function of two objects, or a name such as "rbf" or "precomputed"
        None means the linear kernel.
    solver : "auto", "decomposition", "smo" or "cvxpy"
        Decomposition is the fast solver, "smo" the short one that the book prints, which holds the
        whole Gram matrix, and "cvxpy" a general one. "auto" takes the short one for up to 100 rows,
        and otherwise the fast one. Any answer is then finished exactly where that is cheap, as it
        always is for up to 1,000 points.
    tol : float
        The largest violation of the KKT conditions to accept. The fit also goes on until the
        duality gap is within 1% of the objective.
    class_weight : dict or "balanced", optional
        A factor on C for each label. "balanced" gives the classes equal total weight.
    max_iter : int, optional
        Stop the solver after this many steps, and leave its answer unfinished. −1 is no limit.
    cache_size : float
        The megabytes of kernel values that the fast solver may keep.
    progress : bool
        Whether the fast solver shows a progress bar.
    multiclass : "ovo" or "ovr"
        One-vs-one fits a classifier to each pair of classes, (0, 1), (0, 2), …, (1, 2), …, and
        lets them vote. As in scikit-learn, the *first* class of a pair has y = +1. One-vs-rest fits
        one for each class against all the others, and takes the greatest decision value.
    decision_function_shape : "ovr" or "ovo"
        Whether one-vs-one's `decision_function` has a column for each class or for each pair.
    break_ties : bool
        Whether a tie in votes goes to the greatest sum of decision values, or to the first class.
    gamma, degree, coef0
        scikit-learn's parameters for a kernel that is given by name, such as "rbf" or "poly". The
        defaults are "scale", 3 and 0. `kernels.as_kernel` has the formulas.
    probability, random_state, shrinking, verbose
        For programs written for scikit-learn. ``probability=True`` is an error that says how to
        calibrate, and `verbose` means `progress`. The other two have no effect: nothing here is
        random, and the fast solver decides for itself when to shrink.

    Attributes
    ----------
    alpha_ : array of shape (N,), or (k, N)
        One multiplier for each training row. With many classes, ``alpha_[c, i]`` is row i's in
        the problem that sets its own class against class c, or class c against the rest.
    support_, support_vectors_, n_support_
        The rows with some α > 0, class by class; their points; each class's count. With a
        precomputed kernel, `support_vectors_` is empty.
    dual_coef_ : array of shape (k − 1, number of support vectors)
        αᵢyᵢ for the support vectors, against each other class in turn. One-vs-rest has k rows.
        Like `support_vectors_`, it is sparse after a fit to a sparse matrix.
    intercept_ : array of shape (number of binary problems,)
        The bias b. Where a whole interval is optimal, its middle.
    coef_ : array of shape (number of binary problems, d)
        w, with the linear kernel only. It is dense and read-only.
    margin_ : float, or one for each binary problem
        1/‖w‖.
    certificate_ : Certificate, or Certificates with one for each binary problem
        The duality gap, the KKT residuals and each point's role.
    classes_, n_iter_
        The labels, sorted; the solver's steps before finishing, for each binary problem.
    class_weight_ : array of shape (k,)
        Each class's factor on C.
    fit_status_, shape_fit_
        0, or 1 if the fit stopped short of the optimum and warned; the shape of the training X.
    kernel_ : Kernel
        The kernel in use, with any parameter that was chosen from the data.

    Examples
    --------
    >>> model = SVC(C=np.inf).fit([[0, 0], [2, 2], [5, 3]], [-1, 1, 1])
    >>> model.alpha_, model.coef_, model.intercept_
    (array([0.25, 0.25, 0.  ]), array([[0.5, 0.5]]), array([-1.]))
    """

    def __init__(
        self,
        C: float = 1.0,
        kernel: Any = None,
        solver: str = "auto",
        tol: float = 1e-3,
        class_weight: Mapping[Any, float] | str | None = None,
        max_iter: int | None = None,
        cache_size: float = 200,
        progress: bool = False,
        multiclass: str = "ovo",
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
        *,
        gamma: float | str | None = None,
        degree: int | None = None,
        coef0: float | None = None,
        probability: bool = False,
        random_state: Any = None,
        shrinking: bool = True,
        verbose: bool | int = False,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.solver = solver
        self.tol = tol
        self.class_weight = class_weight
        self.max_iter = max_iter
        self.cache_size = cache_size
        self.progress = progress
        self.multiclass = multiclass
        self.decision_function_shape = decision_function_shape
        self.break_ties = break_ties
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.probability = probability
        self.random_state = random_state
        self.shrinking = shrinking
        self.verbose = verbose

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Solve the dual of each binary problem. A row of weight zero acts as if it were absent."""
        # Read the input.
        pairwise = check_choice("multiclass", self.multiclass, "ovo", "ovr") == "ovo"
        self._wants_pairs(pairwise)
        if self.probability and self.probability != "deprecated":  # scikit-learn's default
            raise ValueError(_NO_PROBABILITIES)
        kernel, points = self._read_training(X, sample_weight)
        weights = read_weights(sample_weight, len(points))
        classes, labels = read_labels(y, weights)
        factors = read_class_factors(self.class_weight, classes, labels, weights)
        C = read_upper_bounds(self.C, weights * factors[labels])

        # State the QP of each binary problem, solve it and certify it. Two classes make only one.
        # Explicit features are centred, to save digits. That changes only b, by `function.shift`.
        K = KernelMatrix.of(kernel, points, kept=C > 0, centred=True)
        parts = multiclass.binary_problems(classes, labels[K.rows], pairwise)
        fits = [_fit_binary(K, C, part, self._settings()) for part in parts]

        # Store the function and the evidence.
        coefs, biases = [fit.coef for fit in fits], [fit.certificate.b for fit in fits]
        function = multiclass.combined_function(K, labels[K.rows], parts, coefs, biases)
        N = None if pairwise and len(parts) > 1 else len(points)
        shifts = np.broadcast_to(function.shift, len(fits)).tolist()
        each = [for_user(f.certificate, -shift, N) for f, shift in zip(fits, shifts, strict=True)]
        certificate = each[0] if len(classes) == 2 else Certificates(parts, each)
        self._warn_unless_optimal(K, fits, certificate)
        self._remember_columns(X, kernel)
        self._function, self._pairwise = function, pairwise
        self.classes_, self.class_weight_, self.certificate_ = classes, factors, certificate
        self.intercept_ = np.array([part.b for part in each])
        self._store_multipliers(points, labels, K.rows, parts, fits)
        return self

    def _store_multipliers(
        self,
        points: np.ndarray,
        labels: np.ndarray,
        rows: np.ndarray,
        parts: list[BinaryProblem],
        fits: list[Fit],
    ) -> None:
        """Lay out α, the support vectors and the rest as scikit-learn does."""
        k, signed = len(self.classes_), [p.y * f.alpha for p, f in zip(parts, fits, strict=True)]
        beta = np.zeros((k, len(points)))
        beta[:, rows] = multiclass.by_class(parts, signed, k, len(rows))
        self.alpha_ = np.abs(beta.sum(axis=0) if k == 2 else beta)
        if self._pairwise or k == 2:  # no class meets itself, so that entry of each column goes
            others = np.arange(k - 1)[:, None]
            beta = np.take_along_axis(beta, others + (others >= labels), axis=0)
        support = np.flatnonzero(beta.any(axis=0))
        self._store_support(points, beta, [support[labels[support] == c] for c in range(k)], fits)
        margins, steps = [f.certificate.margin for f in fits], [f.iterations for f in fits]
        self.margin_ = margins[0] if k == 2 else np.array(margins)
        self.n_iter_ = np.array(steps)

    def _wants_pairs(self, pairwise: bool) -> bool:
        shape = check_choice("decision_function_shape", self.decision_function_shape, "ovr", "ovo")
        if shape == "ovo" and not pairwise:
            raise ValueError(
                'One-vs-rest has no decision value for a pair of classes. Use multiclass="ovo", or '
                'decision_function_shape="ovr".'
            )
        return shape == "ovo"

    def decision_function(self, X: Any) -> np.ndarray:
        """f(x) for each row of X. With two classes it is positive on the side of ``classes_[1]``.

        With more there is a column for each class: its own f(x) for one-vs-rest, and for one-vs-one
        its votes, plus less than ⅓ of a vote for the sum of its decision values.
        """
        points = self._read_new(X)
        return self._decide(points, not self._wants_pairs(self._pairwise), break_ties=True)

    def predict(self, X: Any) -> np.ndarray:
        """The label of each row of X."""
        values = self._decide(self._read_new(X), True, self.break_ties)
        return self.classes_[(values > 0).astype(int) if values.ndim == 1 else values.argmax(1)]

    @property
    def predict_proba(self) -> NoReturn:
        """Not given: wrap the model in scikit-learn's ``CalibratedClassifierCV`` (Chapter 13)."""
        raise AttributeError(_NO_PROBABILITIES)  # so that hasattr says no

    predict_log_proba = predict_proba

    def _decide(self, points: np.ndarray, by_class: bool, break_ties: bool) -> np.ndarray:
        k = len(self.classes_)
        if k == 2 or not self._pairwise:
            return self._function(points)
        batch = min(2**20 // k**2 + 1, 4096)  # each query has a value for every pair of classes
        values = (self._function(points[i : i + batch]) for i in range(0, len(points), batch))
        return np.vstack([multiclass.vote(f, k, break_ties) if by_class else f for f in values])


def _fit_binary(K: KernelMatrix, C: np.ndarray, part: BinaryProblem, settings: Settings) -> Fit:
    """State, solve and certify one binary problem. C has an entry for each row of the user's X."""
    K = K.take(part.members)
    problem = DualProblem.classification(K, part.y, C[K.rows])
    if np.isfinite(problem.upper).all():
        return solve_and_certify(problem, settings)
    try:
        if rows := _conflict(K, part.y, 0):
            raise NotSeparableError(f"{rows} are the same point with different labels")
        return _solve_hard(problem, settings)
    except NotSeparableError as error:
        where = f"for {part.name}, " if part.name else ""
        raise NotSeparableError(where + error.args[0]) from None


def _fit_tube(
    K: KernelMatrix, y: np.ndarray, C: np.ndarray, epsilon: float, settings: Settings
) -> Fit:
    """State, solve and certify a regression problem. y and C have an entry for each point of K."""
    problem = DualProblem.regression(K, y, C, epsilon)
    if np.isfinite(problem.upper).all():
        return solve_and_certify(problem, settings)
    reason = ", or none that double precision can find"
    if rows := _conflict(K, y, 2 * epsilon):
        reason = f": {rows} are the same point with targets more than 2·epsilon apart"
    else:
        with suppress(NotSeparableError):
            return _solve_hard(problem, settings)
    raise ValueError(
        f"No function with this kernel is within epsilon of every target{reason}. Raise epsilon, "
        "or use a finite C, such as C=1.0, to let some points leave the tube."
    )


def _solve_hard(problem: DualProblem, settings: Settings) -> Fit:
    """Solve a problem whose C is infinite, or raise NotSeparableError if it is infeasible."""
    fit = solve_and_certify(problem, settings)
    # A function that rounding could move by a twentieth of its unit has not been found.
    if fit.iterations != settings.max_iter and not fit.certificate.rounding < 0.05:
        raise NotSeparableError
    return fit


def _conflict(K: KernelMatrix, y: np.ndarray, width: float) -> str | None:
    """Name two copies of a point whose y differ by more than `width`. No hard fit has both."""
    if K.points.ndim != 2:
        return None
    first, least = K.first_duplicates(), y.copy()
    np.minimum.at(least, first, y)
    for j in np.flatnonzero(y - least[first] > width)[:1]:
        i = np.argmin(np.where(first == first[j], y, np.inf))
        return f"rows {K.rows[min(i, j)]} and {K.rows[max(i, j)]}"
    return None


class SVR(RegressorMixin, _SupportVectorMachine):
    """The flattest function that nearly fits: minimise ½‖w‖² + Σ Cᵢ max(0, |yᵢ − f(xᵢ)| − ε).

    Here f(x) = w·φ(x) + b = Σ (αᵢ − αᵢ*) k(xᵢ, x) + b. An error within the *tube* ±ε is free.

    Parameters
    ----------
    C : float
        The penalty on an error beyond the tube; Cᵢ is C times the row's sample weight. ``np.inf``
        asks for a hard tube, which holds every point, and raises ValueError if there is none.
    epsilon : float
        The tube's half-width ε ≥ 0, in the units of y.
    kernel, solver, max_iter, cache_size, progress
        As for `SVC`.
    tol : float
        The largest violation of the KKT conditions to accept, in the units of y. If y varies by
        less than 1, or by more than a million, it is scaled to match.
    gamma, degree, coef0, shrinking, verbose
        As for `SVC`. The first three go with a kernel that is given by name.

    Attributes
    ----------
    alpha_, alpha_star_ : arrays of shape (N,)
        The multipliers of the tube's upper edge and of its lower edge. No row has both.
    support_, support_vectors_, n_support_
        The rows with a positive multiplier; their points; their count.
    dual_coef_ : array of shape (1, number of support vectors)
        αᵢ − αᵢ* for the support vectors.
    intercept_ : array of shape (1,)
        The bias b. Where a whole interval is optimal, its middle.
    coef_ : array of shape (1, d)
        w, with the linear kernel only.
    certificate_ : Certificate
        The duality gap, the KKT residuals, and each point's role and distance beyond the tube.
    n_iter_ : int
        The solver's steps before finishing.
    fit_status_, shape_fit_
        As for `SVC`.
    kernel_ : Kernel
        The kernel in use, with any parameter that was chosen from the data.

    Examples
    --------
    >>> model = SVR(C=10, epsilon=0.5).fit([[0], [1], [2]], [0, 1, 2])
    >>> model.coef_, model.intercept_, model.support_
    (array([[0.5]]), array([0.5]), array([0, 2]))
    """

    def __init__(
        self,
        C: float = 1.0,
        epsilon: float = 0.1,
        kernel: Any = None,
        solver: str = "auto",
        tol: float = 1e-3,
        max_iter: int | None = None,
        cache_size: float = 200,
        progress: bool = False,
        *,
        gamma: float | str | None = None,
        degree: int | None = None,
        coef0: float | None = None,
        shrinking: bool = True,
        verbose: bool | int = False,
    ) -> None:
        self.C = C
        self.epsilon = epsilon
        self.kernel = kernel
        self.solver = solver
        self.tol = tol
        self.max_iter = max_iter
        self.cache_size = cache_size
        self.progress = progress
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.shrinking = shrinking
        self.verbose = verbose

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Solve the dual problem. A row of weight zero acts as if it were absent."""
        # Read the input.
        epsilon = check_non_negative("epsilon", self.epsilon)
        kernel, points = self._read_training(X, sample_weight)
        check_given(y)
        y = read_numbers("y", y, len(points), columns=True)
        if y.size > len(y):
            raise ValueError(f"y has shape {y.shape}. Fit one SVR to each of its columns.")
        weights = read_weights(sample_weight, len(points))
        C = read_upper_bounds(self.C, weights)

        # State the QP, solve it and certify it. Centring y saves digits, and changes only b.
        K = KernelMatrix.of(kernel, points, kept=C > 0, centred=True)
        y = column_or_1d(y, warn=True)[K.rows]
        middle = float(np.median(y))
        if np.isinf(C).any():  # targets on a line are off it by their own rounding
            epsilon += 4 * EPS * float(np.abs(y).max())
        fit = _fit_tube(K, y - middle, C[K.rows], epsilon, self._settings())
        self._warn_unless_optimal(K, [fit], fit.certificate)

        # Store the function and the evidence.
        self._remember_columns(X, kernel)
        self._function = K.function(fit.coef, fit.certificate.b + middle)
        self.certificate_ = for_user(fit.certificate, middle - float(self._function.shift), len(C))
        self.alpha_, self.alpha_star_ = np.zeros((2, len(points)))
        self.alpha_[K.rows], self.alpha_star_[K.rows] = fit.alpha.reshape(2, -1)
        beta = self.alpha_ - self.alpha_star_
        self._store_support(points, beta, [np.flatnonzero(beta)], [fit])
        self.intercept_, self.n_iter_ = np.array([self.certificate_.b]), fit.iterations
        return self

    def predict(self, X: Any) -> np.ndarray:
        """f(x) for each row of X."""
        return self._evaluate(X)


class OneClassSVM(OutlierMixin, _SupportVectorMachine):
    """Cut the data off from the origin: minimise ½‖w‖² + Σξᵢ − νNρ with w·φ(xᵢ) ≥ ρ − ξᵢ, ξᵢ ≥ 0.

    A point is novel if f(x) = w·φ(x) − ρ is negative. The dual has 0 ≤ αᵢ ≤ 1 and Σαᵢ = νN, as in
    scikit-learn. A row's sample weight multiplies its ξᵢ and its bound, and N is their sum.

    Parameters
    ----------
    nu : float
        0 < ν ≤ 1. At most this share of the training points are called novel, and at least this
        share are support vectors.
    kernel : Kernel, function of two objects, or a name such as "rbf" or "precomputed"
        None means the linear kernel, whose region is a half-space. A Gaussian encloses the data.
    solver, max_iter, cache_size, progress
        As for `SVC`.
    tol : float
        The largest violation of the KKT conditions to accept, as a share of ρ.
    gamma, degree, coef0, shrinking, verbose
        As for `SVC`. The first three go with a kernel that is given by name.

    Attributes
    ----------
    alpha_ : array of shape (N,)
        One multiplier for each training row.
    support_, support_vectors_, n_support_, dual_coef_
        The rows with α > 0; their points; their count; their α, as a matrix of one row.
    offset_, intercept_ : arrays of shape (1,)
        ρ and −ρ. ρ is lowered by the solver's error, so that no point on the boundary is novel.
    coef_ : array of shape (1, d)
        w, with the linear kernel only.
    certificate_ : Certificate
        The duality gap, the KKT residuals and each point's role. Its `b` is −ρ.
    n_iter_ : int
        The solver's steps before finishing; 1 if the start needed none.
    fit_status_, shape_fit_
        As for `SVC`.
    kernel_ : Kernel
        The kernel in use, with any parameter that was chosen from the data.

    Examples
    --------
    >>> from svmlib import kernels
    >>> model = OneClassSVM(nu=0.5, kernel=kernels.Gaussian(sigma=2.0)).fit([[0], [1], [2]])
    >>> model.alpha_.round(2), model.predict([[1.5], [6]])
    (array([0.75, 0.  , 0.75]), array([ 1, -1]))
    """

    def __init__(
        self,
        nu: float = 0.5,
        kernel: Any = None,
        solver: str = "auto",
        tol: float = 1e-3,
        max_iter: int | None = None,
        cache_size: float = 200,
        progress: bool = False,
        *,
        gamma: float | str | None = None,
        degree: int | None = None,
        coef0: float | None = None,
        shrinking: bool = True,
        verbose: bool | int = False,
    ) -> None:
        self.nu = nu
        self.kernel = kernel
        self.solver = solver
        self.tol = tol
        self.max_iter = max_iter
        self.cache_size = cache_size
        self.progress = progress
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.shrinking = shrinking
        self.verbose = verbose

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Solve the dual problem. y is ignored, and so is a row of weight zero."""
        # Read the input.
        nu = check_positive("nu", self.nu)
        if nu > 1:
            raise ValueError(f"nu is a share of the points, but it is {nu}. Choose 0 < nu ≤ 1.")
        kernel, points = self._read_training(X, sample_weight)
        weights = read_weights(sample_weight, len(points))

        # State the QP. The origin matters here, so the features are not centred.
        K = KernelMatrix.of(kernel, points, kept=weights > 0)
        problem = DualProblem.novelty(K, weights[K.rows], nu)

        # Solve and certify.
        fit = solve_and_certify(problem, self._settings())
        self._warn_unless_optimal(K, [fit], fit.certificate)
        largest = problem.constant * K.median_length**2  # the most that w·φ(x) could typically be
        if 0 <= -2 * fit.certificate.dual <= 1e-13 * problem.constant * largest:
            warnings.warn(
                "The points surround the origin of feature space, so w = 0 and no point can be "
                "told from another. Use a kernel such as kernels.Gaussian, or raise nu.",
                stacklevel=2,
            )

        # Store the function and the evidence. No point on the boundary may be called novel.
        error = fit.certificate.slack[fit.alpha < problem.upper].max(initial=0)
        b = fit.certificate.b + error + 1000 * EPS * largest
        self._remember_columns(X, kernel)
        self._function = K.function(fit.coef, b)
        self.certificate_ = for_user(fit.certificate, 0.0, len(points))
        self.alpha_ = np.zeros(len(points))
        self.alpha_[K.rows] = fit.alpha
        self._store_support(points, self.alpha_, [np.flatnonzero(self.alpha_)], [fit])
        self.intercept_, self.offset_ = np.array([b]), np.array([-b])
        self.n_iter_ = max(fit.iterations, 1)
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        """w·φ(x) − ρ for each row of X. It is negative for a novel point."""
        return self._evaluate(X)

    def score_samples(self, X: Any) -> np.ndarray:
        """w·φ(x) = Σ αᵢ k(xᵢ, x) for each row of X. The lower it is, the more novel the point."""
        return self.decision_function(X) + self.offset_

    def predict(self, X: Any) -> np.ndarray:
        """+1 for each usual row of X, and −1 for each novel one."""
        return np.where(self.decision_function(X) >= 0, 1, -1)
