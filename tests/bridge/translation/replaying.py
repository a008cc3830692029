"""A compiled player beside the player itself, a move at a time."""

import importlib.util
import sys

import axelrod as axl
import numpy as np

from axelrod_ewa.agents.steps import NEW_MATCH, advance, seed_agent
from axelrod_ewa.bridge.axelrod_settings import is_stochastic
from axelrod_ewa.translation.agent import cells_start
from axelrod_ewa.translation.running.pure_functions import NUMBER_KINDS

MOVES = axl.Action.C, axl.Action.D


def module_of(source, folder, name="strategies"):
    (path := folder / f"{name}.py").write_text(source)
    spec = importlib.util.spec_from_file_location(name, path)
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def turns_alike(player, seated, settings, seed, cells=None):
    """How many turns the two play before the agent gives up. It must do so where Python raises.

    The numbers in a program's ``cells``, by attribute, must be Python's too, and of the same type.
    """
    live, opponent = settings.make_ready(player.clone()), axl.Player()
    if is_stochastic(player):
        live.set_seed(seed)
    memory, event, tosses = seated.memory.copy(), NEW_MATCH, axl.RandomGenerator(seed)
    seed_agent(memory, np.uint64(seed))
    draws = np.random.default_rng(seed).random((settings.longest, 2)) < [
        0.1,
        (seed % 3 + 0.2) / 2.6,
    ]
    for turn, (slips, reply) in enumerate(draws.tolist()):
        chance = advance(memory, event, True)
        try:
            with np.errstate(all="ignore"):
                move = live.strategy(opponent)
        except Exception as error:
            assert chance < 0, f"only Python raises {error!r} in turn {turn}"
            return settings.longest
        if chance < 0:
            return turn
        assert tosses.random_choice(chance) == move, f"the moves differ in turn {turn}"
        for name, cell in (cells or {}).items():
            word, value = cells_start() + 2 * cell, getattr(live, name, None)
            if type(value) in NUMBER_KINDS:
                held = memory[word].view(np.float64), memory[word + 1]
                assert held == (value, NUMBER_KINDS[type(value)]), f"{name} differs in turn {turn}"
        move = move.flip() if slips else move
        live.update_history(move, MOVES[reply])
        opponent.update_history(MOVES[reply], move)
        event = 2 * move.value + reply
    return settings.longest
