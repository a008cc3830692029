"""What ``strategy_frequencies`` returns for one group of subjects."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from axelrod_ewa.checks import InputError
from axelrod_ewa.lab.estimation.mixture import reporting, resampling, saving
from axelrod_ewa.lab.estimation.mixture.covariates import Covariates
from axelrod_ewa.lab.estimation.mixture.logit import LogitShares, logit_prior
from axelrod_ewa.lab.estimation.mixture.model import MixtureModel
from axelrod_ewa.lab.estimation.mixture.saving import Fitted
from axelrod_ewa.lab.estimation.mixture.search import Maximum, criteria
from axelrod_ewa.lab.estimation.mixture.simulation import MixtureSimulator, as_plays
from axelrod_ewa.lab.estimation.mixture.specification import Specification
from axelrod_ewa.lab.reading.histories import Floats, as_histories
from axelrod_ewa.results.result import Canvas, ResultOfSubjects, Shown
from axelrod_ewa.runs.chunks import RunOptions
from axelrod_ewa.runs.files import PathLike
from axelrod_ewa.runs.folders import resolve_seed

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class NoSubjectsError(InputError, AttributeError):
    """What was asked of an estimate needs the subjects, which its file did not hold."""


class MixtureEstimate(ResultOfSubjects):
    """What the estimate for one group of subjects shares with that for several."""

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

        The mixture is estimated again on samples of the subjects, drawn with replacement within
        their own groups.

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
            of its 95% interval. That is the percentile interval, widened for a share or a rate to
            the exact one that would hold if every subject's strategy were known. Several groups
            are indexed by group first.
        """
        running = RunOptions(
            workers=workers, executor=executor, progress_bar=progress_bar, checkpoint=checkpoint
        )
        return self._resampled(resampling.bootstrap, resamples, seed, running)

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
            model is true, and the ``p_value``. Several groups are indexed by group first.
        """
        running = RunOptions(
            workers=workers, executor=executor, progress_bar=progress_bar, checkpoint=checkpoint
        )
        return self._resampled(resampling.goodness_of_fit, resamples, seed, running)

    def _resampled(
        self, job: resampling.Job, resamples: int, seed: int | None, running: RunOptions
    ) -> pd.DataFrame:
        raise NotImplementedError


@dataclass(eq=False, repr=False)
class StrategyFrequencies(MixtureEstimate):
    """The share of subjects who follow each strategy, as ``strategy_frequencies`` estimates it.

    Once it is saved and loaded, it needs to have been saved ``with_subjects`` for ``prior``,
    ``posterior``, ``bootstrap`` and ``test_fit``, and to simulate without ``like``.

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
    >>> len(ewa.StrategyFrequencies.load("shares.npz").simulate(plays, seed=1)) == len(plays)
    True
    """

    shares: pd.Series
    tremble: float
    parameters: pd.Series
    coefficients: pd.DataFrame | None
    coefficient_errors: pd.DataFrame | None
    indistinguishable: list[list[str]]
    subjects: int
    choices: int
    log_likelihood: float
    free_parameters: int
    aic: float
    bic: float
    icl: float
    settings: dict[str, Any]
    _specification: Specification
    _covariates: Covariates
    _rates: Floats  # [cell]
    # The subjects are only here: the mixture that was fitted, and which of its groups this is.
    _fitted: Fitted | None = None
    _group: int = 0

    @property
    def prior(self) -> pd.DataFrame:
        """Each subject's chance of each strategy, before its choices are seen."""
        return self._by_subject(self._mixture()[1].prior)

    @property
    def posterior(self) -> pd.DataFrame:
        """Each subject's chance of each strategy, after its choices are seen."""
        return self._by_subject(self._mixture()[1].posterior)

    @property
    def gamma(self) -> float:
        """The tremble as the literature reports it, which is 1 / ln((1 - tremble) / tremble)."""
        with np.errstate(divide="ignore"):
            return float(1 / np.log(1 / np.float64(self.tremble) - 1))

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

    def plot(self, ax: Canvas = None, intervals: pd.DataFrame | None = None) -> Axes:
        """Draw the shares as bars, or the 40 largest if there are more.

        Parameters
        ----------
        ax : matplotlib.axes.Axes or matplotlib.figure.Figure, optional
            The axes or the empty figure to draw in; by default, a new figure.
        intervals : pandas.DataFrame, optional
            The table from ``bootstrap``, whose intervals are drawn as lines.

        Returns
        -------
        matplotlib.axes.Axes
            The axes drawn on.
        """
        from axelrod_ewa.plots.human_play import plot_strategy_shares

        return plot_strategy_shares(self.shares, intervals, ax)

    def _contents(self, with_subjects: bool = False) -> dict[str, Any]:
        if with_subjects:
            return whole_values([self]) | {"group": self._group}
        return {"estimate": anonymous_values(self)}

    @classmethod
    def _from_contents(cls, contents: dict[str, Any]) -> StrategyFrequencies:
        if "mixtures" in contents:
            return list(from_whole_values(contents).values())[contents["group"]]
        return from_anonymous_values(contents["estimate"])

    def __repr__(self) -> str:
        return "\n".join([self.parameters.round(4).to_string(), self._measures(), *ties(self)])

    def _shown(self) -> Shown:
        title = "; ".join([f"Strategy frequencies: {self._measures()}", *ties(self)])
        return title, self.parameters.to_frame()

    def _measures(self) -> str:
        fit = f"log-likelihood {self.log_likelihood:.3f}, BIC {self.bic:.3f}"
        return f"{self.subjects:,} subjects, {fit}"

    def _resampled(
        self, job: resampling.Job, resamples: int, seed: int | None, running: RunOptions
    ) -> pd.DataFrame:
        return job(*self._mixture(), resamples, seed, running)[self._group]

    def _mixture(self) -> Fitted:
        if self._fitted is None:
            raise NoSubjectsError(
                "this estimate was saved without its subjects; make it again from the plays, "
                "and to keep them in the file, save it with with_subjects=True"
            )
        return self._fitted

    def _by_subject(self, chances: Floats) -> pd.DataFrame:
        model, group = self._mixture()[0], self._group
        ids, rows = model.groups[group].histories.subjects, model.rows(range(group, group + 1))
        return pd.DataFrame(chances[rows], ids.set_index(list(ids)).index, self.shares.index)

    def _simulated(self, like: pd.DataFrame | None, random: np.random.Generator) -> pd.DataFrame:
        if like is None:
            like = self._mixture()[0].groups[self._group].histories.rows
        histories = as_histories(like)
        covariates = self._covariates.values(histories)
        prior = np.tile(self.shares.to_numpy(), (len(covariates), 1))
        if self.coefficients is not None:
            coefficients = self.coefficients.reindex(self.shares.index, fill_value=0.0)
            prior = logit_prior(covariates, coefficients.to_numpy())
        simulator = MixtureSimulator(histories)
        return as_plays(simulator.play(self._specification, prior, self._rates, random))


