"""Rules' estimates, intervals and held-out log-likelihoods, as jobs of separate searches."""

import operator
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.lab.estimation import derivative_free, gradient_search
from axelrod_ewa.lab.estimation.objectives import Objective
from axelrod_ewa.lab.reading.histories import Floats
from axelrod_ewa.runs.chunks import RunOptions, part_of, run_chunks
from axelrod_ewa.runs.files import Arrays

Searches = Mapping[str, list[Callable[[], Arrays]]]  # for each rule


class RuleEstimate(NamedTuple):
    parameters: dict[str, tuple[float, float, float]]  # the estimate, low and high
    log_likelihood: float
    held_out: Floats  # [unit]
    exact: bool
    approximation: float


def estimate(
    objectives: Mapping[str, Objective],
    fold_of: NDArray[np.int64],
    settings: Mapping[str, Any],
    running: RunOptions,
) -> dict[str, RuleEstimate]:
    """First every rule's maximum; then, from there, the ends of its intervals and its folds."""

    def run(label: str, options: RunOptions, searches: Searches) -> dict[str, list[Arrays]]:
        every = [search for some in searches.values() for search in some]
        results = list(run_chunks(operator.call, every, label, settings, **options))
        return {name: [results.pop(0) for _ in some] for name, some in searches.items()}

    starts: Searches = {
        name: [partial(_maximum, objective, number) for number in range(objective.searches)]
        for name, objective in objectives.items()
    }
    maxima = {
        name: max(found, key=lambda maximum: float(maximum["height"]))
        for name, found in run("Fitting", part_of(running, "peaks"), starts).items()
    }
    folds = [fold_of == fold for fold in np.unique(fold_of)]
    later: Searches = {
        name: [
            *(partial(_interval, objective, maxima[name], at) for at in range(len(objective.free))),
            *(partial(_trained, objective, maxima[name], unseen) for unseen in folds),
        ]
        for name, objective in objectives.items()
    }
    found = run("Intervals and folds", part_of(running, "intervals"), later)
    scoring: Searches = {
        name: [
            partial(_held_out, objective, trained, unseen)
            for trained, unseen in zip(found[name][-len(folds) :], folds, strict=True)
        ]
        for name, objective in objectives.items()
    }
    # These scores are each subject's own, so no checkpoint keeps them. They are quick to redo.
    scores = run("Scoring", {**running, "checkpoint": None, "executor": None}, scoring)
    return {
        name: _gathered(objective, maxima[name], found[name], scores[name])
        for name, objective in objectives.items()
    }


def _gathered(
    objective: Objective, maximum: Arrays, found: list[Arrays], folds: list[Arrays]
) -> RuleEstimate:
    parameters = {
        name: parameter.reported(maximum["point"][at], *found[at]["ends"])
        for at, (name, parameter) in enumerate(objective.free.items())
    }
    searched, held_out = np.sum([fold["scores"] for fold in folds], axis=0)
    gap = float((held_out - searched).sum())
    return RuleEstimate(parameters, float(maximum["height"]), held_out, objective.exact, gap)


def _maximum(objective: Objective, number: int) -> Arrays:
    point = objective.search(objective.everyone, number)
    scale, is_smooth = objective.scale_and_smoothness(objective.everyone, point)
    height = objective.everyone(point).sum()
    found = {"point": point, "height": height, "scale": scale, "smooth": is_smooth}
    return {name: np.asarray(value) for name, value in found.items()}


def _interval(objective: Objective, maximum: Arrays, parameter: int) -> Arrays:
    around = objective.everyone, maximum["point"], maximum["scale"], objective.box, parameter
    rough = partial(
        derivative_free.maximise, random=np.random.default_rng([objective.seed, parameter])
    )
    how = () if maximum["smooth"] else (rough, 0.2)
    return {
        "ends": np.array([gradient_search.interval_end(*around, side, *how) for side in (0, 1)])
    }


def _trained(objective: Objective, maximum: Arrays, unseen: NDArray[np.bool_]) -> Arrays:
    """The maximum without the unseen units."""
    seen = partial(objective.by_unit, ~unseen)
    if not maximum["smooth"]:  # a local search could stay on a spike that they had helped to pick
        return {"point": objective.search(seen, 0)}
    around = maximum["point"], maximum["scale"], objective.box
    return {"point": gradient_search.maximise(seen, *around)}


def _held_out(objective: Objective, trained: Arrays, unseen: NDArray[np.bool_]) -> Arrays:
    """The unseen units' scores: as the search would give them, and from many particles."""
    scores = np.zeros((2, objective.units))
    scores[:, unseen] = objective.by_unit(unseen, trained["point"])
    if not objective.exact:
        scores[1, unseen] = objective.by_unit(unseen, trained["point"], sampled=True)
    return {"scores": scores}
