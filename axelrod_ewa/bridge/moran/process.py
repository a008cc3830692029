"""Axelrod's Moran process, compiled."""

from __future__ import annotations

from collections import Counter
from functools import partial
from typing import TYPE_CHECKING, Any, Self

import axelrod as axl
import numpy as np
import pandas as pd
from axelrod.graph import Graph

from axelrod_ewa import checks
from axelrod_ewa.bridge.agreement import confirm_agreement
from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings
from axelrod_ewa.bridge.conduct.instance_settings import refuse_instance_settings
from axelrod_ewa.bridge.moran.atomic_run import AtomicRun
from axelrod_ewa.bridge.moran.individuals import AxelrodFounders
from axelrod_ewa.checks import InputError
from axelrod_ewa.evolution.matrix_input import refuse_negative_fitness
from axelrod_ewa.evolution.moran.many_runs import many_runs, played_run
from axelrod_ewa.evolution.moran.neighbours import Neighbours
from axelrod_ewa.evolution.moran.run import (
    MoranRules,
    MoranRun,
    Transformation,
)
from axelrod_ewa.evolution.moran.species import Species
from axelrod_ewa.evolution.population_runs import PopulationRuns
from axelrod_ewa.games import GameLike
from axelrod_ewa.results.result import Canvas, Displayed, Shown
from axelrod_ewa.runs.chunks import RunOptions
from axelrod_ewa.runs.files import PathLike
from axelrod_ewa.runs.folders import recorded_seed, resolve_seed
from axelrod_ewa.strategies.entries import entered
from axelrod_ewa.strategies.resolution import Strategies

if TYPE_CHECKING:
    from matplotlib.axes import Axes


MAX_PLAYERS = 2_000


