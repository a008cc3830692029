"""The strategy frequency estimation method of Dal Bó and Fréchette (2011), and its extensions."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, overload

import numpy as np
import pandas as pd

from axelrod_ewa import checks
from axelrod_ewa.lab.estimation.mixture import selection
from axelrod_ewa.lab.estimation.mixture.covariates import Covariates, check_identified
from axelrod_ewa.lab.estimation.mixture.model import MixtureModel
from axelrod_ewa.lab.estimation.mixture.reporting import check_possible
from axelrod_ewa.lab.estimation.mixture.results import FrequenciesByGroup, StrategyFrequencies
from axelrod_ewa.lab.estimation.mixture.search import CRITERIA, maximum_likelihood
from axelrod_ewa.lab.estimation.mixture.specification import (
    POOLABLE,
    Group,
    Specification,
)
from axelrod_ewa.lab.reading.cells import as_list
from axelrod_ewa.lab.reading.histories import as_histories
from axelrod_ewa.lab.strategies import Strategies, candidate_strategies


@overload
def strategy_frequencies(
    plays: pd.DataFrame, strategies: Strategies | None = None, *, by: None = None, **options: Any
) -> StrategyFrequencies: ...
@overload
def strategy_frequencies(
    plays: pd.DataFrame, strategies: Strategies | None = None, *, by: str, **options: Any
) -> FrequenciesByGroup: ...
def strategy_frequencies(  # type: ignore[misc]
    plays: pd.DataFrame,
    strategies: Strategies | None = None,
    *,
    own_action: Literal["observed", "prescribed"] = "observed",
    by: str | None = None,
    pooled: str | Iterable[str] | None = None,
    covariates: str | Iterable[str] | None = None,
    trembles: Literal["common", "strategy"] = "common",
    fixed: Mapping[str, float] | None = None,
    select: Literal["aic", "bic", "icl"] | None = None,
    starts: int | None = None,
) -> StrategyFrequencies | FrequenciesByGroup:
    """Estimate the mixture in which each subject keeps one strategy, with trembles.

    Parameters
    ----------
    plays : pandas.DataFrame
        From ``read_plays``.
    strategies : list or dict, optional
        Names, machines, ``MixedStrategy`` or other fixed strategies. By default they are the 20 of
        the literature, to which ``"SGRIM"`` can be added.
    own_action : {"observed", "prescribed"}
        Whether a strategy reads the subject's own last move, or the one that it called for.
    by : str, optional
        A column, such as ``"treatment"``, whose every value gets its own estimate.
    pooled : list of {"shares", "tremble", "chances"}, optional
        With ``by``, the parameters that all groups have in common.
    covariates : list of str, optional
        Columns on which a subject's chance of each strategy depends, by a multinomial logit whose
        reference is the first strategy.
    trembles : {"common", "strategy"}
        One tremble for all strategies, or one for each.
    fixed : dict, optional
        Values that are not estimated, by name, such as ``{"ALLD": 0.5, "tremble": 0.05}``.
    select : {"aic", "bic", "icl"}, optional
        Keep only the strategies that this criterion prefers.
    starts : int, optional
        From how many points to search. By default it is 3 for the plain mixture, and otherwise 10
        for each tremble and chance, up to 100.

    Returns
    -------
    StrategyFrequencies or FrequenciesByGroup
        With ``by``, a dict of estimates.

    Examples
    --------
    >>> import axelrod_ewa as ewa
    >>> from axelrod_ewa.lab import SIMULATED_PLAYS
    >>> plays = ewa.read_plays(SIMULATED_PLAYS)
    >>> estimate = ewa.strategy_frequencies(plays, ["ALLD", "TFT", "SGRIM"])
    >>> list(estimate.parameters.index)
    ['ALLD', 'TFT', 'SGRIM', 'tremble', 'SGRIM chance']
    """
    whole = as_histories(plays)
    columns = Covariates.of(plays, as_list(covariates))
    specification = Specification(
        candidate_strategies(strategies),
        checks.option("own_action", own_action, ("observed", "prescribed")) == "prescribed",
        checks.option("trembles", trembles, ("common", "strategy")) == "strategy",
        columns.names,
        _checked_pooled(as_list(pooled), by),
        fixed={},
    ).fixing(fixed)
    criterion = None if select is None else checks.option("criterion", select, CRITERIA)
    if criterion:
        name, most = "the number of strategies to select from", selection.MAX_TO_SELECT_FROM
        checks.count(name, len(specification.names), 1, most)
    starts = None if starts is None else checks.count("starts", starts, 1, 10_000)

    parts = {None: whole}
    if by is not None:
        by = checks.option("column", by, plays)
        rows = plays.groupby(by, observed=True, dropna=False)
        parts = {label: as_histories(part) for label, part in rows}
    groups = [Group(label, part, columns.values(part)) for label, part in parts.items()]
    together = [groups] if specification.pooled else [[group] for group in groups]
    models = [_checked_model(specification, each, len(groups) > 1) for each in together]
    estimates = {}
    for full in models:
        if criterion:
            model, maximum = selection.select(full, criterion, starts)
        else:
            model, maximum = full, maximum_likelihood(full, starts)
        check_possible(model, maximum)
        for number, group in enumerate(model.groups):
            estimates[group.label] = StrategyFrequencies(model, maximum, number, columns)
    return estimates[None] if by is None else FrequenciesByGroup(estimates, by)


def _checked_pooled(pooled: Sequence[str], by: str | None) -> list[str]:
    if pooled and by is None:
        raise ValueError("pooled is for an estimate by groups; give by, such as by='treatment'")
    return sorted({checks.option("parameter to pool", name, POOLABLE) for name in pooled})


def _checked_model(
    specification: Specification, groups: Sequence[Group], are_several: bool
) -> MixtureModel:
    names = specification.covariates
    if "shares" in specification.pooled or not are_several:
        check_identified(names, np.vstack([group.covariates for group in groups]), "")
    else:
        for group in groups:
            check_identified(names, group.covariates, f" in {group.label!r}")
    return MixtureModel(specification, groups)
