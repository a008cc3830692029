"""Axelrod's neural network players."""

import ctypes
from typing import NamedTuple

import axelrod as axl
import numpy as np
from axelrod.strategies import ann
from numpy.typing import NDArray

from axelrod_ewa.agents.agent import Agent, MatchAttributes
from axelrod_ewa.agents.extensions import call_c
from axelrod_ewa.bridge.families.known_code import code_digest, runs

_KNOWN = {"a1b6531b07a1cf07"}
# The inputs, in Axelrod's order. Each is a pair, for C and for D, but the last.
_FIRST, _SECOND, _OWN_LAST, _OWN_EARLIER, _OTHER_LAST, _OTHER_EARLIER = range(0, 12, 2)
_OTHER_TOTAL, _OWN_TOTAL, _TURNS = 12, 14, 16
_INPUTS = 17
# A sum's rounding error, in whichever order it is added, is far below this share of its terms.
_ROUNDING = 1e-12


class Network(NamedTuple):
    hidden: NDArray[np.float64]  # [unit, input]
    output: NDArray[np.float64]  # [unit]
    bias: NDArray[np.float64]  # [unit]


class NetworkAgent(Agent):
    """Cooperates if a network with one hidden layer has a positive output.

    Axelrod's linear algebra library adds in an order of its own. So on the rare turn when rounding
    could decide the move, this asks Axelrod.
    """

    network: Network

    constants = ("network",)

    def setup(self, match: MatchAttributes) -> None:
        self.axelrods_move = ctypes.cast(_axelrods_move, ctypes.c_void_p).value or 0
        # The inputs come first, and the rest is for Axelrod.
        weights = [each.ravel() for each in self.network]
        self.inputs = np.concatenate([np.zeros(_INPUTS), [len(self.network.bias)], *weights])

    def reset(self) -> None:
        for index in range(_INPUTS):
            self.inputs[index] = 0

    def observe(self, own: int, other: int) -> None:
        inputs = self.inputs
        if inputs[_TURNS] < 2:
            inputs[(_SECOND if inputs[_TURNS] else _FIRST) + other] = 1
        for move in range(2):
            inputs[_OWN_EARLIER + move] = inputs[_OWN_LAST + move]
            inputs[_OTHER_EARLIER + move] = inputs[_OTHER_LAST + move]
            inputs[_OWN_LAST + move], inputs[_OTHER_LAST + move] = move == own, move == other
        inputs[_OTHER_TOTAL + other] += 1
        inputs[_OWN_TOTAL + own] += 1
        inputs[_TURNS] += 1

    def act(self) -> float:
        network, inputs = self.network, self.inputs
        hidden, output, bias = network.hidden, network.output, network.bias
        total, total_error, truncates, in_doubt = 0.0, 0.0, False, False
        for unit in range(len(bias)):
            value, size = bias[unit], abs(bias[unit])
            for index in range(_INPUTS):
                term = hidden[unit, index] * inputs[index]
                value, size = value + term, size + abs(term)
            error = _ROUNDING * size
            if unit == 0:
                # Axelrod's rectifier takes its number type from the first unit, where 0 is an int.
                truncates, in_doubt = value < 0, abs(value) < error
            if value > -error:
                value = max(value, 0.0)
                if truncates:
                    in_doubt |= np.floor(value + error) != np.floor(max(value - error, 0.0))
                    value, error = np.floor(value), _ROUNDING * np.floor(value)
                total += value * output[unit]
                total_error += error * abs(output[unit])
        if in_doubt or abs(total) < total_error:
            return call_c(self.axelrods_move, np.int64(inputs.ctypes.data)) - 1
        return 1.0 * (total > 0)

    @property
    def is_stochastic(self) -> bool:
        return False

    @property
    def turn_cost(self) -> float:
        return 3 * len(self.network.bias)


@ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_int64)
def _axelrods_move(address: int) -> float:
    """2 for C and 1 for D, from the address of an agent's ``inputs``."""
    numbers = ctypes.cast(address, ctypes.POINTER(ctypes.c_double))
    inputs, units = np.array(numbers[:_INPUTS], int), int(numbers[_INPUTS])
    weights = numbers[_INPUTS + 1 : _INPUTS + 1 + units * (_INPUTS + 2)]
    hidden, output, bias = map(np.array, ann.split_weights(weights, _INPUTS, units))
    return 2.0 if ann.activate(bias, hidden, output, inputs) > 0 else 1.0


def network_agent(ready: axl.Player) -> NetworkAgent | None:
    is_network = runs(ready, ann.ANN, "strategy", "update_history", "set_seed")
    if not is_network or code_digest([ann.ANN.strategy, ann.split_weights]) not in _KNOWN:
        return None
    network = Network(
        ready.input_to_hidden_layer_weights,
        ready.hidden_to_output_layer_weights,
        ready.bias_weights,
    )
    # Larger weights could overflow the integers that Axelrod truncates to.
    is_usual = all(each.dtype == np.float64 and (abs(each) < 1e6).all() for each in network)
    return NetworkAgent(network) if is_usual and network.hidden.shape[1:] == (_INPUTS,) else None
