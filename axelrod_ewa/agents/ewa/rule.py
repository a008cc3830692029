"""The settings of the learning rule."""

from __future__ import annotations

import hashlib
import math
import reprlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal

from axelrod_ewa import checks
from axelrod_ewa.agents.agent import brief
from axelrod_ewa.agents.ewa.agent import EWAAgent
from axelrod_ewa.agents.ewa.units import PAPER_ATTRACTION, PAPER_SENSITIVITY, Units
from axelrod_ewa.games import Payoffs
from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.machines.named import PAPER_MACHINES

MAX_CLUSTER_LENGTH = 100_000
MAX_MACHINES = 2**16
_OPTIONS = {
    "choice": ("logit", "proportional"),
    "forgone": ("cluster", "long-run"),
    "unattended": ("decay", "keep"),
    "beliefs": ("cluster", "recent"),
    "payoff_units": ("adapted", "literal"),
}


class MachineSet(tuple[Machine, ...]):
    """Machines already checked. Players rebuild their rule for each match, so this is done once."""

    @classmethod
    def of(cls, name: str, machines: Iterable[Any]) -> MachineSet:
        if isinstance(machines, cls):
            return machines
        if isinstance(machines, str) or not isinstance(machines, Iterable):
            raise TypeError(f"{name} must be a list of machines, not {reprlib.repr(machines)}")
        from axelrod_ewa.strategies.resolution import as_machine

        found = cls(map(as_machine, machines))
        checks.count(f"the number of {name}", len(found), 1, MAX_MACHINES)
        return found

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256("".join(each.fingerprint for each in self).encode()).hexdigest()[:12]

    @cached_property
    def labels(self) -> list[str]:
        """Each machine's name or else its number from 1; with the number, if names repeat."""
        names = [each.name or str(number) for number, each in enumerate(self, 1)]
        if len(set(names)) == len(names):
            return names
        return [f"{name} ({number})" for number, name in enumerate(names, 1)]

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __repr__(self) -> str:
        return f"<{len(self)} machines #{self.fingerprint}>"


_THE_26 = MachineSet(PAPER_MACHINES)
_ACTIONS = MachineSet(PAPER_MACHINES[:2])


