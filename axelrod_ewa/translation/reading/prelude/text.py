"""Values as text, which strategies use as the keys of their tables."""

from typing import Any

from axelrod_ewa.translation import program as op
from axelrod_ewa.translation.reading import primitives

_DIGITS = tuple("0123456789")


def digits(number: Any, decimals: int = 0) -> Any:
    primitives.expect_kind(number, op.INT, op.INT | op.NUMPY)
    rest = abs(number)
    result = _DIGITS[rest % 10] + ("." + "0" * decimals if decimals else "")
    while rest := rest // 10:
        result = _DIGITS[rest % 10] + result
    return "-" + result if number < 0 else result


def of_scalar(value: Any, convert: Any) -> Any:
    """``convert`` is ``str`` or ``repr``."""
    if primitives.has_kind(value, op.OBJECT):
        return convert(primitives.as_object(value))
    if convert is str and primitives.has_kind(value, op.TEXT):
        return value
    if primitives.has_kind(value, op.BOOL, op.NONE):
        return "None" if value is None else "True" if value else "False"
    primitives.expect(convert is str or primitives.has_kind(value, op.INT))
    return digits(value)


def of_cell(value: Any, convert: Any) -> Any:
    """It gives up on a tuple, which might be a named one."""
    if primitives.has_kind(value, op.LIST):
        return "[" + ", ".join(of_scalar(item, repr) for item in value) + "]"
    return of_scalar(value, convert)


def of_sequence(items: Any, is_tuple: bool) -> Any:
    inside = ", ".join(repr(item) for item in items)
    return f"({inside}{',' if len(items) == 1 else ''})" if is_tuple else f"[{inside}]"
