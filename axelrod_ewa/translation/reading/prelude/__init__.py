"""Python's built-ins and methods, written in the Python that translates. None of it is ever run."""

from axelrod_ewa.translation.reading.prelude import (
    arrays,
    builtins,
    chance,
    containers,
    iterators,
    methods,
    numbers,
    text,
)

__all__ = ["arrays", "builtins", "chance", "containers", "iterators", "methods", "numbers", "text"]
