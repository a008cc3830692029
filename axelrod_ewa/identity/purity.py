"""The library code that is known to depend on its arguments alone, so that its name stands for it.

Anything else has to be opened, and what cannot be opened leaves a strategy without a digest.
"""

import random
import sys
from types import BuiltinFunctionType, MethodDescriptorType, WrapperDescriptorType
from typing import Any

import numpy as np

from axelrod_ewa.identity.releases import release_of

_MODULES = """
    abc bisect cmath collections copy copyreg dataclasses enum fractions functools heapq itertools
    math numbers operator re reprlib statistics string types typing warnings
"""
_BUILT_IN_FUNCTIONS = """
    __build_class__ abs all any ascii bin callable chr delattr dir divmod format getattr hasattr hex
    isinstance issubclass iter len max min next oct ord pow print repr round setattr sorted sum vars
"""
_ARRAY_MAKERS = "arange array asarray empty errstate eye full ones vectorize zeros"
_ARRAY_FUNCTIONS = (np.ufunc, type(np.sum))
_NUMPY_TYPES = (np.number, np.bool_, np.dtype)
# A job's seed fixes the draws from these two modules' own generators.
_GENERATORS = (random.Random, np.random.RandomState)


def is_pure_module(name: object) -> bool:
    """Whether all of it is pure. This package counts, and so does a module's part in C."""
    package = str(name).partition(".")[0].removeprefix("_")
    return package in (*_MODULES.split(), "axelrod_ewa") and bool(release_of(name))


def pure_name(value: Any) -> tuple[str, ...] | None:
    """The ``library_name`` of a class or a function, if it is pure."""
    if (found := library_name(value)) is None:
        # Some of Python's own types, such as that of functions, have no name in their module.
        is_own = isinstance(value, type) and value.__module__ == "builtins" and is_compiled(value)
        return ("library", value.__name__) if is_own else None
    module, name = found[-2:]
    if module == "builtins":
        is_pure = isinstance(value, type) or name in _BUILT_IN_FUNCTIONS.split()
    elif isinstance(getattr(value, "__self__", None), _GENERATORS):
        is_pure = name != "seed"
    else:
        is_pure = is_pure_module(module) or _is_arithmetic(value, name)
    return found if is_pure else None


def library_name(value: Any) -> tuple[str, ...] | None:
    """The library, module and name under which this very object is found."""
    name = getattr(value, "__name__", "")
    own = getattr(value, "__module__", None) or type(getattr(value, "__self__", 0)).__module__
    for module in ("numpy", "scipy.special") if isinstance(value, np.ufunc) else (own,):
        if getattr(sys.modules.get(module), name, None) is value and (
            release := release_of(module)
        ):
            return "library", release, module, name
    return None


def is_compiled(kind: type) -> bool:
    """Whether the class has methods that are not written in Python."""
    return any(
        member.__self__ is kind
        if isinstance(member, BuiltinFunctionType)
        else isinstance(member, MethodDescriptorType | WrapperDescriptorType)
        and member.__objclass__ is kind
        for member in vars(kind).values()
    )


def _is_arithmetic(value: Any, name: str) -> bool:
    if isinstance(value, type) and (value is np.ndarray or issubclass(value, _NUMPY_TYPES)):
        return True
    return isinstance(value, _ARRAY_FUNCTIONS) or (
        name in _ARRAY_MAKERS.split() and value is getattr(np, name)
    )
