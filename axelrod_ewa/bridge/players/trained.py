"""Players whose machines were trained: those that ship with the package, and your own."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, Self, Unpack

from axelrod_ewa import checks
from axelrod_ewa.bridge.players.machine_player import MachinePlayer
from axelrod_ewa.bridge.training_job import TrainingJob
from axelrod_ewa.games import NAMED_GAMES, GameLike, Seat, as_payoffs
from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.runs.chunks import RunOptions
from axelrod_ewa.strategies.resolution import Strategies
from axelrod_ewa.training.methods import REINFORCEMENT_METHODS

SHIPPED_FOLDER = Path(__file__).parents[2] / "pretrained"
OTHER_CHAMPIONS = ("axelrod-noisy", "axelrod-robust")


class TrainOptions(RunOptions, total=False):
    """What every trainer takes.

    weights: one for each entry of ``opponents``; equal by default.
    held_out: opponents to be scored against, and never trained against.
    game, seat, turns, noise: the matches; Axelrod's game for 200 turns by default.
    objective: "score", "difference" (own less the other's) or "joint" (their sum).
    states: the most that the machine may have; 18 by default.
    reads_own_move: whether it sees its own last move too; by default, only under noise.
    population: how many machines learn side by side, each on one core; 2 by default.
    steps, seconds: the budget; 60 steps if neither is given.
    patience: stop early after this many steps without a better machine.
    seed: with the number of steps taken, it fixes the machine.
    """

    weights: Iterable[float] | None
    held_out: Strategies | None
    game: GameLike
    seat: Seat | None
    turns: int
    noise: float
    objective: str
    states: int
    reads_own_move: bool | None
    population: int | None
    steps: int | None
    seconds: float | None
    patience: int | None
    seed: int | None


class _TrainedPlayer(MachinePlayer):
    default_method: str

    def __init__(self, machine: Machine | None = None) -> None:
        super().__init__(_shipped(self.default_method, "axelrod") if machine is None else machine)

    @property
    def training(self) -> Mapping[str, Any]:
        """How the machine was trained, its history of fitness, and its scores."""
        return self.machine.training or {}

    @classmethod
    def _train(cls, opponents: Strategies, **options: Any) -> Self:
        running = {
            name: options.pop(name) for name in RunOptions.__annotations__ if name in options
        }
        player = cls(TrainingJob(opponents, **options).run(**running))
        if player.training["stopped_by"] == "interrupt":
            warnings.warn("training was interrupted; this is the best machine so far", stacklevel=3)
        return player


class EvolutionaryFSM(_TrainedPlayer):
    """A machine found by evolution. With no argument, the champion of Axelrod's field."""

    name = "Evolutionary FSM"
    default_method = "evolution"

    @classmethod
    def train(
        cls,
        opponents: Strategies,
        *,
        kind: str = "mealy",
        crossover: bool = False,
        **options: Unpack[TrainOptions],
    ) -> Self:
        """Evolve a "mealy" or "moore" machine against any strategies, or fields of them.

        For a robust one, add the opponents "own-best-response" and "own-copy".
        See ``TrainOptions`` for the rest. Ctrl-C returns the best machine so far.
        """
        return cls._train(opponents, method="evolution", kind=kind, crossover=crossover, **options)

    @classmethod
    def pretrained(cls, game: GameLike = "axelrod") -> Self:
        """The shipped machine for a named game, or another champion of Axelrod's game.

        "axelrod-noisy" is for 5% noise, and "axelrod-robust" gives little away to any opponent.
        """
        return cls(_shipped("evolution", _shipped_name(game, [*NAMED_GAMES, *OTHER_CHAMPIONS])))


class ReinforcementFSM(_TrainedPlayer):
    """A machine learnt by reinforcement. With no argument, the one for Axelrod's game."""

    name = "Reinforcement FSM"
    default_method = "policy-gradient"

    @classmethod
    def train(
        cls,
        opponents: Strategies,
        *,
        method: str = "policy-gradient",
        **options: Unpack[TrainOptions],
    ) -> Self:
        """Learn a Moore machine by "policy-gradient", or by the rule of Pipes's "thesis".

        See ``TrainOptions`` for the rest. Ctrl-C returns the best machine so far.
        """
        method = checks.option("method", method, REINFORCEMENT_METHODS)
        return cls._train(opponents, method=method, **options)

    @classmethod
    def pretrained(cls, game: GameLike = "axelrod", method: str = "policy-gradient") -> Self:
        """The shipped machine for a named game, by either method."""
        method = checks.option("method", method, REINFORCEMENT_METHODS)
        return cls(_shipped(method, _shipped_name(game, list(NAMED_GAMES))))


def _shipped_name(game: GameLike, names: list[str]) -> str:
    if isinstance(game, str) and "," not in game:
        return checks.option("pretrained machine", game, names)
    if (name := as_payoffs(game).name) not in names:
        raise ValueError(
            f"no machine is shipped for the game {name}; train one, or choose from "
            + ", ".join(names)
        )
    return name


@cache
def _shipped(method: str, name: str) -> Machine:
    machine = Machine.load(SHIPPED_FOLDER / method / f"{name}.json")
    return replace(machine, name=f"{name} (thesis's rule)" if method == "thesis" else name)
