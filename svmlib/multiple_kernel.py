"""Multiple kernel learning (Chapter 18): eq-learning-mkl, certified by eq-learning-gap."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from svmlib._estimator import BinaryClassifier
from svmlib._limit import check_dense_size
from svmlib._validation import check_whole, read_class_weights, read_labels, read_upper_bounds
from svmlib.certificate import Certificate, assess, for_user
from svmlib.kernels import Kernel, Precomputed, as_kernel
from svmlib.kernels.matrix import KernelMatrix
from svmlib.problem import LARGEST_GAP, DualProblem, NotSeparableError
from svmlib.solvers import Settings
from svmlib.solvers.kernel_weights import Mixture, solve_weights
from svmlib.svm import Fit, solve_and_certify


class MultipleKernelSVC(BinaryClassifier):
    """The two-class SVM on the best mixture Σ μⱼkⱼ of some kernels, with μ ≥ 0 and Σμ = 1.

    The best mixture is the one whose SVM has the least objective. To find it, maximise Σα − t
    subject to ½αᵀQⱼα ≤ t for each kernel, 0 ≤ α ≤ C and Σαy = 0. The weights μ are the Lagrange
    multipliers of the first constraints, so a kernel whose constraint is slack gets none.

    Parameters
    ----------
    kernels : list of Kernels, or of functions of two objects
        Each sees the whole of X. One that is not positive semidefinite is refused.
    C : float
        The penalty on slack. ``np.inf`` asks for a hard margin.
    normalise : bool
        Whether first to divide each kernel by its variance in feature space, which is the mean of
        ‖φ(xᵢ) − mean φ‖² over the training points. Otherwise a kernel can win by its size alone.
    tol : float
        The largest violation of the KKT conditions that the certificate accepts.
    class_weight : dict or "balanced", optional
        A factor on C for each label, as for `SVC`.
    max_iter : int
        The most Newton steps. Each takes N³ time, and all the Gram matrices are held at once.

    Attributes
    ----------
    weights_ : array of shape (number of kernels,)
        μ, the weights of the *normalised* kernels. They need not be unique: copies of one kernel
        can share its weight in any way, and if w = 0 any weights will do.
    scales_ : array of shape (number of kernels,)
        What each kernel was divided by: its variance, trace(K)/N − mean(K). It is 1 without
        `normalise`, and for a kernel that is constant on the training points.
    kernel_ : Kernel
        The mixture, Σ ``weights_[j] / scales_[j] * kernels[j]``. The classifier is an optimum of
        ``SVC(C, kernel_)``.
    certificate_ : Certificate
        Its `primal` is that of the SVM on the mixture, and its `dual` is Σα − maxⱼ ½αᵀQⱼα. The
        optimum over all mixtures lies between them. It is `optimal` if it passes `SVC`'s tests and
        the residual "weights", 1 − Σⱼ μⱼαᵀQⱼα / maxⱼ αᵀQⱼα less rounding error, is within `tol`.
    alpha_, support_, support_vectors_, n_support_, dual_coef_, intercept_, margin_, classes_
        As for `SVC`, but `dual_coef_` is always dense.
    n_iter_ : int
        The Newton steps taken.

    Examples
    --------
    No line separates the corners of a square by the sign of x₁x₂, so the linear kernel is dropped.

    >>> from svmlib.kernels import Linear, Polynomial
    >>> X, y = [[1, 1], [-1, -1], [1, -1], [-1, 1]], [1, 1, -1, -1]
    >>> model = MultipleKernelSVC([Linear(), Polynomial(2, offset=0)]).fit(X, y)
    >>> model.weights_, model.scales_, model.certificate_.optimal
    (array([0., 1.]), array([2., 2.]), True)
    """

    kernel = None  # the base class asks whether this is "precomputed"

    def __init__(
        self,
        kernels: Sequence[Any],
        C: float = 1.0,
        normalise: bool = True,
        tol: float = 1e-3,
        class_weight: Mapping[Any, float] | str | None = None,
        max_iter: int = 200,
    ) -> None:
        self.kernels = kernels
        self.C = C
        self.normalise = normalise
        self.tol = tol
        self.class_weight = class_weight
        self.max_iter = max_iter

    def fit(self, X: Any, y: Any) -> Self:
        """Solve for α and the weights together."""
        # Read the input.
        settings, max_iter = Settings(tol=self.tol), check_whole("max_iter", self.max_iter)
        if not isinstance(self.normalise, bool | np.bool_):
            raise ValueError(f"normalise must be True or False, but it is {self.normalise!r}.")
        kernels = _read_kernels(self.kernels)
        every = _sum(kernels)  # which checks the input for each of them
        points = every.read(X)
        kernels = [kernel.adapted_to(points) for kernel in kernels]
        ones = np.ones(len(points))
        classes, labels = read_labels(y, ones)
        if len(classes) > 2:
            raise ValueError(
                f"Only binary classification is supported, but y holds {len(classes)} classes. "
                "Wrap the model in scikit-learn's OneVsRestClassifier."
            )
        C = read_upper_bounds(self.C, read_class_weights(self.class_weight, classes, labels, ones))
        problem = MixtureProblem(kernels, points, 2.0 * labels - 1, C, self.normalise)

        # Solve. At the optimum Σα is at most twice the objective of any mixture, such as the even
        # one. So a huge or infinite C can be lowered to that, and nothing changes.
        even = solve_and_certify(problem.svm(np.full(len(kernels), 1 / len(kernels))), settings)
        if np.isinf(C).all() and not even.certificate.rounding < 0.05:  # as for SVC
            raise NotSeparableError
        upper = np.minimum(C, 2 * max(even.certificate.primal, even.alpha.sum()))
        exact, found, steps = solve_weights(problem.grams, problem.y, upper, max_iter)

        # Certify. Keep the first answer that passes, or else the one with the least gap.
        answers = []
        for answer in problem.answers([exact, found], settings):
            answers.append(answer)
            if answer[0].certificate.optimal:
                break
        else:
            answer = min(answers, key=lambda other: abs(other[0].certificate.gap))
            _warn_uncertified(answer[0].certificate, steps == max_iter)
        fit, weights, K = answer

        # Store the function and the evidence.
        self._remember_columns(X, every)
        self._function = K.function(fit.coef, fit.certificate.b)
        self.certificate_ = for_user(fit.certificate, -float(self._function.shift))
        self.weights_, self.scales_, self.kernel_ = weights, problem.scales, K.space.original
        self.classes_, self.alpha_, self.n_iter_ = classes, fit.alpha, steps
        support = np.flatnonzero(fit.alpha)
        self.support_ = support[np.argsort(labels[support], kind="stable")]
        self.n_support_ = np.bincount(labels[support], minlength=2)
        self.support_vectors_ = self._points_to_keep(points, self.support_)
        self.dual_coef_ = (problem.y * fit.alpha)[None, self.support_]
        self.intercept_, self.margin_ = np.array([self.certificate_.b]), fit.certificate.margin
        return self


class MixtureProblem:
    """The data of eq-learning-mkl: labels y = ±1, each point's C, and a stack of Gram matrices."""

    def __init__(
        self,
        kernels: list[Kernel],
        points: np.ndarray,
        y: np.ndarray,
        C: np.ndarray,
        normalise: bool,
    ) -> None:
        self.kernels, self.points, self.y, self.C = kernels, points, y, C
        M, N = len(kernels), len(points)
        check_dense_size(M * N, N, f"The stack of {M} Gram matrices", "Use fewer points or kernels")
        self.grams, self.scales, self.precisions = np.empty((M, N, N)), np.ones(M), np.empty(M)
        for j, kernel in enumerate(kernels):
            # Since Σαy = 0, moving the origin of feature space changes no αᵀQⱼα.
            K = KernelMatrix.of(kernel, points, centred=True)
            if not K.semidefinite:
                raise ValueError(
                    f"kernels[{j}], {kernel!r}, is not positive semidefinite on these points, so "
                    "the problem is not convex. Leave it out, or use a true kernel."
                )
            square = K.dense.diagonal().mean()
            variance = square - K.dense.mean()
            if normalise and variance > 100 * K.precision * square:
                self.scales[j] = variance
            self.grams[j], self.precisions[j] = K.dense / self.scales[j], K.precision

    def svm(self, weights: np.ndarray) -> DualProblem:
        """The dual of the ordinary SVM on one mixture."""
        factors = (weights / self.scales).tolist()
        mixture = _sum([c * k for c, k in zip(factors, self.kernels, strict=True) if c > 0])
        K = KernelMatrix.of(mixture, self.points, centred=True)
        return DualProblem.classification(K, self.y, self.C)

    def answers(
        self, mixtures: list[Mixture], settings: Settings
    ) -> Iterator[tuple[Fit, np.ndarray, KernelMatrix]]:
        """For each mixture, certify its α as the SVM's solver finishes it, and then as it is.

        Finishing is more exact, but it knows nothing of the kernels that have no weight.
        """
        for mixture in mixtures:
            svm, weights = self.svm(mixture.weights), mixture.weights
            alpha = svm.feasible(mixture.alpha)
            as_it_is = Fit(alpha, svm.coefficients(alpha), assess(svm, alpha, settings.tol), 0)
            for fit in (solve_and_certify(svm, settings, alpha), as_it_is):
                certificate = self.certify(fit.certificate, fit.alpha, weights, settings.tol)
                yield replace(fit, certificate=certificate), weights, svm.K

    def certify(
        self, svm: Certificate, alpha: np.ndarray, weights: np.ndarray, tol: float
    ) -> Certificate:
        """Extend the certificate of α for the SVM on a mixture to one for all mixtures.

        With qⱼ = ½αᵀQⱼα, that SVM's dual is Σα − Σμⱼqⱼ, and ours is Σα − max qⱼ. So the gap of
        eq-learning-gap is the SVM's own, plus max qⱼ − Σμⱼqⱼ.
        """
        beta = self.y * alpha
        q = self.grams @ beta @ beta / 2
        lengths = np.sqrt(np.abs(self.grams.diagonal(axis1=1, axis2=2)))
        rounding = self.precisions * (lengths @ alpha) ** 2
        # The least and the most that max qⱼ − Σμⱼqⱼ can be, given the rounding of each qⱼ.
        least = (q - rounding).max() - weights @ (q + rounding)
        most = (q + rounding).max() - weights @ (q - rounding)
        residual = 0.0 if least <= 0 else float(least / np.abs(q).max())

        failures = list(svm.failures)
        if not residual <= tol:
            failures.append(
                f"Complementary slackness fails for the weights: kernel {q.argmax()} has the "
                "greatest αᵀQα, but kernels with less have weight."
            )
        if not (failures or svm.gap + most <= LARGEST_GAP * (svm.dual - most)):
            failures.append(
                f"With rounding error, the gap may be over {LARGEST_GAP:.0%} of the dual."
            )
        return replace(
            svm,
            dual=svm.dual - float(weights @ (q.max() - q)),
            residuals=svm.residuals | {"weights": residual},
            failures=tuple(failures),
        )


