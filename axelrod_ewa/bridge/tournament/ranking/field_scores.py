"""What a field's members score against each other, remembered between runs."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import axelrod as axl
import numpy as np

from axelrod_ewa.bridge.players.machine_player import MachinePlayer
from axelrod_ewa.bridge.remembered import cache_path
from axelrod_ewa.bridge.tournament.tournament import Tournament
from axelrod_ewa.intervals import Floats
from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.runs.files import load_arrays, save_arrays

_KIND = "field-scores"


class FieldScores(NamedTuple):
    """Scores are per turn."""

    totals: Floats  # [member, repetition]: the sum over the other members
    limits: Floats  # [member, 2]: of the totals, as in ``ScoreSamples``
    unseen: Floats  # [member, 2]
    conceded: Floats  # [member]: the mean score of all the members against it


def field_scores(
    field: Sequence[axl.Player], settings: Mapping[str, Any], running: Mapping[str, Any]
) -> FieldScores:
    """The scores within ``field``, in a ``Tournament`` that has one more player in front."""
    names = [str(member) for member in field]  # in an asymmetric game, seeds follow them
    if (path := cache_path("scores.npz", field, (sorted(settings.items()), names))) is None:
        return _play(field, settings, running)
    if kept := _load(path, len(field), settings["repetitions"]):
        return kept
    scores = _play(field, settings, running)
    with suppress(OSError):
        save_arrays(path, _KIND, {}, scores._asdict())
    return scores


def _play(
    field: Sequence[axl.Player], settings: Mapping[str, Any], running: Mapping[str, Any]
) -> FieldScores:
    # Seeds are dealt by position, so someone has to hold the newcomer's place.
    placeholder = MachinePlayer(Machine.moore("C", [[0, 0]], name="Placeholder"))
    result = Tournament([placeholder, *field], **settings).play(**running)
    payoffs = np.array(result.payoffs)[1:, 1:]
    member, opponent = result._statistics.cells
    among = (member > 0) & (opponent > 0) & (member != opponent)
    totals = result._pair_samples.rows(among).totals(member[among] - 1, len(field))
    return FieldScores(*totals, payoffs.mean(axis=(0, 2)))


def _load(path: Path, members: int, repetitions: int) -> FieldScores | None:
    """A missing or damaged entry is a miss."""
    with suppress(OSError, ValueError, TypeError):
        scores = FieldScores(**load_arrays(path, _KIND)[1])
        if (scores.totals.shape, scores.conceded.shape) == ((members, repetitions), (members,)):
            return scores
    return None
