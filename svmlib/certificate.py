"""Evidence that multipliers α are optimal, worked out from the data and α alone.

`assess` computes the decision values afresh, and calls α optimal only if all of these hold.

1. The KKT conditions hold at every point, to within a tolerance on that point's own scale.
2. The duality gap is at most 1% of the dual objective. Given 1 and 4, the optimum is within it.
3. Rounding error is too small to have deceived those tests.
4. The Gram matrix is positive semidefinite. Otherwise the QP is not convex, and neither the KKT
   conditions nor the gap prove anything.

For an ordinary classifier, test 1 is the textbook's, with tol = 0.001 and g = y·f(x) − 1: every
point has |g| ≤ tol, or g > 0 and α = 0, or g < 0 and α = C. `_Scale` and `_kkt_conditions` say what
"=" means for inexact α, and keep the test sound when C, the weights or the data are extreme.

The theory is that of Chapters 3 to 5: eq-dual-gap for the gap, and eq-soft-roles for the roles.
"""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import norm

from svmlib import _report, kernels
from svmlib._decimals import exactly, like
from svmlib._validation import (
    check_positive,
    read_labels,
    read_numbers,
    read_upper_bounds,
    read_weights,
)
from svmlib.kernels.matrix import EPS, KernelMatrix
from svmlib.problem import LARGEST_GAP, DualProblem, Kind

#: The largest rounding error in f that passes, as a share of the problem's unit.
LARGEST_ROUNDING = 1e-3
# Where w = 0, f has no size of its own. This share of the terms that cancel stands in.
_CANCELLED = 1e-5
_ROLES = np.array(["non-support", "free", "bound", "ignored"])


@dataclass(frozen=True, eq=False, repr=False)
class Certificate(_report.Report):
    """How near to optimal a set of multipliers α is, and why.

    If α is feasible and the problem convex, the optimal value lies between `dual` and `primal`, so
    their `gap` bounds the distance to it. `optimal` means that there are no `failures`: the KKT
    conditions hold at every point, the gap is at most 1% of the dual, rounding error is small, and
    the problem is known to be convex. The formulas below are a classifier's; `SVR` and
    `OneClassSVM` state their own.
    """

    #: ½‖w‖² + Σ Cᵢξᵢ, leaving out slack below 1e-9 or rounding error. For a hard margin, (w, b) is
    #: first scaled up until it is feasible. For a hard tube it is infinite unless every point is
    #: inside, to within a millionth of ε plus a billionth of the range of y.
    primal: float
    #: Σα − ½‖w‖².
    dual: float
    #: The largest failure of each KKT condition: "bounds", "balance", "margin" and
    #: "complementarity". The last two are the lesser of a point's distance from its margin and
    #: its α's from the bound. That of "stationarity" is 0, since w is computed from α.
    residuals: dict[str, float]
    #: For each point: "non-support" (α = 0), "free" (0 < α < C), "bound" (α = C), or "ignored"
    #: (its weight is zero).
    roles: np.ndarray
    #: For each point, ξ = max(0, 1 − y·f(x)).
    slack: np.ndarray
    #: The bias at which the conditions were checked.
    b: float
    #: The least and the greatest b that are optimal for this w.
    b_interval: tuple[float, float]
    #: 1/‖w‖.
    margin: float
    #: How far rounding error can move a value of f, relative to that value where it exceeds 1.
    rounding: float
    #: One sentence for each condition that fails, naming the points at fault.
    failures: tuple[str, ...]
    #: The training rows that `roles` and `slack` describe: all, or those of one pair of classes.
    rows: np.ndarray
    #: "classification", "regression" or "novelty".
    kind: Kind

    @property
    def kkt_violation(self) -> float:
        """The largest of the residuals."""
        return max(self.residuals.values())

    def _table(self) -> list[tuple[str, str]]:
        return _report.table_of_one(self)


