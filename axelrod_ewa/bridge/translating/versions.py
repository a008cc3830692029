"""A player's programs: one *version* for each way in which opponents answer its questions."""

from __future__ import annotations

import copy
from collections import OrderedDict
from contextlib import suppress
from functools import cached_property
from typing import Any

import axelrod as axl

from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings
from axelrod_ewa.bridge.translating.opponent import same_answer
from axelrod_ewa.bridge.translating.subject import PlayerSubject
from axelrod_ewa.machines.tables import Table
from axelrod_ewa.translation.exact_tables import exact_table
from axelrod_ewa.translation.program_tables import program_table
from axelrod_ewa.translation.reading.outside import is_unchanged, snapshot
from axelrod_ewa.translation.reading.values import NotCompilable
from axelrod_ewa.translation.tabulation import Tabulated
from axelrod_ewa.translation.translator import Translated, translate

# A table plays several times as fast as a program, but a larger one would take too long to find.
_SMALL_TABLE = 400
_MAX_REMEMBERED = 4096
# By the snapshot of a player that is ready for a match. Each holds its player, so that the ids of
# classes and functions in the snapshot are not used again.
_remembered: OrderedDict[tuple[bytes, bool], list[Version]] = OrderedDict()


class Version:
    """A program or, if ``translated`` is None, the ``reason`` why there is none."""

    def __init__(self, subject: PlayerSubject) -> None:
        self.opponent, self.outside = subject.opponent, subject.outside
        self.translated: Translated | None = None
        self.reason, self._tables = "", dict[Any, Tabulated | str]()
        try:
            translated = translate(subject, subject.outside)
            subject.check_set_up()
            self.translated = translated
        except NotCompilable as refusal:
            self.reason = str(refusal)

    @cached_property
    def asks(self) -> bool:
        """Whether it wants to know more of an opponent than its history."""
        return bool(self.opponent.answers)

    def holds_against(self, opponent: axl.Player) -> bool:
        return all(
            same_answer(ask(opponent, what), answer)
            for (ask, what), answer in self.opponent.answers.items()
        )

    def exact_table(self, turns: int, is_noisy: bool) -> Tabulated:
        return self._table(turns, is_noisy, is_for_play=False)

    def table_for_play(self, turns: int) -> Table | None:
        """It allows for noise, so that it need not be found again."""
        if self.translated and not self.translated.carries_over and not self.opponent.links:
            with suppress(NotCompilable):
                return self._table(turns, True, is_for_play=True).table
        return None

    def _table(self, turns: int, is_noisy: bool, is_for_play: bool) -> Tabulated:
        if not self.translated:
            raise NotCompilable(self.reason)
        key, program = (is_noisy, is_for_play), self.translated.program
        if not (found := self._tables.get(key) or self._tables.get((turns, *key))):
            try:
                if is_for_play:
                    found = program_table(program, turns, is_noisy, True, _SMALL_TABLE)
                else:
                    found = exact_table(program, turns, is_noisy)
            except NotCompilable as refusal:
                found = str(refusal)
            is_for_any_length = isinstance(found, Tabulated) and not found.max_turns
            self._tables[key if is_for_any_length else (turns, *key)] = found
        if isinstance(found, str):
            raise NotCompilable(found)
        return found._replace(table=copy.deepcopy(found.table))


class VersionFinder:
    """Those of one player in one kind of match. ``ready`` is a clone that has been reset for it.

    A version is used again, in a later job too, for as long as all that it read is unchanged.
    """

    def __init__(
        self, player: axl.Player, ready: axl.Player, settings: AxelrodSettings, is_seeded: bool
    ) -> None:
        self._arguments = player, settings, is_seeded
        try:
            key = snapshot(ready), is_seeded
        except RecursionError:
            raise NotCompilable("its attributes nest too deeply") from None
        known = _remembered.pop(key, [])
        self._known = [each for each in known if is_unchanged(each.outside.readings.values())]
        _remembered[key], self._state = self._known, key[0]
        if len(_remembered) > _MAX_REMEMBERED:
            _remembered.popitem(last=False)

    def against(self, opponent: axl.Player) -> Version:
        for version in self._known:
            if version.holds_against(opponent):
                return version
        self._known.append(Version(PlayerSubject(*self._arguments, opponent, self._state)))
        return self._known[-1]
