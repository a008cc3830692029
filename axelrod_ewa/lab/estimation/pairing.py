"""Who played with whom, from partners' ids where there are any and otherwise from the moves."""

from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from axelrod_ewa.games import MIRRORED
from axelrod_ewa.lab.reading.histories import SubjectHistories, bounds
from axelrod_ewa.lab.reading.matching import present, subject_key


def partners(histories: SubjectHistories) -> NDArray[np.int64]:
    """For each choice, the partner's number as a subject; or -1 if that is unknown."""
    if "partner" not in histories.rows:
        return np.full(len(histories.subject), -1)
    named = histories.rows[[*subject_key(histories.rows)[:-1], "partner"]]
    subjects = pd.MultiIndex.from_frame(histories.subjects)
    return subjects.get_indexer(pd.MultiIndex.from_frame(named)).astype(np.int64)


def supergame_records(histories: SubjectHistories) -> pd.DataFrame:
    """A row for each subject and supergame.

    It has the ``first`` row, the ``periods``, the ``turns`` whose outcome is recorded, the
    ``subject``'s and the ``partner``'s numbers, and a ``pair`` that the two of them share. Records
    with the same ``moves`` could be each other's partners.
    """
    outcome, supergame = histories.outcome, (histories.period == 0).cumsum() - 1
    first = bounds(supergame)[:-1]
    place = present(histories.rows, "treatment", "session", "supergame")
    records = histories.rows[place].iloc[first].reset_index(drop=True)
    records = records.assign(
        first=first,
        periods=np.bincount(supergame),
        turns=np.bincount(supergame, outcome >= 0).astype(np.int64),
        subject=histories.subject[first],
        partner=partners(histories)[first],
    )
    # Two records are one pair's if their moves mirror each other, which needs no partner ids.
    mirrored = np.append(MIRRORED, -1).astype(np.int8)[outcome]
    as_played, as_mirrored = outcome.tobytes(), mirrored.tobytes()
    moves = [(as_played[a:b], as_mirrored[a:b]) for a, b in pairwise(bounds(supergame).tolist())]
    records["moves"] = pd.factorize(np.array([min(both) for both in moves], object))[0]
    records["moves"] = records.groupby([*place, "moves"], observed=True).ngroup()
    keys = records.assign(
        side=[(own > other) - (own < other) for own, other in moves],
        lower_id=records[["subject", "partner"]].min(axis=1),
    )
    rank = keys.groupby(["moves", "lower_id", "side"]).cumcount()
    keys["rank"] = rank.where(keys.side != 0, rank // 2)
    return records.assign(pair=keys.groupby(["moves", "lower_id", "rank"]).ngroup())


def schedules(records: pd.DataFrame) -> pd.Series:
    """For each subject, the periods and the recorded turns of its supergames, in order."""
    lengths = records[["periods", "turns"]].to_numpy()
    by_subject = np.split(lengths, bounds(records.subject.to_numpy())[1:-1])
    return pd.Series([tuple(map(tuple, each.tolist())) for each in by_subject])


def sessions(records: pd.DataFrame) -> NDArray[np.int64]:
    """A number for each subject, shared by those whom a chain of meetings may link.

    Without ids of partners or sessions, subjects are linked if their supergames have the same
    lengths, or if only they could have played some supergame together.
    """
    by_subject = records.groupby("subject")
    if (records.partner >= 0).groupby(records.subject).any().all():
        links = records[records.partner >= 0][["subject", "partner"]].to_numpy()
    elif "session" in records:
        return pd.factorize(by_subject.session.first())[0]
    else:
        alike = pd.factorize(schedules(records))[0]
        firsts = np.unique(alike, return_index=True)[1]
        certain = records[records.groupby("moves").subject.transform("size") == 2]
        links = np.vstack(
            [
                np.column_stack([np.arange(len(alike)), firsts[alike]]),
                certain.sort_values("moves").subject.to_numpy().reshape(-1, 2),
            ]
        )
    graph = coo_array((np.ones(len(links)), tuple(links.T)), (by_subject.ngroups,) * 2)
    return connected_components(graph, directed=False)[1].astype(np.int64)


def histories_key(histories: SubjectHistories) -> list[np.ndarray]:
    """All that an estimate can depend on, for a checkpoint's digest."""
    moves = histories.action, histories.executed, histories.other_action
    return [
        *moves,
        histories.period,
        histories.subject,
        supergame_records(histories).pair.to_numpy(),
    ]
