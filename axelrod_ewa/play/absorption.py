"""Whether a machine falls into a sink against a given opponent, and when."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from axelrod_ewa import checks
from axelrod_ewa.games import GameLike
from axelrod_ewa.machines.notation import listed
from axelrod_ewa.machines.tables import machine_table
from axelrod_ewa.match_settings import MatchSettings
from axelrod_ewa.play.chain import chain_of, walk
from axelrod_ewa.play.elimination import expected_totals
from axelrod_ewa.strategies.resolution import Strategy, as_machine, as_table


class Absorption(NamedTuple):
    chance: float
    mean_turn: float  # Over the matches in which it happens; NaN if there are none.


def absorption(
    machine: Strategy,
    opponent: Strategy,
    turns: float | None = None,
    prob_end: float | None = None,
    noise: float = 0.0,
    states: Iterable[int] | None = None,
    game: GameLike = "axelrod",
) -> Absorption:
    """The exact chance that ``machine`` plays a turn in a sink, and the mean first such turn.

    Turns count from 1, and the match is as ``expected_payoffs`` has it. ``states`` takes the place
    of the sinks: give one of them, say, or a closed group. ``game`` matters only to an Axelrod
    player that reads it.
    """
    settings = MatchSettings.of(game, turns, prob_end, noise)
    machine = as_machine(machine, settings)
    chosen = machine.sinks() if states is None else listed("states", states)
    chosen = [checks.count("each of states", each, 0, machine.n_states - 1) for each in chosen]
    limit, ending = settings.limit, settings.ending
    table, state_of_row = machine_table(machine)
    chance, successor, row = chain_of(table, as_table(opponent, settings), settings.noise)
    inside = np.isin(state_of_row[row], chosen)
    if limit == math.inf:
        stopping = np.where(inside, 1.0, ending)
        reaching = expected_totals(chance, successor, stopping, inside[:, None].astype(float))
        ever, turn_sum = (
            reaching[0, 0],
            expected_totals(chance, successor, stopping, reaching)[0, 0],
        )
    else:
        # What is absorbed stays put, so its visits count the turns left when it arrived.
        chance *= 1 - ending
        chance[inside], successor[inside] = 0.25, np.flatnonzero(inside)[:, None]
        mass, visits = walk(chance, successor, int(limit) - 1, 1.0)
        ever = mass[inside].sum()
        turn_sum = limit * ever - visits[inside].sum()
    return Absorption(min(float(ever), 1.0), float(turn_sum / ever) if ever else math.nan)
