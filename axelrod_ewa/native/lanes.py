"""Finding the few lanes, of the many that a kernel works on, that need more than the rest."""

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.native.kernels import lean_kernel

_GROUP = 64


@lean_kernel(forceinline=True)
def list_changes(
    latest: NDArray[np.uint32], earlier: NDArray[np.uint32], changed: NDArray[np.uint32]
) -> int:
    """List in ``changed`` the lanes in which two arrays differ, and return how many there are.

    No branch depends on a single lane, since the processor could not predict it.
    """
    count, lanes = np.uint64(0), len(latest)
    for start in range(0, lanes, _GROUP):
        first, differences = np.uint64(start), np.uint32(start + _GROUP > lanes)
        if not differences:
            for offset in range(_GROUP):
                at = first + np.uint64(offset)
                differences = np.uint32(differences | latest[at] ^ earlier[at])
        if differences:
            for lane in range(first, np.uint64(min(start + _GROUP, lanes))):
                changed[count] = lane
                count += np.uint64(latest[lane] != earlier[lane])
    return int(np.int64(count))
