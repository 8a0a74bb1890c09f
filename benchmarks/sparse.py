"""Sparse input: the linear fit beside LinearSVC, and the memory that each kernel needs."""

import warnings
from functools import partial
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from benchmarks import workloads
from benchmarks.measure import best_times, clock, in_new_process, peak_megabytes, print_table
from benchmarks.workloads import SPARSE, Workload
from svmlib import SVC

KERNELS = {"rbf": {"gamma": 1}, "poly": {"gamma": 1, "degree": 2, "coef0": 1}, "cosine": {}}


def fit_and_predict(index: int, kernel: str) -> list[float]:
    """Seconds to fit and to predict 2,000 rows, and the peak megabytes before and after."""
    X, y = SPARSE[index].load()
    options: dict[str, Any] = KERNELS.get(kernel, {})
    model = SVC(SPARSE[index].C, kernel, **options).fit(X[:1100], y[:1100])  # loads numba
    before, start = peak_megabytes(), clock()
    if not model.fit(X, y).certificate_.optimal:
        raise SystemExit(f"The fit to {SPARSE[index].name} is not certified.")
    fitted = clock()
    model.predict(X[:2000])
    return [fitted - start, clock() - fitted, before, peak_megabytes()]


def _linear(workload: Workload) -> list[Any]:
    X, y = workload.load()
    peak = in_new_process(fit_and_predict, SPARSE.index(workload), "linear")[-1]
    model, peer = SVC(workload.C), LinearSVC(C=workload.C, loss="hinge", random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        seconds, theirs = best_times([partial(m.fit, X, y) for m in (model, peer)])

    def primal(fitted: Any) -> float:
        w = fitted.coef_[0]
        return w @ w / 2 + workload.C * np.maximum(0, 1 - y * (X @ w + fitted.intercept_)).sum()

    described = [workload.name, "{:,} × {:,}".format(*X.shape), f"{(X != 0).sum():,}"]
    excess = ", ".join(f"{primal(m) / model.certificate_.dual - 1:.0e}" for m in (model, peer))
    return [*described, workload.C, seconds, theirs, seconds / theirs, peak, excess]


def main(names: list[str]) -> None:
    """Each linear workload; and, under the name "kernels", the other kernels on the first."""
    if words := [name for name in names or [""] if name != "kernels"]:
        header = ["Data", "N × d", "Non-zeros", "C", "svmlib (s)", "`LinearSVC` (s)", "Time ratio"]
        header += ["Peak (MB)", "Primal above the dual: svmlib, `LinearSVC`"]
        print_table(header, map(_linear, workloads.available(workloads.named(SPARSE, words))))
    if not names or "kernels" in names:
        header = ["Kernel", "Fit (s)", "Prediction (s)", "Process before (MB)", "Peak (MB)"]
        print_table(header, ([name, *in_new_process(fit_and_predict, 0, name)] for name in KERNELS))
