"""The set of strategies that an information criterion prefers."""

from functools import cache
from itertools import product

import numpy as np

from axelrod_ewa.lab.estimation.mixture.model import MixtureModel
from axelrod_ewa.lab.estimation.mixture.search import (
    Maximum,
    criteria,
    highest,
    maximise,
    maximum_likelihood,
    rates_from,
)
from axelrod_ewa.lab.estimation.mixture.specification import first_alike

MAX_TO_SELECT_FROM = 100


def select(model: MixtureModel, criterion: str, starts: int | None) -> tuple[MixtureModel, Maximum]:
    """From the strategies in use, drop, add or swap one at a time while the criterion falls.

    Strategies that fit alike come and go together, and those with a fixed parameter stay.
    """
    specification, full = model.specification, maximum_likelihood(model, starts)
    classes = first_alike(zip(*(shares.classes for shares in model.shares), strict=True))
    pinned = {int(classes[k]) for k in range(len(classes)) if specification.is_pinned(k)}
    if pinned and specification.covariates:
        pinned.add(0)  # a fixed coefficient is relative to the reference
    with_fixed_share = {
        classes[k] for k, n in enumerate(specification.names) if n in specification.fixed
    }
    is_full = sum(specification.fixed.get(name, 0) for name in specification.names) > 1 - 1e-9

    @cache
    def fitted(chosen: frozenset[int]) -> tuple[MixtureModel, Maximum]:
        smaller = model.among(np.flatnonzero(np.isin(classes, list(chosen))).tolist())
        rates = rates_from(model, full, smaller)
        if smaller.is_free.sum() <= 1:
            return smaller, maximise(smaller, rates)
        return smaller, highest([maximise(smaller, rates), maximum_likelihood(smaller, 1)])

    def score(chosen: frozenset[int]) -> float:
        if not (is_full or chosen - with_fixed_share):  # none could take the rest of the shares
            return np.inf
        return criteria(*fitted(chosen))[criterion]

    current = frozenset(classes[full.prior.max(axis=0) > 1e-6].tolist()) | pinned
    while True:
        inside, outside = sorted(current - pinned), sorted(set(classes.tolist()) - current)
        drops = [current - {each} for each in inside]
        best = min([current, *drops], key=score)
        if best == current:
            swaps = [rest | {each} for rest, each in product([current, *drops], outside)]
            best = min([current, *swaps], key=lambda chosen: round(score(chosen), 4))
        if best == current:
            smaller, maximum = fitted(current)
            return smaller, highest([maximum, maximum_likelihood(smaller, starts)])
        current = best
