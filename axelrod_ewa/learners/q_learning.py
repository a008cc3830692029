"""Q-learning on the last few outcomes."""

import itertools
from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from axelrod_ewa import checks
from axelrod_ewa.agents.agent import Agent, MatchAttributes
from axelrod_ewa.games import OUTCOMES

MAX_MEMORY = 3


class QLearning(Agent):
    """Watkins's Q-learning, which learns the worth of each move by trial and error.

    It learns the discounted value of each move after each of the last few outcomes, from the
    payoffs of its match's own game. All values start at the most that the game can give, so it
    tries each move until that disappoints it. Its choice is ε-greedy: it makes the move that it
    values most, but with a small and falling chance it moves at random. Its play does not depend on
    the payoffs' units.

    Parameters
    ----------
    memory : int, default 1
        How many outcomes make up a state, from 1 to 3.
    learning_rate : float, default 0.5
        The share of the way that a value moves towards each new estimate.
    discount : float, default 0.9
        The weight of the next turn's value, from 0 to just under 1.
    exploration : float, default 0.2
        ε on the first turn: the chance of moving at random rather than making the best move.
    exploration_decay : float, default 0.99
        What ε is multiplied by after each turn.

    See Also
    --------
    QLearner : This rule as an Axelrod player.

    Examples
    --------
    It learns to exploit an opponent who always cooperates, which pays 5 per turn.

    >>> import axelrod_ewa as ewa
    >>> rule = ewa.QLearning()
    >>> run = ewa.simulate("axelrod", rule, "All-C", pairs=20, seed=1, progress_bar=False)
    >>> float(run.final_payoffs(200)[:, 0].mean().round(1))
    5.0
    """

    memory: int = 1
    learning_rate: float = 0.5
    discount: float = 0.9
    exploration: float = 0.2
    exploration_decay: float = 0.99

    name = "Q-learner"
    player_name = "QLearner"
    estimated: ClassVar = {
        "learning_rate": (0, 1),
        "discount": (0, 0.999),
        "exploration": (0, 1),
        "exploration_decay": (0, 1),
    }

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.count("memory", self.memory, 1, MAX_MEMORY)
        checks.number("discount", self.discount, 0, 0.999999)
        for name in ("learning_rate", "exploration", "exploration_decay"):
            checks.probability(name, getattr(self, name))

    def setup(self, match: MatchAttributes) -> None:
        # Measured down from the best payoff, values start at 0, and ties are exact.
        self.best_payoff = float(match.payoffs.max())
        self.rewards = match.payoffs - self.best_payoff
        # A state is 1 followed by its outcomes in base 4, so the opening turns have their own.
        self.state, self.first_full_state = 1, 4**self.memory
        self.values = np.zeros((2 * self.first_full_state, 2))

    def reset(self) -> None:
        self.state = 1

    def act(self) -> float:
        lead = self.values[self.state, 0] - self.values[self.state, 1]
        greedy = 0.5 if lead == 0 else 1.0 if lead > 0 else 0.0
        return greedy + self.exploration * (0.5 - greedy)

    def observe(self, own: int, other: int) -> None:
        values, following = self.values, 4 * self.state + 2 * own + other
        if following >= self.first_full_state:
            following = self.first_full_state | following & (self.first_full_state - 1)
        ahead = max(values[following, 0], values[following, 1])
        estimate = self.rewards[own, other] + self.discount * ahead
        values[self.state, own] += self.learning_rate * (estimate - values[self.state, own])
        self.state = following
        # No draw could tell a smaller ε from 0, and subnormal numbers are slow.
        self.exploration *= self.exploration_decay if self.exploration > 1e-17 else 0.0

    def learnt(self) -> Mapping[str, Mapping[str, float]]:
        labels = [" ".join(each) for each in itertools.product(OUTCOMES, repeat=self.memory)]
        values = self.values[self.first_full_state :] + self.best_payoff / (1 - self.discount)
        return {
            f"value_of_{move}": dict(zip(labels, column, strict=True))
            for move, column in zip("CD", values.T, strict=True)
        }
