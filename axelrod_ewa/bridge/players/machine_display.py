"""How a machine's player looks in a notebook."""

import base64

import pandas as pd

from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.results.display import as_html

_FACTS = ("method", "game", "turns", "noise", "objective", "steps", "seed")
_SCORES = ("score", "standard_error", "held_out_score", "held_out_standard_error")


def machine_html(title: str, machine: Machine) -> str:
    """Its size, its training, its score against each opponent, and its diagram if legible."""
    record = machine.training or {}
    facts = {"kind": machine.kind.title(), "states": machine.n_states}
    facts |= {key.replace("_", " "): record[key] for key in _FACTS + _SCORES if key in record}
    tables = [pd.DataFrame([facts])]
    for heading, names, scores in (
        ("opponent", "opponents", "scores"),
        ("held-out opponent", "held_out", "held_out_scores"),
    ):
        if names in record and scores in record:
            tables.append(pd.DataFrame({heading: record[names], "score per turn": record[scores]}))
    shown = as_html(title, *tables)
    if picture := machine._repr_png_():
        source = f"data:image/png;base64,{base64.b64encode(picture).decode()}"
        shown += f'<img src="{source}" alt="The diagram of the machine">'
    return shown
