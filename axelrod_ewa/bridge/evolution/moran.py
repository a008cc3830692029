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
from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings
from axelrod_ewa.bridge.evolution.atomic_run import AtomicRun
from axelrod_ewa.bridge.evolution.moran_matches import Species
from axelrod_ewa.bridge.evolution.moran_run import (
    MoranRules,
    MoranRun,
    Transformation,
    on_common_steps,
    play_runs,
)
from axelrod_ewa.bridge.evolution.neighbours import Neighbours
from axelrod_ewa.bridge.tournament.tournament import entered
from axelrod_ewa.evolution.finite_process import MAX_STEPS
from axelrod_ewa.evolution.matrix_input import refuse_negative_fitness
from axelrod_ewa.evolution.pairings import checkpoint_digest
from axelrod_ewa.evolution.population_runs import MAX_RUNS, PopulationRuns, recorded_intervals
from axelrod_ewa.games import GameLike
from axelrod_ewa.runs.chunks import run_chunks, split, worker_count
from axelrod_ewa.runs.files import PathLike
from axelrod_ewa.runs.streams import resolve_seed, streams
from axelrod_ewa.strategies.resolution import Strategies

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_PLAYERS = 2_000
_TURNS_PER_CHUNK = 20_000_000


class MoranProcess:
    """Takes what ``axl.MoranProcess`` takes, and gives the same populations for the same seed.

    In each step the players meet, one is chosen to reproduce in proportion to its score, and its
    offspring replaces another. Iterate over the process, or use ``play`` or ``play_many``.

    Parameters
    ----------
    players : list of strategies
        The first population: Axelrod players, machines, learning rules, names or fields.
    turns, prob_end, noise, game
        The match, as in Axelrod. ``game`` may also be a name or a ``Payoffs``.
    deterministic_cache
        Accepted but not used, since it tells players apart only by name.
    mutation_rate : float
        The chance that a newborn is another of the first population's strategies.
    mode : {"bd", "db"}
        Birth then death, or death then birth.
    interaction_graph, reproduction_graph : axelrod.graph.Graph, optional
        Who plays whom, and whom a newborn can replace; by default, everyone.
    fitness_transformation : callable, optional
        From a score to a fitness. It is needed if a payoff can be negative.
    mutation_method : {"transition", "atomic"}
        With "atomic", every newborn is its evolvable parent's mutant, and plays in Python.
    stop_on_fixation : bool
        Whether iteration ends once one strategy is left.
    seed : int, optional
        Fixes the result. Without it, one is drawn and kept in ``seed``.
    match_class : type
        With any class but ``axl.Match``, every match is played in Python.

    Examples
    --------
    >>> import axelrod as axl
    >>> import axelrod_ewa as ewa
    >>> players = [axl.Cooperator(), axl.Defector(), axl.TitForTat(), axl.Random()]
    >>> ours = ewa.MoranProcess(players, turns=20, noise=0.05, seed=1).play()
    >>> ours == axl.MoranProcess(players, turns=20, noise=0.05, seed=1).play()
    True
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
        if fitness_transformation is None:
            instead = "give a fitness_transformation such as lambda score: math.exp(score / 10)"
            refuse_negative_fitness(settings.scores().min(), instead)
        elif not callable(fitness_transformation):
            raise TypeError("fitness_transformation must be a function from a score to a fitness")
        self.initial_players = entered("players", players, settings)
        size = checks.count("the number of players", len(self.initial_players), 2, MAX_PLAYERS)
        neighbours = Neighbours(size, interaction_graph, reproduction_graph, self.mode)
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
        else:
            species = Species(self.initial_players, settings, match_class)
            if self.mutation_rate and len(species.names) == 1:
                raise ValueError("mutation needs two or more strategies in the first population")
            rules = species, neighbours, self.mode, self.mutation_rate, fitness_transformation
            self._run = MoranRun(MoranRules(*rules), self.seed)
        self.populations = [self.population_distribution()]
        self.score_history: list[list[float]] = []

    game = property(lambda self: self._settings.game)
    turns = property(lambda self: self._settings.turns)
    prob_end = property(lambda self: self._settings.prob_end)
    noise = property(lambda self: self._settings.noise)
    players = property(lambda self: self._run.players, doc="The present population.")
    fixated = property(lambda self: self._run.is_fixed, doc="Whether one strategy is left.")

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
            raise ValueError(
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
        """Play independent runs from the first population. The process itself does not move on.

        Parameters
        ----------
        runs : int
            How many runs to play. The result's ``settings["seeds"]`` lists the seed of each.
        steps : int, optional
            The length of each run, which mutation needs; by default, until one strategy is left.
        burn_in : int, optional
            How many of the ``steps`` the mean shares leave out; by default, the first tenth.
        workers, progress_bar, checkpoint
            How to run the job. None of these changes the result.

        Returns
        -------
        PopulationRuns
        """
        if isinstance(self._run, AtomicRun):
            raise ValueError("atomic mutation makes new strategies, which runs have not in common")
        rules, runs = self._run.rules, checks.count("runs", runs, 1, MAX_RUNS)
        species, size = rules.species, len(self.initial_players)
        if steps is not None:
            steps = checks.count("steps", steps, 1, MAX_STEPS)
            burn_in = steps // 10 if burn_in is None else burn_in
            burn_in = checks.count("burn_in", burn_in, 0, steps - 1)
        elif self.mutation_rate or burn_in is not None:
            raise ValueError("runs with mutation or a burn_in need a number of steps")
        intervals = min(recorded_intervals(runs, len(species.names)), 256)
        settings = {"game": self._settings.payoffs.name, "turns": self.turns}
        settings |= {"prob_end": self.prob_end, "noise": self.noise, "mode": self.mode}
        settings |= {"mutation_rate": self.mutation_rate, "runs": runs, "steps": steps}
        settings |= {"burn_in": burn_in, "seed": self.seed, **rules.neighbours.described}
        settings["players"] = [species.names[kind] for kind in species.of_players]
        functions = [rules.fitness_transformation, species.match_class]
        for name, each in zip(("fitness_transformation", "match_class"), functions, strict=True):
            settings[name] = each and getattr(each, "__qualname__", type(each).__name__)
        code = checkpoint and checkpoint_digest([*species.founders, *functions])
        identity = {**settings, "the code or an argument of a player or a function": code}

        seeds = (streams(self.seed, 0, runs) >> np.uint64(32)).astype(np.int64)
        turns_in_a_run = (steps or size**2) * size**2 * min(self._settings.longest, 10_000)
        per_chunk = min(max(1, _TURNS_PER_CHUNK // turns_in_a_run), 100)
        chunks = [seeds[span] for span in split(runs, per_chunk)]
        work, workers = (
            partial(play_runs, rules, steps, burn_in or 0, intervals),
            worker_count(workers),
        )
        running: dict[str, Any] = {"progress_bar": progress_bar, "checkpoint": checkpoint}
        # Threads help only where kernels do most of the work.
        running["workers"] = workers if species.plays_in_kernels else 1
        parts = list(run_chunks(work, chunks, "Evolving", identity, **running))
        played = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        return PopulationRuns(
            species.names,
            {**settings, "seeds": seeds.tolist()},
            *on_common_steps(played, steps),
            played["mean_shares"],
            played["fixation_steps"],
        )

    def score_all(self) -> list[float]:
        """Play a round without a birth, and return each player's sum of scores per turn."""
        self.score_history.append(np.asarray(self._run.scores(), float).tolist())
        return self.score_history[-1]

    def population_distribution(self) -> Counter[str]:
        """The number of each strategy in the present population."""
        return self._run.population_distribution()

    def fixation_check(self) -> bool:
        """Whether one strategy is left."""
        return self.fixated

    def reset(self) -> None:
        """Go back to the first population. As in Axelrod, the next run draws new numbers."""
        self._run.reset()
        self.populations, self.score_history = [self.population_distribution()], []

    def populations_plot(self, ax: Axes | None = None) -> Axes:
        """Draw the strategies' shares at each step, on ``ax`` or a new figure's axes."""
        from axelrod_ewa.plots.evolution import plot_shares

        counts = pd.DataFrame(self.populations).fillna(0).rename_axis("step")
        return plot_shares(counts / len(self.initial_players), ax)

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
