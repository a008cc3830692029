"""The table of a class that does not translate, but promises with ``compilable`` to have one.

Its own ``strategy`` is called in every state. A state is its attributes, with as much of the
history as it has been seen to read. When it reads more, the search starts again.
"""

import copy
import io
import itertools
import pickle
from collections.abc import Hashable
from contextlib import suppress
from hashlib import sha256
from typing import Any, NoReturn

import axelrod as axl
import numpy as np

from axelrod_ewa.bridge.axelrod_internals import GENERATOR, HISTORY
from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings, is_stochastic
from axelrod_ewa.bridge.conduct.reachable import Reachable
from axelrod_ewa.bridge.conduct.verdicts import mentioned_by
from axelrod_ewa.bridge.families.known_code import runs
from axelrod_ewa.bridge.players.machine_player import ACTIONS
from axelrod_ewa.bridge.translating import set_up
from axelrod_ewa.play.python_play import generator_states
from axelrod_ewa.translation.reading.outside import reachable, snapshot
from axelrod_ewa.translation.reading.values import NotCompilable, Restart
from axelrod_ewa.translation.tabulation import Tabulated, minimised, searched

_MAX_STATES, _DEEPEST_READ = 20_000, 12
_UNWATCHED = {"type", "vars", "__dict__", "id"}
# Sources of chance whose state cannot be watched.
_UNWATCHED |= {"default_rng", "RandomState", "Random", "SystemRandom", "urandom", "secrets", "time"}
_UNWATCHED |= {"uuid4", "rand", "rand_like", "bernoulli", "multinomial", "sample"}
_NOT_STATE = (HISTORY, GENERATOR, "classifier", "init_kwargs", "match_attributes")


class _Watched:
    """Stands for a history or a generator. It notes what is read, even if an error is caught."""

    refusal = ""

    def refuse(self, what: str) -> NoReturn:
        vars(self)["refusal"] = f"exploring cannot follow {what}"
        raise NotCompilable(self.refusal)

    def __getattr__(self, name: str) -> NoReturn:
        self.refuse(f"its use of {name}")


class _WatchedHistory(_Watched):
    def __init__(self) -> None:
        self.moves: tuple[axl.Action, ...] = ()
        self.read = dict.fromkeys(["recent", "opening", "turns", "defections"], 0)

    def summary(self, moves: tuple[axl.Action, ...]) -> Hashable:
        recent, opening, turns, defections = self.read.values()
        counts = turns and len(moves), defections and moves.count(ACTIONS[1])
        return moves[max(len(moves) - recent, 0) :], moves[:opening], counts

    def _note(self, part: str, depth: int = 1) -> None:
        if depth > _DEEPEST_READ:
            self.refuse(f"over {_DEEPEST_READ} past moves")
        self.read[part] = max(self.read[part], depth)

    @property
    def defections(self) -> int:
        self._note("defections")
        return self.moves.count(ACTIONS[1])

    @property
    def cooperations(self) -> int:
        return len(self) - self.defections

    def __len__(self) -> int:
        self._note("turns")
        return len(self.moves)

    def __bool__(self) -> bool:
        self._note("recent")
        return bool(self.moves)

    def __getitem__(self, key: Any) -> Any:
        start, stop = (
            (key.start or 0, key.stop) if isinstance(key, slice) else (key, key + 1 or None)
        )
        if start < 0 and (stop or 0) <= 0 and not getattr(key, "step", None):
            self._note("recent", -start)
        elif start >= 0 and stop is not None and stop >= 0 and not getattr(key, "step", None):
            self._note("opening", stop)
        else:
            self.refuse("its reading of the whole history")
        return list(self.moves)[key]

    def _reads_all(self, *_: Any) -> NoReturn:
        self.refuse("its reading of the whole history")

    def __contains__(self, move: object) -> bool:
        return bool(
            self.defections if move is ACTIONS[1] else move is ACTIONS[0] and self.cooperations
        )

    __class__ = property(lambda _: axl.History)
    __iter__ = __eq__ = __repr__ = __reduce_ex__ = _reads_all