def ties(estimate: StrategyFrequencies) -> list[str]:
    """In words, the shares that the data did not decide, and that would pass for estimates."""
    return [
        f"{' and '.join(names)} fit every subject alike and split one share"
        for names in estimate.indistinguishable
        if estimate.shares[names].sum() > 0
    ]


def estimates_by_label(
    mixtures: Sequence[Fitted], covariates: Covariates, settings: Mapping[str, Any]
) -> dict[Any, StrategyFrequencies]:
    return {
        group.label: _estimate(model, maximum, number, covariates, settings)
        for model, maximum in mixtures
        for number, group in enumerate(model.groups)
    }


def mixtures_of(estimates: Iterable[StrategyFrequencies]) -> list[Fitted]:
    """Each one once, since pooled groups share theirs."""
    return list({id(each._mixture()[0]): each._mixture() for each in estimates}.values())


def whole_values(estimates: Sequence[StrategyFrequencies]) -> dict[str, Any]:
    """For a file with the subjects, from which all else follows."""
    return {
        "mixtures": saving.mixtures_to_values(mixtures_of(estimates)),
        "covariate_levels": saving.covariates_to_values(estimates[0]._covariates),
        "settings": estimates[0].settings,
    }


def from_whole_values(values: Mapping[str, Any]) -> dict[Any, StrategyFrequencies]:
    mixtures = [saving.mixture_from_values(each) for each in values["mixtures"]]
    covariates = Covariates(dict(values["covariate_levels"]))
    return estimates_by_label(mixtures, covariates, values["settings"])


def anonymous_values(estimate: StrategyFrequencies) -> dict[str, Any]:
    """For a file with nothing about a single subject."""
    if estimate.subjects == 1:
        raise InputError("an estimate of one subject can be saved only with with_subjects=True")
    return {name: value for name, value in vars(estimate).items() if name[0] != "_"} | {
        "specification": saving.specification_to_values(estimate._specification),
        "covariate_levels": saving.covariates_to_values(estimate._covariates),
        "rates": estimate._rates,
    }


def from_anonymous_values(values: Mapping[str, Any]) -> StrategyFrequencies:
    public = dict(values)
    specification = saving.specification_from_values(public.pop("specification"))
    covariates, rates = Covariates(dict(public.pop("covariate_levels"))), public.pop("rates")
    if specification.names != list(public["shares"].index):
        raise InputError("its strategies are not those of its estimates")
    return StrategyFrequencies(
        **public, _specification=specification, _covariates=covariates, _rates=rates
    )


def _estimate(
    model: MixtureModel,
    maximum: Maximum,
    group: int,
    covariates: Covariates,
    settings: Mapping[str, Any],
) -> StrategyFrequencies:
    specification, population = model.specification, model.population_of(group)
    names, shares = pd.Index(specification.names, name="strategy"), model.shares[population]
    values = reporting.parameter_values(model, maximum)[group]
    coefficients = errors = None
    if isinstance(shares, LogitShares):
        found = shares.coefficients(maximum.points[population])
        coefficients, errors = (
            pd.DataFrame(each, names, list(specification.covariates)).iloc[1:]
            for each in (found, reporting.coefficient_errors(model, maximum, group))
        )
    return StrategyFrequencies(
        shares=pd.Series(values[: len(names)], names, name="share"),
        tremble=reporting.mean_tremble(model, maximum, group),
        parameters=pd.Series(values, specification.parameter_names, name="estimate"),
        coefficients=coefficients,
        coefficient_errors=errors,
        indistinguishable=[
            list(alike) for alike in names.groupby(shares.classes).values() if len(alike) > 1
        ],
        subjects=len(model.groups[group].covariates),
        choices=len(model.groups[group].histories.action),
        **criteria(model, maximum, range(group, group + 1)),
        settings=dict(settings),
        _specification=specification,
        _covariates=covariates,
        _rates=maximum.rates[model.rate_of[group]],
        _fitted=(model, maximum),
        _group=group,
    )
