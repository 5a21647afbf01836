"""A property that is worked out once, when it is first needed, by whichever thread comes first."""

import threading
from functools import cached_property
from typing import Any, TypeVar

Value = TypeVar("Value")


class lazy(cached_property[Value]):
    """A `cached_property` with a lock. From Python 3.12 on, the plain one can run in two threads at once."""

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is None:
            return self
        with instance.__dict__.setdefault(f"_{self.attrname}_lock", threading.Lock()):
            if self.attrname not in instance.__dict__:
                instance.__dict__[self.attrname] = self.func(instance)
            return instance.__dict__[self.attrname]
