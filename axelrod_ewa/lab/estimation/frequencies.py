"""The strategy frequency estimation method of Dal Bó and Fréchette (2011), and its extensions."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, overload

import numpy as np
import pandas as pd

from axelrod_ewa import checks
from axelrod_ewa.checks import InputError
from axelrod_ewa.lab.estimation.mixture import selection
from axelrod_ewa.lab.estimation.mixture.by_group import FrequenciesByGroup
from axelrod_ewa.lab.estimation.mixture.covariates import Covariates, check_identified
from axelrod_ewa.lab.estimation.mixture.model import MixtureModel
from axelrod_ewa.lab.estimation.mixture.reporting import check_possible
from axelrod_ewa.lab.estimation.mixture.results import StrategyFrequencies, estimates_by_label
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
    plays: pd.DataFrame,
    strategies: Strategies | None = ...,
    *,
    own_action: Literal["observed", "prescribed"] = ...,
    by: None = ...,
    pooled: str | Iterable[str] | None = ...,
    covariates: str | Iterable[str] | None = ...,
    trembles: Literal["common", "strategy"] = ...,
    fixed: Mapping[str, float] | None = ...,
    select: Literal["aic", "bic", "icl"] | None = ...,
    starts: int | None = ...,
) -> StrategyFrequencies: ...
@overload
def strategy_frequencies(
    plays: pd.DataFrame,
    strategies: Strategies | None = ...,
    *,
    own_action: Literal["observed", "prescribed"] = ...,
    by: str,
    pooled: str | Iterable[str] | None = ...,
    covariates: str | Iterable[str] | None = ...,
    trembles: Literal["common", "strategy"] = ...,
    fixed: Mapping[str, float] | None = ...,
    select: Literal["aic", "bic", "icl"] | None = ...,
    starts: int | None = ...,
) -> FrequenciesByGroup: ...
def strategy_frequencies(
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
    """Estimate what share of the subjects follows each strategy, by maximum likelihood.

    This is the method of Dal Bó and Fréchette (2011). Each subject keeps one strategy, restarts it
    in each supergame, and departs from it in each period with a chance, the tremble, of at most ½.

    Parameters
    ----------
    plays : pandas.DataFrame
        The subjects' choices, from ``read_plays``.
    strategies : list or dict, optional
        Names, machines, ``MixedStrategy`` objects or other fixed strategies, or a dict of them by
        your own names. By default they are the 20 of the literature, such as ``"ALLD"``, ``"TFT"``
        and ``"GRIM"``. Semi-Grim, ``"SGRIM"``, can be named too.
    own_action : {"observed", "prescribed"}, default "observed"
        Whether a strategy reads the subject's own last move, or the one that it called for.
    by : str, optional
        A column, such as ``"treatment"``, whose every value gets its own estimate.
    pooled : list of {"shares", "tremble", "chances"}, optional
        With ``by``, the parameters that all groups have in common.
    covariates : list of str, optional
        Columns on which a subject's chance of each strategy depends, by a multinomial logit whose
        reference is the first strategy.
    trembles : {"common", "strategy"}, default "common"
        Whether there is one tremble for all strategies, or one for each.
    fixed : dict, optional
        Values that are not estimated, by name, such as ``{"ALLD": 0.5, "tremble": 0.05}``.
    select : {"aic", "bic", "icl"}, optional
        An information criterion. Only the strategies that it prefers are kept.
    starts : int, optional
        From how many points to search. By default it is 3 for one tremble, 10 with covariates, and
        otherwise 10 for each tremble and chance, up to 100.

    Returns
    -------
    StrategyFrequencies or FrequenciesByGroup
        The estimate or, with ``by``, a dict of each group's.

    Examples
    --------
    Here one subject of each pair plays Tit-for-Tat, and the other always defects.

    >>> import axelrod_ewa as ewa
    >>> design = {"pairs": 4, "supergames": [5, 5], "partners": "fixed", "seed": 1}
    >>> plays = ewa.simulate("prisoners-dilemma", "TFT", "ALLD", **design).to_plays()
    >>> ewa.strategy_frequencies(plays, ["ALLC", "ALLD", "TFT"]).shares.round(3).to_dict()
    {'ALLC': 0.0, 'ALLD': 0.5, 'TFT': 0.5}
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
    mixtures = []
    for model in models:
        if criterion:
            mixtures.append(selection.select(model, criterion, starts))
        else:
            mixtures.append((model, maximum_likelihood(model, starts)))
        check_possible(*mixtures[-1])
    settings = {
        "strategies": list(specification.names),
        "own_action": "prescribed" if specification.prescribed else "observed",
        "by": by,
        "pooled": list(specification.pooled),
        "covariates": list(columns.levels),
        "trembles": "strategy" if specification.trembles_by_strategy else "common",
        "fixed": dict(specification.fixed),
        "select": criterion,
        "starts": starts,
    }
    estimates = estimates_by_label(mixtures, columns, settings)
    return estimates[None] if by is None else FrequenciesByGroup(estimates)


def _checked_pooled(pooled: Sequence[str], by: str | None) -> list[str]:
    if pooled and by is None:
        raise InputError("pooled is for an estimate by groups; give by, such as by='treatment'")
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
