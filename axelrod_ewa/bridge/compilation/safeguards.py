"""What every table and program must pass before it stands for a player."""

from collections.abc import Callable, Collection, Generator, Iterator
from contextlib import contextmanager
from typing import Any

import axelrod as axl
import numpy as np

from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings, is_stochastic
from axelrod_ewa.bridge.compilation.compiled import NotCompilable
from axelrod_ewa.bridge.compilation.identity import class_state
from axelrod_ewa.bridge.compilation.probe import own_attributes
from axelrod_ewa.bridge.players.machine_player import ACTIONS

Moves = Generator[axl.Action, int, None]  # yields each intended move, and is sent the outcome


@contextmanager
def refusing_on_error(player: axl.Player) -> Iterator[list[Any]]:
    """Make a refusal of any error. Those put in the list say whether it ``reads_match``."""
    explorers: list[Any] = []
    shared_state = class_state(type(player))
    try:
        yield explorers
        if class_state(type(player)) != shared_state:
            raise NotCompilable("it keeps state in its class")
    except Exception as error:
        refusal = NotCompilable(
            error if isinstance(error, NotCompilable) else f"exploring it raised {error!r}"
        )
        refusal.reads_match = any(each.reads_match for each in explorers)
        raise refusal from None


def check_reset(player: axl.Player, settings: AxelrodSettings, changed: Collection[str]) -> None:
    """Axelrod plays every repetition with one clone, so ``reset`` must undo all that play does."""
    clone = settings.make_ready(player.clone())
    for name in changed:
        vars(clone).pop(name, None)
    if kept := set(changed) - own_attributes(settings.make_ready(clone)).keys():
        raise NotCompilable(f"it keeps {min(kept)!r} from one match to the next")


def check_replay(
    player: axl.Player, settings: AxelrodSettings, moves_from: Callable[[int], Moves], noisy: bool
) -> None:
    """A net for state that we cannot see: from a seed, the live player must make these moves."""
    clone, random = player.clone(), np.random.default_rng(0)
    for defection in (0.5, 0.1, 0.9):
        settings.make_ready(clone)
        if is_stochastic(clone):
            clone.set_seed(0)
        opponent, expected = axl.Player(), moves_from(0)
        intended = next(expected)
        draws = (random.random((min(settings.longest, 200), 2)) < [defection, 0.1]).tolist()
        for turn, (reply, slip) in enumerate(draws, 1):
            if clone.strategy(opponent) != intended:
                raise NotCompilable("its play depends on more than its attributes and the history")
            move = intended.flip() if noisy and slip else intended
            clone.update_history(move, ACTIONS[reply])
            opponent.update_history(ACTIONS[reply], move)
            if turn < len(draws):
                intended = expected.send(2 * move.value + reply)