def _read_kernels(given: Any) -> list[Kernel]:
    """Private copies of the user's kernels."""
    if not isinstance(given, list | tuple) or not given:
        raise ValueError(
            "kernels must be a non-empty list, such as [kernels.Linear(), kernels.Gaussian()], "
            f"but it is {given!r}."
        )
    if any(isinstance(k, np.ndarray) or isinstance(as_kernel(k), Precomputed) for k in given):
        raise ValueError(
            "Precomputed kernels cannot be mixed, because X has room for only one matrix. Let X "
            "hold the points' numbers, and give functions that look up their values."
        )
    return [deepcopy(as_kernel(kernel)) for kernel in given]


def _sum(kernels: list[Kernel]) -> Kernel:
    """Add by halves, since a chain of hundreds of sums would pass Python's recursion limit."""
    half = len(kernels) // 2
    return _sum(kernels[:half]) + _sum(kernels[half:]) if half else kernels[0]


def _warn_uncertified(certificate: Certificate, out_of_steps: bool) -> None:
    remedy = "Raise max_iter" if out_of_steps else "Scale the features or lower C"
    warnings.warn(
        f"The fit stopped short of a certified optimum, with a duality gap of "
        f"{certificate.gap:.3g} on a dual value of {certificate.dual:.6g}. "
        f"{' '.join(certificate.failures)} {remedy}.",
        ConvergenceWarning,
        stacklevel=3,
    )
