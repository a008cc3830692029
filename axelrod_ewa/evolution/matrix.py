"""``PayoffMatrix``: payoffs between strategies, and what evolution makes of them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from functools import partial
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit, log_expit, stdtrit

from axelrod_ewa import checks
from axelrod_ewa.evolution import fixation, stability
from axelrod_ewa.evolution.fixation import UpdateRule
from axelrod_ewa.evolution.matrix_input import checked_amounts, checked_array, distinct_names
from axelrod_ewa.evolution.population_runs import PopulationRuns
from axelrod_ewa.evolution.replicator import checked_times, replicator_paths, velocity
from axelrod_ewa.evolution.simulated_runs import simulate_runs
from axelrod_ewa.evolution.stationary import closed_classes, stationary_shares
from axelrod_ewa.intervals import checked_level
from axelrod_ewa.runs.chunks import RunOptions
from axelrod_ewa.runs.files import PathLike, fields_of, json_ready, load_arrays, save_arrays

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Floats: TypeAlias = NDArray[np.float64]
Amounts: TypeAlias = Mapping[str, float] | ArrayLike


class PayoffMatrix:
    """What each strategy earns against each, from ``payoff_matrix`` or from any array.

    Parameters
    ----------
    values : array or pandas.DataFrame
        ``[strategy, opponent]``. A frame's index gives the names.
    column_values : array, optional
        For an asymmetric game, the column player's payoffs, also ``[row, column]``.
    names, column_names : list of str, optional
        By default the strategies are "0", "1" and so on, and a square matrix's columns are named
        as its rows are.
    errors, column_errors : array, optional
        The standard error of each payoff; by default, 0.
    covariances : array, optional
        ``[row, column]``: the covariance of the two players' estimated payoffs; by default, 0.
    settings : dict, optional
        How the payoffs were made. Its ``repetitions`` give intervals their degrees of freedom.

    Examples
    --------
    >>> import axelrod_ewa as ewa
    >>> matrix = ewa.PayoffMatrix([[3, 0], [5, 1]], names=["C", "D"])
    >>> float(matrix.fixation(size=4).loc["D", "C"].round(4))
    0.6627
    """

    def __init__(
        self,
        values: ArrayLike,
        column_values: ArrayLike | None = None,
        *,
        names: Iterable[object] | None = None,
        column_names: Iterable[object] | None = None,
        errors: ArrayLike | None = None,
        column_errors: ArrayLike | None = None,
        covariances: ArrayLike | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        self.values = checked_array("values", values)
        rows, columns = shape = self.values.shape
        self.is_symmetric = column_values is None
        if self.is_symmetric and rows != columns:
            raise ValueError(f"values has shape {shape}: it must be square, or have column_values")
        if isinstance(values, pd.DataFrame):
            if self.is_symmetric and set(values.index) == set(values.columns):
                if not values.index.equals(values.columns):
                    raise ValueError("the frame's columns must be in the order of its rows")
            elif column_names is None and not self.is_symmetric:
                column_names = values.columns
            names = values.index if names is None else names
        self.names = distinct_names(range(rows) if names is None else names, rows)
        if column_names is None:
            column_names = self.names if rows == columns else range(columns)
        self.column_names = distinct_names(column_names, columns)

        def checked(name: str, array: ArrayLike | None, minimum: float = 0) -> Floats:
            if array is None:
                return np.broadcast_to(0.0, shape)
            return checked_array(name, array, shape, minimum)

        self.errors = checked("errors", errors)
        self.covariances = checked("covariances", covariances, -1e100)
        self.column_values, self.column_errors = self.values.T, self.errors.T
        if not self.is_symmetric:
            self.column_values = checked("column_values", column_values, -1e100)
            self.column_errors = checked("column_errors", column_errors)
        elif column_errors is not None or self.column_names != self.names:
            raise ValueError("column_names and column_errors are for a game with column_values")
        self.settings = dict(settings or {})

    def fixation(
        self, size: int, selection: float | None = None, mutants: int = 1, log: bool = False
    ) -> pd.DataFrame:
        """The chance that mutants of each strategy take over from residents of each.

        Everyone meets everyone else. Chance alone would give ``mutants / size``.

        Parameters
        ----------
        size : int
            The number of individuals.
        selection : float, optional
            The strength β of the Fermi rule: an individual copies another who earns Δ more with
            chance 1 / (1 + exp(−βΔ)). Without it, fitness is payoff, as in ``axl.MoranProcess``.
        mutants : int
            How many mutants there are at the start.
        log : bool
            Whether to give natural logarithms, which stay accurate below 1e-308.

        Returns
        -------
        pandas.DataFrame
            ``[mutant, resident]``.
        """
        rule = self._rule(size, selection)
        mutants = checks.count("mutants", mutants, 1, size - 1)
        odds = fixation.log_odds(fixation.contests(self.values), rule, mutants)
        axes = pd.Index(self.names, name="mutant"), pd.Index(self.names, name="resident")
        return pd.DataFrame((log_expit if log else expit)(odds), *axes)

    def fixation_intervals(
        self, size: int, selection: float | None = None, mutants: int = 1, level: float = 0.95
    ) -> pd.DataFrame:
        """``fixation``, with intervals for the sampling error of the payoffs.

        Parameters
        ----------
        size, selection, mutants
            As for ``fixation``.
        level : float
            The confidence of each interval.

        Returns
        -------
        pandas.DataFrame
            ``fixation``, ``low`` and ``high``, indexed by mutant and resident.
        """
        rule = self._rule(size, selection)
        mutants = checks.count("mutants", mutants, 1, size - 1)
        freedom = (self.settings.get("repetitions") or 1e12) - 1
        quantile = stdtrit(freedom, (1 + checked_level(level)) / 2)
        estimates = self.values, self.errors, self.covariances
        ends = np.reshape(fixation.log_odds_interval(*estimates, rule, mutants, quantile), (3, -1))
        index = pd.MultiIndex.from_product([self.names] * 2, names=["mutant", "resident"])
        return pd.DataFrame(expit(ends.T), index, ["fixation", "low", "high"])

    def stationary(self, size: int, selection: float | None = None) -> pd.Series:
        """The share of time that the population spends with each strategy, when mutation is rare.

        Each mutant is any other strategy with equal chance, and takes over or dies out before the
        next one appears.

        Parameters
        ----------
        size, selection
            As for ``fixation``.

        Returns
        -------
        pandas.Series
            By strategy.
        """
        log_rates = self.fixation(size, selection, log=True).to_numpy().T
        kept, *others = closed_classes(log_rates > -np.inf)
        if others:
            raise ValueError(
                f"a population of {self.names[kept[0]]} can never become one of "
                f"{self.names[others[0][0]]}, nor the reverse, since a mutant that earns 0 never "
                "reproduces; give selection to use the Fermi rule"
            )
        shares = np.zeros(len(self.names))
        shares[kept] = stationary_shares(log_rates[np.ix_(kept, kept)])
        return pd.Series(shares, pd.Index(self.names, name="strategy"), name="share")

    def simulate(
        self,
        size: int,
        selection: float | None = None,
        mutation_rate: float = 0.01,
        *,
        steps: int = 1_000_000,
        runs: int = 10,
        start: Amounts | None = None,
        burn_in: int | None = None,
        seed: int | None = None,
        workers: int | None = None,
        executor: Executor | None = None,
        progress_bar: bool = True,
        checkpoint: PathLike | None = None,
    ) -> PopulationRuns:
        """Simulate the process of ``fixation``, with mutation at any rate.

        Parameters
        ----------
        size, selection
            As for ``fixation``.
        mutation_rate : float
            The chance that a step's newborn, or its imitator, takes another strategy at random.
        steps : int
            The births or chances to imitate in each run.
        runs : int
            The number of independent runs.
        start : list or dict, optional
            How many individuals have each strategy; by default, each draws one at random.
        burn_in : int, optional
            How many steps the mean shares leave out; by default, the first tenth.
        seed : int, optional
            Fixes the result. Without it, one is drawn and recorded.
        workers, executor, progress_bar, checkpoint
            How to run the job. None of these changes the result.

        Returns
        -------
        PopulationRuns
        """
        running = RunOptions(
            workers=workers, executor=executor, progress_bar=progress_bar, checkpoint=checkpoint
        )
        rule = self._rule(size, selection)
        return simulate_runs(self, rule, mutation_rate, steps, runs, start, burn_in, seed, running)

    def replicator(
        self,
        start: Amounts | None = None,
        time: float | ArrayLike = 100,
        mutation_rate: float | ArrayLike = 0,
        column_start: Amounts | None = None,
    ) -> pd.DataFrame:
        """The replicator dynamics, in which a share grows by its payoff's lead over the mean.

        Parameters
        ----------
        start : list or dict, optional
            The shares at time 0, which are scaled to add up to 1; by default, equal.
        time : float or list of float
            The end, which gives 1,001 evenly spaced times, or the times themselves.
        mutation_rate : float or array
            The share of offspring that take another strategy at random, or a matrix of chances,
            ``[parent, offspring]``. Payoff is then fitness, and cannot be negative.
        column_start : list or dict, optional
            The shares in a second population, which plays the columns. An asymmetric game always
            has one, with equal shares by default.

        Returns
        -------
        pandas.DataFrame
            A row for each time and a column for each strategy. With two populations, the columns
            are grouped under "row" and "column".
        """
        sides = {"start": (start, self.names, self.values)}
        if column_start is not None or not self.is_symmetric:
            sides["column_start"] = column_start, self.column_names, self.column_values.T
        starts = [
            np.ones(len(names)) if given is None else checked_amounts(what, given, names)
            for what, (given, names, _) in sides.items()
        ]
        _, labels, payoffs = zip(*sides.values(), strict=True)
        times = checked_times(time)
        paths = replicator_paths(payoffs, starts, times, mutation_rate)
        index = pd.Index(times, name="time")
        frames = [pd.DataFrame(p, index, names) for p, names in zip(paths, labels, strict=True)]
        return pd.concat(frames, axis=1, keys=["row", "column"]) if frames[1:] else frames[0]

    def stability(self) -> pd.DataFrame:
        """Which strategies are Nash equilibria, and which are evolutionarily stable.

        Returns
        -------
        pandas.DataFrame
            For each strategy, whether it is ``nash`` against itself, ``strict`` and
            ``evolutionarily_stable`` against every mixture of the others. Its ``best_rival`` earns
            ``gain`` more against it than it does itself, with standard error ``gain_error``. In an
            asymmetric game there is a row for each Nash pair, with the first three columns.
        """
        if self.is_symmetric:
            return stability.stability_in_one_population(self.values, self.errors, self.names)
        return stability.stability_in_two_populations(
            self.values, self.column_values, self.names, self.column_names
        )

    def symmetrised(self) -> Self:
        """The game of one population, whose members take each seat half of the time.

        Returns
        -------
        PayoffMatrix
        """
        if self.is_symmetric:
            return self
        if self.names != self.column_names:
            raise ValueError("one population needs the same strategies in both seats")
        variances = (
            self.errors**2 + self.column_errors.T**2 + np.diag(2 * np.diag(self.covariances))
        )
        return type(self)(
            (self.values + self.column_values.T) / 2,
            names=self.names,
            errors=np.sqrt(variances.clip(0)) / 2,
            covariances=(self.covariances + self.covariances.T) / 4,
            settings=self.settings,
        )

    def to_frame(self) -> pd.DataFrame:
        """``values`` as a frame, ``[strategy, opponent]``."""
        axes = pd.Index(self.names, name="strategy"), pd.Index(self.column_names, name="opponent")
        return pd.DataFrame(self.values, *axes, copy=True)

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw ``values`` as a heat map, on ``ax`` or a new figure's axes."""
        from axelrod_ewa.plots.evolution import plot_payoffs

        return plot_payoffs(self.to_frame(), ax)

    def plot_fixation(
        self, size: int, selection: float | None = None, mutants: int = 1, ax: Axes | None = None
    ) -> Axes:
        """Draw ``fixation`` as a heat map, red above the neutral chance and blue below it."""
        from axelrod_ewa.plots.evolution import plot_fixation

        return plot_fixation(self.fixation(size, selection, mutants), mutants / size, ax)

    def plot_invasions(
        self, size: int, selection: float | None = None, shown: int = 8, ax: Axes | None = None
    ) -> Axes:
        """Draw who invades whom, among the ``shown`` strategies with most ``stationary`` time."""
        from axelrod_ewa.plots.invasions import plot_invasions

        shares = self.stationary(size, selection).nlargest(checks.count("shown", shown, 1, 50))
        among = np.ix_(*[[self.names.index(name) for name in shares.index]] * 2)
        chances = PayoffMatrix(self.values[among]).fixation(size, selection).to_numpy()
        return plot_invasions(shares, size * chances, ax)

    def plot_replicator(
        self,
        start: Amounts | None = None,
        time: float | ArrayLike = 100,
        mutation_rate: float | ArrayLike = 0,
        column_start: Amounts | None = None,
        ax: Axes | None = None,
    ) -> Axes:
        """Draw ``replicator`` as shares over time. Two populations get lines in one panel."""
        from axelrod_ewa.plots.evolution import plot_shares

        return plot_shares(self.replicator(start, time, mutation_rate, column_start), ax)

    def plot_simplex(
        self,
        strategies: Iterable[str] | None = None,
        mutation_rate: float = 0,
        ax: Axes | None = None,
    ) -> Axes:
        """Draw the replicator dynamics among three ``strategies``, by name, on a triangle."""
        from axelrod_ewa.plots.simplex import plot_simplex

        self._check_one_population()
        chosen = self.names if strategies is None else list(strategies)
        names = [checks.option("strategy", name, self.names) for name in chosen]
        if len(names) != 3 or len(set(names)) != 3:
            raise ValueError(
                f"a simplex shows three strategies, not {len(set(names)):,}; name them"
            )
        payoffs = self.to_frame().loc[names, names].to_numpy()
        return plot_simplex(partial(velocity, payoffs, mutation_rate), names, ax)

    def save(self, path: PathLike) -> None:
        """Write an npz file with the payoffs, their errors and their settings."""
        kept = ["values", "errors", "covariances"]
        kept += [] if self.is_symmetric else ["column_values", "column_errors"]
        content = {
            "names": self.names,
            "column_names": self.column_names,
            "made_with": self.settings,
        }
        save_arrays(path, "payoff-matrix", json_ready(content), {n: getattr(self, n) for n in kept})

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read what ``save`` wrote."""
        content, arrays = load_arrays(path, "payoff-matrix")
        with fields_of(path):
            labels = {name: content[name] for name in ("names", "column_names")}
            return cls(**arrays, **labels, settings=content["made_with"])

    def __repr__(self) -> str:
        sampled = np.count_nonzero(self.errors)
        title = "<PayoffMatrix of {:,} × {:,} strategies".format(*self.values.shape)
        title += f", {sampled:,} payoffs with sampling error>" if sampled else ">"
        return f"{title}\n{self.to_frame()!r}"

    def _rule(self, size: int, selection: float | None) -> UpdateRule:
        self._check_one_population()
        return UpdateRule.checked(self.values, size, selection)

    def _check_one_population(self) -> None:
        if not self.is_symmetric:
            raise ValueError(
                "the game is asymmetric, and this is for one population; use symmetrised() to let "
                "everyone take both seats, or replicator() for two populations"
            )
