"""From one of Axelrod's players to the agent that runs its program."""

from functools import partial

import axelrod as axl
import numpy as np

from axelrod_ewa.agents.agent import MatchAttributes
from axelrod_ewa.agents.seated import SeatedAgent
from axelrod_ewa.agents.steps import NEW_MATCH, advance, seed_agent
from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings
from axelrod_ewa.bridge.compilation.cache import remembered
from axelrod_ewa.bridge.compilation.compiled import Compiled, NotCompilable
from axelrod_ewa.bridge.compilation.programs.ports import apply_port
from axelrod_ewa.bridge.compilation.programs.program import WHOLE_HISTORY, Program, ProgramAgent
from axelrod_ewa.bridge.compilation.programs.tracing import Tracer
from axelrod_ewa.bridge.compilation.safeguards import (
    Moves,
    check_replay,
    check_reset,
    refusing_on_error,
)
from axelrod_ewa.bridge.compilation.sources import is_tested
from axelrod_ewa.bridge.players.machine_player import ACTIONS

# Up to this many turns, a product of two counts is exact as a float.
MAX_TURNS = 10**7
MAX_KEPT_TURNS = 10**5


def traced_agent(player: axl.Player, ready: axl.Player, settings: AxelrodSettings) -> ProgramAgent:
    """The agent for a player and its ready clone, or else ``NotCompilable``."""
    if not is_tested() or not type(player).__module__.startswith("axelrod."):
        raise NotCompilable("tracing was not tested with its source")
    program = remembered(ready, settings.longest, "program", partial(_trace, player, settings)).form
    depth = program.depth.item()
    kept = settings.longest if depth == WHOLE_HISTORY else depth
    if settings.longest > MAX_TURNS or kept > MAX_KEPT_TURNS:
        raise NotCompilable("the match is too long for its program")
    return ProgramAgent(program, kept)


def _trace(player: axl.Player, settings: AxelrodSettings) -> Compiled[Program]:
    with refusing_on_error(player) as explorers:
        ready = settings.make_ready(player.clone())
        totals = apply_port(ready)
        explorers.append(tracer := Tracer(ready))
        program = tracer.program()
        check_reset(player, settings, tracer.changed - totals)
        seated = SeatedAgent(ProgramAgent(program, 200), MatchAttributes(settings.payoffs))
        check_replay(player, settings, partial(_moves, seated), noisy=True)
    return Compiled(program, None, tracer.reads_match)


def _moves(seated: SeatedAgent, seed: int) -> Moves:
    memory, event = seated.memory.copy(), NEW_MATCH
    seed_agent(memory, np.uint64(seed))
    while (chance := advance(memory, event, True)) >= 0:
        event = yield ACTIONS[chance == 0]
    seated.check(memory)