class MoranProcess(Displayed):
    """A population that evolves by Moran's process, with every match played afresh.

    In each step the players meet, one is chosen to reproduce in proportion to its score, and its
    offspring replaces another. The class takes what ``axl.MoranProcess`` takes and gives the same
    populations for the same seed, but plays compiled matches. Iterate over the process, or use
    ``play`` or ``play_many``.

    Parameters
    ----------
    players : list of strategies
        The first population: Axelrod players, machines, learning rules, names or fields.
    turns : int or None, default 200
        The length of a match.
    prob_end : float, optional
        The chance that a match ends after each turn. With ``turns`` too, it ends at whichever comes
        first.
    noise : float, default 0
        The chance that each move comes out as the opposite of what was intended.
    game : str, Payoffs or axelrod.Game, optional
        By default, Axelrod's. In an asymmetric game, each pair plays in both seats, unless
        mutation is atomic.
    deterministic_cache : axelrod.DeterministicCache, optional
        Accepted but not used, since it tells players apart only by name.
    mutation_rate : float, default 0
        The chance that a newborn is another of the first population's strategies.
    mode : {"bd", "db"}, default "bd"
        Birth then death, or death then birth.
    interaction_graph, reproduction_graph : axelrod.graph.Graph, optional
        Who plays whom (by default, everyone), and whom a newborn can replace (by default, its
        parent or any of its parent's opponents).
    fitness_transformation : callable, optional
        A function from a score to a fitness. It is needed if a payoff can be negative.
    mutation_method : {"transition", "atomic"}, default "transition"
        With "atomic", every newborn is its evolvable parent's mutant, and plays in Python.
    stop_on_fixation : bool, default True
        Whether iteration ends once one strategy is left.
    seed : int, optional
        Fixes the result. Without it, one is drawn and kept in ``settings``.
    match_class : type, default axelrod.Match
        With any other class, every match is played in Python.

    Attributes
    ----------
    populations : list of collections.Counter
        The number of each strategy, at the start and after each step.
    score_history : list of list of float
        The players' scores in each step.

    Examples
    --------
    >>> import axelrod as axl
    >>> import axelrod_ewa as ewa
    >>> players = [axl.Cooperator(), axl.Defector(), axl.TitForTat(), axl.Random()]
    >>> process = ewa.MoranProcess(players, turns=20, noise=0.05, seed=1)
    >>> process.play() == axl.MoranProcess(players, turns=20, noise=0.05, seed=1).play()
    True
    >>> process.fixation_check()
    True
    >>> ax = process.populations_plot()
    >>> process.reset()
    >>> process.population_distribution()
    Counter({'Cooperator': 1, 'Defector': 1, 'Tit For Tat': 1, 'Random: 0.5': 1})
    """

    def __init__(
        self,
        players: Strategies,
        turns: int | None = axl.DEFAULT_TURNS,
        prob_end: float | None = None,
        noise: float = 0,
        game: GameLike | None = None,
        deterministic_cache: axl.DeterministicCache | None = None,
        mutation_rate: float = 0.0,
        mode: str = "bd",
        interaction_graph: Graph | None = None,
        reproduction_graph: Graph | None = None,
        fitness_transformation: Transformation = None,
        mutation_method: str = "transition",
        stop_on_fixation: bool = True,
        seed: int | None = None,
        match_class: type = axl.Match,
    ) -> None:
        self._settings = settings = AxelrodSettings(game, turns, prob_end, noise)
        self.mutation_rate = checks.probability("mutation_rate", mutation_rate)
        self.mode = checks.option("mode", mode, ("bd", "db"))
        methods = "transition", "atomic"
        self.mutation_method = checks.option("mutation_method", mutation_method, methods)
        self.stop_on_fixation = stop_on_fixation
        self.seed = checks.count("seed", resolve_seed(seed), 0, 2**32 - 1)
        self._is_seed_drawn = seed is None
        if fitness_transformation is None:
            instead = "give a fitness_transformation such as lambda score: math.exp(score / 10)"
            refuse_negative_fitness(settings.scores().min(), instead)
        elif not callable(fitness_transformation):
            raise InputError("fitness_transformation must be a function from a score to a fitness")
        self.initial_players = entered("players", players, settings)
        size = checks.count("the number of players", len(self.initial_players), 2, MAX_PLAYERS)
        for player in self.initial_players:
            refuse_instance_settings(player)
        neighbours = Neighbours(size, interaction_graph, reproduction_graph, self.mode)
        confirm_agreement(MoranProcess, axl.MoranProcess, lambda p: (p.play(), p.score_history))
        self._run: MoranRun | AtomicRun
        if self.mutation_method == "atomic":
            self._run = AtomicRun(
                self.initial_players,
                turns=settings.turns,
                prob_end=prob_end,
                noise=settings.noise,
                game=settings.game,
                mode=self.mode,
                interaction_graph=interaction_graph,
                reproduction_graph=reproduction_graph,
                fitness_transformation=fitness_transformation,
                seed=self.seed,
                match_class=match_class,
            )
            names = [str(player) for player in self.initial_players]
        else:
            as_founders = partial(AxelrodFounders, settings, match_class)
            species = Species(self.initial_players, settings, as_founders)
            if self.mutation_rate and len(species.names) == 1:
                raise InputError("mutation needs two or more strategies in the first population")
            rules = species, neighbours, self.mode, self.mutation_rate, fitness_transformation
            self._run = MoranRun(MoranRules(*rules, match_class), self.seed)
            names = [species.names[kind] for kind in species.of_players]
        self._described = {
            **settings.match_arguments,
            "mode": self.mode,
            "mutation_rate": self.mutation_rate,
            "seed": self.seed,
            **neighbours.described,
            "players": names,
            "fitness_transformation": _name_of(fitness_transformation),
            "match_class": _name_of(match_class),
        }
        self.populations = [self.population_distribution()]
        self.score_history: list[list[float]] = []

    @property
    def game(self) -> axl.AsymmetricGame:
        """The game, as Axelrod's own object."""
        return self._settings.game

    @property
    def turns(self) -> int | None:
        """The limit on the length of a match."""
        return self._settings.turns

    @property
    def prob_end(self) -> float | None:
        """The chance that a match ends after each turn."""
        return self._settings.prob_end

    @property
    def noise(self) -> float:
        """The chance that each move comes out as its opposite."""
        return self._settings.noise

    @property
    def players(self) -> list[axl.Player]:
        """The present population."""
        return self._run.players

    @property
    def fixated(self) -> bool:
        """Whether only one strategy is left."""
        return self._run.is_fixed

    @property
    def settings(self) -> dict[str, Any]:
        """What the process was made with, seed included. Players and functions are named."""
        stopping = {"stop_on_fixation": bool(self.stop_on_fixation)}
        return {**self._described, "mutation_method": self.mutation_method, **stopping}

    @property
    def winning_strategy_name(self) -> str | None:
        """The name of the only strategy left, if there is one."""
        return next(iter(self.populations[-1])) if self.fixated else None

    def play(self) -> list[Counter[str]]:
        """Play until one strategy is left.

        Returns
        -------
        list of collections.Counter
            The number of each strategy, at the start and after each step.
        """
        if self.mutation_rate or not self.stop_on_fixation:
            raise InputError(
                "with mutation, or without stop_on_fixation, the process does not end; iterate "
                "over it, or use play_many with steps"
            )
        for _ in self:
            pass
        return self.populations

    def play_many(
        self,
        runs: int = 1000,
        steps: int | None = None,
        *,
        burn_in: int | None = None,
        workers: int | None = None,
        progress_bar: bool = True,
        checkpoint: PathLike | None = None,
    ) -> PopulationRuns:
        """Play independent runs from the first population, and leave the process itself as it is.

        Parameters
        ----------
        runs : int, default 1000
            How many runs to play. The result's ``settings["seeds"]`` lists the seed of each.
        steps : int, optional
            The length of each run, which mutation needs; by default, until one strategy is left.
        burn_in : int, optional
            How many of the ``steps`` the mean shares leave out; by default, the first tenth.
        workers, progress_bar, checkpoint : optional
            How to run the job, which never changes its result: the number of threads (by default,
            one for each core); whether to show progress; and a folder that keeps finished work, so
            that the same call resumes.

        Returns
        -------
        PopulationRuns
            The numbers of each strategy over time, in each run.

        Examples
        --------
        A cooperator earns nothing against a defector, so it never reproduces.

        >>> import axelrod as axl
        >>> import axelrod_ewa as ewa
        >>> process = ewa.MoranProcess([axl.Cooperator(), axl.Defector()], turns=5, seed=1)
        >>> process.play_many(runs=10).fixation()["fixation"].to_dict()
        {'Cooperator': 0.0, 'Defector': 1.0}
        """
        if isinstance(self._run, AtomicRun):
            raise InputError("atomic mutation makes new strategies, which runs have not in common")
        running = RunOptions(workers=workers, progress_bar=progress_bar, checkpoint=checkpoint)
        seed = recorded_seed(checkpoint, self.seed) if self._is_seed_drawn else self.seed
        return many_runs(
            self._run.rules, self._described | {"seed": seed}, runs, steps, burn_in, running
        )

    def score_all(self) -> list[float]:
        """Play one step's matches without a birth or a death.

        Returns
        -------
        list of float
            Each player's score per turn, summed over its matches.

        Examples
        --------
        >>> import axelrod as axl
        >>> import axelrod_ewa as ewa
        >>> players = [axl.Cooperator(), axl.Cooperator(), axl.Defector()]
        >>> ewa.MoranProcess(players, seed=1).score_all()
        [3.0, 3.0, 10.0]
        """
        self.score_history.append(np.asarray(self._run.scores(), float).tolist())
        return self.score_history[-1]

    def population_distribution(self) -> Counter[str]:
        """Count the strategies in the present population.

        Returns
        -------
        collections.Counter
            The number of individuals, by their strategy's name.
        """
        return self._run.population_distribution()

    def fixation_check(self) -> bool:
        """Test whether one strategy has taken over.

        Returns
        -------
        bool
            The same as ``fixated``.
        """
        return self.fixated

    def reset(self) -> None:
        """Go back to the first population.

        As in Axelrod, the random numbers run on, so the next run differs from the one that the seed
        gives.
        """
        self._run.reset()
        self.populations, self.score_history = [self.population_distribution()], []

    def populations_plot(self, ax: Canvas = None) -> Axes:
        """Draw the strategies' shares at each step, stacked.

        Parameters
        ----------
        ax : matplotlib.axes.Axes or matplotlib.figure.Figure, optional
            The axes or the empty figure to draw in; by default, a new figure.

        Returns
        -------
        matplotlib.axes.Axes
            The axes that were drawn on.
        """
        from axelrod_ewa.plots.evolution import plot_shares

        counts = pd.DataFrame(self.populations).fillna(0).rename_axis("step")
        return plot_shares(counts / len(self.initial_players), ax)

    def save(self, path: PathLike) -> None:
        """Write the run so far to an npz file, with its settings.

        ``ewa.load`` reads the file as a ``PopulationRuns`` of one run that has every step. It does
        not hold the players or their scores.

        Parameters
        ----------
        path : str or path
            The file to write. Any file that is already there is replaced.

        Examples
        --------
        >>> import axelrod as axl
        >>> import axelrod_ewa as ewa
        >>> process = ewa.MoranProcess([axl.Cooperator(), axl.Defector()], turns=5, seed=1)
        >>> populations = process.play()
        >>> process.save("run.npz")
        >>> ewa.load("run.npz").to_frame().iloc[-1].to_dict()
        {'Cooperator': 0.0, 'Defector': 1.0}
        """
        until_fixation = self.stop_on_fixation and self.fixated
        played_run(self.populations, self.settings, until_fixation).save(path)

    def _shown(self) -> Shown:
        counts = {"at first": self.populations[0], "now": self.populations[-1]}
        table = pd.DataFrame(counts).fillna(0).astype(int)
        return self._title(), table.rename_axis("strategy")

    def _title(self) -> str:
        title = f"MoranProcess of {len(self.initial_players):,} players at step {len(self) - 1:,}"
        return f"{title}, won by {self.winning_strategy_name}" if self.fixated else title

    def __next__(self) -> Self:
        if self.stop_on_fixation and self._run.is_fixed:
            raise StopIteration
        self.score_history.append(np.asarray(self._run.step(), float).tolist())
        self.populations.append(self.population_distribution())
        return self

    def __iter__(self) -> Self:
        return self

    def __len__(self) -> int:
        return len(self.populations)


def _name_of(function: object) -> str | None:
    return None if function is None else getattr(function, "__qualname__", type(function).__name__)