@np.errstate(all="ignore")
def assess(
    problem: DualProblem, alpha: np.ndarray, tol: float = 1e-3, b: float | None = None
) -> Certificate:
    """Check α at the bias b, or else at the middle of the interval of best biases."""
    values, rounding, length = _decision_values(problem, alpha)
    with exactly():  # α may be in decimals, and these two differences need all of its digits
        room = (like(alpha, problem.upper) - alpha).astype(float)
        imbalance = float(like(alpha, problem.signs) @ (alpha - like(alpha, problem.start)))
    alpha = alpha.astype(float)
    low, high = _bias_interval(problem, values, alpha, room)
    middle = (low + high) / 2
    b = middle if b is None else b

    scale = _Scale(problem, alpha, values + b, rounding, b, tol)
    # y·f(x) − 1 for a classifier: positive beyond the margin, and negative inside it.
    excess = problem.signs * (values + b) + problem.p
    slack = np.where(-excess > scale.noise, -excess, 0)
    conditions = _kkt_conditions(problem, alpha, room, imbalance, excess, scale)

    square = np.float64(length) * abs(length)
    # The last digits of an exact answer must not count, or a huge C would magnify them into a gap.
    negligible = np.maximum(scale.noise, 1e-9 * problem.unit)
    primal = _primal(problem, square, b, slack, paid=slack > negligible)
    dual = -problem.p @ alpha - square / 2

    failures = [
        _report.kkt_failure(problem, name, residuals, fails, imbalance)
        for name, (residuals, fails) in conditions.items()
        if fails.any()
    ]
    if _may_leave_hard_tube(problem, rounding - excess):
        primal = np.inf
        failures = failures or ["It is not certain that every point is inside the hard tube."]
    if not (failures or primal - dual <= LARGEST_GAP * abs(dual) + negligible @ np.abs(alpha)):
        failures.append(f"The duality gap is more than {LARGEST_GAP:.0%} of the dual.")
    if not scale.rounding <= LARGEST_ROUNDING:
        failures.append(f"Rounding error can move f(x) by as much as {scale.rounding:.1g}.")
    # Entries of K that were rounded to single precision have errors that add up as random ones do.
    blur = (
        problem.K.precision
        * problem.K.median_length
        * norm(problem.lengths * alpha, check_finite=False)
    )
    if problem.K.precision > EPS and blur > 0.1 * scale.unit:
        failures.append("The Gram matrix has single precision, too little for so large an α.")
    if not problem.K.semidefinite or square < 0:
        failures.append(
            _report.NOT_TESTED if problem.K.semidefinite is None else _report.INDEFINITE
        )

    # Hard constraints leave b no room, unless w = 0 meets them all.
    if high - low <= scale.noise.min() or (np.isinf(problem.upper).all() and primal != 0):
        low = high = middle
    worst = {name: float(residuals.max()) for name, (residuals, _) in conditions.items()}
    return Certificate(
        primal=primal,
        dual=float(dual),
        residuals=worst | {"stationarity": 0.0},
        roles=_roles(len(problem.K), alpha, room, excess, scale),
        slack=problem.per_point(slack),
        b=b,
        b_interval=(low, high),
        margin=float(np.divide(1, length)) if length >= 0 else np.nan,
        rounding=scale.rounding,
        failures=tuple(failures),
        rows=problem.K.rows,
        kind=problem.kind,
    )


def _decision_values(
    problem: DualProblem, alpha: np.ndarray
) -> tuple[np.ndarray, np.ndarray, float]:
    """f − b for each variable, a bound on its rounding error, and ‖w‖.

    The norm is given a minus sign if its square is negative, as an indefinite kernel allows.
    """
    K, coef = problem.K, problem.coefficients(alpha)
    if K.is_linear:
        values, length = K.points @ coef, norm(coef, check_finite=False)
    else:
        values = K @ coef
        square = coef @ values
        square = 0.0 if -np.abs(coef) @ K.rounding(coef) < square < 0 else square
        length = np.sign(square) * np.sqrt(abs(square))
    if alpha.dtype != object:
        rounding = problem.rounding(alpha)
    else:  # decimals cancelled without error, so only the terms that are left can round
        terms = EPS * np.abs(K.points) @ np.abs(coef) if K.is_linear else K.rounding(coef)
        rounding = terms[problem.point_of]
    return values[problem.point_of], rounding, float(length)


