"""This package's players, as they enter a tournament."""

import axelrod as axl

from axelrod_ewa.bridge.players.learners import ActionEWALite, EWALite
from axelrod_ewa.bridge.players.trained import EvolutionaryFSM, ReinforcementFSM
from axelrod_ewa.games import NAMED_GAMES, GameLike, as_payoffs
from axelrod_ewa.strategies.learner_names import our_agents

OUR_CLASSES = (EWALite, ActionEWALite, EvolutionaryFSM, ReinforcementFSM)


def our_players(game: GameLike) -> list[axl.Player]:
    """Every learner and, in a named game, the two machines that were trained for it."""
    learners = [EWALite(), ActionEWALite(), *(kind().player() for kind in our_agents().values())]
    if as_payoffs(game).name not in NAMED_GAMES:
        return learners
    # Each has the same short name in every game's table.
    trained = (EvolutionaryFSM, ReinforcementFSM)
    return learners + [kind.pretrained(game, name=kind.name) for kind in trained]
