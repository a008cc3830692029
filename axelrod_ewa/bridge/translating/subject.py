"""One of Axelrod's players, in the steps that ``axl.Match`` takes it through."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import axelrod as axl
import scipy.stats

from axelrod_ewa.bridge.axelrod_internals import GENERATOR, HISTORY, quick_clone
from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings
from axelrod_ewa.bridge.translating import set_up
from axelrod_ewa.bridge.translating.history import (
    APPENDED,
    OTHER_MOVES,
    OWN_MOVES,
    UPDATING,
    History,
    last_moves,
)
from axelrod_ewa.bridge.translating.opponent import SeenOpponent
from axelrod_ewa.translation.reading import attributes, calls, prelude
from axelrod_ewa.translation.reading.chance import Stream
from axelrod_ewa.translation.reading.outside import Outside, in_class, snapshot
from axelrod_ewa.translation.reading.translation import Translation
from axelrod_ewa.translation.reading.values import MISSING, NotCompilable, Slot, Special

_RESERVED = {"__class__", "__dict__", "__init__", "classifier", "init_kwargs", "reset", "set_seed"}
_RESERVED |= {"set_match_attributes", "receive_match_attributes"}


@dataclass(eq=False)
class Generator(Special):
    """An ``axl.RandomGenerator``, whose methods are translated from Axelrod's own source."""

    stream: Stream

    description = "a random generator"

    def attribute(self, t: Translation, name: str) -> Any:
        if name == GENERATOR:
            return self.stream

        def held(member: Any) -> Any:
            return Special.attribute(self, t, name) if member is MISSING else member

        return attributes.of_instance(t, self, axl.RandomGenerator, name, held)

    def truth(self, t: Translation) -> bool:
        return True


def _new_generator(t: Translation, seed: Any = None) -> Generator:
    return Generator(Stream.seeded(t, seed))


def _new_game(t: Translation, *payoffs: Any, **named: Any) -> axl.Game:
    if not all(type(each) in (int, float) for each in (*payoffs, *named.values())):
        raise t.refusal("making a game whose payoffs vary in play")
    return axl.Game(*payoffs, **named)


_MODELS: dict[int, Callable[..., Any]] = {
    id(axl.Game): _new_game,
    id(axl.RandomGenerator): _new_generator,
    id(scipy.stats.chisquare): prelude.numbers.chi_squared_test,
}


class PlayerSubject:
    """``state`` is the snapshot of a clone that is ready for a match, and must be that of any."""

    moves = axl.Action.C, axl.Action.D

    def __init__(
        self,
        player: axl.Player,
        settings: AxelrodSettings,
        is_seeded: bool,
        opponent: axl.Player,
        state: bytes,
    ) -> None:
        self.player, self.settings, self.is_seeded, self.state = player, settings, is_seeded, state
        self.ready, self.opponent = settings.make_ready(quick_clone(player)), SeenOpponent(opponent)
        self.history = History(OWN_MOVES, OTHER_MOVES)
        packages = {each.__module__.partition(".")[0] for each in type(player).__mro__[:-1]}
        own = set_up.made_afresh(self.ready, settings)
        self.outside = Outside(self.ready, own, _MODELS, {*packages, "axelrod_ewa"}, _RESERVED)
        for name in set_up.SETTING_UP:
            self.outside.read(type(player), name, in_class)

    def check_set_up(self) -> None:
        set_up.check_repeatable(self.player, self.settings)
        if snapshot(self.ready) != self.state:
            raise NotCompilable("it is set up differently for each match")

    def begin(self, t: Translation, seed: Slot) -> None:
        t.specials[id(self.ready), HISTORY] = self.history
        self.opponent.begin(t)
        if self.is_seeded:
            calls.call(t, attributes.attribute(t, self.ready, "set_seed"), seed)

    def choose(self, t: Translation) -> Any:
        strategy = attributes.attribute(t, self.ready, "strategy")
        return calls.call_lazily(t, strategy, (self.opponent,), {})

    def update(self, t: Translation) -> None:
        t.path.facts[UPDATING] = True
        calls.call(t, attributes.attribute(t, self.ready, "update_history"), *last_moves(t))
        if APPENDED not in t.path.facts:
            raise t.refusal("an update_history that leaves the history as it was")

    def kept_by_reset(self, names: set[str]) -> set[str]:
        return set_up.kept_by_reset(self.player, self.settings, names)