class _WatchedOpponent(_Watched):
    """It shows its history and the counts of it, and nothing else."""

    cooperations = property(lambda self: self.history.cooperations)
    defections = property(lambda self: self.history.defections)

    def __init__(self, history: _WatchedHistory) -> None:
        vars(self)["history"] = history

    def _inspected(self, *_: Any) -> NoReturn:
        self.refuse("more of its opponent than the history")

    __class__ = property(_inspected)
    __setattr__ = __eq__ = __repr__ = __reduce_ex__ = _inspected


class _Coin(_Watched):
    def __init__(self) -> None:
        self.side, self.chances = ACTIONS[0], list[float]()

    def random_choice(self, p: Any = 0.5) -> axl.Action:
        if p in (0, 1):
            return ACTIONS[int(p == 0)]
        self.chances.append(float(p))
        return self.side


class _Freezer(pickle.Pickler):
    """Unlike its base, it can be given a ``persistent_id``."""


class _Thawer(pickle.Unpickler):
    """Unlike its base, it can be given a ``persistent_load``."""


def _parts(value: Any, player: axl.Player) -> list[Any]:
    """The objects within an attribute that can change."""
    found = reachable(value, stop_at=[id(player)])
    return [each for each in found if not isinstance(each, tuple | frozenset | bytes | np.generic)]


class _Explorer:
    def __init__(self, ready: axl.Player, is_noisy: bool) -> None:
        self.player, self.is_noisy = ready, is_noisy
        self.histories, self.coin = (_WatchedHistory(), _WatchedHistory()), _Coin()
        self.fixed = {name: value for name, value in vars(ready).items() if name in _NOT_STATE}
        self.fixed |= {HISTORY: self.histories[0]} | (
            {GENERATOR: self.coin} if is_stochastic(ready) else {}
        )
        self.opponent = _WatchedOpponent(self.histories[1])
        self.tensors: dict[str, Any] = {}
        self.first, self.changed = self._attributes(), set[str]()

    def _attributes(self) -> dict[str, bytes]:
        """Each is copied by itself, so no two may share anything that can change."""
        state = {name: each for name, each in vars(self.player).items() if name not in _NOT_STATE}
        parts = [id(part) for each in state.values() for part in _parts(each, self.player)]
        if len(set(parts)) < len(parts):
            raise NotCompilable("exploring cannot follow attributes that share an object")
        return {name: self._frozen(each) for name, each in state.items()}

    def _frozen(self, value: Any) -> bytes:
        pickler: Any = _Freezer(stream := io.BytesIO())
        pickler.persistent_id = self._key
        pickler.dump(value)
        return stream.getvalue()

    def _key(self, value: Any) -> Any:
        """The player is not to be copied, and a tensor's pickle would hold its address."""
        if value is self.player:
            return ()
        if not hasattr(type(value), "detach"):
            return None
        array = value.detach().numpy()
        key = f"{type(value)} {array.dtype} {array.shape} {sha256(array.tobytes()).hexdigest()}"
        if key not in self.tensors:
            self.tensors[key] = copy.deepcopy(value)
        return key

    def _thawed(self, frozen: bytes) -> Any:
        unpickler: Any = _Thawer(io.BytesIO(frozen))
        unpickler.persistent_load = lambda key: (
            copy.deepcopy(self.tensors[key]) if key else self.player
        )
        return unpickler.load()

    def search(self, turns: int) -> Tabulated:
        self.read = [dict(each.read) for each in self.histories]
        self.examples: dict[Hashable, Any] = {}
        counts_turns = any(each["turns"] for each in self.read)
        return searched(
            self._state(self.first, (), ()), self._turn, turns, _MAX_STATES, counts_turns
        )

    def _state(self, attributes: dict[str, bytes], *moves: Any) -> Hashable:
        changes = tuple(sorted(attributes.items() - self.first.items()))
        self.changed |= {name for name, _ in changes} | self.first.keys() - attributes.keys()
        state = (
            changes,
            tuple(attributes),
            *(each.summary(own) for each, own in zip(self.histories, moves, strict=True)),
        )
        self.examples.setdefault(
            state,
            ({name: dict(changes).get(name) or self.first[name] for name in attributes}, moves),
        )
        return state

    def _turn(self, states: list[Hashable]) -> tuple[list[float], list[Hashable]]:
        chances, following = [], []
        for attributes, (own, other) in (self.examples[each] for each in states):
            self.histories[0].moves, self.histories[1].moves = own, other
            (move, tosses, after), again = (self._call(attributes, side) for side in ACTIONS)
            if again != (move.flip() if tosses else move, tosses, after) or (
                tosses and (len(tosses) > 1 or move.value or not 0 < tosses[0] < 1)
            ):
                raise NotCompilable(
                    "chance decides more than its next move, or is not from its seed"
                )
            chances.append(tosses[0] if tosses else 1.0 - move.value)
            made = ACTIONS if self.is_noisy or tosses else (move, move)
            following += [
                self._state(after, (*own, first), (*other, second))
                for first, second in itertools.product(made, ACTIONS)
            ]
        return chances, following

    def _call(self, attributes: dict[str, bytes], side: axl.Action) -> tuple[Any, ...]:
        self.player.__dict__ = {
            name: self._thawed(each) for name, each in attributes.items()
        } | self.fixed
        self.coin.side, self.coin.chances = side, []
        try:
            move = self.player.strategy(self.opponent)
        finally:
            if refusal := "".join(
                each.refusal for each in (*self.histories, self.opponent, self.coin)
            ):
                raise NotCompilable(refusal)
        if self.read != [each.read for each in self.histories]:
            raise Restart
        if not isinstance(move, axl.Action):
            raise NotCompilable(f"it returns {move!r}, which is no move")
        return move, self.coin.chances, self._attributes()


