"""Read a laboratory's record of a repeated 2×2 game into one tidy frame."""

import pandas as pd

from axelrod_ewa.games import SEATS
from axelrod_ewa.lab.reading import cells
from axelrod_ewa.lab.reading.columns import IDENTIFIERS, Columns, by_role, require, sought
from axelrod_ewa.lab.reading.matching import in_order, present, with_partners
from axelrod_ewa.lab.reading.sources import load_source
from axelrod_ewa.machines.notation import MOVES
from axelrod_ewa.runs.files import PathLike

MOVE_COLUMNS = ("action", "executed", "other_action")
_KEPT = ("treatment", "session", "subject", "supergame", "period", "partner", "seat")
_LAGGED = {"last_action": "executed", "last_other_action": "other_action"}


def read_plays(
    source: PathLike | pd.DataFrame,
    *,
    subject: Columns = None,
    period: str | None = None,
    action: str | None = None,
    other_action: str | None = None,
    partner: Columns = None,
    group: Columns = None,
    supergame: Columns = None,
    session: Columns = None,
    treatment: Columns = None,
    executed: str | None = None,
    last_action: str | None = None,
    last_other_action: str | None = None,
    other_subject: Columns = None,
    other_executed: str | None = None,
    seat: str | None = None,
    payoff: str | None = None,
    cooperate: object = None,
    defect: object = None,
    sheet: str | None = None,
    encoding: str = "utf-8-sig",
) -> pd.DataFrame:
    """One row for each choice, from a DataFrame or a CSV, TSV, xlsx or Stata file.

    Keywords from ``subject`` to ``payoff`` name columns. One left out is looked for under its own
    name and under oTree's. Several columns may make one identifier.

    The partner's move comes from ``other_action``, from the lagged ``last_other_action``, or from
    the partner's own row, found by ``partner`` or ``group``. ``other_subject`` says that a row
    holds a whole pair. With noise, ``action`` is the move intended, and ``executed`` (or the
    lagged ``last_action``) the move carried out. ``cooperate`` is the value that means C.
    """
    asked = {
        "subject": subject,
        "period": period,
        "action": action,
        "other_action": other_action,
        "last_other_action": last_other_action,
        "other_subject": other_subject,
        "partner": partner,
        "group": group,
        "supergame": supergame,
        "session": session,
        "treatment": treatment,
        "executed": executed,
        "last_action": last_action,
        "other_executed": other_executed,
        "seat": seat,
        "payoff": payoff,
    }
    names = [name for names in sought(asked).values() for name in names]
    table = load_source(source, names, sheet, encoding)
    text = by_role(table, asked)
    if "other_subject" in text:
        text = _one_row_a_subject(text)
    elif "other_executed" in text:
        raise ValueError("other_executed is for one row a pair; other_action is the move as seen")

    rows = in_order(_parsed(text, cooperate, defect))
    for role in present(rows, *MOVE_COLUMNS):
        require(text[role], rows[role] < 0)
    for lagged, role in _LAGGED.items():
        if lagged in rows:
            require(text[lagged], (rows[lagged] < 0) & (rows.period > 1))
            rows[role] = rows[lagged].shift(-1, fill_value=-1)
    if "executed" not in rows:
        rows["executed"] = rows.action
    if present(rows, "partner", "group"):
        rows = with_partners(rows)

    plays = rows[present(rows, *_KEPT, *MOVE_COLUMNS, "payoff")]
    spelled = {role: pd.Categorical.from_codes(plays[role], list(MOVES)) for role in MOVE_COLUMNS}
    return plays.assign(**spelled).reset_index(drop=True)


def _one_row_a_subject(text: dict[str, pd.Series]) -> dict[str, pd.Series]:
    """Each pair's row twice: as the first player saw it, then as the second did."""
    for role in ("seat", *_LAGGED):
        if role in text:
            raise ValueError(f"{role} is for one row a subject, so it cannot go with other_subject")
    if ("executed" in text) != ("other_executed" in text):
        raise ValueError("with one row a pair, give both executed and other_executed, or neither")
    sides = {
        "subject": ("subject", "other_subject"),
        "partner": ("other_subject", "subject"),
        "action": ("action", "other_action"),
    }
    if "executed" in text:
        sides["executed"] = ("executed", "other_executed")
    sides |= {
        role: (role, role)
        for role in ("treatment", "session", "supergame", "period")
        if role in text
    }
    stacked = {
        role: pd.concat([text[own], text[other]]).rename(
            " or ".join(dict.fromkeys([text[own].name, text[other].name]))
        )
        for role, (own, other) in sides.items()
    }
    seats = pd.Series(SEATS).repeat(len(text["subject"]))
    return stacked | {"seat": seats.set_axis(stacked["subject"].index)}


def _parsed(text: dict[str, pd.Series], cooperate: object, defect: object) -> pd.DataFrame:
    """Labels, periods and moves (0, 1, or -1 if empty), under the names of their roles."""
    period = cells.whole_numbers(text["period"])
    parsed = {"period": period, "supergame": pd.Series(1, period.index)}
    for role in IDENTIFIERS:
        if role in text:
            require(text[role], text[role] == "")
            parsed[role] = cells.labels(text[role])
    parsed["supergame"] = cells.in_natural_order(parsed["supergame"])
    if "partner" in text:  # spelled together, so that an id matches itself
        both = cells.labels(pd.concat([text["subject"], text["partner"]]))
        parsed |= {"subject": both.iloc[: len(period)], "partner": both.iloc[len(period) :]}
    if "seat" in text:
        parsed["seat"] = text["seat"].str.lower()
        cells.refuse(~parsed["seat"].isin(SEATS), lambda _: "a seat must be 'row' or 'column'")
    if "payoff" in text:
        parsed["payoff"] = cells.labels(text["payoff"])

    moves = {role: text[role] for role in MOVE_COLUMNS if role in text}
    for lagged, role in _LAGGED.items():
        if lagged in text and role not in text:
            # A supergame's first period has no last move, whatever stands in for one.
            key = [parsed[name].to_numpy() for name in IDENTIFIERS[:4] if name in parsed]
            opening = period == period.groupby(key, observed=True).transform("min")
            moves[lagged] = text[lagged].mask(opening, "")
    parsed |= cells.moves(moves, cooperate, defect)
    return pd.DataFrame(parsed)
