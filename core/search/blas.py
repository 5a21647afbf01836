"""Keeps NumPy's BLAS threads out of a process that searches."""

from functools import cache

from threadpoolctl import ThreadpoolController


@cache
def keep_blas_to_one_thread() -> None:
    """A search's products are small, and between them those threads spin on cores that it has work for."""
    ThreadpoolController().select(threading_layer="pthreads").limit(limits=1)
