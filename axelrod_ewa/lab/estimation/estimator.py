"""Rules' estimates, intervals and held-out log-likelihoods, as two jobs of separate searches."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.lab.estimation import peaks, rough_peaks
from axelrod_ewa.lab.estimation.peaks import ByUnit
from axelrod_ewa.lab.estimation.surfaces import Surface
from axelrod_ewa.lab.reading.histories import Floats
from axelrod_ewa.runs.chunks import RunOptions, part_of, run_chunks
from axelrod_ewa.runs.files import Arrays

Search = Callable[[], Arrays]


class Estimate(NamedTuple):
    parameters: dict[str, tuple[float, float, float]]  # the estimate, low and high
    log_likelihood: float
    held_out: Floats  # [unit]
    exact: bool
    approximation: float


def estimate(
    surfaces: Mapping[str, Surface],
    fold_of: NDArray[np.int64],
    settings: Mapping[str, Any],
    running: RunOptions,
) -> dict[str, Estimate]:
    """First every rule's peak; then, from there, the ends of its intervals and its folds."""

    def run(label: str, part: str, searches: Mapping[str, list[Search]]) -> dict[str, list[Arrays]]:
        every = [search for some in searches.values() for search in some]
        results = list(run_chunks(_run, every, label, settings, **part_of(running, part)))
        return {name: [results.pop(0) for _ in some] for name, some in searches.items()}

    starts: dict[str, list[Search]] = {
        name: [partial(_peak, surface, number) for number in range(surface.searches)]
        for name, surface in surfaces.items()
    }
    tops = {
        name: max(found, key=lambda peak: float(peak["height"]))
        for name, found in run("Fitting", "peaks", starts).items()
    }
    later: dict[str, list[Search]] = {
        name: [
            *(partial(_interval, surface, tops[name], at) for at in range(len(surface.free))),
            *(partial(_held_out, surface, tops[name], fold_of == f) for f in np.unique(fold_of)),
        ]
        for name, surface in surfaces.items()
    }
    found = run("Intervals and folds", "intervals", later)
    return {name: _gathered(surfaces[name], tops[name], found[name]) for name in surfaces}


def _gathered(surface: Surface, peak: Arrays, found: list[Arrays]) -> Estimate:
    parameters = {
        name: parameter.reported(peak["point"][at], *found[at]["ends"])
        for at, (name, parameter) in enumerate(surface.free.items())
    }
    searched, held_out = np.sum([fold["scores"] for fold in found[len(parameters) :]], axis=0)
    gap = float((held_out - searched).sum())
    return Estimate(parameters, float(peak["height"]), held_out, surface.exact, gap)


def _run(search: Search) -> Arrays:
    return search()


def _everyone(surface: Surface) -> ByUnit:
    return partial(surface.by_unit, np.ones(surface.units, bool))


def _peak(surface: Surface, number: int) -> Arrays:
    everyone = _everyone(surface)
    point = surface.search(everyone, number)
    scale, is_smooth = surface.survey(everyone, point)
    found = {"point": point, "height": everyone(point).sum(), "scale": scale, "smooth": is_smooth}
    return {name: np.asarray(value) for name, value in found.items()}


def _interval(surface: Surface, peak: Arrays, parameter: int) -> Arrays:
    around = _everyone(surface), peak["point"], peak["scale"], surface.box, parameter
    rough = partial(rough_peaks.climb, random=np.random.default_rng([surface.seed, parameter]))
    how = () if peak["smooth"] else (rough, 0.2)
    return {"ends": np.array([peaks.interval_end(*around, side, *how) for side in (0, 1)])}


def _held_out(surface: Surface, peak: Arrays, unseen: NDArray[np.bool_]) -> Arrays:
    """The unseen units' scores: as the search would give them, and from many particles."""
    seen = partial(surface.by_unit, ~unseen)
    if peak["smooth"]:
        trained = peaks.climb(seen, peak["point"], peak["scale"], surface.box)
    else:  # a climb could stay on a spike that the unseen units had helped to pick
        trained = surface.search(seen, 0)
    scores = np.zeros((2, surface.units))
    scores[:, unseen] = surface.by_unit(unseen, trained)
    if not surface.exact:
        scores[1, unseen] = surface.by_unit(unseen, trained, sampled=True)
    return {"scores": scores}
