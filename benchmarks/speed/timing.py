"""Measures the wall-clock time of jobs."""

import timeit
from collections.abc import Callable, Iterable
from statistics import median


def seconds(job: Callable[[], object]) -> float:
    return timeit.timeit(job, "gc.enable()", number=1)


def median_ms(jobs: Iterable[Callable[[], object]]) -> float:
    return 1000 * median(map(seconds, jobs))
