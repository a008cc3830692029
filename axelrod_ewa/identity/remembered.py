"""Work that is kept on disk, under a digest of all that it follows from."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np
import scipy

from axelrod_ewa.identity.digest import digest
from axelrod_ewa.identity.releases import release_of
from axelrod_ewa.runs.files import Arrays, load_arrays, save_arrays
from axelrod_ewa.runs.folders import cache_folder


def remembered(kind: str, sources: Sequence[object], work: Callable[[], Arrays]) -> Arrays:
    """The work is done afresh if its file is missing or damaged, or if a source has no digest."""
    libraries = release_of("axelrod"), release_of("axelrod_ewa"), np.__version__, scipy.__version__
    if not (found := digest(libraries, *sources)):
        return work()
    path = cache_folder() / f"{found}-{kind}.npz"
    with suppress(OSError, ValueError):
        return load_arrays(path, kind)[1]
    arrays = work()
    with suppress(OSError):
        save_arrays(path, kind, {}, arrays)
    return arrays
