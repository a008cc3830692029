"""The loop that every trainer runs in: budgets, progress, checkpoints and Ctrl-C."""

import math
import time
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa import checks
from axelrod_ewa.checks import InputError
from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.runs.chunks import progress
from axelrod_ewa.runs.files import Arrays, load_work, save_work
from axelrod_ewa.training.field import Field
from axelrod_ewa.training.validation import INCUMBENT

# Four whole cycles of a population.
DEFAULT_STEPS = 60
_SECONDS_BETWEEN_SAVES = 10
SEARCH_FILE = "search.npz"


class Trainer(Protocol):
    """Makes each state from the last without altering it, so an interrupted step spoils nothing."""

    field: Field

    def start(self, progress_bar: bool) -> Arrays: ...

    def step(self, state: Arrays) -> tuple[Arrays, float, bool]:
        """The next state, the fitness of its machine, and whether that machine is a new one."""

    def result(self, state: Arrays) -> tuple[Machine, dict[str, Any]]:
        """The state's machine, and anything to add to its record."""


@dataclass(frozen=True)
class Budget:
    """When to stop. It never changes what a step does, so a longer run extends a shorter one."""

    steps: float
    seconds: float
    patience: float

    @classmethod
    def checked(cls, steps: int | None, seconds: float | None, patience: int | None) -> "Budget":
        if steps is None and seconds is None:
            steps = DEFAULT_STEPS
        return cls(
            math.inf if steps is None else checks.count("steps", steps),
            math.inf if seconds is None else checks.number("seconds", seconds, 1e-3, 1e9),
            math.inf if patience is None else checks.count("patience", patience),
        )

    def nearest(self, state: Arrays) -> tuple[str, float]:
        """The limit that is most used up, and by how much, from 0 to 1."""
        spent = {
            "steps": len(state["history"]) / self.steps,
            "seconds": float(state["seconds"]) / self.seconds,
            "patience": float(state["idle_steps"] >= self.patience),
        }
        limit = max(spent, key=lambda name: min(spent[name], 1))
        return limit, min(spent[limit], 1)

    def is_overrun(self, folder: Path) -> bool:
        """Whether the run in this checkpoint went on past where this budget would have ended it."""
        state = load_work(folder / SEARCH_FILE, "search")
        return bool(state and (_went_on_at(state) >= astuple(self)).any())


def resumable_state(trainer: Trainer, budget: Budget, folder: Path) -> Arrays | None:
    """The state in a checkpoint, if it has one. One that this run cannot go on from is refused."""
    state = load_work(folder / SEARCH_FILE, "search")
    if state and not _played_alike(trainer.field, state):
        raise InputError(
            f"{folder} holds a run that played its opponents in another way than this one does, "
            "so going on would not give this seed's machine; choose another folder"
        )
    if state and budget.is_overrun(folder):
        raise InputError(
            f"{folder} holds a run that has already taken {len(state['history']):,} steps, "
            "past where this budget would stop; give a larger one, or choose another folder"
        )
    return state


def _played_alike(field: Field, state: Arrays) -> bool:
    """Whether the same opponents had tables in a saved run, and the others cost the same."""
    if "turn_costs" in state:
        return np.array_equal(state["turn_costs"], field.turn_cost)
    # Up to 0.2.0, a run with anything but tables had an incumbent or "records" of matches.
    had_others = any(name.startswith((INCUMBENT, "records")) for name in state)
    return field.has_only_tables and not had_others


def search(
    trainer: Trainer, budget: Budget, folder: Path | None = None, progress_bar: bool = True
) -> tuple[Machine, dict[str, Any]]:
    """The machine and the run's record, once the budget is spent or Ctrl-C is pressed."""
    path = folder and folder / SEARCH_FILE
    if not (folder and (state := resumable_state(trainer, budget, folder))):
        unspent = {"history": np.empty(0), "idle_steps": np.array(0), "seconds": np.array(0.0)}
        state = trainer.start(progress_bar) | unspent | {"turn_costs": trainer.field.turn_cost}
    stopped_by, spent = budget.nearest(state)
    saved_at = time.monotonic()
    try:
        with progress("Training", 1, progress_bar, spent) as bar:
            while spent < 1:
                state = _step(trainer, state)
                stopped_by, spent = budget.nearest(state)
                bar.set_postfix_str(f"fitness {state['history'][-1]:.4f}", refresh=False)
                bar.update(spent - bar.n)
                if path and time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
                    save_work(path, "search", state)
                    saved_at = time.monotonic()
    except KeyboardInterrupt:
        if not len(state["history"]):
            raise
        stopped_by = "interrupt"
    finally:
        if path:
            save_work(path, "search", state)
    machine, details = trainer.result(state)
    history = state["history"].tolist()
    return machine, {"steps": len(history), "stopped_by": stopped_by, "history": history, **details}


def _step(trainer: Trainer, state: Arrays) -> Arrays:
    began = time.monotonic()
    spent = len(state["history"]), float(state["seconds"]), int(state["idle_steps"])
    following, fitness, is_new = trainer.step(state)
    return following | {
        "history": np.append(state["history"], fitness),
        "idle_steps": np.array(0 if is_new else state["idle_steps"] + 1),
        "seconds": np.array(state["seconds"] + time.monotonic() - began),
        "went_on_at": np.maximum(_went_on_at(state), spent),
    }


def _went_on_at(state: Arrays) -> NDArray[np.float64]:
    """The most steps, seconds and idle steps after which the run took another step.

    A state that does not record them gets the most that they can have been.
    """
    steps = len(state["history"])
    return state.get("went_on_at", np.array([steps - 1, state["seconds"], steps - 1], float))
