"""The support vector classifier."""

from collections.abc import Mapping
from functools import partial
from typing import Any, Self, cast

import numpy as np
from sklearn.base import ClassifierMixin

from svmlib.certificate import Certificate, Certificates
from svmlib.estimators import multiclass
from svmlib.estimators.classification import class_factors, refuse_conflicts
from svmlib.estimators.dual_machine import (
    BY_HAND,
    DualMachine,
    decision_function,
    upper_bounds,
    worth_centring,
)
from svmlib.estimators.inputs import check_choice, check_parameter, read_labels, read_weights
from svmlib.estimators.multiclass import Contest, Outcome
from svmlib.estimators.space import Space
from svmlib.problem import DualProblem, NotSeparableError

# With many classes and more rows than this, a machine that has met `tol` is not finished exactly.
_EXACT = 500


def _gather(machines: list[tuple[Contest, Outcome]]) -> Certificate | Certificates:
    """The certificate of two classes, or those of many."""
    if machines and not machines[0][0].name:
        return cast(Certificate, machines[0][1].certificate)
    return Certificates({c.key: (c.name, outcome.certificate) for c, outcome in machines})


class SVC(ClassifierMixin, DualMachine):
    """The classifier of widest margin: minimise ½‖w‖² + Σ Cᵢξᵢ with yᵢf(xᵢ) ≥ 1 − ξᵢ, ξᵢ ≥ 0.

    Here f(x) = w·φ(x) + b, and y = +1 for the later of the two labels in sorted order. With
    k > 2 classes, several such machines are fitted, and their scores combined.

    Parameters
    ----------
    C : float
        The price of slack; Cᵢ is C times the row's class and sample weights. ``np.inf`` asks for
        a hard margin, and raises `NotSeparableError` if there is none.
    kernel : Kernel, function of two objects, "linear" or "precomputed"
        None means the linear kernel.
    solver : "auto", "smo" or "cvxpy"
        The fast solver; the short one that the book prints, which holds the whole Gram matrix; or
        a general one. Any answer is then finished to near machine precision, unless the problem
        is large.
    tol : float
        The largest violation of the KKT conditions to accept.
    class_weight : dict or "balanced", optional
        A factor on C for each label. "balanced" gives the classes equal total weight.
    max_iter : int, optional
        Stop the solver after this many steps, and leave its answer unfinished.
    cache_size : float
        The megabytes of kernel values that the fast solver may keep.
    progress : bool
        Whether the fast solver shows a progress bar.
    multiclass : "ovo" or "ovr"
        One-vs-one fits a machine to each pair of classes, (0, 1), (0, 2), …, (1, 2), …, and lets
        them vote. As in scikit-learn, the *first* class of a pair has y = +1. One-vs-rest fits
        one machine for each class against all the others, and takes the highest score.
    decision_function_shape : "ovr" or "ovo"
        Whether one-vs-one's `decision_function` has a column for each class or for each pair.
    break_ties : bool
        Whether a tie in votes goes to the greatest sum of scores, rather than to the first class.

    Attributes
    ----------
    alpha_ : array of shape (N,), or (k, N)
        One multiplier for each training row. With many classes, ``alpha_[c, i]`` is row i's in
        the machine that sets its own class against class c, or class c against the rest.
    support_, support_vectors_, n_support_
        The rows with some α > 0, class by class; their points; each class's count.
    dual_coef_ : array of shape (k − 1, number of support vectors)
        αᵢyᵢ for the support vectors, against each other class in turn. One-vs-rest has k rows.
    intercept_ : array of shape (number of machines,)
        The bias b. Where a whole interval is optimal, its middle.
    coef_ : array of shape (number of machines, d)
        w, with the linear kernel only.
    margin_ : float, or one for each machine
        1/‖w‖.
    certificate_ : Certificate, or Certificates with one for each machine
        The duality gap, the KKT residuals and each point's role.
    classes_, n_iter_
        The labels, sorted; the solver's steps before finishing, for each machine.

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

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Solve each machine's dual problem. A row of weight zero acts as if it were not there."""
        pairwise = check_choice("multiclass", self.multiclass, "ovo", "ovr") == "ovo"
        self._wants_pairs(pairwise)
        kernel, given = self._read_training(X)
        weights = read_weights(sample_weight, len(given))
        classes, labels = read_labels(y, weights)
        upper = upper_bounds(
            self.C, weights * class_factors(self.class_weight, classes, labels, weights)
        )
        kept = upper > 0
        space, points = Space.of(kernel, given, kept, centred=worth_centring(given))
        semidefinite = self._check_semidefinite(space, points)
        contests = multiclass.contests(classes.tolist(), labels, pairwise)
        outcomes = self._outcomes(contests, space, points, upper, semidefinite)
        function, alpha, coef = multiclass.combine(space, contests, outcomes, labels, kept, points)
        # A certificate that is left for later belongs to a machine already known to be optimal.
        made = zip(contests, outcomes, strict=True)
        checked = _gather([(c, o) for c, o in made if isinstance(o.certificate, Certificate)])
        self._warn_unless_optimal(checked, semidefinite, "Scale the features or lower C")

        self._remember_columns(X, kernel)
        self._function, self._pairwise = function, pairwise
        self.classes_, self.alpha_, self.certificate_ = (
            classes,
            alpha,
            _gather(list(zip(contests, outcomes, strict=True))),
        )
        support = np.flatnonzero(coef.any(axis=0))
        self.support_ = support[np.argsort(labels[support], kind="stable")]
        self.n_support_ = np.bincount(labels[support], minlength=len(classes))
        self.support_vectors_ = given[self.support_]
        self.dual_coef_ = coef[:, self.support_]
        self.intercept_ = np.atleast_1d(function.b - function.shift)
        gather = np.array if len(classes) > 2 else lambda values: values[0]
        self.margin_ = gather([outcome.margin for outcome in outcomes])
        self.n_iter_ = gather([outcome.iterations for outcome in outcomes])
        return self

    def _outcomes(
        self,
        contests: list[Contest],
        space: Space,
        points: np.ndarray,
        upper: np.ndarray,
        semidefinite: bool,
    ) -> list[Outcome]:
        """Fit every machine: in a `League` where that is possible, and otherwise one by one."""
        decide = partial(
            self._decide, space=space, points=points, upper=upper, semidefinite=semidefinite
        )
        many = len(contests) > 1 and len(upper) > BY_HAND
        plain = self.solver == "auto" and self.max_iter is None and not self.progress
        if not (many and plain and semidefinite and np.isfinite(upper).all()):
            return [decide(contest) for contest in contests]
        from svmlib.estimators.league import League  # which loads numba

        league = League(space, points, upper, check_parameter("cache_size", self.cache_size))
        played = league.play(contests, check_parameter("tol", self.tol), len(upper) <= _EXACT)
        return [outcome or decide(c) for c, outcome in zip(contests, played, strict=True)]

    def _decide(
        self,
        contest: Contest,
        space: Space,
        points: np.ndarray,
        upper: np.ndarray,
        semidefinite: bool,
    ) -> Outcome:
        """Fit one two-class machine. There is one of `points` for each row whose C is not zero."""
        C, kept = upper[contest.rows], upper[contest.rows] > 0
        if len(contest.rows) < len(upper):
            points = points[(np.cumsum(upper > 0) - 1)[contest.rows[kept]]]
        problem = DualProblem.classification(space.kernel, points, contest.signs[kept], C[kept])
        hard = np.isinf(problem.upper).all()
        try:
            if hard:
                refuse_conflicts(problem, contest.rows[kept])
            polish = not contest.name or len(upper) <= _EXACT
            solution = self._solve(problem, semidefinite, polish)
            certificate = self._assess(problem, solution, kept, semidefinite, contest.rows)
            if hard and solution.converged and not certificate.rounding < 0.05:
                raise NotSeparableError
        except NotSeparableError as error:
            where = f"for {contest.name}, " if contest.name else ""
            raise NotSeparableError(where + error.args[0]) from None
        function = decision_function(space, problem, solution, certificate.b)
        alpha, beta = np.zeros((2, len(kept)))
        alpha[kept], beta[kept] = solution.alpha, problem.signed(solution)
        w = function.coef if problem.is_linear else None
        restated = certificate._restated(shift=-float(function.shift))
        return Outcome(
            alpha, beta, w, certificate.b, certificate.margin, solution.iterations, restated
        )

    def _wants_pairs(self, pairwise: bool) -> bool:
        shape = check_choice("decision_function_shape", self.decision_function_shape, "ovr", "ovo")
        if shape == "ovo" and not pairwise:
            raise ValueError(
                'One-vs-rest has no score for a pair of classes. Use multiclass="ovo", or '
                'decision_function_shape="ovr".'
            )
        return shape == "ovo"

    def decision_function(self, X: Any) -> np.ndarray:
        """f(x) for each row of X. With two classes it is positive on the side of ``classes_[1]``.

        With more there is a column for each class: its machine's f(x) for one-vs-rest, and for
        one-vs-one its votes, plus less than ⅓ of a vote for the sum of its scores.
        """
        points = self._read_new(X)
        return self._function(points) if self._wants_pairs(self._pairwise) else self._scores(points)

    def _scores(self, points: np.ndarray, break_ties: bool = True) -> np.ndarray:
        if self._pairwise and len(self.classes_) > 2:
            return multiclass.vote(self._function, points, len(self.classes_), break_ties)
        return self._function(points)

    def predict(self, X: Any) -> np.ndarray:
        """The label of each row of X."""
        scores = self._scores(self._read_new(X), self.break_ties)
        return self.classes_[(scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(1)]