def _bias_interval(
    problem: DualProblem, values: np.ndarray, alpha: np.ndarray, room: np.ndarray
) -> tuple[float, float]:
    """The least and the greatest b that minimise the primal. `room` is C − α.

    They lie between the two bounds that the KKT conditions put on b. Saying so matters only when
    some weights are so small that they vanish from the primal beside the others.
    """
    biases = problem.targets - values
    can_rise, can_fall = np.where(problem.signs > 0, [room, alpha], [alpha, room]) > 0
    bounds = biases[can_rise].max(initial=-np.inf), biases[can_fall].min(initial=np.inf)
    low, high = np.clip(problem.best_biases(values), min(bounds), max(bounds))
    return float(low), float(high)


class _Check(NamedTuple):
    """One condition's residuals, and where they are too large."""

    residuals: np.ndarray
    fails: np.ndarray


class _Scale:
    """What errors in f and in α are measured against, at one solution."""

    def __init__(
        self,
        problem: DualProblem,
        alpha: np.ndarray,
        f: np.ndarray,
        rounding: np.ndarray,
        b: float,
        tol: float,
    ) -> None:
        least = _CANCELLED * problem.rounding(alpha).min() / EPS
        #: A classifier's margin is at 1. The one-class margin is at ρ = −b, which has any size.
        self.unit = (max(abs(b), least) or 1.0) if problem.kind == "novelty" else problem.unit
        #: The rounding error in f, as a share of the unit, or of f where f is larger.
        self.rounding = float((rounding / np.maximum(self.unit, np.abs(f))).max())
        #: For each variable, an error in f that rounding could explain, with room to spare.
        self.noise = 8 * np.maximum(rounding, self.rounding * self.unit)
        self.noise += 8 * EPS * (abs(b) + np.abs(problem.p))
        # A small C leaves f nearly constant. Then tol is a share of the little that it varies.
        size = _variation(problem, np.abs(alpha), f, least, self.unit)
        #: The largest error in f that passes.
        self.limit = max(tol * size, min(self.noise.min(), LARGEST_ROUNDING * self.unit))
        #: Each variable's C. (A row of weight zero borrows the least of the others.)
        self.box = np.maximum(problem.upper, problem.upper[problem.upper > 0].min())
        self.squares, self.tol = problem.lengths**2, tol

    def judge(self, share: np.ndarray, effect: np.ndarray) -> _Check:
        """Judge errors in α, each given as a share of a C and by its effect on f.

        Neither test alone would do: a huge C makes any error a small share, and a tiny C makes any
        error's effect small.
        """
        passes = (share <= self.tol) & (effect <= self.limit)
        return _Check(np.fmax(share, effect / self.unit), ~passes)

    def judge_each(self, error: np.ndarray, joint_effect: float = 0.0) -> _Check:
        """Judge an error in each αᵢ. It moves f(xᵢ) by error · k(xᵢ, xᵢ)."""
        effect = np.maximum(error * self.squares, joint_effect * (error > 0))
        return self.judge(error / self.box, effect)


def _variation(
    problem: DualProblem, alpha: np.ndarray, f: np.ndarray, least: float, most: float
) -> float:
    """How much f varies over the bulk of the points, up to `most`.

    Its range would not do, for one far point can stretch that. Ten times the range of the middle
    third is about the same on ordinary data. We take thirds of the support vectors by their α, and
    of the distinct values of f. Repeating a row or scaling the weights changes neither.
    """
    support = np.flatnonzero(alpha)
    if not len(support):
        return 0.0
    low, high = support[_middle_third(f[support], alpha[support])]
    spread = 10 * (f[high] - f[low])
    if spread < most:
        distinct = np.unique(f)
        spread = max(spread, 10 * np.ptp(distinct[_middle_third(distinct, np.ones(len(distinct)))]))
    spread = min(spread, np.ptp(f))
    if spread < least:  # far points can also drag the origin away, so measure from a typical one
        K, j = problem.K, problem.point_of[low]
        squares = np.abs(K.diagonal - 2 * K.block(np.array([j]))[0] + K.diagonal[j])
        spread = max(spread, min(least, _CANCELLED * alpha @ squares[problem.point_of]))
    return min(most, spread)


