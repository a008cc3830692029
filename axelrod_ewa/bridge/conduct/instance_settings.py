"""Settings that are put on a player after it is made, which Axelrod's ``clone`` drops.

``axl.Tournament`` plays clones, and so does ours. But ``axl.Match`` and ``axl.MoranProcess`` play
the very object, so whatever stands for those would give the numbers of another strategy.
"""

from types import FunctionType

import axelrod as axl

from axelrod_ewa.bridge.axelrod_internals import GENERATOR, SEED, quick_clone
from axelrod_ewa.bridge.conduct.reachable import Reachable
from axelrod_ewa.bridge.translating.set_up import SETTING_UP
from axelrod_ewa.checks import InputError
from axelrod_ewa.identity.code import attributes_assigned, names_in
from axelrod_ewa.play.python_play import python_play

_HARMLESS = {"name", "classifier", "clone", GENERATOR, SEED}


def refuse_instance_settings(player: axl.Player) -> None:
    kind = type(player)
    if kind.__module__.startswith("axelrod_ewa."):
        return
    members = [each for base in kind.__mro__ for each in vars(base).values()]
    used = {*dir(kind)}
    if not kind.__module__.startswith("axelrod."):
        members += (users := Reachable(player).users)
        used.update(*((*names_in(each.__code__), *each.__code__.co_consts) for each in users))
    suspects = (vars(player).keys() & used) - _HARMLESS
    for function in (each for each in members if isinstance(each, FunctionType)):
        # What its own code assigns in play is no setting, if a match may have left it there.
        if suspects and (function.__name__ in SETTING_UP or len(player.history)):
            suspects -= attributes_assigned(function.__code__)
    if not suspects:
        return
    with python_play():
        lost = sorted(suspects - vars(quick_clone(player)).keys())
    if lost:
        raise InputError(
            f"{player} has had its {lost[0]} set after it was made, and its clones, which play in "
            f"its place, would lose that; make {lost[0]} an argument of __init__, set it in a "
            "subclass, or pass a new player"
        )
