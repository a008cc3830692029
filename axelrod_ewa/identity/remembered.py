"""Where to keep what has been worked out about a field of players."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import scipy

from axelrod_ewa.identity.digest import digest
from axelrod_ewa.identity.releases import release_of
from axelrod_ewa.runs.folders import cache_folder
from axelrod_ewa.seam import Player


def cache_path(name: str, players: Sequence[Player], settings: object) -> Path | None:
    """None if a player or a setting has no digest, so that a change could go unseen."""
    libraries = release_of("axelrod"), release_of("axelrod_ewa"), np.__version__, scipy.__version__
    found = digest(libraries, settings, *players)
    return cache_folder() / f"{found}-{name}" if found else None
