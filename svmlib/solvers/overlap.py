"""A quick proof that a linear problem has no hard margin.

The classes' convex hulls meet if some α ≥ 0, not all zero, has Σαᵢyᵢxᵢ = 0 and Σαᵢyᵢ = 0. The dual
then grows for ever along α, and a solver that follows it learns so only when its patience ends.
Here α = 1 is projected onto those equations by least squares, the points whose α is no longer
positive are dropped, and this is repeated.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lsqr

from svmlib.kernels.matrix import EPS, STORED_WHOLE
from svmlib.problem import DualProblem, NotSeparableError, Solution, Solver

# This many steps of SMO find most hard margins, in less time than the search for overlap takes.
_TRIAL = 20_000
# The most projections, and the most steps in each.
_ROUNDS, _STEPS = 40, 100


def applies(problem: DualProblem) -> bool:
    """Whether it asks for a linear hard margin, on too many points for finishing to be quick."""
    K, is_hard = problem.K, problem.kind == "classification" and bool(np.isinf(problem.upper).all())
    return is_hard and (K.is_linear or K.is_sparse_linear) and len(K) > STORED_WHOLE


def solve_or_refuse(
    problem: DualProblem, start: Solution, tol: float, max_iter: int | None, *, solver: Solver
) -> Solution:
    """Give the solver a short trial, and look for overlap before it goes on."""
    trial = solver(problem, start, tol, start.iterations + _TRIAL)
    if trial.converged:
        return trial
    refuse_overlap(problem)
    return solver(problem, trial, tol, max_iter)


def refuse_overlap(problem: DualProblem) -> None:
    """Raise NotSeparableError if the hulls are found to meet. Finding nothing proves nothing."""
    if not applies(problem):
        return
    K = problem.K
    A = sparse.hstack([sparse.csr_array(K.points), np.ones((len(K), 1))], format="csr")
    A, alpha = sparse.diags_array(problem.signs) @ A, np.ones(problem.size)
    for _ in range(_ROUNDS):
        A.data /= np.maximum(abs(A).max(axis=0).toarray().ravel(), 1e-300)[A.indices]
        if np.abs(A.T @ alpha).max() <= EPS * alpha.sum():  # the last digit of each column
            raise NotSeparableError
        B = A.copy()  # with columns of equal length, least squares takes fewer steps
        B.data /= np.sqrt(np.maximum(np.bincount(B.indices, B.data**2), 1))[B.indices]
        alpha -= B @ lsqr(B, alpha, atol=0, btol=0, conlim=0, iter_lim=_STEPS)[0]
        if not alpha.max() > 0.5:  # were there a solution, some α would stay at 1 or more
            return
        A, alpha = A[alpha > 1e-6], alpha[alpha > 1e-6]
