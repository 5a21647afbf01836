"""A property that is worked out once, when it is first needed, by whichever thread comes first."""

import threading
from functools import cached_property
from typing import Any, TypeVar

Value = TypeVar("Value")


class lazy(cached_property[Value]):
    """From Python 3.12 on, `cached_property` alone lets two threads each make their own."""

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is None:
            return self
        with instance.__dict__.setdefault(f"_{self.attrname}_lock", threading.Lock()):
            if self.attrname not in instance.__dict__:
                instance.__dict__[self.attrname] = self.func(instance)
            return instance.__dict__[self.attrname]
