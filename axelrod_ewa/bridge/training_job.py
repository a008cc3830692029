"""One training run against Axelrod's players: checked first, then run, scored and recorded."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Unpack

import axelrod as axl

from axelrod_ewa import checks
from axelrod_ewa.bridge.opponents import as_opponents, weighted_players
from axelrod_ewa.games import GameLike, Seat
from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.runs.chunks import RunOptions, worker_count
from axelrod_ewa.runs.folders import claim_folder
from axelrod_ewa.runs.streams import resolve_seed
from axelrod_ewa.strategies.resolution import Strategies
from axelrod_ewa.training.field import Field
from axelrod_ewa.training.methods import METHODS, plan
from axelrod_ewa.training.scores import measure
from axelrod_ewa.training.search import Budget, search
from axelrod_ewa.training.task import Task


class TrainingJob:
    """``settings`` holds all that fixes the course of the run, and so not its budget."""

    def __init__(
        self,
        opponents: Strategies,
        *,
        method: str,
        weights: Iterable[float] | None = None,
        held_out: Strategies | None = None,
        game: GameLike = "axelrod",
        seat: Seat | None = None,
        objective: str = "score",
        turns: int = 200,
        noise: float = 0,
        states: int = 18,
        reads_own_move: bool | None = None,
        kind: str | None = None,
        population: int | None = None,
        crossover: bool = False,
        steps: int | None = None,
        seconds: float | None = None,
        patience: int | None = None,
        seed: int | None = None,
    ) -> None:
        method = checks.option("method", method, METHODS)
        if method == "thesis" and reads_own_move is None:
            reads_own_move = False
        self.task = Task.checked(game, seat, objective, turns, noise, states, reads_own_move)
        self.plan = plan(method, self.task, kind, population, crossover)
        self.budget = Budget.checked(steps, seconds, patience)
        self.seed = resolve_seed(seed)

        self.held_out = weighted_players(() if held_out is None else held_out, None, self.task)
        unseen = {(type(player), repr(player)) for player, _ in self.held_out}
        self.opponents = [
            (player, weight)
            for player, weight in weighted_players(opponents, weights, self.task)
            if weight > 0 and (type(player), repr(player)) not in unseen
        ]
        if not self.opponents:
            raise ValueError("training needs an opponent that has some weight and is not held out")
        self.settings = {
            **self.plan.settings,
            **self.task.settings,
            "seed": self.seed,
            "axelrod": axl.__version__,
            "opponents": [str(player) for player, _ in self.opponents],
            "weights": [weight for _, weight in self.opponents],
        }

    def run(self, **running: Unpack[RunOptions]) -> Machine:
        """The machine with its record. After Ctrl-C it is the best so far, and has no scores."""
        worker_count(running.get("workers"))
        shown, checkpoint = running.get("progress_bar", True), running.get("checkpoint")
        folder = None if checkpoint is None else claim_folder(checkpoint, self.settings)
        held_out = as_opponents(self.held_out, self.task, shown)
        field = Field(self.task, as_opponents(self.opponents, self.task, shown), self.seed)
        machine, course = search(self.plan.trainer(field, running), self.budget, folder, shown)

        record: dict[str, Any] = self.settings | course
        try:
            if record["stopped_by"] != "interrupt":
                scores = measure(machine, field.opponents, self.task, self.seed, shown)
                if held_out:
                    unseen = measure(machine, held_out, self.task, self.seed, shown)
                    scores["held_out"] = [str(player) for player, _ in self.held_out]
                    scores |= {f"held_out_{name}": value for name, value in unseen.items()}
                record |= scores
        except KeyboardInterrupt:
            record["stopped_by"] = "interrupt"
        return replace(machine, training=record)
