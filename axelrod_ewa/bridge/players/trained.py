"""Players whose machines were trained: those that ship with the package, and your own."""

from __future__ import annotations

import difflib
import warnings
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, Self

from axelrod_ewa import checks
from axelrod_ewa.bridge.players.machine_player import MachinePlayer
from axelrod_ewa.bridge.training_job import TrainingJob
from axelrod_ewa.games import NAMED_GAMES, GameLike, as_payoffs
from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.machines.notation import checked_name
from axelrod_ewa.runs.chunks import RunOptions
from axelrod_ewa.signatures import keywords_of, spell_out
from axelrod_ewa.strategies.resolution import Strategies
from axelrod_ewa.training.methods import REINFORCEMENT_METHODS

SHIPPED_FOLDER = Path(__file__).parents[2] / "pretrained"
OTHER_CHAMPIONS = ("axelrod-noisy", "axelrod-robust")


class _TrainedPlayer(MachinePlayer):
    default_method: str

    def __init__(self, machine: Machine | None = None, *, name: str | None = None) -> None:
        machine = _shipped(self.default_method, "axelrod") if machine is None else machine
        super().__init__(machine, name=name)

    @property
    def training(self) -> Mapping[str, Any]:
        """The record of how its machine was trained, and of what it scores.

        Beside the settings and the seed, it holds ``score`` and ``standard_error`` (the objective's
        weighted mean per turn), ``scores`` (one for each of ``opponents``), the same three with
        ``held_out_`` in front if any opponents were held out, ``history`` (the score after each
        step, which flatters the machine slightly), ``steps`` and ``stopped_by``.
        """
        return self.machine.training or {}

    @classmethod
    def _train(
        cls, opponents: Strategies, name: str | None, options: dict[str, Any], **own: Any
    ) -> Self:
        checked_name(name)
        for key in options.keys() - _SHARED_OPTIONS.keys():
            nearest = difflib.get_close_matches(key, [*_SHARED_OPTIONS, *own, "name"], n=1)
            advice = "".join(f"; did you mean {each!r}?" for each in nearest if each != key)
            raise TypeError(f"{cls.__name__}.train has no option {key!r}{advice}")
        running = {key: options.pop(key) for key in RunOptions.__annotations__ if key in options}
        player = cls(TrainingJob(opponents, **own, **options).run(**running), name=name)
        if player.training["stopped_by"] == "interrupt":
            warnings.warn("training was interrupted; this is the best machine so far", stacklevel=3)
        return player


class EvolutionaryFSM(_TrainedPlayer):
    """An Axelrod player whose finite state machine (FSM) was found by evolution.

    ``train`` evolves one against any opponents, and ``pretrained`` gives those that come with the
    package. It is a ``MachinePlayer``, so it can be saved and drawn.

    Parameters
    ----------
    machine : Machine, optional
        The machine to play. By default it is the one that was evolved against Axelrod's strategies
        in Axelrod's game, whatever game the player is put in.
    name : str, optional
        What to call it in results; by default, its machine's name and fingerprint.

    Examples
    --------
    >>> import axelrod_ewa as ewa
    >>> champion = ewa.EvolutionaryFSM(name="Champion")
    >>> champion, champion.training["game"]
    (Champion, 'axelrod')
    """

    name = "Evolutionary FSM"
    default_method = "evolution"

    @classmethod
    def train(
        cls,
        opponents: Strategies,
        *,
        name: str | None = None,
        kind: str = "mealy",
        crossover: bool = False,
        **options: Any,
    ) -> Self:
        """Evolve a machine that scores well against the given opponents.

        Each member of a small population is improved by simulated annealing, which tries small
        mutations and keeps most of those that help. After each step the worst member gives way to a
        copy of the best. Ctrl-C returns the best machine so far, with a warning and without scores.

        Parameters
        ----------
        name : str, optional
            What to call the player in results; by default, its machine's fingerprint.
        kind : {"mealy", "moore"}, default "mealy"
            Whether the machine's transitions carry its moves, or its states do.
        crossover : bool, default False
            Whether the worst member gives way to a child of the best two instead.

        Returns
        -------
        EvolutionaryFSM
            A player of the best machine, with the record of the run as ``training``.

        Examples
        --------
        Against an opponent who always cooperates, it learns to defect and earns 5 per turn.

        >>> import axelrod_ewa as ewa
        >>> player = ewa.EvolutionaryFSM.train("Cooperator", steps=4, seed=1, progress_bar=False)
        >>> round(player.training["score"], 2), player.machine.n_states
        (5.0, 1)
        """
        return cls._train(
            opponents, name, options, method="evolution", kind=kind, crossover=crossover
        )

    @classmethod
    def pretrained(cls, game: GameLike = "axelrod", *, name: str | None = None) -> Self:
        """Make a player of a machine that comes with the package.

        Each was evolved against Axelrod's short-run strategies, in matches of 200 turns.

        Parameters
        ----------
        game : str, Payoffs or axelrod.Game, default "axelrod"
            One of the five named games. Axelrod's game has two more machines: "axelrod-noisy" is
            for 5% noise, and "axelrod-robust" gives little away to any opponent.
        name : str, optional
            What to call the player in results; by default, its game and fingerprint.

        Returns
        -------
        EvolutionaryFSM
            The player, with the record of its training.

        Examples
        --------
        >>> import axelrod_ewa as ewa
        >>> ewa.EvolutionaryFSM.pretrained("axelrod-noisy").training["noise"]
        0.05
        """
        shipped = _shipped_name(game, [*NAMED_GAMES, *OTHER_CHAMPIONS])
        return cls(_shipped("evolution", shipped), name=name)


