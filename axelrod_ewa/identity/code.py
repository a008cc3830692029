"""What a function's code mentions."""

import dis
from functools import cache
from types import CodeType

_GLOBAL_LOADS = ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS")
_ATTRIBUTE_LOADS = ("LOAD_ATTR", "LOAD_METHOD")


@cache
def names_in(code: CodeType) -> frozenset[str]:
    """The globals and attributes that it names, in its inner functions too."""
    inner = (names_in(each) for each in code.co_consts if isinstance(each, CodeType))
    return frozenset(code.co_names).union(*inner)


@cache
def globals_read(code: CodeType) -> tuple[tuple[str, ...], ...]:
    """Each global that it reads, with the attributes that follow: ``("np", "random", "rand")``."""
    paths: list[tuple[str, ...]] = []
    is_open = False
    for step in _steps(code):
        if step.opname in _GLOBAL_LOADS:
            paths.append((step.argval,))
            is_open = True
        elif is_open and step.opname in _ATTRIBUTE_LOADS:
            paths[-1] += (step.argval,)
        elif step.opname != "EXTENDED_ARG":
            is_open = False
    return tuple(dict.fromkeys(paths))


@cache
def modules_imported(code: CodeType) -> tuple[str, ...]:
    """The modules that it imports as it runs."""
    return tuple(step.argval for step in _steps(code) if step.opname == "IMPORT_NAME")


@cache
def attributes_assigned(code: CodeType) -> frozenset[str]:
    return frozenset(step.argval for step in _steps(code) if step.opname == "STORE_ATTR")


def _steps(code: CodeType) -> list[dis.Instruction]:
    inner = (_steps(each) for each in code.co_consts if isinstance(each, CodeType))
    return [*dis.get_instructions(code), *(step for steps in inner for step in steps)]
