"""What a trainer is asked for: the matches to be played, and the shape of the machine."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa import checks
from axelrod_ewa.checks import InputError
from axelrod_ewa.games import MIRRORED, SEATS, GameLike, Seat
from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.match_settings import MatchSettings
from axelrod_ewa.training.genomes import Genome, machine_of_genome

# How much the machine's own payoff and its opponent's count.
OBJECTIVES = {"score": (1, 0), "difference": (1, -1), "joint": (1, 1)}
MAX_STATES = 512
MAX_TURNS = 10_000

Fitness = TypeVar("Fitness", float, NDArray[np.float64])


@dataclass(frozen=True)
class TrainingTask(MatchSettings):
    turns: int
    seat: int
    objective: str
    states: int
    reads_own_move: bool
    moore: bool

    @classmethod
    def checked(
        cls,
        game: GameLike,
        seat: Seat | None,
        objective: str,
        turns: int,
        noise: float,
        states: int,
        reads_own_move: bool | None,
        kind: str = "mealy",
    ) -> "TrainingTask":
        match = MatchSettings.of(game, checks.count("turns", turns, 1, MAX_TURNS), None, noise)
        if reads_own_move not in (None, True, False):
            raise InputError(f"reads_own_move must be True, False or None, not {reads_own_move!r}")
        return cls(
            **vars(match),
            seat=match.payoffs.seat_index(seat),
            objective=checks.option("objective", objective, OBJECTIVES),
            states=checks.count("states", states, 1, MAX_STATES),
            # Without noise, a machine's state can already tell it what it played.
            reads_own_move=match.noise > 0 if reads_own_move is None else bool(reads_own_move),
            moore=checks.option("kind", kind, ("mealy", "moore")) == "moore",
        )

    @property
    def width(self) -> int:
        """How many transitions leave a state."""
        return 4 if self.reads_own_move else 2

    def machine(self, genome: Genome) -> Machine:
        return machine_of_genome(genome, self.width, self.moore)

    @cached_property
    def rewards(self) -> NDArray[np.float64]:
        """The objective's value for each outcome."""
        own, other = OBJECTIVES[self.objective]
        return (
            own * self.payoffs.by_outcome(self.seat)
            + other * self.payoffs.by_outcome(1 - self.seat)[MIRRORED]
        )

    def objective_of(self, fitness: Fitness) -> Fitness:
        """A fitness, from 0 for the worst outcome to 1 for the best, in the objective's units."""
        return float(self.rewards.min()) + float(np.ptp(self.rewards)) * fitness

    @property
    def settings(self) -> dict[str, Any]:
        return {
            "game": self.payoffs.name,
            "seat": SEATS[self.seat],
            "objective": self.objective,
            "turns": self.turns,
            "noise": self.noise,
            "states": self.states,
            "reads_own_move": self.reads_own_move,
        }
