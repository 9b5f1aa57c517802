"""An attribute that is computed when it is first read."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar, overload

_Value = TypeVar("_Value")


class lazy_attribute(Generic[_Value]):
    """`cached_property` without the lock of Python 3.11, which a forked child may inherit held."""

    def __init__(self, compute: Callable[[Any], _Value]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    @overload
    def __get__(self, instance: None, owner: type) -> "lazy_attribute[_Value]": ...
    @overload
    def __get__(self, instance: object, owner: type) -> _Value: ...
    def __get__(self, instance: object, owner: type) -> Any:
        if instance is None:
            return self
        # Of two threads that compute it, both get the first one's value.
        return vars(instance).setdefault(self._compute.__name__, self._compute(instance))
