"""The likelihood of subjects' choices under a learning rule, with trembles."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa import checks
from axelrod_ewa.checks import InputError
from axelrod_ewa.games import Payoffs
from axelrod_ewa.lab.estimation.candidates import DEPARTED, Candidates
from axelrod_ewa.lab.estimation.filtering import Clusters, new_lanes, run_filter
from axelrod_ewa.lab.reading.histories import Floats, SubjectHistories, bounds
from axelrod_ewa.learners.ewa.choice import new_odds
from axelrod_ewa.learners.ewa.inferences import Inferences, new_inferences
from axelrod_ewa.learners.ewa.model import Model, build_model
from axelrod_ewa.learners.ewa.recent import (
    Fits,
    RivalStates,
    draw_any_inference,
    forget_fits,
    new_fits,
    rival_states,
)
from axelrod_ewa.learners.ewa.rule import LearningRule
from axelrod_ewa.learners.ewa.units import units_for
from axelrod_ewa.learners.ewa.update import new_learners
from axelrod_ewa.native.kernels import lean_kernel

_NO_STREAMS = np.zeros(0, np.uint64)


class Likelihood:
    """The choices of subjects who share one seat of one game, prepared for one rule.

    Attractions carry over from one supergame to the next, whose start ends the cluster early.
    """

    def __init__(
        self, histories: SubjectHistories, rule: LearningRule, game: Payoffs, seat: int
    ) -> None:
        length, longest = rule.cluster_range
        if length != longest:
            raise InputError("a rule with random cluster lengths cannot be fitted; fix the length")
        restart = histories.period % length == 0
        cluster = restart.cumsum() - 1
        edges, outcomes = bounds(cluster), histories.outcome
        recorded = np.bincount(cluster, outcomes >= 0).astype(np.int64)
        first = bounds(histories.subject[restart])
        teaches = recorded > 0
        teaches[first[1:] - 1] = False
        size = 8.0 * len(teaches) * (len(rule.machines) + len(rule.believed_machines))
        checks.fits_in_memory("the clusters' beliefs", size, "use fewer machines")

        lengths = recorded[teaches] if teaches.any() else np.array([1])
        rule = replace(rule, cluster_length=(int(lengths.min()), int(lengths.max())))
        self.model, self.point = build_model(rule, game, seat), units_for(rule, game, seat).point
        self.inferences = new_inferences(self.model, len(teaches))
        rivals, opens_supergame = rival_states(rule, self.model), histories.period[restart] == 0
        clusters = outcomes.view(np.uint8), edges, recorded * teaches, opens_supergame
        _draw_inferences(self.model, rivals, new_fits(rivals), *clusters, self.inferences)
        mismatches = Candidates(rule.machines).count(histories, cluster, restart)[DEPARTED].copy()
        self.clusters = Clusters(first, np.diff(edges), mismatches, teaches)
        self.updates = np.add.reduceat(teaches.astype(np.int64), first[:-1])  # [subject]
        # The work of one cluster, in steps of merging. An exponential costs about 30.
        self.steps_a_lane = len(rule.machines) * (len(rule.machines) + 30)
        self.work = (self.updates + 1) * self.steps_a_lane  # for each subject and lane
        self._longest = int(self.clusters.choices.max())

    def by_subject(
        self,
        subjects: NDArray[np.int64],
        parameters: Mapping[str, float],
        lanes: int,
        streams: NDArray[np.uint64] = _NO_STREAMS,
    ) -> Floats:
        """Log-likelihoods with this tremble, and any of the rule's numbers replaced.

        Without ``streams`` the filter merges, and ``lanes`` is a power of the number of machines.
        """
        settings: dict[str, Any] = {name: float(value) for name, value in parameters.items()}
        tremble = settings.pop("tremble")
        if "scaled_sensitivity" in settings:
            settings["sensitivity"] = settings.pop("scaled_sensitivity") / self.point
        model = self.model._replace(settings=self.model.settings._replace(**settings))
        learners, totals = new_learners(model, lanes), np.zeros(len(subjects))
        space = new_odds(learners), new_lanes(learners, tremble, self._longest)
        run_filter(
            model,
            self.clusters,
            self.inferences,
            subjects,
            streams,
            tremble,
            learners,
            *space,
            totals,
        )
        return totals


@lean_kernel
def _draw_inferences(
    model: Model,
    rivals: RivalStates,
    fits: Fits,
    outcomes: NDArray[np.uint8],
    edges: NDArray[np.int64],
    lengths: NDArray[np.int64],
    opens_supergame: NDArray[np.bool_],
    inferences: Inferences,
) -> None:
    for cluster in range(len(lengths)):
        if opens_supergame[cluster]:
            forget_fits(fits)
        if lengths[cluster]:
            own = outcomes[edges[cluster] :][: lengths[cluster]]
            draw_any_inference(model, rivals, fits, own, inferences, cluster)
