"""When to give up, and leave the rest to exact finishing."""

import numpy as np

from svmlib.problem import EPS, DualProblem
from svmlib.solvers.fast.progress import Report, silent
from svmlib.solvers.fast.state import State

# A step of exact finishing costs as much as this many steps of SMO, and finishing needs about one
# for each variable. When SMO has spent that much, it has stalled.
_PATIENCE = 1000
# Setting up a round costs as much as this many steps.
_ROUND = 2000
# A few milliseconds' worth, so that Python soon gets its turn to notice Ctrl-C.
_STEPS_A_ROUND = 8000
# With more rounding error than this in the biases, SMO is only chasing noise.
_HOPELESS = 1e-3


class Budget:
    """Counts the work done. Nothing is timed, so that results repeat."""

    def __init__(
        self, problem: DualProblem, max_iter: int | None = None, report: Report = silent
    ) -> None:
        self.steps = 0
        self._most_steps = max_iter or np.inf
        self._patience = _PATIENCE * problem.size + 10 * _ROUND
        self._rounding = EPS * np.abs(problem.diagonal).sum() / problem.size  # per unit of Σ|β|
        self._report = report

    @property
    def allowance(self) -> int:
        """The most steps that the next round may take. It is 0 when we should stop."""
        return int(min(self._most_steps - self.steps, _STEPS_A_ROUND)) if self._patience > 0 else 0

    def spend(self, state: State, steps: int) -> None:
        """Account for a round that took some steps on a part of this state."""
        self.steps += steps
        self._patience -= steps + _ROUND
        if not steps or self._rounding * np.abs(state.beta).sum() > _HOPELESS:
            self._patience = 0
        self._report(state, steps)
