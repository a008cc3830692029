"""The names of Axelrod's players, so that a mistyped one need not wait for Axelrod's import."""

import importlib.util
import re
from functools import cache
from pathlib import Path

FIELD_NAMES = ("classics", "first-tournament", "short-run", "all")

_OURS = ("EWALite", "ActionEWALite", "EvolutionaryFSM", "ReinforcementFSM")
_LISTED = re.compile(r"^all_strategies \+?= \[(.*?)\]", re.MULTILINE | re.DOTALL)
_CLASS = re.compile(r"^class ", re.MULTILINE)
_PRINTED_NAME = re.compile(r'^    name = "(.*)"', re.MULTILINE)


@cache
def names_in_source() -> list[str]:
    """Each class's name and the name that it prints."""
    spec = importlib.util.find_spec("axelrod")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("No module named 'axelrod'", name="axelrod")
    files = sorted(Path(spec.origin).with_name("strategies").glob("*.py"))
    source = "\n".join(file.read_text("utf-8") for file in files)
    classes = re.findall(r"\w+", " ".join(_LISTED.findall(source)))
    bodies = {body.partition("(")[0]: body for body in _CLASS.split(source)}
    printed = [name for each in classes for name in _PRINTED_NAME.findall(bodies.get(each, ""))]
    return [*classes, *_OURS, *printed]
