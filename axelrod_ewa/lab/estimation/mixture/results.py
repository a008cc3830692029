"""What ``strategy_frequencies`` returns for one group of subjects."""

from __future__ import annotations

from collections.abc import Mapping
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from axelrod_ewa.display import as_html
from axelrod_ewa.lab.estimation.mixture import reporting, resampling
from axelrod_ewa.lab.estimation.mixture.covariates import Covariates
from axelrod_ewa.lab.estimation.mixture.logit import LogitShares
from axelrod_ewa.lab.estimation.mixture.model import MixtureModel
from axelrod_ewa.lab.estimation.mixture.saving import mixtures_from_values, mixtures_to_values
from axelrod_ewa.lab.estimation.mixture.search import Maximum, criteria
from axelrod_ewa.lab.estimation.mixture.simulation import MixtureSimulator, as_plays
from axelrod_ewa.lab.reading.histories import as_histories
from axelrod_ewa.runs.chunks import RunOptions
from axelrod_ewa.runs.encoding import load_values, save_values
from axelrod_ewa.runs.files import PathLike, fields_of
from axelrod_ewa.runs.streams import resolve_seed

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class StrategyFrequencies:
    """The share of subjects who follow each strategy, as ``strategy_frequencies`` estimates it.

    Attributes
    ----------
    shares : pandas.Series
        Each strategy's share of the subjects. With covariates, it is the mean over the subjects.
    tremble : float
        The chance per choice of departing from the strategy. With trembles by strategy, it is
        their mean over the choices.
    parameters : pandas.Series
        Every share, tremble, chance and coefficient, by the name that ``fixed`` takes. A tremble
        or chance is NaN if nobody follows its strategy.
    coefficients, coefficient_errors : pandas.DataFrame or None
        With covariates, the logit's coefficients and their standard errors, by strategy and
        covariate. The first strategy is the reference.
    prior, posterior : pandas.DataFrame
        Each subject's chance of each strategy, before and after its choices are seen.
    indistinguishable : list of lists of str
        Sets of strategies that fit every subject alike. Each set's share is split evenly.
    log_likelihood, aic, bic, icl : float
        The measures of fit. BIC counts subjects, and ICL adds twice the entropy of ``posterior``.
    free_parameters, subjects, choices : int
        How many there are of each.
    settings : dict
        The arguments of ``strategy_frequencies``, with the strategies by name.

    Examples
    --------
    >>> import axelrod_ewa as ewa
    >>> design = {"pairs": 4, "supergames": [5, 5], "partners": "fixed", "seed": 1}
    >>> plays = ewa.simulate("prisoners-dilemma", "TFT", "ALLD", **design).to_plays()
    >>> estimate = ewa.strategy_frequencies(plays, ["ALLD", "TFT"])
    >>> intervals = estimate.bootstrap(20, seed=1)
    >>> intervals.estimate.round(3).to_dict()
    {'ALLD': 0.5, 'TFT': 0.5, 'tremble': 0.0}
    >>> ax = estimate.plot(intervals=intervals)

    Nobody departed from a strategy, so the test finds no fault with the model.

    >>> float(estimate.test_fit(2, seed=1).p_value["whole model"])
    1.0
    >>> estimate.save("shares.npz")
    >>> len(ewa.StrategyFrequencies.load("shares.npz").simulate(seed=1)) == len(plays)
    True
    """

    def __init__(
        self,
        model: MixtureModel,
        maximum: Maximum,
        group: int,
        covariates: Covariates,
        settings: Mapping[str, Any],
    ) -> None:
        self.settings = dict(settings)
        self._model, self._maximum = model, maximum
        self._group, self._covariates = group, covariates
        specification, histories = model.specification, model.groups[group].histories
        own, population = range(group, group + 1), model.population_of(group)
        names, shares = pd.Index(specification.names, name="strategy"), model.shares[population]
        values = reporting.parameter_values(model, maximum)[group]
        self.parameters = pd.Series(values, reporting.parameter_names(model), name="estimate")
        self.shares = pd.Series(values[: len(names)], names, name="share")
        self.tremble = reporting.mean_tremble(model, maximum, group)
        ids = histories.subjects
        subjects = ids.set_index(list(ids)).index
        self.prior, self.posterior = (
            pd.DataFrame(each[model.rows(own)], subjects, names)
            for each in (maximum.prior, maximum.posterior)
        )
        self.indistinguishable = [
            list(alike) for alike in names.groupby(shares.classes).values() if len(alike) > 1
        ]
        self.coefficients = self.coefficient_errors = None
        if isinstance(shares, LogitShares):
            found = shares.coefficients(maximum.points[population])
            self.coefficients, self.coefficient_errors = (
                pd.DataFrame(each, names, list(specification.covariates)).iloc[1:]
                for each in (found, reporting.coefficient_errors(model, maximum, group))
            )
        self.subjects, self.choices = len(subjects), len(histories.action)
        self.log_likelihood, self.free_parameters, self.aic, self.bic, self.icl = criteria(
            model, maximum, own
        )

    @property
    def gamma(self) -> float:
        """The tremble as the literature reports it, which is 1 / ln((1 - tremble) / tremble)."""
        with np.errstate(divide="ignore"):
            return float(1 / np.log(1 / np.float64(self.tremble) - 1))

    def bootstrap(
        self,
        resamples: int = 1000,
        seed: int | None = None,
        *,
        workers: int | None = None,
        executor: Executor | None = None,
        progress_bar: bool = True,
        checkpoint: PathLike | None = None,
    ) -> pd.DataFrame:
        """Find standard errors and intervals by the bootstrap.

        The mixture is estimated again on samples of the subjects, drawn with replacement.

        Parameters
        ----------
        resamples : int, default 1000
            How many samples to draw.
        seed : int, optional
            Fixes the random draws.
        workers, executor, progress_bar, checkpoint : optional
            How to run the job, which never changes its result: the number of threads (by default,
            one for each core), or a ``concurrent.futures.Executor`` in their place; whether to show
            progress; and a folder that keeps finished work, so that the same call resumes.

        Returns
        -------
        pandas.DataFrame
            Each parameter's ``estimate``, its standard ``error``, and the ``low`` and ``high`` ends
            of its 95% percentile interval.
        """
        running = RunOptions(
            workers=workers, executor=executor, progress_bar=progress_bar, checkpoint=checkpoint
        )
        tables = resampling.bootstrap(self._model, self._maximum, resamples, seed, running)
        return tables[self._group]

    def test_fit(
        self,
        resamples: int = 1000,
        seed: int | None = None,
        *,
        workers: int | None = None,
        executor: Executor | None = None,
        progress_bar: bool = True,
        checkpoint: PathLike | None = None,
    ) -> pd.DataFrame:
        """Test whether subjects depart from their strategies at the same rates after any outcome.

        The statistic is Pearson's χ², and its distribution comes from a parametric bootstrap.

        Parameters
        ----------
        resamples : int, default 1000
            How many experiments to simulate from the estimate, and to estimate again.
        seed : int, optional
            Fixes the random draws.
        workers, executor, progress_bar, checkpoint : optional
            How to run the job, which never changes its result: the number of threads (by default,
            one for each core), or a ``concurrent.futures.Executor`` in their place; whether to show
            progress; and a folder that keeps finished work, so that the same call resumes.

        Returns
        -------
        pandas.DataFrame
            For the whole model and each strategy: the ``chi_square``, its ``expected`` value if the
            model is true, and the ``p_value``.
        """
        running = RunOptions(
            workers=workers, executor=executor, progress_bar=progress_bar, checkpoint=checkpoint
        )
        tables = resampling.goodness_of_fit(self._model, self._maximum, resamples, seed, running)
        return tables[self._group]

    def simulate(self, like: pd.DataFrame | None = None, seed: int | None = None) -> pd.DataFrame:
        """Have subjects draw strategies by the estimate, and play each other.

        Parameters
        ----------
        like : pandas.DataFrame, optional
            Plays whose subjects, pairs, supergames, noise and covariates to use; by default, those
            that were estimated from. A partner who is not among them moves as recorded.
        seed : int, optional
            Fixes the strategies drawn and the trembles.

        Returns
        -------
        pandas.DataFrame
            Plays, as ``read_plays`` gives them.
        """
        return self._simulated(like, np.random.default_rng(resolve_seed(seed)))

    def plot(self, ax: Axes | None = None, intervals: pd.DataFrame | None = None) -> Axes:
        """Draw the shares as bars, or the 40 largest if there are more.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            Where to draw; by default, in a new figure.
        intervals : pandas.DataFrame, optional
            The table from ``bootstrap``, whose intervals are drawn as lines.

        Returns
        -------
        matplotlib.axes.Axes
            The axes drawn on.
        """
        from axelrod_ewa.plots.human_play import plot_strategy_shares

        return plot_strategy_shares(self.shares, intervals, ax)

    def save(self, path: PathLike) -> None:
        """Write it to one file, which ``ewa.load`` reads.

        The file holds the plays too, so that a loaded estimate can still resample and simulate.
        Labels that are not numbers or text, such as dates, are saved as text.

        Parameters
        ----------
        path : str or path
            The file, which is in NumPy's npz format.
        """
        values = mixtures_to_values([(self._model, self._maximum)], self._covariates)
        values |= {"settings": self.settings, "group": self._group}
        save_values(path, "strategy-frequencies", values)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read a file that ``save`` wrote.

        Parameters
        ----------
        path : str or path
            The file.

        Returns
        -------
        StrategyFrequencies
            The result as it was saved.
        """
        values = load_values(path, "strategy-frequencies")
        with fields_of(path):
            (fitted,), covariates = mixtures_from_values(values)
            return cls(*fitted, values["group"], covariates, values["settings"])

    def __repr__(self) -> str:
        return f"{self.parameters.round(4).to_string()}\n{self._measures()}"

    def _repr_html_(self) -> str:
        return as_html(f"Strategy frequencies: {self._measures()}", self.parameters.to_frame())

    def _measures(self) -> str:
        fit = f"log-likelihood {self.log_likelihood:.3f}, BIC {self.bic:.3f}"
        return f"{self.subjects:,} subjects, {fit}"

    def _simulated(self, like: pd.DataFrame | None, random: np.random.Generator) -> pd.DataFrame:
        model, population = self._model, self._model.population_of(self._group)
        _, histories, covariates = model.groups[self._group]
        if like is not None:
            histories = as_histories(like)
            covariates = self._covariates.values(histories)
        prior = np.tile(self.shares.to_numpy(), (len(covariates), 1))
        if isinstance(shares := model.shares[population], LogitShares):
            prior = shares.prior(covariates, self._maximum.points[population])
        rates = self._maximum.rates[model.rate_of[self._group]]
        return as_plays(MixtureSimulator(histories).play(model.specification, prior, rates, random))
