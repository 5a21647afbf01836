"""Limits NumPy's BLAS to one thread in a process that searches."""

from functools import cache

from threadpoolctl import ThreadpoolController


@cache
def keep_blas_to_one_thread() -> None:
    """A search's matrix products are small, and idle BLAS threads spin on cores that it needs."""
    ThreadpoolController().select(threading_layer="pthreads").limit(limits=1)
