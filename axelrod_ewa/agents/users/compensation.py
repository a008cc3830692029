"""The built-in ``sum`` of floats, which from Python 3.12 adds back what rounding lost."""

import math
import sys
from typing import Any

from numba import types

from axelrod_ewa.agents.users.sites import Operand, Site
from axelrod_ewa.checks import InputError

IS_COMPENSATED = sys.version_info >= (3, 12)
# Before Python 3.14, what was lost in adding an ``int`` to a float stayed lost.
_COMPENSATES_WHOLE = sys.version_info >= (3, 14)


def result_type(site: Site, plain: Operand, *_: Operand) -> Any:
    return plain.type


def corrected(site: Site, plain: Operand, values: Operand, start: Operand) -> Any:
    """Python's sum of the values, given their plain one. NumPy's numbers are added plainly."""
    if not plain.is_float or values.facts.is_numpy or start.facts.is_numpy:
        return site.returned(plain, plain.type)
    are_pythons = values.facts.is_python and start.facts.is_python
    is_sure = Operand(types.boolean, value=site.context.get_constant(types.boolean, are_pythons))
    both = site.call(_sum, types.Tuple((types.float64, types.boolean)), values, start, is_sure)
    reason = (
        "takes a sum whose last digit depends on which of its numbers are Python's floats; "
        "use np.sum, or add them in a loop"
    )
    site.stop_if(site.builder.extract_value(both, 1), InputError, reason)
    return site.cast(Operand(types.float64, value=site.builder.extract_value(both, 0)), plain.type)


def _sum(values: Any, start: Any, are_pythons: bool) -> tuple[float, bool]:
    """Neumaier's sum, and whether it is in doubt: numba holds every number here as a float."""
    total, lost, least, most, is_doubtful = float(start), 0.0, 0.0, 0.0, False
    for value in values:
        small, large = (value, total) if abs(total) >= abs(value) else (total, value)
        total += value
        loss = large - total + small
        may_stay_lost = not _COMPENSATES_WHOLE and value % 1 == 0
        lost += loss
        least += min(loss, 0.0) if may_stay_lost else loss
        most += max(loss, 0.0) if may_stay_lost else loss
        # Python stops compensating at the first of NumPy's numbers, which could be any.
        is_doubtful |= not are_pythons and total + lost != total
    if not math.isfinite(lost):
        return total, False
    return total + lost, is_doubtful or total + least != total + most