def explored(player: axl.Player, settings: AxelrodSettings, is_noisy: bool) -> Tabulated:
    """Unless ``is_noisy``, the table holds only if moves are as intended."""
    try:
        return _explored(player, settings, is_noisy)
    except NotCompilable as reason:
        raise NotCompilable(set_up.placed(reason, player)) from None


def _explored(player: axl.Player, settings: AxelrodSettings, is_noisy: bool) -> Tabulated:
    code = Reachable(player)
    if unseen := _UNWATCHED.intersection(
        name for each in code.users for name in mentioned_by(each)
    ):
        raise NotCompilable(f"exploring cannot follow its use of {min(unseen)}")
    if not runs(player, axl.Player, "set_seed", "update_history"):
        raise NotCompilable("exploring cannot follow its own set_seed or update_history")
    shared = generator_states(), _shared_data(player, code)
    try:
        explorer = _Explorer(set_up.ready_clone(player, settings), is_noisy)
        while True:
            with suppress(Restart):
                found = explorer.search(settings.longest)
                break
    except NotCompilable:
        raise
    except Exception as error:
        raise NotCompilable(f"exploring it raised {error!r}") from None
    if kept := set_up.kept_by_reset(player, settings, explorer.changed):
        raise NotCompilable(f"it keeps {min(kept)} from one match to the next")
    ready = set_up.ready_clone(player, settings)
    if _Explorer(ready, is_noisy).first != explorer.first:
        raise NotCompilable("it is set up differently for each match")
    fresh = set_up.made_afresh(ready, settings)
    for name in explorer.changed & vars(ready).keys():
        if any(id(each) not in fresh for each in _parts(vars(ready)[name], ready)):
            raise NotCompilable(f"its {name} changes, and holds something that outlasts the match")
    if shared != (generator_states(), _shared_data(player, code)):
        raise NotCompilable("it draws from a global generator, or keeps state outside itself")
    return minimised(found)


def _shared_data(player: axl.Player, code: Reachable) -> bytes:
    """Of its classes, its arguments and the globals that its code names."""
    named = [
        each.__globals__.get(name) for each in code.users for name in sorted(mentioned_by(each))
    ]
    named += [cell.cell_contents for each in code.users for cell in each.__closure__ or ()]
    named += [(each.__defaults__, each.__kwdefaults__) for each in code.users]
    return snapshot([player.init_kwargs, named, [dict(vars(each)) for each in code.classes]])
