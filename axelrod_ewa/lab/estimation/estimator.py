"""Rules' estimates, intervals and held-out log-likelihoods, as two jobs of separate searches."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.lab.estimation import derivative_free, gradient_search
from axelrod_ewa.lab.estimation.gradient_search import ByUnit
from axelrod_ewa.lab.estimation.objectives import Objective
from axelrod_ewa.lab.reading.histories import Floats
from axelrod_ewa.runs.chunks import RunOptions, part_of, run_chunks
from axelrod_ewa.runs.files import Arrays

Search = Callable[[], Arrays]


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

    def run(label: str, part: str, searches: Mapping[str, list[Search]]) -> dict[str, list[Arrays]]:
        every = [search for some in searches.values() for search in some]
        results = list(run_chunks(_run, every, label, settings, **part_of(running, part)))
        return {name: [results.pop(0) for _ in some] for name, some in searches.items()}

    starts: dict[str, list[Search]] = {
        name: [partial(_maximum, objective, number) for number in range(objective.searches)]
        for name, objective in objectives.items()
    }
    maxima = {
        name: max(found, key=lambda maximum: float(maximum["height"]))
        for name, found in run("Fitting", "peaks", starts).items()
    }
    later: dict[str, list[Search]] = {
        name: [
            *(partial(_interval, objective, maxima[name], at) for at in range(len(objective.free))),
            *(
                partial(_held_out, objective, maxima[name], fold_of == f)
                for f in np.unique(fold_of)
            ),
        ]
        for name, objective in objectives.items()
    }
    found = run("Intervals and folds", "intervals", later)
    return {name: _gathered(objectives[name], maxima[name], found[name]) for name in objectives}


def _gathered(objective: Objective, maximum: Arrays, found: list[Arrays]) -> RuleEstimate:
    parameters = {
        name: parameter.reported(maximum["point"][at], *found[at]["ends"])
        for at, (name, parameter) in enumerate(objective.free.items())
    }
    searched, held_out = np.sum([fold["scores"] for fold in found[len(parameters) :]], axis=0)
    gap = float((held_out - searched).sum())
    return RuleEstimate(parameters, float(maximum["height"]), held_out, objective.exact, gap)


def _run(search: Search) -> Arrays:
    return search()


def _everyone(objective: Objective) -> ByUnit:
    return partial(objective.by_unit, np.ones(objective.units, bool))


def _maximum(objective: Objective, number: int) -> Arrays:
    everyone = _everyone(objective)
    point = objective.search(everyone, number)
    scale, is_smooth = objective.scale_and_smoothness(everyone, point)
    found = {"point": point, "height": everyone(point).sum(), "scale": scale, "smooth": is_smooth}
    return {name: np.asarray(value) for name, value in found.items()}


def _interval(objective: Objective, maximum: Arrays, parameter: int) -> Arrays:
    around = _everyone(objective), maximum["point"], maximum["scale"], objective.box, parameter
    rough = partial(
        derivative_free.maximise, random=np.random.default_rng([objective.seed, parameter])
    )
    how = () if maximum["smooth"] else (rough, 0.2)
    return {
        "ends": np.array([gradient_search.interval_end(*around, side, *how) for side in (0, 1)])
    }


def _held_out(objective: Objective, maximum: Arrays, unseen: NDArray[np.bool_]) -> Arrays:
    """The unseen units' scores: as the search would give them, and from many particles."""
    seen = partial(objective.by_unit, ~unseen)
    if maximum["smooth"]:
        trained = gradient_search.maximise(seen, maximum["point"], maximum["scale"], objective.box)
    else:  # a local search could stay on a spike that the unseen units had helped to pick
        trained = objective.search(seen, 0)
    scores = np.zeros((2, objective.units))
    scores[:, unseen] = objective.by_unit(unseen, trained)
    if not objective.exact:
        scores[1, unseen] = objective.by_unit(unseen, trained, sampled=True)
    return {"scores": scores}
