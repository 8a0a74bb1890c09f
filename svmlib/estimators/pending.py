"""A certificate that is drawn up on first use, because that takes as long as a small solve.

Only the report waits. The KKT conditions have already been checked on values computed afresh, and
a fit that might deserve a warning is given its whole certificate at once.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from sklearn.utils.validation import check_is_fitted

from svmlib.certificate import Certificate, assess
from svmlib.certificate.wording import Wording
from svmlib.estimators.dual_machine import BY_HAND, DualMachine
from svmlib.problem import DualProblem, Solution
from svmlib.tiles import Form

# The model must keep a copy of the points, which is worth while up to this many numbers.
_WORTH_COPYING = 50_000


@dataclass(eq=False)
class Pending:
    """What `assess` will need, for a solution known to be optimal at `bias`."""

    problem: DualProblem
    solution: Solution
    tol: float
    bias: float
    kept: np.ndarray
    wording: Wording
    unit: float = 1.0
    shift: float = 0.0

    @property
    def b(self) -> float:
        """The `b` that the certificate will have."""
        return self.bias * self.unit + self.shift

    def _restated(self, unit: float = 1.0, shift: float = 0.0) -> "Pending":
        return replace(self, unit=self.unit * unit, shift=self.shift * unit + shift)

    def draw_up(self) -> Certificate:
        """The certificate, from kernel values computed once more."""
        # Assessing fills a problem's caches. Those of a copy are not kept in the model.
        problem, b = replace(self.problem), self.bias
        certificate = assess(problem, self.solution, self.tol, b, self.kept, wording=self.wording)
        low, high = certificate.b_interval
        if low == high:  # only rounding can set that value apart from ours
            certificate = replace(certificate, b_interval=(b, b))
        return certificate._restated(self.unit, self.shift)


class SingleMachine(DualMachine):
    """An estimator with one dual problem, and so one certificate."""

    _certificate: Certificate | Pending
    _short_up_to = BY_HAND

    def _judge(
        self, problem: DualProblem, solution: Solution, kept: np.ndarray, semidefinite: bool
    ) -> Certificate | Pending:
        # A kernel with no quick form may be slow, or not give the same values later.
        cheap = problem.form.cost < Form.cost and problem.points.size <= _WORTH_COPYING
        if solution.b is None or not (semidefinite and cheap):
            return self._assess(problem, solution, kept, semidefinite)
        private = replace(problem, points=problem.points.copy())  # without the Gram matrix
        return Pending(private, solution, self.tol, solution.b, kept, self._wording)

    def _keep_certificate(self, certificate: Certificate | Pending) -> None:
        self._certificate = certificate
        self.__dict__.pop("certificate_", None)  # an earlier fit's

    @cached_property
    def certificate_(self) -> Certificate:
        """The duality gap, the KKT residuals and each point's role."""
        check_is_fitted(self)
        known = self._certificate
        return known.draw_up() if isinstance(known, Pending) else known
