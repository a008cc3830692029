"""What ``strategy_frequencies`` returns."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
import pandas as pd

from axelrod_ewa.lab.estimation.mixture import reporting, resampling
from axelrod_ewa.lab.estimation.mixture.covariates import Covariates
from axelrod_ewa.lab.estimation.mixture.logit import LogitShares
from axelrod_ewa.lab.estimation.mixture.model import MixtureModel
from axelrod_ewa.lab.estimation.mixture.search import Maximum, criteria
from axelrod_ewa.lab.estimation.mixture.simulation import MixtureSimulator, as_plays
from axelrod_ewa.lab.reading.histories import as_histories
from axelrod_ewa.runs.chunks import RunOptions, part_of
from axelrod_ewa.runs.streams import resolve_seed

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class StrategyFrequencies:
    """The share of subjects who follow each strategy, and their chance of departing from it.

    Attributes
    ----------
    shares : pandas.Series
        With covariates, these are means over the subjects.
    tremble : float
        With trembles by strategy, this is their mean over the choices.
    parameters : pandas.Series
        Every share, tremble, chance and coefficient, by the name that ``fixed`` takes. One that
        belongs to a strategy that nobody follows is NaN.
    coefficients, coefficient_errors : pandas.DataFrame or None
        By strategy and covariate, with the first strategy as the reference.
    prior, posterior : pandas.DataFrame
        Each subject's chance of each strategy, before and after its choices are seen.
    indistinguishable : list of lists of str
        Sets of strategies that fit every subject alike. Each set's share is split evenly.
    log_likelihood, free_parameters, aic, bic, icl, subjects, choices
        The measures of fit, and what they count.
    """

    def __init__(
        self, model: MixtureModel, maximum: Maximum, group: int, covariates: Covariates
    ) -> None:
        self._model, self._maximum, self._group, self._covariates = (
            model,
            maximum,
            group,
            covariates,
        )
        specification, histories = model.specification, model.groups[group].histories
        own, population = range(group, group + 1), model.population_of(group)
        names, shares = pd.Index(specification.names, name="strategy"), model.shares[population]
        values = reporting.parameter_values(model, maximum)[group]
        self.parameters = pd.Series(values, reporting.parameter_names(model), name="estimate")
        self.shares = pd.Series(values[: len(names)], names, name="share")
        self.tremble = reporting.mean_tremble(model, maximum, group)
        subjects = histories.subjects.set_index(list(histories.subjects)).index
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
        """The tremble as the literature reports it: 1 / ln((1 - tremble) / tremble)."""
        with np.errstate(divide="ignore"):
            return float(1 / np.log(1 / np.float64(self.tremble) - 1))

    def bootstrap(
        self, resamples: int = 1000, seed: int | None = None, **running: Unpack[RunOptions]
    ) -> pd.DataFrame:
        """Estimate the mixture again on subjects drawn with replacement.

        Parameters
        ----------
        resamples : int
        seed : int, optional
        workers, executor, progress_bar, checkpoint
            How to run the job.

        Returns
        -------
        pandas.DataFrame
            Each parameter's ``estimate``, standard ``error``, and 95% ``low`` and ``high``.
        """
        return resampling.bootstrap(self._model, self._maximum, resamples, seed, running)[
            self._group
        ]

    def test_fit(
        self, resamples: int = 1000, seed: int | None = None, **running: Unpack[RunOptions]
    ) -> pd.DataFrame:
        """Test whether subjects depart from their strategies at the same rates after any outcome.

        Parameters
        ----------
        resamples : int
            How many experiments to simulate from the estimate, and to estimate again.
        seed : int, optional
        workers, executor, progress_bar, checkpoint
            How to run the job.

        Returns
        -------
        pandas.DataFrame
            For the whole model and each strategy: Pearson's ``chi_square``, its ``expected`` value
            if the model is true, and the ``p_value``.
        """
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

        Returns
        -------
        pandas.DataFrame
            Plays, as ``read_plays`` gives them.
        """
        return self._simulated(like, np.random.default_rng(resolve_seed(seed)))

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the shares as bars."""
        from axelrod_ewa.plots.human_play import plot_strategy_shares

        return plot_strategy_shares(self.shares.to_frame("estimate"), ax)

    def __repr__(self) -> str:
        fit = f"log-likelihood {self.log_likelihood:.3f}, BIC {self.bic:.3f}"
        return f"{self.parameters.round(4).to_string()}\n{self.subjects:,} subjects, {fit}"

    def _simulated(self, like: pd.DataFrame | None, random: np.random.Generator) -> pd.DataFrame:
        model, maximum, population = (
            self._model,
            self._maximum,
            self._model.population_of(self._group),
        )
        histories = model.groups[self._group].histories if like is None else as_histories(like)
        covariates, shares = self._covariates.values(histories), model.shares[population]
        prior = np.tile(self.shares.to_numpy(), (len(covariates), 1))
        if isinstance(shares, LogitShares):
            prior = shares.prior(covariates, maximum.points[population])
        rates = maximum.rates[model.rate_of[self._group]]
        return as_plays(MixtureSimulator(histories).play(model.specification, prior, rates, random))


class FrequenciesByGroup(dict[Any, StrategyFrequencies]):
    """A dict of each group's estimate, which also measures and resamples all of them together.

    Attributes
    ----------
    log_likelihood, free_parameters, aic, bic, icl
        Of all the subjects. A pooled parameter counts once.
    """

    def __init__(self, estimates: Mapping[Any, StrategyFrequencies], by: str) -> None:
        super().__init__(estimates)
        self._by = by
        self._fitted = list({id(e._model): (e._model, e._maximum) for e in self.values()}.values())
        self.log_likelihood = sum(each.log_likelihood for each in self.values())
        self.free_parameters = sum(model.free_parameters for model, _ in self._fitted)
        subjects = sum(each.subjects for each in self.values())
        self.aic = 2 * self.free_parameters - 2 * self.log_likelihood
        self.bic = float(np.log(subjects)) * self.free_parameters - 2 * self.log_likelihood
        self.icl = self.bic + sum(each.icl - each.bic for each in self.values())

    def bootstrap(
        self, resamples: int = 1000, seed: int | None = None, **running: Unpack[RunOptions]
    ) -> pd.DataFrame:
        """Every group's ``bootstrap`` in one table. Subjects are drawn within their groups."""
        return self._gathered(resampling.bootstrap, resamples, resolve_seed(seed), running)

    def test_fit(
        self, resamples: int = 1000, seed: int | None = None, **running: Unpack[RunOptions]
    ) -> pd.DataFrame:
        """Every group's ``test_fit`` in one table."""
        return self._gathered(resampling.goodness_of_fit, resamples, resolve_seed(seed), running)

    def simulate(self, seed: int | None = None) -> pd.DataFrame:
        """The whole experiment, as each group's ``simulate`` plays its own part."""
        random = np.random.default_rng(resolve_seed(seed))
        return pd.concat(
            [each._simulated(None, random) for each in self.values()], ignore_index=True
        )

    def _gathered(
        self, job: Callable[..., list[pd.DataFrame]], resamples: int, seed: int, running: RunOptions
    ) -> pd.DataFrame:
        tables = [
            table
            for number, fitted in enumerate(self._fitted)
            for table in job(*fitted, resamples, seed, part_of(running, str(number)))
        ]
        return pd.concat(tables, keys=list(self), names=[self._by])
