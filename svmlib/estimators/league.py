"""Many classes, when setting each machine up would outlast solving it.

The machines share work. For pairs, each class's own block of the Gram matrix is computed once, and
a pair's matrix goes straight to the fast solver's inner loop. Against the rest, every machine has
the same matrix. The KKT conditions are checked on values computed afresh, but the full certificate
is drawn up only when someone asks for it.
"""

from functools import cached_property, partial

import numpy as np

from svmlib import kernels
from svmlib.certificate import Certificate, assess
from svmlib.estimators.multiclass import Contest, Outcome
from svmlib.estimators.space import Space
from svmlib.problem import DualProblem, Solution
from svmlib.solvers.fast.budget import Budget
from svmlib.solvers.fast.decomposition import descend, solve_part
from svmlib.solvers.fast.polish import polish, review
from svmlib.solvers.fast.rows import SMALL, StoredRows, combine_rows
from svmlib.solvers.fast.state import State
from svmlib.tiles import form_of

# A pair that needs more steps than this for each point is not an easy one.
_STEPS = 50
# Alone, a machine would compute some hundreds of rows of K. So with no more points than this for
# each class, it is cheaper to compute them all, once.
_ROWS_EACH = 250


class League:
    """The machines of one training set, which has one of `points` for each row whose C is not 0."""

    def __init__(self, space: Space, points: np.ndarray, C: np.ndarray, megabytes: float) -> None:
        self.space, self.points, self.C = space, points.copy(), C
        self.place = np.cumsum(C > 0) - 1
        self.is_linear = isinstance(space.kernel, kernels.Linear)
        self.form = form_of(space.kernel, points)
        self.restated = self.form.restate(points)
        self.scratch = np.empty(SMALL**2)  # fresh memory for each pair would be slower
        self.room = megabytes * 2**20
        self.blocks: dict[int, np.ndarray] = {}

    def _own_block(self, c: int, members: np.ndarray) -> np.ndarray:
        if c in self.blocks:
            return self.blocks[c]
        block = self.form.gram(members)
        if block.nbytes <= self.room:
            self.blocks[c], self.room = block, self.room - block.nbytes
        return block

    def _pair_gram(self, first: int, second: int, at: np.ndarray, n: int) -> np.ndarray:
        """The matrix of the points `at`, of which the first n are the first class's."""
        members = self.restated.take(at, axis=0)
        A, B = members[:n], members[n:]
        K, across = self.scratch[: len(at) ** 2].reshape(len(at), -1), self.form.tile(A, B)
        K[:n, :n], K[:n, n:] = self._own_block(first, A), across
        K[n:, :n], K[n:, n:] = across.T, self._own_block(second, B)
        return K

    @cached_property
    def _whole_gram(self) -> np.ndarray:
        return self.form.gram(self.restated)

    def _admits(self, contest: Contest, machines: int) -> bool:
        """Whether the contest gains from being played here."""
        N = len(contest.rows)
        if contest.second is not None:
            return N <= SMALL
        affordable = _ROWS_EACH * machines >= N and self.room >= 8 * N**2
        return affordable and len(self.points) == N and self.form.cost > 0

    def play(self, contests: list[Contest], tol: float, exactly: bool) -> list[Outcome | None]:
        """Each contest's outcome, or None if it is too large or delicate to settle so simply."""
        with np.errstate(all="ignore"), self.form.cores():
            return [
                self._play(c, tol, exactly) if self._admits(c, len(contests)) else None
                for c in contests
            ]

    def _play(self, contest: Contest, tol: float, exactly: bool) -> Outcome | None:
        N = len(contest.rows)
        order = (
            np.arange(N) if contest.second is None else (contest.signs < 0).argsort(kind="stable")
        )
        rows, y = contest.rows[order], contest.signs[order]
        at, C = self.place[rows], self.C[rows]
        state = State.within(y, C, y.copy())
        if contest.second is None:
            problem = DualProblem.classification(self.space.kernel, self.points, y, C)
            K, budget = self._whole_gram, Budget(problem)
            descend(state, StoredRows(K, at), tol, budget)
            steps = budget.steps
        else:
            K = self._pair_gram(contest.first, contest.second, at, int(np.count_nonzero(y > 0)))
            steps = solve_part(state, K, tol, _STEPS * N)

        now = polish(state, K, y) if exactly else review(state, K, y)
        if not (now and now.meets(tol)):
            return None
        if not (square := state.beta @ (y - state.bias)) > 0:
            return None
        w = combine_rows(self.points, at, state.beta) if self.is_linear else None
        beta = np.empty(N)
        beta[order] = state.beta
        later = partial(
            _certificate, self.space, self.points, self.place, self.C, contest, beta, now.b, tol
        )
        return Outcome(np.abs(beta), beta, w, now.b, square**-0.5, steps, later)


def _certificate(
    space: Space,
    points: np.ndarray,
    place: np.ndarray,
    C: np.ndarray,
    contest: Contest,
    beta: np.ndarray,
    b: float,
    tol: float,
) -> Certificate:
    rows = contest.rows
    problem = DualProblem.classification(space.kernel, points[place[rows]], contest.signs, C[rows])
    solution = Solution(np.abs(beta), iterations=0, converged=True)
    shift = 0.0 if space.centre is None else float(space.centre @ problem.weights(solution))
    return assess(problem, solution, tol, b, rows=rows)._restated(shift=-shift)