class ReinforcementFSM(_TrainedPlayer):
    """An Axelrod player whose finite state machine (FSM) was learnt by reinforcement.

    ``train`` learns one against any opponents, and ``pretrained`` gives those that come with the
    package. It learns only in training, and not as it plays. It is a ``MachinePlayer``, so it can
    be saved and drawn.

    Parameters
    ----------
    machine : Machine, optional
        The machine to play. By default it is the one that was learnt against Axelrod's strategies
        in Axelrod's game, whatever game the player is put in.
    name : str, optional
        What to call it in results; by default, its machine's name and fingerprint.

    Examples
    --------
    >>> import axelrod_ewa as ewa
    >>> player = ewa.ReinforcementFSM()
    >>> player.training["method"], player.machine.kind
    ('policy-gradient', 'moore')
    """

    name = "Reinforcement FSM"
    default_method = "policy-gradient"

    @classmethod
    def train(
        cls,
        opponents: Strategies,
        *,
        name: str | None = None,
        method: str = "policy-gradient",
        **options: Any,
    ) -> Self:
        """Learn a Moore machine that scores well against the given opponents.

        In training, the machine draws each move and each transition at random from weights, which
        shift towards the choices that paid. The machine that is returned makes every likeliest
        choice. Ctrl-C returns the best machine so far, with a warning and without scores.

        Parameters
        ----------
        name : str, optional
            What to call the player in results; by default, its machine's fingerprint.
        method : {"policy-gradient", "thesis"}, default "policy-gradient"
            Williams's REINFORCE, or the rule of Pipes's thesis (2022). The thesis's rule keeps its
            last machine and not its best, takes up to 180 states, has no population, and cannot
            read its own move.

        Returns
        -------
        ReinforcementFSM
            A player of the machine, with the record of the run as ``training``.

        Examples
        --------
        Against an opponent who always cooperates, it learns to defect and earns 5 per turn.

        >>> import axelrod_ewa as ewa
        >>> player = ewa.ReinforcementFSM.train("Cooperator", steps=4, seed=1, progress_bar=False)
        >>> round(player.training["score"], 2)
        5.0
        """
        method = checks.option("method", method, REINFORCEMENT_METHODS)
        return cls._train(opponents, name, options, method=method)

    @classmethod
    def pretrained(
        cls, game: GameLike = "axelrod", method: str = "policy-gradient", *, name: str | None = None
    ) -> Self:
        """Make a player of a machine that comes with the package.

        Each was trained against Axelrod's short-run strategies, in matches of 200 turns.

        Parameters
        ----------
        game : str, Payoffs or axelrod.Game, default "axelrod"
            One of the five named games.
        method : {"policy-gradient", "thesis"}, default "policy-gradient"
            The method that trained it.
        name : str, optional
            What to call the player in results; by default, its game and fingerprint.

        Returns
        -------
        ReinforcementFSM
            The player, with the record of its training.

        Examples
        --------
        >>> import axelrod_ewa as ewa
        >>> ewa.ReinforcementFSM.pretrained(ewa.Chicken(), "thesis").training["game"]
        'chicken'
        """
        method = checks.option("method", method, REINFORCEMENT_METHODS)
        return cls(_shipped(method, _shipped_name(game, list(NAMED_GAMES))), name=name)


_SHARED_OPTIONS = {
    each.name: each
    for each in keywords_of(TrainingJob, TrainingJob.run)
    if each.name not in ("method", "kind", "crossover")
}
spell_out(EvolutionaryFSM.train, _SHARED_OPTIONS.values(), TrainingJob)
spell_out(ReinforcementFSM.train, _SHARED_OPTIONS.values(), TrainingJob)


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