class LearningRule(EWAAgent):
    """EWA over machines: equation 1 of Ioannou and Romero (2012).

    The defaults are the paper's, adapted to the scale and zero of the learner's own payoffs.

    machines: what the learner chooses among, as any strategies that are finite machines.
    cluster_length: turns between updates, or ``(shortest, longest)`` to draw each uniformly.
    sensitivity: λ of logit choice in the game's units, from 0 to infinity. None leaves it to
        ``scaled_sensitivity``.
    initial_attractions: one number or one for each machine, in the game's units. None is the
        paper's 1.5, on the paper's scale.
    initial_experience: N(0).
    decay: a fixed φ; None tunes it by surprise.
    attention: a fixed δ; None attends to the machines that would have done at least as well.
    choice: "logit", or "proportional" to attractions above the baseline (footnote 9).
    belief_sensitivity: β in beliefs ∝ exp(−β × mismatches) (footnote 8). Infinity is uniform over
        the consistent machines or, if there are none, those with the fewest mismatches.
    forgone: forgone payoffs as the mean over the "cluster", or in the "long-run".
    unattended: whether attractions that get no reinforcement "decay", as in EWA, or "keep".
    opponent_machines: what it believes the opponent chooses among; by default, ``machines``.
    payoff_units: "adapted" measures payoffs from a baseline, towards which attractions decay, and
        scales the defaults to their span. "literal" is the paper's rule in any game: a baseline
        of 0, and defaults of 5 and 1.5. The two agree in the named games.
    scaled_sensitivity: λ on the paper's scale, which carries over between games of any scale.
        None is the paper's 5.
    beliefs: "cluster" is the paper's, and takes the opponent to restart a machine whenever the
        learner does. "recent" believes in each machine in proportion to the longest final stretch
        of the match that it would have played from any state.
    """

    machines: Sequence[Machine] = _THE_26
    cluster_length: int | tuple[int, int] = 20
    sensitivity: float | None = None
    initial_attractions: float | Sequence[float] | None = None
    initial_experience: float = 1
    decay: float | None = None
    attention: float | None = None
    choice: Literal["logit", "proportional"] = "logit"
    belief_sensitivity: float = math.inf
    forgone: Literal["cluster", "long-run"] = "cluster"
    unattended: Literal["decay", "keep"] = "decay"
    opponent_machines: Sequence[Machine] | None = None
    payoff_units: Literal["adapted", "literal"] = "adapted"
    scaled_sensitivity: float | None = None
    beliefs: Literal["cluster", "recent"] = "cluster"

    name = "EWA-lite"

    def __post_init__(self) -> None:
        clean = vars(self)
        clean["machines"] = MachineSet.of("machines", self.machines)
        if self.opponent_machines is not None:
            clean["opponent_machines"] = MachineSet.of("opponent_machines", self.opponent_machines)
        clean["cluster_length"] = _checked_lengths(self.cluster_length)
        clean["initial_attractions"] = self._checked_attractions()
        clean["initial_experience"] = checks.number(
            "initial_experience", self.initial_experience, 0
        )
        given = [name for name in ("sensitivity", "scaled_sensitivity") if clean[name] is not None]
        if len(given) == 2:
            raise ValueError("give sensitivity or scaled_sensitivity, and set the other to None")
        for name in (*given, "belief_sensitivity"):
            clean[name] = checks.number(name, clean[name], 0, math.inf)
        for name in ("decay", "attention"):
            clean[name] = None if clean[name] is None else checks.probability(name, clean[name])
        for name, options in _OPTIONS.items():
            clean[name] = checks.option(name, clean[name], options)
        if self.beliefs == "recent" and self.belief_sensitivity < math.inf:
            raise ValueError("belief_sensitivity has no part in beliefs='recent'; leave it out")

    @classmethod
    def actions(cls, **settings: Any) -> LearningRule:
        """The paper's benchmark: All-C and All-D, in clusters of one turn."""
        return cls(**{"machines": _ACTIONS, "cluster_length": 1, **settings})

    @classmethod
    def averaged_reinforcement(cls, decay: float = 1, **settings: Any) -> LearningRule:
        """Only the machine that was played is reinforced: δ = 0."""
        return cls(decay=decay, attention=0, **settings)

    @classmethod
    def fictitious_play(cls, decay: float = 1, **settings: Any) -> LearningRule:
        """Weighted fictitious play: every machine gets its forgone payoff, δ = 1."""
        return cls(decay=decay, attention=1, **settings)

    @property
    def own_machines(self) -> MachineSet:
        return MachineSet.of("machines", self.machines)

    @property
    def believed_machines(self) -> MachineSet:
        return MachineSet.of("opponent_machines", self.opponent_machines or self.machines)

    @property
    def cluster_range(self) -> tuple[int, int]:
        """The shortest and the longest cluster."""
        length = self.cluster_length
        return length if isinstance(length, tuple) else (length, length)

    def units(self, game: Payoffs, seat: int) -> Units:
        """The scale and zero by which the learner in this seat measures its payoffs."""
        return Units() if self.payoff_units == "literal" else Units.of(game.by_outcome(seat))

    def in_units(self, units: Units) -> tuple[float, float | Sequence[float]]:
        """The sensitivity and the initial attractions in a game, whether given or by default."""
        sensitivity, attractions = self.sensitivity, self.initial_attractions
        scaled = PAPER_SENSITIVITY if self.scaled_sensitivity is None else self.scaled_sensitivity
        return (
            scaled / units.point if sensitivity is None else sensitivity,
            units.baseline + PAPER_ATTRACTION * units.point if attractions is None else attractions,
        )

    def as_played(self, game: Payoffs, seat: int) -> str:
        """How play in this seat departs from the paper's literal rule. Checkpoints compare it."""
        units = self.units(game, seat)
        sensitivity, attractions = self.in_units(units)
        played = replace(
            self, sensitivity=sensitivity, scaled_sensitivity=None, initial_attractions=attractions
        )
        paper = LearningRule(
            sensitivity=PAPER_SENSITIVITY,
            initial_attractions=PAPER_ATTRACTION,
            payoff_units=self.payoff_units,
        )
        baseline = f" from a baseline of {brief(units.baseline)}" if units.baseline else ""
        return f"LearningRule({played.describe(paper)}){baseline}"

    def _checked_attractions(self) -> float | tuple[float, ...] | None:
        name, given = "initial_attractions", self.initial_attractions
        if given is None:
            return None
        if isinstance(given, str | dict) or not isinstance(given, Iterable):
            return checks.number(name, given)
        attractions = tuple(checks.number(f"each of {name}", each) for each in given)
        if len(attractions) != len(self.machines):
            raise ValueError(
                f"{name} has {len(attractions)} numbers for {len(self.machines)} machines"
            )
        return attractions


def _checked_lengths(length: Any) -> int | tuple[int, int]:
    if not isinstance(length, tuple | list):
        return checks.count("cluster_length", length, 1, MAX_CLUSTER_LENGTH)
    if len(length) != 2:
        raise ValueError("cluster_length must be one number, or a pair (shortest, longest)")
    shortest = checks.count("the shortest cluster_length", length[0], 1, MAX_CLUSTER_LENGTH)
    longest = checks.count("the longest cluster_length", length[1], shortest, MAX_CLUSTER_LENGTH)
    return shortest if shortest == longest else (shortest, longest)
