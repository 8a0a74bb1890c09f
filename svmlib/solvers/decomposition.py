"""The fast solver: SMO on one working set after another (Osuna et al., 1997; Joachims, 1999).

Plain SMO updates N biases after every step. Here hundreds of steps are taken within a *working
set*, while the other variables stand still, and the other biases catch up afterwards in one matrix
product (eq-smo-part). *Shrinking* is the same idea on a larger scale: once most variables have
settled at a bound, the rest are solved as a problem of their own. Either way, the solver has
converged only when all the variables pass the test. If it stalls, its `Budget` runs out.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from svmlib.kernels.matrix import EPS, STORED_WHOLE
from svmlib.problem import DualProblem, Solution
from svmlib.solvers._compiled_smo import bias_bounds, optimise
from svmlib.solvers._progress import progress_bar
from svmlib.solvers.cache import KernelRows
from svmlib.solvers.newton import cost_in_steps, newton

# The size of a working set. Its Gram matrix, 2 MB, stays in the processor's cache.
_WORKING_SET = 480
# Solving a part exactly is wasted while the rest is still wrong. It is enough to bring the part's
# violation down to these shares of the whole's: for a working set, and for a shrunk problem.
_ROUGHLY, _CLOSELY = 0.15, 0.01
# Fewer variables than this are not worth shrinking.
_WORTH_SHRINKING = 256


@dataclass(eq=False)
class State:
    """Each βᵢ lies between lowᵢ and highᵢ, and biasᵢ is the b that puts point i on its margin.

    Any selection of the variables is a problem of the same kind, with the others held still,
    because their effect is already in `bias`.
    """

    beta: np.ndarray
    low: np.ndarray
    high: np.ndarray
    bias: np.ndarray

    def __len__(self) -> int:
        return len(self.beta)

    def __getitem__(self, chosen: np.ndarray) -> "State":
        return State(self.beta[chosen], self.low[chosen], self.high[chosen], self.bias[chosen])

    @property
    def free(self) -> np.ndarray:
        """Which variables are strictly between their bounds."""
        return (self.low < self.beta) & (self.beta < self.high)

    def bias_bounds(self) -> tuple[np.ndarray, np.ndarray]:
        """The lower and the upper bound that each variable's KKT condition puts on b."""
        return bias_bounds(self.beta, self.low, self.high, self.bias)

    @property
    def violation(self) -> float:
        """The greatest lower bound on b, less the least upper one. It is at most 0 if optimal."""
        lower, upper = self.bias_bounds()
        return lower.max() - upper.min()

    def move(self, chosen: np.ndarray, beta: np.ndarray, rows: KernelRows) -> None:
        """Give the chosen variables new values, and bring every bias up to date."""
        change = beta - self.beta[chosen]
        self.beta[chosen] = beta
        self.bias -= rows.combine(chosen, change, likely_again=self[chosen].free)


def decompose(
    problem: DualProblem,
    start: Solution,
    tol: float,
    max_iter: int | None = None,
    *,
    rows: KernelRows,
    progress: bool = False,
) -> Solution:
    """Step from `start` until the violation is at most tol. `rows` supplies the kernel values."""
    bound, beta = problem.signs * problem.upper, problem.signs * start.alpha
    state = State(
        np.zeros(problem.size), np.minimum(bound, 0), np.maximum(bound, 0), problem.targets.copy()
    )
    if start.values is not None:
        state.beta, state.bias = beta, problem.targets - start.values
    elif beta.any():
        state.move(np.arange(problem.size), beta, rows)
    with progress_bar(state, tol, shown=progress) as report:
        budget = Budget(problem, start.iterations, max_iter, report)
        descend(state, rows, tol, budget)
    values = problem.targets - state.bias
    return Solution(np.abs(state.beta), budget.steps, bool(state.violation <= tol), values)


def descend(state: State, rows: KernelRows, tol: float, budget: "Budget") -> None:
    """Improve the state until its violation is within tol or rounding, or the budget is spent."""
    working_sets, start = WorkingSets(), state.beta.copy()
    while budget.allowance:
        lower, upper = state.bias_bounds()
        greatest, least = lower.max(), upper.min()
        violation = greatest - least
        if not violation > max(tol, rows.rounding(state.beta - start)):
            return
        # A variable that is not chosen is at a bound, and no partner could now draw it away.
        chosen = np.flatnonzero((lower >= least) | (upper <= greatest))
        if len(state) > max(2 * len(chosen), _WORTH_SHRINKING):  # shrink
            part, goal = state[chosen], max(tol, _CLOSELY * violation)
            descend(part, rows.restricted(chosen), goal, budget)
        elif len(state) <= STORED_WHOLE:  # few enough, 1,000, to be solved as one part
            K = rows.block(np.arange(len(state)))
            budget.spend(state, solve_part(state, K, tol, budget.allowance))
            continue
        else:
            chosen = working_sets.choose(lower, upper)
            part, goal = state[chosen], max(tol, _ROUGHLY * violation)
            budget.spend(state, solve_part(part, rows.block(chosen), goal, budget.allowance))
            working_sets.review(chosen, part, change=np.abs(part.beta - state.beta[chosen]))
        state.move(chosen, part.beta, rows)


