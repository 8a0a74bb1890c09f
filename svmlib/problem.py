"""The one quadratic programme (QP) to which every support vector machine reduces.

    minimise    ½ αᵀQα + pᵀα,      Qᵢⱼ = sᵢ sⱼ k(xᵢ, xⱼ),  sᵢ = ±1,
    subject to  sᵀα = constant,    0 ≤ α ≤ upper.

This is eq-beyond-qp of Chapter 13, and the form that LIBSVM solves (Chang and Lin, 2011). Its
solution gives the decision function f(x) = Σ βᵢ k(xᵢ, x) + b, where β = s·α are the *signed
multipliers*.

Each variable has a *target* tᵢ = −sᵢpᵢ, the value of f that puts its point on the margin. The KKT
conditions say that α is optimal if, for some bias b,

    f(xᵢ) ≥ tᵢ wherever βᵢ can rise,  and  f(xᵢ) ≤ tᵢ wherever βᵢ can fall.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from svmlib._decimals import combination, digits_needed, exactly, group_sums, like
from svmlib._limit import check_gram_size
from svmlib.kernels.matrix import EPS, KernelMatrix

Kind = Literal["classification", "regression", "novelty"]
#: The largest duality gap that counts as optimal, as a share of the dual objective.
LARGEST_GAP = 0.01


class NotSeparableError(ValueError):
    """A hard margin was asked of classes that no hyperplane separates."""

    def __init__(
        self, reason: str = "their convex hulls meet, or come closer than rounding can tell apart"
    ) -> None:
        super().__init__(reason)

    def __str__(self) -> str:
        return (
            f"The classes are not separable with this kernel: {self.args[0]}. A hard margin "
            "cannot be found. Use a finite C, such as C=1.0, to let some points inside the margin."
        )


@dataclass(frozen=True, eq=False)
class Solution:
    """A solver's answer. The certificate reads `alpha` and nothing else."""

    #: Feasible multipliers: floats, as a rule. Exact finishing gives long decimals where w is such
    #: a small difference of huge terms that floats would lose it. Skip those on a first reading.
    alpha: np.ndarray
    #: The steps taken so far, and whether they met the solver's tolerance.
    iterations: int = 0
    converged: bool = False
    #: Kβ as the solver last knew it, which saves work if it is asked to go on.
    values: np.ndarray | None = None
    #: How far single precision may have moved those values, or 0 if it was not used.
    error: float = 0.0


