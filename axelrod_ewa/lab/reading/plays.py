"""Read a laboratory's record of a repeated 2×2 game into one tidy frame."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, TypeAlias

from axelrod_ewa.checks import InputError

if TYPE_CHECKING:
    import pandas as pd

    from axelrod_ewa.lab.reading.sources import Source

Column: TypeAlias = str | None
Columns: TypeAlias = str | Sequence[str] | None
Values: TypeAlias = object
Where: TypeAlias = Mapping[str, object] | None

FROM_OTREE = "from_otree"  # a key in the frame's ``attrs``


# The one list of these keywords: the command makes its options and their help from it.
def read_plays(
    source: Source | Iterable[Source],
    *,
    subject: Columns = None,
    period: Column = None,
    action: Column = None,
    other_action: Column = None,
    partner: Columns = None,
    group: Columns = None,
    supergame: Columns = None,
    session: Columns = None,
    treatment: Columns = None,
    executed: Column = None,
    last_action: Column = None,
    last_other_action: Column = None,
    other_subject: Columns = None,
    other_executed: Column = None,
    seat: Column = None,
    payoff: Column = None,
    other_payoff: Column = None,
    keep: Values = None,
    cooperate: Values = None,
    defect: Values = None,
    row: Values = None,
    where: Where = None,
    first_period: Values = None,
    sheet: str | None = None,
    encoding: str = "utf-8-sig",
) -> pd.DataFrame:
    """Read people's play in a repeated 2×2 game, as a laboratory saved it.

    A supergame is one repeated game with one partner, and a period is one turn of it.

    The keywords from ``subject`` to ``other_payoff`` name columns. One left out is looked for
    under its own name, and under oTree's or z-Tree's. Several columns may make one identifier,
    and an empty name ignores a column that would be found.

    Parameters
    ----------
    source : path, DataFrame, or a list of them
        Text, xlsx, Stata or R, with a row or a column for each period, or with a supergame's moves
        in one cell. In a list, each file is one session or one subject.
    subject : str or list of str, optional
        The subject's id.
    period : str, optional
        The period, within a supergame or counted on through all of them.
    action : str, optional
        The move chosen. In a wide table, its name without the period, or with {period} for it.
    other_action : str, optional
        The partner's move.
    partner : str or list of str, optional
        The partner's id, to find the partner's move by.
    group : str or list of str, optional
        The pair's id, to find the partner's move by.
    supergame : str or list of str, optional
        The repeated game, where subjects play several.
    session : str or list of str, optional
        The session, where ids repeat across sessions.
    treatment : str or list of str, optional
        The treatment.
    executed : str, optional
        With noise, the move as carried out.
    last_action : str, optional
        The subject's move of the period before, as carried out.
    last_other_action : str, optional
        The partner's move of the period before.
    other_subject : str or list of str, optional
        With one row a pair, the second subject's id.
    other_executed : str, optional
        With one row a pair and noise, the second move as carried out.
    seat : str, optional
        In an asymmetric game, the subject's role.
    payoff : str, optional
        The period's payoff, which gives the game or checks it.
    other_payoff : str, optional
        With one row a pair, the second subject's payoff.
    keep : str or list of str, optional
        Other columns to keep, such as covariates.
    cooperate : value or list of values, optional
        What means cooperation, unless moves are C and D.
    defect : value or list of values, optional
        What means defection; by default, the other move.
    row : value or list of values, optional
        The row player's role, unless seats are called row and column.
    where : dict, optional
        Keeps the rows in which each of these columns has one of the values given.
    first_period : int or list of int, optional
        A period past 1 at which supergames begin, where the file cannot show that they do.
    sheet : str, optional
        The sheet of a workbook, the data frame in an R file, or the table in z-Tree's output.
    encoding : str, default "utf-8-sig"
        The encoding of a text file.

    Returns
    -------
    pandas.DataFrame
        A row for each choice, with ``subject``, ``supergame``, ``period`` (from 1), ``action``,
        ``executed`` and ``other_action`` (C or D), and ``treatment``, ``session``, ``partner``,
        ``seat`` and ``payoff`` where they are known, and then the columns in ``keep``.

    Examples
    --------
    >>> import pandas as pd
    >>> import axelrod_ewa as ewa
    >>> table = pd.DataFrame({"id": [1, 2], "pair": 1, "period": 1, "choice": ["in", "out"]})
    >>> plays = ewa.read_plays(table, subject="id", group="pair", action="choice", cooperate="in")
    >>> list(plays.other_action)
    ['D', 'C']

    The package comes with a file of 12 simulated pairs, to try the estimators on.

    >>> from axelrod_ewa.lab import SIMULATED_PLAYS
    >>> ewa.read_plays(SIMULATED_PLAYS).subject.nunique()
    24
    """
    given = locals()
    asked = {name: given[name] for name, kind in KEYWORDS.items() if kind.startswith("Column")}
    # Imported here, so that the command's help does not wait for pandas.
    from axelrod_ewa.lab.reading.cells import as_list
    from axelrod_ewa.lab.reading.gathering import gather
    from axelrod_ewa.lab.reading.tidying import MOVE_ROLES, extra_roles, tidy

    asked |= extra_roles(keep)
    values = dict.fromkeys(MOVE_ROLES, as_list(cooperate) + as_list(defect)) | {
        "seat": as_list(row)
    }
    text = gather(source, asked, values, where, sheet, encoding)
    if row is not None and seat is None:
        raise InputError("row is a value of the seat column, so name that column as seat")
    plays = tidy(text, cooperate, defect, row, first_period, supergames_named=supergame is not None)
    if re.search(r"(^|\.)player\.", str(text["action"].name), re.IGNORECASE):
        plays.attrs[FROM_OTREE] = True
    return plays


# Each keyword, with the name of its type.
KEYWORDS: dict[str, str] = {
    name: read_plays.__annotations__[name] for name in read_plays.__kwdefaults__ or ()
}