def solve_part(part: State, K: np.ndarray, tol: float, most_steps: int) -> int:
    """Run a compiled copy of `smo` on a part whose Gram matrix is K, and return its steps.

    Pairs of free variables can zigzag for a long time. So whenever SMO has spent the cost of a
    Newton step, one is taken, which moves all the free variables at once.
    """
    arrays, steps, spent = (K, part.beta, part.low, part.high, part.bias), 0, 0
    while steps < most_steps:
        limit = min(most_steps - steps, 400)
        taken = optimise(*arrays, tol, limit)
        steps, spent = steps + taken, spent + taken
        if taken < limit:
            break
        if steps < most_steps and spent >= cost_in_steps(int(part.free.sum()), len(part)):
            newton(*arrays)
            spent = 0
    return steps


class WorkingSets:
    """Chooses each working set in the light of the last.

    Free variables are seldom right the first time, so those that moved most stay for another round.
    The other places go to the variables that disagree most with the latest b. With a wide kernel
    those are all neighbours: a few steps satisfy the lot, and the rest never leave their bounds.
    So when many members are idle in this way, we spread the next choice over more of the violators.
    """

    def __init__(self) -> None:
        self.staying, self.b, self.spread = np.arange(0), np.nan, 1.0

    def choose(self, lower: np.ndarray, upper: np.ndarray) -> np.ndarray:
        """The next working set. It always holds the pair that violates most."""
        b = self.b if np.isfinite(self.b) else (lower.max() + upper.min()) / 2
        chosen, count = self.staying, (_WORKING_SET - len(self.staying)) // 2
        for disagreement in (lower - b, b - upper):
            disagreement[chosen] = -np.inf
            stride = max(1, min(int(self.spread), int(np.count_nonzero(disagreement > 0)) // count))
            new = np.argpartition(-disagreement, count * stride - 1)[: count * stride : stride]
            if (worst := disagreement.argmax()) not in new:
                new[0] = worst
            chosen = np.concatenate([new[disagreement[new] > -np.inf], chosen])
        return chosen

    def review(self, chosen: np.ndarray, solved: State, change: np.ndarray) -> None:
        """Learn from a round, given its outcome and how far each member moved."""
        lower, upper = solved.bias_bounds()
        self.b = (lower.max() + upper.min()) / 2
        free, moved = solved.free, change > 0
        self.staying, most = chosen[free & moved], _WORKING_SET * 3 // 5
        if len(self.staying) > most:
            self.staying = self.staying[np.argsort(-change[free & moved], kind="stable")[:most]]
        busy = np.count_nonzero(free | moved) / len(chosen)  # we hope for 70%
        self.spread = min(max(self.spread * 0.7 / max(busy, 0.01), 1), 100)


class Budget:
    """Says when to give up, and leave the rest to exact finishing.

    Finishing takes about one step for each variable, at the cost of 1,000 steps of SMO each. When
    SMO has spent that much, it has stalled. Work is counted and not timed, so that results repeat.
    """

    _SETTING_UP = 2000  # the cost of a round before its first step
    _ROUND = 8000  # a few milliseconds' worth, so that Python soon gets to notice Ctrl-C

    def __init__(
        self,
        problem: DualProblem,
        steps: int,
        max_iter: int | None,
        report: Callable[[State, int], None],
    ) -> None:
        self.steps, self._most_steps, self._report = steps, max_iter or np.inf, report
        self._patience = 1000 * problem.size + 10 * self._SETTING_UP
        # Past this Σ|β|, the biases have a rounding error of a thousandth, and SMO chases noise.
        self._hopeless = 1e-3 * problem.unit / (EPS * np.abs(problem.K.diagonal).mean())

    @property
    def allowance(self) -> int:
        """The most steps that the next round may take. It is 0 when we should stop."""
        return int(min(self._most_steps - self.steps, self._ROUND)) if self._patience > 0 else 0

    def spend(self, state: State, steps: int) -> None:
        """Account for a round that took some steps on a part of this state."""
        self.steps += steps
        self._patience -= steps + self._SETTING_UP
        if not steps or np.abs(state.beta).sum() > self._hopeless:
            self._patience = 0
        self._report(state, self.steps)