@dataclass(frozen=True, eq=False)
class DualProblem:
    """An instance of the QP. Each array has one entry for each variable."""

    #: The Gram matrix of the training points. It computes entries when they are asked for.
    K: KernelMatrix
    #: The point that each variable belongs to. In regression a point has two variables.
    point_of: np.ndarray
    signs: np.ndarray
    p: np.ndarray
    #: The box constraint, which is infinite for a hard margin or a hard tube.
    upper: np.ndarray
    #: A feasible α. It fixes the constant.
    start: np.ndarray
    kind: Kind = field(default="classification", kw_only=True)
    #: The size of an ordinary change in f. A solver's tolerance is a share of it.
    unit: float = field(default=1.0, kw_only=True)

    @classmethod
    def classification(cls, K: KernelMatrix, y: np.ndarray, C: float | np.ndarray) -> "DualProblem":
        """The dual of the classifier with labels y = ±1 (eq-soft-dual and eq-kernels-dual)."""
        N = len(K)
        signs, upper = np.asarray(y, dtype=float), np.full(N, C, dtype=float)
        return cls(K, np.arange(N), signs, p=-np.ones(N), upper=upper, start=np.zeros(N))

    @classmethod
    def regression(
        cls, K: KernelMatrix, y: np.ndarray, C: np.ndarray, epsilon: float
    ) -> "DualProblem":
        """The dual of regression (eq-beyond-svr-dual): first each α with s = +1, then each α*."""
        N = len(K)
        point_of, signs = np.tile(np.arange(N), 2), np.repeat([1.0, -1.0], N)
        p = epsilon - signs * y[point_of]
        # f is measured in the units of y, unless a tolerance would then pass any answer or none.
        distinct = np.unique(y)
        spread = float(np.median(np.abs(distinct - np.median(distinct))))
        unit = _checked(min(max(1, spread / 1e6), spread))
        return cls(
            K, point_of, signs, p, C[point_of], np.zeros(2 * N), kind="regression", unit=unit
        )

    @classmethod
    def novelty(cls, K: KernelMatrix, weights: np.ndarray, nu: float) -> "DualProblem":
        """The one-class dual (eq-beyond-one-dual): s = +1, p = 0, and Σα = ν Σ weights.

        α = 0 is not feasible. The start fills the boxes of the likeliest outliers: the points that
        are least like a sample of the others.
        """
        N = len(K)
        order = (K @ (weights * (np.arange(N) % (N // 64 + 1) == 0))).argsort()
        filled = weights[order].cumsum()
        total, start = nu * filled[-1], np.empty(N)
        left = np.clip(total - np.append(0, filled[:-1]), 0, weights[order])
        start[order] = np.where(filled <= total, weights[order], left)
        unit = _checked(min(np.median(weights), total) * K.median_length**2)
        return cls(
            K, np.arange(N), np.ones(N), np.zeros(N), weights, start, kind="novelty", unit=unit
        )

    @property
    def size(self) -> int:
        """The number of variables."""
        return len(self.signs)

    @cached_property
    def constant(self) -> float:
        """The value that sᵀα must keep."""
        return float(self.signs @ self.start)

    @cached_property
    def targets(self) -> np.ndarray:
        """Each tᵢ."""
        return -self.signs * self.p

    @cached_property
    def lengths(self) -> np.ndarray:
        """About ‖φ(xᵢ)‖ for each variable, and never less."""
        return self.K.lengths[self.point_of]

    @property
    def gram(self) -> np.ndarray:
        """The whole Gram matrix, with a row and a column for each variable."""
        if self.size == len(self.K):
            return self.K.dense
        check_gram_size(self.size)
        return self.K.dense[np.ix_(self.point_of, self.point_of)]

    def per_point(self, beta: np.ndarray) -> np.ndarray:
        """Add up each point's variables."""
        return group_sums(self.point_of, beta, len(self.K))

    def product(self, beta: np.ndarray) -> np.ndarray:
        """Kβ, which is f − b at the point of each variable."""
        return (self.K @ self.per_point(beta))[self.point_of]

    def rounding(self, alpha: np.ndarray) -> np.ndarray:
        """How far rounding can move each entry of Kβ, if it is computed in floats."""
        return EPS * self.lengths * (self.lengths @ np.abs(alpha))

    @exactly()
    def coefficients(self, alpha: np.ndarray) -> np.ndarray:
        """What f is made from: w = Σ βᵢxᵢ if K is linear (eq-dual-w), else each point's β."""
        K, beta = self.K, self.per_point(like(alpha, self.signs) * alpha)
        if alpha.dtype != object:
            return K.points.T @ beta if K.is_linear else beta
        # Decimals: the terms that cancel are added before anything is rounded.
        if K.is_linear:
            return combination(beta, K.points, digits_needed(K.points, self.upper))
        support = np.flatnonzero(beta)
        first = support[K.take(support).first_duplicates()]
        return group_sums(first, beta[support], len(K)).astype(float)

    @exactly()
    def netted(self, alpha: np.ndarray) -> np.ndarray:
        """α with a point's two multipliers cut to their difference. If ε = 0 both can be > 0."""
        if self.size == len(self.K):
            return alpha
        signs, zero = like(alpha, self.signs), like(alpha, np.zeros(self.size))
        return np.maximum(signs * self.per_point(signs * alpha)[self.point_of], zero)

    def best_biases(self, values: np.ndarray) -> tuple[float, float]:
        """The ends of the interval of b that minimise the primal, given the values Kβ.

        The primal is piecewise linear in b, with a kink at each tᵢ − valueᵢ: there a point with
        s = +1 stops having slack, or one with s = −1 starts. It is least where the slopes of the
        two kinds balance. This needs no guess as to which multipliers are free.
        """
        kinks = self.targets - values
        order = kinks.argsort()
        weights = (self.signs * self.upper)[order]
        # The two slopes between each kink and the next. Their difference only ever grows.
        rising = max(self.constant, 0) - np.minimum(weights[:-1], 0).cumsum()
        falling = max(-self.constant, 0) + np.maximum(weights[:0:-1], 0).cumsum()[::-1]
        tie = 1 + 4 * EPS * self.size
        low, high = np.sum(rising * tie < falling), np.sum(rising <= falling * tie)
        return float(kinks[order[low]]), float(kinks[order[high]])

    def feasible(self, alpha: np.ndarray) -> np.ndarray:
        """A feasible point near α, which disturbs multipliers at a bound only if it must."""
        alpha = np.clip(alpha, 0, self.upper)
        for movable in ((alpha > 0) & (alpha < self.upper), np.ones(self.size, dtype=bool)):
            imbalance = self.signs @ alpha - self.constant
            if abs(imbalance) <= 4 * EPS * alpha.sum():
                break
            falls = self.signs * imbalance > 0
            room = np.minimum(np.where(falls, alpha, self.upper - alpha), abs(imbalance)) * movable
            if room.any():
                alpha += np.where(falls, -room, room) * min(1, abs(imbalance) / room.sum())
        return np.clip(alpha, 0, self.upper)


#: Called as solver(problem, start, tol, max_iter), to improve on the start.
Solver = Callable[[DualProblem, Solution, float, int | None], Solution]


def _checked(unit: float) -> float:
    """The unit, or 1 if f cannot vary at all."""
    if not unit < 1e140:
        raise ValueError("The objective would overflow double precision. Scale the data down.")
    return float(unit) if unit > 1e-290 else 1.0
