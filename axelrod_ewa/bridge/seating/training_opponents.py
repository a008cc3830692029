"""A player that has no table, as the opponent of a machine in training."""

import axelrod as axl

from axelrod_ewa.bridge.in_python.onlooker import OnlookingPlayer
from axelrod_ewa.bridge.seating.pair_seating import PairSeating
from axelrod_ewa.machines.named import named_machine
from axelrod_ewa.strategies.seating import Place
from axelrod_ewa.training.agent_opponent import AgentOpponent
from axelrod_ewa.training.task import TrainingTask


def training_opponent(player: axl.Player, task: TrainingTask, in_python: bool) -> AgentOpponent:
    seat = 1 - task.seat
    # Any machine stands for the trainee, in deciding how the two will play.
    seating = PairSeating([Place(player, seat), Place(named_machine("All-C"), task.seat)], task)
    seated, trainee = seating(0, 1, in_python)
    if not seated.in_python:
        return AgentOpponent(seated)
    performer = seating.performers[0]
    is_slow = bool(axl.Classifiers["long_run_time"](player))
    # Of Axelrod's own strategies, only one with its own reset keeps anything in its class.
    plays_alone = performer.runs_users_code or type(player).reset is not axl.Player.reset
    onlooker = OnlookingPlayer(performer, seated.is_stochastic, seat) if trainee.in_python else None
    return AgentOpponent(seated, is_slow, plays_alone, onlooker)
