"""The Bayesian teacher as an agent."""

import math
from collections.abc import Mapping

import numpy as np

from axelrod_ewa import checks
from axelrod_ewa.agents.agent import Agent, MatchAttributes
from axelrod_ewa.learners.scaled_game import ScaledGame
from axelrod_ewa.learners.teacher.families import FAMILIES, library
from axelrod_ewa.learners.teacher.knowledge import HYPOTHESES, knowledge_of
from axelrod_ewa.learners.teacher.reasoning import COPY, begin, copy_state, decide, learn, new_state
from axelrod_ewa.learners.teacher.tuning import Tuning
from axelrod_ewa.machines.named import PAPER_MACHINES


class BayesianTeaching(Agent):
    """A learner that holds beliefs about its opponent, and plans how best to teach or exploit it.

    It weighs four hypotheses by Bayes's rule: that the opponent is one of some 2,500 fixed
    strategies, has habits that can be counted, is a learner who can be taught, or is a copy of
    itself. It knows only the game, its seat, the noise and, if it is told, the length. Its play
    does not depend on the scale or the zero of either player's payoffs.

    Parameters
    ----------
    discount : float, default 0.986
        The weight of the next turn in its plans, from 0 to 1.
    curiosity : float, default 0.21
        How much it will pay to test a model whose advice it keeps passing over. At 0 it takes the
        move with the best expected value, as if the truth would be revealed for nothing.
    allowance : float, default 10
        How far its total may fall below what maximin play secures, in units of the range of its
        payoffs. While it is further behind, it plays maximin.

    See Also
    --------
    BayesianTeacher : This rule as an Axelrod player.

    Examples
    --------
    >>> import axelrod_ewa as ewa
    >>> teacher = ewa.BayesianTeaching()
    >>> run = ewa.simulate("battle-of-the-sexes", teacher, pairs=5, seed=1, progress_bar=False)
    >>> run.final_payoffs(200).mean(axis=0).round(1).tolist()  # two of them take turns
    [3.0, 3.0]
    """

    discount: float = Tuning().discount
    curiosity: float = Tuning().curiosity
    allowance: float = 10.0

    name = "Bayesian teacher"
    player_name = "BayesianTeacher"
    constants = ("known", "known_to_copy")

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.probability("discount", self.discount)
        checks.number("curiosity", self.curiosity, 0, 1000)
        checks.number("allowance", self.allowance, 0, math.inf)

    def setup(self, match: MatchAttributes) -> None:
        scaled, tuning = ScaledGame.of(match), Tuning(self.discount, self.curiosity)
        # Where most moves are flipped, the way to make one is to intend the other.
        self.inverts, noise = match.noise > 0.5, float(min(match.noise, 1 - match.noise))
        seat, other_seat = (0, 0) if scaled.is_symmetric else (match.seat, 1 - match.seat)
        self.known = knowledge_of(scaled, seat, noise, tuning)
        self.known_to_copy = knowledge_of(scaled.swapped, other_seat, noise, tuning)
        # It foresees a copy by running one. That copy's own copy is the teacher, so two will do.
        self.state, self.state_of_copy = new_state(self.known), new_state(self.known_to_copy)
        # Until their moves differ, a copy in a symmetric game thinks just what the teacher does.
        self.think_alike = scaled.is_symmetric and not match.keeps_learning
        self.length, self.chance, self.chance_of_copy = float(match.length), 0.5, 0.5

    def reset(self) -> None:
        begin(self.known, self.state)
        begin(self.known_to_copy, self.state_of_copy)

    def act(self) -> float:
        self.chance = decide(self.known, self.state, self.length, self.allowance)
        if self.think_alike:
            self.chance_of_copy = self.chance
        elif self.state.belief[COPY]:
            self.chance_of_copy = decide(
                self.known_to_copy, self.state_of_copy, self.length, self.allowance
            )
        return 1 - self.chance if self.inverts else self.chance

    def observe(self, own: int, other: int) -> None:
        if self.think_alike and own != other:
            self.think_alike = False
            copy_state(self.state, self.state_of_copy)
        if self.state.belief[COPY] and not self.think_alike:
            learn(self.known_to_copy, self.state_of_copy, other, own, self.chance)
        learn(self.known, self.state, own, other, self.chance_of_copy)

    def learnt(self) -> Mapping[str, Mapping[str, float]]:
        weight = self.state.tables.weight
        small = weight[: len(PAPER_MACHINES)]
        quantities = {
            "hypothesis": (HYPOTHESES, self.state.belief),
            "family_if_fixed": (FAMILIES, np.bincount(library().family, weight)),
            "machine_if_small": ([str(each.name) for each in PAPER_MACHINES], small / small.sum()),
        }
        return {name: dict(zip(*each, strict=True)) for name, each in quantities.items()}

    @property
    def turn_cost(self) -> float:
        return 2000
