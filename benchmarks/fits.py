"""Fitting and prediction, against scikit-learn and scikit-learn-intelex."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from statistics import geometric_mean
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from benchmarks import workloads
from benchmarks.contestants import TOL, dual_objective, intelex, libsvm, ours, warm_up
from benchmarks.measure import best_time, best_times, figure, in_new_process, print_table, timed
from benchmarks.workloads import Workload, available

# The largest relative difference from scikit-learn's dual objective that svmlib may show.
AGREEMENT = 1e-5
# Predictions are timed on this many training rows.
QUERIES = 2000

WITHOUT_AVX512 = {
    "OPENBLAS_CORETYPE": "Haswell",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "+avx2,+fma",
}


@dataclass
class Run:
    """One library on one workload: seconds to fit and to predict, and the objective reached."""

    fit: float
    predict: float
    objective: float


def race(workload: Workload, with_intelex: bool = True) -> list[Run]:
    """The runs of svmlib, scikit-learn and, if it is there, scikit-learn-intelex."""
    makers = (ours, libsvm, intelex) if with_intelex else (ours, libsvm)
    models = [*filter(None, (make(workload.C, workload.gamma) for make in makers))]
    X, y = workload.load()
    X = np.ascontiguousarray(X, dtype=np.float64)
    fits = best_times([partial(model.fit, X, y) for model in models])
    runs = [
        Run(fit, best_time(partial(m.predict, X[:QUERIES])), dual_objective(m, X, workload.gamma))
        for m, fit in zip(models, fits, strict=True)
    ]
    if not np.isclose(runs[0].objective, runs[1].objective, rtol=AGREEMENT, atol=0):
        raise SystemExit(f"The objectives disagree on {workload.name}: {runs}")
    return runs


def _describe(workload: Workload) -> list[str]:
    N, d = workload.load()[0].shape
    return [workload.name, f"{N:,} × {d:,}", f"{workload.C:g}"]


def _compare(chosen: list[Workload]) -> None:
    """Fit each workload with each library; print the fits, then the predictions."""
    warm_up()
    raced: list[tuple[Workload, list[Run]]] = []

    def cells(runs: list[Run], task: str) -> list[float | None]:
        own, *others = [getattr(run, task) for run in runs]
        absent = [None] * (2 - len(others))
        return [own, *others, *absent, *[other / own for other in others], *absent]

    def means(task: str) -> list[Any]:
        columns = list(zip(*[cells(runs, task)[3:] for _, runs in raced], strict=True))
        found = [None if None in c else f"**{figure(geometric_mean(c))}**" for c in columns]
        return ["**Geometric mean**", *[""] * 5, *found]

    def fits() -> Iterator[list[Any]]:
        for workload in available(chosen):
            raced.append((workload, runs := race(workload)))
            own, peer, *intel = [run.objective for run in runs]
            gaps = ", ".join(f"{value / peer - 1:+.0e}" for value in (own, *intel))
            yield [*_describe(workload), *cells(runs, "fit"), gaps]
        yield [*means("fit"), ""]

    header = ["Data", "N × d", "C", "svmlib (s)", "scikit-learn (s)", "intelex (s)"]
    header += ["× scikit-learn", "× intelex"]
    print("Fitting\n")
    print_table([*header, "Objective against scikit-learn's: svmlib, intelex"], fits())
    print(f"Predicting up to {QUERIES:,} rows\n")
    rows = [[*_describe(workload), *cells(runs, "predict")] for workload, runs in raced]
    print_table(header, [*rows, means("predict")])


def gaussian(names: list[str]) -> None:
    """The main comparison: Gaussian fits and predictions."""
    _compare(workloads.named(workloads.GAUSSIAN, names))


def shapes(names: list[str]) -> None:
    """The same on data of other shapes: small, tall, wide and unscaled."""
    _compare(workloads.named(workloads.OTHER_SHAPES, names))


def varied(names: list[str]) -> None:
    """The same on seeded data, over a range of sizes, dimensions and bandwidths."""
    _compare(workloads.named(workloads.VARIED, names))


def linear(names: list[str]) -> None:
    """The linear kernel, against SVC(kernel="linear") and LinearSVC."""

    def row(workload: Workload) -> list[Any]:
        own, peer = race(workload, with_intelex=False)
        X, y = workload.load()
        model = LinearSVC(C=workload.C, loss="hinge", tol=TOL, max_iter=100_000, random_state=0)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            seconds, _ = timed(partial(model.fit, X, y))
        w, slack = model.coef_[0], np.maximum(0, 1 - y * model.decision_function(X))
        excess = (w @ w / 2 + workload.C * slack.sum()) / own.objective - 1
        times = [own.fit, peer.fit, seconds, peer.fit / own.fit, seconds / own.fit]
        return [*_describe(workload), *times, f"{excess:+.0e}"]

    warm_up()
    header = ["Data", "N × d", "C", "svmlib (s)", "`SVC` (s)", "`LinearSVC` (s)", "× `SVC`"]
    header += ["× `LinearSVC`", "`LinearSVC`'s primal against the optimum"]
    print_table(header, map(row, available(workloads.named(workloads.LINEAR, names))))


def speed_ups(index: int) -> list[float]:
    """How many times sooner than scikit-learn svmlib fits and predicts one of the workloads."""
    warm_up()
    own, peer = race(workloads.GAUSSIAN[index], with_intelex=False)
    return [own.fit, peer.fit / own.fit, peer.predict / own.predict]


def avx2(names: list[str]) -> None:
    """The main workloads at their smaller C, with AVX-512 off in OpenBLAS, NumPy and numba."""
    chosen = {w.name: w for w in reversed(workloads.named(workloads.GAUSSIAN, names))}

    def rows(variables: dict[str, str]) -> Iterator[list[Any]]:
        results = []
        for workload in available(list(chosen.values())[::-1]):
            index = workloads.GAUSSIAN.index(workload)
            results.append(in_new_process(speed_ups, index, **variables))
            yield [*_describe(workload), *results[-1]]
        means = [f"**{figure(geometric_mean(c))}**" for c in zip(*results, strict=True)]
        yield ["**Geometric mean**", "", "", "", *means[1:]]

    header = ["Data", "N × d", "C", "svmlib (s)", "Fit × scikit-learn", "Prediction × scikit-learn"]
    with TemporaryDirectory() as folder:  # keeps this code out of numba's usual cache
        print_table(header, rows(WITHOUT_AVX512 | {"NUMBA_CACHE_DIR": folder}))
