"""Keeps BLAS's threads out of a search: between small products they spin on cores that it has work for."""

from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController

_pools = cache(ThreadpoolController)


def one_blas_thread() -> AbstractContextManager:
    return _pools().limit(limits=1, user_api="blas")
