"""The one quadratic programme to which every support vector machine reduces.

    minimise    ½ αᵀQα + pᵀα,      Qᵢⱼ = sᵢ sⱼ k(xᵢ, xⱼ),  sᵢ = ±1,
    subject to  sᵀα = constant,    0 ≤ α ≤ upper.

For a classifier the signs s are the labels, p = −1, the constant is 0 and upper = C.

Much is simpler in the signed variables β = s·α. With the *values* f = Kβ and the *targets*
t = −s·p, the objective is ½ βᵀKβ − tᵀβ, the constraint is Σβ = constant, and α is optimal when
some bias b has fᵢ + b ≥ tᵢ wherever βᵢ can rise and fᵢ + b ≤ tᵢ wherever it can fall.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmlib import kernels
from svmlib.tiles import Form, form_of

EPS = float(np.finfo(np.float64).eps)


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


def kernel_product(
    kernel: kernels.Kernel, A: np.ndarray, B: np.ndarray, coef: np.ndarray
) -> np.ndarray:
    """Return k(A, B) @ coef for prepared points, holding one tile of k(A, B) at a time."""
    form = form_of(kernel, B)
    return form.combine(coef, form.restate(B), form.restate(A))


@dataclass(frozen=True, eq=False)
class DualProblem:
    """An instance of the programme above. It holds no Gram matrix until one is asked for.

    `points` are prepared for `kernel`. The other arrays have one entry for each variable:
    variable i belongs to `points[rows[i]]`, so that a point can carry several, and `start` is
    a feasible α, which fixes the constant. `upper` may be infinite.
    """

    kernel: kernels.Kernel
    points: np.ndarray
    rows: np.ndarray
    signs: np.ndarray
    p: np.ndarray
    upper: np.ndarray
    start: np.ndarray

    @classmethod
    def classification(
        cls, kernel: kernels.Kernel, points: np.ndarray, y: np.ndarray, C: float | np.ndarray
    ) -> "DualProblem":
        """The dual of the classifier with labels y = ±1, and one C or one for each point."""
        N = len(y)
        signs, upper = np.asarray(y, dtype=float), np.full(N, C, dtype=float)
        return cls(kernel, points, np.arange(N), signs, -np.ones(N), upper, np.zeros(N))

    @property
    def size(self) -> int:
        """The number of variables."""
        return len(self.signs)

    @property
    def is_linear(self) -> bool:
        """Whether the points are their own features, so that w = Σ βᵢxᵢ can be written down."""
        return isinstance(self.kernel, kernels.Linear)

    @property
    def is_stored(self) -> bool:
        """Whether the Gram matrix has been formed, so that its entries cost next to nothing."""
        return "point_gram" in vars(self)

    @cached_property
    def constant(self) -> float:
        """The value that sᵀα must keep."""
        return float(self.signs @ self.start)

    @cached_property
    def targets(self) -> np.ndarray:
        """The value of fᵢ + b that puts each point on its margin."""
        return -self.signs * self.p

    @cached_property
    def diagonal(self) -> np.ndarray:
        """Kᵢᵢ for each variable."""
        if self.is_stored:
            return self.point_gram.diagonal()[self.rows]
        return self.kernel.diagonal(self.points)[self.rows]

    @cached_property
    def form(self) -> Form:
        """The quickest way to compute this kernel on these points."""
        return form_of(self.kernel, self.points)

    @cached_property
    def restated(self) -> np.ndarray:
        """The points as `form` wants them."""
        return self.form.restate(self.points)

    @cached_property
    def point_gram(self) -> np.ndarray:
        """The dense Gram matrix of the points, refused if it is past the size limit."""
        kernels.check_gram_size(len(self.points))
        return self.form.gram(self.restated)

    @cached_property
    def gram(self) -> np.ndarray:
        """The dense matrix K over the variables, refused if it is past the size limit."""
        kernels.check_gram_size(self.size, self.size)
        same = np.array_equal(self.rows, np.arange(len(self.points)))
        return self.point_gram if same else self.point_gram[np.ix_(self.rows, self.rows)]

    def block(self, i: np.ndarray, j: np.ndarray | None = None) -> np.ndarray:
        """Rows i and columns j of K; whole rows if j is left out."""
        if self.is_stored:
            return self.point_gram[self.rows[i]].take(self.rows if j is None else self.rows[j], 1)
        left = self.restated[self.rows[i]]
        if j is None:
            return self.form.tile(left, self.restated).take(self.rows, axis=1)
        return self.form.tile(left, self.restated[self.rows[j]])

    def per_point(self, beta: np.ndarray) -> np.ndarray:
        """Sum signed variables into one coefficient for each point."""
        return np.bincount(self.rows, weights=beta, minlength=len(self.points))

    def product(self, beta: np.ndarray, at: np.ndarray | None = None) -> np.ndarray:
        """Kβ, or its entries `at`, computed from the non-zero entries of β alone."""
        coef = self.per_point(beta)
        if self.is_stored and not self.is_linear:
            return (self.point_gram @ coef)[self.rows if at is None else self.rows[at]]
        points, coef = self.restated[coef != 0], coef[coef != 0]
        if at is None:
            return self.form.combine(coef, points, self.restated)[self.rows]
        return self.form.combine(coef, points, self.restated[self.rows[at]])

    def signed(self, solution: "Solution") -> np.ndarray:
        """The β from which to compute a solution's function."""
        return self.signs * solution.alpha if solution.net is None else solution.net

    def weights(self, solution: "Solution") -> np.ndarray:
        """The vector w of a linear problem."""
        if solution.w is not None:
            return solution.w
        return self.points.T @ self.per_point(self.signs * solution.alpha)

    def rounding(self, beta: np.ndarray) -> np.ndarray:
        """How far rounding can move each entry of Kβ, from |Kᵢⱼ| ≤ √(Kᵢᵢ Kⱼⱼ)."""
        lengths = np.sqrt(np.abs(self.diagonal))
        return EPS * lengths * (lengths @ np.abs(beta))

    def feasible(self, alpha: np.ndarray) -> np.ndarray:
        """A feasible point near α, which disturbs multipliers at a bound only if it must."""
        alpha = np.clip(alpha, 0, self.upper)
        for movable in ((alpha > 0) & (alpha < self.upper), np.ones(self.size, dtype=bool)):
            excess = self.signs @ alpha - self.constant
            if abs(excess) <= 4 * EPS * alpha.sum():
                break
            falls = self.signs * excess > 0
            room = np.minimum(np.where(falls, alpha, self.upper - alpha), abs(excess)) * movable
            if room.any():
                alpha += np.where(falls, -room, room) * min(1, abs(excess) / room.sum())
        return np.clip(alpha, 0, self.upper)


@dataclass(frozen=True, eq=False)
class Solution:
    """A feasible α, the steps taken to find it, and whether the solver met its tolerance.

    A solver that already knows the `values` f = Kβ may pass them on. For a linear problem it
    may also give `w`: when C is huge, Σ βᵢxᵢ is a small difference of huge terms, and cannot be
    recovered from the rounded α. For the same reason `net` may give β without those of its
    terms that cancel exactly. One that has checked the KKT conditions on values computed afresh,
    and found nothing amiss, may give the bias `b` at which they hold.
    """

    alpha: np.ndarray
    iterations: int
    converged: bool
    values: np.ndarray | None = None
    w: np.ndarray | None = None
    net: np.ndarray | None = None
    b: float | None = None


# Called as solver(problem, tol=..., max_iter=..., start=...). `start` is a feasible α or None,
# and max_iter=None leaves the solver to choose a finite limit of its own.
Solver = Callable[..., Solution]