def _middle_third(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The places of the least and the greatest value in the middle third, by weight."""
    order = values.argsort()
    total = weights[order].cumsum()
    return order[total.searchsorted(total[-1] * np.array([0.3334, 0.6666]))]


def _kkt_conditions(
    problem: DualProblem,
    alpha: np.ndarray,
    room: np.ndarray,
    imbalance: float,
    excess: np.ndarray,
    scale: _Scale,
) -> dict[str, _Check]:
    """Check 0 ≤ α ≤ C, the equality sᵀα = constant, and the two complementarity conditions.

    A point beyond its margin must have α = 0, and one inside it α = C. So it fails only if it is
    off its margin *and* α is off that bound. An interior-point method never quite reaches a bound,
    and so we allow a small distance, judged on that point's own scale.
    """
    beyond, off_margin = excess > 0, ~(np.abs(excess) <= scale.limit)
    distance = np.maximum(np.where(beyond, alpha, room), 0)
    outside = np.maximum(np.maximum(-alpha, -room), 0)

    # Many small distances can add up. So move all of those α to their bounds, and see what f does.
    moves = np.where(off_margin & ~scale.judge_each(distance).fails, -np.sign(excess) * distance, 0)
    moves -= np.where(scale.judge_each(outside).fails, 0, np.sign(alpha) * outside)
    joint_effect = 0.0
    if moves.any():
        moves *= problem.signs
        joint_effect = np.abs(problem.product(moves)).max() + abs(moves.sum()) * scale.squares.max()
    off_bound = scale.judge_each(distance, joint_effect)
    residuals = np.minimum(np.abs(excess) / scale.unit, off_bound.residuals)
    residuals, fails = (
        np.where(np.isnan(residuals), np.inf, residuals),
        off_margin & off_bound.fails,
    )

    # An imbalance belongs to no one point. What exceeds a few dozen roundings of Σα is held to the
    # strictest scale of any. The whole of it may move f at a typical point by a few limits at most.
    unexplained = np.maximum([abs(imbalance) - 64 * EPS * np.abs(alpha).sum()], 0)
    typical = abs(imbalance) * problem.K.median_length**2 / 8
    effect = np.maximum(unexplained * scale.squares.max(), typical)
    return {
        "bounds": scale.judge_each(outside, joint_effect),
        "balance": scale.judge(unexplained / scale.box.min(), effect),
        "margin": _Check(np.where(beyond, 0, residuals), fails & ~beyond),
        "complementarity": _Check(np.where(beyond, residuals, 0), fails & beyond),
    }


def _roles(
    N: int, alpha: np.ndarray, room: np.ndarray, excess: np.ndarray, scale: _Scale
) -> np.ndarray:
    """Each point's role. Of a small distance to a bound and the excess, the less counts as 0."""
    beyond = excess > 0
    distance = scale.judge_each(np.maximum(np.where(beyond, alpha, room), 0))
    smaller = (np.abs(excess) > scale.noise) & (distance.residuals <= np.abs(excess) / scale.unit)
    arrived = smaller & ~distance.fails
    at_zero, at_upper = (alpha <= 0) | (arrived & beyond), (room <= 0) | (arrived & ~beyond)
    ranks = np.where(at_zero, 0, np.where(at_upper, 2, 1))
    return _ROLES[ranks.reshape(-1, N).max(axis=0)]  # in regression a point has two variables


def _primal(
    problem: DualProblem, square: float, b: float, slack: np.ndarray, paid: np.ndarray
) -> float:
    """The primal objective at (w, b), where `square` is ‖w‖²."""
    if problem.kind == "regression":  # no scaling brings a point back into a hard tube
        return float(square / 2 + problem.upper[paid] @ slack[paid])
    # Scaling (w, b) up by 1/(1 − worst) meets a hard margin, provided that it separates at all.
    hard = np.isinf(problem.upper)
    worst = slack[hard].max(initial=0)
    if worst >= 1:
        return np.inf
    penalty = problem.upper[paid & ~hard] @ slack[paid & ~hard]
    return float(square / (1 - worst) ** 2 / 2 + penalty + problem.constant * b)


def _may_leave_hard_tube(problem: DualProblem, most_slack: np.ndarray) -> bool:
    """Whether a point may be outside by over a millionth of ε plus a billionth of y's range.

    The optimum can soar as a hard tube narrows, so slack is not excused for being within rounding
    error, as it is elsewhere. As p = ε ∓ y, its mean is ε.
    """
    if problem.kind != "regression" or not np.isinf(problem.upper).all():
        return False
    leeway = 1e-6 * problem.p.mean() + 1e-9 * np.ptp(problem.p[: len(problem.K)])
    return not most_slack.max() <= leeway


def for_user(certificate: Certificate, shift: float, N: int | None = None) -> Certificate:
    """The certificate with `shift` added to its bias and, given N, an entry for each of N rows.

    The QP is stated on centred data, and without the rows of weight zero. This undoes both.
    """
    low, high = certificate.b_interval
    moved = replace(certificate, b=certificate.b + shift, b_interval=(low + shift, high + shift))
    if N is None or len(moved.rows) == N:
        return moved
    roles, slack = np.full(N, "ignored", dtype=_ROLES.dtype), np.zeros(N)
    roles[moved.rows], slack[moved.rows] = moved.roles, moved.slack
    return replace(moved, roles=roles, slack=slack, rows=np.arange(N))


def certify(
    X: Any,
    y: Any,
    alpha: Any,
    C: float = 1.0,
    kernel: Any = None,
    b: float | None = None,
    sample_weight: Any = None,
    tol: float = 1e-3,
) -> Certificate:
    """Check any multipliers α against the dual of the classifier on (X, y), trusting no solver.

    Without `b`, the best bias for this α is used. The default `tol` passes the small errors that
    a general solver leaves. The result says in words which conditions fail, and at which points.

    >>> X, y = [[0], [2], [5]], [-1, 1, 1]
    >>> certify(X, y, [0.5, 0.5, 0], C=np.inf).optimal
    True
    >>> print(certify(X, y, [0.5, 0.2, 0], C=np.inf).failures[0])
    The equality constraint Σαy = 0 fails: the sum is -0.3.
    """
    kernel = kernels.as_kernel(kernel)
    points = kernel.read(X)
    kernel = kernel.adapted_to(points, sample_weight)
    if alpha is None:
        raise ValueError("alpha is None. Solve the problem first, and check the solver's status.")
    alpha = read_numbers("alpha", np.ravel(alpha), len(points))
    weights = read_weights(sample_weight, len(points))
    classes = read_labels(y, weights)[0]
    if len(classes) > 2:
        raise ValueError(
            f"A certificate is for two classes, but y holds {len(classes)}. Keep the rows of one "
            "pair of classes, or label one class against the rest."
        )
    signs, upper = np.where(np.ravel(y) == classes[1], 1, -1), read_upper_bounds(C, weights)

    K = KernelMatrix.of(kernel, points, kept=(weights > 0) | (alpha != 0), centred=True)
    problem, alpha = DualProblem.classification(K, signs[K.rows], upper[K.rows]), alpha[K.rows]
    shift = float(K.function(problem.coefficients(alpha)).shift)
    if b is not None:
        b = float(read_numbers("b", np.ravel(b), 1)[0]) + shift
    return for_user(assess(problem, alpha, check_positive("tol", tol), b), -shift, len(points))
