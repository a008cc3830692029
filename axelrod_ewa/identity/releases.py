"""Telling installed libraries, which are known by their release, from a user's own code."""

import hashlib
import importlib.util
import sys
import sysconfig
from functools import cache
from pathlib import Path

# These two count as libraries in a checkout too.
_ALWAYS = ("axelrod", "axelrod_ewa")
_INSTALL_FOLDERS = {"site-packages", "dist-packages"}
_PYTHON = f"Python {sys.version_info.major}.{sys.version_info.minor}"


def release_of(module: object) -> str | None:
    """What identifies the library that holds the module of this name; None for a user's module."""
    package = module.partition(".")[0] if isinstance(module, str) else ""
    return None if package in ("", "__main__", "__mp_main__") else _release(package)


@cache
def _release(package: str) -> str | None:
    """Its source, not its version number, so that an edited or reinstalled copy is noticed."""
    try:
        spec = importlib.util.find_spec(package)
    except ValueError:  # A module made in memory.
        return None
    if spec is None:
        return None
    if spec.origin in ("built-in", "frozen"):
        return _PYTHON
    places = [Path(each) for each in spec.submodule_search_locations or [spec.origin or ""]]
    if package in _ALWAYS or all(_INSTALL_FOLDERS & set(place.parts) for place in places):
        source = hashlib.sha256()
        for place in places:
            for file in sorted(place.rglob("*.py")) if place.is_dir() else [place]:
                source.update(file.read_bytes())
        return source.hexdigest()
    in_python = places[0].is_relative_to(sysconfig.get_path("stdlib")) or places[0].suffix == ".pyd"
    return _PYTHON if in_python and package in sys.stdlib_module_names else None
