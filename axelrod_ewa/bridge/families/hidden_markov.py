"""Axelrod's hidden Markov players."""

from typing import NamedTuple

import axelrod as axl
import numpy as np
from axelrod.strategies.hmm import HMMPlayer, SimpleHMM
from numpy.typing import NDArray

from axelrod_ewa.agents.agent import Agent, MatchAttributes
from axelrod_ewa.bridge.axelrod_settings import is_stochastic
from axelrod_ewa.bridge.compilation.identity import is_library_class
from axelrod_ewa.bridge.compilation.sources import is_tested
from axelrod_ewa.bridge.compilation.stored import runs_strategy_of
from axelrod_ewa.runs.mersenne import GENERATOR_LENGTH, next_fraction, seed_generator

_UNCERTAIN = _NO_MOVE = -1


class HiddenChain(NamedTuple):
    certain: NDArray[np.int64]  # [opponent's move, state]: the next state, if it takes no draw
    cumulative: NDArray[np.float64]  # [opponent's move, state, next state]
    cooperation: NDArray[np.float64]  # [state]
    first_state: int
    first_move: int


class HiddenMarkovAgent(Agent):
    """Moves to a random state after each of the opponent's moves, and plays as that state says."""

    chain: HiddenChain

    constants = ("chain",)

    def setup(self, match: MatchAttributes) -> None:
        self.state, self.seen = 0, _NO_MOVE
        self.generator = np.zeros(GENERATOR_LENGTH, np.uint32)

    def reset(self) -> None:
        self.state, self.seen = self.chain.first_state, _NO_MOVE
        seed_generator(self.generator, np.uint32(self._seed))

    def observe(self, own: int, other: int) -> None:
        self.seen = other

    def act(self) -> float:
        chain = self.chain
        if self.seen == _NO_MOVE:
            return 1.0 - chain.first_move
        following = chain.certain[self.seen, self.state]
        if following == _UNCERTAIN:
            draw, following = next_fraction(self.generator), 0
            while chain.cumulative[self.seen, self.state, following] <= draw:
                following += 1
        self.state, chance = following, chain.cooperation[following]
        return 1.0 * (next_fraction(self.generator) < chance) if 0 < chance < 1 else chance

    @property
    def is_stochastic(self) -> bool:
        chain = self.chain
        return _UNCERTAIN in chain.certain or not np.isin(chain.cooperation, (0, 1)).all()


def hidden_markov_agent(ready: axl.Player) -> HiddenMarkovAgent | None:
    if not (
        runs_strategy_of(ready, HMMPlayer)
        and type(ready).set_seed is HMMPlayer.set_seed
        and is_library_class(SimpleHMM)
        and is_tested(HMMPlayer.__module__)
    ):
        return None
    model = ready.hmm
    rows, size = [*model.transitions_C, *model.transitions_D], len(model.emission_probabilities)
    if [len(row) for row in rows] != [size] * 2 * size:
        return None
    certain = np.array([row.index(1) if 1 in row else _UNCERTAIN for row in rows], np.int64)
    cumulative = np.array(rows, np.float64).cumsum(axis=1)
    chain = HiddenChain(
        certain.reshape(2, size),
        (cumulative / cumulative[:, -1:]).reshape(2, size, size),  # as RandomState.choice has it
        np.array(model.emission_probabilities, np.float64),
        int(model.state),
        ready.initial_action.value,
    )
    agent = HiddenMarkovAgent(chain)
    return agent if is_stochastic(ready) or not agent.is_stochastic else None
